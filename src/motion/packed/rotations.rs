//! Rotations as 16-bit keys, kept only where a block of joints needs one.
//!
//! A clip is cut into segments, whose keys lie together. Each block marks its keyed frames in one word, so
//! counting bits finds the keys around any time, with no search and nothing to remember between frames.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::Quat;

use crate::rig::LocalPose;
use crate::rig::lanes::{self, LANES};

/// The steps in a segment, which has a frame at each end.
pub(super) const SEGMENT: usize = 63;

/// The rotations of a block of joints, in one cache line: X and Y share a word, and so do Z and W.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Key([[i32; LANES]; 2]);

impl Key {
    /// Lanes past the last rotation hold the identity.
    pub fn new(rotations: &[Quat]) -> Self {
        // The high part is read with the low part's bits still under it, so it is rounded with them there.
        let word = |high: f32, low: f32| {
            let low = i32::from((low * 32766.0).round() as i16 as u16);
            ((high * 32766.0 - low as f32 / 65536.0).round() as i32) << 16 | low
        };
        let mut key = Self::default();
        for lane in 0..LANES {
            let rotation = rotations.get(lane).unwrap_or(&Quat::IDENTITY);
            (key.0[0][lane], key.0[1][lane]) = (word(rotation.x, rotation.y), word(rotation.z, rotation.w));
        }
        key
    }

    /// Quaternions of some length other than 1.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> [f32x8<S>; 4] {
        let (xy, zw) = (i32x8::load_array_ref(simd, &self.0[0]), i32x8::load_array_ref(simd, &self.0[1]));
        [xy.to_float(), (xy << 16).to_float(), zw.to_float(), (zw << 16).to_float()]
    }
}

/// One block of joints in one segment.
#[derive(Debug, Clone, Copy)]
struct Run {
    /// A bit for each frame that has a key. The first always has one, and the last has unless it is the only one.
    keyed: u64,
    first_key: usize,
}

#[derive(Debug, Clone, Default)]
pub(super) struct PackedRotations {
    /// Segment after segment, one for each block.
    runs: Vec<Run>,
    keys: Vec<Key>,
}

impl PackedRotations {
    /// Adds a block to the last segment. Neighbouring keys must lie on the same side, as sampling does not
    /// look for the shortest arc.
    pub fn push(&mut self, keys: impl Iterator<Item = (usize, Key)>) {
        let mut run = Run { keyed: 0, first_key: self.keys.len() };
        for (frame, key) in keys {
            run.keyed |= 1 << frame;
            self.keys.push(key);
        }
        self.runs.push(run);
    }

    pub fn append(&mut self, later: Self) {
        let before = self.keys.len();
        self.runs.extend(later.runs.into_iter().map(|run| Run { first_key: before + run.first_key, ..run }));
        self.keys.extend(later.keys);
    }

    pub fn shrink_to_fit(&mut self) {
        self.runs.shrink_to_fit();
        self.keys.shrink_to_fit();
    }

    /// `place` is in frames, and within the clip.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, place: f32, pose: &mut LocalPose) {
        let (segment, blocks) = (place as u32 as usize / SEGMENT, pose.blocks().len());
        let place = place - (segment * SEGMENT) as u32 as f32;
        let so_far = u64::MAX >> (SEGMENT as u32).saturating_sub(place as u32);
        for (run, rotation) in self.runs[segment * blocks..].iter().zip(pose.all_rotations_mut()) {
            let (past, coming) = (run.keyed & so_far, run.keyed & !so_far);
            let key = run.first_key + past.count_ones() as usize - 1;
            let (before, after) = ((past | 1).ilog2(), coming.trailing_zeros());
            let share = f32x8::splat(simd, (place - before as f32) * RECIPROCALS[(after - before) as usize % 128]);
            let (mut mixed, to) = (self.keys[key].load(simd), self.keys[key + usize::from(coming != 0)].load(simd));
            for part in 0..4 {
                mixed[part] = (to[part] - mixed[part]).mul_add(share, mixed[part]);
            }
            lanes::store_unit(rotation, &mixed);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.runs[..]) + size_of_val(&self.keys[..])
    }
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
