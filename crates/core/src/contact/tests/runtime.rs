use super::*;
use crate::contact::plain::{PlainAnimation, PlainFrame, PlainPose};
use crate::contact::{Mask, Pose, Tailoring, TailoringCache, tailor};

#[test]
fn the_tuned_path_matches_the_plain_one_and_allocates_nothing() {
    let character = adult();
    let animations = ["arms-crossed", "walk"].map(|name| built_in(&character, name));
    let plains = animations.each_ref().map(PlainAnimation::new);
    let (mut poses, mut frame) = ([0, 1].map(|_| Pose::new(&character)), Frame::new(&character));
    let (mut plain_poses, mut plain) =
        ([0, 1].map(|_| PlainPose::new(&character)), PlainFrame::new(&character));
    for seed in 0..6 {
        let body = Body::new(&character, &character.random_shape(seed)).unwrap();
        for (time, share) in (0..40).map(|step| (step as f32 * 0.137, (step % 11) as f32 / 10.0)) {
            let allocations = allocation_counter::measure(|| {
                animations.iter().zip(&mut poses).for_each(|(animation, pose)| animation.sample(time, pose));
                let [pose, other] = &mut poses;
                pose.blend(other, share);
                frame.solve(&body, pose);
            });
            assert_eq!(allocations.count_total, 0);
            plains.iter().zip(&mut plain_poses).for_each(|(animation, pose)| animation.sample(time, pose));
            let [pose, other] = &mut plain_poses;
            pose.blend(other, share);
            plain.solve(&body, pose);
            assert!(
                frame.model().iter().zip(&plain.model).all(|(tuned, plain)| tuned.abs_diff_eq(*plain, 1e-4)),
                "{seed} {time}"
            );
        }
    }
}

#[test]
fn local_joints_compose_to_the_model_space_ones() {
    let body = preset("sumo");
    let frame = frame(&body, &built_in(&adult(), "hands-on-hips"), Correction::Slots, 2.0);
    let transform = |(translation, rotation, scale): ([f32; 3], _, [f32; 3])| crate::rig::Transform {
        translation: translation.into(),
        rotation: glam::Quat::from_array(rotation),
        scale: scale.into(),
    };
    let composed = body.skeleton().to_model(&frame.local_joints().map(transform).collect::<Vec<_>>());
    assert!(composed.iter().zip(frame.joints()).all(|(own, given)| {
        glam::Mat4::from(*own).abs_diff_eq(glam::Mat4::from_cols_array_2d(&given), 1e-4)
    }));
}

#[test]
fn any_time_gives_a_finite_pose() {
    let (body, mut pose, mut frame) = (preset("sumo"), Pose::new(&adult()), Frame::new(&adult()));
    for animation in ["walk", "sit-down"].map(|name| built_in(&adult(), name)) {
        for time in [-3.0, 1e9, f32::NAN, f32::INFINITY] {
            animation.sample(time, &mut pose);
            frame.solve(&body, &pose);
            assert!(frame.model().iter().all(|joint| joint.is_finite()), "{time}");
        }
    }
}

/// From the hip's slot to the palm.
fn on_hip(body: &Body, pose: &Pose) -> Vec3A {
    let mut frame = Frame::new(body.character());
    frame.solve(body, pose);
    palm(body, &frame, Side::Left) - Vec3A::from(frame.slot(body, "hip.side.left").unwrap())
}

#[test]
fn tailoring_holds_through_cross_fades_and_layers() {
    let body = preset("sumo");
    let [hips, idle] = ["hands-on-hips", "idle"].map(|name| tailor(&body, &built_in(&adult(), name)));
    let sampled = |tailoring: &Tailoring, time: f32, share: f32| {
        let mut pose = Pose::new(&adult());
        tailoring.sample(time, share, &mut pose);
        pose
    };
    let resting = on_hip(&body, &sampled(&hips, 2.0, 1.0));
    // One side of the cross-fade may still be waiting for its tailoring.
    for (share, tailored) in [(0.3, 1.0), (0.5, 1.0), (0.5, 0.0), (0.7, 0.5)] {
        let (mut pose, other) = (sampled(&hips, 1.5, 1.0), sampled(&hips, 3.0, tailored));
        let between = on_hip(&body, &pose).lerp(on_hip(&body, &other), share);
        pose.blend(&other, share);
        assert!(
            on_hip(&body, &pose).distance(between) < 0.02,
            "{share} {tailored}: {} {between}",
            on_hip(&body, &pose)
        );
    }
    let (mut layered, arm) =
        (sampled(&idle, 1.0, 1.0), Mask::new(&adult()).with("leftShoulder", 1.0).unwrap());
    let right_arm = layered.tailored.turns[Humanoid::TAILORED_ARMS[1]..].to_vec();
    layered.layer(&sampled(&hips, 2.0, 1.0), 1.0, &arm);
    assert!((on_hip(&body, &layered).length() - resting.length()).abs() < 0.04);
    assert_eq!(layered.tailored.turns[Humanoid::TAILORED_ARMS[1]..], right_arm);
    assert!(Mask::new(&adult()).with("leftWing", 1.0).is_err());
}

#[test]
fn the_cache_plays_slots_and_then_fades_to_full() {
    let (body, animation) = (preset("sumo"), built_in(&adult(), "arms-crossed"));
    let tailoring = tailor(&body, &animation);
    let [slots, full] = [0.0, 1.0].map(|share| {
        let (mut pose, mut frame) = (Pose::new(&adult()), Frame::new(&adult()));
        tailoring.sample(2.0, share, &mut pose);
        frame.solve(&body, &pose);
        frame
    });
    assert!(furthest(&full, &frame(&body, &animation, Correction::Full, 2.0)) < 0.001);
    let (mut cache, mut pose, mut now) =
        (TailoringCache::new(1, 1 << 20), Pose::new(&adult()), slots.clone());
    let whole = furthest(&slots, &full);
    assert!(whole > 0.01);
    for tick in 0.. {
        let before = now.clone();
        let allocations = allocation_counter::measure(|| cache.sample(&body, &animation, 2.0, &mut pose));
        now.solve(&body, &pose);
        assert!(furthest(&before, &now) <= if tick == 0 { 0.0 } else { 0.15 * whole });
        assert!(tick == 0 || allocations.count_total == 0);
        if cache.prepare(&body, &animation) {
            break;
        }
        cache.advance(1.0 / 60.0);
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    assert_eq!(furthest(&now, &full), 0.0);
}

#[test]
fn the_cache_keeps_to_its_budget_and_to_what_is_playing() {
    let animation = built_in(&adult(), "walk");
    let (bodies, budget) = (["sumo", "pear", "wispy"].map(preset), Tailoring::bytes_for(&animation) * 5 / 2);
    let mut cache = TailoringCache::new(2, budget);
    let mut play_until_ready = |playing: &[usize], wanted: &[usize]| loop {
        let ready: Vec<usize> =
            playing.iter().copied().filter(|&body| cache.prepare(&bodies[body], &animation)).collect();
        assert!(cache.bytes() <= budget);
        if wanted.iter().all(|body| ready.contains(body)) {
            return ready;
        }
        cache.advance(1.0 / 60.0);
        std::thread::sleep(std::time::Duration::from_millis(2));
    };
    assert_eq!(play_until_ready(&[0, 1, 2], &[0, 1]), [0, 1]);
    assert_eq!(play_until_ready(&[1, 2], &[2]), [1, 2]);
}
