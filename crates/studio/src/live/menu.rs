//! The menu on whatever is clicked. A long one shows the few things that the Sim most wants, and the rest in groups.

use akimbo_life::sim::SimId;
use akimbo_life::{Choice, Command, Target};
use egui::{Button, Pos2, RichText, Ui, vec2};

use super::game::Game;
use crate::{Studio, theme, widgets};

const WIDTH: f32 = 226.0;
/// A menu of more entries than this is grouped, under so many favourites.
const SHORT: usize = 7;
const FAVOURITES: usize = 3;
const UNGROUPED: &str = "Other";

pub(super) struct Popup {
    pub target: Target,
    /// The floor that was clicked, if it is clear.
    floor: Option<Target>,
    pub at: Pos2,
    /// The best first, as they scored when it opened, so that it holds still.
    favourites: Vec<Choice>,
    group: Option<String>,
}

impl Popup {
    pub fn new(target: Target, floor: Option<Target>, at: Pos2, game: &Game) -> Self {
        let (choices, mut offers) =
            (game.sim().map(|sim| game.world.menu(sim, target)).unwrap_or_default(), Vec::new());
        if let Some(sim) = game.sim() {
            game.world.survey(sim, |offer| {
                offers.extend((offer.job.is_none() && choices.contains(&offer.choice)).then_some(offer))
            });
        }
        offers.sort_by(|a, b| b.score().total_cmp(&a.score()));
        let favourites = offers.iter().take(FAVOURITES).map(|offer| offer.choice).collect();
        Self { target, floor, at, favourites, group: None }
    }

    /// Whether it has done its work.
    pub fn show(&mut self, ui: &mut Ui, game: &mut Game, studio: &mut Studio) -> bool {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 2.0;
        if let Some(name) = game.name_of(self.target) {
            ui.label(RichText::new(widgets::capitalised(name)).size(15.0).color(theme::GOLD));
        }
        let Some(sim) = game.sim() else { return true };
        let sleepers = self.target.object().into_iter().flat_map(|object| game.world.sleepers(object));
        let sleepers: Vec<&str> = sleepers.map(|sleeper| sleeper.name()).collect();
        if !sleepers.is_empty() {
            ui.weak(format!("{}'s", sleepers.join(" and ")));
        }
        let housemate =
            game.world.residents().find(|other| other.id != sim.id && self.target == Target::Sim(other.id));
        if let Some(other) =
            housemate.filter(|other| ui.button(format!("Switch to {}", other.name())).clicked())
        {
            game.chosen = Some(other.id);
            return true;
        }
        let targets = [self.target].into_iter().chain(self.floor);
        let choices: Vec<Choice> = targets.flat_map(|target| game.world.menu(sim, target)).collect();
        if choices.is_empty() {
            ui.weak(format!("{} can do nothing with this now.", sim.name()));
        }
        let list = egui::ScrollArea::vertical().max_height(420.0).min_scrolled_height(420.0);
        let command = list.show(ui, |ui| self.list(ui, sim.id, &choices, game)).inner;
        command.is_some_and(|command| game.apply(command, studio))
    }

    fn list(&mut self, ui: &mut Ui, sim: SimId, choices: &[Choice], game: &Game) -> Option<Command> {
        let group_of = |choice: &Choice| game.world.group(*choice).unwrap_or(UNGROUPED);
        let is_long = choices.len() > SHORT;
        self.group.take_if(|group| !is_long || row(ui, &format!("◂ {group}"), "", "Back"));
        let shown: Vec<&Choice> = match &self.group {
            Some(group) => choices.iter().filter(|choice| group_of(choice) == group).collect(),
            None if is_long => self.favourites.iter().filter(|choice| choices.contains(choice)).collect(),
            None => choices.iter().collect(),
        };
        let command = shown.into_iter().filter_map(|&choice| entry(ui, sim, choice, game)).last();
        if is_long && self.group.is_none() {
            ui.separator();
            let mut groups: Vec<&str> = choices.iter().map(group_of).collect();
            groups.sort_by_key(|&group| (group == UNGROUPED, group));
            groups.dedup();
            self.group =
                groups.into_iter().filter(|group| row(ui, group, "▸", group)).last().map(str::to_owned);
        }
        command
    }
}

/// Whether it was clicked.
fn row(ui: &mut Ui, label: &str, mark: &str, name: &str) -> bool {
    let button = Button::new(label).right_text(mark).min_size(vec2(ui.available_width(), 24.0));
    ui.add(button.fill(theme::DEEP)).accessible_name(name).clicked()
}

fn entry(ui: &mut Ui, sim: SimId, choice: Choice, game: &Game) -> Option<Command> {
    let catalogue = &game.world.catalogue;
    let label = &catalogue[choice.interaction].label;
    let felt = game.world.advertised(choice).filter(|&(motive, _)| game.world[sim].level(motive).is_some());
    let gains: Vec<_> =
        felt.map(|(motive, amount)| format!("{} {amount:+.0}", catalogue[motive].label)).collect();
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let can_post = choice.target.object().is_some() && game.world.is_postable(choice);
        let width = ui.available_width() - if can_post { 44.0 } else { 0.0 };
        let mut order = ui
            .add(Button::new(label).right_text("").min_size(vec2(width, 24.0)).truncate())
            .accessible_name(label);
        if !gains.is_empty() {
            order = order.on_hover_text(gains.join(", "));
        }
        let post = can_post.then(|| {
            let button = ui.add(Button::new(RichText::new("Job").small().weak()).min_size(vec2(42.0, 24.0)));
            button
                .accessible_name(format!("Post {label}"))
                .on_hover_text("Post it as a job, for whoever has nothing more pressing")
        });
        let post = post.filter(egui::Response::clicked).map(|_| Command::Post { choice, importance: None });
        order.clicked().then_some(Command::Order { sim, choice }).or(post)
    });
    row.inner
}
