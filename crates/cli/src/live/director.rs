//! Plans a film of the house: a shot from the street, and then the liveliest moments of the rest of the day.

use akimbo_life::catalogue::InteractionId;
use akimbo_life::place::heading;
use akimbo_life::time::{self, TICKS_PER_HOUR, TICKS_PER_MINUTE};
use akimbo_life::{PhaseKind, Sim, Tick, World};
use akimbo_render::Camera;
use akimbo_stage::lot_camera;
use akimbo_stage::scenery::{Cutaway, Models};
use glam::{Vec2, Vec3};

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
    pub cutaway: Cutaway,
}

pub(super) fn wide(world: &World, aspect: f32) -> Shot {
    let caption = format!("{}  ·  {}", world.lot.name, time::clock(world.tick));
    Shot { world: world.clone(), camera: lot_camera(&world.lot, aspect), caption, cutaway: Cutaway::Near }
}

/// From the street, with the roof on.
fn outside(world: &World, aspect: f32) -> Shot {
    let shot = wide(world, aspect);
    Shot { camera: shot.camera.orbited(0.0, -0.3, 1.25), cutaway: Cutaway::Roof, ..shot }
}

/// `count` shots in the order of time, each `ticks` long. No act is shown twice.
pub(super) fn plan(world: &World, count: u32, ticks: Tick, aspect: f32, models: &mut Models) -> Vec<Shot> {
    // A film of one shot would otherwise be all roof.
    if count == 1 {
        return vec![wide(world, aspect)];
    }
    let (mut shots, mut shown, mut world) = (vec![outside(world, aspect)], Vec::new(), world.clone());
    world.run(ticks);
    // Each takes its share of the minutes in which someone is up and about.
    let mut ahead = world.clone();
    let busy = (0..SPAN / TICKS_PER_MINUTE).filter(|_| {
        ahead.run(TICKS_PER_MINUTE);
        liveliest(&ahead, ticks, &[]).is_some()
    });
    let share = busy.count() / (count - 1) as usize;
    for _ in 1..count {
        let (mut best, mut minutes): (Option<(f32, InteractionId, Shot)>, _) = (None, 0);
        while minutes < share && world.tick < ahead.tick {
            world.run(TICKS_PER_MINUTE);
            minutes += usize::from(liveliest(&world, ticks, &[]).is_some());
            let found = liveliest(&world, ticks, &shown)
                .filter(|found| minutes > share / 4 && best.as_ref().is_none_or(|best| found.0 > best.0));
            best = found.map(|(appeal, act, sim)| (appeal, act, close(&world, sim, models))).or(best);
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
        let is_private = world.catalogue[act.interaction].private;
        let lasts = sim.phase.kind == PhaseKind::Play && sim.phase.end() >= world.tick + ticks * 3 / 4;
        let worth = |other: &Sim| {
            other.person.physique.radius + if other.phase.kind == PhaseKind::Play { 0.3 } else { -0.2 }
        };
        // Talk would win every time, so each sort of act pales as it is shown.
        let is_alike =
            |&&id: &&InteractionId| world.catalogue[id].social == world.catalogue[act.interaction].social;
        let alike = shown.iter().filter(is_alike).count();
        let appeal = (company(world, sim).map(worth).sum::<f32>() + 2.0 * sim.person.physique.radius)
            / (1.0 + alike as f32);
        (lasts && !sim.phase.asleep && !is_private).then_some((appeal, act.interaction, sim))
    };
    world.present().filter_map(appeal).max_by(|a, b| a.0.total_cmp(&b.0))
}

/// From ahead of the Sim and to one side; or from the side, if it faces a partner or a piece of furniture.
fn close(world: &World, sim: &Sim, models: &mut Models) -> Shot {
    let places: Vec<Vec2> = company(world, sim).chain([sim]).map(|other| world.whereabouts(other)).collect();
    let middle = places.iter().sum::<Vec2>() / places.len() as f32;
    let seat = sim.place.and_then(|place| world.spot(place)).filter(|spot| spot.seat.is_some());
    let aside = if seat.is_none() && (sim.focus.is_some() || sim.partner().is_some()) { 1.25 } else { 0.6 };
    let facing = seat.map_or(sim.facing, |spot| spot.facing);
    let target = Vec3::new(middle.x, 0.95, middle.y);
    let cameras = [-1.0, 1.0, -1.5, 1.5].map(|side| Camera {
        target,
        yaw: facing + side * aside,
        pitch: PITCH,
        distance: DISTANCE,
    });
    let usual = Camera::over(target, DISTANCE);
    let merit = |camera: &Camera| {
        let hidden = places.iter().filter(|&&place| is_hidden(world, place, camera.yaw, models)).count();
        (camera.yaw - usual.yaw).cos() + (camera.yaw - facing).cos() - 2.0 * hidden as f32
    };
    let merits = cameras.each_ref().map(merit);
    let camera =
        cameras.into_iter().zip(merits).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(usual, |best| best.0);
    Shot {
        world: world.clone(),
        camera,
        caption: format!("{}  ·  {}", time::clock(world.tick), world.sentence(sim)),
        cutaway: Cutaway::Near,
    }
}

/// Whether a piece of furniture stands between a Sim's chest and a camera in this direction.
fn is_hidden(world: &World, place: Vec2, yaw: f32, models: &mut Models) -> bool {
    let sight = (2..10)
        .map(|step| 0.25 * step as f32)
        .map(|metres| (place + heading(yaw) * metres, 0.8 + metres * PITCH.tan()));
    world.lot.furniture(&world.catalogue).any(|(object, kind)| {
        let mut over = sight.clone().filter(|&(point, _)| object.bounds(kind).contains(point));
        over.next().is_some_and(|(_, height)| models.of(kind).still.extent()[1].y > height)
    })
}
