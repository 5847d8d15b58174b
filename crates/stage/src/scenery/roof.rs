//! A hipped roof over every room of a lot, whatever their outline.

use akimbo_core::formats::model::{Paint, Surface};
use akimbo_life::lot::tiles;
use glam::{IVec2, Vec3};

use super::layout::Rooms;
use super::{WALL_HEIGHT, scatter};

/// It is laid in squares of half a tile. One of them overhangs the walls, and it is flat beyond so many from them.
const HIGHEST: i32 = 9;
/// Metres that it rises in each square.
const RISE: f32 = 0.26;
const TILES: Paint = Paint::matt([178, 92, 70]);
const FASCIA: Paint = Paint::matt([250, 247, 238]);

pub(super) fn surface(size: IVec2, rooms: &Rooms) -> Surface {
    let is_indoors = |square: IVec2| rooms.is_indoors(square.div_euclid(IVec2::splat(2)));
    let around = |corner: IVec2, reach: i32| tiles(corner - reach, corner + reach);
    let is_roofed = |square: IVec2| tiles(square - 1, square + 2).any(is_indoors);
    // A corner is as high as it is far from the eaves.
    let level = |corner: IVec2| match around(corner, 1).all(is_roofed) {
        true => (1..=HIGHEST).find(|&reach| !around(corner, reach).all(is_indoors)).unwrap_or(HIGHEST),
        false => 0,
    };
    let point = |corner: IVec2| {
        Vec3::new(
            corner.x as f32 / 2.0,
            WALL_HEIGHT + 0.08 + RISE * (level(corner) - 1) as f32,
            corner.y as f32 / 2.0,
        )
    };
    let mut roof = Surface::default();
    for square in tiles(IVec2::NEG_ONE, size * 2 + 1).filter(|&square| is_roofed(square)) {
        let corners = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X].map(|corner| point(square + corner));
        let [a, b, c, d] = corners;
        let paint = TILES.shaded(1.0 + 0.05 * scatter(square, 3));
        // A hip or a valley runs between the corners that differ.
        let halves = if (a.y - c.y).abs() >= (b.y - d.y).abs() {
            [[a, b, c], [a, c, d]]
        } else {
            [[b, c, d], [b, d, a]]
        };
        halves.into_iter().for_each(|half| roof.face(&half.map(|corner| (corner, paint))));
        for (index, step) in [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y].into_iter().enumerate() {
            let (from, to, drop) = (corners[index], corners[(index + 1) % 4], Vec3::Y * 0.12);
            if !is_roofed(square + step) {
                roof.face(&[from, from - drop, to - drop, to].map(|corner| (corner, FASCIA)));
            }
        }
    }
    roof
}
