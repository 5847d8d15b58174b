//! The balls that stand for one arm or leg.

use glam::Vec3A;

use super::Piece;
use crate::body::{Body, ShapedMesh};
use crate::contact::give;
use crate::contact::hull::{ArmProbes, Fit, Probe, SegmentProbes, Vertex, layers};
use crate::rig::lanes::LANES;
use crate::rig::{Humanoid, JointId, Limb, Part, Segment, Side};

/// Three groups of eight.
pub(in crate::contact::live) const BALLS: usize = 3 * LANES;
/// Shares of the way along an upper arm and a forearm at which their balls lie.
const UPPER_ARM: [f32; 3] = [0.6, 0.8, 1.0];
const FOREARM: [f32; 5] = [0.1, 0.32, 0.54, 0.76, 0.96];

/// An arm has two groups in its hand and one above. A leg has one in its foot, one in its shin and one in its thigh.
#[derive(Debug)]
pub(in crate::contact::live) struct Filling {
    /// Each in the frame of its joint.
    pub centres: [Vec3A; BALLS],
    pub joints: [JointId; BALLS],
    pub segments: [Segment; BALLS],
    pub radii: [f32; BALLS],
    /// The distance that each centre keeps from the body.
    pub keeps: [f32; BALLS],
    /// The largest radius or such distance in each group.
    pub widest: [f32; 3],
}

#[derive(Clone, Copy)]
struct Ball {
    /// At rest.
    centre: Vec3A,
    joint: JointId,
    radius: f32,
    cover: f32,
}

impl Filling {
    pub fn of_arm(body: &Body, rig: &Humanoid, probes: &ArmProbes, side: Side) -> Self {
        let (arm, skeleton) = (rig.arm(side), body.skeleton());
        let wrist = Vec3A::from(skeleton.position(arm.limb.end));
        let hand = &probes.segments[2].points;
        let tips = arm.digits.iter().filter_map(|digit| {
            let base = digit.first()?.joint;
            let own = hand.iter().filter(|it| skeleton.is_under(it.influence.owner(), base));
            own.max_by(|a, b| a.position.distance(wrist).total_cmp(&b.position.distance(wrist)))
        });
        let mut balls = filling(hand, tips.map(Ball::from).collect(), 2 * LANES);
        for (segment, shares) in [(Segment::Lower, &FOREARM[..]), (Segment::Upper, &UPPER_ARM[..])] {
            balls.extend(along(body, &arm.limb, segment, &probes.segments[segment as usize].points, shares));
        }
        Self::new(body, rig, &balls, |ball, segment| match segment {
            Segment::Upper => ball.radius - give::ARM[0] - (ball.cover - 0.005).max(0.0),
            _ => ball.radius + 0.4 * (ball.cover - 0.02).max(0.0) - give::ARM[segment as usize],
        })
    }

    /// Garments are left out, since cloth is pressed flat between two legs.
    pub fn of_leg(
        body: &Body,
        rig: &Humanoid,
        meshes: &[ShapedMesh],
        side: Side,
        trunk: Option<&Piece>,
    ) -> Self {
        let (leg, skeleton) = (&rig.legs[side.index()], body.skeleton());
        let segment_of = |joint| match rig.part(joint) {
            Part::Leg(owner, segment) if owner == side => Some(segment),
            _ => None,
        };
        let [skin, _] = layers(meshes, segment_of, leg.length(body.character().skeleton()));
        // Only the foot's points need balls of their own.
        let points = |segment: Segment| -> Vec<Probe> {
            if segment != Segment::End {
                let own: Vec<_> = skin.iter().filter(|it| it.segment == segment).collect();
                let bare = |it: &&Vertex| Probe {
                    position: it.position,
                    influence: it.influence,
                    centre: it.position,
                    radius: 0.0,
                    cover: 0.0,
                };
                return own.iter().step_by(own.len() / 100 + 1).map(bare).collect();
            }
            let fit = Fit {
                counts: [40, 0, 0],
                most_radius: 0.03 * rig.size(skeleton),
                same_side: 0.85,
                bottom: None,
            };
            let probes = SegmentProbes::new(leg.joint(segment), |it| it.segment == segment, fit, &skin, &[]);
            probes.map_or(Vec::new(), |it| it.points)
        };
        let ankle =
            Ball { centre: skeleton.position(leg.end).into(), joint: leg.end, radius: 0.0, cover: 0.0 };
        let foot = points(Segment::End);
        // The sole's four corners come first.
        let corner = |(x, z): (f32, f32)| {
            let outward = |it: &&Probe| it.position.dot(Vec3A::new(0.5 * x, -1.0, z));
            foot.iter().max_by(|a, b| outward(a).total_cmp(&outward(b))).map_or(ankle, Ball::from)
        };
        let mut balls =
            filling(&foot, [(1.0, 0.6), (-1.0, 0.6), (0.0, 3.0), (0.0, -1.0)].map(corner).to_vec(), LANES);
        for (segment, first) in [(Segment::Lower, 0.05), (Segment::Upper, 0.48)] {
            let shares: [f32; LANES] = std::array::from_fn(|it| first + (1.0 - first) * it as f32 / 7.3);
            balls.extend(along(body, leg, segment, &points(segment), &shares));
        }
        // What lies in the trunk at rest is under a skirt.
        let is_covered = |ball: &Ball| {
            trunk.is_none_or(|it| it.map.gap(it.at_rest().inverse().transform_point3a(ball.centre)).0 < 0.0)
        };
        Self::new(
            body,
            rig,
            &balls,
            |ball, _| if is_covered(ball) { f32::MIN } else { ball.radius - give::BELLY },
        )
    }

