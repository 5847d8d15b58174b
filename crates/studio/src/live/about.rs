//! The *about* page: how a Sim feels, who it is, how it is getting on, and what it thinks of others.

use akimbo_life::catalogue::Catalogue;
use akimbo_life::person::Facet;
use akimbo_life::sim::{Sim, Tie};
use akimbo_life::time::{TICKS_PER_DAY, TICKS_PER_MINUTE, Tick};
use akimbo_life::{Command, World};
use egui::Ui;

use super::game::Game;
use super::household::{FACETS, bar, motive_bars};
use crate::{Studio, theme, widgets};

pub(super) fn show(ui: &mut Ui, sim: &Sim, game: &mut Game, studio: &mut Studio) {
    let (world, catalogue) = (&game.world, &game.world.catalogue);
    if !sim.moodlets.is_empty() {
        widgets::section(ui, "Moodlets");
    }
    for &(moodlet, until) in &sim.moodlets {
        let moodlet = &catalogue[moodlet];
        let left = if moodlet.during.is_some() {
            String::new()
        } else {
            time_left(until.saturating_sub(world.tick))
        };
        amount(ui, moodlet.mood, &moodlet.label, &left);
    }
    character(ui, sim, catalogue);
    work(ui, sim, world);
    widgets::section(ui, "Motives of its own, and lent ones");
    motive_bars(ui, sim, catalogue, false);
    others(ui, sim, world);
    ui.add_space(8.0);
    if ui.button("Move out").on_hover_text("The Sim becomes a neighbour").clicked() {
        game.apply(Command::MoveOut(sim.id), studio);
    }
}

fn time_left(ticks: Tick) -> String {
    match (ticks / TICKS_PER_DAY, ticks / TICKS_PER_MINUTE) {
        (days @ 2.., _) => format!("{days} days left"),
        (_, minutes) => format!("{}:{:02} left", minutes / 60, minutes % 60),
    }
}

fn amount(ui: &mut Ui, amount: f32, label: &str, note: &str) {
    ui.horizontal(|ui| {
        ui.colored_label(if amount < 0.0 { theme::FAULT } else { theme::GOOD }, format!("{amount:+.0}"));
        ui.label(label);
        ui.weak(note);
    });
}

fn character(ui: &mut Ui, sim: &Sim, catalogue: &Catalogue) {
    widgets::section(ui, "Traits");
    for &id in &sim.person.traits {
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(theme::GOLD, &catalogue[id].label);
            ui.weak(&catalogue[id].about);
        });
    }
    let word = |&(facet, low, high): &(Facet, &'static str, &'static str)| {
        let level = sim.person.personality.of(facet);
        (level.abs() > 0.15)
            .then(|| format!("{} {:.0}%", if level < 0.0 { low } else { high }, 100.0 * level.abs()))
    };
    ui.label(FACETS.iter().filter_map(word).collect::<Vec<_>>().join(", "));
}

fn work(ui: &mut Ui, sim: &Sim, world: &World) {
    let catalogue = &world.catalogue;
    widgets::section(ui, "Work and skills");
    if let Some(post) = world.town[sim.citizen].post {
        let career = &catalogue[post.career];
        ui.label(format!(
            "{}, from {:.0}:00 to {:.0}:00",
            post.title(catalogue),
            career.hours.from,
            career.hours.to
        ));
        if let Some(needed) = world.skill_for_promotion(sim) {
            let skill = career
                .skill
                .map(|skill| format!(" It takes level {needed:.0} in {}.", catalogue[skill].label));
            ui.weak(format!(
                "Good days at work have led {:.0}% of the way to a promotion.{}",
                sim.standing.points,
                skill.unwrap_or_default()
            ));
        }
    }
    let skills = sim.skills.iter().filter(|skill| *skill.1 >= 0.1);
    let skills: Vec<String> =
        skills.map(|(&skill, level)| format!("{} {level:.1}", catalogue[skill].label)).collect();
    ui.label(if skills.is_empty() { "No skills yet".to_owned() } else { skills.join(", ") });
}

fn others(ui: &mut Ui, sim: &Sim, world: &World) {
    widgets::section(ui, "What it thinks of others");
    super::town::love(&world.town[sim.citizen], &world.town).map(|words| ui.label(words));
    for other in sim.relations.keys().filter_map(|&id| world.sim(id)) {
        let tie = sim
            .ties
            .get(&other.id)
            .map_or("", |tie| if *tie == Tie::Friends { ", a friend" } else { ", an enemy" });
        bar(ui, &format!("{}{tie}", other.name()), world.liking(sim, other.id), ui.available_width());
        for memory in sim.memories.iter().filter(|memory| memory.of == other.id) {
            let weight = memory.weight(&world.catalogue, world.tick);
            if weight.abs() >= 1.0 {
                amount(ui, weight, &world.catalogue[memory.moodlet].label, "remembered");
            }
        }
    }
}
