//! The loops of the left ear, in head space: out behind it, over the rim, and down into the bowl.

use akimbo_core::rig::smoothstep;
use glam::{Vec2, Vec3, vec2, vec3};

use super::cage::{Cage, Point, Ring};
use super::skull::to_model;
use crate::math::{cos, sin};
use crate::model::Weights;

/// Where the front of the ear leaves the head.
pub const ROOT: Vec3 = vec3(72.0, -15.0, 7.0);
/// How far the ear stands out from the side of the head.
const FLARE_DEGREES: f32 = 33.0;
/// Backward and up from the root: the lobe, up the back, over the top, and down the front.
#[rustfmt::skip]
const OUTLINE: [[f32; 2]; 10] = [
    [1.0, -24.0], [15.0, -26.0], [25.0, -15.0], [33.0, -3.0], [35.0, 12.0],
    [26.0, 24.0], [10.0, 25.0], [0.0, 14.0], [-2.0, 1.0], [-2.0, -13.0],
];
const BOWL: Vec2 = vec2(10.0, -3.0);
/// Each loop: its size about the bowl, its height over the ear's plane, and its tint.
const LOOPS: [(f32, f32, Vec3); 6] = [
    (0.72, -6.0, Vec3::ONE),
    (1.05, -2.5, vec3(1.0, 0.93, 0.91)),
    (1.0, 5.0, vec3(1.0, 0.9, 0.87)),
    (0.74, 4.5, vec3(1.0, 0.87, 0.84)),
    (0.66, -0.5, vec3(0.82, 0.62, 0.58)),
    (0.36, 1.0, vec3(0.95, 0.78, 0.74)),
];

pub fn build(cage: &mut Cage, rim: &Ring) {
    let backward = vec3(sin(FLARE_DEGREES), 0.0, -cos(FLARE_DEGREES));
    let (up, outward) = (vec3(0.13, 1.0, -0.08), backward.cross(Vec3::NEG_Y));
    let outward = outward * outward.x.signum();
    let point = |place: Vec2, height: f32, tint: Vec3| {
        // The front of the ear has no back: it rises straight out of the cheek.
        let height = height.max(-8.0 * smoothstep(0.0, 12.0, place.x));
        let at = ROOT + (backward * place.x + up * place.y + outward * height) * 0.88;
        Point { tint, ear: 1.0, ..Point::new(to_model(at), Weights::rigid("head")) }
    };
    rim.iter().for_each(|&corner| cage.points[corner].cling = 0.6);
    let inner = LOOPS.iter().fold(rim.clone(), |ring, &(size, height, tint)| {
        cage.extend(&ring, |index| {
            let edge = Vec2::from(OUTLINE[index]);
            let size = if height < -2.0 { size.max(1.15 - edge.x / 20.0) } else { size };
            point(BOWL.lerp(edge, size), height, tint)
        })
    });
    let bowl = cage.add(point(BOWL, -5.0, vec3(0.5, 0.3, 0.28)));
    for start in (0..inner.len()).step_by(2) {
        cage.faces.push(vec![inner[start], inner[start + 1], inner[(start + 2) % inner.len()], bowl]);
    }
}
