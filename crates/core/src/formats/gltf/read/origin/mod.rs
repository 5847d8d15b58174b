//! Keeps a character's or a garment's file, for a bake to give back.

mod contents;
mod files;
mod images;
mod layout;
mod weights;

use std::sync::{Arc, LazyLock};

use glam::Affine3A;
use serde_json::Value;

use self::files::Files;
use super::Document;
use super::json::parse_extras;
use super::mesh::{self, Meshes};
use super::skeleton::{self, Placement, Rig};
use super::tree::default_scene;
use crate::Result;
use crate::body::origin::{MeshNotes, Node};
use crate::body::{Mesh, Origin};
use crate::formats::gltf::extras;
use crate::rig::{JointId, Skeleton};

/// A joint that was saved nearer than these to its rest, in place and in its axes, differs by an exporter's rounding.
const POSED_M: f32 = 0.002;
const POSED_SHARE: f32 = 0.01;

/// A character's.
pub(super) fn read(document: &Document, rig: &Rig, meshes: &Meshes) -> Result<Origin> {
    let (tree, placements) = (&document.tree, rig.placements(document));
    let joint = |node: usize| *rig.joints.get(node)?;
    // The joint that stands the whole scene upright, if there is one, is none of the file's.
    let top = Some(JointId(0)).filter(|&top| !rig.joints.contains(&Some(top)));
    let rehung = |node: usize| {
        let parent = tree.parents[node].map_or(Some(top), |parent| joint(parent).map(Some))?;
        Some((joint(node)?, parent)).filter(|&(own, _)| rig.skeleton.parent(own) != parent)
    };
    let node = |(node, placement): (usize, &Placement)| Node {
        parent: tree.parents[node],
        local: tree.locals[node],
        joint: joint(node),
        model: placement.model,
        grounding: rig.grounding.shifts.iter().filter(|shift| shift.0 == node).map(|shift| shift.1).sum(),
    };
    let frame = top.map_or(Affine3A::IDENTITY, |top| rig.skeleton.rest_model()[top.index()]);
    let is_posed = |node: usize| {
        let above = tree.parents[node].map_or(frame, |parent| placements[parent].model);
        let (saved, rest) = (above * tree.locals[node].to_affine(), placements[node].model);
        saved.translation.distance(rest.translation) > POSED_M
            || !saved.matrix3.abs_diff_eq(rest.matrix3, POSED_SHARE * rest.matrix3.x_axis.length())
    };
    let scene = default_scene(&document.json).map_or(Value::Null, |scene| parse_extras(&scene.extras));
    let groups = meshes.nodes.chunks(1).zip(meshes.meshes.chunks(1));
    Ok(Origin {
        nodes: placements.iter().enumerate().map(node).collect(),
        parents: (0..placements.len()).filter_map(rehung).collect(),
        is_posed: (0..placements.len()).any(is_posed),
        slots: extras::read_slots(&scene)?,
        ..keep(document, placements, groups)
    })
}

impl Document<'_> {
    /// The `extras` of a take, or null.
    pub(crate) fn take_extras(&self, take: &str) -> Value {
        let number = self.takes().iter().position(|name| name == take);
        number.map_or(Value::Null, |number| parse_extras(&self.json.animations[number].extras))
    }

    /// As [`meshes`](Self::meshes), with the origin of one mesh that joins them all.
    pub(crate) fn garment(&self, skeleton: &Skeleton) -> Result<(Meshes, Arc<Origin>)> {
        self.read(|| {
            let placements = skeleton::placements_by_name(self, skeleton)?;
            let meshes = mesh::read(self, &placements)?;
            let origin = keep(self, placements, std::iter::once((&meshes.nodes[..], &meshes.meshes[..])));
            Ok((meshes, Arc::new(origin)))
        })
    }
}

/// Each of `groups` is the nodes and the meshes that become one mesh.
fn keep<'a>(
    document: &Document,
    placements: Vec<Placement>,
    groups: impl Iterator<Item = (&'a [usize], &'a [Mesh])>,
) -> Origin {
    let describe = |(nodes, meshes): (&[usize], &[Mesh])| {
        let (sections, morphs) =
            (meshes.iter().flat_map(|mesh| &mesh.sections), meshes.iter().flat_map(|mesh| &mesh.morphs));
        let notes = MeshNotes {
            name: meshes.first().map(|mesh| mesh.name.clone()).unwrap_or_default(),
            nodes: nodes.to_vec(),
            vertices: meshes.iter().map(|mesh| mesh.positions.len()).sum(),
            materials: sections.map(|section| section.material.clone()).collect(),
            morphs: morphs.map(|morph| (morph.name.clone(), morph.saved)).collect(),
        };
        (notes, nodes.iter().zip(meshes).map(|(&node, mesh)| layout::Outline::new(node, mesh)).collect())
    };
    let (meshes, outlines): (Vec<MeshNotes>, Vec<Vec<_>>) = groups.map(describe).unzip();
    let files = Files::of(document);
    let unpack = move || files?.open(|document| contents::read(document, &placements, &outlines));
    Origin {
        name: document.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        meshes,
        contents: LazyLock::new(Box::new(unpack)),
        ..Origin::default()
    }
}
