//! A Peninsular War map campaign for four players, after the rules on the Olicanalad's Games blog.
//!
//! The activation deck drives the turn. A battle is a piece that passes through stages, each with a verb of its own.

mod arrival;
mod attrition;
mod battles;
mod data;
mod divisions;
mod events;
mod fields;
mod forces;
mod ground;
mod hands;
mod march;
mod obstacles;
mod orders;
mod pieces;
mod points;
mod proceed;
mod recruits;
mod redaction;
mod rolls;
mod roster;
mod routes;
mod secrets;
mod section;
mod sieges;
mod splits;
mod supply;
mod turn;
mod view;

use data::Tables;
use pieces::{Campaign, GREEN_PIN, Piece, Player, Settings};

use crate::battle::{self, Card, MarkerSpec, Moment, Sequence, Tabletop, TurnState};
use crate::engine::{
    self, Audience, DataFault, Dispatch, Fault, Field, GivenFields, Id, Inspection, Line, NotPlayed, Offer, PieceKind,
    PieceView, Refusal, Rules, Scenario, TableLoader, Variant, View, Viewer, World,
};

pub struct Peninsular;

type Theatre<'a> = World<'a, Peninsular>;
type Cx<'a> = engine::Cx<'a, Peninsular>;
type Verb = engine::Verb<Peninsular>;
type Dialog<'a> = engine::DialogCx<'a, Peninsular>;

/// For a verb that has a use only when the campaign waits for it.
fn offer_if(is_awaited: bool, why_not: &str) -> Offer {
    Offer::Timely.provided(is_awaited, why_not)
}

impl Rules for Peninsular {
    const ID: &'static str = "peninsular";
    const TITLE: &'static str = "A Peninsular War campaign";
    const CREDIT: &'static str =
        "After the campaign rules on the Olicanalad's Games blog; the map, decks and troop tables are stand-ins.";

    type Tables = Tables;
    type Settings = Settings;
    type TurnState = TurnState<Campaign>;
    type Piece = Piece;

    fn tables(loader: &mut TableLoader, _: &Scenario) -> Result<Tables, Fault> {
        Tables::read(loader)
    }

    fn faults(tables: &Tables) -> Vec<DataFault> {
        data::faults(tables)
    }

    fn settings() -> Vec<Field<Settings>> {
        fields::settings()
    }

    fn kinds(_: &Tables) -> Vec<PieceKind<Piece>> {
        fields::kinds()
    }

    fn verbs() -> Vec<Verb> {
        battle::verbs(itertools::chain!(
            march::verbs(),
            battles::verbs(),
            [events::verb(), orders::verb(), proceed::verb(), splits::verb()],
            forces::verbs(),
            divisions::verbs(),
            sieges::verbs(),
            [attrition::verb(), turn::verb()],
            recruits::verbs(),
            points::verbs(),
        ))
    }

    fn view(known: &Theatre, viewer: &Viewer) -> View {
        view::view(known, viewer)
    }

    fn inspect(known: &Theatre, piece: &Id) -> Inspection {
        view::inspect(known, piece)
    }

    fn side_in_battles(world: &Theatre, player: &Id) -> Id {
        world.find::<pieces::Player>(player).map_or_else(|| player.clone(), |player| player.alliance.word().into())
    }

    fn log_name(piece: &Piece) -> Option<&str> {
        match piece {
            Piece::Force(force) => Some(force.called()),
            Piece::Division(division) => Some(division.called()),
            _ => None,
        }
    }

    fn chronicle(was: &Theatre, is: &Theatre) -> Option<Vec<String>> {
        Some(view::chronicle(was, is))
    }

    fn dispatch(known: &Theatre, player: &Id) -> Option<Dispatch> {
        Some(view::dispatch(known, player))
    }

    fn is_battle(world: &Theatre, battle: &Id, fought: &Scenario) -> bool {
        battles::is_battle(world, battle, fought)
    }

    fn battle_result(world: &Theatre, battle: &Id, fought: &View) -> Result<Line, Refusal> {
        battles::result_line(world, battle, fought)
    }
}

impl Tabletop for Peninsular {
    type Own = Campaign;

    const HAS_SEATS: bool = false;

    const FIRST_TURN: u32 = 0;
    const STRENGTH: (&'static str, &'static str) = ("UI", "UI");

    fn side() -> Piece {
        Player::default().into_piece()
    }

    fn begin(cx: &mut Cx) -> Result<(), NotPlayed> {
        roster::begin(cx)
    }

    fn settle(cx: &mut Cx) -> Result<(), NotPlayed> {
        roster::settle(cx)
    }

    fn audience(world: &Theatre, piece: &Piece) -> Audience {
        secrets::audience(world, piece)
    }

    fn sequence(_: &Theatre) -> Sequence {
        Sequence::CARDS
    }

    fn cards(world: &Theatre) -> Vec<Card> {
        turn::cards(world)
    }

    fn markers(_: &Tables) -> Vec<MarkerSpec> {
        vec![GREEN_PIN.clone()]
    }

    fn on(cx: &mut Cx, moment: Moment) -> Result<(), NotPlayed> {
        turn::on(cx, moment)
    }

    fn edited(cx: &mut Cx, id: &Id, given: &GivenFields, is_new: bool) -> Result<(), NotPlayed> {
        fields::edited(cx, id, given, is_new)
    }

    fn removing(cx: &mut Cx, id: &Id) -> Result<(), NotPlayed> {
        battles::cancel_errands(cx, id)
    }

    fn redact(world: &Theatre, piece: &mut Piece, viewer: &Viewer) {
        redaction::redact(world, piece, viewer);
    }

    fn describe(world: &Theatre, piece: &Piece, view: &mut PieceView) {
        view::describe(world, piece, view);
    }
}
