//! Garments and hair: meshes tied to the character's points, so that they fit every shape.

use std::sync::Arc;

use glam::Vec3;

use super::Mesh;

/// Holds one point of a garment: a weighted sum of three of the character's points, plus an offset.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Tie {
    pub points: [u32; 3],
    pub weights: [f32; 3],
    /// Metres, along the axes that the garment's [`Fit`] gives.
    pub offset: Vec3,
}

/// What the offsets of a garment's ties are measured along.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Fit {
    /// The model's axes, as in MakeHuman. An axis may stretch with the span between two points, relative
    /// to a given span in metres.
    Axes([Option<([u32; 2], f32)>; 3]),
}

#[derive(Debug)]
pub(crate) struct Garment {
    pub name: String,
    /// Its `points` index `ties`.
    pub mesh: Arc<Mesh>,
    pub ties: Vec<Tie>,
    pub fit: Fit,
    /// The character's points that it covers. A triangle with a corner among them is not drawn.
    pub hides: Vec<u32>,
    /// Higher layers are worn over lower ones.
    pub layer: i32,
    pub warnings: Vec<String>,
}

impl Garment {
    /// Where the ties stand on a body with these points.
    pub fn fitted(ties: &[Tie], fit: Fit, points: &[Vec3]) -> Vec<Vec3> {
        let Fit::Axes(spans) = fit;
        let stretch = Vec3::from_array(std::array::from_fn(|axis| {
            spans[axis]
                .map_or(1.0, |([a, b], span)| (points[a as usize] - points[b as usize])[axis].abs() / span)
        }));
        let place = |tie: &Tie| {
            let corners =
                tie.points.iter().zip(tie.weights).map(|(&point, weight)| points[point as usize] * weight);
            corners.sum::<Vec3>() + tie.offset * stretch
        };
        ties.iter().map(place).collect()
    }
}
