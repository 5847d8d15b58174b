//! Why one of the four brains did what it did on this tick, drawn and in words.

use egui::{RichText, Ui};

use super::Palette;
use super::diagram::{self, Graph};
use crate::life::think::{Design, Kind, Memory};
use crate::studio::theme;
use crate::studio::widgets::section;

/// Room for four lines, so that the picture does not jump as the words change.
const WORDS: f32 = 68.0;

pub(super) fn words(ui: &mut Ui, words: &str) {
    theme::card().show(ui, |ui| {
        ui.set_min_size(egui::vec2(ui.available_width(), WORDS - 16.0));
        ui.label(RichText::new(words).size(13.5));
    });
}

pub(super) fn show<D: Clone>(ui: &mut Ui, design: &Design, memory: &Memory<D>, palette: &Palette) {
    let settings = &design.settings;
    words(ui, &memory.explain(design));
    let height = ui.available_height().clamp(260.0, 620.0);
    match settings.kind {
        Kind::Fsm => {
            let look =
                |state: &_| (settings.state_name(*state).to_owned(), palette.of(settings.state_name(*state)));
            let trail = memory.fired.iter().map(|(arrow, from)| (*arrow, from));
            let graph =
                Graph::new(&design.machine, &memory.cursor.state, trail, look, |cue| settings.cue_name(*cue));
            let list = 32.0 + 18.0 * (1 + 2 * settings.needs.len()) as f32;
            graph.show(ui, "State machine diagram", (height - list).max(230.0));
            section(ui, "Ways out, in the order they are tried");
            graph.list_exits(ui);
        }
        Kind::Tree => diagram::tree(ui, design, &memory.board, palette, height),
        Kind::Utility => diagram::curves(ui, design, &memory.board, memory.task, palette, height),
        Kind::Goap => {
            let goal =
                |need: usize| format!("Goal: {} under {:.0}", settings.needs[need].name, settings.stop(need));
            let goal = memory.task.map_or("No goal, so no plan".to_owned(), goal);
            diagram::plan(
                ui,
                memory.course.as_ref(),
                &goal,
                palette.of(settings.action(memory.task)),
                height,
            );
        }
    }
}
