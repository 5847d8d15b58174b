//! The two meshes that are drawn, the skin and the eyes, and their colours.
//!
//! The colours are functions of a place on the neutral body, in metres. Painted into a texture, they
//! then follow every slider.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::RgbaImage;

use super::obj::Obj;
use super::paint;
use super::rig::{Groups, mean};
use crate::Result;
use crate::body::{Influence, Map, MapKind, Material, Mesh, Texture, linear};

pub(super) const GROUP: &str = "body";
const EYE_GROUPS: [&str; 2] = ["helper-l-eye", "helper-r-eye"];
const SKIN_PIXELS: u32 = 1024;
const EYE_PIXELS: u32 = 128;
/// The width of the square, centred on an eyeball and seen from the front, that its texture covers.
const EYE_SQUARE: f32 = 0.032;
/// The width of the trim.
const HEM: f32 = 0.014;
/// The height above which there is only head.
const CHIN: f32 = 1.435;

// The texture multiplies the skin's colour, so that a body file can change that. The rest must be darker.
const SKIN: [u8; 3] = [226, 178, 150];
const LIPS: [u8; 3] = [196, 124, 114];
const HAIR: [u8; 3] = [84, 62, 50];
const TOP: [u8; 3] = [70, 146, 150];
const TRIM: [u8; 3] = [52, 116, 124];
const SHORTS: [u8; 3] = [70, 84, 122];

pub(super) fn meshes(
    base: &Obj,
    groups: &Groups,
    neutral: &[Vec3],
    influences: &[Influence],
) -> Result<[Mesh; 2]> {
    let mesh = |name, points: &[u32], material| {
        let mut wanted = vec![false; neutral.len()];
        points.iter().for_each(|&point| wanted[point as usize] = true);
        base.mesh(name, |point| wanted[point as usize], (neutral, influences), material)
    };

    let mut skin = mesh(
        "skin",
        &groups.get(GROUP)?,
        Material { roughness: 0.72, ..Material::plain("skin", linear(SKIN)) },
    );
    skin.normals = cloth_normals(&skin, neutral.len());
    let unpainted = skin.clone();
    let painter = move || {
        let tint = |color| paint::tint(color, SKIN);
        let palette = [LIPS, HAIR, TOP, TRIM, SHORTS].map(tint);
        paint::surface(&unpainted, SKIN_PIXELS, |place| skin_color(place, palette))
    };
    skin.sections[0].material.paint(Arc::new(Texture::painted(painter)));

    let balls = [groups.get(EYE_GROUPS[0])?, groups.get(EYE_GROUPS[1])?];
    let maps = vec![Map::new(MapKind::Color, Texture::painted(eye_texture))];
    let mut eyes = mesh(
        "eyes",
        &balls.concat(),
        Material { roughness: 0.25, maps, ..Material::plain("eyes", [1.0; 3]) },
    );
    let centres = balls.each_ref().map(|ball| mean(ball, neutral));
    let from_front = |point: &u32| {
        let offset = neutral[*point as usize] - centres[usize::from(balls[1].contains(point))];
        Vec2::new(offset.x, -offset.y) / EYE_SQUARE + 0.5
    };
    eyes.uvs = eyes.points.iter().map(from_front).collect();
    Ok([skin, eyes])
}

/// Cloth bridges what is small, so the base layer is shaded as a smoother surface than the skin under it.
fn cloth_normals(skin: &Mesh, points: usize) -> Vec<Vec3> {
    const ROUNDS: usize = 14;
    let is_covered = |vertex: u32| cloth_depth(skin.positions[vertex as usize]) > HEM;
    let point = |vertex: u32| skin.points[vertex as usize] as usize;
    // Weighted by area, so that the crowded little triangles of a detail yield to their surroundings.
    let (mut sums, mut covered) = (vec![Vec3::ZERO; points], Vec::new());
    for triangle in skin.triangles().filter(|triangle| triangle.iter().all(|&vertex| is_covered(vertex))) {
        let [a, b, c] = triangle.map(|vertex| skin.positions[vertex as usize]);
        covered.push((triangle.map(point), (b - a).cross(c - a)));
    }
    for round in 0..ROUNDS {
        let before = std::mem::replace(&mut sums, vec![Vec3::ZERO; points]);
        for &(corners, normal) in &covered {
            let around = corners.iter().map(|&corner| before[corner]).sum::<Vec3>() / 18.0;
            corners.iter().for_each(|&corner| sums[corner] += if round == 0 { normal } else { around });
        }
    }
    let soften = |(vertex, own): (u32, Vec3)| {
        let share = inside(cloth_depth(skin.positions[vertex as usize]) - 4.0 * HEM, 4.0 * HEM);
        own.lerp(sums[point(vertex)].normalize_or(own), share).normalize_or(own)
    };
    (0..).zip(skin.smooth_normals(&skin.positions)).map(soften).collect()
}

