//! The probes of the head and the trunk, as a partner or an object meets them.

use glam::{Affine3A, Vec3A};

use super::Balls;
use super::probe::{Fit, Probe, SegmentProbes, Vertex, layers};
use crate::body::{Body, ShapedMesh};
use crate::contact::give;
use crate::rig::{Humanoid, JointId, Part, Segment};

/// The points and the balls of the head, the chest and the pelvis.
const COUNTS: [[usize; 2]; 3] = [[72, 20], [144, 48], [96, 32]];
/// The largest ball, and how far the balls reach below the hip joints, as shares of the body's [size](Humanoid::size).
const MOST_RADIUS: f32 = 0.17;
const CROTCH: f32 = 0.06;
/// The share of a garment's thickness that is not pressed flat.
const CLOTH: f32 = 0.6;

/// The head, the chest with the shoulders, and the pelvis: each with the joint that turns it. There may be no balls.
pub(in crate::contact) struct BulkProbes(pub [(JointId, Vec<Probe>); 3]);

impl BulkProbes {
    pub const HEAD: usize = 0;
    pub const CHEST: usize = 1;
    pub const PELVIS: usize = 2;

    pub(super) fn new(body: &Body, rig: &Humanoid, meshes: &[ShapedMesh]) -> Self {
        let (skeleton, size, back) =
            (body.skeleton(), rig.size(body.skeleton()), rig.spine.unwrap_or(rig.hips));
        // Upper arms and thighs bound the balls too.
        let segment_of = |joint| match rig.part(joint) {
            Part::Head => Some(Segment::End),
            Part::Trunk => Some(Segment::Upper),
            Part::Arm(_, Segment::Upper) | Part::Leg(_, Segment::Upper) => Some(Segment::Lower),
            _ => None,
        };
        let [skin, cloth] = layers(meshes, segment_of, rig.legs[0].length(body.character().skeleton()));
        let arms = rig.arms.each_ref().map(|arm| arm.limb.chain(skeleton.rest_model()));
        let piece = |it: &Vertex| match rig.part(it.influence.owner()) {
            Part::Head => Some(Self::HEAD),
            Part::Trunk if skeleton.is_under(it.influence.owner(), back) => Some(Self::CHEST),
            Part::Trunk => Some(Self::PELVIS),
            Part::Arm(side, _) => {
                (arms[side.index()].along(it.position) < 0.4 * give::CREASE).then_some(Self::CHEST)
            }
            Part::Leg(..) => None,
        };
        let bottom = (skeleton.position(rig.legs[0].upper).y, CROTCH * size);
        Self([(Self::HEAD, rig.head), (Self::CHEST, back), (Self::PELVIS, rig.hips)].map(|(own, joint)| {
            let [points, balls] = COUNTS[own];
            let fit = Fit {
                counts: [points, balls, balls],
                most_radius: MOST_RADIUS * size,
                same_side: 0.85,
                bottom: Some(bottom),
            };
            let probes = SegmentProbes::new(joint, |it| piece(it) == Some(own), fit, &skin, &cloth);
            let dressed = |ball: Probe| Probe { radius: ball.radius + CLOTH * ball.cover, ..ball };
            (joint, probes.into_iter().flat_map(|it| it.balls).map(dressed).collect())
        }))
    }

    /// The balls of one piece in the pose of `palette`, which may scale them.
    pub fn posed(&self, piece: usize, palette: &[Affine3A], scale: f32) -> Balls {
        let posed = |ball: &Probe| -> (Vec3A, f32) {
            (ball.influence.blend(palette).transform_point3a(ball.centre), ball.radius * scale)
        };
        Balls::new(self.0[piece].1.iter().map(posed))
    }
}
