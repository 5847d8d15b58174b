//! The morph targets that clips play, each a mix of a few movements of lids, brows, lips and jaw.

use glam::{Vec3, vec3};

use super::base_mesh::FieldPoint;
use super::cage::Feature;
use super::eye::{brows, lids};
use super::mouth::{corners, open, part, widen};
use crate::math::dab;

type Expression = (&'static str, fn(&FieldPoint) -> Vec3);

pub const EXPRESSIONS: &[Expression] = &[
    ("blink", |spot| lids(spot, 0.94, 0.16) + brows(spot, -0.8, -0.8, 0.0)),
    ("brows-up", |spot| brows(spot, 7.0, 6.0, 0.0) + lids(spot, -0.08, 0.0)),
    ("smile", |spot| grin(spot) + part(spot, 2.2, 2.6) + lids(spot, 0.03, 0.17) + brows(spot, 1.5, 1.5, 0.0)),
    ("laugh", |spot| {
        let eyes = lids(spot, 0.24, 0.36) + brows(spot, 4.5, 2.0, 0.0);
        grin(spot) * 1.15 + part(spot, 3.6, 1.5) + open(spot, 8.5) + eyes
    }),
    ("smirk", |spot| {
        let left = 0.5 + 0.5 * (spot.side * spot.at.x / 12.0).clamp(-1.0, 1.0);
        let raised = grin(spot) + brows(spot, 3.0, 6.0, 0.0) + lids(spot, 0.1, 0.1);
        raised * left + (brows(spot, -2.0, -1.5, 0.0) + lids(spot, 0.22, 0.08)) * (1.0 - left)
    }),
    ("frown", |spot| {
        let mouth = corners(spot, -5.5, -1.0) + chin(spot);
        brows(spot, -9.0, 2.0, 4.0) + lids(spot, 0.16, 0.14) + wrinkle(spot) * 0.4 + mouth
    }),
    ("sad", |spot| {
        brows(spot, 7.5, -4.5, 2.5) + lids(spot, 0.22, 0.05) + corners(spot, -8.0, 0.0) + chin(spot)
    }),
    ("surprise", |spot| {
        let mouth = open(spot, 9.0) + widen(spot, -0.24) + part(spot, 2.0, 0.5) + corners(spot, -2.0, 0.0);
        brows(spot, 9.5, 7.5, 0.0) + lids(spot, -0.22, -0.07) + mouth
    }),
    ("fear", |spot| {
        let mouth = open(spot, 3.5) + corners(spot, -7.0, 4.0) + part(spot, 1.6, 3.0);
        brows(spot, 9.0, -0.5, 3.5) + lids(spot, -0.2, 0.0) + mouth
    }),
    ("disgust", |spot| {
        let mouth = part(spot, 4.0, -1.0) + corners(spot, -5.0, 0.5);
        wrinkle(spot) + brows(spot, -6.0, -0.5, 2.5) + lids(spot, 0.2, 0.28) + mouth
    }),
    ("pucker", |spot| widen(spot, -0.4) + pout(spot) + corners(spot, -2.0, 0.0)),
    ("talk", |spot| open(spot, 6.0) + part(spot, 1.6, 0.8) + widen(spot, -0.05)),
    ("talk-wide", |spot| open(spot, 2.0) + part(spot, 2.4, 2.4) + corners(spot, 1.0, 3.5)),
    ("talk-round", |spot| open(spot, 4.5) + part(spot, 2.0, 0.5) + widen(spot, -0.36) + pout(spot) * 0.5),
];

/// The corners of the mouth rise, and push the cheeks up.
fn grin(spot: &FieldPoint) -> Vec3 {
    corners(spot, 7.0, 5.5) + vec3(1.5, 3.5, 3.0) * skin(spot, [42.0, -36.0, 76.0], [36.0, 30.0, 36.0])
}

fn wrinkle(spot: &FieldPoint) -> Vec3 {
    vec3(0.0, 4.0, 1.0) * skin(spot, [16.0, -36.0, 88.0], [26.0, 26.0, 30.0])
}

fn chin(spot: &FieldPoint) -> Vec3 {
    vec3(0.0, 1.8, 2.0) * skin(spot, [0.0, -80.0, 92.0], [32.0, 32.0, 24.0])
}

fn pout(spot: &FieldPoint) -> Vec3 {
    Vec3::Z * 6.0 * skin(spot, [0.0, -66.0, 94.0], [40.0, 26.0, 34.0])
}

fn skin(spot: &FieldPoint, centre: [f32; 3], radii: [f32; 3]) -> f32 {
    if spot.point.feature == Feature::Skin { dab(spot.at, centre, radii) } else { 0.0 }
}
