//! One FBX mesh as triangles over shared vertices, with its weights and blend shapes.

use glam::{Affine3A, Vec3};
use serde_json::{Value, json};

use super::material::Materials;
use super::scene::{affine, vector};
use crate::body::Influence;
use crate::formats::gltf::{Builder, Usage};
use crate::formats::limits;
use crate::rig::JointId;
use crate::{QuickMap, Result};

/// The blend shapes' channels, in the order of the mesh's morph targets.
pub(super) fn channels(mesh: &ufbx::Mesh) -> Vec<&ufbx::BlendChannel> {
    let deformers = (&mesh.blend_deformers).into_iter();
    deformers
        .flat_map(|deformer| &deformer.channels)
        .filter(|channel| channel.target_shape.is_some())
        .collect()
}

/// Returns the new mesh's index.
pub(super) fn add(
    glb: &mut Builder,
    materials: &mut Materials,
    node: &ufbx::Node,
    mesh: &ufbx::Mesh,
    skin: Option<&ufbx::SkinDeformer>,
) -> Result<usize> {
    let mut vertices = Vertices { mesh, corners: Vec::new(), known: QuickMap::default() };
    let parts: Vec<_> = mesh.material_parts.iter().map(|part| (part, vertices.triangles(part))).collect();
    limits::at_most(vertices.corners.len(), limits::VERTICES, "vertices")?;
    // A skin's own matrices start from the geometry.
    let to_node = if skin.is_some() { Affine3A::IDENTITY } else { affine(node.geometry_to_node) };
    let attributes = vertices.attributes(glb, to_node, skin)?;
    let channels = channels(mesh);
    limits::at_most(
        channels.len() * vertices.corners.len() * 3,
        limits::GLTF_NUMBERS,
        "numbers in blend shapes",
    )?;
    let shapes = channels.iter().filter_map(|channel| channel.target_shape.as_ref());
    let targets = shapes.map(|shape| vertices.target(glb, to_node, shape)).collect::<Result<Vec<_>>>()?;

    let mut primitives = Vec::new();
    for (part, indices) in parts.into_iter().filter(|(_, indices)| !indices.is_empty()) {
        let mut primitive = json!({ "attributes": attributes, "indices": glb.indices(&indices) });
        if let Some(material) = node.materials.get(part.index as usize) {
            primitive["material"] = json!(materials.add(glb, material));
        }
        if !targets.is_empty() {
            primitive["targets"] = json!(targets);
        }
        primitives.push(primitive);
    }
    let mut entry = json!({ "name": &*node.element.name, "primitives": primitives });
    if !channels.is_empty() {
        // Maya calls a channel `blendShape1.smile`.
        let names =
            channels.iter().map(|channel| channel.element.name.rsplit('.').next().unwrap_or_default());
        let given = channels.iter().map(|channel| &*channel.element.name);
        let names = names.zip(given).map(|(short, whole)| if short.len() > 3 { short } else { whole });
        entry["extras"] = json!({ "targetNames": names.collect::<Vec<_>>() });
        let weights =
            channels.iter().map(|channel| Some(channel.weight as f32).filter(|one| one.is_finite()));
        entry["weights"] = weights.map(Option::unwrap_or_default).collect();
    }
    Ok(glb.push("meshes", entry))
}

/// FBX gives each corner of a face its own normal and texture coordinates. Corners that agree share a vertex.
struct Vertices<'a> {
    mesh: &'a ufbx::Mesh,
    /// For each vertex, the first corner that has it.
    corners: Vec<usize>,
    known: QuickMap<(u32, [u32; 9]), u32>,
}

