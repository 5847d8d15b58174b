//! A scene in 3D, with the house's cast, scenery and renderer.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, TAU};
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use akimbo_core::Result;
use akimbo_core::formats::model::{Paint, Surface};
use akimbo_life::lab::Scene;
use akimbo_life::lab::ground::{Ground, Terrain};
use akimbo_life::lab::sight::Sight;
use akimbo_life::lab::walker::Walker;
use akimbo_life::lot::{Axis, Edge, Wall, tiles};
use akimbo_life::{Age, Look, Phase, PhaseKind, SimId, Tick, World};
use akimbo_render::{Bounds, Camera, OVER_FLOOR, Piece};
use akimbo_stage::scenery::{Cutaway, Furnishing, Layout};
use akimbo_stage::{Cue, Stage, TailoringMode};
use egui::{Color32, Pos2, Rect, Ui};
use glam::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::LabContext;
use crate::live::{LotView, upright};
use crate::viewport::shortest_turn;
use crate::{Pane, Studio};

pub(super) struct SceneView {
    pub lot: LotView,
    stage: Stage,
    /// The scene and the shape of view that the camera was placed for.
    framed: Option<(Discriminant<Scene>, f32)>,
    /// Where each watcher's sight is drawn from. It glides between the ticks.
    eyes: HashMap<u32, (Vec2, f32)>,
}

/// One view for one frame.
pub(super) struct SceneFrame<'a> {
    pub ui: &'a Ui,
    pub pane: Pane,
    pub between: f32,
    pub studio: &'a mut Studio,
    pub lab: &'a mut LabContext,
    view: &'a mut SceneView,
    things: Vec<Piece>,
    signs: Surface,
}

pub(super) fn lift(point: Vec2, height: f32) -> Vec3 {
    Vec3::new(point.x, height, point.y)
}

/// One who walks while it has a path, plays `act` if it has one, and else stands.
pub(super) fn cue<'a>(id: u32, look: &'a Look, body: &Walker, act: Option<(&str, Tick, Tick)>) -> Cue<'a> {
    let phase = match act {
        Some((clip, start, length)) => {
            Phase { kind: PhaseKind::Play, start, length, clip: Some(clip.into()), ..Phase::default() }
        }
        None => Phase {
            kind: if body.path.is_empty() { PhaseKind::Idle } else { PhaseKind::Walk },
            ..Phase::default()
        },
    };
    Cue { phase, ..Cue::new(SimId(id), look, Age::Adult, body.position, body.facing) }
}

impl SceneView {
    pub fn new(mode: TailoringMode) -> Result<Self> {
        let lot = LotView::new(Camera::over(Vec3::ZERO, 10.0));
        let stage = Stage { has_bubbles: false, ..Stage::new(mode, &[], &Default::default())? };
        Ok(Self { lot, stage, framed: None, eyes: HashMap::new() })
    }

    /// Its camera, which is placed afresh when the scene or the view's shape has changed.
    pub fn fit_camera(&mut self, scene: &Scene, size: egui::Vec2) -> Camera {
        let aspect = size.x.max(1.0) / size.y.max(1.0);
        let kind = discriminant(scene);
        if self.framed.is_none_or(|(old, shape)| old != kind || (shape / aspect).ln().abs() > 0.2) {
            self.framed = Some((kind, aspect));
            let whole =
                |ground: &Ground| (Vec2::splat(0.7), ground.size.as_vec2() - Vec2::new(0.7, 1.5), 0.06, 0.98);
            let (min, max, yaw, pitch) = match scene {
                Scene::Home(home) => (Vec2::ONE, home.world.lot.size.as_vec2() - 1.0, 0.3, 0.72),
                Scene::Heist(heist) => whole(&heist.rules.ground),
                Scene::Survivor(scene) => whole(&scene.rules.ground),
                Scene::Pet(pet) => {
                    (Vec2::splat(2.3), pet.rules.ground.size.as_vec2() - Vec2::new(2.3, 1.5), 0.3, 0.42)
                }
            };
            let room = Bounds::around([lift(min, 0.0), lift(max, 1.5)]);
            self.lot.camera = Camera { yaw, pitch, ..Camera::over(room.center(), 8.0) }
                .backed_to_show(room.corners(), aspect);
        }
        self.lot.camera
    }

    /// The mouse over this view moves its camera.
    pub fn begin_frame<'a>(
        &'a mut self,
        ui: &'a Ui,
        rect: Rect,
        name: &str,
        between: f32,
        studio: &'a mut Studio,
        lab: &'a mut LabContext,
    ) -> SceneFrame<'a> {
        let pane = self.lot.show_at(ui, rect, name);
        self.stage.take_faults().iter().for_each(|fault| studio.messages.fail(fault));
        SceneFrame {
            ui,
            pane,
            between,
            studio,
            lab,
            view: self,
            things: Vec::new(),
            signs: Surface::default(),
        }
    }
}

