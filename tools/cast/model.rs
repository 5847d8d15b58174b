//! A finished skinned mesh, as the builders hand it to one another and to the GLB writer.

use std::sync::LazyLock;

use glam::Vec3;

use crate::math;
use crate::skeleton::{self, JOINTS};

/// A morph target leaves out the vertices that it moves by less.
pub const LEAST_SHIFT_M: f32 = 0.000_15;

/// How much each joint carries a vertex. The shares sum to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Weights(pub [f32; JOINTS]);

impl Weights {
    pub const NONE: Self = Self([0.0; JOINTS]);

    pub fn rigid(joint: &str) -> Self {
        Self::NONE.toward(joint, 1.0)
    }

    /// Hands `share` of the vertex to a joint, taking it evenly from all.
    pub fn toward(self, joint: &str, share: f32) -> Self {
        let mut shares = self.0.map(|weight| weight * (1.0 - share));
        shares[skeleton::id(joint)] += share;
        Self(shares)
    }

    pub fn add(&mut self, other: &Self, share: f32) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, weight)| *sum += weight * share);
    }

    pub fn of(&self, joint: &str) -> f32 {
        self.0[skeleton::id(joint)]
    }

    /// The share of a joint and of all that hang from it.
    pub fn under(&self, joint: &str) -> f32 {
        let top = skeleton::id(joint);
        (0..JOINTS)
            .filter(|&joint| self.0[joint] > 0.0 && skeleton::is_under(top, joint))
            .map(|joint| self.0[joint])
            .sum()
    }

    pub fn mirrored(&self) -> Self {
        static OPPOSITE: LazyLock<[usize; JOINTS]> =
            LazyLock::new(|| std::array::from_fn(skeleton::opposite));
        Self(OPPOSITE.map(|joint| self.0[joint]))
    }

    /// The four strongest joints, strongest first, with shares that sum to 255.
    pub fn packed(&self) -> ([u8; 4], [u8; 4]) {
        let mut order: [usize; JOINTS] = std::array::from_fn(|joint| joint);
        order.sort_by(|&a, &b| self.0[b].total_cmp(&self.0[a]));
        let total: f32 = order[..4].iter().map(|&joint| self.0[joint]).sum();
        let mut shares: [u8; 4] = std::array::from_fn(|rank| (self.0[order[rank]] / total * 255.0) as u8);
        shares[0] = 255 - shares[1..].iter().sum::<u8>();
        (std::array::from_fn(|rank| if shares[rank] > 0 { order[rank] as u8 } else { 0 }), shares)
    }
}

/// A material's name, its sRGB colour as `0xRRGGBB`, and its roughness. A body's colour of that name replaces its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fabric(pub &'static str, pub u32, pub f32);

/// The triangles that share a material; counter-clockwise seen from outside.
#[derive(Debug, Clone)]
pub struct Section {
    pub fabric: Fabric,
    pub triangles: Vec<[u32; 3]>,
}

/// A morph target.
#[derive(Debug, Clone)]
pub struct Morph {
    pub name: String,
    /// For each vertex, in metres.
    pub shifts: Vec<Vec3>,
}

/// In model space, in the rest pose.
#[derive(Debug, Clone, Default)]
pub struct Model {
    pub name: String,
    pub positions: Vec<Vec3>,
    /// Linear RGB that multiplies the material's colour.
    pub tints: Vec<Vec3>,
    pub weights: Vec<Weights>,
    pub sections: Vec<Section>,
    pub morphs: Vec<Morph>,
}

impl Model {
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.sections.iter().flat_map(|section| section.triangles.iter().copied())
    }

    /// The triangles whose vertices all pass `keep`, with only the vertices and morphs that they use.
    pub fn part(&self, name: &str, keep: impl Fn(usize) -> bool) -> Self {
        let is_kept = |triangle: &[u32; 3]| triangle.iter().all(|&vertex| keep(vertex as usize));
        let mut used: Vec<u32> = self.triangles().filter(is_kept).flatten().collect();
        used.sort_unstable();
        used.dedup();
        let pick = |values: &[Vec3]| used.iter().map(|&vertex| values[vertex as usize]).collect::<Vec<_>>();
        let renumbered = |old: u32| used.partition_point(|&other| other < old) as u32;
        let sections = self.sections.iter().map(|section| {
            let triangles = section.triangles.iter().copied().filter(is_kept);
            Section { triangles: triangles.map(|corners| corners.map(renumbered)).collect(), ..*section }
        });
        let morphs =
            self.morphs.iter().map(|old| Morph { name: old.name.clone(), shifts: pick(&old.shifts) });
        Self {
            name: name.into(),
            positions: pick(&self.positions),
            tints: pick(&self.tints),
            weights: used.iter().map(|&vertex| self.weights[vertex as usize]).collect(),
            sections: sections.filter(|section| !section.triangles.is_empty()).collect(),
            morphs: morphs
                .filter(|morph| morph.shifts.iter().any(|shift| shift.length() > LEAST_SHIFT_M))
                .collect(),
        }
    }

    pub fn normals(&self) -> Vec<Vec3> {
        math::normals(&self.positions, self.triangles())
    }
}
