//! The bar over the house: time, money, autonomy and the walls. Its commands are in the menus too.

use akimbo_life::Command;
use akimbo_life::time;
use akimbo_stage::lot_camera;
use akimbo_stage::scenery::Cutaway;
use egui::{Key, RichText, Ui, vec2};

use super::clock::SPEEDS;
use super::{Mode, Play};
use crate::menus::key;
use crate::widgets::{self, Icon, SliderBar};
use crate::{Menu, Menus, Studio, theme};

const MODES: [(Mode, &str); 3] = [(Mode::Play, "Play"), (Mode::Build, "Build"), (Mode::Town, "Town")];
const WALLS: [(Cutaway, &str); 4] =
    [(Cutaway::Roof, "Roof"), (Cutaway::Up, "Up"), (Cutaway::Near, "Cut away"), (Cutaway::Down, "Down")];

impl Play {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, studio: &mut Studio) {
        ui.horizontal_centered(|ui| {
            widgets::segmented(ui, &mut self.mode, &MODES);
            ui.add_space(8.0);
            let (clock, world) = (&mut self.game.clock, &self.game.world);
            clock.is_paused ^= widgets::icon_button(ui, Icon::Pause, "Pause", clock.is_paused).clicked();
            clock.is_paused &= !widgets::segmented(ui, &mut clock.speed, &SPEEDS);
            let colour = if clock.is_skipping(world) { theme::ACCENT } else { theme::TEXT };
            let now = egui::Label::new(RichText::new(time::clock(world.tick)).size(17.0).color(colour));
            ui.add_sized([92.0, 22.0], now).on_hover_text(format!("Day {}", time::day(world.tick) + 1));
            let colour = if world.funds > 0 { theme::GOOD } else { theme::FAULT };
            let funds = ui.label(RichText::new(format!("§{}", world.funds)).size(17.0).color(colour));
            funds.on_hover_text(format!("Bills of §{} are due as Sunday ends.", world.bills()));
            widgets::from_right(ui, |ui| {
                if ui.button("Move in…").clicked() {
                    self.move_in = Some(Default::default());
                }
                ui.allocate_ui(vec2(170.0, 22.0), |ui| self.autonomy(ui, studio));
                ui.add_space(8.0);
                self.follows ^= widgets::chip(ui, "Follow", self.follows).clicked();
                ui.add_space(8.0);
                widgets::segmented(ui, &mut self.game.stage.scenery.cutaway, &WALLS);
                ui.weak("Walls");
            });
        });
    }

    /// A drag is one command, given when it ends.
    fn autonomy(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let mut level = self.dragged_autonomy.take().unwrap_or(self.game.world.autonomy);
        let response = ui.add(SliderBar::new("Autonomy", &mut level, 0.0..=1.0, 0.0));
        let tip = "At 0 Sims only obey; at 1 they do their best for themselves";
        if response.on_hover_text(tip).is_pointer_button_down_on() {
            self.dragged_autonomy = Some(level);
        } else if level != self.game.world.autonomy {
            self.game.apply(Command::Autonomy(level), studio);
        }
    }

    pub(super) fn menus(&mut self, menus: &mut Menus) {
        let clock = &mut self.game.clock;
        menus.switch(Menu::Play, "Pause", key(Key::Space), &mut clock.is_paused);
        for ((speed, name), digit) in SPEEDS.into_iter().zip([Key::Num1, Key::Num2, Key::Num3, Key::Num4]) {
            if menus.choice(Menu::Play, &format!("Speed {name}"), key(digit), clock.speed == speed) {
                (clock.speed, clock.is_paused) = (speed, false);
            }
        }
        menus.switch(Menu::Play, "Hurry while all are asleep or away", None, &mut clock.skips);
        menus.gap(Menu::Play);
        for (mode, label, letter) in [(Mode::Build, "Build mode", Key::B), (Mode::Town, "Town view", Key::T)]
        {
            if menus.choice(Menu::Play, label, key(letter), self.mode == mode) {
                self.mode = if self.mode == mode { Mode::Play } else { mode };
            }
        }
        if menus.item(Menu::Play, "Next Sim", key(Key::N), true) {
            self.game.choose_next();
        }
        if menus.item(Menu::Play, "Take a picture for the album", key(Key::P), true) {
            (self.album.is_wanted, self.page) = (true, super::household::Page::Album);
        }
        menus.switch(Menu::View, "Follow the Sim", key(Key::F), &mut self.follows);
        if menus.item(Menu::View, "Whole house", key(Key::Home), true) {
            (self.view.camera, self.follows) = (lot_camera(&self.game.world.lot, self.aspect), false);
        }
        for (label, letter, quarters) in [("Turn left", Key::Q, -1.0), ("Turn right", Key::E, 1.0)] {
            if menus.item(Menu::View, label, key(letter), true) {
                self.view.turn(quarters);
            }
        }
        let cutaway = &mut self.game.stage.scenery.cutaway;
        if menus.item(Menu::View, "Raise or lower the walls", key(Key::V), true) {
            *cutaway = WALLS[(*cutaway as usize + 1) % WALLS.len()].0;
        }
    }
}
