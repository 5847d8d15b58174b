//! Icons, painted so that they are sharp at any density and need no font.

use egui::accesskit::Role;
use egui::{Color32, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};

use crate::theme;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Icon {
    Play,
    Pause,
    /// To the start, and to the end.
    First,
    Last,
    /// One step.
    Back,
    Forward,
    Loop,
    Close,
    Tick,
}

impl Icon {
    /// Within about 14 points.
    pub fn paint(self, painter: &Painter, centre: Pos2, colour: Color32) {
        let flip = if matches!(self, Self::First | Self::Back) { -1.0 } else { 1.0 };
        let at = |&[x, y]: &[f32; 2]| centre + vec2(flip * x, y);
        let line = |points: &[[f32; 2]]| {
            painter.line(points.iter().map(at).collect(), Stroke::new(1.6, colour));
        };
        let solid = |points: &[[f32; 2]]| {
            painter.add(Shape::convex_polygon(points.iter().map(at).collect(), colour, Stroke::NONE));
        };
        let bar = |x: f32, width: f32| {
            painter.rect_filled(Rect::from_center_size(at(&[x, 0.0]), vec2(width, 11.0)), 1.0, colour);
        };
        match self {
            Self::Play => solid(&[[-4.0, -6.0], [6.0, 0.0], [-4.0, 6.0]]),
            Self::Pause => [-3.0, 3.0].into_iter().for_each(|x| bar(x, 3.0)),
            Self::First | Self::Last => {
                solid(&[[-5.0, -5.0], [3.0, 0.0], [-5.0, 5.0]]);
                bar(4.0, 2.0);
            }
            Self::Back | Self::Forward => line(&[[-2.0, -4.5], [2.5, 0.0], [-2.0, 4.5]]),
            Self::Loop => {
                let round = |step: u8| (0.35 + f32::from(step) * 0.32).sin_cos();
                line(&(0..=16).map(round).map(|(sin, cos)| [5.0 * cos, 5.0 * sin]).collect::<Vec<_>>());
                solid(&[[6.5, -6.0], [6.5, -0.5], [1.0, -0.5]]);
            }
            Self::Close => [-3.5, 3.5].into_iter().for_each(|y| line(&[[-3.5, y], [3.5, -y]])),
            Self::Tick => line(&[[-4.0, 0.0], [-1.0, 3.0], [4.5, -3.5]]),
        }
    }
}

/// `name` is its tooltip and its accessible name. It is lit while `is_on`.
pub(crate) fn icon_button(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(26.0, 22.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_on, name));
    if is_on || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, theme::ROUNDING, if is_on { theme::CHOSEN } else { theme::HOVERED });
    }
    icon.paint(ui.painter(), rect.center(), theme::TEXT);
    response.on_hover_text(name)
}
