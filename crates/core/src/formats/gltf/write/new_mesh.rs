//! A mesh that no glTF file holds, such as MakeHuman's: vertices that all its primitives share, and a primitive for
//! each material.

use glam::Vec3;
use serde_json::{Value, json};

use super::draft::Draft;
use super::morphs::{self, Weights};
use super::skins::ModelSkin;
use super::{material, mesh};
use crate::body::ShapedMesh;

/// Gives it to a node.
pub(super) fn write(draft: &mut Draft, shaped: &ShapedMesh, node: usize, skin: &ModelSkin) -> Weights {
    let mesh = &shaped.mesh;
    let (mut positions, mut targets) = (shaped.positions.clone(), Vec::new());
    for morph in &mesh.morphs {
        let mut shifts = vec![[0.0; 3]; positions.len()];
        for &(vertex, shift) in &morph.shifts {
            shifts[vertex as usize] = shift.to_array();
            positions[vertex as usize] -= shift * morph.saved;
        }
        targets.push(json!({ "POSITION": draft.floats(shifts) }));
    }
    let mut attributes = json!({
        "POSITION": draft.floats(positions.iter().map(Vec3::to_array)),
        "NORMAL": draft.floats(shaped.normals.iter().map(Vec3::to_array)),
    });
    if !mesh.uvs.is_empty() {
        attributes["TEXCOORD_0"] = draft.floats(mesh.uvs.iter().map(|uv| uv.to_array()));
    }
    if !mesh.colors.is_empty() {
        attributes["COLOR_0"] =
            draft.floats(mesh.colors.iter().map(|color| color.map(|part| part.clamp(0.0, 1.0))));
    }
    skin.weigh(draft, mesh, 0..positions.len(), &mut attributes);
    let mut vertices = json!({ "attributes": attributes });
    if !targets.is_empty() {
        vertices["targets"] = targets.into();
    }
    let primitive = |draft: &mut Draft, triangles: &[[u32; 3]]| {
        let mut json = vertices.clone();
        json["indices"] = draft.indices(triangles);
        json
    };
    let mut primitives: Vec<Value> = Vec::new();
    for section in shaped.sections.iter().filter(|section| !section.triangles.is_empty()) {
        let mut json = primitive(draft, &section.triangles);
        material::give_new(draft, &mut json, &section.material);
        primitives.push(json);
    }
    if primitives.is_empty() {
        // Garments hide all of it. A triangle with no area keeps its vertices in the file.
        primitives.push(primitive(draft, &[[0; 3]]));
    }
    let mut json = json!({ "name": mesh.name, "primitives": primitives });
    let weights = mesh.morphs.iter().map(|morph| (morph.name.clone(), morph.saved)).collect();
    morphs::describe(&mut json, draft.item("nodes", node), &weights);
    mesh::set(draft, node, json);
    weights
}
