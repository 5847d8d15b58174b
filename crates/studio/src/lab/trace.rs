//! Why one of the four brains did what it did on this tick, drawn and in words.

use akimbo_life::think::{Design, Kind, Memory, Settings};
use egui::{Align2, RichText, Sense, Ui, vec2};

use super::Palette;
use super::diagram::{self, Graph, NOW};
use super::needs::paint_bar;
use crate::theme;
use crate::widgets::{section, text};

/// Room for four lines, so that the picture does not jump as the words change.
const WORDS: f32 = 68.0;

pub(super) fn words(ui: &mut Ui, words: &str) {
    theme::card().show(ui, |ui| {
        ui.set_min_size(vec2(ui.available_width(), WORDS - 16.0));
        ui.label(RichText::new(words).size(13.5));
    });
}

pub(super) fn show<D: Clone>(ui: &mut Ui, design: &Design, memory: &Memory<D>, palette: &Palette) {
    let settings = &design.settings;
    words(ui, &memory.explain(design));
    let height = ui.available_height().clamp(260.0, 620.0);
    match settings.kind {
        Kind::Fsm => {
            let name = |state: &_| settings.state_name(*state).to_owned();
            let trail = memory.fired.iter().map(|(arrow, from)| (*arrow, from));
            let condition = |cue: &_| settings.cue_name(*cue);
            let graph = Graph::new(&design.machine, &memory.cursor.state, trail, palette, name, condition);
            let list = 32.0 + 18.0 * (1 + 2 * settings.needs.len()) as f32;
            graph.show(ui, "State machine diagram", (height - list).max(230.0));
            graph.list_exits(ui, "Ways out, in the order they are tried");
        }
        Kind::Tree => diagram::tree(ui, design, &memory.board, palette, height),
        Kind::Utility => diagram::curves(ui, design, &memory.board, memory.task, palette, height),
        Kind::Goap => {
            let goal =
                |need: usize| format!("Goal: {} under {:.0}", settings.needs[need].name, settings.stop(need));
            let goal = memory.task.map_or("No goal, so no plan".to_owned(), goal);
            goals(ui, settings, memory, palette);
            let height = ui.available_height().clamp(200.0, 420.0);
            let colour = palette.of(settings.action(memory.task));
            diagram::plan(ui, memory.course.as_ref(), &goal, colour, height);
        }
    }
}

/// GOAP's goals, the highest need first, and how each stands.
fn goals<D>(ui: &mut Ui, settings: &Settings, memory: &Memory<D>, palette: &Palette) {
    section(ui, "Goals, the highest need first");
    let board = &memory.board;
    let mut needs: Vec<usize> = (0..settings.needs.len().min(board.levels.len())).collect();
    needs.sort_by(|&a, &b| board.levels[b].total_cmp(&board.levels[a]));
    for need in needs {
        let (drive, is_chosen) = (&settings.needs[need], memory.task == Some(need));
        let (standing, colour) = match is_chosen {
            true if memory.alarm => ("planned for: urgent", NOW),
            true => ("planned for", NOW),
            false if !board.able[need] => ("no plan found", theme::FAULT),
            false if board.is_pressing(settings, need) => ("waits its turn", theme::TEXT),
            false => ("does not press", theme::WEAK),
        };
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 15.0), Sense::hover());
        let (goal, at) = (format!("{} under {:.0}", drive.name, settings.stop(need)), rect.left_center());
        text(ui.painter(), at, Align2::LEFT_CENTER, &goal, 13.0, colour);
        let bar = egui::Rect::from_min_size(at + vec2(122.0, -4.0), vec2(rect.width() - 250.0, 8.0));
        paint_bar(ui.painter(), bar, board.levels[need], palette.of(&drive.action));
        text(ui.painter(), rect.right_center(), Align2::RIGHT_CENTER, standing, 12.5, colour);
    }
    ui.add_space(2.0);
}
