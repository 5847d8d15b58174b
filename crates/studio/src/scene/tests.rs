use std::path::{Path, PathBuf};

use akimbo_core::formats::scene::SceneFile;
use akimbo_core::{Access, Correction};
use akimbo_testing::{root, shared};
use egui::{Key, Modifiers};

use super::pairing::were_made_together;
use crate::Launch;
use crate::driver::Driver;

/// Two who stand in one another, for a second.
const CROWDED: &str = "format = 1\n\n# The host.\n[[actor]]\nname = \"ann\"\nclip = \"wave.glb\"\n\n\
    [[actor]]\nname = \"bob\"\nclip = \"wave.glb\"\nat = [0.1, 0, 0]\n";

/// Only a test of the tailoring waits for it.
fn untailored(home: Option<&Path>) -> Driver {
    let mut driver = Driver::launch(Launch::default(), home);
    driver.studio().lineup.level = Correction::Slots;
    driver
}

fn with_scene(text: &str) -> (Driver, PathBuf) {
    let mut driver = untailored(None);
    let path = driver.path("party.scene.toml");
    std::fs::copy(root("assets/clips/wave.glb"), driver.path("wave.glb")).unwrap();
    std::fs::write(&path, text).unwrap();
    driver.drop_files(&[&path]);
    driver.settle();
    (driver, path)
}

fn recast(driver: &mut Driver, actor: &str, body: &str) {
    driver.click(&format!("Body of {actor}"));
    driver.click(body);
    driver.settle();
}

fn cast_of(driver: &Driver, actor: &str) -> String {
    driver.node(&format!("Body of {actor}")).value().unwrap()
}

fn salsa(name: &str) -> Option<PathBuf> {
    shared(&format!("data/mocap/pairs/salsa_{name}.bvh"))
}

#[test]
fn a_built_in_scene_plays_before_it_is_tailored_and_exports_what_bake_would() {
    let mut driver =
        Driver::launch(Launch { files: vec!["shaking-hands".into()], ..Launch::default() }, None);
    let turn = std::sync::Arc::clone(&driver.studio().lineup.workers.turn);
    let held = turn.lock().unwrap();
    driver.wait_for("the scene", |driver| driver.shows("View of the scene, corrected"));
    let time = driver.studio().transport.time();
    driver.step();
    assert!(driver.studio().transport.time() > time && driver.shows("Checking…"));
    assert!(driver.shows("View of the scene, uncorrected"));
    drop(held);
    recast(&mut driver, "a", "sumo");
    assert!(!driver.shows("Checking…"));

    let mut file = SceneFile::find("shaking-hands", &Access::default()).unwrap();
    file.recast("a", "sumo").unwrap();
    let loaded = file.load(&Access::default()).unwrap();
    let performances = akimbo_core::contact::Performance::of_scene(&loaded.scene, Correction::Full);
    let baked = akimbo_core::formats::gltf::Bake::default().scene(&loaded, &performances).unwrap();
    driver.menu("File", "Export GLB…");
    driver.choose(&driver.path("out.glb"));
    driver.settle();
    assert!(std::fs::read(driver.path("out.glb")).unwrap() == baked.bytes);

    for size in [[900.0, 540.0], [1280.0, 720.0]] {
        driver.harness.set_size(size.into());
        driver.step();
        assert_eq!(driver.flaws(), [""; 0], "at {size:?}");
    }
}

#[test]
fn a_contact_stands_on_the_timeline_and_a_click_goes_to_it() {
    let mut driver = untailored(None);
    driver.tab("Preview");
    driver.click("Clip");
    driver.click("shaking-hands");
    driver.settle();
    let scene =
        SceneFile::find("shaking-hands", &Access::default()).unwrap().load(&Access::default()).unwrap().scene;
    let contact = scene.contacts()[0];
    driver.click(&format!("a's right hand on b's right hand, {:.2} to {:.2} s", contact.from, contact.to));
    let transport = &driver.studio().transport;
    assert!(!transport.is_playing && (contact.from..=contact.to).contains(&transport.time()));
}

#[test]
fn findings_go_to_their_frame_and_go_when_the_file_is_mended() {
    let (mut driver, path) = with_scene(CROWDED);
    assert!(driver.shows("Mark: ann, ") && driver.shows("fault"));
    driver.press(Modifiers::NONE, Key::CloseBracket);
    let time = driver.studio().transport.time();
    assert!(!driver.studio().transport.is_playing && driver.shows(&format!("Mark: ann, {time:.2} s")));

    std::fs::write(&path, "format = 1\n[[actor]]\nclip = ").unwrap();
    driver.wait_for("the fault", |driver| driver.shows("It plays as it last could"));
    assert!(driver.shows("View of the scene, corrected"));
    std::fs::write(&path, CROWDED.replace("0.1,", "3,")).unwrap();
    driver.wait_for("the reload", |driver| driver.shows("Clean") && !driver.shows("Mark: "));
    assert_eq!(driver.studio().messages.failures(), [""; 0]);
}

