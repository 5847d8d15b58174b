//! The probes of both legs, and of the belly that the thighs may meet.

use glam::{Affine3A, Vec3A};

use super::Balls;
use super::probe::{Fit, Probe, SEGMENTS, SegmentProbes, Vertex, layers};
use crate::body::{Body, ShapedMesh};
use crate::contact::give;
use crate::rig::{Humanoid, JointId, Part, Segment, Side};

/// The parts are the segments of the left leg, those of the right, and then what the hips and the back carry of the belly.
pub(in crate::contact) const BELLY: [usize; 2] = [6, 7];
/// The balls of the first part are kept out of the second.
pub(in crate::contact) const LEG_PAIRS: [[usize; 2]; 15] = [
    [0, 3],
    [3, 0],
    [1, 3],
    [4, 0],
    [2, 3],
    [5, 0],
    [1, 4],
    [4, 1],
    [2, 4],
    [5, 1],
    [2, 5],
    [0, 6],
    [0, 7],
    [3, 6],
    [3, 7],
];
/// The points and the balls of a thigh, a shin, a foot and each part of the belly.
const COUNTS: [[usize; 2]; 4] = [[56, 20], [40, 16], [32, 14], [56, 24]];
/// The largest ball of a leg and of the belly, as a share of the body's [size](Humanoid::size).
const MOST_RADIUS: (f32, f32) = (0.11, 0.17);
/// The same two of a thigh's far half.
const FAR_HALF: ([usize; 2], f32) = ([48, 28], 0.045);
/// In the same unit, how far the belly's balls reach below the hip joints.
const CROTCH: f32 = 0.04;
const SAME_SIDE: f32 = 0.85;
/// Shares of the way from the hip joints to the shoulder joints, between which the belly lies. A skirt hangs lower.
const WAIST: [f32; 2] = [-0.15, 0.85];

/// Garments are left out, since cloth is pressed flat between two legs.
#[derive(Clone)]
pub(in crate::contact) struct LegProbes {
    pub parts: [LegPart; 8],
}

#[derive(Clone)]
pub(in crate::contact) struct LegPart {
    pub joint: JointId,
    /// There may be none.
    pub balls: Vec<Probe>,
    /// The distance that the centre of each of the first balls keeps from the other leg, and the metres by which the part bulges besides.
    pub keeps: Vec<f32>,
    pub bulge: f32,
}

/// How the parts of one pair stand to each other.
#[derive(Clone, Copy)]
pub(in crate::contact) struct Meeting {
    /// Metres by which they overlap more than flesh gives, or 0.
    pub excess: f32,
    /// Metres between them, and the unit way from the second to the first.
    pub gap: f32,
    pub away: Vec3A,
}

impl LegProbes {
    pub(super) fn new(body: &Body, rig: &Humanoid, meshes: &[ShapedMesh]) -> Self {
        let (skeleton, neutral) = (body.skeleton(), body.character().skeleton());
        let size = rig.size(skeleton);
        let fit = |[points, balls]: [usize; 2], most: f32| Fit {
            counts: [points, balls, balls],
            most_radius: most * size,
            same_side: SAME_SIDE,
            bottom: None,
        };
        let fill = |joint, is_own: &dyn Fn(&Vertex) -> bool, fit: Fit, skin: &[Vertex]| {
            SegmentProbes::new(joint, is_own, fit, skin, &[]).map_or(Vec::new(), |probes| probes.balls)
        };
        let [[a, b, c], [d, e, f]] = Side::BOTH.map(|side| {
            let (leg, at_rest) =
                (&rig.legs[side.index()], rig.legs[side.index()].chain(skeleton.rest_model()));
            let segment_of = |joint| match rig.part(joint) {
                Part::Leg(owner, segment) if owner == side => Some(segment),
                _ => None,
            };
            let [skin, _] = layers(meshes, segment_of, leg.length(neutral));
            SEGMENTS.map(|segment| {
                let joint = leg.joint(segment);
                let mut balls = fill(
                    joint,
                    &|it| it.segment == segment,
                    fit(COUNTS[segment as usize], MOST_RADIUS.0),
                    &skin,
                );
                let mut count = balls.len();
                // A thigh's large balls reach up into the crease, so it meets others with small ones of its far half.
                if segment == Segment::Upper {
                    let is_far =
                        |it: &Vertex| it.segment == segment && at_rest.along(it.position) > give::CREASE;
                    let far = fill(joint, &is_far, fit(FAR_HALF.0, FAR_HALF.1), &skin);
                    count = far.len();
                    balls.splice(0..0, far);
                }
                let keeps = balls[..count].iter().map(|ball| ball.radius - give::LEG).collect();
                LegPart { joint, keeps, balls, bulge: 0.0 }
            })
        });

        // The thighs bound the belly's balls too.
        let is_trunk = |joint| match rig.part(joint) {
            Part::Trunk => Some(Segment::Upper),
            Part::Leg(_, Segment::Upper) => Some(Segment::Lower),
            _ => None,
        };
        let [trunk, _] = layers(meshes, is_trunk, rig.legs[0].length(neutral));
        let seat =
            Vec3A::from(neutral.position(rig.legs[0].upper).midpoint(neutral.position(rig.legs[1].upper)));
        let up = -rig.down(neutral.rest_model());
        let is_belly = |it: &Vertex| {
            let height = (it.neutral - seat).dot(up) / up.length_squared().max(1e-9);
            it.segment == Segment::Upper && (WAIST[0]..WAIST[1]).contains(&height) && it.normal.z > -0.4
        };
        let bottom = Some((skeleton.position(rig.legs[0].upper).y, CROTCH * size));
        let back = rig.spine.unwrap_or(rig.hips);
        let [g, h] = [(rig.hips, false), (back, true)].map(|(joint, is_upper)| {
            let is_own =
                |it: &Vertex| is_belly(it) && skeleton.is_under(it.influence.owner(), back) == is_upper;
            let balls = fill(joint, &is_own, Fit { bottom, ..fit(COUNTS[3], MOST_RADIUS.1) }, &trunk);
            LegPart { joint, balls, keeps: Vec::new(), bulge: give::LEG - give::BELLY }
        });
        Self { parts: [a, b, c, d, e, f, g, h] }
    }

    /// Each of [`LEG_PAIRS`] in the pose of `palette`, unless its parts are well apart.
    pub fn meetings(&self, palette: &[Affine3A]) -> [Option<Meeting>; LEG_PAIRS.len()] {
        let posed =
            |ball: &Probe| (ball.influence.blend(palette).transform_point3a(ball.centre), ball.radius);
        let balls = self.parts.each_ref().map(|part| Balls::new(part.balls.iter().map(posed)));
        LEG_PAIRS.map(|[first, second]| {
            let (part, own, other) = (&self.parts[first], &balls[first], &balls[second]);
            (own.centre.distance(other.centre) < own.radius + other.radius).then_some(())?;
            let ([ball, met], gap) = own.gap_to(other, &Affine3A::IDENTITY, part.keeps.len())?;
            let excess = |(ball, keeps): (usize, &f32)| {
                keeps + self.parts[second].bulge - other.nearest(own.centre_of(ball)).1
            };
            let excess = part.keeps.iter().enumerate().filter(|_| gap < 0.0).map(excess).fold(0.0, f32::max);
            Some(Meeting {
                excess,
                gap,
                away: (own.centre_of(ball) - other.centre_of(met)).normalize_or_zero(),
            })
        })
    }
}
