//! One piece of a body as a table of radii about a line, which tells eight points at once how far outside they are.
//!
//! The line runs up Y from the origin of the piece's own space. Rows go from the lower pole over a cap, along the line and
//! over the upper cap; columns go round. Unlike the nearest point of a mesh, the way out changes smoothly however deep
//! a point is.

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8};
use glam::{Affine3A, Vec2, Vec3A, Vec4};

use crate::body::Bounds;
use crate::rig::lanes::{self, LANES, Lanes};
use crate::rig::shuffle::gather;
use crate::rig::wide::Vectors;

/// The least cosine between the way out and the way from the line that still shortens a distance.
const STEEPEST: f32 = 0.3;
/// That grows by so much for each metre outside, as a slope says little of what is far from it.
const FLATTENING: f32 = 5.0;
/// What stands for 1 in a node.
const FULL: f32 = 32767.0;

/// Where the nodes of a table lie.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact::live) struct Chart {
    /// Metres; more than 0.
    pub length: f32,
    /// The steps round the line, over each cap, and along the line.
    pub columns: usize,
    pub cap: usize,
    pub along: usize,
}

/// Some numbers at each node of a chart, to 16 bits. Each row ends with its first node again.
#[derive(Debug, Default)]
pub(in crate::contact::live) struct Table<const N: usize> {
    nodes: Vec<[i16; N]>,
    /// What a number of 1 means.
    unit: f32,
}

/// A [`Table`] of the way out and the radius.
#[derive(Debug)]
pub(in crate::contact::live) struct RadialMap {
    pub chart: Chart,
    table: Table<4>,
}

/// For each of eight points: the metres by which it is outside, and the unit way out.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact::live) struct Gaps {
    pub distances: Lanes,
    pub normals: [Lanes; 3],
}

impl Gaps {
    pub const FAR: Self = Self { distances: Lanes([1e3; LANES]), normals: [Lanes([0.0; LANES]); 3] };

    #[inline]
    pub fn normal(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.normals[0].0[lane], self.normals[1].0[lane], self.normals[2].0[lane])
    }

    pub fn set(&mut self, lane: usize, distance: f32, normal: Vec3A) {
        self.distances.0[lane] = distance;
        self.normals.iter_mut().zip(normal.to_array()).for_each(|(lanes, part)| lanes.0[lane] = part);
    }
}

impl Chart {
    pub fn rows(self) -> usize {
        2 * self.cap + self.along + 1
    }

    pub fn nodes(self) -> usize {
        self.rows() * self.columns
    }

    /// A point's column and row. Angles are measured round a diamond, which needs no arc tangent.
    #[inline]
    pub fn place(self, point: Vec3A) -> Vec2 {
        let height = point.y.clamp(0.0, self.length);
        let (over, aside) = (point.y - height, (point.x * point.x + point.z * point.z).sqrt());
        let ahead = point.z / (point.x.abs() + point.z.abs() + 1e-9);
        let column = (2.0 + (1.0 - ahead).copysign(point.x)) * 0.25 * self.columns as f32;
        let row = (1.0 + over / (over.abs() + aside + 1e-9)) * self.cap as f32;
        Vec2::new(column, row + height / self.length * self.along as f32)
    }

    /// The point of the line that a node is measured from, and the unit way there.
    pub fn ray(self, node: usize) -> (Vec3A, Vec3A) {
        let (row, round) =
            (node / self.columns, 4.0 * (node % self.columns) as f32 / self.columns as f32 - 2.0);
        let ahead = 1.0 - round.abs();
        let aside = Vec3A::new((1.0 - ahead.abs()).copysign(round), 0.0, ahead).normalize();
        let along = row.clamp(self.cap, self.cap + self.along);
        let over = (row as f32 - along as f32) / self.cap as f32;
        let height = self.length * (along - self.cap) as f32 / self.along as f32;
        (Vec3A::Y * height, (aside * (1.0 - over.abs()) + Vec3A::Y * over).normalize())
    }

    /// The four nodes round a place, each with its share.
    #[inline]
    pub fn corners(self, place: Vec2) -> [((usize, usize), f32); 4] {
        let (column, row) =
            ((place.x as u32 as usize).min(self.columns - 1), (place.y as u32 as usize).min(self.rows() - 2));
        let (right, up) = (place.x - column as u32 as f32, place.y - row as u32 as f32);
        [
            ((row, column), (1.0 - right) * (1.0 - up)),
            ((row, column + 1), right * (1.0 - up)),
            ((row + 1, column), (1.0 - right) * up),
            ((row + 1, column + 1), right * up),
        ]
    }

