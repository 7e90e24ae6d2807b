//! Wally Simon's two sets of modern battle rules, R1 and R2.

mod assault;
mod casualties;
mod field_orders;
mod fire;
mod ground;
mod movement;
mod opportunity;
mod pieces;
mod reaction;
mod sequence;
mod shot_dialog;
mod standing;
mod story;
mod tables;
mod tactics;
mod view;

use serde::{Deserialize, Serialize};

pub(super) use self::pieces::{Arm, Weight};
use self::pieces::{Piece, Side, Unit};
use self::tables::Tables;
pub(super) use self::tables::{ByArm, Ladder};
use crate::battle::{self, MarkerSpec, Moment, Sequence, Tabletop, TurnState, kind};
use crate::engine::{
    Cx, DataFault, Fault, Field, Footing, GivenFields, Id, Inspection, Kind, Losses, NotPlayed, PieceKind, PieceView,
    Place, Refusal, Rules, Scenario, Seating, Situation, Spot, TableLoader, Template, Variant, Verb, View, Viewer,
    Wording, World, field, is_default, words,
};

/// The file that holds every rule of ours.
const STAND_INS: &str = "simon/stand_ins.ron";

pub(super) const SURE_REACTIONS: &str = "sure-reactions";

pub struct Simon;

words! { pub enum RuleSet { R1 = "r1", R2 = "r2" } }

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Settings {
    first: Option<Id>,
    rules: RuleSet,
    sure_reactions: bool,
}

impl World<'_, Simon> {
    fn plays(&self, rules: RuleSet) -> bool {
        self.settings().rules == rules
    }
}

impl Rules for Simon {
    const ID: &'static str = "simon";
    const TITLE: &'static str = "Wally Simon's modern rules";
    const CREDIT: &'static str =
        "The rules are Wally Simon's, from PW Review, April 2000. The stand-ins are Galloper's.";
    const WORDING: Wording = story::WORDING;

    type Tables = Tables;
    type Settings = Settings;
    type TurnState = TurnState<()>;
    type Piece = Piece;

    fn tables(loader: &mut TableLoader, _: &Scenario) -> Result<Tables, Fault> {
        Tables::read(loader)
    }

    fn faults(tables: &Tables) -> Vec<DataFault> {
        tables.faults()
    }

    fn settings() -> Vec<Field<Settings>> {
        vec![
            field!(Settings.first, "first", "The side that is active first").of(Kind::Piece(kind::SIDE)),
            field!(Settings.rules, "rules", "Which of the article's two sets; choose before adding units"),
            field!(
                Settings.sure_reactions,
                SURE_REACTIONS,
                "A reaction always gets through, as in the article; that it may go astray is our stand-in"
            ),
        ]
    }

    fn kinds(_: &Tables) -> Vec<PieceKind<Piece>> {
        pieces::kinds()
    }

    fn verbs() -> Vec<Verb<Self>> {
        let chapters = [
            movement::verbs,
            fire::verbs,
            reaction::verbs,
            assault::verbs,
            field_orders::verbs,
            casualties::verbs,
            standing::verbs,
        ];
        battle::verbs(chapters.into_iter().flat_map(|verbs| verbs()))
    }

    fn view(known: &World<Self>, viewer: &Viewer) -> View {
        view::lay_out(known, viewer)
    }

    fn inspect(known: &World<Self>, piece: &Id) -> Inspection {
        Inspection::of(
            known.find::<Unit>(piece).filter(|unit| unit.is_active()).map(|unit| view::abilities(known, &unit)),
        )
    }

    fn situation<'a>(known: &'a World<'a, Self>, seating: Seating) -> Option<Box<dyn Situation + 'a>> {
        battle::situation(known, seating)
    }

    fn is_waiting(world: &World<Self>, side: &Id) -> bool {
        battle::is_waiting(world, side)
    }

    fn templates(known: &World<Self>) -> Vec<Template> {
        known
            .tables()
            .formations
            .iter()
            .map(|formation| formation.template("Modern army", "leader", "side={side}"))
            .collect()
    }
}

impl Tabletop for Simon {
    type Own = ();

    const HAS_IDLE_PHASES: bool = true;
    const HAS_OPPONENT: bool = true;
    const STRENGTH: (&'static str, &'static str) = ("strength point", "strength points");

    fn side() -> Piece {
        Side::default().into_piece()
    }

    fn sequence(world: &World<Self>) -> Sequence {
        let phases = world.phases().iter().map(|phase| phase.word().into());
        Sequence::alternate(world, world.settings().first.as_ref(), phases)
    }

    fn sides_to_move(world: &World<Self>) -> Vec<Id> {
        world.acting_side().map_or_else(|| world.sides().cloned().collect(), |side| vec![side.clone()])
    }

    fn markers(_: &Tables) -> Vec<MarkerSpec> {
        pieces::MARKERS.map(Clone::clone).into()
    }

    fn on(cx: &mut Cx<Self>, moment: Moment) -> Result<(), NotPlayed> {
        sequence::on(cx, moment)
    }

    fn edited(cx: &mut Cx<Self>, id: &Id, given: &GivenFields, is_new: bool) -> Result<(), NotPlayed> {
        pieces::complete(cx, id, given, is_new)
    }

    fn lose(cx: &mut Cx<Self>, unit: &Id, amount: u32) -> Result<u32, NotPlayed> {
        casualties::lose(cx, unit, amount)
    }

    fn removing(cx: &mut Cx<Self>, id: &Id) -> Result<(), NotPlayed> {
        if cx.find::<Unit>(id).is_some() {
            cx.edit::<Unit>(id)?.town = None;
        }
        Ok(())
    }

    fn losses(world: &World<Self>, side: &Id) -> Option<Losses> {
        Some(standing::against_testing(world, side))
    }

    fn is_idle(world: &World<Self>) -> bool {
        sequence::is_idle(world)
    }

    fn has_a_spot(_: &World<Self>, piece: &Piece) -> bool {
        Unit::of(piece).is_some_and(|unit| !unit.reserve)
    }

    fn post<'a>(world: &World<'a, Self>, piece: &Piece) -> Option<&'a Place> {
        ground::post(world, piece)
    }

    fn barred_by(piece: &Piece) -> Footing {
        ground::barred_by(piece)
    }

    fn arrived(cx: &mut Cx<Self>, id: &Id, at: Spot) -> Result<(), Refusal> {
        ground::arrived(cx, id, at)
    }

    fn describe(world: &World<Self>, piece: &Piece, view: &mut PieceView) {
        view::describe(world, piece, view);
    }
}
