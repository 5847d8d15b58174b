//! The lab's scenes as they are shipped.

mod brains;
mod heist;
mod runs;
mod scenes;

use super::kit;
use crate::lab::{Order, Recipe, Run, Setting};

fn run(scene: Setting, seed: u32, orders: impl IntoIterator<Item = Order>) -> Run {
    let orders = orders.into_iter().map(|order| (0, order)).collect();
    Run::new(&kit().unwrap(), &Recipe { orders, ..Recipe::new(scene, seed) }).unwrap()
}

/// The scene within a run, as its own type.
macro_rules! scene {
    ($run:expr, $kind:ident) => {
        match $run.scene() {
            crate::lab::Scene::$kind(scene) => (**scene).clone(),
            _ => unreachable!(),
        }
    };
}
use scene;
