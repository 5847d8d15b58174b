//! Bodies that play a clip, and cameras that keep them in view: what previews, reports and the studio show.

mod playback;
mod shot;

pub use playback::{Playback, Pose, ShapedBody};
pub use shot::{Focus, Shot, angle_on_hand};
