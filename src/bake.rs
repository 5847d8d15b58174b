//! Files that play without Akimbo.

use akimbo_core::contact::Performance;
use akimbo_core::formats::gltf::{Bake, BakedTake, Container};

use crate::{Animation, Body, Correction, Error, Result};

/// How to [`bake`]. The default is a GLB with meshes, at `full`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct BakeOptions {
    /// That of every animation.
    pub correction: Correction,
    /// Without them, the file has only the joints and the animations.
    pub meshes: bool,
    /// Whether markup and slots go into the file's `extras`.
    pub extras: bool,
    /// Whether it is a VRM, for a character that is one.
    pub vrm: bool,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self { correction: Correction::Full, meshes: true, extras: false, vrm: false }
    }
}

/// What [`bake`] gives.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Baked {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// What the files of the character and its garments held, and this one does not.
    pub warnings: Vec<String>,
}

/// Writes the shaped, dressed character with an animation for each of `animations`, named as its clip is. It blocks
/// while they are corrected. This is what `akimbo bake` does.
///
/// # Errors
/// If an animation is another character's, a VRM is asked of a character that is none or without meshes, or the
/// character's own file is damaged.
pub fn bake(body: &Body, animations: &[Animation], options: BakeOptions) -> Result<Baked> {
    let bake = Bake { meshes: options.meshes, extras: options.extras };
    let container = if options.vrm { Container::Vrm } else { Container::Glb };
    bake.check(body.0.character(), container).map_err(Error)?;
    animations.iter().try_for_each(|animation| animation.check_for(body))?;

    let perform = |animation: &Animation| Performance::new(&body.0, &animation.0, options.correction.inner());
    let (performances, extras): (Vec<_>, _) = (animations.iter().map(perform).collect(), Default::default());
    let take = |(animation, performance)| BakedTake {
        name: Animation::name(animation),
        performance,
        extras: &extras,
    };
    let takes: Vec<_> = animations.iter().zip(&performances).map(take).collect();
    let baked = bake.file(&body.0, &takes, container).map_err(Error)?;
    Ok(Baked { bytes: baked.bytes, warnings: baked.warnings })
}
