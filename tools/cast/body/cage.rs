//! The coarse polygon cage that the skin is modelled as, and its Catmull-Clark subdivision.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::math::mirror;
use crate::model::Weights;

/// What a point belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    Skin,
    Eyeball,
    Lash,
    Brow,
    Teeth,
    Joint,
}

/// A vertex with everything that subdivision carries along.
#[derive(Debug, Clone, Copy)]
pub struct Point {
    pub at: Vec3,
    pub weights: Weights,
    pub tint: Vec3,
    /// How closely the subdivided skin is drawn onto the sculpted skull, from 0 to 1.
    pub cling: f32,
    /// 1 on the edge of an eyelid, fading to 0 away from it.
    pub lid: f32,
    /// 1 on an ear.
    pub ear: f32,
    pub feature: Feature,
    /// On a lash or a brow, from its root to the point.
    pub swell: Vec3,
}

impl Point {
    pub fn new(at: Vec3, weights: Weights) -> Self {
        Self {
            at,
            weights,
            tint: Vec3::ONE,
            cling: 0.0,
            lid: 0.0,
            ear: 0.0,
            feature: Feature::Skin,
            swell: Vec3::ZERO,
        }
    }

    /// A weighted mean. The shares need not sum to 1.
    pub fn mix<'a>(parts: impl IntoIterator<Item = (&'a Self, f32)> + Clone) -> Self {
        let total: f32 = parts.clone().into_iter().map(|(_, share)| share).sum();
        let mut sum = Self { tint: Vec3::ZERO, ..Self::new(Vec3::ZERO, Weights::NONE) };
        for (point, share) in parts {
            let share = share / total;
            sum.at += point.at * share;
            sum.weights.add(&point.weights, share);
            sum.tint += point.tint * share;
            sum.cling += point.cling * share;
            sum.lid += point.lid * share;
            sum.ear += point.ear * share;
        }
        sum
    }

    pub fn mirrored(&self) -> Self {
        Self { at: mirror(self.at), swell: mirror(self.swell), weights: self.weights.mirrored(), ..*self }
    }
}

/// Points in order round a limb, or from front to back round the left half of the trunk or head.
pub type Ring = Vec<usize>;

/// Faces may be added in either winding: [`Cage::whole`] turns them all outward.
#[derive(Debug, Clone, Default)]
pub struct Cage {
    pub points: Vec<Point>,
    pub faces: Vec<Vec<usize>>,
}

impl Cage {
    pub fn add(&mut self, point: Point) -> usize {
        self.points.push(point);
        self.points.len() - 1
    }

    pub fn ring(&mut self, count: usize, point: impl Fn(usize) -> Point) -> Ring {
        (0..count).map(|index| self.add(point(index))).collect()
    }

    /// Quads between two open rows, except at the columns that `is_hole` names.
    pub fn strip(&mut self, from: &[usize], to: &[usize], is_hole: impl Fn(usize) -> bool) {
        for column in (0..from.len() - 1).filter(|&column| !is_hole(column)) {
            self.faces.push(vec![from[column], from[column + 1], to[column + 1], to[column]]);
        }
    }

    /// Carries a closed ring on to a new one, and returns that.
    pub fn extend(&mut self, from: &[usize], point: impl Fn(usize) -> Point) -> Ring {
        let to = self.ring(from.len(), point);
        self.strip(&closed(from), &closed(&to), |_| false);
        to
    }

    /// Joins an open row to one with fewer points, which meet the `columns` of the first.
    pub fn narrow(&mut self, fine: &[usize], coarse: &[usize], columns: &[usize]) {
        for (span, below) in columns.windows(2).zip(coarse.windows(2)) {
            self.faces.push([&fine[span[0]..=span[1]], &[below[1], below[0]]].concat());
        }
    }

    /// Moves each point toward the mean of its neighbours, by its `freedom`. The centre line stays there.
    pub fn relax(&mut self, freedom: impl Fn(usize) -> f32) {
        let mut sums = vec![(Vec3::ZERO, 0.0); self.points.len()];
        for (a, b) in self.faces.iter().flat_map(|face| edges(face)) {
            sums[a] = (sums[a].0 + self.points[b].at, sums[a].1 + 1.0);
            sums[b] = (sums[b].0 + self.points[a].at, sums[b].1 + 1.0);
        }
        for (index, (point, (sum, count))) in self.points.iter_mut().zip(sums).enumerate() {
            if count > 0.0 {
                let mean = if point.at.x == 0.0 { sum.with_x(0.0) } else { sum } / count;
                point.at = point.at.lerp(mean, freedom(index));
            }
        }
    }

