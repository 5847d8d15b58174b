//! What a pose asks of `live` beside its joints, in numbers that can be found between two frames.

use glam::{FloatExt, Vec3A};

use crate::contact::Pose;
use crate::contact::steering::Steering;

/// As in a [`Pose`].
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Intent {
    pub hands: [HandIntent; 2],
    pub free_legs: [f32; 2],
    pub free_root: f32,
    pub untried: f32,
}

/// As in a [`Steering`].
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct HandIntent {
    pub shift: Vec3A,
    /// From 0 to 1: how far the markup's slots have steered it.
    pub steered: f32,
    pub spacing: f32,
    pub world: f32,
    pub aim: f32,
    pub free: f32,
    pub tailored: f32,
}

impl Intent {
    pub fn of(pose: &Pose) -> Self {
        let hand = |hand @ &Steering { shift, spacing, world, aim, free, tailored, .. }: &Steering| {
            let steered = hand.slots().iter().map(|it| it.1).sum::<f32>().min(1.0);
            HandIntent { shift, steered, spacing, world, aim, free, tailored }
        };
        let Pose { free_legs, free_root, untried, .. } = *pose;
        Self { hands: pose.hands.each_ref().map(hand), free_legs, free_root, untried }
    }

    /// The one that is a `share` of the way to the `next`.
    pub fn toward(&self, next: &Self, share: f32) -> Self {
        let hand = |own: &HandIntent, next: &HandIntent| HandIntent {
            shift: own.shift.lerp(next.shift, share),
            steered: own.steered.lerp(next.steered, share),
            spacing: own.spacing.lerp(next.spacing, share),
            world: own.world.lerp(next.world, share),
            aim: own.aim.lerp(next.aim, share),
            free: own.free.lerp(next.free, share),
            tailored: own.tailored.lerp(next.tailored, share),
        };
        Self {
            hands: [0, 1].map(|side| hand(&self.hands[side], &next.hands[side])),
            free_legs: [0, 1].map(|side| self.free_legs[side].lerp(next.free_legs[side], share)),
            free_root: self.free_root.lerp(next.free_root, share),
            untried: self.untried.lerp(next.untried, share),
        }
    }

    /// From 0 to 1: how far tailoring has taken over both arms.
    pub fn tailored_share(&self) -> f32 {
        self.hands[0].tailored.min(self.hands[1].tailored)
    }
}
