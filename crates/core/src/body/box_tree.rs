//! A tree of boxes, for finding what lies near a point or along a ray.

use std::ops::Range;

use glam::Vec3A;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Bounds {
    pub low: Vec3A,
    pub high: Vec3A,
}

impl Bounds {
    const EMPTY: Self = Self { low: Vec3A::MAX, high: Vec3A::MIN };

    pub fn at(point: Vec3A) -> Self {
        Self { low: point, high: point }
    }

    pub fn around(points: impl Iterator<Item = Vec3A>) -> Self {
        points.map(Self::at).fold(Self::EMPTY, Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn grown(&self, by: f32) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }

    /// Zero inside.
    #[inline]
    pub fn distance_squared(&self, point: Vec3A) -> f32 {
        point.distance_squared(point.max(self.low).min(self.high))
    }

    /// Whether a ray meets it within `length`. `inverse` is one over the ray's direction.
    #[inline]
    pub fn meets_ray(&self, origin: Vec3A, inverse: Vec3A, length: f32) -> bool {
        let (a, b) = ((self.low - origin) * inverse, (self.high - origin) * inverse);
        a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(length)
    }
}

/// Numbers the items that it was built over, at most `LEAF` to a leaf. The caller keeps the items.
#[derive(Debug)]
pub(crate) struct BoxTree<const LEAF: usize> {
    /// Node `n` has the children `2n + 1` and `2n + 2`, which halve its range of items.
    nodes: Vec<Bounds>,
    len: usize,
}

/// A node, and its items.
type Branch = (usize, Range<usize>);

impl<const LEAF: usize> BoxTree<LEAF> {
    /// Puts `items` into the order in which the tree numbers them.
    pub fn new<T>(items: &mut [T], bounds: impl Fn(&T) -> Bounds + Copy) -> Self {
        let nodes = vec![Bounds::EMPTY; 2 * items.len().div_ceil(LEAF).next_power_of_two()];
        let mut tree = Self { nodes, len: items.len() };
        tree.split(0, items, bounds);
        tree
    }

    fn split<T>(&mut self, node: usize, items: &mut [T], bounds: impl Fn(&T) -> Bounds + Copy) {
        self.nodes[node] = items.iter().map(bounds).fold(Bounds::EMPTY, Bounds::union);
        if items.len() > LEAF {
            let (axis, half) =
                ((self.nodes[node].high - self.nodes[node].low).max_position(), items.len() / 2);
            let middle = |item: &T| bounds(item).low[axis] + bounds(item).high[axis];
            items.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
            let (low, high) = items.split_at_mut(half);
            self.split(2 * node + 1, low, bounds);
            self.split(2 * node + 2, high, bounds);
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes[0]
    }

    /// In order, the items of every leaf whose box `meets`, which must hold of any larger box too.
    pub fn search(&self, meets: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = usize> {
        let (mut stack, mut depth) = ([const { (0, 0..0) }; 32], 1);
        stack[0].1 = 0..self.len;
        let next_leaf = move || {
            while depth > 0 {
                depth -= 1;
                let (node, items) = stack[depth].clone();
                if meets(&self.nodes[node]) {
                    if items.len() <= LEAF {
                        return Some(items);
                    }
                    [stack[depth + 1], stack[depth]] = children((node, items));
                    depth += 2;
                }
            }
            None
        };
        std::iter::from_fn(next_leaf).flatten()
    }

    /// The nearest item that `accepts` takes, where the items are `points`.
    pub fn nearest(
        &self,
        points: &[Vec3A],
        to: Vec3A,
        mut accepts: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let squared = |index: usize, least: f32| {
            Some(points[index].distance_squared(to)).filter(|&squared| squared < least && accepts(index))
        };
        self.nearest_by(to, squared)
    }

    /// The same for any items. `nearer` gives the square of one's distance, if that is under the least so far.
    pub fn nearest_by(&self, to: Vec3A, mut nearer: impl FnMut(usize, f32) -> Option<f32>) -> Option<usize> {
        let mut best = (f32::INFINITY, None);
        self.approach((0, 0..self.len), to, &mut nearer, &mut best);
        best.1
    }

    fn approach(
        &self,
        (node, items): Branch,
        to: Vec3A,
        nearer: &mut impl FnMut(usize, f32) -> Option<f32>,
        best: &mut (f32, Option<usize>),
    ) {
        if items.len() <= LEAF {
            for index in items {
                if let Some(squared) = nearer(index, best.0) {
                    *best = (squared, Some(index));
                }
            }
            return;
        }
        let [low, high] = children((node, items)).map(|half| (self.nodes[half.0].distance_squared(to), half));
        for (squared, half) in if high.0 < low.0 { [high, low] } else { [low, high] } {
            if squared < best.0 {
                self.approach(half, to, nearer, best);
            }
        }
    }

    /// At least the items within `radius` of a ray.
    pub fn along(&self, origin: Vec3A, direction: Vec3A, radius: f32) -> impl Iterator<Item = usize> {
        let inverse = (direction + 1e-12).recip();
        self.search(move |bounds| bounds.grown(radius).meets_ray(origin, inverse, f32::INFINITY))
    }
}

#[inline]
fn children((node, items): Branch) -> [Branch; 2] {
    let middle = items.start + items.len() / 2;
    [(2 * node + 1, items.start..middle), (2 * node + 2, middle..items.end)]
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn finds_what_a_plain_search_finds() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        let mut point = || Vec3A::new(random.random(), random.random(), random.random());
        for count in [0, 1, 8, 9, 500] {
            let mut points: Vec<Vec3A> = (0..count).map(|_| point()).collect();
            let tree = BoxTree::<8>::new(&mut points, |&point| Bounds::at(point));
            for to in (0..50).map(|_| point() * 2.0) {
                let plain = (0..count)
                    .step_by(2)
                    .min_by(|&a, &b| points[a].distance(to).total_cmp(&points[b].distance(to)));
                assert_eq!(tree.nearest(&points, to, |index| index % 2 == 0), plain);
                let near_ray =
                    |index: usize| points[index].x > to.x && (points[index] - to).with_x(0.0).length() < 0.05;
                assert_eq!(tree.along(to, Vec3A::X, 0.05).any(near_ray), (0..count).any(near_ray));
            }
        }
    }
}
