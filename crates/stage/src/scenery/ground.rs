//! Floors, the lawn, the street, and the garden round a lot.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use akimbo_core::formats::model::{Floor, Paint, Style, Surface};
use akimbo_life::lot::tiles;
use akimbo_render::Piece;
use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, Vec4};

use super::{Layout, Models, scatter};

/// The finishes of bare ground, of the footway and of the road.
pub(super) const LAWN: &str = "grass";
const STREET: [&str; 2] = ["pavement", "road"];
/// Metres from the lot's +Z side to the near kerb, the far kerb and the end of the far footway.
const KERBS: [f32; 3] = [1.0, 7.0, 8.0];
/// Likewise to the middle of the near lane.
pub(super) const LANE: f32 = 2.35;
/// Metres from the lot to the end of the world, and to the end of its details.
const FAR: f32 = 400.0;
const NEAR: i32 = 14;
const WHITE: Paint = Paint::matt([244, 240, 228]);
/// What grows round a lot, from the fence outward.
const PLANTS: [&str; 3] = ["bush", "tree", "pine"];

pub(super) fn pieces(layout: &Layout, style: &Style, models: &mut Models) -> Vec<Piece> {
    let (mut ground, mut pieces) = (Surface::default(), Vec::new());
    let Some(lawn) = style.floors.get(LAWN) else { return pieces };
    if layout.grid {
        grid(&mut ground, layout.size);
    }
    for tile in tiles(IVec2::ZERO, layout.size) {
        lay(&mut ground, tile, layout.floor(tile).and_then(|name| style.floors.get(name)).unwrap_or(lawn));
    }
    let (size, meadow) = (layout.size.as_vec2(), Paint::matt(lawn.color(0)).shaded(0.92));
    let beyond = size.y + if layout.street { KERBS[2] } else { 0.0 };
    for (min, max) in [
        ([-FAR, -FAR], [FAR, 0.0]),
        ([-FAR, 0.0], [0.0, size.y]),
        ([size.x, 0.0], [FAR, size.y]),
        ([-FAR, beyond], [FAR, FAR]),
    ] {
        patch(&mut ground, min.into(), max.into(), 0.0, meadow);
    }
    if let (true, [Some(footway), Some(road)]) = (layout.street, STREET.map(|name| style.floors.get(name))) {
        street(&mut ground, layout.size, footway, road);
        pieces.extend(garden(layout.size, models));
        pieces.extend(neighbours(size, models));
        pieces.push(Piece::new(&Arc::new(fence(size)), Affine3A::IDENTITY));
    }
    pieces.push(Piece { casts_shadow: false, ..Piece::new(&Arc::new(ground), Affine3A::IDENTITY) });
    pieces
}

fn corners(min: Vec2, max: Vec2, height: f32) -> [Vec3; 4] {
    [(min.x, min.y), (min.x, max.y), (max.x, max.y), (max.x, min.y)].map(|(x, z)| Vec3::new(x, height, z))
}

pub(crate) fn patch(ground: &mut Surface, min: Vec2, max: Vec2, height: f32, paint: Paint) {
    ground.face(&corners(min, max, height).map(|corner| (corner, paint)));
}

/// One square metre of a finish, whose pattern runs on from its neighbours'.
pub(crate) fn lay(ground: &mut Surface, tile: IVec2, floor: &Floor) {
    let (min, base) = (tile.as_vec2(), Paint::matt(floor.color(0)));
    if floor.joint == Vec2::ZERO {
        let mottled =
            |at: Vec3| (at, base.shaded(1.0 + floor.vary * scatter(IVec2::new(at.x as i32, at.z as i32), 0)));
        return ground.face(&corners(min, min + 1.0, 0.0).map(mottled));
    }
    let counts = IVec2::from(floor.tiles.map(|count| count as i32));
    let (pitch, gap) = (counts.as_vec2().recip(), floor.joint / 200.0);
    for cell in tiles(tile * counts - IVec2::X, (tile + 1) * counts) {
        let corner = (cell.as_vec2() + Vec2::X * (floor.stagger * cell.y as f32).rem_euclid(1.0)) * pitch;
        let (from, to) = ((corner + gap).max(min), (corner + pitch - gap).min(min + 1.0));
        if from.x < to.x {
            let paint = Paint::matt(floor.color(cell.element_sum().unsigned_abs() as usize));
            patch(ground, from, to, 0.0, paint.shaded(1.0 + floor.vary * scatter(cell, 1)));
        }
    }
    patch(ground, min, min + 1.0, -0.002, base.shaded(0.74));
}

