//! The wind (2.5).

use itertools::Itertools;

use super::Mud;
use super::pieces::{Feature, FeatureType};
use super::tables::WindChange;
use crate::battle::{Due, SETUP, Status};
use crate::engine::{
    Arg, Authority, Cx, Die, Id, NotPlayed, Offer, Outcome, Panel, PanelBody, Refusal, Spec, Then, Verb, World, args,
    text, words,
};

pub const VERB: &str = "wind";
const SECTION: &str = "2.5";
const NOT_DUE: &str = "No roll for the wind is due.";

words! {
    /// Clockwise, in the order of a d8's faces.
    pub enum Point {
        North = "N",
        NorthEast = "NE",
        East = "E",
        SouthEast = "SE",
        South = "S",
        SouthWest = "SW",
        West = "W",
        NorthWest = "NW",
    }
}

impl Point {
    fn turned(self, clockwise: usize) -> Self {
        Self::ALL.iter().copied().cycle().skip_while(|point| *point != self).nth(clockwise).unwrap_or(self)
    }
}

args! {
    struct WindArgs {
        point: Option<Point> = Arg::key("Sets the direction without a roll").advanced().umpire_only(),
    }
}

pub fn verb() -> Verb<Mud> {
    let spec = Spec::new(VERB, "Rolls for the wind's direction, or to see whether it changes")
        .section(SECTION)
        .key('w')
        .by(Authority::Anyone);
    Verb::new(spec, wind).offered(|world| Offer::timely_if(world.is_due(VERB, None)))
}

fn is_first_roll(world: &World<Mud>) -> bool {
    world.turn_state().own.wind.is_none() || world.in_phase(SETUP)
}

fn what_to_roll(world: &World<Mud>) -> String {
    let wind = &world.tables().book.wind;
    if is_first_roll(world) {
        "a d8 for its direction".to_owned()
    } else {
        format!("{}: it changes on {}", wind.dice, wind.changes_on)
    }
}

pub fn call_for_roll(cx: &mut Cx<Mud>) {
    let due = Due::new(VERB, None, what_to_roll(cx));
    cx.make_due(due);
}

fn wind(cx: &mut Cx<Mud>, args: &WindArgs) -> Outcome {
    let (was, was_due) = (cx.turn_state().own.wind, cx.done(VERB, None));
    let point = match (args.point, was) {
        (Some(point), _) => point,
        (None, Some(point)) if !is_first_roll(cx) => {
            if !was_due {
                cx.warn(SECTION, NOT_DUE);
            }
            shift(cx, point)?
        }
        (None, _) if !was_due && cx.held_to_the_rules().is_some() => {
            return Err(Refusal::under(SECTION, NOT_DUE.trim_end_matches('.')).into());
        }
        (None, _) => roll_direction(cx)?,
    };
    cx.turn_state_mut().own.wind = Some(point);
    cx.fact("wind", point);
    cx.explain(SECTION, format_args!("The wind {} {point}.", if was == Some(point) { "stays" } else { "is now" }));
    Ok(Then::Done)
}

fn roll_direction(cx: &mut Cx<Mud>) -> Result<Point, NotPlayed> {
    let face = cx.throw(SECTION, "Wind direction", &Id::default(), Die::D8.one())?;
    Ok(Point::North.turned(face.saturating_sub(1) as usize))
}

fn shift(cx: &mut Cx<Mud>, point: Point) -> Result<Point, NotPlayed> {
    let (wind, nobody) = (&cx.tables().book.wind, &Id::default());
    cx.fact("breeze", false);
    if !wind.changes_on.contains(cx.throw(SECTION, "Wind", nobody, wind.dice)?.into()) {
        return Ok(point);
    }
    let face = cx.throw(SECTION, "Change of wind", nobody, Die::D6.one())?;
    match wind.changes.get(face.saturating_sub(1) as usize) {
        Some(WindChange::Clockwise) => Ok(point.turned(1)),
        Some(WindChange::Anticlockwise) => Ok(point.turned(Point::ALL.len() - 1)),
        Some(WindChange::Anew) => roll_direction(cx),
        Some(WindChange::Breeze) | None => clear_the_air(cx).map(|()| point),
    }
}

fn clouds(world: &World<Mud>) -> Vec<Id> {
    let clouds = world.all::<Feature>().filter(|cloud| cloud.is_active() && cloud.feature_type != FeatureType::Other);
    clouds.map(|cloud| cloud.id.clone()).collect()
}

fn clear_the_air(cx: &mut Cx<Mud>) -> Result<(), NotPlayed> {
    let clouds = clouds(cx);
    for id in &clouds {
        cx.base_mut(id)?.status = Status::Removed;
    }
    let named = if clouds.is_empty() { String::new() } else { format!(": {}", text::listed(&clouds, "and")) };
    cx.fact("breeze", true);
    cx.instruct(SECTION, format_args!("A breeze gets up. Take all gas and smoke off the table{named}."));
    Ok(())
}

/// The compass, with the wind's point in brackets and the needle towards it.
pub fn compass(world: &World<Mud>) -> Panel {
    use Point::{East, North, NorthEast, NorthWest, South, SouthEast, SouthWest, West};
    let wind = world.turn_state().own.wind;
    let name =
        |point: Point| format!("{:^4}", if wind == Some(point) { format!("[{point}]") } else { point.to_string() });
    let needle = |point: Point, stroke: char| if wind == Some(point) { stroke } else { ' ' };
    let mut lines = vec![
        format!("{} {} {}", name(NorthWest), name(North), name(NorthEast)),
        format!("    {} {} {}", needle(NorthWest, '\\'), needle(North, '|'), needle(NorthEast, '/')),
        format!("{}{} + {} {}", name(West), needle(West, '-'), needle(East, '-'), name(East)),
        format!("    {} {} {}", needle(SouthWest, '/'), needle(South, '|'), needle(SouthEast, '\\')),
        format!("{} {} {}", name(SouthWest), name(South), name(SouthEast)),
    ];
    let clouds = clouds(world);
    lines.extend((!clouds.is_empty()).then(|| format!("Gas and smoke: {}", clouds.iter().format(", "))));
    let title = wind.map_or("Wind: not yet rolled".to_owned(), |point| format!("Wind: {point}"));
    Panel { title, body: PanelBody::Picture(lines) }
}
