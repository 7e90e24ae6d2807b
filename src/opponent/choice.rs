//! The order in which a side does things in a go. It takes the first that the rules allow.

use itertools::Itertools;

use super::appraisal::Appraisal;
use super::movement::{Aim, Options};
use super::{Decision, Sort, Style, deployment};
use crate::engine::{Action, Author, Game, Go, Id, Line, Move, Proposal, Timing, Troop, TroopKind, text};

/// An action, and what it is worth.
pub struct Choice<'a> {
    pub value: f32,
    pub action: Action<'a>,
    /// For a move, what it makes for.
    pub aim: Option<Aim<'a>>,
}

impl<'a> Choice<'a> {
    pub fn new(value: f32, action: Action<'a>) -> Self {
        Self { value, action, aim: None }
    }
}

/// "G1 fires", "G1 and G2 fire"
pub fn subject(who: &[&Troop], [one, many]: [&str; 2]) -> String {
    format!(
        "{} {}",
        text::listed(who.iter().map(|troop| &troop.handle), "and"),
        if who.len() == 1 { one } else { many }
    )
}

pub struct Chooser<'c, 'a> {
    pub appraisal: &'c Appraisal<'a>,
    pub game: &'c dyn Game,
    pub by: &'c Author,
    pub declined: &'c [Line],
}

