//! Acts that several Sims do side by side, each running its own tree: a game for two, or a meal for all.

use akimbo_mind::tree::Status;

use super::{Cause, Choice, Target, start};
use crate::catalogue::InteractionId;
use crate::offer::{self, Offer, autonomy_of};
use crate::place::{Among, Finder};
use crate::time::TICKS_PER_MINUTE;
use crate::{PhaseKind, Sim, SimId, State, Tick};

/// How long one who is in its place waits for the other.
const PATIENCE: Tick = 40 * TICKS_PER_MINUTE;
/// A Sim turns down one whom it likes less than this.
const DISLIKED: f32 = -10.0;

/// The others who have made the same choice.
pub(crate) fn fellows<'a>(state: &'a State, sim: &'a Sim, choice: Choice) -> impl Iterator<Item = &'a Sim> {
    state.present().filter(move |other| {
        other.id != sim.id && other.act.as_ref().is_some_and(|act| act.choice == choice && !act.failing)
    })
}

/// Whom a Sim would ask along: the best liked of those who are free and willing.
pub(crate) fn playmate(state: &State, sim: &Sim, choice: Choice, cause: Cause) -> Option<SimId> {
    let will_come = |other: &&Sim| {
        other.id != sim.id
            && offer::can_engage(other, cause, &state.catalogue)
            && state.liking(other, sim.id) >= DISLIKED
            && offer::allows(state, other, choice).is_ok()
            && Finder { view: state.view(), sims: &state.sims, sim: other, among: Among::All }
                .target(choice)
                .is_some()
    };
    let liking = |other: &Sim| state.liking(sim, other.id);
    state.present().filter(will_come).max_by(|a, b| liking(a).total_cmp(&liking(b))).map(|other| other.id)
}

/// Starts a playmate on the Sim's act, if that takes two and has only one.
pub(super) fn ask_along(state: &mut State, id: SimId) {
    let Some((choice, cause)) = state[id].choice().zip(state[id].cause()) else { return };
    if state.catalogue[choice.interaction].partnered && fellows(state, &state[id], choice).next().is_none() {
        playmate(state, &state[id], choice, cause)
            .into_iter()
            .for_each(|other| invite(state, other, choice, id));
    }
}

fn invite(state: &mut State, id: SimId, choice: Choice, by: SimId) {
    start(state, id, choice, Cause::Own, None);
    state.sims[id].act.iter_mut().for_each(|act| act.asked_by = Some(by));
}

/// Waits until a fellow is in its place too.
pub(super) fn meet(state: &mut State, id: SimId, choice: Choice, is_new: bool) -> Status {
    let now = state.tick;
    if is_new {
        state.sims[id].stop(now);
    }
    ask_along(state, id);
    let is_ready =
        |other: &Sim| other.focus == choice.target.object() && other.phase.kind != PhaseKind::Enter;
    if fellows(state, &state[id], choice).any(is_ready) {
        return Status::Success;
    }
    state.sims[id].wake = now + 2;
    if now - state[id].phase.start < PATIENCE { Status::Running } else { Status::Failure }
}

/// Those who are at a pastime of their own choosing, or at nothing, come if they may and there is a place for them.
pub(super) fn call(state: &mut State, by: SimId, interaction: InteractionId) {
    let offers =
        |object: &&crate::lot::Object| state.catalogue[object.kind].interactions.contains(&interaction);
    let metres = |object: &crate::lot::Object| object.position.distance(state[by].position);
    let nearest = state.lot.objects().iter().filter(offers).min_by(|a, b| metres(a).total_cmp(&metres(b)));
    let Some(choice) = nearest.map(|object| Choice { interaction, target: Target::Object(object.id) }) else {
        return;
    };
    for id in state.sims.select(|other| other.id != by && other.queue.is_empty() && !other.phase.asleep) {
        let sim = &state[id];
        let leader = state.leader(sim);
        let is_free =
            matches!(leader.cause(), None | Some(Cause::Own)) && !sim.is_serving_its_body(&state.catalogue);
        if is_free && autonomy_of(state, sim) > 0.0 && offer::locate(state, sim, Offer::bare(choice)).is_ok()
        {
            invite(state, id, choice, by);
        }
    }
}
