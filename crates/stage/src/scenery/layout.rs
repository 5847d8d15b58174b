//! What scenery is built from. It needs no world, so any scene can have one.

use std::sync::Arc;

use akimbo_core::formats::model::Model;
use akimbo_life::lot::{Edge, Wall, tiles};
use glam::{Affine3A, IVec2};

#[derive(Clone, PartialEq)]
pub struct Layout {
    /// Tiles of one metre along X and Z, from the origin.
    pub size: IVec2,
    /// Each tile's finish, row by row. None is the lawn.
    pub floors: Vec<Option<Arc<str>>>,
    pub walls: Vec<(Edge, Wall)>,
    pub furniture: Vec<Furnishing>,
    /// A tile of each room whose lamps are out.
    pub unlit: Vec<IVec2>,
    /// Whether it has a road along its +Z side, neighbours on that, and a fence and trees round the others.
    pub street: bool,
    /// Whether the edges of its tiles are drawn.
    pub grid: bool,
}

#[derive(Clone)]
pub struct Furnishing {
    pub model: Arc<Model>,
    pub placement: Affine3A,
}

impl PartialEq for Furnishing {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model) && self.placement == other.placement
    }
}

/// Which room each tile is in.
pub(super) struct Rooms {
    size: IVec2,
    labels: Vec<u16>,
}

impl Rooms {
    /// What no walls enclose.
    pub const OUTDOORS: u16 = 0;

    pub fn at(&self, tile: IVec2) -> u16 {
        index(self.size, tile).map_or(Self::OUTDOORS, |index| self.labels[index])
    }

    pub fn is_indoors(&self, tile: IVec2) -> bool {
        self.at(tile) != Self::OUTDOORS
    }
}

impl Layout {
    /// An empty lawn.
    pub fn new(size: IVec2) -> Self {
        let floors = vec![None; size.element_product() as usize];
        Self {
            size,
            floors,
            walls: Vec::new(),
            furniture: Vec::new(),
            unlit: Vec::new(),
            street: false,
            grid: false,
        }
    }

    pub(super) fn floor(&self, tile: IVec2) -> Option<&str> {
        self.floors.get(index(self.size, tile)?)?.as_deref()
    }

    pub(super) fn has_ground_of(&self, other: &Self) -> bool {
        (self.size, &self.floors, self.street, self.grid)
            == (other.size, &other.floors, other.street, other.grid)
    }

    /// A door parts rooms as a wall does.
    pub(super) fn rooms(&self) -> Rooms {
        let walled: std::collections::HashSet<Edge> = self.walls.iter().map(|&(edge, _)| edge).collect();
        let mut labels = vec![u16::MAX; self.size.element_product() as usize];
        for (label, seed) in (1..).zip(tiles(IVec2::ZERO, self.size)) {
            let (mut open, mut found, mut leaks) = (vec![seed], Vec::new(), false);
            while let Some(tile) = open.pop() {
                match index(self.size, tile) {
                    None => leaks = true,
                    Some(index) if labels[index] == u16::MAX => {
                        labels[index] = label;
                        found.push(index);
                        let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter();
                        let free = steps.filter(|&step| !walled.contains(&Edge::beside(tile, step)));
                        open.extend(free.map(|step| tile + step));
                    }
                    Some(_) => {}
                }
            }
            found.iter().filter(|_| leaks).for_each(|&index| labels[index] = Rooms::OUTDOORS);
        }
        Rooms { size: self.size, labels }
    }
}

fn index(size: IVec2, tile: IVec2) -> Option<usize> {
    let is_within = (0..size.x).contains(&tile.x) && (0..size.y).contains(&tile.y);
    is_within.then(|| (tile.y * size.x + tile.x) as usize)
}
