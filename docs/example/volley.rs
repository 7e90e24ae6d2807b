//! Volley: a die for each figure.

use serde::{Deserialize, Serialize};

use crate::battle::{self, Base, Ends, HITS, MarkerSpec, Moment, Sequence, Tabletop, TurnState, kind, pieces};
use crate::engine::*;

pub struct Volley;

const FIRE_PHASE: &str = "fire";

static SHAKEN: MarkerSpec = MarkerSpec::new("shaken", Some('S'), Ends::END_OF_NEXT_GO, "shoots at -1");
static FIRED: MarkerSpec = MarkerSpec::new("fired", None, Ends::END_OF_THIS_GO, "it has shot in this move");

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shooting {
    hit_on: i32,
    shaken: Modifier,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Side {
    base: Base,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Unit {
    base: Base,
}

pieces! { pub enum Piece { Side = "side", Unit = "unit" } }

args! {
    struct FireArgs {
        firer: Id = Arg::piece(kind::UNIT, "Who shoots"),
        target: Id = Arg::piece(kind::UNIT, "At whom"),
    }
}

fn fire(cx: &mut Cx<Volley>, args: &FireArgs) -> Outcome {
    let (firer, target) = (cx.get::<Unit>(&args.firer)?, cx.get::<Unit>(&args.target)?);
    cx.require_enemies(&firer, &target)?;
    if !cx.in_phase(FIRE_PHASE) || firer.has(&FIRED) {
        cx.warn("2", format_args!("Out of sequence: {firer} shoots once, in the fire phase."));
    }
    cx.base_mut(&firer.id)?.mark(&FIRED);
    let mut modifiers = Modifiers::default();
    modifiers.add_if(firer.has(&SHAKEN), &cx.tables().shaken);
    let dice = Die::D6.times(firer.strength).at_least(cx.tables().hit_on - modifiers.total());
    let roll = Roll::new("2", "to hit").row(DiceRow::new(&firer.id, dice).why(&modifiers)).counted_as(HITS);
    let hits = cx.roll(&roll)?.iter().sum();
    let lost = cx.take_off("2", &target.id, hits)?;
    if lost > 0 {
        cx.place("2", &target.id, &SHAKEN, 1)?;
    }
    cx.fact("lost", lost);
    Ok(Then::Done)
}

fn suggest(dialog: &DialogCx<Volley>, args: &FireArgs, param: ParamName) -> Suggestion {
    let last_shot = dialog.last::<FireArgs>(&args.firer).filter(|_| param == FireArgs::target);
    Suggestion::default().starting_at(last_shot.map(|shot| shot.args.target))
}

impl Rules for Volley {
    const ID: &'static str = "volley";
    const TITLE: &'static str = "Volley";
    const CREDIT: &'static str = "Volley is an example of Galloper's own.";

    type Tables = Shooting;
    type Settings = ();
    type TurnState = TurnState<()>;
    type Piece = Piece;

    fn tables(loader: &mut TableLoader, _: &Scenario) -> Result<Shooting, Fault> {
        loader.read("volley/shooting.ron")
    }
    fn faults(tables: &Shooting) -> Vec<DataFault> {
        DataFault::outside("hit_on", tables.hit_on, 1..=6).into_iter().collect()
    }
    fn kinds(_: &Shooting) -> Vec<PieceKind<Piece>> {
        let unit = [battle::belonging(None)].into_iter().chain(battle::strength_fields("Its figures"));
        vec![
            PieceKind::new::<Side>("An army", battle::name_and_note()).never_added(),
            PieceKind::new::<Unit>("A body of troops", unit.chain(battle::name_and_note())),
        ]
    }
    fn verbs() -> Vec<Verb<Self>> {
        let spec = Spec::new("fire", "Shoots at a unit")
            .key('f')
            .by(Authority::OwnerInGo)
            .count(HITS, "The hits that players counted");
        battle::verbs([Verb::with_dialog(spec, fire, suggest).offered(|_| Offer::Timely)])
    }
    fn view(known: &World<Self>, viewer: &Viewer) -> View {
        battle::view(known, viewer)
    }
}

impl Tabletop for Volley {
    type Own = ();

    fn side() -> Piece {
        Side::default().into_piece()
    }
    fn sequence(world: &World<Self>) -> Sequence {
        Sequence::alternate(world, None, ["move".into(), FIRE_PHASE.into()])
    }
    fn markers(_: &Shooting) -> Vec<MarkerSpec> {
        vec![SHAKEN.clone(), FIRED.clone()]
    }
    fn on(_: &mut Cx<Self>, _: Moment) -> Result<(), NotPlayed> {
        Ok(())
    }
    fn edited(_: &mut Cx<Self>, _: &Id, _: &GivenFields, _: bool) -> Result<(), NotPlayed> {
        Ok(())
    }
    fn describe(_: &World<Self>, _: &Piece, _: &mut PieceView) {}
}
