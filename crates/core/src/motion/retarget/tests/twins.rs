//! Files from bug reports, each beside a twin that holds the same motion.

use std::sync::Arc;

use akimbo_testing::shared;
use glam::Vec3;

use super::{MOST_APART, furthest_apart};
use crate::motion::retarget;
use crate::rig::{Role, Side, Skeleton};
use crate::{Character, Clip};

fn load(case: &str) -> Option<Clip> {
    Some(Clip::load(shared(&format!("cases/{case}"))?, None).unwrap())
}

/// The cast's adult, the rig that the cases' glTF and FBX files were made on, and a third.
fn rigs() -> Option<[Arc<Skeleton>; 3]> {
    let others = [
        shared("data/characters/mesh2motion/human-male.glb")?,
        shared("data/characters/valid/Black_M_1_Casual.glb")?,
    ];
    let [own, other] = others.map(|path| Character::load(path).unwrap());
    Some(
        [Character::built_in("adult").unwrap(), own, other].map(|character| Arc::clone(character.skeleton())),
    )
}

fn assert_twins(odd: &Clip, usual: &Clip) {
    let apart = rigs().into_iter().flatten().map(|rig| {
        let [odd, usual] = [odd, usual].map(|clip| retarget(clip, &rig).unwrap());
        furthest_apart(&odd, &usual)
    });
    let apart: Vec<(f32, Role)> = apart.collect();
    println!("{}: {apart:.3?}", odd.name);
    assert!(apart.iter().all(|&(metres, _)| metres < MOST_APART), "{apart:?}");
}

fn assert_files_are_twins(odd: &str, usual: &str) {
    if let Some((odd, usual)) = load(odd).zip(load(usual)) {
        assert_eq!(odd.duration, usual.duration);
        assert_twins(&odd, &usual);
    }
}

fn at(clip: &Clip, role: Role, time: f32) -> Vec3 {
    clip.skeleton.to_model(&clip.pose_at(time))[clip.skeleton.role(role).unwrap().index()].translation.into()
}

#[test]
fn a_skeleton_saved_in_mid_stride_runs_as_it_does_with_its_skin() {
    assert_files_are_twins("mid-stride/run-noskin.glb", "mid-stride/run-skin.glb");
}

#[test]
#[cfg(feature = "fbx")]
fn an_armature_exported_alone_runs_as_it_does_with_its_mesh() {
    assert_files_are_twins("mid-stride/run-armature.fbx", "mid-stride/run-mesh.fbx");
}

#[test]
fn arms_that_point_up_at_zero_rotation_play_the_same() {
    assert_files_are_twins("bone-axis/bone-axis.bvh", "bone-axis/normal.bvh");
}

#[test]
fn a_flat_rest_pose_sits_the_same() {
    assert_files_are_twins("flat-rest/sit-flat.bvh", "flat-rest/sit-normal.bvh");
}

#[test]
fn collarbones_rolled_about_their_length_play_the_same() {
    assert_files_are_twins("rolled-collarbone/rolled.bvh", "rolled-collarbone/normal.bvh");
}

#[test]
fn keys_before_zero_and_a_t_pose_first_are_mended_with_a_warning() {
    let Some(zero) = load("first-key/zero.glb") else { return };
    // Blender puts its first frame one frame after 0.
    let zero = zero.excerpt(zero.rate.recip(), zero.duration).unwrap();
    assert_eq!(zero.warnings(), [""; 0]);
    for (name, warning) in
        [("negative", "0.46 s before 0"), ("tfirst", "the first frame is a reference pose")]
    {
        let clip = load(&format!("first-key/{name}.glb")).unwrap();
        assert!((clip.duration - zero.duration).abs() < 1e-4, "{name} lasts {}", clip.duration);
        assert!(matches!(clip.warnings(), [only] if only.contains(warning)), "{:?}", clip.warnings());
        assert_twins(&clip, &zero);
    }
}

#[test]
fn a_pelvis_under_the_hips_turns_the_legs_and_not_the_back() {
    let Some((clip, rigs)) = load("pelvis/cc-twist.glb").zip(rigs()) else { return };
    for played in rigs.map(|rig| retarget(&clip, &rig).unwrap()) {
        let turn = |[from, to]: [Role; 2]| {
            let line = |time| (at(&played, to, time) - at(&played, from, time)).with_y(0.0);
            line(0.0).angle_between(line(clip.duration)).to_degrees()
        };
        let foot = [Role::Foot(Side::Left), Role::Toes(Side::Left)];
        let turns = [Side::BOTH.map(Role::UpperLeg), foot, Side::BOTH.map(Role::UpperArm)].map(turn);
        assert!(
            (turns[0] - 40.0).abs() < 2.0 && (turns[1] - 40.0).abs() < 5.0 && turns[2] < 2.0,
            "{turns:?}"
        );
    }
}

#[test]
fn travel_that_is_keyed_on_the_root_stays_on_it() {
    let Some((clip, rigs)) = load("root-motion/on-root.glb").zip(rigs()) else { return };
    for played in rigs[..2].iter().map(|rig| retarget(&clip, rig).unwrap()) {
        let root = played.skeleton.find("root").unwrap();
        let [start, end] = [0.0, clip.duration].map(|time| {
            let root = Vec3::from(played.skeleton.to_model(&played.pose_at(time))[root.index()].translation);
            [root, at(&played, Role::Hips, time) - root]
        });
        assert!((2.7..3.3).contains(&(end[0] - start[0]).z) && end[0].y.abs() < 1e-4, "{start:?} {end:?}");
        assert!(end[1].distance(start[1]) < 0.03, "{start:?} {end:?}");
    }
}
