//! Akimbo for Bevy: any humanoid gets body sliders, and whatever animates it is corrected for its shape.
//!
//! Add [`AkimboPlugin`], and put an [`AkimboBody`] on the entity that holds a character's scene.
#![forbid(unsafe_code)]
#![allow(clippy::type_complexity, reason = "a query's type says what a system reads")]

mod correct;
mod read;
mod shape;

use std::collections::BTreeMap;

pub use akimbo;
use bevy::app::AnimationSystems;
use bevy::prelude::*;

pub use self::correct::Shaped;

/// Shapes and corrects every entity that has an [`AkimboBody`].
#[derive(Debug, Default)]
pub struct AkimboPlugin;

/// Corrects poses in `PostUpdate`, after Bevy's animation and before transforms are propagated. A system of your own
/// that poses the character goes before it, and one that must have the last word after it.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct AkimboSystems;

impl Plugin for AkimboPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<AkimboBody>()
            .register_type::<AkimboIgnore>()
            .init_resource::<read::Rigs>()
            .configure_sets(
                PostUpdate,
                AkimboSystems.after(AnimationSystems).before(TransformSystems::Propagate),
            )
            .add_systems(PreUpdate, (shape::release, read::notice, shape::finish, shape::start).chain())
            .add_systems(PostUpdate, correct::correct.in_set(AkimboSystems));
    }
}

/// The shape of the character that hangs below this entity. Change it at any time: the new body is made on another
/// thread, and [`Shaped`] tells which one is shown. Removing it gives the character back as it was.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform, shape::Shaping)]
pub struct AkimboBody {
    /// `neutral`, `wispy`, `sumo`, `athlete`, `pear` or `big-head`.
    pub preset: String,
    /// Values over the preset's, by name: `weight` and the like from -1 to 1, and the meshes' own morph targets.
    pub sliders: BTreeMap<String, f32>,
    /// It takes effect at once.
    pub correction: Correction,
    /// Metres over the soles at rest; `None` for one who swims, climbs or falls.
    pub floor: Option<f32>,
    /// Entities' names by VRM role, such as `leftHand`, where the guess is wrong.
    pub roles: BTreeMap<String, String>,
    /// Entities by name that swing with all below them, as hair does; each with a stiffness and a damping from 0 to 1.
    pub springs: BTreeMap<String, [f32; 2]>,
    /// Whether `live` corrects the neutral body too, as captures, trackers and physics need.
    pub clean: bool,
}

/// Leaves an entity and all below it out of the body: an effect or a name plate, say.
#[derive(Component, Reflect, Debug, Default, Clone, Copy)]
#[reflect(Component, Default)]
pub struct AkimboIgnore;

/// How much is done to make a pose fit the body.
#[derive(Reflect, Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Correction {
    /// Rotations are copied onto the body's own bones.
    Off,
    /// Hands follow their slots, and feet stay planted.
    Slots,
    /// Limbs also keep out of the body and the floor, and touches stay in place.
    #[default]
    Live,
}

impl Default for AkimboBody {
    fn default() -> Self {
        Self::preset("neutral")
    }
}

impl AkimboBody {
    /// A named shape.
    pub fn preset(name: &str) -> Self {
        let (sliders, roles, springs, correction) = Default::default();
        Self { preset: name.to_owned(), sliders, correction, floor: Some(0.0), roles, springs, clean: false }
    }

    pub(crate) fn setup(&self) -> read::Setup {
        let springs = self.springs.iter().map(|(node, own)| (node.clone(), own.map(f32::to_bits)));
        (self.roles.clone(), springs.collect())
    }

    /// Sets one slider. An unknown name, or a value out of range, is logged and leaves the body as it is shown.
    pub fn set(&mut self, slider: &str, value: f32) {
        self.sliders.insert(slider.to_owned(), value);
    }

    /// The same, to chain.
    #[must_use]
    pub fn with(mut self, slider: &str, value: f32) -> Self {
        self.set(slider, value);
        self
    }
}
