//! Moves strands. A bone's tail is a particle. In each step
//!
//! ```text
//!   velocity' = stiffness · rest + weight · (down + keyed − tilted) + gravity − drag · velocity − damping · (velocity − own)
//! ```
//!
//! where `rest` is the bone's direction on its parent, `keyed` the one in the pose, `tilted` what the pose has made of the rest
//! pose's down, and `own` the velocity of the tail in the pose. The tail is then put back at its length, and out of the colliders.

use fearless_simd::Simd;
use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use super::{Bone, Strands, Target};
use crate::body::Response;
use crate::rig::shuffle::prefetch;
use crate::rig::{JointId, Skeleton, rotation_in};
use crate::secondary::capsule::along;
use crate::secondary::clock::{Moment, Step};

/// Seconds for which a joint is left to a clip that has turned it, and in which it passes from one to the other.
const KEYED_FOR: f32 = 0.5;
const HANDOVER: f32 = 0.15;
/// A joint whose axes stray by more than this from where they last were on its parent's is keyed. Packed keys are as fine.
const KEYED_BY: f32 = 0.01;

/// Two points in the last frame, and in this one.
type Path = [[Vec3A; 2]; 2];

fn at([before, now]: &Path, share: f32) -> [Vec3A; 2] {
    [before[0].lerp(now[0], share), before[1].lerp(now[1], share)]
}

fn go_on(path: &mut Path, now: [Vec3A; 2], carry: Option<Affine3A>) {
    *path = [carry.map_or(now, |carry| path[1].map(|end| carry.transform_point3a(end))), now];
}

#[derive(Debug, Clone, Default)]
struct BoneState {
    /// At the last tick, with where the pose then had it.
    tail: Vec3A,
    keyed_tail: Vec3A,
    velocity: Vec3A,
    /// Its ends as the pose has them.
    path: Path,
    /// The pull that does not change in a frame.
    pull: Vec3A,
    /// The skinning matrices of its joint, and of its center.
    skin: Affine3A,
    center: Affine3A,
    /// What it and the bones above it add to the pose: a turn, and then a shift.
    turn: Quat,
    shift: Vec3A,
    /// Its own part of that turn, in the pose.
    swing: Quat,
    /// Its axes on its parent's when they last moved, the seconds for which it is still left to the clip, and how far it is.
    keyed: Mat3A,
    keyed_for: f32,
    held: f32,
}

#[derive(Debug, Clone)]
pub(in crate::secondary) struct StrandState {
    bones: Vec<BoneState>,
    capsules: Vec<Path>,
}

