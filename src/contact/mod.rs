//! Slots, markup, and the correction that makes hands follow them.

mod animation;
mod cache;
mod crowd;
mod events;
mod frame;
mod hull;
mod limbs;
mod markup;
mod performance;
mod place;
#[cfg(any(test, feature = "cli"))]
pub(crate) mod plain;
mod pose;
mod propose;
mod repin;
mod standard;
mod steering;
mod tailor;
#[cfg(test)]
#[cfg(feature = "cast")]
mod tests;
mod travel;
mod unmarked;
mod wide_ik;

pub use animation::Animation;
pub use cache::TailoringCache;
pub use crowd::{Actor, Crowd};
pub use frame::Frame;
pub use markup::Markup;
pub(crate) use markup::{Anchor, Event, Hold, Span, tidy};
pub(crate) use performance::{Correction, Performance};
pub(crate) use place::character;
pub use pose::{Mask, Pose};
pub use tailor::{Tailoring, tailor};
pub use travel::RootMotion;
