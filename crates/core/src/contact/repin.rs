//! Applies a character's slots file: each position is pinned to the nearest skin.

use glam::Vec3;

use super::place::Skin;
use crate::body::{Character, Slot, SlotEdit, SlotEdits, nearest_triangle};
use crate::{Error, Result, Topic};

/// A position further than this from the skin is a slip, or is for another mesh. Metres, at a height of 1.7 m.
const FURTHEST: f32 = 0.25;
/// A standard slot that moves less than this still counts as on its own part, wherever the weights change.
const SAME_PART: f32 = 0.1;

impl Character {
    /// The same character with these edits in place of any earlier ones.
    pub fn with_slot_edits(&self, edits: &SlotEdits) -> Result<Self> {
        let mut slots = self.standard_slots().to_vec();
        let skin = self.humanoid().and_then(|rig| Skin::new(self.data(), rig.clone()));
        // A character that is no humanoid plays uncorrected, and has been warned of.
        let Some(skin) = skin else { return Ok(self.clone()) };
        for (name, edit) in &edits.slots {
            let index = slots.iter().position(|slot| slot.name == *name);
            let slot = self
                .edited(&skin, name, edit, index.map(|index| &slots[index]))
                .map_err(|error| error.about(Topic::Slot(name.clone())))?;
            match index {
                Some(index) => slots[index] = slot,
                None => slots.push(slot),
            }
        }
        let names = || slots.iter().map(|slot| slot.name.as_str());
        let mut placed = edits.garments.values().flat_map(|places| places.keys());
        if let Some(stray) = placed.find(|&name| names().all(|known| known != name)) {
            return Err(Error::unknown("slot", stray, names()).about(Topic::Slot(stray.clone())));
        }
        Ok(self.reslotted(slots, edits.clone()))
    }

    fn edited(&self, skin: &Skin, name: &str, edit: &SlotEdit, standard: Option<&Slot>) -> Result<Slot> {
        let slot = match (edit.position, standard) {
            (None, Some(standard)) => standard.clone(),
            (None, None) => {
                let known = self.standard_slots().iter().map(|slot| slot.name.as_str());
                let unknown = Error::unknown("slot", name, known);
                let remedy = format!("add it with a `position`, or {}", unknown.remedy());
                return Err(unknown.with_remedy(remedy));
            }
            (Some(position), None) => pinned(skin, name, position)?,
            (Some(position), Some(standard)) => {
                let slot = pinned(skin, name, position)?;
                let moved = standard.on_skin(self.neutral_points()).0.distance(position);
                let part = if moved < SAME_PART * skin.scale { standard.part } else { slot.part };
                Slot { part, zone: standard.zone, ..slot }
            }
        };
        Ok(Slot { zone: edit.zone.unwrap_or(slot.zone), ..slot })
    }
}

fn pinned(skin: &Skin, name: &str, position: Vec3) -> Result<Slot> {
    let triangles = skin.triangles.iter().map(|triangle| (triangle, triangle.corners));
    let nearest = nearest_triangle(position, triangles).filter(|&(.., gap)| gap <= FURTHEST * skin.scale);
    let slot = nearest.and_then(|(triangle, barycentric, _)| {
        skin.slot_on(name.to_owned(), triangle, barycentric, skin.triangles.iter(), triangle.normal())
    });
    slot.ok_or_else(|| {
        let remedy = "give a point on the neutral body at rest, in metres, with Y up and the face toward +Z";
        Error::new(format!("the slot `{name}` is far from the skin"), remedy)
    })
}
