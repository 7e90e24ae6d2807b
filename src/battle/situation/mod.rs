//! A tabletop battle as a [`Situation`]. Each system adds its [`Tactics`].

mod odds;
mod tactics;

use std::ops::Deref;

use itertools::Itertools;

use self::odds::Specimens;
pub use self::tactics::{ATTACKER, TARGET, Tactics};
use super::{Base, Due, SETUP};
use crate::engine::{
    Action, Attack, Exchange, GamePiece, Go, Id, Line, Outlook, Proposal, Seating, Situation, Spot, Stake, Troop,
    TroopKind, Undeployed, World,
};

/// What one side knows. It derefs to the [`World`].
pub struct Viewpoint<'a, R: Tactics> {
    world: &'a World<'a, R>,
    pub seating: Seating,
}

impl<'a, R: Tactics> Deref for Viewpoint<'a, R> {
    type Target = World<'a, R>;

    fn deref(&self) -> &Self::Target {
        self.world
    }
}

/// A [`Viewpoint`], with the troops that it shows and their odds.
pub struct Battlefield<'a, R: Tactics> {
    pub view: Viewpoint<'a, R>,
    pub outlook: Outlook<'a>,
    specimens: Specimens<R>,
}

/// For [`Rules::situation`](crate::engine::Rules::situation). There is none once the game is over.
pub fn situation<'a, R: Tactics>(known: &'a World<'a, R>, seating: Seating) -> Option<Box<dyn Situation + 'a>> {
    if !known.keeps_positions() || known.turn_state().over.is_some() {
        return None;
    }
    let view = Viewpoint { world: known, seating };
    let outlook = view.outlook();
    let specimens = Specimens::new(outlook.troops.len());
    Some(Box::new(Battlefield { view, outlook, specimens }))
}

/// For [`Rules::is_waiting`](crate::engine::Rules::is_waiting).
pub fn is_waiting<R: Tactics>(world: &World<R>, side: &Id) -> bool {
    world.turn_state().due.is_empty() && !R::may_interrupt(world, side) && !R::sides_to_move(world).contains(side)
}

impl<'a, R: Tactics> Viewpoint<'a, R> {
    pub fn side(&self) -> &Id {
        &self.seating.side
    }

    /// A piece that stands on the table, as a troop that can do nothing yet.
    pub fn troop(&self, piece: &R::Piece, kind: TroopKind) -> Option<Troop> {
        Some(Troop { is_target: true, ..self.troop_at(piece, kind, self.spot_of(piece)?) })
    }

    /// The same, for one that is off the table or above it.
    pub fn distant_troop(&self, piece: &R::Piece, kind: TroopKind) -> Troop {
        self.troop_at(piece, kind, self.terrain().edge(piece.side.as_ref().unwrap_or(&piece.id)).spot(0.5, 0.0))
    }

    fn troop_at(&self, piece: &R::Piece, kind: TroopKind, at: Spot) -> Troop {
        let is_blind = Base::alias(piece).is_some();
        Troop {
            handle: piece.handle().clone(),
            group: piece.parent.as_ref().unwrap_or(&piece.id).clone(),
            command: piece.parent.clone(),
            is_ours: piece.is_of(self.side()),
            shelter: self.terrain().shelter_at(at),
            strength: piece.strength,
            full: piece.full,
            condition: R::condition(piece),
            is_charged: self
                .seating
                .played
                .iter()
                .flat_map(|line| &line.keys)
                .any(|(key, to)| key == "to" && piece.id.is(to)),
            is_blind,
            is_hidden: !is_blind && self.is_hidden(piece),
            barred_by: R::barred_by(piece),
            ..Troop::new(&piece.id, kind, at)
        }
    }

