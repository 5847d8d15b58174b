//! The points of the trunk, the head and the legs by which they may lie on the floor.

use fearless_simd::Simd;
use glam::{Affine3A, Vec3A};

use crate::body::{Body, Influence};
use crate::contact::hull::{BodyMeshes, floor_under, piece, piece_of};
use crate::rig::shuffle::prefetch;
use crate::rig::{Humanoid, JointId, Segment, even_directions};

/// The directions in which each joint's outermost point is kept.
const DIRECTIONS: usize = 60;

#[derive(Debug)]
pub(in crate::contact::live) struct Underside(Vec<Cluster>);

/// What one joint carries most, at rest.
#[derive(Debug)]
struct Cluster {
    joint: JointId,
    /// All lie within `radius` of the line between these.
    ends: [Vec3A; 2],
    radius: f32,
    points: Vec<(Vec3A, Influence)>,
}

impl Underside {
    /// And the height of the floor that the body stands on. Garments are left out, since cloth folds away under a body.
    pub fn new(body: &Body, rig: &Humanoid, meshes: &BodyMeshes) -> (Self, f32) {
        let skeleton = body.skeleton();
        let (mut skins, mut soles) = (vec![Vec::new(); skeleton.len()], f32::MAX);
        let pieces: Vec<Option<usize>> =
            skeleton.ids().map(|it| Some(piece_of(skeleton, rig, it)?.0)).collect();
        let carriers: Vec<JointId> = skeleton.ids().map(|it| rig.carrier(skeleton, it)).collect();
        let mut is_seen: Vec<Vec<bool>> =
            meshes.all.iter().map(|it| vec![it.is_garment; it.positions.len()]).collect();
        for (mesh, vertex) in
            meshes.triangles(rig).flat_map(|(mesh, all)| all.map(|it| (mesh as usize, it as usize)))
        {
            if std::mem::replace(&mut is_seen[mesh][vertex], true) {
                continue;
            }
            let (point, influence) =
                (meshes.all[mesh].positions[vertex], &meshes.all[mesh].mesh.influences[vertex]);
            let Some(own) = pieces[influence.owner().index()] else { continue };
            if (piece::leg(0, Segment::Lower)..=piece::leg(1, Segment::End)).contains(&own) {
                soles = soles.min(point.y);
            }
            if own <= piece::leg(1, Segment::Lower) {
                skins[carriers[influence.owner().index()].index()].push((Vec3A::from(point), influence));
            }
        }
        let cluster = |(joint, skin): (JointId, Vec<(Vec3A, &Influence)>)| {
            let outermost = |way: Vec3A| {
                let furthest = |best: (f32, usize), (index, (point, _)): (usize, &(Vec3A, _))| {
                    if point.dot(way) > best.0 { (point.dot(way), index) } else { best }
                };
                skin.iter().enumerate().fold((f32::MIN, 0), furthest).1
            };
            skin.first()?;
            let mut kept: Vec<usize> = even_directions(DIRECTIONS).map(outermost).collect();
            kept.sort_unstable();
            kept.dedup();
            let point = |index: usize| {
                let (point, own) = skin[index];
                (point, Influence { joints: own.joints.map(|it| carriers[usize::from(it)].0), ..*own })
            };
            let points: Vec<_> = kept.into_iter().map(point).collect();
            let next = rig.legs.iter().find_map(|leg| {
                [(leg.upper, leg.lower), (leg.lower, leg.end)].into_iter().find(|it| it.0 == joint)
            });
            let [start, end] =
                [joint, next.map_or(joint, |it| it.1)].map(|it| Vec3A::from(skeleton.position(it)));
            let off_line = |&(point, _): &(Vec3A, _)| {
                let share = ((point - start).dot(end - start) / start.distance_squared(end).max(1e-9))
                    .clamp(0.0, 1.0);
                point.distance(start.lerp(end, share))
            };
            // The foot is lower than a shin's own end can be.
            let radius = points.iter().map(off_line).fold(0.0, f32::max);
            Some(Cluster { joint, ends: [start, start.lerp(end, 0.5)], radius, points })
        };
        let clusters = skeleton.ids().zip(skins).filter_map(cluster).collect();
        (Self(clusters), floor_under(Some(soles).filter(|&it| it < f32::MAX).unwrap_or(0.0)))
    }

    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S) {
        prefetch(simd, &self.0[..]);
    }

    /// The height of its lowest point in the pose of `palette`, or `most` if that is lower.
    pub fn lowest(&self, palette: &[Affine3A], most: f32) -> f32 {
        self.0.iter().fold(most, |least, Cluster { joint, ends, radius, points }| {
            let [start, end] = ends.map(|it| palette[joint.index()].transform_point3a(it).y);
            let heights =
                points.iter().map(|(point, influence)| influence.blend(palette).transform_point3a(*point).y);
            if start.min(end) - radius < least { heights.fold(least, f32::min) } else { least }
        })
    }
}
