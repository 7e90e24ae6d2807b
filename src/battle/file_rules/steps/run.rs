//! Runs steps in order, and logs how each number came about.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::{MOST_REPEATS, Phrase, Step, Steps, Voice};
use crate::battle::file_rules::formula::{Claim, Leaf, Name, Readings, Tree, Working};
use crate::battle::file_rules::{FileRules, Scene};
use crate::engine::{Cx, Id, NotPlayed, Refusal, Tone, text};

/// The rounds of a `repeat` whose working is logged.
const EXPLAINED_REPEATS: i64 = 12;

pub struct Run<'c, 'a, R: FileRules> {
    pub cx: &'c mut Cx<'a, R>,
    pub scene: Scene<'a>,
    /// Where the players' book has the rule.
    pub section: &'c str,
    /// The table, card or threshold whose steps these are.
    pub title: &'c str,
    /// The weapon's name, while there are several to tell apart.
    pub label: Option<&'a str>,
    /// The modifiers that apply, until a roll has shown them.
    pub modifiers: String,
    /// While a table's steps run, each unit whose strength they have moved, and what that was.
    pub(super) moved: Option<SmallVec<[(Id, u32); 2]>>,
    pub(super) is_quiet: bool,
}

impl<'a, R: FileRules> Cx<'a, R> {
    /// Carries out a `then`. The caller then calls [`FileRules::follow_up`].
    pub fn carry_out(&mut self, steps: &Steps, scene: Scene<'a>, why: &str) -> Result<(), NotPlayed> {
        Run::new(self, scene, "", why).all(steps).map(drop)
    }
}

impl<'c, 'a, R: FileRules> Run<'c, 'a, R> {
    pub fn new(cx: &'c mut Cx<'a, R>, scene: Scene<'a>, section: &'c str, title: &'c str) -> Self {
        Self { cx, scene, section, title, label: None, modifiers: String::new(), moved: None, is_quiet: false }
    }

    /// Makes losses wait for [`Run::take_losses`], so that no unit is destroyed before the steps end.
    pub fn holding_losses(self) -> Self {
        Self { moved: Some(SmallVec::new()), ..self }
    }

    pub fn take_losses(&mut self) -> Result<(), NotPlayed> {
        for (id, was) in self.moved.take().unwrap_or_default() {
            let now = std::mem::replace(&mut self.cx.base_mut(&id)?.strength, was);
            let to = self.cx.audience_of(&id);
            self.cx.with_audience(to, |cx| cx.move_strength(&id, now.into()))?;
        }
        Ok(())
    }

    /// It breaks at a `stop`.
    pub fn all(&mut self, steps: &Steps) -> Result<ControlFlow<()>, NotPlayed> {
        self.each(steps.steps())
    }

