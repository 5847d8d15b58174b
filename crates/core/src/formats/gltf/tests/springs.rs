//! A file's own chains, and its look-at.

use glam::{Affine3A, Quat, Vec3};
use serde_json::json;

use super::edited::{Edited, MAN, baked, performance};
use crate::contact::{Correction, Performance};
use crate::motion::Curve;
use crate::rig::{JointId, Role, Side};
use crate::{Animation, Body, Character, Clip, Frame, Pose, Shape, Springs};

const GODETTE: &str = "data/characters/vrm/Godette_vrm_v4.vrm";

fn tips(body: &Body, frame: &Frame) -> Vec<Vec3> {
    let tails = body.character().data().chains.joints.iter().map(|spring| spring.tail);
    tails.map(|tail| frame.model()[tail.joint.index()].transform_point3(tail.at)).collect()
}

/// The tips at each frame of a clip, which stops at `until` and stands for as long again.
fn swung(body: &Body, animation: &Animation, rate: u16, until: u16) -> Vec<[Vec<Vec3>; 2]> {
    let character = body.character();
    let (mut pose, mut frame, mut springs) =
        (Pose::new(character), Frame::new(character), Springs::new(body));
    let step = |number: u16| {
        animation.sample((f32::from(number) / f32::from(rate)).min(until.into()), &mut pose);
        frame.solve(body, &pose);
        let keyed = tips(body, &frame);
        frame.swing(&mut springs, f32::from(rate).recip());
        [keyed, tips(body, &frame)]
    };
    (0..=2 * until * rate).map(step).collect()
}

fn furthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

#[test]
fn a_vrms_hair_swings_alike_at_any_frame_rate_and_settles() {
    let Some(file) = Edited::open(GODETTE) else { return };
    let character = file.character();
    for (preset, clip) in [("neutral", "run"), ("sumo", "dance")] {
        let body = Body::new(&character, &character.preset(preset).unwrap()).unwrap();
        let animation =
            Animation::new(&character, &Clip::built_in(clip).unwrap(), None).unwrap().in_place().unwrap().0;
        let [slow, fast] = [30, 144].map(|rate| swung(&body, &animation, rate, 2));
        let swing = slow.iter().map(|[keyed, swung]| furthest(keyed, swung)).fold(0.0, f32::max);
        let both = slow.iter().step_by(5).zip(fast.iter().step_by(24));
        let apart = both.map(|(a, b)| furthest(&a[1], &b[1])).fold(0.0, f32::max);
        let moving = slow.windows(2).rposition(|two| furthest(&two[0][1], &two[1][1]) > 0.001).unwrap();
        let settled = (moving + 1) as f32 / 30.0 - 2.0;
        println!("{preset}: swings {swing:.4} m, {apart:.4} m apart, settles in {settled:.2} s");
        assert!(swing > 0.01 && apart < 0.02 && settled < 1.9);
    }
}

/// A man with a tail of three joints, which sticks out behind.
fn tailed() -> Option<(Edited, [usize; 3])> {
    let mut file = Edited::open(MAN)?;
    let hips = file.character().skeleton().role(Role::Hips)?;
    let mut parent = file.find(&file.character().skeleton().joint(hips).name);
    let back =
        file.character().skeleton().rest_model()[hips.index()].inverse().transform_vector3(Vec3::NEG_Z * 0.2);
    let nodes = ["tail1", "tail2", "tail3"].map(|name| {
        parent = file.add(json!({ "name": name, "translation": back.to_array() }), Some(parent));
        parent
    });
    file.add_take(&nodes.map(|node| (node, Quat::IDENTITY)));
    Some((file, nodes))
}

fn with_springs(file: &mut Edited, nodes: [usize; 3], collider: serde_json::Value) {
    let joints =
        nodes.map(|node| json!({ "node": node, "stiffness": 0.1, "gravityPower": 2, "hitRadius": 0.01 }));
    file.json["extensions"]["VRMC_springBone"] = json!({
        "colliders": [collider],
        "colliderGroups": [{ "colliders": [0, 7] }],
        "springs": [{ "joints": joints, "colliderGroups": [0, 9] }, { "joints": [{ "node": 9999 }, {}] }],
    });
}

fn at_rest(character: &Character) -> Vec<Vec3> {
    let (body, mut frame) = (Body::new(character, &Shape::default()).unwrap(), Frame::new(character));
    let keyed = tips(&body, &frame);
    frame.swing(&mut Springs::new(&body), 0.0);
    tips(&body, &frame).into_iter().zip(keyed).map(|(is, was)| is - was).collect()
}

