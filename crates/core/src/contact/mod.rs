//! Slots, markup, and the correction that makes hands follow them.

mod animation;
mod budget;
mod cache;
mod carry;
mod crowd;
mod edit;
mod events;
mod frame;
mod gaze;
mod give;
mod haste;
mod hull;
mod limbs;
mod live;
mod markup;
mod performance;
mod place;
pub mod plain;
mod pose;
mod propose;
mod reach;
mod repin;
mod scene;
mod solver;
mod source;
mod standard;
mod steering;
mod swings;
mod tailor;
mod tailored;
#[cfg(test)]
mod tests;
mod travel;
mod unmarked;
mod wide_ik;

pub use animation::Animation;
pub use budget::{Budget, Grant};
pub use cache::TailoringCache;
pub use crowd::{Actor, Crowd};
pub(crate) use edit::KeyedPose;
pub use edit::{Edit, Grab, Scope};
pub use frame::Frame;
pub(crate) use hull::Pin;
pub use live::Live;
pub use markup::{Anchor, Event, Hold, Lane, Markup, Span, tidy};
pub use performance::{Correction, Performance, Player};
pub use place::character;
pub use pose::{Mask, Pose};
pub use reach::IkTarget;
pub use scene::{
    Direction, Mark, ObjectMesh, Scene, SceneActor, SceneContact, SceneObject, SceneTailoring, Touched,
};
pub(crate) use source::{Atlas, GUESS};
pub use source::{ContactRun, SourceKind};
pub use tailor::{Poser, Tailoring, tailor};
pub use travel::RootMotion;
