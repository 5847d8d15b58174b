//! A world as a scene, and the cameras that show it well.

use std::path::PathBuf;

use akimbo_core::{Access, Result};
use akimbo_life::lot::Lot;
use akimbo_life::time;
use akimbo_life::world::World;
use akimbo_stage::scenery::{Daylight, Dresser, Models, Viewer, WALL_HEIGHT};
use akimbo_stage::{Patience, Stage};
use glam::Vec3;

use super::{Actor, Scene};
use crate::{Bounds, Camera};

/// Radians: from the street's side, and from high enough to see over the furniture.
const YAW: f32 = 0.5;
const PITCH: f32 = 0.66;

/// All that it takes to show one world. It only reads the world.
pub struct Diorama {
    pub stage: Stage,
    pub dresser: Dresser,
}

impl Diorama {
    /// `folders` are of added content.
    pub fn new(patience: Patience, folders: &[PathBuf], access: &Access) -> Result<Self> {
        let mut dresser = Dresser::default();
        dresser.models = Models::new(access);
        Ok(Self { stage: Stage::new(patience, folders, access)?, dresser })
    }

    /// Forgets where Sims and objects were, so that nothing glides over from the last lot.
    pub fn change_lot(&mut self, world: &World) {
        self.stage.perform(&[], world.tick, 0.0);
        self.dresser.forget_objects();
    }

    /// Why models, clips or looks could not be read, each once. Something plain has stood in for them.
    pub fn take_faults(&mut self) -> Vec<akimbo_core::Error> {
        [std::mem::take(&mut self.dresser.models.faults), self.stage.take_warnings()].concat()
    }

    /// The world `between` of the way to its next tick. [`Stage::update`] comes first.
    pub fn scene(&mut self, world: &World, between: f32, camera: Camera) -> Result<Scene<'_>> {
        let Self { stage, dresser } = self;
        let scenery = dresser.scenery(world, stage, camera.rotation() * Vec3::Z)?;
        let mut props = dresser.props(stage);
        props.extend(dresser.objects(world, stage, between));
        props.extend(dresser.bubbles(world, stage, between, camera.into()));
        let daylight = Daylight::at(time::hour(world.tick));
        Ok(Scene { camera, daylight, scenery, actors: stage.figures().map(Actor::from).collect(), props })
    }
}

impl<'a> From<akimbo_stage::Figure<'a>> for Actor<'a> {
    fn from(figure: akimbo_stage::Figure<'a>) -> Self {
        Self {
            body: figure.body,
            palette: figure.palette,
            morphs: figure.morphs,
            placement: figure.placement,
        }
    }
}

impl From<Camera> for Viewer {
    fn from(camera: Camera) -> Self {
        Self { eye: camera.eye(), rotation: camera.rotation() }
    }
}

impl Camera {
    /// Looks down on a point, from so many metres.
    pub fn over(point: Vec3, distance: f32) -> Self {
        Self { target: point, yaw: YAW, pitch: PITCH, distance }
    }

    /// Shows all of a lot's walls in a view of this aspect, or all of the lot if it has none.
    pub fn over_lot(lot: &Lot, aspect: f32) -> Self {
        let corners = lot.walls().iter().flat_map(|(edge, _)| edge.ends());
        let corners: Vec<_> = corners
            .chain([glam::IVec2::ZERO, lot.size].into_iter().filter(|_| lot.walls().is_empty()))
            .collect();
        let floor =
            Bounds::around(corners.iter().map(|corner| Vec3::new(corner.x as f32, 0.0, corner.y as f32)));
        let house = floor.including(floor.min + Vec3::Y * WALL_HEIGHT / 2.0);
        Self::over(floor.center(), 8.0).backed_to_show(house.corners(), aspect)
    }
}
