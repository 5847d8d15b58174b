//! Points that cover the surfaces of the built-in models.

use std::collections::HashMap;

use akimbo_core::formats::model::Surface;
use glam::{Affine3A, Vec3};

use super::flesh::sample_surface;
use super::trial::model;

pub(super) fn cover(surface: &Surface) -> Vec<Vec3> {
    sample_surface(surface.opaque.iter().map(|triangle| surface.corners(triangle)))
}

#[derive(Default)]
pub(super) struct ModelPoints(HashMap<String, Vec<Vec3>>);

impl ModelPoints {
    fn placed(&mut self, key: String, sample: impl FnOnce() -> Vec<Vec3>, place: Affine3A) -> Vec<Vec3> {
        self.0.entry(key).or_insert_with(sample).iter().map(|&point| place.transform_point3(point)).collect()
    }

    pub fn points(&mut self, name: &str, placement: Affine3A) -> Vec<Vec3> {
        self.placed(name.into(), || sample_surface(model(name).triangles()), placement)
    }

    /// With its door so far open.
    pub fn opened(&mut self, name: &str, placement: Affine3A, openness: f32) -> Vec<Vec3> {
        let Some(door) = (openness > 0.0).then(|| model(name).door).flatten() else {
            return self.points(name, placement);
        };
        let leaf = placement * door.opened(openness);
        [
            self.placed(format!("{name} frame"), || cover(&door.frame), placement),
            self.placed(format!("{name} leaf"), || cover(&door.leaf), leaf),
        ]
        .concat()
    }
}
