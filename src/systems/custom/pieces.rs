//! Sides, commands, units and leaders, with the fields that the rules file gives them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::DerefMut;
use std::rc::Rc;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::file::{RulesFile, Track, word};
use super::profiles::{self, TAGS, WEAPONS};
use super::{Custom, calling, cards, pool, thresholds, tracks};
use crate::battle::file_rules::{Carried, STRENGTH};
use crate::battle::{Base, belonging, field_name, kind, name_and_note, pieces, strength_fields};
use crate::engine::{
    Cx, Field, GamePiece, GivenFields, Id, Kind, NotPlayed, PieceKind, Refusal, Typed, Variant, is_default, text,
};

pieces! {
    pub enum Piece { Side = "side", Command = "command", Unit = "unit", Leader = "leader", Blank = "blank" }
}

/// What a piece of any kind keeps for the players' rules.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stats {
    pub troop_type: Option<Id>,
    pub levels: BTreeMap<Id, i64>,
    /// The thresholds at which it stands: each one's track, and its place in that track's list.
    pub reached: BTreeSet<(Id, usize)>,
    /// The turn or the count on which it comes on; 0 once it is there.
    pub arrives: u32,
    pub weapons: Vec<Carried>,
    pub tags: Vec<Id>,
    /// A side's unspent dice, lowest first.
    pub pool: Vec<u32>,
    /// How many of each value are out of a side's pack.
    pub drawn: BTreeMap<u32, u32>,
    /// A side's playing cards.
    pub hand: Vec<Id>,
    /// It has moved on the map in its present go.
    pub has_moved: bool,
    /// The inches that a roll has given it for its next move on the map.
    pub allowance: Option<u32>,
}

trait HasStats: DerefMut<Target = Base> + Variant<Piece> + Default {
    fn sheet(&self) -> &Stats;
    fn sheet_mut(&mut self) -> &mut Stats;
}

/// What a player's seat has.
static NO_STATS: LazyLock<Stats> = LazyLock::new(Stats::default);

/// The kinds differ only in the fields that players may give them.
macro_rules! with_sheets {
    ($($kind:ident),+) => {
        $(
            #[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
            #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
            pub struct $kind {
                base: Base,
                sheet: Stats,
            }

            impl HasStats for $kind {
                fn sheet(&self) -> &Stats {
                    &self.sheet
                }
                fn sheet_mut(&mut self) -> &mut Stats {
                    &mut self.sheet
                }
            }
        )+

        impl Piece {
            pub fn sheet(&self) -> &Stats {
                match self {
                    $(Self::$kind(piece) => &piece.sheet,)+
                    Self::Seat(_) => &NO_STATS,
                }
            }

            pub fn sheet_mut(&mut self) -> Result<&mut Stats, Refusal> {
                match self {
                    $(Self::$kind(piece) => Ok(&mut Rc::make_mut(piece).sheet),)+
                    Self::Seat(seat) => Err(Refusal::new(format!("{} is a player, and has no tracks", seat.id))),
                }
            }
        }
    };
}

with_sheets!(Side, Command, Unit, Leader, Blank);

const TYPE: &str = "type";
const BLIND: &str = "blind";

/// The fields that pieces have already, which therefore cannot name a track.
pub const FIELDS: [&str; 12] =
    ["name", "note", "status", field_name::IN, TYPE, "full", "arrives", "kind", "id", "markers", "dice", "force"];

pub fn kinds(rules: &RulesFile) -> Vec<PieceKind<Piece>> {
    let unit = command_or_side().into_iter().chain([troop_type()]).chain(strength_fields("Its figures or points"));
    let leader = command_or_side().into_iter().chain([troop_type()]).chain(profile(rules));
    vec![
        kind_with::<Side>(rules, "One of the armies", holdings(rules)).never_added(),
        kind_with::<Command>(
            rules,
            "Units that act together",
            [belonging(None), arrival()].into_iter().chain(blind(rules)),
        ),
        kind_with::<Unit>(
            rules,
            "Troops with a strength",
            unit.chain(profile(rules)).chain([arrival()]).chain(blind(rules)),
        ),
        kind_with::<Leader>(rules, "A commander", leader.chain([arrival()])),
        kind_with::<Blank>(rules, "A blind that hides nothing", [belonging(None), arrival()]),
    ]
}

