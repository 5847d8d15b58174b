//! Small scenes, drawn and then measured pixel by pixel.

mod blending;
mod buffers;
mod materials;

use std::f32::consts::PI;
use std::sync::Arc;

use akimbo_core::body::{
    Alpha, Influence, Map, MapKind, Material, Mesh, Morph, Section, ShapedMesh, Texture,
};
use akimbo_core::rig::JointId;
use glam::{Affine3A, IVec2, UVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};

use super::*;

const SIZE: UVec2 = UVec2::splat(160);
const WHOLE: Viewport = Viewport { corner: UVec2::ZERO, size: SIZE };
const MIDDLE: Vec3 = Vec3::new(0.0, 1.0, 0.0);
/// Sees about 2.2 m square round `MIDDLE`.
const FRONT: Camera = Camera { target: MIDDLE, yaw: 0.0, pitch: 0.0, distance: 5.0 };
const RED: [f32; 3] = [0.8, 0.0, 0.0];
const GREEN: [f32; 3] = [0.0, 0.8, 0.0];
const GREY: [f32; 3] = [0.5; 3];

/// A grid of `cells` squares a side, bent by `place`, on joint 0.
fn sheet(cells: u32, material: Material, place: impl Fn(Vec2) -> Vec3) -> Mesh {
    let side = cells + 1;
    let uvs: Vec<Vec2> =
        (0..side * side).map(|i| UVec2::new(i % side, i / side).as_vec2() / cells as f32).collect();
    let corners = (0..cells * cells).map(|cell| cell / cells * side + cell % cells);
    let triangles = corners.flat_map(|i| [[i, i + side, i + 1], [i + 1, i + side, i + side + 1]]).collect();
    Mesh {
        name: "sheet".into(),
        positions: uvs.iter().map(|&uv| place(uv)).collect(),
        influences: vec![Influence::rigid(JointId(0)); uvs.len()],
        points: (0..side * side).collect(),
        uvs,
        sections: vec![Section { triangles, material }],
        ..Mesh::default()
    }
}

/// A square that faces +Z.
fn card(center: Vec3, side: f32, material: Material) -> Mesh {
    sheet(1, material, |uv| center + Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0) * side)
}

fn ball(center: Vec3, radius: f32, material: Material) -> Mesh {
    sheet(32, material, |uv| {
        let (round, down) = (PI * (2.0 * uv.x - 1.0), PI * uv.y);
        center + Vec3::new(down.sin() * round.sin(), down.cos(), down.sin() * round.cos()) * radius
    })
}

fn plain(color: [f32; 3]) -> Material {
    Material::plain("plain", color)
}

fn painted(side: u32, paint: fn(u32, u32) -> [u8; 4]) -> Material {
    let texture = Texture::painted(move || RgbaImage::from_fn(side, side, |x, y| Rgba(paint(x, y))));
    Material { maps: vec![Map::new(MapKind::Color, texture)], ..plain([1.0; 3]) }
}

fn shaped(mesh: impl Into<Arc<Mesh>>) -> ShapedMesh {
    let mesh = mesh.into();
    let (positions, sections) = (mesh.positions.clone(), mesh.sections.clone());
    ShapedMesh { normals: mesh.smooth_normals(&positions), positions, sections, mesh, is_garment: false }
}

fn view<'a>(camera: Camera, figures: Vec<Figure<'a>>) -> View<'a> {
    View::new(Scene { figures, ..Scene::new(camera) }, SIZE)
}

fn model(meshes: impl IntoIterator<Item = Mesh>) -> Model {
    Model::of_meshes(meshes.into_iter().map(shaped).collect())
}

struct Studio(Renderer);

impl Studio {
    fn new() -> Self {
        Self(Renderer::headless().unwrap())
    }

