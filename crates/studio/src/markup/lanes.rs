//! The lanes of the hands, the legs and the root: their spans as widgets, with the grips that trim, fade and weigh them.

use akimbo_core::contact::{Anchor, Hold, Lane, Span};
use akimbo_core::rig::Side;
use egui::{Align2, Key, PointerButton, Rect, Response, Stroke, StrokeKind, Ui, pos2, vec2};

use super::drag::{Drag, cursor};
use super::paint::{self, SpanStyle};
use super::spans::{self, CLOSE, Grip, SpanId};
use super::{Editor, contacts};
use crate::lineup::Axis;
use crate::widgets::{capitalised, handle, polygon, tag};
use crate::{Studio, theme};

/// Points.
const PROPOSAL_HEIGHT: f32 = 22.0;
const GRIP: f32 = 10.0;
/// The lane of a leg or the root has no curves, and seldom a span.
const SLIM: f32 = 20.0;
pub(super) const SLIM_LANES: f32 = 3.0 * (SLIM + 1.0);
/// The share of a hand's height that its curves take.
const CURVES: f32 = 0.46;

pub(super) fn name(lane: Lane) -> String {
    capitalised(lane.name())
}

/// The accessible name of a span.
fn span_name((lane, index): SpanId) -> String {
    format!("{}, span {}", name(lane), index + 1)
}

/// Where a span is drawn. All but the lanes are shown only while they have one.
#[derive(Clone, Copy, PartialEq)]
enum Row {
    Lane(Lane),
    Edits(Side),
    /// These two are of both hands.
    Props,
    Partners,
}

impl Row {
    fn of(lane: Lane, span: &Span) -> Self {
        match (&span.anchor, lane) {
            (Anchor::Edit(_), Lane::Hand(side)) => Self::Edits(side),
            (Anchor::Hold(Hold::Aim | Hold::Grip | Hold::Spacing), _) => Self::Props,
            (Anchor::Foreign { .. }, _) => Self::Partners,
            _ => Self::Lane(lane),
        }
    }
}

/// A span, and where it is drawn at full weight.
type Placed = (SpanId, Span, Rect);

