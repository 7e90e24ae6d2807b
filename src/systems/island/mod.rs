//! Wally Simon's island revolution: a campaign whose battles are fought by the `simon` rules.

mod army;
mod ending;
mod hand_over;
mod map;
mod pieces;
mod results;
mod story;
mod tables;
mod uprising;
mod view;

use serde::{Deserialize, Serialize};

use self::pieces::{Company, Piece, Side};
use self::tables::Tables;
use super::simon::{RuleSet, SURE_REACTIONS};
use crate::battle::{self, Due, MarkerSpec, Moment, Sequence, Tabletop, TurnState};
use crate::engine::{
    Cx, DataFault, Dispatch, Fault, Field, GivenFields, Id, Inspection, Line, NotPlayed, Offer, PieceKind, PieceView,
    Refusal, Rules, Scenario, TableLoader, Variant, Verb, View, Viewer, World, field, is_default,
};

const SECTION: &str = "Campaign";
const UPRISING: &str = "uprising";
const REBELS: &str = "bol";
const GOVERNMENT: &str = "lg";

/// The shared verbs for units, which exist only in the campaign's battles.
const FOR_UNITS: [&str; 2] = ["add", "lose"];

pub struct Island;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Settings {
    rules: RuleSet,
    sure_reactions: bool,
}

impl Rules for Island {
    const ID: &'static str = "island";
    const TITLE: &'static str = "Wally Simon's island revolution";
    const CREDIT: &'static str =
        "The campaign is Wally Simon's, from PW Review, April 2000. The map and the stand-ins are Galloper's.";

    type Tables = Tables;
    type Settings = Settings;
    type TurnState = TurnState<()>;
    type Piece = Piece;

    fn tables(loader: &mut TableLoader, scenario: &Scenario) -> Result<Tables, Fault> {
        Tables::read(loader, scenario)
    }

    fn faults(tables: &Tables) -> Vec<DataFault> {
        tables.faults()
    }

    fn settings() -> Vec<Field<Settings>> {
        vec![
            field!(Settings.rules, "rules", "The rule set of each new battle, unless it is given another"),
            field!(
                Settings.sure_reactions,
                SURE_REACTIONS,
                "In each new battle a reaction always gets through, as in the article"
            ),
        ]
    }

    fn kinds(_: &Tables) -> Vec<PieceKind<Piece>> {
        pieces::kinds()
    }

    fn verbs() -> Vec<Verb<Self>> {
        let verbs =
            battle::verbs(uprising::verbs().into_iter().chain([army::verb()]).chain(results::verbs())).into_iter();
        // Sectors are held by winning battles, and there are no objectives to `hold`.
        let verbs = verbs.filter(|verb| verb.spec.name != "hold");
        verbs
            .map(|verb| if FOR_UNITS.contains(&verb.spec.name) { verb.offered(|_| Offer::Hidden) } else { verb })
            .collect()
    }

    fn view(known: &World<Self>, viewer: &Viewer) -> View {
        view::lay_out(known, viewer)
    }

    fn inspect(known: &World<Self>, piece: &Id) -> Inspection {
        view::inspect(known, piece)
    }

    fn chronicle(was: &World<Self>, is: &World<Self>) -> Option<Vec<String>> {
        Some(story::chronicle(was, is))
    }

    fn dispatch(known: &World<Self>, player: &Id) -> Option<Dispatch> {
        Some(story::dispatch(known, player))
    }

    fn is_battle(world: &World<Self>, battle: &Id, fought: &Scenario) -> bool {
        hand_over::is_battle(world, battle, fought)
    }

    fn battle_result(world: &World<Self>, battle: &Id, fought: &View) -> Result<Line, Refusal> {
        hand_over::result_line(world, battle, fought)
    }
}

impl Tabletop for Island {
    type Own = ();

    const HAS_SEATS: bool = false;

    fn side() -> Piece {
        Side::default().into_piece()
    }

    fn begin(cx: &mut Cx<Self>) -> Result<(), NotPlayed> {
        battle::begin(cx)?;
        if [REBELS, GOVERNMENT].iter().any(|side| cx.piece(&Id::new(side)).is_none()) {
            let wanted = format!("the island's sides are `{REBELS}`, the rebels, and `{GOVERNMENT}`, the government");
            return Err(Refusal::under("sides", wanted).into());
        }
        Ok(())
    }

    /// Only the rebels have a move: the government answers.
    fn sequence(_: &World<Self>) -> Sequence {
        Sequence::Alternate { sides: vec![REBELS.into()], phases: vec![UPRISING.into()] }
    }

    fn markers(_: &Tables) -> Vec<MarkerSpec> {
        Vec::new()
    }

    fn on(cx: &mut Cx<Self>, moment: Moment) -> Result<(), NotPlayed> {
        if matches!(moment, Moment::PhaseBegins) && cx.in_phase(UPRISING) {
            let why = format!("d100: up to {} is a battle in that sector", cx.tables().map.sectors.len());
            cx.make_due(Due::new("uprising", [], why));
        }
        if matches!(moment, Moment::PhaseBegins) && cx.in_phase(battle::END) {
            ending::judge(cx);
        }
        Ok(())
    }

    fn edited(cx: &mut Cx<Self>, id: &Id, given: &GivenFields, _: bool) -> Result<(), NotPlayed> {
        if id.is(GOVERNMENT) && given.has("banked") {
            return Err(Refusal::under(SECTION, "only the rebels bank companies").into());
        }
        if cx.find::<Company>(id).is_some_and(|company| cx.tables().war.is_none() || !company.is_of(&GOVERNMENT.into()))
        {
            return Err(Refusal::under(
                SECTION,
                "only the government has companies of its own, in a scenario such as `insurgency`",
            )
            .into());
        }
        if cx.find::<Company>(id).is_some() && hand_over::is_a_rebel_handle(id) {
            return Err(
                Refusal::under(SECTION, "R1, R2 and so on are the rebels' ids in battle: choose another").into()
            );
        }
        Ok(())
    }

    fn removing(cx: &mut Cx<Self>, id: &Id) -> Result<(), NotPlayed> {
        uprising::call_off(cx, id)
    }

    fn describe(world: &World<Self>, piece: &Piece, view: &mut PieceView) {
        view::describe(world, piece, view);
    }
}
