//! Slots, markup, and the correction that makes hands follow them.

mod animation;
mod frame;
mod hull;
mod limbs;
mod markup;
mod performance;
mod place;
mod pose;
mod propose;
mod standard;
mod steering;
mod tailor;

pub use animation::Animation;
pub use frame::Frame;
pub use markup::Markup;
pub(crate) use markup::{Anchor, Hold, Span};
pub use performance::Correction;
pub(crate) use performance::{Performance, Player};
pub(crate) use place::character;
pub use pose::{Mask, Pose};
pub use tailor::{Tailoring, tailor};
