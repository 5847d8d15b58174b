//! A moment of animation on the neutral body, with all that must blend along with its joints.

use super::steering::Steering;
use super::tailored::Added;
use crate::Result;
use crate::body::{Character, Fingerprint, SlotId};
use crate::rig::lanes::Lanes;
use crate::rig::{JointId, LocalPose, Side};

/// Joint transforms, morph weights, and what steers each hand. It suits every body of one character.
/// Sampling and blending never allocate.
#[derive(Debug, Clone)]
pub struct Pose {
    pub(super) character: Fingerprint,
    pub(super) joints: LocalPose,
    pub(super) morphs: Vec<f32>,
    pub(super) hands: [Steering; 2],
    /// From 0 to 1: how far markup leaves each leg alone, and the root.
    pub(super) free_legs: [f32; 2],
    pub(super) free_root: f32,
    pub(super) tailored: Added,
    /// From 0 to 1: how far it is not just what one tailoring has solved.
    pub(super) untried: f32,
}

impl Pose {
    /// The character's rest pose.
    pub fn new(character: &Character) -> Self {
        Self {
            character: character.fingerprint(),
            joints: LocalPose::new(&character.skeleton().rest_pose()),
            morphs: vec![0.0; character.morph_names().len()],
            hands: Default::default(),
            free_legs: [0.0; 2],
            free_root: 0.0,
            tailored: Added::default(),
            untried: 1.0,
        }
    }

    pub fn character(&self) -> Fingerprint {
        self.character
    }

    /// Cross-fades: moves this pose toward `other` by `share`, from 0 to 1.
    pub fn blend(&mut self, other: &Self, share: f32) {
        self.character.expect(other.character);
        let share = share.clamp(0.0, 1.0);
        self.joints.blend(&other.joints, share, None);
        self.blend_beside_joints(other, share);
    }

    #[inline]
    pub(super) fn blend_beside_joints(&mut self, other: &Self, share: f32) {
        self.blend_morphs(other, share);
        self.hands.iter_mut().zip(&other.hands).for_each(|(hand, other)| hand.blend(other, share));
        self.free_legs
            .iter_mut()
            .zip(other.free_legs)
            .for_each(|(own, other)| *own += (other - *own) * share);
        self.free_root += (other.free_root - self.free_root) * share;
        self.untried =
            (self.untried + (other.untried - self.untried) * share).max(mixed(share.min(1.0 - share)));
        self.tailored.blend(&other.tailored, share);
    }

    /// Lays `other` over the joints in `mask`, by `share` from 0 to 1. A hand's markup goes with the hand,
    /// and morph weights go with the head.
    pub fn layer(&mut self, other: &Self, share: f32, mask: &Mask) {
        self.character.expect(other.character);
        self.character.expect(mask.character.fingerprint());
        let share = share.clamp(0.0, 1.0);
        self.joints.blend(&other.joints, share, Some(&mask.weights));
        self.untried = self.untried.max(mixed(share));
        let rig = mask.character.humanoid();
        let share_of =
            |joint: Option<JointId>| share * joint.map_or(1.0, |joint| Lanes::of(&mask.weights, joint));
        self.blend_morphs(other, share_of(rig.map(|rig| rig.head)));
        let Some(rig) = rig else { return };
        for side in Side::BOTH {
            self.hands[side.index()]
                .blend(&other.hands[side.index()], share_of(Some(rig.arm(side).limb.end)));
        }
        for ((own, other), leg) in self.free_legs.iter_mut().zip(other.free_legs).zip(&rig.legs) {
            *own += (other - *own) * share_of(Some(leg.end));
        }
        self.free_root += (other.free_root - self.free_root) * share_of(Some(rig.hips));
        if self.tailored.is_set() || other.tailored.is_set() {
            self.tailored.to_mut().layer(&other.tailored, rig, |joint| share_of(Some(joint)));
        }
    }

    /// Adds a `share` of what `other` differs from `reference` by, to the joints in `mask` or else to all. Morph weights go
    /// with the head. Its own markup and tailoring stay.
    pub fn add(&mut self, other: &Self, reference: &Self, share: f32, mask: Option<&Mask>) {
        self.character.expect(other.character);
        self.character.expect(reference.character);
        mask.inspect(|mask| self.character.expect(mask.character.fingerprint()));
        let share = share.clamp(0.0, 1.0);
        self.joints.add(&other.joints, &reference.joints, share, mask.map(|mask| &mask.weights[..]));
        self.untried = self.untried.max(mixed(share));
        let of_head = |mask: &Mask| Some(Lanes::of(&mask.weights, mask.character.humanoid()?.head));
        let share = share * mask.and_then(of_head).unwrap_or(1.0);
        for (own, (other, reference)) in
            self.morphs.iter_mut().zip(other.morphs.iter().zip(&reference.morphs))
        {
            *own += (other - reference) * share;
        }
    }

    /// A `share` of tailoring has been laid over it, whose arms take over from the markup.
    #[inline]
    pub(super) fn give_way_to_tailoring(&mut self, share: f32) {
        self.untried = 1.0 - share;
        self.hands.iter_mut().for_each(|hand| hand.give_way_to_tailoring(share));
    }

    /// Whether markup gives either hand anything to follow on its own body.
    #[inline]
    pub(super) fn is_steered(&self) -> bool {
        !self.hands.iter().all(Steering::is_idle)
    }

    #[inline]
    pub(super) fn slots(&self) -> impl Iterator<Item = SlotId> {
        self.hands.iter().flat_map(Steering::slots).map(|entry| entry.0)
    }

    #[inline]
    fn blend_morphs(&mut self, other: &Self, share: f32) {
        self.morphs
            .iter_mut()
            .zip(&other.morphs)
            .for_each(|(weight, other)| *weight += (other - *weight) * share);
    }
}

/// How untried a pose is that has this `share` of another.
#[inline]
fn mixed(share: f32) -> f32 {
    (20.0 * share).min(1.0)
}

/// How much of a layer each joint of one character takes.
#[derive(Debug, Clone)]
pub struct Mask {
    character: Character,
    weights: Vec<Lanes>,
}

impl Mask {
    /// A mask that takes nothing.
    pub fn new(character: &Character) -> Self {
        Self { character: character.clone(), weights: Lanes::pack(&vec![0.0; character.skeleton().len()]) }
    }

    /// Gives a weight from 0 to 1 to a joint and all that hang from it. The joint is named as in the
    /// character's file, or by its VRM role, such as `leftShoulder`.
    pub fn with(mut self, joint: &str, weight: f32) -> Result<Self> {
        let (skeleton, top) = (self.character.skeleton(), self.character.joint(joint)?);
        let weight = |id| {
            if skeleton.is_under(id, top) { weight.clamp(0.0, 1.0) } else { Lanes::of(&self.weights, id) }
        };
        self.weights = Lanes::pack(&skeleton.ids().map(weight).collect::<Vec<_>>());
        Ok(self)
    }
}
