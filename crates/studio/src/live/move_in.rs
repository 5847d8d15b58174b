//! The dialog that moves one of Create's bodies into the house.

use std::path::Path;

use akimbo_core::Result;
use akimbo_core::formats::body;
use akimbo_life::Command;
use akimbo_life::catalogue::{CareerId, Catalogue, TraitId};
use akimbo_life::content::look::Cast;
use akimbo_life::person::{Age, Gender, Look, Person, Personality, TRAITS};
use egui::accesskit::Role;
use egui::{ScrollArea, Ui};

use super::game::Game;
use super::household::FACETS;
use super::thumbnails::Thumbnails;
use crate::Studio;
use crate::preview::body_picker;
use crate::widgets::{self, SliderBar};

/// The built-in character whose Sims are children.
const CHILD: &str = "child";

#[derive(Default)]
pub(super) struct MoveInDialog {
    /// Empty, it is the body's.
    name: String,
    gender: Gender,
    facets: [f32; FACETS.len()],
    traits: Vec<TraitId>,
    career: Option<CareerId>,
}

fn age(studio: &Studio) -> Age {
    if studio.document.character_source() == CHILD { Age::Child } else { Age::Adult }
}

impl MoveInDialog {
    /// Whether the dialog is over.
    pub fn show(
        &mut self,
        ctx: &egui::Context,
        game: &mut Game,
        thumbnails: &mut Thumbnails,
        studio: &mut Studio,
    ) -> bool {
        let (is_over, is_dismissed) = widgets::dialog(ctx, "Move a Sim in", 620.0, |ui| {
            ui.columns_const(|[left, right]| {
                self.looks(left, thumbnails, studio);
                self.nature(left, &game.world.catalogue, age(studio));
                self.choose_traits(right, &game.world.catalogue);
            });
            widgets::answers(ui, |ui| {
                if widgets::primary_button(ui, "Move in").clicked() {
                    let moved = self.move_in(game, studio);
                    return studio.messages.report(moved).is_some();
                }
                ui.button("Cancel").clicked()
            })
        });
        is_over || is_dismissed
    }

    fn looks(&mut self, ui: &mut Ui, thumbnails: &mut Thumbnails, studio: &mut Studio) {
        widgets::section(ui, "Body, from Create");
        ui.horizontal(|ui| {
            let rect = widgets::labelled_area(ui, egui::Vec2::splat(96.0), Role::Image, "Portrait");
            thumbnails.paint_newcomer(ui, rect, &studio.document.selected().body);
            ui.vertical(|ui| {
                body_picker(ui, "Body", ui.available_width(), &mut studio.document);
                widgets::search(ui, &mut self.name, "Name");
            });
        });
        let genders = [(Gender::Female, "Female"), (Gender::Male, "Male"), (Gender::Other, "Other")];
        ui.horizontal(|ui| widgets::segmented(ui, &mut self.gender, &genders));
    }

    fn nature(&mut self, ui: &mut Ui, catalogue: &Catalogue, age: Age) {
        widgets::section(ui, "Personality and work");
        for (level, (_, low, high)) in self.facets.iter_mut().zip(FACETS) {
            ui.add(SliderBar::new(&format!("{low} to {}", high.to_lowercase()), level, -1.0..=1.0, 0.0));
        }
        let label = |career: &Option<CareerId>| career.map_or("No job", |id| catalogue[id].label.as_str());
        let careers = catalogue.ids::<CareerId>().filter(|&id| catalogue[id].age == age).map(Some);
        let careers = [None].into_iter().chain(careers);
        widgets::picker(ui, "Career", ui.available_width(), &mut self.career, careers, label);
    }

    fn choose_traits(&mut self, ui: &mut Ui, catalogue: &Catalogue) {
        widgets::section(ui, &format!("Traits: {} of {TRAITS}", self.traits.len()));
        ScrollArea::vertical().max_height(300.0).min_scrolled_height(300.0).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
                for id in catalogue.ids::<TraitId>() {
                    let is_on = self.traits.contains(&id);
                    let is_free = self.traits.len() < TRAITS
                        && !self.traits.iter().any(|&own| catalogue.are_opposites(own, id));
                    let chip = egui::Button::new(&catalogue[id].label).selected(is_on);
                    let chip = ui.add_enabled(is_on || is_free, chip);
                    if chip.on_hover_text(&catalogue[id].about).clicked() {
                        self.traits.retain(|&own| own != id);
                        self.traits.extend((!is_on).then_some(id));
                    }
                }
            });
        });
    }

    fn move_in(&self, game: &mut Game, studio: &mut Studio) -> Result<()> {
        let (chosen, age) = (studio.document.selected(), age(studio));
        let mut character = studio.document.character_source().to_owned();
        // The player has chosen these files, so a save that names them need not ask.
        studio.document.access().allow(body::garment_files(chosen.body.shape()));
        if body::is_path(&character) {
            studio.document.access().allow([&character]);
            character = akimbo_life::content::look::name_of(character.as_ref());
        }
        let body = body::rewrite(None, chosen.body.shape(), Path::new(&chosen.name))?;
        let mut look = Look { character, body, ..Look::default() };
        Cast::new(studio.document.access()).fit(&mut look, age)?;
        let note = look.height_cm.map(|height| format!("To suit the house, this Sim is {height} cm tall."));
        let [neat, playful, nice, active, outgoing] = self.facets;
        let typed = self.name.trim();
        let person = Person {
            name: if typed.is_empty() { widgets::capitalised(&chosen.name) } else { typed.to_owned() },
            physique: game.stage.animator.physique(&look, age)?,
            personality: Personality { neat, playful, nice, active, outgoing },
            traits: self.traits.clone(),
            career: self.career,
            gender: self.gender,
            age,
            look,
        };
        game.world.apply(Command::MoveIn(Box::new(person)))?;
        game.chosen = game.world.residents().last().map(|sim| sim.id);
        note.into_iter().for_each(|note| studio.messages.tell(note));
        Ok(())
    }
}
