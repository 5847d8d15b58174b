//! One motion, saved in every way that an exporter might: each must play as the others do.

use std::path::Path;
use std::sync::Arc;

use akimbo_testing::shared;
use base64::Engine;
use glam::{Affine3A, Quat, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use super::{MOST_APART, furthest_apart};
use crate::formats::gltf::Document;
use crate::motion::retarget;
use crate::rig::{Role, Side, Transform};
use crate::{Character, Clip};

#[derive(Debug, Clone, Copy)]
enum Rest {
    Own,
    /// As a skeleton is saved without its skin.
    Frame(usize),
    /// Every rotation is zero, as in BVH.
    Zero,
    ArmsLowered,
    Scrambled,
}

#[derive(Debug, Clone, Copy)]
enum Axes {
    Own,
    Any,
    Rolled,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum FirstKey {
    AtZero,
    BeforeZero,
    ReferencePose,
}

#[derive(Debug, Clone, Copy)]
struct Rewrite {
    rest: Rest,
    axes: Axes,
    unit: f32,
    first_key: FirstKey,
}

impl Rewrite {
    fn any(random: &mut Pcg32, frames: usize) -> Self {
        fn pick<T: Copy, const N: usize>(random: &mut Pcg32, all: [T; N]) -> T {
            all[random.random_range(0..N)]
        }
        let frame = Rest::Frame(random.random_range(0..frames));
        Self {
            rest: pick(random, [Rest::Own, frame, frame, Rest::Zero, Rest::ArmsLowered, Rest::Scrambled]),
            axes: pick(random, [Axes::Own, Axes::Any, Axes::Rolled]),
            unit: pick(random, [1.0, 100.0, 39.37, 0.01]),
            first_key: pick(random, [FirstKey::AtZero, FirstKey::BeforeZero, FirstKey::ReferencePose]),
        }
    }

    /// The clip, written as glTF without a skin and read again.
    fn apply(self, clip: &Clip, random: &mut Pcg32) -> Clip {
        let (skeleton, mut times) = (&clip.skeleton, clip.frame_times().to_vec());
        let mut any_turn =
            || Quat::from_scaled_axis(Vec3::from([(); 3].map(|()| random.random_range(-2.0..2.0))));
        let axes: Vec<Quat> = (skeleton.ids())
            .map(|joint| match (self.axes, skeleton.children(joint).next()) {
                (Axes::Any, _) => any_turn(),
                (Axes::Rolled, Some(child)) => {
                    let bone = skeleton.joint(child).rest.translation.normalize_or(Vec3::Y);
                    Quat::from_axis_angle(bone, any_turn().to_scaled_axis().x)
                }
                _ => Quat::IDENTITY,
            })
            .collect();
        let respelled = |pose: &[Transform]| -> Vec<Transform> {
            let turned = |(model, &axes): (Affine3A, &Quat)| {
                let Transform { translation, rotation, .. } = Transform::from_affine(model);
                Affine3A::from_rotation_translation(rotation * axes, translation * self.unit)
            };
            let model: Vec<Affine3A> = skeleton.to_model(pose).into_iter().zip(&axes).map(turned).collect();
            let above =
                |joint| skeleton.parent(joint).map_or(Affine3A::IDENTITY, |parent| model[parent.index()]);
            skeleton
                .ids()
                .map(|joint| Transform::from_affine(above(joint).inverse() * model[joint.index()]))
                .collect()
        };
        let mut keys: Vec<Vec<Transform>> =
            times.iter().map(|&time| respelled(&clip.pose_at(time))).collect();
        let mut own = skeleton.rest_pose();
        for side in Side::BOTH.into_iter().filter(|_| matches!(self.rest, Rest::ArmsLowered)) {
            let arm = skeleton.role(Role::UpperArm(side)).unwrap();
            let forward = skeleton.orientation(arm).inverse() * Vec3::Z;
            own[arm.index()].rotation *= Quat::from_axis_angle(forward, -0.5 * side.sign());
        }
        let own = respelled(&own);
        let rest: Vec<Transform> = match self.rest {
            Rest::Own | Rest::ArmsLowered => own.clone(),
            Rest::Frame(frame) => keys[frame].clone(),
            Rest::Zero => own.iter().map(|&own| Transform { rotation: Quat::IDENTITY, ..own }).collect(),
            Rest::Scrambled => own.iter().map(|&own| Transform { rotation: any_turn(), ..own }).collect(),
        };
        match self.first_key {
            FirstKey::AtZero => {}
            FirstKey::BeforeZero => times.iter_mut().for_each(|time| *time -= 0.75),
            FirstKey::ReferencePose => {
                times.push(clip.duration + times[1]);
                keys.insert(0, respelled(&skeleton.rest_pose()));
            }
        }
        let text = gltf(clip, &rest, &times, &keys).to_string();
        Document::parse(Path::new("a.gltf"), text.as_bytes(), &|_| unreachable!())
            .unwrap()
            .clip(None)
            .unwrap()
    }
}

fn gltf(clip: &Clip, rest: &[Transform], times: &[f32], keys: &[Vec<Transform>]) -> Value {
    let (skeleton, mut numbers, mut accessors) = (&clip.skeleton, Vec::<f32>::new(), Vec::new());
    let mut accessor = |kind: &str, values: Vec<f32>| {
        let (offset, count) = (4 * numbers.len(), times.len());
        accessors.push(json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "type": kind, "count": count}));
        numbers.extend(values);
        accessors.len() - 1
    };
    let (input, mut samplers, mut channels) = (accessor("SCALAR", times.to_vec()), Vec::new(), Vec::new());
    for node in 0..skeleton.len() {
        let places =
            accessor("VEC3", keys.iter().flat_map(|pose| pose[node].translation.to_array()).collect());
        let turns = accessor("VEC4", keys.iter().flat_map(|pose| pose[node].rotation.to_array()).collect());
        for (path, output) in [("translation", places), ("rotation", turns)] {
            channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
            samplers.push(json!({"input": input, "output": output}));
        }
    }
    let nodes = skeleton.ids().zip(rest).map(|(joint, rest)| {
        json!({
            "name": skeleton.joint(joint).name,
            "children": skeleton.children(joint).map(|child| child.0).collect::<Vec<_>>(),
            "translation": rest.translation.to_array(),
            "rotation": rest.rotation.to_array(),
        })
    });
    let bytes: &[u8] = bytemuck::cast_slice(&numbers);
    let uri =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes));
    json!({
        "asset": {"version": "2.0"},
        "nodes": nodes.collect::<Vec<_>>(),
        "animations": [{"samplers": samplers, "channels": channels}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"uri": uri, "byteLength": bytes.len()}],
    })
}

