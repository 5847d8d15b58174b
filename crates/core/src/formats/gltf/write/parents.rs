//! Joints that were hung anew to be played go back on the parents that their file gave them.

use std::sync::Arc;

use crate::body::Origin;
use crate::motion::Clip;
use crate::rig::{Joint, JointId, Skeleton, Transform, rehang};

/// Joints keep the numbers that they have in the skeleton that is played, so a parent may come after its child.
pub(super) struct FileParents {
    pub joints: Vec<Joint>,
    /// The same joints in an order of their own, and each one's number.
    restored: Option<(Arc<Skeleton>, Vec<Option<JointId>>)>,
}

impl FileParents {
    pub fn new(played: &Skeleton, origin: &Origin) -> Self {
        let mut joints = played.joints().to_vec();
        // One more joint stands for the scene, from which the file's roots hang.
        let scene = JointId(joints.len() as u16);
        let moves: Vec<_> =
            origin.parents.iter().map(|&(joint, parent)| (joint, parent.unwrap_or(scene))).collect();
        let spare = Joint { name: "scene".to_owned(), parent: None, rest: Transform::IDENTITY };
        let widened = origin.parents.iter().any(|(_, parent)| parent.is_none());
        let widened = widened.then(|| Skeleton::new([&joints[..], &[spare]].concat()).ok());
        let skeleton = widened.as_ref().map_or(Some(played), Option::as_ref);
        let restored = skeleton.and_then(|skeleton| rehang(skeleton, &moves)).map(|restored| {
            let numbers: Vec<_> =
                restored.originals.iter().map(|&own| (own != scene).then_some(own)).collect();
            for (joint, number) in restored.skeleton.joints().iter().zip(&numbers) {
                let parent = joint.parent.and_then(|parent| numbers[parent.index()]);
                number.inspect(|number| joints[number.index()] = Joint { parent, ..joint.clone() });
            }
            (Arc::new(restored.skeleton), numbers)
        });
        Self { joints, restored }
    }

    /// Makes each joint's curves relative to its parent here.
    pub fn restore(&self, clip: &mut Clip) {
        let Some((skeleton, numbers)) = &self.restored else { return };
        let moved = clip.transferred(Arc::clone(skeleton), numbers);
        for (curves, number) in moved.joints.into_iter().zip(numbers) {
            number.inspect(|number| clip.joints[number.index()] = curves);
        }
    }
}
