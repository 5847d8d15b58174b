//! Finds which way a humanoid's rest pose stands and faces, and how large it is.

use glam::{Quat, Vec3};

use super::math::basis;
use crate::rig::{Role, Side, Skeleton};

/// From hip to ankle, in metres, of the person whose size a source is given.
pub(super) const STANDARD_LEG: f32 = 0.82;

/// Takes a skeleton's own space to metres at human size, Y up, facing +Z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Upright {
    pub rotation: Quat,
    pub scale: f32,
}

impl Upright {
    pub const IDENTITY: Self = Self { rotation: Quat::IDENTITY, scale: 1.0 };

    /// `None` without a head and two legs of some length.
    pub fn of(skeleton: &Skeleton) -> Option<Self> {
        let both = |role: fn(Side) -> Role| skeleton.pair_positions(role);
        let (hips, feet) = (both(Role::UpperLeg)?, both(Role::Foot)?);
        let up = nearest_axis(skeleton.role_position(Role::Head)? - feet[0].midpoint(feet[1]))?;
        let shoulders = both(Role::UpperArm).unwrap_or(hips);
        let left = nearest_axis((hips[0] - hips[1] + shoulders[0] - shoulders[1]).reject_from(up))?;
        Some(Self { rotation: basis(left, up).inverse(), scale: Self::scale_of(skeleton)? })
    }

    /// In any pose.
    pub(crate) fn scale_of(skeleton: &Skeleton) -> Option<f32> {
        let both = |role: fn(Side) -> Role| skeleton.pair_positions(role);
        let (hips, knees, feet) = (both(Role::UpperLeg)?, both(Role::LowerLeg)?, both(Role::Foot)?);
        let leg = |side: usize| hips[side].distance(knees[side]) + knees[side].distance(feet[side]);
        Some(2.0 * STANDARD_LEG / (leg(0) + leg(1))).filter(|scale| scale.is_normal())
    }

    /// Whether it takes axes to axes.
    pub(super) fn is_square(self) -> bool {
        Vec3::AXES.iter().all(|&axis| (self.rotation * axis).abs().max_element() > 0.9999)
    }

    pub fn point(self, point: Vec3) -> Vec3 {
        self.rotation * point * self.scale
    }

    /// The same turn, told in upright space.
    pub fn turn(self, turn: Quat) -> Quat {
        self.rotation * turn * self.rotation.inverse()
    }
}

/// Bodies lean a little and files do not, so a direction near an axis means that axis.
fn nearest_axis(direction: Vec3) -> Option<Vec3> {
    const NEAR_COSINE: f32 = 0.94;
    let direction = direction.try_normalize()?;
    let axis = Vec3::AXES.into_iter().find(|axis| axis.dot(direction).abs() > NEAR_COSINE);
    Some(axis.map_or(direction, |axis| axis * axis.dot(direction).signum()))
}
