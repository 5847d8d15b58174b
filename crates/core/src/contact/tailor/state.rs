//! All that the solver knows about one frame.

use glam::{Affine3A, Quat, Vec3A};

use super::Solver;
use super::arms::ArmProxy;
use super::equations::{NO_ANGLES, NormalEquations};
use super::joints::{Angles, Axes, PER_ARM, Track};
use super::reference::{Reference, Touch, TouchPoint};
use crate::body::Influence;
use crate::contact::hull::BALLS;
use crate::rig::{Segment, Side};

/// A surface near a ball, taken as flat until the ball has moved too far for that.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Plane {
    pub normal: [f32; 3],
    /// The signed distance from where the ball's centre was sensed.
    pub distance: f32,
    /// The share of the spine's motion that moves the ball relative to this surface.
    pub slip: f32,
}

/// What a ball last found around it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sensed {
    pub at: [f32; 3],
    /// The square of how far it may move before it must look again; 0 at first.
    pub trust: f32,
    pub count: u8,
    pub planes: [Plane; 2],
}

/// A spot that a hand should touch, on this body.
#[derive(Debug, Clone, Copy)]
pub(super) enum Place {
    /// In the rest pose.
    Skin(Vec3A, Influence),
    /// In the frame of a segment of the other arm.
    Arm(Segment, Vec3A),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Pull {
    pub place: Place,
    /// How far from the place the hand belongs: the neutral body's gap, and whatever covers the skin.
    pub gap: f32,
    pub weight: f32,
}

pub(super) struct Hand {
    pub proxy: ArmProxy,
    pub sensed: [Sensed; BALLS],
    pub pulls: Vec<Pull>,
    /// Scales the pulls. It falls for as long as they wedge the hand into something, or strain in vain.
    pub pull_weight: f32,
    /// The elbow, the wrist and the palm on the neutral body.
    pub neutral: [Vec3A; 3],
    /// Where slots put the palm, and how much of the hand they have.
    pub palm: Vec3A,
    pub steered: f32,
    /// Radians between the forearm and the hand in the clip.
    pub flexed: f32,
    /// The weights of the markup's holds.
    pub free: f32,
    pub spacing: f32,
    pub world: f32,
    /// The elbow and the wrist, as of when the frame's costs were summed.
    pub tracks: [Track; 2],
}

pub(super) struct FrameState {
    /// The clip's transforms of the joints above the fingers.
    pub locals: Vec<Affine3A>,
    pub axes: Axes,
    /// The result of `slots`, from which the solver starts and does not stray without need.
    pub start: Angles,
    pub angles: Angles,
    pub hands: [Hand; 2],
    /// The spine's angles when the balls were sensed.
    pub sensed_spine: Vec3A,
    /// The costs of this frame alone, and the angles at which they were summed.
    pub equations: NormalEquations,
    pub summed_at: Option<Angles>,
    /// Whether those costs depend on the solver's phase.
    pub is_pressed: bool,
    /// Whether the arms could not cope by themselves, so that the back may give.
    pub may_lean: bool,
}

impl FrameState {
    /// How far the angles have come since the frame's costs were summed.
    #[inline]
    pub fn step(&self) -> Angles {
        let from = self.summed_at.as_ref().unwrap_or(&self.angles);
        std::array::from_fn(|index| self.angles[index] - from[index])
    }

