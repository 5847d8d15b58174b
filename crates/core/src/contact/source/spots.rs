//! Which of the places under a hand count as its touches.

use glam::Vec3A;

use super::contacts::{ArmContacts, Contact, Spot};
use crate::rig::smoothstep;

/// A hand that lies flat touches in several places. This many are kept, at least this many metres apart.
const SPOTS: usize = 6;
const APART: f32 = 0.018;
/// A spot this many metres further from the hand than the nearest is not touched.
pub(super) const ALMOST: f32 = 0.012;

/// The skin under one point of a hand.
#[derive(Clone, Copy)]
pub(super) struct Near {
    /// Negative if the point is inside.
    pub gap: f32,
    pub spot: Spot,
    /// In model space: the point, and the skin.
    pub point: Vec3A,
    pub place: Vec3A,
}

/// The nearest spot, then others well apart from it, each with its weight: full if the hand is
/// almost as near there, and a little for the rest of a sunk hand's footprint, which lays the hand flat.
pub(super) fn chosen(mut spots: Vec<Near>) -> impl Iterator<Item = (Near, f32)> {
    let least = spots.iter().map(|near| near.gap).fold(f32::MAX, f32::min);
    let next = move || {
        let near = *spots.iter().min_by(|a, b| a.gap.total_cmp(&b.gap))?;
        spots.retain(|other| other.place.distance_squared(near.place) > APART * APART);
        let footprint = if least < -0.005 { 0.25 * smoothstep(0.3, 1.0, near.gap / least) } else { 0.0 };
        Some((near, smoothstep(ALMOST, 0.0, near.gap - least).max(footprint)))
    };
    std::iter::from_fn(next).take(SPOTS)
}

/// The skin nearest to a hand that is sunk to the bone leaps from one side of a limb to the other. A spot
/// counts as far as the frames around it have one in the same place.
pub(super) fn doubt_strays(frames: &mut [[ArmContacts; 2]], side: usize) {
    const AROUND: usize = 8;
    let trusted = |index: usize, touch: &Contact| {
        let (mut agreed, mut total) = (0.0, 1e-6);
        for frame in &frames[index.saturating_sub(AROUND)..frames.len().min(index + AROUND + 1)] {
            for other in &frame[side].touches {
                agreed += other.weight * smoothstep(0.14, 0.05, other.toward.distance(touch.toward));
                total += other.weight;
            }
        }
        touch.weight * smoothstep(0.1, 0.5, agreed / total)
    };
    let touches = frames
        .iter()
        .enumerate()
        .flat_map(|(index, frame)| frame[side].touches.iter().map(move |touch| (index, touch)));
    let weights: Vec<f32> = touches.map(|(index, touch)| trusted(index, touch)).collect();
    frames
        .iter_mut()
        .flat_map(|frame| &mut frame[side].touches)
        .zip(weights)
        .for_each(|(touch, weight)| touch.weight = weight);
}
