//! Sorts of room, as auto-furnish lays them out.

use std::sync::Arc;

use serde::Deserialize;

use super::names::{KindId, Tag};
use super::values::{Amounts, Number};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoomPlan {
    pub label: String,
    /// The finish that is laid where the room has none.
    #[serde(default = "boards")]
    pub floor: Arc<str>,
    /// The most needed first: later ones are left out when floor or money runs short.
    pub pieces: Vec<Piece>,
}

fn boards() -> Arc<str> {
    "wood".into()
}

/// One piece of furniture, and the points that a position scores for each thing that is true of it. Negative
/// points keep it away.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    pub kind: KindId,
    /// Its back, or a bed's head, is to a wall.
    #[serde(default)]
    pub wall: Number,
    #[serde(default)]
    pub corner: Number,
    #[serde(default)]
    pub centre: Number,
    #[serde(default)]
    pub window: Number,
    /// It touches something with this tag, and has its back the same way.
    #[serde(default)]
    pub beside: Amounts<Tag>,
    #[serde(default)]
    pub near: Amounts<Tag>,
    /// Something with this tag lies straight ahead, `gap` metres off. Where there is such a thing, a position that
    /// does not face it will not do.
    #[serde(default)]
    pub facing: Amounts<Tag>,
    #[serde(default)]
    pub gap: Number,
}
