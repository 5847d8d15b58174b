//! A body's arms and back as the solver takes them: chains, and the parts that they carry.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3A};

use crate::contact::give;
use crate::contact::hull::{ArmProbes, Probe, SEGMENTS};
use crate::contact::solver::{Chain, Flesh, Freedom, Linkage, Pair, Part, Puppet};
use crate::contact::tailor::{Fitting, limb};
use crate::rig::{Arm, JointId, LocalPose, Segment, Side, direction_in};

/// How the upper arm, the forearm and the hand resist, beyond what they give.
pub(in crate::contact::tailor) const FLESH: [Flesh; 3] = [
    Flesh { stiffness: 8e4, at_first: 0.15, is_firm: false, bulge: 0.006 },
    Flesh { stiffness: 6e4, at_first: 0.6, is_firm: true, bulge: 0.006 },
    Flesh { stiffness: 2e5, at_first: 0.6, is_firm: true, bulge: -0.001 },
];
const PROP: Flesh = Flesh { stiffness: 1e4, at_first: 1.0, is_firm: false, bulge: 0.0 };
/// Which segments of one arm are kept out of which of the other. Two of a kind meet twice, once from each side, and so
/// weigh half as much. All weigh more than the body does, as two hands that touch each draw on the other.
const PAIRS: [(Segment, Segment, f32); 5] = [
    (Segment::End, Segment::End, 2.0),
    (Segment::End, Segment::Lower, 4.0),
    (Segment::End, Segment::Upper, 4.0),
    (Segment::Lower, Segment::Lower, 2.0),
    (Segment::Lower, Segment::Upper, 4.0),
];
/// The number of the back's chain, if there is one.
pub(super) const BACK: usize = 2;
/// Of an arm's unknowns, counted back from its last: three of the wrist, the forearm's roll, and the elbow's bend.
pub(super) const BEND_FROM_END: usize = 5;

/// The solver's chains are the left arm, the right arm and the back. Its parts are the segments of the left arm, those
/// of the right, and then what each hand holds.
pub(in crate::contact::tailor) struct ArmMeasures {
    puppet: Puppet,
    arms: [ArmProbes; 2],
    props: [Vec<Probe>; 2],
    /// For each hand, a few points that are spread over its palm.
    pads: [Vec<Probe>; 2],
}

/// Those, with the clip that is being fitted.
pub(in crate::contact::tailor) struct Anatomy<'a> {
    pub fitting: Fitting<'a>,
    pub(super) puppet: &'a Puppet,
    pub arms: &'a [ArmProbes; 2],
    pub(super) props: &'a [Vec<Probe>; 2],
    pub pads: &'a [Vec<Probe>; 2],
}

impl ArmMeasures {
    /// `None` if an arm carries no skin.
    pub fn new(fitting: Fitting) -> Option<Self> {
        let Fitting { body, rig, meshes, animation, .. } = fitting;
        // Another body's clip does not say where this one's props may be.
        let (is_own, arms) = (animation.source().other.is_none(), meshes.arms(body)?);
        let props = Side::BOTH.map(|side| if is_own { ArmProbes::of_props(body, side) } else { Vec::new() });
        let pads = [0, 1].map(|side| arms[side].pads(body.skeleton(), &rig.arms[side]));

        let mut parts: Vec<Part> = (0..6).map(|index| part(&arms, index / 3, SEGMENTS[index % 3])).collect();
        parts.extend((0..2).map(|side| Part {
            joint: rig.arms[side].limb.end,
            chain: side,
            flesh: PROP,
            from_hull: vec![-give::ARM[2]; props[side].len()],
            from_others: vec![-give::ARM[2]; props[side].len()],
            from_parts: Vec::new(),
            skinned: Vec::new(),
        }));
        let pairs = (0..2).flat_map(|side| {
            PAIRS.map(|(own, other, weight)| Pair {
                parts: [3 * side + own as usize, 3 * (1 - side) + other as usize],
                weight,
                is_thin: other == Segment::End,
            })
        });
        let chains = rig.arms.iter().map(arm_chain).chain(rig.spine.map(back_chain)).collect();
        let linkage = Linkage::new(chains, &limb::links(body, rig), body.inverse_binds());
        let (outline, placement) = (Some(Arc::clone(fitting.outline)), fitting.placement);
        let puppet = Puppet { linkage, parts, pairs: pairs.collect(), outline, placement };
        Some(Self { puppet, arms, props, pads })
    }

