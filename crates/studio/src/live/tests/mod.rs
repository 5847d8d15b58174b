//! The workspace, played through its widgets.

mod keeping;

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use akimbo_life::Cause;
use akimbo_life::World;
use akimbo_life::lot::Object;
use akimbo_life::lot::{Axis, Edge, Wall};
use egui::{Modifiers, Pos2};
use glam::{IVec2, Vec3};

use super::*;
use crate::driver::Driver;
use crate::{Launch, widgets};

/// Lets a test look into the workspace that the studio owns.
struct Shared(Rc<RefCell<Live>>);

impl Workspace for Shared {
    fn title(&self) -> &'static str {
        "Live"
    }

    fn is_for_players(&self) -> bool {
        self.0.borrow().is_for_players()
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        self.0.borrow_mut().show(ui, studio);
    }

    fn claims(&mut self, menus: &mut Menus, studio: &mut Studio) {
        self.0.borrow_mut().claims(menus, studio);
    }

    fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        self.0.borrow_mut().menus(menus, studio);
    }

    fn unsaved(&self) -> Option<String> {
        self.0.borrow().unsaved()
    }

    fn keep_journal(&mut self, studio: &mut Studio) {
        self.0.borrow_mut().keep_journal(studio);
    }

    fn clear_journal(&mut self) {
        self.0.borrow_mut().clear_journal();
    }

    fn offer(&mut self, ctx: &egui::Context, studio: &mut Studio) -> bool {
        self.0.borrow_mut().offer(ctx, studio)
    }
}

struct Player {
    driver: Driver,
    live: Rc<RefCell<Live>>,
}

fn new_world() -> World {
    content::usual_world(7).unwrap()
}

impl Player {
    /// With the game paused at its first tick.
    fn new(world: World) -> Self {
        let mut game = Game::new(world.into(), &[], None, &Default::default()).unwrap();
        game.clock.is_paused = true;
        let live =
            Rc::new(RefCell::new(Live { wanted: None, play: Some(Play::new(game)), ..Live::default() }));
        let launch = Launch { workspace: Some(Box::new(Shared(Rc::clone(&live)))), ..Launch::default() };
        let mut driver = Driver::launch(launch, None);
        driver.step();
        Self { driver, live }
    }

    fn play(&self) -> RefMut<'_, Play> {
        RefMut::map(self.live.borrow_mut(), |live| live.play.as_mut().unwrap())
    }

    fn world(&self) -> World {
        self.play().game.world.clone()
    }

    fn on_screen(&self, point: Vec3) -> Pos2 {
        let rect = self.driver.rect("House");
        let clip = self.play().view.camera.world_to_clip(rect.aspect_ratio()).project_point3(point);
        rect.center() + egui::vec2(clip.x, -clip.y) * rect.size() / 2.0
    }

    fn object(&self, name: &str) -> Option<Object> {
        let world = self.world();
        world.lot.objects().iter().rfind(|object| world.catalogue.name(object.kind) == name).cloned()
    }

    fn click_object(&mut self, name: &str, height: f32) {
        let at = self.object(name).unwrap().position;
        self.driver.click_at(self.on_screen(Vec3::new(at.x, height, at.y)));
    }

    fn click_floor(&mut self, x: f32, z: f32) {
        self.driver.click_at(self.on_screen(Vec3::new(x, 0.0, z)));
    }

    fn drag_floor(&mut self, from: [f32; 2], to: [f32; 2]) {
        let [from, to] = [from, to].map(|[x, z]| self.on_screen(Vec3::new(x, 0.0, z)));
        self.driver.drag(from, to);
    }

    /// The label of the first thing that the chosen Sim can be told to do with an object.
    fn first_order(&self, name: &str) -> String {
        let (target, play) = (akimbo_life::Target::Object(self.object(name).unwrap().id), self.play());
        let world = &play.game.world;
        world.catalogue[world.menu(play.game.sim().unwrap(), target)[0].interaction].label.clone()
    }

    fn press(&mut self, key: Key) {
        self.driver.press(Modifiers::NONE, key);
    }
}

#[test]
fn a_player_orders_cancels_posts_a_job_and_asks_why() {
    let mut player = Player::new(new_world());
    player.driver.click("Linus");
    player.driver.harness.run_steps(40);
    player.press(Key::Home);
    let [fridge, shelf] = ["fridge", "bookshelf"].map(|name| player.first_order(name));
    for (object, order) in [("fridge", &fridge), ("bookshelf", &shelf)] {
        player.click_object(object, 1.2);
        player.driver.click(order);
    }
    player.press(Key::Space);
    player.driver.wait_for("the order", |driver| driver.shows("You ordered this."));
    player.press(Key::Space);
    let linus = |player: &Player| player.play().game.sim().unwrap().clone();
    assert_eq!(
        (linus(&player).name(), linus(&player).act.unwrap().cause, linus(&player).queue.len()),
        ("Linus", Cause::Order, 1)
    );
    player.driver.click(&format!("Cancel {shelf}"));
    assert!(linus(&player).queue.is_empty());
    player.driver.click("What it would choose now");
    let sentence = player.world().sentence(&linus(&player));
    assert!(sentence.starts_with("Linus is ") && sentence.contains("cook"), "{sentence}");
    assert!([&sentence, "Hunger", "Why ", "Nearness"].iter().all(|words| player.driver.shows(words)));

    player.click_object("bookshelf", 1.2);
    player.driver.click(&format!("Post {shelf}"));
    assert_eq!(player.world().jobs.len(), 1);
    player.driver.click("Jobs");
    player.driver.click("Withdraw the job");
    assert!(player.world().jobs.is_empty());
}

