//! A slider as wide as its panel, with its name and value inside it.

use std::ops::RangeInclusive;

use egui::accesskit::{Action, ActionData};
use egui::{Align2, CursorIcon, FontId, Key, Rect, Response, Sense, Stroke, StrokeKind, TextEdit, Ui, vec2};
use egui::{EventFilter, Widget, WidgetInfo};

use crate::theme;

/// Drag it, more finely with Shift; double-click to type; right-click to go back to the default.
pub(crate) struct SliderBar<'a> {
    name: &'a str,
    value: &'a mut f32,
    range: RangeInclusive<f32>,
    default: f32,
    is_rail: bool,
    decimals: usize,
    is_outlined: bool,
}

impl<'a> SliderBar<'a> {
    /// The bar grows from `default`.
    pub fn new(name: &'a str, value: &'a mut f32, range: RangeInclusive<f32>, default: f32) -> Self {
        Self { name, value, range, default, is_rail: false, decimals: 2, is_outlined: false }
    }

    /// For a value that is always a whole number.
    pub fn whole(self) -> Self {
        Self { decimals: 0, ..self }
    }

    /// Large, with a knob on a rail under its name, for one that has to invite a first drag.
    pub fn on_a_rail(self) -> Self {
        Self { is_rail: true, ..self }
    }

    pub fn outlined(self, is_outlined: bool) -> Self {
        Self { is_outlined, ..self }
    }

    /// What the pointer, the keys or an assistive tool ask for.
    fn wanted(&self, ui: &Ui, response: &Response) -> Option<f32> {
        let (span, rect) = (self.range.end() - self.range.start(), response.rect);
        if response.secondary_clicked() {
            return Some(self.default);
        }
        if let Some(pointer) = response.interact_pointer_pos()
            && (response.dragged_by(egui::PointerButton::Primary) || response.drag_stopped())
        {
            // The unrounded value is kept, or a fine drag would never leave its hundredth.
            let exact = ui.data(|data| data.get_temp(response.id)).filter(|_| !response.drag_started());
            let exact = match ui.input(|input| input.modifiers.shift) {
                true => exact.unwrap_or(*self.value) + 0.1 * span * response.drag_delta().x / rect.width(),
                false => self.range.start() + span * (pointer.x - rect.left()) / rect.width(),
            };
            ui.data_mut(|data| data.insert_temp(response.id, exact));
            return Some((exact * 100.0).round() / 100.0);
        }
        let has_focus = response.has_focus();
        if has_focus {
            let filter = EventFilter { horizontal_arrows: true, ..Default::default() };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        }
        ui.input(|input| {
            let count = |key, action| {
                let presses = if has_focus { input.num_presses(key) } else { 0 };
                (presses + input.num_accesskit_action_requests(response.id, action)) as f32
            };
            let steps = count(Key::ArrowRight, Action::Increment) - count(Key::ArrowLeft, Action::Decrement);
            let mut requests = input.accesskit_action_requests(response.id, Action::SetValue);
            let set = requests.find_map(|request| match request.data {
                Some(ActionData::NumericValue(value)) => Some(value as f32),
                _ => None,
            });
            let hundredths = if self.decimals == 0 { span.max(100.0) } else { span };
            set.or((steps != 0.0).then(|| (*self.value * 100.0 + steps * hundredths).round() / 100.0))
        })
    }

