//! Carries a body's hips and feet to other places, with legs that bend to suit.

use glam::{Quat, Vec3A};

use super::limbs::{Aim, SolvedLimb};
use super::tailored::Tailored;
use super::{Animation, Frame, Pose};
use crate::body::Body;
use crate::rig::{Ease, Humanoid, rotation_in, smoothstep};

/// Exact for all but the last few degrees of a leg's stretch.
const EXACT: Ease = Ease { exact_from: 0.07, most_change: None };

/// How far each part goes, in model space.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Carry {
    pub hips: Vec3A,
    pub ankles: [Vec3A; 2],
    /// Rotation vectors.
    pub back: Vec3A,
    pub neck: Vec3A,
}

pub(super) struct Carrier<'a> {
    body: &'a Body,
    rig: &'a Humanoid,
    animation: &'a Animation,
    pose: Pose,
    frame: Frame,
}

impl<'a> Carrier<'a> {
    pub fn new(body: &'a Body, rig: &'a Humanoid, animation: &'a Animation) -> Self {
        Self { body, rig, animation, pose: Pose::new(body.character()), frame: Frame::new(body.character()) }
    }

    /// The body at a time, with its arms as the clip has them, and as far as it has been carried `already`.
    pub fn pose(&mut self, time: f32, already: &Tailored) -> &Frame {
        self.animation.sample_exactly(time, &mut self.pose);
        (self.pose.hands, *self.pose.tailored.to_mut()) = (Default::default(), *already);
        self.frame.solve(self.body, &self.pose);
        &self.frame
    }

    /// Metres by which the hips of that pose must sink further, for both legs to reach.
    pub fn overreach(&self, carry: &Carry) -> f32 {
        let sink = |side: usize| {
            let chain = self.rig.legs[side].chain(self.frame.model());
            let longest = (0.995 * self.rig.legs[side].length(self.body.skeleton()))
                .max(chain.root.distance(chain.end));
            let leg = chain.root + carry.hips - chain.end - carry.ankles[side];
            let needed = leg.y - (longest * longest - leg.with_y(0.0).length_squared()).max(0.0).sqrt();
            // A leg that is raised, or lies, has no say in their height.
            needed * smoothstep(0.5, 0.7, leg.y / longest)
        };
        sink(0).max(sink(1)).max(0.0)
    }

    /// All that takes the clip's pose there.
    pub fn carried(&self, carry: &Carry) -> Tailored {
        let (rig, model, mut tailored) = (self.rig, self.frame.model(), *self.pose.tailored);
        let Some(root) = rig.root.filter(|_| *carry != Carry::default()) else { return tailored };
        let above = self.body.skeleton().parent(root).map(|parent| model[parent.index()].matrix3);
        tailored.shift += above.map_or(carry.hips, |above| above.inverse() * carry.hips);
        let mut turns = [Quat::IDENTITY; Humanoid::TAILORED];
        for (index, joint, turn) in [
            (Humanoid::TAILORED_SPINE, rig.spine, carry.back),
            (Humanoid::TAILORED_NECK, rig.neck, carry.neck),
        ] {
            if let Some(joint) = joint {
                turns[index] =
                    rotation_in(&model[joint.index()].matrix3, Quat::from_scaled_axis(turn.into()));
            }
        }
        for (side, leg) in rig.legs.iter().enumerate().filter(|&(side, _)| carry.ankles[side] != carry.hips) {
            let end = model[leg.end.index()].translation + carry.ankles[side] - carry.hips;
            let solved = SolvedLimb::new(leg, Aim { end, turn: Quat::IDENTITY, share: 1.0 }, EXACT, model);
            turns[Humanoid::TAILORED_LEGS[side]..][..3].copy_from_slice(&solved.turns(leg, model));
        }
        tailored.turn_further(turns);
        tailored
    }
}
