//! Section 4: spotting blinds, and what happens when one is seen.

use super::prelude::*;
use super::sequence::play;
use super::settings::Play;
use super::tables::{Sighting, Spotting};
use crate::engine::Shelter;

words! { pub enum Terrain { Open = "open", Low = "low", High = "high" } }

impl Terrain {
    fn row(self, chart: &Spotting) -> &[Sighting] {
        match self {
            Self::Open => &chart.open,
            Self::Low => &chart.low,
            Self::High => &chart.high,
        }
    }

    fn pick(self) -> Pick {
        match self {
            Self::Open => Pick::new(self).key('o'),
            Self::Low => Pick::new(self).key('l').label("hedges, walls, trenches"),
            Self::High => Pick::new(self).key('h').label("buildings, woods"),
        }
    }
}

/// The keys of the chart's columns, from the nearest.
const RANGE_KEYS: &str = "abcefjkmnp";

args! {
    struct SpotArgs {
        blind: Id = Arg::piece(&[BLIND], "The enemy blind"),
        range: Inches = Arg::key("Inches from the spotter").keys(RANGE_KEYS),
        terrain: Terrain = Arg::key("What the blind is in or behind").keys("olh").optional(),
        higher: bool = Arg::key("The spotter is on higher ground"),
    }
}

args! {
    struct RevealArgs {
        blinds as "blind": Vec<Id> = Arg::piece(&[BLIND], "The blinds"),
    }
}

pub fn verbs() -> Vec<Verb> {
    // The piece that `spot` names is the enemy's, so the rule itself checks who is looking.
    let spot_spec = Spec::new("spot", "Tries to see what a blind hides").section("4").key('s').by(Authority::Anyone);
    let reveal_spec = Spec::new("reveal", "Takes blinds off, and deploys what they hid")
        .section("4.2")
        .key('r')
        .ticked()
        .by(Authority::Owner)
        .story(Story::Effect);
    vec![
        Verb::with_dialog(spot_spec, spot, suggest_spot).offered(offer_spot),
        Verb::with_dialog(reveal_spec, reveal_verb, suggest_reveal).offered(offer_reveal),
    ]
}

fn spot(cx: &mut Cx, args: &SpotArgs) -> Outcome {
    let blind = cx.base(&args.blind)?.clone();
    cx.require_active(&blind)?;
    let (range, terrain) = (args.range, args.terrain);
    let spotter = blind.side.as_ref().and_then(|side| cx.enemy_of(side)).cloned().unwrap_or_default();
    if cx.held_to_the_rules().is_some_and(|player| cx.side_played_by(player) != spotter) {
        return refuse("4", format_args!("{blind} is on your own side: `reveal` takes it off"));
    }
    if cx.turn_state().side.as_ref() != Some(&spotter) || !is_time_for(cx, &[Phase::Spotting]) {
        cx.warn("2", format!("It is not the time for {} to spot.", cx.title_of(&spotter)));
    }
    if terrain == Terrain::High {
        let Spotting { within_wood, wood_edge, .. } = &cx.tables().spotting;
        cx.remind("4", format_args!("In a wood troops see {within_wood}\"; from outside, {wood_edge}\" into it."));
    }
    let sighting = sighting(cx, range, terrain, args.higher);
    let spotted = match sighting {
        Sighting::Never => return refuse("4", format_args!("nothing can be seen at {range}\" in {terrain} terrain")),
        Sighting::Auto => {
            cx.fact("needs", "auto");
            cx.explain("4", format_args!("At {range}\" in {terrain} terrain {blind} is seen with no roll."));
            true
        }
        Sighting::Starred(needs) | Sighting::Needs(needs) => {
            cx.fact("needs", needs);
            let why = format!("{blind} at {range}\" in {terrain} terrain");
            roll_for(cx, "4", "to spot", &spotter, Die::D10.one().at_least(signed(needs)), &why)? > 0
        }
    };
    cx.fact("result", if spotted { "spotted" } else { "missed" });
    if spotted {
        reveal(cx, &blind.id)?;
    } else {
        cx.explain("4", format_args!("{blind} stays hidden."));
        if matches!(sighting, Sighting::Starred(_)) {
            expose(cx, &blind.id)?;
        }
    }
    Ok(Then::Done)
}

