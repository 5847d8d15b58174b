//! Tells a skirt or a coat's tails from the legs, where one mesh holds both.

use glam::{Vec3, Vec3A};

use super::topology;
use crate::body::Ray;
use crate::rig::{Humanoid, Part, Segment, Skeleton};

/// The trunk ends this share of a thigh below the hip joints.
const CROTCH: f32 = 0.35;

/// For each vertex, whether it hangs beside the legs and is none of theirs. All is of the neutral body at rest.
///
/// Below the crotch, the trunk carries only cloth. Of the pieces that the legs carry there, a leg's own has a foot,
/// or else an inner side that stands between the two legs' bones. A skirt and a coat's tail have neither.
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
    let mut hangs: Vec<bool> = (0..positions.len())
        .map(|vertex| is_low(vertex) && !matches!(parts[vertex], Part::Leg(..)))
        .collect();

    for piece in topology::pieces(skin, &topology::welds(positions), |vertex| is_low(vertex as usize)) {
        let vertices = || piece.as_flattened().iter().map(|&vertex| vertex as usize);
        if vertices().any(|vertex| matches!(parts[vertex], Part::Leg(_, Segment::End))) {
            continue;
        }
        let heights = vertices().map(|vertex| positions[vertex].y.min(crotch));
        let middle = heights.clone().fold(f32::MAX, f32::min).midpoint(heights.fold(f32::MIN, f32::max));
        let [left, right] = legs.map(|joints| bone_at(joints, middle));
        let ray = Ray { origin: left, direction: (right - left).normalize_or(Vec3::NEG_X) };
        let mut hits = piece
            .iter()
            .filter_map(|triangle| ray.hit(triangle.map(|vertex| positions[vertex as usize].into())));
        if !hits.any(|hit| (0.0..=left.distance(right)).contains(&hit.distance)) {
            vertices().filter(|&vertex| is_low(vertex)).for_each(|vertex| hangs[vertex] = true);
        }
    }
    hangs
}

/// The point of a leg's bones at a height, or the nearest to that.
fn bone_at([hip, knee, ankle]: [Vec3; 3], height: f32) -> Vec3 {
    let (top, bottom) = if height > knee.y { (hip, knee) } else { (knee, ankle) };
    top.lerp(bottom, ((top.y - height) / (top.y - bottom.y).max(f32::EPSILON)).clamp(0.0, 1.0))
}
