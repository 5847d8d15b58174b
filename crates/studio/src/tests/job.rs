//! An animator's whole job, and the questions that guard it, through the widgets.

use std::fs;

use akimbo_core::audit::Finding;
use akimbo_core::contact::{Performance, Span};
use akimbo_core::formats::gltf::Bake;
use akimbo_core::rig::Side;
use akimbo_core::{Animation, Body, Character, Clip, Correction};
use egui::{Key, Modifiers, vec2};

use crate::driver::Driver;

const COMMAND: Modifiers = Modifiers::COMMAND;

/// The heaviest Sim that the slider gives, in a coat.
fn make_heavy_sim(driver: &mut Driver) {
    driver.tab("Create");
    driver.click("New");
    driver.type_into("Name", "heavy");
    driver.press(Modifiers::NONE, Key::Enter);
    let slider = driver.rect("weight");
    driver.drag(slider.center(), slider.right_center() + vec2(20.0, 0.0));
    driver.click("coat");
}

/// A built-in clip as a file, which has no markup.
fn as_file(name: &str) -> Vec<u8> {
    let adult = Character::built_in("adult").unwrap();
    let body = Body::new(&adult, &Default::default()).unwrap();
    let animation = Animation::new(&adult, &Clip::built_in(name).unwrap(), None).unwrap();
    let performance = Performance::new(&body, &animation, Correction::Off);
    Bake { meshes: false, extras: false }.glb(&body, &[(name, &performance)]).unwrap()
}

/// The selected body's, once it has been measured.
fn faults(driver: &mut Driver) -> Vec<Finding> {
    let findings = |driver: &mut Driver| {
        let studio = driver.studio();
        studio.lineup.findings(studio.document.selected().id).map(<[Finding]>::to_vec)
    };
    driver.wait_for("the findings", |driver| findings(driver).is_some());
    findings(driver).unwrap().into_iter().filter(|finding| finding.kind.is_fault()).collect()
}

#[test]
fn an_animator_mends_a_finding_and_exports_what_is_on_screen() {
    let mut driver = Driver::new();
    let (clip, project, export) =
        (driver.path("hips.glb"), driver.path("pose.project.toml"), driver.path("out.glb"));
    fs::write(&clip, as_file("hands-on-hips")).unwrap();
    driver.open(&clip);
    make_heavy_sim(&mut driver);
    driver.tab("Preview");
    let presets: Vec<String> =
        driver.studio().document.character().preset_names().map(str::to_owned).collect();
    presets.iter().for_each(|name| driver.click(&format!("Remove {name}")));

    // The hand is on the hip for a while before the span that should hold it there begins.
    driver.tab("Markup");
    driver.studio().document.edit_markup("Move span", |markup| {
        let on_hip = markup.hands[1][0].clone();
        let between = |from, to| Span { from, to, fade_in: 0.1, fade_out: 0.1, ..on_hip.clone() };
        markup.hands[1] = vec![between(0.1, 0.4), between(1.8, 4.2)];
    });
    let finding = faults(&mut driver).pop().unwrap();
    let is_there = |driver: &mut Driver| {
        faults(driver)
            .iter()
            .any(|other| other.side == finding.side && (other.from..=other.to).contains(&finding.time))
    };
    driver.click(&format!("heavy, {:.2} s: {}", finding.time, finding.describe()));
    assert_eq!((driver.studio().transport.time(), finding.side), (finding.time, Some(Side::Right)));
    let late = driver.studio().document.markup().clone();
    let number = late.hands[1].iter().position(|span| span.to > finding.time).unwrap();
    driver.click(&format!("Right hand, span {number}"));
    driver.click("Delete");
    assert!(!driver.studio().document.markup().hands[1].contains(&late.hands[1][number - 1]));
    driver.click(&format!("Right hand, span {number}"));
    driver.press(Modifiers::NONE, Key::Period);
    let mut edits = 1;
    while is_there(&mut driver) {
        assert!(edits < 5, "starting the span earlier did not mend {finding:?}");
        let grip = driver.rect(&format!("Right hand, span {number}: start")).center();
        driver.drag(grip, grip - vec2(60.0, 0.0));
        edits += 1;
    }
    let mended = driver.studio().document.markup().clone();

    (0..edits).for_each(|_| driver.press(COMMAND, Key::Z));
    assert!(*driver.studio().document.markup() == late && is_there(&mut driver));
    driver.press(COMMAND, Key::Z);
    assert!(driver.studio().document.is_proposed());
    driver.menu("Edit", "Redo move span");
    driver.menu("Edit", "Redo delete span");
    (1..edits).for_each(|_| driver.press(COMMAND | Modifiers::SHIFT, Key::Z));
    assert!(!is_there(&mut driver));
    println!("{} was mended in {edits} edits", finding.describe());

    driver.press(COMMAND, Key::S);
    driver.choose(&project);
    assert!(!driver.studio().document.is_modified() && driver.path("hips.markup.toml").is_file());

    let mut again = Driver::new();
    again.open(&project);
    again.tab("Markup");
    let shape = again.studio().document.selected().body.shape().clone();
    assert_eq!((shape.sliders["weight"], &shape.wear[..]), (1.0, &["coat".to_owned()][..]));
    assert_eq!(*again.studio().document.markup(), mended);
    assert!(!is_there(&mut again));
    again.menu("File", "Export GLB…");
    again.choose(&export);
    again.wait_for("the export", |_| export.is_file());

    // Every joint of the file stands where the tile has it, which is not where the plain clip has it.
    let (baked, rate) = (Clip::load(&export, None).unwrap(), again.studio().document.animation().clip().rate);
    let gap = |driver: &mut Driver, time: f32| {
        driver.type_into("Frame", &(time * rate).round().to_string());
        driver.press(Modifiers::NONE, Key::Enter);
        // Tailoring fades in.
        driver.harness.run_steps(20);
        let (_, shown) = driver.tile("heavy");
        let exported = baked.skeleton.to_model(&baked.pose_at(driver.studio().transport.time()));
        let joints = shown.shaped.body.character().joint_names().zip(&shown.joints);
        let gap = |(name, joint): (&str, &glam::Affine3A)| {
            joint.translation.distance(exported[baked.skeleton.find(name).unwrap().index()].translation)
        };
        joints.map(gap).fold(0.0, f32::max)
    };
    for time in [finding.time, 0.0, 1.5, 4.5] {
        let gap = gap(&mut again, time);
        println!("at {time:.2} s the export is within {:.4} mm of the screen", 1000.0 * gap);
        assert!(gap < 1e-4, "{gap} m at {time} s");
    }
    again.click("off");
    assert!(gap(&mut again, finding.time) > 0.05);
    assert_eq!((driver.studio().messages.failures(), again.studio().messages.failures()), (vec![], vec![]));
}