fn kind_with<T: HasStats>(
    rules: &RulesFile,
    help: &'static str,
    own: impl IntoIterator<Item = Field<T>>,
) -> PieceKind<Piece> {
    PieceKind::new(help, own.into_iter().chain(rules.tracks_of(T::KIND).map(track_field)).chain(name_and_note()))
}

/// `in=` and `side=`, of which either will do.
fn command_or_side<T: HasStats>() -> [Field<T>; 2] {
    [belonging(Some(kind::COMMAND)), belonging(None)].map(|mut field| {
        field.param.required = false;
        field
    })
}

fn troop_type<T: HasStats>() -> Field<T> {
    let get = |piece: &T| piece.sheet().troop_type.clone();
    Field::new(TYPE, "A type from the rules file, or any word", get, |piece, id| piece.sheet_mut().troop_type = id)
        .defining()
}

/// `weapons=` and `tags=`, unless a track has taken the name.
fn profile<T: HasStats>(rules: &RulesFile) -> impl Iterator<Item = Field<T>> {
    let weapons = Field::new(
        WEAPONS,
        "Its weapons, if not those of its type; rifle*9 says how many",
        |piece: &T| piece.sheet().weapons.clone(),
        |piece, weapons| piece.sheet_mut().weapons = weapons,
    );
    let tags = Field::new(
        TAGS,
        "Its tags, if not those of its type",
        |piece: &T| piece.sheet().tags.clone(),
        |piece, tags| piece.sheet_mut().tags = tags,
    );
    [weapons, tags].into_iter().filter(|field| rules.track(&Id::new(&field.param.name)).is_none()).map(Field::advanced)
}

/// [`edited`] does the hiding, which needs the whole game.
fn blind<T: HasStats>(rules: &RulesFile) -> Option<Field<T>> {
    let field = Field::new(BLIND, "It is on a blind", |piece: &T| piece.alias().is_some(), |_, _| {});
    rules.track(&Id::new(BLIND)).is_none().then(|| field.advanced())
}

/// A side's pool and its hand, in the rules that have them.
fn holdings(rules: &RulesFile) -> impl Iterator<Item = Field<Side>> {
    let pool = Field::new(
        "pool",
        "Its unspent dice",
        |side: &Side| side.sheet.pool.clone(),
        |side, pool| side.sheet.pool = pool,
    );
    let hand = Field::read_only("hand", "Its playing cards", |side: &Side| side.sheet.hand.clone());
    let fields = [rules.spend.as_ref().map(|_| pool), calling::rules(rules).map(|_| hand)];
    fields.into_iter().flatten().filter(|field| rules.track(&Id::new(&field.param.name)).is_none())
}

fn arrival<T: HasStats>() -> Field<T> {
    let help = "The turn on which it arrives, or the count if the rules have a track of arrivals";
    Field::new("arrives", help, |piece: &T| piece.sheet().arrives, |piece, at| piece.sheet_mut().arrives = at)
        .advanced()
}

fn track_field<T: HasStats>(track: &Track) -> Field<T> {
    let (read, written) = (track.id.clone(), track.id.clone());
    let help = if track.text.is_empty() { "A track of the rules file".to_owned() } else { track.text.clone() };
    Field::new(
        word(&track.id),
        help,
        move |piece: &T| piece.sheet().levels.get(&read).copied().unwrap_or(0),
        move |piece, level| {
            piece.sheet_mut().levels.insert(written.clone(), level);
        },
    )
    .of(if track.min < 0 { Kind::Signed } else { Kind::Whole })
}

