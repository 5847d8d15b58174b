//! Turns a Sim's look and outfit into a body.

use std::sync::Arc;

use akimbo_core::body::Body;
use akimbo_core::{Access, Result};
use akimbo_life::content::look::Cast;
use akimbo_life::person::{Age, Look};
use akimbo_life::sim::EVERYDAY;

use super::measured_body::MeasuredBody;
use super::notes::Notes;

pub(super) struct BodyFactory {
    cast: Cast,
    /// The body that clips are made on.
    pub neutral: Arc<MeasuredBody>,
}

impl BodyFactory {
    pub fn new(access: &Access) -> Result<Self> {
        let mut cast = Cast::new(access);
        let (adult, shape) = cast.shape(&Look::default(), Age::Adult)?;
        Ok(Self { neutral: Arc::new(MeasuredBody::new(Body::new(&adult, &shape)?)?), cast })
    }

    pub fn dress(&mut self, look: &Look, age: Age, outfit: &str, notes: &Notes) -> Result<MeasuredBody> {
        let (character, mut shape) = self.cast.shape(look, age)?;
        let own = look.outfits.get(outfit);
        let is_known = |name: &&String| character.data().wardrobe.contains(name);
        let wear = match notes.outfits.get(outfit).filter(|_| !character.data().wardrobe.is_empty()) {
            Some(usual) => {
                shape.wear.extend(look.outfits.get(EVERYDAY).into_iter().flatten().cloned());
                shape.wear.retain(|garment| usual.keep.iter().any(|kept| garment.starts_with(kept)));
                for (garment, color) in
                    usual.colors.iter().filter(|entry| own.is_none() && is_known(&entry.0))
                {
                    shape = shape.with_color(garment, color.0);
                }
                own.cloned().unwrap_or_else(|| usual.wear.iter().filter(is_known).cloned().collect())
            }
            None => own.or(look.outfits.get(EVERYDAY)).cloned().unwrap_or_default(),
        };
        MeasuredBody::new(Body::new(
            &character,
            &wear.iter().fold(shape, |shape, garment| shape.wearing(garment)),
        )?)
    }
}
