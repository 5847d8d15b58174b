//! The grips on a paused body, by which its hands, feet, elbows, knees and hips are posed.

use akimbo_core::Correction;
use akimbo_core::contact::{Grab, Lane};
use egui::{Align2, Color32, CursorIcon, PointerButton, Pos2, Rect, Stroke, Ui, Vec2, vec2};
use glam::Vec3;

use super::Editor;
use super::posing::Gizmo;
use crate::lineup::Tile;
use crate::widgets::{capitalised, handle, polygon, tag};
use crate::{Studio, theme};

/// Points: a grip's width, and the radius of the ring that turns what was gripped last.
const GRIP: f32 = 16.0;
const RING: f32 = 34.0;

/// Such as "left elbow".
fn name(lane: Lane, gizmo: Gizmo) -> String {
    let part = match (lane, gizmo) {
        (Lane::Hand(side), Gizmo::Swing) => format!("{} elbow", side.name()),
        (Lane::Leg(side), Gizmo::Swing) => format!("{} knee", side.name()),
        (Lane::Hand(side), _) => format!("{} hand", side.name()),
        (Lane::Leg(side), _) => format!("{} foot", side.name()),
        (Lane::Root, _) => "hips".to_owned(),
    };
    let verb = match gizmo {
        Gizmo::Move => "move",
        Gizmo::Swing => "swing",
        Gizmo::Turn => "turn",
    };
    capitalised(&format!("{verb} the {part}"))
}

impl Editor {
    /// On the selected body, while it is paused and shown as tailored.
    pub fn gizmos(&mut self, ui: &Ui, tile: &Tile, studio: &mut Studio) {
        self.follow_posing(tile, studio);
        let is_posable = self.shows_gizmos
            && !studio.transport.is_playing
            && !studio.lineup.shows_before
            && studio.lineup.level == Correction::Full
            && tile.id == Some(studio.document.selected().id);
        let Some(rig) =
            tile.body().humanoid().filter(|_| is_posable && studio.lineup.prepare_posing(tile.body()))
        else {
            return;
        };
        let mut grips: Vec<((Lane, Gizmo), Vec3)> = Vec::new();
        for lane in Lane::ALL {
            let (end, middle) = Grab::points(rig, lane, &tile.pose.joints);
            grips.extend(
                [((lane, Gizmo::Move), end)].into_iter().chain(middle.map(|it| ((lane, Gizmo::Swing), it))),
            );
            grips.extend((self.gripped == Some(lane)).then_some(((lane, Gizmo::Turn), end)));
        }
        // Of two in one place, the nearer takes the pointer.
        let eye = tile.pane.camera.eye();
        grips.sort_by(|a, b| b.1.distance(eye).total_cmp(&a.1.distance(eye)));
        for (grip, point) in grips {
            if let Some(at) = tile.pane.project(point).filter(|&at| tile.pane.rect.contains(at)) {
                self.gizmo(ui, tile, studio, grip, point, at);
            }
        }
    }

    fn gizmo(
        &mut self,
        ui: &Ui,
        tile: &Tile,
        studio: &mut Studio,
        grip @ (lane, gizmo): (Lane, Gizmo),
        point: Vec3,
        at: Pos2,
    ) {
        let (painter, name) = (&tile.pane.painter, name(lane, gizmo));
        let is_held = self.posing.as_ref().is_some_and(|it| (it.lane, it.gizmo) == grip);
        let pointer = ui
            .ctx()
            .pointer_latest_pos()
            .filter(|&it| is_held || (it.distance(at) - RING).abs() < GRIP / 2.0);
        // A ring is gripped by a knob, which comes to the pointer.
        let knob = at + RING * pointer.map_or(Vec2::UP, |it| (it - at).normalized());
        let centre = if gizmo == Gizmo::Turn { knob } else { at };
        let response = handle(ui, Rect::from_center_size(centre, Vec2::splat(GRIP)), grip, &name, is_held);
        let is_lit = is_held || response.hovered() && self.posing.is_none();
        let own = match lane {
            Lane::Hand(side) | Lane::Leg(side) => theme::hand(side),
            Lane::Root => theme::GOLD,
        };
        let (colour, size) = if is_lit { (Color32::WHITE, 7.0) } else { (own, 5.0) };
        match gizmo {
            Gizmo::Move => drop(painter.circle(at, size, colour, Stroke::new(1.5, theme::DEEP))),
            Gizmo::Swing => {
                for (size, colour) in [(size + 2.0, theme::DEEP), (size, colour)] {
                    polygon(painter, at, &[[0.0, -size], [size, 0.0], [0.0, size], [-size, 0.0]], colour);
                }
            }
            Gizmo::Turn => {
                painter.circle_stroke(at, RING, Stroke::new(3.5, Color32::from_black_alpha(110)));
                painter.circle_stroke(at, RING, Stroke::new(1.5, colour));
                painter.circle(knob, size - 1.5, theme::DEEP, Stroke::new(1.5, colour));
            }
        }
        if is_lit {
            ui.ctx().set_cursor_icon(if is_held { CursorIcon::Grabbing } else { CursorIcon::Grab });
        }
        if is_lit && !is_held {
            tag(painter, centre - vec2(0.0, 12.0), Align2::CENTER_BOTTOM, &name, theme::TEXT);
            studio.messages.hint(format!("Drag to {}", name.to_lowercase()));
        }
        if response.clicked() {
            self.gripped = Some(lane).filter(|_| self.gripped != Some(lane));
        }
        if response.drag_started_by(PointerButton::Primary) {
            self.gripped = Some(lane).filter(|_| gizmo != Gizmo::Swing);
            let start = ui.input(|input| input.pointer.press_origin()).unwrap_or(centre);
            self.start_posing(tile, studio, grip, point, start);
        }
    }
}
