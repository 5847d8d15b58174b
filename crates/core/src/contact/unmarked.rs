//! Poses that another animation system made, and matrices for another renderer.

use glam::{Affine3A, Quat, Vec3A};

use super::steering::Steering;
use super::{Frame, Pose};
use crate::body::{Body, Character, SlotId};
use crate::rig::{Part, Side, Transform};

impl Pose {
    /// Replaces the joints with a pose of the *neutral* body: each one's translation, rotation (x, y, z, w) and
    /// scale relative to its parent, in the order of [`Character::joint_names`]. It does not allocate.
    pub fn set_joints(
        &mut self,
        character: &Character,
        joints: impl IntoIterator<Item = ([f32; 3], [f32; 4], [f32; 3])>,
    ) {
        let local = |(translation, rotation, scale): ([f32; 3], _, [f32; 3])| Transform {
            translation: translation.into(),
            rotation: Quat::from_array(rotation),
            scale: scale.into(),
        };
        self.set_locals(character, joints.into_iter().map(local));
    }

    pub(crate) fn set_locals(&mut self, character: &Character, mut joints: impl Iterator<Item = Transform>) {
        self.character.expect(character.fingerprint());
        let count = character.skeleton().len();
        for joint in character.skeleton().ids() {
            let Some(local) = joints.next() else { panic!("the character has {count} joints") };
            let rotation = Quat::from_vec4(glam::Vec4::from(local.rotation).normalize_or(glam::Vec4::W));
            self.joints.set(joint, Transform { rotation, ..local });
        }
        self.untried = 1.0;
        assert!(joints.next().is_none(), "the character has {count} joints");
    }
}

impl Frame {
    /// Like [`Frame::solve`], for a pose without markup: each hand follows the slots that it is nearest to on the
    /// neutral body, which replace any markup and tailoring in `pose`. It keeps nothing from frame to frame, and
    /// the result changes smoothly with the pose. This is the correction `slots`.
    pub fn solve_unmarked(&mut self, body: &Body, pose: &mut Pose) {
        self.expect(body, pose);
        let character = body.character();
        if let Some(rig) = character.humanoid() {
            // Solving overwrites the model, so it can hold the neutral body's meanwhile.
            let model = &mut self.model[..];
            for &(joint, parent) in character.skeleton().links() {
                let above = parent.map_or(Affine3A::IDENTITY, |parent| model[parent.index()]);
                model[joint.index()] = above * pose.joints.get(joint).to_affine();
            }
            for side in Side::BOTH {
                let palm = model[rig.arm(side).limb.end.index()].transform_point3a(rig.arm(side).palm);
                pose.hands[side.index()] = nearest_slots(character, model, side, palm);
            }
            pose.tailored.clear();
        }
        self.solve(body, pose);
    }
}

/// A hand follows the body and the other arm independently, as in proposed markup.
fn nearest_slots(character: &Character, model: &[Affine3A], side: Side, palm: Vec3A) -> Steering {
    let (mut on_body, mut on_arm) = (Nearest::<6>::new(), Nearest::<4>::new());
    for ((id, slot), placed) in (0..).map(SlotId).zip(character.slots()).zip(character.neutral_slots()) {
        let distance = placed.posed(slot, |joint| model[joint]).distance(palm);
        match slot.part {
            Part::Arm(owner, _) if owner == side => {}
            Part::Arm(..) => on_arm.offer(id, distance),
            _ => on_body.offer(id, distance),
        }
    }
    let mut steering = Steering::default();
    for (id, distance, weight) in on_body.weights().chain(on_arm.weights()) {
        let slot = &character.slots()[id.index()];
        if distance < slot.zone {
            steering.add_slot(id, weight);
            steering.follows_other_arm |= matches!(slot.part, Part::Arm(..));
        }
    }
    steering
}

/// The `N` nearest slots so far, nearest first.
struct Nearest<const N: usize>([(SlotId, f32); N]);

impl<const N: usize> Nearest<N> {
    /// Metres; beyond any zone.
    const FAR: f32 = 100.0;

    fn new() -> Self {
        Self([(SlotId(0), Self::FAR); N])
    }

    fn offer(&mut self, slot: SlotId, distance: f32) {
        if let Some(place) = self.0.iter().position(|&(_, other)| distance < other) {
            self.0[place..].rotate_right(1);
            self.0[place] = (slot, distance);
        }
    }

    /// Each slot, its distance and its weight. They sum to 1 and the last weighs nothing, so a slot joins or
    /// leaves without a jump.
    fn weights(&self) -> impl Iterator<Item = (SlotId, f32, f32)> {
        let lead = |distance: f32| (self.0[N - 1].1 - distance).powi(2);
        let total = self.0.iter().map(|&(_, distance)| lead(distance)).sum::<f32>().max(1e-12);
        self.0.iter().map(move |&(slot, distance)| (slot, distance, lead(distance) / total))
    }
}
