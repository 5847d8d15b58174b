//! The sliders of head and face, in head space. Each runs from -1 to 1, and is neutral at 0.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec3};

use super::base_mesh::FieldPoint;
use super::base_mesh::Reshape::Face;
use super::cage::Feature;
use super::sliders::Slider;
use super::{ear, eye, mouth};
use crate::math::{bell, dab};
use crate::skeleton::{EYE, HEAD_MM};

/// The head grows from the top of the neck.
const PIVOT: Vec3 = vec3(0.0, -92.0, 0.0);

/// The share by which the eyes grow at the end of their slider.
pub const EYE_GROWTH: f32 = 0.15;

pub const FACE: &[Slider] = &[
    Slider::even("head", "head-size", &[Face(|spot| head(spot, Vec3::splat(0.26)))])
        .or(&[Face(|spot| head(spot, Vec3::splat(-0.1)))]),
    Slider::even("head", "head-stretch", &[Face(|spot| head(spot, vec3(-0.09, 0.17, -0.04)))]),
    Slider::even("head", "cheeks", &[Face(|spot| cheeks(spot) * 1.4)]),
    Slider::even("head", "cheekbones", &[Face(cheekbones)]),
    Slider::even("head", "jaw-width", &[Face(jaw_width)]),
    Slider::even("head", "chin-length", &[Face(|spot| vec3(0.0, -9.0, 2.0) * chin(spot))]),
    Slider::even("head", "chin-jut", &[Face(|spot| Vec3::Z * 9.0 * chin(spot))]),
    Slider::even("eyes", "eye-size", &[Face(eye_size)]),
    Slider::even("eyes", "eye-spacing", &[Face(|spot| Vec3::X * 4.5 * socket(spot))]),
    Slider::even("eyes", "eye-height", &[Face(|spot| Vec3::Y * 5.0 * socket(spot))]),
    Slider::even("eyes", "eye-tilt", &[Face(eye_tilt)]),
    Slider::even("eyes", "eye-opening", &[Face(|spot| eye::lids(spot, -0.1, -0.06))]),
    Slider::even("eyes", "lashes", &[Face(|spot| swell(spot, Feature::Lash) * 0.7)]),
    Slider::even("eyes", "brow-height", &[Face(|spot| eye::brows(spot, 4.5, 4.5, 0.0))]),
    Slider::even("eyes", "brow-tilt", &[Face(|spot| eye::brows(spot, -3.0, 4.0, 0.0))]),
    Slider::even("eyes", "brow-thickness", &[Face(|spot| swell(spot, Feature::Brow) * 0.6)]),
    Slider::even("nose", "nose-size", &[Face(|spot| nose_size(spot, 0.85))])
        .or(&[Face(|spot| nose_size(spot, -0.45))]),
    Slider::even("nose", "nose-hook", &[Face(hook)]).or(&[Face(snub)]),
    Slider::even("nose", "nose-width", &[Face(|spot| nose_width(spot, 0.6))])
        .or(&[Face(|spot| nose_width(spot, -0.28))]),
    Slider::even("nose", "nose-length", &[Face(|spot| vec3(0.0, -1.0, 17.0) * tip(spot))])
        .or(&[Face(|spot| Vec3::Z * -6.0 * tip(spot))]),
    Slider::even(
        "nose",
        "nose-height",
        &[Face(|spot| Vec3::Y * 5.0 * dab(spot.at, [0.0, -32.0, 98.0], [42.0, 38.0, 55.0]))],
    ),
    Slider::even("mouth", "mouth-height", &[Face(|spot| vec3(0.0, 8.0, 1.0) * muzzle(spot))]),
    Slider::even("mouth", "mouth-side", &[Face(mouth_side)]),
    Slider::even("mouth", "mouth-width", &[Face(|spot| mouth::widen(spot, 0.32))]),
    Slider::even("mouth", "mouth-jut", &[Face(|spot| Vec3::Z * 5.0 * muzzle(spot))]),
    Slider::even("mouth", "lips", &[Face(|spot| lips(spot) * 1.3)]),
    Slider::even("ears", "ear-size", &[Face(|spot| from_ear(spot) * 0.32)]),
    Slider::even(
        "ears",
        "ear-flare",
        &[Face(|spot| vec3(-0.36 * from_ear(spot).z, 0.0, 0.36 * from_ear(spot).x))],
    ),
];

