//! The bars of needs, and the controls that tune a brain.

use akimbo_life::lab::Order;
use akimbo_life::think::{Drive, Kind, Settings};
use egui::accesskit::Role;
use egui::{Align2, Color32, CursorIcon, Painter, Rect, Sense, Ui, WidgetInfo, pos2, vec2};

use super::LabContext;
use super::diagram::tint;
use crate::theme;
use crate::widgets::{self, SliderBar, capitalised, note, polygon, section, text};

const MARKS: [(&str, Color32); 3] = [("stop", theme::GOOD), ("start", theme::GOLD), ("urgent", theme::FAULT)];

/// A slider of whole numbers. Returns the new value.
pub(super) fn whole(ui: &mut Ui, name: &str, value: f32, most: f32) -> Option<f32> {
    let mut new = value;
    ui.add(SliderBar::new(name, &mut new, 0.0..=most, 0.0).whole());
    (new != value).then_some(new)
}

/// A level from 0 to 100.
pub(super) fn paint_bar(painter: &Painter, rect: Rect, level: f32, colour: Color32) {
    let rounding = rect.height() / 2.0;
    painter.rect_filled(rect, rounding, theme::DEEP);
    let filled = rect.with_max_x(egui::lerp(rect.x_range(), level / 100.0));
    painter.with_clip_rect(filled).rect_filled(rect, rounding, colour);
}

/// A name and a figure over a bar. Returns the bar's place.
pub(super) fn meter(ui: &mut Ui, name: &str, level: f32, colour: Color32) -> Rect {
    let size = vec2(ui.available_width(), 28.0);
    let rect = widgets::labelled_area(ui, size, Role::Label, format_args!("{name} {}", level.floor()));
    text(ui.painter(), rect.left_top(), Align2::LEFT_TOP, capitalised(name), 13.0, theme::TEXT);
    text(ui.painter(), rect.right_top(), Align2::RIGHT_TOP, level.floor(), 13.0, theme::WEAK);
    let bar = rect.with_min_y(rect.bottom() - 10.0);
    paint_bar(ui.painter(), bar, level, colour);
    bar
}

/// Each need with its three levels, which can be dragged. With `can_set`, so can the need itself.
pub(super) fn bars(ui: &mut Ui, settings: &Settings, levels: &[f32], can_set: bool, lab: &mut LabContext) {
    let LabContext { palette, orders, .. } = lab;
    ui.horizontal(|ui| {
        section(ui, "Needs");
        widgets::from_right(ui, |ui| {
            for (name, colour) in MARKS.into_iter().rev() {
                ui.label(egui::RichText::new(format!("▲{name}")).size(11.5).color(colour));
            }
        });
    });
    for (drive, &level) in settings.needs.iter().zip(levels) {
        let bar = meter(ui, &drive.name, level, palette.of(&drive.action));
        let level_at = |x: f32| egui::remap_clamp(x, bar.x_range(), 0.0..=100.0).round();
        let grab = |rect: Rect, name: String, value: f32| {
            let response = ui.interact(rect, ui.make_persistent_id(&name), Sense::click_and_drag());
            response.widget_info(|| WidgetInfo::slider(true, value.into(), &name));
            let response = response
                .on_hover_cursor(CursorIcon::ResizeHorizontal)
                .on_hover_text(format!("{name}: {value:.0}"));
            response.interact_pointer_pos().map(|pointer| level_at(pointer.x)).filter(|&new| new != value)
        };
        if can_set && let Some(level) = grab(bar, format!("Level of {}", drive.name), level) {
            orders.push(Order::Level(drive.name.clone(), level));
        }
        let marks = [drive.stop, drive.start, drive.urgent];
        for (index, (&value, (name, colour))) in marks.iter().zip(MARKS).enumerate() {
            let is_used =
                [settings.brake && settings.kind != Kind::Utility, settings.kind != Kind::Utility, true]
                    [index];
            let tip = pos2(egui::lerp(bar.x_range(), value / 100.0), bar.bottom());
            let colour = tint(colour, if is_used { 1.0 } else { 0.35 });
            ui.painter().vline(tip.x, bar.y_range(), (1.5, if value < level { theme::DEEP } else { colour }));
            polygon(ui.painter(), tip, &[[0.0, 0.0], [4.5, 7.0], [-4.5, 7.0]], colour);
            let handle = Rect::from_center_size(tip + vec2(0.0, 4.0), vec2(13.0, 12.0));
            if let Some(value) = grab(handle, format!("{} level of {}", capitalised(name), drive.name), value)
            {
                orders.push(Order::Drive(with_mark(drive, index, value)));
            }
        }
        ui.add_space(5.0);
    }
}

