//! The probes of one arm, and of what its hand holds.

use glam::{Affine3A, Vec3, Vec3A};

use super::probe::{Fit, Probe, SEGMENTS, SegmentProbes, Vertex, layers, spread};
use crate::body::{Body, Influence, ShapedMesh};
use crate::contact::give;
use crate::rig::{Arm, Limb, Part, Segment, Side, Skeleton};

/// For each segment: its probes, its balls, and those of them that are enough against a surface as smooth as the trunk's.
const COUNTS: [[usize; 3]; 3] = [[64, 20, 0], [64, 24, 18], [120, 96, 72]];
/// An upper arm's large balls reach up into the armpit, so it meets the trunk with small ones of its far half.
const FAR_HALF: Fit = Fit { counts: [32, 14, 14], most_radius: 0.045, same_side: 0.85, bottom: None };
const PADS: usize = 4;
const PROP_POINTS: usize = 32;
/// Metres.
const MOST_RADIUS: f32 = 0.09;

#[derive(Clone)]
pub(in crate::contact) struct ArmProbes {
    pub segments: [SegmentProbes; 3],
    limb: Limb,
    /// At rest: from the wrist, X to the fingertips and Y out of the palm, in lengths of the hand.
    palm: Affine3A,
}

impl ArmProbes {
    /// `meshes` are those of the body's hull. `None` if a segment carries neither skin nor cloth.
    pub(super) fn new(body: &Body, meshes: &[ShapedMesh], side: Side) -> Option<Self> {
        let (rig, skeleton) = (body.humanoid()?, body.skeleton());
        let arm = rig.arm(side);
        let segment_of = |joint| match rig.part(joint) {
            Part::Arm(owner, segment) if owner == side => Some(segment),
            _ => None,
        };
        let [skin, cloth] = layers(meshes, segment_of, arm.limb.length(body.character().skeleton()));
        let [upper, lower, end] = SEGMENTS.map(|segment| {
            let fit = Fit {
                counts: COUNTS[segment as usize],
                most_radius: MOST_RADIUS,
                same_side: f32::MAX,
                bottom: None,
            };
            SegmentProbes::new(arm.limb.joint(segment), |it| it.segment == segment, fit, &skin, &cloth)
        });
        let at_rest = arm.limb.chain(skeleton.rest_model());
        let is_far = |it: &Vertex| it.segment == Segment::Upper && at_rest.along(it.position) > give::CREASE;
        let upper = upper?.led_by(SegmentProbes::new(arm.limb.upper, is_far, FAR_HALF, &skin, &cloth));
        let (segments, hand) = ([upper, lower?, end?], &skeleton.rest_model()[arm.limb.end.index()]);
        let along = (hand.matrix3 * arm.palm).normalize_or(Vec3A::X);
        let lengths = segments[2].points.iter().map(|probe| (probe.position - hand.translation).dot(along));
        let length = lengths.fold(1e-3, f32::max);
        let palm = frame(hand.translation, along * length, arm.palm_facing.into(), length);
        Some(Self { segments, limb: arm.limb.clone(), palm })
    }

    /// Coordinates on a segment that mean the same on any arm, as a map into model space. X runs along the bone from
    /// 0 to 1. Across a hand the unit is its length, and across the others the metre, with Y on the elbow's axis.
    pub fn frame(&self, segment: Segment, model: &[Affine3A], palette: &[Affine3A]) -> Affine3A {
        let chain = self.limb.chain(model);
        match segment {
            Segment::Upper => frame(chain.root, chain.middle - chain.root, chain.bend_axis(), 1.0),
            Segment::Lower => frame(chain.middle, chain.end - chain.middle, chain.bend_axis(), 1.0),
            Segment::End => palette[self.limb.end.index()] * self.palm,
        }
    }

    /// From those coordinates to where the segment rests.
    pub fn at_rest(&self, segment: Segment, model: &[Affine3A], palette: &[Affine3A]) -> Affine3A {
        palette[self.segments[segment as usize].joint.index()].inverse() * self.frame(segment, model, palette)
    }

    /// The points of the hand that no finger carries.
    pub fn palm_points(&self, skeleton: &Skeleton, arm: &Arm) -> impl Iterator<Item = &Probe> {
        self.segments[2].points.iter().filter(move |probe| {
            let mut bases = arm.digits.iter().filter_map(|digit| digit.first());
            bases.all(|base| !skeleton.is_under(probe.influence.owner(), base.joint))
        })
    }

    /// Of those, a few that lie far apart on the side that the palm faces.
    pub fn pads(&self, skeleton: &Skeleton, arm: &Arm) -> Vec<Probe> {
        let faces = |probe: &&Probe| {
            (probe.position - probe.centre).normalize_or_zero().dot(arm.palm_facing.into()) > 0.6
        };
        let all: Vec<Probe> = self.palm_points(skeleton, arm).filter(faces).copied().collect();
        spread(&all, PADS.min(all.len()), |a, b| a.position.distance_squared(b.position))
    }

    /// Points spread over all that a hand holds.
    pub fn of_props(body: &Body, side: Side) -> Vec<Probe> {
        let point = |(position, &influence): (&Vec3, &Influence)| {
            let position = Vec3A::from(*position);
            Probe { position, influence: influence.into(), centre: position, radius: 0.0, cover: 0.0 }
        };
        let props = body.props(side);
        let all = props.iter().flat_map(|shaped| shaped.positions.iter().zip(&shaped.mesh.influences));
        let all: Vec<Probe> = all.map(point).collect();
        spread(&all, PROP_POINTS.min(all.len()), |a, b| a.position.distance_squared(b.position))
    }
}

fn frame(origin: Vec3A, bone: Vec3A, toward: Vec3A, across: f32) -> Affine3A {
    let along = bone.normalize_or(Vec3A::X);
    let up = toward.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
    Affine3A::from_cols(along * bone.length().max(1e-3), up * across, along.cross(up) * across, origin)
}