/// The face of a heavy body: jowls, and a second chin.
pub fn heavy(spot: &FieldPoint) -> Vec3 {
    let jowl = vec3(0.24 * spot.at.x, -5.0, 3.0) * dab(spot.at, [50.0, -80.0, 25.0], [85.0, 80.0, 85.0]);
    let fold = vec3(0.1 * spot.at.x, -15.0, 9.0) * dab(spot.at, [0.0, -112.0, 42.0], [75.0, 30.0, 46.0]);
    cheeks(spot) + (jowl + fold) * flesh(spot) + head(spot, vec3(0.07, 0.03, 0.04))
}

pub fn rugged(spot: &FieldPoint) -> Vec3 {
    let ridge = Vec3::Z * 3.0 * dab(spot.at, [22.0, 30.0, 88.0], [70.0, 24.0, 45.0]);
    let square = vec3(0.3 * spot.at.x, -5.0, 3.0) * chin(spot);
    let hair = swell(spot, Feature::Brow) * 0.35 - swell(spot, Feature::Lash) * 0.3;
    let eyes = eye::brows(spot, -1.0, -2.5, 0.0) - eye_size(spot) * 0.4;
    jaw_width(spot) * 0.8 + square + ridge + hair + eyes + nose_size(spot, 0.14) - lips(spot) * 0.45
}

pub fn delicate(spot: &FieldPoint) -> Vec3 {
    let pointed = vec3(-0.1 * spot.at.x, 2.5, -0.5) * chin(spot);
    let hair = swell(spot, Feature::Lash) * 0.55 - swell(spot, Feature::Brow) * 0.25;
    let eyes = eye::brows(spot, 0.5, 2.0, 0.0) + eye_size(spot) * 0.2 + eye_tilt(spot) * 0.3;
    pointed - jaw_width(spot) * 0.35 + hair + eyes + nose_size(spot, -0.1) + lips(spot) * 0.35
}

pub fn cheeks(spot: &FieldPoint) -> Vec3 {
    let out = vec3(7.0 * smoothstep(0.0, 45.0, spot.at.x), -1.0, 4.0);
    out * dab(spot.at, [54.0, -54.0, 58.0], [58.0, 64.0, 70.0]) * flesh(spot)
}

fn cheekbones(spot: &FieldPoint) -> Vec3 {
    vec3(4.0, 1.0, 3.0) * dab(spot.at, [58.0, -26.0, 60.0], [36.0, 26.0, 44.0]) * flesh(spot)
}

fn head(spot: &FieldPoint, growth: Vec3) -> Vec3 {
    (spot.at - PIVOT) * growth * smoothstep(0.0, 0.95, spot.weights.under("head"))
}

/// 1 on the skin, and 0 on what lies under it.
fn flesh(spot: &FieldPoint) -> f32 {
    f32::from(matches!(spot.point.feature, Feature::Skin | Feature::Brow | Feature::Lash))
}

fn jaw_width(spot: &FieldPoint) -> Vec3 {
    vec3(0.15 * spot.at.x, -3.5, 0.0) * dab(spot.at, [50.0, -88.0, 34.0], [85.0, 80.0, 88.0]) * flesh(spot)
}

fn chin(spot: &FieldPoint) -> f32 {
    dab(spot.at, [0.0, -110.0, 76.0], [70.0, 46.0, 66.0]) * flesh(spot)
}

/// 1 on the eyeball and its lids, which move as one.
fn socket(spot: &FieldPoint) -> f32 {
    match spot.point.feature {
        Feature::Eyeball => 1.0,
        Feature::Joint => 0.0,
        _ => smoothstep(54.0, 27.0, spot.at.distance(EYE)) * smoothstep(0.0, 15.0, spot.at.x),
    }
}

