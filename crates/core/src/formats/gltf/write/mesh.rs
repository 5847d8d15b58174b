//! One mesh: vertices that all its primitives share, and a primitive for each material.

use glam::{Affine3A, Vec2, Vec3};
use gltf::json::mesh::Semantic;
use gltf::json::{Index, Mesh};

use super::builder::{Builder, Usage};
use super::material::Materials;
use super::mesh_builder::MeshBuilder;
use super::nodes::MeshNode;
use crate::Result;
use crate::body::{Influence, ShapedMesh};

/// `skin` gives each joint's place in the skin.
pub(super) fn add(
    glb: &mut Builder,
    materials: &mut Materials,
    shaped: &ShapedMesh,
    holder: &MeshNode,
    skin: &[u16],
) -> Result<Index<Mesh>> {
    let (mesh, into_node) = (&shaped.mesh, holder.into_node.unwrap_or(Affine3A::IDENTITY));
    // The file's own materials only fit its own texture coordinates.
    let notes = holder.notes.filter(|notes| {
        notes.materials.len() == shaped.sections.len()
            && notes.uv_sets.first().map_or(0, Vec::len) == mesh.uvs.len()
    });
    let own_uvs = std::slice::from_ref(&mesh.uvs).iter().filter(|uvs| !uvs.is_empty());
    let uv_sets: Vec<&Vec<Vec2>> =
        notes.map_or_else(|| own_uvs.collect(), |notes| notes.uv_sets.iter().collect());

    let mut built = vertices(glb, shaped, &into_node, &uv_sets)?;
    if holder.into_node.is_none() {
        let places = |influence: &Influence| {
            [0, 1, 2, 3]
                .map(|n| if influence.weights[n] > 0.0 { skin[usize::from(influence.joints[n])] } else { 0 })
        };
        let (joints, weights): (Vec<_>, Vec<_>) =
            mesh.influences.iter().map(|influence| (places(influence), influence.weights)).unzip();
        built.attribute(glb, Semantic::Joints(0), &joints)?;
        built.attribute(glb, Semantic::Weights(0), &weights)?;
    }
    for morph in &mesh.morphs {
        let mut shifts = vec![[0.0; 3]; shaped.positions.len()];
        for &(vertex, shift) in &morph.shifts {
            shifts[vertex as usize] = into_node.transform_vector3(shift).to_array();
        }
        built.target(&morph.name, glb.rows(&shifts, Usage::Positions)?, morph.saved);
    }
    let is_mirrored = into_node.matrix3.determinant() < 0.0;
    for (index, section) in
        shaped.sections.iter().enumerate().filter(|(_, section)| !section.triangles.is_empty())
    {
        let corners =
            section.triangles.iter().flat_map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
        let original = notes.map(|notes| &notes.materials[index]).filter(|material| material.is_object());
        let indices = glb.indices(&corners.collect::<Vec<_>>())?;
        built.primitive(Some(indices), Some(materials.add(glb, &section.material, original, uv_sets.len())?));
    }
    if built.primitives.is_empty() {
        // Garments hide all of it. A triangle with no area keeps its vertices in the file.
        built.primitive(Some(glb.indices(&[0; 3])?), None);
    }
    Ok(built
        .finish(glb, Some(holder.notes.and_then(|notes| notes.own_name.as_deref()).unwrap_or(&mesh.name))))
}

fn vertices(
    glb: &mut Builder,
    shaped: &ShapedMesh,
    into_node: &Affine3A,
    uv_sets: &[&Vec<Vec2>],
) -> Result<MeshBuilder> {
    let turn = into_node.matrix3.inverse().transpose();
    let positions = shaped.positions.iter().map(|&at| into_node.transform_point3(at).to_array());
    let normals = shaped.normals.iter().map(|&normal| (turn * normal).normalize_or(Vec3::Y).to_array());
    let colors = shaped.mesh.colors.iter().map(|color| color.map(|part| part.clamp(0.0, 1.0)));
    let mut built = MeshBuilder::default();
    built.attribute(glb, Semantic::Positions, &positions.collect::<Vec<_>>())?;
    built.attribute(glb, Semantic::Normals, &normals.collect::<Vec<_>>())?;
    for (set, uvs) in (0..).zip(uv_sets) {
        built.attribute(glb, Semantic::TexCoords(set), bytemuck::cast_slice::<_, [f32; 2]>(uvs))?;
    }
    built.attribute(glb, Semantic::Colors(0), &colors.collect::<Vec<_>>())?;
    Ok(built)
}
