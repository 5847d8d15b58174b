//! The colours of the selected body's materials.

use akimbo_core::Body;
use akimbo_core::body::Recipe;
use egui::accesskit::Role;
use egui::ecolor::HsvaGamma;
use egui::{Color32, Popup, PopupCloseBehavior, Sense, Stroke, StrokeKind, TextEdit, Ui, WidgetInfo, vec2};

use super::edit;
use crate::widgets::{self, SliderBar};
use crate::{Studio, theme};

/// A body with more materials than this shows only its main ones at first.
const FEW: usize = 8;

/// A swatch for each material that the body shows.
pub(super) fn show(ui: &mut Ui, studio: &mut Studio, shows_all: &mut bool) {
    let body = studio.document.selected().body.clone();
    let mut materials: Vec<(String, Color32)> = Vec::new();
    for section in studio.lineup.shaped(&body).model.meshes().iter().flat_map(|shaped| &shaped.sections) {
        let ([red, green, blue, _], name) = (section.material.color, &section.material.name);
        if !name.is_empty() && materials.iter().all(|(known, _)| known != name) {
            materials.push((name.clone(), egui::Rgba::from_rgb(red, green, blue).into()));
        }
    }
    let has_more = materials.len() > FEW && materials.iter().any(|(name, _)| is_main(&body, name));
    materials.retain(|(name, _)| *shows_all || !has_more || is_main(&body, name));
    widgets::section(ui, "Colours");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        for (name, colour) in materials {
            let swatch = egui::Atom { size: Some(vec2(14.0, 14.0)), ..Default::default() };
            let response = ui.button((swatch, &name)).accessible_name(format!("Colour of {name}"));
            let centre = response.rect.left_center() + vec2(15.0, 0.0);
            ui.painter().circle(centre, 7.0, colour, Stroke::new(1.0, theme::DEEP));
            let popup = Popup::from_toggle_button_response(&response)
                .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            popup.show(|ui| picker(ui, studio, &name, colour));
        }
        *shows_all ^= has_more && ui.button(if *shows_all { "Fewer" } else { "More…" }).clicked();
    });
}

/// Whether it is a garment's own, or one that this body or a preset colours.
fn is_main(body: &Body, material: &str) -> bool {
    let mut shapes = body.character().data().presets.values().chain([body.shape()]);
    body.shape().wear.iter().any(|garment| garment == material)
        || shapes.any(|shape| shape.colors.contains_key(material))
}

fn picker(ui: &mut Ui, studio: &mut Studio, material: &str, before: Color32) {
    let (mut colour, mut suggested) = (before, Vec::new());
    let recipes = &studio.document.character().data().random;
    recipes.iter().for_each(|recipe| suggest(recipe, material, &mut suggested));
    ui.set_width(222.0);
    if !suggested.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            for own in suggested.into_iter().map(|[red, green, blue]| Color32::from_rgb(red, green, blue)) {
                let (rect, response) = ui.allocate_exact_size(vec2(22.0, 22.0), Sense::click());
                response.widget_info(|| WidgetInfo::labeled(Role::Button, true, hex(own)));
                let edge =
                    Stroke::new(2.0, if own == before || response.hovered() { theme::TEXT } else { own });
                ui.painter().rect(rect, theme::ROUNDING, own, edge, StrokeKind::Inside);
                colour = if response.clicked() { own } else { colour };
            }
        });
    }
    mix(ui, &mut colour);
    let label = format!("Colour {material}");
    ui.horizontal(|ui| {
        spell(ui, &mut colour);
        if ui.button("Reset").on_hover_text("Back to the material's own colour").clicked() {
            edit(studio, &label, |shape| shape.colors.retain(|name, _| name != material));
        }
    });
    if colour != before {
        edit(studio, &label, |shape| {
            *shape = shape.clone().with_color(material, [colour.r(), colour.g(), colour.b()])
        });
    }
}

/// The three values are remembered, as a grey would lose its hue.
fn mix(ui: &mut Ui, colour: &mut Color32) {
    let id = ui.make_persistent_id("mix");
    let kept = ui.data(|data| data.get_temp::<(Color32, HsvaGamma)>(id)).filter(|kept| kept.0 == *colour);
    let mut mixed = kept.map_or(HsvaGamma::from(*colour), |kept| kept.1);
    let bars = [("hue", &mut mixed.h), ("saturation", &mut mixed.s), ("brightness", &mut mixed.v)];
    if bars.map(|(name, value)| ui.add(SliderBar::new(name, value, 0.0..=1.0, 0.0)).changed()).contains(&true)
    {
        *colour = mixed.into();
        ui.data_mut(|data| data.insert_temp(id, (*colour, mixed)));
    }
}

/// As a body file writes it.
fn spell(ui: &mut Ui, colour: &mut Color32) {
    let id = ui.make_persistent_id("hex");
    let typed =
        ui.data(|data| data.get_temp::<String>(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text = typed.unwrap_or_else(|| hex(*colour));
    if ui.add(TextEdit::singleline(&mut text).id(id).desired_width(90.0)).accessible_name("Hex").changed() {
        let digits = text.trim().trim_start_matches('#');
        *colour =
            Color32::from_hex(&format!("#{digits}")).ok().filter(|_| digits.len() == 6).unwrap_or(*colour);
    }
    ui.data_mut(|data| data.insert_temp(id, text));
}

fn hex(colour: Color32) -> String {
    format!("#{:02x}{:02x}{:02x}", colour.r(), colour.g(), colour.b())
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
