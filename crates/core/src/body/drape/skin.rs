//! A character's neutral skin, as a garment is draped on it.

use glam::{Vec3, Vec3A};

use crate::body::{CharacterData, Influence};
use crate::rig::{Humanoid, JointId, Part};
use crate::{QuickMap, Result};

/// The size of a patch, in metres: finer relief than this does not show through cloth.
const PATCH: f32 = 0.028;

/// For each joint, the limb that it moves, as a place in a space of its own: X is for the arms, Y for the
/// head and Z for the legs. Distances there add to those in metres, so a sleeve ignores the ribs beside it.
pub(super) struct Limbs(Vec<Vec3A>);

impl Limbs {
    pub const HEAD: f32 = 0.12;
    pub const ARM: f32 = 0.15;
    /// Small, so that a skirt follows both legs.
    const LEG: f32 = 0.03;

    fn new(character: &CharacterData) -> Self {
        let rig = Humanoid::new(&character.skeleton);
        let place = |joint| match rig.as_ref().map_or(Part::Trunk, |rig| rig.part(joint)) {
            Part::Trunk => Vec3A::ZERO,
            Part::Head => Vec3A::Y * Self::HEAD,
            Part::Arm(side, _) => Vec3A::X * Self::ARM * side.sign(),
            Part::Leg(side, _) => Vec3A::Z * Self::LEG * side.sign(),
        };
        Self(character.skeleton.ids().map(place).collect())
    }

    pub fn of(&self, influence: &Influence) -> Vec3A {
        influence.iter().map(|(joint, weight)| self.0[joint.index()] * weight).sum()
    }
}

/// Neighbouring triangles of one limb that face the same way.
pub(super) struct Patch {
    pub triangles: Vec<[u32; 3]>,
    pub centre: Vec3A,
    pub normal: Vec3A,
    pub area: f32,
    pub limb: Vec3A,
}

/// Lists are by the character's points. One that no triangle uses has no normal.
pub(super) struct Skin {
    pub points: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub influences: Vec<Influence>,
    pub neighbours: Vec<Vec<u32>>,
    pub patches: Vec<Patch>,
    pub limbs: Limbs,
}

impl Skin {
    pub fn new(character: &CharacterData) -> Result<Self> {
        let (points, limbs) = (character.neutral_points()?, Limbs::new(character));
        let mut normals = vec![Vec3::ZERO; points.len()];
        let mut influences = vec![Influence::rigid(JointId(0)); points.len()];
        let mut neighbours = vec![Vec::new(); points.len()];
        let (mut patches, mut cells) = (Vec::<Patch>::new(), QuickMap::default());
        for mesh in &character.meshes {
            for (&point, &influence) in mesh.points.iter().zip(&mesh.influences) {
                influences[point as usize] = influence;
            }
            for triangle in mesh.point_triangles() {
                let (centre, normal) = frame(&[triangle], &points);
                if normal.length_squared() == 0.0 {
                    continue;
                }
                for (corner, &point) in triangle.iter().enumerate() {
                    normals[point as usize] += Vec3::from(normal);
                    neighbours[point as usize].push(triangle[(corner + 1) % 3]);
                }
                let (limb, axis) = (limbs.of(&influences[triangle[0] as usize]), normal.abs().max_position());
                let cell = [centre / PATCH, limb / Limbs::HEAD].map(|place| place.round().as_ivec3());
                let index = *cells.entry((cell, axis, normal[axis] > 0.0)).or_insert(patches.len());
                if index == patches.len() {
                    patches.push(Patch { triangles: Vec::new(), centre, normal, area: 0.0, limb });
                }
                patches[index].triangles.push(triangle);
            }
        }
        for patch in &mut patches {
            let (centre, normal) = frame(&patch.triangles, &points);
            (patch.centre, patch.normal, patch.area) = (centre, normal.normalize_or_zero(), normal.length());
        }
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        Ok(Self { points, normals, influences, neighbours, patches, limbs })
    }
}

/// The mean of the triangles' corners, and the sum of their normals, each as long as twice its area.
pub(super) fn frame(triangles: &[[u32; 3]], points: &[Vec3]) -> (Vec3A, Vec3A) {
    let (mut corners, mut normal) = (Vec3A::ZERO, Vec3A::ZERO);
    for triangle in triangles {
        let [a, b, c] = triangle.map(|point| Vec3A::from(points[point as usize]));
        corners += a + b + c;
        normal += (b - a).cross(c - a);
    }
    (corners / (3 * triangles.len()) as f32, normal)
}
