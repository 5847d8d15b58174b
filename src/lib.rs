//! Akimbo plays one animation on every body.
//!
//! | Step | Types | How often |
//! |---|---|---|
//! | Read | [`Character`] or a [`CharacterBuilder`], [`Clip`], [`Markup`], [`Shape`] | Once a file |
//! | Prepare | [`Body`] and its [`Geometry`]; [`Animation`] and its [`RootMotion`] | Once a shape; once a clip |
//! | Tailor | [`tailor`], or a [`TailoringCache`] | Once a body and animation |
//! | Stage | A [`Scene`] of several actors and objects, from a [`SceneBuilder`] or a file; its [`SceneTailoring`] | Once a cast |
//! | Play | [`Pose`], [`Mask`], [`Frame`]; [`Live`] for any pose, within a [`Budget`] | Every frame, with no allocation |
//! | Ship | [`check`], [`bake`] | When a game is built |
//! | Host | A [`HostRig`] of an engine's own nodes and meshes, a [`HostBody`], a [`Corrector`] | Once a model; once a shape; every frame |
//!
//! Units are metres and seconds, with Y up and the body facing +Z. `docs/programmer/crate.md` is the guide, and
//! `examples/` has a program for each use.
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

// Each type here wraps its namesake in `akimbo-core`, which shows the other crates more than is promised to users.
#![warn(missing_docs)]

mod access;
mod animation;
mod bake;
mod body;
mod character;
mod check;
mod clip;
mod correction;
mod crowd;
mod error;
mod frame;
mod geometry;
mod host;
mod ik;
mod live;
mod markup;
mod material;
mod pose;
mod scene;
mod span;
mod springs;
mod tailoring;
mod transform;

pub use access::Access;
#[doc(inline)]
pub use akimbo_core::ErrorKind;
#[doc(inline)]
pub use akimbo_core::body::{Filter, MapKind, Outline, Sampler, Shading, Toon, Wrap};
#[doc(inline)]
pub use akimbo_core::host::{HostGeometry, HostMesh, HostMorph};
#[doc(inline)]
pub use akimbo_mind as mind;
pub use animation::{Animation, RootMotion};
pub use bake::{BakeOptions, Baked, bake};
pub use body::{Body, Shape};
pub use character::{Character, CharacterBuilder, Slider};
pub use check::{CheckOptions, Finding, check};
pub use clip::Clip;
pub use correction::Correction;
pub use crowd::{Actor, Crowd};
pub use error::{Error, Result};
pub use frame::Frame;
pub use geometry::{Geometry, Morph, Section};
pub use host::{Corrector, HostBody, HostRig, HostRigBuilder};
pub use ik::{IkTarget, Limb};
pub use live::{Budget, Grant, Live};
pub use markup::Markup;
pub use material::{Alpha, Map, Material, Texture};
pub use pose::{Mask, Pose};
pub use scene::{ObjectMesh, Scene, SceneBuilder, SceneTailoring};
pub use span::{Anchor, Edit, Lane, Scope, Span};
pub use springs::Springs;
pub use tailoring::{Tailoring, TailoringCache, tailor};
pub use transform::Transform;

/// Runs the README's example as a test.
#[cfg(all(doctest, feature = "cast"))]
#[doc = include_str!("../README.md")]
struct Readme;

/// Runs the guide's examples as tests.
#[cfg(all(doctest, feature = "cast"))]
#[doc = include_str!("../docs/programmer/crate.md")]
struct Guide;
