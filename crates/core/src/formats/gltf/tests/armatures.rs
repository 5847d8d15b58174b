//! Files with several armatures: clothes that bring their own, and other people.

use glam::{Quat, Vec3};
use serde_json::json;

use super::edited::{Edited, MAN, assert_checked_alike, baked, gap, last_pose, performance, played, skinned};
use crate::contact::Correction;
use crate::rig::{Role, Side};
use crate::{Character, Clip};

const NODES: usize = 68;

fn same(name: &str, _: usize) -> String {
    name.to_owned()
}

fn wave() -> Clip {
    Clip::built_in("wave").unwrap()
}

fn hips_x(skeleton: &crate::rig::Skeleton) -> f32 {
    skeleton.role_position(Role::Hips).unwrap().x
}

#[test]
fn a_shirt_on_its_own_armature_follows_a_corrected_body_and_its_bake() {
    let Some(file) = Edited::open("cases/skeletons/shirt.glb") else { return };
    let character = file.character();
    assert_eq!(character.warnings(), [""; 0]);
    let clip = Clip::built_in("hands-on-hips").unwrap().excerpt(0.0, 2.0).unwrap();
    let playing = performance(&character, "sumo", &clip, Correction::Full);
    let [body, shirt] = &skinned(&playing, 2.0)[..] else { panic!() };
    for cloth in shirt {
        assert!(body.iter().any(|skin| skin.distance(*cloth) < 0.06), "{cloth}");
    }
    let bake = baked(&playing);
    for name in ["pelvis", "upperarm_l", "hand_r"] {
        let [own, copy] = last_pose(&bake, name)[..] else { panic!("{name}") };
        assert!(own.abs_diff_eq(copy, 1e-3), "{name}");
    }
    // The bake is a character like any other.
    let again = bake.character();
    let [body, shirt] = &played(&again, &wave(), 1.0)[..] else { panic!() };
    assert!(shirt.iter().all(|cloth| body.iter().any(|skin| skin.distance(*cloth) < 0.06)));
}

#[test]
fn a_copy_follows_whatever_its_names_its_unit_and_its_place_in_the_tree() {
    let Some(plain) = Edited::open(MAN) else { return };
    let wanted = played(&plain.character(), &wave(), 1.0).remove(0);
    let names: [fn(&str, usize) -> String; 5] = [
        same,
        |name, _| format!("{name}.001"),
        |name, _| format!("coat:{}", name.to_uppercase()),
        |name, _| format!("Coat_{name}"),
        |_, index| format!("b{index}x"),
    ];
    for (case, rename) in names.into_iter().enumerate() {
        for parent in [None, Some("Armature"), Some("root")] {
            let mut file = plain.clone();
            let top = file.duplicate(NODES, rename) + file.find("Armature");
            if parent == Some("root") {
                file.json["nodes"][top]["rotation"] =
                    json!(Quat::from_rotation_x(90_f32.to_radians()).to_array());
            }
            file.hang(top, parent.map(|name| file.find(name)));
            if case % 2 == 1 {
                let world = file.add(json!({ "name": "world", "scale": [100, 100, 100] }), None);
                file.roots()
                    .clone()
                    .iter()
                    .map(|root| root.as_u64().unwrap() as usize)
                    .filter(|&root| root != world)
                    .for_each(|root| file.hang(root, Some(world)));
            }
            let character = file.character();
            let meshes = played(&character, &wave(), 1.0);
            let gaps: Vec<f32> = meshes.iter().map(|mesh| gap(mesh, &wanted)).collect();
            assert!(
                gaps.len() == 2 && gaps.iter().all(|&gap| gap < 0.003),
                "{case} under {parent:?}: {gaps:?}"
            );
            assert_eq!(character.warnings(), [""; 0]);
        }
    }
}

