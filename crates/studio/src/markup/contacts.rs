//! The contacts of the source body, as a strip under each lane's spans.

use akimbo_core::contact::Lane;
use egui::{Rect, Ui};

use super::lanes;
use crate::lineup::Axis;
use crate::widgets::handle;
use crate::{Studio, theme};

/// Points.
pub(super) const HEIGHT: f32 = 5.0;

/// A click on one makes it the playing range, for which a new edit then lasts.
pub(super) fn strip(ui: &Ui, studio: &mut Studio, lane: Lane, row: Rect, axis: &Axis) {
    let mut clicked = None;
    for (index, run) in studio.lineup.contact_runs().iter().enumerate().filter(|(_, run)| run.lane == lane) {
        let bar = Rect::from_x_y_ranges(axis.span(run.from, run.to), row.y_range()).intersect(row);
        if !bar.is_positive() {
            continue;
        }
        let name = format!("{}: {}, {:.2} to {:.2} s", lanes::name(lane), run.what, run.from, run.to);
        let response = handle(ui, bar, ("contact", index), &name, false);
        let colour = if run.is_support { theme::GOOD } else { theme::TEXT };
        ui.painter().rect_filled(
            bar.shrink2(egui::vec2(0.0, 0.5)),
            2,
            colour.gamma_multiply(if response.hovered() { 1.0 } else { 0.55 }),
        );
        if response.on_hover_text(format!("{name}, on the source body\nClick to play only this")).clicked() {
            clicked = Some((run.from, run.to));
        }
    }
    if let Some((from, to)) = clicked.filter(|(from, to)| from < to) {
        studio.transport.range = Some((from, to));
        studio.transport.seek(studio.transport.snapped(from.midpoint(to)));
    }
}
