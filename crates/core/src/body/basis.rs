//! Sliders as plain morph targets, so that a GPU can shape a mesh for any body.
//!
//! ```text
//! position = neutral + Σ weight · offset + rise
//! ```
//!
//! That is exact for the skin. Cloth follows the skin's normals, which is not linear, so it comes out a little off.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::{Character, Garment, Mesh};
use crate::Result;

/// Metres. A vertex that a target moves by less stays where it is.
const LEAST: f32 = 5e-5;

/// What one target, at a weight of 1, does to one vertex.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Shift {
    pub offset: Vec3,
    pub target: u8,
    /// The change of its normal, in 64ths.
    pub turn: [i8; 3],
}

/// For each vertex of a mesh, the shifts of the targets that move it. Targets past the 256th are left out.
pub type Basis = Vec<Vec<Shift>>;

impl Character {
    /// For one of its own meshes, or the mesh of a garment.
    pub fn basis(&self, mesh: &Mesh, garment: Option<&Garment>) -> Result<Basis> {
        let surface = |points: Vec<Vec3>| {
            let points = garment.map(|garment| garment.fit.points(&points)).unwrap_or(points);
            let positions: Vec<Vec3> = mesh.points.iter().map(|&point| points[point as usize]).collect();
            (mesh.smooth_normals(&positions), positions)
        };
        let (normals, positions) = surface(self.neutral_points().to_vec());
        let mut basis = vec![Vec::new(); positions.len()];
        for (target, rule) in (0..=u8::MAX).zip(&self.data().targets) {
            let mut points = self.neutral_points().to_vec();
            rule.add(1.0, &mut points)?;
            let (turned, moved) = surface(points);
            for (vertex, shifts) in basis.iter_mut().enumerate() {
                let offset = moved[vertex] - positions[vertex];
                let turn =
                    ((turned[vertex] - normals[vertex]) * 64.0).round().to_array().map(|part| part as i8);
                shifts.extend((offset.length() > LEAST).then_some(Shift { offset, target, turn }));
            }
        }
        Ok(basis)
    }
}
