//! The outside of one dressed body, as a signed distance that holds in any pose.
//!
//! The trunk, the head, each thigh and each shin are [`Region`]s of their own, so that a belly may lie on
//! a thigh and a point inside either is still known to be inside. The arms are [`ArmProbes`] instead.

mod arms;
mod balls;
mod bulk;
mod digits;
mod legs;
mod memo;
mod meshes;
mod outline;
mod probe;
mod recent;
mod region;
mod sheets;
mod surfel;

use std::sync::{Arc, Mutex};

pub(super) use arms::ArmProbes;
pub(super) use balls::Balls;
pub(super) use bulk::BulkProbes;
pub(super) use digits::DigitProbes;
use glam::{Affine3A, Vec3A};
pub(super) use legs::{BELLY, LEG_PAIRS, LegProbes, Meeting};
pub(super) use meshes::BodyMeshes;
use meshes::outward_normals;
pub(super) use outline::{Low, Outline, floor_under, piece, piece_of};
pub(super) use probe::{Fit, Probe, SEGMENTS, SegmentProbes, Vertex, layers, stuck};
use recent::locked;
pub(super) use region::Nearest;
use region::{Region, Skin, right_side_out};
use surfel::Face;
pub(crate) use surfel::Pin;

use crate::body::{Body, Bounds, ShapedMesh};
use crate::rig::{Humanoid, Side};

pub(super) struct Hull {
    meshes: Arc<[ShapedMesh]>,
    regions: Vec<Region>,
    /// The pieces of regions near the points that are being asked about.
    near: Vec<Piece>,
    /// How far those points are, at least, from every other piece.
    others: f32,
    /// Where it leaves its regions for the body's next hull, with all that they have learnt. What they answer does not depend on that.
    home: Arc<Mutex<Vec<Region>>>,
}

impl Drop for Hull {
    fn drop(&mut self) {
        *locked(&self.home) = std::mem::take(&mut self.regions);
    }
}

/// What one joint carries of a region: a box in the rest pose, and the way back there.
struct Piece {
    region: usize,
    bounds: Bounds,
    to_rest: Affine3A,
}

/// What lies around one point.
#[derive(Debug, Clone, Copy)]
pub(super) struct Around {
    /// The two surfaces that the point is deepest in, or else nearest to, if they are within range.
    pub surfaces: [Option<Nearest>; 2],
    /// No surface is nearer than this; negative inside.
    pub clearance: f32,
}

/// Metres by which skin that two joints share may stray from the box of the stronger.
const STRAY: f32 = 0.03;
/// Between surfels, as a share of an arm's and a leg's length together: on the head, and elsewhere.
const SPACING: (f32, f32) = (0.007, 0.0095);
/// The same on a prop, as a share of the arm's length.
const PROP_SPACING: f32 = 0.014;
/// Metres of free space before a face of the head that make it an outer one, as between a bun of hair and the nape.
const OPEN_AIR: f32 = 0.03;

impl Hull {
    pub fn new(body: &Body, rig: &Humanoid, BodyMeshes { all: meshes, faces, measures }: BodyMeshes) -> Self {
        let size = (rig.arms[0].limb.length(body.skeleton()) + rig.legs[0].length(body.skeleton())).max(1e-3);
        let region = |(index, faces): (usize, Vec<Face>)| {
            let (spacing, open_air) = if index == 0 { (SPACING.0, OPEN_AIR) } else { (SPACING.1, f32::MAX) };
            Region::new(&meshes, faces, size * spacing, open_air)
        };
        let home = measures.get(Mutex::default);
        let mut regions: Vec<Region> = std::mem::take(&mut *locked(&home));
        if regions.is_empty() {
            regions = faces.iter().cloned().enumerate().filter_map(region).collect();
        }
        Self { meshes, regions, near: Vec::new(), others: 0.0, home }
    }

    /// Of what one hand holds, if anything.
    pub fn of_props(body: &Body, rig: &Humanoid, side: Side) -> Option<Self> {
        let mut meshes = body.props(side);
        meshes.iter_mut().for_each(|shaped| shaped.normals = outward_normals(shaped));
        let region = |(mesh, shaped): (u32, &ShapedMesh)| {
            let face = |vertices| Face { mesh, vertices, is_rim: false, away_from: None };
            let faces: Vec<Face> = shaped.mesh.triangles().map(face).collect();
            Region::new(
                &meshes,
                faces,
                PROP_SPACING * rig.arm(side).limb.length(body.skeleton()).max(1e-3),
                f32::MAX,
            )
        };
        let regions: Vec<Region> = (0..u32::from(u8::MAX)).zip(&meshes).filter_map(region).collect();
        (!regions.is_empty()).then(|| Self {
            meshes: meshes.into(),
            regions,
            near: Vec::new(),
            others: 0.0,
            home: Arc::default(),
        })
    }

    /// Whether a pose leaves any of it to be seen. A clip puts a prop away by scaling it to nothing.
    pub fn is_shown(&self, palette: &[Affine3A]) -> bool {
        let mut pieces = self.regions.iter().flat_map(|region| &region.pieces);
        pieces.any(|(joint, _)| palette[joint.index()].matrix3.determinant().abs() > 0.01)
    }

