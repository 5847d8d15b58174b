//! One mesh: vertices that all its primitives share, and a primitive for each material.

use glam::{Affine3A, Vec2, Vec3};
use serde_json::{Value, json};

use super::builder::{Builder, Usage};
use super::material;
use super::nodes::Holder;
use crate::Result;
use crate::body::{Influence, Morph, Origin, ShapedMesh};

/// `skin` gives each joint's place in the skin.
pub(super) fn add(
    glb: &mut Builder,
    shaped: &ShapedMesh,
    holder: &Holder,
    skin: &[u16],
    origin: &Origin,
) -> Result<usize> {
    let (mesh, into_node) = (&shaped.mesh, holder.into_node.unwrap_or(Affine3A::IDENTITY));
    // The file's own materials only fit its own texture coordinates.
    let notes = holder.notes.filter(|notes| {
        notes.materials.len() == shaped.sections.len()
            && notes.uv_sets.first().map_or(0, Vec::len) == mesh.uvs.len()
    });
    let own_uvs = std::slice::from_ref(&mesh.uvs).iter().filter(|uvs| !uvs.is_empty());
    let uv_sets: Vec<&Vec<Vec2>> =
        notes.map_or_else(|| own_uvs.collect(), |notes| notes.uv_sets.iter().collect());

    let mut shared = json!({ "attributes": add_vertices(glb, shaped, &into_node, &uv_sets)? });
    if holder.into_node.is_none() {
        let places = |influence: &Influence| {
            [0, 1, 2, 3]
                .map(|n| if influence.weights[n] > 0.0 { skin[usize::from(influence.joints[n])] } else { 0 })
        };
        let (joints, weights): (Vec<_>, Vec<_>) =
            mesh.influences.iter().map(|influence| (places(influence), influence.weights)).unzip();
        shared["attributes"]["JOINTS_0"] = json!(glb.joints(&joints));
        shared["attributes"]["WEIGHTS_0"] = json!(glb.floats(&weights, Usage::Vertices)?);
    }
    let name = holder.notes.and_then(|notes| notes.own_name.as_ref()).unwrap_or(&mesh.name);
    let mut entry = json!({ "name": name });
    if !mesh.morphs.is_empty() {
        let targets =
            mesh.morphs.iter().map(|morph| add_morph(glb, morph, shaped.positions.len(), &into_node));
        shared["targets"] = targets.collect::<Result<Value>>()?;
        entry["extras"]["targetNames"] = mesh.morphs.iter().map(|morph| morph.name.as_str()).collect();
        if mesh.morphs.iter().any(|morph| morph.saved != 0.0) {
            entry["weights"] = mesh.morphs.iter().map(|morph| morph.saved).collect();
        }
    }
    let is_mirrored = into_node.matrix3.determinant() < 0.0;
    let mut primitives = Vec::new();
    for (index, section) in
        shaped.sections.iter().enumerate().filter(|(_, section)| !section.triangles.is_empty())
    {
        let corners =
            section.triangles.iter().flat_map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
        let original = notes.map(|notes| &notes.materials[index]).filter(|material| material.is_object());
        let mut primitive = shared.clone();
        primitive["indices"] = json!(glb.indices(&corners.collect::<Vec<_>>()));
        primitive["material"] = json!(material::add(glb, &section.material, original, uv_sets.len(), origin));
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

fn add_vertices(
    glb: &mut Builder,
    shaped: &ShapedMesh,
    into_node: &Affine3A,
    uv_sets: &[&Vec<Vec2>],
) -> Result<Value> {
    let positions: Vec<_> =
        shaped.positions.iter().map(|&at| into_node.transform_point3(at).to_array()).collect();
    let mut attributes = json!({ "POSITION": glb.bounded_floats(&positions, Usage::Vertices)? });
    let turn = into_node.matrix3.inverse().transpose();
    let normals: Vec<_> =
        shaped.normals.iter().map(|&normal| (turn * normal).normalize_or(Vec3::Y).to_array()).collect();
    if !normals.is_empty() {
        attributes["NORMAL"] = json!(glb.floats(&normals, Usage::Vertices)?);
    }
    for (set, uvs) in uv_sets.iter().enumerate() {
        let uvs: &[[f32; 2]] = bytemuck::cast_slice(uvs);
        attributes[format!("TEXCOORD_{set}")] = json!(glb.floats(uvs, Usage::Vertices)?);
    }
    if !shaped.mesh.colors.is_empty() {
        let colors: Vec<_> =
            shaped.mesh.colors.iter().map(|color| color.map(|part| part.clamp(0.0, 1.0))).collect();
        attributes["COLOR_0"] = json!(glb.floats(&colors, Usage::Vertices)?);
    }
    Ok(attributes)
}

fn add_morph(glb: &mut Builder, morph: &Morph, vertices: usize, into_node: &Affine3A) -> Result<Value> {
    let mut shifts = vec![[0.0; 3]; vertices];
    for &(vertex, shift) in &morph.shifts {
        shifts[vertex as usize] = into_node.transform_vector3(shift).to_array();
    }
    Ok(json!({ "POSITION": glb.bounded_floats(&shifts, Usage::Vertices)? }))
}
