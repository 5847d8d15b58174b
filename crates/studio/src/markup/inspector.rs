//! The panel beside the lanes: the state of the markup, the chosen span's values, and the findings.

use akimbo_core::contact::{Anchor, Hold, Lane, Span, tidy};
use akimbo_core::rig::Side;
use egui::{Button, DragValue, Grid, RichText, ScrollArea, TextEdit, Ui};

use super::spans::{self, Grip};
use super::{Editor, paint, review};
use crate::widgets::{self, SliderBar, section};
use crate::{Studio, lineup, theme};

/// How many slots are offered without a search.
const NEAREST: usize = 4;

impl Editor {
    pub fn inspector(&mut self, ui: &mut Ui, studio: &mut Studio) {
        // The findings keep a part of the height, however much the rest needs.
        let room = (ui.available_height() - 200.0).max(120.0);
        ScrollArea::vertical().id_salt("span").max_height(room).auto_shrink([false, true]).show(ui, |ui| {
            state(ui, studio);
            self.proposal_panel(ui, studio);
            match self.active(&studio.document).map(|((lane, _), span)| (lane, span.clone())) {
                Some((lane, span)) => self.span_panel(ui, studio, lane, &span),
                None => {
                    section(ui, "Span");
                    ui.weak("Click a span to edit it, or double-click in a lane to add one.");
                    ui.weak("To pose the selected body, pause, and drag a hand, a foot, an elbow, a knee or the hips.");
                }
            }
        });
        section(ui, "Findings");
        self.offer_freedom(ui, studio);
        review::changes(ui, studio);
        lineup::findings_list(ui, studio);
    }

    /// For the finding that the user has gone to, where the clip is meant to be as it is. It keeps its place without
    /// one, so that the list does not move under the pointer.
    fn offer_freedom(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let offer = studio.lineup.current().and_then(|it| Some((it.lane()?, [it.from, it.to].map(tidy))));
        let Some((lane, [from, to])) = offer else {
            let button = ui.add_enabled(false, Button::new("Leave the limb free here"));
            button.on_disabled_hover_text("Click a finding first");
            return;
        };
        let tip = format!("From {from:.2} to {to:.2} s it is then neither corrected nor checked");
        if ui.button(format!("Leave the {} free here", lane.name())).on_hover_text(tip).clicked() {
            self.add_span(studio, lane, Anchor::Hold(Hold::Free), [from, to]);
        }
    }

    fn span_panel(&mut self, ui: &mut Ui, studio: &mut Studio, lane: Lane, span: &Span) {
        let title = match self.chosen.len() {
            1 if span.edit().is_some() => format!("Edit of the {}", lane.name()),
            1 => format!("Span of the {}", lane.name()),
            count => format!("{count} spans"),
        };
        section(ui, &title);
        match lane {
            _ if let Some(edit) = span.edit() => self.edit_panel(ui, studio, lane, edit),
            Lane::Hand(side) => self.anchor_panel(ui, studio, side, span),
            Lane::Leg(_) => drop(ui.weak("The leg is left free: it is neither corrected nor checked.")),
            Lane::Root => {
                drop(ui.weak("The root is left free: it is neither raised nor tilted to meet the floor."))
            }
        }
        ui.add_space(2.0);
        self.times(ui, studio, span);
        let mut weight = span.weight;
        ui.add(SliderBar::new("Weight", &mut weight, 0.0..=1.0, 0.0));
        if weight != span.weight {
            self.edit_chosen(&mut studio.document, Grip::Weight.label(), |span| span.weight = weight);
        }
    }

    /// What a hand's span follows or holds.
    fn anchor_panel(&mut self, ui: &mut Ui, studio: &mut Studio, side: Side, span: &Span) {
        self.anchor_kind(ui, studio, side, span);
        match &span.anchor {
            Anchor::Slot(name) => self.slot_choice(ui, studio, side, span, name),
            Anchor::Foreign { of, slot } => {
                let (mut of, mut slot) = (of.clone(), slot.clone());
                let field = |ui: &mut Ui, name: &str, text: &mut String| {
                    let field = TextEdit::singleline(text).hint_text(name).desired_width(f32::INFINITY);
                    ui.add(field).accessible_name(name).on_hover_text(name).changed()
                };
                if field(ui, "Its owner", &mut of) | field(ui, "Its slot", &mut slot) {
                    self.anchor_chosen(&mut studio.document, "Choose slot", &Anchor::Foreign { of, slot });
                }
                ui.weak("Only a running game can find this slot, so it steers nothing here.");
            }
            Anchor::Edit(_) => {}
            Anchor::Hold(Hold::Free) => drop(ui.weak("The hand is neither steered nor checked.")),
            Anchor::Hold(Hold::Spacing) => {
                drop(ui.weak("The hands stay as far apart as on the neutral body."))
            }
            Anchor::Hold(Hold::World) => drop(ui.weak("The hand stays where the neutral body has it.")),
            Anchor::Hold(Hold::Aim) => {
                drop(ui.weak("The hand points as in the clip, with whatever it holds."))
            }
            Anchor::Hold(Hold::Grip) => {
                drop(ui.weak("The hand stays on the same point of what the other holds."))
            }
        }
    }

