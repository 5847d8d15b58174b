//! Offers: what objects, Sims and jobs advertise to one Sim, and what each is worth to it.
//!
//! score = Σ (amount × urgency) × personality × novelty × nearness

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::act::{Cause, Choice, Target};
use super::catalogue::{Id, InteractionId, MotiveId, Points};
use super::job::JobId;
use super::needs::polarity;
use super::place::{Among, Berth};
use super::sim::{FULL, Sim};
use super::time::{self, TICKS_PER_HOUR};
use super::world::World;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer {
    pub choice: Choice,
    /// A job's score is its importance, whatever the Sim feels.
    pub job: Option<JobId>,
    /// The sum of its amounts times their urgencies.
    pub need: f32,
    pub personality: f32,
    pub novelty: f32,
    /// By the straight line until [`World::locate`] has found the route, so that till then it is an upper bound.
    pub nearness: f32,
    pub berth: Option<Berth>,
}

/// Why a Sim cannot take an offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bar {
    /// The target is gone, or does not offer it.
    Absent,
    /// Its conditions do not hold.
    Locked,
    /// The Sim has just done it, or has just failed at it.
    Resting,
    /// Another Sim has the place, or the partner has something better to do.
    Busy,
    Unreachable,
}

impl Bar {
    pub fn words(self) -> &'static str {
        match self {
            Self::Absent => "it is not on offer",
            Self::Locked => "it is not for this Sim now",
            Self::Resting => "too soon after the last time",
            Self::Busy => "it is taken",
            Self::Unreachable => "there is no way there",
        }
    }
}

impl Offer {
    pub fn score(&self) -> f32 {
        self.need * self.personality * self.novelty * self.nearness
    }
}

/// What each row of the adverts is worth to one Sim, wherever it is offered.
struct Worth<'a> {
    rows: &'a [InteractionId],
    needs: &'a [f32],
    personalities: &'a [f32],
    /// For each interaction.
    novelties: &'a [f32],
}

impl Worth<'_> {
    #[inline(always)]
    fn offer(&self, rows: &Range<usize>, target: Target, nearness: f32, visit: &mut impl FnMut(Offer)) {
        let factors = self.needs[rows.clone()].iter().zip(&self.personalities[rows.clone()]);
        for (&interaction, (&need, &personality)) in self.rows[rows.clone()].iter().zip(factors) {
            let (choice, novelty) = (Choice { interaction, target }, self.novelties[interaction.index()]);
            visit(Offer { choice, job: None, need, personality, novelty, nearness, berth: None });
        }
    }
}

impl World {
    /// Guests take no orders, so they always look after themselves.
    pub(super) fn autonomy_of(&self, sim: &Sim) -> f32 {
        if sim.resident { self.autonomy } else { 1.0 }
    }

    /// What a point of a motive is worth to a Sim now; 0 if it has no such motive.
    pub fn urgency(&self, sim: &Sim, motive: MotiveId) -> f32 {
        let Some(level) = sim.level(motive) else { return 0.0 };
        let rules = &self.catalogue[motive];
        // A Sim with less autonomy is later to notice what its body needs, though never once that is desperate.
        let heedless =
            if rules.bodily { self.catalogue.tuning.heedless.at(self.autonomy_of(sim)) } else { 0.0 };
        let level = level + heedless * ((level + FULL) / (0.5 * FULL)).min(1.0);
        rules.urgency.as_ref().unwrap_or(&self.catalogue.tuning.leaning).at(level)
            * rules.by_mood.as_ref().map_or(1.0, |curve| curve.at(sim.mood))
            * rules.by_hour.as_ref().map_or(1.0, |curve| curve.at(time::hour(self.tick)))
    }

    /// What a point that is promised to a motive, and a point that is taken from it, multiply into a score. What goes
    /// against a trait or a situation repels however content that motive is; and a trait may turn the two round.
    pub fn weights(&self, sim: &Sim, motive: MotiveId) -> [f32; 2] {
        let (rules, urgency) = (&self.catalogue[motive], self.urgency(sim, motive));
        let is_leaning = rules.of_trait.is_some() || rules.is_lent();
        let aversion = if is_leaning { urgency.max(self.catalogue.tuning.aversion.0) } else { urgency };
        if polarity(sim, motive, &self.catalogue) > 0.0 { [urgency, aversion] } else { [-aversion, -urgency] }
    }

