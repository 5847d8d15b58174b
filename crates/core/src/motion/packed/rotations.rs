//! Rotations as 16-bit keys, kept only for the joints that move, and only where their block needs one.
//!
//! A clip is cut into segments, whose keys lie together. Each block marks its keyed frames in one word, so
//! counting bits finds the keys around any time, with no search and nothing to remember between frames.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};
use glam::Quat;

use crate::rig::LocalPose;
use crate::rig::lanes::{self, LANES};

/// The steps in a segment, which has a frame at each end.
pub(super) const SEGMENT: usize = 63;

/// One block of joints in one segment.
#[derive(Debug, Clone, Copy)]
struct Run {
    /// A bit for each frame that has a key. The first has one, and so has the last if any joint moves.
    keyed: u64,
    /// Where its words start. Unless all joints move, a whole block's come first, for those that do not.
    start: u32,
    /// A bit for each joint that moves.
    moving: u8,
    /// How many joints move, and how many words come before the first key.
    width: u8,
    header: u8,
}

#[derive(Debug, Clone, Default)]
pub(super) struct PackedRotations {
    /// Segment after segment, one for each block.
    runs: Vec<Run>,
    /// A key is X and Y in a word for each of its joints, and then Z and W likewise.
    words: Vec<i32>,
}

impl PackedRotations {
    /// Adds a block to the last segment: each kept frame's number, and its rotations from the block's first
    /// joint on. Neighbouring keys must lie on the same side, as sampling does not look for the shortest arc.
    pub fn push(&mut self, moving: u8, keys: &[(usize, &[Quat])]) {
        let header = if moving == u8::MAX { 0 } else { 2 * LANES as u8 };
        let keyed = keys.iter().map(|&(frame, _)| 1 << frame).sum();
        self.runs.push(Run {
            keyed,
            start: self.words.len() as u32,
            moving,
            width: moving.count_ones() as u8,
            header,
        });
        let whole = keys.first().filter(|_| header > 0).map(|key| (u8::MAX, key.1));
        for (lanes, rotations) in whole.into_iter().chain(keys.iter().map(|key| (moving, key.1))) {
            let lanes = (0..LANES).filter(|lane| lanes >> lane & 1 == 1);
            let rotations = lanes.map(|lane| rotations.get(lane).unwrap_or(&Quat::IDENTITY));
            self.words.extend(rotations.clone().map(|rotation| word(rotation.x, rotation.y)));
            self.words.extend(rotations.map(|rotation| word(rotation.z, rotation.w)));
        }
    }

    /// Sampling reads whole vectors, so it needs some words after the last key.
    pub fn close(&mut self) {
        self.words.extend([0; PADDING]);
        self.runs.shrink_to_fit();
        self.words.shrink_to_fit();
    }

    /// Adds a closed segment to an open clip.
    pub fn append(&mut self, segment: &Self) {
        let before = self.words.len() as u32;
        self.runs.extend(segment.runs.iter().map(|run| Run { start: before + run.start, ..*run }));
        self.words.extend(&segment.words[..segment.words.len() - PADDING]);
    }

    /// `place` is in frames, and within the clip.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, place: f32, pose: &mut LocalPose) {
        let (segment, blocks) = (place as u32 as usize / SEGMENT, pose.blocks().len());
        let place = place - (segment * SEGMENT) as u32 as f32;
        let so_far = u64::MAX >> (SEGMENT as u32).saturating_sub(place as u32);
        for (run, rotation) in self.runs[segment * blocks..].iter().zip(pose.all_rotations_mut()) {
            let (past, coming) = (run.keyed & so_far, run.keyed & !so_far);
            let (before, after) = ((past | 1).ilog2(), coming.trailing_zeros());
            // At the last key this is 0, so what is read as the next does not count.
            let share =
                f32x8::splat(simd, (place - before as f32) * RECIPROCALS[(after - before) as usize % 128]);
            let (start, width) = (run.start as usize, usize::from(run.width) % 16);
            let key = start + usize::from(run.header) + 2 * width * (past.count_ones() as usize - 1);
            let (still, keys) = (&self.words[start..start + 2 * LANES], &self.words[key..key + PADDING]);
            let moving = mask32x8::from_bitmask(simd, run.moving.into());
            let mut mixed = [f32x8::splat(simd, 0.0); 4];
            for pair in 0..2 {
                let still = i32x8::from_slice(simd, &still[pair * LANES..][..LANES]);
                let from =
                    i32x8::from_slice(simd, &keys[pair * width..][..LANES]).expand_merge(moving, still);
                let to =
                    i32x8::from_slice(simd, &keys[(2 + pair) * width..][..LANES]).expand_merge(moving, still);
                mixed[2 * pair] = lerp(from, to, share);
                mixed[2 * pair + 1] = lerp(from << 16, to << 16, share);
            }
            lanes::store_unit(rotation, &mixed);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.runs[..]) + size_of_val(&self.words[..])
    }
}

/// Enough for two keys of any width that `sample` can be given, so that it checks its bounds once.
const PADDING: usize = 3 * 15 + LANES;

/// Two parts of a unit quaternion. The high one is read with the low one's bits still under it, so it is rounded
/// with them there.
fn word(high: f32, low: f32) -> i32 {
    const FULL: f32 = 32766.0;
    let low = i32::from((low * FULL).round() as i16 as u16);
    ((high * FULL - low as f32 / 65536.0).round() as i32) << 16 | low
}

#[inline(always)]
fn lerp<S: Simd>(from: i32x8<S>, to: i32x8<S>, share: f32x8<S>) -> f32x8<S> {
    let (from, to): (f32x8<S>, f32x8<S>) = (from.to_float(), to.to_float());
    (to - from).mul_add(share, from)
}

/// Looking one up leaves the processor's divider to the quaternions.
const RECIPROCALS: [f32; 128] = {
    let (mut table, mut steps) = ([0.0; 128], 1);
    while steps < table.len() {
        table[steps] = 1.0 / steps as f32;
        steps += 1;
    }
    table
};