    /// The field that stands in for the bar while a value is typed. Returns the value when that ends.
    fn typed(&self, ui: &mut Ui, rect: Rect, id: egui::Id, mut text: String) -> Option<f32> {
        let field = TextEdit::singleline(&mut text).id(id).hint_text(format!("{:.2}", self.value));
        let response = ui.place(rect, field.align(Align2::LEFT_CENTER)).accessible_name(self.name);
        if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, text));
            return None;
        }
        ui.data_mut(|data| data.remove::<String>(id));
        let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        text.trim().replace(',', ".").parse().ok().filter(|_| !is_cancelled)
    }

    fn paint_rail(&self, ui: &Ui, response: &Response) {
        let (rect, painter, font) = (response.rect, ui.painter(), FontId::proportional(15.0));
        painter.text(rect.left_top(), Align2::LEFT_TOP, self.name, font.clone(), theme::TEXT);
        painter.text(rect.right_top(), Align2::RIGHT_TOP, format!("{:.2}", self.value), font, theme::WEAK);
        let rail = Rect::from_x_y_ranges(rect.x_range(), rect.bottom() - 16.0..=rect.bottom() - 8.0);
        let x = egui::remap_clamp(*self.value, self.range.clone(), rail.x_range().shrink(11.0));
        painter.rect_filled(rail, 4, theme::HOVERED);
        painter.rect_filled(rail.with_max_x(x), 4, theme::ACCENT);
        let radius =
            if response.hovered() || response.dragged() || response.has_focus() { 11.0 } else { 9.5 };
        painter.circle(egui::pos2(x, rail.center().y), radius, theme::TEXT, Stroke::new(2.5, theme::ACCENT));
    }

    fn paint(&self, ui: &Ui, response: &Response) {
        let (rect, painter) = (response.rect, ui.painter());
        let x = |value: f32| egui::remap_clamp(value, self.range.clone(), rect.x_range());
        let is_hot = response.hovered() || response.dragged();
        painter.rect_filled(rect, theme::ROUNDING, if is_hot { theme::HOVERED } else { theme::RAISED });
        let (from, to) = (x(self.default), x(*self.value));
        let filled = Rect::from_x_y_ranges(from.min(to)..=from.max(to), rect.y_range());
        painter.with_clip_rect(filled).rect_filled(rect, theme::ROUNDING, theme::CHOSEN);
        let grip = egui::pos2(to.clamp(rect.left() + 3.0, rect.right() - 3.0), rect.bottom() - 2.0);
        painter.rect_filled(Rect::from_center_size(grip, vec2(6.0, 4.0)), 2.0, theme::ACCENT);
        if response.has_focus() || self.is_outlined {
            painter.rect_stroke(rect, theme::ROUNDING, Stroke::new(1.0, theme::GOLD), StrokeKind::Inside);
        }
        let (inner, size) = (rect.shrink2(vec2(8.0, 0.0)), 13.4);
        let tone = if *self.value == self.default { theme::WEAK } else { theme::TEXT };
        let (number, font) = (format!("{:.*}", self.decimals, self.value), FontId::monospace(size - 1.5));
        let number = painter.text(inner.right_center(), Align2::RIGHT_CENTER, number, font, tone);
        let painter = painter.with_clip_rect(rect.with_max_x(number.left() - 4.0));
        super::text(&painter, inner.left_center(), Align2::LEFT_CENTER, self.name, size, theme::TEXT);
    }
}

impl Widget for SliderBar<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let size = vec2(ui.available_width(), if self.is_rail { 46.0 } else { 22.0 });
        let (rect, mut response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        let field = response.id.with("typed");
        if response.double_clicked() {
            ui.data_mut(|data| data.insert_temp(field, String::new()));
            ui.memory_mut(|memory| memory.request_focus(field));
        }
        let typing = ui.data(|data| data.get_temp::<String>(field));
        let is_typing = typing.is_some();
        let wanted = match typing {
            Some(text) => self.typed(ui, rect, field, text),
            None => self.wanted(ui, &response),
        };
        let wanted = wanted.filter(|value| value.is_finite());
        let wanted = wanted.map(|value| if self.decimals == 0 { value.round() } else { value });
        // Adding 0 turns -0 into 0.
        let wanted = wanted.map(|value| value.max(*self.range.start()).min(*self.range.end()) + 0.0);
        if let Some(value) = wanted.filter(|value| value != self.value) {
            *self.value = value;
            response.mark_changed();
        }
        response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), f64::from(*self.value), self.name));
        if !is_typing && ui.is_rect_visible(rect) {
            if self.is_rail { self.paint_rail(ui, &response) } else { self.paint(ui, &response) }
        }
        response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal)
    }
}
