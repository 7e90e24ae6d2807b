//! Through the Mud and the Blood: the turn and the book-keeping. Players resolve combat from their own book.

mod actions;
mod actors;
mod big_men;
mod blinds;
mod card_ids;
mod cards;
mod groups;
mod markers;
mod measures;
mod pieces;
mod players;
mod shock;
mod story;
mod tables;
mod tactics;
mod templates;
mod turn;
mod view;
mod wind;

use self::pieces::{Blank, Piece, Side};
use self::tables::Tables;
use self::turn::Own;
use crate::battle::file_rules::{self, Carried, FileRules, Lookup, Rolls, Weapon};
use crate::battle::{self, Card, MarkerSpec, Moment, Sequence, Tabletop, TurnState};
use crate::engine::{
    Audience, Cx, DataFault, Fault, GivenFields, Id, Inches, Inspection, NotPlayed, PieceKind, PieceView, Refusal,
    Rules, Scenario, Seating, Situation, TableLoader, Template, Variant, Verb, View, Viewer, Wording, World,
};

/// In place of a section, for a rule that is known only from what players have written.
const ACCOUNTS: &str = "players' accounts";

pub struct Mud;

impl Rules for Mud {
    const ID: &'static str = "mud";
    const TITLE: &'static str = "Through the Mud and the Blood";
    const CREDIT: &'static str = "Rules by Richard Clarke, TooFatLardies. Players resolve fire, spotting and close \
                                  combat from their own copy of the book.";
    const WORDING: Wording = story::WORDING;

    type Tables = Tables;
    type Settings = ();
    type TurnState = TurnState<Own>;
    type Piece = Piece;

    fn tables(loader: &mut TableLoader, _: &Scenario) -> Result<Tables, Fault> {
        Tables::read(loader)
    }

    fn faults(tables: &Tables) -> Vec<DataFault> {
        tables.findings().faults.clone()
    }

    fn warnings(tables: &Tables) -> &[DataFault] {
        &tables.findings().warnings
    }

    fn reloaded(world: &mut World<Self>, _: &Tables) -> Result<Vec<String>, Refusal> {
        world.drop_lost_tables();
        Ok(Vec::new())
    }

    fn kinds(_: &Tables) -> Vec<PieceKind<Piece>> {
        pieces::kinds()
    }

    fn verbs() -> Vec<Verb<Self>> {
        let own = big_men::verbs().into_iter().chain(actions::verbs()).chain(shock::verbs()).chain(groups::verbs());
        let others =
            [file_rules::table_verb('d'), blinds::reveal_verb(), wind::verb(), battle::nickname_verb(), Verb::reload()];
        battle::verbs(own.chain(others).chain(measures::verbs()).chain([file_rules::tactics::attack_verb()]))
    }

    fn view(known: &World<Self>, viewer: &Viewer) -> View {
        view::view(known, viewer)
    }

    fn inspect(known: &World<Self>, piece: &Id) -> Inspection {
        let carried = known.piece(piece).into_iter().flat_map(Self::carried);
        Inspection {
            notes: carried.filter_map(|it| it.describe(&known.tables().weapons)).collect(),
            ..Inspection::default()
        }
    }

    fn situation<'a>(known: &'a World<'a, Self>, seating: Seating) -> Option<Box<dyn Situation + 'a>> {
        battle::situation(known, seating)
    }

    fn is_waiting(world: &World<Self>, side: &Id) -> bool {
        battle::is_waiting(world, side)
    }

    fn templates(known: &World<Self>) -> Vec<Template> {
        templates::of(known.tables())
    }
}

impl Tabletop for Mud {
    type Own = Own;

    const STRENGTH: (&'static str, &'static str) = ("man", "men");
    const HAS_OPPONENT: bool = true;

    fn side() -> Piece {
        Side::default().into_piece()
    }

