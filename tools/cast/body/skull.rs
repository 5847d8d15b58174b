//! The sculpted form of the head, as a distance field in head space: millimetres from its middle.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec3};

use crate::math::{dab, lerp, on_left, signed_power, smooth_max, smooth_min, to_segment};
use crate::skeleton::{EYE, HEAD_CENTRE, HEAD_MM};

pub const EYEBALL_RADIUS: f32 = 23.0;
/// From the centre of the eyeball to the outside of the lids.
pub const LID_RADIUS: f32 = 25.0;

pub fn to_model(at: Vec3) -> Vec3 {
    HEAD_CENTRE + at * HEAD_MM
}

pub fn to_head(at: Vec3) -> Vec3 {
    (at - HEAD_CENTRE) / HEAD_MM
}

/// The head without nose, lips and ears. Negative inside.
pub fn bare(at: Vec3) -> f32 {
    let at = on_left(at);
    let cranium = egg(at, [0.0, 30.0, -1.0], [77.0, 88.0, 89.0], 2.25);
    // The face is an egg that leans forward to the chin, cut off along the line of the jaw.
    let taper = vec3(1.0 + 0.2 * smoothstep(-40.0, -125.0, at.y), 1.0, 1.0);
    let leaning = at * taper - Vec3::Z * 27.0 * smoothstep(-20.0, -140.0, at.y);
    let face = egg(leaning, [0.0, -26.0, 19.0], [71.5, 92.0, 68.0], 2.1);
    let jawline = (at - vec3(0.0, -111.0, 68.0)).dot(vec3(0.0, -0.95, -0.31));
    let cheek = egg(at, [34.0, -42.0, 55.0], [27.0, 30.0, 27.0], 2.0);
    let muzzle = egg(at, [0.0, -62.0, 65.0], [31.0, 30.0, 28.0], 2.0);
    let chin = egg(at, [0.0, -94.0, 72.0], [19.0, 14.0, 15.0], 2.0);
    let neck = cone(at, ([0.0, -45.0, -14.0], 42.0), ([0.0, -150.0, -20.0], 40.0));

    let mut head = smooth_min(cranium, smooth_max(face, jawline, 26.0), 16.0);
    head = smooth_min(head, cheek, 18.0);
    head = smooth_min(head, muzzle, 14.0);
    head = smooth_min(head, chin, 12.0);
    head += 8.0 * dab(at, [30.0, 0.0, 86.0], [40.0, 34.0, 40.0]);
    head = smooth_min(head, at.distance(EYE) - LID_RADIUS, 7.0);
    smooth_min(head, neck, 14.0)
}

pub fn with_nose(at: Vec3) -> f32 {
    let at = on_left(at);
    let bridge = cone(at, ([0.0, 0.0, 76.0], 7.0), ([0.0, -29.0, 94.0], 8.0));
    let tip = egg(at, [0.0, -33.0, 96.0], [11.5, 10.5, 14.0], 2.0);
    let wing = egg(at, [11.0, -37.5, 89.5], [7.5, 6.8, 9.0], 2.0);
    let nose = smooth_min(smooth_min(bridge, tip, 9.0), wing, 8.0);
    smooth_min(bare(at), nose, lerp(8.0, 22.0, smoothstep(-38.0, -12.0, at.y)))
}

/// Where a ray from inside first leaves the form.
pub fn cast(form: fn(Vec3) -> f32, from: Vec3, toward: Vec3) -> Vec3 {
    const STRIDE: f32 = 2.0;
    let direction = toward.normalize();
    let mut inside = from;
    while form(inside + direction * STRIDE) < 0.0 {
        inside += direction * STRIDE;
    }
    let mut outside = inside + direction * STRIDE;
    for _ in 0..12 {
        let middle = inside.midpoint(outside);
        *(if form(middle) < 0.0 { &mut inside } else { &mut outside }) = middle;
    }
    inside
}

/// The point of the bare face that is seen at this place from the front.
pub fn front(x: f32, y: f32) -> Vec3 {
    cast(bare, vec3(x, y, 35.0), Vec3::Z)
}

pub fn normal(at: Vec3) -> Vec3 {
    Vec3::from(Vec3::AXES.map(|axis| bare(at + axis * 0.2) - bare(at - axis * 0.2))).normalize_or(Vec3::Z)
}

/// The nearest point of the bare head.
pub fn nearest(at: Vec3) -> Vec3 {
    (0..5).fold(at, |at, _| at - normal(at) * bare(at))
}

/// An ellipsoid whose plan is squared off as `power` rises above 2.
fn egg(at: Vec3, centre: [f32; 3], radii: [f32; 3], power: f32) -> f32 {
    let offset = at - Vec3::from(centre);
    let unit = (offset / Vec3::from(radii)).abs();
    let plan = signed_power(signed_power(unit.x, power) + signed_power(unit.z, power), 1.0 / power);
    let size = (plan * plan + unit.y * unit.y).sqrt().max(1e-3);
    let slope = (unit / Vec3::from(radii)).length().max(1e-6) / unit.length().max(1e-4);
    (size - 1.0) / slope
}

/// A capsule between two balls, each a centre and a radius.
fn cone(at: Vec3, from: ([f32; 3], f32), to: ([f32; 3], f32)) -> f32 {
    let (share, distance) = to_segment(at, from.0.into(), to.0.into());
    distance - lerp(from.1, to.1, share)
}

/// Bends a movement along the face, so that what moves keeps its height over the skull.
pub fn slid(at: Vec3, shift: Vec3) -> Vec3 {
    (0..2).fold(shift, |shift, _| shift - normal(at + shift) * (bare(at + shift) - bare(at)))
}
