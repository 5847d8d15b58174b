//! A block is the room that cloth takes round a part of the body: a stack of convex slices, as a tape
//! measure finds them. So cloth bridges the spine's furrow and hangs from the chest.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::mannequin::{Mannequin, Region};
use crate::math::{cos, lerp, sin};

pub const SIDES: usize = 48;
/// Between slices, in millimetres.
pub const STEP: f32 = 4.0;
/// Empty slices beyond both ends, for ease to grow into.
const SPARE: usize = 20;

/// As X and Z: from the front round the left side.
static DIRECTIONS: LazyLock<[Vec2; SIDES]> = LazyLock::new(|| {
    std::array::from_fn(|side| 360.0 * side as f32 / SIDES as f32).map(|angle| vec2(sin(angle), cos(angle)))
});

/// How far a slice reaches in each direction.
type Slice = [f32; SIDES];
const EMPTY: Slice = [f32::MIN; SIDES];

#[derive(Clone)]
pub struct Block {
    bottom: f32,
    slices: Vec<Slice>,
}

impl Block {
    /// Measures the region's skin between two heights of its space, where `wanted` is true.
    pub fn new(
        mannequin: &Mannequin,
        region: Region,
        [low, high]: [f32; 2],
        wanted: impl Fn(Vec3) -> bool,
    ) -> Self {
        let (space, count) = (region.space(), ((high - low) / STEP) as usize + 1);
        let mut slices = vec![EMPTY; count + 2 * SPARE];
        let local = |vertex| {
            Some(vertex).filter(|&vertex| region.holds(vertex)).map(|vertex| space.to_local(vertex.at))
        };
        let places: Vec<_> =
            mannequin.vertices.iter().map(|vertex| local(vertex).filter(|&at| wanted(at))).collect();
        for (from, to) in mannequin.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
            let (Some(from), Some(to)) = (places[from], places[to]) else { continue };
            let above = |y: f32| (((y - low) / STEP).ceil().max(0.0) as usize).min(count);
            for level in above(from.y)..above(to.y) {
                let at = from.lerp(to, (low + level as f32 * STEP - from.y) / (to.y - from.y)).xz();
                for (reach, direction) in slices[SPARE + level].iter_mut().zip(*DIRECTIONS) {
                    *reach = reach.max(direction.dot(at));
                }
            }
        }
        Self { bottom: low - SPARE as f32 * STEP, slices }
    }

    /// Rolls a ball over it, whose radius depends on the height.
    pub fn eased(mut self, ease: impl Fn(f32) -> f32) -> Self {
        let before = self.slices.clone();
        for (level, slice) in before.iter().enumerate().filter(|(_, slice)| **slice != EMPTY) {
            let radius = ease(self.height(level));
            for (other, grown) in self.slices.iter_mut().enumerate() {
                let rise = (other as f32 - level as f32) * STEP;
                if rise.abs() < radius {
                    let more = (radius * radius - rise * rise).sqrt();
                    grown.iter_mut().zip(slice).for_each(|(reach, own)| *reach = reach.max(own + more));
                }
            }
        }
        self
    }

    /// Lets cloth fall: on its way down it draws in by at most `taper`, which depends on the height.
    /// A negative taper flares.
    pub fn hung(mut self, taper: impl Fn(f32) -> f32) -> Self {
        for level in (0..self.slices.len() - 1).rev() {
            let (above, inward) = (self.slices[level + 1], taper(self.height(level)) * STEP);
            if above != EMPTY && (self.slices[level] != EMPTY || inward <= 0.0) {
                self.slices[level]
                    .iter_mut()
                    .zip(above)
                    .for_each(|(own, above)| *own = own.max(above - inward));
            }
        }
        self
    }

    /// Pulls it taut from top to bottom, which fills hollows over about this many millimetres.
    pub fn taut(mut self, span: f32) -> Self {
        const POLISH: usize = 3;
        let passes = (span * span / (STEP * STEP)) as usize / 2;
        for pass in 0..passes + POLISH {
            let before = self.slices.clone();
            for (three, slice) in before.windows(3).zip(&mut self.slices[1..]) {
                if three.iter().all(|slice| slice[0] != EMPTY[0]) {
                    for (side, reach) in slice.iter_mut().enumerate() {
                        let mean = (three[0][side] + 2.0 * three[1][side] + three[2][side]) / 4.0;
                        *reach = if pass < passes { reach.max(mean) } else { mean };
                    }
                }
            }
        }
        self
    }

    /// Where a ray from inside leaves it.
    pub fn cast(&self, from: Vec3, direction: Vec3) -> Vec3 {
        let (mut inside, mut outside) = (from, from + direction * 400.0);
        for _ in 0..18 {
            let middle = inside.midpoint(outside);
            *(if self.contains(middle) { &mut inside } else { &mut outside }) = middle;
        }
        inside
    }

    /// From the bottom up, each slice's middle and its outline, with points spread as on an ellipse.
    pub fn outlines(&self) -> Vec<(Vec3, [Vec3; SIDES])> {
        let outline = |(level, slice): (usize, &Slice)| {
            let (ahead, behind) =
                (vec2(slice[SIDES / 4], slice[0]), vec2(slice[SIDES * 3 / 4], slice[SIDES / 2]));
            let (middle, half) = ((ahead - behind) / 2.0, ((ahead + behind) / 2.0).max(Vec2::ONE));
            let raised = |at: Vec2| vec3(at.x, self.height(level), at.y);
            let rim = DIRECTIONS.map(|direction| {
                let ray = direction * half;
                let walls = DIRECTIONS.iter().zip(slice).filter(|(normal, _)| normal.dot(ray) > 1e-3);
                let reach = walls.map(|(normal, reach)| (reach - normal.dot(middle)) / normal.dot(ray));
                raised(middle + ray * reach.fold(f32::MAX, f32::min).max(0.0))
            });
            (raised(middle), rim)
        };
        self.slices.iter().enumerate().filter(|(_, slice)| **slice != EMPTY).map(outline).collect()
    }

    fn height(&self, level: usize) -> f32 {
        self.bottom + level as f32 * STEP
    }

    fn contains(&self, at: Vec3) -> bool {
        let level = ((at.y - self.bottom) / STEP).max(0.0);
        let Some([below, above]) = self.slices.get(level as usize..level as usize + 2) else { return false };
        let within =
            |side: usize| DIRECTIONS[side].dot(at.xz()) <= lerp(below[side], above[side], level.fract());
        *below != EMPTY && *above != EMPTY && (0..SIDES).all(within)
    }
}
