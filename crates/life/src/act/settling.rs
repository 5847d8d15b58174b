//! Getting into a place and out of it: clothes, its door, and its seat.

use akimbo_mind::tree::Status;
use glam::Vec3Swizzles;

use super::travel::TURN_TICKS;
use crate::catalogue::Posture;
use crate::lot::LotView;
use crate::place::{Approach, PlaceId, facing};
use crate::sim::{PhaseKind, Sim};
use crate::time::Tick;

const DOOR_TICKS: Tick = 16;
const CHANGE_TICKS: Tick = 14;
/// Metres from the road within which nobody changes back.
const IN_THE_STREET: f32 = 2.0;

/// For a Sim who has arrived: it changes if its act asks, opens the place's door, and gets in.
pub(super) fn settle(
    sim: &mut Sim,
    Approach { place, focus, facing: toward, .. }: Approach,
    view: LotView,
    now: Tick,
) -> Status {
    if dress_for_act(sim, now) == Status::Running
        || open(sim, place.filter(|&place| !view.encloses(place)), view, now) == Status::Running
    {
        return Status::Running;
    }
    (sim.place, sim.focus) = (place, focus);
    sim.facing = toward.unwrap_or(sim.facing);
    use_seat(sim, place, PhaseKind::Enter, view, now)
}

/// Moves the door of a place, if it has one and the Sim has yet to.
pub(super) fn open(sim: &mut Sim, place: Option<PlaceId>, view: LotView, now: Tick) -> Status {
    if sim.opened == place || !place.is_some_and(|place| view.opens(place)) {
        return Status::Success;
    }
    sim.opened = place;
    sim.begin(now, PhaseKind::Open, DOOR_TICKS, None);
    Status::Running
}

/// The Sim gets out of its place, shuts the door, and changes back.
pub(super) fn rise(sim: &mut Sim, view: LotView, now: Tick) -> Status {
    if sim.opened.is_some_and(|place| view.encloses(place)) {
        sim.begin(now, PhaseKind::Shut, DOOR_TICKS, None);
        return Status::Running;
    }
    if use_seat(sim, sim.place, PhaseKind::Exit, view, now) == Status::Running {
        return Status::Running;
    }
    sim.vacate();
    if let Some(toward) = facing_door(sim, sim.opened, view).filter(|&toward| sim.facing != toward) {
        sim.facing = toward;
        sim.begin(now, PhaseKind::Turn, TURN_TICKS, None);
        return Status::Running;
    }
    if sim.opened.is_some() {
        sim.begin(now, PhaseKind::Shut, DOOR_TICKS, None);
        return Status::Running;
    }
    let act = sim.act.as_ref().filter(|act| !act.failing);
    if act.is_some_and(|act| act.is_dressed) {
        return Status::Success;
    }
    let is_private = act.is_some_and(|act| view.catalogue[act.choice.interaction].private);
    // There is no call to dress on the way from the bed to the bath.
    let can_wait = is_private
        || act.is_some_and(|act| act.outfit.is_some())
        || sim.position.y > view.lot.size.y as f32 - IN_THE_STREET;
    let was_undressed = sim.retreat.as_mut().is_some_and(|retreat| std::mem::take(&mut retreat.is_undressed));
    if (was_undressed || !can_wait) && change(sim, sim.usual_outfit(view.catalogue), now) == Status::Running {
        return Status::Running;
    }
    sim.retreat.take_if(|_| !is_private);
    Status::Success
}

/// The way that a Sim faces to move the lid of a seat. Any other place is faced already.
pub(super) fn facing_door(sim: &Sim, place: Option<PlaceId>, view: LotView) -> Option<f32> {
    let seat = view.spot(place.filter(|&place| view.opens(place) && !view.encloses(place))?)?.seat?;
    Some(facing(seat.xz() - sim.position))
}

/// Changes into what the act has asked for, if the Sim has yet to.
pub(super) fn dress_for_act(sim: &mut Sim, now: Tick) -> Status {
    let Some(act) = &mut sim.act else { return Status::Success };
    let Some(outfit) = act.outfit.take() else { return Status::Success };
    act.is_dressed = true;
    sim.retreat.iter_mut().for_each(|retreat| retreat.is_undressed = true);
    change(sim, &outfit, now)
}

fn change(sim: &mut Sim, outfit: &str, now: Tick) -> Status {
    if &*sim.outfit == outfit {
        return Status::Success;
    }
    sim.outfit = outfit.into();
    sim.begin(now, PhaseKind::Change, CHANGE_TICKS, None);
    Status::Running
}

/// Starts to get into a place or out of it. One with no seat takes no time.
fn use_seat(sim: &mut Sim, place: Option<PlaceId>, way: PhaseKind, view: LotView, now: Tick) -> Status {
    let spot = place.and_then(|place| view.spot(place)).filter(|spot| spot.seat.is_some());
    let length = match spot.map(|spot| spot.posture) {
        None => return Status::Success,
        Some(Posture::Stand) => 10,
        Some(Posture::Sit) => 28,
        Some(Posture::Lie) => 60,
    };
    sim.begin(now, way, length, None);
    Status::Running
}
