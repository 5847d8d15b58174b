//! The crate as a game uses it, with its own files, arrays, poses and threads.

use std::sync::mpsc;

use akimbo::{
    Anchor, Animation, Body, Character, CharacterBuilder, Clip, Frame, Lane, Markup, Pose, Shape, Span,
    TailoringCache, tailor,
};
use glam::{Mat4, Quat, Vec3};

use crate::support::{Desk, ROOT, TEAPOT, shared};

type Local = ([f32; 3], [f32; 4], [f32; 3]);

fn body(character: &Character, preset: &str) -> Body {
    Body::new(character, &character.preset(preset).unwrap()).unwrap()
}

fn places(frame: &Frame) -> Vec<Vec3> {
    frame.joints().map(|columns| Mat4::from_cols_array_2d(&columns).w_axis.truncate()).collect()
}

fn furthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

/// What another animation system would have: a pose's joints on the neutral body.
fn locals(neutral: &Body, pose: &Pose) -> Vec<Local> {
    let mut frame = Frame::new(neutral.character());
    frame.solve_uncorrected(neutral, pose);
    frame.local_joints().collect()
}

/// The adult's joints, as an engine would hold them.
fn rig(adult: &Character) -> CharacterBuilder {
    let rest: Vec<Local> = Frame::new(adult).local_joints().collect();
    let joints = adult.joint_names().zip(adult.joint_parents()).zip(rest);
    joints.fold(CharacterBuilder::new("mine"), |rig, ((name, parent), rest)| rig.joint(name, parent, rest))
}

#[test]
fn bytes_give_what_the_file_gives_and_reach_no_other_file() {
    let (Some(clip), Some(folder)) = (shared(TEAPOT), shared("data/characters")) else { return };
    let read = |path: &str| std::fs::read(path).unwrap();
    let path = format!("{folder}/kenney_fbx/characterMedium.fbx");
    let (loaded, held) = (Character::load(&path).unwrap(), Character::from_bytes("a", &read(&path)).unwrap());
    assert!(loaded.joint_names().eq(held.joint_names()) && loaded.slider_names().eq(held.slider_names()));
    assert!(body(&loaded, "sumo").geometry()[0].positions() == body(&held, "sumo").geometry()[0].positions());
    let take = Clip::from_bytes("pour.bvh", &read(&clip), None).unwrap();
    assert_eq!((take.name(), take.duration()), ("pour", Clip::load(&clip, None).unwrap().duration()));
    let markup = format!("{ROOT}/tests/formats/1.markup.toml");
    assert_eq!(
        Markup::from_bytes("m", &read(&markup), "toast").unwrap(),
        Markup::load(&markup, "toast").unwrap()
    );

    let path = format!("{folder}/quaternius_ual/AnimationLibrary_Godot_Standard.gltf");
    assert!(Character::from_bytes(&path, &read(&path)).unwrap_err().cause().contains("read from memory"));
    assert!(Character::from_bytes("a", b"").is_err() && Clip::from_bytes("a", b"glTF", None).is_err());
}

#[test]
fn a_character_from_arrays_gets_roles_sliders_and_slots() {
    let adult = Character::built_in("adult").unwrap();
    let skin = body(&adult, "neutral").geometry().remove(0);
    let (triangles, joints, weights): (Vec<_>, Vec<_>, Vec<_>) =
        (skin.triangles().collect(), skin.joints().collect(), skin.weights().collect());
    let builder = rig(&adult).mesh("skin", skin.positions(), &triangles, &joints, &weights);
    let mine = builder.morph("ahead", &vec![[0.0, 0.0, 0.5]; joints.len()]).build().unwrap();
    assert!(mine.warnings().is_empty() && mine.joint_names().eq(adult.joint_names()));
    let ahead = Body::new(&mine, &Shape::default().with_slider("ahead", 0.5)).unwrap().geometry().remove(0);
    assert!((ahead.positions()[7][2] - skin.positions()[7][2] - 0.25).abs() < 1e-5);

    let animation = Animation::new(&mine, &Clip::built_in("hands-on-hips").unwrap(), None).unwrap();
    let (sumo, mut pose, mut frame) = (body(&mine, "sumo"), Pose::new(&mine), Frame::new(&mine));
    tailor(&sumo, &animation).sample(2.0, 1.0, &mut pose);
    frame.solve(&sumo, &pose);
    let [palm, hip] = ["palm.left", "hip.side.left"].map(|slot| Vec3::from(frame.slot(&sumo, slot).unwrap()));
    assert!(palm.x > 0.22 && palm.distance(hip) < 0.15, "{palm} and {hip}");
}