fn grid(ground: &mut Surface, size: IVec2) {
    let lines =
        (0..=size.x).map(|x| ([x, 0], [x, size.y])).chain((0..=size.y).map(|z| ([0, z], [size.x, z])));
    for (from, to) in lines {
        let [from, to] = [from, to].map(|end| IVec2::from(end).as_vec2());
        patch(ground, from - 0.012, to + 0.012, 0.018, Paint { opacity: 110, glow: 160, ..WHITE });
    }
}

fn street(ground: &mut Surface, size: IVec2, footway: &Floor, road: &Floor) {
    let [near, far, end] = KERBS.map(|kerb| size.y as f32 + kerb);
    for x in -NEAR..size.x + NEAR {
        [size.y, far as i32].into_iter().for_each(|z| lay(ground, IVec2::new(x, z), footway));
        let dash = Vec2::new(x as f32, near.midpoint(far));
        if x % 3 == 0 {
            patch(ground, dash - Vec2::Y * 0.06, dash + Vec2::new(1.5, 0.06), 0.002, WHITE);
        }
    }
    let (slabs, tarmac) = (Paint::matt(footway.color(0)), Paint::matt(road.color(0)));
    let strips = [
        (near, near + 0.14, 0.002, slabs.shaded(1.1)),
        (far - 0.14, far, 0.002, slabs.shaded(1.1)),
        (near, far, 0.0, tarmac),
        (size.y as f32, near, -0.004, slabs),
        (far, end, -0.004, slabs),
    ];
    for (from, to, height, paint) in strips {
        patch(ground, Vec2::new(-FAR, from), Vec2::new(FAR, to), height, paint);
    }
}

/// The three sides away from the street: where each starts, its direction, and its length.
fn sides(size: Vec2) -> [(Vec3, Quat, f32); 3] {
    [
        (Vec3::new(0.0, 0.0, size.y), Quat::from_rotation_y(FRAC_PI_2), size.y),
        (Vec3::ZERO, Quat::IDENTITY, size.x),
        (Vec3::new(size.x, 0.0, 0.0), Quat::from_rotation_y(-FRAC_PI_2), size.y),
    ]
}

fn fence(size: Vec2) -> Surface {
    let mut fence = Surface::default();
    for (start, turn, length) in sides(size) {
        let mut side = Surface::default();
        let mut board = |outline: &[[f32; 2]], z: f32| {
            let mut corners: Vec<_> = outline.iter().map(|&[x, y]| (Vec3::new(x, y, z), WHITE)).collect();
            side.face(&corners);
            corners.reverse();
            side.face(&corners);
        };
        for x in (0..=4 * length as i32).map(|picket| picket as f32 / 4.0) {
            board(&[[x - 0.06, 0.0], [x + 0.06, 0.0], [x + 0.06, 0.72], [x, 0.82], [x - 0.06, 0.72]], -0.1);
        }
        for y in [0.2, 0.52] {
            board(&[[0.0, y], [length, y], [length, y + 0.07], [0.0, y + 0.07]], -0.11);
        }
        fence.add(&side, Affine3A::from_rotation_translation(turn, start));
    }
    fence
}

/// Houses along the same side of the street, far enough off not to hide the lot.
fn neighbours(size: Vec2, models: &mut Models) -> [Piece; 4] {
    let house = models.get("house");
    let placed =
        [(-25.0, 1.0, 0.86), (-10.5, 0.9, 1.0), (size.x + 13.0, 1.0, 0.9), (size.x + 27.0, 0.86, 1.0)];
    placed.map(|(x, red, blue)| {
        let piece = Piece::new(&house.still, Affine3A::from_translation(Vec3::new(x, 0.0, size.y - 8.0)));
        Piece { tint: Vec4::new(red, 0.95, blue, 1.0), casts_shadow: false, ..piece }
    })
}

/// Bushes by the fence. Trees stand only behind the lot, where they do not hide it.
fn garden(size: IVec2, models: &mut Models) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (side, (start, turn, length)) in (0..).zip(sides(size.as_vec2())) {
        for step in 0..=(length / 2.0) as i32 {
            let chance = |salt| scatter(IVec2::new(side, step), salt);
            let plant = if side == 2 || step % 2 == 1 { 0 } else { 1 + usize::from(chance(2) > 0.2) };
            let out = if plant == 0 { 0.9 } else { 2.8 + chance(3) };
            let at = start + turn * Vec3::new(2.0 * step as f32 + 0.5 * chance(4), 0.0, -out);
            let (scale, spin) = (Vec3::splat(1.1 + 0.25 * chance(5)), Quat::from_rotation_y(PI * chance(6)));
            if chance(7) > -0.6 && at.z < size.y as f32 - 0.8 {
                let placement = Affine3A::from_scale_rotation_translation(scale, spin, at);
                pieces.push(Piece::new(&models.get(PLANTS[plant]).still, placement));
            }
        }
    }
    pieces
}