#[test]
fn a_long_menu_is_grouped_and_why_explains_the_act_under_way_for_any_brain() {
    let mut player = Player::new(new_world());
    assert!(!player.driver.shows("Preview") && player.driver.shows("Studio"));
    player.driver.harness.run_steps(5);
    let head = player.play().game.head(akimbo_life::SimId(1)).unwrap();
    player.driver.click_at(player.on_screen(head - Vec3::Y * 0.4));
    assert!(player.driver.shows("Unkind") && !player.driver.shows("Insult"));
    for name in ["Unkind", "Back", "Unkind", "Insult"] {
        player.driver.click(name);
    }
    assert_eq!(player.play().game.sim().unwrap().queue.len(), 1);

    let has_chosen = |player: &Player| {
        player.play().game.sim().unwrap().act.as_ref().is_some_and(|act| !act.reasons.is_empty())
    };
    while !has_chosen(&player) {
        player.play().game.world.step();
    }
    player.play().game.world.run(20);
    player.driver.step();
    let act = player.play().game.sim().unwrap().act.clone().unwrap();
    let name = player.play().game.describe(act.choice);
    let cause = if act.is_whim() { "It took this on a whim" } else { "It chose this on" };
    assert!(player.driver.shows(cause) && player.driver.shows(&format!("Why {name}")));

    for name in ["Brain", "Brain: GOAP"] {
        player.driver.click(name);
    }
    assert_eq!(player.world().brain.design.as_ref().unwrap().settings.kind, akimbo_life::think::Kind::Goap);
}

#[test]
fn create_moves_its_sim_in_and_the_studio_button_leads_back() {
    let mut player = Player::new(new_world());
    player.driver.tab("Create");
    player.driver.click("Move in…");
    player.driver.step();
    assert!(player.driver.shows("Portrait"));
    player.driver.click("Move in");
    assert_eq!(player.world().residents().count(), 5);
    player.driver.click("Studio");
    assert!(player.driver.shows("Switch") && !player.driver.shows("Autonomy"));
}

#[test]
fn a_player_keeps_an_album_and_exports_it_as_a_comic() {
    let mut player = Player::new(new_world());
    player.driver.studio().graphics.draws_views = true;
    player.press(Key::P);
    player.driver.step();
    player.play().game.world.step();
    let newcomer = akimbo_life::Person { name: "Ada".into(), ..Default::default() };
    player.play().game.world.apply(Command::MoveIn(newcomer.into())).unwrap();
    player.driver.step();
    player.play().game.world.run(12);
    player.driver.step();
    player.driver.studio().graphics.draws_views = false;
    player.driver.click("Keep moment 1");
    player.driver.type_into("Caption 1", "<script>alert(1)</script> & \"Mei\"");
    player.driver.click("Later: page 1");
    let album = player.play().game.album.clone();
    assert!(album.pages[0].caption.starts_with("Ada") && album.pages[1].caption.contains("<script>"));
    assert!(player.play().game.is_unsaved());

    let [page, picture, save] = ["comic.html", "comic.png", "game.json"].map(|name| player.driver.path(name));
    for path in [&page, &picture] {
        player.driver.click("Export…");
        player.driver.step();
        assert!(player.driver.node("Path").is_focused());
        player.driver.choose(path);
    }
    let html = std::fs::read_to_string(page).unwrap();
    assert!(
        html.contains("&lt;script&gt;alert(1)&lt;/script&gt; &amp; &quot;Mei&quot;")
            && !html.contains("<script")
    );
    assert_eq!(html.matches("data:image/jpeg").count(), 2);
    assert!(image::open(&picture).unwrap().width() > 2 * akimbo_stage::comic::PICTURE.x);
    content::save::write(&player.world(), &album, &save).unwrap();
    assert_eq!(
        content::save::read(&save, player.world().catalogue.clone(), &Default::default()).unwrap().album,
        album
    );
}

