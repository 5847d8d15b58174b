//! The files that the Sims of a saved game name.

use crate::support::{Desk, ROOT};

const RUN: [&str; 4] = ["live", "--headless", "--days", "0"];

fn household(look: &str) -> String {
    format!("format = 1\n[[sims]]\nname = 'Ada'\nlook = {{ {look} }}\n")
}

#[test]
fn a_save_reads_nothing_outside_its_folder_without_leave() {
    let desk = Desk::new();
    desk.write("private/hero.glb", desk.bake("a.glb", &["wave"]).to_bytes());
    desk.copy(&format!("{ROOT}/assets/wardrobe/coat.glb"), "private/coat.glb");
    desk.write("game/dressed.toml", "format = 1\nwear = ['../private/coat.glb']");
    for look in [
        "character = '../private/hero.glb'",
        "outfits = { everyday = ['../private/coat.glb'] }",
        "body = 'dressed.toml'",
        "body = \"format = 1\\nwear = ['../private/coat.glb']\"",
    ] {
        desk.write("game/own.toml", household(look));
        let (start, leave) =
            (["--household", "game/own.toml", "--save", "game/a.json"], ["--allow-read", "private"]);
        desk.refused(&[&RUN[..], &start].concat(), &["outside its own folder"]);
        let saved = desk.ok(&[&RUN[..], &start, &leave].concat());
        desk.refused(
            &[&RUN[..], &["--load", "game/a.json"]].concat(),
            &["a.json", "private/", "--allow-read"],
        );
        assert_eq!(desk.ok(&[&RUN[..], &["--load", "game/a.json"], &leave].concat()).out, saved.out);
    }
}

#[test]
fn a_save_may_be_saved_over_and_moves_with_the_files_beside_it() {
    let desk = Desk::new();
    desk.copy(&format!("{ROOT}/assets/wardrobe/coat.glb"), "game/art/coat.glb");
    desk.write("game/art/dressed.toml", "format = 1\nwear = ['coat.glb']");
    desk.write("game/own.toml", household("body = 'art/dressed.toml'"));
    desk.ok(&[&RUN[..], &["--household", "game/own.toml", "--save", "game/a.json"]].concat());
    desk.ok(&[&RUN[..], &["--load", "game/a.json", "--save", "game/a.json"]].concat());
    std::fs::rename(desk.path("game"), desk.path("moved")).unwrap();
    let mut draw = desk.command(&["live", "--load", "a.json", "--size", "64x64", "--out", "a.png"]);
    let drawn = draw.current_dir(desk.path("moved")).output().unwrap();
    assert!(drawn.status.success() && drawn.stderr.is_empty(), "{drawn:?}");
}
