//! Things that a character holds, which are no part of its hands.

use super::Mesh;
use crate::rig::{Humanoid, JointId, Part, Segment};

/// For each mesh, whether it is a prop: one joint of a hand carries all of it, and that hand has a skin of its
/// own. A robot's hand, which is all rigid pieces, is therefore none.
pub(crate) fn props<'a>(meshes: impl Iterator<Item = &'a Mesh> + Clone, rig: &Humanoid) -> Vec<bool> {
    let only_joint = |mesh: &Mesh| -> Option<JointId> {
        let joint = mesh.influences.first()?.owner();
        mesh.influences
            .iter()
            .all(|influence| influence.owner() == joint && influence.weights[1] == 0.0)
            .then_some(joint)
    };
    let has_skin = |hand: Part| {
        let mut skins = meshes.clone().filter(|mesh| only_joint(mesh).is_none());
        skins.any(|mesh| mesh.influences.iter().any(|influence| rig.part(influence.owner()) == hand))
    };
    let is_prop = |mesh| {
        only_joint(mesh)
            .map(|joint| rig.part(joint))
            .is_some_and(|part| matches!(part, Part::Arm(_, Segment::End)) && has_skin(part))
    };
    meshes.clone().map(is_prop).collect()
}
