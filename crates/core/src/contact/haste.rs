//! How hurried each hand is through a clip. `slots` has no memory to smooth with, so it takes a fast hand aside more gently.

use std::sync::Arc;

use glam::{Vec2, Vec3A};

use super::source::RATE;
use crate::body::Character;
use crate::motion::{Clip, Grid, envelope, frame_times};
use crate::rig::smoothstep;

/// Lengths of the arm in a second, from which a wrist is in some haste, and in all of it.
const SPEEDS: [f32; 2] = [0.6, 1.6];
/// Haste comes and goes over about four times so many frames.
const SMOOTHING: usize = 3;

/// By frame, from 0 to 1 for the left hand and the right. Empty unless the character is a humanoid.
#[derive(Debug, Clone)]
pub(super) struct Haste {
    grid: Grid,
    frames: Arc<[Vec2]>,
}

impl Haste {
    pub fn new(character: &Character, clip: &Clip) -> Self {
        let (times, skeleton) = (frame_times(clip.duration(), RATE), character.skeleton());
        let frames = character.humanoid().map_or(Vec::new(), |rig| {
            let wrists = times.iter().map(|&time| {
                let model = skeleton.to_model(&clip.pose_at(time));
                let into_hips = skeleton.rest_model()[rig.hips.index()] * model[rig.hips.index()].inverse();
                rig.arms
                    .each_ref()
                    .map(|arm| into_hips.transform_point3a(model[arm.limb.end.index()].translation))
            });
            let (wrists, arm): (Vec<[Vec3A; 2]>, _) = (wrists.collect(), rig.arms[0].limb.length(skeleton));
            let [left, right] = [0, 1].map(|side| {
                let speed = |frame: usize| {
                    wrists[frame][side].distance(wrists[frame.saturating_sub(1)][side]) * RATE / arm
                };
                // `max` also turns a NaN into 0.
                let hastes =
                    (0..wrists.len()).map(|frame| smoothstep(SPEEDS[0], SPEEDS[1], speed(frame)).max(0.0));
                let mut hastes = envelope(&hastes.collect::<Vec<_>>(), SMOOTHING);
                if clip.is_loop() {
                    close(&mut hastes);
                }
                hastes
            });
            left.into_iter().zip(right).map(Vec2::from).collect()
        });
        Self { grid: Grid::new(times.len(), clip.duration()), frames: frames.into() }
    }

    #[inline]
    pub fn sample(&self, time: f32) -> [f32; 2] {
        let (before, after, share) = self.grid.locate(time);
        self.frames.get(after).map_or(Vec2::ZERO, |&after| self.frames[before].lerp(after, share)).into()
    }
}

/// Makes a loop's two ends meet, at the greater.
fn close(hastes: &mut [f32]) {
    let (last, reach) = (hastes.len() - 1, (4 * SMOOTHING) as f32);
    let seam = hastes[0].max(hastes[last]);
    for (frame, haste) in hastes.iter_mut().enumerate() {
        *haste += (seam - *haste) * smoothstep(reach, 0.0, frame.min(last - frame) as f32);
    }
}
