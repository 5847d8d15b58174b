//! A Sim who bends to put its eye to something, such as a telescope.

use akimbo_core::rig::{Role, Side};
use glam::Vec3;

use super::hands::Playing;
use super::posed_body::PosedBody;

/// The most radians that it bends, and the metres that its eyes keep from the point.
const BEND: f32 = 1.45;
const CLEAR: Vec3 = Vec3::new(0.0, 0.08, -0.06);
/// It bends at the hips and the back, on straight legs. It lifts its face a little, and its hands stay by its hips.
const JOINTS: [(Role, f32); 8] = [
    (Role::Hips, 0.55),
    (Role::UpperLeg(Side::Left), -0.55),
    (Role::UpperLeg(Side::Right), -0.55),
    (Role::Spine, 0.25),
    (Role::Chest, 0.2),
    (Role::Neck, -0.3),
    (Role::UpperArm(Side::Left), -0.35),
    (Role::UpperArm(Side::Right), -0.35),
];

fn bent<'a>(posed: &PosedBody<'a>, radians: f32) -> PosedBody<'a> {
    let mut posed = posed.clone();
    posed.bend(&JOINTS, Vec3::X * radians);
    posed
}

/// The bend that brings the eyes down to a point at this height, by bisection.
fn bend_for(posed: &PosedBody, height: f32) -> f32 {
    (1..=10).map(|step| BEND / 2.0_f32.powi(step)).fold(0.0, |bend, more| {
        if bent(posed, bend + more).eyes().y > height + CLEAR.y { bend + more } else { bend }
    })
}

/// Where a point at this height must be, for the body to peer into it.
pub(super) fn point(posed: &PosedBody, height: f32) -> Vec3 {
    (bent(posed, bend_for(posed, height)).eyes() - CLEAR).with_y(height)
}

/// Bends the body as far as the acts that peer have it.
pub(super) fn bend(posed: &mut PosedBody, playing: Playing) {
    let bends = playing.each().filter(|(track, _)| track.act.notes.peers).filter_map(|(track, share)| {
        let point = track.work?.transform_point3(track.act.notes.work?.0);
        Some(share.whole * bend_for(posed, playing.root.to_local(point).y))
    });
    posed.bend(&JOINTS, Vec3::X * bends.sum::<f32>());
}
