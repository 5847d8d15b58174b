//! What a Sim shows between acts: idles, complaints, quirks and thoughts.

use akimbo_mind::tree::Status;

use super::{Choice, settling};
use crate::State;
use crate::catalogue::Form;
use crate::lot::LotView;
use crate::sim::{PhaseKind, Picture, Sim, SimId};
use crate::time::{TICKS_PER_MINUTE, Tick};
use crate::world::Dice;

const THOUGHT_TICKS: Tick = 35;
const IDLE_TICKS: Tick = 60;
const QUIRK_TICKS: Tick = 35;

pub(super) fn idle(sim: &mut Sim, view: LotView, dice: &mut Dice, now: Tick) {
    if settling::rise(sim, view, now) == Status::Running {
        return;
    }
    if sim.phase.kind != PhaseKind::Idle || sim.phase.end() <= now {
        let catalogue = view.catalogue;
        let urgent = sim.needs.iter().filter(|need| need.level < catalogue.tuning.urgent.0);
        let complaints =
            urgent.filter_map(|need| Some((need.motive, catalogue[need.motive].complaint.clone()?)));
        let complaint = dice.draw(&complaints.collect::<Vec<_>>());
        if let Some((motive, _)) = complaint {
            sim.show(Picture::Motive(motive), false, now, THOUGHT_TICKS);
        }
        let clip = complaint.map(|(_, clip)| clip).or_else(|| dice.draw(&catalogue.tuning.idles));
        sim.begin(now, PhaseKind::Idle, IDLE_TICKS, clip);
    }
    sim.wake = now + TICKS_PER_MINUTE;
}

/// Now and then a Sim shows its character or its emotion before going on.
pub(super) fn quirk(sim: &mut Sim, view: LotView, dice: &mut Dice, now: Tick) {
    if !sim.is_here() || !sim.queue.is_empty() || view.seat(sim).is_some() || sim.opened.is_some() {
        return;
    }
    let own = sim.person.traits.iter().flat_map(|&id| &view.catalogue[id].idles);
    let clips: Vec<_> = own.chain(&view.catalogue[sim.emotion.state].idles).collect();
    if let Some(clip) = dice.draw(&clips).filter(|_| dice.roll() < view.catalogue.tuning.quirks.0) {
        sim.vacate();
        sim.begin(now, PhaseKind::Idle, QUIRK_TICKS, Some(clip.clone()));
    }
}

pub(super) fn think_of(state: &mut State, id: SimId, choice: Choice, thwarted: bool) {
    let State { sims, lot, catalogue, tick, .. } = state;
    let object = choice.target.on(lot).map(|object| object.kind);
    let object = object.filter(|&kind| catalogue[kind].form != Form::Vehicle).map(Picture::Object);
    let motive = catalogue[choice.interaction].advertises.first().map(|&(motive, _)| Picture::Motive(motive));
    if let Some(picture) = choice.target.sim().map(Picture::Sim).or(object).or(motive) {
        sims[id].show(picture, thwarted, *tick, THOUGHT_TICKS);
    }
}
