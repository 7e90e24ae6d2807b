//! A player's own rules: any card, bag or alternate-move game that one file describes.

mod activation;
mod arrivals;
mod blinds;
mod calling;
mod cards;
mod corrections;
mod dealing;
mod faults;
mod file;
mod flow;
mod listed_stats;
mod lists;
mod movement;
mod pack;
mod pieces;
mod pool;
mod profiles;
mod reload;
mod reminders;
mod schedule;
mod story;
mod tactics;
mod templates;
mod thresholds;
mod tracks;
mod turn;
mod view;

use self::file::RulesFile;
use self::pieces::{Blank, Piece, Side};
use self::turn::Own;
use crate::battle::file_rules::{self, Carried, FileRules, Flow, Gauge, Lookup, Rolls, Weapon};
use crate::battle::{self, Advance, Card, Detour, MarkerSpec, Moment, Sequence, Tabletop, TurnState};
use crate::engine::{
    Cx, DataFault, Fault, GivenFields, Id, Inches, Inspection, NotPlayed, PieceKind, PieceView, Refusal, Rules,
    Scenario, Seating, Situation, TableLoader, Template, Variant, Verb, View, Viewer, Wording, World,
};

/// The rules of a scenario that names none.
const PLAIN_RULES: &str = "plain-sequence";

pub struct Custom;

impl Rules for Custom {
    const ID: &'static str = "custom";
    const TITLE: &'static str = "Your own rules";
    const CREDIT: &'static str = "The rules are the players' own, as their rules file describes them.";
    const WORDING: Wording = story::WORDING;

    type Tables = RulesFile;
    type Settings = ();
    type TurnState = TurnState<Own>;
    type Piece = Piece;

    fn tables(loader: &mut TableLoader, scenario: &Scenario) -> Result<RulesFile, Fault> {
        loader.read(scenario.rules.as_deref().unwrap_or(PLAIN_RULES))
    }

    fn faults(rules: &RulesFile) -> Vec<DataFault> {
        faults::of(rules).faults.clone()
    }

    fn warnings(rules: &RulesFile) -> &[DataFault] {
        &faults::of(rules).warnings
    }

    fn reloaded(world: &mut World<Self>, earlier: &RulesFile) -> Result<Vec<String>, Refusal> {
        reload::fit(world, earlier)
    }

    fn kinds(rules: &RulesFile) -> Vec<PieceKind<Piece>> {
        pieces::kinds(rules)
    }

    fn verbs() -> Vec<Verb<Self>> {
        let turn = [activation::verb(), file_rules::table_verb('r'), dealing::play_verb(), turn::first_verb()];
        let others = [blinds::reveal_verb(), battle::nickname_verb(), calling::deal_verb(), Verb::reload()];
        battle::verbs(
            turn.into_iter()
                .chain(tracks::verbs())
                .chain(others)
                .chain([movement::verb(), file_rules::tactics::attack_verb()]),
        )
    }

    fn view(known: &World<Self>, viewer: &Viewer) -> View {
        view::view(known, viewer)
    }

    fn inspect(known: &World<Self>, piece: &Id) -> Inspection {
        view::inspect(known, piece)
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

    fn take_profiles(rules: &RulesFile, profiles: &mut [&mut crate::engine::Profile]) -> crate::engine::TableChanges {
        lists::take(rules, profiles)
    }
}

impl Tabletop for Custom {
    type Own = Own;

    const STRENGTH: (&'static str, &'static str) = ("strength", "strength");
    const MOST_SIDES: usize = 8;
    const HAS_OPPONENT: bool = true;

    fn side() -> Piece {
        Side::default().into_piece()
    }

    fn settle(cx: &mut Cx<Self>) -> Result<(), NotPlayed> {
        thresholds::follow_up(cx)?;
        // Odds settle every outcome, and few of them concern the commands or the deck.
        if cards::may_have_changed(cx) {
            battle::settle(cx)?;
            activation::review_picks(cx);
            flow::note_finished(cx);
            dealing::thin_bag(cx);
        }
        Ok(())
    }

    fn sequence(world: &World<Self>) -> Sequence {
        turn::sequence(world)
    }

    fn detour(cx: &mut Cx<Self>, advance: Advance) -> Result<Option<Detour>, NotPlayed> {
        schedule::detour(cx, advance)
    }

    fn sides_to_move(world: &World<Self>) -> Vec<Id> {
        turn::sides_to_move(world)
    }

    fn cards(world: &World<Self>) -> Vec<Card> {
        cards::deck(world).into_iter().map(|dealt| dealt.card).collect()
    }

    fn card(world: &World<Self>, id: &Id) -> Option<Card> {
        cards::find(world, id).map(|printed| printed.card)
    }

