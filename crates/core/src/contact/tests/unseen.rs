//! Clips and bodies that the solver's weights were not chosen on. Measure on them, and never tune to them.

use akimbo_testing::shared;
use rayon::prelude::*;

use super::*;
use crate::audit::Totals;
use crate::formats;

fn totals(cases: Vec<(Body, Animation)>) -> Totals {
    let each: Vec<Totals> =
        cases.par_iter().map(|(body, clip)| audit(body, clip, Correction::Full).totals).collect();
    let mut totals = Totals::default();
    each.iter().for_each(|own| totals.add(own));
    println!("{totals:?}");
    totals
}

fn assert_clean(totals: Totals, least_held_percent: u32) {
    assert!(200 * totals.hand_sunk.max(totals.forearm_sunk) <= totals.samples, "{totals:?}");
    assert!(100 * totals.touches_held >= least_held_percent * totals.touches, "{totals:?}");
}

#[test]
fn captures_on_a_round_body_with_short_arms_and_a_thin_one_with_long_arms() {
    let (Some(data), Some(bodies)) = (shared("data"), shared("bodies")) else { return };
    let character = Character::load(data.join("makehuman")).unwrap();
    let bodies = [("sumo", -1.0), ("wispy", 1.5), ("pear", 0.0)].map(|(name, arms)| {
        let shape = formats::body::load_for(&bodies.join(format!("{name}.toml")), &character).unwrap();
        let shape =
            shape.with_slider("measure-upperarm-length", arms).with_slider("measure-lowerarm-length", arms);
        Body::new(&character, &shape).unwrap()
    });
    let clips = [
        ("cmu/86_09_sit_hands_clasped", 14.0),
        ("cmu/14_27_sit_high_stool", 4.0),
        ("cmu/29_02_basketball_signals", 8.0),
        ("legs/14_28_stool_heels_tucked", 1.0),
        ("exporters/daz_113_15_sit_chair_get_up", 1.0),
        ("exporters/014_acted_arms_folded", 40.0),
        ("exporters/002_genuine_hand_on_hip_chin", 20.0),
    ];
    let cases = clips.into_iter().flat_map(|(name, from)| {
        let clip = Clip::load(data.join(format!("mocap/{name}.bvh")), None)
            .unwrap()
            .excerpt(from, from + 6.0)
            .unwrap();
        let animation = Animation::new(&character, &clip, None).unwrap();
        bodies.clone().map(|body| (body, animation.clone()))
    });
    assert_clean(totals(cases.collect()), 90);
}

#[test]
fn keyed_clips_on_other_makers_characters() {
    let Some(folder) = shared("data/characters") else { return };
    let library = "quaternius_ual/AnimationLibrary_Godot_Standard.gltf";
    let take = |file: &str, take| Clip::load(folder.join(file), Some(take)).unwrap();
    let mut clips = ["scratch-head", "think", "cover-mouth", "laugh", "sit"]
        .map(|it| Clip::built_in(it).unwrap())
        .to_vec();
    clips.push(take(library, "Sitting_Talking_Loop"));
    clips.extend(
        ["Shivering", "Meditate", "Bow"].map(|name| take("mesh2motion/human-addon-animations.glb", name)),
    );
    let files = [
        ("../makehuman", "pear"),
        ("vrm/Godette_vrm_v4.vrm", "pear"),
        ("kenney_fbx/characterMedium.fbx", "wispy"),
        (library, "athlete"),
        ("valid/Black_M_1_Casual.glb", "sumo"),
    ];
    let characters = files.map(|(file, body)| (Character::load(folder.join(file)).unwrap(), body));
    let characters = characters.into_iter().chain([(Character::built_in("child").unwrap(), "neutral")]);
    let cases = characters.flat_map(|(character, body)| {
        let body = Body::new(&character, &character.preset(body).unwrap()).unwrap();
        clips.iter().map(move |clip| (body.clone(), Animation::new(&character, clip, None).unwrap()))
    });
    assert_clean(totals(cases.collect()), 95);
}

#[test]
fn kneeling_lying_crouching_and_sitting_on_short_and_long_legs() {
    let (Some(data), Some(bodies)) = (shared("data"), shared("bodies")) else { return };
    let character = Character::load(data.join("makehuman")).unwrap();
    let bodies = [("sumo", -1.0), ("pear", 1.0), ("wispy", -1.0)].map(|(name, legs)| {
        let shape = formats::body::load_for(&bodies.join(format!("{name}.toml")), &character).unwrap();
        let shape =
            shape.with_slider("measure-upperleg-height", legs).with_slider("measure-lowerleg-height", legs);
        Body::new(&character, &shape).unwrap()
    });
    let takes = [
        (
            "mesh2motion/human-addon-animations.glb",
            ["Kneeling Tired", "Tired Hunched", "Jumping Jacks", "Dance Charleston"],
        ),
        (
            "quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
            ["Crouch_Fwd_Loop", "Sitting_Enter", "Jump_Land", "Driving_Loop"],
        ),
    ];
    let takes = takes.into_iter().flat_map(|(file, names)| {
        names.map(|name| Clip::load(data.join("characters").join(file), Some(name)).unwrap())
    });
    let captures = [
        ("cmu/86_09_sit_hands_clasped", 14.0),
        ("cmu/16_17_walk_turn_left", 0.0),
        ("exporters/daz_113_15_sit_chair_get_up", 1.0),
    ];
    let captures = captures.map(|(name, from)| {
        Clip::load(data.join(format!("mocap/{name}.bvh")), None).unwrap().excerpt(from, from + 4.0).unwrap()
    });
    let cases = takes.chain(captures).chain([Clip::built_in("get-up").unwrap()]).flat_map(|clip| {
        let animation = Animation::new(&character, &clip, None).unwrap();
        bodies.clone().map(|body| (body, animation.clone()))
    });
    let totals = totals(cases.collect());
    assert!(50 * totals.leg_sunk.max(totals.thigh_sunk) <= totals.leg_samples, "{totals:?}");
    assert!(
        50 * totals.upper_arm_sunk <= totals.samples && 200 * totals.floor_sunk <= totals.floor_samples,
        "{totals:?}"
    );
    assert!(100 * totals.supports_held >= 96 * totals.supports, "{totals:?}");
}