    fn begin(cx: &mut Cx<Self>) -> Result<(), NotPlayed> {
        battle::begin(cx)?;
        wind::call_for_roll(cx);
        Ok(())
    }

    fn settle(cx: &mut Cx<Self>) -> Result<(), NotPlayed> {
        shock::review_bottle(cx)?;
        battle::settle(cx)
    }

    fn audience(world: &World<Self>, piece: &Piece) -> Audience {
        blinds::audience(world, piece)
    }

    fn sequence(_: &World<Self>) -> Sequence {
        Sequence::CARDS
    }

    fn cards(world: &World<Self>) -> Vec<Card> {
        cards::deck(world)
    }

    fn returning(cx: &mut Cx<Self>, card: &Id) -> Result<(), NotPlayed> {
        turn::returning(cx, card)
    }

    fn go_taken_back(cx: &mut Cx<Self>, id: &Id) -> Result<(), NotPlayed> {
        turn::go_taken_back(cx, id)
    }

    fn markers(_: &Tables) -> Vec<MarkerSpec> {
        vec![markers::SHOCK.clone(), markers::LOST_BOTTLE.clone()]
    }

    fn on(cx: &mut Cx<Self>, moment: Moment) -> Result<(), NotPlayed> {
        turn::on(cx, moment)
    }

    fn edited(cx: &mut Cx<Self>, id: &Id, given: &GivenFields, is_new: bool) -> Result<(), NotPlayed> {
        pieces::edited(cx, id, given, is_new)
    }

    fn removing(cx: &mut Cx<Self>, id: &Id) -> Result<(), NotPlayed> {
        Ok(big_men::rejoin(cx, id, None)?)
    }

    fn mask(_: &World<Self>, blind: &Piece) -> Option<Piece> {
        Some(Blank { actions: blind.actions(), ..Blank::default() }.into_piece())
    }

    fn describe(world: &World<Self>, piece: &Piece, view: &mut PieceView) {
        view::describe(world, piece, view);
    }
}

impl FileRules for Mud {
    fn lookups(tables: &Tables) -> &[Lookup] {
        &tables.lookups
    }

    fn weapons(tables: &Tables) -> impl Iterator<Item = &Weapon> + Clone {
        tables.weapons.iter()
    }

    fn level(_: &World<Self>, piece: &Piece, track: &Id) -> i64 {
        if track.is(file_rules::STRENGTH) { piece.strength } else { piece.amount(&markers::SHOCK) }.into()
    }

    fn set_level(cx: &mut Cx<Self>, piece: &Id, _: &Id, level: i64) -> Result<(), Refusal> {
        shock::set(cx, piece, u32::try_from(level).unwrap_or(0))
    }

    fn follow_up(cx: &mut Cx<Self>) -> Result<(), NotPlayed> {
        shock::review_bottle(cx)
    }

    fn type_of(piece: &Piece) -> Option<&Id> {
        if let Piece::Group(group) = piece { group.troop_type.as_ref() } else { None }
    }

    fn tags(piece: &Piece) -> &[Id] {
        if let Piece::Group(group) = piece { &group.tags } else { &[] }
    }

    fn carried(piece: &Piece) -> &[Carried] {
        if let Piece::Group(group) = piece { &group.weapons } else { &[] }
    }

    fn has_moved(world: &World<Self>, piece: &Piece) -> bool {
        actions::has_spent_dice(world, piece) && piece.actions() > 0
    }

    fn pace(world: &World<Self>, piece: &Piece) -> Inches {
        actions::mean_move(world, piece, world.tables().accounts.action_dice)
    }

    fn rolls(own: &Own) -> &Rolls {
        &own.rolls
    }

    fn rolls_mut(own: &mut Own) -> &mut Rolls {
        &mut own.rolls
    }

    fn check_time_to_roll(world: &World<Self>, piece: &Piece, _: &Lookup) -> Result<(), Refusal> {
        players::check_time_to_roll(world, piece)
    }
}
