//! A pose on one body, corrected and in model space: what is drawn, and what is baked.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::limbs::{ARM, Aim, Goal, PosedBody, SolvedLimb, turn_limbs};
use super::live::{Earlier, Room};
use super::steering::Steering;
use super::tailored::Tailored;
use super::{Pose, wide_ik};
use crate::body::{Body, Character, Fingerprint, SlotId};
use crate::rig::lanes::{MatrixBlock, below, combine};
use crate::rig::{Humanoid, JointId, LocalPose, Side, Transform, rotation_in};

/// The result of a [`Pose`] on a [`Body`], with the room to work it out. One frame serves any body of its
/// character, and solving it never allocates.
#[derive(Debug, Clone)]
pub struct Frame {
    pub(super) character: Fingerprint,
    pub(super) local: LocalPose,
    matrices: Vec<MatrixBlock>,
    pub(super) model: Vec<Affine3A>,
    /// Where the joints that carry slots are on the neutral body. Only set when something needs it.
    pub(super) neutral: Vec<Vec3A>,
    pub(super) morphs: Vec<f32>,
    pub(super) room: Room,
}

impl Frame {
    /// A frame that holds the neutral body at rest.
    pub fn new(character: &Character) -> Self {
        let skeleton = character.skeleton();
        let local = LocalPose::new(&skeleton.rest_pose());
        Self {
            character: character.fingerprint(),
            matrices: vec![MatrixBlock::default(); local.blocks().len()],
            local,
            model: skeleton.rest_model().to_vec(),
            neutral: vec![Vec3A::ZERO; skeleton.len()],
            morphs: vec![0.0; character.morph_names().len()],
            room: Room::new(skeleton),
        }
    }

    pub fn character(&self) -> Fingerprint {
        self.character
    }

    #[inline(always)]
    pub(super) fn expect(&self, body: &Body, pose: &Pose) {
        self.character.expect(body.character().fingerprint());
        self.character.expect(pose.character);
    }

    /// Puts a pose on a body. Hands follow their slots, or the whole body its tailoring if the pose was sampled with
    /// it, and feet stay where they were planted.
    pub fn solve(&mut self, body: &Body, pose: &Pose) {
        body.prefetch_bones();
        body.prefetch_slots(pose.slots());
        dispatch!(Level::new(), simd => self.solve_with(simd, body, pose));
        self.constrain(body);
    }

    /// Puts a pose on a body by copying its rotations: the correction `off`.
    pub fn solve_uncorrected(&mut self, body: &Body, pose: &Pose) {
        dispatch!(Level::new(), simd => {
            self.shape(simd, body, pose);
            self.finish(simd, body.character().skeleton().links());
        });
        self.constrain(body);
    }

    /// The same with what the pose has of tailoring, by which a scene keeps it in its world.
    pub(super) fn solve_placed(&mut self, body: &Body, pose: &Pose) {
        dispatch!(Level::new(), simd => {
            self.shape(simd, body, pose);
            body.character().humanoid().map(|rig| self.add_tailoring(rig, &pose.tailored));
            self.finish(simd, body.character().skeleton().links());
        });
        self.constrain(body);
    }

    /// Turns and shifts the joints of a solved frame further.
    pub(super) fn add(&mut self, body: &Body, further: &Tailored) {
        let Some(rig) = body.character().humanoid() else { return };
        dispatch!(Level::new(), simd => {
            self.add_tailoring(rig, further);
            self.finish(simd, body.character().skeleton().links());
        });
        self.constrain(body);
    }

    /// Puts a pose on the neutral body as far as its wrists, its ankles and its head, in the room of `live`.
    pub(super) fn pose_neutral(&mut self, rig: &Humanoid, pose: &Pose) {
        posed(&pose.joints, &rig.before_limbs, &mut self.matrices, &mut self.room.keyed);
    }

