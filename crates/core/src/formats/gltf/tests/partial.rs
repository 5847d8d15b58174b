//! Bodies that lack limbs, and guesses that are in doubt.

use glam::Quat;
use serde_json::json;

use super::edited::{Edited, MAN, gap, performance, played, skinned};
use crate::contact::Correction;
use crate::rig::{Role, Side};
use crate::{Character, Clip};

const HALF: &str = "cases/skeletons/half.glb";

fn has_limb(character: &Character, limb: fn(Side) -> [Role; 3]) -> bool {
    Side::BOTH
        .into_iter()
        .flat_map(|side| limb(side).into_iter().take(2))
        .any(|role| character.skeleton().role(role).is_some())
}

/// The man, with his legs' skin on his pelvis and their joints gone.
fn legless() -> Option<Edited> {
    let mut file = Edited::open(MAN)?;
    let (pelvis, legs) = (file.find("pelvis"), file.find("ball_leaf_l")..=file.find("thigh_r"));
    for joint in file.json["skins"][0]["joints"].as_array_mut().unwrap() {
        if legs.contains(&(joint.as_u64().unwrap() as usize)) {
            *joint = json!(pelvis);
        }
    }
    Some(file)
}

#[test]
fn a_trunk_with_floating_hands_is_upright_and_uncorrected_with_a_warning() {
    let Some(file) = Edited::open(HALF) else { return };
    let character = file.character();
    assert!(!has_limb(&character, Role::arm) && !has_limb(&character, Role::leg));
    let [warning] = character.warnings() else { panic!("{:?}", character.warnings()) };
    assert!(warning.contains("plays uncorrected") && warning.contains("leftUpperLeg"), "{warning}");
    let rest = &character.data().meshes[0].positions;
    assert!(rest.iter().all(|at| (0.8..1.9).contains(&at.y)));
    for body in ["neutral", "sumo"] {
        let playing = performance(
            &character,
            body,
            &Clip::built_in("walk").unwrap().excerpt(0.0, 0.1).unwrap(),
            Correction::Full,
        );
        let off = gap(&skinned(&playing, 0.0)[0], rest);
        assert!(off < 0.3, "{body}: {off}");
    }
    // In centimetres, and facing away.
    let mut other = file.clone();
    other.node("Armature")["scale"] = json!([100, 100, 100]);
    other.node("Armature")["rotation"] = json!(Quat::from_rotation_y(std::f32::consts::PI).to_array());
    assert!(gap(&other.character().data().meshes[0].positions, rest) < 1e-3);
}

#[test]
fn without_names_too_no_finger_is_a_limb_and_no_arm_a_leg() {
    let (Some(half), Some(robot)) = (Edited::open(HALF), legless()) else { return };
    for mut file in [half, robot] {
        let rest = file.character().data().meshes[0].positions.clone();
        file.scramble();
        let character = file.character();
        assert!(!has_limb(&character, Role::leg) && character.warnings()[0].contains("plays uncorrected"));
        assert!(gap(&character.data().meshes[0].positions, &rest) < 1e-4);
    }
}

#[test]
fn a_robot_without_legs_hovers_and_waves() {
    let (Some(man), Some(robot)) = (Edited::open(MAN), legless()) else { return };
    let (man, robot, wave) = (man.character(), robot.character(), Clip::built_in("wave").unwrap());
    assert!(has_limb(&robot, Role::arm) && !has_limb(&robot, Role::leg));
    let hand = |character: &Character| {
        let playing = performance(character, "neutral", &wave, Correction::Off).1;
        let model = playing.player().at(1.0).model().to_vec();
        let [hand, hips] =
            ["rightHand", "hips"].map(|name| model[character.joint(name).unwrap().index()].translation);
        assert!((0.85..1.0).contains(&hips.y));
        hand - hips
    };
    assert!(hand(&robot).distance(hand(&man)) < 0.05, "{} {}", hand(&robot), hand(&man));
    assert!(played(&robot, &wave, 1.0)[0].iter().all(|at| at.is_finite()));
}

#[test]
fn names_for_the_wrong_side_are_doubted_until_the_user_says_where_the_front_is() {
    let Some(mut file) = Edited::open(MAN) else { return };
    for node in file.list("nodes") {
        let name = node["name"].as_str().unwrap();
        let swapped = [("_l", "_r"), ("_r", "_l")]
            .iter()
            .find_map(|(old, new)| Some(name.strip_suffix(old)?.to_owned() + new));
        node["name"] = json!(swapped.unwrap_or(name.to_owned()));
    }
    assert!(file.character().warnings()[0].contains("the toes point backward"));
    let told = file.with_notes("forward = '+Z'", |path| Character::load(path)).unwrap();
    let toes = |role: fn(Side) -> Role| told.skeleton().role_position(role(Side::Left)).unwrap();
    assert!(
        told.warnings().is_empty() && toes(Role::Toes).z > toes(Role::Foot).z && toes(Role::Foot).x > 0.0
    );
}

#[test]
fn a_joint_that_a_file_gives_two_roles_keeps_the_one_that_is_required() {
    let Some(mut file) = Edited::open("cases/skeletons/aim.vrm") else { return };
    let bones = &mut file.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"];
    bones["neck"] = bones["head"].clone();
    let character = file.character();
    assert!(character.humanoid().is_some() && character.skeleton().role(Role::Neck).is_none());
}

#[test]
fn no_real_character_is_doubted_or_taken_for_several() {
    let Some(folder) = akimbo_testing::shared("data/characters") else { return };
    for name in super::rigs::WHOLE.into_iter().chain(super::rigs::PARTIAL) {
        let character = Character::load(folder.join(name)).unwrap();
        assert!(character.warnings().iter().all(|warning| !warning.contains("character file")), "{name}");
        assert_eq!(character.data().origin.parents, [], "{name}");
        let lowest = character
            .data()
            .meshes
            .iter()
            .flat_map(|mesh| &mesh.positions)
            .map(|at| at.y)
            .fold(f32::MAX, f32::min);
        assert!(lowest.abs() < 0.012 || name.contains("VRMC"), "{name}: {lowest}");
    }
}
