//! Things that a character holds, which are no part of its hands.

use super::{Body, Mesh, ShapedMesh};
use crate::rig::{Humanoid, JointId, Part, Segment, Side, Skeleton};

impl Body {
    /// Its meshes without the props: all that a hand is, or may meet.
    pub(crate) fn solid_meshes(&self, rig: &Humanoid) -> Vec<ShapedMesh> {
        self.meshes_held_by(rig, None)
    }

    /// What one hand holds.
    pub(crate) fn props(&self, side: Side) -> Vec<ShapedMesh> {
        let own = self.character().data().meshes.iter().map(|mesh| &**mesh);
        // Shaping the meshes takes a while, and few characters hold anything.
        let rig = self.humanoid().filter(|rig| props(own, self.character().skeleton(), rig).contains(&true));
        rig.map_or(Vec::new(), |rig| self.meshes_held_by(rig, Some(side)))
    }

    fn meshes_held_by(&self, rig: &Humanoid, hand: Option<Side>) -> Vec<ShapedMesh> {
        let meshes = self.meshes();
        let is_prop = props(meshes.iter().map(|shaped| &*shaped.mesh), self.character().skeleton(), rig);
        let is_wanted = |(shaped, is_prop): &(ShapedMesh, bool)| match hand {
            Some(side) => {
                *is_prop && rig.part(shaped.mesh.influences[0].owner()) == Part::Arm(side, Segment::End)
            }
            None => !is_prop,
        };
        meshes.into_iter().zip(is_prop).filter(is_wanted).map(|(shaped, _)| shaped).collect()
    }
}

/// For each mesh, whether it is a prop: one joint of a hand carries all of it, and that hand has a skin of its
/// own. A robot's hand, which is all rigid pieces, is therefore none, and nor is one that a cuff only reaches over.
pub fn props<'a>(
    meshes: impl Iterator<Item = &'a Mesh> + Clone,
    skeleton: &Skeleton,
    rig: &Humanoid,
) -> Vec<bool> {
    /// The least that a hand's skin reaches beyond the wrist, as a share of the forearm.
    const HAND: f32 = 0.2;
    let only_joint = |mesh: &Mesh| -> Option<JointId> {
        let joint = mesh.influences.first()?.owner();
        mesh.influences
            .iter()
            .all(|influence| influence.owner() == joint && influence.weights[1] == 0.0)
            .then_some(joint)
    };
    let has_skin = |side: Side| {
        let [elbow, wrist] =
            [rig.arm(side).limb.lower, rig.arm(side).limb.end].map(|joint| skeleton.position(joint));
        let skins = meshes.clone().filter(|mesh| only_joint(mesh).is_none());
        skins.flat_map(|mesh| mesh.positions.iter().zip(&mesh.influences)).any(|(at, influence)| {
            rig.part(influence.owner()) == Part::Arm(side, Segment::End)
                && (at - wrist).dot(wrist - elbow) > HAND * wrist.distance_squared(elbow)
        })
    };
    let is_prop = |mesh| matches!(only_joint(mesh).map(|joint| rig.part(joint)), Some(Part::Arm(side, Segment::End)) if has_skin(side));
    meshes.clone().map(is_prop).collect()
}
