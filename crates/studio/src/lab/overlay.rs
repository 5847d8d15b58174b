//! What is written over a view: thoughts, names and counts.

use akimbo_life::lab::Counts;
use akimbo_life::think::{Design, Memory, Settings};
use egui::accesskit::Role;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, WidgetInfo, vec2};

use super::needs::paint_bar;
use super::view::SceneFrame;
use crate::theme;
use crate::widgets::text;

const PAPER: Color32 = Color32::from_rgb(252, 251, 247);

/// A thought over a head. It stays within the view.
pub(super) fn bubble(painter: &Painter, head: Pos2, words: &str, colour: Color32) {
    let galley = painter.layout_no_wrap(words.to_owned(), FontId::proportional(13.5), theme::DEEP);
    let (size, room) = (galley.size() + vec2(34.0, 10.0), painter.clip_rect().shrink(4.0));
    let corner = head - vec2(size.x / 2.0 - 12.0, size.y + 15.0);
    let plate = Rect::from_min_size(corner.min(room.max - size).max(room.min), size);
    painter.rect_filled(plate.translate(vec2(0.0, 2.0)).expand(1.0), 14.0, Color32::from_black_alpha(55));
    painter.circle_filled(head + vec2(2.0, -3.0), 2.2, PAPER);
    painter.circle_filled(head + vec2(6.0, -9.5), 3.6, PAPER);
    painter.rect_filled(plate, 13.0, PAPER);
    painter.circle_filled(plate.left_center() + vec2(13.0, 0.0), 5.5, colour);
    painter.galley(plate.min + vec2(24.0, 5.0), galley, theme::DEEP);
}

/// What one of the four brains has in mind, over the head of the figure `id`.
pub(super) fn thought<D: Clone>(frame: &SceneFrame, id: u32, design: &Design, memory: &Memory<D>) {
    let colour = frame.lab.palette.of(design.settings.action(memory.task));
    frame.head(id).inspect(|&head| bubble(&frame.pane.painter, head, &memory.bubble(design), colour));
}

/// How a brain is faring, along the foot of its view. Among four, its name and its needs are shown too.
pub(super) fn scoreboard(
    frame: &SceneFrame,
    settings: &Settings,
    levels: &[f32],
    counts: Counts,
    is_deadly: bool,
) {
    let (painter, rect) = (&frame.pane.painter, frame.pane.rect);
    let foot = rect.with_min_y(rect.bottom() - 26.0);
    painter.rect_filled(foot, 0.0, theme::PLATE);
    let figures = [
        (counts.deaths, "death", ""),
        (counts.accidents, "accident", ""),
        (counts.distress, "tick", " in distress"),
        (counts.back_and_forths, "back-and-forth", ""),
    ];
    let (mut at, mut spoken) = (foot.left_center() + vec2(10.0, 0.0), Vec::new());
    for (count, one, rest) in figures.into_iter().skip(usize::from(!is_deadly && counts.deaths == 0)) {
        let words = format!("{one}{}{rest}", if count == 1 { "" } else { "s" });
        let colour = if count == 0 { theme::GOOD } else { theme::GOLD };
        at.x = text(painter, at, Align2::LEFT_CENTER, count, 15.5, colour).right() + 4.0;
        at.x = text(painter, at, Align2::LEFT_CENTER, &words, 12.5, theme::TEXT).right() + 14.0;
        spoken.push(format!("{count} {words}"));
    }
    let label = frame.ui.interact(foot, frame.pane.response.id.with("counts"), egui::Sense::hover());
    label.widget_info(|| {
        WidgetInfo::labeled(Role::Label, true, format!("{}: {}", settings.kind, spoken.join(", ")))
    });
    if frame.lab.is_four {
        let plate =
            Rect::from_min_size(rect.min + vec2(6.0, 6.0), vec2(124.0, 28.0 + 13.0 * levels.len() as f32));
        painter.rect_filled(plate, theme::ROUNDING, theme::PLATE);
        text(painter, plate.min + vec2(8.0, 4.0), Align2::LEFT_TOP, settings.kind, 15.0, Color32::WHITE);
        for (row, (drive, &level)) in settings.needs.iter().zip(levels).enumerate() {
            let left = plate.min + vec2(8.0, 30.0 + 13.0 * row as f32);
            text(painter, left, Align2::LEFT_CENTER, &drive.name, 11.0, theme::WEAK);
            let bar = Rect::from_min_size(left + vec2(46.0, -3.0), vec2(62.0, 6.0));
            painter.rect_filled(bar.expand(1.0), 4.0, theme::HOVERED);
            paint_bar(painter, bar, level, frame.lab.palette.of(&drive.action));
        }
    }
}
