//! Gives each visitor a figure, an outfit and colours of its own.

use std::collections::{BTreeSet, HashSet};

use akimbo_core::rig::Part;
use akimbo_core::{Body, Character, Shape};
use glam::Vec3Swizzles;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::notes::ParkNotes;
use super::pick;

/// Metres that an arm adds to the trunk.
const ARM: f32 = 0.1;
/// The share by which a garment's colour may stray from the listed one: as a whole, and in each channel.
const DYE: [f32; 2] = [0.1, 0.06];
/// Each set of garments is a mesh of about 0.6 MiB and a draw of its own, and a driver may allow 128 MiB in all.
pub(super) const MOST_OUTFITS: usize = 120;

/// Once the park has all the outfits that it may, a visitor is drawn again until it wears one of those.
pub(super) fn draw_all(
    character: &Character,
    notes: &ParkNotes,
    count: usize,
    rng: &mut Pcg32,
) -> Vec<Shape> {
    let mut outfits = HashSet::new();
    let is_admitted = |shape: &Shape| {
        let outfit: BTreeSet<String> = shape.wear.iter().cloned().collect();
        outfits.contains(&outfit) || outfits.len() < MOST_OUTFITS && outfits.insert(outfit)
    };
    std::iter::repeat_with(|| draw(character, notes, rng)).filter(is_admitted).take(count).collect()
}

fn draw(character: &Character, notes: &ParkNotes, rng: &mut Pcg32) -> Shape {
    let mut shape = character.random_shape(rng.random());
    if rng.random::<f32>() < notes.extremes {
        let presets: Vec<&Shape> = character.data().presets.values().collect();
        let (preset, share) = (pick(&presets, rng), rng.random_range(0.7..1.0));
        for (name, goal) in &preset.sliders {
            shape.sliders.entry(name.clone()).and_modify(|value| *value += (goal - *value) * share);
        }
    }
    let outfits: Vec<_> =
        notes.outfits.iter().filter(|outfit| shape.wear.contains(&outfit.in_place_of)).collect();
    if rng.random::<f32>() < notes.changes && !outfits.is_empty() {
        shape.wear.retain(|garment| notes.keep.iter().any(|kept| garment.starts_with(kept)));
        shape.wear.extend(pick(&outfits, rng).wear.iter().cloned());
    }
    for garment in &shape.wear {
        let listed = notes.colors.get(garment).map(|colors| pick(colors, rng).0);
        let Some(color) = shape.colors.get(garment).copied().or(listed) else { continue };
        let shade = 1.0 + rng.random_range(-DYE[0]..DYE[0]);
        let dyed = color.map(|level| (f32::from(level) * (shade + rng.random_range(-DYE[1]..DYE[1]))) as u8);
        shape.colors.insert(garment.clone(), dyed);
    }
    shape
}

/// Metres: the room that a body takes on the floor.
pub(super) fn radius(body: &Body) -> f32 {
    let rest = body.skeleton().rest_model();
    let trunk =
        body.slots().iter().zip(body.character().slots()).filter(|(_, slot)| slot.part == Part::Trunk);
    trunk.map(|(placed, slot)| placed.posed(slot, |joint| rest[joint]).xz().length()).fold(0.0, f32::max)
        + ARM
}
