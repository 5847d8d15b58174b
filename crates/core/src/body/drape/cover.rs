//! Which skin a garment covers, and how much room it leaves there for the layers under it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3A};

use super::anchor::ClothPoint;
use super::skin::{Limbs, Skin};
use crate::body::{Bounds, BoxTree, Mesh, Ray};
use crate::rig::JointId;

/// Cloth further along the skin's normal than this many metres does not cover it.
const REACH: f32 = 0.3;
/// Skin is drawn this far in from an opening, plus half the cloth's height, since one can see in.
const MARGIN: f32 = 0.012;
/// Beyond an opening, a lower layer regains this many metres of height in a metre.
const RELEASE: f32 = 0.8;

pub(super) struct Cover {
    /// For each of the character's points, the greatest height of a layer under this one.
    pub ceilings: Vec<f32>,
    pub hides: Vec<u32>,
}

impl Cover {
    /// `points` are the garment's. Skin whose strongest joint `is_revealed` stays drawn.
    pub fn new(
        skin: &Skin,
        garment: &Mesh,
        points: &[ClothPoint],
        is_revealed: impl Fn(JointId) -> bool,
    ) -> Self {
        let heights = heights(skin, garment);
        let is_bare =
            |point: usize| heights[point].is_infinite() || is_revealed(skin.influences[point].owner());
        let depths = (0..heights.len()).map(|point| if is_bare(point) { 0.0 } else { f32::INFINITY });
        let depths = spread(skin, depths.collect(), 1.0);
        let is_deep = |&point: &u32| depths[point as usize] > MARGIN + heights[point as usize] / 2.0;
        let is_hidden = |point: &u32| is_deep(point) && skin.neighbours[*point as usize].iter().all(is_deep);
        let hides = (0..heights.len() as u32).filter(is_hidden).collect();
        Self { ceilings: ceilings(skin, garment, points, heights), hides }
    }
}

/// Errs low, since cloth may dip between the skin's rays, and a band may be narrower than their spacing.
fn ceilings(skin: &Skin, garment: &Mesh, points: &[ClothPoint], mut heights: Vec<f32>) -> Vec<f32> {
    for (&point, normal) in garment.points.iter().zip(garment.smooth_normals(&garment.positions)) {
        let (foot, height) = (points[point as usize].foot as usize, points[point as usize].height);
        if height > 0.0 && normal.dot(skin.normals[foot]) > 0.7 {
            heights[foot] = heights[foot].min(height);
        }
    }
    let lowest = |(around, &own): (&Vec<u32>, _)| {
        around.iter().map(|&point| heights[point as usize]).fold(own, f32::min)
    };
    spread(skin, skin.neighbours.iter().zip(&heights).map(lowest).collect(), RELEASE)
}

/// How far along each point's normal the garment's outside lies; infinite where the skin is bare.
fn heights(skin: &Skin, garment: &Mesh) -> Vec<f32> {
    let on_head = |influence| skin.limbs.of(influence).y > Limbs::HEAD / 2.0;
    let mut triangles: Vec<([Vec3; 3], bool)> = garment
        .triangles()
        .map(|corners| {
            let positions = corners.map(|vertex| garment.positions[vertex as usize]);
            (positions, on_head(&garment.influences[corners[0] as usize]))
        })
        .collect();
    let tree = BoxTree::<4>::new(&mut triangles, |(corners, _)| {
        Bounds::around(corners.map(Vec3A::from).into_iter())
    });
    let mut hits: Vec<(f32, i32)> = Vec::new();
    let height = |((&origin, &normal), influence): ((&Vec3, &Vec3), _)| {
        if normal == Vec3::ZERO {
            return f32::INFINITY;
        }
        // A little askew, so that a ray on the centre line does not count a seam there twice.
        let ray = Ray { origin, direction: (normal + Vec3::new(0.013, 0.007, 0.003)).normalize() };
        let (from, per_metre) = (Vec3A::from(origin), Vec3A::from(ray.direction).recip());
        hits.clear();
        for index in tree.search(|bounds| bounds.meets_ray(from, per_metre, REACH)) {
            // A collar does not cover the chin, nor a ponytail the back.
            let hit = ray.hit(triangles[index].0).filter(|_| triangles[index].1 == on_head(influence));
            let hit = hit.filter(|hit| (0.0..REACH).contains(&hit.distance));
            hits.extend(hit.map(|hit| (hit.distance, if hit.leaves { 1 } else { -1 })));
        }
        hits.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A ray that enters a brim or the other trouser leg, and leaves it again, did not start inside.
        let mut left = 0;
        let way_out = hits.iter().find(|&&(_, step)| {
            left += step;
            left > 0
        });
        way_out.map_or(f32::INFINITY, |&(distance, _)| distance)
    };
    skin.points.iter().zip(&skin.normals).zip(&skin.influences).map(height).collect()
}

/// Lowers each value until none exceeds another by more than `slope` times the way between them on the skin.
fn spread(skin: &Skin, mut values: Vec<f32>, slope: f32) -> Vec<f32> {
    // Floats that are not negative are ordered as their bits are.
    let finite = values.iter().zip(0..).filter(|(value, _)| value.is_finite());
    let mut waiting: BinaryHeap<Reverse<(u32, usize)>> =
        finite.map(|(value, point)| Reverse((value.to_bits(), point))).collect();
    while let Some(Reverse((bits, point))) = waiting.pop() {
        if bits != values[point].to_bits() {
            continue;
        }
        for other in skin.neighbours[point].iter().map(|&other| other as usize) {
            let value = values[point] + slope * skin.points[point].distance(skin.points[other]);
            if value < values[other] {
                values[other] = value;
                waiting.push(Reverse((value.to_bits(), other)));
            }
        }
    }
    values
}
