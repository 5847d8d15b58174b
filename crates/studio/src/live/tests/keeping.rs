//! A game outlasts a kill, a hasty close and a lost graphics device.

use akimbo_life::time::{SECONDS_PER_TICK, Tick};
use akimbo_render::Gpu;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::graphics::FORMAT;

const MINUTE: Tick = (60.0 / SECONDS_PER_TICK) as Tick;

impl Player {
    fn start(live: Live, home: &Path) -> Self {
        let live = Rc::new(RefCell::new(live));
        let launch = Launch { workspace: Some(Box::new(Shared(Rc::clone(&live)))), ..Launch::default() };
        let mut player = Self { driver: Driver::launch(launch, Some(home)), live };
        player.driver.settle();
        player
    }

    /// As on a disk that takes less than a frame to write.
    fn watch(&mut self, frames: usize) {
        for _ in 0..frames {
            self.driver.harness.step();
            self.live.borrow_mut().autosave.as_mut().unwrap().journal.wait();
        }
    }
}

#[test]
fn a_house_that_is_killed_at_any_moment_comes_back_within_a_minute_of_play() {
    let (home, mut random) = (tempfile::tempdir().unwrap(), rand_pcg::Pcg32::seed_from_u64(15));
    let mut player = Player::start(Live::with(new_world().into(), &[], None), home.path());
    for _ in 0..20 {
        player.press([Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num4][random.random_range(0..5)]);
        player.watch(random.random_range(1..80));
        let killed = player.world();
        drop(player);

        player = Player::start(Live::default(), home.path());
        assert!(player.live.borrow().play.is_none(), "no new game starts behind the question");
        player.driver.click("Recover");
        player.driver.settle();
        let mut recovered = player.world();
        assert!(killed.tick - recovered.tick < MINUTE && player.play().game.clock.is_paused);
        recovered.run(killed.tick - recovered.tick);
        assert_eq!(recovered.state_hash(), killed.state_hash());
    }
    assert_eq!(home.path().join("recovery/house").read_dir().unwrap().count(), 2, "one journal and its lock");
}

#[test]
fn closing_a_house_that_was_only_watched_asks_and_leaves_nothing_to_recover() {
    let home = tempfile::tempdir().unwrap();
    let mut player = Player::start(Live::with(new_world().into(), &[], None), home.path());
    player.press(Key::Num4);
    player.watch(40);
    player.driver.press(Modifiers::COMMAND, Key::Q);
    let tick = player.world().tick;
    player.watch(10);
    assert!(player.driver.shows("The house has changes") && player.world().tick == tick);
    player.driver.click("Don't save");
    assert!(player.driver.studio().document.is_closed());
    drop(player);
    assert!(!Player::start(Live::default(), home.path()).driver.shows("Recover"));
}

#[test]
fn a_recovered_game_does_not_replace_a_newer_save_unasked() {
    let home = tempfile::tempdir().unwrap();
    let (path, mut world) = (home.path().join("game.json"), new_world());
    content::save::write(&world, &Default::default(), &path).unwrap();
    let mut player = Player::start(Live::with(world.clone().into(), &[], Some(path.clone())), home.path());
    player.press(Key::Num4);
    player.watch(5);
    drop(player);
    world.run(10 * MINUTE);
    content::save::write(&world, &Default::default(), &path).unwrap();

    let mut player = Player::start(Live::default(), home.path());
    player.driver.click("Recover");
    player.driver.settle();
    player.driver.press(Modifiers::COMMAND, Key::S);
    assert!(player.driver.studio().dialogs.is_busy());
    assert_eq!(
        content::save::read(&path, world.catalogue.clone(), &Default::default()).unwrap().world.tick,
        world.tick
    );
}

#[test]
fn a_save_that_names_a_file_outside_its_folder_asks_first() {
    let (mut player, elsewhere) = (Player::new(new_world()), tempfile::tempdir().unwrap());
    let (coat, path, mut world) =
        (elsewhere.path().join("coat.glb"), player.driver.path("a.json"), new_world());
    std::fs::copy(akimbo_testing::root("assets/wardrobe/coat.glb"), &coat).unwrap();
    let mut person = world[akimbo_life::SimId(0)].person.clone();
    person.name = "Ada".into();
    person.look.outfits.insert("everyday".into(), vec![coat.display().to_string()]);
    world.apply(Command::MoveIn(person.into())).unwrap();
    content::save::write(&world, &Default::default(), &path).unwrap();
    for (answer, is_loaded) in [("Cancel", false), ("Allow", true)] {
        player.driver.menu("File", "Load game…");
        player.driver.choose(&path);
        player.driver.wait_for("the question", |driver| driver.shows("coat.glb"));
        player.driver.click(answer);
        player.driver.settle();
        assert_eq!(player.play().game.path.is_some(), is_loaded);
    }
}

#[test]
fn every_workspace_draws_the_same_again_after_the_device_is_lost() {
    let mut player = Player::new(new_world());
    let driver = &mut player.driver;
    driver.studio().transport.is_playing = false;
    for tab in ["Live", "Preview", "Slots", "Set-up"] {
        driver.tab(tab);
        let picture = |driver: &mut Driver| {
            driver.settle();
            (0..12).map(|_| driver.picture(1.0)).last().unwrap()
        };
        let before = picture(driver);
        driver.studio().graphics.renderer.gpu.device.destroy();
        driver.studio().graphics.draws_views = true;
        driver.harness.run_steps(2);
        assert!(driver.studio().graphics.renderer.gpu.wait().is_err());
        driver.studio().graphics.replace_device(Gpu::headless().unwrap(), FORMAT).unwrap();
        driver.studio().messages = Default::default();
        let after = picture(driver);
        let changed = before.pixels().zip(after.pixels()).filter(|(a, b)| a[1].abs_diff(b[1]) > 24).count();
        assert!(changed < before.len() / 4 / 200, "{tab}: {changed} pixels");
        assert_eq!(driver.studio().messages.failures(), [""; 0]);
    }
}
