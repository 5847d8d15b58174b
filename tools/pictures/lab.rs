//! The brain lab, for `lab.md`.

use akimbo_life::content::lab::kit;
use akimbo_life::lab::heist::rules::Move;
use akimbo_life::lab::{Order, Recipe, Run, Scene, Setting};
use akimbo_life::think::Kind;
use akimbo_life::time::{TICKS_PER_DAY, Tick};
use akimbo_studio::{Driver, Lab, Launch};

use crate::{Result, keep};

fn at(scene: Setting, tick: Tick, orders: &[(Tick, Order)]) -> Recipe {
    Recipe { tick, orders: orders.into(), ..Recipe::new(scene, 1) }
}

/// Pictures a run at the first tick from the recipe's on at which the scene `is_ready`, after some clicks.
fn shoot(name: &str, recipe: Recipe, is_ready: impl Fn(&Scene) -> bool, clicks: &[&str]) -> Result {
    let mut run = Run::new(&*kit()?, &recipe)?;
    let mut ticks = recipe.tick..recipe.tick + TICKS_PER_DAY;
    while !is_ready(run.scene()) {
        run.seek(ticks.next().ok_or(format!("the moment of `{name}` never came"))?);
    }
    let mut driver =
        Driver::launch(Launch { workspace: Some(Box::new(Lab::at(run))), ..Launch::default() }, None);
    driver.step();
    crate::studio::click_all(&mut driver, clicks);
    driver.send(egui::Event::PointerGone);
    keep(&format!("lab-{name}"), driver.picture_after(8))
}

pub fn draw() -> Result {
    let needs = ["fun", "thirst"].map(|need| (0, Order::Need(need.into(), true)));
    for (name, brain, clip, clicks) in [
        ("fsm", Kind::Fsm, "eat", &[][..]),
        ("tree", Kind::Tree, "pinball", &[]),
        ("utility", Kind::Utility, "sleep", &[]),
        ("goap", Kind::Goap, "chop", &["Fun", "Fun"]),
    ] {
        let plays = |scene: &Scene| {
            let Scene::Home(home) = scene else { return false };
            home.sim().phase.clip.as_deref() == Some(clip) && home.world.tick > home.sim().phase.start + 14
        };
        shoot(name, at(Setting::Home, 3600, &needs).with_brain(brain), plays, clicks)?;
    }
    let unbraked = [&needs[..], &[(0, Order::Brake(false))]].concat();
    shoot("four", at(Setting::Home, 6300, &unbraked), |_| true, &["All four"])?;
    let answer = ["Challenges", "No brakes", "Answer: GOAP", "Check my answer"];
    shoot("challenge", at(Setting::Home, 1, &[]), |_| true, &answer)?;

    let timid = at(Setting::Heist, 1, &[(0, Order::FightCost(12))]);
    shoot("heist", timid, |scene| scene.activity() == "Open the door", &[])?;
    let strikes = |scene: &Scene| {
        let Scene::Heist(heist) = scene else { return false };
        let mut striking = heist.guards.iter().filter(|guard| guard.stance() == Some(Move::Strike));
        striking.any(|guard| guard.health < 70.0 && heist.now == guard.moves.since + 3)
    };
    shoot("guard", at(Setting::Heist, 1, &[]), strikes, &["Bruno", "Show the heat map"])?;
    let is_chased = |scene: &Scene| {
        let Scene::Survivor(scene) = scene else { return false };
        scene.memory.alarm && scene.memory.task == Some(0) && !scene.is_sheltered()
    };
    shoot("survivor", at(Setting::Survivor, 1500, &[]).with_brain(Kind::Utility), is_chased, &[])?;
    let press = |(tick, button): (Tick, &str)| (tick, Order::Press(button.into()));
    let presses = [(10, "feed"), (250, "play"), (420, "stroke")].map(press);
    shoot("pet", at(Setting::Pet, 447, &presses), |_| true, &[])
}
