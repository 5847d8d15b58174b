//! Words and marks that are painted, where no widget holds them.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use crate::theme;

pub(crate) fn text(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    words: impl ToString,
    size: f32,
    colour: Color32,
) -> Rect {
    painter.text(at, anchor, words, FontId::proportional(size), colour)
}

/// One line of text, cut short with an ellipsis if it is wider than `width`. It takes its colour when painted.
pub(crate) fn line(painter: &Painter, text: &str, size: f32, width: f32) -> Arc<Galley> {
    let font = FontId::proportional(size);
    let mut job = egui::text::LayoutJob::simple_singleline(text.into(), font, Color32::PLACEHOLDER);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width);
    painter.layout_job(job)
}

/// Words on a dark plate, for use over a view. They are kept within the painter's clip.
pub(crate) fn tag(painter: &Painter, at: Pos2, anchor: Align2, text: &str, colour: Color32) -> Rect {
    let (margin, room) = (vec2(8.0, 3.0), painter.clip_rect().shrink(3.0));
    let galley = line(painter, text, 13.0, room.width() - 2.0 * margin.x);
    let plate = anchor.anchor_size(at, galley.size() + 2.0 * margin);
    let plate = Rect::from_min_size(plate.min.min(room.max - plate.size()).max(room.min), plate.size());
    painter.rect_filled(plate, plate.height() / 2.0, theme::PLATE);
    painter.galley(plate.min + margin, galley, colour);
    plate
}

/// A convex shape, by its corners' offsets from a point.
pub(crate) fn polygon(painter: &Painter, at: Pos2, corners: &[[f32; 2]], colour: Color32) {
    let corners = corners.iter().map(|corner| at + Vec2::from(corner)).collect();
    painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
}

/// The mark on the slot that is being edited.
pub(crate) fn chosen_slot(painter: &Painter, at: Pos2, colour: Color32) {
    painter.circle(at, 5.5, colour, Stroke::new(2.0, theme::DEEP));
    painter.circle_stroke(at, 8.0, Stroke::new(1.5, Color32::WHITE));
}
