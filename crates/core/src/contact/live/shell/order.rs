//! A body's meshes in an order that follows from their shape alone.
//!
//! Measuring takes every so many vertices, and a triangle's first corner. Engines split and reorder both as they import,
//! and that must not move a hand.

use std::sync::Arc;

use glam::Vec3;

use crate::body::{Material, Mesh, Section, ShapedMesh};

/// No row of vertices lies square to this, so those that are apart seldom tie.
const ALONG: Vec3 = Vec3::new(0.53, 0.813_9, 0.446_9);

/// Only what measuring reads is kept.
pub(super) fn in_order(meshes: &[ShapedMesh]) -> Vec<ShapedMesh> {
    let mut meshes: Vec<ShapedMesh> = meshes.iter().map(sorted).collect();
    let own = meshes.iter().take_while(|shaped| !shaped.is_garment).count();
    let first = |shaped: &ShapedMesh| shaped.mesh.positions.first().map_or(0.0, |it| it.dot(ALONG));
    meshes[..own].sort_by(|a, b| first(a).total_cmp(&first(b)));
    meshes
}

/// With one vertex for each point that a triangle uses.
fn sorted(shaped: &ShapedMesh) -> ShapedMesh {
    let mesh = &*shaped.mesh;
    let mut numbers = vec![u32::MAX; mesh.points.iter().max().map_or(0, |&last| last as usize + 1)];
    let is_new = |&vertex: &u32| std::mem::take(&mut numbers[mesh.points[vertex as usize] as usize]) != 0;
    let mut kept: Vec<usize> = mesh.triangles().flatten().filter(is_new).map(|it| it as usize).collect();
    // Points that tie, as closed lips do, are told apart by their neighbours.
    let mut round = vec![0_i64; numbers.len()];
    for corners in mesh.triangles() {
        let microns: i64 = corners
            .iter()
            .map(|&it| (mesh.positions[it as usize].dot(ALONG) * 1e6) as i32)
            .map(i64::from)
            .sum();
        corners.iter().for_each(|&it| round[mesh.points[it as usize] as usize] += microns);
    }
    kept.sort_unstable_by(|&a, &b| {
        let [(a, round_a), (b, round_b)] =
            [a, b].map(|it| (mesh.positions[it].dot(ALONG), round[mesh.points[it] as usize]));
        a.total_cmp(&b).then(round_a.cmp(&round_b))
    });
    kept.iter().zip(0..).for_each(|(&vertex, number)| numbers[mesh.points[vertex] as usize] = number);

    let renumbered = |points: [u32; 3]| {
        let [a, b, c] = points.map(|point| numbers[point as usize]);
        [a, b, c].min([b, c, a]).min([c, a, b])
    };
    let mut triangles: Vec<[u32; 3]> = mesh.point_triangles().map(renumbered).collect();
    triangles.sort_unstable();
    let wide = kept.iter().filter(|_| !mesh.all_weights.is_empty());
    let own = Mesh {
        positions: kept.iter().map(|&vertex| mesh.positions[vertex]).collect(),
        influences: kept.iter().map(|&vertex| mesh.influences[vertex]).collect(),
        all_weights: wide.map(|&vertex| mesh.all_weights.get(vertex).cloned().unwrap_or_default()).collect(),
        points: (0..kept.len() as u32).collect(),
        sections: vec![Section { triangles, material: Material::clay() }],
        ..Mesh::default()
    };
    ShapedMesh {
        mesh: Arc::new(own),
        positions: kept.iter().map(|&vertex| shaped.positions[vertex]).collect(),
        normals: Vec::new(),
        sections: Vec::new(),
        is_garment: shaped.is_garment,
    }
}