    fn shoot(&mut self, view: View) -> Shot {
        let (camera, size) = (view.scene.camera, view.viewport.size);
        Shot {
            image: self.0.image(&Picture { views: vec![view], overlays: Vec::new() }, size).unwrap(),
            camera,
        }
    }

    fn front(&mut self, meshes: impl IntoIterator<Item = Mesh>) -> Shot {
        self.shoot(view(FRONT, vec![Figure::at_rest(&model(meshes))]))
    }
}

struct Shot {
    image: RgbaImage,
    camera: Camera,
}

impl Shot {
    /// The colour of the pixel that shows a point of the world.
    fn at(&self, point: Vec3) -> Vec3 {
        let size = UVec2::from(self.image.dimensions()).as_vec2();
        let clip = self.camera.world_to_clip(size.x / size.y).project_point3(point);
        let pixel = (Vec2::new(1.0 + clip.x, 1.0 - clip.y) / 2.0 * size).as_uvec2();
        rgb(self.image.get_pixel(pixel.x, pixel.y))
    }

    fn count(&self, test: impl Fn(Vec3) -> bool) -> usize {
        self.image.pixels().filter(|pixel| test(rgb(pixel))).count()
    }
}

fn rgb(pixel: &Rgba<u8>) -> Vec3 {
    Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into())
}

fn is_red(color: Vec3) -> bool {
    color.x > 2.0 * color.y.max(color.z)
}

fn is_green(color: Vec3) -> bool {
    color.y > 2.0 * color.x.max(color.z)
}

#[test]
fn joints_and_placement_move_a_figure_by_its_weights() {
    let mut studio = Studio::new();
    let mut mesh = card(MIDDLE, 0.2, plain(RED));
    mesh.influences.fill(Influence::strongest([(JointId(0), 0.25), (JointId(2), 0.75)]).unwrap());
    let model = model([mesh]);
    let palette = [Vec3::ZERO, Vec3::NEG_X, Vec3::X * 0.8].map(Affine3A::from_translation);
    let placement = Affine3A::from_translation(Vec3::Y * 0.5);
    let shot =
        studio.shoot(view(FRONT, vec![Figure { palette: &palette, placement, ..Figure::at_rest(&model) }]));
    let red_at = |x| is_red(shot.at(Vec3::new(x, 1.5, 0.0)));
    assert_eq!([0.0, 0.47, 0.53, 0.67, 0.73].map(red_at), [false, false, true, true, false]);
}

#[test]
fn morph_weights_run_through_the_meshes_in_order() {
    let mut studio = Studio::new();
    let morph = |shift| Morph {
        name: "morph".into(),
        saved: 0.0,
        shifts: (0..4).map(|vertex| (vertex, shift)).collect(),
    };
    let model = model([
        Mesh { morphs: vec![morph(Vec3::X), morph(Vec3::Y)], ..card(MIDDLE, 0.1, plain(RED)) },
        Mesh { morphs: vec![morph(Vec3::NEG_X)], ..card(MIDDLE, 0.1, plain(GREEN)) },
    ]);
    let shot =
        studio.shoot(view(FRONT, vec![Figure { morphs: &[0.3, 0.6, 0.9], ..Figure::at_rest(&model) }]));
    assert!(is_red(shot.at(Vec3::new(0.3, 1.6, 0.0))) && is_green(shot.at(Vec3::new(-0.9, 1.0, 0.0))));
}

#[test]
fn textures_and_vertex_colours_show_the_right_way_up() {
    let mut studio = Studio::new();
    let (top_left, others) =
        (Vec3::new(-0.25, 1.25, 0.0), [Vec3::new(0.25, 1.25, 0.0), Vec3::new(-0.25, 0.75, 0.0)]);
    let corner = painted(16, |x, y| if x < 8 && y < 8 { [255, 0, 0, 255] } else { [0, 255, 0, 255] });
    let shot = studio.front([card(MIDDLE, 1.0, corner)]);
    assert!(is_red(shot.at(top_left)) && others.iter().all(|&point| is_green(shot.at(point))));
    let tinted = Mesh { colors: vec![[0.0, 1.0, 0.0, 1.0]; 4], ..card(MIDDLE, 1.0, plain([1.0; 3])) };
    assert!(is_green(studio.front([tinted]).at(MIDDLE)));
}

