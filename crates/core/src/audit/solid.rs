//! Signed distances to a posed shell, negative inside it.
//!
//! Skin and cloth are open and cut through themselves, so "inside" is a winding number above one half.
//! Distances are exact. The winding number sums near triangles exactly and far clusters as dipoles, after
//! Barill and others, "Fast winding numbers for soups and clouds".

use glam::{Vec3, Vec3A};

use super::shell::{Node, Shell, ShellPose};
use super::triangle;

/// A cluster is a dipole from this many of its radii away.
const FAR: f32 = 2.0;
/// The same, for a second look at a winding number that is within `DOUBT` of one half.
const VERY_FAR: f32 = 8.0;
const DOUBT: f32 = 0.1;
/// Below this winding number a point is plainly outside, and so is the free space around it.
const PLAINLY_OUTSIDE: f32 = 0.25;

/// A place on a mesh that is the same piece of skin on every body and in every pose.
#[derive(Debug, Clone, Copy)]
pub(super) struct SkinPoint {
    pub corners: [u32; 3],
    pub weights: Vec3,
}

impl SkinPoint {
    pub fn nearest_corner(&self) -> u32 {
        self.corners[self.weights.max_position()]
    }

    pub fn position(&self, positions: &[Vec3A]) -> Vec3A {
        triangle::point_at(self.weights, self.corners.map(|vertex| positions[vertex as usize]))
    }
}

/// A point and its signed distance in metres.
#[derive(Debug, Clone, Copy)]
pub(super) struct Gap {
    pub point: Vec3A,
    pub distance: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Solid<'a> {
    pub shell: &'a Shell,
    pub fit: &'a ShellPose,
    pub positions: &'a [Vec3A],
}

