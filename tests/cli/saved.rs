//! Files as people really save them give the same result as clean ones.

use crate::support::{Desk, shared};

const BODY: &str = "format = 1\n[sliders]\nweight = 0.7\n";
const CHARACTER: &str = "format = 1\nheight = 1.6\n[roles]\nhead = \"neck_joint_1\"\n";
const MARKUP: &str =
    "format = 1\n[take.run]\nlength = 0.2\nleft = [\n{ slot = \"hip.side.left\", from = 0, to = 0.2 },\n]\n";

type Save = fn(&str) -> Vec<u8>;

/// The binary chunk of a bake, which holds every vertex and key and no name.
fn baked(folder: &str, is_shouted: bool, save: Save) -> Option<Vec<u8>> {
    let desk = Desk::new();
    let path = |stem: &str, extension: &str| {
        format!(
            "{folder}/{stem}.{}",
            if is_shouted { extension.to_uppercase() } else { extension.to_owned() }
        )
    };
    let clip =
        std::fs::read_to_string(shared("data/mocap/cmu/02_03_run.bvh")?).unwrap().replace("\r\n", "\n");
    let names = |text: &str, name: &str| {
        text.replace(name, &if is_shouted { name.to_uppercase() } else { name.to_owned() })
    };
    let clip =
        ["Left", "Right", "Hips", "Arm", "Leg"].into_iter().fold(clip, |clip, name| names(&clip, name));
    let figure = shared("data/gltf/samples/RiggedFigure/glTF-Binary/RiggedFigure.glb")?;
    desk.write(&path("figure", "glb"), std::fs::read(figure).unwrap());
    desk.write(&path("figure", "character.toml"), save(&names(CHARACTER, "neck_joint")));
    desk.write(&path("stout", "toml"), save(BODY));
    desk.write(&path("run", "bvh"), save(&clip));
    desk.write(&path("run", "markup.toml"), save(MARKUP));
    let files =
        [&path("run", "bvh"), "--character", &path("figure", "glb"), "--body", &path("stout", "toml")];
    let run = desk.ok(&[&["bake"], &files[..], &["--correction", "slots", "--out", "x.glb"]].concat());
    assert!(run.err.contains("stale"), "the markup is read");
    let glb = desk.read("x.glb");
    Some(glb[20 + u32::from_le_bytes(*glb[12..].first_chunk()?) as usize..].to_vec())
}

#[test]
fn line_ends_marks_tabs_blank_lines_letter_case_and_accents_change_nothing() {
    let Some(clean) = baked("files", false, |text| text.into()) else { return };
    let ways: [(&str, Save); 5] = [
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("CR", |text| text.replace('\n', "\r").into()),
        ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
        ("UTF-16", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("tabs and blank lines", |text| text.replace(' ', "\t").replace('\n', " \n\n\t").into()),
    ];
    for (name, save) in ways {
        assert!(baked("files", false, save).unwrap() == clean, "{name}");
    }
    assert!(baked("mes fichiers/été", true, |text| text.into()).unwrap() == clean);
}

#[test]
fn a_file_names_one_outside_its_folder_only_when_the_user_allows_it() {
    let desk = Desk::new();
    desk.write("clothes/cape.glb", include_bytes!("../../assets/wardrobe/tee.glb"));
    desk.write("bodies/caped.toml", "format = 1\nwear = [\"../clothes/cape.glb\"]\n");
    desk.refused(&["info", "bodies/caped.toml"], &["caped.toml", "outside its own folder", "--allow-read"]);
    assert!(desk.ok(&["info", "bodies/caped.toml", "--allow-read", "clothes"]).out.contains("cape"));
}

#[test]
fn info_names_a_slip_in_the_character_file_of_a_model_that_has_takes() {
    let Some(figure) = shared("data/gltf/samples/RiggedFigure/glTF-Binary/RiggedFigure.glb") else { return };
    let desk = Desk::new();
    desk.write("figure.glb", std::fs::read(figure).unwrap());
    desk.write("figure.character.toml", "format = 1\nclips_made_on = \"athlet\"\n");
    desk.refused(&["info", "figure.glb"], &["figure.character.toml", "did you mean `athlete`?"]);
}