#[test]
fn bad_arrays_are_errors() {
    let rig = rig(&Character::built_in("adult").unwrap());
    let (at, full) = ([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[1.0, 0.0, 0.0, 0.0]; 3]);
    let mesh = |at: &[[f32; 3]], triangle, joint, weights: &[[f32; 4]]| {
        rig.clone().mesh("skin", at, &[triangle], &[[joint, 0, 0, 0]; 3], weights)
    };
    let good = mesh(&at, [0, 1, 2], 1, &full);
    let character = good.clone().build().unwrap();
    for (builder, words) in [
        (rig.clone(), "no triangles"),
        (mesh(&at, [0, 1, 3], 1, &full), "mesh `skin`: a triangle uses vertex 3 of 3"),
        (mesh(&at, [0, 1, 2], 999, &full), "joint 999"),
        (mesh(&at, [0, 1, 2], 1, &full[..2]), "2 rows of weights"),
        (mesh(&at, [0, 1, 2], 1, &[[0.0; 4]; 3]), "weight above 0"),
        (mesh(&[[f32::NAN; 3]; 3], [0, 1, 2], 1, &full), "NaN"),
        (good.clone().morph("smile", &[]), "0 shifts"),
        (good.clone().role("leftHnad", "x"), "did you mean `leftHand`"),
        (
            good.clone().joint("loop", Some(70_000), ([0.0; 3], [0.0, 0.0, 0.0, 1.0], [1.0; 3])),
            "before its parent",
        ),
        (good.joint("flat", None, ([0.0; 3], [0.0; 4], [1.0; 3])), "NaN"),
    ] {
        let error = builder.build().unwrap_err().to_string();
        assert!(error.starts_with("mine: ") && error.contains(words), "{error}");
    }
    let rest: Vec<Local> = Frame::new(&character).local_joints().collect();
    for (rate, poses) in [(0.0, vec![rest.clone()]), (30.0, vec![]), (30.0, vec![rest[1..].to_vec()])] {
        assert!(Clip::from_poses(&character, "take", rate, poses).is_err());
    }
}

#[test]
fn another_systems_poses_are_corrected_smoothly_and_can_be_tailored() {
    let adult = Character::built_in("adult").unwrap();
    let (neutral, sumo) = (body(&adult, "neutral"), body(&adult, "sumo"));
    let animation = Animation::new(&adult, &Clip::built_in("hands-on-hips").unwrap(), None).unwrap();
    let (mut pose, mut frame) = (Pose::new(&adult), Frame::new(&adult));
    let mut sample = |step: u8| {
        animation.sample(f32::from(step) / 60.0, &mut pose);
        locals(&neutral, &pose)
    };
    let theirs: Vec<Vec<Local>> = (0..=120).map(&mut sample).collect();

    let mut palms = Vec::with_capacity(theirs.len());
    let allocations = allocation_counter::measure(|| {
        for joints in &theirs {
            pose.set_joints(&adult, joints.iter().copied());
            frame.solve_unmarked(&sumo, &mut pose);
            palms.push(Vec3::from(frame.slot(&sumo, "palm.left").unwrap()));
        }
    });
    assert_eq!(allocations.count_total, 0);
    let jump =
        palms.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).length()).fold(0.0, f32::max);
    assert!(jump < 0.01, "{jump}");
    frame.solve_uncorrected(&sumo, &pose);
    let copied = Vec3::from(frame.slot(&sumo, "palm.left").unwrap());
    animation.sample(2.0, &mut pose);
    frame.solve(&sumo, &pose);
    let marked = Vec3::from(frame.slot(&sumo, "palm.left").unwrap());
    assert!(palms[120].distance(marked) < 0.3 * copied.distance(marked), "{} {marked} {copied}", palms[120]);

    let recorded =
        Animation::new(&adult, &Clip::from_poses(&adult, "theirs", 60.0, theirs).unwrap(), None).unwrap();
    let [theirs, ours] = [recorded, animation.excerpt(0.0, 2.0).unwrap()].map(|animation| {
        tailor(&sumo, &animation).sample(1.8, 1.0, &mut pose);
        frame.solve(&sumo, &pose);
        Vec3::from(frame.slot(&sumo, "palm.left").unwrap())
    });
    assert!(theirs.distance(ours) < 0.02, "{theirs} and {ours}");
}

#[test]
fn a_cache_leaves_its_work_to_the_callers_threads() {
    let adult = Character::built_in("adult").unwrap();
    let (sumo, clip) = (body(&adult, "sumo"), Clip::built_in("wave").unwrap().excerpt(0.0, 0.3).unwrap());
    let animation = Animation::new(&adult, &clip, None).unwrap();
    let (send, tasks) = mpsc::channel();
    let mut cache = TailoringCache::with_spawner(1 << 20, move |task| send.send(task).unwrap());
    assert!(!cache.prepare(&sumo, &animation));
    cache.advance(1.0);
    assert!(!cache.prepare(&sumo, &animation));
    assert_eq!(tasks.try_iter().map(|task| std::thread::spawn(task).join().unwrap()).count(), 1);
    cache.advance(1.0);
    assert!(cache.prepare(&sumo, &animation));
}

