//! The joints that retargeting looks at. Hair, cloth and a face may have hundreds more, which would cost as much on
//! every frame.

use crate::rig::{Joint, JointId, Role, Side, Skeleton, Transform, twist_joints};

pub(super) struct Essential {
    pub skeleton: Skeleton,
    /// For each of its joints, the whole skeleton's.
    pub originals: Vec<JointId>,
}

impl Essential {
    /// Those with a role, twist joints, the tips that show where a head, foot or finger points, and all above them.
    pub fn of(whole: &Skeleton) -> Option<Self> {
        const MOST_TIPS: usize = 8;
        let mut wanted: Vec<JointId> = whole.roles().iter().map(|(_, joint)| joint).collect();
        for (role, joint) in whole.roles().iter() {
            if matches!(role, Role::Head | Role::Foot(_) | Role::Toes(_) | Role::Hand(_) | Role::Finger(..)) {
                wanted.extend(whole.children(joint).take(MOST_TIPS));
            }
        }
        let limbs = Side::BOTH.into_iter().flat_map(|side| [Role::arm(side), Role::leg(side)]);
        for [top, middle, end] in limbs.filter_map(|roles| whole.limb(roles)) {
            wanted.extend(twist_joints(whole, top, end).chain(twist_joints(whole, middle, end)));
        }
        let mut originals: Vec<JointId> = wanted.into_iter().flat_map(|joint| whole.lineage(joint)).collect();
        originals.sort();
        originals.dedup();
        let kept = |joint: JointId| Some(JointId(originals.binary_search(&joint).ok()? as u16));
        let joint =
            |&own: &JointId| Joint { parent: whole.parent(own).and_then(kept), ..whole.joint(own).clone() };
        let roles = whole.roles().iter().filter_map(|(role, joint)| Some((role, kept(joint)?))).collect();
        let skeleton = Skeleton::new(originals.iter().map(joint).collect()).ok()?.with_roles(roles);
        Some(Self { skeleton, originals })
    }

    /// Its part of a pose of the whole skeleton.
    pub fn part(&self, pose: &[Transform]) -> Vec<Transform> {
        self.originals.iter().map(|joint| pose[joint.index()]).collect()
    }

    /// `whole` with the `values` of its joints put in their places.
    pub fn put<T>(&self, values: Vec<T>, mut whole: Vec<T>) -> Vec<T> {
        self.originals.iter().zip(values).for_each(|(joint, value)| whole[joint.index()] = value);
        whole
    }
}