    pub fn on<'a>(&'a self, fitting: Fitting<'a>) -> Anatomy<'a> {
        let Self { puppet, arms, props, pads } = self;
        Anatomy { fitting, puppet, arms, props, pads }
    }
}

impl Anatomy<'_> {
    /// Each unknown's axis in the clip's own pose, and its angle in the pose that `slots` makes of that.
    pub(super) fn unknowns(
        &self,
        local: &LocalPose,
        model: &[Affine3A],
        steered: &LocalPose,
    ) -> (Vec<Vec3A>, Vec<f32>) {
        let mut unknowns: Vec<(Vec3A, f32)> = Vec::new();
        let inside = |joint: JointId, direction: Vec3A| direction_in(&model[joint.index()], direction.into());
        for arm in &self.fitting.rig.arms {
            let (limb, chain) = (&arm.limb, arm.limb.chain(model));
            let about = |joint: JointId, axis: Vec3A| {
                let turn: Quat = local.get(joint).rotation.conjugate() * steered.get(joint).rotation;
                (axis, axis.dot((turn * 1.0_f32.copysign(turn.w)).to_scaled_axis().into()))
            };
            if let Some(collar) = arm.collar {
                // From the rest pose's own axes, so that they do not change from frame to frame.
                let bone = inside(collar, chain.root - model[collar.index()].translation);
                let first = bone.cross(Vec3A::new(0.48, 0.6, 0.64)).normalize_or(Vec3A::X);
                unknowns.extend([(first, 0.0), (bone.cross(first), 0.0)]);
            }
            let [x, y, z, bend] = limb::axes(limb, local, model);
            unknowns.extend([x, y, z].map(|axis| about(limb.upper, axis)));
            unknowns.push(about(limb.lower, bend));
            unknowns.push((inside(limb.lower, chain.end - chain.middle), 0.0));
            unknowns.extend(Vec3A::AXES.map(|axis| about(limb.end, axis)));
        }
        unknowns.extend(self.fitting.rig.spine.iter().flat_map(|_| Vec3A::AXES.map(|axis| (axis, 0.0))));
        unknowns.into_iter().unzip()
    }
}

fn part(arms: &[ArmProbes; 2], side: usize, segment: Segment) -> Part {
    let probes = &arms[side].segments[segment as usize];
    // The part of a sleeve's thickness that is not squashed flat counts too.
    let keeps = |ball: &Probe| ball.radius + 0.4 * (ball.cover - 0.02).max(0.0) - give::ARM[segment as usize];
    // Under an arm both layers of cloth are pressed flat, and a coat is about as thick on the trunk as on its sleeve.
    let from_body = |ball: &Probe| match segment {
        Segment::Upper => ball.radius - give::ARM[0] - (ball.cover - 0.005).max(0.0),
        _ => keeps(ball),
    };
    let from_others = |ball: &Probe| keeps(ball) + (give::ARM[segment as usize] - give::OTHERS).max(0.0);
    Part {
        joint: probes.joint,
        chain: side,
        flesh: FLESH[segment as usize],
        from_hull: probes.balls[..probes.coarse].iter().map(from_body).collect(),
        from_parts: probes.balls.iter().map(keeps).collect(),
        from_others: probes.balls.iter().map(from_others).collect(),
        skinned: Vec::new(),
    }
}

/// The elbow only bends, and the forearm only rolls.
fn arm_chain(arm: &Arm) -> Chain {
    let collar = arm.collar.map(|joint| Freedom::turning(joint, 2, 300.0, 0.22, 6e4));
    let below = [
        Freedom::turning(arm.limb.upper, 3, 15.0, 1.4, 3e4),
        Freedom::turning(arm.limb.lower, 1, 8.0, 1.6, 1e4),
        Freedom::turning(arm.limb.lower, 1, 15.0, 0.7, 4e3),
        Freedom::turning(arm.limb.end, 3, 25.0, 0.64, 4e3),
    ];
    Chain {
        freedoms: collar.into_iter().chain(below).collect(),
        watched: vec![arm.limb.lower, arm.limb.end],
        ..Chain::default()
    }
}

fn back_chain(joint: JointId) -> Chain {
    Chain { freedoms: vec![Freedom::turning(joint, 3, 2e3, 0.14, 1e6)], reluctance: 60.0, ..Chain::default() }
}
