//! Skinned triangle meshes: what every body shares, and what one body makes of it.

use std::hash::Hash;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3A};

use super::influence::{ranked, total};
use super::{Influence, Material, Origin, WideInfluence};
use crate::QuickMap;
use crate::rig::JointId;

/// The triangles of a mesh that share a material; counter-clockwise seen from outside.
#[derive(Debug, Clone)]
pub struct Section {
    pub triangles: Vec<[u32; 3]>,
    pub material: Material,
}

/// A coarser level of detail: for each of a character's meshes, fewer triangles over the same vertices.
pub type Level = Vec<Vec<Section>>;

/// A morph target that clips play, such as a blink. Sliders are [`Target`](super::Target)s instead.
#[derive(Debug, Clone)]
pub struct Morph {
    pub name: String,
    /// The vertices that move, ascending, and how far, in model space.
    pub shifts: Vec<(u32, Vec3)>,
    /// The weight that its file was saved with. The mesh's positions hold this much of it already.
    pub saved: f32,
}

/// A mesh on the neutral body, in model space, in the skeleton's rest pose. Its inverse bind matrices
/// are therefore the inverses of the rest pose.
#[derive(Debug, Clone, Default)]
pub struct Mesh {
    pub name: String,
    pub positions: Vec<Vec3>,
    /// As the file gave them, or empty for smooth ones.
    pub normals: Vec<Vec3>,
    /// The origin is the image's top left. May be empty.
    pub uvs: Vec<Vec2>,
    /// For the maps that lie otherwise than their material's colour. Empty if none does.
    pub second_uvs: Vec<Vec2>,
    /// Linear RGBA. May be empty.
    pub colors: Vec<[f32; 4]>,
    pub influences: Vec<Influence>,
    /// For each vertex that more than four joints carry, all of them, as in an influence. For another, the list is
    /// empty or missing.
    pub all_weights: Vec<Vec<(JointId, f32)>>,
    /// For each vertex, the point that it stands on: one of the character's points, or of a garment's
    /// own. Vertices split by a texture seam share a point, so they move and shade together.
    pub points: Vec<u32>,
    pub sections: Vec<Section>,
    pub morphs: Vec<Morph>,
    /// For a garment from a model file of its own, that file.
    pub origin: Option<Arc<Origin>>,
}

impl Mesh {
    /// Gives the next vertex these weights. With none, the first joint carries it.
    pub fn push_influence(&mut self, shares: impl IntoIterator<Item = (JointId, f32)>) {
        let shares = ranked(shares);
        if shares.len() > 4 {
            let total = total(&shares);
            self.all_weights.resize(self.influences.len(), Vec::new());
            self.all_weights.push(shares.iter().map(|&(joint, weight)| (joint, weight / total)).collect());
        }
        self.influences.push(Influence::first(&shares).unwrap_or(Influence::rigid(JointId(0))));
    }

    /// Every joint that carries a vertex, strongest first.
    pub fn weights(&self, vertex: usize) -> impl Iterator<Item = (JointId, f32)> {
        let all = self.all_weights.get(vertex).map_or(&[][..], Vec::as_slice);
        self.influences[vertex].iter().filter(|_| all.is_empty()).chain(all.iter().copied())
    }

    /// At a place between vertices, each of which has a share in it.
    pub fn influence_at(&self, vertices: [u32; 3], shares: Vec3) -> WideInfluence {
        let corners = vertices.map(|vertex| vertex as usize).into_iter().zip(shares.to_array());
        let mixed = match self.all_weights.is_empty() {
            true => Influence::mix(corners.map(|(vertex, share)| (&self.influences[vertex], share)))
                .map(Into::into),
            false => WideInfluence::new(corners.flat_map(|(vertex, share)| {
                self.weights(vertex).map(move |(joint, weight)| (joint, weight * share))
            })),
        };
        mixed.unwrap_or(self.influences[vertices[0] as usize].into())
    }

    pub fn wide_influence(&self, vertex: usize) -> WideInfluence {
        let all = self.all_weights.get(vertex).and_then(|all| WideInfluence::new(all.iter().copied()));
        all.unwrap_or(self.influences[vertex].into())
    }

    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.sections.iter().flat_map(|section| section.triangles.iter().copied())
    }

    /// The same, as numbers of points.
    pub fn point_triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.triangles().map(|triangle| triangle.map(|vertex| self.points[vertex as usize]))
    }

    /// Each vertex's point, adding new ones to `points`. Vertices with equal `keys` share one.
    pub fn welded<K: Hash + Eq>(
        &self,
        keys: impl IntoIterator<Item = K>,
        points: &mut Vec<Vec3>,
    ) -> Vec<u32> {
        let mut known = QuickMap::default();
        let point = |(key, &position)| {
            *known.entry(key).or_insert_with(|| {
                points.push(position);
                points.len() as u32 - 1
            })
        };
        keys.into_iter().zip(&self.positions).map(point).collect()
    }

    /// For these positions of the vertices. The file's own normals keep their creases, and turn as much as
    /// the smooth ones have.
    pub fn normals_at(&self, positions: &[Vec3]) -> Vec<Vec3> {
        let mut normals = self.smooth_normals(positions);
        if !self.normals.is_empty() {
            for ((normal, own), was) in
                normals.iter_mut().zip(&self.normals).zip(self.smooth_normals(&self.positions))
            {
                *normal = (*own + *normal - was).normalize_or(*normal);
            }
        }
        normals
    }

    /// Unit normals for these positions of the vertices, smooth across texture seams.
    pub fn smooth_normals(&self, positions: &[Vec3]) -> Vec<Vec3> {
        let count = self.points.iter().max().map_or(0, |&last| last as usize + 1);
        let mut sums = vec![Vec3A::ZERO; count];
        for section in &self.sections {
            for &[a, b, c] in &section.triangles {
                let corner = |vertex: u32| Vec3A::from(positions[vertex as usize]);
                let normal = (corner(b) - corner(a)).cross(corner(c) - corner(a));
                for vertex in [a, b, c] {
                    sums[self.points[vertex as usize] as usize] += normal;
                }
            }
        }
        self.points.iter().map(|&point| sums[point as usize].normalize_or(Vec3A::Y).into()).collect()
    }
}

/// A mesh as one body shapes, colours and covers it, in that body's rest pose.
#[derive(Debug, Clone)]
pub struct ShapedMesh {
    /// The texture coordinates, colours, influences and morphs, which are the same on every body.
    pub mesh: Arc<Mesh>,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// In place of the mesh's own: in the body's colours, and without what garments hide.
    pub sections: Vec<Section>,
    pub is_garment: bool,
}
