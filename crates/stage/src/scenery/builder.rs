//! Turns a world's lot and objects into scenery and props.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use akimbo_core::{Access, Result};
use akimbo_life::catalogue::{Form, Posture};
use akimbo_life::content::library;
use akimbo_life::layout::RoomId;
use akimbo_life::lot::{Edge, Object, ObjectId, tiles};
use akimbo_life::time::{self, SECONDS_PER_TICK, Tick};
use akimbo_life::world::World;
use akimbo_life::{PhaseKind, SimId};
use akimbo_render::{Daylight, Piece, Scenery};
use glam::{Affine3A, IVec2, Vec3};

use super::ground::{self, LANE};
use super::{Cutaway, Furnishing, Layout, Models, light_map, roof, walls};
use crate::{Animator, covers, reading};

/// A vehicle comes from this many metres away, and takes this many played seconds; it leaves likewise.
const DRIVE: (f32, f32) = (34.0, 3.0);
/// Metres: the height of a glTF model in a hand.
const HAND_PROP: f32 = 0.15;
/// An object with more dirt than this shows it.
const FILTHY: f32 = 60.0;
/// Played seconds after which motions start again, so that an `f32` still resolves them in an old world.
const LOOP: Tick = 36_000;
const HAZE: [u8; 3] = [120, 150, 96];

#[derive(Default)]
pub struct SceneryBuilder {
    pub models: Models,
    built: Option<BuiltScenery>,
    pub cutaway: Cutaway,
    pub grid: bool,
    /// Furniture that Sims have been seen to shift, such as chairs. It is drawn anew on every frame.
    shifted: BTreeSet<ObjectId>,
    /// Vehicles, each with the tick at which it was last on the lot.
    rides: Vec<(Object, Tick)>,
    /// Which of its places each Sim's bubble last had.
    pub(super) perches: BTreeMap<SimId, usize>,
}

struct BuiltScenery {
    layout: Layout,
    ground: Vec<Piece>,
    cut: (Cutaway, [bool; 2]),
    scenery: Arc<Scenery>,
}

/// Played seconds, for things that move to and fro.
pub(super) fn seconds(world: &World, between: f32) -> f32 {
    ((world.tick % LOOP) as f32 + between) * SECONDS_PER_TICK
}

/// From an object's own space to the lot's.
pub fn placement(world: &World, object: &Object) -> Affine3A {
    let mut placement = reading::placement(object);
    if world.catalogue[object.kind].form == Form::Vehicle {
        placement.translation.z = world.lot.size.y as f32 + LANE;
    }
    placement
}

/// A tile of each room whose lamps are out. Once anyone has gone to bed, that is every room with a sleeper in it or
/// with nobody.
fn unlit(world: &World) -> Vec<IVec2> {
    if Daylight::at(time::hour(world.tick)).lamps == 0.0
        || !world.present().any(|sim| sim.phase.asleep && sim.own_bed().is_some())
    {
        return Vec::new();
    }
    let (mut seen, mut unlit) = (vec![RoomId::OUTDOORS], Vec::new());
    for tile in tiles(IVec2::ZERO, world.lot.size) {
        let room = world.layout.room(tile.as_vec2() + 0.5);
        if !seen.contains(&room) {
            let inside = || world.present().filter(|sim| world.layout.room(sim.position) == room);
            unlit.extend((inside().count() == 0 || inside().any(|sim| sim.phase.asleep)).then_some(tile));
            seen.push(room);
        }
    }
    unlit
}

/// Whether a tap runs or a screen glows. A shower does not while its user steps in or out.
fn is_on(world: &World, object: &Object) -> bool {
    let is_stepping = |sim: &akimbo_life::Sim| {
        let spot = sim.place.filter(|place| place.object == object.id).and_then(|place| world.spot(place));
        sim.phase.kind != PhaseKind::Play && spot.is_some_and(|spot| spot.posture == Posture::Stand)
    };
    world.is_switched_on(object.id) && !object.is_broken() && !world.present().any(is_stepping)
}

