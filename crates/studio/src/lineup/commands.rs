//! A gallery's commands: its menus, its keys and its toolbar.

use std::f32::consts::{FRAC_PI_2, PI};

use akimbo_core::rig::Side;
use egui::{Key, Ui};

use super::{Framing, Gallery, LEVELS, export, findings};
use crate::menus::{Shortcut, key, shift};
use crate::{Menu, Menus, Studio, widgets};

impl Gallery {
    /// The commands of the View and Play menus, and export.
    pub fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        export::menus(menus, studio);
        level_menus(menus, studio);
        for (is_on, name, letter, _) in self.overlays.switches() {
            menus.switch(Menu::View, name, key(letter), is_on);
        }
        menus.gap(Menu::View);
        for (framing, _, name, shortcut) in framings() {
            if menus.choice(Menu::View, name, shortcut, self.cameras.framing == framing) {
                self.frame(framing, studio);
            }
        }
        menus.gap(Menu::View);
        side_menus(menus).into_iter().for_each(|yaw| self.cameras.look_from(yaw));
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
                    let tip = format!("{meaning} ({})", letter.name());
                    *is_on ^= widgets::chip(ui, name, *is_on).on_hover_text(tip).clicked();
                }
            } else {
                widgets::switches(ui, "Overlays", |ui| {
                    for (is_on, name, _, meaning) in self.overlays.switches() {
                        ui.checkbox(is_on, name).on_hover_text(meaning);
                    }
                });
            }
            widgets::from_right(ui, |ui| {
                let (mut chosen, options) =
                    (None, framings().map(|(framing, name, ..)| (Some(framing), name)));
                let lit = Some(self.cameras.framing);
                if ui.available_width() > 325.0 {
                    widgets::segmented_as(ui, lit, &options, |framing| chosen = framing);
                } else {
                    ui.menu_button(("Frame on", "▾"), |ui| {
                        for (framing, name) in options {
                            if ui.selectable_label(framing == lit, name).clicked() {
                                chosen = framing;
                            }
                        }
                    });
                }
                chosen.into_iter().for_each(|framing| self.frame(framing, studio));
            });
        });
    }
}

/// The yaw of the side that has just been asked for.
pub(crate) fn side_menus(menus: &mut Menus) -> Option<f32> {
    let sides = [
        ("From the front", Key::Num0, 0.0),
        ("From the side", Key::Num5, FRAC_PI_2),
        ("From behind", Key::Num6, PI),
    ];
    let asked = sides.map(|(name, digit, yaw)| menus.item(Menu::View, name, key(digit), true).then_some(yaw));
    asked.into_iter().flatten().next()
}

/// The level of correction, which all workspaces share.
pub(crate) fn level_menus(menus: &mut Menus, studio: &mut Studio) {
    for ((level, name), digit) in LEVELS.into_iter().zip([Key::Num1, Key::Num2, Key::Num3, Key::Num4]) {
        let is_on = studio.lineup.level == level;
        if menus.choice(Menu::View, &format!("Correction: {name}"), key(digit), is_on) {
            studio.lineup.level = level;
        }
    }
    menus.switch(Menu::View, "Clean the clip on its own body", None, &mut studio.lineup.cleans);
    menus.gap(Menu::View);
}

/// Each with its name on the toolbar, and its command.
fn framings() -> [(Framing, &'static str, &'static str, Shortcut); 5] {
    [
        (Framing::Body, "Body", "Frame the body", key(Key::A)),
        (Framing::Torso, "Torso", "Frame the torso", key(Key::U)),
        (Framing::Face, "Face", "Frame the face", key(Key::H)),
        (Framing::Hand(Side::Left), "Left hand", "Frame the left hand", key(Key::F)),
        (Framing::Hand(Side::Right), "Right hand", "Frame the right hand", shift(Key::F)),
    ]
}
