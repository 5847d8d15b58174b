//! The cage of the trunk, arms and legs, lofted through a physique's cross-sections.

use akimbo_core::rig::smoothstep;
use glam::{Vec3, vec3};

use super::cage::{Cage, Point, Ring, rim};
use super::physique::{LimbRow, Physique, TrunkRow};
use super::{foot, hand};
use crate::math::{cos, lerp, signed_power, sin};
use crate::model::Weights;
use crate::skeleton::{MM, Skeleton};

/// From the breastbone round the left side to the spine.
const COLUMNS: usize = 11;
const ARMHOLE_ROWS: [usize; 2] = [8, 11];
const ARMHOLE_COLUMNS: [usize; 2] = [4, 6];
/// How far the crotch hangs below the trunk's lowest row.
const CROTCH_MM: f32 = 42.0;

/// Builds the left half, up to the neck. Returns the neck's top row, and adds the centre line to `seam`.
pub fn build(cage: &mut Cage, seam: &mut Vec<usize>, physique: &Physique, skeleton: &Skeleton) -> Ring {
    let mut rows: Vec<Ring> = (physique.trunk.iter().enumerate())
        .map(|(row, section)| {
            cage.ring(COLUMNS, |column| Point::new(trunk_point(section, column), trunk_weights(row, column)))
        })
        .collect();
    for (row, pair) in rows.windows(2).enumerate() {
        let within = |[first, last]: [usize; 2], index| (first..last).contains(&index);
        cage.strip(&pair[0], &pair[1], |column| within(ARMHOLE_ROWS, row) && within(ARMHOLE_COLUMNS, column));
    }

    let [height, _, front, back, ..] = physique.trunk[0];
    let crotch = vec3(0.0, height - CROTCH_MM, lerp(front, back, 0.45)) * MM;
    let crotch = cage.add(Point::new(crotch, Weights::rigid("hips").toward("leftUpperLegTwist", 0.4)));
    seam.extend(rows.iter().flat_map(|row| [row[0], row[COLUMNS - 1]]).chain([crotch]));
    let ankle = leg(cage, [&rows[0][..], &[crotch]].concat(), physique, skeleton);
    foot::build(cage, ankle, physique, skeleton);

    // An arm's ring starts on top of the shoulder and runs over the front.
    let mut armhole = rim(&rows, ARMHOLE_ROWS, ARMHOLE_COLUMNS);
    armhole.rotate_left(6);
    let wrist = arm(cage, armhole, physique, skeleton);
    hand::build(cage, &wrist, physique, skeleton);
    rows.swap_remove(rows.len() - 1)
}

fn trunk_point(&[height, half_width, front, back, drop, rise]: &TrunkRow, column: usize) -> Vec3 {
    const SQUARENESS: f32 = 0.88;
    let angle = 180.0 * column as f32 / (COLUMNS - 1) as f32;
    let (across, ahead) = (signed_power(sin(angle), SQUARENESS), signed_power(cos(angle), SQUARENESS));
    let y = height - drop * ahead + rise * across * across;
    vec3(half_width * across, y, lerp(back, front, 0.5 + 0.5 * ahead)) * MM
}

fn trunk_weights(row: usize, column: usize) -> Weights {
    /// The thigh's share of the lowest three rows.
    const THIGH: [[f32; COLUMNS]; 3] = [
        [0.2, 0.38, 0.5, 0.52, 0.5, 0.46, 0.42, 0.36, 0.3, 0.22, 0.12],
        [0.02, 0.06, 0.12, 0.17, 0.2, 0.2, 0.17, 0.13, 0.1, 0.06, 0.03],
        [0.0, 0.0, 0.0, 0.02, 0.04, 0.05, 0.04, 0.02, 0.0, 0.0, 0.0],
    ];
    let at = trunk_point(&Physique::NEUTRAL.trunk[row], column) / MM;
    let spine = Weights::rigid("hips")
        .toward("spine", smoothstep(950.0, 1100.0, at.y))
        .toward("chest", smoothstep(1075.0, 1210.0, at.y))
        .toward("upperChest", smoothstep(1185.0, 1320.0, at.y));
    match row {
        0..=2 => spine.toward("leftUpperLegTwist", THIGH[row][column]),
        12 => spine.toward("neck", 0.15).toward("leftShoulder", 0.4 * smoothstep(30.0, 100.0, at.x)),
        13 => spine.toward("neck", 0.65),
        14 => Weights::rigid("neck").toward("head", 0.2),
        _ => spine
            .toward("leftShoulder", 0.75 * smoothstep(30.0, 150.0, at.x) * smoothstep(1220.0, 1370.0, at.y)),
    }
}

