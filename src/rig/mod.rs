//! Skeletons, humanoid roles, poses and inverse kinematics.

mod casting;
mod ease;
mod guess;
mod humanoid;
mod ik;
pub(crate) mod lanes;
mod pose;
mod rest;
mod role;
pub(crate) mod shuffle;
mod skeleton;
mod transform;
pub(crate) mod wide;

pub(crate) use casting::{Overrides, Rehung, cast, mended, rehang};
pub(crate) use ease::{restraint, smoothstep};
pub(crate) use guess::{guess_roles, is_twist_name};
pub(crate) use humanoid::{Arm, Humanoid, Limb, Part, Segment, direction_in, from_half_sine, rotation_in};
pub(crate) use ik::{Chain, Ease, HINGE_PULL, MOST_FOLDED, Reach, STRAIGHTEST, arc};
pub(crate) use pose::{LocalPose, VectorPart};
pub(crate) use rest::{Moved, Rest};
pub(crate) use role::{Finger, Role, Roles, Side};
pub(crate) use skeleton::{Joint, JointId, Skeleton};
pub(crate) use transform::Transform;
