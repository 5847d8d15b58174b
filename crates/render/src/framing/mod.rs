//! Bodies that play a clip, and cameras that keep them in view: what previews, reports and the studio show.

mod act;
mod director;
mod shot;

pub use act::{Act, Actor, Pose};
pub use director::{Pair, angle_on_hand, moments, telling_angle, telling_moment};
pub use shot::{Focus, Shot};
