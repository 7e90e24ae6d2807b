//! The verbs that the engine gives every game.

use crate::engine::{Args, Cx, Fields, Offer, Outcome, Param, Refusal, Rules, Spec, Then, Verb};

pub const UNDO: &str = "undo";
pub const REDO: &str = "redo";

pub fn own_verbs<R: Rules>() -> [Verb<R>; 3] {
    let steps = || Param::word::<u32>("steps", "How many lines; one if left out").optional();
    [
        Verb::new(Spec::new("setting", "Changes a house rule").fields(Fields::Settings), change_settings)
            .offered(|world| Offer::shown_if(!world.setup.settings.is_empty())),
        Verb::new(Spec::new(UNDO, "Takes back lines, with their dice and cards").param(steps()), stands_alone),
        Verb::new(Spec::new(REDO, "Plays undone lines again").param(steps()), stands_alone),
    ]
}

fn change_settings<R: Rules>(cx: &mut Cx<R>, args: &Args) -> Outcome {
    if args.fields().is_empty() {
        return Err(Refusal::new("`setting` needs KEY=VALUE").into());
    }
    let setup = cx.setup;
    for (name, value) in args.fields() {
        if let Some(setting) = setup.settings.iter().find(|setting| setting.param.name == *name) {
            let was = setting.get(cx.settings());
            setting.set(cx.settings_mut(), value);
            cx.explain("", format_args!("The setting {name} is now {value}; it was {was}."));
        }
    }
    Ok(Then::Done)
}

/// Undo and redo act on the history, so they come here only when joined to other lines or asked for odds.
fn stands_alone<R: Rules>(_: &mut Cx<R>, _: &Args) -> Outcome {
    Err(Refusal::new("undo and redo stand on a line of their own, and have no odds").into())
}
