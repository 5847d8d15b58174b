//! The buttons of time, and a strip for each run that shows what it did when. A click on it goes there.

use akimbo_life::lab::{LAST_TICK, Run, Setting};
use akimbo_life::think::{BACK_AND_FORTH, Kind};
use akimbo_life::time::{self, START, TICKS_PER_DAY, Tick};
use egui::accesskit::Role;
use egui::{Align2, Color32, CursorIcon, Painter, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::Palette;
use super::diagram::tint;
use super::session::{SPEEDS, Session};
use crate::theme;
use crate::widgets::{self, Icon, icon_button, polygon, segmented, text};

/// The height of the scale under the strips, and the width of the names beside four of them.
const SCALE: f32 = 15.0;
const NAMES: f32 = 92.0;

pub(super) fn show(ui: &mut Ui, session: &mut Session, palette: &Palette) {
    ui.horizontal(|ui| buttons(ui, session));
    let lanes = session.lanes().len() as f32;
    let pitch = if session.is_four() { 19.0 } else { 34.0 };
    let (whole, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), pitch * lanes + SCALE), Sense::hover());
    let rect = whole.with_min_x(whole.left() + if session.is_four() { NAMES } else { 0.0 });
    let response = ui.interact(rect, ui.make_persistent_id("timeline"), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Timeline"));

    let (setting, painter) = (session.setting(), ui.painter());
    let page = [TICKS_PER_DAY, 1200, 4800, 2400][setting as usize];
    let played = session.run().marks().len() as Tick;
    // A drag to the very end must not turn the page, or the same place would mean a later tick on each frame.
    let span = (played.div_ceil(page).max(1) * page).min(LAST_TICK);
    let x = |tick: Tick| egui::lerp(rect.x_range(), tick as f32 / span as f32);
    let tick_at = |x: f32| (egui::remap_clamp(x, rect.x_range(), 0.0..=1.0) * span as f32).round() as Tick;
    for (lane, run) in session.lanes().iter().enumerate() {
        let top = rect.top() + pitch * lane as f32;
        let strip = Rect::from_x_y_ranges(rect.x_range(), top..=top + pitch - 3.0);
        paint_strip(painter, strip, run, span, palette);
        if session.is_four() {
            let name = Kind::ALL[lane].to_string();
            let left = pos2(whole.left(), strip.center().y);
            text(painter, left, Align2::LEFT_CENTER, &name, 12.0, theme::WEAK);
        }
    }
    for tick in (0..8).map(|part| span / 8 * part) {
        painter.vline(x(tick), rect.bottom() - SCALE - 2.0..=rect.bottom() - 4.0, (1.0, theme::LINE));
        let foot = pos2(x(tick) + 4.0, rect.bottom());
        text(painter, foot, Align2::LEFT_BOTTOM, clock(setting, tick), 11.0, theme::WEAK);
    }
    for (tick, _) in session.run().recipe().orders.iter().filter(|(tick, _)| (1..=span).contains(tick)) {
        painter.circle_filled(pos2(x(*tick), rect.bottom() - SCALE + 1.0), 2.5, theme::ACCENT);
    }
    let head = x(session.now());
    painter.vline(head, rect.top() - 2.0..=rect.bottom() - SCALE + 2.0, (2.0, Color32::WHITE));
    polygon(painter, pos2(head, rect.top() + 3.0), &[[0.0, 0.0], [-5.0, -7.0], [5.0, -7.0]], Color32::WHITE);

    if let Some(pointer) = response.interact_pointer_pos() {
        session.is_playing = false;
        session.seek(tick_at(pointer.x));
    } else if let Some(pointer) = response.hover_pos() {
        let lane = (((pointer.y - rect.top()) / pitch) as usize).min(lanes as usize - 1);
        let (tick, run) = (tick_at(pointer.x), &session.lanes()[lane]);
        let mark = run.marks().get(tick as usize);
        let activity = mark.map_or("not played yet", |mark| &run.activities()[usize::from(mark.activity)]);
        let words = format!("{}: {activity}", clock(setting, tick));
        response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(words);
    }
}

