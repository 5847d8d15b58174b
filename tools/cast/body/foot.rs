//! The cage of the left foot, in millimetres from the floor under the ankle: outward, up and forward.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec3};

use super::cage::{Cage, Point, Ring};
use super::physique::Physique;
use crate::math::{cos, lerp, signed_power, sin};
use crate::model::Weights;
use crate::skeleton::{MM, Skeleton};

/// Rings that swing from the ankle round the heel: height and reach of the instep, the same of the heel or
/// sole, half width, and how square the ring is.
const RINGS: [[f32; 6]; 4] = [
    [68.0, 46.0, 30.0, -60.0, 32.0, 0.9],
    [60.0, 60.0, -7.0, -58.0, 37.0, 0.7],
    [52.0, 76.0, -2.0, 22.0, 39.0, 0.62],
    [39.0, 108.0, -3.0, 98.0, 48.0, 0.62],
];
/// The six edges between which the toes start, from the inner side: outward, top and forward.
const WEBS: [[f32; 3]; 6] = [
    [-42.0, 27.0, 142.0],
    [-11.0, 31.0, 150.0],
    [7.0, 26.0, 149.0],
    [23.0, 24.0, 144.0],
    [38.0, 22.0, 137.0],
    [53.0, 18.0, 126.0],
];
const TOE_LENGTHS: [f32; 5] = [46.0, 41.0, 37.0, 33.0, 29.0];

pub fn build(cage: &mut Cage, ankle: Ring, physique: &Physique, skeleton: &Skeleton) {
    let origin = skeleton.at("leftFoot").with_y(0.0);
    let scale = vec3(physique.plump, lerp(1.0, physique.plump, 0.4), 1.0) * physique.proportions.foot * MM;
    let point = |at: Vec3| {
        let weights = Weights::rigid("leftFoot")
            .toward("leftLowerLegTwist", 0.25 * smoothstep(40.0, 70.0, at.y) * smoothstep(70.0, 40.0, at.z))
            .toward("leftToes", smoothstep(100.0, 155.0, at.z));
        Point::new(origin + at * scale, weights)
    };
    let ball = RINGS.iter().fold(ankle, |ring, &[top, ahead, bottom, behind, half_width, square]| {
        cage.extend(&ring, |index| {
            let angle = 30.0 * index as f32 - 75.0;
            let (across, up) =
                (signed_power(sin(angle), square), 0.5 + 0.5 * signed_power(cos(angle), square));
            let (y, z) = (lerp(bottom, top, up), lerp(behind, ahead, up));
            let arch =
                12.0 * smoothstep(0.0, -0.8, across) * smoothstep(45.0, 0.0, (z - 35.0).abs()) * (1.0 - up);
            let slope = 7.0 * smoothstep(-0.3, 1.0, across) * up * smoothstep(50.0, 90.0, z);
            point(vec3(across * half_width + 0.04 * z, y + arch - slope, z))
        })
    });
    let web = |index: usize| match index {
        0..6 => Vec3::from(WEBS[index]),
        _ => Vec3::from(WEBS[11 - index]).with_y(-2.0),
    };
    let webs = cage.extend(&ball, |index| point(web(index)));
    for (toe, length) in TOE_LENGTHS.into_iter().enumerate() {
        let corners = [toe, toe + 1, 10 - toe, 11 - toe];
        let centre = corners.map(web).iter().sum::<Vec3>() / 4.0;
        let root = corners.map(|corner| webs[corner]).to_vec();
        let tip = [(0.55, 1.15, 0.9), (0.9, 1.25, 0.8)].iter().fold(root, |ring, &(share, width, height)| {
            cage.extend(&ring, |corner| {
                let offset = web(corners[corner]) - centre;
                let y = web(corners[corner]).y * height;
                point(vec3(centre.x + offset.x * width, y, centre.z + length * share))
            })
        });
        cage.faces.push(tip);
    }
}
