//! Acts: an interaction being carried out, from its start to its end or interruption.

use akimbo_mind::tree::{Progress, Status};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::brain::{self, Decision};
use super::catalogue::{Catalogue, ClipName, Form, InteractionId};
use super::job::JobId;
use super::lot::ObjectId;
use super::offer::Offer;
use super::place::{Berth, facing};
use super::sim::{EVERYDAY, Phase, PhaseKind, Picture, Presence, SimId, Thought};
use super::steps::Performer;
use super::time::{TICKS_PER_MINUTE, Tick};
use super::travel::Errand;
use super::world::World;

const THOUGHT_TICKS: Tick = 35;
const IDLE_TICKS: Tick = 60;
const QUIRK_TICKS: Tick = 35;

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
    pub(super) claim: Option<Berth>,
    pub(super) errand: Option<Errand>,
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
}

impl Act {
    fn new(choice: Choice, cause: Cause, since: Tick, claim: Option<Berth>) -> Self {
        Self { choice, cause, since, failing: false, progress: Progress::default(), claim, errand: None }
    }
}

impl World {
    /// Runs a Sim whose time to wake has come. An act that ends hands over to the next on the following tick.
    pub(super) fn advance(&mut self, id: SimId) {
        let catalogue = &self.catalogue.clone();
        if self[id].phase.kind == PhaseKind::Exit {
            self.vacate(id);
            self.begin(id, PhaseKind::Idle, 0, None);
        }
        self[id].wake = self.tick + 1;
        if !matches!(self[id].presence, Presence::Here | Presence::Working) {
            self[id].wake = Tick::MAX;
            return;
        }
        if self[id].act.is_none() {
            match self[id].queue.pop_front() {
                Some(order) => self.obey(id, order),
                None => self.decide(id),
            }
        }
        let Some(act) = &mut self[id].act else { return self.idle(id, catalogue) };
        if act.cause == Cause::Partner {
            return self.attend(id);
        }
        let (mut progress, tree) =
            (std::mem::take(&mut act.progress), &catalogue[act.choice.interaction].tree);
        let choice = act.choice;
        let status = tree.tick(&mut progress, &mut Performer { world: self, catalogue, id, choice });
        match (status, &mut self[id].act) {
            (_, None) => {}
            (Status::Running, Some(act)) => act.progress = progress,
            (Status::Success, _) => self.end(id, Ending::Done),
            (Status::Failure, _) => self.end(id, Ending::Failed),
        }
    }

    /// Once a minute, the brain may change its mind about what it chose.
    pub(super) fn reconsider(&mut self, id: SimId) {
        let is_own = |act: &Act| matches!(act.cause, Cause::Own | Cause::Job(_)) && !act.failing;
        if self[id].is_here() && self[id].act.as_ref().is_some_and(is_own) {
            self.decide(id);
        }
    }

    fn decide(&mut self, id: SimId) {
        let (roll, mut memory) = (self.roll(), std::mem::take(&mut self[id].brain));
        let decision = brain::think(self, &self[id], &mut memory, roll);
        self[id].brain = memory;
        match decision {
            Decision::Keep => {}
            Decision::Stop => self.end(id, Ending::Interrupted),
            Decision::Start(Offer { choice, job, berth, .. }) => {
                self.start(id, choice, job.map_or(Cause::Own, Cause::Job), berth);
            }
        }
    }

    /// An order that has stopped being possible while it waited is dropped.
    fn obey(&mut self, id: SimId, order: Choice) {
        match self.allows(&self[id], order) {
            Ok(()) => self.start(id, order, Cause::Order, None),
            Err(_) => self.think_of(id, order, true),
        }
    }

    /// Drops whatever the Sim was doing. A partner is called over at once if it can be, and else when it is free.
    pub(super) fn start(&mut self, id: SimId, choice: Choice, cause: Cause, claim: Option<Berth>) {
        self.end(id, Ending::Interrupted);
        self[id].act = Some(Act::new(choice, cause, self.tick, claim));
        self.rouse(id);
        self.think_of(id, choice, false);
        self.engage(id);
    }

    /// Whether the Sim has its partner's attention, now or already.
    pub(super) fn engage(&mut self, id: SimId) -> bool {
        let Some(Act { choice, cause, .. }) = self[id].act else { return false };
        let Some(other) = choice.target.sim() else { return false };
        if self.is_attending(other, id) {
            return true;
        }
        if !self.can_engage(&self[other], cause) {
            return false;
        }
        self.end(other, Ending::Interrupted);
        self[other].act =
            Some(Act::new(Choice { target: Target::Sim(id), ..choice }, Cause::Partner, self.tick, None));
        self.rouse(other);
        true
    }

    pub(super) fn is_attending(&self, id: SimId, leader: SimId) -> bool {
        self[id]
            .act
            .as_ref()
            .is_some_and(|act| act.cause == Cause::Partner && act.choice.target == Target::Sim(leader))
    }

    /// A partner gets up, and waits facing the other, who sets its phases from then on.
    fn attend(&mut self, id: SimId) {
        if self.rise(id) == Status::Running {
            return;
        }
        self[id].wake = Tick::MAX;
        if let Some(leader) = self[id].partner() {
            self[id].facing = facing(self[leader].position - self[id].position);
        }
    }

