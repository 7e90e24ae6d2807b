//! Takes edited tables into a game in progress, as one step.

use std::rc::Rc;

use super::apply::bind;
use super::step::{PlayedStep, StepContext};
use crate::engine::edits::Edits;
use crate::engine::position::Event;
use crate::engine::record::StepRecord;
use crate::engine::{
    Arg, Cx, DialogCx, Entry, Kind, Move, Outcome, ParamName, Referee, Refusal, Rules, Spec, Story, Suggestion, Then,
    Tone, Verb, World, args, to_record,
};

const RELOAD: &str = "reload";

args! {
    struct ReloadArgs {
        file: String = Arg::word("The rules file or the scenario that you have edited").of(Kind::Text),
    }
}

impl<R: Rules> Verb<R> {
    /// For a system whose tables players write themselves. See [`Rules::reloaded`].
    pub fn reload() -> Self {
        let spec = Spec::new(RELOAD, "Takes an edited rules file into this game").story(Story::Untold);
        Self::with_dialog(spec, preview, suggest)
    }
}

/// Only a dialog's preview comes here: the step itself is [`StepContext::reload`].
fn preview<R: Rules>(cx: &mut Cx<R>, args: &ReloadArgs) -> Outcome {
    if cx.is_replayed {
        return Err(stands_alone().into());
    }
    cx.explain("", format_args!("The game will go on under the rules that {} now has.", args.file));
    Ok(Then::Done)
}

fn suggest<R: Rules>(world: &DialogCx<R>, _: &ReloadArgs, _: ParamName) -> Suggestion {
    Suggestion::default().starting_at(world.scenario().rules.as_ref())
}

fn stands_alone() -> Refusal {
    Refusal::new("`reload` stands on a line of its own, given to a saved game")
}

impl Move {
    /// The file whose tables this move wants, if it is the umpire's `reload`.
    pub fn file_to_reload(&self) -> Option<String> {
        match self.lines.as_slice() {
            [line] if line.verb == RELOAD && self.by.player.is_none() && !line.words.is_empty() => {
                Some(line.words.join(" "))
            }
            _ => None,
        }
    }
}

impl<R: Referee> StepContext<'_, R> {
    /// Refuses a `reload` for which nobody has read the file.
    pub(super) fn check_file_was_read(&self, mv: &Move) -> Result<(), Refusal> {
        let Some(line) = mv.lines.iter().find(|line| line.verb == RELOAD && mv.tables.is_none()) else { return Ok(()) };
        bind(&self.world(Edits::default()), self.by, line).and(Err(stands_alone()))
    }

    pub(super) fn reload(&self, mv: &Move, tables: &Rc<str>) -> Result<PlayedStep<R>, Refusal> {
        let before = self.world(Edits::default());
        mv.lines.iter().try_for_each(|line| bind(&before, self.by, line).map(drop))?;
        let file = mv.file_to_reload().ok_or_else(stands_alone)?;
        if to_record(before.tables()).is_ok_and(|in_force| in_force == **tables) {
            return Err(Refusal::new(format!("the rules in {file} are those that the game has already")));
        }
        let (mut position, event) = (self.position.clone(), Event::Tables(Some(tables.clone())));
        position.apply(event.clone());
        let mut world = World::new(position.setup(self.setup).map_err(Refusal::new)?, &position);
        let changes = R::reloaded(&mut world, before.tables())?;
        let said = [format!("The rules are now those of {file}.")].into_iter().chain(changes);
        let record = StepRecord {
            line: mv.text(),
            by: Some(self.by.clone()),
            turn: R::turn(world.turn_state()),
            log: said.map(|text| Entry::new(Tone::Plain, text)).collect(),
            ..StepRecord::default()
        };
        let events = [event].into_iter().chain(world.edits.pruned(&position).into_events()).collect();
        Ok(PlayedStep { record, events, has_new_dice: false })
    }
}
