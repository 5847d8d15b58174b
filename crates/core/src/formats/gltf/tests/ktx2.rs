//! The samples are a flag of 64 by 32 pixels, made with Basis Universal's own encoder: its quarters are red, green,
//! blue and, at the lower right, a half-clear white.

use base64::Engine;
use serde_json::json;

use super::{character_of, triangle, with_file};
use crate::body::CharacterData;

const FORMS: [&str; 3] = ["etc1s", "uastc", "uastc-zstd"];

fn flag(form: &str) -> Vec<u8> {
    std::fs::read(akimbo_testing::root(&format!("tests/formats/flag-{form}.ktx2"))).unwrap()
}

fn wearing(image: &[u8]) -> CharacterData {
    let mut gltf = triangle();
    gltf["meshes"][0]["primitives"][0]["material"] = json!(0);
    gltf["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
    gltf["textures"] = json!([{ "extensions": { "KHR_texture_basisu": { "source": 0 } } }]);
    let encoded = base64::engine::general_purpose::STANDARD.encode(image);
    gltf["images"] = json!([{ "uri": format!("data:image/ktx2;base64,{encoded}") }]);
    character_of(&gltf).unwrap()
}

fn pixels(character: &CharacterData) -> Option<&image::RgbaImage> {
    character.meshes[0].sections[0].material.texture().expect("the file is kept").pixels()
}

#[test]
fn each_form_loads_without_a_warning_and_is_decoded_in_a_build_that_draws() {
    for form in FORMS {
        let character = wearing(&flag(form));
        assert_eq!(character.warnings, [""; 0], "{form}");
        assert_eq!(pixels(&character).is_some(), cfg!(feature = "ktx2"), "{form}");
        let Some(pixels) = pixels(&character) else { continue };
        assert_eq!(pixels.dimensions(), (64, 32));
        let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 128]];
        for ((x, y), color) in [(16, 8), (48, 8), (16, 24), (48, 24)].into_iter().zip(colors) {
            let pixel = pixels.get_pixel(x, y).0;
            assert!(pixel.iter().zip(color).all(|(is, meant)| is.abs_diff(meant) < 24), "{form}: {pixel:?}");
        }
    }
}

#[test]
fn a_header_that_asks_for_too_much_costs_a_warning_and_no_memory() {
    let changed = |form: &str, at: usize, number: u32| {
        let mut bytes = flag(form);
        bytes[at..at + 4].copy_from_slice(&number.to_le_bytes());
        bytes
    };
    for (bytes, cause) in [
        (changed("etc1s", 20, 1 << 20), "pixels along a side"),
        (changed("etc1s", 32, 1 << 30), "one flat image"),
        (changed("etc1s", 68, u32::MAX), "damaged"),
        (changed("uastc", 20, 1 << 14), "damaged"),
        (changed("uastc-zstd", 96, 1 << 30), "damaged"),
        (flag("etc1s")[..300].to_vec(), "damaged"),
    ] {
        let memory = allocation_counter::measure(|| {
            let character = wearing(&bytes);
            assert!(character.warnings[0].contains(cause) && pixels(&character).is_none(), "{cause}");
        });
        assert!(memory.bytes_max < 1 << 20, "{cause}: {memory:?}");
    }
}

#[cfg(feature = "ktx2")]
#[test]
fn damage_behind_a_sound_header_is_warned_of() {
    let mut bytes = flag("uastc-zstd");
    let level = u32::from_le_bytes(*bytes[80..].first_chunk().unwrap()) as usize;
    bytes[level..].fill(0);
    assert_eq!(
        wearing(&bytes).warnings,
        ["material `material 0`, image 0: it is a damaged KTX2 file; a plain colour is drawn instead"]
    );
}

#[test]
fn key_value_data_that_is_not_padded_is_no_obstacle() {
    for form in FORMS {
        let mut bytes = flag(form);
        // One entry of five bytes, and then a length that leads out of the file.
        let start = bytes.len().next_multiple_of(4);
        bytes.resize(start, 0);
        bytes.extend(b"\x05\0\0\0key\0v\0\0\0\xff\xff\xff\x7f");
        bytes[56..64].copy_from_slice([start as u32, 9].map(u32::to_le_bytes).as_flattened());
        assert_eq!(wearing(&bytes).warnings, [""; 0], "{form}");
    }
}

#[test]
fn a_stub_is_kept_and_warned_of() {
    let Some(path) = akimbo_testing::shared("cases/materials/ktx.glb") else { return };
    let character = with_file(&path, |document| document.character()).unwrap();
    assert!(character.warnings.concat().contains("damaged KTX2") && pixels(&character).is_none());
}
