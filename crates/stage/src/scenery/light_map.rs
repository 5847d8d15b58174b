//! A lot's soft light: the lamps of each room, and the shade round its walls and furniture.

use akimbo_life::lot::{Wall, tiles};
use akimbo_render::LightMap;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::layout::{Layout, Rooms};

const TEXELS_A_METRE: i32 = 8;
/// Metres beyond the lot that are covered.
const MARGIN: i32 = 5;
/// Metres over which the shade round a wall or a piece of furniture fades.
const SHADE_REACH: f32 = 0.5;
/// Only what is lower than this shades the floor: a tree's trunk, but not its crown.
const SHADING_HEIGHT: f32 = 0.8;
/// What is lower than this is a rug.
const RUG_HEIGHT: f32 = 0.06;
/// The lamplight that every room has from its ceiling. A lamp adds up to 1.
const CEILING: f32 = 0.62;
/// What is left with the lamps out, so that sleepers can be made out.
const MOONLIGHT: f32 = 0.06;
/// Of the light that falls out of a window or door: its reach in metres, and its strength.
const SPILL: (f32, f32) = (2.4, 0.3);

struct LightMapBuilder<'a> {
    size: IVec2,
    texels: Vec<[f32; 2]>,
    rooms: &'a Rooms,
}

pub(super) fn of(layout: &Layout, rooms: &Rooms) -> LightMap {
    let size = (layout.size + 2 * MARGIN) * TEXELS_A_METRE;
    let mut builder =
        LightMapBuilder { size, texels: vec![[1.0, 0.0]; size.element_product() as usize], rooms };
    let is_lit = |tile: IVec2| layout.unlit.iter().all(|&dark| rooms.at(dark) != rooms.at(tile));
    for tile in tiles(IVec2::ZERO, layout.size).filter(|&tile| rooms.is_indoors(tile)) {
        let light = if is_lit(tile) { CEILING } else { MOONLIGHT };
        let middle = tile.as_vec2() + 0.5;
        builder.near([middle - 0.45, middle + 0.45], 0.01, None, |texel, _| texel[1] = light);
    }
    for &(edge, wall) in &layout.walls {
        let ends = edge.ends().map(|end| end.as_vec2());
        if wall != Wall::Door {
            builder.near(ends, SHADE_REACH, None, |texel, near| texel[0] = texel[0].min(1.0 - 0.36 * near));
        }
        let [a, b] = edge.tiles();
        if wall != Wall::Plain && rooms.is_indoors(a) != rooms.is_indoors(b) && is_lit(a) && is_lit(b) {
            let outside = if rooms.is_indoors(a) { b } else { a };
            builder.light(outside.as_vec2() + 0.5, SPILL);
        }
    }
    for item in &layout.furniture {
        let low = item.model.still.vertices.iter().map(|v| v.position).filter(|at| at.y < SHADING_HEIGHT);
        let (least, most) = low.fold((Vec3::MAX, Vec3::MIN), |(a, b), at| (a.min(at), b.max(at)));
        if most.y > RUG_HEIGHT && item.placement.translation.y < RUG_HEIGHT {
            let inset = ((most - least) / 2.0).min(Vec3::splat(0.1));
            let [a, b] = [least + inset, most - inset].map(|at| item.placement.transform_point3(at).xz());
            let room = rooms.at(a.midpoint(b).floor().as_ivec2());
            builder.near([a.min(b), a.max(b)], SHADE_REACH, Some(room), |texel, near| {
                texel[0] *= 1.0 - 0.42 * near
            });
        }
        for lamp in &item.model.lamps {
            builder.light(item.placement.transform_point3(lamp.position).xz(), (lamp.reach, 0.9));
        }
    }
    let pack = |&[open, lamps]: &[f32; 2]| [(255.0 * open) as u8, (127.5 * lamps) as u8];
    let (min, max) = (Vec2::splat(-MARGIN as f32), (layout.size + MARGIN).as_vec2());
    LightMap { min, max, size, texels: builder.texels.iter().map(pack).collect() }
}

impl LightMapBuilder<'_> {
    /// It does not pass the walls of its room.
    fn light(&mut self, at: Vec2, (reach, strength): (f32, f32)) {
        let room = self.rooms.at(at.floor().as_ivec2());
        self.near([at, at], reach, Some(room), |texel, near| texel[1] += strength * near);
    }

    /// Changes each texel within `reach` of a rectangle, given how near it is: 1 inside, and 0 at that reach.
    fn near(
        &mut self,
        [min, max]: [Vec2; 2],
        reach: f32,
        room: Option<u16>,
        change: impl Fn(&mut [f32; 2], f32),
    ) {
        let texel = |point: Vec2| ((point + MARGIN as f32) * TEXELS_A_METRE as f32).as_ivec2();
        for place in tiles(texel(min - reach).max(IVec2::ZERO), (texel(max + reach) + 1).min(self.size)) {
            let point = (place.as_vec2() + 0.5) / TEXELS_A_METRE as f32 - MARGIN as f32;
            let near = 1.0 - point.distance(point.max(min).min(max)) / reach;
            if near > 0.0 && room.is_none_or(|room| self.rooms.at(point.floor().as_ivec2()) == room) {
                change(&mut self.texels[(place.y * self.size.x + place.x) as usize], near * near);
            }
        }
    }
}
