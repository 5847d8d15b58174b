//! A body's skin as the floor meets it: a few points of each piece, in patches that are passed over when high enough.

use std::ops::Range;

use glam::{Affine3A, Vec3A, Vec3Swizzles};

use super::BodyMeshes;
use crate::body::{Body, Influence, WideInfluence};
use crate::rig::{Humanoid, JointId, Part, Segment, Side, Skeleton};

/// Between the points of a hand or a foot, as a share of the body's size. Elsewhere they lie twice as far apart.
const SPACING: f32 = 0.0115;
/// Points along one side of a patch.
const PATCH: i32 = 4;
/// How much a pose may stretch a patch.
const STRETCH: f32 = 1.25;
/// Metres: soles that rest further than this from a height of 0 stand on a floor of their own.
const OFF_THE_FLOOR: f32 = 0.05;

/// The numbers of the pieces.
pub(in crate::contact) mod piece {
    use std::ops::Range;

    use crate::rig::Segment;

    pub const HEAD: usize = 0;
    pub const CHEST: usize = 1;
    pub const SEAT: usize = 2;
    /// Those three and the thighs.
    pub const BULK: Range<usize> = 0..5;
    pub const COUNT: usize = 15;

    pub const fn leg(side: usize, segment: Segment) -> usize {
        3 + 2 * segment as usize + side
    }

    pub const fn arm(side: usize, segment: Segment) -> usize {
        9 + 2 * segment as usize + side
    }
}

pub(in crate::contact) struct Outline {
    pieces: [Vec<Patch>; piece::COUNT],
    /// For each, its middle point alone, with a radius that takes in all the rest.
    wholes: [Option<Patch>; piece::COUNT],
    /// The height of the floor that the body stands on.
    pub floor: f32,
}

struct Patch {
    /// At rest. The first is nearest to the middle.
    points: Vec<(Vec3A, WideInfluence)>,
    /// No other is further than this from the first.
    radius: f32,
}

/// A posed point of the skin.
#[derive(Clone, Copy)]
pub(in crate::contact) struct Low {
    pub point: Vec3A,
    pub influence: Influence,
}

impl Outline {
    /// Garments and capes are left out, since cloth folds away under a body.
    pub(super) fn new(
        body: &Body,
        rig: &Humanoid,
        BodyMeshes { all: meshes, faces, .. }: &BodyMeshes,
    ) -> Self {
        let skeleton = body.skeleton();
        let spacing = SPACING * rig.size(skeleton);
        let pieces: Vec<Option<(usize, f32)>> =
            skeleton.ids().map(|joint| piece_of(skeleton, rig, joint)).collect();
        // The outermost vertex of each cube, in order of piece, patch and cube. Low patches come first, and rule out the others.
        let mut ranks: Vec<(u64, u32, u32)> = Vec::new();
        for (mesh, shaped) in (0..).zip(meshes.iter()).filter(|(_, shaped)| !shaped.is_garment) {
            let mut is_drawn = vec![false; shaped.positions.len()];
            let is_arm = |&vertex: &u32| {
                matches!(rig.part(shaped.mesh.influences[vertex as usize].owner()), Part::Arm(..))
            };
            let own = faces.iter().flatten().filter(|face| face.mesh == mesh).flat_map(|face| face.vertices);
            own.chain(shaped.mesh.triangles().flatten().filter(is_arm))
                .for_each(|vertex| is_drawn[vertex as usize] = true);
            for vertex in (0..is_drawn.len()).filter(|&vertex| is_drawn[vertex]) {
                let Some((piece, coarseness)) = pieces[shaped.mesh.influences[vertex].owner().index()] else {
                    continue;
                };
                let place = shaped.positions[vertex] / (spacing * coarseness);
                let cube = place.floor().as_ivec3().yxz().to_array();
                let patch = cube.iter().fold(piece as u64, |key, axis| {
                    key << 12 | ((axis.div_euclid(PATCH) + 2048) as u64 & 0xfff)
                });
                let key = cube.iter().fold(patch, |key, axis| key << 2 | axis.rem_euclid(PATCH) as u64);
                let inward = 128.0 - 127.0 * (place - place.floor() - 0.5).dot(shaped.normals[vertex]);
                ranks.push((key << 8 | u64::from(inward as u8), mesh, vertex as u32));
            }
        }
        ranks.sort_unstable();
        ranks.dedup_by_key(|(rank, ..)| *rank >> 8);
        let mut outline = Self { pieces: Default::default(), wholes: Default::default(), floor: 0.0 };
        for patch in ranks.chunk_by(|a, b| a.0 >> 14 == b.0 >> 14) {
            let point = |&(_, mesh, vertex): &(u64, u32, u32)| {
                let shaped = &meshes[mesh as usize];
                (shaped.positions[vertex as usize].into(), shaped.mesh.wide_influence(vertex as usize))
            };
            outline.pieces[(patch[0].0 >> 50) as usize].push(Patch::new(patch.iter().map(point).collect()));
        }
        outline.wholes = outline.pieces.each_ref().map(|patches| {
            let widest = patches.iter().map(|patch| patch.radius).reduce(f32::max)?;
            let whole = Patch::new(patches.iter().map(|patch| patch.points[0]).collect());
            Some(Patch { radius: whole.radius + widest, points: vec![whole.points[0]] })
        });
        let feet =
            outline.pieces[piece::leg(0, Segment::Lower)..=piece::leg(1, Segment::End)].iter().flatten();
        let soles =
            feet.flat_map(|patch| &patch.points).map(|(point, _)| point.y).reduce(f32::min).unwrap_or(0.0);
        outline.floor = floor_under(soles);
        outline
    }

