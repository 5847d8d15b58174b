//! Akimbo plays one animation on every body.

// Much of the crate has the program as its only caller. With the program, dead code is still reported.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod audit;
mod body;
#[cfg(feature = "cli")]
mod cli;
mod contact;
mod error;
mod formats;
mod motion;
#[cfg(feature = "render")]
mod render;
mod rig;
#[cfg(test)]
mod testing;

pub use body::{Body, Character, Shape};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_program;
pub use contact::{Animation, Correction, Frame, Markup, Mask, Pose, Tailoring, TailoringCache, tailor};
pub use error::{Error, Result};
pub use motion::Clip;
