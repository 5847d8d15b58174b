//! The park's plan: square lawns in a grid of paths, with room for a circle of talkers at each lawn's corner.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use akimbo_core::formats::model::{Paint, Surface};
use akimbo_core::{Error, Result};
use akimbo_life::content::library;
use akimbo_life::lot::tiles;
use akimbo_render::{Piece, Scenery};
use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, Vec3Swizzles};

use super::notes::ParkNotes;
use super::traffic::Disc;
use crate::floor_pose::on_floor;
use crate::scenery::ground::{lay, patch};
use crate::scenery::{Models, scatter};

/// Metres from one crossing to the next, and from the middle of a path to its edge.
const BLOCK: i32 = 14;
pub(super) const HALF_PATH: i32 = 2;
/// Visitors to a block.
const DENSITY: usize = 34;
/// Metres along each axis from a crossing to the middle of a circle, and from a lawn's middle to its verges.
const CIRCLE: f32 = 4.3;
const VERGE: f32 = 4.3;
/// How many different blocks there are. The rest repeat them.
const VARIANTS: u32 = 10;
/// Metres. What is higher is walked under.
const HEADROOM: f32 = 1.5;
/// Metres from the park to the end of the world.
const FAR: f32 = 2000.0;
/// sRGB.
const SKY: [u8; 3] = [176, 210, 236];

#[derive(Debug, Clone, Copy)]
pub(super) struct Grounds {
    /// Along X and Z. There is one more crossing each way.
    pub blocks: IVec2,
}

/// Things that stand still, as one surface, and the room that they take.
#[derive(Default)]
struct Plot {
    surface: Surface,
    obstacles: Vec<Disc>,
}

impl Grounds {
    pub fn for_crowd(count: usize) -> Self {
        let blocks = count.div_ceil(DENSITY).max(1);
        let across = (blocks as f32).sqrt().ceil() as usize;
        Self { blocks: IVec2::new(across as i32, blocks.div_ceil(across) as i32) }
    }

    pub fn crossing(crossing: IVec2) -> Vec2 {
        (crossing * BLOCK).as_vec2()
    }

    /// A crossing with most of the park behind it, as seen from +X and +Z. The first lawn lies before it.
    pub fn vantage(self) -> IVec2 {
        self.blocks * 2 / 3
    }

    pub fn has_crossing(self, crossing: IVec2) -> bool {
        crossing.cmpge(IVec2::ZERO).all() && crossing.cmple(self.blocks).all()
    }

    /// The circles' cells: two each way in every block.
    pub fn circles(self) -> IVec2 {
        2 * self.blocks
    }

    /// A circle's middle, and the crossing beside it.
    pub fn circle(cell: IVec2) -> (Vec2, IVec2) {
        let crossing = (cell + 1) / 2;
        (Self::crossing(crossing) + CIRCLE * (1 - 2 * (cell % 2)).as_vec2(), crossing)
    }

    /// The least and the greatest corner of its paths.
    pub fn extent(self) -> [Vec2; 2] {
        [IVec2::splat(-HALF_PATH), self.blocks * BLOCK + HALF_PATH].map(|corner| corner.as_vec2())
    }