    /// The lowest point of each patch of a piece, if it is under `height` in the pose of `palette`.
    pub fn below(&self, piece: usize, palette: &[Affine3A], height: f32) -> impl Iterator<Item = Low> {
        self.pieces[piece].iter().filter_map(move |patch| patch.lowest_under(palette, height))
    }

    /// `None` if the pieces have no skin.
    pub fn lowest(&self, pieces: Range<usize>, palette: &[Affine3A]) -> Option<Low> {
        let patches = self.pieces[pieces].iter().flatten();
        patches.fold(None, |low: Option<Low>, patch| {
            patch.lowest_under(palette, low.map_or(f32::MAX, |it| it.point.y)).or(low)
        })
    }

    /// Metres from the floor up to each piece, as far as `most`.
    pub fn heights(&self, palette: &[Affine3A], most: f32) -> [f32; piece::COUNT] {
        std::array::from_fn(|piece| {
            let is_low =
                |whole: &Patch| posed(&whole.points[0], palette).point.y - whole.radius < self.floor + most;
            let patches = self.pieces[piece]
                .iter()
                .take(if self.wholes[piece].as_ref().is_some_and(is_low) { usize::MAX } else { 0 });
            let lower = |least: f32, patch: &Patch| {
                patch.lowest_under(palette, least).map_or(least, |low| low.point.y)
            };
            patches.fold(self.floor + most, lower) - self.floor
        })
    }
}

/// The height of the floor that a body stands on, whose soles rest at this one.
pub(in crate::contact) fn floor_under(soles: f32) -> f32 {
    if soles.abs() > OFF_THE_FLOOR { soles } else { soles.min(0.0) }
}

impl Patch {
    fn new(mut points: Vec<(Vec3A, WideInfluence)>) -> Self {
        let middle = points.iter().map(|(point, _)| point).sum::<Vec3A>() / points.len() as f32;
        points.sort_by(|a, b| a.0.distance_squared(middle).total_cmp(&b.0.distance_squared(middle)));
        let radius = points.iter().map(|(point, _)| point.distance(points[0].0)).fold(0.0, f32::max);
        Self { points, radius: radius * STRETCH }
    }

    #[inline]
    fn lowest_under(&self, palette: &[Affine3A], height: f32) -> Option<Low> {
        let first = posed(&self.points[0], palette);
        if first.point.y - self.radius > height {
            return None;
        }
        let others = self.points[1..].iter().map(|point| posed(point, palette));
        let low = others.fold(first, |low, other| if other.point.y < low.point.y { other } else { low });
        (low.point.y < height).then_some(low)
    }
}

#[inline]
fn posed((point, influence): &(Vec3A, WideInfluence), palette: &[Affine3A]) -> Low {
    Low { point: influence.blend(palette).transform_point3a(*point), influence: influence.strongest }
}

/// The piece that a joint's skin belongs to, and how coarse that may be. `None` beyond the first of three or more joints that
/// hang from the trunk or the head, as a skirt's, a tail's or a braid's does: those bear no weight.
pub(in crate::contact) fn piece_of(
    skeleton: &Skeleton,
    rig: &Humanoid,
    joint: JointId,
) -> Option<(usize, f32)> {
    let coarseness = |segment| if segment == Segment::End { 1.0 } else { 2.0 };
    let ends = Side::BOTH
        .into_iter()
        .flat_map(|side| [rig.arm(side).limb.end, rig.legs[side.index()].end, rig.head]);
    let is_loose = |joint: JointId| {
        skeleton.roles().of(joint).is_none() && ends.clone().all(|end| !skeleton.is_under(end, joint))
    };
    let is_chest = |joint: JointId| {
        rig.spine.and_then(|spine| skeleton.parent(joint).map(|parent| skeleton.is_under(parent, spine)))
    };
    let dangles = match skeleton.lineage(joint).take(3).take_while(|&it| is_loose(it)).count() {
        2 => skeleton.children(joint).next().is_some(),
        above => above == 3,
    };
    match rig.part(joint) {
        Part::Arm(side, segment) => Some((piece::arm(side.index(), segment), coarseness(segment))),
        Part::Leg(side, segment) => Some((piece::leg(side.index(), segment), coarseness(segment))),
        _ if dangles => None,
        Part::Head => Some((piece::HEAD, 2.0)),
        Part::Trunk => Some((if is_chest(joint) == Some(true) { piece::CHEST } else { piece::SEAT }, 2.0)),
    }
}
