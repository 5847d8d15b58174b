//! A lot as rigid surfaces: its ground, walls and furniture, and the light that falls on them.

mod bubbles;
mod builder;
pub(super) mod ground;
mod layout;
mod light_map;
mod models;
mod roof;
#[cfg(test)]
mod tests;
mod walls;

use glam::IVec2;

pub use self::builder::{SceneryBuilder, placement};
pub use self::layout::{Furnishing, Layout};
pub use self::models::Models;
pub use self::walls::{Cutaway, WALL_HEIGHT};

/// A number from -1 to 1 that is always the same for one place and `salt`.
pub(super) fn scatter(place: IVec2, salt: u32) -> f32 {
    let mixed =
        (place.x as u32).wrapping_mul(0x9e37_79b1) ^ (place.y as u32).wrapping_mul(0x85eb_ca77) ^ salt;
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d);
    ((mixed ^ (mixed >> 13)).wrapping_mul(0x297a_2d39) >> 8) as f32 / (1 << 23) as f32 - 1.0
}
