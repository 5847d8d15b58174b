//! The run-time form of a clip: whole poses at even steps, so that any time is two reads and a lerp.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::{Clip, frame_times};
use crate::rig::lanes::{self, Block, Lanes};
use crate::rig::{LocalPose, Transform};

/// Evenly spaced frames over a length of time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Grid {
    last: usize,
    per_second: f32,
}

impl Grid {
    /// At least one frame; the first is at 0 and the last at `duration`.
    pub fn new(frames: usize, duration: f32) -> Self {
        let last = frames - 1;
        Self { last, per_second: if duration > 0.0 { last as f32 / duration } else { 0.0 } }
    }

    /// The frames on either side of a time, and the share of the later. Times outside are clamped.
    #[inline]
    pub fn locate(self, time: f32) -> (usize, usize, f32) {
        // `max` turns a NaN into 0, which `clamp` would not.
        let place = (time * self.per_second).max(0.0).min(self.last as f32);
        let before = (place as usize).min(self.last);
        (before, (before + 1).min(self.last), place - before as f32)
    }
}

fn even_times(clip: &Clip) -> Arc<[f32]> {
    /// Sparse keys are subdivided, since a lerp is only close to their slerp over short steps.
    const LEAST_RATE: f32 = 23.0;
    frame_times(clip.duration, clip.rate * (LEAST_RATE / clip.rate).ceil())
}

/// The poses that both run-time forms hold. Neighbouring rotations lie on the same side, so that sampling
/// needs no test for the shortest arc.
pub(crate) fn even_poses(clip: &Clip) -> impl Iterator<Item = Vec<Transform>> {
    let times = even_times(clip);
    (0..times.len()).scan(clip.pose_at(0.0), move |previous, frame| {
        let mut pose = clip.pose_at(times[frame]);
        for (now, before) in pose.iter_mut().zip(previous.iter()) {
            now.rotation = now.rotation.normalize() * 1.0_f32.copysign(now.rotation.dot(before.rotation));
        }
        previous.clone_from(&pose);
        Some(pose)
    })
}

/// One part of a block of joints: the same in every frame, or with a place in each frame.
#[derive(Debug, Clone)]
struct Channel<const N: usize> {
    /// For each block, its values if they never change.
    constant: Vec<Option<[Lanes; N]>>,
    /// For each frame, the `moving` blocks that do change.
    frames: Vec<[Lanes; N]>,
    moving: usize,
}

impl<const N: usize> Channel<N> {
    fn new(poses: &[LocalPose], part: fn(&Block) -> [Lanes; N]) -> Self {
        let constant = |(index, first): (usize, &Block)| {
            poses.iter().all(|pose| part(&pose.blocks[index]) == part(first)).then(|| part(first))
        };
        let constant: Vec<_> = poses[0].blocks.iter().enumerate().map(constant).collect();
        let frames = poses.iter().flat_map(|pose| pose.blocks.iter().zip(&constant));
        let frames: Vec<_> =
            frames.filter(|(_, constant)| constant.is_none()).map(|(block, _)| part(block)).collect();
        Self { moving: frames.len() / poses.len(), constant, frames }
    }

    /// Each moving block's values in two frames.
    #[inline(always)]
    fn pairs(&self, before: usize, after: usize) -> impl Iterator<Item = (&[Lanes; N], &[Lanes; N])> {
        self.frames[before * self.moving..].iter().zip(&self.frames[after * self.moving..])
    }
}

#[derive(Debug, Clone)]
pub(crate) struct PackedClip {
    grid: Grid,
    rotation: Channel<4>,
    translation: Channel<3>,
    scale: Channel<3>,
}

impl PackedClip {
    pub fn new(clip: &Clip) -> Self {
        let poses: Vec<LocalPose> = even_poses(clip).map(|pose| LocalPose::new(&pose)).collect();
        Self {
            grid: Grid::new(poses.len(), clip.duration),
            rotation: Channel::new(&poses, |block| block.rotation),
            translation: Channel::new(&poses, |block| block.translation),
            scale: Channel::new(&poses, |block| block.scale),
        }
    }

    /// Seconds, clamped to the clip. Seeking and playing backwards cost the same as playing.
    pub fn sample(&self, time: f32, pose: &mut LocalPose) {
        assert_eq!(pose.blocks.len(), self.rotation.constant.len(), "the pose is another character's");
        dispatch!(Level::new(), simd => self.sample_with(simd, time, pose));
    }

    #[inline(always)]
    fn sample_with<S: Simd>(&self, simd: S, time: f32, pose: &mut LocalPose) {
        let (before, after, share) = self.grid.locate(time);
        let share = f32x8::splat(simd, share);
        let mut rotations = self.rotation.pairs(before, after);
        let mut translations = self.translation.pairs(before, after);
        let mut scales = self.scale.pairs(before, after);
        for (index, block) in pose.blocks.iter_mut().enumerate() {
            if let Some(constant) = &self.rotation.constant[index] {
                block.rotation = *constant;
            } else if let Some((from, to)) = rotations.next() {
                lanes::store_unit(&mut block.rotation, &lanes::lerp(simd, from, to, share));
            }
            sample_vectors(
                simd,
                &self.translation.constant[index],
                &mut translations,
                share,
                &mut block.translation,
            );
            sample_vectors(simd, &self.scale.constant[index], &mut scales, share, &mut block.scale);
        }
    }
}

#[inline(always)]
fn sample_vectors<'a, S: Simd>(
    simd: S,
    constant: &Option<[Lanes; 3]>,
    pairs: &mut impl Iterator<Item = (&'a [Lanes; 3], &'a [Lanes; 3])>,
    share: f32x8<S>,
    out: &mut [Lanes; 3],
) {
    if let Some(constant) = constant {
        *out = *constant;
    } else if let Some((from, to)) = pairs.next() {
        lanes::store(out, &lanes::lerp(simd, from, to, share));
    }
}

/// A clip's morph weights at even steps, in the order of one character's morph targets.
#[derive(Debug, Clone)]
pub(crate) struct PackedMorphs {
    grid: Grid,
    /// Frame after frame; empty if the clip moves none of them.
    weights: Vec<f32>,
}

impl PackedMorphs {
    pub fn new<'a>(clip: &Clip, names: impl Iterator<Item = &'a str>) -> Self {
        let curves: Vec<_> = names.map(|name| clip.morphs.iter().find(|(own, _)| own == name)).collect();
        let times = even_times(clip);
        let frame =
            |&time: &f32| curves.iter().map(move |curve| curve.map_or(0.0, |(_, curve)| curve.sample(time)));
        let weights =
            if clip.morphs.is_empty() { Vec::new() } else { times.iter().flat_map(frame).collect() };
        Self { grid: Grid::new(times.len(), clip.duration), weights }
    }

    pub fn sample(&self, time: f32, weights: &mut [f32]) {
        if self.weights.is_empty() {
            return weights.fill(0.0);
        }
        let (before, after, share) = self.grid.locate(time);
        let [before, after] =
            [before, after].map(|frame| self.weights.get(frame * weights.len()..).unwrap_or(&[]));
        for ((weight, from), to) in weights.iter_mut().zip(before).zip(after) {
            *weight = from + (to - from) * share;
        }
    }
}
