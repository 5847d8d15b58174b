//! Additive layers, IK targets, and poses of the wrong character.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Quat;

use super::*;
use crate::contact::{IkTarget, Live, Mask, Pose};
use crate::rig::Transform;

fn sampled(name: &str, time: f32) -> Pose {
    let mut pose = Pose::new(&adult());
    built_in(&adult(), name).sample(time, &mut pose);
    pose
}

fn angle(a: &Pose, b: &Pose, joint: &str) -> f32 {
    let [a, b] = [a, b].map(|pose| pose.joints.get(adult().joint(joint).unwrap()).rotation);
    2.0 * (a.conjugate() * b).xyz().length().asin()
}

#[test]
fn an_additive_layer_adds_its_difference_within_its_mask() {
    let (start, wave, walk) = (sampled("wave", 0.0), sampled("wave", 1.5), sampled("walk", 0.3));
    let added = |base: &Pose, share, mask| {
        let mut pose = base.clone();
        assert_eq!(allocation_counter::measure(|| pose.add(&wave, &start, share, mask)).count_total, 0);
        pose
    };
    let (arm, whole) = ("rightUpperArm", angle(&start, &wave, "rightUpperArm"));
    assert!(whole > 0.5);
    assert!(angle(&added(&start, 1.0, None), &wave, arm) < 1e-3);
    assert!((angle(&added(&walk, 0.5, None), &walk, arm) - whole / 2.0).abs() < 1e-3);
    let mask = Mask::new(&adult()).with("rightLowerArm", 1.0).unwrap();
    let masked = added(&walk, 1.0, Some(&mask));
    assert!(angle(&masked, &walk, arm) < 1e-6 && angle(&masked, &walk, "rightLowerArm") > 0.1);
}

#[test]
fn a_limb_reaches_its_target_and_points_to_its_pole() {
    let (body, mut frame) = (preset("sumo"), Frame::new(&adult()));
    let (rig, pose) = (body.humanoid().unwrap(), sampled("walk", 0.3));
    for (limb, is_arm) in [(&rig.arms[1].limb, true), (&rig.legs[1], false)] {
        let mut reached = |target| {
            frame.solve(&body, &pose);
            let reach = if is_arm { Frame::reach_with_arm } else { Frame::reach_with_leg };
            assert_eq!(
                allocation_counter::measure(|| reach(&mut frame, &body, Side::Right, target)).count_total,
                0
            );
            (limb.chain(frame.model()), Transform::from_affine(frame.model()[limb.end.index()]).rotation)
        };
        let idle = IkTarget { position: Vec3A::ZERO, rotation: None, pole: None, weight: 0.0 };
        let (start, turned) = reached(idle);
        let target = IkTarget { position: start.root + Vec3A::new(0.0, -0.15, 0.35), weight: 1.0, ..idle };
        let (chain, kept) = reached(target);
        assert!(chain.end.distance(target.position) < 1e-4 && kept.dot(turned).abs() > 0.99999);
        let half = reached(IkTarget { weight: 0.5, ..target }).0.end;
        assert!(half.distance(start.end.midpoint(target.position)) < 1e-4);

        let (pole, rotation) = (start.root - Vec3A::X, Quat::from_rotation_z(0.5));
        let (chain, turned) = reached(IkTarget { pole: Some(pole), rotation: Some(rotation), ..target });
        let side = (chain.middle - chain.root).reject_from(chain.end - chain.root).normalize();
        assert!(chain.end.distance(target.position) < 1e-4 && side.x < -0.99, "{side}");
        assert!(turned.dot(rotation).abs() > 0.99999);

        let far = reached(IkTarget { position: start.root + Vec3A::Z * 5.0, ..target }).0;
        assert!(far.end.z - far.root.z > 0.99 * limb.length(body.skeleton()));
        assert_eq!(reached(IkTarget { position: Vec3A::NAN, ..target }).0.end, start.end);
    }
}

#[test]
fn a_pose_of_one_character_is_refused_for_another_with_as_many_joints() {
    let (child, body, again) =
        (Character::built_in("child").unwrap(), preset("sumo"), Character::built_in("adult").unwrap());
    assert_eq!(child.skeleton().len(), adult().skeleton().len());
    let (own, walk) = (Pose::new(&adult()), built_in(&adult(), "walk"));
    let uses: [&dyn Fn(&Character); 8] = [
        &|of| Frame::new(&adult()).solve(&body, &Pose::new(of)),
        &|of| Frame::new(of).solve(&body, &own),
        &|of| Frame::new(&adult()).solve_unmarked(&body, &mut Pose::new(of)),
        &|of| Live::new(&body).correct(&mut Frame::new(&adult()), &Pose::new(of), 0.1),
        &|of| walk.sample(0.0, &mut Pose::new(of)),
        &|of| Pose::new(of).blend(&own, 0.5),
        &|of| own.clone().layer(&own, 0.5, &Mask::new(of)),
        &|of| own.clone().add(&own, &Pose::new(of), 0.5, None),
    ];
    for (number, using) in uses.into_iter().enumerate() {
        using(&again);
        assert!(catch_unwind(AssertUnwindSafe(|| using(&child))).is_err(), "{number}");
    }
}
