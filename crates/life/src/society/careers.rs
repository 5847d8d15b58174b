//! Getting on at work: each day adds to a Sim's standing, and with enough skill that brings a promotion.

use serde::{Deserialize, Serialize};

use super::work::is_working_hour;
use crate::sim::{FULL, feelings, skills};
use crate::time::TICKS_PER_MINUTE;
use crate::town::Post;
use crate::{Age, Sim, SimId, State};

/// What is left of the standing of one who is passed over.
const SETBACK: f32 = 30.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// From 0 to 100, at which the Sim is up for promotion.
    pub points: f32,
    /// The share of today's shift that it was there for.
    pub(super) attended: f32,
    /// The minutes and the mood of its tally, when its last shift ended.
    mark: (u32, f64),
}

impl State {
    /// The level of its career's skill that a Sim needs for the next rank; None if there is none.
    pub fn skill_for_promotion(&self, sim: &Sim) -> Option<f32> {
        let (tuning, post) = (&self.catalogue.tuning, self.town[sim.citizen].post?);
        let can_rise = sim.person.age == Age::Adult && usize::from(post.rank) + 1 < tuning.town.ranks.len();
        can_rise.then(|| {
            self.catalogue[post.career].skill.map_or(0.0, |_| tuning.progress.needs.at(post.rank.into()))
        })
    }

    /// What a Sim's rank multiplies its pay by.
    pub(crate) fn seniority(&self, sim: &Sim) -> f32 {
        self.town[sim.citizen]
            .post
            .map_or(1.0, |post| self.catalogue.tuning.progress.pay.at(post.rank.into()))
    }
}

/// A minute after a shift has ended, when the Sim is back.
pub(crate) fn close_day(state: &mut State, id: SimId) {
    let Some(Post { career, .. }) = state.town[state[id].citizen].post.filter(|_| state[id].resident) else {
        return;
    };
    let was_working =
        |minutes: u32| is_working_hour(&state.catalogue[career], state.tick - minutes * TICKS_PER_MINUTE);
    if !was_working(2) || was_working(1) {
        return;
    }
    let catalogue = state.catalogue.clone();
    let (career, rules, sim) = (&catalogue[career], &catalogue.tuning.progress, &mut state.sims[id]);
    let attended = if career.ride.is_some() { std::mem::take(&mut sim.standing.attended) } else { 1.0 };
    let (minutes, mood) = std::mem::replace(&mut sim.standing.mark, (sim.tally.minutes, sim.tally.mood));
    let mood = (sim.tally.mood - mood) / f64::from(sim.tally.minutes.saturating_sub(minutes).max(1));
    sim.standing.points = (sim.standing.points + attended * rules.standing.at(mood as f32)).clamp(0.0, FULL);
    career
        .skill
        .into_iter()
        .for_each(|skill| skills::practise(state, id, skill, attended * rules.on_the_job.0));
    let skill = career.skill.map_or(0.0, |skill| state[id].skill(skill));
    let spare = state.skill_for_promotion(&state[id]).map(|needed| skill - needed);
    if let Some(spare) = spare.filter(|&spare| spare >= 0.0 && state[id].standing.points >= FULL) {
        let is_promoted = state.random.roll() < rules.chance.at(spare);
        state.sims[id].standing.points = if is_promoted { 0.0 } else { SETBACK };
        feelings::feel(state, id, if is_promoted { rules.promoted } else { rules.passed_over }, None);
        let text = match state.town[state.sims[id].citizen].post.as_mut().filter(|_| is_promoted) {
            Some(post) => {
                post.rank += 1;
                format!("{} has been promoted to {}", state.sims[id].name(), post.title(&catalogue))
            }
            None => format!("{} was passed over for promotion", state.sims[id].name()),
        };
        state.report("career", Some(id), text);
    }
}