    /// Ends the act, if there is one, and with it the partner's. An act that is not carried through lets go of all
    /// that it held.
    pub(super) fn end(&mut self, id: SimId, ending: Ending) {
        let (catalogue, now) = (&self.catalogue.clone(), self.tick);
        let Some(act) = self[id].act.take() else { return };
        let sim = &mut self[id];
        sim.last_act = Some((act.choice, ending));
        sim.needs.iter_mut().for_each(|need| need.pace = 1.0);
        if &*sim.outfit != EVERYDAY {
            sim.outfit = EVERYDAY.into();
        }
        if act.cause != Cause::Partner {
            let record = sim.tally.acts.entry(act.choice.interaction).or_default();
            record.done += u32::from(ending == Ending::Done);
            record.ticks += now - act.since;
            (record.last, record.failed) = (now, ending == Ending::Failed);
        }
        if ending != Ending::Done {
            self.let_go(id);
        }
        self.rouse(id);
        let is_paired = |&other: &SimId| act.cause == Cause::Partner || self.is_attending(other, id);
        if let Some(other) =
            act.choice.target.sim().filter(is_paired).filter(|&other| self[other].partner() == Some(id))
        {
            self.end(other, if ending == Ending::Done { ending } else { Ending::Interrupted });
        }
        match act.cause {
            Cause::Job(job) => self.close_job(job, id, ending),
            Cause::Summons if ending != Ending::Interrupted => self.dismiss(id, act.choice),
            _ => {}
        }
        if ending == Ending::Done && act.cause != Cause::Partner {
            self.satisfy(id, &catalogue[act.choice.interaction], now - act.since, catalogue);
            self.quirk(id, catalogue);
        }
    }

    /// Stops what the body is doing, unless it is half-way into or out of a seat.
    pub(super) fn rouse(&mut self, id: SimId) {
        let (now, sim) = (self.tick, &mut self[id]);
        if matches!(sim.phase.kind, PhaseKind::Enter | PhaseKind::Exit) && sim.phase.end() > now {
            sim.wake = sim.phase.end();
        } else if sim.phase.kind == PhaseKind::Exit {
            sim.wake = now;
        } else {
            self.begin(id, PhaseKind::Idle, 0, None);
        }
    }

    /// Starts a phase, and sleeps to its end.
    pub(super) fn begin(&mut self, id: SimId, kind: PhaseKind, length: Tick, clip: Option<ClipName>) {
        let (start, sim) = (self.tick, &mut self[id]);
        sim.phase = Phase { kind, start, length, clip, asleep: false };
        sim.wake = start + length;
        sim.walk.path.clear();
    }

    fn idle(&mut self, id: SimId, catalogue: &Catalogue) {
        if self.rise(id) == Status::Running {
            return;
        }
        if self[id].phase.kind != PhaseKind::Idle || self[id].phase.end() <= self.tick {
            let is_urgent = |level: f32| level < catalogue.tuning.urgent.0;
            let needs = self[id].needs.iter().filter(|need| is_urgent(need.level));
            let complaints =
                needs.filter_map(|need| Some((need.motive, catalogue[need.motive].complaint.clone()?)));
            let complaint = self.draw(&complaints.collect::<Vec<_>>());
            if let Some((motive, _)) = complaint {
                self.think(id, Picture::Motive(motive), false);
            }
            let clip = complaint.map(|(_, clip)| clip).or_else(|| self.draw(&catalogue.tuning.idles));
            self.begin(id, PhaseKind::Idle, IDLE_TICKS, clip);
        }
        self[id].wake = self.tick + TICKS_PER_MINUTE;
    }

    /// Now and then a Sim shows its character or its emotion before going on.
    fn quirk(&mut self, id: SimId, catalogue: &Catalogue) {
        let sim = &self[id];
        if !sim.is_here() || !sim.queue.is_empty() || self.seat(sim).is_some() {
            return;
        }
        let own = sim.person.traits.iter().flat_map(|&id| &catalogue[id].idles);
        let clips: Vec<_> = own.chain(&catalogue[sim.emotion.state].idles).collect();
        if let Some(clip) = self.draw(&clips).filter(|_| self.roll() < catalogue.tuning.quirks.0) {
            self.vacate(id);
            self.begin(id, PhaseKind::Idle, QUIRK_TICKS, Some(clip.clone()));
        }
    }

    pub(super) fn think_of(&mut self, id: SimId, choice: Choice, thwarted: bool) {
        let object = choice.target.object().and_then(|object| self.lot.object(object));
        let object =
            object.map(|object| object.kind).filter(|&kind| self.catalogue[kind].form != Form::Vehicle);
        let motive =
            self.catalogue[choice.interaction].advertises.first().map(|&(motive, _)| Picture::Motive(motive));
        if let Some(picture) =
            choice.target.sim().map(Picture::Sim).or(object.map(Picture::Object)).or(motive)
        {
            self.think(id, picture, thwarted);
        }
    }

    pub(super) fn think(&mut self, id: SimId, picture: Picture, thwarted: bool) {
        self[id].thought =
            Some(Thought { picture, thwarted, since: self.tick, until: self.tick + THOUGHT_TICKS });
    }
}