    fn outlook(&self) -> Outlook<'a> {
        let (world, victory, turn) = (self.world, &self.scenario().victory, self.turn_state().turn);
        let mut troops = R::troops(self);
        troops.iter_mut().enumerate().for_each(|(index, troop)| troop.index = index);
        let stakes = victory.objectives.iter().filter_map(|objective| {
            let place = world.terrain().place_of_objective(&objective.id)?;
            Some(Stake { place, points: objective.points, holder: world.holder_of(objective).cloned() })
        });
        Outlook {
            side: self.side().clone(),
            lot: self.seating.lot,
            go: self.go(),
            turn,
            turns_left: victory.turns.map(|last| last.saturating_sub(turn.max(1)).saturating_add(1)),
            wins_a_tie: victory.on_a_tie.as_ref() == Some(self.side()),
            objectives: stakes.collect(),
            survey: world.survey(),
            troops,
            undeployed: if self.in_phase(SETUP) { self.undeployed() } else { Vec::new() },
            temper: R::temper(self),
            is_rationed: R::is_rationed(self),
            may_change_orders: R::may_change_orders(self),
            fights_together: R::FIGHTS_TOGETHER,
            fires_together: R::FIRES_TOGETHER,
        }
    }

    fn go(&self) -> Go {
        let has_finished = self.turn_state().finished.iter().any(|player| self.side_played_by(player) == *self.side());
        match R::sides_to_move(self).as_slice() {
            sides if has_finished || R::must_wait(self) || !sides.contains(self.side()) => Go::Theirs,
            [_] => Go::Ours,
            _ => Go::Shared,
        }
    }

    fn undeployed(&self) -> Vec<Undeployed> {
        let groups = self.pieces().filter(|piece| piece.is_of(self.side()) && piece.parent.is_none());
        let waiting = groups.filter(|piece| piece.at.is_none() && self.is_on_table(piece));
        let describe = |piece: &R::Piece| Undeployed {
            group: piece.id().clone(),
            handle: piece.handle().clone(),
            post: R::deploys_in(self, piece),
        };
        waiting.map(describe).collect()
    }

    /// The line for something that is due, if it is this side's to give.
    pub fn own_due(&self, due: &Due) -> Option<Proposal> {
        let piece = self.piece_or_alias(due.pieces.first()?).filter(|piece| piece.is_of(self.side()))?;
        let (who, what) = (self.handle_of(&piece.id), due.verb.replace('-', " "));
        let who = if piece.kind() == "side" { self.title_of(&piece.id) } else { who };
        Some(Proposal::new([due.line()]).because(format_args!("{who} must roll for {what}: {}.", due.why)))
    }

    fn claims(&self) -> impl Iterator<Item = Proposal> {
        self.scenario().victory.objectives.iter().filter(|it| self.has_claim(self.side(), &it.id)).map(|objective| {
            let (side, line) = (self.side(), Line::new("hold").word(&objective.id).word(self.side()));
            let place = self.terrain().place_of_objective(&objective.id).map_or("it", |place| place.title());
            let side = self.title_of(side);
            Proposal::new([line])
                .because(format_args!("Troops of {side} are at {place}, and no enemy is: it changes hands."))
        })
    }

    fn with_secrecy(&self, proposal: Proposal) -> Proposal {
        let hidden = self.pieces().filter(|piece| piece.is_of(self.side()) && self.is_hidden(piece)).collect_vec();
        let mut words = proposal.lines.iter().flat_map(|line| &line.words).flat_map(|word| word.split(','));
        let names_a_secret = words.any(|word| hidden.iter().any(|piece| piece.id.is(word)));
        Proposal { is_secret: names_a_secret || !proposal.wishes.is_empty(), ..proposal }
    }
}

impl<R: Tactics> Battlefield<'_, R> {
    /// For a system whose lines, and not its pieces, say what cover a target has.
    pub fn odds_of_line(&self, parties: [&Troop; 2], line: Line) -> Option<Exchange> {
        self.specimens.odds_of_line(&self.view, parties, line)
    }

    pub fn ours(&self) -> impl Iterator<Item = &Troop> {
        self.outlook.troops.iter().filter(|troop| troop.is_ours)
    }

    pub fn theirs(&self) -> impl Iterator<Item = &Troop> {
        self.outlook.troops.iter().filter(|troop| !troop.is_ours)
    }

    pub fn troop(&self, id: &Id) -> Option<&Troop> {
        self.outlook.troops.iter().find(|troop| troop.id == *id)
    }
}

/// The troops as one word of a line.
pub fn named(troops: &[&Troop]) -> String {
    troops.iter().map(|troop| &troop.handle).join(",")
}

/// The key `range` of a shot, with one value if it will do for all.
pub fn with_ranges(line: Line, ranges: &[f32]) -> Line {
    line.key("range", ranges.iter().take(if ranges.iter().all_equal() { 1 } else { usize::MAX }).join(","))
}

impl<R: Tactics> Situation for Battlefield<'_, R> {
    fn outlook(&self) -> &Outlook<'_> {
        &self.outlook
    }

    fn odds(&self, attack: Attack) -> Option<Exchange> {
        R::odds(self, attack)
    }

    fn duties(&self) -> Vec<Proposal> {
        self.view.claims().chain(R::duties(self)).map(|duty| self.view.with_secrecy(duty)).collect()
    }

    fn chores(&self) -> Vec<Proposal> {
        R::chores(self).into_iter().map(|chore| self.view.with_secrecy(chore)).collect()
    }

    fn write(&self, action: &Action) -> Option<Proposal> {
        R::write(self, action).filter(|it| !it.lines.is_empty()).map(|it| self.view.with_secrecy(it))
    }
}