/// The furthest that any rewrite of each clip plays from the clip itself, in metres.
fn worst(clips: &[(&str, Option<&str>)], seed: u64) -> Option<f32> {
    const REWRITES: usize = 8;
    const SECONDS: f32 = 2.0;
    let (data, mut random) = (shared("data")?, Pcg32::seed_from_u64(seed));
    let onto = Arc::clone(Character::built_in("adult").unwrap().skeleton());
    let mut worst = 0.0_f32;
    for &(file, take) in clips {
        let whole = Clip::load(data.join(file), take).unwrap();
        let from = ((whole.duration - SECONDS).max(0.0) / 2.0 * whole.rate).round() / whole.rate;
        let clip = whole.excerpt(from, whole.duration.min(from + SECONDS)).unwrap();
        let played = retarget(&clip, &onto).unwrap();
        let mut own = (0.0, String::new());
        for _ in 0..REWRITES {
            let rewrite = Rewrite::any(&mut random, clip.frame_times().len());
            let twin = rewrite.apply(&clip, &mut random);
            let (apart, role) = furthest_apart(&played, &retarget(&twin, &onto).unwrap());
            assert!(
                (twin.duration - clip.duration).abs() < 1e-3,
                "{file} lasts {} s as {rewrite:?}",
                twin.duration
            );
            if apart > own.0 {
                own = (apart, format!("{role:?}, {rewrite:?}"));
            }
        }
        println!("{} {:.0} mm at {}", clip.name, own.0 * 1e3, own.1);
        worst = worst.max(own.0);
    }
    Some(worst)
}

