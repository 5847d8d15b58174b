//! Inputs that have broken other engines.

use akimbo_testing::shared;
use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::{character_of, floats, set_attribute, triangle, with_bytes, with_file};
use crate::Clip;
use crate::formats::file;
use crate::formats::gltf::container;
use crate::rig::{JointId, Role, Side};

/// A clip of one second that turns node 0 through these keys.
fn turning(interpolation: &str, keys: &[[f32; 4]]) -> Clip {
    let mut gltf = triangle();
    let input = floats(&mut gltf, "SCALAR", 2, &[0., 1.]);
    let output = floats(&mut gltf, "VEC4", keys.len(), keys.as_flattened());
    gltf["animations"] = json!([{
        "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "rotation" } }],
    }]);
    with_bytes(gltf.to_string().as_bytes(), |document| document.clip(None)).unwrap()
}

#[test]
fn keys_that_flip_their_sign_take_the_shortest_arc() {
    let clip = turning("LINEAR", &[Quat::IDENTITY.to_array(), (-Quat::from_rotation_y(0.4)).to_array()]);
    assert!(clip.pose_at(0.5)[0].rotation.angle_between(Quat::from_rotation_y(0.2)) < 2e-3);
}

#[test]
fn a_cubic_rotation_is_normalised_after_interpolation() {
    let (start, end) = (Quat::IDENTITY.to_array(), Quat::from_rotation_y(2.0).to_array());
    let halfway = turning("CUBICSPLINE", &[[0.; 4], start, [0.; 4], [0.; 4], end, [0.; 4]]).pose_at(0.5)[0];
    assert!(halfway.rotation.abs_diff_eq(Quat::from_rotation_y(1.0), 1e-5));
}

#[test]
fn weights_of_eight_bits_and_the_robots_are_normalised() {
    let mut gltf = triangle();
    (gltf["nodes"], gltf["skins"]) =
        (json!([{}, {}, { "mesh": 0, "skin": 0 }]), json!([{ "joints": [0, 1] }]));
    set_attribute(&mut gltf, "JOINTS_0", "VEC4", &[0., 1., 0., 0.].repeat(3));
    set_attribute(&mut gltf, "WEIGHTS_0", "VEC4", &[f32::from_le_bytes([30, 90, 0, 0]); 3]);
    (gltf["accessors"][2]["componentType"], gltf["accessors"][2]["normalized"]) = (json!(5121), json!(true));
    let influence = character_of(&gltf).unwrap().meshes[0].influences[0];
    assert!(influence.owner() == JointId(1) && (influence.weights[0] - 0.75).abs() < 1e-6);

    let Some(path) = shared("data/characters/robot/RobotExpressive.glb") else { return };
    let robot = with_file(&path, |document| document.character()).unwrap();
    let mut influences = robot.meshes.iter().flat_map(|mesh| &mesh.influences);
    assert!(influences.all(|influence| (influence.weights.iter().sum::<f32>() - 1.0).abs() < 1e-5));
}

#[test]
fn seventy_seven_targets_all_load() {
    let mut gltf = triangle();
    let shifts = floats(&mut gltf, "VEC3", 3, &[0.5; 9]);
    gltf["meshes"][0]["primitives"][0]["targets"] = json!(vec![json!({ "POSITION": shifts }); 77]);
    let morphs = &character_of(&gltf).unwrap().meshes[0].morphs;
    assert!(morphs.len() == 77 && morphs.iter().all(|morph| morph.shifts.len() == 3));
}

#[test]
fn a_skin_of_many_joints_with_no_common_root_loads_up_to_the_limit() {
    let with_joints = |count: usize| {
        let mut gltf = triangle();
        gltf["nodes"] = json!([vec![json!({}); count], vec![json!({ "mesh": 0, "skin": 0 })]].concat());
        gltf["skins"] = json!([{ "joints": (0..count).collect::<Vec<_>>() }]);
        character_of(&gltf)
    };
    assert_eq!(with_joints(1200).unwrap().skeleton.len(), 1200);
    assert!(with_joints(5000).err().unwrap().cause().contains("5000 joints are over the limit"));
}

#[test]
fn an_uneven_scale_keeps_normals_square_to_the_surface() {
    let mut gltf = triangle();
    set_attribute(&mut gltf, "POSITION", "VEC3", &[1., 0., 0., 0., 1., 0., 0., 0., 1.]);
    set_attribute(&mut gltf, "NORMAL", "VEC3", &[3_f32.sqrt().recip(); 9]);
    gltf["nodes"][0]["scale"] = json!([4, 1, 2]);
    let mesh = &character_of(&gltf).unwrap().meshes[0];
    assert!(mesh.normals[0].abs_diff_eq(mesh.smooth_normals(&mesh.positions)[0], 1e-5));
}

