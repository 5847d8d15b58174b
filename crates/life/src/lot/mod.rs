//! A lot: tiles of one metre, walls on their edges, and the objects on them.
//!
//! Tile (0, 0) spans X and Z from 0 to 1. The road runs along the +Z side.

pub(crate) mod build;
pub mod edit;
pub mod layout;
pub mod place;
mod view;

use std::sync::Arc;

use akimbo_core::{Error, Result};
use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub(crate) use self::view::LotView;
use crate::catalogue::{Catalogue, Form, Kind, KindId, Number, Tag};
use crate::route::Rect;
use crate::sim::SimId;
use crate::time::Tick;

/// Half the thickness of a wall, in metres.
pub const HALF_WALL: f32 = 0.06;
/// The most tiles along a side.
pub(crate) const LONGEST_SIDE: i32 = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lot {
    pub name: String,
    /// What sort of place it is, for conditions.
    pub tags: Vec<Tag>,
    /// Tiles along X and Z.
    pub size: IVec2,
    /// In order of edge.
    walls: Vec<(Edge, Wall)>,
    /// The name of each tile's finish, row by row. None is bare ground.
    floors: Vec<Option<Arc<str>>>,
    /// In order of id.
    objects: Vec<Object>,
    next_object: u32,
}

/// One metre of a grid line, from `corner` toward +X or +Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Edge {
    pub along: Axis,
    pub corner: [i32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Axis {
    X,
    Z,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wall {
    Plain,
    Door,
    Window,
}

/// It is never given to another object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub id: ObjectId,
    pub kind: KindId,
    /// X and Z of the centre of its footprint.
    pub position: Vec2,
    /// Above the floor, for a loose thing on a surface.
    pub height: f32,
    /// Quarter turns about +Y, from 0 to 3. At 0 its front faces +Z, and at 1 +X.
    pub turn: u8,
    /// From 0 to 100.
    pub dirt: f32,
    /// From 0 to 100, at which it is broken.
    #[serde(default)]
    pub wear: f32,
    pub owner: Option<SimId>,
    /// When it appeared.
    pub since: Tick,
    /// When it spoils, or drives off.
    pub until: Option<Tick>,
}

impl Edge {
    pub fn ends(self) -> [IVec2; 2] {
        let corner = IVec2::from(self.corner);
        [corner, corner + if self.along == Axis::X { IVec2::X } else { IVec2::Y }]
    }

    /// The edge between a tile and its neighbour one `step` away.
    pub fn beside(tile: IVec2, step: IVec2) -> Self {
        Self { along: if step.x == 0 { Axis::X } else { Axis::Z }, corner: tile.max(tile + step).into() }
    }

    /// The tiles on either side of it.
    pub fn tiles(self) -> [IVec2; 2] {
        let corner = IVec2::from(self.corner);
        [corner - if self.along == Axis::X { IVec2::Y } else { IVec2::X }, corner]
    }
}

/// The tiles from `min` up to `max`, which is left out.
pub fn tiles(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..max.y).flat_map(move |z| (min.x..max.x).map(move |x| IVec2::new(x, z)))
}

/// The floor that a straight wall between two corners stands on.
pub(crate) fn wall_bounds([from, to]: [IVec2; 2]) -> Rect {
    Rect::between(from.as_vec2(), to.as_vec2()).grown(HALF_WALL)
}

/// The tiles along X and Z that a kind of object covers, once turned.
pub fn extent(kind: &Kind, turn: u8) -> IVec2 {
    let [x, z] = kind.size.map(i32::from);
    if turn.is_multiple_of(2) { IVec2::new(x, z) } else { IVec2::new(z, x) }
}

impl Object {
    pub fn is_broken(&self) -> bool {
        self.wear >= crate::sim::FULL
    }

    /// Radians about +Y.
    pub fn facing(&self) -> f32 {
        f32::from(self.turn) * std::f32::consts::FRAC_PI_2
    }

    /// From X and Z in its own space to the lot's.
    pub fn to_lot(&self, local: Vec2) -> Vec2 {
        self.position + (0..self.turn).fold(local, |point, _| Vec2::new(point.y, -point.x))
    }

    pub fn point(&self, [x, y, z]: [Number; 3]) -> Vec3 {
        let floor = self.to_lot(Vec2::new(x.0, z.0));
        Vec3::new(floor.x, self.height + y.0, floor.y)
    }

    /// Its first tile, and the corner beyond its last.
    pub fn tiles(&self, kind: &Kind) -> [IVec2; 2] {
        let extent = extent(kind, self.turn);
        let min = (self.position - extent.as_vec2() * 0.5 + 0.5).floor().as_ivec2();
        [min, min + extent]
    }

    /// What with this tag can be had from it: itself, or something that it supplies.
    pub(crate) fn yields(&self, tag: Tag, catalogue: &Catalogue) -> Option<KindId> {
        let kind = &catalogue[self.kind];
        let own = (kind.form == Form::Loose).then_some(self.kind);
        own.into_iter().chain(kind.supplies.iter().copied()).find(|&thing| catalogue[thing].has(tag))
    }

