//! A tree of boxes over points, for the nearest one and for those along a ray.

use glam::Vec3A;

const LEAF: usize = 8;

#[derive(Debug, Clone, Copy)]
pub(super) struct Bounds {
    pub low: Vec3A,
    pub high: Vec3A,
}

impl Bounds {
    pub fn around(points: impl Iterator<Item = Vec3A>) -> Self {
        let empty = Self { low: Vec3A::MAX, high: Vec3A::MIN };
        points.fold(empty, |bounds, point| Self { low: bounds.low.min(point), high: bounds.high.max(point) })
    }

    /// Zero inside.
    #[inline]
    pub fn distance_squared(&self, point: Vec3A) -> f32 {
        point.distance_squared(point.max(self.low).min(self.high))
    }

    pub fn grown(&self, by: f32) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }
}

/// Node `n` has the children `2n + 1` and `2n + 2`, which halve its range of points.
#[derive(Debug)]
pub(super) struct Tree {
    points: Vec<Vec3A>,
    nodes: Vec<Bounds>,
}

impl Tree {
    /// Puts `items` into the order in which the tree numbers them.
    pub fn new<T>(items: &mut [T], position: impl Fn(&T) -> Vec3A + Copy) -> Self {
        let mut nodes =
            vec![Bounds::around(std::iter::empty()); 2 * items.len().div_ceil(LEAF).next_power_of_two()];
        split(items, position, 0, &mut nodes);
        Self { points: items.iter().map(position).collect(), nodes }
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes[0]
    }

    /// The nearest point that `accepts` takes.
    pub fn nearest(&self, to: Vec3A, mut accepts: impl FnMut(usize) -> bool) -> Option<usize> {
        let mut best = (f32::INFINITY, None);
        self.search((0, 0, self.points.len()), to, &mut accepts, &mut best);
        best.1
    }

    fn search(
        &self,
        (node, start, end): (usize, usize, usize),
        to: Vec3A,
        accepts: &mut impl FnMut(usize) -> bool,
        best: &mut (f32, Option<usize>),
    ) {
        if end - start <= LEAF {
            for index in start..end {
                let squared = self.points[index].distance_squared(to);
                if squared < best.0 && accepts(index) {
                    *best = (squared, Some(index));
                }
            }
            return;
        }
        let halves = children(node, start, end).map(|half| (self.nodes[half.0].distance_squared(to), half));
        let first = usize::from(halves[1].0 < halves[0].0);
        for (squared, half) in [halves[first], halves[1 - first]] {
            if squared < best.0 {
                self.search(half, to, accepts, best);
            }
        }
    }

    /// Whether `stops` is true of any point within about `radius` of a ray.
    pub fn any_along(
        &self,
        origin: Vec3A,
        direction: Vec3A,
        radius: f32,
        stops: impl Fn(usize) -> bool,
    ) -> bool {
        let inverse = (direction + 1e-12).recip();
        let (mut stack, mut depth) = ([(0, 0, self.points.len()); 64], 1);
        while depth > 0 {
            depth -= 1;
            let (node, start, end) = stack[depth];
            let bounds = self.nodes[node].grown(radius);
            let (a, b) = ((bounds.low - origin) * inverse, (bounds.high - origin) * inverse);
            if a.min(b).max_element().max(0.0) > a.max(b).min_element() {
                continue;
            }
            if end - start > LEAF {
                stack[depth..depth + 2].copy_from_slice(&children(node, start, end));
                depth += 2;
            } else if (start..end).any(&stops) {
                return true;
            }
        }
        false
    }
}

#[inline]
fn children(node: usize, start: usize, end: usize) -> [(usize, usize, usize); 2] {
    let middle = start + (end - start) / 2;
    [(2 * node + 1, start, middle), (2 * node + 2, middle, end)]
}

fn split<T>(items: &mut [T], position: impl Fn(&T) -> Vec3A + Copy, node: usize, nodes: &mut [Bounds]) {
    nodes[node] = Bounds::around(items.iter().map(position));
    if items.len() > LEAF {
        let (axis, middle) = ((nodes[node].high - nodes[node].low).max_position(), items.len() / 2);
        items.select_nth_unstable_by(middle, |a, b| position(a)[axis].total_cmp(&position(b)[axis]));
        let (low, high) = items.split_at_mut(middle);
        split(low, position, 2 * node + 1, nodes);
        split(high, position, 2 * node + 2, nodes);
    }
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
            let tree = Tree::new(&mut points, |&point| point);
            for to in (0..50).map(|_| point() * 2.0) {
                let plain = (0..count)
                    .step_by(2)
                    .min_by(|&a, &b| points[a].distance(to).total_cmp(&points[b].distance(to)));
                assert_eq!(tree.nearest(to, |index| index % 2 == 0), plain);
                let near_ray =
                    |index: usize| points[index].x > to.x && (points[index] - to).with_x(0.0).length() < 0.05;
                assert_eq!(tree.any_along(to, Vec3A::X, 0.05, near_ray), (0..count).any(near_ray));
            }
        }
    }
}
