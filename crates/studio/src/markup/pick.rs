//! Choosing a span's slot by clicking it on a body.

use akimbo_core::body::SlotId;
use akimbo_core::contact::{Anchor, Lane};
use egui::{Align2, Color32, CursorIcon, Stroke, vec2};

use super::{Editor, distances, paint};
use crate::lineup::Tile;
use crate::widgets::{chosen_slot, tag};
use crate::{Studio, theme};

impl Editor {
    /// Marks the chosen span's slot on every body, and offers the others on the one under the pointer.
    pub fn pick_slot(&mut self, tile: &Tile, studio: &mut Studio) {
        let Some(((Lane::Hand(side), _), span)) = self.active(&studio.document) else { return };
        let (character, pane) = (studio.document.character(), &tile.pane);
        if !tile.body().character().is(character) || span.edit().is_some() {
            return;
        }
        let pointer = pane.response.hover_pos().filter(|_| !pane.response.dragged());
        let is_choice = |slot: &SlotId| {
            distances::can_follow(side, character.slots()[slot.index()].part) && tile.faces_camera(*slot)
        };
        let choices = (0..character.slots().len() as u16)
            .map(SlotId)
            .filter(|slot| pointer.is_some() && is_choice(slot));
        let choices: Vec<_> = choices.filter_map(|slot| Some((slot, tile.slot_on_screen(slot)?))).collect();
        for &(slot, at) in &choices {
            // Those whose zones the hand is in are the ones worth choosing.
            let weight = self.distances.weight(side, slot, studio.transport.time());
            let colour = Color32::WHITE.lerp_to_gamma(theme::GOLD, weight);
            pane.painter.circle(at, 2.0 + 2.0 * weight, colour, (1.0, theme::PLATE));
        }
        if let Some(at) = self.distances.slot(span).and_then(|slot| tile.slot_on_screen(slot)) {
            chosen_slot(&pane.painter, at, paint::colour(&span.anchor, character));
        }

        /// Points.
        const REACH: f32 = 16.0;
        let Some(pointer) = pointer else { return };
        let nearest = choices.iter().min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)));
        let Some(&(slot, at)) = nearest.filter(|(_, at)| at.distance(pointer) < REACH) else { return };
        let name = character.slots()[slot.index()].name.clone();
        let distance = self.distances.distance(side, slot, studio.transport.time());
        pane.painter.circle_stroke(at, 7.0, Stroke::new(2.0, theme::ACCENT));
        let over =
            pane.response.ctx.layer_painter(egui::LayerId::new(egui::Order::Tooltip, pane.response.id));
        let words = format!("{name}  ·  {:.0} cm", 100.0 * distance);
        tag(&over, at - vec2(0.0, 12.0), Align2::CENTER_BOTTOM, &words, theme::TEXT);
        pane.response.ctx.set_cursor_icon(CursorIcon::PointingHand);
        studio.messages.hint(format!("Click to make the selected span follow {name}"));
        if pane.response.clicked() {
            self.set_slot(studio, &name);
        }
    }

    /// Chosen spans of the other hand get the slot's twin, and a partner's slot stays the partner's.
    pub fn set_slot(&mut self, studio: &mut Studio, name: &str) {
        let Some(&(lane, _)) = self.chosen.last() else { return };
        let twin =
            Some(super::mirrored(name)).filter(|twin| studio.document.character().find_slot(twin).is_some());
        let hands = self.steering(&studio.document);
        studio.document.edit_markup("Choose slot", |markup| {
            for id in hands {
                let name = twin.as_deref().filter(|_| id.0 != lane).unwrap_or(name).to_owned();
                super::spans::edit(markup, &[id], |span| match &mut span.anchor {
                    Anchor::Foreign { slot, .. } => slot.clone_from(&name),
                    other => *other = Anchor::Slot(name.clone()),
                });
            }
        });
    }
}
