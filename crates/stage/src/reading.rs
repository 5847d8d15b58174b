//! Reads a world into cues.

use std::collections::HashMap;
use std::sync::Arc;

use akimbo_core::Access;
use akimbo_core::contact::ObjectMesh;
use akimbo_core::formats::model::{Model, Paint, Surface};
use akimbo_life::catalogue::{Form, Kind, Posture};
use akimbo_life::lot::Object;
use akimbo_life::place::heading;
use akimbo_life::sim::{FULL, Phase, PhaseKind, Sim};
use akimbo_life::world::State;
use glam::{Affine3A, Quat, Vec2, Vec3};

use super::cue::{Cue, Furniture, Seat};
use super::floor_pose::on_floor;
use super::opening::Opening;
use super::passing;
use super::scenery::{Models, WALL_HEIGHT};

/// Metres from a Sim within which furniture may be in its way, and a wall.
const NEAR: f32 = 1.5;
const NEAR_WALL: f32 = 1.0;

/// Where a model's door is. One that swings or slides is left out meanwhile, as the hand is on it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Leaf {
    Shut,
    Moving,
    Open,
}

/// The surfaces of models, each made ready once. The scenery reports a model that cannot be read.
pub(super) struct FurnitureShapes {
    models: Models,
    /// By the address of the model, which `models` keeps alive.
    surfaces: HashMap<(usize, Leaf), (ObjectMesh, f32)>,
    /// By the centimetres of floor that each stands on.
    walls: HashMap<[i32; 2], ObjectMesh>,
}

impl FurnitureShapes {
    pub fn new(access: &Access) -> Self {
        Self { models: Models::new(access), surfaces: HashMap::new(), walls: HashMap::new() }
    }

    /// Its mesh and its height.
    fn of(&mut self, kind: &Kind, leaf: Leaf) -> &(ObjectMesh, f32) {
        let model = self.models.of(kind);
        let surface = self.surfaces.entry((Arc::as_ptr(&model) as usize, leaf));
        surface.or_insert_with(|| {
            let mut shown = Model::clone(&model);
            if let Some(door) = model.door.as_ref().filter(|_| leaf != Leaf::Shut) {
                shown.still = door.frame.clone();
                if leaf == Leaf::Open {
                    Arc::make_mut(&mut shown.still).add(&door.leaf, door.opened(1.0));
                }
            }
            (ObjectMesh::new(shown.triangles()), model.still.extent()[1].y)
        })
    }

    fn walls(&mut self, world: &State, around: Vec2) -> Vec<(ObjectMesh, Affine3A)> {
        let near = world.layout.walls().iter().filter(|it| it.nearest(around).distance(around) < NEAR_WALL);
        let walls = near.map(|wall| {
            let size = wall.max - wall.min;
            let mesh = self.walls.entry((size * 100.0).round().as_ivec2().into()).or_insert_with(|| {
                let block = Surface::block(on_floor(size).with_y(WALL_HEIGHT), 0.0, Paint::matt([0; 3]));
                ObjectMesh::new(block.opaque.iter().map(|triangle| block.corners(triangle)))
            });
            (mesh.clone(), Affine3A::from_translation(on_floor(wall.min.midpoint(wall.max))))
        });
        walls.collect()
    }

    fn furniture(&mut self, object: &Object, kind: &Kind, opening: Option<&Opening>) -> Furniture {
        let own = opening.filter(|opening| opening.object == object.id);
        // A curtain only ever hangs where it does when it is drawn.
        let is_left_out = |own: &Opening| own.is_moving() && own.door.stretch == Vec3::ONE;
        let leaf = own.map_or(Leaf::Shut, |own| if is_left_out(own) { Leaf::Moving } else { Leaf::Open });
        Furniture { object: object.id, mesh: self.of(kind, leaf).0.clone(), placement: placement(object) }
    }
}

pub(super) fn placement(object: &Object) -> Affine3A {
    let at = Vec3::new(object.position.x, object.height, object.position.y);
    Affine3A::from_rotation_translation(Quat::from_rotation_y(object.facing()), at)
}

pub(super) fn cues<'a>(world: &'a State, shapes: &mut FurnitureShapes) -> Vec<Cue<'a>> {
    world.sims.iter().filter(|sim| sim.is_here()).map(|sim| cue(world, sim, shapes)).collect()
}

/// A Sim who is on its way, as it may be in each phase once it is there.
pub(super) fn arrivals(world: &State, sim: &Sim) -> Vec<Sim> {
    let Some(goal) = sim.bound_for() else { return Vec::new() };
    let mut there = sim.clone();
    (there.position, there.facing) = (goal.stand, goal.facing.unwrap_or(sim.facing));
    let opened = goal.place.filter(|&place| world.opens(place));
    let is_enclosed = opened.is_some_and(|place| world.encloses(place));
    let plays =
        sim.clips_ahead(&world.catalogue).into_iter().map(|clip| (PhaseKind::Play, Some(clip.clone())));
    there.outfit = sim.outfit_ahead().unwrap_or(&sim.outfit).clone();
    let change = sim.outfit_ahead().map(|_| (PhaseKind::Change, None));
    let [open, shut] = [PhaseKind::Open, PhaseKind::Shut].map(|kind| opened.map(|_| (kind, None)));
    let phases = change
        .into_iter()
        .chain(open)
        .chain([(PhaseKind::Enter, None)])
        .chain(plays)
        .chain([(PhaseKind::Exit, None)])
        .chain(shut);
    let arrival = |(kind, clip)| {
        let is_at_door = matches!(kind, PhaseKind::Open | PhaseKind::Shut);
        let is_outside = kind == PhaseKind::Change || is_at_door && !is_enclosed;
        (there.place, there.focus) = if is_outside { (None, None) } else { (goal.place, goal.focus) };
        there.opened = opened.filter(|_| !is_enclosed || is_at_door || kind == PhaseKind::Play);
        there.phase = Phase { kind, clip, ..Phase::default() };
        there.clone()
    };
    phases.map(arrival).collect()
}

