//! Skeletons, humanoid roles, poses and inverse kinematics.

mod constraint;
mod copies;
mod digit;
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

pub(crate) use constraint::{Constraint, Constraints, Link, Rule};
pub(crate) use copies::copied_joints;
pub use digit::{Digit, Knuckle};
pub(crate) use ease::restraint;
pub use ease::smoothstep;
pub(crate) use guess::{Figure, Move, doubts, figures, guess_roles, named_parts, twist_joints};
pub use humanoid::{Arm, Humanoid, Limb, Part, Segment};
pub(crate) use humanoid::{direction_in, from_half_sine, rotation_in};
pub use ik::{Chain, Ease, Reach};
pub(crate) use ik::{HINGE_PULL, MOST_FOLDED, STRAIGHTEST, arc};
pub(crate) use pose::{LocalPose, VectorPart};
pub(crate) use rest::{BlockSet, Rest};
pub(crate) use role::Roles;
pub use role::{Finger, Role, Side};
pub use role_map::assign_roles;
pub(crate) use role_map::{Overrides, Rehung, mended, rehang, widened};
pub(crate) use skeleton::{Joint, parents_first};
pub use skeleton::{JointId, Skeleton};
pub(crate) use transform::Transform;
