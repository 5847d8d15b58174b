//! The sidecar's reader, and the built-in cast as it comes through it.

use std::collections::BTreeMap;

use glam::Vec3;

use super::*;
use crate::body::{Body, Character, ShapedMesh};
use crate::contact;

fn home(path: &str) -> PathBuf {
    akimbo_testing::root(path)
}

fn cast(name: &str) -> Character {
    let path = beside(&home(&format!("assets/cast/{name}.glb")));
    contact::character(load(&path, Arc::new(file::read), &Default::default()).unwrap()).unwrap()
}

fn skin(character: &Character, shape: &Shape) -> ShapedMesh {
    Body::new(character, shape).unwrap().meshes().swap_remove(0)
}

fn triangles(mesh: &ShapedMesh) -> Vec<[u32; 3]> {
    mesh.sections.iter().flat_map(|section| section.triangles.clone()).collect()
}

fn volume(mesh: &ShapedMesh) -> f32 {
    let cone = |corners: [u32; 3]| {
        let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
        a.dot(b.cross(c)) / 6.0
    };
    triangles(mesh).into_iter().map(cone).sum()
}

/// The fault in a sidecar for the adult that goes on with `text`.
fn fault(text: &str) -> String {
    let text = format!("format = 1\nmodel = \"adult.glb\"\n{text}");
    let read = move |path: &Path| match file::extension(path).as_str() {
        "toml" => Ok(text.clone().into_bytes()),
        _ => file::read(path),
    };
    load(&home("assets/cast/a.character.toml"), Arc::new(read), &Default::default())
        .err()
        .unwrap()
        .to_string()
}

#[test]
fn a_sidecar_of_format_1_still_loads() {
    let data =
        load(&home("tests/formats/1.character.toml"), Arc::new(file::read), &Default::default()).unwrap();
    let character = contact::character(data).unwrap();
    assert_eq!(character.slider_names().collect::<Vec<_>>(), ["weight", "height"]);
    assert!(character.morph_names().any(|name| name == "blink"));
    assert!(character.morph_names().all(|name| name != "weight+"));
    assert_eq!(character.preset("stout").unwrap().colors["skin"], [0xc0, 0x80, 0x60]);
    assert!(character.random_shape(1).sliders["height"].abs() >= 0.5);
}

#[test]
fn each_fault_is_named() {
    let height = "sliders = [{ name = \"height\" }]\n";
    for (text, expected) in [
        ("sliders = [{ name = \"hieght\" }]", "did you mean `height`?"),
        ("sliders = [{ name = \"height\" }, { name = \"height\" }]", "listed twice"),
        ("sliders = [{ name = \"height\", range = [1, nan] }]", "a range that holds 0"),
        ("joint_markers = \"bones\"", "unknown mesh `bones`"),
        ("levels = [\"none.glb\"]", "none.glb: there is no such file"),
        ("slider = []", "line 3"),
        ("always_worn = [\"cape\"]", "unknown garment `cape`"),
        ("sliders = [{ name = \"height\", gains.blnk = [0, 1] }]", "did you mean `blink`?"),
        (&format!("{height}presets.a.sliders.height = 2"), "preset `a`: slider `height` is 2"),
        ("presets.a.wear = [\"cape\"]", "unknown garment `cape`"),
        (
            &format!("{height}random.one_of.a.b.sliders.height = [0, 3]"),
            "table `random`: slider `height` is 3",
        ),
        (&format!("{height}random.spread.nose = 1"), "unknown group `nose`"),
    ] {
        assert!(fault(text).contains(expected), "{}", fault(text));
    }
}

#[test]
fn every_level_of_the_skin_is_one_closed_surface_of_the_same_bulk() {
    let adult = cast("adult");
    let sumo = adult.preset("sumo").unwrap();
    let full = skin(&adult, &sumo);
    for (detail, expected) in [(0, 10_000..20_000), (1, 4000..6000), (2, 1000..2500)] {
        let mesh = skin(&adult, &Shape { detail, ..sumo.clone() });
        let faces = triangles(&mesh);
        assert!(expected.contains(&faces.len()), "{}", faces.len());
        let mut edges = BTreeMap::new();
        for edge in faces.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
            *edges.entry(edge).or_insert(0) += 1;
        }
        assert!(edges.iter().all(|(&(a, b), &uses)| uses == 1 && edges.contains_key(&(b, a))));
        let vertices: std::collections::BTreeSet<_> = faces.iter().flatten().collect();
        assert_eq!(vertices.len() + faces.len() - edges.len() / 2, 2, "Euler's number of a sphere");
        assert!((volume(&mesh) / volume(&full) - 1.0).abs() < 0.08);
    }
}

#[test]
fn both_ends_of_every_slider_show() {
    let adult = cast("adult");
    let neutral = Body::new(&adult, &Shape::default()).unwrap().meshes();
    assert!(adult.slider_names().len() >= 30);
    for (name, value) in adult.slider_names().flat_map(|name| [(name, -1.0), (name, 1.0)]) {
        let meshes = Body::new(&adult, &Shape::default().with_slider(name, value)).unwrap().meshes();
        let mut pairs =
            meshes.iter().zip(&neutral).flat_map(|(new, old)| new.positions.iter().zip(&old.positions));
        assert!(pairs.any(|(new, old)| new.distance(*old) > 0.0015), "{name} at {value}");
    }
}

