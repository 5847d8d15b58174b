//! Maths that gives the same bits on every machine, and the soft falloffs that shapes are made of.

use akimbo_core::rig::smoothstep;
use glam::{Quat, Vec3};

/// Of an angle in degrees.
pub fn sin(degrees: f32) -> f32 {
    libm::sinf(degrees.to_radians())
}

/// Of an angle in degrees.
pub fn cos(degrees: f32) -> f32 {
    libm::cosf(degrees.to_radians())
}

/// In degrees.
pub fn atan2(y: f32, x: f32) -> f32 {
    libm::atan2f(y, x).to_degrees()
}

/// A right-handed turn about a unit axis.
pub fn turn(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_vec4((axis * sin(degrees / 2.0)).extend(cos(degrees / 2.0)))
}

/// A power that keeps the sign. Below 1 it squares a circle off.
pub fn signed_power(value: f32, power: f32) -> f32 {
    if value.abs() < 1e-5 { 0.0 } else { libm::powf(value.abs(), power).copysign(value) }
}

pub fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// A bell that is 1 at 0 and reaches 0 at ±1.
pub fn bell(distance: f32) -> f32 {
    let rest = (1.0 - distance * distance).max(0.0);
    rest * rest * rest
}

/// A bell over the ellipsoid with this centre and these radii.
pub fn dab(at: Vec3, centre: [f32; 3], radii: [f32; 3]) -> f32 {
    bell(((at - Vec3::from(centre)) / Vec3::from(radii)).length())
}

/// How far along the segment its nearest point to `at` lies, from 0 to 1, and how far away that is.
pub fn to_segment(at: Vec3, from: Vec3, to: Vec3) -> (f32, f32) {
    let share = ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    (share, at.distance(from.lerp(to, share)))
}

/// The smaller of two distances, with the crease between them filled over `width`.
pub fn smooth_min(a: f32, b: f32, width: f32) -> f32 {
    let overlap = (1.0 - (a - b).abs() / width).max(0.0);
    a.min(b) - overlap * overlap * overlap * width / 6.0
}

pub fn smooth_max(a: f32, b: f32, width: f32) -> f32 {
    -smooth_min(-a, -b, width)
}

/// A smooth curve through `(x, y)` knots that ascend in x. It is level beyond the ends.
pub fn curve(knots: &[(f32, f32)], x: f32) -> f32 {
    let last = knots.len() - 1;
    let next = knots.partition_point(|knot| knot.0 <= x).clamp(1, last);
    let slope = |index: usize| {
        let (before, after) = (knots[index.saturating_sub(1)], knots[(index + 1).min(last)]);
        (after.1 - before.1) / (after.0 - before.0)
    };
    let ((x0, y0), (x1, y1)) = (knots[next - 1], knots[next]);
    let t = ((x - x0) / (x1 - x0)).clamp(0.0, 1.0);
    lerp(y0, y1, smoothstep(0.0, 1.0, t))
        + (x1 - x0) * t * (1.0 - t) * (slope(next - 1) * (1.0 - t) - slope(next) * t)
}

/// The same place on the other side of the body.
pub fn mirror(at: Vec3) -> Vec3 {
    Vec3::new(-at.x, at.y, at.z)
}

/// The same place on the left side of the body, where X is positive.
pub fn on_left(at: Vec3) -> Vec3 {
    at.with_x(at.x.abs())
}

/// The linear value of an sRGB colour written as `0xRRGGBB`.
pub fn linear(srgb: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|shift| match ((srgb >> shift) & 0xff) as f32 / 255.0 {
        low @ ..=0.04045 => low / 12.92,
        high => libm::powf((high + 0.055) / 1.055, 2.4),
    }))
}

/// Unit vertex normals, weighted by the triangles' areas.
pub fn normals(positions: &[Vec3], triangles: impl IntoIterator<Item = [u32; 3]>) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
        for vertex in triangle {
            sums[vertex as usize] += (b - a).cross(c - a);
        }
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
}
