//! The questions that more than one kind of work has to ask.

use std::path::PathBuf;
use std::time::Duration;

use egui::{Context, Key, Ui};

use crate::theme;
use crate::widgets::{answers, dialog, primary_button};

pub(crate) const WIDTH: f32 = 460.0;

pub(crate) enum Recovery {
    Recover,
    Decline { is_for_good: bool },
}

pub(crate) fn list(ui: &mut Ui, items: &[String]) {
    theme::card().show(ui, |ui| {
        egui::ScrollArea::vertical().max_height(160.0).auto_shrink([false, true]).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            items.iter().for_each(|item| drop(ui.label(item)));
        });
    });
}

/// Whether the file of this `name`, which is a `kind` of file, may read these places; `None` until the user has said.
pub(crate) fn may_read(ctx: &Context, kind: &str, name: &str, places: &[PathBuf]) -> Option<bool> {
    let places: Vec<String> = places.iter().map(|place| place.display().to_string()).collect();
    let (answer, is_dismissed) = dialog(ctx, &format!("Read outside the {kind}'s folder?"), WIDTH, |ui| {
        ui.label(format!("{name} needs these. Allow it only if you trust the file."));
        list(ui, &places);
        answers(ui, |ui| {
            let is_allowed = primary_button(ui, "Allow").clicked();
            (ui.button("Cancel").clicked() || is_allowed).then_some(is_allowed)
        })
    });
    answer.or(is_dismissed.then_some(false))
}

/// Offers the `items` that were kept `age` ago, while the user was at an `activity` such as "played".
pub(crate) fn recover(ctx: &Context, activity: &str, items: &[String], age: Duration) -> Option<Recovery> {
    let when = match age.as_secs() / 60 {
        0..2 => "a moment".to_owned(),
        minutes @ 2..120 => format!("{minutes} minutes"),
        minutes @ 120..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    };
    let (answer, is_dismissed) = dialog(ctx, "Recover unsaved work?", WIDTH, |ui| {
        ui.label(format!("Akimbo stopped while you {activity}. It kept this, as it was {when} ago:"));
        list(ui, items);
        answers(ui, |ui| {
            let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
            let choices = [
                (primary_button(ui, "Recover").clicked() || is_entered, Recovery::Recover),
                (ui.button("Ask next time").clicked(), Recovery::Decline { is_for_good: false }),
                (ui.button("Discard").clicked(), Recovery::Decline { is_for_good: true }),
            ];
            choices.into_iter().rev().find_map(|(is_chosen, answer)| is_chosen.then_some(answer))
        })
    });
    answer.or(is_dismissed.then_some(Recovery::Decline { is_for_good: false }))
}