impl SceneryBuilder {
    /// `access` is what the models of added content may name.
    pub fn new(access: &Access) -> Self {
        Self { models: Models::new(access), ..Self::default() }
    }

    pub(crate) fn forget_objects(&mut self) {
        self.shifted.clear();
        self.rides.clear();
    }

    /// All that stands still, as seen from the direction `viewer`.
    pub(crate) fn of_lot(
        &mut self,
        world: &World,
        animator: &Animator,
        viewer: Vec3,
    ) -> Result<Arc<Scenery>> {
        let lot = &world.lot;
        let ids = lot.objects().iter().map(|object| object.id);
        self.shifted.extend(ids.filter(|&id| animator.shift(id) != Affine3A::IDENTITY));
        let still = lot.furniture(&world.catalogue).filter(|(object, _)| !self.shifted.contains(&object.id));
        let unlit = unlit(world);
        let furnishing = |(object, kind): (&Object, _)| {
            let is_lit = unlit
                .iter()
                .all(|tile| world.layout.room(tile.as_vec2() + 0.5) != world.layout.room(object.position));
            Furnishing { model: self.models.fixed(kind, is_lit), placement: placement(world, object) }
        };
        let layout = Layout {
            size: lot.size,
            floors: tiles(IVec2::ZERO, lot.size).map(|tile| lot.floor(tile).map(Arc::from)).collect(),
            walls: lot.walls().to_vec(),
            furniture: still.map(furnishing).collect(),
            unlit,
            street: true,
            grid: self.grid,
        };
        self.of_layout(&layout, self.cutaway, viewer)
    }

    /// The same for a place that is no world's. It builds only what has changed, and is the same value if nothing has.
    pub fn of_layout(&mut self, layout: &Layout, cutaway: Cutaway, viewer: Vec3) -> Result<Arc<Scenery>> {
        let cut = (cutaway, [viewer.x >= 0.0, viewer.z >= 0.0]);
        let same = self.built.as_ref().filter(|built| built.layout == *layout);
        if let Some(built) = same.filter(|built| built.cut == cut) {
            return Ok(Arc::clone(&built.scenery));
        }
        let (style, rooms) = (&library()?.style, layout.rooms());
        let light_map =
            same.map_or_else(|| light_map::of(layout, &rooms).into(), |old| old.scenery.light_map.clone());
        let ground = match self.built.take().filter(|built| built.layout.has_ground_of(layout)) {
            Some(built) => built.ground,
            None => ground::pieces(layout, style, &mut self.models),
        };
        // Near things first, so that the ground under them is never shaded.
        let mut pieces: Vec<Piece> =
            layout.furniture.iter().map(|item| Piece::new(&item.model.still, item.placement)).collect();
        let walls = walls::surface(layout, &rooms, style, cut);
        pieces.push(Piece::new(&Arc::new(walls), Affine3A::IDENTITY));
        let roof = (cutaway == Cutaway::Roof).then(|| Arc::new(roof::surface(layout.size, &rooms)));
        pieces.extend(roof.map(|roof| Piece::new(&roof, Affine3A::IDENTITY)));
        pieces.extend(ground.iter().cloned());
        let scenery = Arc::new(Scenery { pieces, light_map, background: HAZE });
        self.built =
            Some(BuiltScenery { layout: layout.clone(), ground, cut, scenery: Arc::clone(&scenery) });
        Ok(scenery)
    }

