use akimbo_testing::shared;

use super::*;
use crate::motion::{PackedClip, frame_times};
use crate::rig::LocalPose;

/// The furthest, in metres, that compression moves a joint or a point near one, on frames and between them.
fn worst_error(clip: &Clip) -> f32 {
    let (packed, skeleton) = (PackedClip::new(clip), &clip.skeleton);
    let mut pose = LocalPose::new(&skeleton.rest_pose());
    let tips = [Vec3A::ZERO, Vec3A::X, Vec3A::Y, Vec3A::Z, Vec3A::NEG_X, Vec3A::NEG_Y, Vec3A::NEG_Z]
        .map(|tip| tip * 0.03);
    let error = |own: &glam::Affine3A, exact: &glam::Affine3A| {
        tips.iter()
            .map(|&tip| own.transform_point3a(tip).distance(exact.transform_point3a(tip)))
            .fold(0.0, f32::max)
    };
    let error_at = |time: &f32| {
        packed.sample(*time, &mut pose);
        let sampled = skeleton.to_model(&skeleton.ids().map(|joint| pose.get(joint)).collect::<Vec<_>>());
        let exact = skeleton.to_model(&clip.pose_at(*time));
        sampled.iter().zip(&exact).map(|(own, exact)| error(own, exact)).fold(0.0, f32::max)
    };
    frame_times(clip.duration, 3.0 * clip.rate).iter().map(error_at).fold(0.0, f32::max)
}

fn on_adult(clip: &Clip) -> Clip {
    Animation::new(&adult(), clip, None).unwrap().clip().clone()
}

#[test]
fn compression_moves_no_fingertip_of_a_built_in_clip_by_a_millimetre() {
    for name in crate::formats::builtin::clip_names() {
        let error = worst_error(&on_adult(&Clip::built_in(&name).unwrap()));
        assert!(error < 0.001, "{name}: {error}");
    }
}

#[test]
fn motion_capture_keeps_within_a_millimetre_in_a_fifth_of_its_bytes() {
    let Some(path) = shared("data/mocap/cmu/29_03_teapot.bvh") else { return };
    let clip = on_adult(&Clip::load(path, None).unwrap());
    assert!(worst_error(&clip) < 0.001);
    let rotations = clip.frame_times().len() * clip.skeleton.len() * size_of::<glam::Quat>();
    assert!(PackedClip::new(&clip).bytes() * 5 < rotations);
}

#[test]
fn any_length_is_cut_into_segments_that_meet() {
    let whole = on_adult(&Clip::built_in("dance").unwrap());
    for frames in [0, 1, 62, 63, 64] {
        let clip = whole.excerpt(0.0, frames as f32 / whole.rate).unwrap();
        assert!(worst_error(&clip) < 0.001, "{frames}");
    }
}

#[test]
fn a_pose_forgets_the_translations_of_the_clip_before() {
    let walk = on_adult(&Clip::built_in("walk").unwrap());
    let mut pose = LocalPose::new(&walk.skeleton.rest_pose());
    PackedClip::new(&walk).sample(0.3, &mut pose);
    PackedClip::new(&walk.without_curves()).sample(0.3, &mut pose);
    assert!(
        walk.skeleton.ids().all(|id| pose.get(id).translation == walk.skeleton.joint(id).rest.translation)
    );
}
