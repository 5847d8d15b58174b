//! What follows from a lot's walls and furniture: its rooms, its lines of sight, and a navmesh for each width of body.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use glam::{IVec2, Vec2};

use super::{Edge, Lot, Wall, tiles, wall_bounds};
use crate::catalogue::{Catalogue, Form};
use crate::route::{Navmesh, Rect};

/// The radii that navmeshes are made for. The widest just passes a door; a wider body squeezes along its routes.
pub(crate) const WIDTHS: [f32; 3] = [0.2, 0.28, 0.38];

/// A stretch of tiles that walls and doors enclose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoomId(pub u16);

impl RoomId {
    pub const OUTDOORS: Self = Self(0);
}

#[derive(Debug, Default)]
pub struct Layout {
    size: IVec2,
    /// The walls, in runs, with gaps for the doors.
    walls: Vec<Rect>,
    furniture: Vec<Rect>,
    rooms: Vec<RoomId>,
    /// Those with something private to do in them.
    bathrooms: Vec<RoomId>,
    meshes: [OnceLock<Navmesh>; WIDTHS.len()],
    /// By radius and both ends. Sims mostly decide where they last stood, so the same few are asked for all day.
    lengths: Mutex<HashMap<[u32; 5], Option<f32>>>,
}

impl Layout {
    pub fn new(lot: &Lot, catalogue: &Catalogue) -> Self {
        // Long walls make far fewer corners for routes than their single metres would.
        let walls = lot.wall_runs(|wall| wall != Wall::Door).into_iter().map(wall_bounds).collect();
        let solid = lot.furniture(catalogue).filter(|(_, kind)| kind.form == Form::Solid);
        let furniture = solid.map(|(object, kind)| object.bounds(kind)).collect();
        let layout = Self { size: lot.size, walls, furniture, rooms: rooms(lot), ..Self::default() };
        let area = |room: &RoomId| layout.rooms.iter().filter(|tile| *tile == room).count();
        let fixtures = lot
            .furniture(catalogue)
            .filter(|(_, kind)| kind.interactions.iter().any(|&id| catalogue[id].private));
        let is_small =
            |room: &RoomId| *room != RoomId::OUTDOORS && area(room) <= catalogue.tuning.privacy.tiles.into();
        let bathrooms = fixtures.map(|(object, _)| layout.room(object.position)).filter(is_small).collect();
        Self { bathrooms, ..layout }
    }

    /// The floor under each straight stretch of wall.
    pub fn walls(&self) -> &[Rect] {
        &self.walls
    }

    /// The floor that solid furniture takes up.
    pub fn furniture(&self) -> &[Rect] {
        &self.furniture
    }

    /// For a body of this radius.
    pub fn mesh(&self, radius: f32) -> &Navmesh {
        let class = WIDTHS.iter().position(|&width| radius <= width).unwrap_or(WIDTHS.len() - 1);
        self.meshes[class].get_or_init(|| {
            let bounds = Rect::between(Vec2::ZERO, self.size.as_vec2());
            Navmesh::new(bounds, &[&self.walls[..], &self.furniture].concat(), WIDTHS[class])
        })
    }

    /// The metres of the shortest route, if there is one.
    pub fn distance(&self, from: Vec2, to: Vec2, radius: f32) -> Option<f32> {
        const KEPT: usize = 1 << 16;
        let mut lengths = self.lengths.lock().unwrap_or_else(PoisonError::into_inner);
        if lengths.len() == KEPT {
            lengths.clear();
        }
        let key = [radius, from.x, from.y, to.x, to.y].map(f32::to_bits);
        *lengths.entry(key).or_insert_with(|| Some(self.mesh(radius).route(from, to)?.length))
    }

    /// Whether no wall stands between two points.
    pub fn is_open(&self, a: Vec2, b: Vec2) -> bool {
        !self.walls.iter().any(|wall| wall.is_hit(a, b))
    }

    pub fn room(&self, point: Vec2) -> RoomId {
        let tile = point.as_ivec2();
        let is_on_lot = point.min_element() >= 0.0 && tile.cmplt(self.size).all();
        if is_on_lot { self.rooms[(tile.y * self.size.x + tile.x) as usize] } else { RoomId::OUTDOORS }
    }

    /// The room at a point, if it is small enough for one Sim to keep to itself, and has something private to do.
    pub fn bathroom(&self, point: Vec2) -> Option<RoomId> {
        Some(self.room(point)).filter(|room| self.bathrooms.contains(room))
    }

    /// The nearest point to `point` where a body can stand, if it is `within` so far and on this side of every wall.
    pub fn footing(&self, point: Vec2, radius: f32, within: f32) -> Option<Vec2> {
        let near = self.mesh(radius).nearest(point)?;
        (near.distance(point) <= within && self.is_open(point, near)).then_some(near)
    }
}

/// Floods the outdoors from the open edges of the lot, and then each room that is left.
fn rooms(lot: &Lot) -> Vec<RoomId> {
    let mut rooms = vec![None; lot.size.element_product() as usize];
    let exits = |tile: IVec2| {
        let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter();
        steps.filter(move |&step| lot.wall(Edge::beside(tile, step)).is_none()).map(move |step| tile + step)
    };
    let mut flood = |mut front: Vec<IVec2>, room: RoomId| {
        let mut is_new = false;
        while let Some(tile) = front.pop() {
            if let Some(index) = lot.index(tile).filter(|&index| rooms[index].is_none()) {
                (rooms[index], is_new) = (Some(room), true);
                front.extend(exits(tile));
            }
        }
        is_new
    };
    let all = || tiles(IVec2::ZERO, lot.size);
    let is_open_edge = |&tile: &IVec2| exits(tile).any(|next| lot.index(next).is_none());
    flood(all().filter(is_open_edge).collect(), RoomId::OUTDOORS);
    all().fold(1, |next, tile| next + u16::from(flood(vec![tile], RoomId(next))));
    rooms.into_iter().map(|room| room.unwrap_or(RoomId::OUTDOORS)).collect()
}
