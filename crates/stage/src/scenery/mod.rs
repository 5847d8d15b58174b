//! A lot as rigid surfaces: its ground, walls and furniture, and the light that falls on them.

mod bubbles;
mod builder;
pub(super) mod ground;
mod layout;
mod light_map;
mod models;
#[cfg(test)]
mod tests;
mod walls;

use std::sync::Arc;

use akimbo_core::Result;
use akimbo_life::content::library;
use akimbo_render::{Piece, Scenery};
use glam::{Affine3A, IVec2, Vec3};

pub use self::builder::{SceneryBuilder, placement};
pub use self::layout::{Furnishing, Layout};
pub use self::models::Models;
pub use self::walls::{Cutaway, WALL_HEIGHT};

const HAZE: [u8; 3] = [120, 150, 96];

/// Keeps a lot's scenery, and builds again only what has changed.
#[derive(Default)]
struct SceneryCache {
    built: Option<Built>,
}

struct Built {
    layout: Layout,
    ground: Vec<Piece>,
    cut: (Cutaway, [bool; 2]),
    scenery: Arc<Scenery>,
}

impl SceneryCache {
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
        let light_map =
            same.map_or_else(|| light_map::of(layout, &rooms).into(), |old| old.scenery.light_map.clone());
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
        let scenery = Arc::new(Scenery { pieces, light_map, background: HAZE });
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