    /// The part of the floor that it stands on.
    pub fn bounds(&self, kind: &Kind) -> Rect {
        let half = Vec2::from(kind.size.map(f32::from)) * 0.5 - HALF_WALL;
        let corners = |[x0, z0, x1, z1]: [Number; 4]| [Vec2::new(x0.0, z0.0), Vec2::new(x1.0, z1.0)];
        let [a, b] = kind.solid.map_or([-half, half], corners);
        Rect::between(self.to_lot(a), self.to_lot(b))
    }
}

impl Lot {
    /// Bare ground.
    pub fn new(name: &str, size: IVec2) -> Result<Self> {
        if size.min_element() < 2 || size.max_element() > LONGEST_SIDE {
            let remedy = format!("make each side from 2 to {LONGEST_SIDE} tiles");
            return Err(Error::new(format!("a lot cannot be {} by {} tiles", size.x, size.y), remedy));
        }
        let (tags, walls, objects) = Default::default();
        let floors = vec![None; size.element_product() as usize];
        Ok(Self { name: name.to_owned(), tags, size, walls, floors, objects, next_object: 0 })
    }

    /// The tile's place in a list of all tiles, if it is on the lot.
    pub fn index(&self, tile: IVec2) -> Option<usize> {
        (tile.min_element() >= 0 && tile.cmplt(self.size).all())
            .then(|| (tile.y * self.size.x + tile.x) as usize)
    }

    /// Where people come onto it: the middle of the roadside.
    pub(crate) fn gate(&self) -> Vec2 {
        Vec2::new((self.size.x / 2) as f32 + 0.5, self.size.y as f32 - 0.5)
    }

    pub fn walls(&self) -> &[(Edge, Wall)] {
        &self.walls
    }

    pub fn wall(&self, edge: Edge) -> Option<Wall> {
        self.walls.binary_search_by_key(&edge, |&(edge, _)| edge).ok().map(|found| self.walls[found].1)
    }

    /// The ends of each straight run of the walls that count.
    pub(crate) fn wall_runs(&self, counts: impl Fn(Wall) -> bool) -> Vec<[IVec2; 2]> {
        let mut edges: Vec<Edge> =
            self.walls.iter().filter(|wall| counts(wall.1)).map(|wall| wall.0).collect();
        // The sort is stable, so the edges of each grid line stay in order along it.
        edges.sort_by_key(|edge| (edge.along, edge.corner[usize::from(edge.along == Axis::X)]));
        let runs = edges.chunk_by(|a, b| a.along == b.along && a.ends()[1] == b.ends()[0]);
        runs.map(|run| [run[0].ends()[0], run[run.len() - 1].ends()[1]]).collect()
    }