impl Editor {
    pub fn lanes(&mut self, ui: &mut Ui, studio: &mut Studio, axis: &Axis) {
        // The click that ends a grab must not choose anything.
        let was_dragging = self.drag.is_some();
        self.follow_drag(ui, studio, axis);
        ui.spacing_mut().item_spacing.y = 1.0;
        let proposed = if self.proposal.is_some() { PROPOSAL_HEIGHT } else { 0.0 };
        self.events(ui, studio, axis);
        let markup = self.drag.as_ref().map_or(studio.document.markup(), |drag| &drag.before);
        let is_used = |row: Row| markup.spans().any(|(lane, span)| Row::of(lane, span) == row);
        let [edits, others] = [Side::BOTH.map(Row::Edits), [Row::Props, Row::Partners]]
            .map(|rows| rows.map(|row| (row, is_used(row))));
        let extra = edits.iter().chain(&others).filter(|(_, is_used)| *is_used).count() as f32 * (SLIM + 1.0);
        let height =
            ((ui.available_height() - 14.0 - SLIM_LANES - extra) / 2.0 - proposed - contacts::HEIGHT)
                .max(30.0);
        let (mut placed, mut lanes) = (Vec::new(), Vec::new());
        for lane in Lane::ALL {
            let tall =
                lane.hand().map_or(SLIM - contacts::HEIGHT, |_| height * (1.0 - CURVES)) + contacts::HEIGHT;
            let whole = axis.row(ui, &name(lane), tall);
            let (row, strip) = whole.split_top_bottom_at_y(whole.bottom() - contacts::HEIGHT);
            lanes.push(handle(ui, row, lane, &format!("{} lane", name(lane)), false));
            contacts::strip(ui, studio, lane, strip, axis);
            placed.extend(self.place(studio, Row::Lane(lane), row, axis));
            let Some(side) = lane.hand() else { continue };
            if let (row, true) = edits[side.index()] {
                placed.extend(self.place(studio, row, axis.row(ui, "edits", SLIM), axis));
            }
            if self.proposal.is_some() {
                let row = axis.row(ui, "proposed", proposed);
                self.proposed_spans(ui, studio, side, row, axis);
            }
            let curves = axis.row(ui, "", height * CURVES);
            self.curves(ui, studio, side, curves, axis);
            ui.add_space(3.0);
        }
        for ((row, _), name) in
            others.into_iter().zip(["Props", "Partners"]).filter(|((_, is_used), _)| *is_used)
        {
            placed.extend(self.place(studio, row, axis.row(ui, name, SLIM), axis));
        }
        let area = lanes
            .iter()
            .fold(Rect::NOTHING, |area, lane| area.union(lane.rect))
            .with_max_y(ui.cursor().top());
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(area).id_salt("spans"));
        ui.shrink_clip_rect(area.expand2(vec2(0.0, GRIP)));
        self.is_hovered = ui.rect_contains_pointer(area);
        if self.is_hovered && self.drag.is_none() {
            studio.messages.hint("Double-click to add a span  ·  Drag spans, edges and dots  ·  Drag beside them to select  ·  Wheel to zoom");
        }
        // A short span lies over its neighbours' edges, and what is chosen over all, so both can be gripped.
        placed.sort_by(|a, b| b.2.width().total_cmp(&a.2.width()));
        placed.sort_by_key(|(id, ..)| self.chosen.contains(id));
        let mut responses = Vec::new();
        for one in &placed {
            responses.extend(self.span(&ui, studio, one, axis));
        }
        self.seams(&ui, studio, &placed, axis);
        for one in placed.iter().filter(|(id, ..)| self.chosen.contains(id)) {
            responses.extend(dots(&ui, one, axis));
        }
        self.show_drag(&ui, &placed, axis, area);
        if was_dragging {
            return;
        }
        for (id, grip, response) in &responses {
            self.respond(&ui, studio, *id, *grip, response);
        }
        for (lane, response) in Lane::ALL.into_iter().zip(&lanes) {
            self.respond_beside(&ui, studio, lane, response, &placed, axis);
        }
        for response in responses.iter().map(|(.., response)| response).chain(&lanes) {
            response.context_menu(|ui| self.context_menu(ui, studio));
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) && self.posing.is_none() {
            self.chosen.clear();
        }
    }

    /// The markup's named moments, if it has any. A click goes to one.
    fn events(&self, ui: &mut Ui, studio: &mut Studio, axis: &Axis) {
        let events = &studio.document.markup().events;
        let Some(row) = (!events.is_empty()).then(|| axis.row(ui, "Events", 14.0)) else { return };
        for (index, event) in
            events.iter().enumerate().filter(|(_, event)| axis.range.contains(axis.x(event.time)))
        {
            let at = pos2(axis.x(event.time), row.center().y);
            polygon(ui.painter(), at, &[[0.0, -5.0], [5.0, 0.0], [0.0, 5.0], [-5.0, 0.0]], theme::TEXT);
            let name = format!("{} at {:.2} s", event.name, event.time);
            let mark =
                handle(ui, Rect::from_center_size(at, vec2(GRIP, 14.0)), ("event", index), &name, false);
            if mark.on_hover_text(&name).clicked() {
                studio.transport.seek(event.time);
            }
        }
    }

    fn place(&self, studio: &Studio, row: Row, room: Rect, axis: &Axis) -> Vec<Placed> {
        // Rows stay as they are during a drag, or a span would jump from under the pointer.
        let markup = studio.document.markup();
        let all = spans::all(self.drag.as_ref().map_or(markup, |drag| &drag.before));
        let (ids, own): (Vec<SpanId>, Vec<Span>) =
            all.filter(|(id, span)| Row::of(id.0, span) == row).map(|(id, span)| (id, span.clone())).unzip();
        let rows = spans::rows(&own);
        let height = (room.height() - 1.0) / (rows.iter().max().unwrap_or(&0) + 1) as f32;
        let place = |(id, row): (SpanId, usize)| {
            let (span, top) = (spans::get(markup, id)?, room.top() + 2.0 + row as f32 * height);
            let rect = Rect::from_x_y_ranges(axis.x(span.from)..=axis.x(span.to), top..=top + height - 2.0);
            let is_seen = axis.x(span.end()) >= room.left() && axis.x(span.start()) <= room.right();
            is_seen.then(|| (id, span.clone(), rect))
        };
        ids.into_iter().zip(rows).filter_map(place).collect()
    }

    fn span(
        &self,
        ui: &Ui,
        studio: &Studio,
        (id, span, rect): &Placed,
        axis: &Axis,
    ) -> Vec<(SpanId, Grip, Response)> {
        let name = span_name(*id);
        let is_chosen = self.chosen.contains(id);
        let whole = rect.expand2(vec2(((GRIP - rect.width()) / 2.0).max(0.0), 0.0));
        let body = handle(ui, whole, (id, Grip::Whole), &name, is_chosen);
        let style = if is_chosen {
            SpanStyle::Chosen
        } else if body.hovered() {
            SpanStyle::Hovered
        } else {
            SpanStyle::Plain
        };
        paint::span(ui.painter(), span, *rect, axis, studio.document.character(), style);
        let title = spans::title(&span.anchor);
        let tip = format!(
            "{}: {title}\n{:.2} to {:.2} s, weight {:.2}",
            self::name(id.0),
            span.from,
            span.to,
            span.weight
        );
        let mut responses = vec![(*id, Grip::Whole, body.on_hover_text_at_pointer(tip))];
        // A short span's edges lie outside it, so that it can still be moved.
        let inset = (rect.width() / 4.0).min(GRIP / 2.0);
        for (grip, word, left) in
            [(Grip::From, "start", whole.left() + inset - GRIP), (Grip::To, "end", whole.right() - inset)]
        {
            let edge = Rect::from_x_y_ranges(left..=left + GRIP, rect.y_range());
            responses.push((*id, grip, handle(ui, edge, (id, grip), &format!("{name}: {word}"), false)));
        }
        responses
    }

    /// Where one span gives way to the next, dragging the cross-fade trims both.
    fn seams(&mut self, ui: &Ui, studio: &mut Studio, placed: &[Placed], axis: &Axis) {
        for (id, span, rect) in placed {
            let follows = |(other, next, _): &&Placed| {
                other.0 == id.0
                    && (next.start() - span.to).abs() < CLOSE
                    && (next.from - span.end()).abs() < CLOSE
            };
            let nearest = |a: &&Placed, b: &&Placed| {
                (a.2.top() - rect.top()).abs().total_cmp(&(b.2.top() - rect.top()).abs())
            };
            let Some((next, ..)) = placed.iter().filter(follows).min_by(nearest) else { continue };
            let seam = rect.with_min_x(rect.right() + GRIP / 2.0).with_max_x(axis.x(span.end()) - GRIP / 2.0);
            if seam.width() < GRIP / 2.0 {
                continue;
            }
            let name = format!("{}: cross-fade", span_name(*id));
            let response = handle(ui, seam, (id, "seam"), &name, false);
            let response = response.on_hover_cursor(egui::CursorIcon::ResizeColumn);
            if response.drag_started_by(PointerButton::Primary) {
                let origin = ui.input(|input| input.pointer.press_origin());
                let mut drag = Drag::new(studio.document.markup(), *id, Grip::To, origin);
                drag.next = Some(*next);
                self.drag = Some(drag);
            }
        }
    }

    fn respond(&mut self, ui: &Ui, studio: &mut Studio, id: SpanId, grip: Grip, response: &Response) {
        let (modifiers, origin) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        let (was_chosen, is_dragged) =
            (self.chosen.contains(&id), response.drag_started_by(PointerButton::Primary));
        if response.hovered() {
            ui.ctx().set_cursor_icon(cursor(grip, false));
        }
        if response.clicked() && (modifiers.shift || modifiers.command) {
            self.chosen.retain(|&other| other != id);
            self.chosen.extend((!was_chosen).then_some(id));
        } else if response.clicked() || !was_chosen && (is_dragged || response.secondary_clicked()) {
            self.chosen = vec![id];
        }
        if response.double_clicked() {
            let middle = spans::get(studio.document.markup(), id).map(|span| Grip::Weight.time(span));
            middle.inspect(|&time| studio.transport.seek(studio.transport.snapped(time)));
        }
        if is_dragged {
            self.drag = Some(Drag::new(studio.document.markup(), id, grip, origin));
        }
    }

    /// On the bare lane: a click ends the choice, a double click adds a span, and a drag draws a box.
    fn respond_beside(
        &mut self,
        ui: &Ui,
        studio: &mut Studio,
        lane: Lane,
        bare: &Response,
        placed: &[Placed],
        axis: &Axis,
    ) {
        let (is_adding, origin) = ui.input(|input| (input.modifiers.shift, input.pointer.press_origin()));
        let Some(at) = bare.interact_pointer_pos() else { return };
        if bare.double_clicked() {
            self.add(studio, lane, axis.time(at.x), None);
        } else if !is_adding && (bare.clicked() || bare.dragged_by(PointerButton::Primary)) {
            self.chosen.clear();
        }
        if let Some(origin) = origin.filter(|_| bare.dragged_by(PointerButton::Primary)) {
            let rect = Rect::from_two_pos(origin, at);
            let fill = theme::ACCENT.gamma_multiply(0.15);
            ui.painter().rect(rect, 0, fill, (1.0, theme::ACCENT), StrokeKind::Inside);
            let boxed =
                placed.iter().filter(|(id, _, span)| span.intersects(rect) && !self.chosen.contains(id));
            self.chosen.extend(boxed.map(|(id, ..)| *id).collect::<Vec<_>>());
        }
    }

    /// The value that is being dragged, and the line that it has snapped to.
    fn show_drag(&self, ui: &Ui, placed: &[Placed], axis: &Axis, area: Rect) {
        let Some(drag) = &self.drag else { return };
        if let Some(time) = drag.magnet {
            ui.painter().vline(axis.x(time), area.y_range(), Stroke::new(1.0, theme::GOLD));
        }
        let Some((_, span, rect)) = placed.iter().find(|(id, ..)| *id == drag.held) else { return };
        let text = match drag.grip {
            Grip::Whole => format!("{:.2} to {:.2} s", span.from, span.to),
            Grip::From | Grip::To => format!("{:.2} s", drag.grip.time(span)),
            Grip::FadeIn => format!("fades in over {:.2} s", span.fade_in),
            Grip::FadeOut => format!("fades out over {:.2} s", span.fade_out),
            Grip::Weight => format!("weight {:.2}", span.weight),
        };
        let over = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, ui.scope_id()));
        let at = pos2(axis.x(drag.grip.time(span)), rect.top() - 6.0);
        tag(&over, at, Align2::CENTER_BOTTOM, &text, theme::TEXT);
    }
}

/// The dots of a chosen span: at the foot of each fade, and on its weight.
fn dots(ui: &Ui, (id, span, rect): &Placed, axis: &Axis) -> Vec<(SpanId, Grip, Response)> {
    let seen = rect.intersect(ui.clip_rect());
    let places = [
        (Grip::FadeIn, "fade in", pos2(axis.x(span.start()), rect.bottom() - 1.0)),
        (Grip::FadeOut, "fade out", pos2(axis.x(span.end()), rect.bottom() - 1.0)),
        (Grip::Weight, "weight", pos2(seen.center().x, rect.bottom() - span.weight * rect.height())),
    ];
    let dot = |(grip, word, at): (Grip, &str, egui::Pos2)| {
        let name = format!("{}: {word}", span_name(*id));
        let response =
            handle(ui, Rect::from_center_size(at, vec2(GRIP + 4.0, GRIP + 2.0)), (id, grip), &name, false);
        let radius = if response.hovered() || response.dragged() { 5.5 } else { 4.0 };
        ui.painter().circle(at, radius, egui::Color32::WHITE, (1.5, theme::DEEP));
        (*id, grip, response)
    };
    places.map(dot).into()
}