#[test]
fn a_window_at_any_speed_and_across_a_save_gives_the_headless_hash() {
    let mut player = Player::new(new_world());
    for (speed, frames) in [(Key::Num1, 10), (Key::Num4, 10), (Key::Num2, 5), (Key::Num3, 5)] {
        player.press(speed);
        player.driver.harness.run_steps(frames);
    }
    player.press(Key::Space);
    let (saved, path) = (player.world(), player.driver.path("game.json"));
    assert!(saved.present().any(|sim| sim.act.is_some()));
    player.driver.press(Modifiers::COMMAND, Key::S);
    player.driver.choose(&path);
    player.press(Key::Num4);
    player.driver.menu("File", "Load game…");
    player.driver.choose(&path);
    player.driver.click("Don't save");
    player.driver.settle();
    assert!(
        player.play().game.saved.as_ref().unwrap().tick == saved.tick && player.play().game.clock.is_paused
    );
    player.press(Key::Num4);
    player.driver.harness.run_steps(10);

    let (played, mut headless) = (player.world(), new_world());
    headless.run(played.tick - headless.tick);
    assert!(played.tick > saved.tick + 100);
    assert_eq!(played.state_hash(), headless.state_hash());
}

#[test]
fn a_player_builds_a_room_and_furnishes_it_while_sims_live() {
    let lot = akimbo_life::Lot::new("Field", IVec2::new(12, 10)).unwrap();
    let world = World::new(new_world().catalogue.clone(), lot, 20_000, 1);
    let mut player = Player::new(world);
    player.driver.click("Move in…");
    player.driver.type_into("Name", "Ada");
    player.driver.click("Move in");
    assert_eq!(player.world().residents().map(|sim| sim.name()).collect::<Vec<_>>(), ["Ada"]);
    player.press(Key::Space);

    player.driver.click("Build");
    player.driver.click("Room");
    player.drag_floor([1.5, 1.5], [5.5, 4.5]);
    assert_eq!(player.world().lot.walls().len(), 18);
    player.driver.click("Door");
    player.click_floor(3.5, 5.1);
    assert_eq!(player.world().lot.wall(Edge { along: Axis::X, corner: [3, 5] }), Some(Wall::Door));
    player.driver.click("Floor: tile");
    player.drag_floor([1.5, 1.5], [5.5, 4.5]);
    assert_eq!(
        [[5, 4], [6, 4]].map(|tile| player.world().lot.floor(tile.into()).map(str::to_owned)),
        [Some("tile".into()), None]
    );

    let catalogue = player.world().catalogue.clone();
    let sofa = &catalogue[catalogue.id::<akimbo_life::catalogue::KindId>("sofa").unwrap()];
    let before = player.world().funds;
    player.driver.click(&format!("Buy {}", widgets::capitalised(&sofa.label)));
    player.click_floor(6.0, 2.5);
    assert!(player.object("sofa").is_none(), "it would be in a wall");
    player.click_floor(3.0, 2.5);
    assert_eq!(player.world().funds, before - i64::from(sofa.price));
    player.press(Key::Escape);
    player.click_object("sofa", 0.4);
    player.press(Key::R);
    player.click_floor(4.5, 3.0);
    assert_eq!(
        player.object("sofa").map(|sofa| (sofa.position.to_array(), sofa.turn)),
        Some(([4.5, 3.0], 1))
    );
    player.driver.click("Sell");
    player.click_object("sofa", 0.4);
    assert!(player.object("sofa").is_none() && player.world().funds > before - i64::from(sofa.price));

    player.driver.click(&format!("Furnish: {}", catalogue.rooms[0].label));
    player.click_floor(3.5, 3.5);
    let furnished = player.world();
    let inside = furnished
        .lot
        .furniture(&catalogue)
        .filter(|(object, _)| object.position.cmplt([6.0, 5.0].into()).all());
    assert!(inside.count() >= 3);
    player.driver.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(player.world().lot.furniture(&catalogue).count(), 0);
    player.driver.click("Redo");
    assert_eq!(player.world().lot.objects(), furnished.lot.objects());

    player.driver.menu("File", "Save lot as…");
    let path = player.driver.path("field.toml");
    player.driver.choose(&path);
    assert_eq!(
        content::lot::find(path.to_str().unwrap(), &catalogue).unwrap().walls(),
        player.world().lot.walls()
    );
}

#[test]
fn the_town_view_shows_who_lives_where_and_takes_the_household_out() {
    let mut player = Player::new(new_world());
    player.driver.click("Town");
    let world = player.world();
    let (_, neighbour) = world.town.citizens().find(|(_, citizen)| !citizen.players).unwrap();
    player.driver.click(&world.town.address(neighbour.home, &world.catalogue));
    assert!(player.driver.shows(&neighbour.name()) && player.driver.shows("Visit"));
    player.driver.click(&world.town.places[0].name);
    assert_eq!(player.world().lot.name, world.town.places[0].name);
    assert!(player.driver.shows("House") && !player.driver.shows("Trends"));
    player.press(Key::T);
    player.driver.click("Home");
    assert_eq!(player.world().lot.name, world.lot.name);
}
