//! Bodies that play a clip, and cameras that keep them in view: what previews, reports and the studio show.

mod act;
mod director;
mod shot;

pub(crate) use act::{Act, Actor, Pose};
pub(crate) use director::{Pair, angle_on_hand, moments, telling_angle, telling_moment};
pub(crate) use shot::{Focus, Shot};
