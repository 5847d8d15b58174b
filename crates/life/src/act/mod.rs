//! Acts: an interaction being carried out, from its start to its end or interruption.

pub(crate) mod company;
pub(crate) mod effect;
mod idle;
pub(crate) mod items;
mod settling;
mod steps;
pub(crate) mod summons;
mod travel;
pub(crate) mod walk;

use std::sync::Arc;

use akimbo_mind::tree::{Progress, Status};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use self::idle::think_of;
use self::steps::StepRunner;
use self::travel::Trip;
use crate::brain::{self, Decision};
use crate::catalogue::InteractionId;
use crate::lot::{Lot, LotView, Object, ObjectId};
use crate::offer::job::{self, JobId};
use crate::offer::why::Reason;
use crate::offer::{self, Offer};
use crate::place::{Approach, facing};
use crate::sim::{PhaseKind, SimId, Sims, needs, skills};
use crate::time::TICKS_PER_HOUR;
use crate::{State, Tick};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub interaction: InteractionId,
    pub target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// The Sim itself.
    Own,
    Object(ObjectId),
    Sim(SimId),
    /// X and Z on the floor.
    Spot(Vec2),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Act {
    pub choice: Choice,
    pub cause: Cause,
    pub since: Tick,
    /// A step has failed, and the cancel steps are running.
    pub failing: bool,
    pub progress: Progress,
    /// The target's place, reserved from the moment of choosing until the Sim gets there.
    pub(crate) claim: Option<Approach>,
    pub(crate) errand: Option<Trip>,
    /// The offers that it was drawn among, itself included, as they stood then.
    #[serde(default)]
    pub reasons: Vec<Reason>,
    /// Who called the Sim to it.
    pub asked_by: Option<SimId>,
    /// Its target is a Sim who goes on with an act of its own.
    #[serde(default)]
    pub(crate) is_beside: bool,
    /// What the Sim is to change into when it arrives, and whether it has changed for this act.
    pub(crate) outfit: Option<Arc<str>>,
    #[serde(default)]
    pub(crate) is_dressed: bool,
    /// For how much of the present step another Sim has been doing the same within earshot.
    #[serde(default)]
    pub(crate) company: Tick,
    /// Whether it has played a step yet, and the phrase of the last that had one.
    #[serde(default)]
    pub(crate) has_begun: bool,
    pub(crate) phrase: Option<Arc<str>>,
}

/// Why a Sim is doing something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// Its brain chose it.
    Own,
    Job(JobId),
    Order,
    /// The target began it, and runs the tree.
    Partner,
    /// A phone, a ride or a guest's manners.
    Summons,
    /// A motive has failed.
    Neglect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Done,
    Failed,
    Interrupted,
}

impl Target {
    pub fn sim(self) -> Option<SimId> {
        if let Self::Sim(id) = self { Some(id) } else { None }
    }

    pub fn object(self) -> Option<ObjectId> {
        if let Self::Object(id) = self { Some(id) } else { None }
    }

    /// Its object, if that is on the lot.
    pub(crate) fn on(self, lot: &Lot) -> Option<&Object> {
        lot.object(self.object()?)
    }

    /// The Sim that it stands for: itself, or an object's owner.
    pub(crate) fn sim_or_owner(self, lot: &Lot) -> Option<SimId> {
        self.sim().or_else(|| self.on(lot)?.owner)
    }

    /// X and Z, if it has a position of its own.
    pub(crate) fn position(self, state: &State) -> Option<Vec2> {
        match self {
            Self::Own => None,
            Self::Object(id) => Some(state.lot.object(id)?.position),
            Self::Sim(id) => Some(state.sim(id)?.position),
            Self::Spot(point) => Some(point),
        }
    }
}

impl Act {
    /// Whether it was drawn with no regard to the scores.
    pub fn is_whim(&self) -> bool {
        let ends = self.reasons.first().zip(self.reasons.last());
        ends.is_some_and(|(best, worst)| {
            best.chance == worst.chance && best.offer.score() > 1.01 * worst.offer.score()
        })
    }

