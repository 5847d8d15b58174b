//! What the program itself writes for users to keep: share codes and saved games.

use std::path::Path;

use akimbo_core::Result;
use akimbo_life::content::lab::{code, kit};
use akimbo_life::content::{self, Content, save};
use akimbo_life::lab::{Order, Recipe, Setting};
use akimbo_life::think::Kind;
use rand::RngExt;
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use super::mutate;
use super::targets::Sample;

const SAVE: &str = "save.json";

/// A share code is damaged inside its packing, where its checksum does not guard it.
pub(super) fn samples() -> Option<Vec<Sample>> {
    let (kit, folder) = (kit().unwrap(), tempfile::tempdir().unwrap());
    let need = Order::Need(kit.home.brain.needs[0].name.clone(), false);
    let shared = |scene: Setting| {
        let mut orders = vec![(5, Order::Brain(Kind::ALL[1]))];
        orders.extend((scene == Setting::Home).then(|| (9, need.clone())));
        let run = Recipe { orders, tick: 40, ..Recipe::new(scene, 3) };
        let bytes = json!({ "version": kit.version, "run": run }).to_string().into_bytes();
        Sample { name: format!("{scene:?}.json"), bytes, damage }
    };
    let mut world = content::usual_world(1).unwrap();
    world.run(50);
    save::write(&world, &Default::default(), &folder.path().join(SAVE)).unwrap();
    let saved =
        Sample { name: SAVE.to_owned(), bytes: std::fs::read(folder.path().join(SAVE)).unwrap(), damage };
    Some(Setting::ALL.into_iter().map(shared).chain([saved]).collect())
}

fn damage(bytes: &mut Vec<u8>, random: &mut Pcg32) {
    match serde_json::from_slice::<Value>(bytes).ok().filter(|_| random.random()) {
        Some(mut document) => {
            mutate::json(&mut document, random);
            *bytes = document.to_string().into_bytes();
        }
        None => mutate::text(bytes, random),
    }
}

pub(super) fn read(sample: &Sample, bytes: &[u8], folder: &Path) -> Result<()> {
    if sample.name != SAVE {
        return code::open(&*kit()?, &code::pack(bytes)).map(drop);
    }
    std::fs::write(folder.join(SAVE), bytes).unwrap();
    save::read(&folder.join(SAVE), Content::plain()?, &Default::default()).map(|mut saved| saved.world.run(5))
}
