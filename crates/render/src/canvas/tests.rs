//! A block on a slab, drawn and then measured pixel by pixel.

use akimbo_core::formats::model::{Paint, Surface};
use akimbo_core::{Body, Character};
use glam::{Affine3A, Vec3};

use super::*;
use crate::{Camera, Figure, Model, Piece};

const SIZE: UVec2 = UVec2::new(240, 180);
const CAMERA: Camera = Camera { target: Vec3::new(2.0, 0.5, 2.0), yaw: 0.0, pitch: 0.6, distance: 12.0 };

fn at(x: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, 0.0, z))
}

/// Taller than a child, in the middle of the slab.
fn block() -> Piece {
    Piece::new(
        &Arc::new(Surface::block(Vec3::new(1.0, 2.0, 0.6), 0.0, Paint::matt([150, 100, 60]))),
        at(2.0, 2.0),
    )
}

fn scenery() -> Arc<Scenery> {
    let slab = Arc::new(Surface::block(Vec3::new(4.0, 0.01, 4.0), 0.0, Paint::matt([90, 130, 170])));
    Arc::new(Scenery::bare(vec![block(), Piece::new(&slab, at(2.0, 2.0))], [0; 3]))
}

fn scene<'a>(scenery: &Arc<Scenery>, hour: f32, figure: Option<(&'a Model, Affine3A)>) -> Scene<'a> {
    let figure = figure.map(|(model, placement)| Figure { placement, ..Figure::at_rest(model) });
    Scene { figures: Vec::from_iter(figure), ..Scene::amid(Arc::clone(scenery), hour, CAMERA) }
}

fn child() -> Model {
    let character = Character::built_in("child").unwrap();
    Model::new(&Body::new(&character, &character.preset("neutral").unwrap()).unwrap())
}

fn brightness(image: &RgbaImage, point: Vec3) -> u32 {
    let clip = CAMERA.world_to_clip(SIZE.x as f32 / SIZE.y as f32).project_point3(point);
    let (x, y) = ((clip.x + 1.0) / 2.0 * SIZE.x as f32, (1.0 - clip.y) / 2.0 * SIZE.y as f32);
    image.get_pixel(x as u32, y as u32).0[..3].iter().map(|&level| u32::from(level)).sum()
}

#[test]
fn a_canvas_that_has_settled_shows_what_a_fresh_one_does() {
    let (mut renderer, scenery, child) = (Renderer::headless().unwrap(), scenery(), child());
    let (mut canvas, hasty) = (Canvas::default(), AutoQuality::new(true).quality());
    let quality = Quality { error: Quality::BEST.error, draft: 0.5, ..hasty };
    let last = scene(&scenery, 19.0, Some((&child, at(3.0, 3.0))));
    let turned = Scene { camera: CAMERA.orbited(0.3, 0.0, 1.0), ..scene(&scenery, 9.0, None) };
    canvas.draw(&mut renderer, &turned, SIZE, quality).unwrap();
    // The camera comes back, a figure crosses the slab, and evening falls.
    for step in 0..10 {
        let walking = scene(&scenery, 9.0, Some((&child, at(0.5 + 0.25 * step as f32, 3.0))));
        canvas.draw(&mut renderer, &walking, SIZE, quality).unwrap();
    }
    for _ in 0..SAMPLES {
        canvas.draw(&mut renderer, &last, SIZE, quality).unwrap();
    }
    assert!(canvas.is_settled());
    canvas.draw(&mut renderer, &last, SIZE, quality).unwrap();
    let fresh = Canvas::default().image(&mut renderer, &last, SIZE, &[]).unwrap();
    assert!(canvas.read(&mut renderer, &[]).unwrap() == fresh);
}

#[test]
fn a_canvas_and_a_picture_draw_a_scene_alike_with_scenery_and_without() {
    let (mut renderer, mut canvas, child) = (Renderer::headless().unwrap(), Canvas::default(), child());
    let amid = scene(&scenery(), 12.0, Some((&child, at(3.0, 3.0))));
    let images = [amid.clone(), Scene { scenery: None, ..amid.clone() }, amid].map(|scene| {
        let image = canvas.image(&mut renderer, &scene, SIZE, &[]).unwrap();
        let picture = Picture { views: vec![View::new(scene, SIZE)], overlays: Vec::new() };
        assert!(canvas.is_settled() && image == renderer.image(&picture, SIZE).unwrap());
        image
    });
    assert!(images[0] != images[1] && images[0] == images[2]);
}

#[test]
fn scenery_hides_a_figure_behind_it_and_not_one_before_it() {
    let (mut renderer, scenery, child) = (Renderer::headless().unwrap(), scenery(), child());
    let mut canvas = Canvas::default();
    let mut seen = |figure, z| {
        let image = canvas.image(&mut renderer, &scene(&scenery, 12.0, figure), SIZE, &[]).unwrap();
        brightness(&image, Vec3::new(2.0, 0.8, z))
    };
    assert_eq!(seen(Some((&child, at(2.0, 1.3))), 1.3), seen(None, 1.3));
    assert_ne!(seen(Some((&child, at(2.0, 2.6))), 2.6), seen(None, 2.6));
}

#[test]
fn a_prop_is_lit_as_scenery_is_with_a_figure_in_the_view() {
    let (mut renderer, scenery, child) = (Renderer::headless().unwrap(), scenery(), child());
    let mut canvas = Canvas::default();
    let [still, opaque, faded] = [None, Some(1.0), Some(0.99)].map(|opacity| {
        let props =
            Vec::from_iter(opacity.map(|opacity| Piece { tint: Vec3::ONE.extend(opacity), ..block() }));
        let scene = Scene { props, ..scene(&scenery, 12.0, Some((&child, at(0.7, 3.0)))) };
        brightness(&canvas.image(&mut renderer, &scene, SIZE, &[]).unwrap(), Vec3::new(2.22, 1.4, 2.15))
    });
    assert!(still.abs_diff(opaque) < 10 && still.abs_diff(faded) < 10, "{still} {opaque} {faded}");
}