    fn new(choice: Choice, cause: Cause, since: Tick, claim: Option<Approach>) -> Self {
        Self {
            choice,
            cause,
            since,
            failing: false,
            progress: Progress::default(),
            claim,
            errand: None,
            reasons: Vec::new(),
            asked_by: None,
            is_beside: false,
            outfit: None,
            is_dressed: false,
            company: 0,
            has_begun: false,
            phrase: None,
        }
    }
}

/// Runs a Sim whose time to wake has come. An act that ends hands over to the next on the following tick.
pub(crate) fn advance(state: &mut State, id: SimId) {
    let (catalogue, now, sim) = (&state.catalogue.clone(), state.tick, &mut state.sims[id]);
    match sim.phase.kind {
        PhaseKind::Exit => sim.vacate(),
        PhaseKind::Shut => sim.opened = None,
        _ => {}
    }
    if matches!(sim.phase.kind, PhaseKind::Exit | PhaseKind::Open | PhaseKind::Shut | PhaseKind::Change) {
        sim.stop(now);
    }
    if !sim.is_about() {
        sim.wake = Tick::MAX;
        return;
    }
    sim.wake = now + 1;
    if sim.act.is_none() {
        match sim.queue.pop_front() {
            Some(order) => obey(state, id, order),
            None => decide(state, id),
        }
    }
    let (view, sims, dice) = state.split();
    let Some(act) = &mut sims[id].act else { return idle::idle(&mut sims[id], view, dice, now) };
    if act.cause == Cause::Partner {
        return attend(sims, id, view, now);
    }
    let (mut progress, choice) = (std::mem::take(&mut act.progress), act.choice);
    let status =
        catalogue[choice.interaction].tree.tick(&mut progress, &mut StepRunner { state, id, choice });
    match (status, &mut state.sims[id].act) {
        (_, None) => {}
        (Status::Running, Some(act)) => act.progress = progress,
        (Status::Success, _) => end(state, id, Ending::Done),
        (Status::Failure, _) => end(state, id, Ending::Failed),
    }
}

/// Once a minute, the brain may change its mind about what it chose.
pub(crate) fn reconsider(state: &mut State, id: SimId) {
    let is_own = |act: &Act| matches!(act.cause, Cause::Own | Cause::Job(_)) && !act.failing;
    if state[id].is_here() && state[id].act.as_ref().is_some_and(is_own) {
        decide(state, id);
    }
}

fn decide(state: &mut State, id: SimId) {
    let (roll, mut memory) = (state.random.roll(), std::mem::take(&mut state.sims[id].brain));
    let decision = brain::think(state, &state[id], &mut memory, roll);
    state.sims[id].brain = memory;
    match decision {
        Decision::Keep => {}
        Decision::Stop => end(state, id, Ending::Interrupted),
        Decision::Start(offer) => take(state, id, offer, Vec::new()),
        Decision::Draw(offer, among) => take(state, id, offer, among),
    }
}

fn take(state: &mut State, id: SimId, Offer { choice, job, approach, .. }: Offer, among: Vec<(Offer, f32)>) {
    let reasons = among.into_iter().map(|(offer, chance)| state.reason(&state[id], offer, chance)).collect();
    start(state, id, choice, job.map_or(Cause::Own, Cause::Job), approach);
    if let Some(act) = &mut state.sims[id].act {
        act.reasons = reasons;
    }
}

/// An order that has stopped being possible while it waited is dropped.
fn obey(state: &mut State, id: SimId, order: Choice) {
    match offer::allows(state, &state[id], order) {
        Ok(()) => start(state, id, order, Cause::Order, None),
        Err(_) => think_of(state, id, order, true),
    }
}

/// Starts what comes of a failed motive, unless something like it is under way.
pub(crate) fn suffer(state: &mut State, id: SimId, failure: Choice) {
    let sim = &state[id];
    if sim.is_here() && sim.cause() != Some(Cause::Neglect) && offer::allows(state, sim, failure).is_ok() {
        start(state, id, failure, Cause::Neglect, None);
    }
}

