//! The questions that more than one kind of work has to ask.

use std::path::PathBuf;

use egui::{Context, Key, Ui};

use crate::journal::{Journal, Orphan, Recoverable};
use crate::theme;
use crate::widgets::{answers, dialog, primary_button};

pub(crate) const WIDTH: f32 = 460.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Answer {
    Save,
    Discard,
    Cancel,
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

/// Asks what to do with the work that `describe` shows, which is about to be lost; `None` until the user has said.
pub(crate) fn save_first(ctx: &Context, title: &str, describe: impl FnOnce(&mut Ui)) -> Option<Answer> {
    let (answer, is_dismissed) = dialog(ctx, title, WIDTH, |ui| {
        describe(ui);
        answers(ui, |ui| {
            let save = primary_button(ui, "Save").clicked().then_some(Answer::Save);
            let cancel = ui.button("Cancel").clicked().then_some(Answer::Cancel);
            ui.button("Don't save").clicked().then_some(Answer::Discard).or(cancel).or(save)
        })
    });
    answer.or(is_dismissed.then_some(Answer::Cancel))
}

/// Offers the newest work that a crash has left in a journal, if any, and gives it once the user takes it.
pub(crate) fn recover<R: Recoverable>(ctx: &Context, journal: &mut Journal<R>) -> Option<R> {
    let Orphan { record, age, .. } = journal.offer()?;
    let (activity, items) = record.describe();
    let when = match age.as_secs() / 60 {
        0..2 => "a moment".to_owned(),
        minutes @ 2..120 => format!("{minutes} minutes"),
        minutes @ 120..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    };
    let ([is_taken, is_put_off, is_discarded], is_dismissed) =
        dialog(ctx, "Recover unsaved work?", WIDTH, |ui| {
            ui.label(format!("Akimbo stopped while you {activity}. It kept this, as it was {when} ago:"));
            list(ui, items);
            answers(ui, |ui| {
                let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
                let is_taken = primary_button(ui, "Recover").clicked() || is_entered;
                [is_taken, ui.button("Ask next time").clicked(), ui.button("Discard").clicked()]
            })
        });
    // Enter also presses the button that has the focus, which then wins.
    if is_put_off || is_discarded || is_dismissed {
        journal.decline(is_discarded);
        return None;
    }
    is_taken.then(|| journal.adopt())?
}