#[test]
fn root_motion_and_the_pose_in_place_add_up_to_the_animation() {
    let adult = Character::built_in("adult").unwrap();
    let (neutral, pear, mut pose) = (body(&adult, "neutral"), body(&adult, "pear"), Pose::new(&adult));
    // A walk that turns a quarter in two seconds, with its travel on the topmost joint.
    let walk = Animation::new(&adult, &Clip::built_in("walk").unwrap(), None).unwrap();
    let turning = |step: u8| {
        walk.sample(f32::from(step) / 30.0, &mut pose);
        let (mut joints, angle) =
            (locals(&neutral, &pose), f32::from(step) / 60.0 * std::f32::consts::FRAC_PI_2);
        let (turn, round) =
            (Quat::from_rotation_y(angle), Vec3::new(1.0 - angle.cos(), 0.0, angle.sin()) * 1.5);
        joints[0].0 = (round + Vec3::Y * joints[0].0[1]).into();
        joints[0].1 = (turn * Quat::from_array(joints[0].1)).into();
        joints
    };
    let clip = Clip::from_poses(&adult, "round", 30.0, (0..=60).map(turning)).unwrap();
    let whole = Animation::new(&adult, &clip, None).unwrap();
    let (still, motion) = whole.in_place().unwrap();

    let hips = adult.joint_names().position(|name| name.eq_ignore_ascii_case("hips")).unwrap();
    for (body, allowed) in [(&neutral, 0.003), (&pear, 0.02)] {
        let (mut frame, (start, mut heading)) = (Frame::new(&adult), motion.at(body, 0.0));
        let mut position = Vec3::from(start);
        for step in 1..=20_u8 {
            let time = f32::from(step) / 10.0;
            let (ahead, turn) = motion.between(body, time - 0.1, time);
            (position, heading) =
                (position + Quat::from_rotation_y(heading) * Vec3::from(ahead), heading + turn);
            let [whole, mut still] = [&whole, &still].map(|animation| {
                animation.sample(time, &mut pose);
                frame.solve_uncorrected(body, &pose);
                places(&frame)[hips..].to_vec()
            });
            assert!(still[0].with_y(0.0).length() < 0.15, "{}", still[0]);
            still.iter_mut().for_each(|place| *place = position + Quat::from_rotation_y(heading) * *place);
            assert!(furthest(&whole, &still) < allowed, "{} at {time}", furthest(&whole, &still));
        }
        assert!((heading - 1.57).abs() < 0.2 && position.x > 1.2, "{position} {heading}");
    }
}

#[test]
fn events_come_once_each_and_repeat_with_a_loop() {
    let adult = Character::built_in("adult").unwrap();
    for (name, laps) in [("walk", 3), ("sit-down", 1)] {
        let clip = Clip::built_in(name).unwrap();
        let length = clip.duration();
        let text = format!("format = 1\n[take.a]\nlength = {length}\nloop = {}", laps > 1);
        let markup = Markup::from_bytes("a", text.as_bytes(), "a")
            .unwrap()
            .with_event("late", 0.5)
            .with_event("first", 0.0);
        let animation = Animation::new(&adult, &clip, Some(&markup)).unwrap();
        let time = |tick: u8| f32::from(tick) * length / 10.0;
        let heard: Vec<&str> = (0..29)
            .flat_map(|tick| animation.events(time(tick), time(tick + 1)))
            .map(|event| event.0)
            .collect();
        assert_eq!(heard, ["first", "late"].repeat(laps), "{name}");
        assert_eq!(animation.events(0.0, f32::NAN).count(), 0);
    }
}

#[test]
fn all_markup_can_be_read_built_again_and_saved_among_comments() {
    let sample =
        |name: &str| std::fs::read_to_string(format!("{ROOT}/tests/formats/{name}.markup.toml")).unwrap();
    for text in ["1", "legs", "2"].map(sample) {
        let table: toml_edit::DocumentMut = text.parse().unwrap();
        let take = table["take"].as_table().unwrap().iter().next().unwrap().0;
        let read = Markup::from_bytes("a.markup.toml", text.as_bytes(), take).unwrap();
        let mut bare = read.clone();
        bare.retain_spans(|_| false);
        assert!(bare.spans().count() == 0 && bare != read);
        let built = read.spans().try_fold(bare, Markup::with_span).unwrap();
        assert_eq!(Markup::from_bytes("b.markup.toml", built.to_toml(take).as_bytes(), take).unwrap(), read);

        let desk = Desk::new();
        desk.write("a.markup.toml", &text);
        built.save(desk.path("a.markup.toml"), "copy").unwrap();
        assert!(desk.text("a.markup.toml").starts_with(&text));
        assert_eq!(Markup::load(desk.path("a.markup.toml"), "copy").unwrap(), read);
    }
    let wrong = Span::new(Lane::LeftLeg, Anchor::Slot("chin".into()), 0.0, 1.0);
    assert!(Markup::default().with_span(wrong).unwrap_err().to_string().contains("left leg"));
}
