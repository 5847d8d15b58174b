//! What is painted on the skin: the base layer, the cropped hair, and the colour in cheeks and creases.

use akimbo_core::rig::smoothstep;
use glam::{Vec2, Vec3, vec2, vec3};

use super::cage::Point;
use super::skin::{EdgePoint, Paint, PaintedMesh};
use super::skull::to_head;
use crate::math::{atan2, curve, dab, lerp, on_left};
use crate::skeleton::MM;

/// The width of the bands round the top's neck and armholes.
const PIPING_MM: f32 = 10.0;

/// A tank top and shorts, each trimmed in the other's colour.
pub fn sporty(skin: &mut PaintedMesh) -> Vec<Vec<EdgePoint>> {
    vec![
        skin.paint(Paint::Shorts, shorts),
        skin.paint(Paint::Base, top),
        skin.trim(Paint::Base, Paint::Shorts, |point| -neckline(point) - PIPING_MM),
        skin.trim(Paint::Base, Paint::Shorts, |point| -armhole(point) - PIPING_MM),
        skin.trim(Paint::Shorts, Paint::Base, cuffs),
    ]
}

/// Tights and a T-shirt, for under the child's clothes.
pub fn covered(skin: &mut PaintedMesh) -> Vec<Vec<EdgePoint>> {
    let tights = |point: &Point| (point.at.y / MM - 975.0).max(point.at.x.abs() / MM - 300.0);
    let shirt = |point: &Point| {
        let at = on_left(point.at) / MM;
        let sleeve = at.x - 215.0 - 0.9 * (at.y - 1300.0).max(-30.0);
        neckline(point).max(sleeve).max(at.y - 1450.0).max(900.0 - at.y)
    };
    vec![skin.paint(Paint::Shorts, tights), skin.paint(Paint::Base, shirt)]
}

/// Negative on the tank top, which is tucked into the shorts. Roughly millimetres.
fn top(point: &Point) -> f32 {
    let height = point.at.y / MM;
    neckline(point).max(armhole(point)).max(height - 1450.0).max(900.0 - height)
}

/// Millimetres into the top's neck opening.
fn neckline(point: &Point) -> f32 {
    let at = on_left(point.at) / MM;
    into_scoop(at, vec2(0.0, 1410.0), vec2(70.0, lerp(42.0, 84.0, smoothstep(-40.0, 20.0, at.z))))
}

/// Millimetres into the top's armhole.
fn armhole(point: &Point) -> f32 {
    let at = on_left(point.at) / MM;
    into_scoop(at, vec2(176.0, 1370.0), vec2(52.0, 152.0)).max(at.x - 176.0 - (1150.0 - at.y).max(0.0) * 0.6)
}

/// Into the lower half of an ellipse and the column above it, seen from the front.
fn into_scoop(at: Vec3, centre: Vec2, radii: Vec2) -> f32 {
    let unit = vec2(at.x - centre.x, (at.y - centre.y).min(0.0)) / radii;
    (1.0 - unit.length()) / (unit.normalize_or(Vec2::X) / radii).length()
}

/// Negative on the shorts. Roughly millimetres.
fn shorts(point: &Point) -> f32 {
    const HEM: f32 = 675.0;
    const WAIST: f32 = 975.0;
    let at = on_left(point.at) / MM;
    (HEM + 0.12 * at.x - at.y).max(at.y - WAIST + 0.12 * at.z).max(at.x - 300.0)
}

/// Negative on the bands round the legs of the shorts.
fn cuffs(point: &Point) -> f32 {
    if point.at.y < 850.0 * MM { -shorts(point) - 13.0 } else { 1.0 }
}

/// Negative on the scalp. Roughly millimetres.
pub fn hairline(point: &Point) -> f32 {
    /// The hair's lowest height, by degrees round from the nose.
    #[rustfmt::skip]
    const EDGE: [(f32, f32); 12] = [
        (0.0, 68.0), (20.0, 69.0), (36.0, 67.0), (47.0, 57.0), (57.0, 39.0), (67.0, 17.0), (75.0, -12.0),
        (84.0, -12.0), (102.0, -4.0), (120.0, -32.0), (145.0, -52.0), (180.0, -56.0),
    ];
    let at = on_left(to_head(point.at));
    curve(&EDGE, atan2(at.x, at.z)) - at.y + 60.0 * smoothstep(0.1, 0.6, point.ear)
}

/// How far the cropped hair stands off the scalp, in millimetres: short at the sides, and brushed up in front.
pub fn crop(point: &Point) -> f32 {
    let at = to_head(point.at);
    let top = smoothstep(50.0, 100.0, at.y) * lerp(3.0, 8.0, smoothstep(-20.0, 60.0, at.z));
    (3.0 + top) * smoothstep(0.0, -22.0, hairline(point))
}

/// What the skin's colour is multiplied by.
pub fn complexion(point: &Point) -> Vec3 {
    let at = on_left(to_head(point.at));
    let marks = [
        (dab(at, [45.0, -36.0, 74.0], [34.0, 28.0, 36.0]), vec3(1.0, 0.79, 0.78)),
        (dab(at, [0.0, -34.0, 106.0], [24.0, 20.0, 24.0]), vec3(1.0, 0.84, 0.82)),
        (dab(at, [8.5, -43.5, 95.0], [8.0, 5.0, 9.0]), vec3(0.4, 0.2, 0.18)),
        (dab(at, [0.0, -114.0, 24.0], [70.0, 26.0, 56.0]), vec3(0.82, 0.74, 0.72)),
    ];
    marks.iter().fold(point.tint, |tint, &(share, color)| tint * Vec3::ONE.lerp(color, share))
}
