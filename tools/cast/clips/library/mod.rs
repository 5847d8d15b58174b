//! The scripts. `script.rs` explains the body's controls, and `reach.rs` the hands' keys.

mod body;
mod chores;
mod head;
mod lively;
mod pair;
mod rest;
mod stand;
mod table;
mod travel;

pub use self::chores::round;
pub use self::rest::{ON_LAP, seated};
pub use self::travel::walking;
use super::script::Script;

/// What every script is written with.
pub mod words {
    pub use akimbo_core::rig::Side::{self, *};

    pub use crate::clips::gesture::{AT_SIDE, at_side};
    pub use crate::clips::grip::*;
    pub use crate::clips::markup::Anchor::*;
    pub use crate::clips::pose::Sided;
    pub use crate::clips::reach::{HandPose, air, by_head, hang, on, room};
    pub use crate::clips::script::Script;

    /// Each hand, and the seconds by which it is late. Two hands never move as one.
    pub const HANDS: [(Side, f32); 2] = [(Right, 0.0), (Left, 0.08)];
}

pub fn scripts() -> Vec<Script> {
    let shelves = [
        body::ALL,
        head::ALL,
        stand::ALL,
        travel::ALL,
        rest::ALL,
        table::ALL,
        chores::ALL,
        lively::ALL,
        pair::ALL,
    ];
    shelves.concat().into_iter().map(|script| script()).collect()
}
