//! The neutral body at rest, bare or in one garment: the body on which a slots file gives its positions.

use akimbo_core::body::{Ray, SlotId};
use akimbo_core::formats::{body, file};
use akimbo_core::{Body, Character, Frame, Result, Shape};
use akimbo_render::{Bounds, Model};
use glam::Vec3;

use super::SlotsWorkspace;
use crate::Studio;

pub(super) struct RestBody {
    body: Body,
    garment: Option<String>,
    pub model: Model,
    pub bounds: Bounds,
    /// The triangles that a slot may be put on: the garment's, or else the skin's.
    surface: Vec<[Vec3; 3]>,
    /// Each slot's position and normal.
    pub slots: Vec<(Vec3, Vec3)>,
}

impl RestBody {
    fn new(character: &Character, garment: Option<String>) -> Result<Self> {
        let body =
            Body::new(character, &Shape { wear: garment.iter().cloned().collect(), ..Shape::default() })?;
        let model = Model::new(&body);
        let bounds =
            Bounds::around(character.data().meshes.iter().flat_map(|mesh| mesh.positions.iter().copied()));
        let mut rest_body = Self { body, garment, model, bounds, surface: Vec::new(), slots: Vec::new() };
        let (own, worn) = rest_body.model.meshes().split_at(character.data().meshes.len());
        let key = rest_body.garment_key();
        let place = rest_body.body.worn().iter().position(|worn| Some(&worn.name) == key.as_ref());
        for shaped in place.map_or(own, |place| &worn[place..=place]) {
            let corners = |triangle: [u32; 3]| triangle.map(|vertex| shaped.positions[vertex as usize]);
            rest_body.surface.extend(shaped.mesh.triangles().map(corners));
        }
        rest_body.pin(character)?;
        Ok(rest_body)
    }

    /// Takes the slots of the same character after an edit. The meshes stay.
    fn pin(&mut self, character: &Character) -> Result<()> {
        self.body = Body::new(character, self.body.shape())?;
        let rest = Frame::new(character);
        let place = |(id, slot): (u16, &akimbo_core::body::Slot)| {
            let (position, normal) = slot.on_skin(character.neutral_points());
            let is_dressed = self.garment.is_some();
            (if is_dressed { rest.slot_position(&self.body, SlotId(id)) } else { position }, normal)
        };
        self.slots = (0..).zip(character.slots()).map(place).collect();
        Ok(())
    }

    /// What the slots file calls its garment.
    pub fn garment_key(&self) -> Option<String> {
        self.garment.as_ref().map(|name| file::stem(name.as_ref()).to_lowercase())
    }

    /// Where a ray first meets the surface.
    pub fn hit(&self, ray: Ray) -> Option<Vec3> {
        let hits = self.surface.iter().filter_map(|&triangle| ray.hit(triangle));
        let distance = hits.map(|hit| hit.distance).filter(|&distance| distance > 0.0).reduce(f32::min)?;
        Some(ray.origin + ray.direction * distance)
    }
}

impl SlotsWorkspace {
    /// Brings the body up to date with the character, its slots and the garment.
    pub fn update_rest_body(&mut self, studio: &mut Studio) {
        let character = studio.document.character();
        let is_other = |own: &mut RestBody| !std::ptr::eq(own.body.character().data(), character.data());
        if self.rest_body.take_if(is_other).is_some() {
            self.garment.take_if(|name| !body::is_path(name) && !character.data().wardrobe.contains(name));
            self.viewport = None;
        }
        let dressed = match self.rest_body.as_mut().filter(|own| own.garment == self.garment) {
            Some(own) if own.body.character().is(character) => Ok(()),
            Some(own) => own.pin(character),
            None => RestBody::new(character, self.garment.clone()).map(|new| self.rest_body = Some(new)),
        };
        if studio.messages.report(dressed).is_none() {
            (self.garment, self.rest_body) = (None, None);
        }
    }
}
