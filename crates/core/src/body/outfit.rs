//! The garments that one body wears: where they stand, and how they lift its slots.

use std::sync::Arc;

use glam::Vec3;

use super::{Character, Drape, Fit, Garment, Ray, Slot, nearest_triangle, point_on};
use crate::rig::Part;

/// No garment lifts a slot further than this, in metres: what lies beyond is a brim or a hem, not cover.
const MOST_LIFT: f32 = 0.2;
/// How far beside a slot's normal, on the neutral body, a triangle may lie and still cover it on another.
const DRIFT: f32 = 0.07;

/// A garment tied to one character.
#[derive(Debug)]
pub struct Worn {
    pub garment: Arc<Garment>,
    /// What the character's slots file calls it.
    pub name: String,
    /// For each slot, the triangles of its points that may lie over it.
    covers: Vec<Vec<[u32; 3]>>,
    /// For each slot that it places itself, a triangle of its points and barycentric weights.
    pins: Vec<Option<([u32; 3], Vec3)>>,
}

impl Worn {
    pub(super) fn new(garment: Arc<Garment>, name: String, character: &Character) -> Self {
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
        let pin = |slot: &Slot| {
            let by_character = character.slot_edits().garments.get(&name).and_then(|own| own.get(&slot.name));
            let corners = |triangle: [u32; 3]| {
                let vertices = triangle.map(|vertex| vertex as usize);
                (vertices.map(|vertex| mesh.points[vertex]), vertices.map(|vertex| mesh.positions[vertex]))
            };
            let own = || Some(garment.places.get(&slot.name)? + Vec3::Y * character.data().lift);
            nearest_triangle(by_character.copied().or_else(own)?, mesh.triangles().map(corners))
                .map(|(points, weights, _)| (points, weights))
        };
        let (covers, pins) = character.slots().iter().map(|slot| (cover(slot), pin(slot))).unzip();
        Self { garment, name, covers, pins }
    }

    pub(super) fn drape(&self) -> Option<&Drape> {
        match &self.garment.fit {
            Fit::Surface(drape) => Some(drape),
            Fit::Axes { .. } => None,
        }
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
    /// Where each garment's points stand, pressed under the garments outside it.
    pub fitted: Vec<Vec<Vec3>>,
}

impl<'a> Outfit<'a> {
    pub fn new(worn: &'a [Arc<Worn>], points: &[Vec3]) -> Self {
        let fit = |(index, own): (usize, &Arc<Worn>)| {
            let Some(drape) = own.drape() else { return own.garment.fit.points(points) };
            let outer = worn[index + 1..].iter().filter_map(|worn| worn.drape());
            let outer: Vec<&Drape> = outer.filter(|outer| outer.presses(drape)).collect();
            drape.points(points, |point| {
                outer.iter().map(|outer| outer.ceiling(point)).fold(f32::INFINITY, f32::min)
            })
        };
        Self { worn, fitted: worn.iter().enumerate().map(fit).collect() }
    }

    /// Where a slot lies, given the ray along its normal. Of the garments that lift it or place it, the
    /// outermost wins.
    pub fn place(&self, slot: usize, ray: Ray) -> Vec3 {
        let mut lift = 0.0;
        for (worn, points) in self.worn.iter().zip(&self.fitted).rev() {
            let corners = |triangle: [u32; 3]| triangle.map(|point| points[point as usize]);
            if let Some((triangle, weights)) = worn.pins[slot].filter(|_| lift == 0.0) {
                return point_on(corners(triangle), weights);
            }
            let hits = worn.covers[slot].iter().filter_map(|&triangle| ray.hit(corners(triangle)));
            let over = hits.filter(|hit| hit.leaves && hit.distance <= MOST_LIFT);
            lift = over.map(|hit| hit.distance).fold(lift, f32::max);
        }
        ray.origin + ray.direction * lift
    }
}