    /// The left half with its mirror image, joined at the points of `seam`. Points keep their indices.
    pub fn whole(mut self, seam: &[usize]) -> Self {
        let twins: Vec<usize> = (0..self.points.len())
            .map(|index| {
                let (point, twin) = (self.points[index], self.points[index].mirrored());
                if !seam.contains(&index) {
                    return self.add(twin);
                }
                self.points[index] = Point::mix([(&point, 1.0), (&twin, 1.0)]);
                index
            })
            .collect();
        let mirrored: Vec<Vec<usize>> =
            self.faces.iter().map(|face| face.iter().map(|&corner| twins[corner]).collect()).collect();
        self.faces.extend(mirrored);
        self.wind_outward();
        self
    }

    /// One Catmull-Clark step on a closed cage. The old points keep their indices, and the map gives the
    /// new point on each old edge, by its ends in ascending order.
    pub fn subdivided(&self) -> (Self, BTreeMap<(usize, usize), usize>) {
        let centres: Vec<Point> =
            self.faces.iter().map(|face| Point::mix(face.iter().map(|&c| (&self.points[c], 1.0)))).collect();
        let mut finer = Self { points: self.points.clone(), faces: Vec::new() };
        let mut around: Vec<Vec<(&Point, f32)>> = vec![Vec::new(); self.points.len()];
        let mut middles = BTreeMap::new();
        for ((a, b), faces) in self.faces_by_edge() {
            let ends = [&self.points[a], &self.points[b], &centres[faces[0]], &centres[faces[1]]];
            middles.insert((a, b), finer.add(Point::mix(ends.map(|point| (point, 1.0)))));
            around[a].extend([(ends[1], 1.0), (ends[2], 0.5), (ends[3], 0.5)]);
            around[b].extend([(ends[0], 1.0), (ends[2], 0.5), (ends[3], 0.5)]);
        }
        for (index, mut parts) in around.into_iter().enumerate().filter(|(_, parts)| !parts.is_empty()) {
            let valence = (parts.len() / 3) as f32;
            parts.push((&self.points[index], valence * (valence - 2.0)));
            finer.points[index] = Point::mix(parts.iter().copied());
        }
        for (face, centre) in self.faces.iter().zip(&centres) {
            let centre = finer.add(*centre);
            let sides: Vec<usize> = edges(face).map(|(a, b)| middles[&(a.min(b), a.max(b))]).collect();
            for (index, &corner) in face.iter().enumerate() {
                let before = sides[(index + face.len() - 1) % face.len()];
                finer.faces.push(vec![corner, sides[index], centre, before]);
            }
        }
        (finer, middles)
    }

    fn faces_by_edge(&self) -> BTreeMap<(usize, usize), Vec<usize>> {
        let mut faces: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, face) in self.faces.iter().enumerate() {
            edges(face).for_each(|(a, b)| faces.entry((a.min(b), a.max(b))).or_default().push(index));
        }
        faces
    }

    fn wind_outward(&mut self) {
        let neighbours = self.faces_by_edge();
        assert!(neighbours.values().all(|faces| faces.len() == 2), "the cage is closed");
        let mut settled = vec![false; self.faces.len()];
        let mut waiting = vec![0];
        settled[0] = true;
        while let Some(face) = waiting.pop() {
            for (a, b) in edges(&self.faces[face].clone()) {
                for &other in &neighbours[&(a.min(b), a.max(b))] {
                    if !std::mem::replace(&mut settled[other], true) {
                        if edges(&self.faces[other]).any(|edge| edge == (a, b)) {
                            self.faces[other].reverse();
                        }
                        waiting.push(other);
                    }
                }
            }
        }
        let at = |corner: usize| self.points[corner].at;
        let cone =
            |face: &Vec<usize>| edges(face).map(|(a, b)| at(face[0]).dot(at(a).cross(at(b)))).sum::<f32>();
        if self.faces.iter().map(cone).sum::<f32>() < 0.0 {
            self.faces.iter_mut().for_each(|face| face.reverse());
        }
    }
}

/// A ring as a row that ends where it starts.
pub fn closed(ring: &[usize]) -> Vec<usize> {
    [ring, &ring[..1]].concat()
}

/// The pairs of neighbours round a face or a closed ring.
pub fn edges(face: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    face.iter().copied().zip(face.iter().copied().cycle().skip(1))
}

/// The rim of a hole in a grid of rows: along its first row, up its last column, and back.
pub fn rim(grid: &[Ring], [low, high]: [usize; 2], [first, last]: [usize; 2]) -> Ring {
    let bottom = (first..last).map(|column| grid[low][column]);
    let far = (low..high).map(|row| grid[row][last]);
    let top = (first + 1..=last).rev().map(|column| grid[high][column]);
    let near = (low + 1..=high).rev().map(|row| grid[row][first]);
    bottom.chain(far).chain(top).chain(near).collect()
}