pub fn edited(cx: &mut Cx<Custom>, id: &Id, given: &GivenFields, is_new: bool) -> Result<(), NotPlayed> {
    let rules = cx.tables();
    if is_new && cards::is_named_card(cx, id) {
        return Err(Refusal::new(format!("the id `{id}` is taken by a card")).into());
    }
    let piece = cx.piece_mut(id)?;
    match (&piece.side, given.get(field_name::SIDE)) {
        (None, _) => {
            let reason = format!("a {} needs in=COMMAND or side=SIDE", piece.kind());
            return Err(Refusal::new(reason).wanting(&[field_name::IN, field_name::SIDE]).into());
        }
        (Some(side), Some(asked)) if !side.is(&asked.to_string()) => {
            return Err(Refusal::new(format!("{id} is in a command of {side}'s: move it with in=COMMAND")).into());
        }
        _ => {}
    }
    if is_new {
        fill_in(rules, piece, given)?;
    }
    if given.has(WEAPONS) || given.has(TAGS) {
        profiles::check(rules, piece.sheet())?;
    }
    if piece.sheet().pool.len() > pool::MOST_DICE as usize {
        return Err(pool::too_many().into());
    }
    let piece = piece.clone();
    for track in tracks::kept(rules, &piece) {
        if !piece.sheet().levels.contains_key(&track.id) {
            let start = tracks::starting_level(cx, &piece, track)?;
            cx.piece_mut(id)?.sheet_mut()?.levels.insert(track.id.clone(), start);
        } else if given.has(&word(&track.id)) {
            let limits = tracks::limits(cx, id, track)?;
            if !limits.contains(tracks::level(&piece, &track.id)) {
                return Err(Refusal::new(format!("`{}` runs from {} to {}", track.id, limits.low, limits.high)).into());
            }
        }
    }
    resize_before_battle(cx, id, given)?;
    let on_blind = match piece {
        Piece::Blank(_) => is_new.then_some(true),
        _ => given.get(BLIND).and_then(bool::from_value),
    };
    cx.set_blind(id, on_blind, "command")?;
    Ok(thresholds::note_standing(cx, rules, id)?)
}

/// Gives a new piece whatever its line left to its type or to the rules.
fn fill_in(rules: &RulesFile, piece: &mut Piece, given: &GivenFields) -> Result<(), Refusal> {
    let named = piece.sheet().troop_type.clone();
    let troop_type = rules.troop_type(named.as_ref());
    if matches!(piece, Piece::Unit(_)) && !given.has(STRENGTH) {
        let cause = match named.filter(|_| troop_type.is_none()) {
            Some(named) => text::unknown("type", named.as_str(), rules.types.iter().map(|known| known.id.as_str())),
            None => "give it, or a type that has one".to_owned(),
        };
        let strength = troop_type.and_then(|troop_type| troop_type.strength);
        let refusal = || Refusal::new(format!("a unit needs strength=N: {cause}")).wanting(&[TYPE, STRENGTH]);
        piece.set_strength(strength.ok_or_else(refusal)?);
    }
    if let Some(known) = troop_type.filter(|_| !given.has(WEAPONS)) {
        piece.sheet_mut()?.weapons.clone_from(&known.weapons);
    }
    if let Some(known) = troop_type.filter(|_| !given.has(TAGS)) {
        piece.sheet_mut()?.tags.clone_from(&known.tags);
    }
    Ok(())
}

/// Until a campaign's battle begins, a unit that is made smaller has been formed afresh, and has lost nobody.
fn resize_before_battle(cx: &mut Cx<Custom>, id: &Id, given: &GivenFields) -> Result<(), Refusal> {
    let is_forming = cx.scenario().campaign.is_some() && cx.in_phase(crate::battle::SETUP);
    let was_whole = cx.before().piece(id).is_some_and(|unit| unit.strength == unit.full);
    if is_forming && was_whole && given.has(STRENGTH) && !given.has("full") {
        let unit = cx.base_mut(id)?;
        unit.full = unit.strength;
    }
    Ok(())
}
