//! Plays a table through: its asks and modifiers, then its steps or its rows, once for each weapon.

use std::ops::ControlFlow;

use itertools::Itertools;
use smallvec::SmallVec;

use super::formula::Scope;
use super::lookup::MODS;
use super::modifiers::{Applied, TickBox};
use super::reading::Reading;
use super::steps::Run;
use super::table::TableArgs;
use super::{FileRules, Lookup, Scene, Weapon};
use crate::engine::{Cx, Id, NotPlayed, ParamName, Refusal, Typed, Value, World, limits, text};

/// A weapon, and how many of it a piece has.
type Armed<'a> = (&'a Weapon, u32);

pub struct Resolution<'r, 'a> {
    pub table: &'a Lookup,
    pub args: &'r TableArgs,
    pub ticked: &'r [&'a TickBox],
    /// A modifier that the table does not list.
    pub extra: i64,
}

impl Lookup {
    /// Whether `plus=` and `minus=` would change anything.
    pub(super) fn takes_extra(&self) -> bool {
        self.dice.is_some() || self.layout().uses.slots.contains(&MODS)
    }
}

impl<'a, R: FileRules> World<'a, R> {
    /// A piece has no more of a weapon than it has figures left, unless it had more from the start.
    pub(super) fn weapons_of(&self, piece: &R::Piece) -> impl Iterator<Item = Armed<'a>> {
        let (all, left, full) = (R::weapons(self.tables()), piece.strength, piece.full);
        let how_many = move |count: Option<u32>| match count {
            _ if full == 0 => count.unwrap_or(1),
            Some(count) if count > full => {
                u32::try_from(u64::from(count) * u64::from(left) / u64::from(full)).unwrap_or(count)
            }
            count => count.unwrap_or(left).min(left),
        };
        R::carried(piece).iter().filter_map(move |carried| Some((carried.among(all.clone())?, how_many(carried.count))))
    }
}

