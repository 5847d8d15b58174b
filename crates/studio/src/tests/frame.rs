//! Files coming in, and the layout.

use egui::{Key, Modifiers};

use crate::Launch;
use crate::driver::Driver;

#[test]
fn a_dropped_file_opens_and_is_recent_in_the_next_run_and_a_bad_one_changes_nothing() {
    let (home, open) =
        (tempfile::tempdir().unwrap(), |driver: &mut Driver| driver.studio().document.source().clip.clone());
    let mut driver = Driver::launch(Launch::default(), Some(home.path()));
    let (clip, bad) = (driver.path("my wave.glb"), driver.path("cut.bvh"));
    std::fs::copy(akimbo_testing::root("assets/clips/wave.glb"), &clip).unwrap();
    std::fs::write(&bad, "HIERARCHY\nROOT hips {").unwrap();

    driver.drop_files(&[&clip]);
    assert!(open(&mut driver).ends_with("my wave.glb") && driver.shows("View of sumo"));
    driver.drop_files(&[&bad]);
    assert!(open(&mut driver).ends_with("my wave.glb") && driver.shows("cut.bvh: "));
    driver.click("Dismiss");
    assert!(!driver.shows("cut.bvh: "));

    let mut next = Driver::launch(Launch::default(), Some(home.path()));
    ["File", "Open recent", "my wave.glb"].into_iter().for_each(|name| next.click(name));
    next.wait_for("the clip", |next| open(next).ends_with("my wave.glb"));
}

#[test]
fn the_file_dialog_browses_objects_and_asks_before_replacing() {
    let mut driver = Driver::new();
    driver.studio().transport.seek(0.0);
    std::fs::create_dir(driver.path("cast")).unwrap();
    std::fs::write(driver.path("cast/sumo.toml"), "mine").unwrap();
    driver.tab("Create");
    driver.click("Open…");
    driver.choose(&driver.path("absent.toml"));
    assert!(driver.shows("There is no such file"));
    driver.press(Modifiers::NONE, Key::Escape);

    driver.click("Save as…");
    driver.click(&format!("cast{}", std::path::MAIN_SEPARATOR));
    driver.click("Save");
    assert_eq!(std::fs::read(driver.path("cast/sumo.toml")).unwrap(), b"mine");
    driver.click("Replace");
    assert!(akimbo_core::Shape::load(driver.path("cast/sumo.toml")).is_ok());
}

#[test]
fn no_text_is_cut_off_or_overlaps_at_either_density_or_in_the_smallest_window() {
    let (mut driver, mut flaws) = (Driver::new(), Vec::new());
    driver.studio().transport.seek(2.0);
    // Uncorrected, there are findings to lay out.
    driver.studio().lineup.level = akimbo_core::Correction::Off;
    for tab in ["Start", "Create", "Preview"] {
        driver.tab(tab);
        driver.settle();
        for (size, density) in [([900.0, 540.0], 1.0), ([1280.0, 720.0], 2.0), ([1280.0, 720.0], 1.0)] {
            driver.harness.set_size(size.into());
            driver.set_density(density);
            driver.step();
            flaws.extend(
                driver.flaws().into_iter().map(|flaw| format!("{tab} at {size:?} x {density}: {flaw}")),
            );
        }
    }
    assert!(flaws.is_empty(), "{flaws:#?}");
}
