//! The edits of one slot, on the skin or on one garment.

use akimbo_core::Character;
use akimbo_core::body::{SlotEdit, SlotEdits};
use glam::Vec3;

use crate::document::Document;
use crate::markup::mirrored;

/// A new slot this near to the midline is on neither side. Metres.
const MIDDLE: f32 = 0.015;

#[derive(Clone)]
pub(super) struct SlotTarget {
    pub name: String,
    /// As the slots file names it.
    pub garment: Option<String>,
    pub is_symmetric: bool,
}

/// To the millimetre.
fn tidy(metres: f32) -> f32 {
    (metres * 1000.0).round() / 1000.0 + 0.0
}

/// The x of the plane between the character's left and right.
fn midline(character: &Character) -> f32 {
    let hip = |leg: &akimbo_core::rig::Limb| character.skeleton().position(leg.upper).x;
    character.humanoid().map_or(0.0, |rig| hip(&rig.legs[0]).midpoint(hip(&rig.legs[1])))
}

fn reflected(at: Vec3, character: &Character) -> Vec3 {
    at.with_x(tidy(2.0 * midline(character) - at.x))
}

pub(super) fn is_standard(name: &str, character: &Character) -> bool {
    character.standard_slots().iter().any(|slot| slot.name == name)
}

impl SlotTarget {
    /// Adds a slot to the skin, named for its side. Returns its name.
    pub fn add(document: &mut Document, at: Vec3, is_symmetric: bool) -> String {
        let (character, aside) = (document.character(), at.x - midline(document.character()));
        let side = if aside.abs() < MIDDLE {
            ""
        } else if aside > 0.0 {
            ".left"
        } else {
            ".right"
        };
        let is_free =
            |name: &String| [name, &mirrored(name)].iter().all(|name| character.find_slot(name).is_none());
        let name = (1..).map(|number| format!("slot-{number}{side}")).find(is_free).unwrap_or_default();
        Self { name: name.clone(), garment: None, is_symmetric }.place(document, "Add slot", at);
        name
    }

    pub fn has_side(&self) -> bool {
        mirrored(&self.name) != self.name
    }

    pub fn is_edited(&self, character: &Character) -> bool {
        let edits = character.slot_edits();
        match &self.garment {
            Some(garment) => {
                edits.garments.get(garment).is_some_and(|places| places.contains_key(&self.name))
            }
            None => edits.slots.contains_key(&self.name),
        }
    }

    /// With symmetry, a slot of neither side keeps to the midline.
    pub fn place(&self, document: &mut Document, label: &str, mut at: Vec3) {
        if self.is_symmetric && !self.has_side() {
            at.x = midline(document.character());
        }
        let at = at.map(tidy);
        self.edit(document, label, |edits| match &self.garment {
            Some(garment) => {
                edits.garments.entry(garment.clone()).or_default().extend([(self.name.clone(), at)])
            }
            None => edits.slots.entry(self.name.clone()).or_default().position = Some(at),
        });
    }

    /// A zone is the same under every garment.
    pub fn resize(&self, document: &mut Document, zone: f32) {
        let on_skin = Self { garment: None, ..self.clone() };
        on_skin.edit(document, "Resize zone", |edits| {
            edits.slots.entry(self.name.clone()).or_default().zone = Some(tidy(zone))
        });
    }

    /// Gives a standard slot its own place back, and deletes one that was added.
    pub fn reset(&self, document: &mut Document) {
        let is_deleted = self.garment.is_none() && !is_standard(&self.name, document.character());
        let names = [Some(self.name.clone()), self.is_symmetric.then(|| mirrored(&self.name))];
        document.edit_slots(if is_deleted { "Delete slot" } else { "Reset slot" }, |edits| {
            for name in names.iter().flatten() {
                if self.garment.is_none() {
                    edits.slots.remove(name);
                }
                for (garment, places) in &mut edits.garments {
                    if is_deleted || self.garment.as_ref() == Some(garment) {
                        places.remove(name);
                    }
                }
            }
            edits.garments.retain(|_, places| !places.is_empty());
        });
    }

    /// Makes its twin the same on the other side, and adds the twin if there is none.
    pub fn mirror(&self, document: &mut Document) {
        Self { is_symmetric: true, ..self.clone() }.edit(document, "Mirror slot", |_| ());
    }

    fn edit(&self, document: &mut Document, label: &str, edit: impl FnOnce(&mut SlotEdits)) {
        let (character, twin) = (document.character().clone(), mirrored(&self.name));
        document.edit_slots(label, |edits| {
            edit(edits);
            if !self.is_symmetric || !self.has_side() {
                return;
            }
            if self.garment.is_none() || character.find_slot(&twin).is_none() {
                match edits.slots.get(&self.name).copied() {
                    Some(SlotEdit { position, zone }) => {
                        let position = position.map(|at| reflected(at, &character));
                        edits.slots.insert(twin.clone(), SlotEdit { position, zone })
                    }
                    None => edits.slots.remove(&twin),
                };
            }
            if let Some(places) = self.garment.as_ref().and_then(|garment| edits.garments.get_mut(garment)) {
                match places.get(&self.name).copied() {
                    Some(at) => places.insert(twin, reflected(at, &character)),
                    None => places.remove(&twin),
                };
            }
            edits.garments.retain(|_, places| !places.is_empty());
        });
    }
}