/// Has an idle Sim get out of another's way.
pub(crate) fn make_way(state: &mut State, id: SimId) {
    let choice = Choice { interaction: state.catalogue.tuning.make_way, target: Target::Own };
    start(state, id, choice, Cause::Own, None);
}

/// Drops whatever the Sim was doing. A partner is called over at once if it can be, and else when it is free.
pub(crate) fn start(state: &mut State, id: SimId, choice: Choice, cause: Cause, claim: Option<Approach>) {
    let is_beside = state.catalogue[choice.interaction].beside;
    replace(state, id, Act { is_beside, ..Act::new(choice, cause, state.tick, claim) });
    think_of(state, id, choice, false);
    engage(state, id);
    company::ask_along(state, id);
}

fn replace(state: &mut State, id: SimId, act: Act) {
    end(state, id, Ending::Interrupted);
    state.sims[id].act = Some(act);
    state.sims[id].interrupt(state.tick);
}

/// Whether the Sim has its partner's attention, now or already.
fn engage(state: &mut State, id: SimId) -> bool {
    let Some(Act { choice, cause, .. }) = state[id].act else { return false };
    let Some(other) = state[id].partner() else { return false };
    if !state[other].is_attending(id) && offer::can_engage(&state[other], cause, &state.catalogue) {
        let choice = Choice { target: Target::Sim(id), ..choice };
        replace(state, other, Act::new(choice, Cause::Partner, state.tick, None));
    }
    state[other].is_attending(id)
}

/// A partner gets up, and waits facing the other, who sets its phases from then on.
fn attend(sims: &mut Sims, id: SimId, view: LotView, now: Tick) {
    if settling::rise(&mut sims[id], view, now) == Status::Running {
        return;
    }
    sims[id].wake = Tick::MAX;
    if let Some(leader) = sims[id].partner() {
        sims[id].facing = facing(sims[leader].position - sims[id].position);
    }
}

/// Ends the act, if there is one, and with it the partner's. An act that is not carried through lets go of all
/// that it held.
pub(crate) fn end(state: &mut State, id: SimId, ending: Ending) {
    let (now, sim) = (state.tick, &mut state.sims[id]);
    let Some(act) = sim.act.take() else { return };
    sim.last_act = Some((act.choice, ending));
    needs::set_pace(sim, &Default::default());
    if act.cause != Cause::Partner {
        let record = sim.tally.acts.entry(act.choice.interaction).or_default();
        record.done += u32::from(ending == Ending::Done);
        record.ticks += now - act.since;
        (record.last, record.failed) = (now, ending == Ending::Failed);
    }
    if ending != Ending::Failed && state[id].resident {
        let (catalogue, hours) = (state.catalogue.clone(), (now - act.since) as f32 / TICKS_PER_HOUR as f32);
        for (skill, worth) in skills::practised(act.choice.interaction, &catalogue) {
            skills::practise(state, id, skill, hours * worth);
        }
    }
    if ending != Ending::Done {
        items::let_go(state, id);
    }
    state.sims[id].interrupt(now);
    if let Some(other) = act.choice.target.sim().filter(|_| !act.is_beside)
        && state[other].partner() == Some(id)
        && (act.cause == Cause::Partner || state[other].is_attending(id))
    {
        end(state, other, if ending == Ending::Done { ending } else { Ending::Interrupted });
    }
    match act.cause {
        Cause::Job(job) => job::close(state, job, id, ending),
        Cause::Summons if ending != Ending::Interrupted => {
            summons::dismiss(&mut state.summons, id, act.choice)
        }
        _ => {}
    }
    if ending == Ending::Done && act.cause != Cause::Partner {
        needs::satisfy(state, id, &state.catalogue.clone()[act.choice.interaction], now - act.since);
        let (view, sims, dice) = state.split();
        idle::quirk(&mut sims[id], view, dice, now);
    }
}
