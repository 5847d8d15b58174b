//! Walls with their doors and windows, cut down where they would hide a room.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_2;

use akimbo_core::formats::model::{Paint, Style, Surface};
use akimbo_life::lot::{Axis, Edge, HALF_WALL, Wall};
use glam::{Affine3A, IVec2, Quat, Vec3};

use super::ground::LAWN;
use super::layout::{Layout, Rooms};

/// Metres.
pub const WALL_HEIGHT: f32 = 2.5;
pub(super) const CUT_HEIGHT: f32 = 0.42;
pub(super) const DOOR_HEIGHT: f32 = 2.15;
const WINDOW: [f32; 2] = [1.0, 2.1];
/// The tops of the skirting board, of the dado and of its rail.
const BANDS: [f32; 3] = [0.1, 0.94, 1.0];
const TRIM: Paint = Paint::matt([250, 247, 238]);
/// Where a wall is sliced through.
const CORE: Paint = Paint::matt([112, 84, 72]);
const GLASS: Paint = Paint { opacity: 80, gloss: 255, ..Paint::matt([178, 222, 242]) };

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Cutaway {
    /// Up, and under a roof.
    Roof,
    Up,
    /// A wall is down if there is a room behind it.
    #[default]
    Near,
    Down,
}

/// One metre of wall in its own space: along +X from the origin, with its second tile toward +Z.
struct Panel {
    surface: Surface,
    height: f32,
    /// Of each side, -Z first: the colours above and below the rail.
    papers: [[[u8; 3]; 2]; 2],
}

/// `viewer` says whether the camera is toward +X, and toward +Z.
pub(super) fn is_down(
    edge: Edge,
    (cutaway, viewer): (Cutaway, [bool; 2]),
    is_indoors: impl Fn(IVec2) -> bool,
) -> bool {
    let behind = edge.tiles()[usize::from(!viewer[usize::from(edge.along == Axis::X)])];
    cutaway == Cutaway::Down || (cutaway == Cutaway::Near && is_indoors(behind))
}

pub(super) fn surface(layout: &Layout, rooms: &Rooms, style: &Style, cut: (Cutaway, [bool; 2])) -> Surface {
    let all: HashMap<Edge, Wall> = layout.walls.iter().copied().collect();
    let paper = |tile| {
        let finish =
            layout.floor(tile).filter(|_| rooms.is_indoors(tile)).and_then(|name| style.floors.get(name));
        finish.or(style.floors.get(LAWN)).map_or([TRIM.color; 2], |floor| floor.walls())
    };
    let mut walls = Surface::default();
    for &(edge, wall) in &layout.walls {
        let ([start, end], tiles) = (edge.ends(), edge.tiles());
        let is_down = is_down(edge, cut, |tile| rooms.is_indoors(tile));
        let neighbours =
            [start + start - end, end].map(|at: IVec2| all.get(&Edge { corner: at.into(), ..edge }).copied());
        let height = if is_down { CUT_HEIGHT } else { WALL_HEIGHT };
        let mut panel = Panel { surface: Surface::default(), height, papers: tiles.map(paper) };
        panel.build(wall, neighbours, tiles.map(|tile| rooms.is_indoors(tile)));
        let origin = Affine3A::from_translation(Vec3::new(start.x as f32, 0.0, start.y as f32));
        // Swapping X and Z keeps the second tile on the panel's +Z side.
        let swap = Affine3A::from_scale_rotation_translation(
            Vec3::new(-1.0, 1.0, 1.0),
            Quat::from_rotation_y(FRAC_PI_2),
            Vec3::ZERO,
        );
        walls.add(&panel.surface, if edge.along == Axis::X { origin } else { origin * swap });
    }
    walls
}

