//! The solver's unknowns, and how they move the arms.
//!
//! One frame has ten angles for each arm, then three for the spine. Angles of one joint are the parts of a
//! rotation vector in its own frame, applied after the clip's rotation.

use std::ops::Range;

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use crate::contact::pose::TailoredTurns;
use crate::rig::{Humanoid, JointId, LocalPose, Segment, Side};

pub(super) const PER_ARM: usize = 10;
pub(super) const UNKNOWNS: usize = 2 * PER_ARM + 3;

pub(super) const COLLAR: Range<usize> = 0..2;
pub(super) const SHOULDER: Range<usize> = 2..5;
/// The elbow only bends, and the forearm only rolls.
pub(super) const BEND: usize = 5;
pub(super) const ROLL: usize = 6;
pub(super) const WRIST: Range<usize> = 7..10;
pub(super) const SPINE: Range<usize> = 2 * PER_ARM..UNKNOWNS;

/// One number for each unknown of a frame, filled up to whole SIMD vectors.
pub(super) type Angles = [f32; UNKNOWNS + 1];

/// The directions that one frame's angles turn about, each in its joint's frame.
#[derive(Debug, Clone, Copy)]
pub(super) struct Axes {
    /// For each arm.
    collar: [[Vec3A; 2]; 2],
    /// The axes of the shoulder's parent. Mocap often spins a straight arm about itself, and angles in the
    /// arm's own frame would have to spin back.
    shoulder: [[Vec3A; 3]; 2],
    bend: [Vec3A; 2],
    roll: [Vec3A; 2],
    /// Radians by which the clip bends each elbow.
    pub flexion: [f32; 2],
}

impl Axes {
    /// `local` and `model` are the clip's own pose.
    pub fn new(rig: &Humanoid, local: &LocalPose, model: &[Affine3A]) -> Self {
        let inside = |joint: JointId, direction: Vec3A| {
            (model[joint.index()].matrix3.transpose() * direction).normalize_or(Vec3A::X)
        };
        let chains = rig.arms.each_ref().map(|arm| arm.limb.chain(model));
        let collar = |side: usize| {
            rig.arms[side].collar.map_or([Vec3A::ZERO; 2], |collar| {
                // From the rest pose's own axes, so that they do not change from frame to frame.
                let bone = inside(collar, chains[side].root - model[collar.index()].translation);
                let first = bone.cross(Vec3A::new(0.48, 0.6, 0.64)).normalize_or(Vec3A::X);
                [first, bone.cross(first)]
            })
        };
        let bones =
            |side: usize| (chains[side].middle - chains[side].root, chains[side].end - chains[side].middle);
        let mirror = |side: usize| model[rig.arms[side].limb.lower.index()].matrix3.determinant().signum();
        Self {
            collar: [0, 1].map(collar),
            shoulder: rig
                .arms
                .each_ref()
                .map(|arm| Vec3A::AXES.map(|axis| local.get(arm.limb.upper).rotation.conjugate() * axis)),
            bend: [0, 1]
                .map(|side| inside(rig.arms[side].limb.lower, chains[side].bend_axis()) * mirror(side)),
            roll: [0, 1].map(|side| inside(rig.arms[side].limb.lower, bones(side).1)),
            flexion: [0, 1].map(|side| {
                let (upper, lower) = bones(side);
                upper.cross(lower).dot(chains[side].bend_axis()).atan2(upper.dot(lower))
            }),
        }
    }

    /// The angles nearest to these extra rotations of an arm's shoulder, elbow and wrist.
    pub fn set_arm(&self, side: Side, [shoulder, elbow, wrist]: [Quat; 3], angles: &mut Angles) {
        let vector = |turn: Quat| {
            let half_sine = turn.xyz().length();
            turn.xyz()
                * if half_sine > 1e-6 {
                    2.0 * half_sine.min(1.0).asin().copysign(turn.w) / half_sine
                } else {
                    0.0
                }
        };
        let arm = &mut angles[side.index() * PER_ARM..];
        arm[SHOULDER]
            .copy_from_slice(&self.shoulder[side.index()].map(|axis| axis.dot(vector(shoulder).into())));
        arm[BEND] = vector(elbow).dot(self.bend[side.index()].into());
        vector(wrist).write_to_slice(&mut arm[WRIST]);
    }

    /// In the order of [`Humanoid::tailored`].
    fn rotations(&self, angles: &Angles) -> [Quat; Humanoid::TAILORED] {
        let [left, right] = [0, 1].map(|side| {
            let arm = &angles[side * PER_ARM..];
            [
                turn(sum(&self.collar[side], &arm[COLLAR])),
                turn(sum(&self.shoulder[side], &arm[SHOULDER])),
                turn(self.bend[side] * arm[BEND]) * turn(self.roll[side] * arm[ROLL]),
                turn(Vec3A::from_slice(&arm[WRIST])),
            ]
        });
        [
            turn(Vec3A::from_slice(&angles[SPINE])),
            left[0],
            left[1],
            left[2],
            left[3],
            right[0],
            right[1],
            right[2],
            right[3],
        ]
    }

    pub fn turns(&self, angles: &Angles) -> TailoredTurns {
        TailoredTurns(
            self.rotations(angles).map(|rotation| Vec3A::from(rotation.xyz()) * 1.0_f32.copysign(rotation.w)),
        )
    }
}

#[inline]
fn sum(axes: &[Vec3A], angles: &[f32]) -> Vec3A {
    axes.iter().zip(angles).fold(Vec3A::ZERO, |sum, (axis, angle)| sum + axis * angle)
}

