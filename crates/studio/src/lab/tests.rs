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

/// The first tick from `from` on at which something is so.
fn when(mut recipe: Recipe, test: impl Fn(&Run) -> bool) -> Recipe {
    let mut run = Run::new(&kit().unwrap(), &recipe).unwrap();
    let ticks = recipe.tick..recipe.tick + 14_400;
    recipe.tick = { ticks }.find(|&tick| (run.seek(tick), test(&run)).1).expect("it never happened");
    recipe
}

/// `cargo test --release lab::tests::pictures -- --ignored` draws docs/lab.md's pictures again.
#[test]
#[ignore = "it writes into docs/images"]
fn pictures() {
    use akimbo_life::lab::Scene;
    use akimbo_life::lab::heist::rules::Move;
    let with = |recipe: Recipe, orders: &[(u32, Order)]| Recipe { orders: orders.into(), ..recipe };
    let needs = ["fun", "thirst"].map(|need| (0, Order::Need(need.into(), true)));
    let doing = |clip: &'static str| move |run: &Run| matches!(run.scene(), Scene::Home(home) if home.sim().phase.clip.as_deref() == Some(clip) && home.world.tick > home.sim().phase.start + 14);
    let home = |brain: Kind, clip| when(with(at(Setting::Home, 3600), &needs).with_brain(brain), doing(clip));
    let strikes = |run: &Run| matches!(run.scene(), Scene::Heist(heist) if heist.guards.iter().any(|guard| guard.health < 70.0 && guard.stance() == Some(Move::Strike) && heist.now == guard.moves.since + 3));
    let is_chased = |run: &Run| matches!(run.scene(), Scene::Survivor(scene) if scene.memory.alarm && scene.memory.task == Some(0) && !scene.is_sheltered());
    let presses = [(10, "feed"), (250, "play"), (420, "stroke")]
        .map(|(tick, button)| (tick, Order::Press(button.into())));
    let unbraked = [needs[0].clone(), needs[1].clone(), (0, Order::Brake(false))];
    type SceneFrame<'a> = (&'a str, &'a dyn Fn() -> Recipe, &'a [&'a str]);
    let pictures: [SceneFrame; 10] = [
        ("fsm", &|| home(Kind::Fsm, "eat"), &[]),
        ("tree", &|| home(Kind::Tree, "pinball"), &[]),
        ("utility", &|| home(Kind::Utility, "sleep"), &[]),
        ("goap", &|| home(Kind::Goap, "chop"), &["Fun", "Fun"]),
        ("four", &|| with(at(Setting::Home, 6300), &unbraked), &["All four"]),
        (
            "heist",
            &|| {
                when(with(at(Setting::Heist, 1), &[(0, Order::FightCost(12))]), |run| {
                    run.scene().activity() == "Open the door"
                })
            },
            &[],
        ),
        ("guard", &|| when(at(Setting::Heist, 1), strikes), &["Bruno", "Show the heat map"]),
        ("survivor", &|| when(at(Setting::Survivor, 1500).with_brain(Kind::Utility), is_chased), &[]),
        ("pet", &|| with(at(Setting::Pet, 447), &presses), &[]),
        (
            "challenge",
            &|| at(Setting::Home, 1),
            &["Challenges", "No brakes", "Answer: GOAP", "Check my answer"],
        ),
    ];
    let only = std::env::var("PICTURES").unwrap_or_default();
    for (name, recipe, clicks) in
        pictures.into_iter().filter(|(name, ..)| only.is_empty() || only.contains(name))
    {
        let mut driver = open(&recipe());
        clicks.iter().for_each(|name| driver.click(name));
        driver.settle();
        driver.harness.remove_cursor();
        driver.studio().graphics.draws_views = true;
        driver.harness.run_steps(8);
        driver.screenshot(format!("docs/images/lab-{name}.jpg"));
    }
}
