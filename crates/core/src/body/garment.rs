//! Garments and hair: meshes tied to the character's points, so that they fit every shape.

use std::sync::Arc;

use glam::Vec3;

use super::{Drape, Mesh, Places};

/// Holds one point of a garment: a weighted sum of three of the character's points, plus an offset.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Binding {
    pub points: [u32; 3],
    pub weights: [f32; 3],
    /// Metres, along the model's axes.
    pub offset: Vec3,
}

impl Binding {
    /// As in MakeHuman: whether most of the points that hold it are `hidden`, or the only one that weighs.
    pub(super) fn is_hidden(&self, hidden: &[bool]) -> bool {
        let [first, second, third] = self.points.map(|point| hidden[point as usize]);
        if self.weights[1..] == [0.0; 2] || second != third { first } else { second }
    }
}

/// How a garment's points follow the character's.
#[derive(Debug)]
pub enum Fit {
    /// One binding each, as in MakeHuman. An axis of the offsets may stretch with the span between two points,
    /// relative to a given span in metres.
    Axes { bindings: Vec<Binding>, spans: [Option<([u32; 2], f32)>; 3] },
    /// At a constant height over the skin, along its normal.
    Surface(Drape),
}

impl Fit {
    /// Where the garment's points stand on a body with these points.
    pub fn points(&self, body: &[Vec3]) -> Vec<Vec3> {
        let (bindings, spans) = match self {
            Self::Axes { bindings, spans } => (bindings, spans),
            Self::Surface(drape) => return drape.points(body, |_| f32::INFINITY),
        };
        let stretch = Vec3::from_array(std::array::from_fn(|axis| {
            spans[axis].map_or(1.0, |([a, b], span)| (body[a as usize] - body[b as usize])[axis].abs() / span)
        }));
        let place = |binding: &Binding| {
            let corners = binding
                .points
                .iter()
                .zip(binding.weights)
                .map(|(&point, weight)| body[point as usize] * weight);
            corners.sum::<Vec3>() + binding.offset * stretch
        };
        bindings.iter().map(place).collect()
    }
}

#[derive(Debug)]
pub struct Garment {
    /// Its `points` index those that `fit` gives.
    pub mesh: Arc<Mesh>,
    pub fit: Fit,
    /// The character's points that it covers. Under a drape, a triangle with a corner among them is not drawn;
    /// under any other, a face with all its corners among them.
    pub hides: Vec<u32>,
    /// Higher layers are worn over lower ones.
    pub layer: i32,
    /// The slots that it places itself. It lifts the others along their normals.
    pub places: Places,
    pub warnings: Vec<String>,
}