#[test]
fn the_body_leads_though_the_shirt_comes_first_or_has_fewer_joints() {
    let Some(plain) = Edited::open("cases/skeletons/shirt.glb") else { return };
    let wanted = played(&plain.character(), &wave(), 1.0);
    let mut swapped = plain.clone();
    (swapped.node("Mannequin")["mesh"], swapped.node("Shirt")["mesh"]) = (json!(1), json!(0));
    swapped.list("nodes")[..NODES]
        .iter_mut()
        .for_each(|node| node["name"] = json!(format!("{}.001", node["name"].as_str().unwrap())));
    let character = swapped.character();
    assert_eq!(character.skeleton().joint(character.joint("hips").unwrap()).name, "pelvis");
    assert!(gap(&played(&character, &wave(), 1.0)[0], &wanted[1]) < 1e-3);

    // With the copy's legs and fingers gone, its skin lists its root in their place.
    let mut short = plain.clone();
    let root = json!(short.find("root") + NODES);
    let is_kept = |name: &str| {
        ["root", "pelvis", "spine", "neck", "clavicle", "arm"].iter().any(|part| name.contains(part))
    };
    for joint in short.json["skins"][1]["joints"].as_array_mut().unwrap() {
        if !is_kept(plain.json["nodes"][joint.as_u64().unwrap() as usize]["name"].as_str().unwrap()) {
            *joint = root.clone();
        }
    }
    let character = short.character();
    let posed =
        performance(&character, "neutral", &wave(), Correction::Off).1.player().at(1.0).model().to_vec();
    let elbows = character.joint_names().zip(posed).filter(|(name, _)| *name == "lowerarm_r");
    let [(_, own), (_, copy)] = elbows.collect::<Vec<_>>()[..] else { panic!() };
    assert!(own.abs_diff_eq(copy, 1e-4) && character.humanoid().is_some());
}

#[test]
fn a_copy_follows_the_files_own_take_whether_or_not_it_is_keyed_too() {
    let Some(mut plain) = Edited::open(MAN) else { return };
    let (arm, turn) = (plain.find("upperarm_l"), Quat::from_rotation_z(1.0));
    plain.duplicate(NODES, same);
    for turns in [&[(arm, turn)][..], &[(arm, turn), (arm + NODES, turn)], &[(arm + NODES, turn)]] {
        let mut file = plain.clone();
        file.add_take(turns);
        let [start, end] = [0.0, 1.0].map(|time| played(&file.character(), &file.take(None), time));
        assert!(gap(&start[0], &end[0]) > 0.3 && gap(&end[0], &end[1]) < 1e-4, "{turns:?}");
    }
}

#[test]
fn one_of_two_people_plays_and_the_warning_tells_how_to_choose_the_other() {
    let (Some(man), Some(file)) = (Edited::open(MAN), Edited::open("cases/skeletons/two.glb")) else {
        return;
    };
    let (man, first) = (man.character(), file.character());
    let [warning] = first.warnings() else { panic!("{:?}", first.warnings()) };
    assert!(warning.contains("2 people (Armature, Armature2), and only `Armature` plays"), "{warning}");
    let advice = warning.split('`').find(|words| words.starts_with("person")).unwrap();
    let second = file.with_notes(advice, |path| Character::load(path)).unwrap();
    assert!(
        second.warnings().is_empty()
            && hips_x(first.skeleton()).abs() < 0.01
            && hips_x(second.skeleton()) > 1.1
    );
    for character in [&first, &second] {
        let [mesh] = &played(character, &wave(), 1.0)[..] else { panic!() };
        assert!(gap(mesh, &played(&man, &wave(), 1.0)[0]) < 1e-3);
    }
    // Rounding steers the solver by a millimetre, so the man stands where the second does.
    let mut beside = Edited::open(MAN).unwrap();
    beside.node("Armature")["translation"] =
        file.json["nodes"][file.find("Armature2")]["translation"].clone();
    assert_checked_alike(&beside.character(), &second);
    // A bake has both, and the one that played in it plays again.
    let bake = baked(&performance(&second, "pear", &wave(), Correction::Off));
    assert_eq!(
        bake.json["nodes"].as_array().unwrap().iter().filter(|node| node["skin"].is_number()).count(),
        2
    );
    assert!(hips_x(bake.character().skeleton()) > 1.1);
    let other = bake.with_notes("person = 'Armature'", |path| Character::load(path)).unwrap();
    assert!(gap(&other.data().meshes[0].positions, &man.data().meshes[0].positions) < 1e-4);
    let error = file.with_notes("person = 'Armatur2'", |path| Character::load(path)).unwrap_err().to_string();
    assert!(error.contains("a.character.toml: unknown person") && error.contains("`Armature2`?"), "{error}");
}

