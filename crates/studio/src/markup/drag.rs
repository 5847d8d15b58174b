//! A drag in the lanes. Each frame starts again from the markup as it was, so nothing drifts.

use akimbo_core::Markup;
use egui::{CursorIcon, Key, Pos2, Ui, Vec2};

use super::Editor;
use super::spans::{self, Grip, SpanId};
use crate::Studio;
use crate::lineup::Axis;

/// Points within which an edge jumps to the playhead or to another span's edge.
const MAGNET: f32 = 7.0;
/// Points of travel from no weight to full.
const FULL_WEIGHT: f32 = 60.0;

pub(super) struct Drag {
    pub before: Markup,
    /// The span under the pointer, which the others follow.
    pub held: SpanId,
    pub grip: Grip,
    /// The span that the held one cross-fades into, when the cross-fade itself is dragged.
    pub next: Option<SpanId>,
    /// The time that it has snapped to.
    pub magnet: Option<f32>,
    label: &'static str,
    /// Whether it follows the pointer until a click, with no button held.
    is_grab: bool,
    last: Option<Pos2>,
    travel: Vec2,
}

impl Drag {
    pub fn new(markup: &Markup, held: SpanId, grip: Grip, start: Option<Pos2>) -> Self {
        let (before, label) = (markup.clone(), grip.label());
        Self {
            before,
            held,
            grip,
            next: None,
            magnet: None,
            label,
            is_grab: false,
            last: start,
            travel: Vec2::ZERO,
        }
    }

    pub fn grab(editor: &Editor, markup: &Markup, label: &'static str) -> Option<Self> {
        Some(Self { label, is_grab: true, ..Self::new(markup, *editor.chosen.last()?, Grip::Whole, None) })
    }

    /// Seconds or weight, snapped if it `snaps`.
    fn amount(&mut self, moving: &[SpanId], studio: &Studio, axis: &Axis, snaps: bool) -> f32 {
        self.magnet = None;
        if self.grip == Grip::Weight {
            return -self.travel.y / FULL_WEIGHT;
        }
        let seconds = |points: f32| axis.time(points) - axis.time(0.0);
        let (by, transport) = (seconds(self.travel.x), &studio.transport);
        let Some(held) = spans::get(&self.before, self.held).filter(|_| snaps && self.travel.x != 0.0) else {
            return by;
        };
        let edges = |span: &akimbo_core::contact::Span| [span.from, span.to, span.start(), span.end()];
        let own = if self.grip == Grip::Whole { edges(held).to_vec() } else { vec![self.grip.time(held)] };
        let others =
            spans::all(&self.before).filter(|(id, _)| !moving.contains(id)).flat_map(|(_, span)| edges(span));
        let magnets = others.chain((!transport.is_playing).then(|| transport.time()));
        let pulls = magnets.flat_map(|magnet| own.iter().map(move |edge| (magnet, magnet - edge)));
        let nearest = pulls.min_by(|a, b| (a.1 - by).abs().total_cmp(&(b.1 - by).abs()));
        if let Some((magnet, pulled)) = nearest.filter(|(_, pulled)| (pulled - by).abs() < seconds(MAGNET)) {
            self.magnet = Some(magnet);
            return pulled;
        }
        // Not the transport's own snapping, as a fade may start before the clip does.
        let rate = studio.document.animation().clip().rate;
        ((own[0] + by) * rate).round() / rate - own[0]
    }
}

impl Editor {
    /// Carries on the drag, if there is one. Escape or the right button calls it off.
    pub fn follow_drag(&mut self, ui: &Ui, studio: &mut Studio, axis: &Axis) {
        let Some(mut drag) = self.drag.take() else { return };
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        if pressed(Key::Escape) || pointer.secondary_pressed() {
            return studio.document.cancel_drag();
        }
        if let Some(at) = pointer.latest_pos() {
            drag.travel +=
                (at - drag.last.replace(at).unwrap_or(at)) * if modifiers.shift { 0.1 } else { 1.0 };
        }
        let moving = drag.next.map_or(self.chosen.clone(), |next| vec![drag.held, next]);
        let mut by = drag.amount(&moving, studio, axis, self.is_snapping != modifiers.command);
        let (mut markup, length) = (drag.before.clone(), studio.transport.duration());
        if let [Some(held), Some(next)] = [Some(drag.held), drag.next].map(|id| spans::get(&drag.before, id?))
        {
            by = by.min(next.to - next.from).max(held.from - held.to);
            spans::shift(&mut markup, &moving[..1], Grip::To, by, length);
            spans::shift(&mut markup, &moving[1..], Grip::From, by, length);
        } else if by != 0.0 {
            spans::shift(&mut markup, &moving, drag.grip, by, length);
        }
        studio.document.edit_markup(drag.label, |edited| *edited = markup);

        ui.ctx().set_cursor_icon(cursor(drag.grip, true));
        studio.messages.hint("Shift for finer steps  ·  Ctrl switches snapping  ·  Escape calls it off");
        let is_dropped = pointer.primary_released() || pressed(Key::Enter);
        let is_over = if drag.is_grab { is_dropped } else { !pointer.primary_down() };
        if !is_over {
            studio.document.keep_dragging();
            self.drag = Some(drag);
        }
    }
}

pub(super) fn cursor(grip: Grip, is_held: bool) -> CursorIcon {
    match grip {
        Grip::Whole if is_held => CursorIcon::Grabbing,
        Grip::Whole => CursorIcon::Grab,
        Grip::Weight => CursorIcon::ResizeVertical,
        _ => CursorIcon::ResizeHorizontal,
    }
}
