//! The solids that models are built from. Each has as few triangles as look smooth from across a room,
//! because a software driver pays for every one.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec2, Vec3};

use super::{Paint, Surface};

/// Metres. A larger rounding than this takes two steps a quarter turn, not one.
const SOFT: f32 = 0.035;
/// The cosine of the turn beyond which a lathe's outline has a crease.
const CREASE: f32 = 0.6;

impl Surface {
    /// A box that stands on the origin, with edges rounded by `radius`.
    pub fn block(size: Vec3, radius: f32, paint: Paint) -> Self {
        let radius = radius.min(size.min_element() / 2.0);
        let steps = if radius > SOFT { 2 } else { 1 };
        let core = size / 2.0 - radius;
        let angle = |step: u32| FRAC_PI_2 * step as f32 / steps as f32;
        let ring = |side: f32, rise: f32| {
            let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].into_iter().zip(0..);
            let points = corners.flat_map(|((x, z), quarter)| {
                (0..=steps).map(move |step| {
                    let round = angle(quarter * steps + step);
                    let normal = Vec3::new(round.sin() * rise.cos(), rise.sin(), round.cos() * rise.cos());
                    (core * Vec3::new(x, side, z) + normal * radius + Vec3::Y * size.y / 2.0, normal)
                })
            });
            points.collect::<Vec<_>>()
        };
        let lower = (0..=steps).map(|step| ring(-1.0, angle(step) - FRAC_PI_2));
        let rings: Vec<_> = lower.chain((0..=steps).map(|step| ring(1.0, angle(step)))).collect();
        let mut block = Self::default();
        block.loft(&rings, paint);
        let (side, top) = (steps + 1, block.vertices.len() as u32 - 4 * (steps + 1));
        for [a, b, c] in [[0, side, 2 * side], [0, 2 * side, 3 * side]] {
            block.join([a, c, b]);
            block.join([top + a, top + b, top + c]);
        }
        block
    }

    /// An outline of radii and heights, turned about Y. It runs up the outside, and down any inside.
    /// With `sides` the solid is flat-faced; without, it is round.
    pub fn lathe(outline: &[Vec2], sides: Option<u32>, paint: Paint) -> Self {
        let widest = outline.iter().map(|point| point.x).fold(0.0, f32::max);
        let count = sides.unwrap_or_else(|| sides_for(widest));
        let ring = |point: Vec2, normal: Vec2| {
            let turn = |side| Quat::from_rotation_y(TAU * (side as f32 + 0.5) / count as f32);
            (0..count).map(turn).map(|turn| (turn * point.extend(0.0), turn * normal.extend(0.0))).collect()
        };
        let outward = |step: &[Vec2]| -(step[1] - step[0]).perp().normalize_or_zero();
        let normals: Vec<Vec2> = outline.windows(2).map(outward).collect();
        let mut rings = Vec::new();
        for (index, &point) in outline.iter().enumerate() {
            match (normals.get(index.wrapping_sub(1)), normals.get(index)) {
                (Some(&a), Some(&b)) if a.dot(b) > CREASE => rings.push(ring(point, (a + b).normalize())),
                (before, after) => rings.extend(before.into_iter().chain(after).map(|&n| ring(point, n))),
            }
        }
        let mut solid = Self::default();
        solid.loft(&rings, paint);
        if sides.is_some() { solid.faceted() } else { solid }
    }

    /// A sphere round the origin.
    pub fn ball(radius: f32, sides: Option<u32>, paint: Paint) -> Self {
        let count = sides.unwrap_or_else(|| sides_for(radius)).div_ceil(2).max(2);
        let point = |step| Vec2::from_angle(TAU / 2.0 * step as f32 / count as f32 - FRAC_PI_2) * radius;
        let mut ball = Self::lathe(&(0..=count).map(point).collect::<Vec<_>>(), sides, paint);
        if sides.is_none() {
            ball.vertices.iter_mut().for_each(|vertex| vertex.normal = vertex.position / radius);
        }
        ball
    }

    /// A closed pipe through the points.
    pub fn tube(path: &[Vec3], radius: f32, paint: Paint) -> Self {
        let (count, last) = (sides_for(radius), path.len().saturating_sub(1));
        let (mut rings, mut turn) = (Vec::new(), Quat::IDENTITY);
        for (index, &point) in path.iter().enumerate() {
            let steps = [point - path[index.saturating_sub(1)], path[last.min(index + 1)] - point];
            let along = steps.map(Vec3::normalize_or_zero).iter().sum::<Vec3>().normalize_or(Vec3::Y);
            turn = (Quat::from_rotation_arc(turn * Vec3::Y, along) * turn).normalize();
            let out = |side| turn * Quat::from_rotation_y(TAU * side as f32 / count as f32) * Vec3::X;
            rings.extend((index == 0).then(|| vec![(point, -along); count as usize]));
            rings.push((0..count).map(|side| (point + out(side) * radius, out(side))).collect());
            rings.extend((index == last).then(|| vec![(point, along); count as usize]));
        }
        let mut tube = Self::default();
        tube.loft(&rings, paint);
        tube
    }

    /// A flat shape in X and Y, `depth` thick about Z = 0. Every corner must be in sight of the middle.
    pub fn prism(outline: &[Vec2], depth: f32, paint: Paint) -> Self {
        let edges = || outline.iter().copied().zip(outline.iter().copied().cycle().skip(1));
        let clockwise = edges().map(|(a, b)| a.perp_dot(b)).sum::<f32>() < 0.0;
        let middle = outline.iter().sum::<Vec2>() / outline.len() as f32;
        let [front, back] = [0.5, -0.5].map(|side| move |point: Vec2| (point.extend(side * depth), paint));
        let mut prism = Self::default();
        for (a, b) in edges().map(|(a, b)| if clockwise { (b, a) } else { (a, b) }) {
            prism.face(&[front(middle), front(a), front(b)]);
            prism.face(&[back(middle), back(b), back(a)]);
            prism.face(&[back(a), back(b), front(b), front(a)]);
        }
        prism
    }

    fn faceted(&self) -> Self {
        let mut flat = Self::default();
        for triangle in self.opaque.iter().chain(&self.panes) {
            flat.face(&triangle.map(|vertex| self.vertices[vertex as usize]).map(|v| (v.position, v.paint)));
        }
        flat
    }
}

