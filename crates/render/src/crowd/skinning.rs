//! A pose as a shader reads it, and the shorter form that a far member makes do with.

use akimbo_core::rig::{Humanoid, JointId, Side};
use akimbo_core::{Body, Frame};
use glam::{Mat4, Vec4};

/// A character's joints with the *major* ones first: all that do not hang from a hand or the head.
pub struct JointOrder {
    joints: Vec<JointId>,
    major: usize,
    /// For each joint, its own place in the order, and that of the major joint that carries it.
    places: Vec<[usize; 2]>,
}

impl JointOrder {
    pub fn new(body: &Body, rig: &Humanoid) -> Self {
        let (skeleton, [left, right]) = (body.skeleton(), Side::BOTH.map(|side| rig.arm(side).limb.end));
        let carrier = |joint| {
            skeleton.lineage(joint).find(|end| [left, right, rig.head].contains(end)).unwrap_or(joint)
        };
        let mut joints: Vec<JointId> = skeleton.ids().collect();
        joints.sort_by_key(|&joint| carrier(joint) != joint);
        let place = |joint| joints.iter().position(|&other| other == joint).unwrap_or(0);
        let places = skeleton.ids().map(|joint| [place(joint), place(carrier(joint))]).collect();
        Self { major: joints.partition_point(|&joint| carrier(joint) == joint), joints, places }
    }

    /// Where a joint's matrix is in a fine [`Skinning`], and where the one that stands in for it is in any.
    pub fn places(&self, joint: u16) -> [usize; 2] {
        self.places[usize::from(joint)]
    }

    /// Where the morph weights start among the rows of a fine [`Skinning`].
    pub fn first_morph_row(&self) -> usize {
        3 * self.joints.len()
    }
}

/// The top three rows of each major joint's matrix, from rest to the pose. A *fine* one goes on with the other
/// joints', and then the morph weights, four to a row.
#[derive(Debug, Default)]
pub struct Skinning {
    pub rows: Vec<Vec4>,
    is_fine: bool,
}

impl Skinning {
    pub fn serves(&self, fine: bool) -> bool {
        !self.rows.is_empty() && self.is_fine >= fine
    }

    pub fn set(&mut self, frame: &Frame, body: &Body, order: &JointOrder, is_fine: bool) {
        let joints = if is_fine { &order.joints } else { &order.joints[..order.major] };
        let morphs = if is_fine { frame.morph_weights() } else { &[] };
        self.rows.resize(3 * joints.len() + morphs.len().div_ceil(4), Vec4::ZERO);
        self.is_fine = is_fine;
        let (matrices, weights) = self.rows.split_at_mut(3 * joints.len());
        for (rows, joint) in matrices.as_chunks_mut().0.iter_mut().zip(joints) {
            let matrix = frame.model()[joint.index()] * body.inverse_binds()[joint.index()];
            let Mat4 { x_axis, y_axis, z_axis, .. } = Mat4::from(matrix).transpose();
            *rows = [x_axis, y_axis, z_axis];
        }
        bytemuck::cast_slice_mut(weights)[..morphs.len()].copy_from_slice(morphs);
    }
}