    /// By side, to first order in the step.
    pub fn elbows_and_wrists(&self) -> [[Vec3A; 2]; 2] {
        let step = self.step();
        let point = |side: usize, joint: usize| {
            let track = &self.hands[side].tracks[joint];
            track
                .motions
                .iter()
                .zip(&step[side * PER_ARM..])
                .fold(track.point, |point, (motion, step)| point + motion * step)
        };
        [[point(0, 0), point(0, 1)], [point(1, 0), point(1, 1)]]
    }
}

impl Solver<'_> {
    pub(super) fn frame_state(&mut self, time: f32, references: &[Reference; 2]) -> FrameState {
        self.animation.sample_exactly(time, &mut self.pose);
        self.frame.solve(self.body, &self.pose);
        let steered = Side::BOTH.map(|side| self.arm_in_frame(side));
        let steering = std::mem::take(&mut self.pose.hands);
        self.frame.solve(self.body, &self.pose);
        self.hull.pose(self.body, &self.frame);

        let (rig, mut start) = (self.rig, NO_ANGLES);
        let axes = Axes::new(rig, &self.frame.local, self.frame.model());
        let proxies =
            [0, 1].map(|side| ArmProxy::new(&self.hull, side, &rig.arms[side].limb, self.frame.model()));
        let mut pulls = [0, 1].map(|side| {
            references[side]
                .touches
                .iter()
                .map(|touch| self.pull(touch, 1 - side, &proxies[1 - side]))
                .collect()
        });
        let [left, right] = proxies;
        let hands = [(Side::Left, left), (Side::Right, right)].map(|(side, proxy)| {
            let ((rotations, palm), (own, own_palm)) = (steered[side.index()], self.arm_in_frame(side));
            axes.set_arm(side, [0, 1, 2].map(|joint| own[joint].conjugate() * rotations[joint]), &mut start);
            let (chain, steering) = (rig.arm(side).limb.chain(self.frame.model()), &steering[side.index()]);
            Hand {
                proxy,
                sensed: [Sensed::default(); BALLS],
                pulls: std::mem::take(&mut pulls[side.index()]),
                pull_weight: 1.0,
                neutral: references[side.index()].joints,
                palm,
                steered: steering.slots().iter().map(|entry| entry.1).sum::<f32>().min(1.0),
                flexed: (chain.end - chain.middle).angle_between(own_palm - chain.end),
                free: steering.free,
                spacing: steering.spacing,
                world: steering.world,
                tracks: Default::default(),
            }
        });
        FrameState {
            locals: rig
                .above_fingers
                .iter()
                .map(|&(joint, _)| self.frame.local.get(joint).to_affine())
                .collect(),
            axes,
            start,
            angles: start,
            hands,
            sensed_spine: Vec3A::ZERO,
            equations: NormalEquations::EMPTY,
            summed_at: None,
            is_pressed: false,
            may_lean: false,
        }
    }

    /// The local rotations of its three joints, and where its palm is.
    fn arm_in_frame(&self, side: Side) -> ([Quat; 3], Vec3A) {
        let (limb, palm) = (&self.rig.arm(side).limb, self.rig.arm(side).palm);
        let rotations = [limb.upper, limb.lower, limb.end].map(|joint| self.frame.local.get(joint).rotation);
        (rotations, self.frame.model()[limb.end.index()].transform_point3a(palm))
    }

    /// Finds a touch of the neutral body on this one, given the `proxy` of its `other` arm.
    fn pull(&mut self, touch: &Touch, other: usize, proxy: &ArmProxy) -> Pull {
        let hull = &mut self.hull;
        let (place, cover) = match touch.spot {
            TouchPoint::Skin(pin, beside) => {
                let (rest, influence) = (pin.position(&hull.meshes) + beside, pin.influence(&hull.meshes));
                let posed = influence.blend(&hull.palette).transform_point3a(rest);
                hull.focus(posed, 0.0, 0.0);
                (Place::Skin(rest, influence), (-hull.around(posed, 0.0).clearance).max(0.0))
            }
            TouchPoint::Arm(segment, probe, beside) => {
                let probe = &hull.arms[other].all[probe];
                let vertex = probe.influence.blend(&hull.palette).transform_point3a(probe.position);
                (Place::Arm(segment, proxy.local(segment, vertex) + beside), probe.cover)
            }
        };
        Pull { place, gap: touch.gap + cover, weight: touch.weight }
    }
}
