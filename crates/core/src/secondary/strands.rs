//! Chains of bones of a fixed length, each of which follows the one above it and never pulls back.
//!
//! A bone's tail is a particle. In each step
//!
//! ```text
//!   velocity' = stiffness · rest + weight · (down + keyed − tilted) + gravity − drag · velocity − damping · (velocity − own)
//! ```
//!
//! where `rest` is the bone's direction on its parent, `keyed` the one in the pose, `tilted` what the pose has made of the rest
//! pose's down, and `own` the velocity of the tail in the pose. The tail is then put back at its length, and out of the colliders.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use super::capsule::{Capsule, along};
use super::clock::{Moment, Step, TICK};
use super::outfit::Dressed;
use crate::body::{Body, Response};
use crate::rig::{JointId, Part, Segment, Skeleton, rotation_in};

/// Seconds for which a joint is left to a clip that has turned it, and in which it passes from one to the other.
const KEYED_FOR: f32 = 0.5;
const HANDOVER: f32 = 0.15;
/// A joint whose axes stray by more than this from where they last were on its parent's is keyed. Packed keys are as fine.
const KEYED_BY: f32 = 0.01;

/// Where a bone's swing goes.
#[derive(Debug, Clone)]
pub(super) enum Target {
    /// To the joint itself, whose parent this is, and with it to those that hang from it on no other bone.
    Own { parent: Option<JointId>, carried: Vec<JointId> },
    /// To the added joint of this number.
    Added(usize),
}

#[derive(Debug, Clone)]
pub(super) struct Bone {
    /// What carries it in the pose.
    pub joint: JointId,
    pub target: Target,
    /// The nearest bone above it.
    pub above: Option<usize>,
    /// Its pivot and its tail, in model space at rest.
    pub ends: [Vec3A; 2],
    pub response: Response,
    pub center: Option<JointId>,
    /// Each capsule that it meets, and the metres that it keeps from that.
    pub contacts: Vec<(usize, f32)>,
}

/// Those on the character's own joints come first.
#[derive(Debug, Default)]
pub(super) struct Strands {
    pub bones: Vec<Bone>,
    own: usize,
    capsules: Vec<Capsule>,
}

impl Strands {
    pub fn add_chains(&mut self, body: &Body) {
        let (skeleton, chains) = (body.skeleton(), &body.character().data().chains);
        self.capsules.extend(chains.colliders.iter().map(|collider| Capsule {
            joint: collider.ends[0].joint,
            ends: collider.ends.map(|end| end.on(skeleton).into()),
            radii: [collider.radius; 2],
        }));
        let bone_of = |joint: JointId| {
            skeleton.lineage(joint).find_map(|it| chains.joints.binary_search_by_key(&it, |it| it.joint).ok())
        };
        let mut carried = vec![Vec::new(); chains.joints.len()];
        skeleton
            .ids()
            .for_each(|joint| bone_of(joint).into_iter().for_each(|bone| carried[bone].push(joint)));
        self.bones.extend(chains.joints.iter().zip(carried).map(|(spring, carried)| Bone {
            joint: spring.joint,
            target: Target::Own { parent: skeleton.parent(spring.joint), carried },
            above: skeleton.parent(spring.joint).and_then(bone_of),
            ends: [skeleton.position(spring.joint), spring.tail.on(skeleton)].map(Vec3A::from),
            response: spring.response,
            center: spring.center,
            contacts: spring.colliders.iter().map(|&collider| (collider, spring.response.radius)).collect(),
        }));
        self.own = self.bones.len();
    }

    /// Gives each bone the parts of the body that it can reach. It may stay as deep in one as it rests.
    pub fn add_colliders(&mut self, dressed: &Dressed) {
        if self.bones.is_empty() {
            return;
        }
        let legs = [Segment::Upper, Segment::Lower].into_iter().filter_map(|it| dressed.legs(it)).flatten();
        let first = self.capsules.len();
        self.capsules.extend(
            dressed.trunk().into_iter().chain(dressed.head()).chain(dressed.upper_arms()).chain(legs),
        );
        // The pivot of each bone's first, and the length from there to its own tail.
        let mut spans: Vec<(Vec3A, f32)> = Vec::new();
        for bone in &mut self.bones {
            let (top, above) = bone.above.map_or((bone.ends[0], 0.0), |above| spans[above]);
            let reach = above + bone.ends[0].distance(bone.ends[1]);
            spans.push((top, reach));
            let part = dressed.rig.part(bone.joint);
            for (number, capsule) in self.capsules.iter().enumerate().skip(first) {
                let own = dressed.rig.part(capsule.joint);
                // Parts move against each other, and limbs further than the trunk and the head.
                let leeway = capsule.radii[0] * if matches!(own, Part::Leg(..)) { 3.0 } else { 0.5 };
                if capsule.gap(top) < reach + leeway && !(part == own && matches!(own, Part::Arm(..))) {
                    bone.contacts.push((number, bone.response.radius.min(capsule.gap(bone.ends[1]))));
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.bones.is_empty()
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (self.bones.len(), self.capsules.len()) == (other.bones.len(), other.capsules.len())
    }

    pub fn own_joints(&self) -> impl Iterator<Item = JointId> {
        self.bones[..self.own].iter().map(|bone| bone.joint)
    }
}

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
pub(super) struct StrandState {
    bones: Vec<BoneState>,
    capsules: Vec<Path>,
}

impl StrandState {
    pub fn new(strands: &Strands) -> Self {
        let bones = vec![BoneState::default(); strands.bones.len()];
        Self { bones, capsules: vec![Path::default(); strands.capsules.len()] }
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
        self.bones.iter_mut().zip(&strands.bones).for_each(|(state, bone)| state.pose(bone, skin, moment));
        for step in moment.steps() {
            (0..self.bones.len()).for_each(|bone| self.step(strands, bone, moment, step));
        }
        for (state, bone) in self.bones.iter().zip(&strands.bones) {
            if let Target::Added(number) = bone.target {
                added[number] = state.change() * state.skin;
            }
        }
        self.bones.iter().map(|state| state.velocity + state.shift).sum()
    }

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
        for &(capsule, gap) in &bone.contacts {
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
        let seconds = carry.map_or(KEYED_FOR, |_| moment.ticks[1] * TICK);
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
