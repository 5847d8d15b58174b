//! The mouth in head space: the loops of the lips, the small dark bag behind them, and the teeth.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec3};

use super::base_mesh::FieldPoint;
use super::cage::{Cage, Feature, Point};
use super::head::skin_point;
use super::skin::{Paint, PaintedMesh};
use super::skull::{self, to_head, to_model};
use crate::math::{bell, cos, lerp, sin, turn};
use crate::model::Weights;
use crate::skeleton::Skeleton;

pub const HALF_WIDTH: f32 = 26.0;
/// The height at which the lips meet, on the centre line.
pub const LEVEL: f32 = -65.5;
/// How far out each point of a loop stands, from the middle of the lower lip to the middle of the upper.
const ACROSS: [f32; 11] = [0.0, 0.28, 0.54, 0.77, 0.93, 1.0, 0.93, 0.76, 0.5, 0.22, 0.0];
const CORNER: usize = 5;
const LIP: Vec3 = vec3(0.8, 0.5, 0.5);
const INSIDE: Vec3 = vec3(0.16, 0.02, 0.03);

/// One loop. The pairs are for the lower lip and the upper.
struct Loop {
    widen: f32,
    height: [f32; 2],
    pout: [f32; 2],
    tint: Vec3,
    cling: f32,
}

const LOOPS: [Loop; 7] = [
    Loop { widen: 4.5, height: [14.5, 10.2], pout: [-1.4, 0.8], tint: Vec3::ONE, cling: 0.4 },
    Loop { widen: 2.0, height: [10.8, 7.6], pout: [1.2, 2.6], tint: vec3(1.0, 0.95, 0.94), cling: 0.0 },
    Loop { widen: 1.0, height: [9.4, 6.6], pout: [3.6, 3.8], tint: LIP, cling: 0.0 },
    Loop { widen: 0.4, height: [2.2, 1.4], pout: [4.8, 4.0], tint: LIP, cling: 0.0 },
    Loop { widen: 0.0, height: [-1.6, -2.1], pout: [-1.0, -1.0], tint: vec3(0.36, 0.11, 0.12), cling: 0.0 },
    Loop { widen: 4.0, height: [6.0, 6.0], pout: [-4.0, -4.0], tint: vec3(0.4, 0.1, 0.11), cling: 0.0 },
    Loop { widen: 7.0, height: [12.0, 12.0], pout: [-30.0, -30.0], tint: INSIDE, cling: 0.0 },
];

/// The height at which the lips meet. The corners turn up, so that a face at rest looks friendly.
pub fn parting(x: f32) -> f32 {
    let across = (x / HALF_WIDTH).abs().min(1.2);
    LEVEL + 3.4 * across * across
}

/// Fills the half rim, which runs from under the lower lip to above the upper.
pub fn build(cage: &mut Cage, seam: &mut Vec<usize>, rim: &[usize]) {
    let last = LOOPS.iter().fold(rim.to_vec(), |outer, lips| {
        let inner = cage.ring(ACROSS.len(), |index| lip_point(lips, index));
        cage.strip(&outer, &inner, |_| false);
        seam.extend([inner[0], inner[ACROSS.len() - 1]]);
        inner
    });
    let upper: Vec<usize> = last[CORNER + 1..].iter().rev().copied().collect();
    cage.strip(&last[..CORNER], &upper, |_| false);
    cage.faces.push(last[CORNER - 1..=CORNER + 1].to_vec());
}

fn lip_point(lips: &Loop, index: usize) -> Point {
    let (across, is_upper) = (ACROSS[index], index > CORNER);
    let x = across * (HALF_WIDTH + lips.widen);
    let round = (1.0 - across * across).sqrt();
    let fullness = lerp(round * round, round, smoothstep(0.0, 4.5, lips.widen));
    let (height, pout) = (lips.height[usize::from(is_upper)], lips.pout[usize::from(is_upper)]);
    let bow = if is_upper { 1.0 - 0.2 * bell(across / 0.22) } else { -1.0 };
    let y = parting(x) + height * fullness * bow;
    let dimple = 1.6 * smoothstep(0.7, 1.0, across) * smoothstep(4.5, 1.0, lips.widen);
    let at = skull::front(x, y) + Vec3::Z * (if pout > 0.0 { pout * round } else { pout } - dimple);
    let jaw = 0.5 + 0.5 * round.min(0.9) / 0.9 * if is_upper { -1.0 } else { 1.0 };
    let weights = Weights::rigid("head").toward("jaw", jaw);
    let shade = if is_upper && lips.tint == LIP { 0.86 } else { 1.0 };
    Point { tint: lips.tint * shade, cling: lips.cling, weights, ..skin_point(at) }
}

