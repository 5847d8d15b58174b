//! What real exporters leave out, or write against the rules.

use glam::Vec3;
use serde_json::json;

use super::{character_of, floats, triangle, with_bytes};

#[test]
fn a_primitive_without_normals_is_smooth_and_the_others_keep_theirs() {
    for bare in 0..3 {
        let mut gltf = triangle();
        let mut primitive = |index: usize| {
            let z = index as f32;
            let mut attributes =
                json!({ "POSITION": floats(&mut gltf, "VEC3", 3, &[0., 0., z, 1., 0., z, 0., 1., z]) });
            if index != bare {
                attributes["NORMAL"] = json!(floats(&mut gltf, "VEC3", 3, &[1., 0., 0.].repeat(3)));
            }
            json!({ "attributes": attributes })
        };
        let primitives = [0, 1, 2].map(&mut primitive);
        gltf["meshes"][0]["primitives"] = json!(primitives);
        let expected: Vec<Vec3> =
            (0..9).map(|vertex| if vertex / 3 == bare { Vec3::Z } else { Vec3::X }).collect();
        assert_eq!(character_of(&gltf).unwrap().meshes[0].normals, expected);
    }
}

#[test]
fn an_early_vrm_has_its_morph_targets_named_and_on_every_primitive() {
    let mut gltf = triangle();
    let shifts = floats(&mut gltf, "VEC3", 3, &[0., 0., 1.].repeat(3));
    let target = |extra| json!({ "POSITION": shifts, "NORMAL": -1, "TANGENT": -1, "extra": extra });
    let attributes = json!({ "POSITION": 0, "JOINTS_0": -1 });
    let targets = [json!({ "name": "smile" }), json!({ "targetName": "blink" }), json!({})].map(target);
    gltf["meshes"][0]["primitives"] = json!([
        { "attributes": attributes, "indices": -1, "material": 0, "targets": targets },
        { "attributes": attributes, "material": -1, "targets": [] },
    ]);
    gltf["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": -1 } } }]);
    gltf["nodes"] = json!([{ "name": "Face", "mesh": 0, "skin": -1, "translation": [-1, 0, 0] }]);
    let joy = json!({ "presetName": "joy", "binds": [{ "mesh": 0, "index": 0, "weight": 100 }] });
    gltf["extensions"] = json!({ "VRM": { "blendShapeMaster": { "blendShapeGroups": [joy] } } });

    let character = character_of(&gltf).unwrap();
    let mesh = &character.meshes[0];
    assert_eq!(Vec::from_iter(mesh.morphs.iter().map(|morph| &morph.name)), ["smile", "blink", "Face.2"]);
    assert_eq!((mesh.sections.len(), mesh.morphs[0].shifts.len()), (2, mesh.positions.len()));
    assert_eq!(character.expressions["happy"], [("smile".to_owned(), 1.0)]);
    assert_eq!(mesh.positions[0], Vec3::NEG_X);
}

#[test]
fn a_draco_mesh_that_cannot_be_read_is_an_error_unless_it_is_stored_plainly_too_and_spares_the_takes() {
    let mut gltf = triangle();
    let times = floats(&mut gltf, "SCALAR", 3, &[0., 1., 2.]);
    gltf["animations"] = json!([{
        "samplers": [{ "input": times, "output": 0 }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
    }]);
    gltf["meshes"][0]["primitives"][0]["extensions"] =
        json!({ "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": { "POSITION": 0 } } });
    assert_eq!(character_of(&gltf).unwrap().points.len(), 3);
    gltf["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    let error = character_of(&gltf).err().unwrap();
    assert!(error.cause().contains("Draco"), "{error}");
    assert_eq!(error.remedy().contains("feature `draco`"), !cfg!(feature = "draco"));
    assert_eq!(
        with_bytes(gltf.to_string().as_bytes(), |document| document.clip(None)).unwrap().duration,
        2.0
    );
}
