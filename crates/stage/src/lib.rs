//! Turns a lot into a scene: the [`Animator`] poses its Sims, and the [`SceneryBuilder`] makes the rest.

mod act_library;
mod animator;
pub mod babble;
pub mod comic;
mod covers;
mod cue;
mod doorways;
mod dressing;
mod face;
mod feet;
mod floor_pose;
mod gait;
mod hands;
mod joined;
mod lap;
mod measured_body;
mod mixer;
mod notes;
mod opening;
pub mod park;
mod passing;
mod peering;
mod phase_plan;
mod posed_body;
mod reading;
pub mod scenery;
mod scenes;
mod seat;
mod sim_state;
#[cfg(test)]
mod tests;
mod work;

use std::path::PathBuf;

use akimbo_core::{Access, Error, Result};
use akimbo_life::lot::Lot;
use akimbo_life::time;
use akimbo_life::world::World;
use akimbo_render::{Bounds, Camera, Scene};
use glam::{IVec2, Vec3};

pub use self::animator::{Animator, PosedSim};
pub use self::cue::{Cue, Seat};
pub use self::hands::Prop;
pub use self::mixer::TailoringMode;
use self::scenery::{SceneryBuilder, WALL_HEIGHT};

/// All that it takes to show one world. It only reads the world.
pub struct Stage {
    pub animator: Animator,
    pub scenery: SceneryBuilder,
    /// Whether thoughts and calls float over the lot.
    pub has_bubbles: bool,
}

impl Stage {
    /// `folders` are of added content.
    pub fn new(mode: TailoringMode, folders: &[PathBuf], access: &Access) -> Result<Self> {
        Ok(Self {
            animator: Animator::new(mode, folders, access)?,
            scenery: SceneryBuilder::new(access),
            has_bubbles: true,
        })
    }

    /// Forgets where Sims and objects were, so that nothing glides over from the last lot.
    pub fn change_lot(&mut self, world: &World) {
        self.animator.perform(&[], world.tick, 0.0);
        self.scenery.forget_objects();
    }

    /// Why models, clips or looks could not be read, each once. Something plain has stood in for them.
    pub fn take_faults(&mut self) -> Vec<Error> {
        [std::mem::take(&mut self.scenery.models.faults), self.animator.take_warnings()].concat()
    }

    /// The world `between` of the way to its next tick. [`Animator::update`] comes first.
    pub fn scene(&mut self, world: &World, between: f32, camera: Camera) -> Result<Scene<'_>> {
        let Self { animator, scenery, has_bubbles } = self;
        let still = scenery.of_lot(world, animator, camera.rotation() * Vec3::Z)?;
        let mut props = [scenery.props(animator), scenery.objects(world, animator, between)].concat();
        if *has_bubbles {
            props.extend(scenery.bubbles(world, animator, between, camera));
        }
        Ok(Scene { figures: animator.figures(), props, ..Scene::amid(still, time::hour(world.tick), camera) })
    }
}

/// Shows all of a lot's walls in a view of this aspect; or all of the lot, if they stand on a small part of it.
pub fn lot_camera(lot: &Lot, aspect: f32) -> Camera {
    let on_floor = |corner: IVec2| floor_pose::on_floor(corner.as_vec2());
    let walled = Bounds::around(lot.walls().iter().flat_map(|(edge, _)| edge.ends()).map(on_floor));
    let is_most =
        !walled.is_empty() && 3.0 * walled.size().x * walled.size().z > lot.size.element_product() as f32;
    let floor = if is_most { walled } else { Bounds::around([IVec2::ZERO, lot.size].map(on_floor)) };
    let house = floor.including(floor.min + Vec3::Y * WALL_HEIGHT / 2.0);
    Camera::over(floor.center(), 8.0).backed_to_show(house.corners(), aspect)
}

/// Reads the folders' notes for the stage, only to find their faults.
pub fn check(folders: &[PathBuf]) -> Result<()> {
    if folders.is_empty() { Ok(()) } else { notes::Notes::load(folders).map(drop) }
}
