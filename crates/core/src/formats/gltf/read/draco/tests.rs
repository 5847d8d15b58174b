//! The tubes were compressed with Google's encoder. Each is 1 m tall and 0.1 m in radius, with 1,024 triangles, and
//! each of its attributes follows from a vertex's position.

use std::path::Path;

use akimbo_testing::shared;
use glam::Vec3;
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use serde_json::{Value, json};

use super::super::Document;
use super::stream::Stream;
use crate::formats::file;
use crate::formats::gltf::container;
use crate::{Access, ErrorKind, Result};

fn tube(way: &str) -> Vec<u8> {
    std::fs::read(akimbo_testing::root(&format!("tests/formats/tube-{way}.glb"))).unwrap()
}

fn edited(glb: &[u8], edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let (text, binary) = container::split(glb).unwrap();
    let mut json: Value = serde_json::from_slice(&text).unwrap();
    edit(&mut json);
    container::join(json.to_string().as_bytes(), binary.unwrap().into_owned()).unwrap()
}

fn with_bytes<T>(glb: &[u8], read: impl FnOnce(&Document) -> T) -> T {
    let path = Path::new("tube.glb");
    read(&Document::parse(path, glb, &Access::default().files_beside(path)).unwrap())
}

fn attribute(document: &Document, name: &str) -> Index<Accessor> {
    let mut attributes = document.json.meshes[0].primitives[0].attributes.iter();
    *attributes.find(|(semantic, _)| semantic.to_string() == name).unwrap().1
}

fn assert_rows<const N: usize>(document: &Document, name: &str, meant: impl Fn(Vec3) -> [f32; N]) {
    let positions = document.vectors(attribute(document, "POSITION")).unwrap();
    let rows = document.rows::<N>(attribute(document, name)).unwrap();
    assert_eq!((rows.len(), positions.len()), (544, 544), "{name}");
    for (row, at) in rows.iter().zip(positions) {
        assert!(
            row.iter().zip(meant(at)).all(|(is, meant)| (is - meant).abs() < 0.02),
            "{name} at {at}: {row:?}"
        );
    }
}

fn assert_tube(document: &Document) {
    assert_rows(document, "NORMAL", |at| [10.0 * at.x, 0.0, 10.0 * at.z]);
    assert_rows(document, "TANGENT", |at| [10.0 * at.z, 0.0, -10.0 * at.x, 1.0]);
    assert_rows(document, "TEXCOORD_0", |at| [at.x + 0.5, at.y]);
    assert_rows(document, "COLOR_0", |at| [at.y, 0.0, 1.0 - at.y, 1.0]);
    assert_rows(document, "JOINTS_0", |_| [0.0, 1.0, 0.0, 0.0]);
    assert_rows(document, "WEIGHTS_0", |at| [1.0 - at.y, at.y, 0.0, 0.0]);
    assert_rows(document, "_RING", |at| [(16.0 * at.y).round()]);
    let mesh = &document.character().unwrap().meshes[0];
    let faces_out = |corners: [u32; 3]| {
        let [a, b, c] = corners.map(|vertex| mesh.positions[vertex as usize]);
        (b - a).cross(c - a).normalize().dot(a.with_y(0.0).normalize()) > 0.9
    };
    assert_eq!(mesh.triangles().filter(|&corners| faces_out(corners)).count(), 1024);
}

#[test]
fn every_attribute_is_read_through_its_accessor() {
    ["valence", "sequential"].into_iter().for_each(|way| with_bytes(&tube(way), assert_tube));
}

#[test]
fn the_stream_outranks_a_wrong_count_a_missing_list_of_indices_and_another_type() {
    let glb = edited(&tube("valence"), |json| {
        let primitive = &mut json["meshes"][0]["primitives"][0];
        primitive.as_object_mut().unwrap().remove("indices");
        primitive["mode"] = json!(5);
        let attributes = primitive["attributes"].clone();
        for (name, kind, normalized) in
            [("_RING", 5126, false), ("WEIGHTS_0", 5123, true), ("JOINTS_0", 5123, false)]
        {
            let accessor = &mut json["accessors"][attributes[name].as_u64().unwrap() as usize];
            (accessor["componentType"], accessor["normalized"]) = (json!(kind), json!(normalized));
        }
        json["accessors"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|accessor| accessor["count"] = json!(7));
    });
    with_bytes(&glb, |document| {
        assert_tube(document);
        let joints = document.json.get(attribute(document, "JOINTS_0")).unwrap();
        assert!(matches!(joints.component_type, Valid(GenericComponentType(ComponentType::U16))));
    });
}

