//! Jobs: work that the player posts at a place, for whichever Sim has nothing more pressing.

use serde::{Deserialize, Serialize};

use super::act::{Cause, Choice, Ending};
use super::sim::{Sim, SimId};
use super::world::World;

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

impl World {
    pub fn job_of(&self, sim: &Sim) -> Option<&Job> {
        let cause = sim.act.as_ref()?.cause;
        self.jobs.iter().find(|job| cause == Cause::Job(job.id))
    }

    pub fn worker(&self, job: JobId) -> Option<SimId> {
        self.present()
            .find(|sim| sim.act.as_ref().is_some_and(|act| act.cause == Cause::Job(job)))
            .map(|sim| sim.id)
    }

    pub(super) fn is_open_to(&self, id: JobId, sim: SimId) -> bool {
        let suits = |job: &Job| {
            job.id == id && !job.failed.contains(&sim) && self.allows(&self[sim], job.choice).is_ok()
        };
        self.worker(id).is_none() && self.jobs.iter().any(suits)
    }

    /// An interrupted job stays posted. A failed one is withdrawn once nobody is left to try it.
    pub(super) fn close_job(&mut self, id: JobId, worker: SimId, ending: Ending) {
        let Some(index) = self.jobs.iter().position(|job| job.id == id) else { return };
        let choice = self.jobs[index].choice;
        if ending == Ending::Failed {
            self.jobs[index].failed.push(worker);
            let text = format!(
                "{} could not do the job: {}",
                self[worker].name(),
                self.catalogue[choice.interaction].label
            );
            self.report(Some(worker), text);
        }
        let is_gone = choice.target.object().is_some_and(|object| self.lot.object(object).is_none());
        let is_hopeless =
            ending == Ending::Failed && !self.residents().any(|sim| self.is_open_to(id, sim.id));
        if ending == Ending::Done || is_gone || is_hopeless {
            self.jobs.remove(index);
        }
    }
}
