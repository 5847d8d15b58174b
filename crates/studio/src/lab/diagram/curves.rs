//! Utility: each need's curve with a dot where the need stands, and the scores in order.

use akimbo_life::think::utility::{Score, scores};
use akimbo_life::think::{Board, Design, Task};
use egui::{Align2, Color32, Rect, Shape, Stroke, Ui, pos2, vec2};

use super::{FAINT, NOW, canvas, tint};
use crate::lab::Palette;
use crate::theme;
use crate::widgets::text;

const ROW: f32 = 21.0;

/// `chosen` is the best score's task, unless an urgent need overrules it.
pub(in crate::lab) fn curves(
    ui: &mut Ui,
    design: &Design,
    board: &Board,
    chosen: Task,
    palette: &Palette,
    height: f32,
) {
    let (rect, painter) = canvas(ui, "Utility curves", height);
    let settings = &design.settings;
    let scores = if board.levels.len() == design.curves.len() { scores(design, board) } else { Vec::new() };
    let top = settings.needs.iter().map(|need| need.height).fold(settings.wander.max(50.0), f32::max) * 1.08;
    let list = rect.bottom() - 8.0 - ROW * (design.curves.len() + 1) as f32;
    let plot = Rect::from_min_max(rect.min + vec2(34.0, 24.0), pos2(rect.right() - 16.0, list - 26.0));
    let at = |level: f32, score: f32| plot.lerp_inside(vec2(level / 100.0, 1.0 - (score / top).min(1.0)));

    for share in [0.0, 25.0, 50.0, 75.0, 100.0_f32] {
        let (x, score) = (at(share, 0.0).x, (share / 108.0 * top).round());
        painter.vline(x, plot.y_range(), (1.0, tint(FAINT, 0.45)));
        painter.hline(plot.x_range(), at(0.0, score).y, (1.0, tint(FAINT, 0.45)));
        let level = if share == 100.0 { "need 100".to_owned() } else { format!("{share}") };
        let anchor = if share == 100.0 { Align2::RIGHT_TOP } else { Align2::CENTER_TOP };
        text(&painter, pos2(x, plot.bottom() + 4.0), anchor, &level, 11.0, theme::WEAK);
        let beside = at(0.0, score) - vec2(6.0, 0.0);
        text(&painter, beside, Align2::RIGHT_CENTER, score, 11.0, theme::WEAK);
    }
    text(&painter, rect.min + vec2(9.0, 7.0), Align2::LEFT_TOP, "score", 11.0, theme::WEAK);
    let bar = [0.0, 100.0].map(|level| at(level, settings.wander));
    painter.extend(Shape::dashed_line(&bar, Stroke::new(1.3, theme::WEAK), 5.0, 4.0));
    text(&painter, bar[0] + vec2(6.0, -3.0), Align2::LEFT_BOTTOM, "Wander", 12.0, theme::WEAK);

    for (need, curve) in design.curves.iter().enumerate() {
        let points = (0..=50u8).map(|step| 2.0 * f32::from(step)).map(|level| at(level, curve.at(level)));
        let width = if chosen == Some(need) { 3.0 } else { 1.6 };
        painter.line(points.collect(), Stroke::new(width, palette.of(settings.action(Some(need)))));
    }
    for &Score { task, curve, inertia } in scores.iter().rev() {
        let Some(need) = task else { continue };
        let (dot, colour) = (at(board.levels[need], curve), palette.of(settings.action(task)));
        painter.vline(dot.x, dot.y..=plot.bottom(), (1.0, tint(colour, 0.45)));
        if inertia > 0.0 {
            let lifted = at(board.levels[need], curve + inertia);
            painter.line_segment([dot, lifted], (3.0, NOW));
            painter.circle(lifted, 4.0, NOW, (1.5, theme::DEEP));
            text(&painter, lifted - vec2(0.0, 7.0), Align2::CENTER_BOTTOM, "inertia", 11.5, NOW);
        }
        painter.circle(dot, if chosen == task { 7.0 } else { 5.5 }, colour, (2.0, theme::DEEP));
    }

    let most = scores.first().map_or(top, |best| top.max(best.curve + best.inertia));
    for (rank, score) in scores.iter().enumerate() {
        let (name, y) = (settings.action(score.task), list + ROW * (rank as f32 + 0.5));
        let (left, width) = (rect.left() + 84.0, rect.width() - 84.0 - 72.0);
        let x = |score: f32| left + width * score / most;
        let span = |from: f32, to: f32| Rect::from_x_y_ranges(x(from)..=x(to), y - 6.0..=y + 6.0);
        let is_chosen = chosen == score.task;
        let ink = if is_chosen { Color32::WHITE } else { theme::WEAK };
        let pointer = if is_chosen { "►" } else { "" };
        text(&painter, pos2(rect.left() + 9.0, y), Align2::LEFT_CENTER, pointer, 11.0, NOW);
        text(&painter, pos2(rect.left() + 22.0, y), Align2::LEFT_CENTER, name, 13.0, ink);
        painter.rect_filled(span(0.0, most), 3.0, tint(FAINT, 0.35));
        let fill = tint(palette.of(name), if is_chosen { 1.0 } else { 0.6 });
        painter.rect_filled(span(0.0, score.curve), 3.0, fill);
        let mut figure = format!("{:.0}", score.curve);
        if score.inertia > 0.0 {
            let bonus = span(score.curve, score.curve + score.inertia);
            painter.rect_filled(bonus.shrink2(vec2(0.5, 2.5)), 2.0, NOW);
            figure += &format!(" + {:.0}", score.inertia);
        }
        text(&painter, pos2(left + width + 8.0, y), Align2::LEFT_CENTER, &figure, 13.0, ink);
    }
}
