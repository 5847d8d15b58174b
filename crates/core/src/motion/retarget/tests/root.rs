use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{A_POSE, Build, T_POSE, bend, degrees, perform, place, with_roles};
use crate::motion::{Clip, retarget};
use crate::rig::{Joint, JointId, Skeleton, Transform};

/// With a joint on the floor above all others, and `more` on that.
fn rooted(build: Build, name: &str, more: &[&str]) -> Arc<Skeleton> {
    let joint = |name: &str, parent| Joint { name: name.to_owned(), parent, rest: Transform::IDENTITY };
    let body = build.skeleton();
    let below =
        |own: &Joint| Joint { parent: Some(JointId(own.parent.map_or(0, |id| id.0 + 1))), ..own.clone() };
    let more = more.iter().map(|name| joint(name, Some(JointId(0))));
    with_roles([joint(name, None)].into_iter().chain(body.joints().iter().map(below)).chain(more).collect())
}

/// The root goes round a corner and up a step.
fn corner() -> Clip {
    perform(&rooted(T_POSE, "root", &[]), 1.0, |time| {
        let turns =
            vec![("root", Quat::from_rotation_y(1.5 * time)), ("arm.l", Quat::from_rotation_z(-time))];
        (Vec3::new(time * time, 0.3 * time, 2.0 * time), turns)
    })
}

#[test]
fn the_root_travels_and_turns_and_the_body_is_where_it_would_be_without_one() {
    let build = Build { size: 0.5, ..A_POSE };
    let [with, without] = [rooted(build, "CC_Base_BoneRoot", &[]), build.skeleton()]
        .map(|rig| retarget(&corner(), &rig).unwrap());
    assert!(place(&with, "CC_Base_BoneRoot", 1.0).distance(Vec3::new(0.5, 0.15, 1.0)) < 1e-4);
    assert!(degrees(bend(&with, "CC_Base_BoneRoot", 1.0) * Quat::from_rotation_y(-1.5)) < 0.1);
    for name in ["hips", "hand.l", "foot.r"] {
        assert!(place(&with, name, 0.7).distance(place(&without, name, 0.7)) < 1e-4, "{name}");
    }
}

#[test]
fn a_node_that_only_holds_the_rig_is_no_root() {
    for name in ["Armature", "RootNode"] {
        let played = retarget(&corner(), &rooted(A_POSE, name, &[])).unwrap();
        assert_eq!(played.joints[0], Default::default());
        assert!(place(&played, "hips", 1.0).z > 1.9);
    }
}

#[test]
fn unreal_s_ik_bones_follow_their_limbs() {
    let pairs = [
        ("ik_foot_l", "foot.l"),
        ("ik_foot_r", "foot.r"),
        ("ik_hand_l", "hand.l"),
        ("ik_hand_gun", "hand.r"),
    ];
    let played = retarget(&corner(), &rooted(A_POSE, "root", &pairs.map(|pair| pair.0))).unwrap();
    for (bone, limb) in pairs {
        assert!(place(&played, bone, 0.7).distance(place(&played, limb, 0.7)) < 1e-4, "{bone}");
    }

    // As when a correction moves a hand.
    let mut corrected = played.clone();
    corrected.joints[played.skeleton.find("arm.l").unwrap().index()].rotation = None;
    corrected.move_ik_bones(Some(&played));
    assert!(place(&corrected, "hand.l", 1.0).distance(place(&played, "hand.l", 1.0)) > 0.1);
    assert!(place(&corrected, "ik_hand_l", 1.0).distance(place(&corrected, "hand.l", 1.0)) < 1e-4);
}