    fn each(&mut self, steps: &[Step]) -> Result<ControlFlow<()>, NotPlayed> {
        for step in steps {
            self.cx.count_step()?;
            if self.step(step)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn step(&mut self, step: &Step) -> Result<ControlFlow<()>, NotPlayed> {
        match step {
            Step::Let(local, tree) => {
                let value = self.explained(tree, local.name.as_str())?;
                self.scene.set(local.slot, value);
            }
            Step::Roll(rolling) => self.roll(rolling)?,
            Step::Run(calling) => self.call(calling)?,
            Step::If(branches) => {
                for branch in branches {
                    if branch.test.as_ref().map_or(Ok(true), |test| self.holds(test))? {
                        return self.each(&branch.body);
                    }
                }
            }
            Step::Repeat(times, body) => return self.repeat(times, body),
            Step::Speak(voice, phrases) => self.speak(*voice, phrases)?,
            Step::Stop => return Ok(ControlFlow::Break(())),
            Step::Effect(effect) => self.effect(effect)?,
        }
        Ok(ControlFlow::Continue(()))
    }

    fn repeat(&mut self, tree: &Tree, body: &[Step]) -> Result<ControlFlow<()>, NotPlayed> {
        let (times, was_quiet) = (self.explained(tree, "times")?, self.is_quiet);
        if times > MOST_REPEATS {
            let reason = format!("`repeat` runs at most {MOST_REPEATS} times, and `{}` is {times}", tree.text);
            return Err(Refusal::under(self.section, reason).into());
        }
        let mut flow = ControlFlow::Continue(());
        for round in 0..times {
            self.is_quiet = was_quiet || round >= EXPLAINED_REPEATS;
            flow = self.each(body)?;
            if flow.is_break() {
                break;
            }
        }
        self.is_quiet = was_quiet;
        Ok(flow)
    }

    fn speak(&mut self, voice: Voice, phrases: &[Phrase]) -> Result<(), NotPlayed> {
        let mut said = String::new();
        for phrase in phrases {
            match phrase {
                Phrase::Words(words) => said.push_str(words),
                Phrase::Number(tree) => said.push_str(&self.work_out(tree, self.title)?.0.to_string()),
            }
        }
        let said = said.trim_end();
        match voice {
            Voice::Say => self.cx.instruct(self.section, said),
            Voice::Result => {
                let result = said.trim_end_matches('.');
                self.cx.fact("result", result.to_owned());
                self.cx.instruct(self.section, format_args!("{}: {result}.", self.title));
            }
            Voice::Refuse => self.cx.forbid(self.section, said.trim_end_matches('.'))?,
        }
        Ok(())
    }

    fn holds(&mut self, test: &Tree) -> Result<bool, NotPlayed> {
        let (value, readings) = self.work_out(test, self.title)?;
        // Outside a table's steps, nobody is waiting to hear why nothing happened.
        let is_of_note = value != 0 || self.moved.is_some();
        self.explain(|| {
            let claim = Claim(test, &readings);
            (is_of_note && claim.has_comparison()).then(|| claim.to_string())
        });
        Ok(value != 0)
    }

    /// Works a formula out, and logs how.
    pub(super) fn explained(&mut self, tree: &Tree, what: &str) -> Result<i64, NotPlayed> {
        let (value, readings) = self.work_out(tree, what)?;
        let is_plain = tree.is_number() || matches!(tree.only_name(), Some(Name::Local(_) | Name::Dice(_)));
        self.explain(|| (!is_plain).then(|| format!("{what}: {}", Working(tree, &readings))));
        Ok(value)
    }

    pub(super) fn explain(&mut self, words: impl FnOnce() -> Option<String>) {
        if !self.is_quiet {
            self.cx.say_with(Tone::Plain, self.section, |_| words().map(|it| format!("{}.", text::capitalised(&it))));
        }
    }

    /// Any dice in the formula are thrown for `purpose`.
    pub(super) fn work_out(&mut self, tree: &Tree, purpose: &str) -> Result<(i64, Readings), NotPlayed> {
        let mut readings = Readings::new();
        let value = tree.value::<NotPlayed>(&mut |leaf, argument| {
            let value = self.read(leaf, argument, purpose)?;
            readings.push((leaf.place, value));
            Ok(value)
        })?;
        Ok((value, readings))
    }

    fn read(&mut self, leaf: &Leaf, argument: Option<i64>, purpose: &str) -> Result<i64, NotPlayed> {
        match &leaf.name {
            Name::Local(slot) => Ok(self.scene.get(*slot)),
            Name::Dice(dice) => {
                let dice = argument.map_or_else(|| dice.clone(), |count| dice.clone().with_count(dice_count(count)));
                let who = self.scene.own.first().cloned().unwrap_or_default();
                self.cx.throw_sum(self.section, purpose, &who, &dice)
            }
            Name::Weapon(stat) if let Some(tree) = self.scene.weapon_number(stat) => {
                Ok(self.work_out(tree, stat.as_str())?.0)
            }
            _ => Ok(self.cx.read(leaf, argument, &self.scene)?),
        }
    }
}

/// Fewer than none is none. Too many are refused when they are thrown.
pub(super) fn dice_count(count: i64) -> u32 {
    u32::try_from(count.max(0)).unwrap_or(u32::MAX)
}
