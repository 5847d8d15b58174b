use akimbo_life::content::lab::{code, kit};
use akimbo_life::lab::{Order, Recipe, Run, Setting};
use akimbo_life::think::Kind;
use egui::{Key, Modifiers, vec2};

use super::Lab;
use crate::Launch;
use crate::driver::Driver;

/// Paused, unless it is at tick 0.
fn open(recipe: &Recipe) -> Driver {
    let lab = Lab::at(Run::new(&kit().unwrap(), recipe).unwrap());
    let mut driver = Driver::launch(Launch { workspace: Some(Box::new(lab)), ..Launch::default() }, None);
    driver.step();
    driver
}

fn at(scene: Setting, tick: u32) -> Recipe {
    Recipe { tick, ..Recipe::new(scene, 1) }
}

/// The run on screen, by way of its share code.
fn shared(driver: &mut Driver) -> Run {
    driver.click("Share…");
    let code = driver.node("Share code").value().unwrap();
    driver.click("Close");
    code::open(&kit().unwrap(), &code).unwrap().run
}

fn orders(driver: &mut Driver) -> Vec<Order> {
    shared(driver).recipe().orders.iter().map(|(_, order)| order.clone()).collect()
}

#[test]
fn a_student_fails_a_challenge_and_then_completes_it() {
    let mut driver = open(&at(Setting::Home, 1));
    driver.click("Challenges");
    for (answer, verdict, score) in [("Wash", "Not this time", "0 OF"), ("Eat", "Right!", "1 OF")] {
        driver.click("Who goes first?");
        driver.click(&format!("Answer: {answer}"));
        driver.click("Check my answer");
        driver.wait_for("the verdict", |driver| driver.shows(verdict));
        assert!(driver.shows("So Eat runs"), "the run that was judged is on show");
        driver.click("All challenges");
        assert!(driver.shows(score));
    }
}

#[test]
fn a_challenges_set_up_outlasts_a_look_at_another_scene() {
    let mut driver = open(&at(Setting::Home, 1));
    for name in ["Challenges", "Who goes first?"] {
        driver.click(name);
    }
    let set_up = orders(&mut driver);
    driver.click("Heist");
    assert!(driver.shows("Set it up again"));
    driver.click("Home");
    assert!(!set_up.is_empty() && orders(&mut driver) == set_up);
}

#[test]
fn a_brain_that_is_switched_while_paused_shows_its_own_next_thought() {
    let mut driver =
        open(&Recipe { orders: vec![(0, Order::Level("hunger".into(), 60.0))], ..at(Setting::Home, 30) });
    driver.click("GOAP");
    assert!(driver.shows("its next thought") && driver.shows("The goal is") && driver.shows("Mon 07:03"));
}

#[test]
fn brains_are_switched_compared_rewound_and_exported() {
    let mut driver =
        open(&Recipe { orders: vec![(0, Order::Level("hunger".into(), 60.0))], ..at(Setting::Home, 30) });
    let traces = [
        ("Behaviour tree", "From the top"),
        ("Utility", "inertia"),
        ("GOAP", "The goal is"),
        ("State machine", "It stays until"),
    ];
    for (brain, words) in traces {
        driver.click(brain);
        (0..10).for_each(|_| driver.press(Modifiers::NONE, Key::ArrowRight));
        assert!(driver.shows(words), "{brain}");
    }
    driver.click("Fun");
    assert!(driver.shows("+11"));
    driver.click("All four");
    driver.click("Every brake");
    let timeline = driver.rect("Timeline");
    driver.click_at(timeline.lerp_inside(vec2(0.125, 0.3)));
    assert!(
        driver.shows("Mon 10:00")
            && Kind::ALL.iter().all(|kind| driver.shows(&format!("{kind}: 0 accidents")))
    );
    driver.click("Why: GOAP");
    assert_eq!(
        shared(&mut driver).scene().design().map(|design| (design.settings.kind, design.settings.brake)),
        Some((Kind::Goap, false))
    );

    driver.click("Export tree…");
    let path = driver.path("mine.xml");
    driver.choose(&path);
    assert!(std::fs::read_to_string(path).unwrap().contains("<DoPlay/>"));
}

#[test]
fn a_pasted_code_opens_its_run_or_says_what_is_wrong() {
    let (mut driver, kit) = (open(&at(Setting::Pet, 1)), kit().unwrap());
    let good = code::share(&kit, &at(Setting::Heist, 90));
    driver.click("Open a code…");
    driver.type_into("Share code", &good[..good.len() - 2]);
    driver.click("Open");
    assert!(driver.shows("damaged"));
    driver.type_into("Share code", &good);
    driver.click("Open");
    assert_eq!(shared(&mut driver).recipe(), &at(Setting::Heist, 90));
    driver.click("I play");
    driver.click_at(driver.rect("View").center());
    assert!(matches!(orders(&mut driver)[..], [Order::Play(true), Order::Hero(_)]));
}

#[test]
fn a_patrol_is_placed_by_its_ends_and_the_pet_is_played_with() {
    let mut driver = open(&at(Setting::Survivor, 1));
    driver.click("Add a patrol");
    [-60.0, 60.0].into_iter().for_each(|x| driver.click_at(driver.rect("View").center() + vec2(x, 40.0)));
    driver.click("Radius");
    assert!(driver.shows("3 OF 6"));
    assert!(matches!(orders(&mut driver)[..], [Order::Patrol([a, b]), Order::Sight(_)] if b.x > a.x + 2.0));

    driver.click("Pet");
    driver.click("Play button");
    assert!(driver.shows("Content → Playing: [play]"));
}
