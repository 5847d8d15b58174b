//! Pictures of brains at work. Gold is always what is happening now.

mod curves;
mod graph;
mod plan;
mod tree;

use egui::accesskit::Role;
use egui::{Color32, Painter, Rect, Stroke, StrokeKind, Ui, vec2};

pub(super) use self::curves::curves;
pub(super) use self::graph::Graph;
pub(super) use self::plan::plan;
pub(super) use self::tree::tree;
use crate::{theme, widgets};

/// What is happening now.
pub(super) const NOW: Color32 = theme::GOLD;
/// What could happen, and has not.
const FAINT: Color32 = Color32::from_rgb(62, 71, 90);

/// A well as wide as the panel, to paint in.
pub(super) fn canvas(ui: &mut Ui, name: &str, height: f32) -> (Rect, Painter) {
    let rect = widgets::labelled_area(ui, vec2(ui.available_width(), height), Role::Image, name);
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, theme::ROUNDING + 2, theme::DEEP);
    (rect, painter)
}

/// A colour as a dark ground for light words.
pub(super) fn tint(colour: Color32, strength: f32) -> Color32 {
    theme::DEEP.lerp_to_gamma(colour, strength)
}

/// A soft halo, under whatever is drawn next.
fn glow(painter: &Painter, rect: Rect, rounding: f32, colour: Color32) {
    for (spread, alpha) in [(7.0, 0.07), (4.5, 0.12), (2.0, 0.22)] {
        painter.rect_filled(rect.expand(spread), rounding + spread, colour.gamma_multiply(alpha));
    }
}

fn boxed(painter: &Painter, rect: Rect, rounding: f32, fill: Color32, edge: Color32) {
    painter.rect(rect, rounding, fill, Stroke::new(1.3, edge), StrokeKind::Inside);
}