    fn returning(cx: &mut Cx<Self>, card: &Id) -> Result<(), NotPlayed> {
        corrections::returning(cx, card)
    }

    fn go_taken_back(cx: &mut Cx<Self>, id: &Id) -> Result<(), NotPlayed> {
        corrections::go_taken_back(cx, id)
    }

    fn markers(rules: &RulesFile) -> Vec<MarkerSpec> {
        rules.markers.iter().map(|marker| rules.spec_of(marker)).collect()
    }

    fn on(cx: &mut Cx<Self>, moment: Moment) -> Result<(), NotPlayed> {
        turn::on(cx, moment)
    }

    fn edited(cx: &mut Cx<Self>, id: &Id, given: &GivenFields, is_new: bool) -> Result<(), NotPlayed> {
        pieces::edited(cx, id, given, is_new)
    }

    fn takes_part(world: &World<Self>, piece: &Piece) -> bool {
        world.tables().spend.is_none() && arrivals::awaited(world, piece) == 0
    }

    fn has_a_spot(world: &World<Self>, piece: &Piece) -> bool {
        arrivals::awaited(world, piece) == 0
    }

    fn mask(_: &World<Self>, blind: &Piece) -> Option<Piece> {
        let mut mask = Blank::default().into_piece();
        mask.sheet_mut().ok()?.arrives = blind.sheet().arrives;
        Some(mask)
    }

    fn redact(_: &World<Self>, piece: &mut Piece, viewer: &Viewer) {
        calling::redact(piece, viewer);
    }

    fn describe(world: &World<Self>, piece: &Piece, view: &mut PieceView) {
        view::describe(world, piece, view);
    }
}

impl FileRules for Custom {
    fn lookups(rules: &RulesFile) -> &[Lookup] {
        &rules.tables
    }

    fn weapons(rules: &RulesFile) -> impl Iterator<Item = &Weapon> + Clone {
        rules.all_weapons()
    }

    fn marker(rules: &RulesFile, name: &Id) -> Option<MarkerSpec> {
        rules.marker(name)
    }

    fn level(_: &World<Self>, piece: &Piece, track: &Id) -> i64 {
        tracks::level(piece, track)
    }

    fn set_level(cx: &mut Cx<Self>, piece: &Id, track: &Id, level: i64) -> Result<(), Refusal> {
        tracks::set_level(cx, piece, track, level)
    }

    fn follow_up(cx: &mut Cx<Self>) -> Result<(), NotPlayed> {
        thresholds::follow_up(cx)
    }

    fn is_present(world: &World<Self>, piece: &Piece) -> bool {
        piece.is_active() && arrivals::awaited(world, piece) == 0 && !world.is_hidden(piece)
    }

    fn type_of(piece: &Piece) -> Option<&Id> {
        piece.sheet().troop_type.as_ref()
    }

    fn tags(piece: &Piece) -> &[Id] {
        &piece.sheet().tags
    }

    fn carried(piece: &Piece) -> &[Carried] {
        &piece.sheet().weapons
    }

    fn steer(cx: &mut Cx<Self>, flow: &Flow, piece: &Id) -> Result<(), NotPlayed> {
        flow::steer(cx, flow, piece)
    }

    fn gauge(world: &World<Self>, gauge: &Gauge, side: Option<&Piece>, face: Option<i64>) -> i64 {
        flow::gauge(world, gauge, side, face)
    }

    fn has_stopped(world: &World<Self>, piece: &Piece) -> bool {
        flow::has_stopped(world, piece)
    }

    fn pack(cx: &mut Cx<Self>, piece: &Id) -> Result<Vec<u32>, Refusal> {
        pack::ready(cx, piece)
    }

    fn take_card(cx: &mut Cx<Self>, piece: &Id, value: u32) -> Result<(), Refusal> {
        pack::take(cx, piece, value)
    }

    fn has_moved(world: &World<Self>, piece: &Piece) -> bool {
        movement::has_moved(world, piece)
    }

    fn pace(world: &World<Self>, piece: &Piece) -> Inches {
        movement::pace(world, piece)
    }

    fn allow_move(cx: &mut Cx<Self>, piece: &Id, inches: u32) -> Result<(), Refusal> {
        cx.piece_mut(piece)?.sheet_mut()?.allowance = Some(inches);
        Ok(())
    }

    fn rolls(own: &Own) -> &Rolls {
        &own.rolls
    }

    fn rolls_mut(own: &mut Own) -> &mut Rolls {
        &mut own.rolls
    }

    fn check_time_to_roll(world: &World<Self>, piece: &Piece, table: &Lookup) -> Result<(), Refusal> {
        activation::check_time_to_roll(world, piece, table)
    }
}