/// A rotation vector as a quaternion, by series that are exact to a hundredth of a degree up to 120°.
#[inline]
fn turn(vector: Vec3A) -> Quat {
    let squared = vector.length_squared().min(6.0);
    let sine = 0.5 - squared * (1.0 / 48.0 - squared * (1.0 / 3840.0 - squared / 645_120.0));
    let cosine = 1.0 - squared * (1.0 / 8.0 - squared * (1.0 / 384.0 - squared / 46_080.0));
    Quat::from_vec4((vector * sine).extend(cosine).normalize())
}

/// An elbow or a wrist in one frame.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Track {
    pub point: Vec3A,
    /// Its velocity for each of the arm's angles above the wrist.
    pub motions: [Vec3A; WRIST.start],
}

/// One frame with its angles applied, in model space.
pub(super) struct PosedJoints {
    /// Fingers are not kept up to date: they ride on the hand.
    pub model: Vec<Affine3A>,
    /// For each unknown, the axis that it turns about and a point on that axis.
    axes: [Vec3A; UNKNOWNS],
    pivots: [Vec3A; UNKNOWNS],
    /// For each joint, its place among the tailored ones.
    tailored: Vec<Option<usize>>,
}

impl PosedJoints {
    pub fn new(rig: &Humanoid, joints: usize) -> Self {
        let tailored = (0..joints)
            .map(|joint| rig.tailored().iter().position(|&own| own == Some(JointId(joint as u16))));
        let zeros = [Vec3A::ZERO; UNKNOWNS];
        Self {
            model: vec![Affine3A::IDENTITY; joints],
            axes: zeros,
            pivots: zeros,
            tailored: tailored.collect(),
        }
    }

    /// `locals` are the clip's transforms of [`Humanoid::above_fingers`].
    pub fn set(&mut self, rig: &Humanoid, locals: &[Affine3A], axes: &Axes, angles: &Angles) {
        let rotations = axes.rotations(angles);
        for (&(joint, parent), local) in rig.above_fingers.iter().zip(locals) {
            let mut model = parent.map_or(*local, |parent| self.model[parent.index()] * *local);
            if let Some(index) = self.tailored[joint.index()] {
                model.matrix3 *= Mat3A::from_quat(rotations[index]);
            }
            self.model[joint.index()] = model;
        }
        for (side, arm) in rig.arms.iter().enumerate() {
            let (first, own) = (side * PER_ARM, &angles[side * PER_ARM..]);
            self.set_axes(arm.collar, first + COLLAR.start, &axes.collar[side], &own[COLLAR]);
            self.set_axes(Some(arm.limb.upper), first + SHOULDER.start, &axes.shoulder[side], &own[SHOULDER]);
            let bend = turn(axes.roll[side] * -own[ROLL]) * axes.bend[side];
            self.set_axes(Some(arm.limb.lower), first + BEND, &[bend, axes.roll[side]], &[]);
            self.set_axes(Some(arm.limb.end), first + WRIST.start, &Vec3A::AXES, &own[WRIST]);
        }
        self.set_axes(rig.spine, SPINE.start, &Vec3A::AXES, &angles[SPINE]);
    }

    #[inline]
    fn set_axes(&mut self, joint: Option<JointId>, first: usize, axes: &[Vec3A], angles: &[f32]) {
        let Some(joint) = joint else { return };
        let joint = &self.model[joint.index()];
        let unit = joint.matrix3.x_axis.length().max(1e-9).recip().copysign(joint.matrix3.determinant());
        let vector = sum(axes, angles);
        for (index, &axis) in axes.iter().enumerate() {
            // The right Jacobian of the exponential map, to second order.
            let across = vector.cross(axis);
            self.axes[first + index] =
                joint.matrix3 * (axis - across * 0.5 + vector.cross(across) / 6.0) * unit;
            self.pivots[first + index] = joint.translation;
        }
    }

    /// Adds to `row` how fast a point of an arm moves along `direction` as each of the arm's angles grows.
    #[inline]
    pub fn add_motion(
        &self,
        side: usize,
        segment: Segment,
        point: Vec3A,
        direction: Vec3A,
        row: &mut Angles,
    ) {
        let count = [BEND, WRIST.start, PER_ARM][segment as usize];
        self.add(side * PER_ARM..side * PER_ARM + count, point, direction, row);
    }

    /// The same for the spine's angles.
    #[inline]
    pub fn add_spine_motion(&self, point: Vec3A, direction: Vec3A, row: &mut Angles) {
        self.add(SPINE, point, direction, row);
    }

    #[inline]
    fn add(&self, unknowns: Range<usize>, point: Vec3A, direction: Vec3A, row: &mut Angles) {
        for index in unknowns {
            row[index] += self.axes[index].dot((point - self.pivots[index]).cross(direction));
        }
    }

    /// Where a point of an arm is, and how each angle above the wrist moves it.
    pub fn track(&self, side: usize, segment: Segment, point: Vec3A) -> Track {
        let motion = |own: usize| {
            let index = side * PER_ARM + own;
            if segment == Segment::Upper && own >= BEND {
                Vec3A::ZERO
            } else {
                self.axes[index].cross(point - self.pivots[index])
            }
        };
        Track { point, motions: std::array::from_fn(motion) }
    }

    pub fn axis(&self, unknown: usize) -> Vec3A {
        self.axes[unknown]
    }
}
