//! The garments that one body wears: where they stand, what they hide, and how they lift its slots.

use std::sync::Arc;

use glam::Vec3;

use super::{Character, Drape, Fit, Garment, Ray, Section, Slot};
use crate::rig::Part;

/// No garment lifts a slot further than this, in metres: what lies beyond is a brim or a hem, not cover.
const MOST_LIFT: f32 = 0.2;
/// How far beside a slot's normal, on the neutral body, a triangle may lie and still cover it on another.
const DRIFT: f32 = 0.07;

/// A garment tied to one character.
#[derive(Debug)]
pub(crate) struct Worn {
    pub garment: Garment,
    /// For each slot, the triangles of its points that may lie over it.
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

    fn drape(&self) -> Option<&Drape> {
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

    /// Drops the triangles of one garment that lie wholly under those outside it. The character has
    /// `count` points.
    pub fn trim(&self, index: usize, count: usize, sections: &mut [Section]) {
        let Some(drape) = self.worn[index].drape() else { return };
        let (mesh, hidden) = (&self.worn[index].garment.mesh, hidden(&self.worn[index + 1..], count));
        let is_shown = |&vertex: &u32| !hidden[drape.foot(mesh.points[vertex as usize])];
        sections
            .iter_mut()
            .for_each(|section| section.triangles.retain(|corners| corners.iter().any(is_shown)));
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
        hidden(self.worn, count)
    }
}

fn hidden(worn: &[Arc<Worn>], count: usize) -> Vec<bool> {
    let mut hidden = vec![false; count];
    for &point in worn.iter().flat_map(|worn| &worn.garment.hides) {
        hidden[point as usize] = true;
    }
    hidden
}
