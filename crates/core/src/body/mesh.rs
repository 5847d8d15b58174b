//! Skinned triangle meshes: what every body shares, and what one body makes of it.

use std::hash::Hash;
use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A};

use super::Material;
use crate::QuickMap;
use crate::rig::JointId;

/// The joints that carry one vertex: strongest first, with weights that sum to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Influence {
    /// Indices into the character's skeleton; 0 where the weight is 0.
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

impl Influence {
    pub fn rigid(joint: JointId) -> Self {
        Self { joints: [joint.0, 0, 0, 0], weights: [1.0, 0.0, 0.0, 0.0] }
    }

    /// Adds up repeated joints, keeps the strongest four and normalises. `None` if nothing weighs anything.
    pub fn strongest(shares: impl IntoIterator<Item = (JointId, f32)>) -> Option<Self> {
        let mut sums: Vec<(JointId, f32)> = Vec::new();
        for (joint, weight) in shares {
            match sums.iter_mut().find(|(other, _)| *other == joint) {
                Some((_, sum)) => *sum += weight,
                None => sums.push((joint, weight)),
            }
        }
        sums.retain(|&(_, weight)| weight > 1e-5 && weight.is_finite());
        sums.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        sums.truncate(4);
        let total: f32 = sums.iter().map(|(_, weight)| weight).sum();
        let mut influence = Self { joints: [0; 4], weights: [0.0; 4] };
        for (index, (joint, weight)) in sums.iter().enumerate() {
            influence.joints[index] = joint.0;
            influence.weights[index] = weight / total;
        }
        (!sums.is_empty()).then_some(influence)
    }

    /// A weighted mix of several influences, such as those at a triangle's corners.
    pub fn mix<'a>(parts: impl IntoIterator<Item = (&'a Self, f32)>) -> Option<Self> {
        Self::strongest(
            parts.into_iter().flat_map(|(part, share)| part.iter().map(move |(j, w)| (j, w * share))),
        )
    }

    /// The joint that weighs most.
    pub fn owner(&self) -> JointId {
        JointId(self.joints[0])
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (JointId, f32)> + use<> {
        self.joints.map(JointId).into_iter().zip(self.weights).take_while(|&(_, weight)| weight > 0.0)
    }

    /// Linear blend skinning: the weighted sum of the joints' matrices in `palette`.
    #[inline]
    pub fn blend(&self, palette: &[Affine3A]) -> Affine3A {
        let mut sum = Affine3A { matrix3: Mat3A::ZERO, translation: Vec3A::ZERO };
        // Unused places weigh 0, and adding them is quicker than a branch.
        for (&joint, weight) in self.joints.iter().zip(self.weights) {
            let skin = &palette[usize::from(joint)];
            sum.matrix3 += skin.matrix3 * weight;
            sum.translation += skin.translation * weight;
        }
        sum
    }
}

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
    /// Linear RGBA. May be empty.
    pub colors: Vec<[f32; 4]>,
    pub influences: Vec<Influence>,
    /// For each vertex, the point that it stands on: one of the character's points, or of a garment's
    /// own. Vertices split by a texture seam share a point, so they move and shade together.
    pub points: Vec<u32>,
    pub sections: Vec<Section>,
    pub morphs: Vec<Morph>,
}

impl Mesh {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_strongest_four_weights_are_kept_and_normalised() {
        let shares =
            [(1, 1.0), (2, 4.0), (3, 2.0), (4, 0.5), (5, 1.0), (1, 2.0)].map(|(j, w)| (JointId(j), w));
        let influence = Influence::strongest(shares).unwrap();
        assert_eq!((influence.joints, influence.weights), ([2, 1, 3, 5], [0.4, 0.3, 0.2, 0.1]));
        assert_eq!(Influence::strongest([(JointId(1), 0.0)]), None);
    }
}
