//! Who wins a campaign that has an end. It is all a stand-in.

use super::army::Duty;
use super::tables::{WAR, War};
use super::{GOVERNMENT, Island, REBELS, UPRISING};
use crate::engine::{Cx, World, text};

impl World<'_, Island> {
    pub(super) fn rebel_towns(&self) -> u32 {
        let held = self.tables().map.sectors.iter().filter(|sector| self.holder(sector.number).is(REBELS));
        held.map(|sector| sector.towns.len() as u32).sum()
    }
}

pub fn rule(world: &World<Island>, war: &War) -> Vec<String> {
    let towns = text::counted(war.towns, "town", "towns");
    vec![
        format!(
            "The rebels win once they hold {towns}, or the government has no company left. They hold {}.",
            world.rebel_towns()
        ),
        format!("The government wins if it lasts to the end of turn {}. This rule is Galloper's stand-in.", war.turns),
    ]
}

pub fn judge(cx: &mut Cx<Island>) {
    let Some(war) = cx.tables().war.as_ref().filter(|_| cx.turn_state().over.is_none()) else { return };
    let (towns, turn) = (text::counted(cx.rebel_towns(), "town", "towns"), cx.turn_state().turn);
    let is_time_up = turn > war.turns || (turn == war.turns && !cx.is_due(UPRISING, None));
    let (winner, why) = if cx.rebel_towns() >= war.towns {
        (REBELS, format!("the rebels hold {towns}"))
    } else if cx.duties(None).iter().all(|(_, duty)| *duty == Duty::Lost) {
        (REBELS, "the government has no company left".to_owned())
    } else if is_time_up && cx.waiting().next().is_none() {
        (GOVERNMENT, format!("after turn {} the rebels hold only {towns}", war.turns))
    } else {
        return;
    };
    cx.stand_in("the victory rule", WAR);
    cx.finish(Some(winner.into()), why);
}
