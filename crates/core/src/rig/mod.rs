//! Skeletons, humanoid roles, poses and inverse kinematics.

mod ease;
mod guess;
mod humanoid;
mod ik;
pub mod lanes;
mod pose;
mod rest;
mod role;
mod role_map;
pub(crate) mod shuffle;
mod skeleton;
mod transform;
pub mod wide;

pub(crate) use ease::restraint;
pub use ease::smoothstep;
pub(crate) use guess::{guess_roles, twist_joints};
pub use humanoid::{Arm, Humanoid, Limb, Part, Segment};
pub(crate) use humanoid::{direction_in, from_half_sine, rotation_in};
pub use ik::{Chain, Ease, Reach};
pub(crate) use ik::{HINGE_PULL, MOST_FOLDED, STRAIGHTEST, arc};
pub(crate) use pose::{LocalPose, VectorPart};
pub(crate) use rest::{BlockSet, Rest};
pub(crate) use role::Roles;
pub use role::{Finger, Role, Side};
pub use role_map::assign_roles;
pub(crate) use role_map::{Overrides, Rehung, mended, rehang};
pub(crate) use skeleton::{Joint, parents_first};
pub use skeleton::{JointId, Skeleton};
pub(crate) use transform::Transform;
