//! A humanoid at rest, and its poses as turns away from rest.

use glam::{Quat, Vec3};

use super::upright::{STANDARD_LEG, Upright};
use crate::rig::{JointId, Role, Side, Skeleton, smoothstep};

/// A skeleton that has every required role, seen upright.
pub(super) struct Biped<'a> {
    pub skeleton: &'a Skeleton,
    pub hips: JointId,
    pub head: JointId,
    /// Shoulder, elbow and wrist; left, then right.
    pub arms: [[JointId; 3]; 2],
    /// Hip, knee and ankle.
    pub legs: [[JointId; 3]; 2],
    pub rest: Pose,
}

impl<'a> Biped<'a> {
    pub fn new(skeleton: &'a Skeleton, upright: Upright) -> Option<Self> {
        let limbs = |roles: fn(Side) -> [Role; 3]| {
            Some([skeleton.limb(roles(Side::Left))?, skeleton.limb(roles(Side::Right))?])
        };
        // A stated role may be on any joint at all.
        skeleton.stray_role().is_none().then_some(())?;
        let places = skeleton.ids().map(|joint| upright.point(skeleton.position(joint))).collect();
        Some(Self {
            skeleton,
            hips: skeleton.role(Role::Hips)?,
            head: skeleton.role(Role::Head)?,
            arms: limbs(Role::arm)?,
            legs: limbs(Role::leg)?,
            rest: Pose { turns: vec![Quat::IDENTITY; skeleton.len()], places },
        })
    }

    pub fn place(&self, joint: JointId) -> Vec3 {
        self.rest.place(joint)
    }

    /// From hip to ankle when straight.
    pub fn leg_length(&self) -> f32 {
        self.legs.iter().flat_map(|&leg| self.rest.bones(leg)).map(Vec3::length).sum::<f32>() / 2.0
    }

    /// Its size as a share of the standard.
    pub fn size(&self) -> f32 {
        self.leg_length() / STANDARD_LEG
    }

    /// The point between the hip joints. Rigs disagree on where the pelvis joint lies, but not on this.
    pub fn seat(&self, pose: &Pose) -> Vec3 {
        pose.place(self.legs[0][0]).midpoint(pose.place(self.legs[1][0]))
    }

    /// The left and the right joint of a role, if they lie apart.
    pub fn pair(&self, role: fn(Side) -> Role) -> Option<[JointId; 2]> {
        let [left, right] = Side::BOTH.map(|side| self.skeleton.role(role(side)));
        Some([left?, right?]).filter(|&[left, right]| self.place(left).distance(self.place(right)) > 0.01)
    }

    /// The hips, the head and the joints between them.
    pub fn column(&self) -> Vec<JointId> {
        [self.hips].into_iter().chain(self.between(self.hips, self.head)).chain([self.head]).collect()
    }

    /// The line from the seat to the head.
    pub fn chord(&self, pose: &Pose) -> Vec3 {
        pose.place(self.head) - self.seat(pose)
    }

    /// From 0 to 1, how nearly a pose stands straight with hanging arms, as a rig does at rest.
    pub fn ease(&self, pose: &Pose) -> f32 {
        let hang = |limbs: [[JointId; 3]; 2]| {
            limbs.iter().map(|&limb| -pose.bones(limb)[0].normalize_or_zero().y).sum::<f32>() / 2.0
        };
        smoothstep(0.94, 0.98, hang(self.legs))
            * smoothstep(0.98, 0.995, self.chord(pose).normalize_or_zero().y)
            * smoothstep(0.7, 0.9, hang(self.arms))
    }

    /// The joint that carries both legs: the hips, or one under them that carries no more.
    pub fn pelvis(&self) -> JointId {
        let carries = |joint, part| self.skeleton.is_under(part, joint);
        let fork = self.skeleton.lineage(self.legs[0][0]).find(|&joint| carries(joint, self.legs[1][0]));
        fork.filter(|&joint| !carries(joint, self.head)).unwrap_or(self.hips)
    }

