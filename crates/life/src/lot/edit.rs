//! Changes to a lot's walls, floors and furniture, kept so that they can be undone.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Edge, Lot, Object, ObjectId, Wall};
use crate::time::{TICKS_PER_HOUR, Tick};

/// How long a change can be undone. Any longer, and furniture could be borrowed for nothing.
const GRACE: Tick = 12 * TICKS_PER_HOUR;
const MOST: usize = 100;

/// What each thing that differs is to become.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Edit {
    walls: Vec<(Edge, Option<Wall>)>,
    floors: Vec<(usize, Option<Arc<str>>)>,
    pub objects: Vec<(ObjectId, Option<Object>)>,
    pub cost: i64,
}

/// The edits that would undo and redo the latest changes, the next last, each with the tick of its change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edits {
    pub(super) undo: Vec<(Tick, Edit)>,
    pub(super) redo: Vec<(Tick, Edit)>,
}

impl Edits {
    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Takes the edit that would undo a new change.
    pub(super) fn record(&mut self, undo: Edit, now: Tick) {
        self.redo.clear();
        self.undo.drain(..(self.undo.len() + 1).saturating_sub(MOST));
        self.undo.push((now, undo));
    }

    pub(crate) fn expire(&mut self, now: Tick) {
        self.undo.retain(|(tick, _)| now - tick < GRACE);
        // Each redo builds on those before it.
        if self.redo.iter().any(|(tick, _)| now - tick >= GRACE) {
            self.redo.clear();
        }
    }
}

impl Edit {
    pub fn between(old: &Lot, new: &Lot, cost: i64) -> Self {
        let edges: BTreeSet<Edge> = old.walls.iter().chain(&new.walls).map(|wall| wall.0).collect();
        let ids: BTreeSet<ObjectId> =
            old.objects.iter().chain(&new.objects).map(|object| object.id).collect();
        let walls = edges.into_iter().filter(|&edge| old.wall(edge) != new.wall(edge));
        let floors =
            new.floors.iter().cloned().enumerate().filter(|(tile, floor)| old.floors[*tile] != *floor);
        let objects = ids.into_iter().filter(|&id| old.object(id) != new.object(id));
        Self {
            walls: walls.map(|edge| (edge, new.wall(edge))).collect(),
            floors: floors.collect(),
            objects: objects.map(|id| (id, new.object(id).cloned())).collect(),
            cost,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.floors.is_empty() && !self.moves_anything()
    }

    /// Whether it bears on where Sims can walk.
    pub fn moves_anything(&self) -> bool {
        !self.walls.is_empty() || !self.objects.is_empty()
    }

    /// Keeps the ids of its objects from being given to others.
    pub fn reserve(&self, lot: &mut Lot) {
        lot.next_object = self.objects.iter().map(|(id, _)| id.0 + 1).fold(lot.next_object, u32::max);
    }

    /// An object that is only moved keeps its dirt and wear.
    pub fn apply(&self, lot: &mut Lot) {
        lot.walls.retain(|(edge, _)| self.walls.iter().all(|(changed, _)| changed != edge));
        lot.walls.extend(self.walls.iter().filter_map(|&(edge, wall)| Some((edge, wall?))));
        lot.walls.sort_by_key(|&(edge, _)| edge);
        self.floors.iter().for_each(|(tile, floor)| lot.floors[*tile].clone_from(floor));
        for (id, new) in &self.objects {
            let old = lot.remove(*id);
            let placed = |new: &Object| Object {
                position: new.position,
                turn: new.turn,
                ..old.unwrap_or_else(|| new.clone())
            };
            lot.objects.extend(new.as_ref().map(placed));
        }
        lot.objects.sort_by_key(|object| object.id);
    }
}
