//! Clips: their exact keys, sampling, blending, and retargeting between skeletons.

mod clip;
mod curve;
mod packed;
mod retarget;
mod transfer;

pub use clip::Clip;
pub(crate) use clip::{Expressions, JointCurves, frame_times};
pub(crate) use curve::{Curve, Interpolation, Keyed};
pub(crate) use packed::{Grid, PackedClip, PackedMorphs};
pub(crate) use retarget::{Upright, continuous, is_made_for, retarget};