    fn anchor_kind(&mut self, ui: &mut Ui, studio: &mut Studio, side: Side, span: &Span) {
        let slot = match &span.anchor {
            Anchor::Slot(slot) | Anchor::Foreign { slot, .. } => slot.clone(),
            _ => self.distances.nearest_name(side, span.from, span.to).unwrap_or_default(),
        };
        let of =
            if let Anchor::Foreign { of, .. } = &span.anchor { of.clone() } else { "partner".to_owned() };
        let kinds = [
            ("Follow a slot", Anchor::Slot(slot.clone())),
            ("Follow a partner or an object", Anchor::Foreign { of, slot }),
            ("Leave the hand free", Anchor::Hold(Hold::Free)),
            ("Keep the hands' spacing", Anchor::Hold(Hold::Spacing)),
            ("Stay in the world", Anchor::Hold(Hold::World)),
            ("Keep the aim", Anchor::Hold(Hold::Aim)),
            ("Grip with both hands", Anchor::Hold(Hold::Grip)),
        ];
        let own = kinds.iter().position(|kind| kind.1 == span.anchor).unwrap_or(0);
        let mut chosen = own;
        widgets::picker(ui, "Kind of span", ui.available_width(), &mut chosen, 0..kinds.len(), |&at| {
            kinds[at].0
        });
        if chosen != own {
            self.anchor_chosen(&mut studio.document, "Change kind of span", &kinds[chosen].1);
        }
    }

    /// The span's own slot and those nearest to the hand during it, or those that a search finds.
    fn slot_choice(&mut self, ui: &mut Ui, studio: &mut Studio, side: Side, span: &Span, name: &str) {
        let (character, own) = (studio.document.character().clone(), self.distances.slot(span));
        widgets::search(ui, &mut self.search, "Search slots, or click one on a body");
        let mut slots = self.distances.nearest(side, span.from, span.to);
        slots.retain(|(slot, _)| widgets::matches(&self.search, &character.slots()[slot.index()].name));
        let own_rank = slots.iter().position(|(slot, _)| Some(*slot) == own);
        if let Some(rank) = own_rank.filter(|&rank| rank > NEAREST) {
            slots.swap(NEAREST, rank);
        }
        slots.truncate(NEAREST + 1);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for &(id, distance) in &slots {
                let slot = &character.slots()[id.index()];
                let dot =
                    RichText::new("●").color(paint::colour(&Anchor::Slot(slot.name.clone()), &character));
                let far = RichText::new(format!("{:.0} cm", 100.0 * distance))
                    .color(if distance < slot.zone { theme::WEAK } else { theme::GOLD });
                let row =
                    Button::selectable(Some(id) == own, (dot, slot.name.as_str())).right_text(far).truncate();
                let row =
                    ui.add(row.min_size(egui::vec2(ui.available_width(), 0.0))).accessible_name(&slot.name);
                let tip = "The palm's mean distance during the span, on the neutral body";
                if row.on_hover_text(tip).clicked() {
                    self.set_slot(studio, &slot.name);
                }
            }
        });
        let times = (0..=20).map(|step| span.from + (span.to - span.from) * step as f32 / 20.0);
        let is_idle = |slot| times.clone().all(|time| self.distances.weight(side, slot, time) < 0.05);
        if slots.is_empty() {
            ui.weak("No slot has such a name.");
        } else if own.is_none() {
            ui.colored_label(theme::FAULT, format!("This character has no slot {name}. Choose another."));
        } else if own.is_some_and(is_idle) {
            ui.colored_label(
                theme::GOLD,
                "The hand stays outside this slot's zone, so the span does nothing.",
            );
        }
    }

    /// Other chosen spans change by as much.
    fn times(&mut self, ui: &mut Ui, studio: &mut Studio, span: &Span) {
        let fields = [
            ("From", Grip::From, span.from),
            ("To", Grip::To, span.to),
            ("Fade in", Grip::FadeIn, span.fade_in),
            ("Fade out", Grip::FadeOut, span.fade_out),
        ];
        let length = studio.transport.duration();
        Grid::new("times").num_columns(4).min_col_width(10.0).spacing([6.0, 5.0]).show(ui, |ui| {
            for (index, (name, grip, before)) in fields.into_iter().enumerate() {
                let mut value = before;
                ui.weak(name);
                let field = DragValue::new(&mut value)
                    .speed(0.01)
                    .min_decimals(2)
                    .max_decimals(3)
                    .suffix(" s")
                    .update_while_editing(false);
                if ui.add_sized([66.0, 22.0], field).accessible_name(name).changed() && value.is_finite() {
                    let value = value.min(length);
                    let by = if grip == Grip::FadeIn { before - value } else { value - before };
                    studio.document.edit_markup(grip.label(), |markup| {
                        spans::shift(markup, &self.chosen, grip, by, length)
                    });
                }
                if index % 2 == 1 {
                    ui.end_row();
                }
            }
        });
    }
}

/// Says when the spans are only a proposal or are stale, and offers the remedy.
fn state(ui: &mut Ui, studio: &mut Studio) {
    let document = &mut studio.document;
    let (was, is) = (document.markup().length, document.animation().duration());
    if document.is_proposed() {
        widgets::card(ui, |ui| {
            ui.label("This clip has no markup, so these spans are Akimbo's. An edit makes them yours.");
            if ui.button("Keep as they are").clicked() {
                document.set_markup("Keep proposal", document.markup().clone());
            }
        });
    } else if document.markup().is_stale(document.animation().clip()) {
        widgets::card(ui, |ui| {
            ui.colored_label(
                theme::GOLD,
                format!("The markup is stale: it is for {was:.2} s, and the clip now lasts {is:.2} s."),
            );
            ui.horizontal(|ui| {
                if ui.button("Stretch to fit").on_hover_text("For a clip whose speed has changed").clicked() {
                    document.edit_markup("Stretch markup", |markup| markup.retime(is));
                }
                if ui.button("Keep the times").on_hover_text("For a clip whose end has changed").clicked() {
                    document.edit_markup("Keep times", |markup| markup.length = tidy(is));
                }
            });
        });
    }
}
