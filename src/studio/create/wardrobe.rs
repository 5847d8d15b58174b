//! What the selected body wears, and its colours.

use egui::color_picker::{Alpha, color_picker_color32};
use egui::{Color32, Popup, PopupCloseBehavior, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use super::edit;
use crate::body::Recipe;
use crate::formats::file;
use crate::studio::{Studio, theme, widgets};
use crate::{Character, Shape};

const GARMENT_FILE: &str = "Wear a garment file";

/// Adds a garment, in place of any that it is an alternative to.
pub(in crate::studio) fn put_on(character: &Character, shape: &mut Shape, garment: &str) {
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
                match (widgets::chip(ui, &label, worn.contains(garment)).clicked(), worn.contains(garment)) {
                    (true, true) => edit(studio, &format!("Take off {label}"), |shape| {
                        shape.wear.retain(|name| name != garment)
                    }),
                    (true, false) => {
                        edit(studio, &format!("Wear {label}"), |shape| put_on(&character, shape, garment))
                    }
                    _ => {}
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
    if word.ends_with('-') && names.iter().all(|name| name.starts_with(word) && name != word) {
        word
    } else {
        ""
    }
}

/// A swatch for each material that the body shows.
pub(super) fn colours(ui: &mut Ui, studio: &mut Studio) {
    let body = studio.document.selected().body.clone();
    let mut materials: Vec<(String, Color32)> = Vec::new();
    for section in studio.lineup.actor(&body).meshes.iter().flat_map(|shaped| &shaped.sections) {
        let ([red, green, blue, _], name) = (section.material.color, &section.material.name);
        if !name.is_empty() && materials.iter().all(|(known, _)| known != name) {
            materials.push((name.clone(), egui::Rgba::from_rgb(red, green, blue).into()));
        }
    }
    widgets::section(ui, "Colours");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        for (name, colour) in materials {
            let swatch = egui::Atom { size: Some(vec2(14.0, 14.0)), ..Default::default() };
            let response = ui.button((swatch, &name)).accessible_name(format!("Colour of {name}"));
            ui.painter().circle(
                response.rect.left_center() + vec2(15.0, 0.0),
                7.0,
                colour,
                Stroke::new(1.0, theme::DEEP),
            );
            let popup = Popup::from_toggle_button_response(&response)
                .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            popup.show(|ui| picker(ui, studio, &name, colour));
        }
    });
}

fn picker(ui: &mut Ui, studio: &mut Studio, material: &str, before: Color32) {
    let (mut colour, mut suggested) = (before, Vec::new());
    studio
        .document
        .character()
        .data()
        .random
        .iter()
        .for_each(|recipe| suggest(recipe, material, &mut suggested));
    ui.set_max_width(250.0);
    ui.spacing_mut().slider_width = 250.0;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        for [red, green, blue] in suggested {
            let (rect, response) = ui.allocate_exact_size(vec2(22.0, 22.0), Sense::click());
            let own = Color32::from_rgb(red, green, blue);
            response.widget_info(|| {
                WidgetInfo::labeled(
                    egui::accesskit::Role::Button,
                    true,
                    format!("#{red:02x}{green:02x}{blue:02x}"),
                )
            });
            let edge = Stroke::new(2.0, if own == before || response.hovered() { theme::TEXT } else { own });
            ui.painter().rect(rect, theme::ROUNDING, own, edge, StrokeKind::Inside);
            colour = if response.clicked() { own } else { colour };
        }
    });
    ui.name_inputs(material, |ui| color_picker_color32(ui, &mut colour, Alpha::Opaque));
    let label = format!("Colour {material}");
    if colour != before {
        edit(studio, &label, |shape| {
            *shape = shape.clone().with_color(material, [colour.r(), colour.g(), colour.b()])
        });
    }
    if ui.button("Back to its own colour").clicked() {
        edit(studio, &label, |shape| shape.colors.retain(|name, _| name != material));
    }
}

/// The colours that random Sims are given, which the character's maker has chosen to go together.
fn suggest(recipe: &Recipe, material: &str, found: &mut Vec<[u8; 3]>) {
    for colour in recipe.colors.get(material).into_iter().flatten() {
        if !found.contains(colour) {
            found.push(*colour);
        }
    }
    recipe.one_of.iter().flatten().for_each(|option| suggest(option, material, found));
}
