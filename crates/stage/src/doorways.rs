//! The doors between rooms. Each swings away from whoever walks through it, under that Sim's hand, and falls shut.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use akimbo_core::rig::{Side, smoothstep};
use akimbo_life::lot::{Axis, Edge, Lot, Wall};
use akimbo_life::sim::SimId;
use glam::{Affine3A, Quat, Vec2, Vec3};

use super::floor_pose::{FloorPose, heading, on_floor};
use super::measured_body::axes;
use super::posed_body::{Palm, PosedBody};

/// Metres: from the end of the doorway to the hinge, the leaf's width, and from the hinge to where it is pushed.
const JAMB: f32 = 0.06;
const LEAF: f32 = 0.88;
const PUSHED: f32 = 0.62;
/// Metres ahead of its body that a walker's hand meets a door.
const OUTSTRETCHED: f32 = 0.36;
/// Radians: what a push sends it to, and the most that a body can press it to.
const WIDE: f32 = 1.5;
const WIDEST: f32 = 2.95;
/// Radians a second.
const SWING: f32 = 3.0;
const FALL: f32 = 1.8;
/// Seconds in which it comes into use.
const NOTICE: f32 = 0.25;
/// Metres from a doorway within which a walker's route is looked at.
const NEAR: f32 = 1.6;

/// One who may be in a door's way. X and Z, in metres.
pub(super) struct Passer {
    pub id: SimId,
    pub at: Vec2,
    pub radius: f32,
    /// Where life has it, and the bends to come.
    pub route: Vec<Vec2>,
}

/// A door that is to be pushed.
#[derive(Clone, Copy)]
pub struct Push {
    /// The foot of the hinge, the way along the leaf, and the way that the leaf is going.
    hinge: Vec3,
    along: Vec3,
    ahead: Vec3,
    /// From 1 until the door is half open, to 0.
    need: f32,
}

struct Leaf {
    hinge: Vec2,
    /// From the hinge across the doorway, and the way that the leaf opens.
    along: Vec2,
    out: Vec2,
    angle: f32,
    /// From 0 to 1, as a Sim comes up to it, and back once it has shut.
    in_use: f32,
}

#[derive(Default)]
pub(super) struct Doorways(BTreeMap<Edge, Leaf>);

impl Doorways {
    /// Moves every door on by so many seconds. Returns who is pushing which.
    pub fn swing(&mut self, lot: &Lot, passers: &[Passer], seconds: f32) -> Vec<(SimId, Push)> {
        let (mut old, mut pushes) = (std::mem::take(&mut self.0), Vec::new());
        for &(edge, _) in lot.walls().iter().filter(|(_, wall)| *wall == Wall::Door) {
            let mut leaf =
                old.remove(&edge).filter(|leaf| leaf.in_use > 0.0).unwrap_or_else(|| Leaf::hung(edge, lot));
            leaf.swing(passers, seconds, &mut pushes);
            self.0.insert(edge, leaf);
        }
        pushes
    }

    /// For a model whose hinge is its Y axis, and whose width runs along +X. With each, how far it is in use.
    pub fn placements(&self) -> impl Iterator<Item = (Edge, Affine3A, f32)> {
        self.0.iter().map(|(&edge, leaf)| {
            let turn = Quat::from_rotation_y(heading(on_floor(leaf.way(leaf.angle))) - PI / 2.0);
            (
                edge,
                Affine3A::from_rotation_translation(turn, on_floor(leaf.hinge)),
                smoothstep(0.0, 1.0, leaf.in_use),
            )
        })
    }
}

impl Leaf {
    /// On the side away from another door, or else on that nearer a corner.
    fn hung(edge: Edge, lot: &Lot) -> Self {
        let [start, end] = edge.ends();
        let (step, across) = (end - start, if edge.along == Axis::X { Axis::Z } else { Axis::X });
        let has_twin =
            |corner: glam::IVec2| lot.wall(Edge { corner: corner.into(), ..edge }) == Some(Wall::Door);
        let is_corner = |at: glam::IVec2| {
            [at, at - step.perp().abs()]
                .iter()
                .any(|&from| lot.wall(Edge { along: across, corner: from.into() }).is_some())
        };
        let is_at_end = has_twin(start - step) || (!has_twin(end) && is_corner(end) && !is_corner(start));
        let (post, along) = if is_at_end { (end, -step.as_vec2()) } else { (start, step.as_vec2()) };
        Self { hinge: post.as_vec2() + along * JAMB, along, out: along.perp(), angle: 0.0, in_use: 0.0 }
    }