    /// The objects that move or come and go, and the moving parts of the others.
    pub(crate) fn objects(&mut self, world: &World, animator: &Animator, between: f32) -> Vec<Piece> {
        let (mut pieces, time) = (self.vehicles(world, between), seconds(world, between));
        for object in world.lot.objects() {
            let kind = &world.catalogue[object.kind];
            let (model, place) = (self.models.of(kind), animator.shift(object.id) * placement(world, object));
            if kind.form == Form::Loose {
                // Above any rug.
                let lift =
                    Affine3A::from_translation(Vec3::Y * if object.height > 0.0 { 0.004 } else { 0.018 });
                pieces.push(Piece { casts_shadow: false, ..Piece::new(&model.still, lift * place) });
            } else if self.shifted.contains(&object.id) {
                pieces.push(Piece::new(&self.models.fixed(kind, true).still, place));
            }
            if let Some(door) = model.door.as_ref().filter(|_| kind.is_furniture()) {
                let share = animator.openness(object.id);
                pieces.push(Piece {
                    casts_shadow: false,
                    ..Piece::new(&door.leaf, place * door.opened(share))
                });
            }
            for (state, seat, is_bath) in animator.covered().filter(|(_, seat, _)| seat.object == object.id) {
                pieces.extend(covers::over(state, seat, is_bath, &model, place));
            }
            if !model.effects.is_empty() {
                pieces.extend(Piece::effects(&model, place, is_on(world, object), time));
            }
            let over = place * Affine3A::from_translation(Vec3::Y * kind.surface.map_or(0.6, |top| top.0));
            for (name, _) in
                [("grime", object.dirt > FILTHY), ("smoke", object.is_broken())].iter().filter(|it| it.1)
            {
                pieces.extend(Piece::effects(&self.models.get(name), over, true, time));
            }
        }
        pieces.extend(self.doors(world, animator));
        pieces
    }

    /// A door is cut down with its wall, and stands up while a Sim comes through.
    fn doors(&mut self, world: &World, animator: &Animator) -> Vec<Piece> {
        let (door, cut) =
            (self.models.get("door"), self.built.as_ref().map(|built| built.cut).unwrap_or_default());
        let is_indoors = |tile: IVec2| world.layout.room(tile.as_vec2() + 0.5) != RoomId::OUTDOORS;
        let leaf = |(edge, place, in_use): (Edge, Affine3A, f32)| {
            let stub = if walls::is_down(edge, cut, is_indoors) {
                walls::CUT_HEIGHT / walls::DOOR_HEIGHT
            } else {
                1.0
            };
            let height = if self.cutaway == Cutaway::Down { stub } else { stub + (1.0 - stub) * in_use };
            let place = place * Affine3A::from_scale(Vec3::new(1.0, height, 1.0));
            Piece { casts_shadow: false, ..Piece::new(&door.still, place) }
        };
        animator.doorways.placements().map(leaf).collect()
    }

    /// What the Sims hold, and the dark under their feet.
    pub fn props(&mut self, animator: &Animator) -> Vec<Piece> {
        let mut pieces: Vec<Piece> =
            animator.sims().map(|sim| Piece::blot(sim.figure.placement.translation.into(), 0.5)).collect();
        for prop in animator.props() {
            let model = self.models.fitted(&prop.model, prop.folder.as_deref(), [1, 1], Some(HAND_PROP));
            pieces.push(Piece { casts_shadow: false, ..Piece::new(&model.still, prop.placement) });
        }
        pieces
    }

    /// The world has a vehicle only while it waits, so its coming and going are made up here.
    fn vehicles(&mut self, world: &World, between: f32) -> Vec<Piece> {
        let elapsed =
            |since: Tick| (world.tick.saturating_sub(since) as f32 + between) * SECONDS_PER_TICK / DRIVE.1;
        self.rides.retain(|(old, seen)| {
            world.lot.object(old.id).is_none() && *seen <= world.tick && elapsed(*seen) < 1.0
        });
        let waiting =
            world.lot.objects().iter().filter(|object| world.catalogue[object.kind].form == Form::Vehicle);
        self.rides.extend(waiting.map(|object| (object.clone(), world.tick)));
        let drive = |(object, seen): &(Object, Tick)| {
            let share =
                if *seen == world.tick { (elapsed(object.since) - 1.0).min(0.0) } else { elapsed(*seen) };
            let along = Affine3A::from_translation(Vec3::X * DRIVE.0 * share * share.abs());
            Piece::new(&self.models.of(&world.catalogue[object.kind]).still, along * placement(world, object))
        };
        self.rides.iter().map(drive).collect()
    }
}
