//! What each morph does to a mesh's vertices and to their normals.
//!
//! Few files say how a morph turns normals, so that is measured on the triangles that it moves.

use akimbo_core::QuickMap;
use akimbo_core::body::{Mesh, Morph, Shading};
use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

/// A normal that changes by less stays, so that a vertex that is not moved seldom needs an entry.
const LEAST_TURN: f32 = 0.03;

/// See `Delta` in figure.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Delta {
    offset: Vec3,
    morph: u32,
    turn: [i8; 4],
}

/// Each with its vertex, by which they ascend.
pub(super) fn deltas(mesh: &Mesh) -> Vec<(u32, Delta)> {
    if mesh.morphs.is_empty() {
        return Vec::new();
    }
    let smoothing = Smoothing::new(mesh);
    let moving = (0..).zip(&mesh.morphs).filter(|(_, morph)| !morph.shifts.is_empty());
    let mut all: Vec<_> = moving.flat_map(|(number, morph)| smoothing.deltas(morph, number)).collect();
    all.sort_by_key(|&(vertex, _)| vertex);
    all
}

/// Vertices on one point with one normal turn together, so seams stay smooth and creases sharp.
struct Smoothing<'a> {
    mesh: &'a Mesh,
    /// Without a toon's, whose normals were set by hand to keep its face flat.
    triangles: Vec<[u32; 3]>,
    /// For each vertex, the first that it turns with.
    leaders: Vec<usize>,
    /// For each of those, the sum of its triangles' normals.
    sums: Vec<Vec3>,
}

impl<'a> Smoothing<'a> {
    fn new(mesh: &'a Mesh) -> Self {
        let mut known = QuickMap::default();
        let leader = |(vertex, &point): (usize, &u32)| {
            let normal = mesh.normals.get(vertex).map(|normal| (normal * 64.0).round().as_ivec3());
            *known.entry((point, normal)).or_insert(vertex)
        };
        let leaders: Vec<usize> = mesh.points.iter().enumerate().map(leader).collect();
        let lit = mesh.sections.iter().filter(|section| section.material.shading == Shading::Lit);
        let triangles: Vec<[u32; 3]> = lit.flat_map(|section| &section.triangles).copied().collect();
        let mut sums = vec![Vec3::ZERO; leaders.len()];
        for corners in triangles.iter().map(|corners| corners.map(|vertex| vertex as usize)) {
            let normal = area_normal(corners.map(|vertex| mesh.positions[vertex]));
            corners.into_iter().for_each(|vertex| sums[leaders[vertex]] += normal);
        }
        Self { mesh, triangles, leaders, sums }
    }

    fn deltas(&self, morph: &Morph, number: u32) -> Vec<(u32, Delta)> {
        let Self { mesh, triangles, leaders, sums } = self;
        let (mut offsets, mut changes) = (vec![Vec3::ZERO; leaders.len()], vec![Vec3::ZERO; leaders.len()]);
        morph.shifts.iter().for_each(|&(vertex, offset)| offsets[vertex as usize] = offset);
        for corners in triangles.iter().map(|corners| corners.map(|vertex| vertex as usize)) {
            if corners.iter().any(|&vertex| offsets[vertex] != Vec3::ZERO) {
                let change = area_normal(corners.map(|vertex| mesh.positions[vertex] + offsets[vertex]))
                    - area_normal(corners.map(|vertex| mesh.positions[vertex]));
                corners.into_iter().for_each(|vertex| changes[leaders[vertex]] += change);
            }
        }
        let turn = |vertex: usize, leader: usize| {
            let change = Some(changes[leader]).filter(|&change| change != Vec3::ZERO)?;
            let (was, is) = (sums[leader].try_normalize()?, (sums[leader] + change).try_normalize()?);
            let own = mesh.normals.get(vertex).copied().unwrap_or(was);
            Some(Quat::from_rotation_arc(was, is) * own - own).filter(|turn| turn.length() >= LEAST_TURN)
        };
        let delta = |(vertex, &leader): (usize, &usize)| {
            let (offset, turn) = (offsets[vertex], turn(vertex, leader));
            (offset != Vec3::ZERO || turn.is_some()).then(|| {
                let bytes = (turn.unwrap_or_default() * 63.5).round().extend(0.0).to_array();
                (vertex as u32, Delta { offset, morph: number, turn: bytes.map(|part| part as i8) })
            })
        };
        leaders.iter().enumerate().filter_map(delta).collect()
    }
}

fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}
