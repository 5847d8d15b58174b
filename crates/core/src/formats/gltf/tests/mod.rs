//! Files built on the spot, the Khronos samples, and real characters: read, written and read again.

mod armatures;
mod constraints;
mod edited;
mod exporters;
mod floor;
mod kept;
mod ktx2;
mod limits;
mod materials;
mod partial;
mod pitfalls;
mod rigs;
mod skins;
mod specification;
mod springs;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use akimbo_testing::shared;
use base64::Engine;
use glam::Quat;
use serde_json::{Value, json};

use super::write::BakedScene;
use super::{Container, Document};
use crate::body::{CharacterData, ShapedMesh};
use crate::formats::file;
use crate::rig::{Role, Side};
use crate::{Access, Clip, Result};

fn with_file<T>(path: &Path, read: impl FnOnce(&Document) -> Result<T>) -> Result<T> {
    read(&Document::parse(path, &file::read(path)?, &Access::default().files_beside(path))?)
}

fn with_bytes<T>(bytes: &[u8], read: impl FnOnce(&Document) -> Result<T>) -> Result<T> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("made.gltf");
    read(&Document::parse(&path, bytes, &Access::default().files_beside(&path))?)
}

fn character_of(gltf: &Value) -> Result<CharacterData> {
    with_bytes(gltf.to_string().as_bytes(), |document| document.character())
}

/// Adds an accessor of floats, in a buffer of its own.
fn floats(gltf: &mut Value, shape: &str, count: usize, numbers: &[f32]) -> usize {
    let bytes: &[u8] = bytemuck::cast_slice(numbers);
    let uri = format!("data:;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes));
    let index = gltf["accessors"].as_array().unwrap().len();
    let mut push = |list: &str, item| gltf[list].as_array_mut().unwrap().push(item);
    push("buffers", json!({ "uri": uri }));
    push("bufferViews", json!({ "buffer": index, "byteLength": bytes.len() }));
    push("accessors", json!({ "bufferView": index, "componentType": 5126, "type": shape, "count": count }));
    index
}

fn set_attribute(gltf: &mut Value, name: &str, shape: &str, numbers: &[f32]) {
    gltf["meshes"][0]["primitives"][0]["attributes"][name] = json!(floats(gltf, shape, 3, numbers));
}

/// One rigid triangle that faces +Z, on node 0.
fn triangle() -> Value {
    let mut gltf = json!({
        "asset": { "version": "2.0" }, "buffers": [], "bufferViews": [], "accessors": [],
        "nodes": [{ "mesh": 0 }], "meshes": [{ "primitives": [{}] }],
    });
    set_attribute(&mut gltf, "POSITION", "VEC3", &[0., 0., 0., 1., 0., 0., 0., 1., 0.]);
    gltf
}

fn baked(character: &CharacterData, clip: &Clip) -> Vec<u8> {
    let shaped = character.meshes.iter().map(|mesh| ShapedMesh {
        mesh: Arc::clone(mesh),
        positions: mesh.positions.clone(),
        normals: mesh.smooth_normals(&mesh.positions),
        sections: mesh.sections.clone(),
        is_garment: false,
    });
    let (meshes, origin) = (&shaped.collect::<Vec<_>>(), &character.origin);
    let scene = BakedScene {
        skeleton: &character.skeleton,
        own_joints: character.skeleton.len(),
        meshes,
        origin,
        credit: Some("a maker"),
        container: Container::Glb,
    };
    scene.write(vec![(clip.clone(), json!({}))], None).unwrap().bytes
}

fn assert_valid(files: &[PathBuf]) {
    let validator = akimbo_testing::root("tools/validate-glb");
    let output = std::process::Command::new(validator).args(files).output().unwrap();
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
}

fn gltf_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { gltf_files(&path) } else { vec![path] });
    files.filter(|path| ["gltf", "glb", "vrm"].contains(&file::extension(path).as_str())).collect()
}

#[test]
fn every_sample_bakes_to_a_valid_glb_or_names_its_compression() {
    let Some(data) = shared("data") else { return };
    let folder = tempfile::tempdir().unwrap();
    let mut bakes = Vec::new();
    for (number, path) in gltf_files(&data).iter().enumerate() {
        let character = match with_file(path, |document| document.character()) {
            Ok(character) => character,
            Err(error) => {
                assert!(!cfg!(feature = "draco") && error.cause().contains("Draco"), "{error}");
                continue;
            }
        };
        let clip = with_file(path, |document| {
            document.takes().last().map(|take| document.clip(Some(take))).transpose()
        });
        let Some(clip) = clip.unwrap() else { continue };
        assert_eq!(clip.skeleton, character.skeleton, "{}", path.display());
        bakes.push(folder.path().join(format!("{number}-{}.glb", file::stem(path))));
        std::fs::write(bakes.last().unwrap(), baked(&character, &clip)).unwrap();
    }
    assert!(bakes.len() > 40);
    assert_valid(&bakes);
}

