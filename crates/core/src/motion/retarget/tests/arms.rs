use glam::{Quat, Vec3};

use super::{A_POSE, Build, T_POSE, bend, degrees, miss, perform, place};
use crate::motion::{Clip, retarget};

#[test]
fn limbs_and_palms_point_as_the_source_s_do_between_t_pose_and_a_pose() {
    for (from, onto) in [(T_POSE, A_POSE), (A_POSE, T_POSE)] {
        let hinge = Quat::from_rotation_z(-from.droop) * Vec3::NEG_Y;
        let clip = perform(&from.skeleton(), 1.0, |time| {
            let turns = vec![
                ("chest", Quat::from_rotation_y(0.4 * time)),
                ("arm.l", Quat::from_scaled_axis(Vec3::new(-0.5, -0.3, 0.6) * time)),
                ("forearm.l", Quat::from_axis_angle(hinge, 0.9 * time)),
                ("hand.l", Quat::from_scaled_axis(Vec3::new(-0.7, 0.2, 0.3) * time)),
            ];
            (Vec3::ZERO, turns)
        });
        let played = retarget(&clip, &onto.skeleton()).unwrap();
        let lines = [
            ("arm.l", "forearm.l"),
            ("forearm.l", "hand.l"),
            ("hand.l", "middle1.l"),
            ("index1.l", "little1.l"),
            ("arm.r", "hand.r"),
        ];
        for (time, (start, end)) in
            [0.0, 0.5, 1.0].into_iter().flat_map(|time| lines.map(|line| (time, line)))
        {
            let miss = miss([&clip, &played], start, end, time);
            assert!(miss < 0.1, "{start} at {time} s is {miss}° off");
        }
    }
}

#[test]
fn an_elbow_bends_only_about_its_hinge_whichever_way_the_source_s_does() {
    let clip = perform(&T_POSE.skeleton(), 1.0, |time| {
        (Vec3::ZERO, vec![("forearm.l", Quat::from_rotation_z(2.0 * time))])
    });
    let played = retarget(&clip, &Build { has_twists: true, size: 1.1, ..T_POSE }.skeleton()).unwrap();
    for time in [0.1, 0.3, 1.0] {
        assert!(degrees(bend(&played, "forearm.l", time) * Quat::from_rotation_y(2.0 * time)) < 0.5);
        assert!(miss([&clip, &played], "forearm.l", "hand.l", time) < 0.1);
    }
}

#[test]
fn an_arm_that_sweeps_past_straight_and_past_the_shoulder_never_flips() {
    let clip = perform(&T_POSE.skeleton(), 4.0, |time| {
        let elbow = Quat::from_rotation_y(-0.6 - (3.0 * time).cos());
        (Vec3::ZERO, vec![("arm.l", Quat::from_rotation_z(time - 1.5)), ("forearm.l", elbow)])
    });
    let played = retarget(&clip, &A_POSE.skeleton()).unwrap();
    for (pair, name) in clip.frame_times().windows(2).flat_map(|pair| [(pair, "arm.l"), (pair, "forearm.l")])
    {
        let step = degrees(bend(&played, name, pair[0]).inverse() * bend(&played, name, pair[1]));
        assert!(step < 4.0, "{name} turns {step}° at {} s", pair[0]);
    }
}

#[test]
fn a_twist_joint_or_else_the_forearm_shares_the_hand_s_roll() {
    let clip = perform(&T_POSE.skeleton(), 0.0, |_| {
        (Vec3::ZERO, vec![("hand.l", Quat::from_rotation_x(-100f32.to_radians()))])
    });
    let rolls = |has_twists, names: [&str; 2]| {
        let played = retarget(&clip, &Build { has_twists, ..A_POSE }.skeleton()).unwrap();
        names.map(|name| degrees(bend(&played, name, 0.0)).round())
    };
    assert_eq!(rolls(true, ["forearm_twist.l", "hand.l"]), [75.0, 100.0]);
    assert_eq!(rolls(false, ["hand.l", "hand.r"]), [50.0, 0.0]);
}

