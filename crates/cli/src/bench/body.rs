//! A slider move.

use akimbo_core::{Body, Result};

use super::Bench;

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    const MOVES: usize = 200;
    let character = bench.character.clone();
    let sumo = character.preset("sumo").unwrap_or_default();
    let moved = |step: usize| match character.data().sliders.first() {
        Some(slider) => {
            let value = slider.min + (slider.max - slider.min) * step as f32 / MOVES as f32;
            sumo.clone().with_slider(&slider.name, value)
        }
        None => sumo.clone(),
    };
    bench.time("rebuild", "skeleton and slots", MOVES, |step| Body::new(&character, &moved(step)))?;
    bench.time("meshes", "with its meshes too", MOVES, |step| {
        Ok(Body::new(&character, &moved(step))?.meshes())
    })
}
