//! Room for a widget that its caller paints, with an accessible name.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use egui::accesskit::Role;
use egui::{Rect, Response, Sense, Ui, Vec2, WidgetInfo};

/// For what is only looked at.
pub(crate) fn labelled_area(ui: &mut Ui, size: Vec2, role: Role, name: impl Display) -> Rect {
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(role, true, &name));
    rect
}

pub(crate) fn button_area(ui: &mut Ui, size: Vec2, name: impl Display, is_chosen: bool) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, &name));
    (rect, response)
}

/// A part of a larger widget that can be clicked and dragged.
pub(crate) fn handle(ui: &Ui, rect: Rect, id: impl Hash + Debug, name: &str, is_chosen: bool) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id(id), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, name));
    response
}
