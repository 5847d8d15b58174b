//! The behaviour tree, from left to right, with what each node reported on this tick.

use akimbo_life::think::tree::{Leaf, Test, trace};
use akimbo_life::think::{Board, Design};
use akimbo_mind::tree::{Status, Tree};
use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, Ui, pos2, vec2};

use super::{FAINT, NOW, boxed, canvas, glow, tint};
use crate::lab::Palette;
use crate::theme;
use crate::widgets::text;

/// The shares of the width at which the root, the tiers, the sequences, the conditions and the actions stand.
const COLUMNS: [[f32; 2]; 5] = [[0.0, 0.06], [0.11, 0.295], [0.345, 0.4], [0.42, 0.815], [0.835, 1.0]];

struct Drawing<'a> {
    painter: Painter,
    room: Rect,
    row: f32,
    design: &'a Design,
    palette: &'a Palette,
    statuses: Vec<Option<Status>>,
    /// The next node's number, and the next free row.
    next: (usize, f32),
}

pub(in crate::lab) fn tree(ui: &mut Ui, design: &Design, board: &Board, palette: &Palette, height: f32) {
    let (rect, painter) = canvas(ui, "Behaviour tree diagram", height);
    let mut statuses = vec![None; design.tree.nodes().len()];
    if !board.dead && board.levels.len() == design.curves.len() {
        trace(&design.tree, &design.settings, board)
            .iter()
            .for_each(|visit| statuses[visit.node] = Some(visit.status));
    }
    let room = rect.shrink(10.0).with_max_y(rect.bottom() - 26.0);
    let rows = rows(&design.tree) - GAP;
    let row = (room.height() / rows).min(32.0);
    let room = room.with_min_y(room.center().y - row * rows / 2.0);
    let mut left = rect.left_bottom() + vec2(10.0, -12.0);
    let legend = [
        ("running", NOW),
        ("succeeded", theme::GOOD),
        ("failed", theme::FAULT),
        ("? first that can", theme::WEAK),
        ("→ all in turn", theme::WEAK),
    ];
    for (words, colour) in legend {
        left.x = text(&painter, left, Align2::LEFT_CENTER, words, 11.5, colour).right() + 12.0;
    }
    Drawing { painter, room, row, design, palette, statuses, next: (0, 0.0) }.node(&design.tree, 0, None);
}

/// Rows between two tiers.
const GAP: f32 = 0.35;

/// A sequence has its children beside it, on one row.
fn rows(node: &Tree<Leaf>) -> f32 {
    match node {
        Tree::ReactiveSelector(children) if matches!(children.first(), Some(Tree::ReactiveSequence(_))) => {
            children.len() as f32
        }
        Tree::ReactiveSelector(children) => children.iter().map(|child| rows(child) + GAP).sum(),
        _ => 1.0,
    }
}

impl Drawing<'_> {
    /// `parent` is where the line to it starts.
    fn node(&mut self, node: &Tree<Leaf>, column: usize, parent: Option<Pos2>) -> Rect {
        let (status, top) = (self.statuses[self.next.0], self.next.1);
        self.next.0 += 1;
        let span = rows(node) - if column == 0 { GAP } else { 0.0 };
        let [left, right] = COLUMNS[column].map(|share| egui::lerp(self.room.x_range(), share));
        let middle = self.room.top() + self.row * (top + span / 2.0);
        let half = if column < 2 { 12.0 } else { (self.row / 2.0 - 1.5).min(12.0) };
        let rect = Rect::from_min_max(pos2(left, middle - half), pos2(right, middle + half));
        if let Some(from) = parent {
            let (to, pull) = (rect.left_center(), vec2((rect.left() - from.x) * 0.6, 0.0));
            let stroke =
                Stroke::new(if status == Some(Status::Running) { 2.6 } else { 1.2 }, colour(status, 0.55));
            let points = [from, from + pull, to - pull, to];
            let link = CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke);
            self.painter.add(link);
        }
        let mut last = rect;
        for (index, child) in node.children().enumerate() {
            if matches!(node, Tree::ReactiveSequence(_)) {
                self.next.1 = top;
                last = self.node(child, column + 1 + index, Some(last.right_center()));
            } else {
                self.node(child, column + 1, Some(rect.right_center()));
            }
        }
        self.next.1 = top + span + if column == 1 { GAP } else { 0.0 };
        self.paint(node, column, rect, status);
        rect
    }

    fn paint(&self, node: &Tree<Leaf>, column: usize, rect: Rect, status: Option<Status>) {
        let settings = &self.design.settings;
        let words = match node {
            Tree::Leaf(Leaf::If(test, need)) => settings.test_name(*test, *need),
            Tree::Leaf(Leaf::Do(task)) => settings.action(*task).to_owned(),
            Tree::ReactiveSequence(_) => "→".to_owned(),
            _ => Test::under(node)
                .filter(|_| column > 0)
                .map_or("?".to_owned(), |test| format!("? {}", test.name())),
        };
        let is_running = status == Some(Status::Running);
        let mut ink = if status.is_some() { theme::TEXT } else { theme::WEAK.gamma_multiply(0.8) };
        if let Tree::Leaf(Leaf::Do(_)) = node {
            let own = self.palette.of(&words);
            if is_running {
                glow(&self.painter, rect, 4.0, own);
                ink = Color32::BLACK;
            }
            boxed(&self.painter, rect, 4.0, tint(own, if is_running { 1.0 } else { 0.12 }), tint(own, 0.5));
        } else {
            let rounding = if matches!(node, Tree::Leaf(_)) { rect.height() / 2.0 } else { 4.0 };
            boxed(&self.painter, rect, rounding, tint(colour(status, 1.0), 0.16), colour(status, 0.6));
        }
        let size = (rect.height() * 0.72).clamp(9.5, 13.0);
        text(&self.painter, rect.center(), Align2::CENTER_CENTER, &words, size, ink);
    }
}

/// Most nodes fail on most ticks, so failure is dimmed to `strength`.
fn colour(status: Option<Status>, strength: f32) -> Color32 {
    match status {
        None => FAINT,
        Some(Status::Running) => NOW,
        Some(Status::Success) => theme::GOOD,
        Some(Status::Failure) => tint(theme::FAULT, strength),
    }
}
