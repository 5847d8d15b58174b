//! The document's commands, and the questions that keep work from being lost.

use std::path::Path;
use std::time::Duration;

use akimbo_core::formats::project;
use egui::{Context, Key, Ui};

use super::open::{Pending, name_of};
use super::part::Part;
use super::request::Request;
use super::{Document, Notice, watch};
use crate::dialogs::questions::{self, Answer, WIDTH, list};
use crate::menus::{command, command_shift};
use crate::widgets::{Icon, answers, capitalised, dialog, icon_button};
use crate::{Menu, Menus, Studio, theme};

const SAVE_PROJECT: &str = "Save the project";

pub(crate) fn menus(menus: &mut Menus, studio: &mut Studio) {
    let document = &mut studio.document;
    if menus.item(Menu::File, "New project", command(Key::N), true) {
        document.new_project();
    }
    if menus.item(Menu::File, "Save", command(Key::S), true) {
        document.save();
    }
    document.wants_project_path |= menus.item(Menu::File, "Save project as…", command_shift(Key::S), true);
    menus.gap(Menu::File);

    let label = |verb: &str, step: Option<&str>| {
        (step.map_or(verb.to_owned(), |step| format!("{verb} {}", lower_first(step))), step.is_some())
    };
    let ((undo, can_undo), (redo, can_redo)) =
        (label("Undo", document.undo_label()), label("Redo", document.redo_label()));
    if menus.item(Menu::Edit, &undo, command(Key::Z), can_undo) {
        document.undo();
        studio.messages.tell(undo);
    }
    if menus.item(Menu::Edit, &redo, command_shift(Key::Z), can_redo)
        || can_redo && menus.pressed(command(Key::Y))
    {
        document.redo();
        studio.messages.tell(redo);
    }
    menus.gap(Menu::Edit);
}

fn lower_first(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// Once a frame, after the workspace has made its edits.
pub(crate) fn update(ui: &mut Ui, studio: &mut Studio) {
    let (ctx, Studio { document, dialogs, messages, .. }) = (ui.ctx(), studio);
    let revision = document.revision();
    // A number that is being typed is one edit too.
    document.tick(ctx.input(|input| input.pointer.any_down()), ctx.text_edit_focused());
    if let Some(path) = dialogs.answer(SAVE_PROJECT) {
        document.save_as(&path);
    }
    if let Some((part, _)) = document.conflict() {
        ask_which_version(ctx, document, part);
    } else if std::mem::take(&mut document.wants_project_path) {
        let beside_clip = document.source().file().and_then(Path::parent).unwrap_or(Path::new(""));
        let untitled = beside_clip.join(format!("untitled{}", project::SUFFIX));
        dialogs.save(SAVE_PROJECT, document.project_path().unwrap_or(&untitled));
    } else if let Some(Pending::Allow(project, places)) = &document.pending {
        match questions::may_read(ctx, "project", &name_of(project), places) {
            Some(true) => document.proceed(),
            Some(false) => document.pending = None,
            None => {}
        }
    } else if document.pending.is_some() && !dialogs.is_busy() {
        ask_to_save(ctx, document);
    } else if let Some(record) =
        document.journal.as_mut().and_then(|journal| questions::recover(ctx, journal))
    {
        document.request(Request::Recover(record.into()));
    }
    for notice in document.take_notices() {
        match notice {
            Notice::Info(text) => messages.tell(text),
            Notice::Warning(text) => messages.warn(text),
            Notice::Error(error) => messages.fail(&error),
        }
    }
    if document.revision() != revision || document.wants_project_path || document.scene.is_some() {
        ctx.request_repaint();
    }
    let wait = if document.busy().is_some() { Duration::from_millis(30) } else { watch::INTERVAL };
    ctx.request_repaint_after(wait);
}

/// What is being read, with a way to stop it, for a row that runs from right to left.
pub(crate) fn progress(ui: &mut Ui, document: &mut Document) {
    if let Some(label) = document.busy().map(str::to_owned) {
        if icon_button(ui, Icon::Close, &format!("Cancel: {label}"), false).clicked() {
            document.cancel_loading();
        }
        ui.spinner();
        ui.weak(label);
    }
}

fn ask_to_save(ctx: &Context, document: &mut Document) {
    let is_closing = matches!(document.pending, Some(Pending::Close));
    let title = if is_closing { "Save before closing?" } else { "Save before opening?" };
    let unsaved: Vec<String> = document.at_stake().into_iter().map(|part| document.describe(part)).collect();
    let describe = |ui: &mut Ui| {
        ui.label("These have edits that are not saved:");
        list(ui, &unsaved);
    };
    match questions::save_first(ctx, title, describe) {
        Some(Answer::Save) => document.save(),
        Some(Answer::Discard) => document.proceed(),
        Some(Answer::Cancel) => document.pending = None,
        None => {}
    }
}

fn ask_which_version(ctx: &Context, document: &mut Document, part: Part) {
    let name = document.work.path(part).map(name_of).unwrap_or_default();
    let fault = document.conflict().and_then(|(_, conflict)| conflict.theirs.clone().err());
    let (is_deferred, is_dismissed) = dialog(ctx, "Changed both here and outside", WIDTH, |ui| {
        ui.label(format!("Another program has changed {name}, and you have unsaved edits to it."));
        if let Some(fault) = &fault {
            ui.colored_label(theme::FAULT, capitalised(fault.cause()));
        }
        ui.weak("If you keep yours, theirs is copied to a .bak file beside it. If you take theirs, Undo brings yours back.");
        answers(ui, |ui| {
            if ui.button("Keep mine").clicked() {
                document.keep_mine(part);
            }
            if fault.is_none() && ui.button("Take theirs").clicked() {
                document.take_theirs(part);
            }
            ui.button("Decide later").clicked()
        })
    });
    if is_deferred || is_dismissed {
        document.defer(part);
    } else if document.conflict().is_none() && std::mem::take(&mut document.is_saving) {
        document.save();
    }
}
