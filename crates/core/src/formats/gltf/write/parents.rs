//! Joints that were hung anew to be played go back on the parents that their file gave them.

use std::sync::Arc;

use crate::body::Origin;
use crate::motion::Clip;
use crate::rig::{Joint, JointId, Skeleton, rehang};

/// Joints keep the numbers that they have in the skeleton that is played, so a parent may come after its child.
pub(super) struct FileParents {
    pub joints: Vec<Joint>,
    /// The same joints in an order of their own, and each one's number.
    restored: Option<(Arc<Skeleton>, Vec<Option<JointId>>)>,
}

impl FileParents {
    pub fn new(played: &Skeleton, origin: &Origin) -> Self {
        let mut joints = played.joints().to_vec();
        let restored = rehang(played, &origin.parents).map(|restored| {
            for (joint, number) in restored.skeleton.joints().iter().zip(&restored.originals) {
                let parent = joint.parent.map(|parent| restored.originals[parent.index()]);
                joints[number.index()] = Joint { parent, ..joint.clone() };
            }
            (Arc::new(restored.skeleton), restored.originals.into_iter().map(Some).collect())
        });
        Self { joints, restored }
    }

    /// Makes each joint's curves relative to its parent here.
    pub fn restore(&self, clip: &mut Clip) {
        let Some((skeleton, numbers)) = &self.restored else { return };
        let moved = clip.transferred(Arc::clone(skeleton), numbers);
        for (curves, number) in moved.joints.into_iter().zip(numbers.iter().flatten()) {
            clip.joints[number.index()] = curves;
        }
    }
}
