//! Commands: every change that comes from outside the world.

use akimbo_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::State;
use crate::act::{self, Ending, summons};
use crate::lot::build;
use crate::offer::job::{Job, JobId};
use crate::offer::{self, Refusal};
use crate::society::{beds, outing, visits};
use crate::{Build, Cause, Choice, Person, Sim, SimId, Target, Tick, Venue, brain};

/// The most orders that wait in one Sim's queue.
pub(crate) const QUEUE: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Joins the Sim's queue, and displaces what the Sim chose for itself. [`State::menu`] lists what can be ordered.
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
    /// Takes back the last change to the lot, with its price; or makes the last that was taken back again.
    Undo,
    Redo,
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

/// One that is refused changes nothing.
pub(super) fn carry_out(state: &mut State, command: &Command) -> Result<()> {
    match command {
        &Command::Order { sim, choice } => order(state, sim, choice)?,
        &Command::Cancel { sim, queued } => cancel(state, sim, queued)?,
        &Command::Post { choice, importance } => post(state, choice, importance)?,
        &Command::Withdraw(job) => {
            state.worker(job).into_iter().for_each(|id| act::end(state, id, Ending::Interrupted));
            state.jobs.retain(|other| other.id != job);
        }
        &Command::Autonomy(level) if (0.0..=1.0).contains(&level) => state.autonomy = level,
        Command::Autonomy(level) => {
            return Err(Error::new(format!("autonomy cannot be {level}"), "give a level from 0 to 1"));
        }
        &Command::Travel(to) => outing::travel(state, to)?,
        Command::Brain(settings) => brain::change(&mut state.brain, &mut state.sims, settings),
        Command::Build(change) => build::build(state, change)?,
        Command::Undo => build::undo(state)?,
        Command::Redo => build::redo(state)?,
        Command::MoveIn(person) => {
            let id = visits::move_in(state, (**person).clone())?;
            beds::share_out(state);
            let lack =
                if state[id].bed.is_none() && state.venue == Venue::Home { ", but has no bed" } else { "" };
            state.report("moving", Some(id), format!("{} has moved in{lack}", person.name));
        }
        &Command::MoveOut(id) => {
            let text = format!("{} has moved out", resident(state, id)?.name());
            visits::move_out(state, id);
            state.report("moving", Some(id), text);
        }
    }
    Ok(())
}

fn resident(state: &State, id: SimId) -> Result<&Sim> {
    let absent = || Error::new("that Sim is not one of the household", "choose one who lives here");
    state.residents().find(|sim| sim.id == id).ok_or_else(absent)
}

fn check_choice(state: &State, sim: &Sim, choice: Choice) -> Result<()> {
    let interaction = &state.catalogue[choice.interaction];
    let is_sound = interaction.menu && !matches!(choice.target, Target::Spot(point) if !point.is_finite());
    (if is_sound { offer::allows(state, sim, choice) } else { Err(Refusal::Absent) }).map_err(|refusal| {
        let cause = format!("{} cannot {}: {}", sim.name(), state.phrase(choice), refusal.words());
        Error::new(cause, "choose something else")
    })
}

fn order(state: &mut State, id: SimId, choice: Choice) -> Result<()> {
    let sim = resident(state, id)?;
    check_choice(state, sim, choice)?;
    if sim.queue.len() >= QUEUE {
        let cause = format!("{} already has {QUEUE} orders waiting", sim.name());
        return Err(Error::new(cause, "cancel one first"));
    }
    state.sims[id].queue.push_back(choice);
    match state[id].cause() {
        None => state.sims[id].interrupt(state.tick),
        Some(Cause::Own | Cause::Job(_) | Cause::Partner) => act::end(state, id, Ending::Interrupted),
        Some(Cause::Order | Cause::Summons | Cause::Neglect) => {}
    }
    Ok(())
}

/// Cancelling a summons lets the phone ring, or the bus leave.
fn cancel(state: &mut State, id: SimId, queued: Option<usize>) -> Result<()> {
    let sim = resident(state, id)?;
    match (queued, sim.cause().zip(sim.choice())) {
        (Some(index), _) => _ = state.sims[id].queue.remove(index),
        (None, Some((cause, _))) if cause == Cause::Neglect || !sim.is_here() => {
            return Err(Error::new(format!("{} cannot stop that", sim.name()), "wait until it is over"));
        }
        (None, Some((cause, choice))) => {
            act::end(state, id, Ending::Interrupted);
            if cause == Cause::Summons {
                summons::dismiss(&mut state.summons, id, choice);
            }
        }
        (None, None) => {}
    }
    Ok(())
}

fn post(state: &mut State, choice: Choice, importance: Option<f32>) -> Result<()> {
    let importance = importance.unwrap_or(state.catalogue.tuning.importance.0);
    if !(importance > 0.0 && importance.is_finite()) {
        return Err(Error::new(
            format!("a job's importance cannot be {importance}"),
            "give a number above 0",
        ));
    }
    if !state.is_postable(choice) {
        return Err(Error::new("that is for one Sim to decide, and is no job", "order the Sim to do it"));
    }
    let nobody = Err(Error::new("nobody lives here to do the job", "move a Sim in first"));
    state.residents().fold(nobody, |so_far, sim| so_far.or_else(|_| check_choice(state, sim, choice)))?;
    state.jobs.push(Job { id: JobId(state.next_job), choice, importance, failed: Vec::new() });
    state.next_job += 1;
    Ok(())
}