#[test]
fn a_fine_pattern_blends_to_an_even_tone() {
    let checks = painted(512, |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let mut studio = Studio::new();
    let [checked, grey] =
        [checks, plain(GREY)].map(|material| studio.front([card(MIDDLE, 1.0, material)]).image);
    assert!(checked.iter().zip(grey.iter()).all(|(a, b)| a.abs_diff(*b) <= 6));
}

#[test]
fn masks_cut_holes_and_blends_tint() {
    let mut studio = Studio::new();
    let behind = || card(MIDDLE - Vec3::Z * 0.5, 2.0, plain(GREEN));
    let (left, right) = (MIDDLE - Vec3::X * 0.25, MIDDLE + Vec3::X * 0.25);
    let holed = painted(16, |x, _| [255, 0, 0, if x < 8 { 60 } else { 200 }]);
    let shot =
        studio.front([card(MIDDLE, 1.0, Material { alpha: Alpha::Mask(0.5), ..holed.clone() }), behind()]);
    assert!(is_green(shot.at(left)) && is_red(shot.at(right)));
    let shot = studio.front([card(MIDDLE, 1.0, Material { alpha: Alpha::Blend, ..holed.clone() }), behind()]);
    assert!(
        shot.at(left).x > 50.0 && shot.at(left).y > shot.at(left).x && shot.at(right).x > shot.at(right).y
    );
    assert!(is_red(studio.front([card(MIDDLE, 1.0, holed), behind()]).at(left)));
}

#[test]
fn only_a_double_sided_surface_shows_its_back() {
    let mut studio = Studio::new();
    let [single, double] =
        [false, true].map(|double_sided| model([card(MIDDLE, 1.0, Material { double_sided, ..plain(RED) })]));
    let mut middle = |model, placement| {
        studio.shoot(view(FRONT, vec![Figure { placement, ..Figure::at_rest(model) }])).at(MIDDLE)
    };
    let front = middle(&single, Affine3A::IDENTITY);
    assert!(!is_red(middle(&single, Affine3A::from_rotation_y(PI))));
    assert!(middle(&double, Affine3A::from_rotation_y(PI)).distance(front) < 3.0);
    assert!(middle(&single, Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0))).distance(front) < 3.0);
}

#[test]
fn a_smooth_metal_has_a_highlight_and_bright_light_is_not_clipped() {
    let mut studio = Studio::new();
    let mut brightest = |material| {
        let shot = studio.front([ball(MIDDLE, 0.8, material)]);
        // Within the ball, as the floor is bright too.
        (45..115)
            .flat_map(|x| (45..115).map(move |y| (x, y)))
            .map(|at: (u32, u32)| shot.image[at][0])
            .max()
            .unwrap()
    };
    assert!(
        brightest(Material { metallic: 1.0, roughness: 0.3, ..plain([0.3; 3]) })
            > brightest(plain([0.3; 3])) + 50
    );
    let [bright, brighter] =
        [1.2, 2.5].map(|red| brightest(Material { emissive: [red, 0.0, 0.0], ..plain([0.0; 3]) }));
    assert!(bright < brighter && brighter < 255, "{bright} {brighter}");
}

