//! Characters that rest over the floor or under it.

use glam::{Quat, Vec3};
use serde_json::json;

use super::edited::{ACTOR, Edited, MAN, baked, gap, last_pose, performance, played};
use crate::contact::Correction;
use crate::{Character, Clip};

fn lowest(character: &Character) -> f32 {
    character.data().meshes[0].positions.iter().map(|at| at.y).fold(f32::MAX, f32::min)
}

fn assert_walks_like(character: &Character, man: &Character, case: &str) {
    let walk = Clip::built_in("walk").unwrap();
    let gap = gap(&played(character, &walk, 0.4)[0], &played(man, &walk, 0.4)[0]);
    assert!(
        lowest(character).abs() < 0.002 && gap < 0.002,
        "{case}: {} m up, {gap} m off",
        lowest(character)
    );
}

#[test]
fn one_that_rests_11_cm_up_walks_on_the_floor_and_is_baked_there() {
    let (Some(man), Some(raised)) = (Edited::open(MAN), Edited::open("cases/off-floor/up0.11.glb")) else {
        return;
    };
    let (man, raised) = (man.character(), raised.character());
    assert_walks_like(&raised, &man, "shared");
    // Its rig's clips from another file, which stand on the floor.
    let clip = Edited::open(ACTOR).unwrap().take(None);
    assert!(gap(&played(&raised, &clip, 0.5)[0], &played(&man, &clip, 0.5)[0]) < 1e-4);
    let toes = |one| {
        last_pose(&baked(&performance(one, "neutral", &clip, Correction::Off)), "ball_l")[0].translation
    };
    assert!(toes(&raised).distance(toes(&man)) < 1e-4);
}

#[test]
fn any_height_in_any_unit_and_on_any_node_is_taken_away() {
    let Some(plain) = Edited::open(MAN) else { return };
    let man = plain.character();
    for height in [-0.9, -0.2, -0.04, 0.02, 0.26, 3.0] {
        for (node, scale, turn) in [("Armature", 1.0, 0.0), ("root", 1.0, 0.0), ("Armature", 100.0, 90_f32)] {
            let (mut file, turn) = (plain.clone(), Quat::from_rotation_x(turn.to_radians()));
            (file.node("Armature")["scale"], file.node("Armature")["rotation"]) =
                (json!([scale, scale, scale]), json!(turn.to_array()));
            file.node(node)["translation"] = json!((turn * Vec3::Y * height * scale).to_array());
            assert_walks_like(&file.character(), &man, &format!("{node} at {height} by {scale}"));
        }
    }
}

#[test]
fn a_body_that_floats_over_its_root_comes_down_and_leaves_the_root_on_the_floor() {
    let Some(mut file) = Edited::open(MAN) else { return };
    let man = file.character();
    // The root's Z is up.
    let height = &mut file.node("pelvis")["translation"][2];
    *height = json!(height.as_f64().unwrap() + 0.08);
    let root = file.find("root");
    let spare = file.add(json!({ "name": "spare" }), Some(root));
    let pelvis = file.find("pelvis");
    // The skin's topmost joint is what tells where the mesh stands.
    file.json["skins"][0]["joints"][0] = json!(spare);
    file.hang(spare, Some(pelvis));
    let character = file.character();
    assert_walks_like(&character, &man, "hips");
    assert_eq!(character.skeleton().position(character.joint("root").unwrap()), Vec3::ZERO);
}

/// Hangs from a joint a triangle whose lowest corner is at `tip`.
fn hang_triangle(file: &mut Edited, joint: &str, tip: Vec3) {
    let skeleton = file.character().skeleton().clone();
    let into = skeleton.rest_model()[skeleton.find(joint).unwrap().index()].inverse();
    let corners = [Vec3::ZERO, Vec3::new(0.05, 0.1, 0.0), Vec3::new(0.0, 0.1, 0.05)]
        .map(|at| into.transform_point3(tip + at));
    let positions = file.floats("VEC3", 3, bytemuck::cast_slice(&corners));
    let ends = [Vec3::min, Vec3::max].map(|end| corners.into_iter().reduce(end).unwrap().to_array());
    (file.json["accessors"][positions]["min"], file.json["accessors"][positions]["max"]) =
        (json!(ends[0]), json!(ends[1]));
    let mesh = file.list("meshes").len();
    file.list("meshes").push(json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
    file.add(json!({ "name": "extra", "mesh": mesh }), Some(file.find(joint)));
}

#[test]
fn it_stands_on_its_platform_shoes_and_not_on_its_sword() {
    let Some(plain) = Edited::open(MAN) else { return };
    for height in [0.0, 0.1, 0.15] {
        let (mut shod, mut armed) = (plain.clone(), plain.clone());
        hang_triangle(&mut shod, "foot_l", Vec3::new(0.1, -0.1, 0.0));
        hang_triangle(&mut armed, "hand_r", Vec3::new(-0.8, -0.4, 0.0));
        for (mut file, feet) in [(shod, 0.1), (armed, 0.0)] {
            file.node("Armature")["translation"] = json!([0.0, height, 0.0]);
            let found = lowest(&file.character());
            assert!((found - feet).abs() < 0.002, "at {height}: {found}, not {feet}");
        }
    }
}

#[test]
fn its_own_takes_end_on_the_floor_whether_they_were_keyed_there_or_in_the_air() {
    let Some(mut plain) = Edited::open(ACTOR) else { return };
    plain.list("animations").truncate(1);
    let wanted = played(&plain.character(), &plain.take(None), 0.5);
    let mut raised = plain.clone();
    raised.node("Armature")["translation"] = json!([0.0, 0.11, 0.0]);
    let mut grounded = raised.clone();
    let (input, output) = (grounded.floats("SCALAR", 1, &[0.0]), grounded.floats("VEC3", 1, &[0.0; 3]));
    let target = json!({ "node": grounded.find("Armature"), "path": "translation" });
    let take = &mut grounded.json["animations"][0];
    let sampler = take["samplers"].as_array().unwrap().len();
    take["samplers"].as_array_mut().unwrap().push(json!({ "input": input, "output": output }));
    take["channels"].as_array_mut().unwrap().push(json!({ "sampler": sampler, "target": target }));
    for file in [raised, grounded] {
        assert!(gap(&played(&file.character(), &file.take(None), 0.5)[0], &wanted[0]) < 1e-4);
    }
}

#[test]
fn a_slots_file_gives_positions_as_the_character_s_file_has_the_body() {
    let (Some(man), Some(raised)) = (Edited::open(MAN), Edited::open("cases/off-floor/up0.11.glb")) else {
        return;
    };
    let [level, raised] = [(man, 0.85), (raised, 0.96)].map(|(file, height)| {
        let text = format!("format = 1\n[slots]\nholster = {{ position = [-0.17, {height}, 0.0] }}");
        let character = crate::formats::slots::apply(&text, &file.character()).unwrap();
        let stored = character.slot_edits().raised(-character.data().lift);
        assert!(crate::formats::slots::rewrite(None, &stored).unwrap().contains(&format!(" {height},")));
        character.slots().last().unwrap().on_skin(character.neutral_points()).0
    });
    assert!(level.distance(raised) < 0.002, "{level} {raised}");
}
