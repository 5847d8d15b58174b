//! Bodies at the level of detail that their size on screen needs. A figure across a house is some hundred
//! pixels tall, and a software driver would spend most of a frame on its triangles.

use std::borrow::Cow;

use akimbo_core::body::ShapedMesh;
use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};

/// How far each level may stray from the true surface, in metres. The last is also the one that casts shadows.
pub(super) const ERRORS: [f32; 5] = [0.0, 0.0012, 0.003, 0.007, 0.016];
/// The metres of error that a whole change of normal, of colour and of carrying joint count as.
const WEIGHTS: [f32; 3] = [0.006, 0.03, 0.05];

/// The last of the levels, whose `errors` rise, that strays no more than is `allowed`; or else the first.
pub(super) fn coarsest_within(errors: &[f32], allowed: f32) -> usize {
    errors.partition_point(|&error| error <= allowed).saturating_sub(1)
}

/// The same vertices under fewer triangles.
pub(super) fn simplified(meshes: &[ShapedMesh], level: usize) -> Cow<'_, [ShapedMesh]> {
    let mut meshes = Cow::from(meshes);
    for index in (0..meshes.len()).filter(|_| level > 0) {
        let (shaped, mut simplifier) = (&mut meshes.to_mut()[index], Simplifier::default());
        (0..shaped.positions.len()).for_each(|vertex| simplifier.add(shaped, vertex, [1.0; 4]));
        for section in shaped.sections.iter_mut().filter(|section| !section.triangles.is_empty()) {
            let indices =
                simplifier.simplify(section.triangles.as_flattened(), ERRORS[level], SimplifyOptions::None);
            section.triangles = indices.as_chunks().0.to_vec();
        }
    }
    meshes
}

/// Vertices, with what decides which of them may go. Those at an elbow stay, as their joints differ from their
/// neighbours'.
#[derive(Default)]
pub(super) struct Simplifier {
    positions: Vec<Vec3>,
    attributes: Vec<[f32; 7]>,
}

impl Simplifier {
    /// Adds a vertex of a mesh, whose colour `tint` multiplies.
    pub fn add(&mut self, shaped: &ShapedMesh, vertex: usize, tint: [f32; 4]) {
        let (normal, color) = (shaped.normals[vertex], shaped.mesh.colors.get(vertex).unwrap_or(&[1.0; 4]));
        let [red, green, blue] = [0, 1, 2].map(|channel| color[channel] * tint[channel]);
        // Any number that differs from joint to joint will do.
        let shares = shaped.mesh.influences[vertex].iter();
        let joint = shares.map(|(joint, weight)| weight * (joint.index() as f32 * 0.618).fract()).sum();
        self.positions.push(shaped.positions[vertex]);
        self.attributes.push([normal.x, normal.y, normal.z, red, green, blue, joint]);
    }

    /// All that it holds.
    pub fn bytes(&self) -> [&[u8]; 2] {
        [bytemuck::cast_slice(&self.positions), bytemuck::cast_slice(&self.attributes)]
    }

    /// Triangles within `error` metres of these, in an order that suits a vertex cache.
    pub fn simplify(&self, indices: &[u32], error: f32, options: SimplifyOptions) -> Vec<u32> {
        let adapter = VertexDataAdapter::new(bytemuck::cast_slice(&self.positions), size_of::<Vec3>(), 0);
        let (Ok(vertices), true) = (adapter, error > 0.0) else {
            return meshopt::optimize_vertex_cache(indices, self.positions.len());
        };
        let scale = meshopt::simplify_scale(&vertices).max(1e-3);
        let indices = meshopt::simplify_with_attributes_and_locks(
            indices,
            &vertices,
            self.attributes.as_flattened(),
            &[0, 0, 0, 1, 1, 1, 2].map(|kind| WEIGHTS[kind] / scale),
            size_of::<[f32; 7]>(),
            &vec![false; self.positions.len()],
            0,
            error,
            options | SimplifyOptions::ErrorAbsolute,
            None,
        );
        meshopt::optimize_vertex_cache(&indices, self.positions.len())
    }
}
