//! Kinds of object: furniture, the small things that are carried, mess and vehicles.
//!
//! An object's own space has its origin on the floor at the centre of its footprint, and its front toward +Z.

use std::path::PathBuf;

use akimbo_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::names::{InteractionId, KindId, Tag};
use super::values::{Hours, Minutes, Number, number, numbers, one};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    pub label: String,
    /// A model's name, or a GLB file in `folder`. Left out, it is the object's own name.
    #[serde(default)]
    pub model: String,
    /// The folder of the content file that declared it; none for built-in content.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
    /// Metres; a GLB is scaled to this, if given, and otherwise to the footprint.
    pub height: Option<Number>,
    /// The shop's shelf. An object without one is not for sale.
    pub category: Option<String>,
    /// To buy it, or for a loose thing to take it from its supplier.
    #[serde(default)]
    pub price: u32,
    /// Tiles along X and Z.
    #[serde(default = "tile")]
    pub size: [u8; 2],
    #[serde(default)]
    pub form: Form,
    /// What blocks the way, as `[x0, z0, x1, z1]`, if not the whole footprint.
    pub solid: Option<[Number; 4]>,
    /// The height of a top that things can be put on.
    pub surface: Option<Number>,
    /// Interactions find objects by these. Its own name is one of them.
    #[serde(default)]
    pub tags: Vec<Tag>,
    /// Multiplies the good that it advertises and gives.
    #[serde(default = "one", deserialize_with = "number")]
    pub quality: f32,
    /// What it adds to its room's score. Mess is negative.
    #[serde(default, deserialize_with = "number")]
    pub room: f32,
    /// Loose things that can be taken from it without end.
    #[serde(default)]
    pub supplies: Vec<KindId>,
    /// A loose thing that is left lying turns into another, or vanishes.
    pub spoils: Option<Spoiling>,
    pub rings: Option<Ringing>,
    /// The hours of use after which it breaks.
    pub lasts: Option<Number>,
    /// A loose thing that is put in the middle of a table, for all who sit there.
    #[serde(default)]
    pub centrepiece: bool,
    #[serde(default)]
    pub places: Vec<Place>,
    /// Only one of its places is used at a time.
    #[serde(default)]
    pub private: bool,
    /// The interactions whose `on` is among its tags.
    #[serde(skip)]
    pub interactions: Vec<InteractionId>,
}

fn tile() -> [u8; 2] {
    [1, 1]
}

/// How an object takes up room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// It stands on whole tiles and blocks the way.
    #[default]
    Solid,
    /// It lies on whole tiles, and Sims walk over it: a rug.
    Flat,
    /// It lies anywhere, and may be carried: a plate, a puddle.
    Loose,
    /// It waits on the road, beyond the lot's +Z side.
    Vehicle,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spoiling {
    pub minutes: Minutes,
    pub into: Option<KindId>,
}

/// An object that now and then calls for someone, whatever their scores say.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ringing {
    pub interaction: InteractionId,
    pub hours: Hours,
    /// The chance of a call in each of those hours.
    #[serde(deserialize_with = "number")]
    pub per_hour: f32,
    /// How long it rings.
    pub minutes: Minutes,
}

/// Where one Sim at a time uses an object.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    /// Steps find places by these. Without any, it has its object's.
    #[serde(default)]
    pub tags: Vec<Tag>,
    #[serde(default)]
    pub posture: Posture,
    /// Points on the floor, `[x, z]`, to use it or get into it from. The nearest that can be reached serves.
    pub from: Vec<[Number; 2]>,
    /// Where the body goes, if not on the floor at `from`. To sit: the middle of the seat's front edge. To lie: the
    /// middle of the edge climbed over. To stand inside: between the feet.
    pub seat: Option<[Number; 3]>,
    /// Degrees about +Y that the user faces, in the seat if there is one; 0 is +Z, and 180 faces the object's front.
    #[serde(default, deserialize_with = "number")]
    pub facing: f32,
    /// The point that the hands work at: a hob, a tap, a keyboard.
    pub hands: Option<[Number; 3]>,
    /// Where the head lies, as `[x, z]`.
    #[serde(default, deserialize_with = "numbers")]
    pub pillow: [f32; 2],
    /// Its user opens the model's door first, and shuts it afterwards.
    #[serde(default)]
    pub opens: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Posture {
    #[default]
    Stand,
    Sit,
    Lie,
}

impl Kind {
    pub fn has(&self, tag: Tag) -> bool {
        self.tags.contains(&tag)
    }

    pub fn check(&self) -> Result<()> {
        let fault = |cause: &str, remedy: &str| Err(Error::new(format!("{} {cause}", self.label), remedy));
        if self.size.iter().any(|side| !(1..=16).contains(side)) {
            return fault("has an impossible size", "give two numbers of tiles from 1 to 16");
        }
        if self.places.len() > usize::from(u8::MAX) || (self.form == Form::Loose && !self.places.is_empty()) {
            return fault("has too many places", "give furniture up to 255, and a loose thing none");
        }
        if self.lasts.is_some_and(|hours| hours.0 < 1.0) {
            return fault("would break at once", "give `lasts` an hour or more");
        }
        if self.places.iter().any(|place| place.from.is_empty()) {
            return fault("has a place that cannot be got to", "give its `from` at least one point");
        }
        if self.places.iter().any(|place| place.posture != Posture::Stand && place.seat.is_none()) {
            return fault("has a place to sit or lie with no `seat`", "give it one");
        }
        Ok(())
    }

    /// Whether build mode places, turns and sells it.
    pub fn is_furniture(&self) -> bool {
        matches!(self.form, Form::Solid | Form::Flat)
    }
}