/// The eyeball sinks as it grows, so that it does not bulge.
fn eye_size(spot: &FieldPoint) -> Vec3 {
    (spot.at - EYE - Vec3::Z * 18.0) * EYE_GROWTH * socket(spot)
}

fn eye_tilt(spot: &FieldPoint) -> Vec3 {
    Vec3::Z.cross(spot.at - EYE) * 0.15 * smoothstep(38.0, 27.0, spot.at.distance(EYE)) * flesh(spot)
}

/// How far a brow or a lash stands from its root.
fn swell(spot: &FieldPoint, feature: Feature) -> Vec3 {
    let swell = spot.point.swell / HEAD_MM;
    if spot.point.feature == feature { swell.with_x(swell.x * spot.side) } else { Vec3::ZERO }
}

/// 1 on the nose, fading over the skin round it.
fn nose(spot: &FieldPoint) -> f32 {
    let Vec3 { x, y, z } = spot.at;
    let wide = 17.0 + 25.0 * smoothstep(0.0, -34.0, y);
    smoothstep(wide, 0.25 * wide, x)
        * smoothstep(14.0, -24.0, y)
        * smoothstep(-56.0, -43.0, y)
        * smoothstep(72.0, 92.0, z)
        * flesh(spot)
}

fn nose_size(spot: &FieldPoint, growth: f32) -> Vec3 {
    let offset = spot.at - vec3(0.0, -35.0, 84.0);
    // The tip swells round its own middle, or a large nose would come to a point.
    let ball =
        (spot.at - vec3(0.0, -33.0, 99.0)).normalize_or_zero() * 5.0 * smoothstep(90.0, 102.0, spot.at.z);
    (offset * vec3(0.7, 0.45, 0.75) + ball * growth.max(0.0)) * growth * nose(spot)
}

fn nose_width(spot: &FieldPoint, growth: f32) -> Vec3 {
    Vec3::X * spot.at.x * growth * nose(spot)
}

fn tip(spot: &FieldPoint) -> f32 {
    nose(spot) * smoothstep(84.0, 110.0, spot.at.z)
}

fn hook(spot: &FieldPoint) -> Vec3 {
    let bridge = bell(spot.at.x / 17.0) * bell((spot.at.y + 13.0) / 27.0) * smoothstep(74.0, 90.0, spot.at.z);
    vec3(0.0, 2.0, 16.0) * bridge * flesh(spot) + vec3(0.0, -9.5, 3.0) * tip(spot)
}

fn snub(spot: &FieldPoint) -> Vec3 {
    hook(spot) * -0.26 + Vec3::Y * 2.5 * tip(spot)
}

/// 1 on the lips and all that lies behind them, fading toward nose, cheeks and chin.
fn muzzle(spot: &FieldPoint) -> f32 {
    let up = spot.at.y - mouth::LEVEL;
    let tall = if up > 0.0 { smoothstep(32.0, 6.0, up) } else { smoothstep(-48.0, -12.0, up) };
    tall * smoothstep(62.0, 26.0, spot.at.x) * smoothstep(25.0, 55.0, spot.at.z)
}

/// Toward the left, round the curve of the face.
fn mouth_side(spot: &FieldPoint) -> Vec3 {
    vec3(1.0, 0.0, -spot.at.x / 45.0) * 9.0 * spot.side * muzzle(spot)
}

fn lips(spot: &FieldPoint) -> Vec3 {
    let up = spot.at.y - mouth::parting(spot.at.x);
    let share = bell(spot.at.x / 40.0) * bell(up / 24.0) * smoothstep(70.0, 85.0, spot.at.z) * flesh(spot);
    vec3(0.0, 0.5 * up, 2.0) * share
}

fn from_ear(spot: &FieldPoint) -> Vec3 {
    (spot.at - ear::ROOT) * spot.point.ear
}
