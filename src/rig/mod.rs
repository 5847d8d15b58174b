//! Skeletons, humanoid roles, poses and inverse kinematics.

mod role;
mod skeleton;
mod transform;

pub(crate) use role::{Finger, Role, Roles, Side};
pub(crate) use skeleton::{Joint, JointId, Skeleton};
pub(crate) use transform::Transform;
