//! Akimbo plays one animation on every body.
//!
//! | Step | Types | How often |
//! |---|---|---|
//! | Read | [`Character`] or a [`CharacterBuilder`], [`Clip`], [`Markup`], [`Shape`] | Once a file |
//! | Prepare | [`Body`] and its [`Geometry`]; [`Animation`] and its [`RootMotion`] | Once a shape; once a clip |
//! | Tailor | [`tailor`], or a [`TailoringCache`] | Once a body and animation |
//! | Play | [`Pose`], [`Mask`], [`Frame`] | Every frame, with no allocation |
//!
//! Units are metres and seconds, with Y up and the body facing +Z. `docs/crate.md` has an example of each use.
//!
//! ```
//! use akimbo::{Animation, Body, Character, Clip, Frame, Pose, tailor};
//!
//! let character = Character::built_in("adult")?;
//! let sumo = Body::new(&character, &character.preset("sumo")?)?;
//! let animation = Animation::new(&character, &Clip::built_in("hands-on-hips")?, None)?;
//!
//! let (mut pose, mut frame) = (Pose::new(&character), Frame::new(&character));
//! tailor(&sumo, &animation).sample(2.0, 1.0, &mut pose);
//! frame.solve(&sumo, &pose);
//! assert!(frame.slot(&sumo, "palm.left").unwrap()[0] > 0.25);
//! # Ok::<(), akimbo::Error>(())
//! ```

// Much of the crate has the program as its only caller. With the program, dead code is still reported.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod audit;
mod body;
#[cfg(feature = "cli")]
mod cli;
mod contact;
#[cfg(feature = "life")]
mod content;
mod error;
mod formats;
#[cfg(all(test, feature = "cli", feature = "fbx", feature = "meshopt"))]
mod fuzz;
#[cfg(feature = "life")]
mod life;
pub mod mind;
mod motion;
#[cfg(feature = "render")]
mod render;
mod rig;
#[cfg(feature = "life")]
mod stage;
#[cfg(feature = "studio")]
mod studio;
#[cfg(test)]
mod testing;

pub use body::{Body, Character, Geometry, Shape};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_program;
pub(crate) use contact::Correction;
pub use contact::{
    Actor, Animation, Crowd, Frame, Markup, Mask, Pose, RootMotion, Tailoring, TailoringCache, tailor,
};
pub use error::{Error, Result};
pub use formats::CharacterBuilder;
pub use motion::Clip;

/// For maps that are asked once a vertex or once a frame, where the standard hasher is most of the cost.
type QuickMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;

/// Runs the README's example as a test.
#[cfg(all(doctest, feature = "cast"))]
#[doc = include_str!("../README.md")]
struct Readme;

/// Runs the guide's examples as tests.
#[cfg(all(doctest, feature = "cast"))]
#[doc = include_str!("../docs/crate.md")]
struct Guide;
