//! What is painted on the skin: the base layer, the cropped hair, and the colour in cheeks and creases.

use glam::{Vec3, vec3};

use super::cage::Point;
use super::skull::to_head;
use crate::math::{atan2, curve, dab, ease, lerp, on_left, smooth_max};
use crate::skeleton::MM;

/// Negative on the tank top, which is tucked into the shorts. Roughly millimetres.
pub fn top(point: &Point) -> f32 {
    let at = on_left(point.at) / MM;
    let oval = |x: f32, y: f32, wide: f32, tall: f32| {
        (1.0 - vec3((at.x - x) / wide, (at.y - y).min(0.0) / tall, 0.0).length()) * wide
    };
    let neckline = oval(0.0, 1410.0, 74.0, lerp(42.0, 84.0, ease(-40.0, 20.0, at.z)));
    let armhole = oval(176.0, 1370.0, 60.0, 152.0).max(at.x - 176.0 - (1150.0 - at.y).max(0.0) * 0.3);
    smooth_max(neckline, armhole, 4.0).max(at.y - 1436.0).max(900.0 - at.y)
}

/// Negative on the shorts. Roughly millimetres.
pub fn shorts(point: &Point) -> f32 {
    const HEM: f32 = 715.0;
    const WAIST: f32 = 975.0;
    let at = on_left(point.at) / MM;
    (HEM + 0.12 * at.x - at.y).max(at.y - WAIST + 0.12 * at.z).max(at.x - 300.0)
}

/// Negative on the scalp. Roughly millimetres.
pub fn hairline(point: &Point) -> f32 {
    /// The hair's lowest height, by degrees round from the nose.
    #[rustfmt::skip]
    const EDGE: [(f32, f32); 12] = [
        (0.0, 70.0), (20.0, 72.0), (40.0, 71.0), (52.0, 56.0), (62.0, 32.0), (70.0, 12.0), (78.0, -2.0),
        (90.0, 4.0), (104.0, 0.0), (120.0, -32.0), (145.0, -56.0), (180.0, -60.0),
    ];
    let at = on_left(to_head(point.at));
    curve(&EDGE, atan2(at.x, at.z)) - at.y + 60.0 * ease(0.1, 0.6, point.ear)
}

/// What the skin's colour is multiplied by.
pub fn complexion(point: &Point) -> Vec3 {
    let at = on_left(to_head(point.at));
    let marks = [
        (dab(at, [45.0, -36.0, 74.0], [34.0, 28.0, 36.0]), vec3(1.0, 0.79, 0.78)),
        (dab(at, [0.0, -34.0, 106.0], [24.0, 20.0, 24.0]), vec3(1.0, 0.84, 0.82)),
        (dab(at, [8.0, -43.0, 96.0], [7.0, 5.0, 8.0]), vec3(0.3, 0.16, 0.15)),
        (dab(at, [0.0, -114.0, 24.0], [70.0, 26.0, 56.0]), vec3(0.82, 0.74, 0.72)),
    ];
    marks.iter().fold(point.tint, |tint, &(share, color)| tint * Vec3::ONE.lerp(color, share))
}
