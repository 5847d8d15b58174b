//! Which of a file's primitives each section of a mesh came from.

use crate::Result;
use crate::body::Mesh;
use crate::body::origin::{Layout, Run, Surface};
use crate::formats::gltf::read::Document;
use crate::formats::gltf::read::json::item;
use crate::formats::gltf::read::mesh::surface_positions;
use crate::formats::gltf::read::skeleton::Placement;
use crate::formats::gltf::read::vertices::{self, SkinJoint};

/// As much of a node's mesh as it takes to find its primitives again.
pub(super) struct Outline {
    node: usize,
    morphs: usize,
    /// One vertex of each section that has a triangle.
    corners: Vec<Option<usize>>,
}

impl Outline {
    pub fn new(node: usize, mesh: &Mesh) -> Self {
        let corners = mesh.sections.iter().map(|section| Some(section.triangles.first()?[0] as usize));
        Self { node, morphs: mesh.morphs.len(), corners: corners.collect() }
    }
}

/// Of the mesh that joins those of `outlines`.
pub(super) fn read(document: &Document, placements: &[Placement], outlines: &[Outline]) -> Result<Layout> {
    let (json, mut layout) = (&document.json, Layout::default());
    let (mut count, mut morphs) = (0, 0..0);
    for outline in outlines {
        let Some(mesh) = json.nodes[outline.node].mesh.map(|mesh| mesh.value()) else { continue };
        let skin_joints = SkinJoint::all(document, outline.node, placements)?;
        let primitives = &item(&json.meshes, mesh, "mesh")?.primitives;
        let drawn = (0..primitives.len()).filter_map(|n| Some((n, surface_positions(&primitives[n])?)));
        let (first, first_run) = (count, layout.runs.len());
        morphs = morphs.end..morphs.end + outline.morphs;
        for ((primitive, positions), corner) in drawn.zip(&outline.corners) {
            let is_its_own = |run: &Run| match corner {
                Some(corner) => (run.start..run.start + run.to_model.len()).contains(&(first + corner)),
                None => {
                    primitives[layout.surfaces[run.surface].primitive].attributes
                        == primitives[primitive].attributes
                }
            };
            let known = (first_run..layout.runs.len()).find(|&run| is_its_own(&layout.runs[run]));
            if known.is_none() {
                let to_model = vertices::to_model(document, &primitives[primitive], positions, &skin_joints)?;
                let start = count;
                count += to_model.len();
                layout.runs.push(Run { start, to_model, surface: layout.surfaces.len() });
            }
            let run = known.unwrap_or(layout.runs.len() - 1);
            layout.surfaces.push(Surface { mesh, primitive, run, morphs: morphs.clone() });
        }
    }
    Ok(layout)
}