    /// Whether its seat, shoulders and head lie as another's do, as on a body that was built on the other's joints.
    pub fn has_back_of(&self, other: &Self) -> bool {
        let marks = |biped: &Self| {
            let joints = [biped.head, biped.arms[0][0], biped.arms[1][0]];
            joints.map(|joint| (biped.place(joint) - biped.seat(&biped.rest)) / biped.size())
        };
        marks(self).iter().zip(marks(other)).all(|(own, other)| own.distance(other) < 1e-3)
    }

    /// One joint's turn in [`Biped::posed`].
    pub fn turned(&self, turns: &Turns, joint: JointId) -> Quat {
        self.skeleton.lineage(joint).find_map(|joint| turns.get(joint)).unwrap_or_default()
    }

    /// And its place.
    pub fn placed(&self, turns: &Turns, joint: JointId) -> Vec3 {
        let bone = |joint: JointId| match self.skeleton.parent(joint) {
            Some(parent) => self.turned(turns, parent) * (self.place(joint) - self.place(parent)),
            None => self.place(joint),
        };
        self.skeleton.lineage(joint).map(bone).sum()
    }

    pub fn seat_in(&self, turns: &Turns) -> Vec3 {
        self.placed(turns, self.legs[0][0]).midpoint(self.placed(turns, self.legs[1][0]))
    }

    /// The joints below `top` and above `bottom`, from the top.
    pub fn between(&self, top: JointId, bottom: JointId) -> Vec<JointId> {
        let mut joints: Vec<JointId> =
            self.skeleton.lineage(bottom).skip(1).take_while(|&joint| joint > top).collect();
        joints.reverse();
        joints
    }

    /// The pose in which joints without a turn follow their parents, and the hips are at their rest place.
    pub fn posed(&self, turns: &Turns) -> Pose {
        let mut pose = self.rest.clone();
        for joint in self.skeleton.ids() {
            let parent = self.skeleton.parent(joint);
            let carried = parent.map_or(Quat::IDENTITY, |parent| pose.turn(parent));
            pose.turns[joint.index()] = turns.get(joint).unwrap_or(carried);
            if let Some(parent) = parent {
                pose.places[joint.index()] = self.carried(&pose, parent, self.place(joint));
            }
        }
        pose
    }

    /// Where a point of the rest pose goes when it is fixed to `joint`.
    pub fn carried(&self, pose: &Pose, joint: JointId, point: Vec3) -> Vec3 {
        pose.place(joint) + pose.turn(joint) * (point - self.place(joint))
    }
}

/// For each joint, in upright model space, its place and how far it has turned from rest.
/// Told this way, a pose does not depend on how a rig orients its joints.
#[derive(Clone)]
pub(super) struct Pose {
    pub turns: Vec<Quat>,
    pub places: Vec<Vec3>,
}

impl Pose {
    pub fn turn(&self, joint: JointId) -> Quat {
        self.turns[joint.index()]
    }

    pub fn place(&self, joint: JointId) -> Vec3 {
        self.places[joint.index()]
    }

    /// The line from the top of the right limb to that of the left.
    pub fn across(&self, [left, right]: [[JointId; 3]; 2]) -> Vec3 {
        self.place(left[0]) - self.place(right[0])
    }

    /// A limb's upper and lower bones.
    pub fn bones(&self, [upper, lower, end]: [JointId; 3]) -> [Vec3; 2] {
        [self.place(lower) - self.place(upper), self.place(end) - self.place(lower)]
    }
}

/// The turns of those joints of the target that the source drives.
pub(super) struct Turns(Vec<Option<Quat>>);

impl Turns {
    pub fn none(biped: &Biped) -> Self {
        Self(vec![None; biped.skeleton.len()])
    }

    pub fn get(&self, joint: JointId) -> Option<Quat> {
        self.0[joint.index()]
    }

    pub fn set(&mut self, joint: JointId, turn: Quat) {
        self.0[joint.index()] = Some(turn);
    }
}
