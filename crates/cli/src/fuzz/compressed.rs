//! Draco meshes and KTX2 textures, damaged inside their compressed bytes.

use std::path::Path;

use akimbo_core::formats::file;
use akimbo_core::formats::gltf::Document;
use akimbo_core::{Error, Result};
use akimbo_testing::shared;
use rand::RngExt;
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use super::mutate;
use super::targets::{Sample, alone, own, play_own, sample};

/// Between them they have each of Draco's three ways to store triangles.
pub(super) fn draco_samples() -> Option<Vec<Sample>> {
    let as_glb = |name: &str| {
        let path = shared(&format!("data/gltf/samples/{name}/glTF-Draco/{name}.gltf"))?;
        let mut document: Value = serde_json::from_slice(&file::read(&path).unwrap()).unwrap();
        let uri = document["buffers"][0].as_object_mut()?.remove("uri")?;
        let binary = file::read(&path.with_file_name(uri.as_str()?)).unwrap();
        Some(Sample {
            name: format!("{name}.glb"),
            bytes: mutate::join_glb(&document, &binary),
            damage: draco,
        })
    };
    let tubes = ["valence", "sequential"].map(|way| Some(sample(&own(&format!("tube-{way}.glb")), draco)));
    ["RiggedSimple", "RiggedFigure", "MorphPrimitivesTest"].map(as_glb).into_iter().chain(tubes).collect()
}

/// Mostly one primitive's stream, which moves to the end of the buffer so that its length may change.
fn draco(file: &mut Vec<u8>, random: &mut Pcg32) {
    let damaged = |random: &mut Pcg32| {
        let (mut document, mut binary) = mutate::split_glb(file)?;
        let primitives = document["meshes"][0]["primitives"].as_array().filter(|all| !all.is_empty())?;
        let view =
            &mutate::pick(primitives, random)["extensions"]["KHR_draco_mesh_compression"]["bufferView"];
        let view = document.pointer_mut(&format!("/bufferViews/{view}"))?;
        let (start, length) = (view["byteOffset"].as_u64().unwrap_or(0), view["byteLength"].as_u64()?);
        let mut stream = binary.get(start as usize..)?.get(..length as usize)?.to_vec();
        packed(&mut stream, random);
        (view["byteOffset"], view["byteLength"]) = (json!(binary.len()), json!(stream.len()));
        binary.extend(stream);
        Some(mutate::join_glb(&document, &binary))
    };
    match (random.random_range(0..8) > 0).then(|| damaged(random)).flatten() {
        Some(damaged) => *file = damaged,
        None => mutate::glb(file, random),
    }
}

/// Counts and code tables come first, and are a small part of the whole, so they get more than their share.
fn packed(bytes: &mut Vec<u8>, random: &mut Pcg32) {
    let reach = *mutate::pick(&[48, 128, 512, usize::MAX, usize::MAX], random);
    let rest = bytes.split_off(reach.min(bytes.len()));
    match random.random_range(0..3) {
        0 if !bytes.is_empty() => {
            let at = random.random_range(0..bytes.len());
            bytes[at] = random.random();
        }
        _ => mutate::bytes(bytes, random),
    }
    bytes.extend(rest);
}

pub(super) fn read_draco(sample: &Sample, bytes: &[u8], _: &Path) -> Result<()> {
    play_own(Document::parse(sample.name.as_ref(), bytes, &alone)?.character()?, None)
}

pub(super) fn ktx2_samples() -> Option<Vec<Sample>> {
    Some(
        ["etc1s", "uastc", "uastc-zstd"]
            .map(|form| sample(&own(&format!("flag-{form}.ktx2")), packed))
            .into(),
    )
}

/// As a triangle's texture, which is either drawn or warned of.
pub(super) fn read_ktx2(_: &Sample, bytes: &[u8], _: &Path) -> Result<()> {
    let document = json!({
        "asset": { "version": "2.0" }, "buffers": [{ "byteLength": bytes.len() }], "nodes": [{ "mesh": 0 }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }], "images": [{ "bufferView": 0 }],
        "accessors": [{ "componentType": 5126, "type": "VEC3", "count": 3 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "extensions": { "KHR_texture_basisu": { "source": 0 } } }],
    });
    let data = Document::parse("flag.glb".as_ref(), &mutate::join_glb(&document, bytes), &alone)?
        .character()
        .unwrap();
    let pixels = data.meshes[0].sections[0].material.texture().and_then(|texture| texture.pixels());
    assert_eq!(pixels.is_some(), data.warnings.is_empty());
    data.warnings.first().map_or(Ok(()), |warning| Err(Error::new(warning, "encode it again")))
}
