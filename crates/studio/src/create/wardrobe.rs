//! What the selected body wears.

use akimbo_core::formats::file;
use akimbo_core::{Character, Shape};
use egui::{Ui, vec2};

use super::edit;
use crate::{Studio, widgets};

const GARMENT_FILE: &str = "Wear a garment file";

/// Adds a garment, in place of any that it is an alternative to.
pub(crate) fn put_on(character: &Character, shape: &mut Shape, garment: &str) {
    for set in character.data().alternatives.iter().filter(|set| set.iter().any(|name| name == garment)) {
        shape.wear.retain(|worn| !set.contains(worn));
    }
    *shape = std::mem::take(shape).wearing(garment);
}

pub(super) fn garments(ui: &mut Ui, studio: &mut Studio) {
    let (character, worn) =
        (studio.document.character().clone(), studio.document.selected().body.shape().wear.clone());
    let data = character.data();
    if let Some(path) = studio.dialogs.answer(GARMENT_FILE) {
        edit(studio, "Wear a garment", |shape| put_on(&character, shape, &path.to_string_lossy()));
    }
    let is_free = |name: &&String| {
        !data.always_worn.contains(name) && !data.alternatives.iter().any(|set| set.contains(name))
    };
    let files = worn.iter().filter(|name| !data.wardrobe.contains(name));
    let free: Vec<String> = data.wardrobe.iter().filter(is_free).chain(files).cloned().collect();
    for (index, set) in std::iter::once(&free).chain(&data.alternatives).enumerate() {
        let prefix = if index == 0 { "" } else { shared_word(set) };
        let title = match (index, prefix) {
            (0, _) => "Wardrobe",
            (_, "") => "One of",
            _ => prefix.trim_end_matches('-'),
        };
        widgets::section(ui, title);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            for garment in set {
                let label = if data.wardrobe.contains(garment) {
                    garment[prefix.len()..].into()
                } else {
                    file::stem(garment.as_ref())
                };
                let is_worn = worn.contains(garment);
                if widgets::chip(ui, &label, is_worn).clicked() {
                    let verb = if is_worn { "Take off" } else { "Wear" };
                    edit(studio, &format!("{verb} {label}"), |shape| match is_worn {
                        true => shape.wear.retain(|name| name != garment),
                        false => put_on(&character, shape, garment),
                    });
                }
            }
            if index == 0 && ui.button("From a file…").clicked() {
                studio.dialogs.open(GARMENT_FILE, &["glb", "gltf", "mhclo", "toml"]);
            }
        });
    }
}

/// The first word of all these names with its hyphen, as `hair-`; or nothing.
fn shared_word(names: &[String]) -> &str {
    let word = names.first().and_then(|name| name.split_inclusive('-').next()).unwrap_or_default();
    let is_shared = word.ends_with('-') && names.iter().all(|name| name.starts_with(word) && name != word);
    if is_shared { word } else { "" }
}
