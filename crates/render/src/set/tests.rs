//! Small lots, drawn and then measured pixel by pixel.

use akimbo_core::Character;
use akimbo_life::lot::{Axis, Edge, Wall};
use akimbo_stage::scenery::{Builder, Cutaway, Furnishing, Layout, Models};
use glam::{IVec2, UVec2, Vec3};
use image::RgbaImage;

use super::*;
use crate::Renderer;

const SIZE: UVec2 = UVec2::new(240, 180);
const CAMERA: Camera = Camera { target: Vec3::new(2.0, 0.5, 2.0), yaw: 0.0, pitch: 0.6, distance: 12.0 };

fn at(x: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, 0.0, z))
}

/// A room of four metres square, with a wardrobe in its middle.
fn room() -> Arc<Scenery> {
    let mut models = Models::default();
    let sides = (0..4).flat_map(|at| [0, 4].map(|line| [(Axis::X, [at, line]), (Axis::Z, [line, at])]));
    let layout = Layout {
        walls: sides.flatten().map(|(along, corner)| (Edge { along, corner }, Wall::Plain)).collect(),
        furniture: vec![Furnishing { model: models.get("wardrobe"), placement: at(2.0, 2.0) }],
        floors: vec![Some("carpet".into()); 16],
        ..Layout::new(IVec2::splat(4))
    };
    Builder::default().scenery(&layout, Cutaway::Near, Vec3::ONE, &mut models).unwrap()
}