#[test]
fn the_hip_of_sumo_stands_fifteen_centimetres_further_out() {
    let adult = cast("adult");
    let reach = |preset| {
        let body = Body::new(&adult, &adult.preset(preset).unwrap()).unwrap();
        let hip = adult.slot("hip.side.left").unwrap().index();
        body.slots()[hip].posed(&adult.slots()[hip], |joint| body.skeleton().rest_model()[joint]).x
    };
    assert!(reach("sumo") - reach("neutral") >= 0.15, "{}", reach("sumo") - reach("neutral"));
}

#[test]
fn joints_follow_the_sliders() {
    let adult = cast("adult");
    let wrist = adult.joint("leftHand").unwrap();
    let from_wrist_to_hand = |shape: &Shape| {
        let body = Body::new(&adult, shape).unwrap();
        let mesh = body.meshes().swap_remove(0);
        let hand = mesh.positions.iter().zip(&mesh.mesh.influences).filter(|(_, by)| by.owner() == wrist);
        let hand: Vec<Vec3> = hand.map(|(&position, _)| position).collect();
        hand.iter().sum::<Vec3>() / hand.len() as f32 - body.skeleton().position(wrist)
    };
    let neutral = from_wrist_to_hand(&Shape::default());
    for name in adult.preset_names() {
        assert!(from_wrist_to_hand(&adult.preset(name).unwrap()).distance(neutral) < 0.015, "{name}");
    }
}

#[test]
fn a_blink_closes_eyes_of_every_size() {
    let adult = cast("adult");
    let index = adult.morph_names().position(|name| name == "blink").unwrap();
    let left_open = |shape: &Shape| {
        let body = Body::new(&adult, shape).unwrap();
        let mesh = body.meshes().swap_remove(0);
        let blink = &mesh.mesh.morphs.iter().find(|morph| morph.name == "blink").unwrap().shifts;
        let left = || blink.iter().filter(|&&(vertex, _)| mesh.positions[vertex as usize].x > 0.0);
        let by_rise = |a: &&(u32, Vec3), b: &&(u32, Vec3)| a.1.y.total_cmp(&b.1.y);
        let closed = |&(vertex, shift): &(u32, Vec3)| {
            mesh.positions[vertex as usize].y + shift.y * body.morph_gains()[index]
        };
        closed(left().min_by(by_rise).unwrap()) - closed(left().max_by(by_rise).unwrap())
    };
    let neutral = left_open(&Shape::default());
    for shape in [
        adult.preset("big-head").unwrap(),
        Shape::default().with_slider("eye-size", 1.0).with_slider("eye-opening", 1.0),
    ] {
        assert!((left_open(&shape) - neutral).abs() < 0.001);
    }
}

#[test]
fn the_child_is_always_dressed_and_has_the_joints_of_the_adult() {
    let (child, adult) = (cast("child"), cast("adult"));
    assert!(child.joint_names().eq(adult.joint_names()) && child.morph_names().eq(adult.morph_names()));
    for shape in [Shape::default(), child.random_shape(3), Shape::default().wearing("tee")] {
        let meshes = Body::new(&child, &shape).unwrap().meshes();
        assert_eq!(meshes.iter().filter(|mesh| mesh.is_garment).count(), 4);
        let height = meshes[0].positions.iter().map(|at| at.y).fold(0.0, f32::max);
        assert!((1.15..1.45).contains(&height), "{height}");
    }
    let groups = ["head", "eyes", "nose", "mouth", "ears"];
    assert!(
        child
            .data()
            .sliders
            .iter()
            .all(|slider| slider.name == "height" || groups.contains(&slider.group.as_str()))
    );
}

#[test]
fn a_hair_style_replaces_that_of_a_preset() {
    let adult = cast("adult");
    let shape = adult.preset("pear").unwrap().wearing("hair-bob");
    assert_eq!(shape.wear.len(), 2);
    let meshes = Body::new(&adult, &shape).unwrap().meshes();
    let worn = meshes.iter().filter(|mesh| mesh.is_garment).map(|mesh| mesh.mesh.name.as_str());
    assert_eq!(worn.collect::<Vec<_>>(), ["hair-bob"]);
}

#[test]
fn a_seed_gives_one_person_and_other_seeds_others() {
    let adult = cast("adult");
    for seed in 0..20 {
        assert_eq!(adult.random_shape(seed), adult.random_shape(seed));
        assert_ne!(adult.random_shape(seed), adult.random_shape(seed + 1));
        let shape = adult.random_shape(seed);
        assert_eq!(shape.wear.iter().filter(|name| name.starts_with("hair")).count(), 1);
        assert!(shape.wear.len() >= 4, "hair, a top, a bottom and shoes: {:?}", shape.wear);
        Body::new(&adult, &shape).unwrap();
    }
}

#[test]
fn random_people_of_makehuman_follow_its_recipe() {
    let Some(folder) = akimbo_testing::shared("data/makehuman") else { return };
    let character = Character::load(folder).unwrap();
    let genders: Vec<f32> = (0..16).map(|seed| character.random_shape(seed).sliders["gender"]).collect();
    assert!(genders.iter().all(|gender| (gender - 0.5).abs() > 0.3), "{genders:?}");
    assert!(genders.iter().any(|&gender| gender < 0.5) && genders.iter().any(|&gender| gender > 0.5));
    Body::new(&character, &character.random_shape(0)).unwrap();
}
