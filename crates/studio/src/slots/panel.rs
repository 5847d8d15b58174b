//! The list of slots, the toolbar, and the chosen slot's values.

use std::collections::BTreeSet;
use std::f32::consts::{FRAC_PI_2, PI};

use akimbo_core::Error;
use akimbo_core::formats::{body, file};
use egui::text::CCursorRange;
use egui::{Button, DragValue, Key, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::edits::{SlotTarget, is_standard};
use super::{SlotsWorkspace, view};
use crate::Studio;
use crate::markup::mirrored;
use crate::widgets::{self, SliderBar, chip, section};

impl SlotsWorkspace {
    pub fn list(&mut self, ui: &mut Ui, studio: &mut Studio) {
        widgets::search(ui, &mut self.search, "Search slots");
        let (character, garment) =
            (studio.document.character().clone(), self.rest_body.as_ref().and_then(|own| own.garment_key()));
        if character.slots().is_empty() {
            ui.weak("Only a humanoid has slots, and this character lacks some of a humanoid's joints.");
        }
        // The user's own come first.
        let (standard, added) = character.slots().split_at(character.standard_slots().len());
        let has_jumped = std::mem::take(&mut self.has_jumped);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for slot in added.iter().chain(standard) {
                let target =
                    SlotTarget { name: slot.name.clone(), garment: garment.clone(), is_symmetric: false };
                let note = match (target.is_edited(&character), is_standard(&slot.name, &character), &garment)
                {
                    (true, _, Some(_)) => "placed",
                    (_, false, _) => "added",
                    (true, ..) => "changed",
                    _ => "",
                };
                if !widgets::matches(&self.search, &format!("{} {note}", slot.name)) {
                    continue;
                }
                let is_chosen = self.chosen.as_ref() == Some(&slot.name);
                let note = RichText::new(note).small().color(view::colour(&target, studio));
                let row = Button::selectable(is_chosen, slot.name.as_str()).right_text(note).truncate();
                let row = ui.add(row.min_size(vec2(ui.available_width(), 0.0))).accessible_name(&slot.name);
                if row.clicked() {
                    self.chosen = Some(slot.name.clone());
                    self.face_chosen(studio, row.double_clicked());
                } else if is_chosen && has_jumped {
                    row.scroll_to_me(None);
                }
            }
        });
    }

    pub fn toolbar(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let document = &studio.document;
        let files: BTreeSet<&String> = document.worn().filter(|name| body::is_path(name)).collect();
        let garments = files.into_iter().chain(&document.character().data().wardrobe).cloned().map(Some);
        let label = |garment: &Option<String>| {
            format!("On the {}", garment.as_ref().map_or("skin".into(), |name| file::stem(name.as_ref())))
        };
        ui.horizontal(|ui| {
            let surfaces = [None].into_iter().chain(garments);
            widgets::picker(ui, "Surface", 140.0, &mut self.garment, surfaces, label)
                .on_hover_text("Choose a garment to place slots differently under it");
            let add = chip(ui, "Add slot", self.is_adding);
            if add.on_hover_text("Then click on the skin  (Shift+A)").clicked() {
                (self.is_adding, self.garment) = (!self.is_adding, None);
            }
            let symmetry = chip(ui, "Symmetry", self.is_symmetric)
                .on_hover_text("Mirror every edit as it is made  (Shift+M)");
            self.is_symmetric ^= symmetry.clicked();
            widgets::from_right(ui, |ui| {
                let Some(viewport) = &mut self.viewport else { return };
                let mut yaw = viewport.camera.yaw;
                let sides = [(0.0, "Front"), (FRAC_PI_2, "Left"), (-FRAC_PI_2, "Right"), (PI, "Back")];
                if widgets::segmented(ui, &mut yaw, &sides) {
                    (viewport.camera.yaw, viewport.camera.pitch) = (yaw, 0.05);
                }
            });
        });
    }

    pub fn inspector(&mut self, ui: &mut Ui, studio: &mut Studio) {
        /// Points. The view below must not jump when a slot is chosen.
        const HEIGHT: f32 = 176.0;
        ui.scope(|ui| {
            ui.set_min_height(HEIGHT);
            section(ui, "Slot");
            match (self.chosen_id(studio), self.target(studio)) {
                (Some(id), Some(target)) => self.values(ui, studio, id.index(), &target),
                _ => drop(ui.weak("Click a slot on the body or in the list, and drag it over the skin.")),
            }
        });
    }

    fn values(&mut self, ui: &mut Ui, studio: &mut Studio, index: usize, target: &SlotTarget) {
        let character = studio.document.character().clone();
        let standard = character.standard_slots().get(index);
        match standard {
            Some(_) => drop(ui.heading(&target.name)),
            None => self.name_field(ui, studio, target),
        }
        let Some(&(position, _)) = self.rest_body.as_ref().and_then(|own| own.slots.get(index)) else {
            return;
        };
        // What was asked for, rather than the nearest skin to it, or a field would fight the one who drags it.
        let edits = character.slot_edits();
        let asked = match &target.garment {
            Some(garment) => edits.garments.get(garment).and_then(|places| places.get(&target.name).copied()),
            None => edits.slots.get(&target.name).and_then(|edit| edit.position),
        };
        let mut at = asked.unwrap_or(position);
        let mut has_moved = false;
        ui.columns(3, |columns| {
            for (axis, (ui, name)) in columns.iter_mut().zip(["X", "Y", "Z"]).enumerate() {
                let field = DragValue::new(&mut at[axis])
                    .speed(0.001)
                    .fixed_decimals(3)
                    .prefix(format!("{name}  "))
                    .suffix(" m")
                    .update_while_editing(false);
                let field = ui.add_sized([ui.available_width(), 22.0], field);
                has_moved |= field.accessible_name(name).changed();
            }
        });
        if has_moved && at.is_finite() {
            target.place(&mut studio.document, "Move slot", at);
        }
        let mut zone = character.slots()[index].zone;
        let slider_bar = SliderBar::new("Zone in metres", &mut zone, view::ZONES, *view::ZONES.start());
        if ui.add(slider_bar).on_hover_text("The slot steers a hand only this near to it").changed() {
            target.resize(&mut studio.document, zone);
        }
        ui.horizontal(|ui| {
            let mirror = ui.add_enabled(target.has_side(), Button::new("Mirror"));
            let mirror =
                mirror.on_disabled_hover_text("Only a slot with .left or .right in its name has a twin");
            let tip = format!("Make {} the same on the other side  (M)", mirrored(&target.name));
            if mirror.on_hover_text(tip).clicked() {
                target.mirror(&mut studio.document);
            }
            let label = if standard.is_none() && target.garment.is_none() { "Delete" } else { "Reset" };
            if ui.add_enabled(target.is_edited(&character), Button::new(label)).clicked() {
                target.reset(&mut studio.document);
            }
        });
        let spans = studio.document.markup().hands.iter().flatten();
        let uses = spans.filter(|span| {
            span.anchor.own_slot().is_some_and(|name| name.eq_ignore_ascii_case(&target.name))
        });
        ui.weak(match uses.count() {
            0 => "No span of this clip follows it.".to_owned(),
            1 => "One span of this clip follows it.".to_owned(),
            count => format!("{count} spans of this clip follow it."),
        });
    }

    /// A twin is renamed too, if the new name has a side.
    fn name_field(&mut self, ui: &mut Ui, studio: &mut Studio, target: &SlotTarget) {
        let typed = self.new_name.take().filter(|(old, _)| *old == target.name);
        let mut text = typed.map_or(target.name.clone(), |(_, text)| text);
        let mut output = TextEdit::singleline(&mut text).desired_width(f32::INFINITY).show(ui);
        let field = output.response.response.accessible_name("Name of the slot");
        if std::mem::take(&mut self.is_unnamed) {
            output.state.cursor.set_char_range(Some(CCursorRange::select_all(&output.galley)));
            output.state.store(ui.ctx(), field.id);
            field.request_focus();
        }
        let new = text.trim().to_lowercase();
        if field.has_focus() {
            self.new_name = Some((target.name.clone(), text));
        } else if field.lost_focus()
            && !ui.input(|input| input.key_pressed(Key::Escape))
            && ![&target.name, ""].contains(&&*new)
        {
            let document = &mut studio.document;
            if document.character().find_slot(&new).is_some() {
                return studio
                    .messages
                    .fail(&Error::new(format!("there is a slot `{new}` already"), "choose another name"));
            }
            let twins = (mirrored(&target.name), mirrored(&new));
            let has = |name: &str| document.character().find_slot(name).is_some();
            let has_twin = target.has_side() && twins.1 != new && has(&twins.0) && !has(&twins.1);
            let names = [(target.name.clone(), new.clone()), twins];
            document.rename_slots(&names[..1 + usize::from(has_twin)]);
            self.chosen = Some(new);
        }
    }
}
