//! A few balls that move as one, packed so that the nearest is quickly found.

use glam::{Affine3A, Vec3A, Vec4};

/// Metres to the balls that fill up the last four.
const NOWHERE: f32 = 1e4;

#[derive(Default)]
pub(in crate::contact) struct Balls {
    /// X, Y, Z and the radius, of four balls at a time.
    fours: Vec<[Vec4; 4]>,
    /// A sphere around them all.
    pub centre: Vec3A,
    pub radius: f32,
}

impl Balls {
    pub fn new(balls: impl ExactSizeIterator<Item = (Vec3A, f32)>) -> Self {
        let (count, mut sum) = (balls.len(), Vec3A::ZERO);
        let mut fours = vec![[NOWHERE, NOWHERE, NOWHERE, 0.0].map(Vec4::splat); count.div_ceil(4)];
        for (index, (centre, radius)) in balls.enumerate() {
            let values = centre.extend(radius).to_array();
            fours[index / 4].iter_mut().zip(values).for_each(|(lanes, value)| lanes[index % 4] = value);
            sum += centre;
        }
        let balls = Self { fours, centre: sum / count.max(1) as f32, radius: 0.0 };
        let reach = |index: usize| balls.centre_of(index).distance(balls.centre) + balls.radius_of(index);
        Self { radius: (0..count).map(reach).fold(0.0, f32::max), ..balls }
    }

    #[inline]
    pub fn centre_of(&self, index: usize) -> Vec3A {
        let [x, y, z, _] = &self.fours[index / 4];
        Vec3A::new(x[index % 4], y[index % 4], z[index % 4])
    }

    pub fn radius_of(&self, index: usize) -> f32 {
        self.fours[index / 4][3][index % 4]
    }

    /// The ball whose surface is nearest to a point, and how far that is; negative inside.
    #[inline]
    pub fn nearest(&self, point: Vec3A) -> (usize, f32) {
        let (mut least, mut firsts) = (Vec4::MAX, Vec4::ZERO);
        for (index, [x, y, z, radii]) in self.fours.iter().enumerate() {
            let (x, y, z) = (x - point.x, y - point.y, z - point.z);
            let gaps = (x * x + y * y + z * z).sqrt() - radii;
            firsts = Vec4::select(gaps.cmplt(least), Vec4::splat(4.0 * index as f32), firsts);
            least = Vec4::select(gaps.cmplt(least), gaps, least);
        }
        let lane = least.min_position();
        (firsts[lane] as usize + lane, least[lane])
    }

    /// The same, if that is nearer than `range`.
    #[inline]
    pub fn nearest_within(&self, point: Vec3A, range: f32) -> Option<(usize, f32)> {
        if self.centre.distance_squared(point) > (self.radius + range).powi(2) {
            return None;
        }
        Some(self.nearest(point)).filter(|&(_, gap)| gap < range)
    }

    /// The signed distance of a posed point from them and the way out there, if within `range`. `to_rest` undoes their pose.
    #[inline]
    pub fn surface_near(&self, to_rest: &Affine3A, point: Vec3A, range: f32) -> Option<(f32, Vec3A)> {
        let point = to_rest.transform_point3a(point);
        let (ball, gap) = self.nearest_within(point, range)?;
        Some((gap, (to_rest.matrix3.transpose() * (point - self.centre_of(ball))).normalize_or_zero()))
    }

    /// The nearest of its first `count` balls to another's, which `into_other` takes it to; which of those; and the gap.
    pub fn gap_to(&self, other: &Self, into_other: &Affine3A, count: usize) -> Option<([usize; 2], f32)> {
        let gap = |ball: usize| {
            let (met, distance) = other.nearest(into_other.transform_point3a(self.centre_of(ball)));
            ([ball, met], distance - self.radius_of(ball))
        };
        (0..count).filter(|_| !other.fours.is_empty()).map(gap).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// A point of their surface: the nearest to a point outside, or where one inside comes out along the unit `way_out`.
    pub fn surface_from(&self, mut point: Vec3A, way_out: Vec3A) -> Vec3A {
        /// Balls through which the way may lead.
        const MOST_PASSED: usize = 6;
        for _ in 0..MOST_PASSED {
            let (ball, gap) = self.nearest(point);
            let (offset, radius) = (point - self.centre_of(ball), self.radius_of(ball));
            if gap > -0.001 {
                return point - offset.normalize_or_zero() * gap;
            }
            let ahead = offset.dot(way_out);
            point += way_out
                * ((radius * radius - offset.length_squared() + ahead * ahead).max(0.0).sqrt() - ahead);
        }
        point
    }
}