#[test]
fn a_shadow_falls_away_from_the_sun_and_softens_with_distance() {
    let mut studio = Studio::new();
    let camera = Camera { target: Vec3::ZERO, yaw: 0.0, pitch: 1.5, distance: 1.6 };
    let sun = Vec3::new(-1.0, 1.0, 0.0).normalize();
    let sunlit = |figures| {
        let mut view = view(camera, figures);
        view.scene.daylight.toward = sun;
        view
    };
    // A tall wall whose shadow has one edge along the X axis.
    let wall = sheet(1, plain(GREY), |uv| Vec3::new(-0.35, 1.0 - uv.y, uv.x - 1.0));
    let model = model([wall]);
    let [bare, shot] =
        [Vec::new(), vec![Figure::at_rest(&model)]].map(|figures| studio.shoot(sunlit(figures)));
    let light = |x, z| shot.at(Vec3::new(x, 0.0, z)).x / bare.at(Vec3::new(x, 0.0, z)).x;
    // Full shadow leaves 0.73 of the red: `SHADOW_TINT` in floor.wgsl.
    assert!(light(0.1, -0.2) < 0.76 && light(0.1, 0.2) > 0.98);
    let penumbra = |x| (-50..50).filter(|&z| (0.77..0.96).contains(&light(x, z as f32 * 0.002))).count();
    assert!(
        penumbra(0.3) >= 15 && penumbra(0.3) > 2 * penumbra(-0.15),
        "{} {}",
        penumbra(0.3),
        penumbra(-0.15)
    );
}

#[test]
fn a_touch_darkens_the_surface_even_on_its_sunny_side() {
    let mut studio = Studio::new();
    let camera = Camera { distance: 1.5, ..FRONT };
    let [touching, hovering] = [0.05, 0.4].map(|lift| {
        let model = model([card(MIDDLE, 2.0, plain(GREY)), ball(MIDDLE + Vec3::Z * lift, 0.05, plain(GREY))]);
        studio.shoot(view(camera, vec![Figure::at_rest(&model)])).at(MIDDLE + Vec3::new(-0.055, 0.055, 0.0)).x
    });
    assert!(touching < hovering - 4.0, "{touching} {hovering}");
}

#[test]
fn a_ball_does_not_shadow_itself_in_specks() {
    let shot = Studio::new().front([ball(MIDDLE, 0.9, plain(GREY))]);
    let level = |x, y| i32::from(shot.image.get_pixel(x, y)[0]);
    for (x, y) in (40..120).flat_map(|x| (40..120).map(move |y| (x, y))) {
        let bump = 4 * level(x, y) - level(x - 1, y) - level(x + 1, y) - level(x, y - 1) - level(x, y + 1);
        assert!(bump.abs() <= 16, "a speck of {bump} at {x}, {y}");
    }
}

#[test]
fn a_slanted_edge_is_smoothed() {
    let slanted = sheet(1, plain(RED), |uv| Vec3::new(uv.x + 0.3 * uv.y - 0.6, 1.6 - uv.y, 0.0));
    let shot = Studio::new().front([slanted]);
    let full = shot.at(MIDDLE).x;
    let partial = |color: Vec3| color.x > color.z && color.x < full - 15.0;
    assert!(shot.count(partial) > 40, "{}", shot.count(partial));
}

#[test]
fn the_floor_hides_what_sinks_under_it() {
    let mut studio = Studio::new();
    let model = model([card(Vec3::ZERO, 1.0, plain(RED))]);
    let shot =
        studio.shoot(view(Camera { target: Vec3::ZERO, pitch: 0.3, ..FRONT }, vec![Figure::at_rest(&model)]));
    assert!(is_red(shot.at(Vec3::Y * 0.1)) && !is_red(shot.at(Vec3::Y * -0.1)));
}

