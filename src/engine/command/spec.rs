//! One declaration of a verb drives parsing, completion, its dialog, the key bar, help and the reference.

use itertools::Itertools;

use super::ParamName;
use crate::engine::{Kind, Typed, Word};

#[derive(Clone, Debug)]
pub struct Spec {
    pub name: &'static str,
    pub help: &'static str,
    pub section: &'static str,
    /// The key that opens its dialog.
    pub key: Option<char>,
    /// Its key works inside the dialog of another verb, which waits for it.
    pub interrupts: bool,
    /// Its dialog is a list to tick, in which each row has a key.
    pub is_tick_list: bool,
    /// The program rolls its dice, even in a game whose players roll their own.
    pub rolls_itself: bool,
    pub params: Vec<Param>,
    pub fields: Fields,
    pub authority: Authority,
    pub story: Story,
}

/// How the report tells a verb's steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Story {
    /// In a [`Phrase`](crate::engine::Phrase) of the system's, and then what came of it.
    Action,

    /// What it changed says it all.
    Effect,
    /// The same, where a new piece has arrived rather than come into sight.
    Arrival,
    /// The same, without the markers that only ran out.
    TimePasses,

    /// A correction is no part of the story.
    Untold,
}

/// Who may give a verb. A player is also held to the sequence: see [`Cx::warn`](crate::engine::Cx::warn).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authority {
    Umpire,
    /// The umpire, or a player whom the game has prompted. The verb's own rule checks that.
    Prompted,
    /// A player, for his own pieces in their go or when it is due for them.
    OwnerInGo,
    /// A player, for his own pieces at any time. This is for reactions and for book-keeping.
    Owner,
    Anyone,
}

/// Keys that a verb takes besides its own parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fields {
    None,
    /// The fields of the kind of piece that its first word names.
    OfKind,
    /// The fields of the piece that its first word names.
    OfPiece,
    Settings,
}

impl Spec {
    pub fn new(name: &'static str, help: &'static str) -> Self {
        Self {
            name,
            help,
            section: "",
            key: None,
            interrupts: false,
            is_tick_list: false,
            rolls_itself: false,
            params: Vec::new(),
            fields: Fields::None,
            authority: Authority::Umpire,
            story: Story::Action,
        }
    }

    pub fn section(self, section: &'static str) -> Self {
        Self { section, ..self }
    }

    pub fn key(self, key: char) -> Self {
        Self { key: Some(key), ..self }
    }

    pub fn interrupting(self) -> Self {
        Self { interrupts: true, ..self }
    }

    pub fn rolling_itself(self) -> Self {
        Self { rolls_itself: true, ..self }
    }

    pub fn ticked(self) -> Self {
        Self { is_tick_list: true, ..self }
    }

    fn answered_by(mut self, param: Param) -> Self {
        self.params.push(Param { shown: Shown::Never, ..param });
        self
    }

    /// Lets players give their own counts for a [`Roll`](crate::engine::Roll) under this key.
    pub fn count(self, name: ParamName<'static>, help: &'static str) -> Self {
        let count = Param::key::<u32>(name.as_str(), help);
        self.answered_by(Param { kind: Kind::List(Box::new(Kind::Count)), ..count })
    }

    /// Lets a line answer [`Cx::choose`](crate::engine::Cx::choose) under this key.
    pub fn choice(self, name: ParamName<'static>, help: &'static str) -> Self {
        self.answered_by(Param::key::<String>(name.as_str(), help))
    }

    pub fn story(self, story: Story) -> Self {
        Self { story, ..self }
    }

    pub fn by(self, authority: Authority) -> Self {
        Self { authority, ..self }
    }

    /// The parameter that names the pieces that act.
    pub fn actors(&self) -> Option<&Param> {
        self.params.iter().find(|param| matches!(param.kind.item(), Kind::Piece(_)))
    }

    pub fn fields(self, fields: Fields) -> Self {
        Self { fields, ..self }
    }

    /// `fire FIRER[,...] TARGET range=N [cover=open|soft]`
    pub fn usage(&self) -> String {
        let fields = (self.fields != Fields::None).then(|| "[KEY=VALUE...]".to_owned());
        [self.name.to_owned()].into_iter().chain(self.params.iter().map(Param::usage)).chain(fields).join(" ")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    /// A bare word, in the order declared.
    Word,
    /// All the remaining bare words, as a list.
    Rest,
    /// `name=value`
    Key,
}

/// Where a dialog puts a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    Always,
    /// Among the advanced options.
    Advanced,
    /// Nowhere: the rule asks for it when the time comes.
    Never,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: Word,
    pub help: Word,
    pub kind: Kind,
    pub place: Written,
    pub required: bool,
    pub shown: Shown,
    /// It takes one value, or one for each piece of the verb's first parameter.
    /// Other parameters hold for the whole line, so a dialog makes a line of each group of rows that agree on them.
    pub per_row: bool,
    /// As a field or a setting, it says what sort of piece or game this is.
    pub is_defining: bool,
    pub is_umpire_only: bool,
    /// A player may name only his own pieces in it.
    pub names_own: bool,
    /// It is a key that names what the verb acts on.
    pub is_target: bool,
    /// The keys that its picks may have in a dialog. No other option takes them, so none ever moves.
    pub keys: &'static str,
}

impl Param {
    /// An optional `name=value`.
    pub fn key<T: Typed>(name: impl Into<Word>, help: impl Into<Word>) -> Self {
        Self {
            name: name.into(),
            help: help.into(),
            kind: T::kind(),
            place: Written::Key,
            required: false,
            shown: Shown::Always,
            per_row: false,
            is_defining: false,
            is_umpire_only: false,
            names_own: false,
            is_target: false,
            keys: "",
        }
    }

    /// Changes what one item may be, keeping any list or `none`.
    pub fn of(self, item: Kind) -> Self {
        Self { kind: self.kind.with_item(item), ..self }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub fn advanced(self) -> Self {
        Self { shown: Shown::Advanced, ..self }
    }

    /// What may be typed: `N`, `open|soft`, `UNIT[,...]`.
    pub fn values(&self) -> String {
        let item = match self.kind.item() {
            Kind::Flag => "yes|no".to_owned(),
            Kind::Whole | Kind::Signed | Kind::Inches | Kind::Count => "N".to_owned(),
            Kind::InchesOr(bands) => format!("N|{}", bands.join("|")),
            Kind::Choice(words) => words.join("|"),
            _ => self.name.to_uppercase(),
        };
        if self.kind.is_list() { format!("{item}[,...]") } else { item }
    }

    pub fn usage(&self) -> String {
        let usage = if self.place == Written::Key { format!("{}={}", self.name, self.values()) } else { self.values() };
        if self.required { usage } else { format!("[{usage}]") }
    }
}
