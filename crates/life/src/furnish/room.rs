//! The room being furnished, and whether the widest Sim can still use all that is in it.

use akimbo_core::{Error, Result};
use glam::{IVec2, Vec2};

use crate::catalogue::{Catalogue, Form, Kind, Place};
use crate::layout::{Layout, RoomId, WIDTHS};
use crate::lot::{Edge, Lot, Object, Wall, tiles, wall_bounds};
use crate::place::LEEWAY;
use crate::route::{Navmesh, Rect};

pub(super) const SIDES: [IVec2; 4] = [IVec2::Y, IVec2::X, IVec2::NEG_Y, IVec2::NEG_X];
/// Scoring every position of a larger one would make the player wait.
const MOST_TILES: usize = 400;

pub(super) struct Room {
    pub tiles: Vec<IVec2>,
    /// The tiles just inside its doors.
    pub doorsteps: Vec<IVec2>,
    pub bounds: Rect,
    /// With its doors shut.
    walls: Vec<Rect>,
}

impl Room {
    pub fn around(tile: IVec2, lot: &Lot, layout: &Layout) -> Result<Self> {
        let id = layout.room(middle(tile));
        if id == RoomId::OUTDOORS {
            return Err(Error::new("that is outdoors", "choose a tile inside a room with walls all round"));
        }
        let tiles: Vec<IVec2> =
            tiles(IVec2::ZERO, lot.size).filter(|&tile| layout.room(middle(tile)) == id).collect();
        if tiles.len() > MOST_TILES {
            return Err(Error::new(
                format!("this room has over {MOST_TILES} tiles"),
                "divide it with a wall",
            ));
        }
        let edges = |tile: IVec2| SIDES.map(|side| Edge::beside(tile, side));
        let has_door = |tile: &IVec2| edges(*tile).iter().any(|&edge| lot.wall(edge) == Some(Wall::Door));
        let walls = tiles.iter().flat_map(|&tile| edges(tile)).filter(|&edge| lot.wall(edge).is_some());
        let (min, max) = tiles.iter().fold((tile, tile), |(min, max), &tile| (min.min(tile), max.max(tile)));
        Ok(Self {
            doorsteps: tiles.iter().copied().filter(has_door).collect(),
            bounds: Rect::between(min.as_vec2(), (max + 1).as_vec2()),
            walls: walls.map(|edge| wall_bounds(edge.ends())).collect(),
            tiles,
        })
    }

    pub fn furniture<'a>(
        &'a self,
        lot: &'a Lot,
        catalogue: &'a Catalogue,
    ) -> impl Iterator<Item = (&'a Object, &'a Kind)> {
        lot.furniture(catalogue).filter(|(object, kind)| self.tiles.contains(&object.tiles(kind)[0]))
    }

    /// How many of its doors and places the widest body cannot get to from its first door.
    pub fn unusable(&self, lot: &Lot, catalogue: &Catalogue) -> usize {
        let solid = || self.furniture(lot, catalogue).filter(|(_, kind)| kind.form == Form::Solid);
        let obstacles: Vec<Rect> =
            solid().map(|(object, kind)| object.bounds(kind)).chain(self.walls.iter().copied()).collect();
        let floor = Navmesh::new(self.bounds, &obstacles, WIDTHS[WIDTHS.len() - 1]);
        let way_in = self.doorsteps.first().map(|&tile| middle(tile));
        let can_stand = |point: Vec2, beside: Vec2| {
            floor.nearest(point).is_some_and(|stand| {
                stand.distance(point) <= LEEWAY
                    && !self.walls.iter().any(|wall| wall.is_hit(stand, point) || wall.is_hit(stand, beside))
                    && way_in.is_none_or(|way_in| floor.connects(way_in, stand))
            })
        };
        let is_usable = |object: &Object, place: &Place| {
            place.from.iter().any(|[x, z]| can_stand(object.to_lot(Vec2::new(x.0, z.0)), object.position))
        };
        let places =
            solid().flat_map(|(object, kind)| kind.places.iter().map(move |place| is_usable(object, place)));
        let doors = self.doorsteps.iter().map(|&tile| can_stand(middle(tile), middle(tile)));
        places.chain(doors).filter(|is_usable| !is_usable).count()
    }
}

fn middle(tile: IVec2) -> Vec2 {
    tile.as_vec2() + 0.5
}