#[test]
fn a_rig_without_a_neck_has_its_roles_and_one_without_elbows_lacks_them() {
    let Some(folder) = shared("data/characters") else { return };
    let missing = |name: &str| {
        with_file(&folder.join(name), |document| document.character()).unwrap().skeleton.roles().missing()
    };
    assert_eq!(missing("kaykit/Rogue.glb"), []);
    assert!(missing("kenney_mini/character-soldier.glb").contains(&Role::LowerArm(Side::Left)));
}

#[test]
fn all_weight_sets_are_read_and_a_vertex_without_weights_stays_put() {
    let mut gltf = triangle();
    gltf["nodes"] = json!([{}, {}, {}, {}, {}, { "mesh": 0, "skin": 0 }]);
    gltf["skins"] = json!([{ "joints": [0, 1, 2, 3, 4] }]);
    set_attribute(&mut gltf, "JOINTS_0", "VEC4", &[0., 1., 2., 3.].repeat(3));
    set_attribute(&mut gltf, "JOINTS_1", "VEC4", &[4., 0., 0., 0.].repeat(3));
    set_attribute(&mut gltf, "WEIGHTS_0", "VEC4", &[0.5, 1., 2., 3., 0., 0., 0., 0., 0., 9., 0., 0.]);
    set_attribute(&mut gltf, "WEIGHTS_1", "VEC4", &[4., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0.]);
    let mesh = &character_of(&gltf).unwrap().meshes[0];
    assert_eq!((mesh.influences[0].joints, mesh.influences[0].weights), ([4, 3, 2, 1], [0.4, 0.3, 0.2, 0.1]));
    assert_eq!((mesh.positions[1], mesh.influences[1].weights[0]), (Vec3::X, 1.0));
    assert!(mesh.influences[2].iter().eq([(JointId(1), 1.0)]));
}

#[test]
fn a_sparse_target_without_a_view_and_a_target_without_positions_load() {
    let mut gltf = triangle();
    let (index, shift) =
        (floats(&mut gltf, "SCALAR", 1, &[f32::from_bits(2)]), floats(&mut gltf, "VEC3", 1, &[0., 0., 5.]));
    let sparse = json!({
        "count": 1, "indices": { "bufferView": index, "componentType": 5125 }, "values": { "bufferView": shift },
    });
    let accessor = json!({ "componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse });
    gltf["accessors"].as_array_mut().unwrap().push(accessor);
    gltf["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": shift + 1 }, {}]);
    gltf["meshes"][0]["extras"] = json!({ "targetNames": ["poke"] });
    let morphs = &character_of(&gltf).unwrap().meshes[0].morphs;
    assert_eq!((morphs[0].name.as_str(), &morphs[0].shifts), ("poke", &vec![(2, Vec3::Z * 5.0)]));
    assert!(morphs[1].shifts.is_empty());
}

#[test]
fn a_mirroring_scale_keeps_normals_and_winding_outward() {
    let mut gltf = triangle();
    set_attribute(&mut gltf, "NORMAL", "VEC3", &[0., 0., 1.].repeat(3));
    gltf["nodes"][0]["scale"] = json!([-2, 1, 3]);
    let mesh = &character_of(&gltf).unwrap().meshes[0];
    assert_eq!((mesh.normals[0], mesh.smooth_normals(&mesh.positions)[0]), (Vec3::Z, Vec3::Z));
}

#[test]
fn a_missing_texture_is_a_warning_and_a_file_outside_the_folder_is_refused() {
    let mut gltf = triangle();
    gltf["meshes"][0]["primitives"][0]["material"] = json!(0);
    gltf["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
    (gltf["textures"], gltf["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": "lost%20skin.png" }]));
    assert!(character_of(&gltf).unwrap().warnings[0].contains("`lost skin.png`, which is missing"));
    for uri in ["../data.bin", "%2E%2E/data.bin", "/data.bin", "file:data.bin"] {
        gltf["buffers"][0]["uri"] = json!(uri);
        assert!(character_of(&gltf).err().unwrap().cause().contains("outside its own folder"), "{uri}");
    }
}