    /// The same for the pose that is a `share` of the way from an `earlier` one, and for this frame as it then was.
    pub(super) fn pose_between(
        &mut self,
        body: &Body,
        rig: &Humanoid,
        earlier: &[Earlier; 2],
        pose: &Pose,
        share: f32,
    ) {
        let Room { keyed, between, model, .. } = &mut self.room;
        earlier[0].toward(rig, &pose.joints, share, between);
        posed(between, &rig.before_limbs, &mut self.matrices, keyed);
        earlier[1].toward(rig, &self.local, share, between);
        posed(between, body.character().skeleton().links(), &mut self.matrices, model);
    }

    /// After [`Frame::solve`], moves the hands whose markup names a slot of a partner or an object.
    /// `shift` gets the owner's and the slot's names. It answers with how far that slot now is from where
    /// the clip was made for it, in this body's model space, or with `None` to leave the hand alone.
    /// For a partner, that is its [`Frame::slot_shift`].
    pub fn follow(
        &mut self,
        body: &Body,
        pose: &Pose,
        mut shift: impl FnMut(&str, &str) -> Option<[f32; 3]>,
    ) {
        self.expect(body, pose);
        let Some(rig) = body.character().humanoid() else { return };
        for side in Side::BOTH.into_iter().filter(|side| pose.hands[side.index()].has_foreign()) {
            let posed = self.posed(body, rig);
            let (now, mut total, mut sum) = (posed.unsteered(side), 0.0, Vec3A::ZERO);
            for (foreign, weight) in pose.hands[side.index()].foreign.iter().flatten() {
                if let Some(shift) = shift(&foreign.of, &foreign.slot) {
                    total += weight;
                    sum += (neutral_palm(pose, body, rig, side) + Vec3A::from(shift) - now.palm) * *weight;
                }
            }
            self.move_palm(body, rig, side, sum / f32::max(total, 1.0));
        }
    }

    /// Bends an arm so that its palm goes this much further, in model space.
    pub(super) fn move_palm(&mut self, body: &Body, rig: &Humanoid, side: Side, by: Vec3A) {
        let posed = self.posed(body, rig);
        let now = posed.unsteered(side);
        let (arm, aim) = (rig.arm(side), posed.arm(side, Goal { palm: now.palm + by, ..now }));
        if aim.share > 0.0 {
            let turns = SolvedLimb::new(&arm.limb, aim, ARM, &self.model).turns(&arm.limb, &self.model);
            self.turn_arm(body, rig, side, turns);
        }
    }

    /// Turns a whole arm about its shoulder, by a rotation of model space.
    pub(super) fn swing_arm(&mut self, body: &Body, rig: &Humanoid, side: Side, by: Quat) {
        let turn = rotation_in(&self.model[rig.arm(side).limb.upper.index()].matrix3, by);
        self.turn_arm(body, rig, side, [turn, Quat::IDENTITY, Quat::IDENTITY]);
    }

    /// Turns a hand by a rotation of model space. The forearm takes half of its roll.
    pub(super) fn turn_hand(&mut self, body: &Body, rig: &Humanoid, side: Side, by: Quat) {
        let (limb, by) = (&rig.arm(side).limb, by * 1.0_f32.copysign(by.w));
        let chain = limb.chain(&self.model);
        let along = Vec3::from(chain.end - chain.middle).normalize_or_zero();
        let roll = Quat::from_scaled_axis(along * by.xyz().dot(along).atan2(by.w));
        let inside = |joint: JointId, turn| rotation_in(&self.model[joint.index()].matrix3, turn);
        let turns = [Quat::IDENTITY, inside(limb.lower, roll), inside(limb.end, roll.conjugate() * by)];
        self.turn_arm(body, rig, side, turns);
    }

    fn turn_arm(&mut self, body: &Body, rig: &Humanoid, side: Side, turns: [Quat; 3]) {
        rig.arm(side).turn(turns, |joint, by| self.local.turn(joint, by));
        self.repose(body);
    }