#[test]
fn primitives_that_share_an_accessor_each_get_their_own_data() {
    let glb = edited(&tube("valence"), |json| {
        let mut other = json["meshes"][0]["primitives"][0].clone();
        let ids = &mut other["extensions"]["KHR_draco_mesh_compression"]["attributes"];
        ids["POSITION"] = ids["NORMAL"].clone();
        json["meshes"][0]["primitives"].as_array_mut().unwrap().push(other);
    });
    let mesh = with_bytes(&glb, |document| document.character().unwrap().meshes[0].clone());
    let [tube, ring] = [0, 544].map(|vertex| mesh.positions[vertex].with_y(0.0).length());
    assert!((ring / tube - 10.0).abs() < 0.1, "{tube} and {ring}");
}

#[test]
fn a_stream_that_asks_for_too_much_is_refused_before_the_memory_is_taken() {
    // Sequential triangles, and then their count and that of their vertices, seven bits a byte.
    let stream = |counts: &[u8]| [b"DRACO\x02\x02\x01\0\0\0", counts, &[1; 64]].concat();
    let memory = allocation_counter::measure(|| {
        assert!(Stream::decode(&stream(&[0xff, 0xff, 0xff, 0x7f, 3]), 1 << 29).is_err());
        assert!(Stream::decode(&stream(&[1, 0xff, 0xff, 0xff, 0xff, 7]), 1 << 29).is_err());
    });
    assert!(memory.bytes_max < 1 << 20, "{memory:?}");
    with_bytes(&tube("valence"), |document| {
        let view = document.json.buffer_views.iter().position(|view| view.buffer.value() == 0).unwrap();
        let refusal = Stream::decode(document.view(view).unwrap().0, 1000).err().unwrap();
        assert_eq!(refusal.kind(), ErrorKind::OverLimit);
    });
}

#[test]
fn each_khronos_sample_has_the_surface_and_the_skin_of_its_plain_twin() -> Result<()> {
    for name in ["RiggedSimple", "RiggedFigure", "CesiumMan", "MorphPrimitivesTest"] {
        let Some(folder) = shared(&format!("data/gltf/samples/{name}")) else { return Ok(()) };
        let [packed, plain] =
            [format!("glTF-Draco/{name}.gltf"), format!("glTF-Binary/{name}.glb")].map(|file| {
                let path = folder.join(file);
                Document::parse(&path, &file::read(&path)?, &Access::default().files_beside(&path))?
                    .character()
            });
        let (packed, plain) = (&packed?.meshes[0], &plain?.meshes[0]);
        assert_eq!(packed.triangles().count(), plain.triangles().count(), "{name}");
        let size = plain.positions.iter().map(|at| at.length()).fold(0.0, f32::max);
        for (vertex, at) in packed.positions.iter().enumerate() {
            let share = |mesh: &crate::body::Mesh, own: usize| {
                let (influence, owner) = (&mesh.influences[own], packed.influences[vertex].owner());
                let shares = influence.joints.iter().zip(influence.weights);
                shares.filter(|(joint, _)| **joint == owner.0).map(|(_, weight)| weight).sum::<f32>()
            };
            let is_twin = |other: usize| {
                at.distance(plain.positions[other]) < 2e-3 * size
                    && packed.normals[vertex].dot(plain.normals[other]) > 0.99
                    && (share(packed, vertex) - share(plain, other)).abs() < 0.03
            };
            assert!((0..plain.positions.len()).any(is_twin), "{name}, vertex {vertex}");
        }
    }
    Ok(())
}
