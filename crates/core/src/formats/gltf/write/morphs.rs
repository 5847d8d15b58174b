//! Which morph targets a baked mesh has, and at what weights.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::body::origin::MeshNotes;
use crate::body::{Body, Morph, ShapedMesh};
use crate::formats::gltf::references::{self as refs, field, list, numbers};
use crate::motion::Clip;

/// A mesh's morph targets, each with the weight that it is saved at.
pub(super) type Weights = Vec<(String, f32)>;

/// A morph target whose slider has been moved is part of the shape, and goes unless a clip plays it. Any other is
/// given back as it came, at its saved weight.
pub(super) fn settle(shaped: &mut ShapedMesh, body: &Body, clips: &[(Clip, Value)]) {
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
}

/// For each of the targets that a mesh was read with, its weight if it is to be written. Where indices are `pinned`,
/// one that has become part of the shape stays, at 0.
pub(super) fn kept(notes: &MeshNotes, shaped: &ShapedMesh, pinned: bool) -> Vec<Option<f32>> {
    let weight = |(name, saved): &(String, f32)| match shaped.mesh.morphs.iter().find(|own| own.name == *name)
    {
        Some(own) => Some(own.saved),
        // Akimbo does not play a garment's, and no slider applies them.
        None if shaped.is_garment => Some(*saved),
        None => pinned.then_some(0.0),
    };
    notes.morphs.iter().map(weight).collect()
}

/// Takes out of a list that has an item for each target those of the targets that go.
pub(super) fn thin(json: &mut Value, path: &str, kept: &[Option<f32>]) {
    refs::visit(json, path, &mut |_, items| {
        let mut kept = kept.iter();
        refs::visit(items, "*", &mut |_, _| kept.next().is_none_or(Option::is_some));
        !list(items).is_empty()
    });
}

/// Gives a mesh the names of its targets, unless it has them, and it or its node their weights.
pub(super) fn describe(mesh: &mut Value, node: &mut Value, weights: &Weights) {
    let is_named = |json: &Value| json["extras"].get("targetNames").is_some();
    let has_room = mesh["extras"].is_null() || mesh["extras"].is_object();
    if !weights.is_empty() && has_room && !is_named(mesh) && !is_named(&mesh["primitives"][0]) {
        *field(field(mesh, "extras"), "targetNames") = weights.iter().map(|(name, _)| json!(name)).collect();
    }
    let holder = if node.get("weights").is_some() { node } else { mesh };
    let stated = |target: usize| holder["weights"][target].as_f64().unwrap_or(0.0) as f32;
    if weights.iter().enumerate().any(|(target, &(_, weight))| stated(target) != weight) {
        *field(holder, "weights") = numbers(&weights.iter().map(|&(_, weight)| weight).collect::<Vec<_>>());
    }
}
