//! Chooses which frames of a segment keep a key.
//!
//! Each joint may stray by an angle that moves the furthest thing it carries a little, and a key reaches as far as
//! that allows. Those errors add up along a limb, so the result is then measured in model space. Where it is too far
//! off, the block that is most to blame is allowed less at that frame, and is thinned again.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use glam::{Affine3A, Quat, Vec3A, Vec4};

use super::rotations::{PackedRotations, SEGMENT};
use crate::rig::lanes::LANES;
use crate::rig::{LocalPose, Skeleton, Transform};

/// Metres that a joint, or a point within [`TIP`] of it, may be from where the exact clip puts it.
const MOST_ERROR: f32 = 0.00092;
/// Metres from a finger's last joint to beyond its tip.
const TIP: f32 = 0.04;
/// The share of [`MOST_ERROR`] that one joint is given at first. It is over 1 because a bent limb is shorter than
/// its lever, and a twist moves little.
const FIRST_SHARE: f32 = 2.0;
/// A blamed block is allowed this share of what it strayed by.
const TIGHTER: f32 = 0.75;
/// After the first number of rounds, whole blocks are tightened. After the second, every frame has a key.
const ROUNDS: [usize; 2] = [14, 24];
/// A joint that moves nothing by this many metres in a segment is held still there.
const STILL: f32 = 0.0001;

/// A segment's last frame is read from the next segment, so this stands in for it.
const LAST: f32 = (SEGMENT as f32).next_down();

pub(super) struct KeyReducer<'a> {
    skeleton: &'a Skeleton,
    /// For each joint, the furthest that anything it carries can be from it.
    levers: Vec<f32>,
}

impl<'a> KeyReducer<'a> {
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
        let block = |block: usize| {
            let joints = (block * LANES..self.levers.len()).take(LANES);
            let moving = joints.filter(|&joint| self.moves(&frames, joint)).collect();
            Block { moving, allowed: vec![FIRST_SHARE * MOST_ERROR; frames.len()], keys: Vec::new() }
        };
        let mut blocks: Vec<Block> = (0..self.levers.len().div_ceil(LANES)).map(block).collect();
        let mut segment = PackedRotations::default();
        for round in 0..=ROUNDS[1] {
            segment = PackedRotations::default();
            for (index, block) in blocks.iter_mut().enumerate() {
                if round == ROUNDS[1] {
                    block.tighten(0..frames.len(), 0.0);
                }
                if block.keys.is_empty() {
                    block.keys = self.keys(&frames, block);
                }
                let keys: Vec<_> =
                    block.keys.iter().map(|&frame| (frame, &frames[frame][index * LANES..])).collect();
                segment.push(block.moving.iter().map(|joint| 1 << (joint % LANES)).sum(), &keys);
            }
            segment.close();
            let faults = self.faults(&segment, poses, &exact);
            if faults.is_empty() {
                break;
            }
            for Fault { frame, joint, stray } in faults {
                let blamed = if round < ROUNDS[0] { frame..frame + 1 } else { 0..frames.len() };
                blocks[joint / LANES].tighten(blamed, TIGHTER * stray);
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

    /// The frames of a block that keep a key: from each, the furthest that leaves those between near enough.
    fn keys(&self, frames: &[Vec<Quat>], block: &Block) -> Vec<usize> {
        /// How many lengths that fail are tried in the hope of a longer one that does not.
        const HOPE: usize = 2;
        let spans = |from: usize, to: usize| {
            (from + 1..to).rev().all(|frame| {
                let share = (frame - from) as f32 / (to - from) as f32;
                block.moving.iter().all(|&joint| {
                    let between = Vec4::from(frames[from][joint]).lerp(frames[to][joint].into(), share);
                    self.stray(joint, between.normalize_or_zero(), frames[frame][joint])
                        < block.allowed[frame]
                })
            })
        };
        let next = |&from: &usize| {
            let (mut furthest, mut to) = (from + 1, from + 2);
            while to < frames.len() && to <= furthest + 1 + HOPE {
                (furthest, to) = (if spans(from, to) { to } else { furthest }, to + 1);
            }
            (furthest < frames.len() && !block.moving.is_empty()).then_some(furthest)
        };
        std::iter::successors(Some(0), next).collect()
    }

    /// For each joint that is too far off in model space, the one that strays most of it and its ancestors.
    fn faults(
        &self,
        segment: &PackedRotations,
        poses: &[Vec<Transform>],
        exact: &[Vec<Affine3A>],
    ) -> Vec<Fault> {
        let (mut sampled, mut pose, mut faults) = (LocalPose::new(&poses[0]), poses[0].clone(), Vec::new());
        for (frame, exact) in exact.iter().enumerate() {
            dispatch!(Level::new(), simd => segment.sample(simd, (frame as f32).min(LAST), &mut sampled));
            for ((joint, local), own) in self.skeleton.ids().zip(&mut pose).zip(&poses[frame]) {
                *local = Transform { rotation: sampled.get(joint).rotation, ..*own };
            }
            let model = self.skeleton.to_model(&pose);
            for tip in
                self.skeleton.ids().filter(|tip| error(&model[tip.index()], &exact[tip.index()]) > MOST_ERROR)
            {
                let suspects = self.skeleton.lineage(tip).map(|joint| {
                    let (joint, tip) = (joint.index(), exact[tip.index()].translation);
                    let (wrong, right) = (pose[joint].rotation, poses[frame][joint].rotation.normalize());
                    let stray =
                        self.stray(joint, Vec4::from(wrong) * 1.0_f32.copysign(wrong.dot(right)), right);
                    let lever = exact[joint].translation.distance(tip) + TIP;
                    (stray * lever / self.levers[joint], Fault { frame, joint, stray })
                });
                faults.extend(suspects.max_by(|a, b| a.0.total_cmp(&b.0)).map(|worst| worst.1));
            }
        }
        faults
    }
}

/// Joints that share their keys.
struct Block {
    moving: Vec<usize>,
    /// For each frame, the metres by which one of them may stray.
    allowed: Vec<f32>,
    /// Empty while they are to be chosen.
    keys: Vec<usize>,
}

impl Block {
    fn tighten(&mut self, frames: Range<usize>, most: f32) {
        self.allowed[frames].iter_mut().for_each(|allowed| *allowed = allowed.min(most));
        self.keys.clear();
    }
}

/// A joint that strays by so many metres at a frame.
struct Fault {
    frame: usize,
    joint: usize,
    stray: f32,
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
