//! Akimbo's own markup, shown beside the user's, to be accepted span by span, for a range or as a whole.

use akimbo_core::contact::{Anchor, Lane, Span, tidy};
use akimbo_core::rig::{Part, Side};
use akimbo_core::{Character, Markup};
use egui::{Rect, Ui};

use super::paint::{self, SpanStyle};
use super::spans::{self, CLOSE};
use super::{Editor, lanes};
use crate::Studio;
use crate::lineup::Axis;
use crate::widgets::{handle, primary_button, section};

/// Those of a hand's proposed spans that the markup lacks. With a playing range, they are cut to it.
fn offers(proposal: &Markup, side: Side, studio: &Studio) -> Vec<Span> {
    /// Of the fades at the ends of a range, in seconds.
    const FADE: f32 = 0.25;
    let (from, to) = studio.transport.range.map_or((0.0, f32::MAX), |(from, to)| (tidy(from), tidy(to)));
    let cut = |span: &Span| {
        let mut span = span.clone();
        if span.from < from {
            (span.from, span.fade_in) = (from, FADE);
        }
        if span.to > to {
            (span.to, span.fade_out) = (to, FADE);
        }
        span
    };
    let inside =
        proposal.hands[side.index()].iter().filter(|span| span.to > from - CLOSE && span.from < to + CLOSE);
    let own = &studio.document.markup().hands[side.index()];
    inside.map(cut).filter(|span| span.from <= span.to && !own.contains(span)).collect()
}

/// Whether a span's slot lies on an arm, if it names one. Slots on the body and slots on the other arm steer a
/// hand each by themselves, so only spans of one kind are rivals.
fn kind(span: &Span, character: &Character) -> Option<bool> {
    let Anchor::Slot(name) = &span.anchor else { return None };
    let slot = character.find_slot(name).map(|slot| &character.slots()[slot.index()]);
    Some(slot.is_some_and(|slot| matches!(slot.part, Part::Arm(..))))
}

impl Editor {
    /// Each takes the place of its rivals for as long as it lasts. Holds and others' slots stay.
    fn accept(&mut self, studio: &mut Studio, offers: Vec<(Lane, Span)>) {
        let character = studio.document.character().clone();
        self.reshape(&mut studio.document, "Accept proposal", |markup| {
            for (lane, new) in &offers {
                spans::carve(markup.lane_mut(*lane), new, |old| {
                    kind(old, &character) == kind(new, &character)
                });
            }
            spans::insert(markup, offers)
        });
    }

    pub fn proposed_spans(&mut self, ui: &Ui, studio: &mut Studio, side: Side, row: Rect, axis: &Axis) {
        let offers =
            self.proposal.as_ref().map(|proposal| offers(proposal, side, studio)).unwrap_or_default();
        let rows = spans::rows(&offers);
        let height = (row.height() - 2.0) / (rows.iter().max().unwrap_or(&0) + 1) as f32;
        for (index, (span, place)) in offers.into_iter().zip(rows).enumerate() {
            let top = row.top() + 2.0 + place as f32 * height;
            let rect = Rect::from_x_y_ranges(axis.x(span.from)..=axis.x(span.to), top..=top + height - 1.0);
            let (start, end) = (span.from - span.fade_in / 2.0, span.to + span.fade_out / 2.0);
            let target = Rect::from_x_y_ranges(axis.x(start)..=axis.x(end), rect.y_range());
            if !target.intersects(row) {
                continue;
            }
            let title = spans::title(&span.anchor);
            let name = format!("{}, proposed span {}", lanes::name(Lane::Hand(side)), index + 1);
            let response = handle(ui, target.intersect(row), (side, index, "proposed"), &name, false);
            let style = if response.hovered() { SpanStyle::Hovered } else { SpanStyle::Proposed };
            paint::span(&ui.painter_at(row), &span, rect, axis, studio.document.character(), style);
            let response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
            if response.on_hover_text(format!("Click to accept {title}")).clicked() {
                self.accept(studio, vec![(Lane::Hand(side), span)]);
            }
        }
    }

    pub fn proposal_panel(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let Some(proposal) = &self.proposal else { return };
        let hand =
            |side| offers(proposal, side, studio).into_iter().map(move |span| (Lane::Hand(side), span));
        let offers: Vec<(Lane, Span)> = Side::BOTH.into_iter().flat_map(hand).collect();
        let range = studio.transport.range;
        let scope = range.map_or("the whole clip".into(), |(from, to)| format!("{from:.2} to {to:.2} s"));
        section(ui, "Proposal");
        ui.weak(match offers.len() {
            0 => format!("For {scope}, the markup has all that Akimbo proposes."),
            _ => format!("For {scope}; I and O set a range. Click a dashed span to accept it."),
        });
        ui.horizontal(|ui| {
            let accept = ui.add_enabled_ui(!offers.is_empty(), |ui| primary_button(ui, "Accept all")).inner;
            if accept.clicked() {
                self.accept(studio, offers);
                self.chosen.clear();
            }
            if ui.button("Close proposal").clicked() || accept.clicked() {
                self.proposal = None;
            }
        });
    }
}
