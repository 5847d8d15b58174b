//! Akimbo plays one animation on every body.

mod body;
mod error;
mod formats;
mod motion;
#[cfg(feature = "render")]
mod render;
mod rig;
#[cfg(test)]
mod testing;

pub use body::{Character, Shape};
pub use error::{Error, Result};
pub use motion::Clip;
