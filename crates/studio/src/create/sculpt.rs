//! Reshaping by hand: the skin under the pointer follows it, by one slider across and another up and down.

use akimbo_core::{Character, Result};
use egui::{Align2, Color32, CursorIcon, Key, PointerButton, Pos2, Stroke, vec2};
use glam::Vec3;

use super::effects::SliderEffects;
use super::sliders;
use crate::lineup::Tile;
use crate::{Job, Studio, theme, widgets};

/// Points of the screen that a slider must be able to move the skin. So a far view offers the large sliders,
/// and a close one the small.
const NOTICEABLE: f32 = 9.0;
/// Points. A drag never runs through a slider's whole range in less.
const SHORTEST_THROW: f32 = 140.0;
/// Points of a drag along one axis that count for nothing, so that a pull across does not also pull up.
const SLACK: f32 = 6.0;

/// A slider under the hand.
#[derive(Clone, Copy)]
struct Handle {
    slider: usize,
    /// Its value when it was gripped.
    start: f32,
    /// The points of the screen, with their sign, that its whole range moves the skin.
    throw: f32,
}

#[derive(Clone, Copy)]
struct Grip {
    mesh: usize,
    vertex: usize,
    /// Across, and down.
    handles: [Option<Handle>; 2],
}

#[derive(Default)]
pub(super) struct Sculpt {
    /// For one character: the job that studies its sliders, and then the result.
    effects: Option<(Character, Job<Result<SliderEffects>>, Option<SliderEffects>)>,
    grip: Option<Grip>,
    /// Where the button went down, while it is held.
    held_at: Option<Pos2>,
}

impl Sculpt {
    /// Whether the left button would reshape, and so must not orbit.
    pub fn has_grip(&self) -> bool {
        self.grip.is_some()
    }

    /// The sliders under the hand.
    pub fn sliders(&self) -> Vec<usize> {
        self.grip.iter().flat_map(|grip| grip.handles).flatten().map(|handle| handle.slider).collect()
    }

