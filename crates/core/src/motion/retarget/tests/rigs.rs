use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{A_POSE, Build, Stance, T_POSE, bend, degrees, perform, place, with_roles};
use crate::motion::{Clip, Curve, retarget};
use crate::rig::{Joint, JointId, Roles, Skeleton};

fn bow(time: f32) -> Stance {
    (Vec3::ZERO, vec![("spine", Quat::from_rotation_x(0.5 * time)), ("arm.l", Quat::from_rotation_z(-time))])
}

fn without_roles(skeleton: &Skeleton) -> Arc<Skeleton> {
    Arc::new(skeleton.clone().with_roles(Roles::default()))
}

#[test]
fn a_clip_on_its_own_rig_comes_out_as_it_went_in() {
    let clip = perform(&A_POSE.skeleton(), 1.0, bow);
    let mut prefixed = clip.skeleton.joints().to_vec();
    prefixed.iter_mut().for_each(|joint| joint.name.insert_str(0, "rig:"));
    for onto in [A_POSE.skeleton(), with_roles(prefixed), without_roles(&clip.skeleton)] {
        assert_eq!(retarget(&clip, &onto).unwrap().joints, clip.joints);
    }
}

#[test]
fn a_source_in_centimetres_with_z_up_plays_the_same() {
    let onto = A_POSE.skeleton();
    let clean = perform(&T_POSE.skeleton(), 1.0, bow);
    let mut joints = clean.skeleton.joints().to_vec();
    joints[0].rest.rotation = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    joints[0].rest.scale = Vec3::splat(100.0);
    joints[0].rest.translation = joints[0].rest.rotation * joints[0].rest.translation * 100.0;
    let mut turned = Clip { skeleton: with_roles(joints), ..clean.clone() };
    turned.joints[0].translation = None;
    let [clean, turned] = [clean, turned].map(|clip| place(&retarget(&clip, &onto).unwrap(), "hand.l", 1.0));
    assert!(clean.distance(turned) < 1e-3, "{clean} {turned}");
}

#[test]
fn morph_curves_are_carried_over() {
    let morphs = vec![("blink".to_owned(), Curve::constant(0.5))];
    let clip = Clip { morphs, ..perform(&T_POSE.skeleton(), 1.0, bow) };
    assert_eq!(retarget(&clip, &A_POSE.skeleton()).unwrap().morphs, clip.morphs);
}

#[test]
fn without_roles_joints_pair_by_name_and_a_warning_says_what_is_missing() {
    let clip = perform(&T_POSE.skeleton(), 1.0, bow);
    let played = retarget(&clip, &without_roles(&Build { size: 0.5, ..A_POSE }.skeleton())).unwrap();
    assert!(degrees(bend(&played, "spine", 1.0) * Quat::from_rotation_x(-0.5)) < 0.1);
    assert!(played.warnings()[0].contains("the character has no joint for hips, head, leftUpperLeg"));
}

#[test]
fn rigs_that_share_neither_roles_nor_names_are_refused() {
    let clip = perform(&T_POSE.skeleton(), 1.0, bow);
    let mut joints = clip.skeleton.joints().to_vec();
    joints.iter_mut().for_each(|joint| joint.name = "bone".to_owned());
    let error = retarget(&clip, &Arc::new(Skeleton::new(joints).unwrap())).unwrap_err();
    assert!(error.cause().starts_with("`test` does not fit the character"));
}

#[test]
fn a_joint_without_a_role_follows_its_namesake() {
    let [from, onto] = [T_POSE, A_POSE].map(|build| {
        let mut joints = build.skeleton().joints().to_vec();
        joints.push(Joint { name: "tail".to_owned(), parent: Some(JointId(0)), rest: joints[1].rest });
        with_roles(joints)
    });
    let wag = Quat::from_rotation_y(0.7);
    let played = retarget(&perform(&from, 0.0, |_| (Vec3::ZERO, vec![("tail", wag)])), &onto).unwrap();
    assert!(degrees(bend(&played, "tail", 0.0) * wag.inverse()) < 0.1);
}
