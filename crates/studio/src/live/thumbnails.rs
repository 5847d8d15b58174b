//! Small pictures of models and of Sims' faces, drawn a few a frame and then kept.

use std::collections::HashMap;
use std::sync::Arc;

use akimbo_core::formats::model::Model;
use akimbo_core::rig::{Role, Side};
use akimbo_core::{Body, Result};
use akimbo_life::sim::{Picture, SimId};
use akimbo_render::{Bounds, Camera, Canvas, Figure, Piece, Scene, Scenery};
use egui::{Color32, ColorImage, Rect, TextureHandle, Ui, pos2};
use glam::{Affine3A, UVec2, Vec3};

use super::game::Game;
use crate::{Graphics, theme};

/// Pixels.
const SIDE: u32 = 128;
const A_FRAME: usize = 2;
/// sRGB.
const BACKGROUND: [u8; 3] = [233, 226, 210];
/// Light from over the camera's shoulder.
const HOUR: f32 = 12.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// By its address; the game's models outlive these pictures.
    Model(usize),
    Sim(SimId),
    Newcomer,
}

enum Subject {
    Model(Arc<Model>),
    Face(Body),
}

#[derive(Default)]
pub(super) struct Thumbnails {
    canvas: Canvas,
    drawn: HashMap<Key, TextureHandle>,
    /// Asked for in this frame, and not yet drawn.
    wanted: Vec<(Key, Subject)>,
    newcomer: Option<Body>,
}

impl Thumbnails {
    /// A blank stands in until it has been drawn.
    pub fn paint(&mut self, ui: &Ui, rect: Rect, picture: Picture, game: &mut Game) {
        let (key, subject) = match picture {
            Picture::Sim(id) => {
                let body = game.stage.animator.sims().find(|sim| sim.id == id).map(|sim| sim.body.clone());
                (Key::Sim(id), body.map(Subject::Face))
            }
            _ => {
                let model = game.stage.scenery.models.picture(picture, &game.world.catalogue);
                (Key::Model(Arc::as_ptr(&model).addr()), Some(Subject::Model(model)))
            }
        };
        self.paint_subject(ui, rect, key, subject);
    }

    /// The face of a body that is not in the house. Only the last such is kept.
    pub fn paint_newcomer(&mut self, ui: &Ui, rect: Rect, body: &Body) {
        if self.newcomer.replace(body.clone()).is_none_or(|last| last.identity() != body.identity()) {
            self.drawn.remove(&Key::Newcomer);
        }
        self.paint_subject(ui, rect, Key::Newcomer, Some(Subject::Face(body.clone())));
    }

    fn paint_subject(&mut self, ui: &Ui, rect: Rect, key: Key, subject: Option<Subject>) {
        let rounding = if matches!(key, Key::Model(_)) { theme::ROUNDING.into() } else { rect.width() / 2.0 };
        let shape = |colour| egui::epaint::RectShape::filled(rect, rounding, colour);
        match self.drawn.get(&key) {
            Some(texture) => {
                let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
                ui.painter().add(shape(Color32::WHITE).with_texture(texture.id(), whole));
            }
            None => {
                ui.painter().add(shape(theme::HOVERED));
                self.wanted
                    .extend(subject.filter(|_| ui.is_rect_visible(rect)).map(|subject| (key, subject)));
            }
        }
    }

    /// Call at the end of a frame.
    pub fn draw_wanted(&mut self, ui: &Ui, graphics: &mut Graphics) -> Result<()> {
        let count = if graphics.draws_views { A_FRAME } else { 0 };
        for (key, subject) in std::mem::take(&mut self.wanted).into_iter().take(count) {
            let (camera, pieces, figure) = match subject {
                Subject::Face(body) => {
                    let figure = akimbo_render::Model::new(&body);
                    (portrait_camera(&body, &figure), Vec::new(), Some(figure))
                }
                Subject::Model(model) => {
                    let [min, max] = model.still.extent();
                    let (bounds, piece) = (Bounds { min, max }, Piece::new(&model.still, Affine3A::IDENTITY));
                    let camera = Camera { target: bounds.center(), yaw: 0.55, pitch: 0.42, distance: 0.1 };
                    (camera.backed_to_show(bounds.corners(), 1.0), vec![piece], None)
                }
            };
            let scenery = Arc::new(Scenery::bare(pieces, BACKGROUND));
            let scene = Scene {
                figures: figure.iter().map(Figure::at_rest).collect(),
                ..Scene::amid(scenery, HOUR, camera)
            };
            let image = self.canvas.image(&mut graphics.renderer, &scene, UVec2::splat(SIDE), &[])?;
            let image = ColorImage::from_rgba_premultiplied([SIDE as usize; 2], &image);
            self.drawn.insert(key, ui.ctx().load_texture("thumbnail", image, egui::TextureOptions::LINEAR));
            ui.ctx().request_repaint();
        }
        Ok(())
    }
}

/// Looks at the face, which runs from the lowest of the head's own skin to as far above the eyes. So neither tall
/// hair nor a hat draws it off.
fn portrait_camera(body: &Body, model: &akimbo_render::Model) -> Camera {
    let skeleton = body.skeleton();
    let head = skeleton.role(Role::Head);
    let skin = model
        .meshes()
        .iter()
        .filter(|mesh| !mesh.is_garment)
        .flat_map(|mesh| mesh.positions.iter().zip(&mesh.mesh.influences));
    let mut heights: Vec<f32> = skin
        .filter(|(_, influence)| head.is_none_or(|head| influence.owner() == head))
        .map(|(at, _)| at.y)
        .collect();
    heights.sort_by(f32::total_cmp);
    let at = |share: f32| heights.get((share * heights.len() as f32) as usize).copied();
    let neck = head.map_or(Vec3::ZERO, |head| skeleton.position(head));
    let eyes = skeleton
        .role(Role::Eye(Side::Left))
        .map(|eye| skeleton.position(eye).y)
        .or(at(0.5))
        .unwrap_or(neck.y);
    let half = (eyes - at(0.02).unwrap_or(neck.y)).max(0.05 * eyes);
    Camera { target: neck.with_y(eyes - 0.05 * half), yaw: -0.25, pitch: 0.05, distance: 8.5 * half }
}