    /// All that stands still, and what of it is in the way.
    pub fn scenery(self, notes: &ParkNotes) -> Result<(Scenery, Vec<Disc>)> {
        let (floors, mut models) = (&library()?.style.floors, Models::default());
        let floor = |name: &String| {
            floors.get(name).ok_or_else(|| Error::unknown("floor", name, floors.keys().map(String::as_str)))
        };
        let (lawn, path) = (floor(&notes.lawn)?, floor(&notes.path)?);
        let is_path = |tile: IVec2| ((tile + HALF_PATH) % BLOCK).min_element() < 2 * HALF_PATH;
        let ground = |size: IVec2| {
            let mut ground = Surface::default();
            for tile in tiles(IVec2::splat(-HALF_PATH), size - HALF_PATH) {
                lay(&mut ground, tile, if is_path(tile) { path } else { lawn });
            }
            Arc::new(ground)
        };
        // The last row and the last column of blocks are only paths.
        let grounds = [0, 1, 2, 3].map(|last| {
            ground(IVec2::from([1, 2].map(|bit| if last & bit > 0 { 2 * HALF_PATH } else { BLOCK })))
        });
        let lawns: Vec<Plot> = (0..VARIANTS).map(|variant| furnish(variant, notes, &mut models)).collect();
        let lawns: Vec<_> = lawns.into_iter().map(|plot| (Arc::new(plot.surface), plot.obstacles)).collect();

        let (mut pieces, mut flat, mut obstacles) = (self.woods(notes, &mut models), Vec::new(), Vec::new());
        for block in tiles(IVec2::ZERO, self.blocks + 1) {
            let (corner, last) = (Self::crossing(block), block.cmpeq(self.blocks).bitmask() as usize);
            let placement = Affine3A::from_translation(on_floor(corner));
            flat.push(Piece::new(&grounds[last], placement));
            if last == 0 {
                let variant = (block - self.vantage()).dot(IVec2::new(1, 3)).rem_euclid(VARIANTS as i32);
                let (surface, discs) = &lawns[variant as usize];
                pieces.push(Piece::new(surface, placement));
                obstacles.extend(discs.iter().map(|disc| Disc { at: disc.at + corner, ..*disc }));
            }
        }
        let (mut meadow, [min, max]) = (Surface::default(), self.extent());
        patch(&mut meadow, min - FAR, max + FAR, -0.02, Paint::matt(lawn.color(0)).shaded(0.92));
        flat.push(Piece::new(&Arc::new(meadow), Affine3A::IDENTITY));
        pieces.extend(flat.into_iter().map(|piece| Piece { casts_shadow: false, ..piece }));
        models.faults.pop().map_or(Ok((Scenery::bare(pieces, SKY), obstacles)), Err)
    }

    /// A hedge all round, and trees on the two far sides, where they do not hide the park.
    fn woods(self, notes: &ParkNotes, models: &mut Models) -> Vec<Piece> {
        let [min, max] = self.extent();
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
        let mut pieces = Vec::new();
        for (side, is_far) in [(0, true), (1, false), (2, false), (3, true)] {
            let (from, to) = (corners[side], corners[(side + 1) % 4]);
            let (along, mut plot) = ((to - from).normalize(), Plot::default());
            for step in 0..=(from.distance(to) / 1.5) as i32 {
                let chance = |salt| scatter(IVec2::new(side as i32, step), salt);
                let at = |out: f32| from + along * (1.5 * step as f32 + 0.4 * chance(0)) - along.perp() * out;
                plot.put(models, &notes.hedge, at(0.9), PI * chance(1), 1.3 + 0.25 * chance(2));
                if is_far {
                    let tree = &notes.woods[(50.0 * (1.0 + chance(3))) as usize % notes.woods.len()];
                    let out = 3.5 + 3.5 * (step % 3) as f32 + chance(4);
                    plot.put(models, tree, at(out), PI * chance(5), 1.35 + 0.3 * chance(6));
                }
                // Short stretches can be left out when they are out of view.
                if step % 16 == 15 {
                    pieces.push(std::mem::take(&mut plot).surface);
                }
            }
            pieces.push(plot.surface);
        }
        pieces.into_iter().map(|surface| Piece::new(&Arc::new(surface), Affine3A::IDENTITY)).collect()
    }
}

/// What stands on one lawn, from the crossing at its least corner.
fn furnish(variant: u32, notes: &ParkNotes, models: &mut Models) -> Plot {
    let (mut plot, middle, variant) = (Plot::default(), Vec2::splat(BLOCK as f32 / 2.0), variant as usize);
    plot.put(models, &notes.middles[variant % notes.middles.len()], middle, variant as f32, 1.15);
    for side in 0..4 {
        let (name, yaw) = (&notes.verges[(variant / 2 + side) % notes.verges.len()], side as f32 * FRAC_PI_2);
        plot.put(models, name, middle + Vec2::from_angle(yaw).perp() * Vec2::new(-VERGE, VERGE), yaw, 1.0);
    }
    plot
}

impl Plot {
    fn put(&mut self, models: &mut Models, name: &str, at: Vec2, yaw: f32, scale: f32) {
        let (model, turn) = (models.get(name), Quat::from_rotation_y(yaw));
        self.surface.add(
            &model.still,
            Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, on_floor(at)),
        );
        let low =
            model.still.vertices.iter().map(|vertex| vertex.position * scale).filter(|at| at.y < HEADROOM);
        self.obstacles.push(Disc { at, radius: low.map(|at| at.xz().length()).fold(0.0, f32::max) });
    }
}
