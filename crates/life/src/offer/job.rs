//! Jobs: work that the player posts at a place, for whichever Sim has nothing more pressing.

use serde::{Deserialize, Serialize};

use crate::act::Ending;
use crate::{Choice, Sim, SimId, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct JobId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub id: JobId,
    pub choice: Choice,
    /// Its score, which needs compete with.
    pub importance: f32,
    /// Those who tried and could not. A slimmer Sim may yet get there.
    pub failed: Vec<SimId>,
}

impl State {
    /// Whether it could be a job for anyone. A turn of one Sim's own story, or a claim to a bed, cannot.
    pub fn is_postable(&self, choice: Choice) -> bool {
        let interaction = &self.catalogue[choice.interaction];
        interaction.turns.is_empty() && !interaction.claims
    }
}

pub(super) fn is_open_to(state: &State, id: JobId, sim: &Sim) -> bool {
    let suits = |job: &Job| {
        job.id == id && !job.failed.contains(&sim.id) && super::allows(state, sim, job.choice).is_ok()
    };
    state.worker(id).is_none() && state.jobs.iter().any(suits)
}

/// An interrupted job stays posted. A failed one is withdrawn once nobody is left to try it.
pub(crate) fn close(state: &mut State, id: JobId, worker: SimId, ending: Ending) {
    let Some(index) = state.jobs.iter().position(|job| job.id == id) else { return };
    let choice = state.jobs[index].choice;
    if ending == Ending::Failed {
        state.jobs[index].failed.push(worker);
        state.report(
            "job",
            Some(worker),
            format!("{} could not {}", state[worker].name(), state.phrase(choice)),
        );
    }
    let is_gone = choice.target.object().is_some_and(|object| state.lot.object(object).is_none());
    let is_hopeless = ending == Ending::Failed && !state.residents().any(|sim| is_open_to(state, id, sim));
    if ending == Ending::Done || is_gone || is_hopeless {
        state.jobs.remove(index);
    }
}
