//! One FBX mesh as triangles over shared vertices, with its weights and blend shapes.

use glam::{Affine3A, Vec3};
use gltf::json::mesh::Semantic;
use gltf::json::{Accessor, Index, Mesh};

use super::material::Materials;
use super::scene::{affine, vector};
use crate::body::linear_channel;
use crate::formats::gltf::{Builder, MeshBuilder, Usage};
use crate::formats::limits;
use crate::{QuickMap, Result};

/// The blend shapes' channels, in the order of the mesh's morph targets.
pub(super) fn channels(mesh: &ufbx::Mesh) -> Vec<&ufbx::BlendChannel> {
    let deformers = (&mesh.blend_deformers).into_iter();
    deformers
        .flat_map(|deformer| &deformer.channels)
        .filter(|channel| channel.target_shape.is_some())
        .collect()
}

pub(super) fn add(
    glb: &mut Builder,
    materials: &mut Materials,
    node: &ufbx::Node,
    mesh: &ufbx::Mesh,
    skin: Option<&ufbx::SkinDeformer>,
) -> Result<Index<Mesh>> {
    let mut vertices = Vertices { mesh, corners: Vec::new(), known: QuickMap::default() };
    let parts: Vec<_> = mesh.material_parts.iter().map(|part| (part, vertices.triangles(part))).collect();
    limits::at_most(vertices.corners.len(), limits::VERTICES, "vertices")?;
    // A skin's own matrices start from the geometry.
    let to_node = if skin.is_some() { Affine3A::IDENTITY } else { affine(node.geometry_to_node) };
    let mut built = vertices.attributes(glb, to_node, skin)?;
    let channels = channels(mesh);
    limits::at_most(
        channels.len() * vertices.corners.len() * 3,
        limits::GLTF_NUMBERS,
        "numbers in blend shapes",
    )?;
    let mut uses: QuickMap<&str, usize> = QuickMap::default();
    channels.iter().for_each(|channel| *uses.entry(short_name(channel)).or_default() += 1);
    for (channel, shape) in
        channels.iter().filter_map(|channel| Some((channel, channel.target_shape.as_ref()?)))
    {
        let (whole, short) = (&*channel.element.name, short_name(channel));
        let name = if uses[short] > 1 { whole } else { short };
        let weight = Some(channel.weight as f32).filter(|weight| weight.is_finite()).unwrap_or_default();
        built.target(name, vertices.target(glb, to_node, shape)?, weight);
    }
    for (part, indices) in parts.into_iter().filter(|(_, indices)| !indices.is_empty()) {
        let indices = glb.indices(&indices)?;
        let material = node.materials.get(part.index as usize).map(|material| materials.add(glb, material));
        built.primitive(Some(indices), material);
    }
    Ok(built.finish(glb, Some(&node.element.name)))
}

/// Maya puts its deformer's name before a shape's, as in `blendShape1.smile`. Any other dot is the artist's.
fn short_name(channel: &ufbx::BlendChannel) -> &str {
    let whole = &*channel.element.name;
    let is_shapes =
        |name: &str| channel.target_shape.as_ref().is_some_and(|shape| &*shape.element.name == name);
    let owners = || channel.element.connections_src.iter().map(|link| &*link.dst.name);
    match whole.split_once('.') {
        Some((_, "")) | None => whole,
        Some((prefix, rest)) => {
            let is_deformers = owners().any(|owner| owner == prefix) && !is_shapes(whole);
            if is_deformers || is_shapes(rest) || prefix.starts_with("blendShape") { rest } else { whole }
        }
    }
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

    /// Linear, from the sRGB that FBX holds.
    fn color(&self, corner: usize) -> [f32; 4] {
        let colors = &self.mesh.vertex_color;
        let color = stored(&colors.values, &colors.indices, corner);
        color.map_or([1.0; 4], |color| {
            let [red, green, blue, alpha] =
                [color.x, color.y, color.z, color.w].map(|one| one.clamp(0.0, 1.0) as f32);
            [linear_channel(red), linear_channel(green), linear_channel(blue), alpha]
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
    ) -> Result<MeshBuilder> {
        let mesh = self.mesh;
        let position = |corner| mesh.vertices.get(self.point(corner)).copied().map_or(Vec3::ZERO, vector);
        let positions = self.each(|corner| to_node.transform_point3(position(corner)).to_array());
        let mut built = MeshBuilder::default();
        built.attribute(glb, Semantic::Positions, &positions)?;
        if mesh.vertex_normal.exists {
            let turn = to_node.matrix3.inverse().transpose();
            let normals = self.each(|corner| (turn * self.normal(corner)).normalize_or(Vec3::Y).to_array());
            built.attribute(glb, Semantic::Normals, &normals)?;
        }
        if mesh.vertex_uv.exists {
            built.attribute(glb, Semantic::TexCoords(0), &self.each(|corner| self.uv(corner)))?;
        }
        // Beside a texture, vertex colours are masks for a game's own shader, not paint.
        let is_textured = mesh.materials.iter().any(|material| material.pbr.base_color.texture.is_some());
        if mesh.vertex_color.exists && !is_textured {
            built.attribute(glb, Semantic::Colors(0), &self.each(|corner| self.color(corner)))?;
        }
        if let Some(skin) = skin {
            let shares = self.each(|corner| shares(skin, self.point(corner)));
            for set in 0..shares.iter().map(|all| all.len().div_ceil(4)).max().unwrap_or(0).max(1) {
                let four = |all: &Vec<(u16, f32)>| {
                    [0, 1, 2, 3].map(|n| all.get(4 * set + n).copied().unwrap_or_default())
                };
                let (joints, weights): (Vec<_>, Vec<_>) =
                    shares.iter().map(four).map(|row| (row.map(|one| one.0), row.map(|one| one.1))).unzip();
                built.attribute(glb, Semantic::Joints(set as u32), &joints)?;
                built.attribute(glb, Semantic::Weights(set as u32), &weights)?;
            }
        }
        Ok(built)
    }

    fn target(
        &self,
        glb: &mut Builder,
        to_node: Affine3A,
        shape: &ufbx::BlendShape,
    ) -> Result<Index<Accessor>> {
        let mut shifts = vec![[0.0; 3]; self.mesh.num_vertices];
        for (&point, &shift) in shape.offset_vertices.iter().zip(&shape.position_offsets) {
            if let Some(place) = shifts.get_mut(point as usize) {
                *place = to_node.transform_vector3(vector(shift)).to_array();
            }
        }
        let shifts = self.each(|corner| shifts.get(self.point(corner)).copied().unwrap_or_default());
        glb.rows(&shifts, Usage::Positions)
    }
}

fn stored<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

/// Indices of the skin's clusters, strongest first, with weights that sum to 1. Empty for a point that none carries.
fn shares(skin: &ufbx::SkinDeformer, point: usize) -> Vec<(u16, f32)> {
    /// No engine skins with more.
    const MOST: usize = 16;
    let weights = skin.vertices.get(point).and_then(|vertex| {
        skin.weights.get(vertex.weight_begin as usize..)?.get(..vertex.num_weights as usize)
    });
    let shares = weights.into_iter().flatten().map(|one| (one.cluster_index as u16, one.weight as f32));
    // ufbx has sorted them.
    let shares: Vec<_> =
        shares.filter(|&(_, weight)| weight > 1e-5 && weight.is_finite()).take(MOST).collect();
    let total: f32 = shares.iter().map(|&(_, weight)| weight).sum();
    shares.into_iter().map(|(cluster, weight)| (cluster, weight / total)).collect()
}
