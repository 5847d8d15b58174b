//! Small widgets that give every workspace one look. Each input has an accessible name.

mod area;
mod icon;
mod paint;
mod slider_bar;

use egui::{Align, Button, Color32, ComboBox, Layout, Response, RichText, Ui, WidgetText, vec2};

pub(super) use self::area::{button_area, handle, labelled_area};
pub(super) use self::icon::{Icon, icon_button};
pub(super) use self::paint::{chosen_slot, line, polygon, tag, text};
pub(super) use self::slider_bar::SliderBar;
use super::theme;

/// The small title over a group of controls.
pub(super) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(title.to_uppercase()).size(11.5).extra_letter_spacing(1.0).color(theme::WEAK));
}

/// A small, quiet remark beside a control.
pub(super) fn note(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).small().weak());
}

/// A box as wide as its panel.
pub(super) fn card(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    theme::card().show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}

/// The one button of a dialog or a page that most people want.
pub(super) fn primary_button(ui: &mut Ui, label: &str) -> Response {
    ui.add(Button::new(RichText::new(label).color(Color32::WHITE)).fill(theme::CHOSEN))
}

/// A button that stays lit while `is_on`.
pub(super) fn chip(ui: &mut Ui, label: &str, is_on: bool) -> Response {
    ui.add(Button::new(label).selected(is_on))
}

/// Joined buttons of which one is lit. Returns whether the value changed.
pub(super) fn segmented<T: PartialEq + Copy>(
    ui: &mut Ui,
    value: &mut T,
    options: &[(T, impl AsRef<str>)],
) -> bool {
    let before = *value;
    segmented_as(ui, before, options, |chosen| *value = chosen);
    *value != before
}

/// The same, where a click on the lit button means something too.
pub(super) fn segmented_as<T: PartialEq + Copy>(
    ui: &mut Ui,
    lit: T,
    options: &[(T, impl AsRef<str>)],
    mut choose: impl FnMut(T),
) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        let mut order: Vec<_> = options.iter().enumerate().collect();
        if ui.layout().prefer_right_to_left() {
            order.reverse();
        }
        for (index, &(option, ref label)) in order {
            let [left, right] =
                [0, options.len() - 1].map(|end| if index == end { theme::ROUNDING } else { 0 });
            let corners = egui::CornerRadius { nw: left, sw: left, ne: right, se: right };
            if ui.add(Button::new(label.as_ref()).selected(lit == option).corner_radius(corners)).clicked() {
                choose(option);
            }
        }
    });
}

/// A button that drops a list of checkboxes, which stays open while they are clicked.
pub(super) fn switches(ui: &mut Ui, label: &str, list: impl FnOnce(&mut Ui)) {
    let button = ui.button((label, "▾")).accessible_name(label);
    egui::Popup::menu(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(list);
}

/// A drop-down list of `options`, each shown as its `label`. `name` is its accessible name.
pub(super) fn picker<T: PartialEq, L: Into<WidgetText>>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    value: &mut T,
    options: impl IntoIterator<Item = T>,
    label: impl Fn(&T) -> L,
) -> Response {
    let list = ComboBox::from_id_salt(name).width(width).truncate().selected_text(label(value));
    let list = list.show_ui(ui, |ui| {
        for (label, option) in options.into_iter().map(|option| (label(&option), option)) {
            ui.selectable_value(value, option, label);
        }
    });
    list.response.accessible_name(name)
}

/// A field as wide as there is room for, named by its hint.
pub(super) fn search(ui: &mut Ui, text: &mut String, hint: &str) -> Response {
    let field = egui::TextEdit::singleline(text).hint_text(hint).margin(vec2(8.0, 4.0));
    ui.add(field.desired_width(f32::INFINITY)).accessible_name(hint)
}

/// Whether `text` holds every word of a search, in any order and letter case.
pub(super) fn matches(search: &str, text: &str) -> bool {
    let text = text.to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// A dialog over the whole window. Also returns whether Escape or a click outside dismissed it.
pub(super) fn dialog<R>(
    ctx: &egui::Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> R,
) -> (R, bool) {
    let frame = egui::Frame::window(&ctx.global_style()).inner_margin(18);
    let shown = egui::Modal::new(egui::Id::unique(title)).frame(frame).show(ctx, |ui| {
        ui.set_width(width.min(ctx.content_rect().width() - 60.0));
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading(title);
        contents(ui)
    });
    let is_dismissed = shown.should_close();
    (shown.inner, is_dismissed)
}

/// Fills what is left of a row, from the right.
pub(super) fn from_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

/// A new row, filled from the right.
pub(super) fn row_from_right<R>(ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let size = vec2(ui.available_width(), height);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents).inner
}

/// The row at the foot of a dialog.
pub(super) fn answers<R>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(4.0);
    row_from_right(ui, 28.0, |ui| {
        ui.spacing_mut().button_padding = vec2(14.0, 5.0);
        buttons(ui)
    })
}

/// Such as "1 fault" and "2 faults".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
