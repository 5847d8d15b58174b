//! Sets on the floor a humanoid whose soles rest over it or under it.

use glam::Vec3;

use super::skeleton::{Rig, bounds};
use super::{Document, mesh};
use crate::Result;
use crate::motion::{Clip, Curve};
use crate::rig::{JointId, Role, Side, Skeleton};

/// Soles within this share of the leg's length from the floor are left where the artist put them.
const ON_THE_FLOOR: f32 = 0.012;
/// A rig that is further off than this share of the leg's length has its origin in the body, and is moved whole.
const NEAR_THE_FLOOR: f32 = 0.35;

/// How a rest pose was moved onto the floor.
#[derive(Clone, Default)]
pub(super) struct Grounding {
    /// Nodes, and what was added to their translations.
    pub shifts: Vec<(usize, Vec3)>,
}

/// The height along `up` of the lowest skin that the legs carry, so that a heel counts and a sword or a tail does
/// not. It is 0 if they are near enough to the floor, and `None` without legs, or without skin on their ends.
pub(super) fn soles(document: &Document, rig: &Rig, up: Vec3) -> Result<Option<f32>> {
    let (skeleton, own) = (rig.humanoid(), rig.own_joints());
    let Some(leg) = leg_length(skeleton, up) else { return Ok(None) };
    let mut is_leg = vec![false; skeleton.len()];
    let is_absent = rig.absent_joints();
    leg_joints(skeleton, leg).for_each(|joint| {
        let own = own[joint.index()].index();
        is_leg[own] = !is_absent[own];
    });
    let placements = rig.placements(document);
    let corners = bounds(document, &placements, |joint| is_leg[joint.index()])?;
    let Some(low) = corners.iter().map(|corner| corner.dot(up)).reduce(f32::min) else { return Ok(None) };
    let is_off = |height: f32| height.abs() >= ON_THE_FLOOR * leg;
    // Most files stand on the floor, and their boxes tell so without a vertex being read.
    if !is_off(low) {
        return Ok(Some(0.0));
    }
    // A fault in a mesh is for its reader to report, and no reason to refuse a clip.
    let counted = document.numbers.get();
    let meshes = mesh::read_shapes(document, &placements).map(|read| read.meshes).unwrap_or_default();
    document.numbers.set(counted);
    let vertices = meshes.iter().flat_map(|mesh| mesh.positions.iter().zip(&mesh.influences));
    let heights = vertices.filter(|(_, by)| is_leg[by.owner().index()]).map(|(at, _)| at.dot(up));
    let ends = ends(skeleton).map(|joint| skeleton.position(joint).dot(up));
    let ankles = ends.fold(f32::MIN, f32::max);
    Ok(heights
        .reduce(f32::min)
        .filter(|&soles| soles <= ankles)
        .map(|soles| if is_off(soles) { soles } else { 0.0 }))
}

impl Grounding {
    /// Moves the highest joint that is itself off the floor, with those beside it. The rig then equals one that
    /// was never moved, and plays that one's clips as keyed.
    pub fn new(document: &Document, rig: &Rig, up: Vec3, soles: f32) -> Option<Self> {
        let skeleton = &rig.skeleton;
        let leg = leg_length(rig.humanoid(), up)?;
        let is_off = |height: f32| height.abs() >= ON_THE_FLOOR * leg;
        let height = |joint: JointId| skeleton.position(joint).dot(up);
        let hips = rig.own_joints()[rig.humanoid().role(Role::Hips)?.index()];
        let top = skeleton.lineage(hips).filter(|&joint| is_off(height(joint))).last()?;
        let drop = match is_off(height(top) - soles) {
            _ if soles == 0.0 => return None,
            false => height(top),
            true if soles.abs() < NEAR_THE_FLOOR * leg => soles,
            true => return None,
        };
        let shift = Some(skeleton.parent_rest(top).inverse().transform_vector3(-drop * up));
        let shift = shift.filter(|shift| shift.is_finite())?;
        let is_beside = |&node: &usize| {
            rig.joints[node].is_some_and(|joint| skeleton.parent(joint) == skeleton.parent(top))
                && !rig.is_another_persons(node)
        };
        Some(Self {
            shifts: (0..document.json.nodes.len()).filter(is_beside).map(|node| (node, shift)).collect(),
        })
    }

    /// Moves one of the file's takes likewise, unless it was keyed on the true floor. `joints` has each node's.
    pub fn apply(&self, clip: &mut Clip, joints: &[Option<JointId>]) {
        const SAMPLES: usize = 32;
        let moved = self.shifts.iter().filter_map(|&(node, shift)| Some((joints[node]?, shift)));
        let Some((first, shift)) = moved.clone().next() else { return };
        let skeleton = &clip.skeleton;
        let lift = skeleton.parent_rest(first).transform_vector3(shift).y;
        let feet =
            Side::BOTH.into_iter().filter_map(|side| skeleton.role(Role::Toes(side))).chain(ends(skeleton));
        let feet: Vec<JointId> = feet.collect();
        let gap = |sample: usize| {
            let model = skeleton.to_model(&clip.pose_at(clip.duration * sample as f32 / SAMPLES as f32));
            let gaps = feet.iter().map(|&foot| model[foot.index()].translation.y - skeleton.position(foot).y);
            gaps.fold(f32::MAX, f32::min)
        };
        if (0..=SAMPLES).map(gap).fold(f32::MAX, f32::min).abs() < lift.abs() / 2.0 {
            return;
        }
        let times = clip.frame_times();
        for (joint, shift) in moved {
            let curve = &mut clip.joints[joint.index()].translation;
            let shifted = |curve: &Curve<Vec3>| curve.without_splines(&times).map(|place| place + shift);
            *curve = curve.as_ref().map(shifted);
        }
    }
}

/// Where the legs have no feet, those may hang from the root, and are told by resting near a leg's end.
fn leg_joints(skeleton: &Skeleton, leg: f32) -> impl Iterator<Item = JointId> {
    let tops = Side::BOTH.into_iter().filter_map(|side| skeleton.role(Role::UpperLeg(side)));
    let hips = skeleton.role(Role::Hips).filter(|_| skeleton.pair_positions(Role::Foot).is_none());
    let is_loose_foot = move |&joint: &JointId| {
        hips.is_some_and(|hips| !skeleton.is_under(joint, hips) && !skeleton.is_under(hips, joint))
            && ends(skeleton).any(|end| skeleton.position(end).distance(skeleton.position(joint)) < leg)
    };
    tops.flat_map(|top| skeleton.subtree(top)).chain(skeleton.ids().filter(is_loose_foot))
}

/// The last joint of each leg, down to the ankle.
fn ends(skeleton: &Skeleton) -> impl Iterator<Item = JointId> {
    Side::BOTH
        .into_iter()
        .filter_map(|side| Role::leg(side).into_iter().rev().find_map(|role| skeleton.role(role)))
}

/// For a leg of one joint, the trunk's length stands in.
fn leg_length(skeleton: &Skeleton, up: Vec3) -> Option<f32> {
    let [hip, _] = skeleton.pair_positions(Role::UpperLeg)?;
    let far =
        [Role::Foot(Side::Left), Role::Head].into_iter().find_map(|role| skeleton.role_position(role))?;
    Some((hip - far).dot(up).abs()).filter(|length| length.is_normal())
}