#[test]
fn a_vrm_1_chain_falls_until_it_meets_its_collider() {
    let Some((mut file, nodes)) = tailed() else { return };
    with_springs(&mut file, nodes, json!({}));
    let free = at_rest(&file.character());
    assert!(free.len() == 2 && free[1].y < -0.3, "{free:?}");
    let skeleton = file.character().skeleton().clone();
    let (hips, tail) =
        (skeleton.role(Role::Hips).unwrap(), skeleton.position(skeleton.find("tail2").unwrap()));
    let inside = skeleton.rest_model()[hips.index()].inverse();
    let shape = json!({ "offset": inside.transform_point3(tail - Vec3::Y * 0.5).to_array(), "radius": inside.matrix3.x_axis.length() * 0.48 });
    let collider = json!({ "node": file.find(&skeleton.joint(hips).name), "shape": { "sphere": shape } });
    with_springs(&mut file, nodes, collider);
    assert!(at_rest(&file.character())[0].y > -0.02);
}

#[test]
fn a_character_file_names_chains_that_bake_to_keys_unless_the_clip_turns_them() {
    let Some((file, _)) = tailed() else { return };
    let load = |text: &str| file.with_notes(text, |path| Character::load(path));
    let character = load("[[springs]]\njoints = ['tail1']\nstiffness = 0.4").unwrap();
    assert!(at_rest(&character).iter().all(|moved| moved.length() < 1e-3));
    let (run, tail) = (Clip::built_in("run").unwrap(), character.joint("tail1").unwrap());
    let range = |clip: &Clip, joint: JointId| {
        let turns = clip
            .frame_times()
            .iter()
            .map(|&time| clip.pose_at(time)[joint.index()].rotation)
            .collect::<Vec<_>>();
        turns.iter().map(|turn| turn.angle_between(turns[0])).fold(0.0, f32::max)
    };
    let baked_range = |correction| {
        let clip = baked(&performance(&character, "sumo", &run, correction)).take(None);
        clip.skeleton.find("tail1").map_or(0.0, |tail| range(&clip, tail))
    };
    assert!(baked_range(Correction::Slots) > 0.1 && baked_range(Correction::Off) < 2e-3);

    let mut wagging = Animation::new(&character, &run, None).unwrap().clip().clone();
    let times = wagging.frame_times();
    let wags = Curve::linear(&times, times.iter().map(|&time| Quat::from_rotation_y(time)).collect());
    wagging.joints[tail.index()].rotation = Some(wags.clone());
    let (body, animation) = (
        Body::new(&character, &Shape::default()).unwrap(),
        Animation::new(&character, &wagging, None).unwrap(),
    );
    assert_eq!(
        Performance::new(&body, &animation, Correction::Full).bake().joints[tail.index()].rotation,
        Some(wags)
    );
    let frames = swung(&body, &animation, 60, 1);
    assert!(
        frames[30][0][0].distance(frames[30][1][0]) < 1e-4
            && frames[30][0][1].distance(frames[30][1][1]) > 1e-3
    );

    let hips = &character.skeleton().joint(character.joint("hips").unwrap()).name;
    for (text, words) in [
        ("joints = ['tale1']".to_owned(), "tail1"),
        (format!("joints = ['{hips}']"), "carries a part of the body"),
        ("joints = ['tail1']\ndamping = nan".to_owned(), "from 0 to 1"),
    ] {
        let error = load(&format!("[[springs]]\n{text}")).unwrap_err().to_string();
        assert!(error.contains(words) && error.contains("springs"), "{error}");
    }
}

#[test]
fn eyes_look_at_a_point_by_their_joints_or_by_expressions() {
    let adult = Character::built_in("adult").unwrap();
    let (body, mut frame) = (Body::new(&adult, &Shape::default()).unwrap(), Frame::new(&adult));
    let (eye, target) = (adult.skeleton().role(Role::Eye(Side::Right)).unwrap(), Vec3::new(2.0, 2.5, 9.0));
    frame.look_at(&body, target);
    let eye: Affine3A = frame.model()[eye.index()];
    assert!(Vec3::from(eye.z_axis).angle_between(target - Vec3::from(eye.translation)) < 0.01);

    let Some(file) = Edited::open(GODETTE) else { return };
    let character = file.character();
    let (body, mut frame) = (Body::new(&character, &Shape::default()).unwrap(), Frame::new(&character));
    let weight = |frame: &Frame, look: &str| {
        let morph = &character.data().expressions[look][0].0;
        frame.morph_weights()[character.morph_names().position(|name| name == morph).unwrap()]
    };
    frame.look_at(&body, Vec3::new(2.0, 1.0, 9.0));
    assert!(weight(&frame, "lookLeft") > 0.5 && weight(&frame, "lookRight") == 0.0);
    let mut player =
        performance(&character, "neutral", &Clip::built_in("idle-look").unwrap(), Correction::Off).1.player();
    assert!((0..40).any(|frame| weight(player.at(frame as f32 / 10.0), "lookLeft") > 0.2));
}
