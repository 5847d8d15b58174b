//! A figure's skinned mesh, and distances from it. It shares nothing with what the stage fits by.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::f32::consts::TAU;
use std::rc::Rc;

use akimbo_core::body::ShapedMesh;
use akimbo_core::rig::Part;
use glam::{IVec3, Vec3};

use crate::PosedSim;

/// Metres: nothing further from the skin than this is seen. A surface that goes deeper passes through this depth.
pub(super) const SIGHT: f32 = 0.05;

/// Metres between the points that stand for a model's surface.
const GRAIN: f32 = 0.02;

/// A mesh's index, and a vertex's within it.
pub(super) type VertexId = (usize, usize);

/// The vertices that are drawn.
pub(super) fn drawn(posed: &PosedSim, chosen: impl Fn(Part) -> bool) -> Vec<VertexId> {
    let rig = posed.body.humanoid().unwrap();
    let mut vertices = Vec::new();
    for (mesh, shaped) in posed.figure.model.meshes().iter().enumerate() {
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
pub(super) fn skin(posed: &PosedSim, vertex: VertexId) -> Vertex {
    skin_by(posed, None, vertex)
}

/// The same with the weights of other meshes, if there are any.
fn skin_by(posed: &PosedSim, reweighed: Option<&[ShapedMesh]>, (mesh, vertex): VertexId) -> Vertex {
    let shaped = &posed.figure.model.meshes()[mesh];
    let influence = shaped.mesh.influences[vertex];
    let weights = reweighed.map_or(influence, |meshes| meshes[mesh].mesh.influences[vertex]);
    let matrix = posed.figure.placement * weights.blend(posed.figure.palette);
    Vertex {
        at: matrix.transform_point3(shaped.positions[vertex]),
        normal: matrix.transform_vector3(shaped.normals[vertex]).normalize_or_zero(),
        part: posed.body.humanoid().unwrap().part(influence.owner()),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub at: Vec3,
    pub normal: Vec3,
    pub part: Part,
}

/// Vertices, sorted into cells twice as wide as the sight.
pub(super) struct Flesh {
    cells: Vec<Vec<Vertex>>,
    low: Vec3,
    size: IVec3,
    reweighed: Option<Rc<[ShapedMesh]>>,
}

impl Flesh {
    /// With the plain weights, which tailoring goes by.
    pub fn new(posed: &PosedSim, vertices: &[VertexId]) -> Self {
        Self::reweighed(posed, None, vertices)
    }

    pub fn reweighed(posed: &PosedSim, reweighed: Option<Rc<[ShapedMesh]>>, vertices: &[VertexId]) -> Self {
        let vertices: Vec<Vertex> =
            vertices.iter().map(|&vertex| skin_by(posed, reweighed.as_deref(), vertex)).collect();
        let bound =
            |pick: fn(Vec3, Vec3) -> Vec3| vertices.iter().map(|vertex| vertex.at).reduce(pick).unwrap();
        let low = bound(Vec3::min) - 2.0 * SIGHT;
        let size = cell(bound(Vec3::max) - low) + 2;
        let mut flesh =
            Self { cells: vec![Vec::new(); size.element_product() as usize], low, size, reweighed };
        for vertex in vertices {
            let index = flesh.index(cell(vertex.at - low));
            flesh.cells[index].push(vertex);
        }
        flesh
    }

    fn index(&self, cell: IVec3) -> usize {
        ((cell.z * self.size.y + cell.y) * self.size.x + cell.x) as usize
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.cells.iter().flatten().map(|vertex| vertex.at)
    }

    /// The nearest vertex in sight.
    fn nearest(&self, point: Vec3) -> Option<&Vertex> {
        let corner = cell(point - SIGHT - self.low);
        if corner.min_element() < 0 || (corner + 1).cmpge(self.size).any() {
            return None;
        }
        let (mut nearest, mut least) = (None, SIGHT * SIGHT);
        for at in 0..8 {
            for vertex in &self.cells[self.index(corner + IVec3::new(at & 1, at >> 1 & 1, at >> 2))] {
                let distance = vertex.at.distance_squared(point);
                if distance < least {
                    (nearest, least) = (Some(vertex), distance);
                }
            }
        }
        nearest
    }

    /// From the nearest of these points to a vertex, up to `SIGHT`.
    pub fn gap(&self, points: impl IntoIterator<Item = Vec3>) -> f32 {
        let gap = |point: Vec3| Some(self.nearest(point)?.at.distance(point));
        points.into_iter().filter_map(gap).fold(SIGHT, f32::min)
    }

    /// How far the deepest of these points is under the skin of the chosen parts.
    pub fn depth_in(&self, chosen: impl Fn(Part) -> bool, points: impl IntoIterator<Item = Vec3>) -> f32 {
        let depth = |point: Vec3| {
            let vertex = self.nearest(point).filter(|vertex| chosen(vertex.part))?;
            Some((vertex.at - point).dot(vertex.normal))
        };
        points.into_iter().filter_map(depth).fold(0.0, f32::max)
    }
}

/// The same as [`Flesh::depth_in`], where vertices are too far apart to go by, as on a sole. A point is inside if the
/// triangles wrap it more than half way, and no deeper than it is far from the nearest. `is_of` says which parts the flesh is of.
pub(super) fn depth_under_triangles(
    posed: &PosedSim,
    (flesh, is_of): (&Flesh, fn(Part) -> bool),
    chosen: impl Fn(Part) -> bool + Copy,
    points: impl IntoIterator<Item = Vec3>,
) -> f32 {
    let mut suspects: Vec<(f32, Vec3)> =
        points.into_iter().map(|it| (flesh.depth_in(chosen, [it]), it)).collect();
    suspects.retain(|(depth, _)| *depth > 0.0);
    suspects.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (triangles, mut deepest) = (OnceCell::new(), 0.0_f32);
    for (depth, point) in suspects {
        if depth <= deepest.max(GRAIN) {
            return deepest.max(depth);
        }
        let is_near = |corners: &&[Vec3; 3]| {
            let [low, high] =
                [Vec3::min, Vec3::max].map(|pick| corners.iter().copied().reduce(pick).unwrap());
            point.clamp(low, high).distance(point) < depth
        };
        let triangles = triangles.get_or_init(|| drawn_triangles(posed, flesh.reweighed.as_deref(), is_of));
        if triangles.iter().map(|&corners| solid_angle(point, corners)).sum::<f32>() < TAU {
            continue;
        }
        let near = triangles.iter().filter(is_near);
        let own = sample_surface(near.copied()).iter().map(|it| it.distance(point)).fold(depth, f32::min);
        deepest = deepest.max(own);
    }
    deepest
}

/// Steradians, positive from behind the triangle.
fn solid_angle(point: Vec3, corners: [Vec3; 3]) -> f32 {
    let [a, b, c] = corners.map(|corner| (corner - point).normalize_or_zero());
    2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
}

fn drawn_triangles(
    posed: &PosedSim,
    reweighed: Option<&[ShapedMesh]>,
    chosen: fn(Part) -> bool,
) -> Vec<[Vec3; 3]> {
    let mut triangles = Vec::new();
    for (mesh, shaped) in posed.figure.model.meshes().iter().enumerate() {
        let vertices: Vec<Vertex> =
            (0..shaped.positions.len()).map(|vertex| skin_by(posed, reweighed, (mesh, vertex))).collect();
        let all = shaped
            .sections
            .iter()
            .flat_map(|section| &section.triangles)
            .map(|it| it.map(|it| vertices[it as usize]));
        triangles
            .extend(all.filter(|corners| chosen(corners[0].part)).map(|corners| corners.map(|it| it.at)));
    }
    triangles
}

fn cell(point: Vec3) -> IVec3 {
    (point / (2.0 * SIGHT)).floor().as_ivec3()
}

/// Points that cover these triangles.
pub(super) fn sample_surface(triangles: impl Iterator<Item = [Vec3; 3]>) -> Vec<Vec3> {
    let steps = |a: Vec3, b: Vec3| (a.distance(b) / GRAIN).ceil().max(1.0) as usize;
    let (mut points, mut filled) = (Vec::new(), HashSet::new());
    for mut corners in triangles {
        // Rungs lie parallel to the shortest side, so that a sliver needs few points.
        let side = |apex: usize| corners[(apex + 1) % 3].distance_squared(corners[(apex + 2) % 3]);
        let apex = (0..3).min_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(0);
        corners.rotate_left(apex);
        let [apex, left, right] = corners;
        let rungs = steps(apex, left).max(steps(apex, right));
        for share in (0..=rungs).map(|rung| rung as f32 / rungs as f32) {
            let (from, to) = (apex.lerp(left, share), apex.lerp(right, share));
            let count = steps(from, to);
            let rung = (0..=count).map(|step| from.lerp(to, step as f32 / count as f32));
            points.extend(rung.filter(|point| filled.insert((point / (GRAIN / 2.0)).round().as_ivec3())));
        }
    }
    points
}
