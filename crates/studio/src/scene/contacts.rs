//! Who holds whom, and what rests on which object, as rows of the timeline.

use akimbo_core::contact::{Scene, SceneContact, Touched};
use akimbo_core::rig::Part;
use egui::{Rect, Ui, vec2};

use super::staging::Staging;
use crate::lineup::Axis;
use crate::{Studio, theme, widgets};

/// Points.
const ROW: f32 = 15.0;

/// A row for each part of each actor that touches anything. A click goes to the middle of a contact.
pub(super) fn rows(ui: &mut Ui, studio: &mut Studio, axis: &Axis, staging: &Staging) {
    let (scene, contacts) = (&staging.loaded.scene, staging.contacts.get().map_or(&[][..], Vec::as_slice));
    let mut lanes: Vec<(usize, Part)> = contacts.iter().map(|contact| (contact.actor, contact.by)).collect();
    lanes.sort_by_key(|&(actor, by)| (actor, SceneContact::name_of(by)));
    lanes.dedup();
    for (actor, by) in lanes {
        let row =
            axis.row(ui, &format!("{}: {}", scene.actors()[actor].name, SceneContact::name_of(by)), ROW);
        let own =
            contacts.iter().enumerate().filter(|(_, contact)| (contact.actor, contact.by) == (actor, by));
        for (index, contact) in own {
            bar(ui, studio, axis, row, scene, (index, contact));
        }
    }
}

fn bar(
    ui: &Ui,
    studio: &mut Studio,
    axis: &Axis,
    row: Rect,
    scene: &Scene,
    (index, contact): (usize, &SceneContact),
) {
    let SceneContact { actor, by, on, from, to } = *contact;
    let bar = Rect::from_x_y_ranges(axis.span(from, to), row.y_range()).intersect(row);
    if !bar.is_positive() {
        return;
    }
    let on = match on {
        Touched::Actor(other, part) => {
            format!("{}'s {}", scene.actors()[other].name, SceneContact::name_of(part))
        }
        Touched::Object(object) => scene.objects()[object].name.clone(),
    };
    let name = format!(
        "{}'s {} on {on}, {from:.2} to {to:.2} s",
        scene.actors()[actor].name,
        SceneContact::name_of(by)
    );
    let response = widgets::handle(ui, bar, ("contact", index), &name, false);
    let colour = if let Part::Arm(side, _) = by { theme::hand(side) } else { theme::actor(actor) };
    let painter = ui.painter_at(bar);
    painter.rect_filled(bar, 3, colour.gamma_multiply(if response.hovered() { 0.6 } else { 0.4 }));
    if bar.width() > 30.0 {
        let words = widgets::line(&painter, &on, 11.5, bar.width() - 8.0);
        painter.galley(bar.left_center() + vec2(4.0, -words.size().y / 2.0), words, theme::TEXT);
    }
    if response.on_hover_text(name).clicked() {
        studio.transport.seek(studio.transport.snapped(from.midpoint(to)));
    }
}
