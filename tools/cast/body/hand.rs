//! The cage of the left hand, in hand space: a palm of ten points round, and five four-sided fingers.

use akimbo_core::rig::{Side, smoothstep};
use glam::{Vec3, vec3};

use super::cage::{Cage, Point, Ring, closed};
use super::physique::Physique;
use crate::math::lerp;
use crate::model::Weights;
use crate::skeleton::{HandSpace, Skeleton, finger_chain, finger_joints};

/// For each ring from the heel of the hand to the webs: five points over the back from the thumb's side,
/// then five over the palm, likewise.
#[rustfmt::skip]
const PALM: [[[f32; 3]; 10]; 4] = [
    [[14., 29., 8.], [16., 16., 17.], [16., 0., 19.], [16., -16., 17.], [16., -31., 8.],
     [12., 29., -17.], [18., 17., -27.], [16., -1., -19.], [18., -18., -23.], [16., -32., -12.]],
    [[56., 39., 7.], [52., 20., 15.], [52., 0., 17.], [50., -19., 14.], [48., -39., 6.],
     [58., 37., -13.], [52., 14., -21.], [52., -2., -11.], [50., -21., -19.], [48., -40., -13.]],
    [[84., 42., 9.], [87., 20., 15.], [88., 0., 16.], [83., -20., 13.], [76., -40., 6.],
     [84., 42., -12.], [86., 20., -14.], [87., 0., -13.], [82., -20., -15.], [76., -40., -13.]],
    [[101., 42., 10.], [102., 21., 11.], [103., 0., 12.], [97., -20., 10.], [91., -40., 7.],
     [103., 42., -10.], [108., 21., -10.], [108., 0., -9.], [102., -20., -10.], [93., -40., -11.]],
];
/// For each point of a wrist's ring, its place in a row of [`PALM`].
const ROUND: [usize; 10] = [2, 1, 0, 5, 6, 7, 8, 9, 4, 3];
/// Each ring of a finger: its place, with the joints at 0, 1 and 2 and the tip at 3, and its radius.
const FINGER: [(f32, f32); 6] = [(0.5, 10.2), (0.87, 11.0), (1.2, 10.5), (2.0, 9.8), (2.7, 9.6), (3.05, 6.6)];
const THUMB: [(f32, f32); 5] = [(1.05, 14.5), (1.65, 11.2), (2.1, 11.6), (2.65, 10.6), (3.05, 7.0)];
/// Fingers redden toward their tips.
const FLUSH: Vec3 = vec3(1.0, 0.86, 0.84);
const GIRTHS: [f32; 5] = [1.0, 1.0, 1.02, 0.97, 0.88];

pub fn build(cage: &mut Cage, wrist: &Ring, physique: &Physique, skeleton: &Skeleton) {
    let space = skeleton.hand;
    let mut rings = vec![wrist.clone()];
    for (row, points) in PALM.iter().enumerate() {
        let ring = cage.ring(10, |index| {
            let at = Vec3::from(points[ROUND[index]]) * vec3(1.0, 1.0, physique.plump);
            Point::new(space.to_model(at), palm_weights(row, ROUND[index]))
        });
        cage.strip(&closed(&rings[row]), &closed(&ring), |column| (row, column) == (1, 2));
        rings.push(ring);
    }
    let thumb = vec![rings[2][2], rings[1][2], rings[1][3], rings[2][3]];
    digit(cage, thumb, 0, space, physique.plump);
    let web = |place: usize| rings[4][ROUND.iter().position(|&other| other == place).unwrap_or_default()];
    for finger in 1..5 {
        let root = [finger, finger - 1, finger + 4, finger + 5].map(web);
        digit(cage, root.to_vec(), finger, space, physique.plump);
    }
}

fn palm_weights(row: usize, place: usize) -> Weights {
    let mut weights = Weights::rigid("leftHand");
    if row < 2 {
        let thumb = [[0.3, 0.05, 0.45, 0.4], [0.3, 0.03, 0.4, 0.4]][row];
        let share = [0, 1, 5, 6].iter().position(|&near| near == place).map_or(0.0, |index| thumb[index]);
        let wrist = if row == 0 { 0.12 } else { 0.0 };
        return weights.toward("leftLowerArmTwist", wrist).toward("leftThumbMetacarpal", share);
    }
    let share = if row == 2 { 0.14 } else { 0.7 };
    weights = Weights::NONE.toward("leftHand", 1.0 - share);
    for finger in [(place % 5).max(1), (place % 5 + 1).min(4)] {
        weights.add(&Weights::rigid(&finger_joints(Side::Left, finger)[0]), share / 2.0);
    }
    weights
}

/// `root` runs over the back toward the thumb's side, then back over the palm.
fn digit(cage: &mut Cage, root: Ring, finger: usize, space: HandSpace, plump: f32) {
    let (chain, joints) = (finger_chain(finger), finger_joints(Side::Left, finger));
    let along = (chain[3] - chain[1]).normalize();
    // The thumb's nail is turned toward its own side.
    let back = if finger == 0 { vec3(-0.3, 0.45, 1.0) } else { Vec3::Z }.reject_from(along).normalize();
    let across = back.cross(along);
    let rows: &[(f32, f32)] = if finger == 0 { &THUMB } else { &FINGER };
    let tip = rows.iter().fold(root, |ring, &(place, radius)| {
        let bone = (place as usize).min(2);
        let centre = chain[bone].lerp(chain[bone + 1], place - bone as f32);
        let weights = Weights::rigid(&joints[0])
            .toward(&joints[1], smoothstep(0.7, 1.35, place))
            .toward(&joints[2], smoothstep(1.55, 2.45, place));
        let radius = radius * GIRTHS[finger] * lerp(1.0, plump, 0.6);
        cage.extend(&ring, |corner| {
            let (side, up) = [(-1.0, 0.92), (1.0, 0.92), (1.0, -1.0), (-1.0, -1.0)][corner];
            let tint = Vec3::ONE.lerp(FLUSH, smoothstep(0.5, 3.0, place));
            let at = space.to_model(centre + (across * side + back * up) * radius);
            Point { tint, ..Point::new(at, weights) }
        })
    });
    cage.faces.push(tip);
}