#[test]
fn any_of_three_people_can_be_chosen_in_a_group_with_one_name_or_with_no_names() {
    let Some(mut file) = Edited::open(MAN) else { return };
    let armature = file.find("Armature");
    let tops = [(-1.0, 0.6), (2.0, 1.0)].map(|(x, scale)| {
        let top = armature + file.duplicate(NODES, same);
        let node = &mut file.json["nodes"][top];
        (node["translation"], node["scale"]) = (json!([x, 0, 0]), json!([scale, scale, scale]));
        top
    });
    // The last wears a coat.
    let coat = armature + file.duplicate(NODES, same);
    file.json["nodes"][coat]["translation"] = json!([2, 0, 0]);
    let group = file.add(json!({ "name": "group" }), None);
    tops.iter().for_each(|&top| file.hang(top, Some(group)));
    assert!(file.character().warnings()[0].contains("3 people (Armature, Armature.2, Armature.3)"));
    let mut nameless = file.clone();
    nameless.scramble();
    let people =
        [("Armature", armature, 0.0, 1), ("Armature.2", tops[0], -1.0, 1), ("Armature.3", tops[1], 2.0, 2)];
    for (name, top, x, meshes) in people {
        for (file, name) in [(&file, name.to_owned()), (&nameless, format!("j{top}x"))] {
            let character =
                file.with_notes(&format!("person = '{name}'"), |path| Character::load(path)).unwrap();
            assert!(
                (hips_x(character.skeleton()) - x).abs() < 0.01 && character.humanoid().is_some(),
                "{name}"
            );
            assert_eq!(character.data().meshes.len(), meshes, "{name}");
        }
    }
}

#[test]
fn two_actors_who_rest_in_one_place_are_told_apart_by_their_motion_with_or_without_meshes() {
    let Some(mut file) = Edited::open(MAN) else { return };
    let spine = file.find("spine_01");
    file.duplicate(NODES, |name, _| format!("partner:{name}"));
    file.add_take(&[(spine, Quat::from_rotation_z(0.8)), (spine + NODES, Quat::from_rotation_z(-0.8))]);
    let mut bare = file.clone();
    for key in ["mesh", "skin"] {
        bare.list("nodes").iter_mut().for_each(|node| drop(node.as_object_mut().unwrap().remove(key)));
    }
    bare.list("skins").clear();
    let adult = Character::built_in("adult").unwrap();
    let lean = |clip: &Clip| {
        let playing = performance(&adult, "neutral", clip, Correction::Off).1;
        let head: Vec3 =
            playing.player().at(1.0).model()[adult.joint("head").unwrap().index()].translation.into();
        head.x
    };
    for file in [file, bare] {
        let first = file.take(None);
        assert!(first.warnings()[0].contains("`person = \"partner:Armature\"`"), "{:?}", first.warnings());
        let second = file.with_notes("person = 'partner:Armature'", |path| Clip::load(path, None)).unwrap();
        assert!(second.warnings().is_empty() && second.skeleton.role(Role::Hand(Side::Left)).is_some());
        assert!(lean(&first).abs() > 0.25 && (lean(&first) + lean(&second)).abs() < 0.02);
    }
}

#[test]
fn the_person_whom_the_take_moves_plays_unless_another_is_chosen() {
    let Some(mut file) = Edited::open("cases/skeletons/two.glb") else { return };
    file.add_take(&[(file.find("spine_01") + NODES, Quat::from_rotation_z(0.8))]);
    assert!(hips_x(file.character().skeleton()) > 1.1 && hips_x(&file.take(None).skeleton) > 1.1);
}

#[test]
fn a_person_without_a_mesh_gives_way_to_one_with_and_is_no_character() {
    let Some(mut file) = Edited::open("cases/skeletons/two.glb") else { return };
    file.node("Mannequin").as_object_mut().unwrap().retain(|key, _| key == "name");
    assert!(hips_x(file.character().skeleton()) > 1.1);
    let error = file.with_notes("person = 'Armature'", |path| Character::load(path)).unwrap_err();
    assert_eq!(error.cause(), "the person who plays has no mesh");
}
