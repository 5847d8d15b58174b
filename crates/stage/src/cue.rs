//! What the stage is told about one Sim. It is all that the acting knows of the world.

use std::path::Path;

use akimbo_core::contact::{ObjectMesh, SceneObject};
use akimbo_life::catalogue::Posture;
use akimbo_life::lot::ObjectId;
use akimbo_life::person::{Age, Look};
use akimbo_life::sim::{Aside, EVERYDAY, Phase, SimId};
use glam::{Affine3A, Vec2, Vec3};

use super::doorways::Push;
use super::opening::Opening;

/// Places are in the world, and facings are radians about +Y from +Z.
#[derive(Clone)]
pub struct Cue<'a> {
    pub id: SimId,
    pub look: &'a Look,
    pub age: Age,
    pub outfit: &'a str,
    /// X and Z of a free point on the floor; in a seat, the point that it was entered from.
    pub position: Vec2,
    pub facing: f32,
    pub phase: Phase,
    pub seat: Option<Seat>,
    /// Which of its object's places it has.
    pub place: usize,
    /// The point that the hands work at, as the phase begins.
    pub hands: Option<Vec3>,
    /// What it looks at, if it has no partner.
    pub attends: Option<Vec3>,
    pub partner: Option<SimId>,
    pub aside: Option<&'a Aside>,
    /// The door of a piece of furniture that it has open; and that of a room, which it is walking through.
    pub opening: Option<Opening>,
    pub push: Option<Push>,
    /// What it must fit, and keep out of.
    pub furniture: Vec<Furniture>,
    /// What it only keeps out of, and where each is.
    pub walls: Vec<(ObjectMesh, Affine3A)>,
    /// The model that it carries, and the content folder of that.
    pub held: Option<(&'a str, Option<&'a Path>)>,
    /// The model that it is about to pick up.
    pub fetches: Option<&'a str>,
    /// From -1 to 1.
    pub mood: f32,
    /// Morph weights, which take the place of the mood's.
    pub face: &'a [(String, f32)],
    /// From -1, slumped, to 1, drawn up.
    pub bearing: f32,
}

/// Where a body goes: a seat, a bed, or the floor of a shower.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Seat {
    pub object: ObjectId,
    pub posture: Posture,
    /// The middle of the edge that is sat on; or, standing, between the feet.
    pub point: Vec3,
    pub facing: f32,
    /// X and Z of a sleeper's head.
    pub pillow: Vec2,
    /// It may be drawn up to a table.
    pub is_loose: bool,
}

#[derive(Clone)]
pub struct Furniture {
    pub object: ObjectId,
    pub mesh: ObjectMesh,
    pub placement: Affine3A,
}

impl<'a> Cue<'a> {
    /// One who stands idle.
    pub fn new(id: SimId, look: &'a Look, age: Age, position: Vec2, facing: f32) -> Self {
        Self {
            id,
            look,
            age,
            outfit: EVERYDAY,
            position,
            facing,
            phase: Phase::default(),
            seat: None,
            place: 0,
            hands: None,
            attends: None,
            partner: None,
            aside: None,
            opening: None,
            push: None,
            furniture: Vec::new(),
            walls: Vec::new(),
            held: None,
            fetches: None,
            mood: 0.0,
            face: &[],
            bearing: 0.0,
        }
    }

    /// Its furniture in some space, with what it is seated on first.
    pub(super) fn surroundings(&self, space: Affine3A) -> Vec<SceneObject> {
        let mut pieces: Vec<&Furniture> = self.furniture.iter().collect();
        pieces.sort_by_key(|piece| self.seat.is_none_or(|seat| seat.object != piece.object));
        let object = |(number, piece): (usize, &Furniture)| {
            SceneObject::new(&number.to_string(), &piece.mesh, space.inverse() * piece.placement)
        };
        pieces.into_iter().enumerate().map(object).collect()
    }

    /// The same, and then its walls.
    pub(super) fn obstacles(&self, space: Affine3A) -> Vec<SceneObject> {
        let walls = self.walls.iter().enumerate().map(|(number, (mesh, placement))| {
            SceneObject::new(&format!("wall {number}"), mesh, space.inverse() * *placement)
        });
        self.surroundings(space).into_iter().chain(walls).collect()
    }
}
