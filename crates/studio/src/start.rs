//! What the studio opens with: the point of it, playing, with one slider to drag.

use akimbo_core::body::Slider;
use akimbo_core::{Body, Correction};
use egui::{Align2, Panel, RichText, Ui, vec2};

use super::lineup::{Entry, Gallery};
use super::widgets::{self, SliderBar};
use super::{Menus, Studio, Workspace, theme};

pub(super) const TITLE: &str = "Start";

/// Its body is its own, so that playing with the slider leaves nothing to save.
#[derive(Default)]
pub(super) struct Start {
    gallery: Gallery,
    body: Option<Body>,
}

impl Workspace for Start {
    fn title(&self) -> &'static str {
        TITLE
    }

    fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        studio.transport.menus(menus);
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let character = studio.document.character().clone();
        let kept = self.body.take().filter(|body| body.character().is(&character));
        let heavy = || Body::new(&character, &character.preset("sumo").ok()?).ok();
        let mut body = kept.or_else(heavy).unwrap_or_else(|| studio.document.neutral().clone());

        let frame = theme::panel().inner_margin(egui::Margin::symmetric(22, 16));
        Panel::bottom("start").frame(frame).resizable(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 40.0;
            ui.columns_const(|[words, controls]| {
                words.vertical(|ui| {
                    ui.label(RichText::new("One animation, on every body").size(26.0));
                    ui.weak("The clip was made for the neutral body. Slots pinned to the skin move with the shape, and the hands follow them.");
                });
                controls.spacing_mut().item_spacing = vec2(8.0, 8.0);
                let sliders = &character.data().sliders;
                if let Some(slider) = sliders.iter().find(|slider| slider.name == "weight").or(sliders.first()) {
                    reshape(controls, studio, &mut body, slider);
                }
                next_steps(controls, studio);
            });
        });
        let entry =
            |name: &str, body: &Body, level| Entry { name: name.into(), body: body.clone(), level, id: None };
        let entries = [
            entry("neutral", studio.document.neutral(), Correction::Off),
            entry("uncorrected", &body, Correction::Off),
            entry("corrected", &body, Correction::Full),
        ];
        theme::stage().show(ui, |ui| {
            let words = [
                ("As it was animated", theme::TEXT),
                ("Rotations copied", theme::FAULT),
                ("Hands follow the body", theme::GOOD),
            ];
            for (tile, (text, colour)) in self.gallery.show(ui, studio, &entries).iter().zip(words) {
                tile.pane.tag(Align2::LEFT_TOP, [8.0, 8.0], text, colour);
            }
        });
        self.body = Some(body);
    }
}

fn reshape(ui: &mut Ui, studio: &mut Studio, body: &mut Body, slider: &Slider) {
    let mut value = body.shape().sliders.get(&slider.name).copied().unwrap_or(slider.default);
    let name = format!("Drag to change the {}", slider.name);
    if ui.add(SliderBar::new(&name, &mut value, slider.min..=slider.max, slider.min).on_a_rail()).changed() {
        let reshaped = Body::new(body.character(), &body.shape().clone().with_slider(&slider.name, value));
        *body = studio.messages.report(reshaped).unwrap_or_else(|| body.clone());
    }
}

fn next_steps(ui: &mut Ui, studio: &mut Studio) {
    widgets::row_from_right(ui, 28.0, |ui| {
        ui.spacing_mut().button_padding = vec2(12.0, 5.0);
        if widgets::primary_button(ui, "Open a clip…").clicked() {
            super::app::ask_to_open(studio);
        }
        if ui.button("Try it on every body").clicked() {
            studio.go_to(super::preview::TITLE);
        }
        if ui.button("Make a Sim").clicked() {
            studio.go_to(super::create::TITLE);
        }
    });
}