pub fn sighting(world: &World, range: Inches, terrain: Terrain, is_higher: bool) -> Sighting {
    let chart = &world.tables().spotting;
    let column = chart.up_to.iter().position(|edge| range <= *edge);
    let shifted = column.map(|column| (column + world.settings().weather as usize).saturating_sub(is_higher.into()));
    shifted.and_then(|column| terrain.row(chart).get(column)).copied().unwrap_or(Sighting::Never)
}

fn expose(cx: &mut Cx, id: &Id) -> Result<(), Refusal> {
    cx.place("4.2", id, &marker::EXPOSED, 1)?;
    if is_time_to_be_seen(cx) {
        list_exposed_blinds(cx);
    }
    Ok(())
}

/// The moment at which blinds that are close to the enemy are seen without a roll (4.2).
pub fn is_time_to_be_seen(world: &World) -> bool {
    world.in_phase(if play(world) == Play::Cards { END } else { Phase::Command.word() })
}

pub fn list_exposed_blinds(cx: &mut Cx) {
    let exposed = blinds(cx).filter(|blind| blind.has(&marker::EXPOSED)).sorted_by_key(|blind| blind.handle());
    for id in exposed.map(|blind| blind.id.clone()).collect_vec() {
        cx.make_due(Due::new("reveal", [&id], "it is too close to stay hidden (4.2)").on_blinds());
    }
}

/// The distances within which a blind is seen without a roll, in this weather.
pub fn automatic_distances(world: &World) -> String {
    let within = |terrain: &Terrain| {
        let is_seen =
            |edge: &&Inches| matches!(sighting(world, **edge, *terrain, false), Sighting::Auto | Sighting::Starred(_));
        world.tables().spotting.up_to.iter().rfind(is_seen).map(|edge| format!("{edge}\" {terrain}"))
    };
    Terrain::ALL.iter().filter_map(within).join(", ")
}

fn reveal_verb(cx: &mut Cx, args: &RevealArgs) -> Outcome {
    for id in &args.blinds {
        cx.require_active(cx.base(id)?)?;
        reveal(cx, id)?;
    }
    Ok(Then::Done)
}

/// A hidden unit that fires directly or fights gives its command away.
pub fn give_away(cx: &mut Cx, unit: &Unit) -> Result<(), NotPlayed> {
    match unit.command(cx) {
        Some(command) if command.sight == Sight::Unseen => refuse("2.2", format_args!("{unit} is not on the table")),
        Some(command) if command.sight != Sight::Seen => reveal(cx, &command.id),
        _ => Ok(()),
    }
}

fn reveal(cx: &mut Cx, id: &Id) -> Result<(), NotPlayed> {
    let blind = cx.base(id)?.clone();
    if blind.sight == Sight::Masked {
        cx.explain("4", format_args!("Whatever {blind} hides is put on the table."));
        return Ok(());
    }
    cx.done("reveal", Some(id));
    cx.unhide(id)?;
    let lifted = edit_blind(cx, id)?;
    *lifted = Blind { cover: lifted.cover, ..Blind::default() };
    cx.with_audience(Audience::All, |cx| {
        if cx.find::<Blank>(id).is_none() {
            return deploy(cx, &blind);
        }
        let blank = cx.base_mut(id)?;
        (blank.status, blank.markers) = (Status::Removed, Vec::new());
        cx.instruct("4", format_args!("{blind} is a blank: take it off the table."));
        Ok(())
    })
}

