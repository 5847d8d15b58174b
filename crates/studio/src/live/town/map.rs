//! The town's streets, each a row of homes with a window for everyone who lives there.

use std::collections::BTreeMap;

use akimbo_life::town::{Citizen, HomeId};
use akimbo_life::{Age, World};
use egui::accesskit::Role;
use egui::{Align2, Color32, Painter, Rect, Sense, Ui, WidgetInfo, pos2, vec2};

use super::{TownView, work};
use crate::{theme, widgets};

/// Points: a home's plot, and the road in front of it.
const PLOT: egui::Vec2 = vec2(58.0, 56.0);
const ROAD: f32 = 19.0;
const LAWN: Color32 = Color32::from_rgb(124, 166, 82);
const TARMAC: Color32 = Color32::from_rgb(92, 97, 108);
const WALLS: Color32 = Color32::from_rgb(244, 232, 208);
const ROOFS: [[u8; 3]; 5] = [[196, 96, 74], [116, 73, 47], [52, 79, 124], [47, 127, 124], [134, 80, 124]];
/// The window of someone who works or goes to school, and that of someone who does not.
const WINDOWS: [Color32; 2] = [Color32::from_rgb(244, 176, 44), Color32::from_rgb(84, 96, 118)];

pub(super) fn show(ui: &mut Ui, view: &mut TownView, world: &World) {
    let (town, catalogue) = (&world.town, &world.catalogue);
    let mut streets: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (home, people) in town.homes() {
        let address = town.address(home, catalogue);
        let street = address.split_once(' ').map_or("", |(_, street)| street).to_owned();
        streets.entry(street).or_default().push((home, address, people));
    }
    let longest = streets.values().map(Vec::len).max().unwrap_or(0);
    let size = vec2(PLOT.x * longest as f32 + 24.0, (PLOT.y + ROAD) * streets.len() as f32 + 12.0);
    let (map, _) = ui.allocate_exact_size(size.max(ui.available_size()), Sense::hover());
    ui.painter().rect_filled(map, theme::ROUNDING, LAWN);
    for (row, (street, homes)) in streets.iter().enumerate() {
        let top = map.top() + 6.0 + (PLOT.y + ROAD) * row as f32;
        let road = Rect::from_x_y_ranges(map.x_range(), top + PLOT.y..=top + PLOT.y + ROAD);
        ui.painter().rect_filled(road, 0, TARMAC);
        let sign = pos2(ui.clip_rect().left() + 14.0, road.center().y);
        widgets::text(ui.painter(), sign, Align2::LEFT_CENTER, street, 13.0, Color32::WHITE);
        for (place, (home, address, people)) in homes.iter().enumerate() {
            let plot = Rect::from_min_size(pos2(map.left() + 12.0 + PLOT.x * place as f32, top), PLOT);
            if !ui.is_rect_visible(plot) {
                continue;
            }
            let response = ui.interact(plot, ui.scope_id().with(home), Sense::click());
            response.widget_info(|| WidgetInfo::selected(Role::Button, true, view.home == *home, address));
            let people: Vec<&Citizen> = people.iter().map(|&id| &town[id]).collect();
            let words: Vec<String> =
                people.iter().map(|one| format!("{}: {}", one.name(), work(one, catalogue))).collect();
            if view.home == *home || response.hovered() {
                let light = Color32::from_white_alpha(if view.home == *home { 130 } else { 50 });
                ui.painter().rect_filled(plot, 6, light);
            }
            let mut painter = ui.painter().clone();
            painter.set_opacity(if widgets::matches(&view.search, &words.join(" ")) { 1.0 } else { 0.2 });
            house(&painter, plot, *home, &people);
            if response.on_hover_text(format!("{address}\n{}", words.join("\n"))).clicked() {
                view.home = *home;
            }
        }
    }
}

fn house(painter: &Painter, plot: Rect, home: HomeId, people: &[&Citizen]) {
    let height = if people.len() > 2 { 32.0 } else { 22.0 };
    let walls = Rect::from_min_max(
        plot.left_bottom() + vec2(9.0, -4.0 - height),
        plot.right_bottom() - vec2(9.0, 4.0),
    );
    let [red, green, blue] = ROOFS[home.0 as usize * 7 / 3 % ROOFS.len()];
    let roof = if home == HomeId::PLAYERS { theme::GOLD } else { Color32::from_rgb(red, green, blue) };
    painter.rect_filled(walls.translate(vec2(3.0, 2.0)), 2, Color32::from_black_alpha(45));
    painter.rect_filled(walls, 1, WALLS);
    let eaves = [[-4.0, 0.0], [7.0, -14.0], [walls.width() - 7.0, -14.0], [walls.width() + 4.0, 0.0]];
    widgets::polygon(painter, walls.min, &eaves, roof);
    let door = Rect::from_min_size(walls.right_bottom() - vec2(11.0, 14.0), vec2(8.0, 14.0));
    painter.rect_filled(door, 1, roof);
    for (index, citizen) in people.iter().take(4).enumerate() {
        let middle =
            walls.left_bottom() + vec2(8.0 + 12.0 * (index % 2) as f32, -11.0 - 12.0 * (index / 2) as f32);
        let side = if citizen.age == Age::Child { 6.0 } else { 9.0 };
        let window = Rect::from_center_size(middle, vec2(side, side));
        painter.rect_filled(window, 1, WINDOWS[usize::from(citizen.post.is_none())]);
    }
}
