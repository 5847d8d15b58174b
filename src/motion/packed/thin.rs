//! Chooses which frames of a segment keep a key.
//!
//! Each joint may stray by an angle that moves the furthest thing it carries a little. Those errors add up along
//! a limb, so the result is then measured in model space, and thinned again more strictly if it is too far off.

use fearless_simd::{Level, dispatch};
use glam::{Affine3A, Quat, Vec3A, Vec4};

use super::rotations::{PackedRotations, SEGMENT};
use crate::rig::lanes::LANES;
use crate::rig::{LocalPose, Skeleton, Transform};

/// Metres that a joint, or a point within [`TIP`] of it, may be from where the exact clip puts it.
const MOST_ERROR: f32 = 0.00085;
/// Metres from a finger's last joint to beyond its tip.
const TIP: f32 = 0.04;
/// The shares of [`MOST_ERROR`] that one joint is given, until the whole is near enough.
const TRIES: [f32; 9] = [0.9, 0.75, 0.62, 0.52, 0.43, 0.35, 0.25, 0.12, 0.0];
/// A joint that moves nothing by this many metres in a segment is held still there.
const STILL: f32 = 0.0001;

/// A segment's last frame is read from the next segment, so this stands in for it.
const LAST: f32 = (SEGMENT as f32).next_down();

pub(super) struct Thinner<'a> {
    skeleton: &'a Skeleton,
    /// For each joint, the furthest that anything it carries can be from it.
    levers: Vec<f32>,
}

impl<'a> Thinner<'a> {
    pub fn new(skeleton: &'a Skeleton) -> Self {
        let mut levers = vec![TIP; skeleton.len()];
        for &(joint, parent) in skeleton.links().iter().rev() {
            if let Some(parent) = parent {
                let reach =
                    levers[joint.index()] + skeleton.position(joint).distance(skeleton.position(parent));
                levers[parent.index()] = levers[parent.index()].max(reach);
            }
        }
        Self { skeleton, levers }
    }

    /// One segment, from each of its frames.
    pub fn thin(&self, poses: &[Vec<Transform>]) -> PackedRotations {
        let mut frames: Vec<Vec<Quat>> = Vec::with_capacity(poses.len());
        for pose in poses {
            let side = |joint: usize| frames.last().map_or(1.0, |last| last[joint].dot(pose[joint].rotation));
            let rotation = |joint: usize| pose[joint].rotation.normalize() * 1.0_f32.copysign(side(joint));
            frames.push((0..pose.len()).map(rotation).collect());
        }
        let exact: Vec<Vec<Affine3A>> = poses.iter().map(|pose| self.skeleton.to_model(pose)).collect();
        let plan = |block: usize| {
            let joints = (block * LANES..self.levers.len()).take(LANES);
            let moving: Vec<usize> = joints.filter(|&joint| self.moves(&frames, joint)).collect();
            (moving.iter().map(|joint| 1 << (joint % LANES)).sum(), self.needs(&frames, &moving))
        };
        let plans: Vec<(u8, Vec<f32>)> = (0..self.levers.len().div_ceil(LANES)).map(plan).collect();
        let mut segment = PackedRotations::default();
        for share in TRIES {
            segment = PackedRotations::default();
            for (block, (moving, needs)) in plans.iter().enumerate() {
                let kept = (0..frames.len()).filter(|&frame| needs[frame] > share * MOST_ERROR);
                let keys: Vec<_> = kept.map(|frame| (frame, &frames[frame][block * LANES..])).collect();
                segment.push(*moving, &keys);
            }
            segment.close();
            if self.is_near(&segment, poses, &exact) {
                break;
            }
        }
        segment
    }

    fn moves(&self, frames: &[Vec<Quat>], joint: usize) -> bool {
        frames.iter().any(|frame| self.stray(joint, frame[joint].into(), frames[0][joint]) > STILL)
    }

    /// How far a wrong rotation of one joint can move what it carries.
    fn stray(&self, joint: usize, wrong: Vec4, right: Quat) -> f32 {
        // Between unit quaternions, the distance is half the angle.
        2.0 * self.levers[joint] * wrong.distance(right.into())
    }

    /// For each frame, the error in metres below which a block needs a key there, by Douglas and Peucker's method.
    fn needs(&self, frames: &[Vec<Quat>], joints: &[usize]) -> Vec<f32> {
        let error = |frame: usize, from: usize, to: usize| {
            let share = (frame - from) as f32 / (to - from).max(1) as f32;
            let stray = |&joint: &usize| {
                let between = Vec4::from(frames[from][joint]).lerp(frames[to][joint].into(), share);
                self.stray(joint, between.normalize_or_zero(), frames[frame][joint])
            };
            joints.iter().map(stray).fold(0.0, f32::max)
        };
        let (last, mut needs) = (frames.len() - 1, vec![0.0; frames.len()]);
        let mut spans = if joints.is_empty() { Vec::new() } else { vec![(0, last, f32::INFINITY)] };
        while let Some((from, to, most)) = spans.pop() {
            needs[to] = f32::max(needs[to], most);
            let errors = (from + 1..to).map(|frame| (frame, error(frame, from, to)));
            if let Some((frame, error)) = errors.max_by(|a, b| a.1.total_cmp(&b.1)) {
                spans.extend([(from, frame, error.min(most)), (frame, to, error.min(most))]);
            }
        }
        needs[0] = f32::INFINITY;
        needs
    }

    fn is_near(&self, segment: &PackedRotations, poses: &[Vec<Transform>], exact: &[Vec<Affine3A>]) -> bool {
        let (mut sampled, mut pose) = (LocalPose::new(&poses[0]), poses[0].clone());
        exact.iter().enumerate().all(|(frame, exact)| {
            dispatch!(Level::new(), simd => segment.sample(simd, (frame as f32).min(LAST), &mut sampled));
            for ((joint, local), own) in self.skeleton.ids().zip(&mut pose).zip(&poses[frame]) {
                *local = Transform { rotation: sampled.get(joint).rotation, ..*own };
            }
            self.skeleton
                .to_model(&pose)
                .iter()
                .zip(exact)
                .all(|(own, exact)| error(own, exact) <= MOST_ERROR)
        })
    }
}

/// The furthest apart that two transforms put a point within [`TIP`] of their origins.
fn error(a: &Affine3A, b: &Affine3A) -> f32 {
    let squared = |axes: [Vec3A; 3]| axes.iter().map(|axis| axis.length_squared()).sum::<f32>();
    let (own, apart) = (a.matrix3, a.matrix3 - b.matrix3);
    let size = squared([own.x_axis, own.y_axis, own.z_axis]).max(1e-20);
    // A small turn moves three unit axes by a total of twice its squared angle.
    let angle = (1.5 * squared([apart.x_axis, apart.y_axis, apart.z_axis]) / size).sqrt();
    a.translation.distance(b.translation) + TIP * angle
}