impl StrandState {
    pub fn new(strands: &Strands) -> Self {
        let bones = vec![BoneState::default(); strands.bones.len()];
        Self { bones, capsules: vec![Path::default(); strands.capsules.len()] }
    }

    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, strands: &Strands) {
        prefetch(simd, &strands.capsules[..]);
        prefetch(simd, &self.capsules[..]);
        prefetch(simd, &strands.bones[..]);
        prefetch(simd, &self.bones[..]);
        prefetch(simd, &strands.contacts[..]);
    }

    pub fn leave_alone(&mut self, strands: &Strands, joint: JointId) {
        let own = strands.own_joints().zip(&mut self.bones);
        own.filter(|(own, _)| *own == joint).for_each(|(_, state)| state.keyed_for = f32::INFINITY);
    }

    pub fn rest(&mut self) {
        for state in &mut self.bones {
            *state = BoneState { keyed_for: state.keyed_for, ..BoneState::default() };
        }
    }

    /// Returns a sum that is finite if all is.
    #[inline(always)]
    pub fn follow(
        &mut self,
        strands: &Strands,
        skin: &impl Fn(JointId) -> Affine3A,
        moment: &Moment,
        added: &mut [Affine3A],
    ) -> Vec3A {
        for (path, capsule) in self.capsules.iter_mut().zip(&strands.capsules) {
            let skin = skin(capsule.joint);
            go_on(path, capsule.ends.map(|end| skin.transform_point3a(end)), moment.carry);
        }
        for (state, bone) in self.bones.iter_mut().zip(&strands.bones) {
            state.pose(bone, skin, moment);
        }
        for step in moment.steps() {
            for bone in 0..self.bones.len() {
                self.step(strands, bone, moment, step);
            }
        }
        for (state, bone) in self.bones.iter().zip(&strands.bones) {
            if let Target::Added(number) = bone.target {
                added[number] = state.change() * state.skin;
            }
        }
        self.bones.iter().map(|state| state.velocity + state.shift).sum()
    }

    #[inline(always)]
    fn step(&mut self, strands: &Strands, number: usize, moment: &Moment, step: Step) {
        let bone = &strands.bones[number];
        let above = bone.above.map(|above| &self.bones[above]);
        let (turn, shift) = above.map_or((Quat::IDENTITY, Vec3A::ZERO), |above| (above.turn, above.shift));
        let state = &mut self.bones[number];
        let [keyed_pivot, keyed_tail] = at(&state.path, step.share);
        let (pivot, (rest, length)) =
            (turn * keyed_pivot + shift, (turn * (keyed_tail - keyed_pivot)).normalize_and_length());
        let Response { stiffness, drag, damping, .. } = bone.response;
        let (own, rate) = ((keyed_tail - state.keyed_tail) / step.seconds, drag + damping + step.calm);
        let steady = (rest * stiffness + state.pull + own * damping) / rate;
        let velocity = steady + (state.velocity - steady) * (-rate * step.seconds).exp();
        let mut tail = state.tail + velocity * step.seconds;
        tail = pivot + (tail - pivot).normalize_or(rest) * length;
        for &(capsule, gap) in &strands.contacts[bone.contacts.clone()] {
            let ends = at(&self.capsules[capsule], step.share);
            let along = along(ends, tail);
            let (out, radius) =
                (tail - ends[0].lerp(ends[1], along), strands.capsules[capsule].radius(along) + gap);
            if out.length_squared() < radius * radius {
                tail += out.normalize_or_zero() * radius - out;
            }
        }
        tail -= moment.down * (moment.floor + bone.response.radius + tail.dot(moment.down)).max(0.0);
        let aim = (tail - pivot).normalize_or(rest).lerp(rest, state.held).normalize_or(rest);
        if step.is_kept {
            let tail = pivot + aim * length;
            (state.velocity, state.tail, state.keyed_tail) =
                ((tail - state.tail) / step.seconds, tail, keyed_tail);
        }
        // An arc from `from_rotation_arc` is nothing under a degree, which would show as a jolt.
        let swing = Quat::from_vec4(rest.cross(aim).extend(1.0 + rest.dot(aim)).normalize_or(glam::Vec4::W));
        let swing = if state.held < 1.0 { swing } else { Quat::IDENTITY };
        state.turn = swing * turn;
        state.shift = pivot - state.turn * keyed_pivot;
        state.swing = Quat::from_vec4((turn.conjugate() * Vec3A::from(swing.xyz())).extend(swing.w));
    }

    pub fn turns(
        &self,
        strands: &Strands,
        skeleton: &Skeleton,
    ) -> impl ExactSizeIterator<Item = (JointId, Quat)> {
        strands.bones[..strands.own].iter().zip(&self.bones).map(|(bone, state)| {
            let axes = state.skin.matrix3 * skeleton.rest_model()[bone.joint.index()].matrix3;
            (bone.joint, rotation_in(&axes, state.swing))
        })
    }

    /// Swings the skinning matrices of the character's own joints.
    pub fn carry(&self, strands: &Strands, palette: &mut [Affine3A]) {
        for (bone, state) in strands.bones.iter().zip(&self.bones) {
            let Target::Own { carried, .. } = &bone.target else { return };
            carried.iter().for_each(|joint| palette[joint.index()] = state.change() * palette[joint.index()]);
        }
    }
}

impl BoneState {
    fn change(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.turn, Vec3::from(self.shift))
    }

    /// Reads a new frame.
    #[inline(always)]
    fn pose(&mut self, bone: &Bone, skin: &impl Fn(JointId) -> Affine3A, moment: &Moment) {
        let mut carry = moment.carry;
        if let Some(center) = bone.center.map(skin) {
            (carry, self.center) = (carry.map(|_| center * self.center.inverse()), center);
        }
        self.skin = skin(bone.joint);
        let [pivot, tail] = bone.ends.map(|end| self.skin.transform_point3a(end));
        go_on(&mut self.path, [pivot, tail], carry);
        [self.tail, self.keyed_tail] =
            [self.tail, self.keyed_tail].map(|own| carry.map_or(tail, |by| by.transform_point3a(own)));
        self.velocity = carry.map_or(Vec3A::ZERO, |by| by.matrix3 * self.velocity);
        let Response { weight, gravity, .. } = bone.response;
        let hanging = moment.down + (tail - pivot).normalize_or_zero() + self.skin.matrix3.y_axis;
        self.pull = hanging * weight + Vec3A::from(gravity.with_y(0.0)) - moment.down * gravity.y;

        let Target::Own { parent, .. } = bone.target else { return };
        let seconds = carry.map_or(KEYED_FOR, |_| moment.ticks.seconds());
        let axes =
            parent.map_or(Mat3A::IDENTITY, |parent| skin(parent).matrix3.transpose()) * self.skin.matrix3;
        self.keyed_for -= seconds;
        if carry.is_none() || !axes.abs_diff_eq(self.keyed, KEYED_BY) {
            (self.keyed, self.keyed_for) = (axes, self.keyed_for.max(carry.map_or(0.0, |_| KEYED_FOR)));
        }
        self.held =
            (self.held + (seconds / HANDOVER).copysign(self.keyed_for - f32::EPSILON)).clamp(0.0, 1.0);
    }
}