impl Vertices<'_> {
    fn triangles(&mut self, part: &ufbx::MeshPart) -> Vec<u32> {
        let (mut indices, mut corners) = (Vec::new(), Vec::new());
        for &face in &part.face_indices {
            ufbx::triangulate_face_vec(&mut corners, self.mesh, self.mesh.faces[face as usize]);
            indices.extend(corners.iter().map(|&corner| self.vertex(corner as usize)));
        }
        indices
    }

    fn vertex(&mut self, corner: usize) -> u32 {
        let ([x, y, z], [u, v], [r, g, b, a]) =
            (self.normal(corner).into(), self.uv(corner), self.color(corner));
        let key = (self.mesh.vertex_indices[corner], [x, y, z, u, v, r, g, b, a].map(f32::to_bits));
        *self.known.entry(key).or_insert_with(|| {
            self.corners.push(corner);
            self.corners.len() as u32 - 1
        })
    }

    fn normal(&self, corner: usize) -> Vec3 {
        let normals = &self.mesh.vertex_normal;
        stored(&normals.values, &normals.indices, corner).map_or(Vec3::Y, vector)
    }

    /// From the image's top left.
    fn uv(&self, corner: usize) -> [f32; 2] {
        let uvs = &self.mesh.vertex_uv;
        stored(&uvs.values, &uvs.indices, corner).map_or([0.0; 2], |uv| [uv.x as f32, 1.0 - uv.y as f32])
    }

    fn color(&self, corner: usize) -> [f32; 4] {
        let colors = &self.mesh.vertex_color;
        let color = stored(&colors.values, &colors.indices, corner);
        color.map_or([1.0; 4], |color| {
            [color.x, color.y, color.z, color.w].map(|one| one.clamp(0.0, 1.0) as f32)
        })
    }

    fn each<T>(&self, value: impl Fn(usize) -> T) -> Vec<T> {
        self.corners.iter().map(|&corner| value(corner)).collect()
    }

    fn point(&self, corner: usize) -> usize {
        self.mesh.vertex_indices[corner] as usize
    }

    fn attributes(
        &self,
        glb: &mut Builder,
        to_node: Affine3A,
        skin: Option<&ufbx::SkinDeformer>,
    ) -> Result<Value> {
        let mesh = self.mesh;
        let position = |corner| mesh.vertices.get(self.point(corner)).copied().map_or(Vec3::ZERO, vector);
        let positions = self.each(|corner| to_node.transform_point3(position(corner)).to_array());
        let mut attributes = json!({ "POSITION": glb.bounded_floats(&positions, Usage::Vertices)? });
        if mesh.vertex_normal.exists {
            let turn = to_node.matrix3.inverse().transpose();
            let normals = self.each(|corner| (turn * self.normal(corner)).normalize_or(Vec3::Y).to_array());
            attributes["NORMAL"] = json!(glb.floats(&normals, Usage::Vertices)?);
        }
        if mesh.vertex_uv.exists {
            attributes["TEXCOORD_0"] =
                json!(glb.floats(&self.each(|corner| self.uv(corner)), Usage::Vertices)?);
        }
        // Beside a texture, vertex colours are masks for a game's own shader, not paint.
        let is_textured = mesh.materials.iter().any(|material| material.pbr.base_color.texture.is_some());
        if mesh.vertex_color.exists && !is_textured {
            attributes["COLOR_0"] =
                json!(glb.floats(&self.each(|corner| self.color(corner)), Usage::Vertices)?);
        }
        if let Some(skin) = skin {
            let influences = self.each(|corner| influence(skin, self.point(corner)));
            let (joints, weights): (Vec<_>, Vec<_>) =
                influences.iter().map(|one| (one.joints, one.weights)).unzip();
            attributes["JOINTS_0"] = json!(glb.joints(&joints));
            attributes["WEIGHTS_0"] = json!(glb.floats(&weights, Usage::Vertices)?);
        }
        Ok(attributes)
    }

    fn target(&self, glb: &mut Builder, to_node: Affine3A, shape: &ufbx::BlendShape) -> Result<Value> {
        let mut shifts = vec![[0.0; 3]; self.mesh.num_vertices];
        for (&point, &shift) in shape.offset_vertices.iter().zip(&shape.position_offsets) {
            if let Some(place) = shifts.get_mut(point as usize) {
                *place = to_node.transform_vector3(vector(shift)).to_array();
            }
        }
        let shifts = self.each(|corner| shifts.get(self.point(corner)).copied().unwrap_or_default());
        Ok(json!({ "POSITION": glb.bounded_floats(&shifts, Usage::Vertices)? }))
    }
}

fn stored<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

/// Its joints are indices of the skin's clusters. A point that none carries weighs nothing.
fn influence(skin: &ufbx::SkinDeformer, point: usize) -> Influence {
    let weights = skin.vertices.get(point).and_then(|vertex| {
        skin.weights.get(vertex.weight_begin as usize..)?.get(..vertex.num_weights as usize)
    });
    let shares =
        weights.into_iter().flatten().map(|one| (JointId(one.cluster_index as u16), one.weight as f32));
    Influence::strongest(shares).unwrap_or(Influence { joints: [0; 4], weights: [0.0; 4] })
}
