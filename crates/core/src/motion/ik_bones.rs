//! Unreal's `ik_foot_l`, `ik_hand_gun` and their like. They carry no skin, but the engine pulls each limb to its own, so
//! one that stayed behind would undo the clip.

use glam::Affine3A;

use super::{Clip, Curve, continuous};
use crate::rig::{JointId, Role, Side, Skeleton, Transform};

impl Clip {
    /// Keys each such bone on its hand or foot. It lies on it as it does in `keyed`, a clip on the same joints, or else
    /// at its very place.
    pub(crate) fn move_ik_bones(&mut self, keyed: Option<&Self>) {
        let bones = ik_bones(&self.skeleton);
        if bones.is_empty() {
            return;
        }
        let (skeleton, times) = (&self.skeleton, self.frame_times());
        let mut keys = vec![Vec::with_capacity(times.len()); bones.len()];
        for &time in times.iter() {
            let mut pose = self.pose_at(time);
            let was = keyed.map(|keyed| keyed.skeleton.to_model(&keyed.pose_at(time)));
            // Parents come first, as one may carry another.
            for (&(bone, end), keys) in bones.iter().zip(&mut keys) {
                let in_model = |joint: JointId| {
                    let lineage = skeleton.lineage(joint).map(|joint| pose[joint.index()].to_affine());
                    lineage.fold(Affine3A::IDENTITY, |below, local| local * below)
                };
                let model = was.as_deref().unwrap_or(skeleton.rest_model());
                let mut on_limb = model[end.index()].inverse() * model[bone.index()];
                on_limb.translation *= f32::from(u8::from(was.is_some()));
                let above = skeleton.parent(bone).map_or(Affine3A::IDENTITY, in_model);
                let local = Transform::from_affine(above.inverse() * in_model(end) * on_limb);
                if local.is_finite() {
                    pose[bone.index()] = Transform { scale: pose[bone.index()].scale, ..local };
                }
                keys.push(pose[bone.index()]);
            }
        }
        for (&(bone, _), keys) in bones.iter().zip(keys) {
            let curves = &mut self.joints[bone.index()];
            curves.translation =
                Some(Curve::linear(&times, keys.iter().map(|key| key.translation).collect()));
            curves.rotation = Some(Curve::linear(&times, continuous(keys.iter().map(|key| key.rotation))));
        }
    }
}

/// Each with the hand or foot that it stands for.
fn ik_bones(skeleton: &Skeleton) -> Vec<(JointId, JointId)> {
    let limb = |bone: JointId| {
        let role = match &*skeleton.joint(bone).name.rsplit([':', '|']).next()?.to_lowercase() {
            "ik_foot_l" => Role::Foot(Side::Left),
            "ik_foot_r" => Role::Foot(Side::Right),
            "ik_hand_l" => Role::Hand(Side::Left),
            "ik_hand_r" | "ik_hand_gun" => Role::Hand(Side::Right),
            _ => return None,
        };
        let carries_the_body = skeleton.roles().iter().any(|(_, joint)| skeleton.is_under(joint, bone));
        Some((bone, skeleton.role(role).filter(|_| !carries_the_body)?))
    };
    skeleton.ids().filter_map(limb).collect()
}