    fn way(&self, angle: f32) -> Vec2 {
        self.along * angle.cos() + self.out * angle.sin()
    }

    /// Across the doorway from the hinge, and out of it.
    fn local(&self, point: Vec2) -> Vec2 {
        Vec2::new((point - self.hinge).dot(self.along), (point - self.hinge).dot(self.out))
    }

    /// Whether a route comes through the doorway.
    fn is_on(&self, route: &[Vec2]) -> bool {
        route.array_windows().any(|&[from, to]| {
            let (from, to) = (self.local(from), self.local(to));
            from.y * to.y < 0.0 && (0.0..LEAF).contains(&from.lerp(to, from.y / (from.y - to.y)).x)
        })
    }

    fn swing(&mut self, passers: &[Passer], seconds: f32, pushes: &mut Vec<(SimId, Push)>) {
        let middle = self.hinge + self.along * LEAF / 2.0;
        let (mut least, mut is_held, mut is_wanted) = (0.0_f32, false, self.angle > 0.0);
        for passer in passers.iter().filter(|passer| passer.at.distance(middle) < NEAR) {
            let is_coming = self.is_on(&passer.route);
            is_wanted |= is_coming;
            if is_coming && self.angle == 0.0 && self.local(passer.at).y > 0.0 {
                self.out = -self.out;
            }
            let body = self.local(passer.at);
            let is_in_doorway = body.y.abs() < passer.radius && (0.0..LEAF).contains(&body.x);
            let is_behind = body.y.atan2(body.x) < self.angle + 0.2 + 8.0 * seconds;
            if is_behind && (is_coming || is_in_doorway || self.angle > 0.0) {
                let needed = clearing(body, passer.radius).filter(|&angle| angle > 0.0);
                (least, is_held) = (least.max(needed.unwrap_or(0.0)), is_held || needed.is_some());
            }
            is_held |= is_coming
                && (self.angle > 0.0
                    || body.y > -passer.radius - OUTSTRETCHED
                        && passer.at.distance(middle) < 0.6 + passer.radius);
            if (is_coming || is_in_doorway) && body.y < 0.2 {
                let [along, ahead] =
                    [self.angle, self.angle + PI / 2.0].map(|angle| on_floor(self.way(angle)));
                let need = smoothstep(1.25, 0.6, self.angle);
                pushes.push((passer.id, Push { hinge: on_floor(self.hinge), along, ahead, need }));
            }
        }
        let free = match is_held {
            true if self.angle < WIDE => (self.angle + SWING * seconds).min(WIDE),
            true => (self.angle - FALL * seconds).max(WIDE),
            false => self.angle - FALL * seconds * (0.35 + self.angle).min(1.0),
        };
        self.angle = free.max(least).clamp(0.0, WIDEST);
        let change = seconds / NOTICE * if is_wanted { 1.0 } else { -1.0 };
        self.in_use = (self.in_use + change).max(self.angle).clamp(0.0, 1.0);
    }
}

/// The least angle at which a leaf is past a disc; None if the disc is beyond its reach.
fn clearing(centre: Vec2, radius: f32) -> Option<f32> {
    let far = centre.length().max(1e-3);
    let beside = match far * far - radius * radius < LEAF * LEAF {
        true => (radius / far).min(1.0).asin(),
        false => ((far * far + LEAF * LEAF - radius * radius) / (2.0 * far * LEAF)).min(1.0).acos(),
    };
    (far < LEAF + radius).then(|| centre.y.atan2(centre.x) + beside)
}

impl Push {
    /// The hand on the hinge's side, which the leaf does not draw across the body.
    pub(super) fn side(&self, root: FloorPose) -> Side {
        if root.to_local(self.hinge).x > root.to_local(self.hinge + self.along).x {
            Side::Left
        } else {
            Side::Right
        }
    }

    /// Where a palm lies flat on the leaf, in the body's space; and from 0 to 1, how much it is wanted there.
    pub(super) fn palm(&self, posed: &PosedBody, root: FloorPose, side: Side) -> (Palm, f32) {
        let shoulder = root.to_world(posed.shoulder(side));
        let out = (shoulder - self.hinge).dot(self.along).clamp(0.3, PUSHED);
        let point = self.hinge + self.along * out - self.ahead * 0.025 + Vec3::Y * (shoulder.y - 0.16);
        let palm =
            Palm { at: root.to_local(point), axes: axes(Vec3::Y, root.rotation().inverse() * self.ahead) };
        (palm, self.need * smoothstep(0.6, 0.2, posed.shortfall(side, palm).length()))
    }
}
