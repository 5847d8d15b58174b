//! The town view: who lives where, what the town wants, how it has fared, and where the household can go.

mod map;

use akimbo_life::catalogue::Catalogue;
use akimbo_life::town::{Census, Citizen, HomeId, Town};
use akimbo_life::{Age, Command, Venue};
use egui::{Color32, RichText, ScrollArea, Ui};
use egui_plot::{HLine, Line, LineStyle, Plot};

use super::{Game, Mode, Play};
use crate::widgets::note;
use crate::{Studio, theme, widgets};

/// Its name, its colour, and how it is read from a census.
type Trend = (&'static str, Color32, fn(&Census) -> f32);

/// What is plotted of each census, in per cent.
const TRENDS: [Trend; 2] =
    [("Employed", theme::ACCENT, Census::employed_percent), ("Women", theme::GOLD, Census::women_percent)];

#[derive(Default)]
pub(super) struct TownView {
    home: HomeId,
    /// Homes in which no name or job holds these words are dimmed.
    search: String,
}

impl Play {
    /// The middle of the window.
    pub(super) fn town_map(&mut self, ui: &mut Ui, studio: &mut Studio) {
        studio.messages.hint("Click a home to see who lives there");
        let places = self.game.world.town.places.iter().enumerate();
        let places = places.map(|(index, lot)| (Venue::Place(index), lot.name.clone()));
        let venues: Vec<_> = [(Venue::Home, "Home".to_owned())].into_iter().chain(places).collect();
        ui.horizontal(|ui| {
            ui.weak("Take the household to");
            for (venue, name) in venues {
                self.travel_button(ui, &name, venue, studio);
            }
            widgets::search(ui, &mut self.town.search, "Find a name or a job");
        });
        ScrollArea::both().auto_shrink(false).show(ui, |ui| map::show(ui, &mut self.town, &self.game.world));
    }

    fn travel_button(&mut self, ui: &mut Ui, label: &str, venue: Venue, studio: &mut Studio) {
        let button = ui.add_enabled(self.game.world.venue != venue, egui::Button::new(label));
        if button.clicked() && self.game.apply(Command::Travel(venue), studio) {
            self.mode = Mode::Play;
        }
    }

    /// The side panel.
    pub(super) fn town_panel(&mut self, ui: &mut Ui, studio: &mut Studio) {
        trends(ui, &self.game);
        ui.separator();
        let (home, catalogue) = (self.town.home, self.game.world.catalogue.clone());
        ui.horizontal(|ui| {
            ui.label(RichText::new(self.game.world.town.address(home, &catalogue)).size(16.0));
            if home != HomeId::PLAYERS {
                self.travel_button(ui, "Visit", Venue::HomeOf(home), studio);
            }
        });
        let town = &self.game.world.town;
        ScrollArea::vertical().id_salt(home).auto_shrink(false).show(ui, |ui| {
            for (_, citizen) in town.citizens().filter(|(_, citizen)| citizen.home == home) {
                resident(ui, citizen, town, &catalogue);
            }
            widgets::section(ui, "Town news");
            if town.news.is_empty() {
                ui.weak("The town acts at midnight.");
            }
            for (day, text) in town.news.iter().rev() {
                ui.horizontal_wrapped(|ui| {
                    ui.weak(format!("Day {}", day + 1));
                    ui.label(text);
                });
            }
        });
    }
}

fn work(citizen: &Citizen, catalogue: &Catalogue) -> String {
    let idle = if citizen.age == Age::Child { "Child" } else { "No job" };
    citizen.post.map_or_else(|| idle.to_owned(), |post| post.title(catalogue))
}

pub(super) fn love(citizen: &Citizen, town: &Town) -> Option<String> {
    let love = citizen.love?;
    Some(format!("{} {}", if love.married { "Married to" } else { "In love with" }, town[love.with].name()))
}

fn resident(ui: &mut Ui, citizen: &Citizen, town: &Town, catalogue: &Catalogue) {
    ui.horizontal_wrapped(|ui| {
        ui.colored_label(theme::GOLD, citizen.name());
        ui.label(work(citizen, catalogue));
    });
    love(citizen, town).map(|words| ui.small(words));
    let traits: Vec<&str> = citizen.traits().map(|id| catalogue[id].label.as_str()).collect();
    note(ui, &traits.join(", "));
}

fn trends(ui: &mut Ui, game: &Game) {
    let town = &game.world.town;
    let (now, motives) = (town.count(), town.motives(&game.world.catalogue));
    let people = format!("{} {}", now.people, if now.people == 1 { "person" } else { "people" });
    let couples = widgets::counted(now.couples as usize, "couple");
    ui.label(RichText::new(format!("{people}, {couples}")).size(16.0));
    for motive in &motives {
        ui.horizontal(|ui| {
            ui.label(format!("{} {:.0}%", motive.label, motive.level));
            ui.weak(format!("wants {:.0}%, urgency {:.2}", motive.target, motive.urgency));
        });
    }
    let plot =
        Plot::new("trends").height(130.0).include_y(0.0).include_y(100.0).include_x(1.0).include_x(7.0);
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let shown = plot.show(ui, |plot| {
        for (name, colour, percent) in TRENDS {
            let point = |census: &Census| [f64::from(census.day + 1), f64::from(percent(census))];
            let points: Vec<_> = town.census.iter().map(point).collect();
            let latest = Vec::from_iter(points.last().copied());
            plot.points(egui_plot::Points::new(name, latest).color(colour).radius(3.0));
            plot.line(Line::new(name, points).color(colour).width(2.0));
        }
        for motive in &motives {
            plot.hline(
                HLine::new("Wanted", motive.target).color(theme::WEAK).style(LineStyle::dashed_dense()),
            );
        }
    });
    shown.response.accessible_name("Trends");
    ui.horizontal(|ui| {
        for (name, colour, _) in TRENDS {
            ui.label(RichText::new(name).small().color(colour));
        }
        note(ui, "in per cent, by day");
    });
}