    /// The nodes before and after one in its row, and then in its column. A pole's row has itself beyond.
    pub fn neighbours(self, node: usize) -> [usize; 4] {
        let (row, column, width) = (node / self.columns, node % self.columns, self.columns);
        [
            row * width + (column + width - 1) % width,
            row * width + (column + 1) % width,
            row.saturating_sub(1) * width + column,
            (row + 1).min(self.rows() - 1) * width + column,
        ]
    }
}

impl<const N: usize> Table<N> {
    pub fn new(chart: Chart, values: &[[f32; N]]) -> Self {
        let unit = values.as_flattened().iter().map(|value| value.abs()).fold(1e-6, f32::max) / FULL;
        let rows = values.chunks(chart.columns).flat_map(|row| row.iter().chain(&row[..1]));
        Self {
            nodes: rows.map(|node| node.map(|it| (it / unit + 0.5_f32.copysign(it)) as i16)).collect(),
            unit,
        }
    }

    #[inline]
    pub fn at(&self, chart: Chart, place: Vec2) -> [f32; N] {
        let mut sums = [0.0; N];
        for ((row, column), share) in chart.corners(place) {
            let (node, share) = (&self.nodes[row * (chart.columns + 1) + column], share * self.unit);
            sums.iter_mut().zip(node).for_each(|(sum, &number)| *sum += f32::from(number) * share);
        }
        sums
    }
}

impl RadialMap {
    /// `radii` are by node.
    pub fn new(chart: Chart, radii: &[f32]) -> Self {
        let rays: Vec<(Vec3A, Vec3A)> = (0..radii.len()).map(|node| chart.ray(node)).collect();
        let point = |node: usize| rays[node].0 + rays[node].1 * radii[node];
        let longest = radii.iter().copied().fold(1e-3, f32::max);
        let node = |node: usize| {
            let ([left, right, below, above], out) = (chart.neighbours(node).map(point), rays[node].1);
            let is_pole = out.y.abs() == 1.0;
            let normal = if is_pole { out } else { (right - left).cross(above - below).normalize_or(out) };
            (normal * longest).extend(radii[node]).to_array()
        };
        Self { chart, table: Table::new(chart, &(0..radii.len()).map(node).collect::<Vec<_>>()) }
    }

    /// No radius is longer.
    pub fn reach(&self) -> f32 {
        self.table.unit * FULL
    }

    /// Where a node is.
    pub fn point(&self, node: usize) -> Vec3A {
        let (origin, way) = self.chart.ray(node);
        origin + way * (f32::from(self.table.nodes[node + node / self.chart.columns][3]) * self.table.unit)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around((0..self.chart.nodes()).map(|node| self.point(node)))
    }

    /// [`RadialMap::gaps`] for one point of its own space.
    pub fn gap(&self, point: Vec3A) -> (f32, Vec3A) {
        let node = Vec4::from(self.table.at(self.chart, self.chart.place(point)));
        let (out, distance) =
            (point - Vec3A::Y * point.y.clamp(0.0, self.chart.length)).normalize_and_length();
        let normal = Vec3A::from_vec4(node).normalize_or_zero();
        let outside = distance - node.w;
        (outside * normal.dot(out).max((outside * FLATTENING).clamp(0.0, 1.0 - STEEPEST) + STEEPEST), normal)
    }

    /// `inward` takes the points into its own space. The normals come back in theirs. It may give `None` if all are beyond `range`.
    pub fn gaps(&self, inward: &Affine3A, points: &[Lanes; 3], range: f32) -> Option<Gaps> {
        dispatch!(Level::new(), simd => self.gaps_with(simd, inward, points, range))
    }

