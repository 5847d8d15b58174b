//! Clips: their exact keys, sampling, blending, and retargeting between skeletons.

mod clip;
mod curve;
mod ik_bones;
mod lead_in;
mod packed;
mod retarget;
pub(crate) mod ticks;
mod transfer;

pub(crate) use clip::Expressions;
pub use clip::{Clip, JointCurves, MadeOn, frame_times};
pub use curve::Curve;
pub(crate) use curve::{Interpolation, Keyed};
pub(crate) use lead_in::{lead_in, lead_in_warning};
pub use packed::Grid;
pub(crate) use packed::{PackedClip, PackedMorphs};
pub(crate) use retarget::{
    SAMPLES, Upright, close_loop, continuous, envelope, is_made_for, lasting, retarget, smoothed, standing,
    stood_up,
};
