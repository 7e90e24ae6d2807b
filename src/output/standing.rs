//! How near a battle is to its end, in words.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::engine::{Losses, PieceView, View};

/// A side's losses against its break point, and its objectives, as fully as `room` allows.
pub fn standing(view: &View, side: &PieceView, room: usize) -> Option<String> {
    let (objectives, losses) = (&view.standing.objectives, view.standing.losses.iter().find(|it| it.side == side.id));
    let held =
        objectives.iter().filter(|(_, holder)| holder.as_ref() == Some(&side.id)).map(|(id, _)| id).collect_vec();
    let counted = (!objectives.is_empty()).then(|| format!("holds {} of {}", held.len(), objectives.len()));
    let named = if held.is_empty() { counted.clone() } else { Some(format!("holds {}", held.iter().join(", "))) };
    let told = |in_full: bool, holds: &Option<String>| {
        let parts = losses.map(|losses| tell_losses(losses, in_full)).into_iter().chain(holds.clone()).join("; ");
        if in_full { format!("{}: {parts}", side.name) } else { parts }
    };
    let mut tries = [(true, &named), (false, &named)].into_iter().map(|(in_full, holds)| told(in_full, holds));
    let fitting = tries.find(|text| text.width() <= room).unwrap_or_else(|| told(false, &counted));
    (losses.is_some() || !objectives.is_empty()).then_some(fitting)
}

/// "lost 5, breaks at 20+". The plus stands for what its blinds may hide.
fn tell_losses(losses: &Losses, in_full: bool) -> String {
    let break_point = match (losses.break_point, losses.has_blinds) {
        (0, true) => "?".to_owned(),
        (point, true) => format!("{point}+"),
        (point, false) => point.to_string(),
    };
    let unit = if in_full { format!(" {}", losses.counted_in) } else { String::new() };
    format!("lost {}, breaks at {break_point}{unit}", losses.lost)
}
