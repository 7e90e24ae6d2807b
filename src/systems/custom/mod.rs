//! A player's own rules: any card, bag or alternate-move game that one file describes.

mod activation;
mod arrivals;
mod cards;
mod corrections;
mod dealing;
mod faults;
mod file;
mod lists;
mod pieces;
mod profiles;
mod reminders;
mod story;
mod templates;
mod thresholds;
mod tracks;
mod turn;
mod view;

use self::file::RulesFile;
use self::pieces::{Piece, Side};
use self::turn::Own;
use crate::battle::file_rules::{self, FileRules, Lookup, OwnerKind, Rolls};
use crate::battle::{self, Card, MarkerSpec, Moment, Sequence, Tabletop, TurnState};
use crate::engine::{
    Cx, DataFault, Fault, GivenFields, Id, NotPlayed, PieceKind, PieceView, Refusal, Rules, Scenario, TableLoader,
    Template, Variant, Verb, View, Viewer, Wording, World,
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
        faults::of(rules)
    }

    fn kinds(rules: &RulesFile) -> Vec<PieceKind<Piece>> {
        pieces::kinds(rules)
    }

    fn verbs() -> Vec<Verb<Self>> {
        let turn = [activation::verb(), file_rules::table_verb('r'), dealing::play_verb(), turn::first_verb()];
        battle::verbs(turn.into_iter().chain(tracks::verbs()))
    }

    fn view(known: &World<Self>, viewer: &Viewer) -> View {
        view::view(known, viewer)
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

    fn side() -> Piece {
        Side::default().into_piece()
    }

    fn settle(cx: &mut Cx<Self>) -> Result<(), NotPlayed> {
        thresholds::follow_up(cx)?;
        // Odds settle every outcome, and few of them concern the commands or the deck.
        if cards::may_have_changed(cx) {
            battle::settle(cx)?;
            dealing::thin_bag(cx);
        }
        Ok(())
    }

    fn sequence(world: &World<Self>) -> Sequence {
        turn::sequence(world)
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
        Self::is_present(world, piece)
    }

    fn describe(world: &World<Self>, piece: &Piece, view: &mut PieceView) {
        view::describe(world, piece, view);
    }
}

impl FileRules for Custom {
    fn lookups(rules: &RulesFile) -> &[Lookup] {
        &rules.tables
    }

    fn owner_kind(rules: &RulesFile, track: &Id) -> Option<OwnerKind> {
        rules.track(track).map(|track| track.owner_kind).or(track.is(file_rules::STRENGTH).then_some(OwnerKind::Unit))
    }

    fn marker(rules: &RulesFile, name: &Id) -> Option<MarkerSpec> {
        rules.marker(name)
    }

    fn level(world: &World<Self>, piece: &Piece, track: &Id) -> u32 {
        tracks::level(world.tables(), piece, track)
    }

    fn set_level(cx: &mut Cx<Self>, piece: &Id, track: &Id, level: u32) -> Result<(), Refusal> {
        tracks::set_level(cx, piece, track, level)
    }

    fn follow_up(cx: &mut Cx<Self>) -> Result<(), NotPlayed> {
        thresholds::follow_up(cx)
    }

    fn is_present(world: &World<Self>, piece: &Piece) -> bool {
        piece.is_active() && arrivals::awaited(world, piece) == 0
    }

    fn type_of(piece: &Piece) -> Option<&Id> {
        piece.sheet().troop_type.as_ref()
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
