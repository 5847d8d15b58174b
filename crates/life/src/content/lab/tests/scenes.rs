use glam::Vec2;

use super::{run, scene};
use crate::lab::sight::Sight;
use crate::lab::survivor::{PATROLS, Survivor};
use crate::lab::walker::Walker;
use crate::lab::{Order, Setting};
use crate::think::Kind;

/// The survivor at (4, 9), in the open, with one enemy who stands `gap` metres to its east.
fn stalked(gap: f32, orders: impl IntoIterator<Item = Order>) -> Survivor {
    let post = Vec2::new(4.0 + gap, 9.0);
    let setting = [Order::Dismiss(0), Order::Dismiss(1), Order::Patrol([post; 2])];
    let mut scene = scene!(run(Setting::Survivor, 1, setting.into_iter().chain(orders)), Survivor);
    scene.body = Walker::new(Vec2::new(4.0, 9.0), 0.0);
    scene
}

const RADIUS: Order = Order::Sight(Sight { range: 4.0, cone: None });

#[test]
fn a_timeout_stops_flicker_at_the_edge_of_a_range() {
    let changes = |timeout| {
        let mut scene = stalked(4.0, [RADIUS, Order::Timeout(timeout)]);
        for tick in 0..60 {
            scene.enemies[0].body = Walker::new(Vec2::new(8.0, 9.0), 0.0);
            scene.body = Walker::new(Vec2::new(if tick % 4 < 2 { 4.05 } else { 3.95 }, 9.0), 0.0);
            scene.tick();
        }
        scene.enemies[0].hunt.changes
    };
    assert_eq!([0, 20].map(changes), [30, 1]);
}

#[test]
fn a_radius_sees_through_a_wall_and_a_cone_does_not() {
    let scene = stalked(4.0, []);
    let watcher = Walker::new(Vec2::new(6.0, 6.0), std::f32::consts::FRAC_PI_2);
    let sees =
        |cone| Sight { range: 4.0, cone }.sees(scene.rules.terrain(true), &watcher, Vec2::new(8.0, 6.0));
    assert_eq!([None, Some(100.0)].map(sees), [true, false]);
}

#[test]
fn under_every_brain_fear_sends_the_survivor_to_a_shelter() {
    for kind in Kind::ALL {
        let mut scene = stalked(3.9, [RADIUS, Order::Brain(kind)]);
        (0..25).for_each(|_| scene.tick());
        assert_eq!(
            (scene.is_sheltered(), scene.counts.deaths, scene.memory.task),
            (true, 0, Some(0)),
            "{kind}"
        );
    }
}

#[test]
fn contact_kills_and_deaths_are_counted() {
    let mut scene = stalked(0.3, [RADIUS]);
    (0..30).for_each(|_| scene.tick());
    assert_eq!((scene.counts.deaths, scene.dead.is_some()), (1, true));
    (0..30).for_each(|_| scene.tick());
    assert_eq!((scene.counts.deaths, scene.dead), (1, None));
}

#[test]
fn with_no_enemies_every_brain_thrives() {
    for kind in Kind::ALL {
        let mut run = run(Setting::Survivor, 1, [Order::Dismiss(0), Order::Dismiss(1), Order::Brain(kind)]);
        run.seek(6000);
        let counts = run.scene().counts();
        assert_eq!((counts.deaths, counts.accidents, counts.distress), (0, 0, 0), "{kind}");
    }
}

#[test]
fn there_are_at_most_six_patrols() {
    let patrols = (0..9).map(|x| Order::Patrol([Vec2::new(x as f32, 9.0), Vec2::new(-50.0, 6.0)]));
    assert_eq!(scene!(run(Setting::Survivor, 1, patrols), Survivor).enemies.len(), PATROLS);
}

#[test]
fn a_buttons_effect_depends_on_the_pets_mood() {
    let press = |need: &str, level: f32, button: &str| {
        let mut pet = scene!(run(Setting::Pet, 1, []), Pet);
        pet.levels.insert(need.into(), level);
        pet.tick();
        let (before, foreseen) = (pet.mood.state(), pet.answer(button));
        pet.apply(&Order::Press(button.into()));
        assert_eq!((foreseen, &pet.mood.history[0].from), (Some(pet.mood.state()), &before));
        format!("{before} to {}", pet.mood.state())
    };
    assert_eq!(press("boredom", 90.0, "play"), "bored to playing");
    assert_eq!(press("tiredness", 90.0, "play"), "sleeping to grumpy");
    assert_eq!(press("hunger", 90.0, "feed"), "hungry to eating");
    assert_eq!(press("hunger", 0.0, "feed"), "content to stuffed");
}

#[test]
fn a_starved_pet_leaves_for_good() {
    let mut run = run(Setting::Pet, 1, []);
    run.seek(2400);
    run.order(Order::Press("feed".into())).unwrap();
    assert_eq!(run.scene().activity(), "gone");
}

#[test]
fn the_pets_file_names_only_what_it_defines() {
    use crate::lab::pet::Clause;
    let rules = scene!(run(Setting::Pet, 1, []), Pet).rules;
    assert!(rules.machine.states().into_iter().all(|mood| rules.moods.contains_key(mood)));
    for clause in rules.machine.transitions.iter().flat_map(|arrow| arrow.when.iter().flatten()) {
        match clause {
            Clause::Pressed(name) => assert!(rules.buttons.iter().any(|(button, _)| button == name)),
            Clause::Above(need, _) | Clause::Below(need, _) => assert!(rules.needs.contains_key(need)),
        }
    }
}
