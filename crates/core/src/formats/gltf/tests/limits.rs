//! A small file that asks for much is refused before the memory is taken.

use serde_json::{Value, json};

use super::{character_of, floats, triangle, with_bytes, with_file};
use crate::contact::Performance;
use crate::formats::{bvh, file, limits};
use crate::rig::{Role, Side};
use crate::{Access, Animation, Body, Character, Clip, Correction};

/// Why it is refused, having taken less than a megabyte besides the file's own text.
fn refusal(gltf: &Value) -> String {
    let (text, mut cause) = (gltf.to_string(), String::new());
    let memory = allocation_counter::measure(|| {
        let read = with_bytes(text.as_bytes(), |document| document.character().and(document.clip(None)));
        cause = read.unwrap_err().cause().to_owned();
    });
    assert!(memory.bytes_max < (1 << 20) + 2 * text.len() as u64, "{cause}: {} bytes", memory.bytes_max);
    cause
}

#[test]
fn each_limit_is_checked_before_memory_is_taken() {
    let changed = |pointer: &str, value: Value| {
        let mut gltf = triangle();
        *gltf.pointer_mut(pointer).unwrap() = value;
        gltf
    };
    let vertices = json!({ "componentType": 5126, "type": "VEC3", "count": 60_000_000 });
    let packed =
        json!({ "EXT_meshopt_compression": { "count": 1 << 30, "byteStride": 12, "mode": "ATTRIBUTES" } });
    let chain = (1..=600).map(|next| json!({ "children": [next] })).chain([json!({})]);
    let mut long = triangle();
    let input = floats(&mut long, "SCALAR", 2, &[0., 1e5]);
    long["animations"] = json!([{
        "samplers": [{ "input": input, "output": input }],
        "channels": [{ "sampler": 0, "target": { "path": "pointer" } }],
    }]);
    for (gltf, expected) in [
        (changed("/accessors/0", vertices), "60000000 vertices are over the limit"),
        (changed("/bufferViews/0", json!({ "extensions": packed })), "unpacked bytes are over the limit"),
        (changed("/nodes", chain.collect()), "levels of nodes are over the limit"),
        (changed("/nodes", json!([{ "children": [1] }, { "children": [0] }])), "form a loop"),
        (changed("/nodes/0/mesh", json!(7)), "there is no mesh 7"),
        (long, "frames are over the limit"),
    ] {
        assert!(refusal(&gltf).contains(expected), "{}", refusal(&gltf));
    }
    let flood = format!("{{\"nodes\":[{}{{}}]}}", "{},".repeat(limits::JSON_LISTS));
    assert!(with_bytes(flood.as_bytes(), |_| Ok(())).unwrap_err().cause().contains("objects and lists"));
    let bomb = [&[0x1f, 0x8b, 8, 0][..], &u32::MAX.to_le_bytes()].concat();
    assert!(file::gunzip(&bomb).unwrap_err().cause().contains("unpacked bytes are over the limit"));
}

#[test]
fn a_nan_is_an_error() {
    let mut gltf = triangle();
    super::set_attribute(&mut gltf, "POSITION", "VEC3", &[f32::NAN; 9]);
    assert!(refusal(&gltf).contains("NaN"));
}

fn textured(uri: &str) -> Value {
    let mut gltf = triangle();
    gltf["meshes"][0]["primitives"][0]["material"] = json!(0);
    gltf["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
    (gltf["textures"], gltf["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": uri }]));
    gltf
}

#[test]
fn a_texture_over_the_limit_is_never_decoded() {
    let folder = tempfile::tempdir().unwrap();
    image::GrayImage::new(limits::TEXTURE_SIDE as u32 + 1, 1).save(folder.path().join("wide.png")).unwrap();
    let path = folder.path().join("a.gltf");
    std::fs::write(&path, textured("wide.png").to_string()).unwrap();
    assert!(
        with_file(&path, |document| document.character()).unwrap().warnings[0]
            .contains("pixels along a side")
    );
}

#[test]
fn a_file_outside_the_folder_is_read_only_once_the_user_allows_it_and_a_url_never() {
    let home = tempfile::tempdir().unwrap();
    let (maps, path) = (home.path().join("maps"), home.path().join("model/a.gltf"));
    [&maps, path.parent().unwrap()].map(std::fs::create_dir).into_iter().for_each(Result::unwrap);
    image::GrayImage::new(1, 1).save(maps.join("skin.png")).unwrap();
    let mut uris = vec!["../maps/skin.png".to_owned(), maps.join("skin.png").display().to_string()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&maps, path.with_file_name("link")).unwrap();
        uris.push("link/skin.png".to_owned());
    }
    let access = Access::default();
    let warnings = |uri: &str| {
        let (text, beside) = (textured(uri).to_string(), access.files_beside(&path));
        super::Document::parse(&path, text.as_bytes(), &beside)
            .unwrap()
            .character()
            .unwrap()
            .warnings
            .concat()
    };
    assert!(uris.iter().all(|uri| warnings(uri).contains("outside its own folder")));
    access.allow([&maps]);
    assert!(uris.iter().all(|uri| warnings(uri).is_empty()));
    assert!(character_of(&textured("made-up:skin.png")).unwrap().warnings[0].contains("fetches no URL"));
}

#[test]
fn a_clip_ten_times_as_long_takes_at_most_twelve_times_the_memory() {
    let Some(path) = akimbo_testing::shared("data/mocap/cmu/02_01_walk.bvh") else { return };
    let (text, adult) = (std::fs::read_to_string(path).unwrap(), Character::built_in("adult").unwrap());
    let (header, rows) =
        text.split_at(text.find("Frame Time").and_then(|at| Some(at + text[at..].find('\n')?)).unwrap());
    let [short, long] = [1, 10].map(|times| {
        let text = format!("{header}{}", rows.repeat(times));
        allocation_counter::measure(|| {
            drop(Animation::new(&adult, &bvh::read(&text, "walk", &[]).unwrap(), None).unwrap());
        })
    });
    assert!(long.bytes_max <= 12 * short.bytes_max, "{long:?} against {short:?}");
    assert!(long.bytes_total <= 12 * short.bytes_total, "{long:?} against {short:?}");
}

#[test]
fn a_bake_holds_no_copy_of_the_keys_that_it_leaves_alone() {
    let (adult, clip) = (Character::built_in("adult").unwrap(), Clip::built_in("hands-on-hips").unwrap());
    let sumo = Body::new(&adult, &adult.preset("sumo").unwrap()).unwrap();
    let baked =
        Performance::new(&sumo, &Animation::new(&adult, &clip, None).unwrap(), Correction::Slots).bake();
    let keys = |clip: &Clip, role| {
        let joint = clip.skeleton.role(role).unwrap();
        clip.joints[joint.index()].rotation.as_ref().unwrap().values().as_ptr()
    };
    assert_eq!(keys(&baked, Role::Head), keys(&clip, Role::Head));
    assert_ne!(keys(&baked, Role::LowerArm(Side::Left)), keys(&clip, Role::LowerArm(Side::Left)));
}
