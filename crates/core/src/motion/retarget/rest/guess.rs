//! A T-pose worked out from where the joints are in the motion.
//!
//! A line that is fixed to a joint, such as its bone, the hinge of its knee or the line between the hip joints, shows
//! how that joint is turned whatever its own axes are. Two such lines fix it. Where a rig has only one, as along the
//! spine, the frames in which the actor stands supply the other, or else the usual build of a rig does.

use glam::{Quat, Vec3};

use super::super::biped::{Biped, Pose, Turns};
use super::super::keys;
use super::super::math::{basis, quantile, swing};
use super::super::recording::Recording;
use super::super::trunk::{USUAL_LEAN, chest, chest_line};
use super::super::upright::Upright;
use super::belief::Believed;
use super::resting_in;
use crate::rig::{JointId, Role, Side, Skeleton, Transform};

/// Joints nearer than this, in metres, show no direction.
pub(super) const SAME_PLACE: f32 = 0.01;
/// How far the usual rig's bones tilt forward from upright, in radians.
const PELVIS_TILT: f32 = -0.17;
const NECK_TILT: f32 = 0.2;

/// Each joint's local transform. `first` is `saved` in the first of `poses`.
pub(super) fn rest_pose(
    saved: &Skeleton,
    believed: Believed,
    first: &Skeleton,
    poses: &[Vec<Transform>],
) -> Option<Vec<Transform>> {
    let upright = if believed >= Believed::Legs { Upright::of(saved)? } else { space(first, poses)? };
    let recording = Recording::new(first, upright, poses.iter().cloned(), 1.0)?;
    let as_saved = Recording::new(first, upright, [saved.rest_pose()].into_iter(), 1.0)?.poses.pop()?;
    let biped = &recording.biped;
    let mut guess = Guess { biped, poses: &recording.poses, as_saved, upright, turns: Turns::none(biped) };
    if believed >= Believed::Trunk {
        biped.column().into_iter().chain([biped.pelvis()]).for_each(|joint| guess.keep(joint));
    } else {
        guess.trunk();
    }
    Side::BOTH.into_iter().for_each(|side| guess.arm(side));
    let ankles = Side::BOTH
        .map(|side| if believed >= Believed::Legs { guess.keep_leg(side) } else { guess.leg(side) });
    let pose = biped.posed(&guess.turns);
    let [left, right] = biped.legs.map(|leg| pose.place(leg[2]));
    let travel = Vec3::Y * ankles[0].midpoint(ankles[1]) - left.midpoint(right);

    let back = Upright { rotation: upright.rotation.inverse(), scale: upright.scale.recip() };
    let mut turns = Turns::none(biped);
    first.ids().for_each(|joint| turns.set(joint, back.turn(pose.turn(joint))));
    let curves = keys::curves(first, &[0.0].into(), &[turns], &[(biped.hips, &[back.point(travel)])]);
    let pose = curves.iter().zip(first.joints()).map(|(curves, joint)| curves.sample(0.0, joint.rest));
    Some(resting_in(first, pose)?.rest_pose())
}

/// Which way is up and ahead, where no rest pose tells: Y and +Z as in glTF, or else Z and -Y.
fn space(first: &Skeleton, poses: &[Vec<Transform>]) -> Option<Upright> {
    let scale = Upright::scale_of(first)?;
    let as_filed = Upright { rotation: Quat::IDENTITY, scale };
    let Recording { biped, poses, .. } = Recording::new(first, as_filed, poses.iter().cloned(), 1.0)?;
    let back =
        poses.iter().map(|pose| biped.chord(pose).normalize_or_zero()).sum::<Vec3>() / poses.len() as f32;
    let off_floor = |up: Vec3| floor(&biped, &poses, up).abs();
    let up = if back.z > 0.7 && off_floor(Vec3::Z) < off_floor(Vec3::Y) { Vec3::Z } else { Vec3::Y };
    Some(Upright { rotation: basis(Vec3::X, up).inverse(), scale })
}

/// About the lowest that the body's joints go.
pub(super) fn floor(biped: &Biped, poses: &[Pose], up: Vec3) -> f32 {
    let lowest = |pose: &Pose| {
        biped.skeleton.roles().iter().map(|(_, joint)| pose.place(joint).dot(up)).fold(f32::MAX, f32::min)
    };
    quantile(poses.iter().map(lowest), 0.1).unwrap_or(0.0)
}

/// Turns are counted from the first frame, and "a line of a joint" is that line as it lies on the first frame.
pub(super) struct Guess<'a> {
    pub biped: &'a Biped<'a>,
    pub poses: &'a [Pose],
    /// The file's own rest pose.
    pub as_saved: Pose,
    pub upright: Upright,
    pub turns: Turns,
}