/// Enough for a circle of this radius to look round.
fn sides_for(radius: f32) -> u32 {
    (2 * (2.0 + 10.0 * radius.sqrt()) as u32).clamp(6, 20)
}

#[cfg(test)]
mod tests {
    use super::*;

    const GREY: Paint = Paint::matt([128; 3]);

    /// By the divergence theorem, which gives the true figure only for a closed surface that faces out.
    fn volume(solid: &Surface) -> f32 {
        let shifted = |triangle: &[u32; 3]| triangle.map(|v| solid.vertices[v as usize].position + 0.3);
        solid.opaque.iter().map(shifted).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    }

    #[test]
    fn every_solid_is_closed_and_faces_out() {
        let can = [[0.0, 0.0], [0.5, 0.0], [0.5, 1.0], [0.0, 1.0]].map(Vec2::from);
        let clockwise = [Vec2::ZERO, Vec2::Y, Vec2::X];
        let mirror = glam::Affine3A::from_scale(Vec3::new(-2.0, 1.0, 1.0));
        let cases = [
            (Surface::block(Vec3::new(1.0, 2.0, 3.0), 0.0, GREY), 6.0),
            (Surface::block(Vec3::ONE, 0.05, GREY), 0.99),
            (Surface::block(Vec3::ONE, 0.01, GREY).transformed(mirror), 2.0),
            (Surface::lathe(&can, None, GREY), 0.785),
            (Surface::lathe(&can, Some(4), GREY), 0.5),
            (Surface::ball(1.0, None, GREY), 4.19),
            (Surface::tube(&[Vec3::ZERO, Vec3::NEG_Y, Vec3::NEG_Y * 2.0], 0.5, GREY), 1.57),
            (Surface::prism(&clockwise, 2.0, GREY), 1.0),
        ];
        for (index, (solid, expected)) in cases.iter().enumerate() {
            assert!((volume(solid) / expected - 1.0).abs() < 0.05, "{index}: {}", volume(solid));
            for triangle in &solid.opaque {
                let [a, b, c] = triangle.map(|vertex| solid.vertices[vertex as usize]);
                let face = (b.position - a.position).cross(c.position - a.position);
                assert!(face.dot(a.normal + b.normal + c.normal) > 0.0, "{index}");
            }
        }
    }
}
