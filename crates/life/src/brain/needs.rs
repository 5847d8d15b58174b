//! The four brains of `think` in a house. They choose the need; the offers say how it is served.

use akimbo_core::Result;
use akimbo_mind::plan::{Action, Facts};
use akimbo_mind::tree::Status;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Decision, Memory, utility};
use crate::State;
use crate::act::{Choice, Ending, Target};
use crate::catalogue::{Catalogue, Leaf, MotiveId};
use crate::lot::ObjectId;
use crate::offer::{Offer, allows, locate};
use crate::place::heading;
use crate::sim::{FULL, PhaseKind, Sim};
use crate::think::goap::{Problem, Step};
use crate::think::{Design, Drive, Situation};
use crate::time::{SECONDS_PER_TICK, Tick};

/// A need is served by offers that give at least this share of what the best one gives.
const WORTHWHILE: f32 = 0.3;
/// The most offers that a plan chooses among.
const WAYS: usize = 4;
/// The chance that a Sim with nothing to do strolls somewhere in a minute, and how many metres.
const RESTLESSNESS: f32 = 0.2;
const STROLL: f32 = 3.0;

/// A step of a plan. An act both walks to its place and uses it, so it spans the two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum HouseAction {
    Go(ObjectId),
    Use(Choice),
}

/// A Sim's world, as its brain meets it.
pub struct House<'a> {
    state: &'a State,
    sim: &'a Sim,
    design: &'a Design,
    motives: &'a [MotiveId],
}

pub(crate) fn motive(drive: &Drive, catalogue: &Catalogue) -> Result<MotiveId> {
    catalogue.id(drive.motive.as_ref().unwrap_or(&drive.name))
}

/// A need of 0 is a full motive, and one of 100 an empty one.
pub(crate) fn to_motive(need: f32) -> f32 {
    FULL - 2.0 * need
}

impl HouseAction {
    fn is_part_of(self, act: Choice) -> bool {
        self == Self::Use(act) || act.target.object().map(Self::Go) == Some(self)
    }
}

impl<'a> House<'a> {
    /// There is none while the house's own brain is in charge.
    pub fn new(state: &'a State, sim: &'a Sim) -> Option<Self> {
        let design = state.brain.design.as_deref()?;
        let motives = &state.brain.motives[..];
        (motives.len() == design.curves.len()).then_some(Self { state, sim, design, motives })
    }

    pub(super) fn think(&self, memory: &mut Memory, roll: f32) -> Decision {
        let (state, sim) = (self.state, self.sim);
        memory.needs.think(self.design, self, state.tick);
        let doing = sim.choice();
        let serving = memory.serving.take().filter(|&(_, choice)| Some(choice) == doing);
        let Some(need) = memory.needs.task else {
            return if serving.is_some() { Decision::Stop } else { self.pass_the_time(memory, roll) };
        };
        let mut steps = memory.needs.course.iter().flat_map(|course| &course.steps);
        let planned =
            steps.find_map(|step| if let HouseAction::Use(choice) = step.deed { Some(choice) } else { None });
        let is_under_way = |(motive, choice)| {
            motive == self.motives[need] && planned.is_none_or(|planned| planned == choice)
        };
        if serving.is_some_and(is_under_way) {
            memory.serving = serving;
            return Decision::Keep;
        }
        let offer = match planned {
            Some(choice) => locate(state, sim, Offer::bare(choice)).ok(),
            None => self.ways(need, 1).pop(),
        };
        memory.serving = offer.map(|offer| (self.motives[need], offer.choice));
        if offer.is_none() && planned.is_none() {
            memory.needs.thwart(state.tick);
        }
        offer.map_or(if serving.is_some() { Decision::Stop } else { Decision::Keep }, Decision::Start)
    }

    /// With no need pressing, the house's own brain picks among what serves none of the needs; or the Sim strolls.
    fn pass_the_time(&self, memory: &mut Memory, roll: f32) -> Decision {
        let (state, sim) = (self.state, self.sim);
        if sim.act.is_some() {
            return Decision::Keep;
        }
        if sim.needs.len() > self.motives.len() {
            let is_pastime =
                |offer: &Offer| (0..self.motives.len()).all(|need| self.promise(offer.choice, need) <= 0.0);
            return utility::think(state, sim, &mut memory.utility, roll, is_pastime);
        }
        let to: Vec2 = sim.position + heading(roll / RESTLESSNESS * std::f32::consts::TAU) * STROLL;
        let spot = state.layout.mesh(sim.person.physique.radius).nearest(to).filter(|_| roll < RESTLESSNESS);
        let stroll = |spot| {
            Offer::bare(Choice { interaction: state.catalogue.tuning.go_here, target: Target::Spot(spot) })
        };
        spot.map(stroll).map_or(Decision::Keep, Decision::Start)
    }