#[test]
fn an_empty_scene_a_channel_without_a_node_and_faults_in_what_is_not_read_are_no_obstacle() {
    let mut gltf = triangle();
    let times = floats(&mut gltf, "SCALAR", 2, &[0., 2.]);
    gltf["scenes"] = json!([{ "nodes": [0] }, { "name": "Scene.001" }]);
    gltf["animations"] = json!([{
        "samplers": [{ "input": times, "output": times }],
        "channels": [{ "sampler": 0, "target": { "path": "pointer" } }],
    }]);
    gltf["cameras"] = json!([{ "perspective": { "yfov": null } }]);
    gltf["nodes"][0]["camera"] = json!(-1);
    assert_eq!(character_of(&gltf).unwrap().meshes[0].positions.len(), 3);
    assert_eq!(with_bytes(gltf.to_string().as_bytes(), |file| file.clip(None)).unwrap().duration(), 2.0);

    for (wrong, cause) in [(json!("big"), "invalid type"), (json!([1e39, 1, 1]), "out of range")] {
        for (mut gltf, has_line) in [(triangle(), true), (gltf.clone(), false)] {
            gltf["nodes"][0]["scale"] = wrong.clone();
            let error = character_of(&gltf).err().unwrap().to_string();
            assert!(error.contains(cause) && error.contains("line") == has_line, "{error}");
        }
    }
}

#[test]
fn a_glb_may_have_a_chunk_of_another_kind_and_bytes_after_its_end_but_no_wrong_length() {
    let glb = container::join(triangle().to_string().as_bytes(), vec![0; 4]).unwrap();
    let patched = |offset: usize, word: [u8; 4]| [&glb[..offset], &word, &glb[offset + 4..]].concat();
    let read = |bytes: Vec<u8>| with_bytes(&bytes, |document| document.character()).map(drop);
    read(patched(glb.len() - 8, *b"MINE")).unwrap();
    read([&glb[..], b"signed"].concat()).unwrap();
    assert!(read(patched(4, [1, 0, 0, 0])).unwrap_err().cause().contains("version 1"));
    for length in [0, 11, 12, 21, glb.len() as u32 - 1, u32::MAX] {
        assert!(
            read(patched(8, length.to_le_bytes())).unwrap_err().cause().contains("cut short"),
            "{length}"
        );
    }
}

#[test]
fn a_texture_transform_moves_the_coordinates_of_the_set_that_it_names() {
    let mut gltf = triangle();
    set_attribute(&mut gltf, "TEXCOORD_1", "VEC2", &[1.0; 6]);
    let moved = json!({ "KHR_texture_transform": { "texCoord": 1, "scale": [2, 3], "offset": [0.5, 0] } });
    gltf["meshes"][0]["primitives"][0]["material"] = json!(0);
    gltf["materials"] =
        json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "extensions": moved } } }]);
    gltf["textures"] = json!([{}]);
    assert_eq!(character_of(&gltf).unwrap().meshes[0].uvs, [glam::Vec2::new(2.5, 3.0); 3]);
}

#[test]
fn no_wrong_number_and_no_cut_causes_a_panic() {
    fn numbers(value: &Value, pointer: String) -> Vec<String> {
        let below = |key: String, value| numbers(value, format!("{pointer}/{key}"));
        match value {
            Value::Array(items) => {
                items.iter().enumerate().flat_map(|(n, item)| below(n.to_string(), item)).collect()
            }
            Value::Object(items) => items.iter().flat_map(|(key, item)| below(key.clone(), item)).collect(),
            Value::Number(_) => vec![pointer],
            _ => Vec::new(),
        }
    }
    let Some(path) = shared("data/gltf/samples/RiggedSimple/glTF-Binary/RiggedSimple.glb") else { return };
    let bytes = file::read(&path).unwrap();
    let refused =
        |bytes: &[u8]| with_bytes(bytes, |document| document.clip(None).and(document.character())).is_err();
    assert!(!refused(&bytes) && (0..bytes.len()).step_by(97).all(|length| refused(&bytes[..length])));
    let (text, binary) = container::split(&bytes).unwrap();
    let gltf: Value = serde_json::from_slice(&text).unwrap();
    let mut refusals = 0;
    for pointer in numbers(&gltf, String::new()) {
        for wrong in [json!(0), json!(1), json!(3), json!(u64::MAX), json!(1e38)] {
            let mut gltf = gltf.clone();
            *gltf.pointer_mut(&pointer).unwrap() = wrong;
            let glb =
                container::join(gltf.to_string().as_bytes(), binary.as_ref().unwrap().to_vec()).unwrap();
            refusals += usize::from(refused(&glb));
        }
    }
    assert!(refusals > 100);
}
