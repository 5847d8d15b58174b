//! Every shared file against its own bake.

use std::collections::BTreeSet;
use std::path::Path;

use akimbo_testing::shared;
use rayon::prelude::*;

use super::plain::{Plain, list};
use super::{Desk, bake};
use crate::formats::file;
use crate::formats::gltf::Container;
use crate::formats::gltf::tests::{assert_valid, gltf_files};
use crate::{Body, Character, Shape, Topic};

/// The manual's list of what a bake leaves out: words of its entry, which the warning has too.
const POSE: &str = "rest in the bind pose";
const TAKES: &str = "own takes are left out";

/// The node and the property of each channel of the first take.
fn channels(file: &Plain) -> BTreeSet<String> {
    let targets = list(&file.json["animations"][0]["channels"]).iter().map(|channel| &channel["target"]);
    targets
        .filter(|target| target["node"].is_u64())
        .map(|target| format!("{} {}", target["node"], target["path"]))
        .collect()
}

/// What the bake at `out` of the file at `path` lacks, and has not warned of.
fn faults(path: &Path, out: &Path) -> Vec<String> {
    let (was, character) = (Plain::open(path), Character::load(path));
    let is_character = character.is_ok();
    let character = character.unwrap_or_else(|error| {
        assert!(error.topic() == Some(&Topic::NoMesh) && was.json["meshes"].is_null(), "{error}");
        Character::built_in("adult").unwrap()
    });
    let container = if file::extension(path) == "vrm" { Container::Vrm } else { Container::Glb };
    let baked = bake(&Body::new(&character, &Shape::default()).unwrap(), Some(path), container);
    std::fs::write(out, &baked.bytes).unwrap();
    let is = Plain::open(out);
    let is_warned = |words: &str| baked.warnings.iter().any(|warning| warning.contains(words));
    let is_fault = |part: &String| match part.split('/').skip(1).collect::<Vec<_>>()[..] {
        ["animations", "0", "channels" | "samplers", ..] => {
            is_character && !channels(&was).is_subset(&channels(&is))
        }
        ["animations", "0", ..] => true,
        // A file without meshes is only a clip.
        _ if !is_character => false,
        ["asset", "generator"] => false,
        ["animations", ..] => !is_warned(TAKES),
        ["nodes", _, "translation" | "rotation" | "scale" | "matrix"] => !is_warned(POSE),
        _ => true,
    };
    let mut faults: Vec<String> = was.missing_from(&is).into_iter().filter(is_fault).take(8).collect();
    faults.extend(baked.warnings.iter().filter(|one| !one.contains(POSE) && !one.contains(TAKES)).cloned());
    faults.iter().map(|fault| format!("{}: {fault}", path.display())).collect()
}

#[test]
fn a_neutral_bake_of_every_shared_file_lacks_only_what_the_manual_lists_and_it_warns_of() {
    let (Some(data), Some(cases), desk) = (shared("data"), shared("cases"), Desk::new()) else { return };
    let manual = std::fs::read_to_string(akimbo_testing::root("docs/animator/engines.md")).unwrap();
    assert!([POSE, TAKES].iter().all(|words| manual.contains(words)));
    let mut files =
        [gltf_files(&data), gltf_files(&cases), vec![data.join("characters/vrm/idle_loop.vrma")]].concat();
    // A build may lack the features for these.
    let is_packed =
        |path: &Path| Plain::open(path).json["extensionsRequired"].to_string().contains("_compression");
    files.retain(|path| cfg!(all(feature = "draco", feature = "meshopt")) || !is_packed(path));
    let bakes: Vec<_> =
        files.iter().zip(0..).map(|(path, n)| desk.path(&format!("{n}-{}.glb", file::stem(path)))).collect();
    let faults: Vec<String> =
        files.par_iter().zip(&bakes).flat_map_iter(|(path, out)| faults(path, out)).collect();
    assert!(files.len() > 100 && faults.is_empty(), "{}", faults.join("\n"));
    assert_valid(&bakes);
}