pub(super) fn cue<'a>(world: &'a State, sim: &'a Sim, shapes: &mut FurnitureShapes) -> Cue<'a> {
    let catalogue = &*world.catalogue;
    let spot = sim.place.and_then(|place| world.spot(place));
    let seat = sim.place.zip(spot).and_then(|(place, spot)| {
        let kind = &catalogue[world.lot.object(place.object)?.kind];
        Some(Seat {
            object: place.object,
            posture: spot.posture,
            point: spot.seat?,
            facing: spot.facing,
            pillow: spot.pillow,
            is_loose: spot.posture == Posture::Sit
                && kind.size == [1, 1]
                && !kind.private
                && spot.hands.is_none(),
        })
    });
    let focus = sim.focus.and_then(|object| world.lot.object(object));
    let loose = focus.filter(|object| catalogue[object.kind].form == Form::Loose);
    let handling = &catalogue.tuning.handling;
    let is_putting = [&handling.put, &handling.put_low].map(Some).contains(&sim.phase.clip.as_ref());
    let is_helping_itself = seat.is_some() && sim.phase.clip.as_ref() == Some(&handling.take);
    let position = passing::position(world, sim);
    let opening = sim.opened.and_then(|place| {
        let object = world.lot.object(place.object)?;
        let door = shapes.models.of(&catalogue[object.kind]).door.clone()?;
        let right = heading(sim.facing).perp();
        let clear = (1..=20)
            .map(|step| 0.05 * step as f32)
            .take_while(|&metres| world.layout.is_open(position, position + right * metres));
        let elbow_room = clear.last().unwrap_or(0.0);
        Some(Opening {
            object: object.id,
            door,
            placement: placement(object),
            phase: sim.phase.kind,
            elbow_room,
        })
    });
    let handle = opening.as_ref().filter(|opening| opening.is_moving()).map(|opening| opening.handle(0.5));
    let hands = match loose {
        _ if handle.is_some() => handle,
        _ if is_helping_itself => focus.map(|it| {
            Vec3::new(
                it.position.x,
                catalogue[it.kind].surface.map_or(it.height, |top| top.0) + 0.08,
                it.position.y,
            )
        }),
        _ if is_putting && spot.is_none_or(|spot| spot.hands.is_none()) => {
            Some(world.resting_place(sim)).map(|(at, height)| Vec3::new(at.x, height, at.y))
        }
        Some(thing) if seat.is_none() => Some(placement(thing).translation.into()),
        _ => spot.and_then(|spot| spot.hands).or_else(|| hands_at(world, sim, focus?)),
    };
    let around = world.whereabouts(sim);
    let is_near = |(object, kind): &(&Object, &Kind)| {
        kind.form == Form::Solid && object.bounds(kind).nearest(around).distance(around) < NEAR
    };
    let furniture =
        world.lot.furniture(catalogue).filter(is_near).filter(|_| sim.phase.kind != PhaseKind::Walk);
    let attended =
        focus.filter(|object| sim.place.is_none_or(|place| place.object != object.id || seat.is_none()));
    let emotion = &catalogue[sim.emotion.state];
    Cue {
        outfit: &sim.outfit,
        phase: sim.phase.clone(),
        seat,
        place: sim.place.map_or(0, |place| place.index.into()),
        hands,
        attends: attended.map(|object| {
            let top = shapes.of(&catalogue[object.kind], Leaf::Shut).1;
            Vec3::from(placement(object).translation) + Vec3::Y * 0.75 * top
        }),
        partner: sim.partner(),
        furniture: furniture.map(|(object, kind)| shapes.furniture(object, kind, opening.as_ref())).collect(),
        walls: if sim.phase.kind == PhaseKind::Walk { Vec::new() } else { shapes.walls(world, around) },
        opening,
        aside: sim.aside.as_ref(),
        held: sim.held.map(|kind| (&*catalogue[kind].model, catalogue[kind].folder.as_deref())),
        fetches: loose.map(|thing| &*catalogue[thing.kind].model),
        mood: sim.mood / FULL,
        face: &emotion.face,
        bearing: emotion.posture,
        ..Cue::new(sim.id, &sim.person.look, sim.person.age, position, sim.facing)
    }
}

/// From a chair of its own, a Sim works where the object that it faces has hands work: at the keys of a desk.
fn hands_at(world: &State, sim: &Sim, focus: &Object) -> Option<Vec3> {
    let seat = world.spot(sim.place?)?.seat?;
    let points =
        world.catalogue[focus.kind].places.iter().filter_map(|place| Some(focus.point(place.hands?)));
    points
        .filter(|point| point.distance(seat) < 1.0)
        .min_by(|a, b| a.distance(seat).total_cmp(&b.distance(seat)))
}
