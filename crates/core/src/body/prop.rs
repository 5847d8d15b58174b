//! Things that a character holds, which are no part of its hands.

use super::{Body, Mesh, ShapedMesh};
use crate::rig::{Humanoid, JointId, Part, Segment};

impl Body {
    /// Its meshes without the props: all that a hand is, or may meet.
    pub(crate) fn solid_meshes(&self, rig: &Humanoid) -> Vec<ShapedMesh> {
        let mut meshes = self.meshes();
        let mut is_prop = props(meshes.iter().map(|shaped| &*shaped.mesh), rig).into_iter();
        meshes.retain(|_| is_prop.next() == Some(false));
        meshes
    }
}

/// For each mesh, whether it is a prop: one joint of a hand carries all of it, and that hand has a skin of its
/// own. A robot's hand, which is all rigid pieces, is therefore none.
pub fn props<'a>(meshes: impl Iterator<Item = &'a Mesh> + Clone, rig: &Humanoid) -> Vec<bool> {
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
