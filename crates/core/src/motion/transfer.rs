//! The same motion on a skeleton whose joints hang from other parents.

use std::sync::Arc;

use glam::Affine3A;

use super::{Clip, Curve, JointCurves, continuous};
use crate::rig::{JointId, Skeleton, Transform};

impl Clip {
    /// `sources` has, for each joint of `onto`, the clip's joint that rests in the same place. Each goes where that
    /// one goes, and keeps its keys if its parent is the same. One without a source rests on its parent.
    pub(crate) fn transferred(&self, onto: Arc<Skeleton>, sources: &[Option<JointId>]) -> Self {
        let source = |joint: JointId| sources[joint.index()];
        let mut joints: Vec<JointCurves> = (sources.iter())
            .map(|source| source.map(|source| self.joints[source.index()].clone()).unwrap_or_default())
            .collect();
        let moved = onto.ids().filter_map(|joint| {
            let (own, parent) = (source(joint)?, onto.parent(joint).and_then(source));
            (self.skeleton.parent(own) != parent).then_some((joint, own, parent))
        });
        let moved: Vec<_> = moved.collect();
        let times = self.frame_times();
        let mut keys = vec![Vec::new(); moved.len()];
        for &time in times.iter().take_while(|_| !moved.is_empty()) {
            let model = self.skeleton.to_model(&self.pose_at(time));
            for (&(joint, own, parent), keys) in moved.iter().zip(&mut keys) {
                let above = parent.map_or(Affine3A::IDENTITY, |parent| model[parent.index()]);
                let local = Transform::from_affine(above.inverse() * model[own.index()]);
                // A parent that is scaled to nothing leaves no way to tell.
                keys.push(if local.is_finite() { local } else { onto.joint(joint).rest });
            }
        }
        for (&(joint, ..), keys) in moved.iter().zip(keys) {
            let rest = onto.joint(joint).rest.scale;
            let is_scaled = keys.iter().any(|key| !key.scale.abs_diff_eq(rest, 1e-3 * rest.x.abs()));
            joints[joint.index()] = JointCurves {
                translation: Some(Curve::linear(&times, keys.iter().map(|key| key.translation).collect())),
                rotation: Some(Curve::linear(&times, continuous(keys.iter().map(|key| key.rotation)))),
                scale: is_scaled.then(|| Curve::linear(&times, keys.iter().map(|key| key.scale).collect())),
            };
        }
        Self { skeleton: onto, joints, morphs: self.morphs.clone(), ..self.without_curves() }
    }
}