    #[inline(always)]
    fn gaps_with<S: Simd>(
        &self,
        simd: S,
        inward: &Affine3A,
        points: &[Lanes; 3],
        range: f32,
    ) -> Option<Gaps> {
        let (Chart { length, columns, cap, along }, [x, y, z]) = (self.chart, lanes::load(simd, points));
        let axes = [inward.matrix3.x_axis, inward.matrix3.y_axis, inward.matrix3.z_axis];
        let axes =
            [Vectors::splat(simd, axes[0]), Vectors::splat(simd, axes[1]), Vectors::splat(simd, axes[2])];
        let origin = Vectors::splat(simd, inward.translation);
        let Vectors([x, y, z]) = axes[0].mul_add(x, axes[1].mul_add(y, axes[2].mul_add(z, origin)));

        let height = y.max(0.0).min(length);
        let (over, aside_squared) = (y - height, x.mul_add(x, z * z));
        let squared = over.mul_add(over, aside_squared);
        if !squared.simd_lt((self.reach() + range).powi(2)).any_true() {
            return None;
        }
        let ahead = z / (x.abs() + z.abs() + 1e-9);
        let column = ((-ahead + 1.0).copysign(x) + 2.0) * (0.25 * columns as f32);
        let row = (over / (over.abs() + aside_squared.sqrt() + 1e-9) + 1.0) * cap as f32;
        let row = height.mul_add(along as f32 / length, row);
        let (left, low) =
            (column.floor().min(columns as f32 - 1.0), row.floor().min((2 * cap + along) as f32 - 1.0));
        let first: i32x8<S> = low.mul_add(columns as f32 + 1.0, left).to_int();

        // A NaN gives any index.
        let (nodes, mut pairs) = (&self.table.nodes[..], [[[0.0; 4]; LANES]; 2]);
        for lane in 0..LANES {
            let nodes = &nodes[(first[lane] as usize).min(nodes.len() - columns - 3)..];
            (pairs[0][lane], pairs[1][lane]) =
                (cast([nodes[0], nodes[1]]), cast([nodes[columns + 1], nodes[columns + 2]]));
        }
        let (mut node, above) =
            (in_row(simd, pairs[0], column - left), in_row(simd, pairs[1], column - left));
        for part in 0..4 {
            node[part] = (above[part] - node[part]).mul_add(row - low, node[part]);
        }

        let (normal, out) = (Vectors([node[0], node[1], node[2]]).unit(), Vectors([x, over, z]));
        let distance = (squared + 1e-12).sqrt();
        let outside = node[3].mul_add(-self.table.unit / 65536.0, distance);
        let mut gaps = Gaps::FAR;
        gaps.distances.store(slanted(outside, normal.dot(out) / distance));
        lanes::store(&mut gaps.normals, &[axes[0].dot(normal), axes[1].dot(normal), axes[2].dot(normal)]);
        Some(gaps)
    }
}

/// A distance along the way from the line, as a distance along the way out, whose `cosine` with that is given.
#[inline(always)]
fn slanted<S: Simd>(outside: f32x8<S>, cosine: f32x8<S>) -> f32x8<S> {
    outside * cosine.max((outside * FLATTENING).max(0.0).min(1.0 - STEEPEST) + STEEPEST)
}

/// The numbers that lie a `share` of the way from the first of each pair of nodes to the second, times 65536.
#[inline(always)]
fn in_row<S: Simd>(simd: S, pairs: [[f32; 4]; LANES], share: f32x8<S>) -> [f32x8<S>; 4] {
    let (words, mut numbers) = (gather(simd, pairs), [share; 4]);
    for half in 0..2 {
        let (from, to): (i32x8<S>, i32x8<S>) = (words[half].bitcast(), words[2 + half].bitcast());
        for (part, (from, to)) in [(from << 16, to << 16), (from, to)].into_iter().enumerate() {
            let (from, to): (f32x8<S>, f32x8<S>) = (from.to_float(), to.to_float());
            numbers[2 * half + part] = (to - from).mul_add(share, from);
        }
    }
    numbers
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::contact::live::group::Group;

    const CHART: Chart = Chart { length: 0.4, columns: 16, cap: 4, along: 6 };

    #[test]
    fn each_node_lies_at_its_own_place() {
        for node in CHART.columns..CHART.nodes() - CHART.columns {
            let (origin, way) = CHART.ray(node);
            let place = CHART.place(origin + way * 0.1).round();
            assert_eq!(place.y as usize * CHART.columns + place.x as usize % CHART.columns, node);
        }
    }

    #[test]
    fn a_capsule_gives_its_true_distance() {
        let map = RadialMap::new(CHART, &[0.1; 15 * 16]);
        for (point, distance) in
            [([0.15, 0.2, 0.0], 0.05), ([0.0, -0.04, 0.03], -0.05), ([0.0, 0.7, 0.0], 0.2)]
        {
            assert!((map.gap(point.into()).0 - distance).abs() < 1e-3, "{point:?}");
        }
    }

    #[test]
    fn every_instruction_set_gives_the_plain_gaps() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(3);
        let radii: Vec<f32> = (0..CHART.nodes()).map(|_| random.random_range(0.1..0.12)).collect();
        let map = RadialMap::new(CHART, &radii);
        let inward =
            Affine3A::from_rotation_translation(glam::Quat::from_rotation_x(1.0), glam::Vec3::Y * 0.2);
        for level in [Level::new(), Level::baseline()].repeat(50) {
            let points = [(); LANES].map(|()| Vec3A::from([(); 3].map(|()| random.random_range(-0.4..0.4))));
            let gaps =
                dispatch!(level, simd => map.gaps_with(simd, &inward, &Group::new(&points).centres, 1.0))
                    .unwrap();
            for (lane, &point) in points.iter().enumerate() {
                let (distance, normal) = map.gap(inward.transform_point3a(point));
                assert!((gaps.distances.0[lane] - distance).abs() < 1e-4);
                assert!(gaps.normal(lane).distance(inward.matrix3.transpose() * normal) < 1e-3);
            }
        }
    }
}
