//! The cast's characters: one skin, modelled as a cage, subdivided once, sculpted and painted.

mod cage;
mod ear;
mod expressions;
mod eye;
mod features;
mod figure;
mod foot;
mod hand;
mod head;
mod levels;
mod member;
mod mouth;
mod paint;
mod physique;
mod relief;
mod skin;
mod skull;
mod sliders;
mod trunk;

use std::sync::LazyLock;

use self::figure::Figure;
use self::member::Member;
use crate::Files;
use crate::model::Model;

static FIGURE: LazyLock<Figure> = LazyLock::new(Figure::new);
static ADULT: LazyLock<Member> =
    LazyLock::new(|| Member::new(&FIGURE, "adult", sliders::BODY.iter().chain(features::FACE).collect()));

/// The adult, with every slider and expression as a morph target. The closed skin's vertices come first.
pub fn adult() -> Model {
    let mut model = ADULT.model.clone();
    model.morphs.iter_mut().for_each(|morph| morph.shifts.truncate(model.positions.len()));
    model
}

pub fn files() -> Files {
    ADULT.files(&(include_str!("adult.toml").to_owned() + &crate::wardrobe::table()))
}
