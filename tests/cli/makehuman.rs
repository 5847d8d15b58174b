//! MakeHuman in each form that users have it, and its garments.

use std::io::Write;
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::support::{Desk, files_under, shared};

const WAVE: [&str; 5] = ["wave", "--to", "0.2", "--correction", "off"];

fn pack(data: &str, archive: &Path, folder: &str) {
    let mut zip = ZipWriter::new(std::fs::File::create(archive).unwrap());
    for path in files_under(data) {
        let name = path.strip_prefix(data).unwrap().to_string_lossy();
        let method =
            if name.ends_with(".mhclo") { CompressionMethod::Deflated } else { CompressionMethod::Stored };
        zip.start_file(format!("{folder}/{name}"), SimpleFileOptions::default().compression_method(method))
            .unwrap();
        zip.write_all(&std::fs::read(&path).unwrap()).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn the_zip_and_the_wheel_bake_what_the_folder_does() {
    let Some(data) = shared("data/makehuman") else { return };
    let desk = Desk::new();
    pack(&data, &desk.path("mpfb.zip"), "mpfb/data");
    pack(&data, &desk.path("anny-1.0-py3-none-any.whl"), "anny/data/mpfb2");
    let results = [&data, "mpfb.zip", "anny-1.0-py3-none-any.whl"].map(|source| {
        desk.bake(
            "a.glb",
            &[&WAVE[..], &["--character", source, "--body", "sumo", "--wear", "bob02"]].concat(),
        );
        (desk.read("a.glb"), desk.ok(&["info", source, "--json"]).out)
    });
    assert!(results[0] == results[1] && results[0] == results[2]);
}

/// A desk with a copy of the shoes in `kit/`.
fn with_shoes(data: &str) -> Desk {
    let desk = Desk::new();
    for path in files_under(format!("{data}/clothes/shoes01")) {
        desk.write(&format!("kit/{}", path.file_name().unwrap().display()), std::fs::read(&path).unwrap());
    }
    desk
}

#[test]
fn a_body_file_finds_garments_beside_itself_and_none_takes_them_off() {
    let Some(data) = shared("data/makehuman") else { return };
    let desk = with_shoes(&data);
    desk.write("kit/body.toml", "format = 1\nwear = [\"shoes01.mhclo\"]\n[colors]\nshoes01 = \"#ff0000\"\n");
    let args = [&WAVE[..], &["--character", &data, "--body", "kit/body.toml"]].concat();
    let run = desk.ok(&[&["bake", "--out", "a.glb"], &args[..]].concat());
    assert_eq!(run.err.matches("shoes01 is drawn in a plain colour").count(), 1, "{run:#?}");
    let shod = desk.bake("a.glb", &args);
    assert_eq!(shod.names("meshes"), ["skin", "eyes", "shoes01"]);
    assert_eq!(
        shod.json["materials"][2]["pbrMetallicRoughness"]["baseColorFactor"],
        serde_json::json!([1.0, 0.0, 0.0, 1.0])
    );
    let hatted = desk.bake("a.glb", &[&args[..], &["--wear", "none", "--wear", "fedora"]].concat());
    assert_eq!(hatted.names("meshes"), ["skin", "eyes", "fedora"]);
}

#[test]
fn a_garment_with_its_texture_wears_it_and_does_not_warn() {
    let Some(data) = shared("data/makehuman") else { return };
    let desk = with_shoes(&data);
    for (map, color) in [("diffuse", [200, 0, 0, 255]), ("normal", [128, 128, 255, 255])] {
        let path = desk.path(&format!("kit/shoes01_{map}.png"));
        image::RgbaImage::from_pixel(4, 4, image::Rgba(color)).save(path).unwrap();
    }
    let args =
        [&["bake", "--out", "a.glb"], &WAVE[..], &["--character", &data, "--wear", "kit/shoes01.mhclo"]]
            .concat();
    assert!(!desk.ok(&args).err.contains("shoes01"));
    assert_eq!(crate::glb::Glb::new(&desk.read("a.glb")).names("images").len(), 4);
}

#[test]
fn a_cut_garment_is_refused() {
    let Some(data) = shared("data/makehuman") else { return };
    for name in ["kit/shoes01.mhclo", "kit/shoes01.obj"] {
        let desk = with_shoes(&data);
        desk.write(name, &desk.read(name)[..20_000]);
        desk.refused(&["info", "kit/shoes01.mhclo", "--character", &data], &[name]);
    }
}
