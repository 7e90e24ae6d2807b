//! Triumph of the Will: brigade and division battles of 1917-39. Each module is a chapter of the rule book.

mod aircraft;
mod cards;
mod command;
mod cover;
mod fire;
mod forces;
mod ground;
mod losses;
mod markers;
mod melee;
mod movement;
mod periods;
mod picks;
mod pieces;
mod prelude;
mod sequence;
mod settings;
mod spotting;
mod story;
mod tables;
mod tactics;
mod trains;
mod vehicles;
mod view;
mod words;
mod working;
mod works;

use prelude::*;

use crate::battle::{self, Card, Moment, Sequence, Tabletop, TurnState};
use crate::engine::{
    Allowance, DataFault, Fault, Field, Footing, Inspection, PieceKind, PieceView, Place, Rules, Scenario, Seating,
    Situation, Spot, TableLoader, Template, View, Viewer, Wording,
};

pub struct Totw;

impl Rules for Totw {
    const ID: &'static str = "totw";
    const TITLE: &'static str = "Triumph of the Will";
    const CREDIT: &'static str = "Triumph of the Will is by Richard Clarke, and published by TooFatLardies.";
    const WORDING: Wording = story::WORDING;

    type Tables = Tables;
    type Settings = settings::Settings;
    type TurnState = TurnState<sequence::ThisTurn>;
    type Piece = Piece;

    fn tables(loader: &mut TableLoader, _: &Scenario) -> Result<Tables, Fault> {
        Tables::read(loader)
    }

    fn faults(tables: &Tables) -> Vec<DataFault> {
        tables.faults()
    }

    fn settings() -> Vec<Field<Self::Settings>> {
        settings::fields()
    }

    fn kinds(tables: &Tables) -> Vec<PieceKind<Piece>> {
        forces::kinds(tables)
    }

    fn verbs() -> Vec<Verb> {
        let chapters = [
            fire::verbs(),
            movement::verbs(),
            melee::verbs(),
            spotting::verbs(),
            cover::verbs(),
            losses::verbs(),
            command::verbs(),
            cards::verbs(),
            vehicles::verbs(),
            aircraft::verbs(),
            works::verbs(),
            periods::verbs(),
            trains::verbs(),
            vec![battle::nickname_verb()],
        ];
        battle::verbs(chapters.into_iter().flatten())
    }

    fn view(known: &World, viewer: &Viewer) -> View {
        view::complete(known, battle::view(known, viewer))
    }

    fn inspect(known: &World, piece: &Id) -> Inspection {
        Inspection::of(
            known.find::<Unit>(piece).filter(|unit| unit.is_active()).map(|unit| view::abilities(known, &unit)),
        )
    }

    fn group_of(piece: &Piece) -> Option<&Id> {
        if let Piece::Command(command) = piece { Some(command.card_id()) } else { None }
    }

    fn situation<'a>(known: &'a World<'a>, seating: Seating) -> Option<Box<dyn Situation + 'a>> {
        battle::situation(known, seating)
    }

    fn is_waiting(world: &World, side: &Id) -> bool {
        battle::is_waiting(world, side)
    }

    fn templates(known: &World) -> Vec<Template> {
        forces::templates(known)
    }

    fn blank_allowance(world: &World, side: &Id) -> Option<Allowance> {
        Some(forces::blank_allowance(world, side))
    }
}

impl Tabletop for Totw {
    type Own = sequence::ThisTurn;

    const HAS_IDLE_PHASES: bool = true;
    const HAS_OPPONENT: bool = true;

    fn side() -> Piece {
        Side::default().into_piece()
    }

    fn settle(cx: &mut Cx) -> Result<(), NotPlayed> {
        fire::list_unsupplied_guns(cx);
        periods::list_untested_commands(cx);
        movement::drop_needless_tests(cx);
        battle::settle(cx)
    }

    fn sequence(world: &World) -> Sequence {
        sequence::of(world)
    }

    fn is_idle(world: &World) -> bool {
        sequence::is_idle(world)
    }

    fn cards(world: &World) -> Vec<Card> {
        cards::all(world)
    }

    fn card(world: &World, id: &Id) -> Option<Card> {
        cards::one(world, id)
    }

    fn may_change_cards(_: &Piece, is: &Piece) -> bool {
        !matches!(is, Piece::Unit(_))
    }

    fn markers(_: &Tables) -> Vec<MarkerSpec> {
        markers::all()
    }

    fn on(cx: &mut Cx, moment: Moment) -> Result<(), NotPlayed> {
        sequence::on(cx, moment)
    }

    fn edited(cx: &mut Cx, id: &Id, given: &crate::engine::GivenFields, is_new: bool) -> Result<(), NotPlayed> {
        forces::edited(cx, id, given, is_new)
    }

    fn removing(cx: &mut Cx, id: &Id) -> Result<(), NotPlayed> {
        forces::removing(cx, id)
    }

    fn takes_part(_: &World, piece: &Piece) -> bool {
        piece.blind().is_some() && piece.sight != Sight::Unseen
    }

    /// An aircraft that flies home is no loss.
    fn counts_for_victory(piece: &Piece) -> bool {
        matches!(piece, Piece::Unit(unit) if unit.arm != Arm::Aircraft)
    }

    fn mask(_: &World, blind: &Piece) -> Option<Piece> {
        forces::mask(blind)
    }

    fn redact(world: &World, piece: &mut Piece, viewer: &Viewer) {
        forces::redact(world, piece, viewer);
    }

    fn has_a_spot(world: &World, piece: &Piece) -> bool {
        ground::has_a_spot(world, piece)
    }

    fn post<'a>(world: &World<'a>, piece: &Piece) -> Option<&'a Place> {
        ground::post(world, piece)
    }

    fn entry(world: &World, piece: &Piece) -> Option<Spot> {
        ground::entry(world, piece)
    }

    fn barred_by(piece: &Piece) -> Footing {
        ground::barred_by(piece)
    }

    fn runs_on_rails(piece: &Piece) -> bool {
        Command::of(piece).is_some_and(|command| command.is_train() && command.sight == Sight::Seen)
    }

    fn arrived(cx: &mut Cx, id: &Id, at: Spot) -> Result<(), Refusal> {
        ground::arrived(cx, id, at)
    }

    fn describe(world: &World, piece: &Piece, view: &mut PieceView) {
        view::describe(world, piece, view);
    }
}