#[test]
fn recasting_is_undone_and_is_saved_on_top_of_an_edit_outside() {
    let (mut driver, path) = with_scene(CROWDED);
    recast(&mut driver, "ann", "pear");
    recast(&mut driver, "bob", "The built-in child");
    driver.press(Modifiers::COMMAND, Key::Z);
    assert_eq!([cast_of(&driver, "ann"), cast_of(&driver, "bob")], ["pear, adult", "neutral, adult"]);

    std::fs::write(driver.path("bad.toml"), "format = 1\nsliders = 3").unwrap();
    recast(&mut driver, "ann", "A body or character file…");
    driver.choose(&driver.path("bad.toml"));
    driver.settle();
    assert!(driver.shows("bad.toml") && cast_of(&driver, "ann") == "pear, adult");

    let theirs = CROWDED.replace("0.1,", "2,");
    std::fs::write(&path, &theirs).unwrap();
    driver.press(Modifiers::COMMAND, Key::S);
    let expected = theirs.replacen("\"wave.glb\"\n", "\"wave.glb\"\nbody = \"pear\"\n", 1);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), expected);
    assert!(!driver.shows("unsaved"));
}

#[test]
fn markup_that_is_being_edited_counts_in_the_scene() {
    let (mut driver, _) = with_scene(CROWDED);
    driver.click("Edit the markup of bob");
    driver.settle();
    assert!(
        driver.studio().document.source().clip.ends_with("wave.glb") && !driver.shows("View of the scene")
    );
    driver.studio().document.edit_markup("Stale", |markup| markup.length *= 2.0);
    driver.tab("Scene");
    driver.settle();
    assert!(driver.shows("written for a clip of another length"));
}

#[test]
fn only_captures_of_one_world_and_clock_are_a_pair() {
    let (Some(lead), Some(follow), Some(other)) =
        (salsa("05_A"), salsa("05_B"), shared("data/mocap/cmu/02_01_walk.bvh"))
    else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("copy.bvh");
    std::fs::write(&copy, std::fs::read(&lead).unwrap()).unwrap();
    let with = |second: &PathBuf| were_made_together(&[lead.clone(), second.clone()], &Access::default());
    assert_eq!(
        [&follow, &lead, &copy, &other, &"absent.bvh".into()].map(with),
        [true, false, false, false, false]
    );
    for dance in ["02", "04", "12", "14"] {
        let pair = ["A", "B"].map(|dancer| salsa(&format!("{dance}_{dancer}")).unwrap());
        assert!(were_made_together(&pair, &Access::default()), "{dance}");
    }
}

#[test]
fn a_pair_is_offered_survives_a_crash_and_is_saved_and_opened_again() {
    let (Some(lead), Some(follow)) = (salsa("12_A"), salsa("12_B")) else { return };
    let home = tempfile::tempdir().unwrap();
    let mut driver = untailored(Some(home.path()));
    driver.drop_files(&[&lead]);
    driver.drop_files(&[&follow]);
    driver.wait_for("the offer", |driver| driver.shows("Pair these clips?"));
    driver.click("Keep apart");
    driver.drop_files(&[&lead, &follow]);
    driver.wait_for("the offer", |driver| driver.shows("Pair these clips?"));
    driver.click("Pair them");
    driver.wait_for("the pair", |driver| driver.shows("Body of b"));
    driver.drop_files(&["sitting".as_ref()]);
    driver.wait_for("the question", |driver| driver.shows("Save before opening?"));
    driver.click("Cancel");
    driver.click("Body of b");
    driver.click("wispy");
    assert!(driver.harness.state_mut().keep_work());
    drop(driver);

    let mut driver = untailored(Some(home.path()));
    driver.wait_for("the recovery", |driver| {
        let is_ours = driver.shows("the scene salsa_12_A and salsa_12_B");
        if !is_ours && driver.shows("Recover unsaved work?") {
            driver.click("Discard");
        }
        is_ours
    });
    driver.click("Recover");
    driver.wait_for("the pair", |driver| driver.shows("Body of b"));
    driver.press(Modifiers::COMMAND, Key::S);
    driver.choose(&driver.path("dance"));
    let path = driver.path("dance.scene.toml");
    assert!(path.exists() && !driver.harness.state_mut().keep_work());

    let mut next = untailored(None);
    next.drop_files(&[&path]);
    next.wait_for("the question", |next| next.shows("Read outside the scene's folder?"));
    next.click("Allow");
    next.wait_for("the pair", |next| next.shows("Body of b"));
    assert!(cast_of(&next, "b") == "wispy, adult" && next.shows("salsa_12_A.bvh"));
}

#[test]
fn a_projects_list_checks_its_scenes_and_opens_them() {
    let mut driver = untailored(None);
    std::fs::create_dir(driver.path("clips")).unwrap();
    std::fs::write(driver.path("clips/party.scene.toml"), CROWDED.replace("wave.glb", "wave")).unwrap();
    let folder = driver.path("clips");
    driver.studio().document.add_clips(&folder);
    driver.tab("Project");
    driver.wait_for("the verdict", |driver| driver.shows("Faulty  1"));
    driver.click_at(driver.rect("Sort by Clip").center() + egui::vec2(0.0, 28.0));
    driver.wait_for("the scene", |driver| driver.shows("Body of ann"));
}