fn scene<'a>(scenery: &'a Arc<Scenery>, hour: f32, actors: &[(&'a Body, Affine3A)]) -> Scene<'a> {
    let actors = actors.iter().map(|&(body, placement)| Actor { body, palette: &[], morphs: &[], placement });
    Scene {
        camera: CAMERA,
        daylight: Daylight::at(hour),
        scenery: Arc::clone(scenery),
        actors: actors.collect(),
        props: Vec::new(),
    }
}

fn child() -> Body {
    let character = Character::built_in("child").unwrap();
    Body::new(&character, &character.preset("neutral").unwrap()).unwrap()
}

fn brightness(image: &RgbaImage, point: Vec3) -> u32 {
    let clip = CAMERA.world_to_clip(SIZE.x as f32 / SIZE.y as f32).project_point3(point);
    let (x, y) = ((clip.x + 1.0) / 2.0 * SIZE.x as f32, (1.0 - clip.y) / 2.0 * SIZE.y as f32);
    image.get_pixel(x as u32, y as u32).0[..3].iter().map(|&level| u32::from(level)).sum()
}

#[test]
fn a_canvas_that_has_settled_shows_what_a_fresh_one_does() {
    let (mut renderer, scenery, body) = (Renderer::headless().unwrap(), room(), child());
    let (mut canvas, hasty) = (Canvas::default(), Governor::new(true).quality());
    let quality = Quality { error: Quality::BEST.error, draft: 0.5, ..hasty };
    let last = scene(&scenery, 19.0, &[(&body, at(3.0, 3.0))]);
    let turned = Scene { camera: CAMERA.orbited(0.3, 0.0, 1.0), ..scene(&scenery, 9.0, &[]) };
    canvas.draw(&mut renderer, &turned, SIZE, quality).unwrap();
    // The camera comes back, a Sim crosses the room, and evening falls.
    for step in 0..10 {
        let walking = scene(&scenery, 9.0, &[(&body, at(0.5 + 0.25 * step as f32, 3.0))]);
        canvas.draw(&mut renderer, &walking, SIZE, quality).unwrap();
    }
    for _ in 0..quality::SAMPLES {
        canvas.draw(&mut renderer, &last, SIZE, quality).unwrap();
    }
    assert!(canvas.is_settled());
    let fresh = Canvas::default().image(&mut renderer, &last, SIZE, Quality::BEST).unwrap();
    assert!(canvas.image(&mut renderer, &last, SIZE, quality).unwrap() == fresh);
}

#[test]
fn furniture_hides_a_sim_behind_it_and_not_one_before_it() {
    let (mut renderer, scenery, body) = (Renderer::headless().unwrap(), room(), child());
    let mut canvas = Canvas::default();
    let mut seen = |actors: &[_], z| {
        let image = canvas.image(&mut renderer, &scene(&scenery, 12.0, actors), SIZE, Quality::BEST).unwrap();
        brightness(&image, Vec3::new(2.0, 0.8, z))
    };
    assert_eq!(seen(&[(&body, at(2.0, 1.3))], 1.3), seen(&[], 1.3));
    assert_ne!(seen(&[(&body, at(2.0, 2.6))], 2.6), seen(&[], 2.6));
}

#[test]
fn a_prop_is_lit_as_furniture_is_with_a_sim_in_the_view() {
    let (mut renderer, scenery, body) = (Renderer::headless().unwrap(), room(), child());
    let (wardrobe, mut canvas) = (Models::default().get("wardrobe"), Canvas::default());
    let [still, opaque, faded] = [None, Some(1.0), Some(0.99)].map(|opacity| {
        let piece =
            |opacity| Piece { tint: Vec3::ONE.extend(opacity), ..Piece::new(&wardrobe.still, at(2.0, 2.0)) };
        let scene = Scene {
            props: Vec::from_iter(opacity.map(piece)),
            ..scene(&scenery, 12.0, &[(&body, at(0.7, 3.0))])
        };
        brightness(
            &canvas.image(&mut renderer, &scene, SIZE, Quality::BEST).unwrap(),
            Vec3::new(2.22, 1.4, 2.15),
        )
    });
    assert!(still.abs_diff(opaque) < 10 && still.abs_diff(faded) < 10, "{still} {opaque} {faded}");
}

#[test]
fn night_darkens_the_lawn_while_lamps_keep_the_room_light() {
    let (mut renderer, scenery, mut canvas) = (Renderer::headless().unwrap(), room(), Canvas::default());
    let [noon, night] = [12.0, 0.0].map(|hour| {
        let image = canvas.image(&mut renderer, &scene(&scenery, hour, &[]), SIZE, Quality::BEST).unwrap();
        [Vec3::new(-0.8, 0.0, 3.0), Vec3::new(1.0, 0.0, 2.5)].map(|point| brightness(&image, point) as f32)
    });
    assert!(night[0] < 0.5 * noon[0] && night[1] > 0.6 * noon[1], "{noon:?} {night:?}");
}

#[test]
#[ignore = "draws docs/images/furniture.jpg"]
fn draw_the_furniture() {
    let (mut models, mut layout) = (Models::default(), Layout::new(IVec2::new(28, 24)));
    layout.floors.fill(Some("sand".into()));
    let (mut props, mut corner) = (Vec::new(), glam::Vec2::new(0.5, 1.0));
    let catalogue = akimbo_life::content::Content::plain().unwrap();
    let mut all: Vec<_> = catalogue.kinds.iter().map(|kind| models.of(kind)).collect();
    let size = |model: &akimbo_core::formats::model::Model| model.still.extent()[1] - model.still.extent()[0];
    all.retain(|model| size(model).max_element() < 3.0 && model.still.triangle_count() > 0);
    all.sort_by(|a, b| size(b).y.total_cmp(&size(a).y));
    for model in all {
        let scale = (0.45 / size(&model).max_element()).max(1.0);
        let width = size(&model).x * scale + 0.35;
        if corner.x + width > 15.0 {
            corner = glam::Vec2::new(0.5, corner.y + if size(&model).y > 0.3 { 2.4 } else { 1.6 });
        }
        let lift = Vec3::Y * -model.still.extent()[0].y.min(0.0) * scale;
        let placement = at(6.0 + corner.x + width / 2.0, 6.0 + corner.y)
            * Affine3A::from_scale_rotation_translation(
                Vec3::splat(scale),
                glam::Quat::from_rotation_y(-0.3),
                lift,
            );
        props.extend(Piece::effects(&model, placement, true, 1.0));
        layout.furniture.push(Furnishing { model, placement });
        corner.x += width;
    }
    let scenery = Builder::default().scenery(&layout, Cutaway::Near, Vec3::ONE, &mut models).unwrap();
    let camera =
        Camera { target: Vec3::new(13.4, 0.4, corner.y / 2.0 + 7.1), yaw: 0.0, pitch: 0.62, distance: 23.0 };
    let scene = Scene { camera, props, ..scene(&scenery, 14.5, &[]) };
    let image = Canvas::default().image(
        &mut Renderer::headless().unwrap(),
        &scene,
        UVec2::new(1400, 900),
        Quality::BEST,
    );
    std::fs::write("docs/images/furniture.jpg", crate::jpeg(image.unwrap()).unwrap()).unwrap();
}
