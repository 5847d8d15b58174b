//! The Heist scene's panels: the planner's costs, the weights of cover, and each character's mind.

mod picture;

use akimbo_life::lab::Order;
use akimbo_life::lab::heist::cover::FACTORS;
use akimbo_life::lab::heist::rules::{Fact, HeroAction};
use akimbo_life::lab::heist::{Errand, Heist};
use akimbo_life::lab::tracked::words;
use egui::{RichText, Ui};

use super::diagram::{self, Graph, tint};
use super::{Palette, needs, trace};
use crate::theme;
use crate::widgets::{note, section, segmented};

#[derive(Default)]
pub(super) struct HeistPanels {
    /// The guard whose mind is shown, or else the hero's.
    guard: Option<usize>,
    machine: GuardMachine,
    shows_cover: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum GuardMachine {
    #[default]
    Duty,
    Fight,
    Emotion,
}

impl HeistPanels {
    pub fn controls(&mut self, ui: &mut Ui, heist: &Heist, orders: &mut Vec<Order>) {
        section(ui, "The hero");
        let mut is_played = heist.hero.is_played;
        if ui.horizontal(|ui| segmented(ui, &mut is_played, &[(false, "GOAP plays"), (true, "I play")])).inner
        {
            orders.push(Order::Play(is_played));
        }
        if is_played {
            let help = "Click the floor to walk, and double-click to run, which is heard. Click a guard to swing, \
                        and a thing to use it. Right-click to throw a cup.";
            note(ui, help);
            ui.horizontal_wrapped(|ui| {
                let is_offered =
                    |deed| heist.can(deed) && !matches!(deed, HeroAction::Fight | HeroAction::Run);
                for action in heist.rules.actions.iter().filter(|action| is_offered(action.deed)) {
                    if ui.button(&action.label).clicked() {
                        orders.push(Order::Hero(Errand::Do(action.deed)));
                    }
                }
            });
        } else {
            let cost = needs::whole(ui, "Cost of fighting", heist.fight_cost as f32, 20.0);
            orders.extend(cost.map(|cost| Order::FightCost(cost as u32)));
            note(ui, "Raise it, and watch the plan change.");
        }
        section(ui, "Health");
        needs::meter(ui, &heist.rules.hero.name, heist.hero.health, theme::GOOD);
        for (post, guard) in heist.rules.guards.iter().zip(&heist.guards) {
            needs::meter(ui, &post.name, guard.health, theme::FAULT);
        }
        section(ui, "Choosing cover");
        ui.checkbox(&mut self.shows_cover, "Show the heat map");
        let mut weights = heist.weights;
        for (name, weight) in FACTORS.into_iter().zip(&mut weights) {
            *weight = needs::whole(ui, name, *weight, 10.0).unwrap_or(*weight);
        }
        if weights != heist.weights {
            orders.push(Order::Cover(weights));
            self.shows_cover = true;
        }
    }

    pub fn trace(&mut self, ui: &mut Ui, heist: &Heist, palette: &Palette) {
        let guards =
            heist.rules.guards.iter().enumerate().map(|(index, post)| (Some(index), post.name.as_str()));
        let names: Vec<_> = [(None, heist.rules.hero.name.as_str())].into_iter().chain(guards).collect();
        ui.horizontal(|ui| segmented(ui, &mut self.guard, &names));
        let Some(guard) = self.guard.and_then(|guard| heist.guards.get(guard)) else {
            return plan(ui, heist);
        };
        let stance = guard.stance().map_or("none".to_owned(), |stance| words(&stance));
        let options = [
            (GuardMachine::Duty, format!("Duty: {}", words(&guard.duty.state()))),
            (GuardMachine::Fight, format!("Fight: {stance}")),
            (GuardMachine::Emotion, format!("Emotion: {}", words(&guard.emotion.state()))),
        ];
        ui.horizontal(|ui| segmented(ui, &mut self.machine, &options));
        let rules = &heist.rules;
        let graph = match self.machine {
            GuardMachine::Duty => Graph::tracked(&rules.duty, &guard.duty, palette, words),
            GuardMachine::Fight => Graph::tracked(&rules.fight, &guard.moves, palette, words),
            GuardMachine::Emotion => Graph::tracked(&rules.emotion, &guard.emotion, palette, words),
        };
        graph.show(ui, "Guard's state machine", (ui.available_height() - 200.0).clamp(250.0, 420.0));
        graph.list_exits(ui, "Ways out, in the order they are tried");
        graph.list_trail(ui);
    }
}

fn plan(ui: &mut Ui, heist: &Heist) {
    let (hero, name) = (&heist.hero, &heist.rules.hero.name);
    let story = match &hero.course {
        _ if hero.has(Fact::Out) => {
            format!("{name} is away with the treasure. Restart with another cost or seed, or rewind.")
        }
        _ if !hero.is_about() => format!("{name} has fallen. Rewind, and change a cost."),
        None => {
            format!("You are {name}. Take the key, open the door, take the treasure, and leave by the path.")
        }
        Some(course) => format!(
            "This is plan {}, made at tick {} because {}. It is the cheapest way from the facts of that moment to the goal.",
            hero.plans,
            course.made,
            course.reason.words()
        ),
    };
    trace::words(ui, &story);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for fact in Fact::ALL {
            let colour = if fact == Fact::Seen { theme::FAULT } else { theme::GOOD };
            let (fill, ink) = match heist.facts() & fact.bit() {
                0 => (theme::DEEP, tint(theme::WEAK, 0.7)),
                _ => (tint(colour, 0.45), theme::TEXT),
            };
            let plate =
                egui::Frame::new().fill(fill).corner_radius(9).inner_margin(egui::Margin::symmetric(7, 2));
            plate.show(ui, |ui| ui.label(RichText::new(words(&fact).to_lowercase()).size(12.0).color(ink)));
        }
    });
    let goal = if hero.course.is_some() { "Goal: out, with the treasure" } else { "The planner is resting" };
    diagram::plan(ui, hero.course.as_ref(), goal, theme::GOOD, ui.available_height().clamp(320.0, 520.0));
}