const LIBRARY: &str = "characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf";

#[test]
fn rest_pose_axes_roll_units_and_first_key_do_not_change_the_result() {
    let clips = [
        ("mocap/cmu/02_03_run.bvh", None),
        ("mocap/cmu/14_31_sit_hands_on_thighs.bvh", None),
        ("mocap/cmu/29_03_teapot.bvh", None),
        ("mocap/legs/13_29_deep_squats.bvh", None),
        ("mocap/exporters/002_genuine_hand_on_hip_chin.bvh", None),
        ("mocap/exporters/daz_113_15_sit_chair_get_up.bvh", None),
        ("characters/rocketbox/f_idle_neutral_01.max.fbx", None),
        (LIBRARY, Some("Jog_Fwd_Loop")),
        (LIBRARY, Some("Sitting_Talking_Loop")),
        (LIBRARY, Some("Punch_Cross")),
        (LIBRARY, Some("Crouch_Fwd_Loop")),
        ("mocap/cmu/135_05_karate_fist_at_hip.bvh", None),
        ("mocap/cmu/14_17_laugh.bvh", None),
        ("mocap/cmu/29_25_monkey_scratch.bvh", None),
        ("mocap/legs/02_06_bend_and_scoop.bvh", None),
        ("mocap/pairs/salsa_02_A.bvh", None),
        ("mocap/exporters/mb_02_01_walk.bvh", None),
        ("mocap/exporters/max_metres_131_01_walk.bvh", None),
        ("mocap/exporters/fair1_dab.bvh", None),
        ("characters/vrm/idle_loop.vrma", None),
        (LIBRARY, Some("Walk_Loop")),
        (LIBRARY, Some("Dance_Loop")),
        (LIBRARY, Some("Sword_Attack")),
        (LIBRARY, Some("Fixing_Kneeling")),
    ];
    assert!(worst(&clips, 1).is_none_or(|worst| worst < MOST_APART));
}

/// Nothing is tuned to these. In two of them the feet never lie flat, which leaves the floor in doubt.
#[test]
fn other_clips_play_nearly_the_same_however_they_are_saved() {
    let clips = [
        ("mocap/cmu/29_19_fish_palms_together.bvh", None),
        ("mocap/cmu/14_04_drink_soda.bvh", None),
        ("mocap/cmu/14_27_sit_high_stool.bvh", None),
        ("mocap/cmu/29_01_walk.bvh", None),
        ("mocap/cmu/29_04_story_gestures.bvh", None),
        ("mocap/legs/49_15_knees_together.bvh", None),
        ("mocap/legs/14_28_stool_heels_tucked.bvh", None),
        ("mocap/pairs/salsa_05_A.bvh", None),
        ("characters/kenney_fbx/idle.fbx", Some("Idle")),
        ("characters/kaykit/Rogue.glb", Some("Cheer")),
        (LIBRARY, Some("Death01")),
        (LIBRARY, Some("Roll")),
        (LIBRARY, Some("Driving_Loop")),
        (LIBRARY, Some("Jump_Land")),
        (LIBRARY, Some("Spell_Simple_Shoot")),
        (LIBRARY, Some("PickUp_Table")),
        (LIBRARY, Some("Walk_Formal_Loop")),
    ];
    assert!(worst(&clips, 4).is_none_or(|worst| worst < 2.0 * MOST_APART));
}
