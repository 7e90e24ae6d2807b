//! The Tin Brigadier: a fast alternate-move game of about 1900.

mod charges;
mod contacts;
mod entrenching;
mod fire_dialog;
mod ground;
mod melee;
mod morale;
mod movement;
mod orders;
mod pieces;
mod shooting;
mod story;
mod tables;
mod tactics;
mod view;
mod volley;

use serde::{Deserialize, Serialize};

use self::pieces::{Piece, Side};
use self::tables::Tables;
use crate::battle::{self, MarkerSpec, Moment, Sequence, Tabletop, TurnState, kind};
use crate::engine::{
    Cx, DataFault, Fault, Field, GivenFields, Id, Inspection, Kind, Losses, NotPlayed, PieceKind, PieceView, Refusal,
    Rules, Scenario, Seating, Situation, Spot, TableLoader, Template, Variant, Verb, View, Viewer, Word, Wording,
    World, field, is_default, words,
};

const ORDERS: &str = "orders";
const ACTIONS: &str = "actions";
const MELEE: &str = "melee";

pub struct Tin;

words! {
    /// The draft's two ways of fighting.
    pub enum Method { B = "b", A = "a" }
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Settings {
    first: Option<Id>,
    combat: Method,
    fight_on: bool,
}

impl Rules for Tin {
    const ID: &'static str = "tin";
    const TITLE: &'static str = "The Tin Brigadier";
    const CREDIT: &'static str =
        "The Tin Brigadier is its author's game, played here from the published quick-reference draft.";
    const WORDING: Wording = story::WORDING;

    type Tables = Tables;
    type Settings = Settings;
    type TurnState = TurnState<Vec<contacts::Contact>>;
    type Piece = Piece;

    fn tables(loader: &mut TableLoader, _: &Scenario) -> Result<Tables, Fault> {
        Tables::read(loader)
    }

    fn faults(tables: &Tables) -> Vec<DataFault> {
        tables.faults()
    }

    fn settings() -> Vec<Field<Settings>> {
        vec![
            field!(Settings.first, "first", "The side that moves first").of(Kind::Piece(kind::SIDE)),
            field!(Settings.combat, "combat", "The draft prints two methods of combat, and uses b"),
            Field::new(
                "concede",
                "Whether a side that has lost most of its units gives up",
                |settings: &Settings| !settings.fight_on,
                |settings, concede| settings.fight_on = !concede,
            ),
        ]
    }

    fn kinds(_: &Tables) -> Vec<PieceKind<Piece>> {
        pieces::kinds()
    }

    fn verbs() -> Vec<Verb<Self>> {
        let chapters =
            [orders::verbs, movement::verbs, shooting::verbs, charges::verbs, morale::verbs, entrenching::verbs];
        battle::verbs(chapters.into_iter().flat_map(|verbs| verbs()))
    }

    fn view(known: &World<Self>, viewer: &Viewer) -> View {
        view::lay_out(known, viewer)
    }

    fn log_name(piece: &Piece) -> Option<&str> {
        matches!(piece, Piece::Side(_)).then(|| piece.title())
    }

    fn inspect(known: &World<Self>, piece: &Id) -> Inspection {
        Inspection::of(
            known.find::<pieces::Unit>(piece).filter(|unit| unit.is_active()).map(|unit| view::abilities(known, &unit)),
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
            .map(|formation| formation.template("Army of 1900", "command", "in={id}"))
            .collect()
    }
}

impl Tabletop for Tin {
    type Own = Vec<contacts::Contact>;

    const HAS_IDLE_PHASES: bool = true;
    const HAS_OPPONENT: bool = true;

    fn side() -> Piece {
        Side::default().into_piece()
    }

    fn settle(cx: &mut Cx<Self>) -> Result<(), NotPlayed> {
        contacts::forget_broken(cx)?;
        battle::settle(cx)
    }

    fn sequence(world: &World<Self>) -> Sequence {
        Sequence::alternate(world, world.settings().first.as_ref(), [ORDERS, ACTIONS, MELEE].map(Word::from))
    }

    /// A melee is both sides' affair, so neither can end its phase before the other has fought.
    fn sides_to_move(world: &World<Self>) -> Vec<Id> {
        if world.in_phase(MELEE) { world.sides().cloned().collect() } else { world.usual_sides_to_move() }
    }

    fn markers(_: &Tables) -> Vec<MarkerSpec> {
        pieces::MARKERS.map(Clone::clone).into()
    }

    fn on(cx: &mut Cx<Self>, moment: Moment) -> Result<(), NotPlayed> {
        let Some(side) = cx.turn_state().side.clone() else { return Ok(()) };
        match moment {
            Moment::PhaseBegins if cx.in_phase(ORDERS) => orders::fall_due(cx, &side),
            Moment::PhaseBegins if cx.in_phase(ACTIONS) => entrenching::fall_due(cx, &side),
            Moment::PhaseBegins if cx.in_phase(MELEE) => contacts::fall_due(cx),
            Moment::PhaseEnds if cx.in_phase(MELEE) => orders::carry_over(cx, &side)?,
            _ => {}
        }
        Ok(())
    }

    fn edited(cx: &mut Cx<Self>, id: &Id, given: &GivenFields, is_new: bool) -> Result<(), NotPlayed> {
        pieces::complete(cx, id, given, is_new)
    }

    fn lose(cx: &mut Cx<Self>, unit: &Id, amount: u32) -> Result<u32, NotPlayed> {
        let lost = cx.take_off("", unit, amount)?;
        morale::concede(cx);
        Ok(lost)
    }

    fn losses(world: &World<Self>, side: &Id) -> Option<Losses> {
        (!world.settings().fight_on).then(|| morale::losses(world, side))
    }

    fn is_idle(world: &World<Self>) -> bool {
        world.in_phase(ORDERS) || world.in_phase(MELEE)
    }

    fn arrived(cx: &mut Cx<Self>, id: &Id, at: Spot) -> Result<(), Refusal> {
        ground::arrived(cx, id, at)
    }

    fn describe(_: &World<Self>, piece: &Piece, view: &mut PieceView) {
        view::describe(piece, view);
    }
}
