//! A plan: its steps with their costs, the goal that they lead to, and what the search passed over.

use akimbo_life::think::goap::Course;
use egui::{Align2, Color32, Rect, Stroke, Ui, pos2, vec2};

use super::{FAINT, NOW, boxed, canvas, glow, tint};
use crate::theme;
use crate::widgets::{Icon, text};

const PASSED: f32 = 17.0;

pub(in crate::lab) fn plan<D>(
    ui: &mut Ui,
    course: Option<&Course<D>>,
    goal: &str,
    colour: Color32,
    height: f32,
) {
    let (rect, painter) = canvas(ui, "Plan diagram", height);
    let Some(course) = course else {
        text(&painter, rect.center(), Align2::CENTER_CENTER, goal, 14.0, theme::WEAK);
        return;
    };
    let room = rect.shrink(12.0);
    let passed = course.passed_over.len().div_ceil(2).min(4);
    let foot = if passed == 0 { 0.0 } else { 22.0 + PASSED * passed as f32 };
    let row = ((room.height() - foot - 20.0) / (course.steps.len() + 1) as f32).min(44.0);
    let card = |index: usize| {
        let middle = room.top() + 20.0 + row * (index as f32 + 0.5);
        let half = (row / 2.0 - 2.5).min(16.0);
        Rect::from_min_max(pos2(room.left() + 30.0, middle - half), pos2(room.right(), middle + half))
    };
    let bead = |index: usize| pos2(room.left() + 10.0, card(index).center().y);
    let searched = format!("A* examined {} states", course.examined);
    text(&painter, room.left_top(), Align2::LEFT_TOP, &searched, 12.0, theme::WEAK);
    text(&painter, room.right_top() - vec2(10.0, 0.0), Align2::RIGHT_TOP, "cost", 12.0, theme::WEAK);

    let dearest = course.steps.iter().map(|step| step.action.cost).max().unwrap_or(1).max(1) as f32;
    for (index, step) in course.steps.iter().enumerate() {
        let (card, is_done, is_now) = (card(index), index < course.done, index == course.done);
        let (tone, line) = match (is_done, is_now) {
            (true, _) => (theme::GOOD, theme::GOOD),
            (_, true) => (NOW, FAINT),
            _ => (FAINT, FAINT),
        };
        painter.line_segment([bead(index), bead(index + 1)], (2.0, line));
        if is_now {
            glow(&painter, card, 5.0, NOW.gamma_multiply(0.6));
        }
        boxed(&painter, card, 5.0, tint(tone, 0.15), tint(tone, if is_done { 0.4 } else { 1.0 }));
        let fill = if is_done || is_now { tone } else { theme::DEEP };
        painter.circle(bead(index), 9.0, fill, Stroke::new(1.5, tone));
        if is_done {
            Icon::Tick.paint(&painter, bead(index), Color32::BLACK);
        } else {
            let ink = if is_now { Color32::BLACK } else { theme::WEAK };
            text(&painter, bead(index), Align2::CENTER_CENTER, index + 1, 11.5, ink);
        }
        let ink = if is_done { theme::WEAK } else { theme::TEXT };
        let end = card.right_center() - vec2(46.0, 0.0);
        let length = 2.0 + 70.0 * step.action.cost as f32 / dearest;
        let bar = Rect::from_min_max(end - vec2(length, 3.0), end + vec2(0.0, 3.0));
        painter.rect_filled(bar, 3.0, tint(theme::WEAK, 0.5));
        text(&painter, card.left_center() + vec2(10.0, 0.0), Align2::LEFT_CENTER, &step.label, 13.5, ink);
        text(&painter, end + vec2(36.0, 0.0), Align2::RIGHT_CENTER, step.action.cost, 13.5, ink);
    }
    let (last, end) = (course.steps.len(), card(course.steps.len()));
    painter.circle(bead(last), 8.0, theme::DEEP, (2.0, colour));
    painter.circle_filled(bead(last), 4.0, colour);
    boxed(&painter, end, end.height() / 2.0, tint(colour, 0.28), colour);
    text(&painter, end.left_center() + vec2(12.0, 0.0), Align2::LEFT_CENTER, goal, 13.5, Color32::WHITE);
    let total = format!("in all {}", course.cost());
    text(&painter, end.right_center() - vec2(10.0, 0.0), Align2::RIGHT_CENTER, &total, 13.5, Color32::WHITE);

    let top = room.bottom() - foot + 8.0;
    for (index, (label, cost)) in course.passed_over.iter().take(2 * passed).enumerate() {
        if index == 0 {
            text(&painter, pos2(room.left(), top), Align2::LEFT_TOP, "PASSED OVER", 10.5, theme::WEAK);
        }
        let half = room.width() / 2.0;
        let at = pos2(room.left() + half * (index % 2) as f32, top + PASSED * (1 + index / 2) as f32);
        text(&painter, at, Align2::LEFT_TOP, label, 12.0, theme::WEAK);
        text(&painter, at + vec2(half - 12.0, 0.0), Align2::RIGHT_TOP, cost, 12.0, theme::WEAK);
    }
}
