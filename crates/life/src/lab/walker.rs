//! A body that follows routes.

use std::f32::consts::TAU;

use glam::Vec2;
use serde::Serialize;

use crate::route::Navmesh;
use crate::time::SECONDS_PER_TICK;

/// Radians a tick. A watcher's cone swings at this rate, so turning round takes a moment.
const TURN: f32 = 0.45;
/// A goal that has moved less than this many metres keeps its route.
const SLACK: f32 = 0.25;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Walker {
    pub position: Vec2,
    /// Radians about +Y; 0 is +Z.
    pub facing: f32,
    /// The points yet to walk through, the last first.
    pub path: Vec<Vec2>,
    goal: Option<Vec2>,
}

pub fn direction(facing: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(facing);
    Vec2::new(sin, cos)
}

impl Walker {
    pub fn new(position: Vec2, facing: f32) -> Self {
        Self { position, facing, path: Vec::new(), goal: None }
    }

    /// One tick toward the free point nearest to `goal`, at metres a second. True once it can get no nearer.
    pub fn walk(&mut self, mesh: &Navmesh, goal: Vec2, speed: f32) -> bool {
        if self.goal.is_none_or(|old| old.distance(goal) > SLACK) {
            let ends = mesh.nearest(self.position).zip(mesh.nearest(goal));
            let route = ends.and_then(|(from, to)| mesh.route(from, to));
            self.path = route.map_or(Vec::new(), |route| route.points.into_iter().skip(1).rev().collect());
            self.goal = Some(goal);
        }
        if let Some(&next) = self.path.last() {
            self.face(next);
        }
        let mut stride = speed * SECONDS_PER_TICK;
        while let Some(&next) = self.path.last() {
            let gap = self.position.distance(next);
            if gap > stride {
                self.position += (next - self.position) * (stride / gap);
                break;
            }
            (self.position, stride) = (next, stride - gap);
            self.path.pop();
        }
        self.path.is_empty()
    }

    /// Forgets its route.
    pub fn halt(&mut self) {
        self.path.clear();
        self.goal = None;
    }

    /// Moves without turning, if there is room.
    pub fn shift(&mut self, mesh: &Navmesh, by: Vec2) {
        self.halt();
        if mesh.contains(self.position + by) && mesh.sees(self.position, self.position + by) {
            self.position += by;
        }
    }

    /// Turns for one tick toward a point.
    pub fn face(&mut self, point: Vec2) {
        let offset = point - self.position;
        if offset.length_squared() > 1e-6 {
            self.turn_to(libm::atan2f(offset.x, offset.y));
        }
    }

    pub fn turn_to(&mut self, facing: f32) {
        let turn = libm::remainderf(facing - self.facing, TAU).clamp(-TURN, TURN);
        self.facing = libm::remainderf(self.facing + turn, TAU);
    }
}
