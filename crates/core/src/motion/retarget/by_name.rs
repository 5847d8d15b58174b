//! Joints paired by name: a clip on its own rig, or on one that is no humanoid.

use std::collections::HashMap;

use glam::{Affine3A, Quat, Vec3};

use super::keys::{continuous, into_parent, seen_from};
use crate::motion::{Clip, Curve, JointCurves};
use crate::rig::{JointId, Role, Skeleton};

/// For each joint of the target, its namesake in the source.
pub(super) struct JointMap<'a> {
    clip: &'a Clip,
    target: &'a Skeleton,
    sources: Vec<Option<JointId>>,
}

impl<'a> JointMap<'a> {
    /// Letter case and namespaces are ignored, and joints that share a name pair up in order.
    pub fn new(clip: &'a Clip, target: &'a Skeleton) -> Self {
        let key = |name: &str| name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
        let mut unpaired: HashMap<String, Vec<JointId>> = HashMap::new();
        for joint in clip.skeleton.ids().rev() {
            unpaired.entry(key(&clip.skeleton.joint(joint).name)).or_default().push(joint);
        }
        let sources =
            target.joints().iter().map(|joint| unpaired.get_mut(&key(&joint.name))?.pop()).collect();
        Self { clip, target, sources }
    }

    /// Pairs the joints of the back and the head by their roles. `None` unless both have a head and hips.
    pub fn of_trunk(clip: &'a Clip, target: &'a Skeleton) -> Option<Self> {
        let pair = |role| Some((clip.skeleton.role(role)?, target.role(role)?));
        pair(Role::Hips).and(pair(Role::Head))?;
        let mut sources = vec![None; target.len()];
        Role::Head.lineage().filter_map(pair).for_each(|(from, to)| sources[to.index()] = Some(from));
        Some(Self { clip, target, sources })
    }

    /// Source, then target.
    fn pairs(&self) -> impl Iterator<Item = (JointId, JointId)> {
        self.target.ids().filter_map(|joint| Some((self.sources[joint.index()]?, joint)))
    }

    fn moves(&self, source: JointId) -> bool {
        self.clip.joints[source.index()] != JointCurves::default()
    }

    fn moved_pairs(&self) -> impl Iterator<Item = (JointId, JointId)> {
        self.pairs().filter(|&(source, _)| self.moves(source))
    }

    /// Whether at least half of the joints that the clip moves, or of the target's, have a namesake.
    pub fn are_enough(&self) -> bool {
        let moved = self.clip.skeleton.ids().filter(|&joint| self.moves(joint)).count();
        2 * self.moved_pairs().count() >= moved.min(self.target.len())
    }

    /// Whether the clip's curves mean on the target what they mean on the source.
    pub fn are_one_rig(&self) -> bool {
        let source = &*self.clip.skeleton;
        let extent = self.target.ids().map(|joint| self.target.position(joint).length()).fold(0.0, f32::max);
        let agree = |a: Affine3A, b: Affine3A| {
            const TOLERANCE: f32 = 1e-3;
            a.translation.abs_diff_eq(b.translation, TOLERANCE * extent)
                && a.matrix3.abs_diff_eq(b.matrix3, TOLERANCE * a.matrix3.x_axis.length())
        };
        let is_same = |(from, to): (JointId, JointId)| {
            let moved_above = source.lineage(from).skip(1).find(|&joint| self.moves(joint));
            let mut paired_above =
                self.target.lineage(to).skip(1).filter_map(|joint| self.sources[joint.index()]);
            moved_above == paired_above.find(|&joint| self.moves(joint))
                && agree(source.rest_model()[from.index()], self.target.rest_model()[to.index()])
                && agree(source.parent_rest(from), self.target.parent_rest(to))
        };
        let matters =
            |&(from, to): &(JointId, JointId)| self.moves(from) || self.target.roles().of(to).is_some();
        self.are_enough() && self.pairs().filter(matters).all(is_same) && self.roles_are_paired()
    }

    /// Whether the source is the target's rig saved in another pose, as a file without a skin often is: each bone
    /// lies in its parent's frame as the target's does. Fingers may have been resized since.
    pub fn are_one_rig_posed(&self) -> bool {
        const TOLERANCE: f32 = 2e-3;
        let (source, target) = (&*self.clip.skeleton, self.target);
        let Some(hips) = target.role(Role::Hips) else { return false };
        let body = target.roles().iter().map(|(_, joint)| joint).filter(|&joint| joint != hips);
        let longest = body.map(|joint| target.joint(joint).rest.translation.length()).fold(0.0, f32::max);
        let is_same = |to: JointId| {
            let Some(from) = self.sources[to.index()] else {
                // Only what sets the whole rig upright may have no namesake.
                return target.parent(to).is_none() && to != hips;
            };
            let (was, is) = (source.joint(from).rest, target.joint(to).rest);
            let hangs_alike = match target.parent(to).and_then(|parent| self.sources[parent.index()]) {
                Some(parent) => source.parent(from) == Some(parent),
                None => {
                    source.parent(from).is_none_or(|top| source.parent(top).is_none() && !self.moves(top))
                }
            };
            let is_placed =
                target.is_under(hips, to) || was.translation.abs_diff_eq(is.translation, TOLERANCE * longest);
            let is_frame = target.parent(to).is_none() && to != hips && !self.moves(from);
            hangs_alike
                && is_placed
                && (is_frame || was.scale.abs_diff_eq(is.scale, TOLERANCE * is.scale.x.abs()))
        };
        let frame = |skeleton: &Skeleton, is_paired: &dyn Fn(JointId) -> bool| {
            let top = skeleton.lineage(skeleton.role(Role::Hips)?).last()?;
            Some(if is_paired(top) { Quat::IDENTITY } else { skeleton.orientation(top) })
        };
        let from = frame(source, &|top| self.sources.contains(&Some(top)));
        let to = frame(target, &|top| self.sources[top.index()].is_some());
        let is_upright = from.zip(to).is_some_and(|(from, to)| from.angle_between(to) < 0.01);
        let is_body = |to: JointId| {
            let mut roles = target.roles().iter().filter(|(role, _)| !matches!(role, Role::Finger(..)));
            roles.any(|(_, joint)| target.is_under(joint, to))
        };
        target.roles().missing().is_empty()
            && is_upright
            && target.ids().filter(|&to| is_body(to)).all(is_same)
    }

