//! A small room is one Sim's while it does something private there. Others stay out, or leave.

use serde::{Deserialize, Serialize};

use crate::act::{self, Cause};
use crate::layout::RoomId;
use crate::lot::LotView;
use crate::sim::{PhaseKind, Sims, feelings};
use crate::time::TICKS_PER_MINUTE;
use crate::{Choice, ObjectId, Sim, SimId, State, Target};

/// Metres short of a closed room at which one whose way only leads through it stops.
const SHORT: f32 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Retreat {
    pub object: ObjectId,
    /// It has changed for the act, and changes back before it goes anywhere.
    pub is_undressed: bool,
    is_disturbed: bool,
}

impl Retreat {
    pub fn to(object: ObjectId) -> Self {
        Self { object, is_undressed: false, is_disturbed: false }
    }
}

impl LotView<'_> {
    /// The room of an object, if one Sim can keep that to itself.
    pub fn bathroom_of(self, object: ObjectId) -> Option<RoomId> {
        self.layout.bathroom(self.lot.object(object)?.position)
    }

    /// The rooms that others have to themselves, or are on their way to.
    pub fn closed_rooms(self, sims: &Sims, to: SimId) -> impl Iterator<Item = RoomId> {
        let wanted = move |other: &Sim| {
            let choice = other.choice().filter(|choice| self.catalogue[choice.interaction].private);
            let bound = choice.and_then(|choice| choice.target.object());
            [
                other.retreat.map(|retreat| retreat.object),
                bound.filter(|&object| other.claims().any(|place| place.object == object)),
            ]
        };
        let objects = sims.present().filter(move |other| other.id != to).flat_map(wanted).flatten();
        objects.filter_map(move |object| self.bathroom_of(object))
    }

    /// Whether anyone else is in the bathroom of an object.
    pub fn has_company(self, sims: &Sims, id: SimId, object: ObjectId) -> bool {
        self.bathroom_of(object).is_some_and(|room| others_in(self, sims, id, room).next().is_some())
    }
}

fn others_in<'a>(
    view: LotView<'a>,
    sims: &'a Sims,
    id: SimId,
    room: RoomId,
) -> impl Iterator<Item = &'a Sim> {
    sims.present().filter(move |other| other.id != id && view.layout.room(other.position) == room)
}

/// Stops a Sim who is walking into a closed room. Its step then looks for another place, or waits.
pub(crate) fn keep_out(state: &mut State, id: SimId) {
    let (view, sim) = (state.view(), &state[id]);
    let Some((&next, &end)) = sim.walk.path.last().zip(sim.walk.path.first()) else { return };
    let ahead = sim.position + (next - sim.position).clamp_length_max(SHORT);
    let is_entered = |room| {
        view.layout.room(sim.position) != room
            && [ahead, end].iter().any(|&point| view.layout.room(point) == room)
    };
    if view.closed_rooms(&state.sims, id).any(is_entered) {
        let sim = &mut state.sims[id];
        sim.begin(state.tick, PhaseKind::Idle, TICKS_PER_MINUTE, None);
        sim.act.iter_mut().for_each(|act| (act.errand, act.claim) = (None, None));
    }
}

/// Sends out whoever is in a room when its user comes in, unless they have been ordered or summoned there.
pub(crate) fn clear_rooms(state: &mut State) {
    let leave = Choice { interaction: state.catalogue.tuning.privacy.leave, target: Target::Own };
    for id in state.sims.ids() {
        let view = state.view();
        let Some(room) = state[id].retreat.and_then(|retreat| view.bathroom_of(retreat.object)) else {
            continue;
        };
        let can_go = |other: &&Sim| {
            let leader = state.leader(other);
            let is_going = other.walk.path.first().is_some_and(|&end| view.layout.room(end) != room);
            other.retreat.is_none()
                && !is_going
                && other.choice() != Some(leave)
                && matches!(leader.cause(), None | Some(Cause::Own | Cause::Job(_)))
        };
        for other in
            others_in(view, &state.sims, id, room).filter(can_go).map(|other| other.id).collect::<Vec<_>>()
        {
            act::start(state, other, leave, Cause::Own, None);
        }
    }
}

/// Counts an intrusion, once for each private act, when anyone else is in its room, however large that is.
pub(crate) fn watch(state: &mut State, id: SimId) {
    let sim = &state[id];
    let Some(retreat) = sim.retreat.filter(|retreat| !retreat.is_disturbed) else { return };
    let is_exposed = retreat.is_undressed || sim.place.is_some_and(|place| place.object == retreat.object);
    let room = state.layout.room(sim.position);
    let seen_by = others_in(state.view(), &state.sims, id, room)
        .find(|other| !other.phase.asleep)
        .map(|other| other.id);
    if let Some(other) = seen_by.filter(|_| is_exposed && room != RoomId::OUTDOORS) {
        state.sims[id].retreat = Some(Retreat { is_disturbed: true, ..retreat });
        state.intrusions += 1;
        feelings::feel(state, id, state.catalogue.tuning.privacy.moodlet, Some(other));
    }
}
