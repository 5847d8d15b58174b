//! Writes a body and its clips as a GLB that any engine can open.

mod animation;
pub(super) mod builder;
pub(super) mod material;
mod mesh;
pub(super) mod mesh_builder;
mod nodes;
mod parents;

use std::sync::Arc;

use serde_json::{Value, json};

use self::builder::Builder;
use self::material::Materials;
use self::nodes::Nodes;
use self::parents::FileParents;
use super::{GENERATOR, extras};
use crate::Result;
use crate::body::{Body, Morph, Origin, ShapedMesh};
use crate::contact::Performance;
use crate::motion::Clip;
use crate::rig::Skeleton;

/// What goes into a baked file, besides the joints and the clips.
#[derive(Debug, Clone, Copy)]
pub struct Bake {
    pub meshes: bool,
    /// Markup and slots.
    pub extras: bool,
}

impl Default for Bake {
    fn default() -> Self {
        Self { meshes: true, extras: false }
    }
}

impl Bake {
    /// One animation for each of `takes`, which are on `body` and have the given names.
    pub fn glb(self, body: &Body, takes: &[(&str, &Performance)]) -> Result<Vec<u8>> {
        let mut clips = Vec::new();
        for &(name, performance) in takes {
            let mut notes = json!({});
            if self.extras {
                notes[extras::MARKUP] = extras::markup(performance.animation().markup())?;
            }
            clips.push((Clip { name: name.to_owned(), ..performance.bake() }, notes));
        }
        let mut meshes = if self.meshes { body.meshes() } else { Vec::new() };
        meshes.iter_mut().for_each(|shaped| settle_morphs(shaped, body, &clips));
        let slots = if self.extras { extras::slots(body)? } else { None };
        let data = body.character().data();
        let file = BakedScene {
            skeleton: body.skeleton(),
            meshes: &meshes,
            origin: &data.origin,
            credit: data.credit.as_deref(),
        };
        file.write(&clips, slots)
    }
}

/// A morph target whose slider has been moved is part of the shape, and goes unless a clip plays it. Any other is
/// given back as it came: out of the positions, at its saved weight.
fn settle_morphs(shaped: &mut ShapedMesh, body: &Body, clips: &[(Clip, Value)]) {
    let is_played = |morph: &Morph| {
        let mut tracks = clips.iter().flat_map(|(clip, _)| &clip.morphs);
        tracks.any(|(name, curve)| *name == morph.name && curve.values().iter().any(|&weight| weight != 0.0))
    };
    if shaped.mesh.morphs.iter().any(|morph| body.moved_slider(&morph.name).is_some()) {
        Arc::make_mut(&mut shaped.mesh).morphs.retain_mut(|morph| {
            let Some(value) = body.moved_slider(&morph.name) else { return true };
            morph.saved = 0.0;
            value == 0.0 || is_played(morph)
        });
    }
    for morph in shaped.mesh.morphs.iter().filter(|morph| morph.saved != 0.0) {
        morph
            .shifts
            .iter()
            .for_each(|&(vertex, shift)| shaped.positions[vertex as usize] -= shift * morph.saved);
    }
}

pub(super) struct BakedScene<'a> {
    /// It rests in the pose in which `meshes` are bound.
    pub skeleton: &'a Skeleton,
    pub meshes: &'a [ShapedMesh],
    pub origin: &'a Origin,
    pub credit: Option<&'a str>,
}

impl BakedScene<'_> {
    /// Each clip has curves for each joint, and comes with its `extras`. Linear and step curves are written as
    /// they are; cubic ones are resampled at the clip's rate.
    ///
    /// A joint's node has the joint's index. No accessor is sparse, and a mesh's primitives share its vertices.
    pub fn write(&self, clips: &[(Clip, Value)], slots: Option<Value>) -> Result<Vec<u8>> {
        let mut glb = Builder::new(&format!("{GENERATOR}{}", env!("CARGO_PKG_VERSION")));
        glb.root.asset.copyright = self.credit.map(str::to_owned);
        let mut materials = Materials { origin: self.origin, images: Vec::new() };
        let meshes: Vec<&ShapedMesh> =
            self.meshes.iter().filter(|shaped| !shaped.positions.is_empty()).collect();
        let parents = FileParents::new(self.skeleton, self.origin);
        let mut nodes = Nodes::new(self.skeleton, &parents.joints, self.origin, &meshes);
        let skin = nodes.add_skin(&mut glb, &meshes)?;
        let mut morphed = Vec::new();
        for (index, shaped) in meshes.into_iter().enumerate() {
            let holder = nodes.holders[index];
            let mesh = mesh::add(&mut glb, &mut materials, shaped, &holder, &skin);
            nodes.hold(&holder, mesh.map_err(|error| error.at(format!("mesh `{}`", shaped.mesh.name)))?);
            morphed.push((holder.node, shaped.mesh.morphs.as_slice()));
        }

        for (clip, extras) in clips {
            animation::add(&mut glb, self.skeleton, &parents.clip(clip), &morphed, extras.clone())?;
        }
        nodes.finish(glb, &slots.map_or(Value::Null, |slots| json!({ extras::SLOTS: slots })))
    }
}
