//! The side panel while Sims live: the household, the chosen Sim's motives, and its pages.

use akimbo_life::catalogue::Catalogue;
use akimbo_life::person::Facet;
use akimbo_life::sim::{FULL, Picture, Sim, SimId};
use akimbo_life::time;
use egui::accesskit::Role;
use egui::{Align2, Color32, Rect, RichText, ScrollArea, Stroke, Ui, pos2, vec2};

use super::game::{Game, level_colour};
use super::{Play, about, orders};
use crate::{Studio, theme, widgets};

/// Each facet of personality, with the words for its two ends.
pub(super) const FACETS: [(Facet, &str, &str); 5] = [
    (Facet::Neat, "Sloppy", "Neat"),
    (Facet::Playful, "Serious", "Playful"),
    (Facet::Nice, "Grouchy", "Nice"),
    (Facet::Active, "Lazy", "Active"),
    (Facet::Outgoing, "Shy", "Outgoing"),
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Page {
    #[default]
    Why,
    About,
    Jobs,
    News,
    Album,
}

impl Play {
    pub(super) fn household(&mut self, ui: &mut Ui, studio: &mut Studio) {
        ui.horizontal_wrapped(|ui| {
            for id in self.game.world.residents().map(|sim| sim.id).collect::<Vec<_>>() {
                self.portrait(ui, id);
            }
        });
        let sim = self.game.sim().cloned();
        match &sim {
            Some(sim) => motives(ui, sim, &self.game),
            None => drop(ui.label("Nobody lives here. Move a Sim in.")),
        }
        ui.add_space(6.0);
        let pages = [
            (Page::Why, "Why"),
            (Page::About, "About"),
            (Page::Jobs, "Jobs"),
            (Page::News, "News"),
            (Page::Album, "Album"),
        ];
        ui.horizontal(|ui| widgets::segmented(ui, &mut self.page, &pages));
        ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false).show(ui, |ui| {
            match (self.page, &sim) {
                (Page::Why, Some(sim)) => self.why.show(ui, sim, &mut self.game, studio),
                (Page::About, Some(sim)) => about::show(ui, sim, &mut self.game, studio),
                (Page::Jobs, _) => orders::jobs(ui, &mut self.game, studio),
                (Page::News, _) => news(ui, &self.game),
                (Page::Album, _) => self.album.show(ui, &mut self.game.album, studio),
                (_, None) => {}
            }
        });
    }

    fn portrait(&mut self, ui: &mut Ui, id: SimId) {
        let (sim, is_chosen) = (&self.game.world[id], self.game.chosen == Some(id));
        let (name, mood, is_here, doing) =
            (sim.name().to_owned(), sim.mood, sim.is_here(), self.game.world.sentence(sim));
        let (rect, response) = widgets::button_area(ui, vec2(66.0, 76.0), &name, is_chosen);
        if is_chosen || response.hovered() {
            ui.painter().rect_filled(rect, 8, if is_chosen { theme::CHOSEN } else { theme::RAISED });
        }
        let face = Rect::from_center_size(rect.center_top() + vec2(0.0, 30.0), vec2(48.0, 48.0));
        self.thumbnails.paint(ui, face, Picture::Sim(id), &mut self.game);
        let veil = if is_here { Color32::TRANSPARENT } else { Color32::from_black_alpha(150) };
        ui.painter().circle(face.center(), 23.5, veil, Stroke::new(2.5, level_colour(mood)));
        let foot = rect.center_bottom() - vec2(0.0, 3.0);
        widgets::text(&ui.painter_at(rect), foot, Align2::CENTER_BOTTOM, &name, 13.0, theme::TEXT);
        if response.on_hover_text(doing).clicked() {
            self.game.chosen = Some(id);
            self.game.head(id).into_iter().for_each(|head| self.view.go_to(head.with_y(0.9)));
        }
    }
}

/// A level from -100 to 100, filled from the left.
pub(super) fn bar(ui: &mut Ui, name: &str, level: f32, width: f32) {
    let rect = widgets::labelled_area(ui, vec2(width, 25.0), Role::Meter, format_args!("{name} {level:.0}"));
    let (track, painter) = (rect.with_min_y(rect.bottom() - 7.0), ui.painter_at(rect));

    widgets::text(&painter, rect.left_top(), Align2::LEFT_TOP, name, 12.5, theme::TEXT);
    widgets::text(&painter, rect.right_top(), Align2::RIGHT_TOP, level.round() as i32, 12.5, theme::WEAK);
    painter.rect_filled(track, 4, theme::DEEP);
    let end = track.left() + (track.width() * (level + FULL) / (2.0 * FULL)).max(track.height());
    painter.rect_filled(track.with_max_x(end), 4, level_colour(level));
    painter.line_segment([pos2(track.center().x, track.top()), track.center_bottom()], (1.0, theme::PANEL));
}

/// Two to a row.
fn bars<'a>(ui: &mut Ui, levels: impl Iterator<Item = (&'a str, f32)>) {
    for pair in levels.collect::<Vec<_>>().chunks(2) {
        let width = (ui.available_width() - 14.0) / 2.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 14.0;
            pair.iter().for_each(|&(name, level)| bar(ui, name, level, width));
        });
    }
}

/// Of the motives that every Sim has, or else of those that a trait gives or something lends.
pub(super) fn motive_bars(ui: &mut Ui, sim: &Sim, catalogue: &Catalogue, are_common: bool) {
    let needs = sim.needs.iter().map(|need| (&catalogue[need.motive], need.level));
    let needs = needs.filter(|(motive, _)| (motive.of_trait.is_none() && !motive.is_lent()) == are_common);
    bars(ui, needs.map(|(motive, level)| (&*motive.label, level)));
}

fn motives(ui: &mut Ui, sim: &Sim, game: &Game) {
    let catalogue = &game.world.catalogue;
    ui.add_space(2.0);
    ui.add(egui::Label::new(RichText::new(game.world.sentence(sim)).size(16.0)).truncate());
    let mood = format!("Mood: {}", catalogue[sim.emotion.state].label);
    bar(ui, &mood, sim.mood, ui.available_width());
    motive_bars(ui, sim, catalogue, true);
}

fn news(ui: &mut Ui, game: &Game) {
    if game.world.news.is_empty() {
        ui.weak("Nothing has happened yet.");
    }
    for news in game.world.news.iter().rev() {
        ui.horizontal_wrapped(|ui| {
            ui.weak(time::clock(news.tick));
            ui.label(&news.text);
        });
    }
}