/// A limb's three joints, and the direction of its outer side.
struct Limb {
    joints: [Vec3; 3],
    outward: Vec3,
}

impl Limb {
    /// `angle` runs from the outer side over the front.
    fn point(&self, &[place, outer, inner, front, back, slant]: &LimbRow, angle: f32) -> Vec3 {
        let [root, middle, end] = self.joints;
        let centre = if place < 1.0 { root.lerp(middle, place) } else { middle.lerp(end, place - 1.0) };
        let along = (middle - root).normalize().lerp((end - middle).normalize(), smoothstep(0.8, 1.2, place));
        let outward = self.outward.reject_from(along).normalize();
        let ahead = along.cross(outward).normalize();
        let span = |plus: f32, minus: f32, share: f32| (plus - minus) / 2.0 + (plus + minus) / 2.0 * share;
        let offset = outward * span(outer, inner, cos(angle)) + ahead * span(front, back, sin(angle));
        centre + (offset - along * slant * cos(angle)) * MM
    }
}

fn arm(cage: &mut Cage, armhole: Ring, physique: &Physique, skeleton: &Skeleton) -> Ring {
    let joints = ["leftUpperArm", "leftLowerArm", "leftHand"].map(|name| skeleton.at(name));
    let limb = Limb { joints, outward: skeleton.hand.back };
    let angle = |index: usize| 36.0 * index as f32;
    for (index, &corner) in armhole.iter().enumerate() {
        let point = &mut cage.points[corner];
        point.at = limb.point(&physique.arm[0], angle(index));
        point.weights = point.weights.toward("leftUpperArmTwist", 0.27 + 0.08 * cos(angle(index)));
    }
    (1..physique.arm.len()).fold(armhole, |ring, row| {
        cage.extend(&ring, |index| {
            Point::new(limb.point(&physique.arm[row], angle(index)), arm_weights(row, angle(index)))
        })
    })
}

fn arm_weights(row: usize, angle: f32) -> Weights {
    let place = Physique::NEUTRAL.arm[row][0];
    // The crook of the elbow folds over a longer stretch than its point.
    let fold = 0.2 + 0.08 * sin(angle);
    let socket = Weights::rigid("upperChest").toward("leftShoulder", 0.7 + 0.3 * cos(angle));
    socket
        .toward("leftUpperArmTwist", if row == 1 { 0.8 } else { 1.0 })
        .toward("leftUpperArm", smoothstep(0.15, 0.85, place))
        .toward("leftLowerArm", smoothstep(1.0 - fold, 1.0 + fold, place))
        .toward("leftLowerArmTwist", smoothstep(1.1, 1.8, place))
        .toward("leftHand", smoothstep(1.82, 2.16, place))
}

fn leg(cage: &mut Cage, crease: Ring, physique: &Physique, skeleton: &Skeleton) -> Ring {
    let joints = ["leftUpperLeg", "leftLowerLeg", "leftFoot"].map(|name| skeleton.at(name));
    let limb = Limb { joints, outward: Vec3::X };
    (0..physique.leg.len()).fold(crease, |ring, row| {
        // The ring turns half a step on its way down, so that six points lie on top of the foot.
        let angle = |index: usize| 150.0 + 15.0 * smoothstep(6.0, 11.0, row as f32) - 30.0 * index as f32;
        cage.extend(&ring, |index| {
            Point::new(limb.point(&physique.leg[row], angle(index)), leg_weights(row, angle(index)))
        })
    })
}

fn leg_weights(row: usize, angle: f32) -> Weights {
    let place = Physique::NEUTRAL.leg[row][0];
    let fold = 0.17 + 0.03 * sin(angle);
    let thigh = match row {
        0 => 0.8 + 0.1 * sin(angle),
        1 => 0.97 + 0.03 * sin(angle),
        _ => 1.0,
    };
    Weights::rigid("hips")
        .toward("leftUpperLegTwist", thigh)
        .toward("leftUpperLeg", smoothstep(0.2, 0.8, place))
        .toward("leftLowerLeg", smoothstep(1.0 - fold, 1.0 + fold, place))
        .toward("leftLowerLegTwist", smoothstep(1.2, 1.8, place))
        .toward("leftFoot", smoothstep(1.85, 2.13, place))
}
