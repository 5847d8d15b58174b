//! The left eye in head space: the loops of its lids, the eyeball, the lashes and the brow.

use akimbo_core::rig::smoothstep;
use glam::{Vec2, Vec3, vec2, vec3};

use super::base_mesh::FieldPoint;
use super::cage::{Cage, Feature, Point, Ring};
use super::head::skin_point;
use super::skin::{Paint, PaintedMesh};
use super::skull::{self, EYEBALL_RADIUS, LID_RADIUS, to_head, to_model};
use crate::math::{atan2, cos, curve, lerp, sin, turn};
use crate::model::Weights;
use crate::skeleton::{EYE, HEAD_MM};

/// The edge of the lids seen from the front, from the eyeball's centre: along the lower lid from the nose,
/// then back along the upper.
#[rustfmt::skip]
const OPENING: [[f32; 2]; 18] = [
    [-14.6, -6.6], [-11.4, -8.4], [-6.5, -10.2], [-0.5, -11.0], [5.5, -10.4], [11.0, -8.2], [15.2, -5.0],
    [17.8, -1.6], [18.6, 0.8],
    [16.0, 4.4], [11.8, 7.2], [6.2, 9.0], [0.0, 9.5], [-6.0, 8.8], [-10.8, 6.4], [-14.0, 2.6],
    [-16.0, -1.8], [-16.8, -5.2],
];
/// The part of [`OPENING`] that is the upper lid, from the outer corner.
pub const UPPER_LID: std::ops::RangeInclusive<usize> = 8..=17;
const IRIS_DEGREES: f32 = 29.5;

/// The heights of the lower and the upper lid's edge, this far outward from the eyeball's centre.
fn opening(x: f32) -> (f32, f32) {
    let knot = |index: usize| (OPENING[index][0], OPENING[index][1]);
    let lower: Vec<_> = [17].into_iter().chain(0..=8).map(knot).collect();
    let upper: Vec<_> = UPPER_LID.rev().map(knot).collect();
    (curve(&lower, x), curve(&upper, x))
}

/// The point at this distance from the eyeball's centre that is seen at `place` from the front.
fn on_ball(place: Vec2, radius: f32) -> Vec3 {
    EYE + place.extend((radius * radius - place.length_squared()).max(0.0).sqrt())
}

/// Fills the socket's rim with the loops of the lids, and returns their edge.
pub fn build(cage: &mut Cage, rim: &Ring) -> Ring {
    let edge = |index: usize| Vec2::from(OPENING[index % OPENING.len()]);
    let outward = |index: usize| -(edge(index + 1) - edge(index + 17)).perp().normalize();
    let upper = |index: usize| smoothstep(-0.5, 0.5, outward(index).y);
    let on_face = |index: usize, gap: f32| {
        let place = EYE.truncate() + edge(index) + outward(index) * gap;
        skull::front(place.x, place.y)
    };
    let lid = |at: Vec3, lid: f32, cling: f32, tint: Vec3| Point { lid, cling, tint, ..skin_point(at) };
    let line = |index: usize| vec3(0.42, 0.27, 0.26).lerp(Vec3::splat(0.06), upper(index));

    let crease = cage.extend(rim, |index| {
        let tint = Vec3::ONE.lerp(vec3(0.8, 0.68, 0.68), upper(index));
        lid(on_face(index, lerp(4.6, 6.4, upper(index))), 0.22, 1.0, tint)
    });
    let fold = cage.extend(&crease, |index| {
        lid(on_face(index, lerp(2.2, 3.0, upper(index))), 0.68, 0.6, vec3(0.97, 0.9, 0.89))
    });
    let margin = cage.extend(&fold, |index| {
        let at = on_ball(edge(index) + outward(index) * 0.1, LID_RADIUS + 0.2);
        lid(at, 1.0, 0.0, line(index).lerp(Vec3::ONE, 0.35))
    });
    let wet = cage.extend(&margin, |index| {
        lid(on_ball(edge(index) - outward(index) * 0.2, EYEBALL_RADIUS - 1.6), 1.0, 0.0, line(index))
    });
    cage.faces.push(wet);
    margin
}

/// The white, the iris with its pupil, and a catchlight.
pub fn eyeball(skin: &mut PaintedMesh, side: f32) {
    const ROUND: usize = 20;
    let joint = Weights::rigid(if side > 0.0 { "leftEye" } else { "rightEye" });
    let centre = EYE * vec3(side, 1.0, 1.0);
    let direction = |tilt: f32, round: f32| vec3(sin(tilt) * cos(round), sin(tilt) * sin(round), cos(tilt));
    let point = |toward: Vec3, radius: f32, tint: Vec3| Point {
        tint,
        feature: Feature::Eyeball,
        ..Point::new(to_model(centre + toward * radius), joint)
    };
    // Each ring: its tilt from the line of sight, and its brightness at the top and at the bottom.
    let mut rings = |paint: Paint, rings: &[(f32, f32, f32)]| {
        skin.patch(paint, [rings.len(), ROUND + 1], |row, column| {
            let ((tilt, top, bottom), round) = (rings[row], 360.0 * (column % ROUND) as f32 / ROUND as f32);
            let tint = Vec3::splat(lerp(bottom, top, smoothstep(-0.7, 0.8, sin(round))));
            point(direction(tilt, round), EYEBALL_RADIUS, tint)
        });
    };
    let iris =
        [(0.0, 0.0, 0.0), (14.0, 0.0, 0.0), (15.2, 0.16, 0.6), (25.0, 0.2, 1.0), (IRIS_DEGREES, 0.02, 0.08)];
    rings(Paint::Iris, &iris);
    rings(Paint::White, &[(IRIS_DEGREES, 0.5, 0.85), (42.0, 0.55, 1.0), (62.0, 0.5, 0.8), (95.0, 0.4, 0.5)]);
    let glint = direction(15.0, 140.0);
    let (right, up) = (Vec3::Y.cross(glint).normalize(), Vec3::Y.reject_from(glint).normalize());
    skin.patch(Paint::Glint, [2, 9], |row, column| {
        let round = 45.0 * (column % 8) as f32;
        let toward = glint + (right * cos(round) + up * sin(round)) * 0.095 * row as f32;
        point(toward.normalize(), EYEBALL_RADIUS + 0.25, Vec3::ONE)
    });
}