    /// What a choice promises each motive.
    pub fn advertised(&self, choice: Choice) -> impl Iterator<Item = (MotiveId, f32)> {
        self.catalogue[choice.interaction].promises(self.quality(choice.target))
    }

    pub(super) fn quality(&self, target: Target) -> f32 {
        target
            .object()
            .and_then(|id| self.lot.object(id))
            .map_or(1.0, |object| self.catalogue[object.kind].quality)
    }

    /// Every interaction that a target offers to anyone.
    pub fn interactions(&self, target: Target) -> Vec<InteractionId> {
        let catalogue = &*self.catalogue;
        match target {
            Target::Own => catalogue.solo_interactions(),
            Target::Sim(_) => catalogue.social_interactions(),
            Target::Spot(_) => vec![catalogue.tuning.go_here],
            Target::Object(id) => self
                .lot
                .object(id)
                .map_or_else(Vec::new, |object| catalogue[object.kind].interactions.clone()),
        }
    }

    /// What the player can order a Sim to do with a target.
    pub fn menu(&self, sim: &Sim, target: Target) -> Vec<Choice> {
        let target = if target == Target::Sim(sim.id) { Target::Own } else { target };
        let choices = self.interactions(target).into_iter().map(|interaction| Choice { interaction, target });
        choices
            .filter(|&choice| self.catalogue[choice.interaction].menu && self.allows(sim, choice).is_ok())
            .collect()
    }

    /// Whether the target is there and offers it, and its conditions hold.
    pub fn allows(&self, sim: &Sim, choice: Choice) -> Result<(), Bar> {
        let is_there =
            choice.target.sim().is_none_or(|id| id != sim.id && self.sim(id).is_some_and(Sim::is_here));
        if !is_there || !self.interactions(choice.target).contains(&choice.interaction) {
            return Err(Bar::Absent);
        }
        let interaction = &self.catalogue[choice.interaction];
        let is_open = self.holds(&interaction.when, sim, choice.target)
            && self.can_take_turns(interaction, sim, choice.target, true);
        is_open.then_some(()).ok_or(Bar::Locked)
    }

    /// Whether another Sim, acting for this `cause`, may take this one from what it is doing.
    pub(super) fn can_engage(&self, sim: &Sim, cause: Cause) -> bool {
        let is_needy = || {
            let urgent = self.catalogue.tuning.urgent.0;
            sim.needs.iter().any(|need| self.catalogue[need.motive].bodily && need.level < urgent * 0.5)
        };
        sim.is_here()
            && match (cause, &sim.act) {
                (Cause::Summons, act) => {
                    act.as_ref().is_none_or(|act| !matches!(act.cause, Cause::Summons | Cause::Neglect))
                }
                (_, Some(act))
                    if act.cause != Cause::Own || !self.catalogue[act.choice.interaction].casual =>
                {
                    false
                }
                _ => sim.queue.is_empty() && (cause == Cause::Order || !is_needy()),
            }
    }

    /// Calls `visit` with every offer that a Sim might choose unbidden, unlocated, and then with the jobs.
    pub fn survey(&self, sim: &Sim, mut visit: impl FnMut(Offer)) {
        let (tuning, adverts) = (&self.catalogue.tuning, &self.catalogue.adverts);
        let count = adverts.rows.len();
        let mut columns = vec![1.0; 2 * count + adverts.is_pastime.len()];
        let (needs, rest) = columns.split_at_mut(count);
        let (personalities, novelties) = rest.split_at_mut(count);
        needs.fill(0.0);
        sim.needs
            .iter()
            .for_each(|need| adverts.add_worth(need.motive, self.weights(sim, need.motive), needs));
        adverts.suit(&sim.person.personality, tuning.personality.0, personalities);
        // Pastimes pall for a while; what serves the body never does.
        for (id, record) in sim.tally.acts.iter().filter(|(id, _)| adverts.is_pastime[id.index()]) {
            novelties[id.index()] =
                tuning.novelty.at((self.tick - record.last) as f32 / TICKS_PER_HOUR as f32);
        }

        let worth = Worth { rows: &adverts.rows, needs, personalities, novelties };
        worth.offer(&adverts.own, Target::Own, tuning.nearness.at(0.0), &mut visit);
        let mut nearness = [[0.0; Points::LANES]; 8];
        for objects in self.lot.objects().chunks(nearness.as_flattened().len()) {
            for (metres, object) in nearness.as_flattened_mut().iter_mut().zip(objects) {
                let slack = adverts.kinds[object.kind.index()].1;
                *metres = (object.position.distance(sim.position) - slack).max(0.0);
            }
            tuning.nearness.at_each(&mut nearness[..objects.len().div_ceil(Points::LANES)]);
            for (object, &nearness) in objects.iter().zip(nearness.as_flattened()) {
                let rows = &adverts.kinds[object.kind.index()].0;
                worth.offer(rows, Target::Object(object.id), nearness, &mut visit);
            }
        }
        for other in self.present().filter(|other| other.id != sim.id) {
            let metres = (other.position.distance(sim.position) - 1.5).max(0.0);
            worth.offer(&adverts.social, Target::Sim(other.id), tuning.nearness.at(metres), &mut visit);
        }
        for job in self.jobs.iter().filter(|_| sim.resident) {
            let (choice, need) = (job.choice, job.importance);
            visit(Offer {
                choice,
                job: Some(job.id),
                need,
                personality: 1.0,
                novelty: 1.0,
                nearness: 1.0,
                berth: None,
            });
        }
    }