const MARKUP: &str = "format = 1\n[take.wave]\nlength = 1\nleft = [{ hold = 'free', from = 0, to = 1 }]\n";

/// With an unsaved edit to the markup of `wave.glb`.
fn with_an_edit(mut driver: Driver) -> Driver {
    let clip = driver.path("wave.glb");
    fs::write(&clip, akimbo_core::formats::builtin::clip_bytes("wave").unwrap()).unwrap();
    fs::write(driver.path("wave.markup.toml"), MARKUP).unwrap();
    driver.open(&clip);
    driver.studio().document.edit_markup("Trim span", |markup| markup.hands[0][0].to = 0.5);
    driver.step();
    driver
}

#[test]
fn closing_asks_and_saves_or_not_as_answered() {
    for (answer, is_closed, is_saved) in
        [("Cancel", false, false), ("Don't save", true, false), ("Save", true, true)]
    {
        let mut driver = with_an_edit(Driver::new());
        driver.menu("File", "Quit");
        driver.step();
        assert!(driver.rect("Save before closing?").is_positive());
        assert!(driver.rect("wave.markup.toml").is_positive());
        driver.click(answer);
        let text = fs::read_to_string(driver.path("wave.markup.toml")).unwrap();
        assert_eq!((driver.studio().document.is_closed(), text != MARKUP), (is_closed, is_saved), "{answer}");
    }
}

#[test]
fn a_clash_with_another_program_asks_and_asks_again_at_the_next_save() {
    let mut driver = with_an_edit(Driver::new());
    let (path, theirs) = (driver.path("wave.markup.toml"), MARKUP.replace("to = 1", "to = 0.75"));
    fs::write(&path, &theirs).unwrap();
    driver.wait_for("the question", |driver| driver.shows("Changed both here and outside"));
    driver.click("Decide later");
    driver.press(COMMAND, Key::S);
    assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
    driver.click("Keep mine");
    assert_eq!(fs::read_to_string(&path).unwrap(), MARKUP.replace("to = 1", "to = 0.50"));
}

#[test]
fn nothing_is_cut_off_or_overlaps_in_the_editing_workspaces() {
    let mut driver = with_an_edit(Driver::new());
    driver.studio().lineup.level = akimbo_core::Correction::Slots;
    let steps = [
        ("Markup", &["Left hand, span 1", "Propose", "Accept all", "Right hand, span 1", "Propose"][..]),
        ("Slots", &["hip.side.left"]),
        ("Project", &[]),
    ];
    for (tab, clicks) in steps {
        driver.tab(tab);
        clicks.iter().for_each(|name| driver.click(name));
        driver.harness.hover_at(egui::pos2(900.0, 10.0));
        for density in [2.0, 1.0] {
            driver.set_density(density);
            driver.step();
            assert_eq!(driver.flaws(), [""; 0], "{tab} at a density of {density}");
        }
    }
}