fn buttons(ui: &mut Ui, session: &mut Session) {
    if icon_button(ui, Icon::First, "To the start", false).clicked() {
        session.seek(0);
    }
    if icon_button(ui, Icon::Back, "One tick back", false).clicked() {
        session.step(-1);
    }
    let (icon, name) = if session.is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
    session.is_playing ^= icon_button(ui, icon, name, session.is_playing).clicked();
    if icon_button(ui, Icon::Forward, "One tick on", false).clicked() {
        session.step(1);
    }
    segmented(ui, &mut session.speed, &SPEEDS.map(|speed| (speed, format!("{speed}×"))));
    ui.add_space(8.0);
    ui.monospace(clock(session.setting(), session.now()));
    ui.weak(format!("tick {}", session.now()));
    if session.setting().has_brains() {
        widgets::from_right(ui, |ui| {
            let mut key = |mark: &str, colour: Color32, words: &str| {
                ui.small(words);
                ui.colored_label(colour, mark);
                ui.add_space(6.0);
            };
            key("◆", theme::FAULT, "accident or death");
            key("▬", theme::FAULT, "distress");
            let meaning = format!("back-and-forth: a return to an action within {BACK_AND_FORTH} ticks");
            key("▼", Color32::WHITE, &meaning);
        });
    }
}

pub(super) fn clock(setting: Setting, tick: Tick) -> String {
    match setting {
        Setting::Home => time::clock(START + tick),
        _ => format!("{}:{:02}", tick / 600, tick / 10 % 60),
    }
}

/// A column for each point of width, so that a week costs no more to draw than an hour.
fn paint_strip(painter: &Painter, rect: Rect, run: &Run, span: Tick, palette: &Palette) {
    painter.rect_filled(rect, 3.0, theme::DEEP);
    let columns = (rect.width() as usize).clamp(1, span as usize);
    let x = |column: usize| egui::lerp(rect.x_range(), column as f32 / columns as f32);
    let ticks = |column: usize| (column * span as usize / columns).min(run.marks().len());
    let marks: Vec<_> = (0..columns)
        .map(|column| &run.marks()[ticks(column)..ticks(column + 1)])
        .filter(|marks| !marks.is_empty())
        .collect();
    let colours: Vec<Color32> = run.activities().iter().map(|activity| palette.of(activity)).collect();
    let mut left = 0;
    for stretch in marks.chunk_by(|a, b| a[0].activity == b[0].activity) {
        let (activity, right) = (usize::from(stretch[0][0].activity), left + stretch.len());
        let band = Rect::from_x_y_ranges(x(left)..=x(right), rect.top() + 4.0..=rect.bottom() - 4.0);
        let parted = band.with_max_x(band.right() - f32::from(band.width() > 6.0));
        painter.rect_filled(parted, 0.0, tint(colours[activity], 0.85));
        let name = &run.activities()[activity];
        if band.height() > 14.0 && band.width() > 8.0 + 6.0 * name.len() as f32 {
            text(painter, band.center(), Align2::CENTER_CENTER, name, 11.5, Color32::BLACK);
        }
        left = right;
    }
    for (column, marks) in marks.iter().enumerate() {
        let at = pos2(x(column), rect.top());
        if marks.iter().any(|mark| mark.distress) {
            let foot = Rect::from_x_y_ranges(at.x..=x(column + 1), rect.bottom() - 3.0..=rect.bottom());
            painter.rect_filled(foot, 0.0, theme::FAULT);
        }
        if marks.iter().any(|mark| mark.back_and_forth) {
            polygon(painter, at, &[[-2.5, 0.0], [2.5, 0.0], [0.0, 5.0]], Color32::WHITE);
        }
        if marks.iter().any(|mark| mark.mishap) {
            let corners = [vec2(0.0, -6.0), vec2(5.0, 0.0), vec2(0.0, 6.0), vec2(-5.0, 0.0)];
            let diamond = corners.map(|corner| pos2(at.x, rect.center().y) + corner);
            painter.add(Shape::convex_polygon(diamond.into(), theme::FAULT, Stroke::new(1.2, theme::DEEP)));
        }
    }
}
