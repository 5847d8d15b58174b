//! What each slider does to each point of a character, and so which slider a pull on the skin means.

use akimbo_core::{Character, Result};
use glam::Vec3;

use crate::jobs::Progress;

/// Metres over a slider's whole range. Less is no movement.
const STILL: f32 = 2e-4;

/// What one slider does.
struct Effect {
    /// The points that it moves, ascending, and how far over its whole range.
    shifts: Vec<(u32, Vec3)>,
    /// The root of the sum of every shift's square, each weighed by the skin round its point.
    bulk: f32,
    farthest: f32,
}

/// One effect for each slider.
pub(super) struct SliderEffects(Vec<Effect>);

impl SliderEffects {
    /// Reads every target of the character, which for a large one takes seconds.
    pub fn new(character: &Character, progress: &Progress) -> Result<Self> {
        let (data, areas) = (character.data(), areas(character));
        let mut effects = Vec::new();
        for (index, slider) in data.sliders.iter().enumerate().take_while(|_| !progress.is_cancelled()) {
            let at = |value| {
                let mut values: Vec<f32> = data.sliders.iter().map(|slider| slider.default).collect();
                values[index] = value;
                data.shaped_points(&values)
            };
            let ends = at(slider.max)?.into_iter().zip(at(slider.min)?).map(|(high, low)| high - low);
            let shifts: Vec<(u32, Vec3)> = (0..)
                .zip(ends)
                .filter(|&(point, shift)| shift.length() > STILL && areas[point as usize] > 0.0)
                .collect();
            let weighed = shifts.iter().map(|&(point, shift)| areas[point as usize] * shift.length_squared());
            let bulk = weighed.sum::<f32>().sqrt();
            let farthest = shifts.iter().map(|(_, shift)| shift.length()).fold(0.0, f32::max);
            effects.push(Effect { shifts, bulk, farthest });
            progress.set(index + 1, data.sliders.len());
        }
        Ok(Self(effects))
    }

    /// How far a slider's whole range moves a point.
    pub fn shift(&self, slider: usize, point: u32) -> Vec3 {
        let shifts = &self.0[slider].shifts;
        shifts.binary_search_by_key(&point, |&(point, _)| point).map_or(Vec3::ZERO, |at| shifts[at].1)
    }

    /// The slider that moves a point along a unit direction while changing the rest of the body least, of those
    /// that can move it `least` metres and are not `taken`. Also gives how far its whole range does.
    pub fn best(
        &self,
        point: u32,
        direction: Vec3,
        least: f32,
        taken: Option<usize>,
    ) -> Option<(usize, f32)> {
        let candidates = self.0.iter().enumerate().filter(|&(slider, _)| Some(slider) != taken).filter_map(
            |(slider, effect)| {
                let shift = self.shift(slider, point);
                let along = shift.dot(direction);
                // A slider that only brushes the point, or moves it mostly another way, is not what the hand means.
                let fit = (along / shift.length()).powi(2) * (shift.length() / effect.farthest).sqrt();
                (along.abs() >= least).then(|| (slider, along, fit * along.abs() / effect.bulk))
            },
        );
        candidates.max_by(|a, b| a.2.total_cmp(&b.2)).map(|(slider, along, _)| (slider, along))
    }
}

/// For each of the character's points, a third of the triangles that meet at it.
fn areas(character: &Character) -> Vec<f32> {
    let mut areas = vec![0.0; character.data().points.len()];
    for mesh in &character.data().meshes {
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
            triangle.iter().for_each(|&vertex| {
                areas[mesh.points[vertex as usize] as usize] += (b - a).cross(c - a).length() / 6.0
            });
        }
    }
    areas
}