/// 1 well inside a border, 0 well outside it, and a soft edge `width` across.
fn inside(depth: f32, width: f32) -> f32 {
    (depth / width + 0.5).clamp(0.0, 1.0)
}

fn skin_color(place: Vec3, [lips, hair, top, trim, shorts]: [Vec3; 5]) -> Vec3 {
    const EDGE: f32 = 0.003;
    const WAIST: f32 = 0.93;
    if place.y > CHIN {
        let place = place.with_x(place.x.abs());
        return Vec3::ONE.lerp(lips, lips_cover(place)).lerp(hair, hair_cover(place));
    }
    let depth = cloth_depth(place);
    let cloth = trim
        .lerp(top, inside(depth.min(place.y - WAIST) - HEM, EDGE))
        .lerp(shorts, inside(WAIST - place.y, EDGE));
    Vec3::ONE.lerp(cloth, inside(depth, EDGE))
}

/// How far a place lies inside the neckline, the sleeves and the legs of the base layer.
fn cloth_depth(place: Vec3) -> f32 {
    const LEG_HEM: f32 = 0.6;
    const SHOULDER: Vec2 = Vec2::new(0.17, 1.32);
    const DOWN_THE_ARM: Vec2 = Vec2::new(0.666, -0.746);
    const SLEEVE: f32 = 0.12;
    let place = place.with_x(place.x.abs());
    let neckline = 1.385 - 0.5 * (place.z + 0.03) + 6.0 * place.x * place.x - place.y;
    let is_arm = place.x > 0.19 + 0.3 * (1.15 - place.y).max(0.0);
    let top = if is_arm { SLEEVE - (place.truncate() - SHOULDER).dot(DOWN_THE_ARM) } else { neckline };
    top.min(CHIN - place.y).min(place.y - LEG_HEM)
}

fn lips_cover(place: Vec3) -> f32 {
    let rise = place.y - 1.486;
    let height = if rise > 0.0 { 0.0095 } else { 0.0115 };
    let depth = height * (1.0 - (place.x / 0.0245).powi(2)) - rise.abs();
    inside(depth, 0.003) * inside(place.z - 0.1, 0.01)
}

/// Cropped hair, and the brows.
fn hair_cover(place: Vec3) -> f32 {
    /// Z and height, from the nape over the ear to the forehead.
    const HAIRLINE: [(f32, f32); 7] = [
        (-0.02, 1.488),
        (0.005, 1.51),
        (0.026, 1.568),
        (0.054, 1.573),
        (0.072, 1.546),
        (0.094, 1.6),
        (0.13, 1.614),
    ];
    let height = |z: f32| {
        let next = HAIRLINE.partition_point(|&(knot, _)| knot < z).clamp(1, HAIRLINE.len() - 1);
        let [(back, low), (front, high)] = [HAIRLINE[next - 1], HAIRLINE[next]];
        low + (high - low) * ((z - back) / (front - back)).clamp(0.0, 1.0)
    };
    // A running mean rounds the corners.
    let scalp = place.y - (-4..=4).map(|step| height(place.z + 0.002 * step as f32)).sum::<f32>() / 9.0;
    let along = (place.x - 0.031) / 0.021;
    let arch = 1.5735 - 0.004 * (along - 0.15).powi(2);
    let brow = (0.0026 - 0.0008 * along) * (1.0 - along.powi(4)) - (place.y - arch).abs();
    inside(scalp, 0.009).max(0.85 * inside(brow, 0.002) * inside(place.z - 0.1, 0.01))
}

fn eye_texture() -> RgbaImage {
    /// From the outside in: each ring's radius and colour.
    const RINGS: [(f32, [u8; 3]); 3] =
        [(0.0062, [52, 40, 32]), (0.0053, [112, 82, 52]), (0.0025, [14, 12, 12])];
    const WHITE: [u8; 3] = [232, 226, 220];
    let color = |srgb: [u8; 3]| Vec3::from(srgb.map(f32::from)) / 255.0;
    RgbaImage::from_fn(EYE_PIXELS, EYE_PIXELS, |x, y| {
        let radius = ((Vec2::new(x as f32, y as f32) + 0.5) / EYE_PIXELS as f32 - 0.5).length() * EYE_SQUARE;
        paint::pixel(RINGS.iter().fold(color(WHITE), |under, &(edge, ring)| {
            under.lerp(color(ring), inside(edge - radius, 0.0006))
        }))
    })
}