    pub fn show(&mut self, tile: &Tile, studio: &mut Studio) {
        self.find_effects(studio);
        let (response, ctx) = (&tile.pane.response, &tile.pane.response.ctx);
        let (origin, pointer, modifiers, is_escaped) = ctx.input(|input| {
            let origin =
                input.pointer.press_origin().filter(|_| input.pointer.button_down(PointerButton::Primary));
            (origin, input.pointer.latest_pos(), input.modifiers, input.key_pressed(Key::Escape))
        });
        let is_mine = !modifiers.alt && !modifiers.shift;
        match (self.held_at, origin) {
            (None, Some(origin)) if response.is_pointer_button_down_on() => {
                (self.held_at, self.grip) = (Some(origin), self.grip_at(tile, origin).filter(|_| is_mine));
            }
            (None, _) => {
                let at = response.hover_pos().filter(|_| is_mine && !response.dragged());
                self.grip = at.and_then(|at| self.grip_at(tile, at));
            }
            (Some(_), _) if is_escaped && self.grip.take().is_some() => studio.document.cancel_drag(),
            (Some(from), held) => {
                if let Some((grip, pointer)) = self.grip.zip(pointer) {
                    pull(studio, &grip, pointer - from);
                }
                self.held_at = held.and(self.held_at);
            }
        }
        if let Some(grip) = &self.grip {
            paint(tile, grip);
            ctx.set_cursor_icon(if self.held_at.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
            studio.messages.hint(
                "Drag to reshape  ·  Escape cancels  ·  Zoom in for finer sliders  ·  Right-drag to orbit",
            );
        } else if response.hovered() {
            studio
                .messages
                .hint(format!("Pull on the body or the face to reshape it  ·  {}", crate::Viewport::HINT));
        }
    }

    fn find_effects(&mut self, studio: &mut Studio) {
        let character = studio.document.character();
        // Editing a slot makes a new character, with the same sliders.
        if self.effects.as_ref().is_none_or(|(own, ..)| !std::ptr::eq(own.data(), character.data())) {
            let studied = character.clone();
            let job = studio
                .jobs
                .start("Reading the sliders", move |progress| SliderEffects::new(&studied, progress));
            (self.effects, self.grip) = (Some((character.clone(), job, None)), None);
        }
        if let Some((_, job, effects @ None)) = &mut self.effects {
            *effects = job.take().and_then(|outcome| studio.messages.report(outcome));
        }
    }

    fn grip_at(&self, tile: &Tile, at: Pos2) -> Option<Grip> {
        let (effects, (index, vertex)) = (self.effects.as_ref()?.2.as_ref()?, skin_under(tile, at)?);
        let mesh = &tile.pose.shaped.model.meshes()[index].mesh;
        let to_rest = mesh.influences[vertex].blend(&tile.pose.palette).inverse();
        let scale = tile.pane.points_per_metre(posed(tile, index, vertex));
        let sliders = &tile.body().character().data().sliders;
        let handle = |axis: Vec3, taken: Option<usize>| {
            let direction = to_rest.transform_vector3(tile.pane.camera.rotation() * axis).normalize_or_zero();
            let (slider, metres) = effects.best(mesh.points[vertex], direction, NOTICEABLE / scale, taken)?;
            let throw = (metres * scale).abs().max(SHORTEST_THROW).copysign(metres);
            Some(Handle { slider, start: sliders::value(tile.body().shape(), &sliders[slider]), throw })
        };
        let across = handle(Vec3::X, None);
        let handles = [across, handle(Vec3::NEG_Y, across.map(|handle| handle.slider))];
        handles.iter().any(Option::is_some).then_some(Grip { mesh: index, vertex, handles })
    }
}

/// The mesh and the vertex of the skin under a point of the screen. A garment is gripped by the skin nearest to it.
fn skin_under(tile: &Tile, at: Pos2) -> Option<(usize, usize)> {
    let point = tile.skin_at(at)?;
    let meshes = tile.pose.shaped.model.meshes();
    if !meshes[point.mesh].is_garment {
        return Some((point.mesh, point.triangle[point.barycentric.max_position()] as usize));
    }
    let skin = meshes.iter().enumerate().filter(|(_, shaped)| !shaped.is_garment);
    let gaps = skin.flat_map(|(mesh, shaped)| {
        let vertices = shaped.positions.iter().enumerate();
        vertices.map(move |(vertex, at)| (mesh, vertex, at.distance_squared(point.rest)))
    });
    gaps.min_by(|a, b| a.2.total_cmp(&b.2)).map(|(mesh, vertex, _)| (mesh, vertex))
}

fn posed(tile: &Tile, mesh: usize, vertex: usize) -> Vec3 {
    let shaped = &tile.pose.shaped.model.meshes()[mesh];
    shaped.mesh.influences[vertex].blend(&tile.pose.palette).transform_point3(shaped.positions[vertex])
}

fn pull(studio: &mut Studio, grip: &Grip, drag: egui::Vec2) {
    let character = studio.document.character().clone();
    super::edit(studio, "Reshape", |shape| {
        for (handle, [moved, other]) in grip.handles.iter().zip([[drag.x, drag.y], [drag.y, drag.x]]) {
            let Some(handle) = handle else { continue };
            let slack = SLACK.max(0.25 * other.abs());
            let (slider, moved) =
                (&character.data().sliders[handle.slider], moved - moved.clamp(-slack, slack));
            let change = ((slider.max - slider.min) * moved / handle.throw * 100.0).round() / 100.0;
            let value =
                if change == 0.0 { handle.start } else { ((handle.start + change) * 100.0).round() / 100.0 };
            sliders::set(shape, slider, value.clamp(slider.min, slider.max));
        }
    });
}

/// A ring on the gripped skin, with an arrow and a name for each slider.
fn paint(tile: &Tile, grip: &Grip) {
    let (painter, body) = (&tile.pane.painter, tile.body());
    let Some(at) = tile.pane.project(posed(tile, grip.mesh, grip.vertex)) else { return };
    let places = [(vec2(1.0, 0.0), Align2::LEFT_CENTER), (vec2(0.0, -1.0), Align2::CENTER_BOTTOM)];
    for (handle, (axis, anchor)) in grip.handles.iter().zip(places) {
        let Some(handle) = handle else { continue };
        let slider = &body.character().data().sliders[handle.slider];
        for way in [axis, -axis] {
            let (base, wing) = (at + 13.0 * way, 5.0 * way.rot90());
            let corners = vec![at + 21.0 * way, base + wing, base - wing];
            painter.add(egui::Shape::convex_polygon(corners, Color32::WHITE, Stroke::new(1.0, theme::PLATE)));
        }
        let text = format!("{} {:.2}", slider.name, sliders::value(body.shape(), slider));
        widgets::tag(painter, at + 27.0 * axis, anchor, &text, theme::GOLD);
    }
    painter.circle(at, 7.0, Color32::from_white_alpha(60), Stroke::new(2.0, Color32::WHITE));
}
