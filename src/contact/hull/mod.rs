//! The outside of one dressed body, as a signed distance that holds in any pose.
//!
//! The trunk, the head, each thigh and each shin are [`Region`]s of their own, so that a belly may lie on
//! a thigh and a point inside either is still known to be inside. The arms are [`Probe`]s instead.

mod probe;
mod region;
mod surfel;
mod tree;

use glam::{Affine3A, Vec3A};

pub(super) use probe::{PROBES, Probe, SEGMENTS, probes_of};
pub(super) use region::Nearest;
use region::Region;
pub(super) use surfel::Pin;

use crate::body::{Body, ShapedMesh};
use crate::rig::{Humanoid, Part, Segment, Side};

pub(super) struct Hull {
    pub meshes: Vec<ShapedMesh>,
    pub arms: [Vec<Probe>; 2],
    regions: Vec<Region>,
    /// The skinning matrices of the pose that is being asked about.
    pub palette: Vec<Affine3A>,
    /// The pieces of regions near the points that are being asked about, and each one's way back to rest.
    near: Vec<(usize, usize, Affine3A)>,
    /// How far those points are, at least, from every other piece.
    others: f32,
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

impl Hull {
    /// `None` if an arm carries no vertices.
    pub fn new(body: &Body, rig: &Humanoid) -> Option<Self> {
        let meshes = body.meshes();
        let mut triangles: [Vec<(u32, [u32; 3])>; 6] = Default::default();
        for (index, shaped) in meshes.iter().enumerate() {
            let region = |vertex: u32| match rig.part(shaped.mesh.influences[vertex as usize].owner()) {
                Part::Head => Some(0),
                Part::Trunk => Some(1),
                Part::Leg(side, Segment::Upper) => Some(2 + side.index()),
                Part::Leg(side, _) => Some(4 + side.index()),
                Part::Arm(..) => None,
            };
            // Skin that a garment hides is among these, and fills whatever the garment leaves open.
            for vertices in shaped.mesh.triangles() {
                if let [Some(first), Some(_), Some(_)] = vertices.map(region) {
                    triangles[first].push((index as u32, vertices));
                }
            }
        }
        let size = (rig.arms[0].limb.length(body.skeleton()) + rig.legs[0].length(body.skeleton())).max(1e-3);
        let spacing = |region: usize| size * if region == 0 { 0.007 } else { 0.012 };
        let regions =
            (0..6).filter_map(|region| Region::new(&meshes, &triangles[region], spacing(region))).collect();
        let [left, right] = Side::BOTH.map(|side| probe::choose(&meshes, rig, side));
        let palette = vec![Affine3A::IDENTITY; body.skeleton().len()];
        Some(Self { arms: [left?, right?], meshes, regions, palette, near: Vec::new(), others: 0.0 })
    }

    /// Prepares [`Hull::around`] for points inside a sphere, in the pose of `palette`.
    pub fn focus(&mut self, centre: Vec3A, radius: f32, range: f32) {
        self.near.clear();
        self.others = f32::MAX;
        for (region, Region { pieces, .. }) in self.regions.iter().enumerate() {
            for (piece, (joint, bounds)) in pieces.iter().enumerate() {
                // Skinning matrices are rigid, or as good as rigid for a first guess.
                let skin = &self.palette[joint.index()];
                let matrix3 = skin.matrix3.transpose();
                let to_rest = Affine3A { matrix3, translation: -(matrix3 * skin.translation) };
                let gap = bounds.distance_squared(to_rest.transform_point3a(centre)).sqrt() - radius - STRAY;
                if gap < range {
                    self.near.push((region, piece, to_rest));
                } else {
                    self.others = self.others.min(gap);
                }
            }
        }
    }

    /// Surfaces further than `range` are only promised to be that far.
    pub fn around(&mut self, point: Vec3A, range: f32) -> Around {
        let (mut clearance, mut found, mut count) = (self.others, [None; 6], 0);
        for pieces in self.near.chunk_by(|a, b| a.0 == b.0) {
            let region = &mut self.regions[pieces[0].0];
            let (mut gap, mut rest, mut rank) = (f32::MAX, point, f32::MAX);
            for (_, piece, to_rest) in pieces {
                let (bounds, guess) = (region.pieces[*piece].1, to_rest.transform_point3a(point));
                let outside = bounds.distance_squared(guess);
                let own_rank = outside + 0.01 * guess.distance_squared(bounds.low.midpoint(bounds.high));
                gap = gap.min(outside);
                if own_rank < rank {
                    (rest, rank) = (guess, own_rank);
                }
            }
            let gap = gap.sqrt() - STRAY;
            match if gap < range {
                region.nearest(&self.meshes, &self.palette, point, rest, range)
            } else {
                Err(gap)
            } {
                Ok(nearest) => (found[count], count) = (Some(nearest), count + 1),
                Err(at_least) => clearance = clearance.min(at_least),
            }
        }
        let mut surfaces: [Option<Nearest>; 2] = [None; 2];
        let distance =
            |surface: &Option<Nearest>| surface.as_ref().map_or(f32::MAX, |surface| surface.distance);
        for surface in found[..count].iter().flatten() {
            // Beyond a region's open edge, being behind its last surfel does not mean being inside.
            if surface.distance < 0.0 && !surface.is_square {
                continue;
            }
            clearance = clearance.min(surface.distance);
            if surface.distance < range.min(distance(&surfaces[0])) {
                surfaces = [Some(*surface), surfaces[0]];
            } else if surface.distance < range.min(distance(&surfaces[1])) {
                surfaces[1] = Some(*surface);
            }
        }
        Around { surfaces, clearance }
    }
}
