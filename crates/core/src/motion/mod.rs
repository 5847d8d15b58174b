//! Clips: their exact keys, sampling, blending, and retargeting between skeletons.

mod clip;
mod curve;
mod packed;
mod retarget;
mod transfer;

pub(crate) use clip::Expressions;
pub use clip::{Clip, JointCurves, MadeOn, frame_times};
pub use curve::Curve;
pub(crate) use curve::{Interpolation, Keyed};
pub use packed::Grid;
pub(crate) use packed::{PackedClip, PackedMorphs};
pub(crate) use retarget::{Upright, close_loop, continuous, envelope, is_made_for, retarget, smoothed};
