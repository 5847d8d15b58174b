//! Chains of bones of a fixed length, each of which follows the one above it and never pulls back.

mod step;

use std::ops::Range;

use glam::Vec3A;

pub(super) use self::step::StrandState;
use super::capsule::Capsule;
use super::outfit::Dressed;
use crate::body::{Body, Response};
use crate::rig::{JointId, Part, Segment};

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
    /// Its share of the [contacts](Strands::contacts).
    pub contacts: Range<usize>,
}

/// Those on the character's own joints come first.
#[derive(Debug, Default)]
pub(super) struct Strands {
    pub bones: Vec<Bone>,
    own: usize,
    capsules: Vec<Capsule>,
    /// Each capsule that a bone meets, and the metres that it keeps from that.
    contacts: Vec<(usize, f32)>,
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
            contacts: {
                let first = self.contacts.len();
                self.contacts.extend(spring.colliders.iter().map(|&it| (it, spring.response.radius)));
                first..self.contacts.len()
            },
        }));
        self.own = self.bones.len();
    }

    /// Gives each bone the parts of the body that it can reach. It may stay as deep in one as it rests.
    pub fn add_colliders(&mut self, dressed: &Dressed) {
        if self.bones.is_empty() {
            return;
        }
        let legs = [Segment::Upper, Segment::Lower].into_iter().filter_map(|it| dressed.legs(it)).flatten();
        let parts: Vec<Capsule> = dressed
            .trunk()
            .into_iter()
            .chain(dressed.head())
            .chain(dressed.upper_arms())
            .chain(legs)
            .collect();
        let named = std::mem::take(&mut self.contacts);
        // Only those that some bone meets are kept, as each is posed in every frame.
        let mut numbers = vec![None; parts.len()];
        // The pivot of each bone's first, and the length from there to its own tail.
        let mut spans: Vec<(Vec3A, f32)> = Vec::new();
        for bone in &mut self.bones {
            let (top, above) = bone.above.map_or((bone.ends[0], 0.0), |above| spans[above]);
            let reach = above + bone.ends[0].distance(bone.ends[1]);
            spans.push((top, reach));
            let (part, first) = (dressed.rig.part(bone.joint), self.contacts.len());
            self.contacts.extend(&named[bone.contacts.clone()]);
            for (number, capsule) in numbers.iter_mut().zip(&parts) {
                let own = dressed.rig.part(capsule.joint);
                // Parts move against each other, and limbs further than the trunk and the head.
                let leeway = capsule.radii[0] * if matches!(own, Part::Leg(..)) { 3.0 } else { 0.5 };
                if capsule.gap(top) < reach + leeway && !(part == own && matches!(own, Part::Arm(..))) {
                    let number = *number.get_or_insert_with(|| {
                        self.capsules.push(*capsule);
                        self.capsules.len() - 1
                    });
                    self.contacts.push((number, bone.response.radius.min(capsule.gap(bone.ends[1]))));
                }
            }
            bone.contacts = first..self.contacts.len();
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
