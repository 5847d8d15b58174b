//! The mouse's part in the studio, which no menu shows, and the sign that files may be dropped.

use egui::{Align2, Context, Grid, Stroke, StrokeKind};

use super::{theme, widgets};

const GESTURES: [(&str, &[(&str, &str)]); 3] = [
    (
        "In a view",
        &[
            ("Drag with any button", "Orbit"),
            ("Shift-drag", "Pan"),
            ("Wheel or pinch", "Zoom"),
            ("Click, double-click", "Select a body; show only it, or all"),
            ("Drag the skin, in Create", "Reshape; Escape cancels"),
            ("Drag a gizmo, in Markup", "Pose; Ctrl leaves the surface"),
        ],
    ),
    (
        "On the timeline",
        &[
            ("Drag the ruler", "Scrub"),
            ("Wheel", "Zoom"),
            ("Middle-drag, Shift-wheel", "Pan"),
            ("Click a finding", "Go to its body and frame"),
        ],
    ),
    (
        "On a slider",
        &[("Shift-drag", "Fine steps"), ("Double-click", "Type a value"), ("Right-click", "Reset")],
    ),
];

/// Returns whether it stays open.
pub(super) fn gestures(ctx: &Context) -> bool {
    let (is_closed, is_dismissed) = widgets::dialog(ctx, "Mouse and keys", 470.0, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        Grid::new("gestures").min_col_width(190.0).spacing([12.0, 4.0]).show(ui, |ui| {
            for (place, gestures) in GESTURES {
                ui.colored_label(theme::ACCENT, place);
                ui.end_row();
                for (gesture, effect) in gestures {
                    ui.weak(*gesture);
                    ui.label(*effect);
                    ui.end_row();
                }
            }
        });
        ui.label("Every key stands beside its command in the menus.");
        widgets::answers(ui, |ui| {
            let is_closed = widgets::primary_button(ui, "Close").clicked();
            ui.weak(concat!("Akimbo ", env!("CARGO_PKG_VERSION")));
            is_closed
        })
    });
    !is_closed && !is_dismissed
}

/// Veils the window while files hang over it.
pub(super) fn drop_target(ctx: &Context) {
    if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
        let painter =
            ctx.layer_painter(egui::LayerId::new(egui::Order::Foreground, egui::Id::unique("drop")));
        let rect = ctx.content_rect().shrink(10.0);
        painter.rect(rect, 12, theme::PLATE, Stroke::new(2.0, theme::ACCENT), StrokeKind::Inside);
        let text = "Drop clips, a scene, folders, a character, bodies or a project";
        widgets::text(&painter, rect.center(), Align2::CENTER_CENTER, text, 24.0, theme::TEXT);
    }
}
