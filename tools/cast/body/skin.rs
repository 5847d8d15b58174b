//! The triangle mesh of a character while it is put together: points, and a paint for each triangle.

use glam::Vec3;

use super::cage::{Cage, Point};
use crate::model::{Fabric, Model, Section};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Paint {
    Skin,
    Base,
    Shorts,
    Hair,
    Brow,
    Iris,
    White,
    Glint,
    Lash,
    Tongue,
}

impl Paint {
    fn fabric(self) -> Fabric {
        match self {
            Self::Skin => Fabric("skin", 0xdea27c, 0.62),
            Self::Base => Fabric("base", 0x3d8f9c, 0.9),
            Self::Shorts => Fabric("shorts", 0x2f3a52, 0.9),
            Self::Hair | Self::Brow => Fabric("hair", 0x4a2e20, 0.75),
            Self::Iris => Fabric("eyes", 0x6f9668, 1.0),
            Self::White => Fabric("ivory", 0xfaf6f0, 0.4),
            Self::Glint => Fabric("catchlight", 0xffffff, 0.2),
            Self::Lash => Fabric("lashes", 0x1e1412, 1.0),
            Self::Tongue => Fabric("tongue", 0xc4585e, 0.5),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct PaintedMesh {
    pub points: Vec<Point>,
    pub triangles: Vec<([u32; 3], Paint)>,
}

impl PaintedMesh {
    /// Splits each quad of a subdivided cage from its old corner, which keeps the two sides alike.
    pub fn from_quads(cage: Cage) -> Self {
        let halves =
            |face: &Vec<usize>| [[0, 1, 2], [0, 2, 3]].map(|half| half.map(|corner| face[corner] as u32));
        let triangles = cage.faces.iter().flat_map(halves).map(|triangle| (triangle, Paint::Skin)).collect();
        Self { points: cage.points, triangles }
    }

    pub fn positions(&self) -> Vec<Vec3> {
        self.points.iter().map(|point| point.at).collect()
    }

    pub fn normals(&self, positions: &[Vec3]) -> Vec<Vec3> {
        crate::math::normals(positions, self.triangles.iter().map(|(corners, _)| *corners))
    }

    /// Adds a loose grid of quads, facing the side from which the columns run left of the rows' direction.
    /// Points that coincide are joined.
    pub fn patch(
        &mut self,
        paint: Paint,
        [rows, columns]: [usize; 2],
        point: impl Fn(usize, usize) -> Point,
    ) {
        let first = self.points.len();
        let mut grid = Vec::new();
        for point in (0..rows * columns).map(|index| point(index / columns, index % columns)) {
            let twin = self.points[first..].iter().position(|other| other.at.distance(point.at) < 1e-6);
            grid.push((first + twin.unwrap_or(self.points.len() - first)) as u32);
            self.points.extend(twin.is_none().then_some(point));
        }
        for corner in (0..(rows - 1) * columns).filter(|corner| corner % columns != columns - 1) {
            for half in [[0, columns, columns + 1], [0, columns + 1, 1]] {
                let [a, b, c] = half.map(|step| grid[corner + step]);
                self.triangles.extend((a != b && b != c && c != a).then_some(([a, b, c], paint)));
            }
        }
    }

    /// A patch on the left whose rows run toward the centre line, and its mirror image.
    pub fn patch_pair(
        &mut self,
        paint: Paint,
        [rows, columns]: [usize; 2],
        point: impl Fn(usize, usize) -> Point,
    ) {
        self.patch(paint, [rows, columns], |row, column| point(rows - 1 - row, column));
        self.patch(paint, [rows, columns], |row, column| point(row, column).mirrored());
    }

    /// Drops the points that no triangle uses, and returns the old index of each that stays.
    pub fn compact(&mut self) -> Vec<usize> {
        let mut kept: Vec<u32> = self.triangles.iter().flat_map(|(corners, _)| *corners).collect();
        kept.sort_unstable();
        kept.dedup();
        for (corners, _) in &mut self.triangles {
            *corners = corners.map(|old| kept.partition_point(|&other| other < old) as u32);
        }
        self.points = kept.iter().map(|&old| self.points[old as usize]).collect();
        kept.into_iter().map(|old| old as usize).collect()
    }

    /// Paints the bare skin where `field` is negative. The edge is crisp, because of each pair of points
    /// that it passes between, the nearer slides onto it. Returns those slides.
    pub fn paint(&mut self, paint: Paint, field: impl Fn(&Point) -> f32) -> Vec<EdgePoint> {
        let values: Vec<f32> = self.points.iter().map(field).collect();
        let mut slides: Vec<Option<(f32, EdgePoint)>> = vec![None; values.len()];
        for &([a, b, c], _) in &self.triangles {
            for (point, toward) in [(a, b), (b, c), (c, a), (b, a), (c, b), (a, c)] {
                let (point, toward) = (point as usize, toward as usize);
                let share = values[point] / (values[point] - values[toward]);
                let length = share * self.points[point].at.distance(self.points[toward].at);
                let crosses = (values[point] < 0.0) != (values[toward] < 0.0);
                if crosses && share <= 0.5 && slides[point].is_none_or(|(best, _)| length < best) {
                    slides[point] = Some((length, EdgePoint { point, from: point, toward, share }));
                }
            }
        }
        for (corners, old) in self.triangles.iter_mut().filter(|(_, old)| *old == Paint::Skin) {
            let corners = corners.map(|corner| corner as usize);
            let settled = corners.iter().find(|&&corner| slides[corner].is_none());
            if settled.map_or(corners.iter().map(|&corner| values[corner]).sum(), |&corner| values[corner])
                < 0.0
            {
                *old = paint;
            }
        }
        let slides: Vec<EdgePoint> = slides.into_iter().flatten().map(|(_, slide)| slide).collect();
        let before = self.points.clone();
        for &EdgePoint { point, toward, share, .. } in &slides {
            self.points[point] = Point::mix([(&before[point], 1.0 - share), (&before[toward], share)]);
        }
        slides
    }

    /// Repaints the part of `old` where `field` is negative, cutting the triangles along its edge, which
    /// must not cross into another paint. Returns the new points.
    pub fn trim(&mut self, old: Paint, new: Paint, field: impl Fn(&Point) -> f32) -> Vec<EdgePoint> {
        let values: Vec<f32> = self.points.iter().map(field).collect();
        let inside = |corner: u32| values[corner as usize] < 0.0;
        let mut cuts: Vec<EdgePoint> = Vec::new();
        for (mut corners, paint) in std::mem::take(&mut self.triangles) {
            let coat = |corner: u32| if paint == old && inside(corner) { new } else { paint };
            let is_odd = |&index: &usize| {
                corners.iter().filter(|&&c| inside(c) == inside(corners[index])).count() == 1
            };
            let Some(odd) = (0..3).find(is_odd).filter(|_| paint == old) else {
                self.triangles.push((corners, coat(corners[0])));
                continue;
            };
            corners.rotate_left(odd);
            let [a, b, c] = corners;
            let [ab, ac] = [b, c].map(|end| {
                let (from, toward) = (a.min(end) as usize, a.max(end) as usize);
                let known =
                    cuts.iter().find(|cut| (cut.from, cut.toward) == (from, toward)).map(|cut| cut.point);
                known.unwrap_or_else(|| {
                    let share = (values[from] / (values[from] - values[toward])).clamp(0.03, 0.97);
                    cuts.push(EdgePoint { point: self.points.len(), from, toward, share });
                    self.points
                        .push(Point::mix([(&self.points[from], 1.0 - share), (&self.points[toward], share)]));
                    self.points.len() - 1
                }) as u32
            });
            self.triangles.extend([([a, ab, ac], coat(a)), ([ab, b, c], coat(b)), ([ab, c, ac], coat(b))]);
        }
        cuts
    }

    pub fn to_model(&self, name: &str) -> Model {
        let mut paints: Vec<Paint> = self.triangles.iter().map(|&(_, paint)| paint).collect();
        paints.sort_unstable();
        paints.dedup();
        let section = |paint: Paint| {
            let triangles =
                self.triangles.iter().filter(|(_, other)| *other == paint).map(|(corners, _)| *corners);
            Section { fabric: paint.fabric(), triangles: triangles.collect() }
        };
        Model {
            name: name.into(),
            positions: self.positions(),
            tints: self.points.iter().map(|point| point.tint).collect(),
            weights: self.points.iter().map(|point| point.weights).collect(),
            sections: paints.into_iter().map(section).collect(),
            morphs: Vec::new(),
        }
    }
}

/// A point that stands a share of the way along an old edge.
#[derive(Debug, Clone, Copy)]
pub struct EdgePoint {
    pub point: usize,
    pub from: usize,
    pub toward: usize,
    pub share: f32,
}
