//! A room's scenery, drawn and then measured pixel by pixel.

use akimbo_life::lot::{Axis, Edge, Wall};
use akimbo_render::{Camera, Canvas, Renderer, Scene};
use glam::{Affine3A, IVec2, UVec2, Vec3};

use crate::scenery::{Cutaway, Furnishing, Layout, SceneryBuilder};

const SIZE: UVec2 = UVec2::new(240, 180);
const CAMERA: Camera = Camera { target: Vec3::new(2.0, 0.5, 2.0), yaw: 0.0, pitch: 0.6, distance: 12.0 };

#[test]
fn night_darkens_the_lawn_while_lamps_keep_the_room_light() {
    let mut builder = SceneryBuilder::default();
    let sides = (0..4).flat_map(|at| [0, 4].map(|line| [(Axis::X, [at, line]), (Axis::Z, [line, at])]));
    let placement = Affine3A::from_translation(Vec3::new(2.0, 0.0, 2.0));
    let room = Layout {
        walls: sides.flatten().map(|(along, corner)| (Edge { along, corner }, Wall::Plain)).collect(),
        furniture: vec![Furnishing { model: builder.models.get("wardrobe"), placement }],
        floors: vec![Some("carpet".into()); 16],
        ..Layout::new(IVec2::splat(4))
    };
    let scenery = builder.of_layout(&room, Cutaway::Near, Vec3::ONE).unwrap();
    let (mut renderer, mut canvas) = (Renderer::headless().unwrap(), Canvas::default());
    let [noon, night] = [12.0, 0.0].map(|hour| {
        let image =
            canvas.image(&mut renderer, &Scene::amid(scenery.clone(), hour, CAMERA), SIZE, &[]).unwrap();
        [Vec3::new(-0.8, 0.0, 3.0), Vec3::new(1.0, 0.0, 2.5)].map(|point| {
            let clip = CAMERA.world_to_clip(SIZE.x as f32 / SIZE.y as f32).project_point3(point);
            let (x, y) = ((clip.x + 1.0) / 2.0 * SIZE.x as f32, (1.0 - clip.y) / 2.0 * SIZE.y as f32);
            image.get_pixel(x as u32, y as u32).0[..3].iter().map(|&level| f32::from(level)).sum::<f32>()
        })
    });
    assert!(night[0] < 0.5 * noon[0] && night[1] > 0.6 * noon[1], "{noon:?} {night:?}");
}
