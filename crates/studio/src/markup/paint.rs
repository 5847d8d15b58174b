//! How a span looks: the outline of its weight over time, in its slot's colour.

use akimbo_core::Character;
use akimbo_core::contact::{Anchor, Span};
use egui::ecolor::HsvaGamma;
use egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, pos2};

use super::spans;
use crate::lineup::Axis;
use crate::{theme, widgets};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SpanStyle {
    Plain,
    Hovered,
    Chosen,
    Proposed,
}

/// Twins share a hue, and slots that are neighbours differ most. Red is kept for a slot that is missing.
pub(super) fn colour(anchor: &Anchor, character: &Character) -> Color32 {
    const GOLDEN: f32 = 0.618_034;
    match anchor {
        Anchor::Slot(name) => character.find_slot(name).map_or(theme::FAULT, |own| {
            let first = character.find_slot(&spans::mirrored(name)).map_or(own, |twin| twin.min(own));
            HsvaGamma { h: 0.08 + 0.8 * (f32::from(first.0) * GOLDEN).fract(), s: 0.56, v: 0.94, a: 1.0 }
                .into()
        }),
        Anchor::Foreign { .. } => Color32::from_rgb(214, 196, 160),
        Anchor::Edit(edit) if edit.slot.as_ref().is_some_and(|it| character.find_slot(it).is_none()) => {
            theme::FAULT
        }
        Anchor::Edit(_) => theme::GOLD,
        Anchor::Hold(_) => theme::WEAK,
    }
}

/// Fills the room between a line, whose points run from left to right, and the height `floor`.
pub(super) fn area(painter: &Painter, line: &[Pos2], floor: f32, fill: Color32) {
    let mut mesh = Mesh::default();
    for (index, &point) in (0..).zip(line) {
        mesh.colored_vertex(point, fill);
        mesh.colored_vertex(pos2(point.x, floor), fill);
        if index > 0 {
            mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            mesh.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    painter.add(mesh);
}

/// `rect` is where it stands at full weight.
pub(super) fn span(
    painter: &Painter,
    span: &Span,
    rect: Rect,
    axis: &Axis,
    character: &Character,
    style: SpanStyle,
) {
    const STEPS: u8 = 12;
    let colour = colour(&span.anchor, character);
    let height = |share: f32| {
        rect.bottom() - akimbo_core::rig::smoothstep(0.0, 1.0, share) * span.weight * rect.height()
    };
    let shares = || (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS));
    let rise = shares().map(|share| pos2(axis.x(span.start() + share * span.fade_in), height(share)));
    let fall = shares().map(|share| pos2(axis.x(span.to + share * span.fade_out), height(1.0 - share)));
    let mut outline: Vec<Pos2> = rise.chain(fall).collect();
    outline.dedup();

    let (fill, core) = match style {
        SpanStyle::Plain => (0.2, 0.16),
        SpanStyle::Hovered => (0.26, 0.2),
        SpanStyle::Chosen => (0.4, 0.24),
        SpanStyle::Proposed => (0.06, 0.04),
    };
    area(painter, &outline, rect.bottom(), colour.gamma_multiply(fill));
    painter.rect_filled(rect, 0, colour.gamma_multiply(core));
    let stroke =
        if style == SpanStyle::Chosen { Stroke::new(1.8, Color32::WHITE) } else { Stroke::new(1.3, colour) };
    if style == SpanStyle::Proposed {
        // Dashes far beyond the edges of a zoomed view would be counted in thousands.
        let seen = painter.clip_rect().expand(8.0);
        outline.iter_mut().for_each(|point| *point = seen.clamp(*point));
        painter.extend(Shape::dashed_line(&outline, stroke, 4.0, 3.0));
    } else {
        painter.line(outline, stroke);
        let edge = stroke.color.gamma_multiply(if style == SpanStyle::Chosen { 1.0 } else { 0.45 });
        for x in [rect.left(), rect.right()] {
            painter.vline(x, rect.y_range(), Stroke::new(1.0, edge));
        }
    }

    // The name may reach half way into the fades, and stays in view when the span's start does not.
    let (start, end) = (span.from - 0.4 * span.fade_in, span.to + 0.4 * span.fade_out);
    let room = Rect::from_x_y_ranges(axis.x(start)..=axis.x(end), rect.y_range());
    let room = room.intersect(painter.clip_rect()).shrink2(egui::vec2(3.0, 0.0));
    if room.width() > 22.0 && rect.height() > 10.0 {
        let galley = widgets::line(painter, &spans::title(&span.anchor), 12.5, room.width());
        let left = (rect.left().max(room.left()) + 6.0).min(room.right() - galley.size().x);
        painter.galley(pos2(left, rect.center().y - galley.size().y / 2.0 + 1.0), galley, Color32::WHITE);
    }
}
