//! Eight balls, one to a SIMD lane.

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{Affine3A, Mat4, Vec3A};

use crate::rig::lanes::{LANES, Lanes};
use crate::rig::wide::Vectors;

#[derive(Clone, Copy)]
pub(super) struct Group {
    /// X, Y and Z.
    pub centres: [Lanes; 3],
    /// A sphere round them.
    pub middle: Vec3A,
    pub spread: f32,
    /// The height of the lowest.
    pub lowest: f32,
}

impl Group {
    #[inline]
    pub fn new(centres: &[Vec3A; LANES]) -> Self {
        let (mut low, mut high) = (centres[0], centres[0]);
        for &centre in &centres[1..] {
            (low, high) = (low.min(centre), high.max(centre));
        }
        let [first, second]: [Mat4; 2] = cast(*centres);
        let (first, second) = (first.transpose(), second.transpose());
        let lanes = |first, second| Lanes(cast([first, second]));
        let centres = [
            lanes(first.x_axis, second.x_axis),
            lanes(first.y_axis, second.y_axis),
            lanes(first.z_axis, second.z_axis),
        ];
        Self { centres, middle: low.midpoint(high), spread: 0.5 * low.distance(high), lowest: low.y }
    }

    /// The first eight `centres`, moved.
    #[inline]
    pub fn moved(centres: &[Vec3A], by: &Affine3A) -> Self {
        let mut moved = [Vec3A::ZERO; LANES];
        for (moved, &centre) in moved.iter_mut().zip(&centres[..LANES]) {
            *moved = by.transform_point3a(centre);
        }
        Self::new(&moved)
    }

    #[inline]
    pub fn centre(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.centres[0].0[lane], self.centres[1].0[lane], self.centres[2].0[lane])
    }

    /// The height of the lowest point of its balls, whose radii are the first eight of these times `size`.
    #[inline]
    pub fn bottom(&self, radii: &[f32], size: f32) -> f32 {
        self.centres[1]
            .0
            .iter()
            .zip(radii)
            .map(|(height, radius)| height - radius * size)
            .fold(f32::MAX, f32::min)
    }

    /// Whether any two of their centres may be within `range`.
    #[inline]
    pub fn may_meet(&self, other: &Self, range: f32) -> bool {
        self.middle.distance_squared(other.middle) < (self.spread + other.spread + range).powi(2)
    }

    /// For each centre, the lane of the nearest of another's balls, and the metres to the surface of that.
    pub fn nearest(&self, other: &Self, radii: &[f32]) -> ([f32; LANES], [f32; LANES]) {
        dispatch!(Level::new(), simd => self.nearest_with(simd, other, radii))
    }

    #[inline(always)]
    fn nearest_with<S: Simd>(&self, simd: S, other: &Self, radii: &[f32]) -> ([f32; LANES], [f32; LANES]) {
        let own = Vectors::load(simd, &self.centres);
        let (mut lanes, mut least) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, f32::MAX));
        for (lane, &radius) in radii[..LANES].iter().enumerate() {
            let offset = own - Vectors::splat(simd, other.centre(lane));
            let gap = offset.dot(offset).sqrt() - radius;
            lanes = gap.simd_lt(least).select(f32x8::splat(simd, lane as f32), lanes);
            least = least.min(gap);
        }
        (lanes.into(), least.into())
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn every_instruction_set_finds_the_balls_that_a_plain_search_does() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(9);
        let [own, other, radii] =
            [(); 3].map(|()| [(); LANES].map(|()| Vec3A::from(random.random::<[f32; 3]>())));
        let radii = radii.map(|it| 0.2 * it.x);
        for level in [Level::new(), Level::baseline()] {
            let (lanes, gaps) =
                dispatch!(level, simd => Group::new(&own).nearest_with(simd, &Group::new(&other), &radii));
            for (lane, centre) in own.into_iter().enumerate() {
                let gap = |met: usize| centre.distance(other[met]) - radii[met];
                let nearest = (0..LANES).min_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap();
                assert!(lanes[lane] as usize == nearest && (gaps[lane] - gap(nearest)).abs() < 1e-6);
            }
        }
    }
}