impl Guess<'_> {
    /// The mean of a line that moves with `joint`, as a line of that joint.
    pub fn seen(&self, joint: JointId, line: impl Fn(&Pose) -> Vec3) -> Vec3 {
        self.poses.iter().map(|pose| pose.turn(joint).inverse() * line(pose)).sum::<Vec3>()
            / self.poses.len() as f32
    }

    pub fn bone(&self, joint: JointId, end: JointId) -> Vec3 {
        self.seen(joint, |pose| pose.place(end) - pose.place(joint))
    }

    /// Turns `joint` so that its first line points the first way, and its second as nearly the second as it can.
    pub fn aim(&mut self, joint: JointId, lines: [Vec3; 2], ways: [Vec3; 2]) {
        self.turns.set(joint, basis(ways[0], ways[1]) * basis(lines[0], lines[1]).inverse());
    }

    pub fn turn(&self, joint: JointId) -> Quat {
        self.biped.turned(&self.turns, joint)
    }

    fn keep(&mut self, joint: JointId) {
        self.turns.set(joint, self.as_saved.turn(joint));
    }

    /// Returns the height of the ankle.
    fn keep_leg(&mut self, side: Side) -> f32 {
        let (skeleton, [hip, _, ankle]) = (self.biped.skeleton, self.biped.legs[side.index()]);
        skeleton.ids().filter(|&joint| skeleton.is_under(joint, hip)).for_each(|joint| self.keep(joint));
        self.as_saved.place(ankle).y
    }

    /// That of a joint's own axes which is nearest to one of its lines.
    pub fn axis(&self, joint: JointId, line: Vec3) -> Vec3 {
        let axes =
            Vec3::AXES.map(|axis| self.upright.rotation * self.biped.skeleton.orientation(joint) * axis);
        let both_ways = axes.into_iter().flat_map(|axis| [axis, -axis]);
        both_ways.max_by(|a, b| a.dot(line).total_cmp(&b.dot(line))).unwrap_or(line)
    }

    pub fn is_on_axis(&self, joint: JointId, line: Vec3) -> bool {
        const ONE_DEGREE_COSINE: f32 = 0.99985;
        self.axis(joint, line).dot(line.normalize_or_zero()) > ONE_DEGREE_COSINE
    }

    fn trunk(&mut self) {
        let (biped, chest) = (self.biped, chest(self.biped));
        let column = biped.column();
        let back = |pose: &Pose| biped.chord(pose).normalize_or_zero();
        for (index, &joint) in column.iter().enumerate() {
            let left = self.left(joint, chest, index as f32 / column.len() as f32);
            let base = |pose: &Pose| if joint == biped.hips { biped.seat(pose) } else { pose.place(joint) };
            let ends =
                column[index + 1..].iter().copied().chain(self.crown().filter(|_| joint == biped.head));
            let mut bones = ends.map(|end| self.seen(joint, |pose| pose.place(end) - base(pose)));
            let tilt = match joint {
                _ if joint == biped.hips => PELVIS_TILT,
                _ if joint > chest && joint != biped.head => NECK_TILT,
                _ => 0.0,
            };
            let built =
                bones.find(|bone| bone.length() > 3.0 * SAME_PLACE).unwrap_or_else(|| self.seen(joint, back));
            let built = Quat::from_axis_angle(left, -tilt) * built.normalize_or_zero();
            // A twentieth of the clip spent standing counts for as much as the rig's build.
            let up = built + 20.0 * self.seen(joint, |pose| back(pose) * biped.ease(pose));
            if joint == biped.hips || joint == chest {
                self.aim(joint, [left, up], [Vec3::X, Vec3::Y]);
            } else {
                self.aim(joint, [up, left], [Vec3::Y, Vec3::X]);
            }
        }
        let lean = swing(biped.chord(&biped.posed(&self.turns)), Quat::from_rotation_x(USUAL_LEAN) * Vec3::Y);
        for joint in biped.skeleton.ids().filter(|&joint| joint != biped.head) {
            if let Some(turn) = self.turns.get(joint) {
                self.turns.set(joint, lean * turn);
            }
        }
    }

    /// The line to the left of a joint of the trunk, which lies `along` the way from the hips to the head.
    fn left(&self, joint: JointId, chest: JointId, along: f32) -> Vec3 {
        let biped = self.biped;
        let between =
            |[left, right]: [JointId; 2]| self.seen(joint, |pose| pose.place(left) - pose.place(right));
        let [hips, shoulders] =
            [biped.legs, biped.arms].map(|[left, right]| between([left[0], right[0]]).normalize_or_zero());
        let fixed = match joint {
            _ if biped.skeleton.is_under(biped.legs[0][0], joint) => Some(hips),
            _ if joint == chest => Some(chest_line(biped, self.poses)),
            _ if joint == biped.head => biped.pair(Role::Eye).map(between),
            _ => None,
        };
        let line = fixed.unwrap_or_else(|| {
            let mean = if joint > chest { shoulders } else { hips.lerp(shoulders, along) };
            // A modelled rig has an axis across the body, which tells a head that stays turned from one that looks ahead.
            if self.is_on_axis(chest, chest_line(biped, self.poses)) { self.axis(joint, mean) } else { mean }
        });
        line.normalize_or(Vec3::X)
    }

    /// A joint at the top of the head.
    fn crown(&self) -> Option<JointId> {
        let (biped, head) = (self.biped, self.biped.head);
        let up = self.seen(head, |pose| biped.chord(pose)).normalize_or_zero();
        let mut tips = biped.skeleton.children(head).filter(|&tip| biped.skeleton.roles().of(tip).is_none());
        tips.next()
            .filter(|&tip| tips.next().is_none() && self.bone(head, tip).normalize_or_zero().dot(up) > 0.5)
    }
}
