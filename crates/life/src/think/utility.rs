//! Utility: each action scores what its need's curve says, and wandering scores a constant.

use akimbo_mind::utility::{Chooser, Curve};

use super::{Board, Design, Drive, Task};

/// An action's part in a choice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub task: Task,
    pub curve: f32,
    pub inertia: f32,
}

pub(super) fn curve(need: &Drive) -> Curve {
    Curve::Power { from: 0.0, to: 100.0, exponent: need.exponent, height: need.height }
}

/// Best first. An action that cannot be done is left out, and so is one with nothing left to do.
pub fn scores(design: &Design, board: &Board) -> Vec<Score> {
    let settings = &design.settings;
    let of_need = |(need, curve): (usize, &Curve)| {
        if board.able[need] && board.levels[need] > 0.0 { curve.at(board.levels[need]) } else { f32::NAN }
    };
    let scores: Vec<f32> = design.curves.iter().enumerate().map(of_need).chain([settings.wander]).collect();
    let inertia = if settings.brake { settings.inertia } else { 0.0 };
    let ranking = Chooser::best().with_inertia(inertia).rank(&scores, board.task);
    let score = |option: usize| Score {
        task: (option < design.curves.len()).then_some(option),
        curve: scores[option],
        inertia: if board.task == Some(option) { inertia } else { 0.0 },
    };
    ranking.iter().map(|ranked| score(ranked.option)).collect()
}

pub(super) fn decide(design: &Design, board: &Board) -> Task {
    board.urgent(&design.settings).or_else(|| scores(design, board).first()?.task)
}
