//! Checks a line against its verb's declaration, using only what the viewer may know.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Field, Fields, Line, Param, Procedure, Spec, Values, Verb, Written};
use crate::engine::{
    ActionView, BLIND, GamePiece, Id, Inches, Kind, PIECE, Referee, Refusal, Value, Viewer, World, limits, text,
};

const HIDDEN_HINT: &str = " (a hidden piece needs a private view: `v` on screen)";

/// A line that is ready to run.
pub struct Bound<'a, R: Referee> {
    pub verb: &'a Verb<R>,
    pub args: Values,
    pub procedure: Procedure<R>,
    /// The pieces that it names, except blinds on which it may be played in public.
    pub names: Vec<Id>,
    /// The line with those blinds under their neutral ids.
    pub public: Line,
    /// The pieces that it acts with, which are those of the first parameter to name any, as the public knows them.
    pub subjects: Vec<Id>,
}

pub struct Binder<'w, 'a, R: Referee> {
    world: &'w World<'a, R>,
    viewer: &'w Viewer,
    names: Vec<Id>,
    subjects: Vec<Id>,
    /// The true and the neutral id of each blind named in the word being read.
    blinds: Vec<(Id, Id)>,
}

impl<'w, 'a, R: Referee> Binder<'w, 'a, R> {
    pub fn new(world: &'w World<'a, R>, viewer: &'w Viewer) -> Self {
        Self { world, viewer, names: Vec::new(), subjects: Vec::new(), blinds: Vec::new() }
    }

