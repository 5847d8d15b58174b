//! Small pictures of models and of Sims' faces, drawn a few a frame and then kept.

use std::collections::HashMap;
use std::sync::Arc;

use akimbo_core::Result;
use akimbo_core::formats::model::Model;
use akimbo_life::sim::{Picture, SimId};
use akimbo_render::{Bounds, Camera, Canvas, Figure, Piece, Scene, Scenery};
use egui::{Color32, ColorImage, Rect, TextureHandle, Ui, pos2};
use glam::{Affine3A, UVec2, Vec3};

use super::game::Game;
use crate::{Graphics, theme};

/// Pixels.
const SIDE: u32 = 112;
const A_FRAME: usize = 2;
/// sRGB.
const BACKGROUND: [u8; 3] = [233, 226, 210];
/// Light from over the camera's shoulder.
const HOUR: f32 = 12.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ThumbnailKey {
    /// By its address; the game's models outlive these pictures.
    Model(usize),
    Face(SimId),
}

#[derive(Default)]
pub(super) struct Thumbnails {
    canvas: Canvas,
    drawn: HashMap<ThumbnailKey, TextureHandle>,
    /// Asked for in this frame, and not yet drawn.
    wanted: Vec<Picture>,
}

fn key_of(picture: Picture, game: &mut Game) -> (ThumbnailKey, Arc<Model>) {
    let model = game.stage.scenery.models.picture(picture, &game.world.catalogue);
    match picture {
        Picture::Sim(id) => (ThumbnailKey::Face(id), model),
        _ => (ThumbnailKey::Model(Arc::as_ptr(&model).addr()), model),
    }
}

impl Thumbnails {
    /// A blank stands in until it has been drawn.
    pub fn paint(&mut self, ui: &Ui, rect: Rect, picture: Picture, game: &mut Game) {
        let rounding =
            if matches!(picture, Picture::Sim(_)) { rect.width() / 2.0 } else { theme::ROUNDING.into() };
        let shape = |colour| egui::epaint::RectShape::filled(rect, rounding, colour);
        match self.drawn.get(&key_of(picture, game).0) {
            Some(texture) => {
                let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
                ui.painter().add(shape(Color32::WHITE).with_texture(texture.id(), whole));
            }
            None => {
                ui.painter().add(shape(theme::HOVERED));
                self.wanted.extend(ui.is_rect_visible(rect).then_some(picture));
            }
        }
    }

    /// Call at the end of a frame.
    pub fn draw_wanted(&mut self, ui: &Ui, game: &mut Game, graphics: &mut Graphics) -> Result<()> {
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.retain(|&picture| {
            graphics.draws_views && !matches!(picture, Picture::Sim(id) if game.head(id).is_none())
        });
        for picture in wanted.into_iter().take(A_FRAME) {
            let (key, model) = key_of(picture, game);
            let sim = game.stage.animator.sims().find(|sim| key == ThumbnailKey::Face(sim.id));
            let (camera, pieces, figures) = match sim.map(|sim| sim.figure.model) {
                Some(body) => {
                    let crown =
                        body.meshes().iter().filter(|mesh| !mesh.is_garment).flat_map(|mesh| &mesh.positions);
                    let crown = crown.map(|point| point.y).fold(0.0, f32::max);
                    let camera =
                        Camera { target: Vec3::Y * (crown - 0.135), yaw: -0.25, pitch: 0.05, distance: 0.98 };
                    (camera, Vec::new(), vec![Figure::at_rest(body)])
                }
                None => {
                    let [min, max] = model.still.extent();
                    let (bounds, piece) = (Bounds { min, max }, Piece::new(&model.still, Affine3A::IDENTITY));
                    let camera = Camera { target: bounds.center(), yaw: 0.55, pitch: 0.42, distance: 0.1 };
                    (camera.backed_to_show(bounds.corners(), 1.0), vec![piece], Vec::new())
                }
            };
            let scenery = Arc::new(Scenery::bare(pieces, BACKGROUND));
            let scene = Scene { figures, ..Scene::amid(scenery, HOUR, camera) };
            let image = self.canvas.image(&mut graphics.renderer, &scene, UVec2::splat(SIDE), &[])?;
            let image = ColorImage::from_rgba_premultiplied([SIDE as usize; 2], &image);
            self.drawn.insert(key, ui.ctx().load_texture("thumbnail", image, egui::TextureOptions::LINEAR));
            ui.ctx().request_repaint();
        }
        Ok(())
    }
}
