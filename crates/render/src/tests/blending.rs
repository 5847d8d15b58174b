//! Surfaces that let others show through.

use akimbo_core::{Body, Character};

use super::*;

fn glass([red, green, blue]: [f32; 3]) -> Material {
    Material { color: [red, green, blue, 0.7], alpha: Alpha::Blend, double_sided: true, ..plain(GREY) }
}

/// Two cards in one section: a red one, and then a green one behind it.
fn red_before_green(material: Material) -> Mesh {
    let [mut both, far] = [0.2, -0.2].map(|z| card(MIDDLE + Vec3::Z * z, 1.0, material.clone()));
    both.sections[0].triangles.extend(far.triangles().map(|corners| corners.map(|vertex| vertex + 4)));
    both.positions.extend(far.positions);
    both.uvs.extend(far.uvs);
    both.influences.extend([Influence::rigid(JointId(1)); 4]);
    both.points = (0..8).collect();
    Mesh { colors: [[[1.0, 0.0, 0.0, 1.0]; 4], [[0.0, 1.0, 0.0, 1.0]; 4]].concat(), ..both }
}

#[test]
fn the_nearer_of_two_blended_triangles_is_on_top_as_the_figure_is_posed_and_seen() {
    let (mut studio, model) = (Studio::new(), model([red_before_green(glass([0.8; 3]))]));
    let mut redness = |yaw, palette: &[Affine3A]| {
        let figure = Figure { palette, ..Figure::at_rest(&model) };
        let color = studio.shoot(view(Camera { yaw, ..FRONT }, vec![figure])).at(MIDDLE);
        color.x - color.y
    };
    assert!(redness(0.0, &[]) > 40.0 && redness(PI, &[]) < -40.0);
    assert!(redness(0.0, &[Affine3A::IDENTITY, Affine3A::from_translation(Vec3::Z)]) < -40.0);
}

#[test]
fn sections_are_sorted_by_their_draw_order_and_then_by_distance() {
    let mut studio = Studio::new();
    let [by_distance, by_order] = [0, 1].map(|draw_order| {
        let far = card(MIDDLE - Vec3::Z * 0.3, 1.0, Material { draw_order, ..glass(GREEN) });
        studio.front([card(MIDDLE, 1.0, glass(RED)), far]).at(MIDDLE)
    });
    assert!(by_distance.x > by_distance.y + 40.0 && by_order.y > by_order.x + 40.0);
}

#[test]
fn the_solid_part_of_a_blended_surface_hides_what_passes_behind_it() {
    let mostly_solid = painted(16, |x, y| [255, 0, 0, if x + y == 0 { 0 } else { 255 }]);
    // Its triangles' middles are nearer than the card's, and its left half is behind the card.
    let slanted = sheet(1, glass(GREEN), |uv| Vec3::new(uv.x - 0.5, 1.5 - uv.y, 2.0 * uv.x - 0.5));
    let shot =
        Studio::new().front([card(MIDDLE, 1.0, Material { alpha: Alpha::Blend, ..mostly_solid }), slanted]);
    let (left, right) = (shot.at(MIDDLE - Vec3::X * 0.36), shot.at(MIDDLE + Vec3::X * 0.3));
    assert!(is_red(left) && right.y > right.x, "{left} {right}");
}

#[test]
fn the_cases_of_drawing_look_like_the_model_that_they_were_made_from() {
    let files = [
        "data/characters/mesh2motion/human-male.glb",
        "cases/materials/blend.glb",
        "cases/materials/specgloss.glb",
    ];
    let [Some(plain), Some(blend), Some(glossy)] = files.map(akimbo_testing::shared) else { return };
    let mut studio = Studio::new();
    let [plain, blend, glossy] = [plain, blend, glossy].map(|path| {
        let model = Model::new(&Body::new(&Character::load(path).unwrap(), &Default::default()).unwrap());
        studio.shoot(view(Camera { yaw: 0.6, ..FRONT }, vec![Figure::at_rest(&model)]))
    });
    assert!(blend.image == plain.image);
    let orange = |shot: &Shot| shot.count(|color| color.x > color.y + 25.0 && color.y > color.z + 25.0);
    assert!(orange(&plain) > 1000 && orange(&glossy).abs_diff(orange(&plain)) < orange(&plain) / 5);
}