    pub fn verb(&self, name: &str) -> Result<&'a Verb<R>, Refusal> {
        let verbs = &self.world.setup.verbs;
        let unknown = || Refusal::new(text::unknown("verb", name, verbs.iter().map(|verb| verb.spec.name)));
        verbs.iter().find(|verb| verb.spec.name == name).ok_or_else(unknown)
    }

    pub fn bind(mut self, line: &Line) -> Result<Bound<'a, R>, Refusal> {
        let verb = self.verb(&line.verb)?;
        let mut public = line.clone();
        let (args, faults) = self.read(&verb.spec, &mut public);
        if let Some(fault) = faults.into_iter().next() {
            return Err(fault);
        }
        Ok(Bound { verb, procedure: (verb.prepare)(&args), args, names: self.names, public, subjects: self.subjects })
    }

    /// Whatever can be made of a line that is still being written.
    pub fn draft(mut self, spec: &Spec, line: &Line) -> Values {
        self.read(spec, &mut line.clone()).0
    }

    /// What a line that has been played did, as far as the pieces that it names are still known.
    pub fn action(mut self, line: &Line) -> Option<ActionView> {
        let spec = &self.verb(&line.verb).ok()?.spec;
        let (args, faults) = self.read(spec, &mut line.clone());
        Some(ActionView { story: spec.story, verb: spec.name, values: args.values, is_garbled: !faults.is_empty() })
    }

    /// The fields or settings that this line may give as keys.
    pub fn fields(&self, spec: &Spec, line: &Line) -> Vec<&'a Param> {
        fn settable<T: 'static>(fields: &[Field<T>]) -> Vec<&Param> {
            fields.iter().filter(|field| field.can_be_set()).map(|field| &field.param).collect()
        }
        let first = line.words.first();
        let kind = match spec.fields {
            Fields::None => None,
            Fields::Settings => return self.world.setup.setting_params().collect(),
            Fields::OfKind => first.and_then(|word| self.world.setup.kind(&word.to_lowercase())),
            Fields::OfPiece => {
                // A blind's fields would tell a command from a blank.
                let piece = first.and_then(|word| self.find(&Id::new(word))).filter(|piece| self.knows(piece));
                piece.and_then(|piece| self.world.setup.kind(piece.kind()))
            }
        };
        kind.map(|kind| settable(&kind.fields)).unwrap_or_default()
    }

    /// Reads all that it can, and lists the faults. `line` is left with neutral ids.
    fn read(&mut self, spec: &Spec, line: &mut Line) -> (Values, Vec<Refusal>) {
        let fields = self.fields(spec, line);
        let mut args = Values {
            values: spec.params.iter().map(|param| (param.name.clone(), Value::Nothing)).collect(),
            ..Values::default()
        };
        let mut given = Vec::new();
        let mut faults = self.read_words(spec, &mut line.words, &mut args, &mut given);
        if let (Fields::OfKind, Some(kind)) = (spec.fields, line.words.first()) {
            let addable =
                self.world.setup.kinds.iter().filter(|kind| kind.fresh.is_some()).map(|kind| kind.name.into());
            faults.extend(self.item(&Kind::Choice(addable.collect()), "kind", kind).err());
        }
        faults.extend(
            line.keys
                .iter()
                .map(|(key, _)| key)
                .duplicates()
                .map(|key| Refusal::new(format!("`{key}` is given twice"))),
        );
        for (key, text) in &mut line.keys {
            faults.extend(self.read_key(spec, &fields, key, text, &mut args).err());
            given.push(key.clone());
        }
        let needed = spec.params.iter().chain(fields.iter().copied().filter(|_| spec.fields == Fields::OfKind));
        let missing = needed.filter(|param| param.required && !given.iter().any(|name| *name == param.name));
        faults.extend(
            missing.map(|param| Refusal::new(format!("`{}` needs {}: {}", spec.name, param.usage(), param.help))),
        );
        faults.extend(check_rows(spec, &args).err());
        (args, faults)
    }

    fn read_words(
        &mut self,
        spec: &Spec,
        words: &mut [String],
        args: &mut Values,
        given: &mut Vec<String>,
    ) -> Vec<Refusal> {
        let mut faults = Vec::new();
        let mut words = words.iter_mut().peekable();
        let mut params =
            spec.params.iter().zip(&mut args.values).filter(|(param, _)| param.place != Written::Key).peekable();
        while let (Some((param, (_, slot))), Some(word)) = (params.next(), words.peek_mut()) {
            let takes_all = param.place == Written::Rest || (param.kind == Kind::Text && params.peek().is_none());
            let read = if takes_all {
                self.value(param, &mut words.by_ref().join(if param.place == Written::Rest { "," } else { " " }))
            } else {
                self.value(param, word)
            };
            match read {
                // The word may be meant for the next parameter.
                Err(_) if !param.required && params.peek().is_some() => continue,
                Err(fault) => faults.push(fault),
                Ok(value) => *slot = value,
            }
            given.push(param.name.to_string());
            words.next();
        }
        faults.extend(
            words.next().map(|word| Refusal::new(format!("`{word}` is one word too many; write {}", spec.usage()))),
        );
        faults
    }

    fn read_key(
        &mut self,
        spec: &Spec,
        fields: &[&Param],
        key: &str,
        text: &mut String,
        args: &mut Values,
    ) -> Result<(), Refusal> {
        let keyed = || spec.params.iter().enumerate().filter(|(_, param)| param.place == Written::Key);
        // A rules file may give a track the name of one of the verb's own keys.
        let field = fields.iter().find(|field| field.name == key);
        if let Some((place, param)) = keyed().find(|(_, param)| param.name == key && field.is_none()) {
            let value = self.value(param, text)?;
            if *param.kind.item() == Kind::Count {
                args.counts.push(param.name.clone());
            }
            args.values[place].1 = value;
        } else if let Some(field) = field {
            args.fields.0.push((field.name.clone(), self.value(field, text)?));
        } else if key == "dice" {
            args.faces = self.item(&Kind::List(Box::new(Kind::Whole)), key, text)?;
        } else if key == "force" {
            args.forced = self.item(&Kind::Flag, key, text)? == Value::Flag(true);
        } else {
            let keys = keyed().map(|(_, param)| param).chain(fields.iter().copied()).map(|param| param.name.as_ref());
            let what = if spec.fields == Fields::Settings { "setting" } else { "key" };
            return Err(Refusal::new(text::unknown(
                what,
                key,
                keys.chain(["dice", "force"].into_iter().filter(|_| fields.is_empty())),
            )));
        }
        Ok(())
    }

    fn value(&mut self, param: &Param, text: &mut String) -> Result<Value, Refusal> {
        let earlier_subjects = self.subjects.len();
        let value = self.item(&param.kind, &param.name, text)?;
        if earlier_subjects > 0 {
            self.subjects.truncate(earlier_subjects);
        }
        if !self.blinds.is_empty() {
            let neutral: FxHashMap<Id, Id> = self.blinds.drain(..).collect();
            *text = text.split(',').map(|item| neutral.get(&Id::new(item.trim())).map_or(item, Id::as_str)).join(",");
        }
        Ok(value)
    }

    fn item(&mut self, kind: &Kind, name: &str, text: &str) -> Result<Value, Refusal> {
        let wanted = |what: &str| Refusal::new(format!("`{name}` takes {what}, not `{text}`"));
        let a_number = |what: &str| wanted(&format!("{what} from 0 to {}", limits::AMOUNT));
        let whole = || {
            text.parse()
                .ok()
                .filter(|number: &u32| *number <= limits::AMOUNT)
                .map(Value::from)
                .ok_or_else(|| a_number("a whole number"))
        };
        match kind {
            Kind::OrNone(_) if text.is_empty() || text.eq_ignore_ascii_case("none") => Ok(Value::Nothing),
            Kind::OrNone(inner) => self.item(inner, name, text),
            Kind::List(inner) => self.list(inner, name, text),
            Kind::Flag => match text.to_lowercase().as_str() {
                "yes" | "true" => Ok(true.into()),
                "no" | "false" => Ok(false.into()),
                _ => Err(wanted("yes or no")),
            },
            Kind::Count if text == "_" => Ok(Value::Nothing),
            Kind::Whole | Kind::Count => whole(),
            Kind::Signed => {
                let number = text.parse().ok().filter(|number: &i64| number.unsigned_abs() <= limits::AMOUNT.into());
                number
                    .map(Value::Whole)
                    .ok_or_else(|| wanted(&format!("a whole number from -{0} to {0}", limits::AMOUNT)))
            }
            Kind::InchesOr(bands) if text.starts_with(char::is_alphabetic) && text.parse::<f64>().is_err() => {
                self.item(&Kind::Choice(bands.iter().map(|band| (*band).into()).collect()), name, text)
            }
            Kind::Inches | Kind::InchesOr(_) => {
                Inches::parse(text).map(Value::from).ok_or_else(|| a_number("a number"))
            }
            Kind::Choice(words) => {
                let word = words.iter().find(|word| text::same_word(word, text));
                word.map(|word| Value::Word(word.clone())).ok_or_else(|| Refusal::new(text::unknown(name, text, words)))
            }
            Kind::Name if text.chars().count() > limits::NAME_CHARACTERS => {
                Err(Refusal::new(format!("a name has at most {} characters", limits::NAME_CHARACTERS)))
            }
            Kind::Name | Kind::Text => Ok(text.to_owned().into()),
            Kind::Word => Id::typed(text).map(Value::Id),
            Kind::NewId => self.new_id(text),
            Kind::Piece(kinds) => self.piece(kinds, text),
        }
    }

    fn list(&mut self, kind: &Kind, name: &str, text: &str) -> Result<Value, Refusal> {
        let items: Vec<Value> = text.split(',').map(|item| self.item(kind, name, item.trim())).try_collect()?;
        let mut named = FxHashSet::default();
        if matches!(kind, Kind::Piece(_))
            && let Some(place) = items.iter().position(|item| !named.insert(item))
        {
            return Err(Refusal::new(format!("`{}` is named twice", text.split(',').nth(place).unwrap_or(text))));
        }
        Ok(Value::List(items))
    }

    fn new_id(&mut self, text: &str) -> Result<Value, Refusal> {
        let id = Id::typed(text)?;
        if id.is_reserved() {
            return Err(Refusal::new(format!("`{id}` has a meaning of its own, so it cannot be an id")));
        }
        // A clash with a hidden id is left to `World::insert`, so that a rule can refuse the line first.
        if self.find(&id).is_some() {
            return Err(Refusal::new(format!("the id `{id}` is taken")));
        }
        self.names.push(id.clone());
        Ok(Value::Id(id))
    }

    fn knows(&self, piece: &R::Piece) -> bool {
        *self.viewer == Viewer::Umpire || R::audience(self.world, piece).includes(self.viewer)
    }

    /// The piece that the viewer knows by this id. A hidden id is an unknown one.
    fn find(&self, id: &Id) -> Option<&'w R::Piece> {
        self.world.piece_or_alias(id).filter(|piece| piece.alias() == Some(id) || self.knows(piece))
    }

    /// The id by which the viewer may name this piece for a parameter that takes these kinds.
    pub fn usable<'p>(&self, piece: &'p R::Piece, kinds: &[&str]) -> Option<&'p Id> {
        let as_blind = piece.alias().filter(|_| kinds.contains(&BLIND));
        let any_kind = kinds.contains(&PIECE);
        match self.knows(piece) {
            true if any_kind || kinds.contains(&piece.kind()) || as_blind.is_some() => Some(piece.id()),
            true => None,
            false => as_blind,
        }
    }

    /// The one piece of these kinds that the viewer knows by this name.
    fn by_log_name(&self, kinds: &[&str], text: &str) -> Option<&'w R::Piece> {
        let word = text::as_word(text);
        let named =
            self.world.pieces().filter(|piece| R::log_name(piece).is_some_and(|name| text::as_word(name) == word));
        named.filter(|piece| self.usable(piece, kinds).is_some()).exactly_one().ok()
    }

    fn piece(&mut self, kinds: &[&str], text: &str) -> Result<Value, Refusal> {
        let what = || text::listed(kinds, "or");
        let by_id = self.find(&Id::new(text));
        let fitting = by_id.filter(|piece| self.usable(piece, kinds).is_some());
        let Some(piece) = fitting.or_else(|| self.by_log_name(kinds, text)).or(by_id) else {
            let candidates = self.world.pieces().filter_map(|piece| self.usable(piece, kinds)).map(Id::as_str).sorted();
            // Blinds are in plain sight, so this is said whether or not one hides the piece.
            let has_blinds = self.world.pieces().any(|piece| piece.alias().is_some() && !self.knows(piece));
            let hint = if has_blinds && *self.viewer == Viewer::Table { HIDDEN_HINT } else { "" };
            return Err(Refusal::new(text::unknown(&what(), text, candidates) + hint));
        };
        if self.usable(piece, kinds).is_none() {
            return Err(Refusal::new(match self.knows(piece) {
                true => format!("`{text}` is a {}, not a {}", piece.kind(), what()),
                false => format!("`{text}` is a blind: this needs a {}, in its owner's or the umpire's view", what()),
            }));
        }
        let neutral = piece.alias().filter(|_| kinds.contains(&BLIND));
        match neutral {
            Some(neutral) => self.blinds.push((piece.id().clone(), neutral.clone())),
            None => self.names.push(piece.id().clone()),
        }
        self.subjects.push(neutral.unwrap_or(piece.id()).clone());
        Ok(Value::Id(piece.id().clone()))
    }
}

fn check_rows(spec: &Spec, args: &Values) -> Result<(), Refusal> {
    let rows = args.values.first().map_or(0, |(_, value)| value.items().len());
    let misfit = |(param, (_, value)): &(&Param, &(_, Value))| {
        param.per_row && value.items().len() > 1 && value.items().len() != rows
    };
    match spec.params.iter().zip(&args.values).find(misfit) {
        Some((param, _)) => Err(Refusal::new(format!(
            "`{}` takes one value, or one for each of the {rows} named; write a fraction with a point",
            param.name
        ))),
        None => Ok(()),
    }
}