/// Two smooth bands of teeth, and the tongue.
pub fn teeth(skin: &mut PaintedMesh) {
    let front = skull::front(0.0, LEVEL).z;
    for (joint, bottom, top, setback) in [("head", -1.6, 8.0, 5.5), ("jaw", -9.0, -2.4, 8.0)] {
        skin.patch(Paint::White, [9, 2], |row, column| {
            let angle = 19.0 * (row as f32 - 4.0);
            let (x, z) = (27.0 * sin(angle), front - setback - 21.0 * (1.0 - cos(angle)));
            let at = vec3(x, lerp(LEVEL, parting(x), 0.7) + [bottom, top][column], z);
            let tint = Vec3::splat(lerp(0.1, 1.0, smoothstep(0.2, 0.9, cos(angle))));
            Point { tint, feature: Feature::Teeth, ..Point::new(to_model(at), Weights::rigid(joint)) }
        });
    }
    skin.patch(Paint::Tongue, [5, 3], |row, column| {
        let angle = 40.0 * (2.0 - row as f32);
        let (y, back) = [(0.0, 26.0), (0.0, 14.0), (-4.0, 10.0)][column];
        let (y, z) = (LEVEL - 6.0 + (y + 4.0) * cos(angle), front - back - 5.0 * (1.0 - cos(angle)));
        let (at, tint) = (vec3(15.0 * sin(angle), y, z), Vec3::splat([0.3, 0.9, 1.0][column]));
        Point { tint, feature: Feature::Teeth, ..Point::new(to_model(at), Weights::rigid("jaw")) }
    });
}

/// Swings the jaw down.
pub fn open(spot: &FieldPoint, degrees: f32) -> Vec3 {
    let arm = spot.at - to_head(Skeleton::neutral().at("jaw"));
    (turn(Vec3::X, degrees) * arm - arm) * spot.weights.of("jaw")
}

/// Draws the lips back from the teeth: the upper one up and the lower one down.
pub fn part(spot: &FieldPoint, upper: f32, lower: f32) -> Vec3 {
    let jaw = smoothstep(0.15, 0.85, spot.weights.of("jaw"));
    let share = near_lips(spot, 22.0) * smoothstep(HALF_WIDTH + 4.0, 10.0, spot.at.x);
    Vec3::Y * lerp(upper, -lower, jaw) * share
}

/// Moves the corners of the mouth up and out, round the teeth.
pub fn corners(spot: &FieldPoint, up: f32, out: f32) -> Vec3 {
    let across = spot.at.x / HALF_WIDTH;
    let share = near_lips(spot, 34.0) * smoothstep(2.5, 1.0, across);
    let bend = across.min(1.1) * across.min(1.1);
    vec3(out * across.min(1.1), up * bend, -0.2 * out - 0.55 * out * bend) * share
}

/// Widens the mouth by a share of its width.
pub fn widen(spot: &FieldPoint, share: f32) -> Vec3 {
    let out = share * spot.at.x.min(HALF_WIDTH) * smoothstep(2.5, 1.0, spot.at.x / HALF_WIDTH);
    vec3(out, 0.0, -out * spot.at.x.min(HALF_WIDTH) / 42.0) * near_lips(spot, 34.0)
}

/// 1 on the skin where the lips meet, and 0 from `reach` above or below.
fn near_lips(spot: &FieldPoint, reach: f32) -> f32 {
    let up = spot.at.y - parting(spot.at.x);
    bell(up / reach) * smoothstep(30.0, 62.0, spot.at.z) * f32::from(spot.point.feature == Feature::Skin)
}
