//! The runtime for JavaScript. `package/` wraps it in that language's habits, and is what users import.

mod files;
mod host;

use wasm_bindgen::prelude::*;

/// A preset's name and sliders over it, as they cross from JavaScript.
fn shape(
    character: &akimbo::Character,
    preset: &str,
    sliders: &[String],
    values: &[f32],
) -> Result<akimbo::Shape, JsError> {
    let set = |shape: akimbo::Shape, (name, &value): (&String, &f32)| shape.with_slider(name, value);
    Ok(sliders.iter().zip(values).fold(character.preset(preset)?, set))
}

fn correction(name: &str) -> Result<akimbo::Correction, JsError> {
    match name {
        "off" => Ok(akimbo::Correction::Off),
        "slots" => Ok(akimbo::Correction::Slots),
        "live" => Ok(akimbo::Correction::Live),
        "full" => Ok(akimbo::Correction::Full),
        _ => Err(JsError::new(&format!("there is no correction `{name}`; choose off, slots, live or full"))),
    }
}

/// A flat array as rows of `N`.
fn rows<T: Copy, const N: usize>(numbers: &[T], what: &str) -> Result<Vec<[T; N]>, JsError> {
    match numbers.as_chunks() {
        (rows, []) => Ok(rows.to_vec()),
        _ => Err(JsError::new(&format!("{what} has {} numbers; give a multiple of {N}", numbers.len()))),
    }
}