impl<'a> Chooser<'_, 'a> {
    pub fn choose(&self) -> Option<Decision> {
        let (appraisal, situation) = (self.appraisal, self.appraisal.situation);
        self.first_allowed(situation.duties())
            .or_else(|| self.first_allowed(deployment::deploy(appraisal)))
            .or_else(|| self.change_orders())
            .or_else(|| self.best(appraisal.fights()))
            .or_else(|| self.batches().iter().find_map(|batch| self.act(batch)))
            .or_else(|| self.first_allowed(situation.chores()))
            .or_else(|| self.end())
    }

    fn change_orders(&self) -> Option<Decision> {
        let appraisal = self.appraisal;
        if !appraisal.outlook.may_change_orders || appraisal.style == Style::Stand {
            return None;
        }
        let wanted = appraisal.plan().wanted_orders(appraisal);
        self.best((!wanted.is_empty()).then(|| Choice::new(0.0, Action::Order(wanted))))
    }

    /// The troops whose actions are weighed against each other: a group at a time, unless they share a store of
    /// orders or only fire.
    fn batches(&self) -> Vec<Vec<Vec<&'a Troop>>> {
        let able = self.appraisal.ours().filter(|troop| troop.movement != Timing::Never || troop.fire != Timing::Never);
        let able = able.collect_vec();
        let group = |id: &Id| able.iter().copied().filter(|troop| troop.group == *id).collect_vec();
        let groups = able.iter().map(|troop| &troop.group).unique().map(group);
        // Guns go first, to soften what the others will attack.
        let groups = groups.sorted_by_key(|group| group.iter().any(|troop| troop.can_charge));
        let is_one_batch = self.appraisal.outlook.is_rationed || able.iter().all(|it| it.movement == Timing::Never);
        if is_one_batch { vec![groups.collect()] } else { groups.map(|group| vec![group]).collect() }
    }

    /// Those who will stand fire first, then come charges and moves, and then the fire of those who are left.
    fn act(&self, groups: &[Vec<&'a Troop>]) -> Option<Decision> {
        let appraisal = self.appraisal;
        if let Some(decision) = groups.iter().find_map(|group| self.shell(group).or_else(|| self.show(group))) {
            return Some(decision);
        }
        let options_of = |group: &Vec<&'a Troop>| {
            appraisal.options(&group.iter().copied().filter(|troop| troop.movement != Timing::Never).collect_vec())
        };
        let options = groups.iter().map(options_of).collect_vec();
        let charges = options.iter().flat_map(|options| appraisal.charges(options)).collect_vec();
        let is_charging = |troop: &Troop| {
            let is_named = |who: &[&Troop]| who.iter().any(|charger| charger.index == troop.index);
            charges.iter().any(|choice| matches!(&choice.action, Action::Charge { who, .. } if is_named(who)))
        };
        let would_move = |it: &Options| it.best_gain() > 0.0 || is_charging(it.troop);
        let will_move =
            |troop: &Troop| options.iter().flatten().any(|it| it.troop.index == troop.index && would_move(it));
        let is_ready =
            |troop: &&Troop| troop.fire == Timing::Now && !troop.is_hidden && troop.kind != TroopKind::Battery;
        let (movers, stayers): (Vec<&Troop>, Vec<_>) = groups
            .iter()
            .flatten()
            .copied()
            .filter(is_ready)
            .partition(|troop| (troop.has_moved && troop.movement != Timing::Later) || will_move(troop));
        let (later, now): (Vec<&Troop>, Vec<_>) = movers.into_iter().partition(|it| it.movement == Timing::Later);
        let on_the_move = later.into_iter().filter(|troop| troop.firing_pace.is_some()).collect_vec();
        self.best(appraisal.volleys(&stayers, false))
            .or_else(|| self.best(appraisal.volleys(&on_the_move, true)))
            .or_else(|| {
                let is_time =
                    |it: &Choice| matches!(&it.action, Action::Charge { who, .. } if who[0].movement == Timing::Now);
                let moves = || options.iter().flat_map(|options| appraisal.moves(options));
                self.best(charges.into_iter().filter(is_time))
                    .or_else(|| self.best(moves()))
                    .or_else(|| self.best(appraisal.volleys(&now, false)))
            })
    }

    fn shell(&self, group: &[&'a Troop]) -> Option<Decision> {
        let battery = group.iter().find(|troop| troop.kind == TroopKind::Battery && troop.fire == Timing::Now)?;
        self.best(self.appraisal.barrages(battery))
    }

    fn show(&self, group: &[&'a Troop]) -> Option<Decision> {
        let first = group.first()?;
        let blind = self.appraisal.ours().find(|troop| troop.is_blind && troop.group == first.group)?;
        let firers = group.iter().copied().filter(|troop| troop.is_hidden && troop.fire == Timing::Now);
        let firers = firers.filter(|troop| troop.kind != TroopKind::Battery).collect_vec();
        let why = self.appraisal.reason_to_show(blind, &firers)?;
        let proposal = self.appraisal.situation.write(&Action::Reveal(blind))?;
        self.first_allowed([proposal.because(format_args!("{} shows itself: {why}.", blind.handle))])
    }

    fn best(&self, choices: impl IntoIterator<Item = Choice<'a>>) -> Option<Decision> {
        choices.into_iter().sorted_by(|one, other| other.value.total_cmp(&one.value)).find_map(|choice| {
            let mut proposal = self.appraisal.situation.write(&choice.action)?;
            if proposal.reason.is_empty() {
                proposal.reason = self.tell(&choice);
            }
            Some(Decision { sort: sort_of(&choice.action), ..self.first_allowed([proposal])? })
        })
    }

    fn tell(&self, choice: &Choice<'a>) -> String {
        let appraisal = self.appraisal;
        match &choice.action {
            Action::Move { who, .. } => appraisal.tell_move(who, choice.aim.unwrap_or(Aim::Goal)),
            Action::Fire { who, target, ranges, will_move } => appraisal.tell_fire(who, target, ranges, *will_move),
            Action::Charge { who, target } => appraisal.tell_combat(who, target, true),
            Action::Fight { who, target } => appraisal.tell_combat(who, target, false),
            Action::Reveal(_) | Action::Order(_) => String::new(),
        }
    }

    fn first_allowed(&self, proposals: impl IntoIterator<Item = Proposal>) -> Option<Decision> {
        let is_declined = |line: &Line| self.declined.iter().any(|declined| is_same_deed(declined, line));
        let open = proposals.into_iter().filter(|proposal| !proposal.lines.iter().any(is_declined));
        open.map(|proposal| self.decision(proposal)).find(|decision| self.game.allows(&decision.mv))
    }

    fn decision(&self, Proposal { lines, reason, wishes, is_secret }: Proposal) -> Decision {
        let mut mv = Move::new(self.by, lines);
        (mv.reason, mv.is_rolled_for) = (reason, true);
        Decision { mv, sort: Sort::Other, go: self.appraisal.outlook.go, is_secret, wishes }
    }

    fn end(&self) -> Option<Decision> {
        let next = self.decision(Proposal::new([Line::new("next")]));
        (self.appraisal.outlook.go != Go::Theirs).then_some(Decision { sort: Sort::End, ..next })
    }
}

/// Whether two lines have the same verb, and share a piece in their first words.
fn is_same_deed(one: &Line, other: &Line) -> bool {
    let doers = |line: &Line| line.words.first().map_or("", String::as_str).split(',').map(Id::new).collect_vec();
    one.verb == other.verb && doers(one).iter().any(|doer| doers(other).contains(doer))
}

fn sort_of(action: &Action) -> Sort {
    match action {
        Action::Fire { who, target, .. } | Action::Charge { who, target } if who[0].is_in_sight() => {
            Sort::Attack { by: who.iter().map(|troop| troop.handle.clone()).collect(), on: target.handle.clone() }
        }
        _ => Sort::Other,
    }
}
