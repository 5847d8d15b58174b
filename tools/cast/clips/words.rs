//! What every script is written with.

pub use akimbo_core::rig::Side::{self, *};

pub use super::gesture::{AT_SIDE, at_side};
pub use super::grip::*;
pub use super::markup::Anchor::*;
pub use super::pose::Sided;
pub use super::reach::{HandPose, air, by_head, hang, on, room};
pub use super::script::Script;
use crate::math::{cos, sin};

/// Each hand, and the seconds by which it is late. Two hands never move as one.
pub const HANDS: [(Side, f32); 2] = [(Right, 0.0), (Left, 0.08)];

/// A hand that stays where it is in the room, with the way that it points and the way that its palm faces.
pub const fn at_work(at: [i32; 3], fingers: [i32; 3], palm: [i32; 3]) -> HandPose {
    room(at).fingers(fingers).palm(palm).elbow([7, -8, -3]).mark(Hold("world"))
}

/// An arm at one end of its swing, in a walk.
pub const fn swung(forward: i32, out: i32, bend: i32) -> HandPose {
    hang(forward, out, bend).palm([-10, 0, -2]).slot("hip.side.same")
}

/// A point of a level circle, in sixths of a turn.
pub fn round(step: i32, radius: f32) -> [i32; 3] {
    let angle = 60.0 * step as f32;
    [(radius * cos(angle)) as i32, 0, (radius * sin(angle)) as i32]
}
