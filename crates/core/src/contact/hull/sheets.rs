//! Sheets that enclose nothing: a cape, and strips of hair.
//!
//! A hull takes whatever is behind a surface for solid. Taken so, these would draw an arm out through them, or sweep a
//! hand aside.

use glam::{Vec3, Vec3A};

use super::surfel::Face;
use crate::QuickMap;
use crate::body::{Bounds, Ray, ShapedMesh};

/// Square metres: a cape is at least this large.
const LEAST_AREA: f32 = 0.06;
/// Its mean normal is at least this long, as it wraps less than half way round.
const OPEN: f32 = 0.5;
/// Most of it has at least this many metres of air under it, by so many soundings.
const AIR: f32 = 0.04;
const SOUNDINGS: usize = 9;
/// Only so many of the largest are sounded, as each sounding meets every face.
const MOST_SHEETS: usize = 8;

fn corners(meshes: &[ShapedMesh], face: &Face) -> [Vec3; 3] {
    face.vertices.map(|vertex| meshes[face.mesh as usize].positions[vertex as usize])
}

/// A normal as long as the triangle's area.
fn area([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

/// The `head`'s faces that lie back to back are strips of hair. However they stand, the way out of them is away from
/// its middle, so that together they are as solid as a helmet.
pub(super) fn comb(meshes: &[ShapedMesh], head: &mut [Face]) {
    let bounds = Bounds::around(head.iter().flat_map(|face| corners(meshes, face).map(Vec3A::from)));
    let key = |face: &Face| {
        let mut points = face.vertices.map(|vertex| meshes[face.mesh as usize].mesh.points[vertex as usize]);
        points.sort_unstable();
        (face.mesh, points)
    };
    let mut sums: QuickMap<(u32, [u32; 3]), Vec3> = QuickMap::default();
    head.iter().for_each(|face| {
        *sums.entry(key(face)).or_default() += area(corners(meshes, face)).normalize_or_zero()
    });
    for face in head.iter_mut().filter(|face| sums[&key(face)].length_squared() < 0.25) {
        face.away_from = Some(bounds.low.midpoint(bounds.high).into());
    }
}

/// Drops each connected piece of a mesh that hangs open and loose.
pub(super) fn drop_capes(meshes: &[ShapedMesh], regions: &mut [Vec<Face>]) {
    let pieces: Vec<Vec<u32>> = meshes.iter().map(pieces).collect();
    let piece = |face: &Face| (face.mesh, pieces[face.mesh as usize][face.vertices[0] as usize]);
    let mut sums: QuickMap<(u32, u32), (Vec3, f32)> = QuickMap::default();
    for face in regions.iter().flatten() {
        let (area, sum) = (area(corners(meshes, face)), sums.entry(piece(face)).or_default());
        *sum = (sum.0 + area, sum.1 + area.length());
    }
    let sums =
        sums.into_iter().filter(|(_, (normal, size))| *size > LEAST_AREA && normal.length() > OPEN * size);
    let mut sheets: Vec<((u32, u32), f32)> = sums.map(|(sheet, (_, size))| (sheet, size)).collect();
    sheets.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    sheets.truncate(MOST_SHEETS);
    let all: Vec<Enclosed> = regions.iter().flatten().map(|face| Enclosed::new(meshes, face)).collect();
    sheets.retain(|&(sheet, _)| {
        let is_own = |face: &Face| piece(face) == sheet;
        let own: Vec<&Face> = regions.iter().flatten().filter(|face| is_own(face)).collect();
        let sounded = own.iter().step_by(own.len().div_ceil(SOUNDINGS));
        // Soundings end as soon as half have met skin, as those of most sheets do.
        let half = sounded.len().div_ceil(2);
        sounded.filter(|face| !has_air_under(meshes, face, &all, is_own)).nth(half - 1).is_none()
    });
    regions
        .iter_mut()
        .for_each(|faces| faces.retain(|face| sheets.iter().all(|sheet| sheet.0 != piece(face))));
}

/// A face in a sphere, by which most rays are seen to miss it.
struct Enclosed<'a> {
    face: &'a Face,
    centre: Vec3,
    radius: f32,
}

impl<'a> Enclosed<'a> {
    fn new(meshes: &[ShapedMesh], face: &'a Face) -> Self {
        let Bounds { low, high } = Bounds::around(corners(meshes, face).into_iter().map(Vec3A::from));
        Self { face, centre: low.midpoint(high).into(), radius: 0.51 * low.distance(high) + 1e-5 }
    }

    fn may_meet(&self, ray: Ray) -> bool {
        (self.centre - ray.origin).cross(ray.direction).length_squared() <= self.radius * self.radius
    }
}

/// Under a face that is the skin itself, the first thing met is the way out on the far side.
fn has_air_under(
    meshes: &[ShapedMesh],
    face: &Face,
    all: &[Enclosed],
    is_own: impl Fn(&Face) -> bool,
) -> bool {
    let own = corners(meshes, face);
    let ray = Ray { origin: own.into_iter().sum::<Vec3>() / 3.0, direction: -area(own).normalize_or_zero() };
    let others = all.iter().filter(|other| other.may_meet(ray) && !is_own(other.face));
    let hits = others.filter_map(|it| ray.hit(corners(meshes, it.face))).filter(|hit| hit.distance > 0.0);
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance)).is_none_or(|hit| !hit.leaves && hit.distance > AIR)
}

/// For each vertex, a number that it shares with all that are connected to it.
fn pieces(ShapedMesh { mesh, .. }: &ShapedMesh) -> Vec<u32> {
    let root = |parents: &mut [u32], mut point: u32| {
        while parents[point as usize] != point {
            parents[point as usize] = parents[parents[point as usize] as usize];
            point = parents[point as usize];
        }
        point
    };
    let mut parents: Vec<u32> = (0..=mesh.points.iter().copied().max().unwrap_or(0)).collect();
    for corners in mesh.point_triangles() {
        let [a, b, c] = corners.map(|point| root(&mut parents, point));
        (parents[b as usize], parents[c as usize]) = (a, a);
    }
    mesh.points.iter().map(|&point| root(&mut parents, point)).collect()
}
