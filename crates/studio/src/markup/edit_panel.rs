//! The inspector's part for an edit: what it poses, and which bodies it is for.

use akimbo_core::contact::{Anchor, Edit, Lane, Scope, tidy};
use egui::{Button, DragValue, Ui};

use super::posing::other_bodies;
use super::{Editor, spans};
use crate::{Studio, theme, widgets};

/// A scope without its range.
fn label(scope: &Scope) -> String {
    match scope {
        Scope::All => "For every body".to_owned(),
        Scope::Garment(name) => format!("For bodies in the {name}"),
        Scope::Slider { name, .. } => format!("For a range of {name}"),
    }
}

impl Editor {
    /// It changes only the edit that was chosen last.
    pub fn edit_panel(&mut self, ui: &mut Ui, studio: &mut Studio, lane: Lane, edit: &Edit) {
        let mut new = edit.clone();
        parts(ui, lane, &mut new);
        scope(ui, studio, &mut new.scope);
        let (id, length) = (self.chosen.last().copied(), tidy(studio.transport.duration()));
        if ui.button("Hold for the whole clip").clicked() {
            self.edit_chosen(&mut studio.document, "Trim span", |span| (span.from, span.to) = (0.0, length));
        }
        if new != *edit {
            let label = if new.scope == edit.scope { "Change edit" } else { "Change scope" };
            let change = |span: &mut akimbo_core::contact::Span| span.anchor = Anchor::Edit(new.clone());
            studio.document.edit_markup(label, |markup| spans::edit(markup, id.as_slice(), change));
        }
    }
}

/// A row for each thing that it poses. The last cannot be cleared, as an edit would then be none.
fn parts(ui: &mut Ui, lane: Lane, edit: &mut Edit) {
    let length = |vector: [f32; 3]| glam::Vec3::from(vector).length();
    let count = [edit.shift, edit.turn, edit.swing].iter().flatten().count();
    let moved = |shift| match &edit.slot {
        Some(slot) => format!("{} {slot}", if edit.touches { "Lies by" } else { "Held off" }),
        None => format!("Moved {:.1} cm", 100.0 * length(shift)),
    };
    let middle = if lane.hand().is_some() { "Elbow" } else { "Knee" };
    let words = [
        edit.shift.map(moved),
        edit.turn.map(|turn| format!("Turned {:.0}°", length(turn))),
        edit.swing.map(|swing| format!("{middle} swung {:.0}°", length(swing))),
    ];
    let parts = [(&mut edit.shift, "move"), (&mut edit.turn, "turn"), (&mut edit.swing, "swing")];
    for ((part, name), words) in parts.into_iter().zip(words) {
        let Some(words) = words else { continue };
        widgets::row_from_right(ui, 20.0, |ui| {
            let clear = ui
                .add_enabled(count > 1, Button::new("Clear").small())
                .accessible_name(format!("Clear the {name}"));
            if clear.on_hover_text("Leave this to the solver again").clicked() {
                *part = None;
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(egui::Label::new(words).truncate())
            });
        });
    }
    if edit.shift.is_none() {
        (edit.slot, edit.touches) = (None, false);
    }
}

/// Offers the garments and the moved sliders of the selected body.
fn scope(ui: &mut Ui, studio: &Studio, scope: &mut Scope) {
    let (test, all) = (studio.document.selected(), studio.document.bodies());
    let (body, others) = (&test.body, other_bodies(studio, test.id));
    let garments = body.worn().iter().map(|worn| Scope::Garment(worn.name.clone()));
    let sliders = body.character().slider_names().filter(|name| body.moved_slider(name).is_some());
    let offers = [Scope::All]
        .into_iter()
        .chain(garments)
        .chain(sliders.map(|name| Scope::on_slider(body, &others, name)));
    let offers: Vec<Scope> =
        offers.map(|offer| if label(&offer) == label(scope) { scope.clone() } else { offer }).collect();
    widgets::picker(ui, "Bodies that it is for", ui.available_width(), scope, offers, label);
    if let Scope::Slider { range, .. } = scope {
        let mut new = *range;
        ui.horizontal(|ui| {
            for (value, name) in new.iter_mut().zip(["None at", "All at"]) {
                ui.weak(name);
                let field = DragValue::new(value).speed(0.01).max_decimals(2).update_while_editing(false);
                ui.add_sized([52.0, 22.0], field).accessible_name(name);
            }
        });
        if new[0] != new[1] && (new[1] - new[0]).is_finite() {
            *range = new;
        }
    }
    let share = |test: &crate::document::TestBody| match scope.weight(&test.body) {
        0.0 => None,
        1.0 => Some(test.name.clone()),
        weight => Some(format!("{} ({:.0}%)", test.name, 100.0 * weight)),
    };
    let names: Vec<String> = all.iter().filter_map(share).collect();
    if names.is_empty() {
        ui.colored_label(theme::GOLD, "It is for none of these bodies.");
    } else if *scope != Scope::All {
        ui.weak(format!("Here that is {}.", names.join(", ")));
    }
}
