//! Skeletons, humanoid roles, poses and inverse kinematics.

mod casting;
mod ease;
mod guess;
mod humanoid;
mod ik;
pub(crate) mod lanes;
mod role;
mod skeleton;
mod transform;

pub(crate) use casting::{Overrides, Rehung, cast, mended};
pub(crate) use ease::{restraint, smoothstep};
pub(crate) use guess::{guess_roles, is_twist_name};
pub(crate) use humanoid::{Humanoid, Limb, Part, Segment, direction_in, rotation_in};
pub(crate) use ik::{Chain, Ease, HINGE_PULL, MOST_FOLDED, Reach, STRAIGHTEST, arc};
pub(crate) use lanes::LocalPose;
pub(crate) use role::{Finger, Role, Roles, Side};
pub(crate) use skeleton::{Joint, JointId, Skeleton};
pub(crate) use transform::Transform;
