//! Writes a body and its clips as a GLB that any engine can open.
//!
//! A bake starts as a copy of the character's own file, and changes only what the body and the clips change. What
//! Akimbo knows nothing of therefore stays, and so do the indices by which it names nodes, meshes and textures.

mod animation;
pub(super) mod builder;
mod draft;
mod garment;
pub(super) mod material;
mod merge;
mod mesh;
pub(super) mod mesh_builder;
mod morphs;
mod new_mesh;
mod nodes;
mod parents;
mod prune;
mod scene;
mod skins;
mod takes;
mod tangents;
mod vertices;
mod world;

use std::sync::Arc;

use serde_json::Value;

pub(super) use self::scene::BakedScene;
use super::extras;
use super::references::{field, list};
use crate::body::Body;
use crate::contact::Performance;
use crate::motion::Clip;
use crate::secondary::SpringRig;
use crate::{Character, Error, Result};

/// What goes into a baked file, besides the joints and the clips.
#[derive(Debug, Clone, Copy)]
pub struct Bake {
    pub meshes: bool,
    /// Markup and slots. Those that the clip's or the character's file carries are renewed in any case.
    pub extras: bool,
}

impl Default for Bake {
    fn default() -> Self {
        Self { meshes: true, extras: false }
    }
}

/// The kind of file that a bake is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Container {
    Glb,
    /// The same, but facing the way that its version of VRM asks.
    Vrm,
}

/// What becomes one animation.
pub struct BakedTake<'a> {
    pub name: &'a str,
    pub performance: &'a Performance,
    /// Those that it has in its own file, or null.
    pub extras: &'a Value,
}

pub struct Baked {
    pub bytes: Vec<u8>,
    /// What the files of the character and its garments held, and this one does not.
    pub warnings: Vec<String>,
}

impl Bake {
    /// As [`file`](Self::file), for takes of these names, and without the warnings.
    pub fn glb(self, body: &Body, takes: &[(&str, &Performance)]) -> Result<Vec<u8>> {
        let takes =
            takes.iter().map(|&(name, performance)| BakedTake { name, performance, extras: &Value::Null });
        Ok(self.file(body, &takes.collect::<Vec<_>>(), Container::Glb)?.bytes)
    }

    /// One animation for each of `takes`, which are on `body`.
    pub fn file(self, body: &Body, takes: &[BakedTake], container: Container) -> Result<Baked> {
        self.check(body.character(), container)?;
        let data = body.character().data();
        let contents = data.origin.contents()?;
        let mut clips = Vec::new();
        for &BakedTake { name, performance, extras: notes } in takes {
            let mut notes = notes.clone();
            if self.extras || notes.get(extras::MARKUP).is_some() {
                *field(&mut notes, extras::MARKUP) = extras::markup(performance.animation().markup())?;
            }
            clips.push((Clip { name: name.to_owned(), ..performance.bake() }, notes));
        }
        let mut meshes = if self.meshes { body.meshes() } else { Vec::new() };
        let mut skeleton = Arc::clone(body.skeleton());
        if takes.iter().any(|take| take.performance.added_curves().is_some_and(|added| !added.is_empty())) {
            let rig = SpringRig::of(body);
            rig.reweigh(body, &mut meshes);
            skeleton = Arc::new(rig.skeleton(body)?);
            for ((clip, _), take) in clips.iter_mut().zip(takes) {
                clip.joints.extend_from_slice(take.performance.added_curves().unwrap_or_default());
                clip.joints.resize(skeleton.len(), Default::default());
                clip.skeleton = Arc::clone(&skeleton);
            }
        }
        meshes.iter_mut().for_each(|shaped| morphs::settle(shaped, body, &clips));
        let carries_slots = |scene: &Value| self.meshes && scene["extras"].get(extras::SLOTS).is_some();
        let has_slots = self.extras || list(&contents.json["scenes"]).iter().any(carries_slots);
        let slots = if has_slots { extras::slots(body)? } else { None };
        let scene = BakedScene {
            skeleton: &skeleton,
            own_joints: body.skeleton().len(),
            meshes: &meshes,
            origin: &data.origin,
            credit: data.credit.as_deref(),
            container,
        };
        scene.write(clips, slots)
    }

    /// Refuses a VRM that would be none, as only its maker can give a model a licence.
    pub fn check(self, character: &Character, container: Container) -> Result<()> {
        if container == Container::Glb {
            return Ok(());
        }
        let extensions = &character.data().origin.contents()?.json["extensions"];
        if ["VRM", "VRMC_vrm"].iter().all(|name| extensions.get(name).is_none()) {
            let cause = format!(
                "`{}` is no VRM, and so has no licence or expressions for one",
                character.data().name
            );
            return Err(Error::new(cause, "bake it to a .glb file"));
        }
        match self.meshes {
            true => Ok(()),
            false => {
                Err(Error::new("a VRM cannot be without its meshes", "bake the animation to a .glb file"))
            }
        }
    }
}