    /// Works model space out anew, once joints have been turned.
    pub(super) fn repose(&mut self, body: &Body) {
        dispatch!(Level::new(), simd => self.finish(simd, body.character().skeleton().links()));
        self.constrain(body);
    }

    /// Where a slot is, in model space; `None` if the body has none of this name.
    pub fn slot(&self, body: &Body, name: &str) -> Option<[f32; 3]> {
        self.character.expect(body.character().fingerprint());
        Some(self.slot_position(body, body.character().find_slot(name)?).into())
    }

    /// How far a slot is from where `pose` puts it on the neutral body, in model space.
    pub fn slot_shift(&self, body: &Body, pose: &Pose, name: &str) -> Option<[f32; 3]> {
        self.expect(body, pose);
        let (character, id) = (body.character(), body.character().find_slot(name)?);
        let joint = |joint: usize| pose.joints.in_model(character.skeleton(), JointId(joint as u16));
        let neutral = character.neutral_slots()[id.index()].posed(&character.slots()[id.index()], joint);
        Some((self.slot_position(body, id) - Vec3::from(neutral)).into())
    }

    /// Each joint in model space, as the columns of a 4×4 matrix, in the order of the character's joints.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = [[f32; 4]; 4]> {
        self.model.iter().map(|&joint| glam::Mat4::from(joint).to_cols_array_2d())
    }

    /// Each joint's translation, rotation (x, y, z, w) and scale relative to its parent, in the same order.
    pub fn local_joints(&self) -> impl ExactSizeIterator<Item = ([f32; 3], [f32; 4], [f32; 3])> {
        self.locals().map(|local| (local.translation.into(), local.rotation.into(), local.scale.into()))
    }

    #[inline]
    pub fn locals(&self) -> impl ExactSizeIterator<Item = Transform> {
        (0..self.model.len()).map(|joint| self.local.get(JointId(joint as u16)))
    }

    /// The weights of the character's morph targets, in their order.
    pub fn morph_weights(&self) -> &[f32] {
        &self.morphs
    }

    pub fn model(&self) -> &[Affine3A] {
        &self.model
    }

    /// The matrices that skin the body's meshes.
    pub fn palette(&self, body: &Body) -> impl Iterator<Item = Affine3A> {
        self.character.expect(body.character().fingerprint());
        self.model.iter().zip(body.inverse_binds()).map(|(&joint, &bind)| joint * bind)
    }

    pub fn slot_position(&self, body: &Body, id: SlotId) -> Vec3 {
        body.slots()[id.index()]
            .posed(&body.character().slots()[id.index()], |joint| self.model[joint])
            .into()
    }

    /// Comes last, so that helper joints follow the corrected limbs.
    #[inline]
    pub(super) fn constrain(&mut self, body: &Body) {
        body.character().data().constraints.apply(&mut self.model, |joint, by| self.local.turn(joint, by));
    }

    #[inline(always)]
    fn solve_with<S: Simd>(&mut self, simd: S, body: &Body, pose: &Pose) {
        self.shape(simd, body, pose);
        let left_to_pose = match body.character().humanoid() {
            Some(rig) if self.correct(simd, body, rig, pose) => &rig.after_limbs,
            _ => body.character().skeleton().links(),
        };
        self.finish(simd, left_to_pose);
    }

    #[inline(always)]
    pub(super) fn shape<S: Simd>(&mut self, simd: S, body: &Body, pose: &Pose) {
        self.expect(body, pose);
        body.proportions().apply(simd, &pose.joints, &mut self.local);
        let weights = pose.morphs.iter().zip(body.morph_gains());
        self.morphs.iter_mut().zip(weights).for_each(|(own, (weight, gain))| *own = weight * gain);
    }

    /// Turns the local pose. Returns whether the trunk and the head already stand right in model space.
    #[inline(always)]
    fn correct<S: Simd>(&mut self, simd: S, body: &Body, rig: &Humanoid, pose: &Pose) -> bool {
        let steered = pose.is_steered();
        if steered || body.proportions().needs_footing() {
            self.local.to_matrices(simd, &mut self.matrices);
            let (model, neutral) = (&mut self.model[..], &mut self.neutral[..]);
            for &(joint, parent) in if steered { &rig.before_limbs } else { &rig.down_to_ankles } {
                let (above, origin) = parent.map_or((Affine3A::IDENTITY, Vec3A::ZERO), |parent| {
                    (model[parent.index()], neutral[parent.index()])
                });
                model[joint.index()] = below(simd, &above, joint, &self.matrices);
                neutral[joint.index()] =
                    origin + combine(simd, &above.matrix3, pose.joints.translation(joint));
            }
            let aims = self.aims(body, rig, pose);
            let limbs = [&rig.legs[0], &rig.legs[1], &rig.arms[0].limb, &rig.arms[1].limb];
            let turns = wide_ik::solve_four(simd, limbs, &aims, &self.model);
            turn_limbs(rig, &aims, &turns, |joint, by| self.local.turn(joint, by));
        }
        !(pose.tailored.is_set() && self.add_tailoring(rig, &pose.tailored)) && steered
    }

    /// Returns whether there was any.
    #[inline(always)]
    fn add_tailoring(&mut self, rig: &Humanoid, tailored: &Tailored) -> bool {
        let mut is_moved = tailored.shift != Vec3A::ZERO;
        if is_moved {
            self.local.shift(rig.hips, tailored.shift.into());
        }
        tailored.apply(rig, |joint, by: Quat| {
            is_moved = true;
            self.local.turn(joint, by);
        });
        is_moved
    }

    /// Where the legs and then the arms belong, once the joints that bear on them are in model space.
    #[inline(always)]
    pub(super) fn aims(&self, body: &Body, rig: &Humanoid, pose: &Pose) -> [Aim; 4] {
        // While tailoring fades in, the arm's rotations go from those of `slots` to those of `full`.
        let is_fading = pose.is_steered() && pose.hands.iter().any(|hand| hand.tailored > 0.0);
        let whole = is_fading.then(|| pose.hands.each_ref().map(Steering::without_tailoring));
        let mut aims = self
            .posed(body, rig)
            .aims(pose.is_steered().then_some(whole.as_ref().unwrap_or(&pose.hands)), pose.free_legs);
        aims[2].share *= 1.0 - pose.hands[0].tailored;
        aims[3].share *= 1.0 - pose.hands[1].tailored;
        aims
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, links: &[(JointId, Option<JointId>)]) {
        self.local.to_matrices(simd, &mut self.matrices);
        place(simd, links, &self.matrices, &mut self.model);
    }

    #[inline(always)]
    fn posed<'a>(&'a self, body: &'a Body, rig: &'a Humanoid) -> PosedBody<'a> {
        PosedBody { body, rig, model: &self.model, neutral: &self.neutral }
    }
}

#[inline(always)]
fn place<S: Simd>(
    simd: S,
    links: &[(JointId, Option<JointId>)],
    matrices: &[MatrixBlock],
    model: &mut [Affine3A],
) {
    for &(id, parent) in links {
        let above = parent.map_or(&Affine3A::IDENTITY, |parent| &model[parent.index()]);
        model[id.index()] = below(simd, above, id, matrices);
    }
}

/// Puts some joints of a pose into model space.
fn posed(
    pose: &LocalPose,
    links: &[(JointId, Option<JointId>)],
    matrices: &mut [MatrixBlock],
    model: &mut [Affine3A],
) {
    dispatch!(Level::new(), simd => {
        pose.to_matrices(simd, matrices);
        place(simd, links, matrices, model);
    });
}

/// Where a pose puts the palm on the neutral body.
fn neutral_palm(pose: &Pose, body: &Body, rig: &Humanoid, side: Side) -> Vec3A {
    let arm = rig.arm(side);
    pose.joints.in_model(body.character().skeleton(), arm.limb.end).transform_point3a(arm.palm)
}
