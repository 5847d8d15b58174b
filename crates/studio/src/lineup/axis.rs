//! The scale between a clip's seconds and a timeline's points.

use egui::{Align2, Rangef, Rect, Sense, Stroke, Ui, pos2, vec2};

use crate::{theme, widgets};

/// Points left of the axis, for the rows' names.
pub(super) const GUTTER: f32 = 92.0;
/// Points that the clip's ends keep from the axis's, so that what stands there can be gripped.
const INSET: f32 = 8.0;
/// Points.
const NARROWEST: f32 = 7.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Axis {
    /// On screen.
    pub range: Rangef,
    /// The seconds in view.
    pub(super) seen: Rangef,
}

impl Axis {
    pub fn x(&self, time: f32) -> f32 {
        egui::remap(time, self.seen, self.range.shrink(INSET))
    }

    pub fn time(&self, x: f32) -> f32 {
        egui::remap(x, self.range.shrink(INSET), self.seen)
    }

    /// From one time to another, but never too narrow to be clicked.
    pub fn span(&self, from: f32, to: f32) -> Rangef {
        let span = Rangef::new(self.x(from), self.x(to));
        span.expand((NARROWEST - span.span()).max(0.0) / 2.0)
    }

    /// Adds a row with its name in the gutter, and returns the part of it along the axis.
    pub fn row(&self, ui: &mut Ui, label: &str, height: f32) -> Rect {
        let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let name = widgets::line(ui.painter(), label, (height - 1.0).min(13.0), GUTTER - 8.0);
        ui.painter().galley(whole.left_center() - vec2(0.0, name.size().y / 2.0), name, theme::WEAK);
        let rect = Rect::from_x_y_ranges(self.range, whole.y_range());
        ui.painter().rect_filled(rect, 3, theme::DEEP);
        rect
    }

    /// Marks round times, as closely as their labels allow.
    pub(super) fn ticks(&self, ui: &Ui, rect: Rect) {
        let least = self.time(64.0) - self.time(0.0);
        let decade = 10_f32.powf(least.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|times| times * decade);
        let step = steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade);
        let (decimals, minor, painter) =
            ((-step.log10().floor()).max(0.0) as usize, step / 5.0, ui.painter_at(rect));
        for index in (self.seen.min / minor).floor().max(0.0) as u32..=(self.seen.max / minor + 0.01) as u32 {
            let (time, is_major) = (index as f32 * minor, index.is_multiple_of(5));
            let top = rect.bottom() - if is_major { rect.height() - 4.0 } else { 4.0 };
            painter.vline(self.x(time), top..=rect.bottom(), Stroke::new(1.0, theme::HOVERED));
            if is_major && self.x(time) + 36.0 < rect.right() {
                let at = pos2(self.x(time) + 4.0, rect.top() + 2.0);
                let label = format!("{time:.decimals$}");
                widgets::text(&painter, at, Align2::LEFT_TOP, label, 11.5, theme::WEAK);
            }
        }
    }
}
