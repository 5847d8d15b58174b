//! Build mode's side panel: the tools, the floors, and the furniture for sale.

use std::collections::BTreeSet;

use akimbo_life::Command;
use akimbo_life::catalogue::{KindId, RoomPlanId};
use akimbo_life::content::library;
use akimbo_life::lot::Wall;
use akimbo_life::sim::Picture;
use egui::{Align2, Color32, Rect, ScrollArea, Ui, vec2};

use super::Tool;
use crate::live::Play;
use crate::{Studio, theme, widgets};

const TOOLS: [(Tool, &str); 7] = [
    (Tool::Hand, "Move"),
    (Tool::Sell, "Sell"),
    (Tool::Room, "Room"),
    (Tool::Wall(Some(Wall::Plain)), "Wall"),
    (Tool::Wall(Some(Wall::Door)), "Door"),
    (Tool::Wall(Some(Wall::Window)), "Window"),
    (Tool::Wall(None), "Pull down"),
];

impl Play {
    pub(in crate::live) fn shop(&mut self, ui: &mut Ui, studio: &mut Studio) {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        widgets::section(ui, "Tools");
        ui.horizontal_wrapped(|ui| {
            for (tool, name) in TOOLS {
                if widgets::chip(ui, name, self.builder.tool == tool).clicked() {
                    self.builder.tool = tool;
                }
            }
            let edits = &self.game.world.edits;
            for (name, can, command) in
                [("Undo", edits.can_undo(), Command::Undo), ("Redo", edits.can_redo(), Command::Redo)]
            {
                if ui.add_enabled(can, egui::Button::new(name)).clicked() {
                    self.game.apply(command, studio);
                }
            }
        });
        widgets::section(ui, "Floors");
        ui.horizontal_wrapped(|ui| self.floors(ui));
        let catalogue = self.game.world.catalogue.clone();
        widgets::section(ui, "Furnish a room");
        ui.horizontal_wrapped(|ui| {
            for plan in catalogue.ids::<RoomPlanId>() {
                let (label, tool) = (&catalogue[plan].label, Tool::Furnish(plan));
                let chip = widgets::chip(ui, label, self.builder.tool == tool);
                if chip.accessible_name(format!("Furnish: {label}")).clicked() {
                    self.builder.tool = tool;
                }
            }
        });
        widgets::section(ui, "Furniture");
        let shelves: BTreeSet<_> =
            catalogue.kinds.iter().map(|kind| kind.category.clone()).chain([None]).collect();
        let label = |shelf: &Option<String>| widgets::capitalised(shelf.as_deref().unwrap_or("All"));
        widgets::picker(ui, "Shelf", ui.available_width(), &mut self.builder.shelf, shelves, label);
        let shelf = self.builder.shelf.clone();
        let is_shown = |&id: &KindId| {
            catalogue[id].category.is_some() && (shelf.is_none() || catalogue[id].category == shelf)
        };
        let mut kinds: Vec<KindId> = catalogue.ids().filter(is_shown).collect();
        kinds.sort_by_key(|&id| (&catalogue[id].category, catalogue[id].price));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| kinds.into_iter().for_each(|kind| self.shop_item(ui, kind)));
        });
    }

    fn floors(&mut self, ui: &mut Ui) {
        let floors = library().into_iter().flat_map(|library| &library.style.floors);
        for finish in floors.map(Some).chain([None]) {
            let name =
                finish.map_or_else(|| "Take the floor up".to_owned(), |(name, _)| format!("Floor: {name}"));
            let tool = Tool::Floor(finish.map(|(name, _)| name.as_str().into()));
            let (rect, response) =
                widgets::button_area(ui, vec2(32.0, 24.0), &name, self.builder.tool == tool);
            match finish {
                Some((_, floor)) => {
                    for (tile, half) in [rect, rect.with_min_x(rect.center().x)].into_iter().enumerate() {
                        let [red, green, blue] = floor.color(tile);
                        ui.painter().rect_filled(half, 4, Color32::from_rgb(red, green, blue));
                    }
                }
                None => widgets::Icon::Close.paint(ui.painter(), rect.center(), theme::WEAK),
            }
            if self.builder.tool == tool {
                ui.painter().rect_stroke(rect, 4, (2.5, theme::ACCENT), egui::StrokeKind::Middle);
            }
            if response.on_hover_text(name).clicked() {
                self.builder.tool = tool;
            }
        }
    }

    fn shop_item(&mut self, ui: &mut Ui, id: KindId) {
        let kind = &self.game.world.catalogue[id];
        let (name, price, is_chosen) =
            (widgets::capitalised(&kind.label), kind.price, self.builder.tool == Tool::Buy(id));
        let (rect, response) =
            widgets::button_area(ui, vec2(66.0, 82.0), format_args!("Buy {name}"), is_chosen);
        let fill = if is_chosen {
            theme::CHOSEN
        } else if response.hovered() {
            theme::HOVERED
        } else {
            theme::RAISED
        };
        ui.painter().rect_filled(rect, 7, fill);
        let thumbnail = Rect::from_min_size(rect.min + vec2(3.0, 3.0), vec2(60.0, 60.0));
        self.thumbnails.paint(ui, thumbnail, Picture::Object(id), &mut self.game);
        let colour = if i64::from(price) > self.game.world.funds { theme::FAULT } else { theme::TEXT };
        let foot = rect.center_bottom() - vec2(0.0, 3.0);
        widgets::text(ui.painter(), foot, Align2::CENTER_BOTTOM, format!("§{price}"), 12.5, colour);
        if response.on_hover_text(name).clicked() {
            self.builder.tool = Tool::Buy(id);
        }
    }
}
