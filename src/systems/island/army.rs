//! The government's one army: who is sent where, who must rest, and who is lost. It is all a stand-in.

use std::rc::Rc;

use itertools::Itertools;

use super::pieces::{BATTLE, Battle, COMPANY, Company, Verdict, tally};
use super::tables::WAR;
use super::uprising::require_side;
use super::{GOVERNMENT, Island, REBELS, SECTION, results};
use crate::engine::{
    Arg, Authority, Cx, DialogCx, Id, Offer, Outcome, ParamName, Pick, Refusal, Spec, Suggestion, Then, Verb, World,
    args, text, words,
};
use crate::systems::simon::{Arm, Weight};

words! {
    pub enum Duty { Ready = "ready", Sent = "sent", Resting = "resting", Lost = "lost" }
}

args! {
    struct SendArgs {
        battle: Id = Arg::piece(BATTLE, "The rising"),
        companies: Vec<Id> = Arg::piece(COMPANY, "Who goes, those in reserve last; none gives the sector up").or_none(),
    }
}

pub fn verb() -> Verb<Island> {
    let spec = Spec::new("send", "Says which of the government's companies go to a rising")
        .section(SECTION)
        .key('s')
        .by(Authority::Anyone);
    Verb::with_dialog(spec, send, suggest).offered(|world| match world.tables().war {
        Some(_) => Offer::timely_if(world.unanswered().next().is_some())
            .provided(world.waiting().next().is_some(), "no battle waits"),
        None => Offer::Hidden,
    })
}

impl World<'_, Island> {
    pub(super) fn sent_to(&self, battle: &Battle) -> Vec<Rc<Company>> {
        battle.sent.iter().filter_map(|id| self.find(id)).collect()
    }

    /// The risings to which the government has yet to send anyone.
    pub(super) fn unanswered(&self) -> impl Iterator<Item = &Rc<Battle>> {
        self.waiting().filter(|battle| self.tables().war.is_some() && battle.sent.is_empty())
    }

    /// Each company, and whether it could go to this battle or, with none, to the next rising that needs it.
    pub(super) fn duties(&self, battle: Option<&Id>) -> Vec<(&Rc<Company>, Duty)> {
        let battle = battle.or_else(|| self.unanswered().next().map(|battle| &battle.id));
        let others = self.all::<Battle>().filter(|other| Some(&other.id) != battle);
        let (waiting, fought): (Vec<_>, Vec<_>) = others.partition(|other| other.result.is_none());
        let lost = fought.iter().flat_map(|it| &it.result).flat_map(|result| &result.destroyed).collect_vec();
        let previous = self.all::<Battle>().take_while(|other| Some(&other.id) != battle).last();
        let duty = |company: &Company| match &company.id {
            id if lost.contains(&id) || !company.is_active() => Duty::Lost,
            id if waiting.iter().any(|other| other.sent.contains(id)) => Duty::Sent,
            id if previous.is_some_and(|previous| previous.sent.contains(id)) => Duty::Resting,
            _ => Duty::Ready,
        };
        self.all::<Company>().map(|company| (company, duty(company))).collect()
    }

    pub(super) fn ready_for(&self, battle: &Id) -> Vec<&Rc<Company>> {
        self.duties(Some(battle))
            .into_iter()
            .filter(|(_, duty)| *duty == Duty::Ready)
            .map(|(company, _)| company)
            .collect()
    }

    /// A fair share of each arm that leaves as many for the next rising.
    pub(super) fn proposal(&self, battle: &Id) -> Vec<&Rc<Company>> {
        let (ready, most) =
            (self.ready_for(battle), self.tables().war.as_ref().map_or(0, |war| war.most_sent as usize));
        let standing = self.duties(Some(battle)).into_iter().filter(|(_, duty)| *duty != Duty::Lost).count();
        let wanted = standing.div_ceil(2).min(most).min(ready.len());
        let is_picked = |place: &usize| (place + 1) * wanted / ready.len() > place * wanted / ready.len();
        (0..ready.len()).filter(is_picked).filter_map(|place| ready.get(place).copied()).collect()
    }
}

impl Company {
    /// "heavy tank", "infantry with heavy weapons"
    pub fn kind_in_words(&self) -> String {
        match self.arm {
            Arm::Tank if self.weight != Weight::Medium => format!("{} tank", self.weight),
            arm if self.heavy_weapons => format!("{arm} with heavy weapons"),
            arm => arm.to_string(),
        }
    }
}

fn send(cx: &mut Cx<Island>, args: &SendArgs) -> Outcome {
    require_side(cx, GOVERNMENT)?;
    let why = "in this scenario the government brings the same force to every battle";
    let war = cx.tables().war.as_ref().ok_or_else(|| Refusal::under(SECTION, why))?;
    let battle = cx.get::<Battle>(&args.battle)?;
    if battle.result.is_some() {
        return Err(Refusal::under(SECTION, format!("{battle} has been fought")).into());
    }
    if !battle.sent.is_empty() {
        cx.warn(SECTION, format_args!("The government had already chosen its force for {battle}."));
    }
    if args.companies.len() > war.most_sent as usize {
        cx.forbid(SECTION, format_args!("at most {} companies go to one battle", war.most_sent))?;
    }
    let duties = cx.duties(Some(&battle.id)).into_iter().filter(|(company, _)| args.companies.contains(&company.id));
    for (id, duty) in duties.map(|(company, duty)| (company.id.clone(), duty)).collect_vec() {
        match duty {
            Duty::Ready => {}
            Duty::Resting => {
                cx.forbid(SECTION, format_args!("{id} went to the last rising, and must sit this one out"))?
            }
            Duty::Sent => cx.forbid(SECTION, format_args!("{id} has gone to another battle"))?,
            Duty::Lost => return Err(Refusal::under(SECTION, format!("{id} has been lost")).into()),
        }
    }
    cx.done("send", Some(&battle.id));
    cx.edit::<Battle>(&battle.id)?.sent.clone_from(&args.companies);
    cx.stand_in("the government's one army, whose losses are for good and whose survivors sit out a rising", WAR);
    if args.companies.is_empty() {
        cx.explain(SECTION, "The government sends nobody.");
        return results::record(cx, &battle, Verdict { winner: Some(REBELS.into()), ..Verdict::default() });
    }
    let force = tally(cx.government_force(&*cx.get::<Battle>(&battle.id)?));
    cx.explain(SECTION, format_args!("The government sends {force}."));
    if let Some(reserves @ [_, ..]) = args.companies.get(war.on_the_table as usize..) {
        cx.instruct(SECTION, format_args!("In reserve: {}.", text::listed(reserves, "and")));
    }
    Ok(Then::Done)
}

fn suggest(world: &DialogCx<Island>, args: &SendArgs, param: ParamName) -> Suggestion {
    if param == SendArgs::battle {
        return Suggestion::of_pieces(
            world.waiting().sorted_by_key(|it| !it.sent.is_empty()).map(|battle| &battle.base),
        );
    }
    let picks = world.ready_for(&args.battle).into_iter().map(|it| Pick::new(&it.id).label(it.kind_in_words()));
    Suggestion::among(picks).ticking(world.proposal(&args.battle).into_iter().map(|company| &company.base))
}