impl Panel {
    fn build(&mut self, wall: Wall, neighbours: [Option<Wall>; 2], indoors: [bool; 2]) {
        // An end reaches almost through the wall that it meets, to fill the corner.
        let [before, after] = neighbours.map(|other| if other.is_none() { HALF_WALL - 0.002 } else { 0.0 });
        let span = [-before, 1.0 + after];
        // Two doors or windows in a row make one wide one.
        let posts = neighbours.into_iter().zip([0.02, 0.98]).filter(|&(other, _)| other != Some(wall));
        match wall {
            Wall::Plain => self.masonry(span, [0.0, WALL_HEIGHT]),
            Wall::Door => {
                self.masonry(span, [DOOR_HEIGHT, WALL_HEIGHT]);
                self.timber([0.5, 0.0, 0.0], [1.0, 0.006, 0.16], Paint::matt([176, 128, 84]));
                self.timber([0.5, DOOR_HEIGHT - 0.03, 0.0], [1.06, 0.1, 0.17], TRIM);
                posts.for_each(|(_, x)| self.timber([x, 0.0, 0.0], [0.08, DOOR_HEIGHT, 0.16], TRIM));
            }
            Wall::Window => {
                let [sill, head] = WINDOW;
                self.masonry(span, [0.0, sill]);
                self.masonry(span, [head, WALL_HEIGHT]);
                self.timber([0.5, sill - 0.02, 0.0], [1.08, 0.05, 0.15], TRIM);
                self.timber([0.5, head - 0.04, 0.0], [1.06, 0.07, 0.15], TRIM);
                self.timber([0.5, sill + 0.68, 0.0], [1.0, 0.03, 0.04], TRIM);
                self.timber([0.5, sill, 0.0], [0.03, head - sill, 0.036], TRIM);
                self.timber([0.5, sill, 0.0], [1.0, head - sill, 0.01], GLASS);
                [0.0, 1.0]
                    .into_iter()
                    .for_each(|x| self.timber([x, sill, 0.0], [0.09, head - sill, 0.14], TRIM));
                for (_, x) in posts {
                    (0..2).filter(|&side| indoors[side]).for_each(|side| self.curtain(x, side));
                }
            }
        }
    }

    fn curtain(&mut self, x: f32, side: usize) {
        let (z, cloth) = (0.2 * side as f32 - 0.1, Paint::matt(self.papers[side][1]));
        for fold in [-1.0, 0.0, 1.0_f32] {
            let paint = cloth.shaded(0.92 + 0.12 * fold.abs());
            self.timber(
                [x + 0.07 * fold, WINDOW[0] + 0.08, z],
                [0.07, 1.16, 0.03 + 0.02 * fold.abs()],
                paint,
            );
        }
    }

    /// A box on `base`, cut off a little above the top of what shows.
    fn timber(&mut self, base: [f32; 3], [width, height, depth]: [f32; 3], paint: Paint) {
        if base[1] < self.height {
            let size = Vec3::new(width, height.min(self.height + 0.01 - base[1]), depth);
            self.surface.add(&Surface::block(size, 0.0, paint), Affine3A::from_translation(base.into()));
        }
    }

    fn masonry(&mut self, [left, right]: [f32; 2], [bottom, top]: [f32; 2]) {
        let top = top.min(self.height);
        let mut upright = |[a, b]: [[f32; 2]; 2], [low, high]: [f32; 2], paint: Paint| {
            let (low, high) = (low.max(bottom), high.min(top));
            let corners = [(a, low), (b, low), (b, high), (a, high)];
            if low < high {
                self.surface.face(&corners.map(|([x, z], y)| (Vec3::new(x, y, z), paint)));
            }
        };
        let outline = [[right, -HALF_WALL], [left, -HALF_WALL], [left, HALF_WALL], [right, HALF_WALL]];
        for (side, [upper, lower]) in self.papers.into_iter().enumerate() {
            let [skirting, dado, rail] = BANDS;
            let (lower, upper) = (Paint::matt(lower), Paint::matt(upper));
            let bands = [
                ([0.0, skirting], TRIM),
                ([skirting, dado], lower),
                ([dado, rail], TRIM),
                ([rail, top], upper),
            ];
            for (heights, paint) in bands {
                upright([outline[2 * side], outline[2 * side + 1]], heights, paint);
            }
            upright([outline[2 * side + 1], outline[(2 * side + 2) % 4]], [bottom, top], TRIM);
        }
        if bottom < top {
            self.surface.face(&outline.map(|[x, z]| (Vec3::new(x, top, z), CORE)));
        }
    }
}
