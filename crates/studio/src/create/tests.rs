//! Making a Sim through the widgets.

use akimbo_core::Shape;
use egui::{Key, Modifiers, vec2};

use crate::driver::Driver;

/// Paused, with the arms hanging.
fn create() -> Driver {
    let mut driver = Driver::new();
    driver.studio().transport.seek(0.0);
    let document = &mut driver.studio().document;
    document.select(document.bodies()[0].id);
    driver.tab("Create");
    driver.settle();
    driver
}

fn shape(driver: &mut Driver) -> Shape {
    driver.studio().document.selected().body.shape().clone()
}

#[test]
fn a_sim_is_shaped_dressed_coloured_named_saved_and_opened_again() {
    let mut driver = create();
    driver.click("New");
    driver.type_into("Search sliders", "size nose");
    assert!(driver.shows("nose-size") && !driver.shows("muscle"));
    let slider = driver.rect("nose-size");
    driver.drag(slider.center(), slider.lerp_inside([0.75, 0.5]));
    ["coat", "bob", "bun", "Colour of hair", "#211b1c"].into_iter().for_each(|name| driver.click(name));
    assert_eq!(shape(&mut driver).colors["hair"], [0x21, 0x1b, 0x1c]);
    driver.type_into("Hex", "C9984C");
    driver.click("Colour of hair");
    driver.type_into("Name", "Mo");
    driver.press(Modifiers::NONE, Key::Enter);
    let made = Shape::default()
        .with_slider("nose-size", 0.5)
        .wearing("coat")
        .wearing("hair-bun")
        .with_color("hair", [0xc9, 0x98, 0x4c]);
    assert_eq!(shape(&mut driver), made);

    driver.click("Save as…");
    driver.press(Modifiers::NONE, Key::Enter);
    assert_eq!(Shape::load(driver.path("Mo.toml")).unwrap(), made);

    let mut other = Driver::new();
    other.menu("File", "Open…");
    other.choose(&driver.path("Mo.toml"));
    other.wait_for("the body", |other| other.studio().document.selected().name == "Mo");
    assert_eq!(shape(&mut other), made);
}

#[test]
fn a_preset_keeps_the_clothes_and_a_random_sim_is_one_step_to_undo() {
    let mut driver = create();
    ["tee", "sumo"].into_iter().for_each(|name| driver.click(name));
    let dressed = shape(&mut driver);
    assert_eq!((dressed.sliders["weight"], &dressed.wear[..]), (1.0, &["tee".to_owned()][..]));
    driver.click("Random");
    assert!(shape(&mut driver).sliders.len() > 30);
    driver.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(shape(&mut driver), dressed);
}

#[test]
fn pulled_skin_follows_the_pointer_and_the_air_beside_it_orbits() {
    let mut driver = create();
    let place = |driver: &Driver, slot: &str| {
        let (pane, pose) = driver.tile("neutral");
        pane.project(pose.slot(pose.shaped.body.character().slot(slot).unwrap())).unwrap()
    };
    for (framing, slot, pull) in
        [("Body", "belly.front", vec2(-60.0, 0.0)), ("Face", "nose", vec2(-50.0, 0.0))]
    {
        driver.click(framing);
        driver.press(Modifiers::NONE, Key::Num5);
        driver.harness.run_steps(12);
        let (from, yaw) = (place(&driver, slot), driver.tile("neutral").0.camera.yaw);
        driver.drag(from + vec2(3.0, 0.0), from + pull);
        let pulled = shape(&mut driver).sliders;
        let part = slot.split('.').next().unwrap();
        assert!(
            pulled.len() == 1 && pulled.iter().all(|(name, &value)| name.starts_with(part) && value > 0.2),
            "{pulled:?}"
        );
        assert!(place(&driver, slot).x < from.x - 5.0 && driver.tile("neutral").0.camera.yaw == yaw);
        driver.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(shape(&mut driver), Shape::default());
    }
    let (pane, _) = driver.tile("neutral");
    driver.drag(pane.rect.left_center() + vec2(15.0, 0.0), pane.rect.left_center() + vec2(75.0, 0.0));
    assert!(driver.tile("neutral").0.camera.yaw < pane.camera.yaw - 0.3);
    assert_eq!(shape(&mut driver), Shape::default());
}
