//! The character's sliders, in their groups, with a search.

use akimbo_core::Shape;
use akimbo_core::body::Slider;
use egui::{CollapsingHeader, RichText, ScrollArea, Ui};

use crate::widgets::{self, SliderBar};
use crate::{Studio, theme};

/// Groups start open until this many sliders show.
const SHOWN_AT_FIRST: usize = 12;

/// Those at the indices `pulled` are outlined.
pub(super) fn show(ui: &mut Ui, studio: &mut Studio, search: &mut String, pulled: Vec<usize>) {
    let (character, shape) =
        (studio.document.character().clone(), studio.document.selected().body.shape().clone());
    let sliders = &character.data().sliders;
    widgets::section(ui, "Shape");
    widgets::search(ui, search, "Search sliders");
    let mut groups: Vec<(&str, Vec<usize>)> = Vec::new();
    let is_found = |slider: &Slider| widgets::matches(search, &format!("{} {}", slider.group, slider.name));
    for (index, slider) in sliders.iter().enumerate().filter(|(_, slider)| is_found(slider)) {
        match groups.iter_mut().find(|(group, _)| *group == slider.group) {
            Some((_, members)) => members.push(index),
            None => groups.push((&slider.group, vec![index])),
        }
    }
    if groups.is_empty() {
        ui.weak(if sliders.is_empty() { "This character has no sliders" } else { "No slider has this name" });
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().indent) = (3.0, 16.0);
        let mut before = 0;
        for (group, members) in groups {
            let is_moved = |&&index: &&usize| value(&shape, &sliders[index]) != sliders[index].default;
            let moved = members.iter().filter(is_moved).count();
            let is_searching = !search.trim().is_empty();
            // What a search has opened closes again with it.
            let header = CollapsingHeader::new(RichText::new(widgets::capitalised(group)))
                .id_salt((group, is_searching));
            let header =
                header.default_open(before < SHOWN_AT_FIRST || is_searching).show_unindented(ui, |ui| {
                    members.iter().for_each(|index| {
                        slider_bar(ui, studio, &shape, &sliders[*index], pulled.contains(index))
                    });
                });
            if moved > 0 {
                let at = egui::pos2(ui.max_rect().right() - 8.0, header.header_response.rect.center().y);
                let words = format!("{moved} changed");
                widgets::text(ui.painter(), at, egui::Align2::RIGHT_CENTER, &words, 12.0, theme::WEAK);
            }
            before += members.len();
        }
    });
}

fn slider_bar(ui: &mut Ui, studio: &mut Studio, shape: &Shape, slider: &Slider, is_pulled: bool) {
    let mut now = value(shape, slider);
    let bar = SliderBar::new(&slider.name, &mut now, slider.min..=slider.max, slider.default);
    let response = ui.add(bar.outlined(is_pulled));
    if response.changed() {
        super::edit(studio, &format!("Change {}", slider.name), |shape| set(shape, slider, now));
    }
    if response.hovered() {
        studio
            .messages
            .hint("Drag, or Shift-drag for fine steps  ·  Double-click to type  ·  Right-click to reset");
    }
}

/// A body file may spell a slider in any letter case.
pub(super) fn value(shape: &Shape, slider: &Slider) -> f32 {
    let found = shape.sliders.iter().find(|(name, _)| name.eq_ignore_ascii_case(&slider.name));
    found.map_or(slider.default, |(_, &value)| value)
}

/// A slider at its default is left out, which keeps the body's file short.
pub(super) fn set(shape: &mut Shape, slider: &Slider, value: f32) {
    let written = shape.sliders.keys().find(|name| name.eq_ignore_ascii_case(&slider.name));
    let spelling = written.unwrap_or(&slider.name).clone();
    match value == slider.default {
        true => shape.sliders.remove(&spelling),
        false => shape.sliders.insert(spelling, value),
    };
}
