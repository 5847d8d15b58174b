//! Tells a skirt, a coat's tails or a cape from the body, where one mesh holds both.

use std::collections::BTreeSet;

use glam::{Vec3, Vec3A};

use super::topology;
use crate::body::Ray;
use crate::rig::{Humanoid, Part, Segment, Skeleton};

/// A person's trunk ends this share of a thigh below the hip joints.
const CROTCH: f32 = 0.35;

/// For each vertex, whether it hangs beside the legs or down the back, and is none of theirs. All is of the neutral body at rest.
///
/// Below the crotch, the skin falls into connected pieces. One that closes the trunk between the legs is a cartoon's low
/// belly. In any other, what the trunk carries is cloth. So is the rest, unless the piece has a foot, or an inner side
/// that stands between the two legs' bones.
pub(super) fn hanging(
    skin: &[[u32; 3]],
    positions: &[Vec3A],
    parts: &[Part],
    skeleton: &Skeleton,
    rig: &Humanoid,
) -> Vec<bool> {
    let legs =
        rig.legs.each_ref().map(|leg| [leg.upper, leg.lower, leg.end].map(|joint| skeleton.position(joint)));
    let crotch = legs.map(|[hip, knee, _]| hip.lerp(knee, CROTCH).y).into_iter().fold(f32::MAX, f32::min);
    let is_low = |vertex: usize| positions[vertex].y < crotch && !matches!(parts[vertex], Part::Arm(..));
    let mut hangs = vec![false; positions.len()];
    let welds = topology::welds(positions);
    let trunk = topology::pieces(skin, &welds, |vertex| parts[vertex as usize] == Part::Trunk);
    for piece in trunk.iter().filter(|piece| is_cape(piece, skin, positions)) {
        piece.as_flattened().iter().for_each(|&vertex| hangs[vertex as usize] = true);
    }
    for piece in topology::pieces(skin, &welds, |vertex| is_low(vertex as usize)) {
        let crosses = |from: Vec3, to: Vec3| {
            let ray = Ray { origin: from, direction: (to - from).normalize_or(Vec3::NEG_Y) };
            let corners = |triangle: &[u32; 3]| triangle.map(|vertex| positions[vertex as usize].into());
            let mut hits = piece.iter().filter_map(|triangle| ray.hit(corners(triangle)));
            hits.any(|hit| (0.0..=from.distance(to)).contains(&hit.distance))
        };
        let [hips, ankles] = [0, 2].map(|joint| legs[0][joint].midpoint(legs[1][joint]));
        if crosses(hips, ankles) {
            continue;
        }
        let vertices = || piece.as_flattened().iter().map(|&vertex| vertex as usize);
        let heights = vertices().map(|vertex| positions[vertex].y.min(crotch));
        let middle = heights.clone().fold(f32::MAX, f32::min).midpoint(heights.fold(f32::MIN, f32::max));
        let is_leg = vertices().any(|vertex| matches!(parts[vertex], Part::Leg(_, Segment::End)))
            || crosses(bone_at(legs[0], middle), bone_at(legs[1], middle));
        for vertex in vertices().filter(|&vertex| is_low(vertex)) {
            hangs[vertex] |= !(is_leg && matches!(parts[vertex], Part::Leg(..)));
        }
    }
    hangs
}

/// Whether a connected piece is a large open sheet, with air between most of it and the `skin` that it covers.
fn is_cape(piece: &[[u32; 3]], skin: &[[u32; 3]], positions: &[Vec3A]) -> bool {
    /// Square metres, and metres.
    const LEAST_AREA: f32 = 0.06;
    const AIR: f32 = 0.04;
    const SOUNDINGS: usize = 9;
    let corners = |triangle: &[u32; 3]| triangle.map(|vertex| Vec3::from(positions[vertex as usize]));
    let normal = |triangle: &[u32; 3]| {
        let [a, b, c] = corners(triangle);
        (b - a).cross(c - a) / 2.0
    };
    let area: f32 = piece.iter().map(|triangle| normal(triangle).length()).sum();
    if area < LEAST_AREA || piece.iter().map(normal).sum::<Vec3>().length() < area / 2.0 {
        return false;
    }
    let own: BTreeSet<&[u32; 3]> = piece.iter().collect();
    let is_over_air = |triangle: &&[u32; 3]| {
        let ray = Ray {
            origin: corners(triangle).iter().sum::<Vec3>() / 3.0,
            direction: -normal(triangle).normalize_or_zero(),
        };
        let hits = skin.iter().filter(|it| !own.contains(it)).filter_map(|it| ray.hit(corners(it)));
        let first = hits.filter(|hit| hit.distance > 0.0).min_by(|a, b| a.distance.total_cmp(&b.distance));
        first.is_none_or(|hit| !hit.leaves && hit.distance > AIR)
    };
    let sounded = piece.iter().step_by(piece.len().div_ceil(SOUNDINGS));
    2 * sounded.clone().filter(is_over_air).count() > sounded.count()
}

/// The point of a leg's bones at a height, or the nearest to that.
fn bone_at([hip, knee, ankle]: [Vec3; 3], height: f32) -> Vec3 {
    let (top, bottom) = if height > knee.y { (hip, knee) } else { (knee, ankle) };
    top.lerp(bottom, ((top.y - height) / (top.y - bottom.y).max(f32::EPSILON)).clamp(0.0, 1.0))
}
