//! A baked VRM is still one.

use akimbo_testing::shared;
use serde_json::json;

use super::plain::{Plain, index, list};
use super::{Desk, bake, body};
use crate::formats::gltf::Bake;
use crate::formats::gltf::Container::{Glb, Vrm};
use crate::{Body, Character, Shape};

const GODETTE: &str = "data/characters/vrm/Godette_vrm_v4.vrm";

/// What VRM's extensions name by its index.
fn named_by_index(file: &Plain) -> Vec<String> {
    let items = |key: &str| list(&file.json[key]).iter();
    let names = ["nodes", "meshes", "materials", "images"]
        .into_iter()
        .flat_map(|key| items(key).map(|one| one["name"].to_string()));
    let targets = items("meshes").map(|mesh| list(&mesh["primitives"][0]["targets"]).len().to_string());
    names.chain(targets).chain(items("textures").map(ToString::to_string)).collect()
}

#[test]
fn its_extensions_licence_and_indices_are_kept_on_any_body() {
    for name in [
        GODETTE,
        "data/characters/vrm/VRMC_vrm_expressions_isBinary_Overrides.vrm",
        "cases/skeletons/aim.vrm",
    ] {
        let (Some(path), desk) = (shared(name), Desk::new()) else { return };
        let file = Plain::open(&path);
        for preset in ["neutral", "sumo", "big-head"] {
            let out = desk.open("out.vrm", &bake(&body(&path, preset, |shape| shape), None, Vrm));
            assert_eq!(
                (&out.json["extensions"], &out.json["scenes"]),
                (&file.json["extensions"], &file.json["scenes"])
            );
            assert_eq!(named_by_index(&out), named_by_index(&file), "{name}, {preset}");
            let is_shape = |part: &String| {
                ["generator", "POSITION", "NORMAL", "translation", "Matrices"]
                    .iter()
                    .any(|end| part.ends_with(end))
            };
            assert_eq!(
                file.missing_from(&out).into_iter().find(|part| !is_shape(part)),
                None,
                "{name}, {preset}"
            );
        }
    }
}

#[test]
fn one_of_version_0_faces_as_it_did_and_reads_back_as_the_body_that_was_baked() {
    let (Some(path), desk) = (shared(GODETTE), Desk::new()) else { return };
    let sumo = body(&path, "sumo", |shape| shape);
    let left_hand = |file: &Plain| {
        let bones = list(&file.json["extensions"]["VRM"]["humanoid"]["humanBones"]);
        file.world(index(&bones.iter().find(|bone| bone["bone"] == "leftHand").unwrap()["node"])).w_axis.x
    };
    assert!(
        left_hand(&Plain::open(&path)) < 0.0
            && left_hand(&desk.open("out.vrm", &bake(&sumo, None, Vrm))) < 0.0
    );
    assert!(left_hand(&desk.open("out.glb", &bake(&sumo, None, Glb))) > 0.0);
    for name in ["out.vrm", "out.glb"] {
        let again = body(&desk.path(name), "neutral", |shape| shape);
        let pairs = again.meshes().into_iter().zip(sumo.meshes());
        assert!(
            pairs
                .flat_map(|(is, was)| is.positions.into_iter().zip(was.positions))
                .all(|(is, was)| is.distance(was) < 1e-4),
            "{name}"
        );
        assert!(left_hand(&desk.open("again.vrm", &bake(&again, None, Vrm))) < 0.0, "{name}");
    }
}

#[test]
fn a_slider_a_colour_and_a_garment_leave_its_indices_right() {
    let (Some(path), desk) = (shared(GODETTE), Desk::new()) else { return };
    let (file, name) = (Plain::open(&path), "Face".to_owned());
    let mut hat = file.clone();
    hat.json["scenes"][0]["nodes"] = json!([0, 68]);
    hat.json["materials"][0]["name"] = json!("felt");
    let hat = desk.save("hat.gltf", &hat);
    let dressed = body(&path, "neutral", |mut shape| {
        shape.colors.insert(name, [255, 128, 0]);
        shape.with_slider("blink_left", 1.0).wearing(hat.to_str().unwrap())
    });
    let out = desk.open("out.vrm", &bake(&dressed, None, Vrm));
    let [was, is] = [&file, &out].map(|file| &file.json["meshes"][0]["primitives"][0]);
    assert_eq!((list(&is["targets"]).len(), &is["extras"]), (list(&was["targets"]).len(), &was["extras"]));
    let toon = list(&out.json["extensions"]["VRM"]["materialProperties"]);
    assert!(
        toon.iter().map(|one| &one["name"]).eq(list(&out.json["materials"]).iter().map(|one| &one["name"]))
    );
    assert_eq!(toon.last().unwrap()["name"], "felt");
    assert!((toon[0]["vectorProperties"]["_Color"][1].as_f64().unwrap() * 255.0 - 128.0).abs() < 0.01);
}

#[test]
fn a_mesh_that_is_not_worn_keeps_its_index() {
    let (Some(path), desk) = (shared(GODETTE), Desk::new()) else { return };
    std::fs::copy(&path, desk.path("in.vrm")).unwrap();
    std::fs::write(desk.path("in.character.toml"), "format = 1\ngarments = ['Face']\nalways_worn = []")
        .unwrap();
    let out = desk.open("out.vrm", &bake(&body(&desk.path("in.vrm"), "neutral", |shape| shape), None, Vrm));
    assert_eq!(named_by_index(&out), named_by_index(&Plain::open(&path)));
    assert_eq!(out.rows(&out.json["meshes"][0]["primitives"][0]["indices"]).unwrap(), [[0.0]; 3]);
}

#[test]
fn a_character_that_is_none_is_refused_and_so_is_one_without_meshes() {
    let adult = Body::new(&Character::built_in("adult").unwrap(), &Shape::default()).unwrap();
    assert!(Bake::default().file(&adult, &[], Vrm).err().unwrap().cause().contains("is no VRM"));
    let Some(path) = shared(GODETTE) else { return };
    let error =
        Bake { meshes: false, extras: false }.check(&Character::load(path).unwrap(), Vrm).unwrap_err();
    assert!(error.cause().contains("without its meshes"));
}