impl<'a> Resolution<'_, 'a> {
    pub fn play<R: FileRules>(&self, cx: &mut Cx<'a, R>, mut scene: Scene<'a>) -> Result<(), NotPlayed> {
        let table = self.table;
        read_asks(cx, table, &mut scene)?;
        let mut run = Run::new(cx, scene, &table.section, table.title());
        if table.dice.is_none() {
            run = run.holding_losses();
        }
        // A `stop` only ends the steps sooner.
        let _stopped = self.parts(&mut run)?;
        run.take_losses()?;
        if let Some((inches, id)) =
            table.moves.as_ref().zip(self.args.unit.as_ref()).filter(|_| run.cx.keeps_positions())
        {
            let pace = run.cx.piece(id).map_or(0.0, |piece| R::pace(run.cx, piece).into());
            run.scene.set(table.layout().pace, f64::round(pace) as i64);
            let inches = run.cx.value(inches, &run.scene)?.clamp(0, limits::AMOUNT.into());
            R::allow_move(run.cx, id, inches as u32)?;
        }
        for (name, slot) in table.layout().names.iter().filter(|(_, slot)| *slot != Scope::GIVEN) {
            run.cx.fact(name.key(), Value::Whole(run.scene.get(*slot)));
        }
        Ok(())
    }

    pub(super) fn parts<R: FileRules>(&self, run: &mut Run<'_, 'a, R>) -> Result<ControlFlow<()>, NotPlayed> {
        let table = self.table;
        if !table.before.is_empty() {
            self.apply_modifiers(run)?;
            if run.all(&table.before)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        match &self.weapons(run)?[..] {
            [] => self.middle(run)?,
            [only] => {
                run.scene.weapon = Some(*only);
                self.middle(run)?;
            }
            several => self.each_weapon(run, several)?,
        }
        if !table.after.is_empty() && run.scene.weapon.is_none() {
            self.apply_modifiers(run)?;
        }
        run.all(&table.after)
    }

    /// Each weapon has the names of `steps` afresh, and afterwards they hold their totals.
    fn each_weapon<R: FileRules>(&self, run: &mut Run<'_, 'a, R>, weapons: &[Armed<'a>]) -> Result<(), NotPlayed> {
        let names = &self.table.layout().each_weapon;
        let mut totals = vec![0_i64; names.len()];
        for armed in weapons {
            let (before, weapon) = (run.scene.locals.clone(), armed.0);
            (run.scene.weapon, run.label) = (Some(*armed), Some(weapon.title()));
            run.cx.explain(run.section, format_args!("With the {}:", weapon.title()));
            self.middle(run)?;
            for ((_, slot), total) in names.iter().zip(&mut totals) {
                *total = total.saturating_add(run.scene.get(*slot));
                run.scene.set(*slot, before.get(*slot).copied().unwrap_or(0));
            }
        }
        names.iter().zip(totals).for_each(|((_, slot), total)| run.scene.set(*slot, total));
        (run.scene.weapon, run.label) = (None, None);
        Ok(())
    }

    /// Those that the line names, or else all that the roller has for this table.
    fn weapons<R: FileRules>(&self, run: &mut Run<'_, 'a, R>) -> Result<SmallVec<[Armed<'a>; 4]>, NotPlayed> {
        let (table, rules) = (self.table, run.cx.tables());
        let has_use = table.chain(R::lookups(rules)).any(|table| table.layout().uses.weapon);
        let Some(roller) = self.args.unit.as_ref().and_then(|id| run.cx.piece(id)).filter(|_| has_use) else {
            return Ok(SmallVec::new());
        };
        let (who, carried) = (roller.id.clone(), run.cx.weapons_of(roller).collect::<SmallVec<[Armed; 4]>>());
        let suits = |run: &mut Run<'_, 'a, R>, armed: Armed<'a>| {
            run.scene.weapon = Some(armed);
            let suits = table.with.as_ref().map_or(Ok(true), |condition| run.cx.holds(condition, &run.scene));
            run.scene.weapon = None;
            suits
        };
        let condition = || table.with.as_ref().map(|it| format!(", which needs `{it}`")).unwrap_or_default();
        let mut chosen = SmallVec::new();
        for (place, id) in self.args.with.iter().enumerate() {
            let all = R::weapons(rules);
            let unknown = || Refusal::new(text::unknown("weapon", id.as_str(), all.clone().map(|it| it.id.as_str())));
            let weapon = all.clone().find(|weapon| weapon.id == *id).ok_or_else(unknown)?;
            let armed = carried.iter().find(|(it, _)| it.id == *id).copied();
            if self.args.with.iter().take(place).contains(id) {
                return Err(Refusal::new(format!("`{id}` is named twice")).into());
            } else if armed.is_none() {
                run.cx.forbid(run.section, format_args!("{who} has no {}", weapon.title()))?;
            }
            let armed = armed.unwrap_or((weapon, 1));
            if !suits(run, armed)? {
                run.cx.forbid(
                    run.section,
                    format_args!("the {} is not for `{}`{}", weapon.title(), table.id, condition()),
                )?;
            }
            chosen.push(armed);
        }
        for armed in carried.into_iter().filter(|_| self.args.with.is_empty()) {
            chosen.extend(suits(run, armed)?.then_some(armed));
        }
        if chosen.is_empty() {
            return Err(
                Refusal::under(run.section, format!("{who} has no weapon for `{}`{}", table.id, condition())).into()
            );
        }
        Ok(chosen)
    }

    fn apply_modifiers<R: FileRules>(&self, run: &mut Run<'_, 'a, R>) -> Result<(), Refusal> {
        let applied = self.table.apply(run.cx, &mut run.scene, self.ticked, self.extra)?;
        let extra = (self.extra != 0).then(|| format!("other {:+}", self.extra));
        run.modifiers = applied.iter().map(Applied::to_string).chain(extra).join(", ");
        Ok(())
    }

    /// What is done for each weapon.
    fn middle<R: FileRules>(&self, run: &mut Run<'_, 'a, R>) -> Result<(), NotPlayed> {
        if self.table.dice.is_some() {
            return self.rows(run);
        }
        self.apply_modifiers(run)?;
        run.all(&self.table.steps).map(drop)
    }

    fn rows<R: FileRules>(&self, run: &mut Run<'_, 'a, R>) -> Result<(), NotPlayed> {
        let [who, opponent] = [&self.args.unit, &run.scene.target].map(|id| id.clone().unwrap_or_default());
        let mut count = self.read(run.cx, self.table, &mut run.scene, (&who, &opponent), self.args.count)?;
        for table in self.table.chain(R::lookups(run.cx.tables())).skip(1) {
            // No hits came on. A table of hits has a row for that, but a total of no dice is no score at all.
            if count == 0 && table.hits.is_none() {
                break;
            }
            let mut scene = Scene { locals: SmallVec::new(), ..run.scene.clone() };
            read_asks(run.cx, table, &mut scene)?;
            count = self.read(run.cx, table, &mut scene, (&who, &opponent), Some(count))?;
        }
        Ok(())
    }

    /// Rolls on one table of rows, and gives its score.
    fn read<R: FileRules>(
        &self,
        cx: &mut Cx<'a, R>,
        table: &'a Lookup,
        scene: &mut Scene<'a>,
        (who, opponent): (&Id, &Id),
        count: Option<u32>,
    ) -> Result<u32, NotPlayed> {
        let Some(dice) = &table.dice else { return Ok(0) };
        let is_first = table.id == self.table.id;
        let extra = if is_first { self.extra } else { 0 };
        let applied = table.apply(cx, scene, self.ticked, extra)?;
        let mut reading = Reading::new(cx, (table, dice), scene, applied, count)?.with_extra(extra);
        if !is_first && count == Some(0) {
            reading = reading.without_extra_dice();
        }
        let (score, row) = reading.roll(cx, who, opponent)?;
        scene.set(Scope::GIVEN, score);
        cx.fact(if table.hits.is_some() && is_first { "hits" } else { "score" }, Value::Whole(score));
        if let Some(row) = row {
            cx.fact("result", row.text.clone());
            let (title, result) = (table.title(), row.text.trim_end_matches('.'));
            let gap = if row.detail.is_empty() { "" } else { " " };
            cx.instruct(&table.section, format_args!("{title}, {score}: {result}.{gap}{}", row.detail));
            let mut run = Run::new(cx, std::mem::take(scene), "", title);
            let _stopped = run.all(&row.then)?;
            *scene = run.scene;
        }
        Ok(u32::try_from(score.max(0)).unwrap_or(u32::MAX))
    }
}

fn read_asks<R: FileRules>(cx: &Cx<R>, table: &Lookup, scene: &mut Scene) -> Result<(), Refusal> {
    for (slot, ask) in (MODS + 1..).zip(&table.asks) {
        let number = match (cx.given(ParamName::new(ask.id.key())).first().and_then(i64::from_value), &ask.default) {
            (Some(given), _) => given,
            (None, Some(default)) => cx.value(default, scene)?,
            (None, None) => {
                let reason = format!("`{}` needs {}=N: {}", table.id, ask.id.key(), ask.text);
                return Err(Refusal::new(reason.trim_end_matches([':', ' '])));
            }
        };
        scene.set(slot, number);
    }
    Ok(())
}