    fn new(body: &Body, rig: &Humanoid, balls: &[Ball], keeps: impl Fn(&Ball, Segment) -> f32) -> Self {
        let balls: [Ball; BALLS] = std::array::from_fn(|index| balls[index]);
        let segment = |ball: Ball| match rig.part(ball.joint) {
            Part::Arm(_, segment) | Part::Leg(_, segment) => segment,
            _ => Segment::Upper,
        };
        Self {
            centres: balls.map(|it| body.inverse_binds()[it.joint.index()].transform_point3a(it.centre)),
            joints: balls.map(|it| it.joint),
            segments: balls.map(segment),
            radii: balls.map(|it| it.radius),
            keeps: balls.map(|it| keeps(&it, segment(it))),
            widest: [0, 1, 2].map(|group| {
                balls[group * LANES..][..LANES].iter().map(|it| it.radius + it.cover).fold(0.0, f32::max)
            }),
        }
    }
}

impl From<&Probe> for Ball {
    fn from(&Probe { centre, influence, radius, cover, .. }: &Probe) -> Self {
        Self { centre, joint: influence.owner(), radius, cover }
    }
}

/// Adds to some `balls`, until there are `count`, the ball of a probe that brings most skin nearer to one.
fn filling(probes: &[Probe], mut balls: Vec<Ball>, count: usize) -> Vec<Ball> {
    let gap =
        |ball: &Ball, probe: &Probe| (probe.position.distance(ball.centre) - ball.radius).max(0.0).powi(2);
    let mut gaps: Vec<f32> =
        probes.iter().map(|probe| balls.iter().map(|ball| gap(ball, probe)).fold(1.0, f32::min)).collect();
    while balls.len() < count {
        let left =
            |ball: &Ball| probes.iter().zip(&gaps).map(|(it, least)| gap(ball, it).min(*least)).sum::<f32>();
        let best = probes.iter().map(Ball::from).map(|it| (left(&it), it)).min_by(|a, b| a.0.total_cmp(&b.0));
        let ball = best.map_or_else(|| balls[0], |(_, ball)| ball);
        gaps.iter_mut().zip(probes).for_each(|(least, probe)| *least = least.min(gap(&ball, probe)));
        balls.push(ball);
    }
    balls
}

/// A ball in the middle of a segment's skin at each share of the way along it, as wide as that is there.
fn along(body: &Body, limb: &Limb, segment: Segment, probes: &[Probe], shares: &[f32]) -> Vec<Ball> {
    let (joint, next) =
        if segment == Segment::Upper { (limb.upper, limb.lower) } else { (limb.lower, limb.end) };
    let [start, end] = [joint, next].map(|it| Vec3A::from(body.skeleton().position(it)));
    let (way, length) = (end - start).normalize_and_length();
    let ball = |&share: &f32| {
        let on_bone = start.lerp(end, share);
        let mean = |value: &dyn Fn(&Probe) -> Vec3A| {
            let weight = |it: &Probe| {
                (1.0 + ((it.position - on_bone).dot(way) / (0.12 * length + 1e-6)).powi(2)).powi(-3)
            };
            let total = probes.iter().map(weight).sum::<f32>().max(f32::MIN_POSITIVE);
            probes.iter().map(|it| value(it) * (weight(it) / total)).sum::<Vec3A>()
        };
        let aside = |it: &Probe| (it.position - on_bone).reject_from_normalized(way);
        // Points lie unevenly round it, so its middle is where they are all equally far.
        let mut middle = Vec3A::ZERO;
        for _ in 0..6 {
            let radius = mean(&|it| Vec3A::splat(aside(it).distance(middle))).x;
            middle = mean(&|it| aside(it) - (aside(it) - middle).normalize_or_zero() * radius);
        }
        let [radius, cover, _] = mean(&|it| Vec3A::new(aside(it).distance(middle), it.cover, 0.0)).to_array();
        Ball { centre: on_bone + middle, joint, radius, cover }
    };
    shares.iter().map(ball).collect()
}
