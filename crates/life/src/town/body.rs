//! The body that a citizen gets when it first comes on screen.

use std::path::Path;
use std::sync::LazyLock;

use akimbo_core::body::{Character, Shape};
use akimbo_core::formats::builtin::DEFAULT_CHARACTER;
use akimbo_core::formats::{body, character};
use akimbo_core::{Access, Result};

use super::Citizen;
use crate::catalogue::{Amounts, Tuning};
use crate::person::{Age, Gender, Look, Physique};

/// The most random people who are looked at for one whose figure suits.
const DRAWS: u64 = 16;

static ADULT: LazyLock<Result<Character>> =
    LazyLock::new(|| character::find(DEFAULT_CHARACTER.as_ref(), &Access::default()));

/// The look holds the whole shape, so that it outlasts any change to the wardrobe.
pub(super) fn draw(citizen: &Citizen, seed: u32, tuning: &Tuning) -> (Look, Physique) {
    let adult = || {
        let (character, folk) = (ADULT.as_ref().ok()?, &tuning.folk);
        let slider = |shape: &Shape, name: &str| shape.sliders.get(name).copied().unwrap_or(0.0);
        let suits = |shape: &Shape| match citizen.gender {
            Gender::Female => slider(shape, &folk.figure) <= 0.0,
            Gender::Male => slider(shape, &folk.figure) >= 0.0,
            Gender::Other => true,
        };
        let shape =
            (0..DRAWS).map(|draw| character.random_shape(u64::from(seed) * DRAWS + draw)).find(suits)?;
        let added =
            |by: &Amounts<String>| by.iter().map(|(name, metres)| slider(&shape, name) * metres).sum::<f32>();
        let usual = tuning.town.adult;
        let physique = Physique {
            radius: (usual.radius + added(&folk.radius)).clamp(0.15, 1.0),
            height: (usual.height + added(&folk.height)).clamp(1.0, 2.5),
            ..usual
        };
        Some((body::rewrite(None, &shape, Path::new("body")).ok()?, physique))
    };
    let usual = if citizen.age == Age::Adult { tuning.town.adult } else { tuning.town.child };
    let own = (citizen.age == Age::Adult).then(adult).flatten();
    let (body, physique) = own.unwrap_or_else(|| (format!("random:{seed}"), usual));
    (Look { body, ..Look::default() }, physique)
}
