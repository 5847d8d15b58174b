//! The cast's characters: one skin, modelled as a cage, subdivided once, sculpted and painted.

mod cage;
mod ear;
mod eye;
mod figure;
mod foot;
mod hand;
mod head;
mod mouth;
mod paint;
mod physique;
mod relief;
mod skin;
mod skull;
mod trunk;

use crate::Files;
use crate::glb::Glb;
use crate::model::{Model, Morph};
use crate::skeleton::Skeleton;
use figure::Figure;
use physique::Physique;

/// The adult, with every slider and expression as a morph target.
pub fn adult() -> Model {
    let figure = Figure::new();
    let mut model = figure.skin.to_model("adult");
    for (name, physique) in [("weight-", Physique::WISPY), ("weight+", Physique::SUMO)] {
        model.morphs.push(Morph { name: name.into(), shifts: figure.shifts(&physique) });
    }
    model
}

pub fn files() -> Files {
    let mut glb = Glb::new(Skeleton::neutral());
    glb.add_model(&adult(), Skeleton::neutral());
    vec![("adult.glb".into(), glb.finish())]
}