    /// The source's curves, and its saved pose where it has none. A frame that only sets the rig upright stays.
    pub fn held_curves(&self) -> Vec<JointCurves> {
        let mut joints = self.untouched_curves();
        for (from, to) in self.pairs() {
            let (saved, rest) = (self.clip.skeleton.joint(from).rest, self.target.joint(to).rest);
            if self.moves(from) || self.target.parent(to).is_some() {
                joints[to.index()].hold(saved, rest);
            }
            if matches!(self.target.roles().of(to), Some(Role::Finger(..))) {
                joints[to.index()].translation.take_if(|_| {
                    !saved.translation.abs_diff_eq(rest.translation, 0.01 * rest.translation.length())
                });
            }
        }
        joints
    }

    /// A target's joint that has another name than the source's in the same role needs retargeting.
    fn roles_are_paired(&self) -> bool {
        let roles = self.clip.skeleton.roles().iter().filter(|&(_, joint)| self.moves(joint));
        roles
            .filter_map(|(role, _)| self.target.role(role))
            .all(|joint| self.sources[joint.index()].is_some())
    }

    pub fn untouched_curves(&self) -> Vec<JointCurves> {
        let curves = |source: &Option<JointId>| source.map(|source| self.clip.joints[source.index()].clone());
        self.sources.iter().map(|source| curves(source).unwrap_or_default()).collect()
    }

    /// Adds to a retargeted body what hangs from it and has no role, such as a tail, a cape or a prop.
    pub fn with_extras(&self, body: Vec<JointCurves>) -> Vec<JointCurves> {
        let mut is_body: Vec<bool> = body.iter().map(|curves| curves.rotation.is_some()).collect();
        for joint in self.target.ids().rev() {
            if let Some(parent) = self.target.parent(joint) {
                is_body[parent.index()] |= is_body[joint.index()];
            }
        }
        let extras = self.relative_curves(|joint| !is_body[joint.index()]);
        body.into_iter()
            .zip(extras)
            .zip(is_body)
            .map(|((body, extra), is_body)| if is_body { body } else { extra })
            .collect()
    }

    /// Each joint turns and moves from its own rest as its namesake does, with travel scaled to the rig.
    pub fn relative_curves(&self, is_wanted: impl Fn(JointId) -> bool) -> Vec<JointCurves> {
        let source = &*self.clip.skeleton;
        let times = self.clip.frame_times();
        let ratio = size(self.target, self.pairs().map(|pair| pair.1))
            / size(source, self.pairs().map(|pair| pair.0));
        let ratio = if ratio.is_normal() { ratio } else { 1.0 };
        let mut joints = vec![JointCurves::default(); self.target.len()];
        for (from, to) in self.moved_pairs().filter(|&(_, to)| is_wanted(to)) {
            let curves = &self.clip.joints[from.index()];
            let (from_rest, to_rest) = (source.joint(from).rest, self.target.joint(to).rest);
            let across = into_parent(self.target, to) * into_parent(source, from).inverse();
            let resampled = |curve: &Curve<Vec3>, key: &dyn Fn(Vec3) -> Vec3| {
                Curve::linear(&times, times.iter().map(|&time| key(curve.sample(time))).collect())
            };
            let moved =
                |place| to_rest.translation + across.transform_vector3(place - from_rest.translation) * ratio;
            let scaled = |scale: Vec3| {
                Some(to_rest.scale * scale / from_rest.scale)
                    .filter(|scale| scale.is_finite())
                    .unwrap_or(scale)
            };
            joints[to.index()] = JointCurves {
                translation: curves.translation.as_ref().map(|curve| resampled(curve, &moved)),
                scale: curves.scale.as_ref().map(|curve| resampled(curve, &scaled)),
                rotation: curves.rotation.as_ref().map(|curve| {
                    let key = |&time| {
                        seen_from(across, curve.sample(time) * from_rest.rotation.inverse())
                            * to_rest.rotation
                    };
                    Curve::linear(&times, continuous(times.iter().map(key)))
                }),
            };
        }
        joints
    }
}

/// The diagonal of the box around some joints at rest.
fn size(skeleton: &Skeleton, joints: impl Iterator<Item = JointId>) -> f32 {
    let places = joints.map(|joint| skeleton.position(joint));
    let (low, high) =
        places.fold((Vec3::MAX, Vec3::MIN), |(low, high), place| (low.min(place), high.max(place)));
    low.distance(high)
}
