//! A lot as rigid surfaces: its ground, walls and furniture, and the light that falls on them.

mod daylight;
mod dresser;
pub(super) mod ground;
mod layout;
mod models;
mod piece;
mod plan;
mod signs;
#[cfg(test)]
mod tests;
mod walls;

use std::sync::Arc;

use akimbo_core::Result;
use akimbo_life::content::library;
use glam::{Affine3A, IVec2, Vec2, Vec3};

pub use self::daylight::Daylight;
pub use self::dresser::{Dresser, placement};
pub use self::layout::{Furnishing, Layout};
pub use self::models::Models;
pub use self::piece::{OVER_FLOOR, Piece};
pub(crate) use self::plan::LightPlan;
pub use self::signs::Viewer;
pub use self::walls::{Cutaway, WALL_HEIGHT};

const HAZE: [u8; 3] = [120, 150, 96];

/// All of a lot that stands still.
pub struct Scenery {
    pub pieces: Vec<Piece>,
    pub plan: Arc<LightPlan>,
    /// sRGB. Shows where there is no ground.
    pub background: [u8; 3],
}

impl Scenery {
    /// Pieces alone, with no ground and no lamps.
    pub fn bare(pieces: Vec<Piece>, background: [u8; 3]) -> Self {
        let plan =
            LightPlan { min: Vec2::ZERO, max: Vec2::ONE, size: IVec2::ONE, texels: vec![[u8::MAX, 0]] };
        Self { pieces, plan: Arc::new(plan), background }
    }
}

/// Keeps a lot's scenery, and builds again only what has changed.
#[derive(Default)]
pub struct Builder {
    built: Option<Built>,
}

struct Built {
    layout: Layout,
    ground: Vec<Piece>,
    cut: (Cutaway, [bool; 2]),
    scenery: Arc<Scenery>,
}

impl Builder {
    /// The scenery as a camera sees it from the direction `viewer`. It is the same value as last time if
    /// nothing has changed.
    pub fn scenery(
        &mut self,
        layout: &Layout,
        cutaway: Cutaway,
        viewer: Vec3,
        models: &mut Models,
    ) -> Result<Arc<Scenery>> {
        let cut = (cutaway, [viewer.x >= 0.0, viewer.z >= 0.0]);
        let same = self.built.as_ref().filter(|built| built.layout == *layout);
        if let Some(built) = same.filter(|built| built.cut == cut) {
            return Ok(Arc::clone(&built.scenery));
        }
        let (style, rooms) = (&library()?.style, layout.rooms());
        let plan = same.map_or_else(|| LightPlan::new(layout, &rooms).into(), |old| old.scenery.plan.clone());
        let ground = match self.built.take().filter(|built| built.layout.has_ground_of(layout)) {
            Some(built) => built.ground,
            None => ground::pieces(layout, style, models),
        };
        // Near things first, so that the ground under them is never shaded.
        let mut pieces: Vec<Piece> =
            layout.furniture.iter().map(|item| Piece::new(&item.model.still, item.placement)).collect();
        let walls = walls::surface(layout, &rooms, style, cut);
        pieces.push(Piece::new(&Arc::new(walls), Affine3A::IDENTITY));
        pieces.extend(ground.iter().cloned());
        let scenery = Arc::new(Scenery { pieces, plan, background: HAZE });
        self.built = Some(Built { layout: layout.clone(), ground, cut, scenery: Arc::clone(&scenery) });
        Ok(scenery)
    }
}

/// A number from -1 to 1 that is always the same for one place and `salt`.
pub(super) fn scatter(place: IVec2, salt: u32) -> f32 {
    let mixed =
        (place.x as u32).wrapping_mul(0x9e37_79b1) ^ (place.y as u32).wrapping_mul(0x85eb_ca77) ^ salt;
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d);
    ((mixed ^ (mixed >> 13)).wrapping_mul(0x297a_2d39) >> 8) as f32 / (1 << 23) as f32 - 1.0
}
