//! Colours, type and spacing. Slate panels stay quiet beside the bright stage, and colour always means something.

use std::ops::RangeInclusive;
use std::sync::Arc;

use akimbo_core::rig::Side;
use egui::epaint::Shadow;
use egui::style::{ScrollStyle, WidgetVisuals};
use egui::{
    CentralPanel, Color32, CornerRadius, FallbackRequest, FontData, FontDefinitions, FontFamily, FontId,
    FontInsert, Frame, Margin, Panel, Stroke, TextStyle, vec2,
};

/// Bars, wells and the gaps between views.
pub(super) const DEEP: Color32 = Color32::from_rgb(19, 22, 29);
pub(super) const PANEL: Color32 = Color32::from_rgb(31, 36, 46);
/// Buttons and cards.
pub(super) const RAISED: Color32 = Color32::from_rgb(47, 54, 68);
pub(super) const HOVERED: Color32 = Color32::from_rgb(63, 72, 90);
pub(super) const LINE: Color32 = Color32::from_rgb(54, 61, 76);
pub(super) const TEXT: Color32 = Color32::from_rgb(232, 236, 243);
pub(super) const WEAK: Color32 = Color32::from_rgb(158, 169, 188);
/// What is chosen, and the playhead.
pub(super) const ACCENT: Color32 = Color32::from_rgb(92, 170, 255);
/// The ground of what is chosen, under `TEXT`.
pub(super) const CHOSEN: Color32 = Color32::from_rgb(42, 98, 170);
pub(super) const GOOD: Color32 = Color32::from_rgb(84, 204, 148);
/// Warnings, and slots that steer a hand.
pub(super) const GOLD: Color32 = Color32::from_rgb(255, 190, 60);
pub(super) const FAULT: Color32 = Color32::from_rgb(255, 106, 96);
/// Behind words that lie over a view.
pub(super) const PLATE: Color32 = Color32::from_rgba_premultiplied(16, 19, 25, 215);

pub(super) const ROUNDING: u8 = 5;

/// The colour of all that belongs to one hand.
pub(super) fn hand(side: Side) -> Color32 {
    [Color32::from_rgb(52, 211, 200), Color32::from_rgb(226, 132, 255)][side.index()]
}

/// The colour of the name of one of a scene's actors.
pub(super) fn actor(index: usize) -> Color32 {
    let [red, green, blue] = [[255, 176, 130], [150, 205, 255], [190, 230, 130], [255, 165, 205]][index % 4];
    Color32::from_rgb(red, green, blue)
}

/// For a side or bottom panel.
pub(super) fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(12, 10))
}

/// A side panel of this width, which the user can drag within a range.
pub(super) fn resizable(side: Panel, width: f32, range: RangeInclusive<f32>) -> Panel {
    side.frame(panel()).default_size(width).size_range(range)
}

/// A panel of this size, which the user cannot change.
pub(super) fn fixed(side: Panel, size: f32) -> Panel {
    side.frame(panel()).exact_size(size).resizable(false)
}

/// The central panel, round the views. It has no fill, as the window is cleared to `DEEP`.
pub(super) fn stage() -> CentralPanel {
    CentralPanel::default().frame(Frame::new().inner_margin(6))
}

/// For a box within a panel.
pub(super) fn card() -> Frame {
    Frame::new().fill(DEEP).corner_radius(ROUNDING).inner_margin(8)
}

/// egui asks for one when it first meets a letter that its own lack.
fn fallback_font(request: &FallbackRequest) -> Option<FontInsert> {
    let font = akimbo_render::system_font(request.cluster.chars().next()?)?;
    Some(FontInsert::new(&font.name, FontData::from_blob(Arc::new(font.file), font.index), Vec::new()))
}

