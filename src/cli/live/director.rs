//! Plans a film of the house: a wide shot, and then the liveliest moments of the rest of the day.

use glam::{Vec2, Vec3};

use crate::life::catalogue::InteractionId;
use crate::life::sim::EVERYDAY;
use crate::life::time::{self, TICKS_PER_HOUR, TICKS_PER_MINUTE};
use crate::life::{PhaseKind, Sim, Tick, World};
use crate::render::Camera;

/// The close shots are spread over this long.
const SPAN: Tick = 16 * TICKS_PER_HOUR;
/// Metres within which another Sim shares a shot; and from the camera.
const COMPANY: f32 = 2.6;
const DISTANCE: f32 = 8.2;
/// Radians above the horizon.
const PITCH: f32 = 0.46;

/// The camera stands still in each, which keeps a GIF small.
pub(super) struct Shot {
    /// At its first frame.
    pub world: World,
    pub camera: Camera,
    pub caption: String,
}

pub(super) fn wide(world: &World, aspect: f32) -> Shot {
    let caption = format!("{}  ·  {}", world.lot.name, time::clock(world.tick));
    Shot { world: world.clone(), camera: Camera::over_lot(&world.lot, aspect), caption }
}

/// `count` shots in the order of time, each `ticks` long. No act is shown twice.
pub(super) fn plan(world: &World, count: u32, ticks: Tick, aspect: f32) -> Vec<Shot> {
    let (mut shots, mut shown, mut world) = (vec![wide(world, aspect)], Vec::new(), world.clone());
    world.run(ticks);
    // Each takes its share of the minutes in which someone is up and about.
    let mut ahead = world.clone();
    let busy = (0..SPAN / TICKS_PER_MINUTE).filter(|_| {
        ahead.run(TICKS_PER_MINUTE);
        liveliest(&ahead, ticks, &[]).is_some()
    });
    let share = busy.count() / count.saturating_sub(1).max(1) as usize;
    for _ in 1..count {
        let (mut best, mut minutes): (Option<(f32, InteractionId, Shot)>, _) = (None, 0);
        while minutes < share && world.tick < ahead.tick {
            world.run(TICKS_PER_MINUTE);
            minutes += usize::from(liveliest(&world, ticks, &[]).is_some());
            let found = liveliest(&world, ticks, &shown)
                .filter(|found| minutes > share / 4 && best.as_ref().is_none_or(|best| found.0 > best.0));
            best = found.map(|(appeal, act, sim)| (appeal, act, close(&world, sim, act))).or(best);
        }
        shown.extend(best.as_ref().map(|best| best.1));
        shots.push(best.map_or_else(|| wide(&world, aspect), |best| best.2));
    }
    shots
}

fn company<'a>(world: &'a World, sim: &Sim) -> impl Iterator<Item = &'a Sim> {
    let here = world.whereabouts(sim);
    world.present().filter(move |other| {
        world.whereabouts(other).distance(here) < COMPANY
            && world.layout.room(other.position) == world.layout.room(here)
    })
}

/// The Sim most worth watching for the next `ticks`, with its appeal and its act.
fn liveliest<'a>(
    world: &'a World,
    ticks: Tick,
    shown: &[InteractionId],
) -> Option<(f32, InteractionId, &'a Sim)> {
    let appeal = |sim: &'a Sim| {
        let act = sim.act.as_ref().filter(|act| !shown.contains(&act.choice.interaction))?.choice;
        let is_private = sim
            .place
            .and_then(|place| world.lot.object(place.object))
            .is_some_and(|object| world.catalogue[object.kind].private);
        let lasts = sim.phase.kind == PhaseKind::Play && sim.phase.end() >= world.tick + ticks * 3 / 4;
        let worth = |other: &Sim| {
            other.person.physique.radius + if other.phase.kind == PhaseKind::Play { 0.6 } else { 0.1 }
        };
        let appeal =
            company(world, sim).map(worth).sum::<f32>() + if act.target.sim().is_some() { 0.5 } else { 0.0 };
        (lasts && !sim.phase.asleep && !is_private && &*sim.outfit == EVERYDAY).then_some((
            appeal,
            act.interaction,
            sim,
        ))
    };
    world.present().filter_map(appeal).max_by(|a, b| a.0.total_cmp(&b.0))
}

/// From ahead of the Sim and to one side; or from the side, if it faces a partner or a piece of furniture.
fn close(world: &World, sim: &Sim, act: InteractionId) -> Shot {
    let places: Vec<Vec2> = company(world, sim).chain([sim]).map(|other| world.whereabouts(other)).collect();
    let middle = places.iter().sum::<Vec2>() / places.len() as f32;
    let seat = sim.place.and_then(|place| world.spot(place)).filter(|spot| spot.seat.is_some());
    let aside = if seat.is_none() && (sim.focus.is_some() || sim.partner().is_some()) { 1.25 } else { 0.6 };
    let facing = seat.map_or(sim.facing, |spot| spot.facing);
    // Of the two sides, that nearer the wide shot's.
    let usual = Camera::over(Vec3::ZERO, DISTANCE).yaw;
    let yaw = [facing - aside, facing + aside]
        .into_iter()
        .max_by(|a, b| (a - usual).cos().total_cmp(&(b - usual).cos()))
        .unwrap_or_default();
    let camera =
        Camera { target: Vec3::new(middle.x, 0.95, middle.y), yaw, pitch: PITCH, distance: DISTANCE };
    Shot {
        world: world.clone(),
        camera,
        caption: format!("{}  ·  {}: {}", time::clock(world.tick), sim.name(), world.catalogue[act].label),
    }
}
