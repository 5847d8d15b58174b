//! Bodies that play a clip or a scene, and cameras that keep them in view: what previews, reports and the studio show.

mod ensemble;
mod playback;
mod shot;

pub use ensemble::Ensemble;
pub use playback::{Playback, Pose, ShapedBody};
pub use shot::{Focus, Shot, angle_on_hand};
