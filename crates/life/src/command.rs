//! Commands: every change that comes from outside the world.

use akimbo_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::act::{Cause, Choice, Ending, Target};
use super::brain;
use super::build::Build;
use super::job::{Job, JobId};
use super::offer::Bar;
use super::outing::Venue;
use super::person::Person;
use super::sim::{Presence, Sim, SimId};
use super::time::Tick;
use super::world::World;

/// The most orders that wait in one Sim's queue.
pub(crate) const QUEUE: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Joins the Sim's queue, and displaces what the Sim chose for itself. [`World::menu`] lists what can be ordered.
    Order {
        sim: SimId,
        choice: Choice,
    },
    /// Cancels the order at this place in the queue, or with `None` the present act.
    Cancel {
        sim: SimId,
        queued: Option<usize>,
    },
    /// Without an importance, it has the tuning's.
    Post {
        choice: Choice,
        importance: Option<f32>,
    },
    Withdraw(JobId),
    /// From 0, off, to 1, full.
    Autonomy(f32),
    Brain(brain::Settings),
    Build(Build),
    MoveIn(Box<Person>),
    /// The Sim becomes a neighbour.
    MoveOut(SimId),
    /// The household goes to another lot.
    Travel(Venue),
}

/// A command, and the tick after which it was given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamped {
    pub tick: Tick,
    pub command: Command,
}

impl World {
    /// Carries out a command now and adds it to the history; or refuses it, and changes nothing.
    pub fn apply(&mut self, command: Command) -> Result<()> {
        match &command {
            &Command::Order { sim, choice } => self.order(sim, choice)?,
            &Command::Cancel { sim, queued } => self.cancel(sim, queued)?,
            &Command::Post { choice, importance } => self.post(choice, importance)?,
            &Command::Withdraw(job) => {
                self.worker(job).into_iter().for_each(|id| self.end(id, Ending::Interrupted));
                self.jobs.retain(|other| other.id != job);
            }
            &Command::Autonomy(level) if (0.0..=1.0).contains(&level) => self.autonomy = level,
            Command::Autonomy(level) => {
                return Err(Error::new(format!("autonomy cannot be {level}"), "give a level from 0 to 1"));
            }
            &Command::Travel(to) => self.travel(to)?,
            Command::Brain(settings) => self.change_brain(settings.clone()),
            Command::Build(build) => self.build(build)?,
            Command::MoveIn(person) => {
                let id = self.move_in((**person).clone())?;
                self.report(Some(id), format!("{} has moved in", person.name));
            }
            &Command::MoveOut(id) => {
                let text = format!("{} has moved out", self.resident(id)?.name());
                self.depart(id, Presence::Elsewhere);
                self[id].resident = false;
                self.register(id);
                self.report(Some(id), text);
            }
        }
        let tick = self.tick;
        self.history.push(Stamped { tick, command });
        Ok(())
    }

    fn resident(&self, id: SimId) -> Result<&Sim> {
        let absent = || Error::new("that Sim is not one of the household", "choose one who lives here");
        self.residents().find(|sim| sim.id == id).ok_or_else(absent)
    }

    fn check_choice(&self, sim: &Sim, choice: Choice) -> Result<()> {
        let interaction = &self.catalogue[choice.interaction];
        let is_sound =
            interaction.menu && !matches!(choice.target, Target::Spot(point) if !point.is_finite());
        (if is_sound { self.allows(sim, choice) } else { Err(Bar::Absent) }).map_err(|bar| {
            Error::new(
                format!("{} cannot \"{}\": {}", sim.name(), interaction.label, bar.words()),
                "choose something else",
            )
        })
    }

    fn order(&mut self, id: SimId, choice: Choice) -> Result<()> {
        let sim = self.resident(id)?;
        self.check_choice(sim, choice)?;
        if sim.queue.len() >= QUEUE {
            return Err(Error::new(
                format!("{} already has {QUEUE} orders waiting", sim.name()),
                "cancel one first",
            ));
        }
        self[id].queue.push_back(choice);
        match self[id].act.as_ref().map(|act| act.cause) {
            None => self.rouse(id),
            Some(Cause::Own | Cause::Job(_) | Cause::Partner) => self.end(id, Ending::Interrupted),
            Some(Cause::Order | Cause::Summons | Cause::Neglect) => {}
        }
        Ok(())
    }

    /// Cancelling a summons lets the phone ring, or the bus leave.
    fn cancel(&mut self, id: SimId, queued: Option<usize>) -> Result<()> {
        let sim = self.resident(id)?;
        match (queued, sim.act.as_ref().map(|act| (act.cause, act.choice))) {
            (Some(index), _) => _ = self[id].queue.remove(index),
            (None, Some((cause, _))) if cause == Cause::Neglect || !sim.is_here() => {
                return Err(Error::new(format!("{} cannot stop that", sim.name()), "wait until it is over"));
            }
            (None, Some((cause, choice))) => {
                self.end(id, Ending::Interrupted);
                if cause == Cause::Summons {
                    self.dismiss(id, choice);
                }
            }
            (None, None) => {}
        }
        Ok(())
    }

    fn post(&mut self, choice: Choice, importance: Option<f32>) -> Result<()> {
        let importance = importance.unwrap_or(self.catalogue.tuning.importance.0);
        if !(importance > 0.0 && importance.is_finite()) {
            return Err(Error::new(
                format!("a job's importance cannot be {importance}"),
                "give a number above 0",
            ));
        }
        let nobody = Err(Error::new("nobody lives here to do the job", "move a Sim in first"));
        self.residents().fold(nobody, |so_far, sim| so_far.or_else(|_| self.check_choice(sim, choice)))?;
        let id = JobId(self.next_job);
        self.next_job += 1;
        self.jobs.push(Job { id, choice, importance, failed: Vec::new() });
        Ok(())
    }
}