/// A wedge along the upper lid that thickens toward the outer corner. `edge` runs inward from there.
pub fn lashes(skin: &mut PaintedMesh, edge: &[Point]) {
    const THICKNESS: [(f32, f32); 5] = [(0.0, 0.8), (0.1, 2.8), (0.35, 2.7), (0.75, 1.8), (1.0, 0.3)];
    skin.patch_pair(Paint::Lash, [edge.len(), 4], |row, column| {
        let thickness = curve(&THICKNESS, row as f32 / (edge.len() - 1) as f32);
        let at = to_head(edge[row].at);
        let (out, away) = ((at - EYE).normalize(), (at - EYE + Vec3::Y * 6.0).with_z(0.0).normalize());
        let away = away.reject_from(out).normalize();
        let (lift, spread) = [(-0.6, -0.35), (1.0, 0.35), (0.1, 1.0), (-0.6, -0.35)][column];
        let swell = (out * lift + away * spread) * thickness * HEAD_MM;
        Point { at: edge[row].at + swell, swell, tint: Vec3::ONE, feature: Feature::Lash, ..edge[row] }
    });
}

pub fn brow(skin: &mut PaintedMesh) {
    /// From the temple to the nose: outward, up, and half the thickness.
    #[rustfmt::skip]
    const ARCH: [[f32; 3]; 9] = [
        [60.0, 22.5, 0.3], [56.5, 25.4, 1.7], [51.5, 28.4, 2.7], [45.0, 30.2, 3.3], [37.0, 30.6, 3.6],
        [29.0, 29.6, 3.7], [21.5, 27.8, 3.7], [16.5, 26.3, 3.2], [14.6, 25.4, 1.4],
    ];
    skin.patch_pair(Paint::Brow, [ARCH.len(), 4], |row, column| {
        let [x, y, half] = ARCH[row];
        let (across, lift) = [(-1.0, 0.0), (-0.6, 0.8), (0.6, 0.8), (1.0, 0.0)][column];
        let over = |at: Vec3, lift: f32| at + skull::normal(at) * lift;
        let at = over(skull::front(x, y + half * across), 0.6 + lift * half / 3.5);
        let swell = (at - over(skull::front(x, y), 0.6)) * HEAD_MM;
        Point { tint: Vec3::splat(0.7), swell, feature: Feature::Brow, ..skin_point(at) }
    });
}

/// Closes each lid by a share of the opening, or with a negative share draws it back.
pub fn lids(spot: &FieldPoint, upper: f32, lower: f32) -> Vec3 {
    let swell = spot.point.swell / HEAD_MM;
    let (offset, root) = (spot.at - EYE, spot.at - EYE - swell.with_x(swell.x * spot.side));
    if spot.point.lid == 0.0 {
        return Vec3::ZERO;
    }
    let (bottom, top) = opening(root.x);
    let is_upper = root.y > bottom.midpoint(top);
    let (edge, travel) =
        if is_upper { (top, upper * (bottom - top)) } else { (bottom, lower * (top - bottom)) };
    let pitch = |y: f32| atan2(y, on_ball(vec2(root.x.clamp(-19.0, 19.0), y), LID_RADIUS).z - EYE.z);
    let turned = turn(Vec3::X, (pitch(edge) - pitch(edge + travel)) * spot.point.lid) * offset;
    // A morph moves in a straight line. The lid ends a little proud, so that it clears the eyeball on its way.
    turned - offset + Vec3::Z * 0.05 * travel.abs() * spot.point.lid
}

/// Raises the inner and outer ends of the brow with the skin under it, and draws it toward the nose.
pub fn brows(spot: &FieldPoint, inner: f32, outer: f32, knit: f32) -> Vec3 {
    let Vec3 { x, y, z } = spot.at;
    let share = smoothstep(6.0, 25.0, y)
        * smoothstep(78.0, 36.0, y)
        * smoothstep(10.0, 45.0, z)
        * (1.0 - spot.point.lid);
    if share == 0.0 || !matches!(spot.point.feature, Feature::Skin | Feature::Brow) {
        return Vec3::ZERO;
    }
    let along = smoothstep(8.0, 58.0, x);
    let slide =
        vec3(-knit * smoothstep(0.0, 14.0, x) * (1.0 - along), lerp(inner, outer, along), 0.0) * share;
    skull::slid(spot.at, slide)
}
