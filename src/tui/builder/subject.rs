//! What a form shows: the fields of a piece, the game's settings, or its victory rule.

use itertools::Itertools;

use super::draft::ScenarioDraft;
use crate::engine::{Id, Kind, Line, Objective, Param, Pick, PieceView, Shown, Viewer, Word, limits};

#[derive(Clone)]
pub enum Subject {
    Piece(Id),
    /// By its place, since its id follows its name.
    Side(usize),
    Game,
    Victory,
}

/// One thing that can be changed.
#[derive(Clone)]
pub struct Entry {
    pub label: String,
    pub help: String,
    pub value: String,
    pub kind: Kind,
    pub picks: Vec<Pick>,
    pub is_advanced: bool,
    pub is_defining: bool,
    pub target: Editable,
}

#[derive(Clone)]
pub enum Editable {
    Field(Id, Word),
    Setting(Word),
    Title,
    Briefing,
    Attacker,
    Turns,
    Objectives,
    OnATie,
    Losses,
}

impl Subject {
    pub fn title(&self, draft: &ScenarioDraft) -> String {
        match (self, self.piece(draft)) {
            (_, Some(piece)) if piece.id.is(&piece.name) => piece.name.clone(),
            (_, Some(piece)) => format!("{} ({})", piece.name, piece.id),
            (Self::Victory, None) => "Victory".to_owned(),
            (_, None) => "The game and its deck".to_owned(),
        }
    }

    fn piece<'d>(&self, draft: &'d ScenarioDraft) -> Option<&'d PieceView> {
        match self {
            Self::Piece(id) => draft.view.piece(id),
            Self::Side(place) => draft.view.sides().nth(*place),
            Self::Game | Self::Victory => None,
        }
    }

    pub fn entries(&self, draft: &ScenarioDraft) -> Vec<Entry> {
        match self {
            Self::Piece(_) | Self::Side(_) => self.piece(draft).map(|piece| fields(draft, piece)).unwrap_or_default(),
            Self::Game => game(draft),
            Self::Victory => victory(draft),
        }
    }
}

impl Entry {
    /// A parameter of a line, with the choices and the value that the game suggests. `None` if it has no bearing.
    pub fn of(draft: &ScenarioDraft, line: &Line, param: &Param, target: Editable) -> Option<Self> {
        let suggestion = draft.game.suggest(&Viewer::Umpire, line, &param.name);
        let mut picks = suggestion.picks;
        let takes_none = matches!(param.kind, Kind::OrNone(_)) && !param.kind.is_list();
        if takes_none && !picks.is_empty() && picks.iter().all(|pick| pick.value != "none") {
            picks.insert(0, Pick::new("none"));
        }
        (!suggestion.irrelevant).then(|| Self {
            label: param.name.to_string(),
            help: param.help.to_string(),
            value: suggestion.default.unwrap_or_default(),
            kind: param.kind.clone(),
            picks,
            is_advanced: param.shown != Shown::Always,
            is_defining: param.is_defining,
            target,
        })
    }

    fn plain(label: &str, help: &str, value: Option<impl ToString>, kind: Kind, target: Editable) -> Self {
        let value = value.map_or("none".to_owned(), |value| value.to_string());
        Self {
            label: label.into(),
            help: help.into(),
            value,
            kind,
            picks: Vec::new(),
            is_advanced: false,
            is_defining: false,
            target,
        }
    }

    fn side(draft: &ScenarioDraft, label: &str, help: &str, value: Option<&Id>, target: Editable) -> Self {
        let sides = draft.view.sides().map(|side| Pick::new(&side.id).label(&side.name));
        let picks = [Pick::new("none")].into_iter().chain(sides).collect();
        Self { picks, ..Self::plain(label, help, value, Kind::Word, target) }
    }
}

/// Its name first, and what is seldom set last.
pub fn fields(draft: &ScenarioDraft, piece: &PieceView) -> Vec<Entry> {
    let line = Line::new("set").word(&piece.id);
    let entries = draft
        .fields(piece.kind)
        .filter_map(|param| Entry::of(draft, &line, param, Editable::Field(piece.id.clone(), param.name.clone())));
    entries.sorted_by_key(|entry| (entry.is_advanced, entry.label != "name")).collect()
}

pub fn settings(draft: &ScenarioDraft) -> Vec<Entry> {
    let line = Line::new("setting");
    let params = draft.game.params(&Viewer::Umpire, &line).into_iter();
    params.filter_map(|param| Entry::of(draft, &line, param, Editable::Setting(param.name.clone()))).collect()
}

