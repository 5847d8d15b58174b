//! A gallery's commands: its menus, its keys and its toolbar.

use std::f32::consts::{FRAC_PI_2, PI};

use akimbo_core::rig::Side;
use egui::{Key, Ui};

use super::{Gallery, LEVELS, Subject, export, findings};
use crate::menus::{Shortcut, key, shift};
use crate::{Menu, Menus, Studio, widgets};

impl Gallery {
    /// The commands of the View and Play menus, and export.
    pub fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        export::menus(menus, studio);
        for ((level, name), digit) in LEVELS.into_iter().zip([Key::Num1, Key::Num2, Key::Num3]) {
            let is_on = studio.lineup.level == level;
            if menus.choice(Menu::View, &format!("Correction: {name}"), key(digit), is_on) {
                studio.lineup.level = level;
            }
        }
        menus.switch(Menu::View, "Clean the clip on its own body", None, &mut studio.lineup.cleans);
        menus.gap(Menu::View);
        for (is_on, name, letter, _) in self.overlays.switches() {
            menus.switch(Menu::View, name, key(letter), is_on);
        }
        menus.gap(Menu::View);
        for (subject, _, name, shortcut) in subjects() {
            if menus.choice(Menu::View, name, shortcut, self.cameras.subject == subject) {
                self.frame(subject, studio);
            }
        }
        menus.gap(Menu::View);
        let sides = [
            ("From the front", Key::Num4, 0.0),
            ("From the side", Key::Num5, FRAC_PI_2),
            ("From behind", Key::Num6, PI),
        ];
        for (name, digit, yaw) in sides {
            if menus.item(Menu::View, name, key(digit), true) {
                self.cameras.look_from(yaw);
            }
        }
        menus.switch(Menu::View, "Only the selected body", key(Key::Q), &mut self.is_solo);
        menus.gap(Menu::View);
        studio.transport.menus(menus);
        findings::menus(menus, studio);
    }

    /// The level of correction, the overlays and the framing, in one row. What does not fit drops down.
    pub fn toolbar(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let is_roomy = ui.available_width() > 930.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            widgets::segmented(ui, &mut studio.lineup.level, &LEVELS);
            ui.add_space(10.0);
            if is_roomy {
                for (is_on, name, letter, meaning) in self.overlays.switches() {
                    *is_on ^= widgets::chip(ui, name, *is_on)
                        .on_hover_text(format!("{meaning} ({})", letter.name()))
                        .clicked();
                }
            } else {
                widgets::switches(ui, "Overlays", |ui| {
                    for (is_on, name, _, meaning) in self.overlays.switches() {
                        ui.checkbox(is_on, name).on_hover_text(meaning);
                    }
                });
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let (mut chosen, options) =
                    (None, subjects().map(|(subject, name, ..)| (Some(subject), name)));
                let lit = Some(self.cameras.subject);
                if ui.available_width() > 325.0 {
                    widgets::segmented_as(ui, lit, &options, |subject| chosen = subject);
                } else {
                    ui.menu_button(("Frame on", "▾"), |ui| {
                        for (subject, name) in options {
                            if ui.selectable_label(subject == lit, name).clicked() {
                                chosen = subject;
                            }
                        }
                    });
                }
                chosen.into_iter().for_each(|subject| self.frame(subject, studio));
            });
        });
    }
}

/// Each with its name on the toolbar, and its command.
fn subjects() -> [(Subject, &'static str, &'static str, Shortcut); 5] {
    [
        (Subject::Body, "Body", "Frame the body", key(Key::A)),
        (Subject::Torso, "Torso", "Frame the torso", key(Key::U)),
        (Subject::Face, "Face", "Frame the face", key(Key::H)),
        (Subject::Hand(Side::Left), "Left hand", "Frame the left hand", key(Key::F)),
        (Subject::Hand(Side::Right), "Right hand", "Frame the right hand", shift(Key::F)),
    ]
}