#[test]
fn real_characters_stand_on_the_floor_at_human_size_facing_forward() {
    for name in [
        "characters/mesh2motion/human-male.glb",
        "characters/kaykit/Rogue.glb",
        "characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
        "characters/robot/RobotExpressive.glb",
        "characters/vrm/Godette_vrm_v4.vrm",
    ] {
        let Some(path) = shared(&format!("data/{name}")) else { return };
        let character = with_file(&path, |document| document.character()).unwrap();
        let heights = character.points.iter().map(|point| point.y);
        let (low, high) = (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));
        assert!(low.abs() < 0.06 && (1.0..2.5).contains(&high), "{name}: {low} to {high}");
        let leg = character.skeleton.role(Role::UpperLeg(Side::Left)).unwrap();
        assert!(character.skeleton.position(leg).x > 0.0, "{name}");
    }
}

#[test]
fn a_bake_reads_back_as_it_was_written() {
    let Some(path) = shared("data/characters/robot/RobotExpressive.glb") else { return };
    let both = |document: &Document, take| Ok((document.character()?, document.clip(take)?));
    let (character, clip) = with_file(&path, |document| both(document, Some("Wave"))).unwrap();
    let (again, replayed) = with_bytes(&baked(&character, &clip), |document| both(document, None)).unwrap();
    assert_eq!((&replayed.joints, &replayed.morphs), (&clip.joints, &clip.morphs));
    assert_eq!((replayed.duration, replayed.rate), (clip.duration, clip.rate));
    assert_eq!(again.skeleton.roles(), character.skeleton.roles());
    assert_eq!(again.credit.as_deref(), Some("a maker"));
    for (before, after) in character.meshes.iter().zip(&again.meshes) {
        assert!(before.positions.iter().zip(&after.positions).all(|(a, b)| a.distance(*b) < 1e-4));
        assert!(before.triangles().eq(after.triangles()));
        assert!(
            before.morphs.iter().map(|morph| &morph.name).eq(after.morphs.iter().map(|morph| &morph.name))
        );
    }
}

#[test]
fn a_clip_at_rest_keeps_its_length_and_a_single_pose_is_valid() {
    let Some(path) = shared("data/gltf/samples/Fox/glTF-Binary/Fox.glb") else { return };
    let (fox, clip) = with_file(&path, |document| Ok((document.character()?, document.clip(None)?))).unwrap();
    assert!(clip.warnings[0].contains("Survey, Walk, Run"));
    let folder = tempfile::tempdir().unwrap();
    let pose = clip.excerpt(1.0, 1.0).unwrap();
    for clip in [clip.without_curves(), pose.without_curves(), pose] {
        let path = folder.path().join("fox.glb");
        std::fs::write(&path, baked(&fox, &clip)).unwrap();
        assert_eq!(with_file(&path, |document| document.clip(None)).unwrap().duration, clip.duration);
        assert_valid(&[path]);
    }
    let error = with_file(&path, |document| document.clip(Some("Wlak"))).unwrap_err();
    assert_eq!(error.remedy(), "did you mean `Walk`?");
}

#[test]
fn a_scaled_and_turned_armature_is_stood_upright() {
    let Some(path) = shared("data/characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf") else {
        return;
    };
    let original = with_file(&path, |document| document.character()).unwrap();
    let mut gltf: Value = serde_json::from_slice(&file::read(&path).unwrap()).unwrap();
    let armature = gltf["scenes"][0]["nodes"][0].as_u64().unwrap() as usize;
    for scale in [0.01, 100.0] {
        gltf["nodes"][armature]["scale"] = json!([scale, scale, scale]);
        gltf["nodes"][armature]["rotation"] = json!(Quat::from_rotation_x(90_f32.to_radians()).to_array());
        let (text, access) = (gltf.to_string(), Access::default());
        let beside = access.files_beside(&path);
        let stood = Document::parse(&path, text.as_bytes(), &beside).unwrap().character().unwrap();
        let mut pairs = original.meshes[0].positions.iter().zip(&stood.meshes[0].positions);
        assert!(pairs.all(|(a, b)| a.distance(*b) < 1e-3));
    }
}

#[test]
fn meshes_bind_to_another_files_skeleton_by_name() {
    let Some(folder) = shared("data/characters") else { return };
    let (male, rogue) = (folder.join("mesh2motion/human-male.glb"), folder.join("kaykit/Rogue.glb"));
    let character = with_file(&male, |document| document.character()).unwrap();
    let garment = with_file(&male, |document| document.meshes(&character.skeleton)).unwrap();
    assert_eq!(garment.meshes[0].influences, character.meshes[0].influences);
    assert_eq!(garment.points, character.points);
    let stranger = character_of(&triangle()).unwrap();
    let error = with_file(&rogue, |document| document.meshes(&stranger.skeleton)).err().unwrap();
    assert!(error.cause().contains("joints that the character lacks"));
}