pub(super) fn apply(ctx: &egui::Context) {
    // The monospaced face has the arrows and shapes that the other lacks.
    let mut fonts = FontDefinitions::default();
    for (name, bytes) in
        [("Ubuntu", epaint_default_fonts::UBUNTU_LIGHT), ("Hack", epaint_default_fonts::HACK_REGULAR)]
    {
        fonts.font_data.insert(name.into(), FontData::from_static(bytes).into());
    }
    fonts.families.insert(FontFamily::Proportional, vec!["Ubuntu".into(), "Hack".into()]);
    fonts.families.insert(FontFamily::Monospace, vec!["Hack".into(), "Ubuntu".into()]);
    ctx.set_fonts(fonts);
    ctx.set_font_providers(vec![Arc::new(fallback_font)]);
    ctx.set_theme(egui::Theme::Dark);
    ctx.all_styles_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Heading, FontId::proportional(19.0)),
            (TextStyle::Monospace, FontId::monospace(12.5)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.4;
        space(&mut style.spacing);
        colour(&mut style.visuals);
    });
}

fn space(spacing: &mut egui::Spacing) {
    spacing.item_spacing = vec2(6.0, 5.0);
    spacing.button_padding = vec2(9.0, 3.0);
    spacing.interact_size = vec2(40.0, 22.0);
    spacing.window_margin = Margin::same(14);
    spacing.menu_margin = Margin::same(6);
    spacing.slider_rail_height = 4.0;
    spacing.combo_height = 420.0;
    spacing.tooltip_width = 360.0;
    spacing.scroll = ScrollStyle { bar_width: 6.0, foreground_color: false, ..ScrollStyle::solid() };
}

fn colour(visuals: &mut egui::Visuals) {
    let widget = |fill, text, bg_stroke| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke,
        corner_radius: CornerRadius::same(ROUNDING),
        fg_stroke: Stroke::new(1.3, text),
        expansion: 0.0,
    };
    *visuals = egui::Visuals::dark();
    visuals.widgets.noninteractive = widget(PANEL, TEXT, Stroke::new(1.0, LINE));
    visuals.widgets.inactive = WidgetVisuals { bg_fill: HOVERED, ..widget(RAISED, TEXT, Stroke::NONE) };
    visuals.widgets.hovered = widget(HOVERED, Color32::WHITE, Stroke::NONE);
    visuals.widgets.active = widget(CHOSEN, Color32::WHITE, Stroke::NONE);
    visuals.widgets.open = widget(HOVERED, TEXT, Stroke::NONE);
    visuals.selection.bg_fill = CHOSEN;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.weak_text_color = Some(WEAK);
    (visuals.hyperlink_color, visuals.warn_fg_color, visuals.error_fg_color) = (ACCENT, GOLD, FAULT);
    (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
    (visuals.extreme_bg_color, visuals.code_bg_color) = (DEEP, DEEP);
    visuals.faint_bg_color = Color32::from_rgb(37, 43, 54);
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (10.into(), 7.into());
    let shadow = Shadow { offset: [0, 5], blur: 18, spread: 0, color: Color32::from_black_alpha(110) };
    (visuals.window_shadow, visuals.popup_shadow) = (shadow, shadow);
    visuals.slider_trailing_fill = true;
    visuals.indent_has_left_vline = false;
    // A blinking caret would have the whole window drawn twice a second.
    visuals.text_cursor.blink = false;
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It needs a font with these letters, which `tools/test` installs.
    #[test]
    fn the_systems_fonts_are_taken_only_for_a_name_that_needs_them() {
        let ctx = egui::Context::default();
        apply(&ctx);
        let fonts_after = |name: &str| {
            ctx.run_ui(Default::default(), |ui| _ = ui.label(name)).textures_delta.clear();
            assert!(ctx.fonts_mut(|fonts| fonts.has_glyphs(&FontId::proportional(14.0), name)), "{name}");
            ctx.fonts(|fonts| fonts.discovered_fonts().len())
        };
        assert_eq!(fonts_after("Zoë"), 0);
        assert!(["さくら", "张伟", "민준"].into_iter().all(|name| fonts_after(name) > 0));
    }
}
