//! The transport's buttons over a ruler that scrubs and zooms, the findings, and a workspace's own rows.

use akimbo_core::audit::Finding;
use akimbo_core::rig::Side;
use egui::accesskit::Role;
use egui::{CursorIcon, Id, PointerButton, Rangef, Rect, Sense, Stroke, Ui, WidgetInfo, pos2};

use super::axis::GUTTER;
use super::{Axis, findings};
use crate::document::BodyId;
use crate::{Studio, theme, widgets};

/// Seconds.
const CLOSEST: f32 = 0.2;
/// More bodies than this share one row of findings.
const MOST_ROWS: usize = 8;

/// How findings are shown.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Rows {
    None,
    #[default]
    One,
    EachBody,
}

#[derive(Default)]
pub(crate) struct Timeline {
    rows: Rows,
    /// The seconds in view, if not all.
    zoom: Option<Rangef>,
    /// Where the playhead was in the last frame.
    time: f32,
}

impl Timeline {
    pub fn without_findings() -> Self {
        Self { rows: Rows::None, ..Self::default() }
    }

    pub fn with_a_row_for_each_body() -> Self {
        Self { rows: Rows::EachBody, ..Self::default() }
    }

    /// `rows` adds the workspace's own under the findings, with [`Axis::row`].
    pub fn show(&mut self, ui: &mut Ui, studio: &mut Studio, rows: impl FnOnce(&mut Ui, &mut Studio, &Axis)) {
        let animation = studio.document.animation();
        studio.transport.fit(animation.duration(), animation.clip().rate);
        studio.lineup.follow(&studio.document);
        let own = self.rows;
        self.show_rows(ui, studio, |ui, studio, axis| {
            own.show(ui, studio, axis);
            rows(ui, studio, axis);
        });
    }

    /// With only a workspace's own rows, for whatever the transport has been fitted to.
    pub fn show_rows(
        &mut self,
        ui: &mut Ui,
        studio: &mut Studio,
        rows: impl FnOnce(&mut Ui, &mut Studio, &Axis),
    ) {
        ui.horizontal(|ui| {
            studio.transport.controls(ui);
            if self.zoom.is_some() && ui.button("Show the whole clip").clicked() {
                self.zoom = None;
            }
        });
        let (room, whole) =
            (ui.available_rect_before_wrap(), Rangef::new(0.0, studio.transport.duration().max(CLOSEST)));
        self.follow(studio.transport.time(), whole);
        let axis = Axis {
            range: Rangef::new(room.left() + GUTTER, room.right().max(room.left() + 2.0 * GUTTER)),
            seen: self.zoom.unwrap_or(whole),
        };
        let all = ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ruler(ui, studio, &axis);
            rows(ui, studio, &axis);
        });
        let area = Rect::from_x_y_ranges(axis.range, all.response.rect.y_range());
        playhead(ui, studio, &axis, area);
        if ui.rect_contains_pointer(area) {
            self.steer(ui, &axis, whole);
        }
    }

    /// Shows these seconds, with a little to either side.
    pub fn zoom_to(&mut self, from: f32, to: f32) {
        let span = (1.2 * (to - from)).max(CLOSEST);
        self.zoom = Some(Rangef::point(from.midpoint(to)).expand(span / 2.0));
    }

    /// Turns the page when the playhead leaves the view.
    fn follow(&mut self, time: f32, whole: Rangef) {
        let has_moved = std::mem::replace(&mut self.time, time) != time;
        self.zoom = self.zoom.and_then(|seen| match has_moved && !seen.contains(time) {
            true => within(time - 0.1 * seen.span(), seen.span(), whole),
            false => within(seen.min, seen.span(), whole),
        });
    }

    /// The wheel zooms about the pointer. The middle button, or the wheel with Shift, pans.
    fn steer(&mut self, ui: &Ui, axis: &Axis, whole: Rangef) {
        let (scroll, pinch, pointer, dragged) = ui.input(|input| {
            let dragged = if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 };
            (input.smooth_scroll_delta(), input.zoom_delta(), input.pointer.hover_pos(), dragged)
        });
        let (nearer, moved) = (pinch * (scroll.y / 160.0).exp2(), scroll.x + dragged);
        if let Some(pointer) = pointer.filter(|_| (nearer, moved) != (1.0, 0.0)) {
            let (pivot, span) = (axis.time(pointer.x), (axis.seen.span() / nearer).max(CLOSEST));
            let start = pivot
                - (pivot - axis.seen.min) * span / axis.seen.span()
                - (axis.time(moved) - axis.time(0.0));
            self.zoom = within(start, span, whole);
            ui.ctx().request_repaint();
        }
    }
}

