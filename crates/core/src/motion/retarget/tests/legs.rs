use glam::{Quat, Vec3};

use super::{A_POSE, Build, Stance, T_POSE, bend, degrees, perform, place};
use crate::motion::{Clip, retarget};

/// `T_POSE` with its hips moved, and its legs bent to keep both feet where they stand.
fn swaying(hips: Vec3) -> Stance {
    let Build { thigh, shin, .. } = T_POSE;
    let to_ankle = Vec3::NEG_Y * (thigh + shin) - hips;
    let bend = ((to_ankle.length_squared() - thigh * thigh - shin * shin) / (2.0 * thigh * shin)).acos();
    let knee = Quat::from_rotation_x(bend);
    let hip = super::swing(Vec3::NEG_Y * thigh + knee * Vec3::NEG_Y * shin, to_ankle);
    let names = ["thigh.l", "shin.l", "foot.l", "thigh.r", "shin.r", "foot.r"];
    (hips, names.into_iter().zip([hip, knee, (hip * knee).inverse()].into_iter().cycle()).collect())
}

fn furthest_from(clip: &Clip, name: &str, spot: Vec3) -> f32 {
    clip.frame_times().iter().map(|&time| place(clip, name, time).distance(spot)).fold(0.0, f32::max)
}

#[test]
fn travel_scales_with_the_legs_and_the_feet_stay_on_the_floor() {
    let clip = perform(&T_POSE.skeleton(), 2.0, |time| (Vec3::Z * time, Vec::new()));
    for size in [0.3, 3.0] {
        let played = retarget(&clip, &Build { size, ..A_POSE }.skeleton()).unwrap();
        let ankle = place(&played, "foot.l", 2.0);
        assert!(ankle.distance(Vec3::new(0.09, 0.08, 2.0) * size) < 1e-3, "{ankle}");
    }
}

#[test]
fn planted_feet_stay_put_under_legs_of_other_proportions() {
    let hips = |time: f32| Vec3::new(0.1 * (3.0 * time).sin(), 0.1 * (2.0 * time).cos() - 0.14, -0.04 * time);
    let clip = perform(&T_POSE.skeleton(), 3.0, |time| swaying(hips(time)));
    let played =
        retarget(&clip, &Build { thigh: 0.3, shin: 0.4, hip_width: 0.14, ..A_POSE }.skeleton()).unwrap();
    for (name, height) in [("foot.l", 0.08), ("toe.r", 0.02)] {
        let stray = furthest_from(&played, name, place(&played, name, 0.0).with_y(height));
        assert!(stray < 1e-3, "{name} strays {stray} m");
    }
}

#[test]
fn a_jump_leaves_the_floor_and_a_swimmer_stays_afloat() {
    let onto = A_POSE.skeleton();
    let height = |time: f32| (0.3 - 4.9 * (time - 1.0).powi(2)).max(0.0);
    let jump = perform(&T_POSE.skeleton(), 2.0, |time| (Vec3::Y * height(time), Vec::new()));
    assert!((place(&retarget(&jump, &onto).unwrap(), "foot.l", 1.0).y - 0.38).abs() < 0.01);
    let swim = perform(&T_POSE.skeleton(), 1.0, |_| (Vec3::ZERO, vec![("hips", Quat::from_rotation_x(1.5))]));
    assert!((place(&retarget(&swim, &onto).unwrap(), "hips", 0.5).y - 0.95).abs() < 0.01);
}

#[test]
fn a_pose_that_was_saved_in_the_air_is_set_down() {
    let pose = perform(&T_POSE.skeleton(), 0.0, |_| (Vec3::Y * 0.4, swaying(Vec3::Y * -0.3).1));
    let played = retarget(&pose, &A_POSE.skeleton()).unwrap();
    assert!((place(&played, "foot.r", 0.0).y - 0.08).abs() < 1e-3);
}

#[test]
fn a_loop_still_closes() {
    let hips = |turn: f32| Vec3::new(0.12 * turn.sin(), 0.08 * (turn + 1.0).sin() - 0.12, 0.03 * turn.cos());
    let clip = perform(&T_POSE.skeleton(), 1.0, |time| swaying(hips(std::f32::consts::TAU * time)));
    let played = retarget(&clip, &Build { thigh: 0.3, hip_width: 0.14, ..A_POSE }.skeleton()).unwrap();
    for name in ["hips", "shin.l", "foot.r"] {
        assert!(place(&played, name, 0.0).distance(place(&played, name, 1.0)) < 1e-4, "{name}");
    }
}

#[test]
fn a_knee_that_only_bends_a_little_backwards_does_not_turn_the_thigh_round() {
    let clip =
        perform(&T_POSE.skeleton(), 1.0, |_| (Vec3::ZERO, vec![("shin.l", Quat::from_rotation_x(-0.25))]));
    assert!(degrees(bend(&retarget(&clip, &A_POSE.skeleton()).unwrap(), "thigh.l", 0.5)) < 20.0);
}
