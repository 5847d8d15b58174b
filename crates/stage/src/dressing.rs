//! Turns a Sim's look and outfit into a body.

use std::sync::Arc;

use akimbo_core::Result;
use akimbo_core::body::Body;
use akimbo_life::content::look::Cast;
use akimbo_life::person::{Age, Look};
use akimbo_life::sim::EVERYDAY;

use super::measured_body::MeasuredBody;
use super::notes::Notes;

const CHILDS_CLOTHES: [&str; 2] = ["tee", "trousers"];

/// The body that clips are made on.
pub(super) fn neutral(cast: &mut Cast) -> Result<Arc<MeasuredBody>> {
    let (adult, shape) = cast.shape(&Look::default(), Age::Adult)?;
    MeasuredBody::new(Body::new(&adult, &shape)?).map(Arc::new)
}

pub(super) fn dress(
    cast: &mut Cast,
    look: &Look,
    age: Age,
    outfit: &str,
    notes: &Notes,
) -> Result<MeasuredBody> {
    let (character, mut shape) = cast.shape(look, age)?;
    let own = look.outfits.get(outfit);
    let is_known = |name: &&String| character.data().wardrobe.contains(name);
    let mut wear: Vec<String> =
        match notes.outfits.get(outfit).filter(|_| !character.data().wardrobe.is_empty()) {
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
    if age == Age::Child {
        // Whatever a look or the notes say, a child whose character is dressed from a wardrobe wears these under all else.
        wear.splice(0..0, CHILDS_CLOTHES.map(String::from).into_iter().filter(|name| is_known(&name)));
    }
    let shape = wear.iter().fold(shape, |shape, garment| shape.wearing(garment));
    MeasuredBody::new(Body::new(&character, &shape)?)
}