/// A level stays between its neighbours.
fn with_mark(drive: &Drive, index: usize, value: f32) -> Drive {
    let mut marks = [0.0, drive.stop, drive.start, drive.urgent, 100.0];
    marks[index + 1] = value.clamp(marks[index], marks[index + 2]);
    Drive { stop: marks[1], start: marks[2], urgent: marks[3], ..drive.clone() }
}

/// The brake, and what else the brain in charge can be tuned by.
pub(super) fn tuning(ui: &mut Ui, settings: &Settings, lab: &mut LabContext) {
    let (kind, orders) = (Some(settings.kind).filter(|_| !lab.is_four), &mut lab.orders);
    section(ui, "Brake against dithering");
    let mut is_on = settings.brake;
    let hint = match kind {
        Some(Kind::Fsm | Kind::Goap) => "An action starts at one level of its need, and ends at a lower one",
        Some(Kind::Tree) => "The tree remembers its task, and carries on until the need is met",
        Some(Kind::Utility) => "The current action gets extra points",
        None => "Hysteresis, task memory and inertia",
    };
    if ui.checkbox(&mut is_on, kind.map_or("Every brake", Kind::brake)).changed() {
        orders.push(Order::Brake(is_on));
    }
    note(ui, hint);
    if kind.is_none_or(|kind| kind == Kind::Utility) {
        ui.add_enabled_ui(is_on, |ui| {
            orders.extend(whole(ui, "Points of inertia", settings.inertia, 60.0).map(Order::Inertia))
        });
        orders.extend(whole(ui, "Score of wandering", settings.wander, 100.0).map(Order::Wander));
    }
    ui.collapsing("Tune each need", |ui| {
        for drive in &settings.needs {
            ui.push_id(&drive.name, |ui| orders.extend(tune(ui, drive, kind).map(Order::Drive)));
        }
    });
}

fn tune(ui: &mut Ui, drive: &Drive, kind: Option<Kind>) -> Option<Drive> {
    let (mut new, name) = (drive.clone(), capitalised(&drive.name));
    ui.add_space(3.0);
    let marks = [drive.stop, drive.start, drive.urgent];
    for (index, (value, (mark, _))) in marks.into_iter().zip(MARKS).enumerate() {
        if (index == 2 || kind != Some(Kind::Utility))
            && let Some(value) = whole(ui, &format!("{name}: {mark}"), value, 100.0)
        {
            new = with_mark(drive, index, value);
        }
    }
    if kind.is_none_or(|kind| kind == Kind::Utility) {
        ui.add(SliderBar::new(&format!("{name}: curve's power"), &mut new.exponent, 0.5..=6.0, 1.0));
        ui.add(SliderBar::new(&format!("{name}: curve's height"), &mut new.height, 0.0..=200.0, 0.0).whole());
    }
    if kind.is_none_or(|kind| kind == Kind::Fsm) {
        new.timeout = whole(ui, &format!("{name}: timeout"), drive.timeout as f32, 8000.0)
            .map_or(drive.timeout, |ticks| ticks as u32);
    }
    (new != *drive).then_some(new)
}
