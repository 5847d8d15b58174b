//! What the spans come to: each one's share of the hand once zones have weighted it, and the hand's
//! distance from its slot.

use akimbo_core::Character;
use akimbo_core::body::SlotId;
use akimbo_core::contact::{Anchor, Hold, Lane, Span};
use akimbo_core::rig::{Part, Side};
use egui::{Align2, Color32, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2};

use super::distances::SlotDistances;
use super::{Editor, paint, spans};
use crate::lineup::Axis;
use crate::widgets::text;
use crate::{Studio, theme};

/// Points between samples.
const STEP: f32 = 3.0;
/// The distance at the top of the row, as a multiple of the widest zone.
const HEADROOM: f32 = 1.2;

/// Each span's share of the hand at a time, as the runtime blends them: slots on the body and slots on the other
/// arm are each scaled down to a sum of 1, and all give way to `free`.
pub(super) fn shares(
    spans: &[(&Span, Option<SlotId>)],
    side: Side,
    time: f32,
    distances: &SlotDistances,
    character: &Character,
) -> Vec<f32> {
    let is_free = |span: &Span| span.anchor == Anchor::Hold(Hold::Free);
    let free: f32 =
        spans.iter().filter(|(span, _)| is_free(span)).map(|(span, _)| span.weight_at(time)).sum();
    let layer = |slot: SlotId| usize::from(matches!(character.slots()[slot.index()].part, Part::Arm(..)));
    let mut sums = [0.0_f32; 2];
    let weigh = |&(span, slot): &(&Span, Option<SlotId>)| {
        let weight = span.weight_at(time) * if is_free(span) { 1.0 } else { 1.0 - free.min(1.0) };
        match (slot, &span.anchor) {
            (Some(slot), _) if weight > 0.0 => {
                let weight = weight * distances.weight(side, slot, time);
                sums[layer(slot)] += weight;
                weight
            }
            (_, Anchor::Slot(_)) => 0.0,
            _ => weight,
        }
    };
    let weights: Vec<f32> = spans.iter().map(weigh).collect();
    let total = |slot: &Option<SlotId>| slot.map_or(1.0, |slot| sums[layer(slot)].max(1.0));
    weights.iter().zip(spans).map(|(weight, (_, slot))| weight / total(slot)).collect()
}

impl Editor {
    pub fn curves(&self, ui: &Ui, studio: &Studio, side: Side, row: Rect, axis: &Axis) {
        let (character, painter) = (studio.document.character(), ui.painter_at(row));
        let plot = row.shrink2(egui::vec2(0.0, 3.0));
        let (left, right) =
            (axis.x(0.0).max(row.left()), axis.x(studio.transport.duration()).min(row.right()));
        let xs: Vec<f32> = (0..=((right - left) / STEP).ceil() as usize)
            .map(|step| (left + step as f32 * STEP).min(right))
            .collect();
        let hand = studio.document.markup().hands[side.index()].iter();
        let seen = hand.filter(|span| {
            span.edit().is_none() && axis.x(span.end()) >= left && axis.x(span.start()) <= right
        });
        let spans: Vec<_> = seen.map(|span| (span, self.distances.slot(span))).collect();
        let shares_at = |x: f32| shares(&spans, side, axis.time(x), &self.distances, character);

        let samples: Vec<Vec<f32>> = xs.iter().map(|&x| shares_at(x)).collect();
        for (index, (span, _)) in spans.iter().enumerate() {
            let within = axis.x(span.start()) - STEP..=axis.x(span.end()) + STEP;
            let point =
                |(&x, shares): (&f32, &Vec<f32>)| pos2(x, plot.bottom() - shares[index] * plot.height());
            let line: Vec<Pos2> =
                xs.iter().zip(&samples).filter(|(x, _)| within.contains(x)).map(point).collect();
            let colour = paint::colour(&span.anchor, character);
            paint::area(&painter, &line, plot.bottom(), colour.gamma_multiply(0.1));
            painter.line(line, Stroke::new(1.3, colour));
        }

        // The distance is from the chosen span's slot, or else from the nearest that is marked up just then.
        let active = self.active(&studio.document).filter(|(id, _)| id.0 == Lane::Hand(side));
        let chosen = active.and_then(|(_, span)| self.distances.slot(span));
        let distance = |time: f32| {
            let marked = spans.iter().filter(|(span, _)| chosen.is_none() && span.weight_at(time) > 0.0);
            let slots = marked.filter_map(|span| span.1).chain(chosen);
            let distances = slots.map(|slot| (slot, self.distances.distance(side, slot, time)));
            distances.min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let top = HEADROOM * character.slots().iter().map(|slot| slot.zone).fold(0.1, f32::max);
        let height = |metres: f32| plot.bottom() - (metres / top).min(1.0) * plot.height();
        let points: Vec<Option<Pos2>> =
            xs.iter().map(|&x| Some(pos2(x, height(distance(axis.time(x))?.1)))).collect();
        for run in points.split(Option::is_none) {
            painter.line(run.iter().flatten().copied().collect(), Stroke::new(1.3, Color32::WHITE));
        }
        if let Some(zone) = chosen.map(|slot| height(character.slots()[slot.index()].zone)) {
            let ends = [pos2(left, zone), pos2(right, zone)];
            painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, theme::WEAK), 3.0, 4.0));
        }

        let now = studio.transport.time();
        // An empty sum would be -0.
        let weight =
            shares(&spans, side, now, &self.distances, character).iter().fold(0.0, |sum, share| sum + share);
        let far = distance(now).map_or(String::new(), |(_, metres)| format!("{:.0} cm away", 100.0 * metres));
        let at = pos2(row.left() - 8.0, row.center().y);
        let anchor = if far.is_empty() { Align2::RIGHT_CENTER } else { Align2::RIGHT_BOTTOM };
        text(ui.painter(), at, anchor, format!("weight {weight:.2}"), 12.0, theme::WEAK);
        text(ui.painter(), at, Align2::RIGHT_TOP, &far, 12.0, theme::TEXT);
        let response = ui.interact(row, ui.make_persistent_id((side, "curves")), Sense::hover());
        let Some(at) = response.hover_pos() else { return };
        response.on_hover_ui_at_pointer(|ui| {
            let time = axis.time(at.x);
            ui.weak(format!("At {time:.2} s"));
            for ((span, _), share) in spans.iter().zip(shares_at(at.x)) {
                if span.weight_at(time) > 0.0 {
                    let words = format!("{share:.2}  {}", spans::title(&span.anchor));
                    ui.colored_label(paint::colour(&span.anchor, character), words);
                }
            }
            if let Some((slot, metres)) = distance(time) {
                let slot = &character.slots()[slot.index()];
                let (far, zone) = (100.0 * metres, 100.0 * slot.zone);
                ui.label(format!("{far:.0} cm from {}, whose zone ends at {zone:.0} cm", slot.name));
            }
        });
    }
}