impl Rows {
    fn show(self, ui: &mut Ui, studio: &mut Studio, axis: &Axis) {
        let bodies: Vec<_> =
            studio.document.bodies().iter().map(|test| (test.id, test.name.clone())).collect();
        match self {
            Rows::None => {}
            Rows::EachBody if bodies.len() <= MOST_ROWS && ui.ctx().content_rect().height() > 640.0 => {
                for (id, name) in bodies {
                    let row = axis.row(ui, &name, 14.0);
                    if id == studio.document.selected().id {
                        ui.painter().rect_filled(row, 3, theme::RAISED);
                    }
                    marks(ui, studio, axis, row, &[id]);
                }
            }
            _ => {
                let row = axis.row(ui, "Findings", 16.0);
                marks(ui, studio, axis, row, &bodies.iter().map(|body| body.0).collect::<Vec<_>>());
            }
        }
    }
}

/// A span of time moved into the clip; `None` if it holds all of it.
fn within(start: f32, span: f32, whole: Rangef) -> Option<Rangef> {
    let start = start.min(whole.max - span).max(0.0);
    (span < whole.span()).then(|| Rangef::new(start, start + span))
}

fn ruler(ui: &mut Ui, studio: &mut Studio, axis: &Axis) {
    let rect = axis.row(ui, "Seconds", 22.0);
    axis.ticks(ui, rect);
    let response = ui.interact(rect, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::slider(true, studio.transport.time().into(), "Time"));
    let is_scrubbed =
        response.clicked() || ui.input(|input| input.pointer.button_down(PointerButton::Primary));
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| is_scrubbed) {
        studio.transport.seek(studio.transport.snapped(axis.time(axis.range.clamp(pointer.x))));
    }
    if response.on_hover_cursor(CursorIcon::ResizeHorizontal).hovered() {
        studio.messages.hint(
            "Drag to scrub  ·  Wheel to zoom  ·  Middle-drag to pan  ·  I and O set the part that plays",
        );
    }
}

/// A bar for each finding of these bodies. Faults lie over warnings.
fn marks(ui: &Ui, studio: &mut Studio, axis: &Axis, row: Rect, bodies: &[BodyId]) {
    let mut found = findings::of(studio, bodies.iter().copied());
    found.sort_by(|(_, a), (_, b)| {
        a.kind.is_fault().cmp(&b.kind.is_fault()).then((b.to - b.from).total_cmp(&(a.to - a.from)))
    });
    for (index, (id, finding)) in found.iter().enumerate() {
        let (key, name) =
            (ui.make_persistent_id(("mark", id, index)), findings::describe(studio, *id, finding));
        if mark(ui, axis, row, (key, &name), finding, findings::is_current(studio, *id, finding)) {
            findings::visit(studio, *id, finding);
        }
    }
}

/// One finding's bar, with a notch where it is worst. Returns whether it was clicked.
pub(crate) fn mark(
    ui: &Ui,
    axis: &Axis,
    row: Rect,
    (id, name): (Id, &str),
    finding: &Finding,
    is_current: bool,
) -> bool {
    // The left side's findings take the upper half, and the right side's the lower.
    let top = if finding.side == Some(Side::Right) { row.center().y + 0.5 } else { row.top() + 1.0 };
    let bar =
        Rect::from_x_y_ranges(axis.span(finding.from, finding.to), top..=top + row.height() / 2.0 - 1.5);
    if !row.intersects(bar) {
        return false;
    }
    let response = ui.interact(bar.expand2(egui::vec2(0.0, 1.0)).intersect(row), id, Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Mark: {name}")));
    let (painter, is_lit) = (ui.painter_at(row), response.hovered() || is_current);
    painter.rect_filled(bar, 2, findings::colour(finding).gamma_multiply(if is_lit { 1.0 } else { 0.7 }));
    let notch = theme::TEXT.gamma_multiply(if is_lit { 1.0 } else { 0.75 });
    painter.vline(axis.x(finding.time), bar.y_range(), Stroke::new(1.5, notch));
    response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(name).clicked()
}

/// Also dims what lies outside the part that plays.
fn playhead(ui: &Ui, studio: &Studio, axis: &Axis, area: Rect) {
    let (painter, x) = (ui.painter_at(area), axis.x(studio.transport.time()));
    if let Some((from, to)) = studio.transport.range {
        for outside in [area.with_max_x(axis.x(from)), area.with_min_x(axis.x(to))] {
            painter.rect_filled(outside, 0, theme::PANEL.gamma_multiply(0.65));
        }
        painter.hline(axis.x(from)..=axis.x(to), area.top() + 1.0, Stroke::new(2.0, theme::ACCENT));
    }
    painter.vline(x, area.y_range(), Stroke::new(1.5, theme::ACCENT));
    let head = [[-5.0, 0.0], [5.0, 0.0], [5.0, 7.0], [0.0, 12.0], [-5.0, 7.0]];
    widgets::polygon(&painter, pos2(x, area.top()), &head, theme::ACCENT);
}
