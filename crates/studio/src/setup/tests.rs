use std::path::PathBuf;

use akimbo_core::formats::file;
use akimbo_core::rig::{Role, Side};
use akimbo_testing::shared;
use egui::{Key, Modifiers};

use super::draft::Draft;
use crate::Launch;
use crate::driver::Driver;

/// The workspace, on a copy of one of the shared characters.
fn opened(model: &str) -> Option<(Driver, PathBuf)> {
    let source = shared(&format!("data/characters/{model}"))?;
    let mut driver = Driver::new();
    let path = driver.path(source.file_name()?.to_str()?);
    std::fs::write(&path, file::read(&source).unwrap()).unwrap();
    driver.tab("Set-up");
    driver.wait_for("the invitation", |driver| driver.shows("Open your character…"));
    driver.click("Open your character…");
    driver.choose(&path);
    driver.wait_for("the settings", |driver| driver.shows("Height in metres"));
    Some((driver, path.with_extension("character.toml")))
}

fn pick(driver: &mut Driver, picker: &str, option: &str) {
    driver.click(picker);
    driver.click(option);
    driver.settle();
}

#[test]
fn roles_and_garments_are_edited_undone_and_saved_and_the_document_takes_them() {
    let Some((mut driver, path)) = opened("kaykit/Rogue.glb") else { return };
    assert!(driver.shows("Every required role has a joint"));
    pick(&mut driver, "Joint of left hand", "No joint");
    driver.wait_for("the verdict", |driver| driver.shows("for want of: left hand"));
    driver.press(Modifiers::COMMAND, Key::Z);
    driver.wait_for("the undo", |driver| driver.shows("Every required role has a joint"));

    driver.click("Joint of left hand");
    driver.type_into("Search joints", "wrist");
    driver.click("wrist.r");
    driver.wait_for("the fault", |driver| driver.shows("does not hang from `lowerarm.l`"));
    driver.click("Save the set-up");
    assert!(!path.exists(), "a set-up that does not load is not written");

    pick(&mut driver, "Joint of left hand", "wrist.l");
    pick(&mut driver, "Kind of Rogue_Cape", "Optional garment");
    pick(&mut driver, "Body of the clips", "athlete");
    driver.press(Modifiers::COMMAND, Key::S);
    let expected = "format = 1\nclips_made_on = \"athlete\"\ngarments = [\"Rogue_Cape\"]\nalways_worn = []\n\n[roles]\nleftHand = \"wrist.l\"\n";
    assert_eq!(std::fs::read_to_string(&path).unwrap(), expected);
    driver.wait_for("the reload", |driver| {
        driver.studio().document.character().data().wardrobe == ["Rogue_Cape"]
    });
    let skeleton = driver.studio().document.character().skeleton();
    assert_eq!(skeleton.role(Role::Hand(Side::Left)), skeleton.find("wrist.l"));
}

#[test]
fn a_click_gives_a_joint_a_role_and_a_morph_target_is_made_a_slider_under_another_name() {
    let Some((mut driver, path)) = opened("robot/RobotExpressive.glb") else { return };
    let view = driver.rect("Skeleton");
    driver.click("Jaw");
    let mut down_the_middle = (0..12).map(|step| view.center() + egui::vec2(0.0, 20.0 * step as f32));
    assert!(down_the_middle.any(|point| {
        driver.click_at(point);
        driver.shows("Guess jaw again")
    }));
    driver.click("Guess jaw again");

    driver.click("Only these");
    driver.click("Angry");
    driver.type_into("Slider of Angry", "temper");
    driver.click("Save the set-up");
    assert!(std::fs::read_to_string(path).unwrap().contains("{ name = \"temper\", morph = \"Angry\" }"));
}

#[test]
fn a_change_from_outside_is_taken_in_and_one_that_clashes_is_not_replaced_unseen() {
    let folder = tempfile::tempdir().unwrap();
    let mut draft = Draft::open(&folder.path().join("hero.glb"), &Default::default()).unwrap().unwrap();
    std::fs::write(&draft.path, "format = 1\nheight = 1.5 # measured\n").unwrap();
    assert!(!draft.refresh().unwrap() && draft.setup.height == Some(1.5) && !draft.is_modified());
    draft.setup.height = Some(1.6);
    draft.settle();
    std::fs::write(&draft.path, "format = 1\nheight = 1.7 # measured\n").unwrap();
    assert!(draft.save().unwrap_err().cause().contains("another program"));
    let mut theirs = draft.clone();
    theirs.undo();
    assert_eq!(theirs.setup.height, Some(1.7));
    draft.save().unwrap();
    assert_eq!(std::fs::read_to_string(&draft.path).unwrap(), "format = 1\nheight = 1.60 # measured\n");
}

#[test]
fn a_set_up_that_is_not_saved_comes_back_after_a_kill() {
    let Some(source) = shared("data/characters/kaykit/Rogue.glb") else { return };
    let folder = tempfile::tempdir().unwrap();
    let (model, home) = (folder.path().join("Rogue.glb"), folder.path().join("home"));
    std::fs::copy(source, &model).unwrap();
    let mut driver = Driver::launch(Launch { files: vec![model.clone()], ..Launch::default() }, Some(&home));
    driver.tab("Set-up");
    driver.wait_for("the settings", |driver| driver.shows("Height in metres"));
    pick(&mut driver, "Kind of Rogue_Cape", "Optional garment");
    let is_journal = |entry: std::fs::DirEntry| file::extension(&entry.path()) == "json";
    driver.wait_for("the journal", |_| {
        home.join("recovery/set-up").read_dir().is_ok_and(|entries| entries.flatten().any(is_journal))
    });
    drop(driver);

    let mut driver = Driver::launch(Launch::default(), Some(&home));
    driver.step();
    driver.click("Recover");
    driver.wait_for("the settings", |driver| driver.shows("Height in metres"));
    driver.click("Save the set-up");
    assert!(file::read_text(&model.with_extension("character.toml")).unwrap().contains("Rogue_Cape"));
    driver.wait_for("an empty journal", |_| home.join("recovery/set-up").read_dir().unwrap().count() == 0);
}
