//! What tailoring adds to one frame, in a form that blends and fades by plain sums.

use std::ops::Deref;
use std::sync::Arc;

use glam::{Quat, Vec3A, Vec4};

use super::Pose;
use super::source::RATE;
use crate::motion::Grid;
use crate::rig::{Humanoid, JointId, from_half_sine};

/// Rotations are kept as the vector parts of unit quaternions, each in its joint's own frame.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Tailored {
    /// Of the [`Humanoid::tailored`] joints.
    pub turns: [Vec3A; Humanoid::TAILORED],
    /// Of the root, in its parent's frame.
    pub shift: Vec3A,
    /// By hand and digit: the sine of half of each knuckle's further curl.
    pub curls: [[Vec3A; 5]; 2],
}

impl Tailored {
    pub const NUMBERS: usize = 3 * (Humanoid::TAILORED + 1 + 10);

    /// The turns, the shift and the curls.
    pub fn numbers(&self) -> [f32; Self::NUMBERS] {
        let all = self.turns.iter().chain([&self.shift]).chain(self.curls.as_flattened());
        let mut numbers = all.flat_map(Vec3A::to_array);
        std::array::from_fn(|_| numbers.next().unwrap_or_default())
    }

    pub fn from_numbers(numbers: [f32; Self::NUMBERS]) -> Self {
        let mut own = Self::default();
        let all = own.turns.iter_mut().chain([&mut own.shift]).chain(own.curls.as_flattened_mut());
        all.zip(numbers.as_chunks().0).for_each(|(own, &numbers)| *own = Vec3A::from_array(numbers));
        own
    }

    #[inline]
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        let mut mixed = *self;
        mixed.move_toward(other, share);
        mixed
    }

    #[inline(always)]
    fn move_toward(&mut self, other: &Self, share: f32) {
        let mix = |own: &mut [Vec3A], other: &[Vec3A]| {
            own.iter_mut().zip(other).for_each(|(own, other)| *own += (other - *own) * share);
        };
        mix(&mut self.turns, &other.turns);
        mix(self.curls.as_flattened_mut(), other.curls.as_flattened());
        self.shift += (other.shift - self.shift) * share;
    }

    /// Fades a pose over to it by `share`, from 0 to 1.
    #[inline]
    pub fn lay_over(&self, share: f32, pose: &mut Pose) {
        let share = share.clamp(0.0, 1.0);
        pose.tailored.to_mut().move_toward(self, share);
        pose.give_way_to_tailoring(share);
    }

    /// Moves toward `other` by each joint's own share.
    pub fn layer(&mut self, other: &Self, rig: &Humanoid, share_of: impl Fn(JointId) -> f32) {
        for ((turn, other), joint) in self.turns.iter_mut().zip(other.turns).zip(rig.tailored()) {
            *turn = turn.lerp(other, joint.map_or(0.0, &share_of));
        }
        self.shift = self.shift.lerp(other.shift, share_of(rig.hips));
        let digits = rig.arms.iter().flat_map(|arm| &arm.digits);
        for ((curls, other), digit) in
            self.curls.iter_mut().flatten().zip(other.curls.as_flattened()).zip(digits)
        {
            *curls = curls.lerp(*other, digit.first().map_or(0.0, |knuckle| share_of(knuckle.joint)));
        }
    }

    /// Passes on each rotation that is not the identity.
    #[inline(always)]
    pub fn apply(&self, rig: &Humanoid, mut turn: impl FnMut(JointId, Quat)) {
        let is_set = |index: usize| self.turns[index] != Vec3A::ZERO;
        let three = |first: usize| [0, 1, 2].map(|index| from_half_sine(self.turns[first + index]));
        for (index, joint) in rig.tailored_alone().into_iter().enumerate() {
            if let Some(joint) = joint.filter(|_| is_set(index)) {
                turn(joint, from_half_sine(self.turns[index]));
            }
        }
        for side in 0..2 {
            let (arm, leg) = (Humanoid::TAILORED_ARMS[side], Humanoid::TAILORED_LEGS[side]);
            if (arm..arm + 3).any(is_set) {
                rig.arms[side].turn(three(arm), &mut turn);
            }
            if (leg..leg + 3).any(is_set) {
                rig.legs[side].turn(three(leg), &mut turn);
            }
            for (curls, digit) in self.curls[side].iter().zip(&rig.arms[side].digits) {
                if *curls != Vec3A::ZERO {
                    let knuckles = digit.iter().zip(curls.to_array());
                    knuckles
                        .for_each(|(knuckle, curl)| turn(knuckle.joint, from_half_sine(knuckle.axis * curl)));
                }
            }
        }
    }

    /// Follows each joint's turn with a further one.
    pub fn turn_further(&mut self, turns: [Quat; Humanoid::TAILORED]) {
        for (own, further) in self.turns.iter_mut().zip(turns) {
            let both = Vec4::from(from_half_sine(*own) * further);
            *own = Vec3A::from_vec4(both) * 1.0_f32.copysign(both.w);
        }
    }
}

/// The [`Tailored`] of a pose, which knows when it is nothing. Most poses then spend no time on it.
#[derive(Debug, Clone, Default)]
pub(super) struct Added {
    value: Tailored,
    is_set: bool,
}

impl Deref for Added {
    type Target = Tailored;

    #[inline]
    fn deref(&self) -> &Tailored {
        &self.value
    }
}

impl Added {
    /// If not, it is nothing.
    #[inline]
    pub fn is_set(&self) -> bool {
        self.is_set
    }

    #[inline]
    pub fn to_mut(&mut self) -> &mut Tailored {
        self.is_set = true;
        &mut self.value
    }

    #[inline]
    pub fn clear(&mut self) {
        if self.is_set {
            *self = Self::default();
        }
    }

    #[inline]
    pub fn blend(&mut self, other: &Self, share: f32) {
        if self.is_set || other.is_set {
            self.to_mut().move_toward(other, share);
        }
    }
}

/// Evenly spaced over some length of time, or else empty. Cloning is cheap.
#[derive(Debug, Clone)]
pub(super) struct TailoredFrames {
    grid: Grid,
    frames: Arc<[Tailored]>,
}

impl Default for TailoredFrames {
    fn default() -> Self {
        Self::new(Vec::new(), 0.0)
    }
}

impl TailoredFrames {
    pub fn new(frames: Vec<Tailored>, duration: f32) -> Self {
        Self { grid: Grid::new(frames.len().max(1), duration), frames: frames.into() }
    }

    /// The memory that those of a tailoring of so many seconds hold.
    pub fn bytes_for(duration: f32) -> usize {
        size_of::<Tailored>() * ((duration * RATE).round() as usize + 1)
    }

    pub fn frames(&self) -> &[Tailored] {
        &self.frames
    }

    #[inline]
    pub fn at(&self, time: f32) -> Option<Tailored> {
        let (before, after, between) = self.grid.locate(time);
        Some(self.frames.get(before)?.lerp(self.frames.get(after)?, between))
    }

    #[inline]
    pub fn lay_over(&self, time: f32, share: f32, pose: &mut Pose) {
        if share < 1.0 || pose.tailored.is_set() || self.frames.is_empty() {
            self.at(time).inspect(|now| now.lay_over(share, pose));
            return;
        }
        let ((before, after, between), own) = (self.grid.locate(time), pose.tailored.to_mut());
        *own = self.frames[before];
        own.move_toward(&self.frames[after], between);
        pose.give_way_to_tailoring(1.0);
    }
}
