//! All of a set-up but its roles: size and axes, garments, textures, sliders, and the body of the clips.

use akimbo_core::formats::file;
use akimbo_core::formats::sidecar::{Axis, HEIGHTS, Setup, SliderTable, garment_name};
use egui::{DragValue, TextEdit, Ui};

use super::draft::Draft;
use super::trial::{ModelContents, Trial};
use crate::dialogs::Dialogs;
use crate::widgets::{self, Icon, icon_button, note, picker};

/// Points.
const PICKER_WIDTH: f32 = 124.0;

pub(super) fn show(
    ui: &mut Ui,
    draft: &mut Draft,
    contents: &ModelContents,
    trial: &Trial,
    dialogs: &mut Dialogs,
) {
    widgets::section(ui, "Size and axes");
    stance(ui, &mut draft.setup, trial);
    widgets::section(ui, "Clips were made on");
    made_on(ui, &mut draft.setup, trial);
    widgets::section(ui, "Meshes");
    contents.meshes.iter().for_each(|name| mesh(ui, &mut draft.setup, name));
    widgets::section(ui, "Textures");
    contents.materials.iter().for_each(|name| texture(ui, draft, name, dialogs));
    widgets::section(ui, "Morph targets that are sliders");
    sliders(ui, &mut draft.setup, &contents.morphs);
}

/// A name on the left, cut short if it must be, and controls from the right.
fn row<R>(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui) -> R) {
    egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(name), controls);
}

fn stance(ui: &mut Ui, setup: &mut Setup, trial: &Trial) {
    row(ui, "Height", |ui| {
        let mut height = setup.height.unwrap_or_else(|| trial.height());
        let field = DragValue::new(&mut height).range(HEIGHTS).clamp_existing_to_range(false).speed(0.005);
        if ui.add(field.fixed_decimals(2).suffix(" m")).accessible_name("Height in metres").changed() {
            setup.height = Some((height * 100.0).round() / 100.0);
        }
        if setup.height.is_some() && icon_button(ui, Icon::Close, "Guess the height again", false).clicked() {
            setup.height = None;
        }
    });
    for (label, name, axis) in
        [("Up", "Up axis", &mut setup.up), ("Forward", "Forward axis", &mut setup.forward)]
    {
        let axes = [None].into_iter().chain(Axis::all().map(Some));
        let text = |axis: &Option<Axis>| axis.map_or("Guess", |axis| axis.name());
        row(ui, label, |ui| picker(ui, name, PICKER_WIDTH, axis, axes, text));
    }
}

fn made_on(ui: &mut Ui, setup: &mut Setup, trial: &Trial) {
    let written = setup.clips_made_on.clone();
    let mut names: Vec<&str> = trial.body.character().preset_names().collect();
    names.extend(written.as_deref().filter(|written| !names.contains(written)));
    let bodies = names.into_iter().map(|name| (name != "neutral").then(|| name.to_owned()));
    let label = |name: &Option<String>| name.as_deref().unwrap_or("neutral").to_owned();
    row(ui, "Body", |ui| {
        picker(ui, "Body of the clips", PICKER_WIDTH, &mut setup.clips_made_on, bodies, label)
    });
    note(ui, "Every other body is corrected from this one.");
}

#[derive(Clone, Copy, PartialEq)]
enum MeshKind {
    Body,
    Garment,
    /// A garment that a body wears only if it says so.
    Optional,
}

fn mesh(ui: &mut Ui, setup: &mut Setup, name: &String) {
    let is_it = |other: &String| garment_name(other).eq_ignore_ascii_case(&garment_name(name));
    let mut worn = setup.always_worn.clone().unwrap_or_else(|| setup.garments.clone());
    let was = match (setup.garments.iter().any(is_it), worn.iter().any(is_it)) {
        (false, _) => MeshKind::Body,
        (true, true) => MeshKind::Garment,
        (true, false) => MeshKind::Optional,
    };
    let mut kind = was;
    let kinds = [MeshKind::Body, MeshKind::Garment, MeshKind::Optional];
    let label = |kind: &MeshKind| ["Body", "Garment", "Optional garment"][*kind as usize];
    row(ui, name, |ui| picker(ui, &format!("Kind of {name}"), PICKER_WIDTH, &mut kind, kinds, label));
    if kind != was {
        setup.garments.retain(|other| kind != MeshKind::Body || !is_it(other));
        setup.garments.extend((was == MeshKind::Body).then(|| name.clone()));
        worn.retain(|other| !is_it(other));
        worn.extend((kind == MeshKind::Garment).then(|| name.clone()));
        let is_usual =
            worn.len() == setup.garments.len() && worn.iter().all(|one| setup.garments.contains(one));
        setup.always_worn = (!is_usual).then_some(worn);
    }
}

fn texture(ui: &mut Ui, draft: &mut Draft, material: &str, dialogs: &mut Dialogs) {
    let title = format!("Choose an image for {material}");
    if let Some(image) = dialogs.answer(&title) {
        draft.setup.textures.insert(material.to_owned(), file::seen_from(&draft.path, &image));
    }
    let textures = &mut draft.setup.textures;
    row(ui, material, |ui| {
        let image = textures.get(material).map(|path| path.rsplit('/').next().unwrap_or(path).to_owned());
        if ui.button(image.as_deref().unwrap_or("The model's own…")).accessible_name(&title).clicked() {
            dialogs.open(&title, &["png", "jpg", "jpeg", "webp"]);
        }
        if image.is_some()
            && icon_button(ui, Icon::Close, &format!("Give {material} its own image"), false).clicked()
        {
            textures.remove(material);
        }
    });
}

fn sliders(ui: &mut Ui, setup: &mut Setup, morphs: &[String]) {
    if morphs.is_empty() {
        note(ui, "The model has none. Its body sliders are generated.");
        return;
    }
    let mut is_all = setup.sliders.is_none();
    if widgets::segmented(ui, &mut is_all, &[(true, "All of them"), (false, "Only these")]) {
        setup.sliders = (!is_all).then(Vec::new);
    }
    let Some(sliders) = &mut setup.sliders else { return };
    for morph in morphs {
        let index = sliders.iter().position(|slider| slider.morph() == morph);
        ui.horizontal(|ui| match (ui.checkbox(&mut index.is_some(), morph).changed(), index) {
            (true, Some(index)) => drop(sliders.remove(index)),
            (true, None) => sliders.push(SliderTable { name: morph.clone(), ..SliderTable::default() }),
            (false, Some(index)) => {
                let slider = &mut sliders[index];
                let field = TextEdit::singleline(&mut slider.name).desired_width(ui.available_width());
                if ui.add(field).accessible_name(format!("Slider of {morph}")).changed() {
                    slider.morph = (slider.name != *morph).then(|| morph.clone());
                }
            }
            (false, None) => {}
        });
    }
}