    /// Prepares [`Hull::around`] for points inside a sphere, in the pose of the skinning matrices `palette`.
    pub fn focus(&mut self, palette: &[Affine3A], centre: Vec3A, radius: f32, range: f32) {
        self.near.clear();
        self.others = f32::MAX;
        for (region, Region { pieces, .. }) in self.regions.iter().enumerate() {
            for &(joint, bounds) in pieces {
                // Skinning matrices are rigid, or as good as rigid for a first guess.
                let skin = &palette[joint.index()];
                let matrix3 = skin.matrix3.transpose();
                let to_rest = Affine3A { matrix3, translation: -(matrix3 * skin.translation) };
                let gap = bounds.distance_squared(to_rest.transform_point3a(centre)).sqrt() - radius - STRAY;
                if gap < range {
                    self.near.push(Piece { region, bounds, to_rest });
                } else {
                    self.others = self.others.min(gap);
                }
            }
        }
    }

    /// Surfaces further than `range` are only promised to be that far.
    #[inline]
    pub fn around(&mut self, palette: &[Affine3A], point: Vec3A, range: f32) -> Around {
        let skin = Skin { meshes: &self.meshes, palette };
        let mut around = Around { surfaces: [None; 2], clearance: self.others };
        let mut doubtful: Option<(Nearest, Vec3A)> = None;
        let mut shortest = f32::MAX;
        for pieces in self.near.chunk_by(|a, b| a.region == b.region) {
            let (gap, rest) = guess(pieces, point);
            let found = if gap < range {
                self.regions[pieces[0].region].nearest(skin, point, rest, range)
            } else {
                Err(gap)
            };
            let Ok(surface) =
                found.inspect_err(|&at_least| around.clearance = around.clearance.min(at_least))
            else {
                continue;
            };
            let surface = right_side_out(
                &self.regions,
                &self.meshes,
                Nearest { region: pieces[0].region as u8, ..surface },
            );
            shortest = shortest.min(surface.length);
            if surface.distance >= 0.0 || surface.is_square && !surface.is_rim {
                around.add(surface, range);
            } else if doubtful.is_none_or(|(other, _)| surface.length < other.length) {
                doubtful = Some((surface, rest));
            }
        }
        // At a region's open edge, a point behind its last surfel may be in the next region, or in the air.
        // The surfel is believed if none is nearer, or if it is straight over a point that no other claims. That must
        // be no deeper than the region has room for: at a bent knee, the shin's rim turns its back on the air over the lap.
        let is_believed = |(surface, rest): &(Nearest, Vec3A)| match surface.length <= shortest {
            true => surface.is_square || surface.distance < -0.5 * surface.length,
            false => {
                let room = || self.regions[usize::from(surface.region)].most_depth(*rest) + 3.0 * STRAY;
                surface.is_square && around.clearance >= 0.0 && -surface.distance < room()
            }
        };
        if let Some((surface, _)) = doubtful.filter(is_believed) {
            around.add(surface, range);
        }
        around
    }

    /// The same for a lone point.
    pub fn probe(&mut self, palette: &[Affine3A], point: Vec3A, range: f32) -> Around {
        self.focus(palette, point, 0.0, range);
        self.around(palette, point, range)
    }

    /// The metres by which each probe's ball is inside, or 0.
    pub fn depths(&mut self, palette: &[Affine3A], probes: &[Probe]) -> Vec<f32> {
        let posed =
            |probe: &Probe| (probe.influence.blend(palette).transform_point3a(probe.centre), probe.radius);
        let balls = Balls::new(probes.iter().map(posed));
        if !probes.is_empty() {
            self.focus(palette, balls.centre, balls.radius, 0.0);
        }
        let depth = |(ball, probe): (usize, &Probe)| match self.is_far() {
            true => 0.0,
            false => (probe.radius
                - self.around(palette, balls.centre_of(ball), probe.radius).surfaces[0]
                    .map_or(f32::MAX, |it| it.distance))
            .max(0.0),
        };
        probes.iter().enumerate().map(depth).collect()
    }

    /// Whether it is beyond the range of all the points that it is focused on.
    pub fn is_far(&self) -> bool {
        self.near.is_empty()
    }

    pub fn pin(&self, surface: &Nearest) -> Pin {
        self.regions[usize::from(surface.region)].pin(&self.meshes, surface.surfel)
    }
}

impl Around {
    pub const NOTHING: Self = Self { surfaces: [None; 2], clearance: f32::MAX };

    #[inline]
    pub fn add(&mut self, surface: Nearest, range: f32) {
        self.clearance = self.clearance.min(surface.distance);
        let beats = |rank: usize| {
            surface.distance < self.surfaces[rank].as_ref().map_or(range, |other| other.distance)
        };
        if beats(0) {
            self.surfaces = [Some(surface), self.surfaces[0]];
        } else if beats(1) {
            self.surfaces[1] = Some(surface);
        }
    }
}

/// How far a point is, at least, from some pieces of one region, and where the nearest would have it rest.
#[inline]
fn guess(pieces: &[Piece], point: Vec3A) -> (f32, Vec3A) {
    let (mut gap, mut rest, mut rank) = (f32::MAX, point, f32::MAX);
    for Piece { bounds, to_rest, .. } in pieces {
        let own = to_rest.transform_point3a(point);
        let outside = bounds.distance_squared(own);
        let own_rank = outside + 0.01 * own.distance_squared(bounds.low.midpoint(bounds.high));
        gap = gap.min(outside);
        if own_rank < rank {
            (rest, rank) = (own, own_rank);
        }
    }
    (gap.sqrt() - STRAY, rest)
}