    /// Checks that an offer can be taken now, and finds its place and its true nearness. A job is taken on trust:
    /// if its place cannot be reached, its tree fails and says so.
    pub fn locate(&self, sim: &Sim, offer: Offer) -> Result<Offer, Bar> {
        let (choice, tuning) = (offer.choice, &self.catalogue.tuning);
        let interaction = &self.catalogue[choice.interaction];
        if !self.holds(&interaction.when, sim, choice.target)
            || !self.can_take_turns(interaction, sim, choice.target, false)
        {
            return Err(Bar::Locked);
        }
        if let Some(job) = offer.job {
            return self.is_open_to(job, sim.id).then_some(offer).ok_or(Bar::Busy);
        }
        let record = sim.tally.acts.get(&choice.interaction);
        if record.is_some_and(|record| {
            self.tick - record.last < if record.failed { tuning.shun.0 } else { interaction.rest.0 }
        }) {
            return Err(Bar::Resting);
        }
        if choice.target.sim().is_some_and(|other| !self.can_engage(&self[other], Cause::Own)) {
            return Err(Bar::Busy);
        }
        let berth = self.approach(sim, choice, Among::Free).ok_or(Bar::Busy)?;
        Ok(Offer { nearness: tuning.nearness.at(berth.metres), berth: Some(berth), ..offer })
    }

    /// The best offers that pass `filter`, can be taken now and score above 0, located, best first. There are at most
    /// `count`, and none under `within` times the best. No more than two are of one interaction, so that a row of
    /// chairs does not crowd out everything else.
    pub fn best_offers(
        &self,
        sim: &Sim,
        count: usize,
        within: f32,
        filter: impl Fn(&Offer) -> bool,
    ) -> Vec<Offer> {
        let mut hopes = Vec::new();
        self.survey(sim, |offer| hopes.extend((offer.score() > 0.0 && filter(&offer)).then_some(offer)));
        // Few are looked at, so a heap beats a sort. The bits of positive numbers are in their order.
        let ranks = hopes.iter().enumerate().map(|(index, hope)| (hope.score().to_bits(), Reverse(index)));
        let mut ranks: BinaryHeap<_> = ranks.collect();
        let mut best: Vec<Offer> = Vec::new();
        while let Some((_, Reverse(index))) = ranks.pop() {
            let hope = hopes[index];
            let score = |rank: usize| best.get(rank).map_or(0.0, Offer::score);
            if hope.score() < score(0) * within || hope.score() <= score(count.saturating_sub(1)) {
                break;
            }
            let Some(offer) = self.locate(sim, hope).ok().filter(&filter) else { continue };
            best.insert(best.partition_point(|other| other.score() >= offer.score()), offer);
            let alike =
                (0..best.len()).filter(|&rank| best[rank].choice.interaction == offer.choice.interaction);
            if let Some(third) = { alike }.nth(2) {
                best.remove(third);
            }
            best.truncate(count);
        }
        let floor = best.first().map_or(0.0, Offer::score) * within;
        best.retain(|offer| offer.score() >= floor);
        best
    }
}
