//! Skeletons, humanoid roles, poses and inverse kinematics.

mod guess;
mod role;
mod skeleton;
mod transform;

pub(crate) use guess::{guess_roles, is_twist_name};
pub(crate) use role::{Finger, Role, Roles, Side};
pub(crate) use skeleton::{Joint, JointId, Skeleton};
pub(crate) use transform::Transform;
