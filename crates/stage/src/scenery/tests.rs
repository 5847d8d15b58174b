use std::sync::Arc;

use akimbo_life::lot::{Axis, Edge, Wall};
use glam::{Affine3A, IVec2, Vec3};

use super::*;

/// A room from (1, 1) to (4, 4) with a lamp in it, on a lawn.
fn cabin(models: &mut Models) -> Layout {
    let sides = (1..4).flat_map(|at| [1, 4].map(|line| [(Axis::X, [at, line]), (Axis::Z, [line, at])]));
    let walls = sides.flatten().map(|(along, corner)| (Edge { along, corner }, Wall::Plain)).collect();
    let placement = Affine3A::from_translation(Vec3::new(1.5, 0.0, 1.5));
    let furniture = vec![Furnishing { model: models.get("floor-lamp"), placement }];
    Layout { walls, furniture, ..Layout::new(IVec2::splat(6)) }
}

#[test]
fn only_the_walls_behind_a_room_stay_up() {
    let mut builder = SceneryBuilder::default();
    let layout = cabin(&mut builder.models);
    let mut tall = |cutaway, viewer| {
        let scenery = builder.of_layout(&layout, cutaway, viewer).unwrap();
        let points = scenery.pieces[1].surface.vertices.iter().map(|vertex| vertex.position);
        points.filter(|point| point.y > 1.0).collect::<Vec<_>>()
    };
    let from_front = tall(Cutaway::Near, Vec3::ONE);
    assert!(!from_front.is_empty() && from_front.iter().all(|point| point.x.min(point.z) < 1.1));
    assert!(
        tall(Cutaway::Near, Vec3::new(-1.0, 1.0, 1.0)).iter().all(|point| point.x > 3.9 || point.z < 1.1)
    );
    assert_eq!(tall(Cutaway::Up, Vec3::ONE).len(), 2 * from_front.len());
    assert!(tall(Cutaway::Down, Vec3::ONE).is_empty());
}

#[test]
fn a_lamp_lights_its_room_and_not_the_lawn_behind_the_wall() {
    let layout = cabin(&mut Models::default());
    let map = light_map::of(&layout, &layout.rooms());
    let lamplight = |x, z| {
        let texel = ((glam::Vec2::new(x, z) - map.min) / (map.max - map.min) * map.size.as_vec2()).as_ivec2();
        map.texels[(texel.y * map.size.x + texel.x) as usize][1]
    };
    assert!(lamplight(1.2, 1.5) > lamplight(3.8, 3.8) + 50 && lamplight(3.8, 3.8) > 50);
    assert_eq!(lamplight(0.9, 1.5), 0);
}

#[test]
fn unchanged_scenery_is_not_built_again() {
    let mut builder = SceneryBuilder::default();
    let mut layout = cabin(&mut builder.models);
    let mut build = |layout: &Layout| builder.of_layout(layout, Cutaway::Near, Vec3::ONE).unwrap();
    let first = build(&layout);
    assert!(Arc::ptr_eq(&first, &build(&layout)));
    layout.furniture.clear();
    assert_eq!(build(&layout).pieces.len(), first.pieces.len() - 1);
}

#[test]
fn a_missing_model_is_reported_once_and_has_a_stand_in() {
    let mut models = Models::default();
    assert!(Arc::ptr_eq(&models.get("soffa"), &models.get("soffa")));
    assert!(models.get("soffa").triangles().count() > 0);
    assert_eq!(
        models.faults.iter().map(|fault| fault.remedy()).collect::<Vec<_>>(),
        ["did you mean `sofa`?"]
    );
}
