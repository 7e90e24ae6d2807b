//! Every marker, with its sign in the roster, its usual time and its effect.

use crate::battle::{Ends, MarkerSpec};

const NEXT_GO: Ends = Ends::END_OF_NEXT_GO;

macro_rules! markers {
    ($($name:ident = $spec:expr;)+) => {
        $(pub static $name: MarkerSpec = $spec;)+

        pub fn all() -> Vec<MarkerSpec> {
            vec![$($name.clone()),+]
        }
    };
}

const fn shown(name: &'static str, sign: char, ends: Ends, effect: &'static str) -> MarkerSpec {
    MarkerSpec::new(name, Some(sign), ends, effect)
}

/// Only the program keeps it; nothing goes on the table.
const fn kept(name: &'static str, ends: Ends, effect: &'static str) -> MarkerSpec {
    MarkerSpec::new(name, None, ends, effect)
}

markers! {
    SUPPRESSED = shown("suppressed", 'S', NEXT_GO, "no move, fires at +2, half dice in close combat");
    SHELLED = shown("shelled", 'H', NEXT_GO, "half move, fires at +2");
    SLOWED = shown("slowed", '~', NEXT_GO, "inches off its move").adding_up();
    NO_ADVANCE = shown("no-advance", 'N', NEXT_GO, "it may fire or go back");
    STUNNED = shown("stunned", 'Z', NEXT_GO, "no move, fire or charge");
    ROUTED = shown("routed", 'R', Ends::Never, "no move, fire or charge until rallied");
    DISORDERED = shown("disordered", 'D', Ends::EndOfTurn, "half dice in close combat");
    MOVED = kept("moved", Ends::StartOfNextGo, "it has moved");
    FIRED = kept("fired", Ends::StartOfNextGo, "it has fired");
    FIRED_FLAK = kept("fired-flak", Ends::EndOfTurn, "it has fired at the aircraft that is about to attack");
    FOUGHT = kept("fought", Ends::END_OF_THIS_GO, "it has charged");
    TRIED_INITIATIVE = kept("tried-initiative", Ends::EndOfTurn, "its officer has tried to change its order").secret();
    RESERVED = kept("reserved", Ends::StartOfNextGo, "it may interdict");
    EXPOSED = shown("exposed", 'E', Ends::Never, "it is seen when the move ends");
    SILENT = shown("silent", 'Q', Ends::AfterGoes(2), "no fire, call or barrage");
    NO_AMMO = shown("no-ammo", 'A', Ends::Never, "it may not fire");
    MAKESHIFT = shown("makeshift", 'M', Ends::Never, "re-formed from remnants");
    CUT_OFF = shown("cut-off", 'C', Ends::Never, "its line of communication is lost");

    DRIVEN_OFF = shown("driven-off", 'F', Ends::EndOfTurn, "it may not attack");
    TURNED_OUT = shown("turned-out", 'T', Ends::Never, "half dice in close combat until it moves");
    CHARGE_THROWN = kept("charge-thrown", Ends::EndOfTurn, "no more dynamite in this turn");
    PURSUED = kept("pursued", Ends::EndOfTurn, "destroyed if the Cossacks catch it");
    WAVERING = shown("wavering", 'W', Ends::Never, "it tests when it is seen").secret();

    OVERHEATED = shown("overheated", 'O', NEXT_GO, "no move");
    BROKEN_DOWN = shown("broken-down", 'B', Ends::Never, "no move until repaired");
    IMMOBILE = shown("immobile", 'I', Ends::Never, "no move, half dice in close combat");
    ENGINE_TROUBLE = shown("engine-trouble", 'K', Ends::Never, "it must go back to the line of communication");
    UNDER_REPAIR = shown("under-repair", 'P', NEXT_GO, "no move");
    GASSED = shown("gassed", 'G', NEXT_GO, "no move or fire, and captured in close combat");

    TRACK_CUT_AHEAD = shown("track-cut-ahead", '>', Ends::Never, "the line is broken in front");
    TRACK_CUT_BEHIND = shown("track-cut-behind", '<', Ends::Never, "the line is broken behind");
    BRAKING = shown("braking", 'J', Ends::Never, "one more move, then a halt of this many turns");
    HALTED = shown("halted", 'L', NEXT_GO, "no move");
    RUNAWAY = shown("runaway", 'Y', Ends::Never, "it keeps its speed until the brakes are mended");
    BOILER_BURST = kept("boiler-burst", Ends::EndOfTurn, "units beside the engine take a blast");
    DERAILED = shown("derailed", 'X', Ends::Never, "it never moves again");
    ABANDONED = shown("abandoned", 'V', Ends::Never, "its weapons are left");
    UNCOUPLED = shown("uncoupled", 'U', Ends::Never, "it is no longer part of the train");
}
