//! A figure's skinned mesh, and distances from it. It shares nothing with what the stage fits by.

use std::collections::HashMap;

use glam::{IVec3, Vec3};

use crate::rig::Part;
use crate::stage::Figure;

/// Metres: nothing further from the skin than this is seen.
pub(super) const SIGHT: f32 = 0.07;

/// The vertices that are drawn, as their mesh's and their own index.
pub(super) fn drawn(figure: &Figure, chosen: impl Fn(Part) -> bool) -> Vec<(usize, usize)> {
    let rig = figure.body.humanoid().unwrap();
    let mut vertices = Vec::new();
    for (mesh, shaped) in figure.meshes.iter().enumerate() {
        let mut is_drawn = vec![false; shaped.positions.len()];
        let corners = shaped.sections.iter().flat_map(|section| section.triangles.as_flattened());
        corners.for_each(|&vertex| is_drawn[vertex as usize] = true);
        let part = |vertex: usize| rig.part(shaped.mesh.influences[vertex].owner());
        vertices
            .extend((0..is_drawn.len()).filter(|&at| is_drawn[at] && chosen(part(at))).map(|at| (mesh, at)));
    }
    vertices
}

/// A vertex in the world.
pub(super) fn skin(figure: &Figure, (mesh, vertex): (usize, usize)) -> Vertex {
    let shaped = &figure.meshes[mesh];
    let influence = shaped.mesh.influences[vertex];
    let matrix = figure.placement * influence.blend(figure.palette);
    Vertex {
        at: matrix.transform_point3(shaped.positions[vertex]),
        normal: matrix.transform_vector3(shaped.normals[vertex]).normalize_or_zero(),
        part: figure.body.humanoid().unwrap().part(influence.owner()),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub at: Vec3,
    pub normal: Vec3,
    pub part: Part,
}

pub(super) struct Flesh {
    cells: HashMap<IVec3, Vec<Vertex>>,
    low: Vec3,
    high: Vec3,
}

impl Flesh {
    pub fn new(figure: &Figure, chosen: impl Fn(Part) -> bool) -> Self {
        let mut flesh = Self { cells: HashMap::new(), low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };
        for vertex in drawn(figure, chosen).into_iter().map(|vertex| skin(figure, vertex)) {
            flesh.cells.entry(cell(vertex.at - SIGHT)).or_default().push(vertex);
            (flesh.low, flesh.high) = (flesh.low.min(vertex.at - SIGHT), flesh.high.max(vertex.at + SIGHT));
        }
        flesh
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.cells.values().flatten().map(|vertex| vertex.at)
    }

    /// The nearest vertex in sight.
    pub fn nearest(&self, point: Vec3) -> Option<&Vertex> {
        if point.clamp(self.low, self.high) != point {
            return None;
        }
        let corner = cell(point - 2.0 * SIGHT);
        let cells =
            (0..8).filter_map(|at| self.cells.get(&(corner + IVec3::new(at & 1, at >> 1 & 1, at >> 2))));
        let distances = cells.flatten().map(|vertex| (vertex.at.distance_squared(point), vertex));
        distances.filter(|near| near.0 < SIGHT * SIGHT).min_by(|a, b| a.0.total_cmp(&b.0)).map(|near| near.1)
    }

    /// From the nearest of these points to a vertex, up to `SIGHT`.
    pub fn gap(&self, points: impl IntoIterator<Item = Vec3>) -> f32 {
        let gap = |point: Vec3| Some(self.nearest(point)?.at.distance(point));
        points.into_iter().filter_map(gap).fold(SIGHT, f32::min)
    }

    /// How far the deepest of these points is under the skin of the trunk.
    pub fn depth_in_trunk(&self, points: impl IntoIterator<Item = Vec3>) -> f32 {
        let depth = |point: Vec3| {
            let vertex = self.nearest(point).filter(|vertex| vertex.part == Part::Trunk)?;
            Some((vertex.at - point).dot(vertex.normal))
        };
        points.into_iter().filter_map(depth).fold(0.0, f32::max)
    }
}

fn cell(point: Vec3) -> IVec3 {
    (point / (2.0 * SIGHT)).floor().as_ivec3()
}