/// The sides' own fields are here too, since some of them put cards in the deck.
fn game(draft: &ScenarioDraft) -> Vec<Entry> {
    let scenario = &draft.scenario;
    let own = [
        Entry::plain("title", "What the scenario is called", Some(draft.title()), Kind::Name, Editable::Title),
        Entry::plain("briefing", "What both sides are told", Some(&scenario.briefing), Kind::Text, Editable::Briefing),
        Entry::side(
            draft,
            "attacker",
            "The side that attacks, if one does",
            scenario.attacker.as_ref(),
            Editable::Attacker,
        ),
    ];
    let of_sides = draft.view.sides().flat_map(|side| {
        let usual = fields(draft, side).into_iter().filter(|entry| !entry.is_advanced && entry.label != "name");
        usual.map(|entry| Entry { label: format!("{}: {}", side.name, entry.label), ..entry })
    });
    own.into_iter().chain(of_sides).chain(settings(draft)).collect()
}

fn victory(draft: &ScenarioDraft) -> Vec<Entry> {
    let victory = &draft.scenario.victory;
    let objectives = victory.objectives.iter().map(|it| format!("{} {}", it.name, it.points)).join(", ");
    let number = |label, help, value: Option<u32>, target| Entry::plain(label, help, value, Kind::Whole, target);
    vec![
        number("turns", "After this turn the side with more objective points wins", victory.turns, Editable::Turns),
        Entry::plain(
            "objectives",
            "Places and their points, with commas between: Bridge 2, Church 1",
            Some(objectives),
            Kind::Text,
            Editable::Objectives,
        ),
        Entry::side(
            draft,
            "on a tie",
            "Who wins on equal points; none is a draw",
            victory.on_a_tie.as_ref(),
            Editable::OnATie,
        ),
        number(
            "losses",
            "A side that has lost this percentage of its strength is beaten",
            victory.losses,
            Editable::Losses,
        ),
    ]
}

impl Editable {
    pub fn give(&self, draft: &mut ScenarioDraft, value: &str) -> Result<(), String> {
        let given = Some(value).filter(|value| !["", "none", "0"].contains(value));
        let side = given.map(Id::new);
        let number = || {
            let parse = |text: &str| text.trim_end_matches('%').parse().ok().filter(|number| *number <= limits::AMOUNT);
            given.map(|text| parse(text).ok_or(format!("`{text}` is not a whole number"))).transpose()
        };
        let rule = "a change to the victory rule";
        match self {
            Self::Field(id, name) => draft.set(std::slice::from_ref(id), name, value),
            Self::Setting(name) => draft
                .change(format_args!("setting {name}"), |it| drop(it.settings.insert(name.to_string(), value.into()))),
            Self::Title if value.chars().count() > limits::NAME_CHARACTERS => {
                Err(format!("a name has at most {} characters", limits::NAME_CHARACTERS))
            }
            Self::Title => draft.change("the title", |it| it.title = value.to_owned()),
            Self::Briefing => draft.change("the briefing", |it| it.briefing = value.to_owned()),
            Self::Attacker => draft.change("the choice of attacker", |it| it.attacker = side),
            Self::OnATie => draft.change(rule, |it| it.victory.on_a_tie = side),
            Self::Turns => number().and_then(|turns| draft.change(rule, |it| it.victory.turns = turns)),
            Self::Losses => number().and_then(|losses| draft.change(rule, |it| it.victory.losses = losses)),
            Self::Objectives => {
                draft.change(rule, |it| it.victory.objectives = objectives(value, &it.victory.objectives))
            }
        }
    }
}

/// One that was there before keeps its id and its holder.
fn objectives(list: &str, before: &[Objective]) -> Vec<Objective> {
    let objective = |item: &str| {
        let counted = item.rsplit_once(' ').and_then(|(name, points)| Some((name.trim(), points.parse().ok()?)));
        let (name, points) = counted.unwrap_or((item, 1));
        let id = crate::engine::text::slug(name, crate::engine::limits::ID_CHARACTERS);
        let new = Objective { id: Id::new(&id), name: name.to_owned(), points, holder: None };
        before.iter().find(|old| old.name == name).map_or(new, |old| Objective { points, ..old.clone() })
    };
    list.split(',').map(str::trim).filter(|item| !item.is_empty()).map(objective).collect()
}
