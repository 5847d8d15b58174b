//! The panel that chooses the scene, and who plays each actor.

use std::path::Path;

use akimbo_core::Character;
use akimbo_core::contact::SceneActor;
use akimbo_core::formats::scene::ActorEntry;
use akimbo_core::formats::source::Source;
use akimbo_core::formats::{body, builtin, file};
use egui::{ComboBox, Label, RichText, Ui};

use super::draft::Draft;
use super::open_scene::OpenScene;
use crate::document::name_of;
use crate::{Studio, create, theme, widgets};

const RECAST: &str = "Choose a body or a character";
const EXTENSIONS: [&str; 7] = ["toml", "glb", "gltf", "vrm", "fbx", "zip", "whl"];

/// The open scene's name, which drops down to the built-in ones. Returns whether the user asks to save it.
pub(super) fn scene_picker(ui: &mut Ui, studio: &mut Studio, draft: Option<&Draft>) -> bool {
    let name = draft.map(|draft| draft.file.name()).unwrap_or_default();
    let picker = ComboBox::from_id_salt("scene").width(ui.available_width()).truncate().selected_text(name);
    let picker = picker.show_ui(ui, |ui| {
        if ui.selectable_label(false, "Open a file…").clicked() {
            crate::app::ask_to_open(studio);
        }
        ui.separator();
        for name in builtin::scene_names() {
            if ui.selectable_label(draft.is_some_and(|draft| draft.file.label == name), &name).clicked() {
                studio.document.open_clip(Source::new(name.into(), true));
            }
        }
    });
    picker.response.accessible_name("Open scene");
    draft.is_some_and(Draft::is_modified) && widgets::primary_button(ui, "Save the scene").clicked()
}

/// `recasting` keeps the actor for whom a file is being chosen.
pub(super) fn show(ui: &mut Ui, studio: &mut Studio, open: &mut OpenScene, recasting: &mut usize) {
    if let Some(fault) = &open.fault {
        let words = format!("It plays as it last could. {}", widgets::capitalised(fault.cause()));
        ui.colored_label(theme::FAULT, words);
    }
    widgets::section(ui, "Actors");
    let mut chosen =
        studio.dialogs.answer(RECAST).map(|path| (*recasting, file::whole(&path).display().to_string()));
    egui::ScrollArea::vertical().id_salt("cast").max_height(0.55 * ui.available_height()).show(ui, |ui| {
        for (index, entry) in open.draft.file.actors.iter().enumerate() {
            let is_it = |actor: &&SceneActor| actor.name == entry.name;
            let character =
                open.staging.loaded.scene.actors().iter().find(is_it).map(|it| it.body.character());
            widgets::card(ui, |ui| {
                heading(ui, studio, index, entry);
                match body_picker(ui, entry, character) {
                    Some(Choice::Named(body)) => chosen = Some((index, body)),
                    Some(Choice::File) => {
                        *recasting = index;
                        studio.dialogs.open(RECAST, &EXTENSIONS);
                    }
                    None => {}
                }
            });
        }
        let objects: Vec<&str> = open.draft.file.objects.iter().map(|object| &*object.name).collect();
        if !objects.is_empty() {
            ui.add(Label::new(RichText::new(format!("With {}", objects.join(", "))).weak()).truncate());
        }
    });
    if let Some((actor, body)) = chosen.filter(|(actor, _)| *actor < open.draft.file.actors.len()) {
        studio.messages.report(open.draft.recast(actor, &body, studio.document.access()));
    }
}

/// Its name and its clip, with the way to that clip's markup.
fn heading(ui: &mut Ui, studio: &mut Studio, index: usize, entry: &ActorEntry) {
    widgets::row_from_right(ui, 22.0, |ui| {
        let edit = ui.button("Markup").accessible_name(format!("Edit the markup of {}", entry.name));
        if edit.on_hover_text("Edit its clip's markup. The scene follows, saved or not").clicked() {
            let mut source = Source::new(entry.clip.as_str().into(), !body::is_path(&entry.clip));
            source.take = entry.take.clone();
            studio.document.open_clip(source);
            studio.go_to("Markup");
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.add(Label::new(RichText::new(&entry.name).color(theme::actor(index))).truncate());
            ui.add(Label::new(RichText::new(name_of(entry.clip.as_ref())).weak()).truncate());
        });
    });
}

enum Choice {
    /// A body or a character.
    Named(String),
    File,
}

fn body_picker(ui: &mut Ui, entry: &ActorEntry, character: Option<&Character>) -> Option<Choice> {
    let short =
        |given: &str| if body::is_path(given) { file::stem(Path::new(given)) } else { given.to_owned() };
    let shown = format!("{}, {}", short(&entry.body), short(&entry.character));
    let picker = ComboBox::from_id_salt(("body", &entry.name)).width(ui.available_width()).truncate();
    let picker = picker.selected_text(shown).show_ui(ui, |ui| {
        let mut choice = None;
        for preset in character.iter().flat_map(|character| character.preset_names()) {
            if ui.selectable_label(entry.body == preset, preset).clicked() {
                choice = Some(Choice::Named(preset.to_owned()));
            }
        }
        if ui.selectable_label(false, "A random Sim").clicked() {
            choice = Some(Choice::Named(format!("random:{}", create::fresh_seed())));
        }
        ui.separator();
        for name in builtin::character_names().into_iter().filter(|name| *name != entry.character) {
            if ui.selectable_label(false, format!("The built-in {name}")).clicked() {
                choice = Some(Choice::Named(name));
            }
        }
        ui.selectable_label(false, "A body or character file…").clicked().then_some(Choice::File).or(choice)
    });
    picker.response.accessible_name(format!("Body of {}", entry.name));
    picker.inner.flatten()
}
