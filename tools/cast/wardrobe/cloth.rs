//! A garment while it is sewn: sheets of quads, each cut in the space of one region of the body.

use std::collections::BTreeMap;

use glam::Vec3;

use super::mannequin::{Mannequin, Region};
use crate::math::mirror;
pub use crate::model::Fabric;
use crate::model::{Model, Section};
use crate::skeleton::MM;

/// One line of a profile: its station, its lift off the surface, its shade, and the fabric from there on.
pub type Row = (f32, f32, f32, Fabric);

#[derive(Default)]
pub struct Cloth {
    /// In model millimetres, with a shade that darkens the fabric.
    points: Vec<(Vec3, f32, Region)>,
    triangles: Vec<([u32; 3], Fabric)>,
    known: BTreeMap<[i32; 3], u32>,
    region: Region,
    is_paired: bool,
}

impl Cloth {
    /// What follows is cut in this region's space, once.
    pub fn single(&mut self, region: Region) -> &mut Self {
        (self.region, self.is_paired) = (region, false);
        self
    }

    /// What follows is cut in this region's space, and again as its mirror image.
    pub fn pair(&mut self, region: Region) -> &mut Self {
        self.single(region).is_paired = true;
        self
    }

    /// A grid that faces the side from which its columns run right and its rows run up. `point` gives a
    /// position and a shade, and `fabric` the quad from there on, or a hole. Points that coincide are joined.
    pub fn sheet(
        &mut self,
        [columns, rows]: [usize; 2],
        point: impl Fn(usize, usize) -> (Vec3, f32),
        fabric: impl Fn(usize, usize) -> Option<Fabric>,
    ) {
        let space = self.region.space();
        let placed = |(at, shade)| (space.to_model(at), shade);
        let grid: Vec<(Vec3, f32)> =
            (0..columns * rows).map(|n| placed(point(n % columns, n / columns))).collect();
        for first in (0..(rows - 1) * columns).filter(|first| first % columns != columns - 1) {
            let Some(fabric) = fabric(first % columns, first / columns) else { continue };
            let [a, b, c, d] = [0, 1, columns + 1, columns].map(|step| grid[first + step]);
            let halves = if a.0.distance(c.0) <= b.0.distance(d.0) {
                [[a, b, c], [a, c, d]]
            } else {
                [[a, b, d], [b, c, d]]
            };
            for [a, b, c] in halves {
                self.triangle([a, b, c], fabric);
                if self.is_paired {
                    self.triangle([a, c, b].map(|(at, shade)| (mirror(at), shade)), fabric);
                }
            }
        }
    }

    /// Carries a profile round the `angles`. `place` turns an angle, a station and a lift into a position.
    pub fn tube(&mut self, angles: &[f32], rows: &[Row], place: impl Fn(f32, f32, f32) -> Vec3) {
        self.striped_tube(angles, rows, place, plain);
    }

    /// The same, where `stripe` may give a quad another fabric, by its column and its row's station.
    pub fn striped_tube(
        &mut self,
        angles: &[f32],
        rows: &[Row],
        place: impl Fn(f32, f32, f32) -> Vec3,
        stripe: impl Fn(usize, f32) -> Option<Fabric>,
    ) {
        let point =
            |column: usize, row: usize| (place(angles[column], rows[row].0, rows[row].1), rows[row].2);
        self.sheet([angles.len(), rows.len()], point, |column, row| {
            stripe(column, rows[row].0).or(Some(rows[row].3))
        });
    }

    pub fn finish(self, name: &str, mannequin: &Mannequin) -> Model {
        let mut carriers = BTreeMap::new();
        let mut weigh = |at, region| carriers.entry(region).or_insert_with(|| mannequin.carrier(region))(at);
        let mut sections: Vec<Section> = Vec::new();
        for &(triangle, fabric) in &self.triangles {
            match sections.iter_mut().find(|section| section.fabric.0 == fabric.0) {
                Some(section) => section.triangles.push(triangle),
                None => sections.push(Section { fabric, triangles: vec![triangle] }),
            }
        }
        Model {
            name: name.into(),
            positions: self.points.iter().map(|&(at, ..)| at * MM).collect(),
            tints: self.points.iter().map(|&(_, shade, _)| Vec3::splat(shade.clamp(0.0, 1.0))).collect(),
            weights: self.points.iter().map(|&(at, _, region)| weigh(at, region)).collect(),
            sections,
            ..Model::default()
        }
    }

    fn triangle(&mut self, corners: [(Vec3, f32); 3], fabric: Fabric) {
        let cell = |at: Vec3| (at * 10.0).to_array().map(|tenths| tenths.round() as i32);
        let [a, b, c] = corners.map(|(at, _)| cell(at));
        if a != b && b != c && c != a {
            let corners = corners.map(|(at, shade)| {
                *self.known.entry(cell(at)).or_insert_with(|| {
                    self.points.push((at, shade, self.region));
                    self.points.len() as u32 - 1
                })
            });
            self.triangles.push((corners, fabric));
        }
    }
}

/// The rows of these stations, lifts and shades, all in one fabric.
pub fn rows_of(fabric: Fabric, profile: &[(f32, f32, f32)]) -> Vec<Row> {
    profile.iter().map(|&(station, lift, shade)| (station, lift, shade, fabric)).collect()
}

/// No stripes.
pub fn plain(_column: usize, _station: f32) -> Option<Fabric> {
    None
}

/// Evenly spaced angles for a closed tube: the last is the first again.
pub fn round(count: usize) -> Vec<f32> {
    (0..=count).map(|index| 360.0 * (index % count) as f32 / count as f32).collect()
}

/// Angles for a closed tube, given those of its left half from 0 to 180.
pub fn symmetric(left: &[f32]) -> Vec<f32> {
    left.iter().copied().chain(left.iter().rev().skip(1).map(|angle| (360.0 - angle) % 360.0)).collect()
}

/// The same number for the same seed, from -1 to 1.
pub fn scatter(seed: usize) -> f32 {
    let mixed = (seed as u32 + 1).wrapping_mul(0x9e37_79b9);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b);
    ((mixed ^ (mixed >> 13)) % 2001) as f32 / 1000.0 - 1.0
}