#[test]
fn fingers_follow_the_source_s_or_relax_where_it_has_none() {
    let curl = |_| (Vec3::ZERO, vec![("middle2.l", Quat::from_rotation_z(-1.2))]);
    let clip = perform(&T_POSE.skeleton(), 0.0, curl);
    let played = retarget(&clip, &A_POSE.skeleton()).unwrap();
    assert!(miss([&clip, &played], "middle2.l", "middle3.l", 0.0) < 0.1);

    let bare = perform(&Build { has_fingers: false, ..T_POSE }.skeleton(), 0.0, |_| (Vec3::ZERO, Vec::new()));
    let played = retarget(&bare, &A_POSE.skeleton()).unwrap();
    for (knuckle, tip) in [("middle1.l", "middle3.l"), ("middle1.r", "middle3.r")] {
        let drop = place(&played, knuckle, 0.0).y - place(&played, tip, 0.0).y;
        assert!((0.01..0.04).contains(&drop), "{tip} curls {drop} m towards the palm");
    }
}

#[test]
fn a_collarbone_that_the_source_never_moves_rises_only_with_its_arm() {
    let clip = perform(&T_POSE.skeleton(), 3.0, |time| {
        (Vec3::ZERO, vec![("arm.l", Quat::from_rotation_z(time - 1.5))])
    });
    let played = retarget(&clip, &A_POSE.skeleton()).unwrap();
    let [hanging, raised] = [0.0, 3.0].map(|time| place(&played, "arm.l", time).y - 1.37);
    assert!(hanging.abs() < 1e-3 && (0.04..0.06).contains(&raised), "{hanging} {raised}");
}

#[test]
fn palms_that_meet_still_meet_on_other_shoulders_and_forearms() {
    let [upper, lower] = [-1.1, -1.5].map(Quat::from_rotation_y);
    let arms = vec![
        ("arm.l", upper),
        ("forearm.l", lower),
        ("arm.r", upper.inverse()),
        ("forearm.r", lower.inverse()),
    ];
    let clip = perform(&T_POSE.skeleton(), 0.0, |_| (Vec3::ZERO, arms.clone()));
    let gap = |clip: &Clip| (place(clip, "middle1.l", 0.0) - place(clip, "middle1.r", 0.0)).x;
    for build in [Build { collar: 0.11, ..A_POSE }, Build { forearm: 0.21, ..A_POSE }] {
        let miss = gap(&retarget(&clip, &build.skeleton()).unwrap()) - gap(&clip);
        assert!(miss.abs() < 0.012, "{miss} m");
    }
}

#[test]
fn a_hand_far_from_the_body_is_not_moved_for_proportion() {
    let clip =
        perform(&T_POSE.skeleton(), 0.0, |_| (Vec3::ZERO, vec![("forearm.l", Quat::from_rotation_y(-0.8))]));
    let played = retarget(&clip, &Build { collar: 0.1, forearm: 0.35, ..A_POSE }.skeleton()).unwrap();
    assert!(miss([&clip, &played], "forearm.l", "hand.l", 0.0) < 0.1);
}

#[test]
fn a_hand_at_the_eyes_stays_there_on_a_larger_head() {
    let upper = Quat::from_rotation_y(-1.5);
    let arm =
        vec![("arm.l", Quat::from_rotation_z(-0.9) * upper), ("forearm.l", Quat::from_rotation_y(-2.2))];
    let clip = perform(&T_POSE.skeleton(), 0.0, |_| (Vec3::ZERO, arm.clone()));
    let played = retarget(&clip, &Build { head: 1.5, ..A_POSE }.skeleton()).unwrap();
    let [was, now] = [&clip, &played].map(|clip| place(clip, "middle1.l", 0.0) - place(clip, "eye.l", 0.0));
    assert!(was.length() < 0.15 && was.distance(now) < 0.005, "{was} {now}");
}