    fn promise(&self, choice: Choice, need: usize) -> f32 {
        let promises = self.state.advertised(choice).filter(|&(motive, _)| motive == self.motives[need]);
        promises.map(|(_, amount)| amount).sum()
    }

    /// Every worthwhile offer for a need, taken or not, with the most generous and nearest first.
    fn offers(&self, need: usize) -> Vec<Offer> {
        let mut offers = Vec::new();
        self.state.survey(self.sim, |offer| {
            let promise = self.promise(offer.choice, need);
            if promise > 0.0 && offer.job.is_none() && allows(self.state, self.sim, offer.choice).is_ok() {
                offers.push(Offer { need: promise, ..offer });
            }
        });
        let least = offers.iter().map(|offer| offer.need).fold(0.0, f32::max) * WORTHWHILE;
        offers.retain(|offer| offer.need >= least);
        offers.sort_by(|a, b| b.score().total_cmp(&a.score()));
        offers
    }

    /// The first few that can be taken now.
    fn ways(&self, need: usize, count: usize) -> Vec<Offer> {
        let located =
            self.offers(need).into_iter().filter_map(|offer| locate(self.state, self.sim, offer).ok());
        located.take(count).collect()
    }

    /// With every offer, whether or not it can be taken now.
    pub fn whole_problem(&self, need: usize) -> Problem<HouseAction> {
        self.problem_of(need, &self.offers(need)[..])
    }

    /// Costs are in ticks: of walking, and of using a thing for as long as it takes to meet the need.
    fn problem_of(&self, need: usize, offers: &[Offer]) -> Problem<HouseAction> {
        const MET: u64 = 1;
        let (state, mut steps) = (self.state, Vec::new());
        let lack = to_motive(self.design.settings.stop(need)) - to_motive(self.level(need));
        let mut places = Vec::new();
        for offer in offers.iter().take(u64::BITS as usize - 1) {
            let (choice, interaction) = (offer.choice, &state.catalogue[offer.choice.interaction]);
            let object = choice.target.object().and_then(|object| state.lot.object(object));
            let known = places.iter().position(|&place| place == choice.target);
            let there = if object.is_some() { 2 << known.unwrap_or(places.len()) } else { 0 };
            if let Some(object) = object.filter(|_| known.is_none()) {
                places.push(choice.target);
                let metres = offer.approach.map_or(0.0, |approach| approach.metres);
                let walk = (metres / self.sim.person.physique.speed / SECONDS_PER_TICK) as u32;
                steps.push(Step {
                    label: format!("Go to the {}", state.catalogue[object.kind].label.to_lowercase()),
                    action: Action::new(Facts::ANY, Facts::on(there).and(Facts::off(!MET)), walk),
                    deed: HouseAction::Go(object.id),
                });
            }
            let plays = interaction
                .leaves()
                .filter_map(|leaf| if let Leaf::Play(play) = leaf { Some(play) } else { None });
            let length: Tick = plays.clone().map(|play| play.length).sum();
            let given: f32 = plays.filter_map(|play| play.gives.get(self.motives[need])).sum();
            let cost =
                (length as f32 * (lack / if given > 0.0 { given } else { offer.need }).max(1.0)) as u32;
            let action = Action::new(Facts::on(there), Facts::on(MET), cost);
            steps.push(Step { label: interaction.label.clone(), action, deed: HouseAction::Use(choice) });
        }
        Problem { start: 0, goal: Facts::on(MET), steps }
    }
}

impl Situation for House<'_> {
    type Action = HouseAction;

    fn level(&self, need: usize) -> f32 {
        self.sim.level(self.motives[need]).map_or(0.0, |level| (FULL - level) / 2.0)
    }

    /// The dead are not asked.
    fn is_alive(&self) -> bool {
        true
    }

    fn can_serve(&self, need: usize) -> bool {
        !self.ways(need, 1).is_empty()
    }

    fn problem(&self, need: usize) -> Problem<HouseAction> {
        self.problem_of(need, &self.ways(need, WAYS))
    }

    fn progress(&self, deed: &HouseAction) -> Status {
        let is_doing = self.sim.act.as_ref().is_some_and(|act| deed.is_part_of(act.choice));
        let has_arrived = matches!(self.sim.phase.kind, PhaseKind::Enter | PhaseKind::Play);
        let is_done = |(act, ending)| deed.is_part_of(act) && ending == Ending::Done;
        match deed {
            HouseAction::Go(_) if is_doing && has_arrived => Status::Success,
            _ if is_doing => Status::Running,
            _ => self.sim.last_act.is_some_and(is_done).into(),
        }
    }
}
