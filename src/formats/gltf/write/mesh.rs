//! One mesh: vertices that all its primitives share, and a primitive for each material.

use glam::Vec3;
use serde_json::{Value, json};

use super::builder::{Builder, Usage};
use super::material;
use crate::Result;
use crate::body::{Morph, ShapedMesh};

pub(super) fn add(glb: &mut Builder, shaped: &ShapedMesh) -> Result<usize> {
    let mesh = &shaped.mesh;
    let mut shared = json!({ "attributes": add_vertices(glb, shaped)? });
    let mut entry = json!({ "name": mesh.name });
    if !mesh.morphs.is_empty() {
        let targets = mesh.morphs.iter().map(|morph| add_morph(glb, morph, shaped.positions.len()));
        shared["targets"] = targets.collect::<Result<Value>>()?;
        entry["extras"]["targetNames"] = mesh.morphs.iter().map(|morph| morph.name.as_str()).collect();
    }
    let mut primitives = Vec::new();
    for section in shaped.sections.iter().filter(|section| !section.triangles.is_empty()) {
        let mut primitive = shared.clone();
        primitive["indices"] = json!(glb.indices(section.triangles.as_flattened()));
        primitive["material"] = json!(material::add(glb, &section.material, !mesh.uvs.is_empty()));
        primitives.push(primitive);
    }
    if primitives.is_empty() {
        // Garments hide all of it. A triangle with no area keeps its vertices in the file.
        shared["indices"] = json!(glb.indices(&[0; 3]));
        primitives.push(shared);
    }
    entry["primitives"] = json!(primitives);
    Ok(glb.push("meshes", entry))
}

fn add_vertices(glb: &mut Builder, shaped: &ShapedMesh) -> Result<Value> {
    let mesh = &shaped.mesh;
    let normals: Vec<_> =
        shaped.normals.iter().map(|normal| normal.normalize_or(Vec3::Y).to_array()).collect();
    let (joints, weights): (Vec<_>, Vec<_>) =
        mesh.influences.iter().map(|influence| (influence.joints, influence.weights)).unzip();
    let mut attributes = json!({
        "POSITION": glb.bounded_floats(bytemuck::cast_slice::<_, [f32; 3]>(&shaped.positions), Usage::Vertices)?,
        "JOINTS_0": glb.joints(&joints),
        "WEIGHTS_0": glb.floats(&weights, Usage::Vertices)?,
    });
    if !normals.is_empty() {
        attributes["NORMAL"] = json!(glb.floats(&normals, Usage::Vertices)?);
    }
    if !mesh.uvs.is_empty() {
        let uvs: &[[f32; 2]] = bytemuck::cast_slice(&mesh.uvs);
        attributes["TEXCOORD_0"] = json!(glb.floats(uvs, Usage::Vertices)?);
    }
    if !mesh.colors.is_empty() {
        let colors: Vec<_> = mesh.colors.iter().map(|color| color.map(|part| part.clamp(0.0, 1.0))).collect();
        attributes["COLOR_0"] = json!(glb.floats(&colors, Usage::Vertices)?);
    }
    Ok(attributes)
}

fn add_morph(glb: &mut Builder, morph: &Morph, vertices: usize) -> Result<Value> {
    let mut shifts = vec![[0.0; 3]; vertices];
    for &(vertex, shift) in &morph.shifts {
        shifts[vertex as usize] = shift.to_array();
    }
    Ok(json!({ "POSITION": glb.bounded_floats(&shifts, Usage::Vertices)? }))
}
