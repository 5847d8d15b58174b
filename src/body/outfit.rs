//! The garments that one body wears: where they stand, what they hide, and how they lift its slots.

use std::sync::Arc;

use glam::Vec3;

use super::{Character, Garment, Ray, Slot};
use crate::rig::Part;

/// No garment lifts a slot further than this, in metres: what lies beyond is a brim or a hem, not cover.
const MOST_LIFT: f32 = 0.2;
/// How far beside a slot's normal, on the neutral body, a triangle may lie and still cover it on another.
const DRIFT: f32 = 0.07;

/// A garment tied to one character.
#[derive(Debug)]
pub(crate) struct Worn {
    pub garment: Garment,
    /// For each slot, the triangles of ties that may lie over it.
    covers: Vec<Vec<[u32; 3]>>,
}

impl Worn {
    pub(super) fn new(garment: Garment, character: &Character) -> Self {
        let mesh = &garment.mesh;
        let part =
            |vertex: u32| character.humanoid().map(|rig| rig.part(mesh.influences[vertex as usize].owner()));
        let spheres: Vec<_> = mesh
            .triangles()
            .map(|triangle| {
                let corners = triangle.map(|vertex| mesh.positions[vertex as usize]);
                let centre = corners.iter().sum::<Vec3>() / 3.0;
                let radius = corners.iter().map(|corner| corner.distance(centre)).fold(0.0, f32::max);
                (triangle, centre, radius)
            })
            .collect();
        let cover = |slot: &Slot| {
            let (position, normal) = slot.on_skin(character.neutral_points());
            let near = |&&(triangle, centre, radius): &&([u32; 3], Vec3, f32)| {
                let along = (centre - position).dot(normal).clamp(0.0, MOST_LIFT);
                centre.distance(position + normal * along) < DRIFT + radius
                    && triangle
                        .iter()
                        .any(|&vertex| part(vertex).is_none_or(|part| can_cover(part, slot.part)))
            };
            spheres
                .iter()
                .filter(near)
                .map(|(triangle, ..)| triangle.map(|vertex| mesh.points[vertex as usize]))
                .collect()
        };
        Self { covers: character.slots().iter().map(cover).collect(), garment }
    }
}

/// A sleeve does not cover the ribs beside it, nor a trouser leg the hand.
fn can_cover(cloth: Part, skin: Part) -> bool {
    match (cloth, skin) {
        (Part::Arm(cloth, _), Part::Arm(skin, _)) => cloth == skin,
        (Part::Arm(..), _) | (_, Part::Arm(..)) => false,
        _ => true,
    }
}

/// Garments fitted to one shape, innermost first.
pub(super) struct Outfit<'a> {
    pub worn: &'a [Arc<Worn>],
    /// Where each garment's ties stand.
    pub fitted: Vec<Vec<Vec3>>,
}

impl<'a> Outfit<'a> {
    pub fn new(worn: &'a [Arc<Worn>], points: &[Vec3]) -> Self {
        let fit = |worn: &Arc<Worn>| Garment::fitted(&worn.garment.ties, worn.garment.fit, points);
        Self { worn, fitted: worn.iter().map(fit).collect() }
    }

    /// How far along a slot's normal the outermost garment lies; 0 where the skin is bare.
    pub fn lift(&self, slot: usize, ray: Ray) -> f32 {
        let layers = self.worn.iter().zip(&self.fitted);
        let hits = layers.flat_map(|(worn, ties)| {
            worn.covers[slot]
                .iter()
                .filter_map(move |triangle| ray.hit(triangle.map(|tie| ties[tie as usize])))
        });
        hits.filter(|hit| hit.leaves && hit.distance <= MOST_LIFT).map(|hit| hit.distance).fold(0.0, f32::max)
    }

    /// For each of the character's `count` points, whether a garment hides it.
    pub fn hidden(&self, count: usize) -> Vec<bool> {
        let mut hidden = vec![false; count];
        for &point in self.worn.iter().flat_map(|worn| &worn.garment.hides) {
            hidden[point as usize] = true;
        }
        hidden
    }
}
