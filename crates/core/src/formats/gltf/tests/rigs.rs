//! The real characters: their roles without their names, and other rigs' clips on them.

use std::path::Path;
use std::sync::Arc;

use akimbo_testing::shared;
use glam::{Quat, Vec3};
use serde_json::json;

use super::{character_of, floats, triangle, with_bytes, with_file};
use crate::motion::retarget;
use crate::rig::{Role, Side, Skeleton, guess_roles};
use crate::{Character, Clip};

pub(super) const WHOLE: [&str; 8] = [
    "kaykit/Rogue.glb",
    "kenney_fbx/characterMedium.fbx",
    "mesh2motion/human-male.glb",
    "quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
    "rocketbox/Male_Adult_04.fbx",
    "valid/Black_M_1_Casual.glb",
    "vrm/Godette_vrm_v4.vrm",
    "vrm/VRMC_vrm_expressions_isBinary_Overrides.vrm",
];
pub(super) const PARTIAL: [&str; 2] = ["robot/RobotExpressive.glb", "kenney_mini/character-soldier.glb"];

fn skeleton_of(path: &Path) -> Arc<Skeleton> {
    with_file(path, |document| document.character()).unwrap().skeleton
}

#[test]
fn real_rigs_keep_their_roles_when_renamed_turned_and_scaled() {
    let Some(data) = shared("data") else { return };
    let characters = WHOLE.map(|name| (name, skeleton_of(&data.join("characters").join(name))));
    let clips = [
        "characters/kenney_fbx/run.fbx",
        "characters/rocketbox/f_idle_neutral_01.max.fbx",
        "mocap/cmu/02_03_run.bvh",
        "mocap/exporters/fair1_dab.bvh",
        "mocap/exporters/mb_02_01_walk.bvh",
        "mocap/exporters/daz_113_15_sit_chair_get_up.bvh",
        "mocap/exporters/002_genuine_hand_on_hip_chin.bvh",
    ];
    let clips = clips.map(|name| (name, Clip::load(data.join(name), None).unwrap().skeleton));
    let cast =
        ["adult", "child"].map(|name| (name, Arc::clone(Character::built_in(name).unwrap().skeleton())));
    let mut faults = Vec::new();
    for (name, skeleton) in characters.into_iter().chain(clips).chain(cast) {
        assert_eq!(skeleton.roles().missing(), [], "{name}");
        let mut joints = skeleton.joints().to_vec();
        for (index, joint) in joints.iter_mut().enumerate() {
            joint.name = format!("Bone.{index:03}");
            if joint.parent.is_none() {
                let turn = glam::Affine3A::from_scale_rotation_translation(
                    Vec3::splat(37.0),
                    Quat::from_rotation_x(1.2) * Quat::from_rotation_y(2.0),
                    Vec3::ONE,
                );
                joint.rest = crate::rig::Transform::from_affine(turn * joint.rest.to_affine());
            }
        }
        let guessed = guess_roles(&Skeleton::new(joints).unwrap());
        for role in Role::required().filter(|&role| role != Role::Hips) {
            let (known, found) = (skeleton.role(role).unwrap(), guessed.get(role));
            // A rig with both a wrist and a hand may have either.
            if found.is_none_or(|found| skeleton.position(found).distance(skeleton.position(known)) > 0.08) {
                faults.push(format!(
                    "{name}: {} is {:?}",
                    role.name(),
                    found.map(|found| &skeleton.joint(found).name)
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_character_raises_its_arm_as_the_actor_does_and_the_cast_walks_as_it_does() {
    let Some(data) = shared("data/characters") else { return };
    let adult = Character::built_in("adult").unwrap();
    let cheer = Clip::built_in("wave").unwrap();
    let arm = |clip: &Clip, time: f32| {
        let upper = clip.skeleton.role(Role::UpperArm(Side::Right)).unwrap();
        clip.skeleton.to_model(&clip.pose_at(time))[upper.index()].matrix3
    };
    for name in WHOLE.into_iter().chain(PARTIAL) {
        let played = retarget(&cheer, &skeleton_of(&data.join(name))).unwrap();
        let (down, up) = (arm(&played, 0.0), arm(&played, cheer.duration() / 2.0));
        assert!(!down.abs_diff_eq(up, 0.3 * down.x_axis.length()), "{name}");
        assert_eq!(
            played.warnings().iter().any(|warning| warning.contains("leftHand")),
            PARTIAL.contains(&name),
            "{name}"
        );
    }
    for (name, take) in PARTIAL.into_iter().zip(["Walking", "walk"]) {
        let played = retarget(&Clip::load(data.join(name), Some(take)).unwrap(), adult.skeleton()).unwrap();
        let foot = adult.skeleton().role(Role::Foot(Side::Left)).unwrap().index();
        let path: Vec<Vec3> = played
            .frame_times()
            .iter()
            .map(|&time| adult.skeleton().to_model(&played.pose_at(time))[foot].translation.into())
            .collect();
        let (low, high) =
            (path.iter().fold(Vec3::MAX, |a, &b| a.min(b)), path.iter().fold(Vec3::MIN, |a, &b| a.max(b)));
        assert!(high.z - low.z > 0.3 && (0.0..0.2).contains(&low.y), "{name}: {low} to {high}");
    }
}

#[test]
fn a_fox_plays_uncorrected_with_a_warning_that_names_the_missing_roles() {
    let Some(path) = shared("data/gltf/samples/Fox/glTF-Binary/Fox.glb") else { return };
    let fox = Character::load(&path).unwrap();
    assert!(fox.warnings()[0].contains("plays uncorrected") && fox.warnings()[0].contains("leftHand"));
    let run = Clip::load(&path, Some("run")).unwrap();
    assert_eq!(retarget(&run, fox.skeleton()).unwrap().joints, run.joints);
    let walk = retarget(&Clip::built_in("walk").unwrap(), fox.skeleton()).unwrap();
    assert!(walk.warnings()[0].contains("only the back and the head move"));
}

#[test]
fn meshopt_quantization_and_webp_load() {
    let Some(path) = shared("data/characters/valid/Black_M_1_Casual.glb") else { return };
    let character = with_file(&path, |document| document.character()).unwrap();
    let body = &character.meshes[0];
    let agree = body
        .normals
        .iter()
        .zip(body.smooth_normals(&body.positions))
        .filter(|(own, smooth)| own.dot(*smooth) > 0.8);
    assert!(
        agree.count() * 10 > body.normals.len() * 9,
        "the filtered normals are those of the decoded triangles"
    );
    assert!(body.sections[0].material.texture().unwrap().pixels().is_some() && character.warnings.is_empty());
}

#[test]
fn a_vrma_expression_plays_the_morph_targets_that_a_vrm_binds_to_it() {
    let mut gltf = triangle();
    let input = floats(&mut gltf, "SCALAR", 2, &[0., 1.]);
    let output = floats(&mut gltf, "VEC3", 2, &[0., 0., 0., 1., 0., 0.]);
    gltf["animations"] = json!([{
        "samplers": [{ "input": input, "output": output }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
    }]);
    gltf["extensions"] =
        json!({ "VRMC_vrm_animation": { "expressions": { "preset": { "happy": { "node": 0 } } } } });
    let clip = with_bytes(gltf.to_string().as_bytes(), |document| document.clip(None)).unwrap();

    let mut gltf = triangle();
    (gltf["meshes"][0]["primitives"][0]["targets"], gltf["meshes"][0]["extras"]) =
        (json!([{}, {}]), json!({ "targetNames": ["a", "grin"] }));
    let old = json!({ "presetName": "joy", "binds": [{ "mesh": 0, "index": 1, "weight": 50 }] });
    let new = json!({ "morphTargetBinds": [{ "node": 0, "index": 1, "weight": 0.5 }] });
    for extensions in [
        json!({ "VRM": { "meta": { "title": "Kite", "author": "us" }, "blendShapeMaster": { "blendShapeGroups": [old] } } }),
        json!({ "VRMC_vrm": { "meta": { "name": "Kite", "authors": ["us"] }, "expressions": { "preset": { "happy": new } } } }),
    ] {
        gltf["extensions"] = extensions;
        let character = character_of(&gltf).unwrap();
        let played = clip.clone().with_expressions(&character.expressions);
        assert_eq!(played.morphs.iter().find(|(name, _)| name == "grin").unwrap().1.sample(0.5), 0.25);
        assert_eq!(character.credit.as_deref(), Some("Kite by us"));
    }
}
