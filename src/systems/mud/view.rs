//! What the screen shows of a game in the trenches.

use itertools::Itertools;

use super::actors;
use super::card_ids;
use super::markers::{LOST_BOTTLE, SHOCK};
use super::pieces::Piece;
use super::{Mud, actions, big_men, cards, turn, wind};
use crate::battle::{self, END, SETUP, file_rules};
use crate::engine::{GridRow, Panel, PieceView, View, Viewer, World};

const OWN_BOOK: &str = "Resolve fire, spotting and close combat from your own book.";

/// The characters of a Group's type that fit the roster.
const TAG: usize = 3;

pub fn view(world: &World<Mud>, viewer: &Viewer) -> View {
    let mut view = battle::view(world, viewer);
    if let Some(big_man) = big_men::up(world) {
        view.caption = format!("Level {}: {} left", big_man.level, big_men::initiatives(big_man.initiative));
    }
    view.fields.push(("wind".into(), world.turn_state().own.wind.into()));
    view.reminders = reminders(world);
    view.shortcuts = file_rules::shortcuts(world);
    view.panels = [groups(world), wind::compass(world)].into_iter().chain(file_rules::tables_panel(world)).collect();
    let book = &world.tables().book;
    let scale = format!("{}\" on the table is {} yards.", book.inches, book.yards);
    view.panels.push(Panel::lines("At the table", [scale, OWN_BOOK.to_owned()]));
    view
}

fn reminders(world: &World<Mud>) -> Vec<String> {
    let step = match big_men::up(world) {
        _ if world.in_phase(SETUP) => Some(OWN_BOOK.to_owned()),
        _ if world.in_phase(END) => turn::still_to_act(world),
        Some(big_man) if big_man.initiative > 0 => {
            Some("An initiative activates a Group or a Formation, or rallies off shock.".to_owned())
        }
        _ => None,
    };
    step.into_iter().chain(hands(world)).collect()
}

fn hands(world: &World<Mud>) -> Option<String> {
    let mut held = Vec::new();
    for side in world.sides() {
        let count = world.turn_state().own.hands.count(&card_ids::command_card(side));
        if count > 0 {
            held.push(format!("{} {count}", world.title_of(side)));
        }
    }
    (!held.is_empty()).then(|| format!("Command Initiative cards in hand: {}.", held.join(", ")))
}

/// The Groups and blinds of the side whose card it is, or else of both.
fn groups(world: &World<Mud>) -> Panel {
    let side = world.turn_state().side.as_ref();
    let rows =
        actors::all(world).filter(|piece| side.is_none_or(|side| piece.is_of(side))).map(|piece| row(world, piece));
    let title = side.map_or("Groups".to_owned(), |side| format!("Groups: {}", world.title_of(side)));
    Panel::grid(title, &["", "men", "shock", "dice", "move", "state"], rows)
}

fn row(world: &World<Mud>, piece: &Piece) -> GridRow {
    let (accounts, left) = (&world.tables().accounts, actions::dice_left(world, piece));
    let blank_if_none = |count: u32| if count == 0 { String::new() } else { count.to_string() };
    let throw = if left == 0 { accounts.action_dice } else { left };
    let dice = actions::move_dice(world, throw);
    let distance = match actions::drag(world, piece) {
        0 => format!("{dice}\""),
        drag => format!("{dice}-{drag}\""),
    };
    let state = [
        piece.has(&LOST_BOTTLE).then(|| "LOST ITS BOTTLE".to_owned()),
        piece.alias().map(|_| "blind: moves and spots only".to_owned()),
        (piece.acted && left == 0).then(|| "has acted".to_owned()),
        piece.parent.as_ref().map(|formation| format!("in {formation}")),
    ];
    let men = if piece.full > 0 { format!("{}/{}", piece.strength, piece.full) } else { String::new() };
    let (shock, state) = (blank_if_none(piece.amount(&SHOCK)), state.into_iter().flatten().join(", "));
    let cells = [piece.handle().to_string(), men, shock, blank_if_none(left), distance, state];
    GridRow { urgent: piece.has(&LOST_BOTTLE), ..GridRow::of(&piece.id, cells) }
}

pub fn describe(world: &World<Mud>, piece: &Piece, view: &mut PieceView) {
    (view.tag, view.summary) = match piece {
        Piece::Group(group) => {
            let troop_type = group.troop_type.as_ref().map_or("", |id| id.as_str());
            (troop_type.chars().take(TAG).collect(), troop_type.to_owned())
        }
        Piece::Formation(_) => (String::new(), "Formation".to_owned()),
        Piece::BigMan(big_man) => {
            let with = big_man.with.as_ref().map(|with| format!(", with {with}")).unwrap_or_default();
            (big_man.level.to_string(), format!("Big Man, level {}{with}", big_man.level))
        }
        Piece::Blank(blank) if blank.sight != battle::Sight::Masked => (String::new(), "dummy".to_owned()),
        Piece::Feature(feature) => (feature.feature_type.to_string(), feature.feature_type.to_string()),
        Piece::BonusCard(card) => ("card".to_owned(), format!("card: {}", cards::bonus_title(world, card))),
        Piece::Blank(_) => (String::new(), "blind".to_owned()),
        Piece::Side(_) => return,
        Piece::Seat(_) => return,
    };
    // A Formation's go is not over while its Groups are having theirs.
    if matches!(piece, Piece::Formation(_))
        && world.members(&piece.id).any(|group| world.turn_state().active.contains(&group.id))
    {
        view.has_acted = false;
    }
    if let battle::Sight::Blind(alias) = &piece.sight {
        view.summary = format!("{} on the blind {alias}", view.summary).trim_start().to_owned();
    }
}