    pub fn floor(&self, tile: IVec2) -> Option<&str> {
        self.floors.get(self.index(tile)?)?.as_deref()
    }

    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.objects.binary_search_by_key(&id, |object| object.id).ok().map(|found| &self.objects[found])
    }

    pub fn object_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        self.objects.iter_mut().find(|object| object.id == id)
    }

    /// Builds, changes or with `None` pulls down the wall between two corners of one grid line. Returns the metres
    /// that changed.
    pub fn draw_wall(
        &mut self,
        [from, to]: [IVec2; 2],
        wall: Option<Wall>,
        catalogue: &Catalogue,
    ) -> Result<u32> {
        let (min, max) = self.within([from, to])?;
        if (min.x == max.x) == (min.y == max.y) {
            return Err(Error::new("a wall runs along one grid line", "give two corners that share X or Z"));
        }
        let along = if min.y == max.y { Axis::X } else { Axis::Z };
        let edges: Vec<_> =
            tiles(min, max.max(min + 1)).map(|corner| Edge { along, corner: corner.into() }).collect();
        for (object, kind) in self.furniture(catalogue).filter(|_| wall.is_some()) {
            let [min, max] = object.tiles(kind);
            let is_under = |tile: &IVec2| tile.cmpge(min).all() && tile.cmplt(max).all();
            if edges.iter().any(|edge| edge.tiles().iter().all(is_under)) {
                return Err(Error::new(
                    format!("the wall would run through {}", kind.label),
                    "move that first",
                ));
            }
        }
        let changed = edges.iter().filter(|&&edge| self.wall(edge) != wall).count();
        self.walls.retain(|(edge, _)| !edges.contains(edge));
        self.walls.extend(edges.iter().filter_map(|&edge| Some((edge, wall?))));
        self.walls.sort_by_key(|&(edge, _)| edge);
        Ok(changed as u32)
    }

    /// Lays a finish, or with `None` takes it up, between two corners. Returns the tiles that changed.
    pub fn lay_floor(&mut self, corners: [IVec2; 2], finish: Option<Arc<str>>) -> Result<u32> {
        let (min, max) = self.within(corners)?;
        let mut changed = 0;
        for tile in tiles(min, max) {
            let floor = &mut self.floors[(tile.y * self.size.x + tile.x) as usize];
            changed += u32::from(*floor != finish);
            floor.clone_from(&finish);
        }
        Ok(changed)
    }

    /// Whether a piece of furniture can stand with its first tile at `at`: on the lot, astride no wall, and on no
    /// other piece but a rug.
    pub fn fits(&self, kind: &Kind, at: IVec2, turn: u8, catalogue: &Catalogue) -> Result<()> {
        let fault = |cause: String| Err(Error::new(format!("{} {cause}", kind.label), "choose another spot"));
        let max = at.saturating_add(extent(kind, turn));
        if !kind.is_furniture() {
            return Err(Error::new(format!("{} is not furniture", kind.label), "choose another object"));
        }
        if self.within([at, max]).is_err() {
            return fault("would be off the lot".into());
        }
        let is_parted = |tile: IVec2, step: IVec2| {
            (tile + step).cmplt(max).all() && self.wall(Edge::beside(tile, step)).is_some()
        };
        if tiles(at, max).any(|tile| is_parted(tile, IVec2::X) || is_parted(tile, IVec2::Y)) {
            return fault("would be in a wall".into());
        }
        let overlaps = |(object, other): &(&Object, &Kind)| {
            let [other_min, other_max] = object.tiles(other);
            other.form == kind.form && at.cmplt(other_max).all() && other_min.cmplt(max).all()
        };
        match self.furniture(catalogue).find(overlaps) {
            Some((_, other)) => fault(format!("would be on top of {}", other.label)),
            None => Ok(()),
        }
    }

    /// Adds a piece of furniture, if it [`fits`](Self::fits).
    pub fn furnish(&mut self, kind: KindId, at: IVec2, turn: u8, catalogue: &Catalogue) -> Result<ObjectId> {
        self.fits(&catalogue[kind], at, turn, catalogue)?;
        let object = self.add(kind, at.as_vec2() + extent(&catalogue[kind], turn).as_vec2() * 0.5, 0);
        object.turn = turn % 4;
        Ok(object.id)
    }

    /// Moves or turns a piece of furniture, if it fits there.
    pub fn shift(&mut self, id: ObjectId, at: IVec2, turn: u8, catalogue: &Catalogue) -> Result<()> {
        let mut object = self.remove(id).ok_or_else(no_such_object)?;
        let kind = &catalogue[object.kind];
        let fits = self.fits(kind, at, turn, catalogue);
        if fits.is_ok() {
            (object.position, object.turn) = (at.as_vec2() + extent(kind, turn).as_vec2() * 0.5, turn % 4);
        }
        self.objects.insert(self.objects.partition_point(|other| other.id < id), object);
        fits
    }

    /// Adds an object anywhere, unchecked.
    pub fn add(&mut self, kind: KindId, position: Vec2, since: Tick) -> &mut Object {
        let id = ObjectId(self.next_object);
        self.next_object += 1;
        let object = Object {
            id,
            kind,
            position,
            height: 0.0,
            turn: 0,
            dirt: 0.0,
            wear: 0.0,
            owner: None,
            since,
            until: None,
        };
        self.objects.push_mut(object)
    }

    /// Adds a loose thing or a vehicle.
    pub(crate) fn spawn(
        &mut self,
        kind: KindId,
        at: Vec2,
        owner: Option<SimId>,
        catalogue: &Catalogue,
        now: Tick,
    ) -> &mut Object {
        let until = catalogue[kind].spoils.as_ref().map(|spoils| now + spoils.minutes.0);
        let object = self.add(kind, at, now);
        (object.owner, object.until) = (owner, until);
        object
    }

    pub fn remove(&mut self, id: ObjectId) -> Option<Object> {
        let found = self.objects.iter().position(|object| object.id == id)?;
        Some(self.objects.remove(found))
    }

    /// Removes the vehicles.
    pub(crate) fn clear_road(&mut self) {
        self.objects.retain(|object| object.position.y <= self.size.y as f32);
    }

    pub fn furniture<'a>(&'a self, catalogue: &'a Catalogue) -> impl Iterator<Item = (&'a Object, &'a Kind)> {
        let all = self.objects.iter().map(|object| (object, &catalogue[object.kind]));
        all.filter(|(_, kind)| kind.is_furniture())
    }

    fn within(&self, [a, b]: [IVec2; 2]) -> Result<(IVec2, IVec2)> {
        let (min, max) = (a.min(b), a.max(b));
        if min.min_element() < 0 || max.cmpgt(self.size).any() {
            let remedy = format!("keep X from 0 to {} and Z from 0 to {}", self.size.x, self.size.y);
            return Err(Error::new("that is off the lot", remedy));
        }
        Ok((min, max))
    }
}

fn no_such_object() -> Error {
    Error::new("that object is no longer there", "choose another")
}