fn deploy(cx: &mut Cx, blind: &Base) -> Result<(), NotPlayed> {
    let command = cx.get::<Command>(&blind.id)?;
    // Said whether or not the program's own deck has passed the card over, which is a secret.
    if cx.turn_state().turn > 0 && play(cx) == Play::Cards {
        let when = if blind.acted || cx.in_phase(END) { "from the next turn" } else { "now" };
        cx.remind("2.2", format_args!("With a real deck, shuffle in the card {} {when}.", command.card_id()));
    }
    let troops = command.units(cx).map(|unit| format!("{unit} ({} {})", unit.strength, unit.arm)).join(", ");
    let title = command.title();
    cx.instruct("4", format_args!("{blind} is {title}. Deploy on the blind's frontage and facing: {troops}."));
    let slowed = blind.markers.iter().filter(|placed| placed.name == marker::SLOWED.name).collect_vec();
    let pass_on = |unit: &mut Unit| {
        slowed.iter().for_each(|placed| unit.mark_for(&marker::SLOWED, placed.amount, placed.ends.clone()));
    };
    edit_units(cx, |unit| unit.is_in(&blind.id) && unit.is_active() && !slowed.is_empty(), pass_on)?;
    let open = cx.base_mut(&blind.id)?;
    open.unmark(&marker::EXPOSED);
    open.unmark(&marker::SLOWED);
    open.markers.iter_mut().for_each(|placed| placed.secret = false);
    if blind.has(&marker::WAVERING) {
        let due = Due::new("waver", [&blind.id], "2d6: the enemy's propaganda has reached it");
        cx.make_due(due.lasting(Lasts::UntilDone));
    }
    Ok(())
}

fn enemy_blinds<'w>(world: &'w World) -> impl Iterator<Item = &'w Piece> {
    let present = world.turn_state().side.as_ref();
    blinds(world).filter(move |blind| present.is_none_or(|side| !blind.is_of(side)))
}

fn offer_spot(world: &World) -> Offer {
    match (blinds(world).next(), enemy_blinds(world).next()) {
        (None, _) => Offer::Hidden,
        (_, None) => Offer::Disabled("the enemy has no blind left".to_owned()),
        _ => Offer::timely_if(world.turn_state().side.is_some() && is_time_for(world, &[Phase::Spotting])),
    }
}

fn suggest_spot(world: &DialogCx, args: &SpotArgs, param: ParamName) -> Suggestion {
    let (look, ground) = (world.best_look_at(&args.blind), world.terrain());
    match param {
        SpotArgs::blind => world.easiest_to_spot(Suggestion::among(enemy_blinds(world).map(|blind| pick(blind)))),
        SpotArgs::range => {
            let mut keys = RANGE_KEYS.chars();
            let band = |edge: &Inches| Pick { key: keys.next(), ..Pick::new(edge).label(format_args!("to {edge}\"")) };
            Suggestion::among(world.tables().spotting.up_to.iter().map(band)).starting_at(look.map(|it| it.range))
        }
        SpotArgs::terrain => {
            let terrain = match look.map(|look| look.to) {
                Some(at) if ground.places_at(at).any(|place| place.blocks_sight) => Terrain::High,
                Some(at) if ground.shelter_at(at) > Shelter::Open => Terrain::Low,
                _ => Terrain::Open,
            };
            Suggestion::among(Terrain::ALL.iter().map(|terrain| terrain.pick())).starting_at(Some(terrain))
        }
        SpotArgs::higher => {
            let is_higher = look.is_some_and(|look| ground.height_at(look.from) > ground.height_at(look.to));
            Suggestion::default().starting_at(is_higher.then_some("yes"))
        }
        _ => Suggestion::default(),
    }
}

fn offer_reveal(world: &World) -> Offer {
    if blinds(world).next().is_none() {
        return Offer::Hidden;
    }
    Offer::timely_if(is_time_to_be_seen(world) || blinds(world).any(|blind| world.is_acting(blind)))
}

/// Blinds keep their places in the list, and those that must be seen start ticked.
fn suggest_reveal(world: &DialogCx, _: &RevealArgs, _: ParamName) -> Suggestion {
    let due = blinds(world)
        .filter(|blind| world.is_due("reveal", Some(&blind.id)) || world.is_due("reveal", Some(blind.handle())));
    let listed = blinds(world).sorted_by_key(|blind| blind.handle());
    Suggestion::among(listed.map(|blind| pick(blind))).ticking(due.map(|blind| -> &Base { blind }))
}