impl Solid<'_> {
    /// The one of `points` with the least signed distance, if that is below `ceiling`. Distances are to the
    /// triangles that `counts` accepts.
    ///
    /// Each point that is measured bounds the others, as a distance changes no faster than its point moves.
    /// Most are therefore never measured.
    pub fn least(&self, points: &[Vec3A], mut ceiling: f32, counts: &impl Fn(usize) -> bool) -> Option<Gap> {
        let outside_box = |&point: &Vec3A| match self.fit.clusters[0].bounds.distance_squared(point) {
            0.0 => f32::NEG_INFINITY,
            squared => squared.sqrt(),
        };
        let mut open: Vec<(Vec3A, f32)> =
            points.iter().copied().zip(points.iter().map(outside_box)).collect();
        let mut least = None;
        loop {
            open.retain(|&(_, floor)| floor < ceiling);
            let Some(next) = (0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1)) else {
                return least;
            };
            let (point, _) = open.swap_remove(next);
            let (unsigned, _) = self.nearest(point, counts)?;
            let winding = self.winding(point);
            let distance = if winding > 0.5 { -unsigned } else { unsigned };
            if distance < ceiling {
                (least, ceiling) = (Some(Gap { point, distance }), distance);
            }
            // Across an opening the sign flips with no surface between, so only the size is bounded there.
            let clear = if winding < PLAINLY_OUTSIDE { self.distance_to_openings(point) } else { 0.0 };
            for (other, floor) in &mut open {
                let apart = other.distance(point);
                *floor = floor.max(if apart < clear { unsigned } else { -unsigned } - apart);
            }
        }
    }

    /// The place on the triangles that `counts` accepts that is nearest to any of `points`, from either side, if it is
    /// within `reach`.
    pub fn closest(&self, points: &[Vec3A], reach: f32, counts: &impl Fn(usize) -> bool) -> Option<Gap> {
        let mut best = (reach * reach, None);
        points.iter().for_each(|&point| self.descend(0, point, counts, &mut best));
        Some(Gap { point: best.1?.position(self.positions), distance: best.0.sqrt() })
    }

    /// Whether a point sees more of the faces' backs than of their fronts.
    pub fn is_behind(&self, point: Vec3A) -> bool {
        self.solid_angle(0, point, FAR * FAR) > 0.0
    }

    /// The nearest spot on the triangles that `counts` accepts, and how far it is.
    pub fn nearest(&self, point: Vec3A, counts: &impl Fn(usize) -> bool) -> Option<(f32, SkinPoint)> {
        let mut best = (f32::INFINITY, None);
        self.descend(0, point, counts, &mut best);
        Some((best.0.sqrt(), best.1?))
    }

    /// How many times the surface wraps the point, whichever way it faces: 1 inside a closed one, 0 outside.
    pub fn winding(&self, point: Vec3A) -> f32 {
        let wraps = |far: f32| self.solid_angle(0, point, far * far).abs() / (4.0 * std::f32::consts::PI);
        Some(wraps(FAR)).filter(|rough| (rough - 0.5).abs() > DOUBT).unwrap_or_else(|| wraps(VERY_FAR))
    }

    fn distance_to_openings(&self, point: Vec3A) -> f32 {
        self.fit.openings.iter().map(|rim| rim.distance_squared(point)).fold(f32::INFINITY, f32::min).sqrt()
    }

    /// `best` holds a squared distance.
    fn descend(
        &self,
        node: usize,
        point: Vec3A,
        counts: &impl Fn(usize) -> bool,
        best: &mut (f32, Option<SkinPoint>),
    ) {
        match &self.shell.nodes[node] {
            Node::Branch { second } => {
                let reach = |child: usize| (self.fit.clusters[child].bounds.distance_squared(point), child);
                let (a, b) = (reach(node + 1), reach(*second));
                for (squared, child) in if a.0 <= b.0 { [a, b] } else { [b, a] } {
                    if squared < best.0 {
                        self.descend(child, point, counts, best);
                    }
                }
            }
            Node::Leaf { triangles } => {
                for index in triangles.clone() {
                    let corners = self.shell.corners(index, self.positions);
                    let weights = triangle::nearest(point, corners);
                    let squared = triangle::point_at(weights, corners).distance_squared(point);
                    if squared < best.0 && counts(index) {
                        *best = (squared, Some(SkinPoint { corners: self.shell.triangles[index], weights }));
                    }
                }
            }
        }
    }

    fn solid_angle(&self, node: usize, point: Vec3A, far_squared: f32) -> f32 {
        let cluster = &self.fit.clusters[node];
        let half = (cluster.bounds.max - cluster.bounds.min) * 0.5;
        let toward = cluster.bounds.min + half - point;
        let squared = toward.length_squared();
        if squared > far_squared * half.length_squared() {
            return toward.dot(cluster.area) / (squared * squared.sqrt());
        }
        match &self.shell.nodes[node] {
            Node::Branch { second } => {
                self.solid_angle(node + 1, point, far_squared) + self.solid_angle(*second, point, far_squared)
            }
            Node::Leaf { triangles } => triangles
                .clone()
                .map(|index| triangle::solid_angle(point, self.shell.corners(index, self.positions)))
                .sum(),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::audit::topology;

    /// A tube of radius 0.2 from Y = 0 to 1, open at both ends.
    fn tube() -> (Shell, Vec<Vec3A>) {
        const STEPS: u32 = 40;
        let ring = |vertex: u32| {
            let (sin, cos) = ((vertex % STEPS) as f32 * std::f32::consts::TAU / STEPS as f32).sin_cos();
            Vec3A::new(0.2 * sin, (vertex / STEPS) as f32 / STEPS as f32, 0.2 * cos)
        };
        let positions: Vec<Vec3A> = (0..STEPS * (STEPS + 1)).map(ring).collect();
        let quad = |a: u32| {
            let b = a - a % STEPS + (a + 1) % STEPS;
            [[a, b, b + STEPS], [a, b + STEPS, a + STEPS]]
        };
        let triangles = (0..STEPS * STEPS).flat_map(quad).collect();
        (Shell::new(triangles, &positions, &topology::welds(&positions)).unwrap(), positions)
    }

    #[test]
    fn a_bent_open_tube_measures_as_it_does_triangle_by_triangle() {
        let (shell, mut positions) = tube();
        positions.iter_mut().for_each(|position| position.x += 0.3 * position.y * position.y);
        let mut fit = ShellPose::default();
        shell.refit(&positions, &mut fit);
        let solid = Solid { shell: &shell, fit: &fit, positions: &positions };
        let plain = |point: Vec3A| {
            let faces = (0..shell.triangles.len()).map(|index| shell.corners(index, &positions));
            let angle: f32 = faces.clone().map(|face| triangle::solid_angle(point, face)).sum();
            let distances =
                faces.map(|face| triangle::point_at(triangle::nearest(point, face), face).distance(point));
            distances.fold(f32::MAX, f32::min).copysign(std::f32::consts::TAU - angle.abs())
        };
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        let mut within = |reach: f32| Vec3A::from_array([(); 3].map(|()| random.random_range(-reach..reach)));
        let mut sunk = 0;
        for round in 0..100 {
            let centre = within(0.3) + [Vec3A::ZERO, Vec3A::Y * 0.5][round % 2];
            let hand: Vec<Vec3A> = (0..20).map(|_| centre + within(0.06)).collect();
            let expected = hand.iter().map(|&point| plain(point)).fold(f32::MAX, f32::min);
            let found = solid.least(&hand, 1.0, &|_| true).unwrap().distance;
            assert!((found - expected).abs() < 1e-5, "round {round}: {found} for {expected}");
            assert_eq!(solid.least(&hand, 0.0, &|_| true).is_some(), expected < 0.0);
            sunk += usize::from(expected < 0.0);
        }
        assert!((20..80).contains(&sunk));
    }
}
