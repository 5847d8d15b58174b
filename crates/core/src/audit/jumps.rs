//! Jumps: an elbow or a wrist that lurches more than it does in the clip itself.

use glam::Vec3A;

use super::playback::Sample;
use crate::rig::Limb;

/// A longer arm lurches further for the same turn, so this many times the clip's own lurch is allowed.
const ALLOWED: f32 = 1.5;
/// The clip's own lurch counts from this many frames before and after.
const NEARBY: usize = 2;

/// For one arm's elbow and wrist, the length of the second difference of position: in metres, for each frame
/// but the first and the last.
#[derive(Debug, Default)]
pub(super) struct Jumps {
    sizes: Vec<[f32; 2]>,
    /// The two latest positions, older first.
    trail: [Option<[Vec3A; 2]>; 2],
}

impl Jumps {
    pub fn follow(&mut self, sample: &Sample, arm: &Limb) {
        self.push([arm.lower, arm.end].map(|joint| sample.frame.model()[joint.index()].translation));
    }

    /// By how much the latest lurch exceeds what `clip` allows there. It lies one frame back.
    pub fn jump(&self, clip: &Self) -> Option<f32> {
        let (latest, index) = (self.sizes.last()?, self.sizes.len() - 1);
        let nearby =
            clip.sizes.get(index.saturating_sub(NEARBY)..clip.sizes.len().min(index + NEARBY + 1))?;
        let excess = |joint: usize| {
            latest[joint] - ALLOWED * nearby.iter().map(|size| size[joint]).fold(0.0, f32::max)
        };
        Some(excess(0).max(excess(1)))
    }

    fn push(&mut self, now: [Vec3A; 2]) {
        if let [Some(older), Some(newer)] = self.trail {
            self.sizes.push([0, 1].map(|joint| (now[joint] - 2.0 * newer[joint] + older[joint]).length()));
        }
        self.trail = [self.trail[1], Some(now)];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn worst_jump(clip: [f32; 9], played: [f32; 9]) -> f32 {
        let (mut reference, mut lurches) = (Jumps::default(), Jumps::default());
        clip.into_iter().for_each(|x| reference.push([Vec3A::ZERO, Vec3A::X * x]));
        let jump = |x: f32| {
            lurches.push([Vec3A::ZERO, Vec3A::X * x]);
            lurches.jump(&reference)
        };
        played.into_iter().filter_map(jump).fold(0.0, f32::max)
    }

    #[test]
    fn only_a_lurch_that_the_clip_lacks_is_a_jump() {
        let step = |at: usize, size: f32| std::array::from_fn(|frame| if frame < at { 0.0 } else { size });
        assert_eq!(worst_jump([0.0; 9], step(4, 0.25)), 0.25);
        assert_eq!(worst_jump(step(4, 1.0), step(5, 1.5)), 0.0);
        assert_eq!(worst_jump(step(4, 1.0), step(4, 2.0)), 0.5);
        assert_eq!(worst_jump([0.0; 9], std::array::from_fn(|frame| frame as f32)), 0.0);
    }
}
