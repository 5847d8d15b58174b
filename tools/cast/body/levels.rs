//! Coarser levels of detail. Each keeps some of the vertices as they are, so that it follows every slider.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use glam::{DMat4, DVec3};

use super::skull::to_head;
use crate::math::{dab, on_left};
use crate::model::{Model, Section};

/// What a unit of difference in weights or tints costs, as if it were a distance in metres.
const WEIGHT_M: f64 = 0.03;
const TINT_M: f64 = 0.02;

/// The model with no more than `budget` triangles, by collapsing the edges that matter least.
pub fn coarser(model: &Model, budget: usize) -> Model {
    let mut mesh = Decimator::new(model);
    let mut queue: BinaryHeap<_> =
        (0..model.positions.len()).filter_map(|from| mesh.cheapest(from)).collect();
    let mut count = mesh.triangles.len();
    while let Some(entry @ Reverse((_, from, to))) = queue.pop().filter(|_| count > budget) {
        match mesh.cheapest(from) {
            Some(now) if now == entry => count -= mesh.collapse(from, to),
            now => {
                queue.extend(now);
                continue;
            }
        }
        queue.extend(mesh.neighbours(to).into_iter().chain([to]).filter_map(|near| mesh.cheapest(near)));
    }
    let section = |(index, section): (usize, &Section)| {
        let kept = mesh.triangles.iter().flatten().filter(|(_, owner)| *owner == index);
        Section { triangles: kept.map(|(corners, _)| corners.map(|c| c as u32)).collect(), ..*section }
    };
    Model {
        sections: model.sections.iter().enumerate().map(section).collect(),
        morphs: Vec::new(),
        ..model.clone()
    }
}

struct Decimator<'a> {
    model: &'a Model,
    /// Corners and section; `None` once collapsed.
    triangles: Vec<Option<([usize; 3], usize)>>,
    around: Vec<Vec<usize>>,
    /// For each vertex, its squared distance from the planes that it stands for (Garland and Heckbert).
    quadrics: Vec<DMat4>,
}

impl<'a> Decimator<'a> {
    fn new(model: &'a Model) -> Self {
        let count = model.positions.len();
        let mut mesh = Self {
            model,
            triangles: Vec::new(),
            around: vec![Vec::new(); count],
            quadrics: vec![DMat4::ZERO; count],
        };
        for (index, section) in model.sections.iter().enumerate() {
            for corners in section.triangles.iter().map(|corners| corners.map(|corner| corner as usize)) {
                corners.iter().for_each(|&corner| mesh.around[corner].push(mesh.triangles.len()));
                mesh.triangles.push(Some((corners, index)));
            }
        }
        for (corners, section) in mesh.triangles.clone().into_iter().flatten() {
            let normal = mesh.normal(corners);
            mesh.add_plane(&corners, normal);
            // A plane upright on each border of paint keeps hems and hairlines where they are.
            for [a, b] in [0, 1, 2].map(|side| [corners[side], corners[(side + 1) % 3]]) {
                if mesh.faces(a).filter(|(other, owner)| other.contains(&b) && *owner == section).count() < 2
                {
                    mesh.add_plane(&[a, b], normal.cross(mesh.at(b) - mesh.at(a)).normalize_or_zero() * 2.0);
                }
            }
        }
        mesh
    }

    fn add_plane(&mut self, vertices: &[usize], normal: DVec3) {
        let plane = normal.extend(-normal.dot(self.at(vertices[0])));
        let quadric = DMat4::from_cols(plane * plane.x, plane * plane.y, plane * plane.z, plane * plane.w);
        vertices.iter().for_each(|&vertex| self.quadrics[vertex] += quadric);
    }

    fn at(&self, vertex: usize) -> DVec3 {
        self.model.positions[vertex].as_dvec3()
    }

    fn normal(&self, corners: [usize; 3]) -> DVec3 {
        let [a, b, c] = corners.map(|corner| self.at(corner));
        (b - a).cross(c - a).normalize_or_zero()
    }

    fn faces(&self, vertex: usize) -> impl Iterator<Item = ([usize; 3], usize)> {
        self.around[vertex].iter().filter_map(|&triangle| self.triangles[triangle])
    }

    fn neighbours(&self, vertex: usize) -> BTreeSet<usize> {
        self.faces(vertex).flat_map(|(corners, _)| corners).filter(|&other| other != vertex).collect()
    }

    /// The cost, whose bits sort as it does, and the two ends of the best edge to pull this vertex along.
    fn cheapest(&self, from: usize) -> Option<Reverse<(u64, usize, usize)>> {
        let near = self.neighbours(from);
        let mut edges: Vec<_> = near.iter().map(|&to| (self.cost(from, to).to_bits(), from, to)).collect();
        edges.sort_unstable();
        edges.into_iter().find(|&(_, _, to)| self.can_collapse(from, to, &near)).map(Reverse)
    }

    fn cost(&self, from: usize, to: usize) -> f64 {
        let (model, point) = (self.model, self.at(to).extend(1.0));
        let weights = model.weights[from].0.iter().zip(model.weights[to].0).map(|(a, b)| (a - b) * (a - b));
        let tints = model.tints[from].distance_squared(model.tints[to]);
        let looks =
            f64::from(weights.sum::<f32>()) * WEIGHT_M * WEIGHT_M + f64::from(tints) * TINT_M * TINT_M;
        let form = point.dot((self.quadrics[from] + self.quadrics[to]) * point).abs();
        // People look at eyes and mouth first, and a brow sinks if the skin under it changes.
        let at = on_left(to_head(model.positions[from]));
        let eyes = dab(at, [32.0, 8.0, 80.0], [70.0, 85.0, 70.0]);
        let attention = 1.0 + 40.0 * eyes + 20.0 * dab(at, [0.0, -66.0, 92.0], [70.0, 44.0, 36.0]);
        (form + looks) * f64::from(attention)
    }

    /// Whether the surface would stay a surface, with no triangle turned over.
    fn can_collapse(&self, from: usize, to: usize, near: &BTreeSet<usize>) -> bool {
        let shared = self.faces(from).filter(|(corners, _)| corners.contains(&to)).count();
        let mut others = self.faces(from).filter(|(corners, _)| !corners.contains(&to));
        let moved = |corners: [usize; 3]| corners.map(|corner| if corner == from { to } else { corner });
        others.all(|(corners, _)| self.normal(corners).dot(self.normal(moved(corners))) > 0.4)
            && self.neighbours(to).intersection(near).count() == shared
    }

    /// Returns how many triangles vanish.
    fn collapse(&mut self, from: usize, to: usize) -> usize {
        let mut vanished = 0;
        for triangle in std::mem::take(&mut self.around[from]) {
            let Some((corners, _)) = &mut self.triangles[triangle] else { continue };
            if corners.contains(&to) {
                self.triangles[triangle] = None;
                vanished += 1;
            } else {
                *corners = corners.map(|corner| if corner == from { to } else { corner });
                self.around[to].push(triangle);
            }
        }
        self.quadrics[to] = self.quadrics[to] + self.quadrics[from];
        vanished
    }
}
