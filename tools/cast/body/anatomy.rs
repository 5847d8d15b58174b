//! The anatomy that is finer than the cage: bones, muscles and folds, pressed into the subdivided skin.

use akimbo_core::rig::smoothstep;
use glam::Vec3;

use super::physique::Physique;
use crate::math::{bell, dab, on_left, to_segment};
use crate::skeleton::MM;

/// A soft mark on the neutral body's left side, in millimetres, and how far it raises the skin.
enum Bump {
    /// A centre and three radii.
    Dab([f32; 3], [f32; 3], f32),
    /// Two ends and a radius.
    Stroke([f32; 3], [f32; 3], f32, f32),
}
use Bump::{Dab, Stroke};

const ALWAYS: [Bump; 4] = [
    Dab([70.0, 868.0, -100.0], [120.0, 140.0, 110.0], 11.0), // buttock
    Stroke([0.0, 830.0, -85.0], [0.0, 915.0, -108.0], 40.0, -3.0),
    Stroke([0.0, 1010.0, -78.0], [0.0, 1300.0, -100.0], 40.0, -6.0), // the spine's furrow
    Dab([68.0, 1256.0, 100.0], [110.0, 100.0, 90.0], 6.0),           // chest
];
const BONE: [Bump; 9] = [
    Stroke([22.0, 1372.0, 48.0], [135.0, 1387.0, 18.0], 20.0, 4.5), // collarbone
    Dab([70.0, 1400.0, 16.0], [48.0, 20.0, 30.0], -4.0),
    Dab([0.0, 1387.0, 36.0], [22.0, 24.0, 30.0], -5.0),
    Dab([76.0, 1300.0, -96.0], [55.0, 80.0, 50.0], 5.0), // shoulder blade
    Dab([72.0, 1150.0, 84.0], [60.0, 45.0, 50.0], 2.5),  // ribs
    Dab([112.0, 975.0, 62.0], [40.0, 50.0, 45.0], 3.0),  // hip bone
    Dab([96.0, 498.0, 58.0], [36.0, 44.0, 40.0], 7.0),   // kneecap
    Dab([136.0, 72.0, -26.0], [24.0, 24.0, 24.0], 4.0),  // ankle
    Dab([76.0, 80.0, -18.0], [24.0, 24.0, 24.0], 4.0),
];
const MUSCLE: [Bump; 9] = [
    Dab([70.0, 1272.0, 98.0], [90.0, 70.0, 70.0], 3.0), // pectoral
    Stroke([20.0, 1205.0, 106.0], [105.0, 1215.0, 78.0], 30.0, -1.6),
    Stroke([0.0, 1220.0, 108.0], [0.0, 1320.0, 92.0], 30.0, -1.0),
    Stroke([36.0, 1000.0, 90.0], [38.0, 1160.0, 98.0], 60.0, 1.2), // abdominals
    Stroke([80.0, 1000.0, 76.0], [78.0, 1130.0, 78.0], 44.0, -0.7),
    Stroke([14.0, 1402.0, 32.0], [42.0, 1465.0, -6.0], 18.0, 1.6), // the neck's cord
    Dab([282.0, 1246.0, 30.0], [70.0, 70.0, 40.0], 2.0),           // biceps
    Dab([62.0, 570.0, 44.0], [42.0, 70.0, 50.0], 3.0),             // above the knee
    Dab([146.0, 690.0, 36.0], [50.0, 140.0, 60.0], 2.0),
];
const FAT: [Bump; 4] = [
    Dab([74.0, 1240.0, 98.0], [110.0, 85.0, 90.0], 22.0),
    Stroke([25.0, 1182.0, 104.0], [125.0, 1196.0, 50.0], 42.0, -7.0),
    Dab([0.0, 1030.0, 95.0], [22.0, 26.0, 30.0], -10.0), // navel
    Dab([70.0, 868.0, -100.0], [120.0, 140.0, 110.0], 22.0),
];

/// How far a physique raises the skin that stands at `home` on the neutral body. Metres.
pub fn height(home: Vec3, physique: &Physique) -> f32 {
    let at = on_left(home) / MM;
    let raise = |mark: &Bump| match *mark {
        Dab(centre, radii, height) => height * dab(at, centre, radii),
        Stroke(from, to, radius, height) => height * bell(to_segment(at, from.into(), to.into()).1 / radius),
    };
    let layers: [(&[Bump], f32); 4] =
        [(&ALWAYS, 1.0), (&BONE, physique.bone), (&MUSCLE, physique.muscle), (&FAT, physique.fat)];
    let sum: f32 = layers.iter().map(|(marks, share)| share * marks.iter().map(raise).sum::<f32>()).sum();
    sum * MM * smoothstep(1475.0, 1445.0, at.y)
}
