//! Routes over a navmesh made for one width of body.
//!
//! Obstacles are grown by the body's radius, so that the body can be taken for a point. The mesh's cells say
//! where that point can be, and a search among the obstacles' corners gives the shortest way between two places.

mod cells;
mod corners;
mod rect;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use cells::Cell;
use corners::{Corner, PER_METRE, cost};
use glam::Vec2;
use pathfinding::directed::{astar::astar, dijkstra::dijkstra_all};
pub use rect::Rect;

/// Metres that cells and corners keep from the grown obstacles, so that rounding never puts them inside one.
const CLEARANCE: f32 = 1e-3;

#[derive(Debug, Clone)]
pub struct Navmesh {
    radius: f32,
    bounds: Rect,
    blocks: Vec<Rect>,
    cells: Vec<Cell>,
    corners: Vec<Corner>,
    /// For each corner, those that a route can go on to, and the cost. Found when first needed.
    links: OnceLock<Vec<Vec<(usize, u32)>>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Route {
    /// The start, each bend, and the end.
    pub points: Vec<Vec2>,
    pub length: f32,
}

impl Navmesh {
    pub fn new(bounds: Rect, obstacles: &[Rect], radius: f32) -> Self {
        let grown = |margin: f32| obstacles.iter().map(|rect| rect.grown(margin)).collect::<Vec<_>>();
        let (bounds, padded) = (bounds.grown(-radius), grown(radius + CLEARANCE));
        let cells = cells::cut(bounds.grown(-CLEARANCE), &padded);
        let (blocks, links) = (grown(radius), OnceLock::new());
        let mut mesh = Self { radius, bounds, blocks, cells, corners: Vec::new(), links };
        let corners = padded.into_iter().flat_map(Corner::of);
        mesh.corners = corners.filter(|corner| mesh.contains(corner.point)).collect();
        mesh
    }

    /// Whether the body can stand here.
    pub fn contains(&self, point: Vec2) -> bool {
        self.bounds.contains(point) && !self.blocks.iter().any(|block| block.contains(point))
    }

    /// The nearest place where the body can stand, if there is any.
    pub fn nearest(&self, point: Vec2) -> Option<Vec2> {
        if self.contains(point) { Some(point) } else { Some(self.nearest_cell(point)?.rect.nearest(point)) }
    }

    /// Whether the body can stand at both places, and walk between them. It is much cheaper than a route.
    pub fn connects(&self, a: Vec2, b: Vec2) -> bool {
        self.region(a).is_some_and(|region| self.region(b) == Some(region))
    }

    /// Whether the body can go straight from one place to the other. With a radius of 0 this is a line of sight.
    pub fn sees(&self, a: Vec2, b: Vec2) -> bool {
        !self.blocks.iter().any(|block| block.is_hit(a, b))
    }

    /// The shortest route, if [`Navmesh::connects`] the two places.
    pub fn route(&self, from: Vec2, to: Vec2) -> Option<Route> {
        self.route_around(from, to, &[])
    }

    /// The shortest route that also keeps clear of `others`, such as bodies that stand in the way. One that is
    /// already too near to either end is ignored.
    pub fn route_around(&self, from: Vec2, to: Vec2, others: &[Rect]) -> Option<Route> {
        if !self.connects(from, to) {
            return None;
        }
        let others = others.iter().map(|other| other.grown(self.radius));
        let others: Vec<Rect> = others.filter(|other| !other.contains(from) && !other.contains(to)).collect();
        let passing = others.iter().flat_map(|other| Corner::of(other.grown(CLEARANCE)));
        let mut nodes = self.corners.clone();
        nodes.extend([Corner::end(from), Corner::end(to)]);
        nodes.extend(passing.filter(|corner| self.contains(corner.point)));

        let (start, end) = (self.corners.len(), self.corners.len() + 1);
        let onward = |&node: &usize| {
            let (known, first_new) = self.links().get(node).map_or((&[][..], 0), |links| (links, start));
            let new = self.links_from(&nodes[node], &nodes[first_new..]);
            let links = known.iter().copied().chain(new.map(move |(next, cost)| (first_new + next, cost)));
            let (nodes, others) = (&nodes, &others);
            links.filter(move |&(next, _)| {
                !others.iter().any(|other| other.is_hit(nodes[node].point, nodes[next].point))
            })
        };
        let (path, _) = astar(&start, onward, |&node| cost(nodes[node].point, to), |&node| node == end)?;
        let points: Vec<Vec2> = path.into_iter().map(|node| nodes[node].point).collect();
        let length = points.array_windows().map(|[a, b]| a.distance(*b)).sum();
        Some(Route { points, length })
    }

    /// The lengths of routes from one place, for asking about many others.
    pub fn distances(&self, from: Vec2) -> Distances<'_> {
        let first: Vec<_> = self.links_from(&Corner::end(from), &self.corners).collect();
        let onward = |&node: &usize| self.links().get(node).unwrap_or(&first).iter().copied();
        let reached = dijkstra_all(&self.corners.len(), onward).into_iter();
        let corners = reached.map(|(node, (_, cost))| (self.corners[node], cost as f32 / PER_METRE));
        Distances { mesh: self, from, region: self.region(from), corners: corners.collect() }
    }

    fn links(&self) -> &[Vec<(usize, u32)>] {
        self.links.get_or_init(|| {
            let mut links = vec![Vec::new(); self.corners.len()];
            for (index, corner) in self.corners.iter().enumerate() {
                for (other, cost) in self.links_from(corner, &self.corners[..index]) {
                    links[index].push((other, cost));
                    links[other].push((index, cost));
                }
            }
            links
        })
    }

    fn links_from<'a>(
        &'a self,
        from: &Corner,
        among: &'a [Corner],
    ) -> impl Iterator<Item = (usize, u32)> + use<'a> {
        let from = *from;
        let linked = move |(_, to): &(usize, &Corner)| from.can_link(to) && self.sees(from.point, to.point);
        among.iter().enumerate().filter(linked).map(move |(index, to)| (index, cost(from.point, to.point)))
    }

    fn region(&self, point: Vec2) -> Option<usize> {
        let inside = self.cells.iter().find(|cell| cell.rect.contains(point));
        Some(inside.or_else(|| self.nearest_cell(point).filter(|_| self.contains(point)))?.region)
    }

    fn nearest_cell(&self, point: Vec2) -> Option<&Cell> {
        let gap = |cell: &Cell| cell.rect.nearest(point).distance_squared(point);
        self.cells.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }
}

/// How far it is from one place to any other.
pub struct Distances<'a> {
    mesh: &'a Navmesh,
    from: Vec2,
    region: Option<usize>,
    /// In no fixed order, which cannot change the least of them.
    corners: Vec<(Corner, f32)>,
}

impl Distances<'_> {
    /// The length of the shortest route, within a millimetre; `None` if there is none.
    pub fn to(&self, to: Vec2) -> Option<f32> {
        self.region.filter(|&region| self.mesh.region(to) == Some(region))?;
        if self.mesh.sees(self.from, to) {
            return Some(self.from.distance(to));
        }
        let mut best = f32::INFINITY;
        for (corner, so_far) in &self.corners {
            let length = so_far + corner.point.distance(to);
            if length < best && corner.can_link(&Corner::end(to)) && self.mesh.sees(corner.point, to) {
                best = length;
            }
        }
        best.is_finite().then_some(best)
    }
}