impl SceneFrame<'_> {
    pub fn thing(&mut self, model: &str, placement: Affine3A) {
        self.things.push(Piece::new(&self.view.stage.scenery.models.get(model).still, placement));
    }

    pub fn blot(&mut self, under: Vec3, radius: f32) {
        self.things.push(Piece::blot(under, radius));
    }

    /// A convex shape on the floor, with each corner's opacity. Later ones lie over earlier.
    pub fn sign(&mut self, corners: &[(Vec2, f32)], colour: Color32) {
        let paint = |opacity: f32| Paint {
            opacity: (opacity * 254.0) as u8,
            ..Paint::matt([colour.r(), colour.g(), colour.b()])
        };
        let mut corners: Vec<_> =
            corners.iter().map(|&(at, opacity)| (lift(at, OVER_FLOOR), paint(opacity))).collect();
        if let [a, b, c, ..] = corners[..]
            && (b.0 - a.0).cross(c.0 - a.0).y < 0.0
        {
            corners.reverse();
        }
        self.signs.face(&corners);
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, colour: Color32, opacity: f32) {
        let side = (to - from).normalize_or_zero().perp() * width / 2.0;
        self.sign(&[from - side, to - side, to + side, from + side].map(|at| (at, opacity)), colour);
    }

    pub fn dots(&mut self, points: &[Vec2], colour: Color32) {
        for &[from, to] in points.array_windows() {
            let dashes = (from.distance(to) / 0.4).ceil();
            for dash in (0..dashes as u16).map(f32::from) {
                let [start, end] = [dash, dash + 0.55].map(|along| from.lerp(to, along / dashes));
                self.line(start, end, 0.08, colour, 0.9);
            }
        }
    }

    pub fn ring(&mut self, centre: Vec2, radius: f32, colour: Color32, opacity: f32) {
        let at = |step: u8| centre + Vec2::from_angle(TAU * f32::from(step) / 32.0) * radius;
        (0..32).for_each(|step| self.line(at(step), at(step + 1), 0.09, colour, opacity));
    }

    /// What a watcher sees.
    pub fn sight(&mut self, id: u32, sight: Sight, terrain: &Terrain, watcher: &Walker, colour: Color32) {
        let (at, facing) = self.view.eyes.entry(id).or_insert((watcher.position, watcher.facing));
        let is_leap = at.distance(watcher.position) > 1.0;
        let share = if is_leap { 1.0 } else { 1.0 - (-14.0 * self.ui.input(|input| input.stable_dt)).exp() };
        let turn = shortest_turn(*facing, watcher.facing);
        (*at, *facing) = (at.lerp(watcher.position, share), *facing + turn * share);
        if turn.abs() > 0.01 || at.distance(watcher.position) > 0.01 {
            self.ui.ctx().request_repaint();
        }
        let (at, facing) = (*at, *facing);
        for &[a, b] in sight.outline(terrain, at, facing).array_windows() {
            let fade = |end: Vec2| (end, 0.62 - 0.3 * end.distance(at) / sight.range);
            self.sign(&[fade(at), fade(a), fade(b)], colour);
        }
    }

    pub fn world(&mut self, world: &World) -> Result<()> {
        let SceneView { lot, stage, .. } = &mut *self.view;
        stage.animator.update(world, self.between);
        let scene = stage.scene(world, self.between, self.pane.camera)?;
        lot.draw(self.ui, &mut self.studio.graphics, &self.pane, &scene)
    }

    /// Draws the ground with all that was added to this frame.
    pub fn ground(&mut self, ground: &Ground, cutaway: Cutaway, cues: &[Cue], now: Tick) -> Result<()> {
        let SceneView { lot, stage: Stage { animator, scenery, .. }, .. } = &mut *self.view;
        animator.perform(cues, now, self.between);
        let mut layout = Layout { street: true, ..Layout::new(ground.size) };
        for floor in &ground.floors {
            for tile in tiles(floor.from, floor.to) {
                layout.floors[(tile.y * ground.size.x + tile.x) as usize] =
                    Some(floor.finish.as_str().into());
            }
        }
        let walls = ground.walls.iter().flat_map(|line| line.array_windows());
        layout.walls = walls.flat_map(|&[a, b]| edges(a, b)).collect();
        layout.walls.sort_by_key(|(edge, _)| *edge);
        for thing in &ground.things {
            let placement = upright(lift(thing.at, 0.0), f32::from(thing.turn) * FRAC_PI_2, 1.0);
            layout.furniture.push(Furnishing { model: scenery.models.get(&thing.model), placement });
        }
        let camera = self.pane.camera;
        let still = scenery.of_layout(&layout, cutaway, camera.rotation() * Vec3::Z)?;
        let mut props = std::mem::take(&mut self.things);
        if self.signs.triangle_count() > 0 {
            let signs = Arc::new(std::mem::take(&mut self.signs));
            props.push(Piece::sign(&signs, Affine3A::IDENTITY, Vec4::ONE));
        }
        props.extend(scenery.props(animator));
        let scene = akimbo_render::Scene::amid(still, ground.hour, camera);
        let scene = akimbo_render::Scene { figures: animator.figures(), props, ..scene };
        lot.draw(self.ui, &mut self.studio.graphics, &self.pane, &scene)
    }

    pub fn hint(&mut self, text: &str) {
        self.studio.messages.hint(text);
    }

    /// Just over a figure's head, once it has been drawn.
    pub fn head(&self, id: u32) -> Option<Pos2> {
        self.pane.project(self.view.stage.animator.sims().find(|sim| sim.id == SimId(id))?.head)
    }

    /// The point of the floor under the pointer.
    pub fn pointed(&self) -> Option<Vec2> {
        Some(self.pane.floor(self.pane.pointer()?)?.xz())
    }

    /// Whether the pointer is on something upright that stands here.
    pub fn points_at(&self, place: Vec2, height: f32) -> bool {
        let reach = 0.45 * self.pane.points_per_metre(lift(place, 0.0));
        let mut along =
            [0.15, 0.5, 0.85].into_iter().filter_map(|share| self.pane.project(lift(place, height * share)));
        self.pane.pointer().is_some_and(|pointer| along.any(|at| at.distance(pointer) < reach))
    }
}

fn edges(a: IVec2, b: IVec2) -> impl Iterator<Item = (Edge, Wall)> {
    let along = if a.y == b.y { Axis::X } else { Axis::Z };
    let corners = tiles(a.min(b), a.max(b).max(a.min(b) + 1));
    corners.map(move |corner| (Edge { along, corner: corner.into() }, Wall::Plain))
}