#[test]
fn dots_have_a_size_in_the_world_and_fade_behind_a_figure() {
    let mut studio = Studio::new();
    let model = model([card(MIDDLE, 2.0, plain([0.02; 3]))]);
    let mut shoot = |z, hidden_opacity| {
        let dot = Dot { center: MIDDLE + Vec3::Z * z, radius: 0.15, color: [0, 255, 0, 255], hidden_opacity };
        studio.shoot(View::new(
            Scene { dots: vec![dot], figures: vec![Figure::at_rest(&model)], ..Scene::new(FRONT) },
            SIZE,
        ))
    };
    let (on, near) = (shoot(0.0, 0.0), shoot(2.5, 0.0));
    assert_eq!(on.at(MIDDLE), Vec3::Y * 255.0);
    assert!((3.5..5.5).contains(&(near.count(is_green) as f32 / on.count(is_green) as f32)));
    assert_eq!(shoot(-1.0, 0.0).count(is_green), 0);
    assert!((120.0..180.0).contains(&shoot(-1.0, 0.5).at(MIDDLE).y));
}

#[test]
fn views_and_labels_keep_to_their_places() {
    let mut studio = Studio::new();
    let models = [RED, GREEN].map(|color| model([card(MIDDLE, 9.0, plain(color))]));
    let half = |index: usize| View {
        viewport: Viewport { corner: UVec2::X * 80 * index as u32, size: UVec2::new(80, 120) },
        ..view(Camera { target: Vec3::Y * 3.0, ..FRONT }, vec![Figure::at_rest(&models[index])])
    };
    let text = "A line far too long for its room".into();
    let label = Label {
        text,
        center: IVec2::new(80, 140),
        height: 30,
        room: 120,
        color: [0, 0, 255],
        plate: None,
        bold: true,
    };
    let image = studio
        .0
        .image(&Picture { views: vec![half(0), half(1)], overlays: vec![Overlay::Label(label)] }, SIZE)
        .unwrap();
    let span = |test: fn(Vec3) -> bool| {
        let found = image.enumerate_pixels().filter(|(.., pixel)| test(rgb(pixel)));
        let bounds = Bounds::around(found.map(|(x, y, _)| Vec3::new(x as f32, y as f32, 0.0)));
        [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y].map(|side| side as u32)
    };
    assert_eq!((span(is_red), span(is_green)), ([0, 0, 79, 119], [80, 0, 159, 119]));
    let [left, top, right, bottom] =
        span(|color| color.z > color.max_element() - 1.0 && color.z > color.x + color.y);
    assert!((18..24).contains(&left) && (136..142).contains(&right) && top > 130 && bottom < 150);
}

#[test]
fn an_srgb_target_gets_the_same_picture() {
    let mut studio = Studio::new();
    let model = model([ball(MIDDLE, 0.5, plain(RED))]);
    let viewport = Viewport { size: SIZE - 8, ..WHOLE };
    let picture = Picture {
        views: vec![View { viewport, ..view(FRONT, vec![Figure::at_rest(&model)]) }],
        overlays: Vec::new(),
    };
    let format = wgpu::TextureFormat::Rgba8UnormSrgb;
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let texture = studio.0.gpu.device.create_texture(&gpu::texture_descriptor(SIZE, format, usage));
    studio
        .0
        .draw(&picture, Target { view: &texture.create_view(&Default::default()), format, size: SIZE })
        .unwrap();
    let (srgb, plain) =
        (renderer::read_back(&studio.0.gpu, &texture).unwrap(), studio.0.image(&picture, SIZE).unwrap());
    assert!(srgb.iter().zip(plain.iter()).all(|(a, b)| a.abs_diff(*b) <= 2));
}

#[test]
fn odd_input_is_drawn_or_refused_without_a_panic() {
    let mut studio = Studio::new();
    let damaged =
        Material { maps: vec![Map::new(MapKind::Color, Texture::from_file(vec![1, 2, 3]))], ..plain(RED) };
    let hidden = Mesh { sections: Vec::new(), ..card(MIDDLE, 2.0, plain(GREEN)) };
    assert!(is_red(studio.front([hidden, card(MIDDLE, 1.0, damaged)]).at(MIDDLE)));
    for size in [UVec2::new(0, 10), UVec2::new(1 << 20, 10)] {
        assert!(studio.0.image(&Picture::default(), size).unwrap_err().remedy().contains("each side"));
    }
}
