//! The limbs of a skeleton that has every required role, measured once in its rest pose.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use super::digit::digit;
use super::{Chain, Digit, Finger, JointId, Role, Side, Skeleton, twist_joints};

/// Which of a limb's three rigid pieces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Segment {
    Upper,
    Lower,
    /// The hand or the foot, with its digits.
    End,
}

/// The part of the body that a joint moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// With the neck and the collarbones.
    Trunk,
    Head,
    Arm(Side, Segment),
    Leg(Side, Segment),
}

#[derive(Debug, Clone)]
pub struct Limb {
    pub upper: JointId,
    pub lower: JointId,
    pub end: JointId,
    /// The axis about which the elbow or knee bends, in the upper joint's frame.
    pub hinge: Vec3A,
}

/// A joint beside a bone that takes a share of another joint's roll, so that skin does not wring.
#[derive(Debug, Clone, Copy)]
pub struct Twist {
    pub joint: JointId,
    /// The joint whose added roll it shares.
    pub driver: JointId,
    /// The bone's direction in the driver's frame.
    pub driver_axis: Vec3A,
    /// The bone's direction in its own frame, times its share.
    pub share: Vec3A,
}

#[derive(Debug, Clone)]
pub struct Arm {
    pub collar: Option<JointId>,
    pub limb: Limb,
    /// The middle of the hand, in the hand's frame.
    pub palm: Vec3A,
    /// The unit direction that the palm faces at rest, in model space.
    pub palm_facing: Vec3,
    pub twists: Vec<Twist>,
    /// The thumb first.
    pub digits: [Digit; 5],
}

#[derive(Debug, Clone)]
pub struct Humanoid {
    pub hips: JointId,
    pub head: JointId,
    pub arms: [Arm; 2],
    pub legs: [Limb; 2],
    /// The lowest joint of the back, if it carries both arms and neither leg.
    pub spine: Option<JointId>,
    /// The hips, if they carry the head and every limb.
    pub root: Option<JointId>,
    /// The neck, if it carries the head and neither arm.
    pub neck: Option<JointId>,
    /// Joints with their parents, parents first: all but the fingers, and those that lead to the ankles.
    pub above_fingers: Vec<(JointId, Option<JointId>)>,
    pub down_to_ankles: Vec<(JointId, Option<JointId>)>,
    /// The head, the wrists and the ankles, and all that carry them.
    pub main_joints: Vec<JointId>,
    /// Those that can steer a hand or carry a slot, and those that are left to pose once limbs have turned.
    pub before_limbs: Vec<(JointId, Option<JointId>)>,
    pub after_limbs: Vec<(JointId, Option<JointId>)>,
    parts: Vec<Part>,
}

impl Humanoid {
    /// `None` if a required role is missing.
    pub fn new(skeleton: &Skeleton) -> Option<Self> {
        let (hips, head) = (skeleton.role(Role::Hips)?, skeleton.role(Role::Head)?);
        let arms = [Arm::new(skeleton, Side::Left)?, Arm::new(skeleton, Side::Right)?];
        let leg = |side| Limb::new(skeleton, Role::leg(side), Vec3::NEG_Z);
        let legs = [leg(Side::Left)?, leg(Side::Right)?];

        let mut starts = vec![None; skeleton.len()];
        starts[head.index()] = Some(Part::Head);
        for side in Side::BOTH {
            for segment in [Segment::Upper, Segment::Lower, Segment::End] {
                starts[arms[side.index()].limb.joint(segment).index()] = Some(Part::Arm(side, segment));
                starts[legs[side.index()].joint(segment).index()] = Some(Part::Leg(side, segment));
            }
        }
        let part = |id| skeleton.lineage(id).find_map(|joint| starts[joint.index()]).unwrap_or(Part::Trunk);
        let links = |wanted: &dyn Fn(JointId) -> bool| {
            skeleton.links().iter().copied().filter(|&(id, _)| wanted(id)).collect()
        };
        let carrier = |id| carrier(skeleton, head, &arms, &legs, id);
        let is_finger = |id| arms.iter().any(|arm| id != arm.limb.end && skeleton.is_under(id, arm.limb.end));
        let leads_to_ankle = |id| legs.iter().any(|leg| skeleton.is_under(leg.end, id));
        let carries_arms = |id| arms.iter().all(|arm| skeleton.is_under(arm.limb.upper, id));
        let carries = |top, joint| skeleton.is_under(joint, top);
        let carries_an_arm = |id| arms.iter().any(|arm| carries(id, arm.limb.upper));
        let ends = [head, arms[0].limb.end, arms[1].limb.end, legs[0].end, legs[1].end];
        let carries_legs = legs.iter().all(|leg| carries(hips, leg.upper));
        Some(Self {
            root: (carries_arms(hips) && carries_legs && carries(hips, head)).then_some(hips),
            neck: skeleton.role(Role::Neck).filter(|&neck| carries(neck, head) && !carries_an_arm(neck)),
            spine: skeleton.role(Role::Spine).filter(|&spine| carries_arms(spine) && !leads_to_ankle(spine)),
            above_fingers: links(&|id| !is_finger(id)),
            down_to_ankles: links(&leads_to_ankle),
            main_joints: skeleton.ids().filter(|&id| ends.iter().any(|&end| carries(id, end))).collect(),
            before_limbs: links(&|id| carrier(id) == id),
            after_limbs: links(&|id| carrier(id) != id || !matches!(part(id), Part::Trunk | Part::Head)),
            parts: skeleton.ids().map(part).collect(),
            hips,
            head,
            arms,
            legs,
        })
    }

    /// How many joints are [`Humanoid::tailored`], and where the spine is and each limb's three start among them.
    pub const TAILORED: usize = 17;
    pub const TAILORED_SPINE: usize = 1;
    pub const TAILORED_NECK: usize = 2;
    pub const TAILORED_COLLARS: usize = 3;
    pub const TAILORED_ARMS: [usize; 2] = [5, 8];
    pub const TAILORED_LEGS: [usize; 2] = [11, 14];

    /// The joints that tailoring turns, apart from the fingers.
    pub fn tailored(&self) -> [Option<JointId>; Self::TAILORED] {
        let limbs = self.limbs().into_iter().flat_map(|limb| [limb.upper, limb.lower, limb.end]).map(Some);
        let mut joints = self.tailored_alone().into_iter().chain(limbs);
        std::array::from_fn(|_| joints.next().flatten())
    }

    /// The first of those, which are of no limb.
    #[inline]
    pub fn tailored_alone(&self) -> [Option<JointId>; 5] {
        [self.root, self.spine, self.neck, self.arms[0].collar, self.arms[1].collar]
    }

    /// The arms, and then the legs.
    #[inline]
    pub fn limbs(&self) -> [&Limb; 4] {
        [&self.arms[0].limb, &self.arms[1].limb, &self.legs[0], &self.legs[1]]
    }

    pub fn arm(&self, side: Side) -> &Arm {
        &self.arms[side.index()]
    }

    /// From the shoulder joints to the hip joints, in a pose.
    pub fn down(&self, model: &[Affine3A]) -> Vec3A {
        let at = |joint: JointId| model[joint.index()].translation;
        (0..2).map(|side| at(self.legs[side].upper) - at(self.arms[side].limb.upper)).sum::<Vec3A>() / 2.0
    }

    /// A leg's and the trunk's length together, at rest. Never 0.
    pub fn size(&self, skeleton: &Skeleton) -> f32 {
        (self.legs[0].length(skeleton) + self.down(skeleton.rest_model()).length()).max(1e-3)
    }

    /// Radians by which an upper arm is raised from hanging along the trunk, in a pose.
    pub fn lift(&self, side: Side, model: &[Affine3A]) -> f32 {
        let chain = self.arm(side).limb.chain(model);
        (chain.middle - chain.root).angle_between(self.down(model))
    }

    /// The joint on which a slot rides in place of `joint`.
    pub fn carrier(&self, skeleton: &Skeleton, joint: JointId) -> JointId {
        carrier(skeleton, self.head, &self.arms, &self.legs, joint)
    }

    pub fn part(&self, joint: JointId) -> Part {
        self.parts[joint.index()]
    }
}

/// Fingers, toes, eyes and the jaw are posed last, after the limbs that slots steer, so they pass a slot on to
/// their hand, foot or head.
fn carrier(skeleton: &Skeleton, head: JointId, arms: &[Arm; 2], legs: &[Limb; 2], joint: JointId) -> JointId {
    let ends = [head, arms[0].limb.end, arms[1].limb.end, legs[0].end, legs[1].end];
    skeleton.lineage(joint).find(|above| ends.contains(above)).unwrap_or(joint)
}

impl Limb {
    /// `folds` is the way that the limb's end moves as a straight limb starts to bend.
    fn new(skeleton: &Skeleton, roles: [Role; 3], folds: Vec3) -> Option<Self> {
        /// Below this sine, a rest pose's bend may be a knock knee rather than the hinge.
        const CLEARLY_BENT: f32 = 0.25;
        let [upper, lower, end] = skeleton.limb(roles)?;
        let bone = |from, to| (skeleton.position(to) - skeleton.position(from)).normalize_or(Vec3::NEG_Y);
        let bent = bone(upper, lower).cross(bone(lower, end));
        let hinge = if bent.length() > CLEARLY_BENT { bent } else { bone(upper, lower).cross(folds) };
        let hinge = direction_in(&skeleton.rest_model()[upper.index()], hinge.normalize_or(Vec3::X));
        (skeleton.is_under(end, lower) && skeleton.is_under(lower, upper)).then_some(Self {
            upper,
            lower,
            end,
            hinge,
        })
    }

    pub fn joint(&self, segment: Segment) -> JointId {
        [self.upper, self.lower, self.end][segment as usize]
    }

    /// Passes on an extra rotation of each of its joints.
    #[inline(always)]
    pub fn turn(&self, [upper, lower, end]: [Quat; 3], mut apply: impl FnMut(JointId, Quat)) {
        apply(self.upper, upper);
        apply(self.lower, lower);
        apply(self.end, end);
    }

    /// Both bones together, at rest.
    pub fn length(&self, skeleton: &Skeleton) -> f32 {
        let [upper, lower, end] = [self.upper, self.lower, self.end].map(|joint| skeleton.position(joint));
        upper.distance(lower) + lower.distance(end)
    }

    #[inline]
    pub fn chain(&self, model: &[Affine3A]) -> Chain {
        let upper = &model[self.upper.index()];
        Chain {
            root: upper.translation,
            middle: model[self.lower.index()].translation,
            end: model[self.end.index()].translation,
            hinge: (upper.matrix3 * self.hinge).normalize_or_zero(),
        }
    }
}

impl Arm {
    /// Passes on extra rotations of the shoulder, elbow and wrist, and the twist joints' shares of them.
    #[inline(always)]
    pub fn turn(&self, turns: [Quat; 3], mut apply: impl FnMut(JointId, Quat)) {
        self.limb.turn(turns, &mut apply);
        for twist in &self.twists {
            let by = if twist.driver == self.limb.upper { turns[0] } else { turns[2] };
            let half_sine =
                twist.share * Vec3A::from(by.xyz()).dot(twist.driver_axis) * 1.0_f32.copysign(by.w);
            apply(twist.joint, from_half_sine(half_sine));
        }
    }

    fn new(skeleton: &Skeleton, side: Side) -> Option<Self> {
        let limb = Limb::new(skeleton, Role::arm(side), Vec3::Z)?;
        let (elbow, wrist) = (skeleton.position(limb.lower), skeleton.position(limb.end));
        let knuckle = |finger| skeleton.role_position(Role::Finger(side, finger, 0));
        let along = knuckle(Finger::Middle).map_or((wrist - elbow) * 0.4, |knuckle| knuckle - wrist);
        let thumbward = knuckle(Finger::Index).zip(knuckle(Finger::Little)).map_or(Vec3::Z, |(a, b)| a - b);
        let palm_facing = (along.cross(thumbward) * side.sign()).normalize_or(Vec3::NEG_Y);
        Some(Self {
            collar: skeleton
                .role(Role::Shoulder(side))
                .filter(|&collar| skeleton.is_under(limb.upper, collar)),
            palm: skeleton.rest_model()[limb.end.index()]
                .inverse()
                .transform_point3(wrist + along * 0.7)
                .into(),
            palm_facing,
            digits: Finger::ALL.map(|finger| digit(skeleton, limb.end, side, finger, palm_facing)),
            twists: twists(skeleton, &limb),
            limb,
        })
    }
}

/// A forearm's twist joint follows the wrist, more the nearer it is; an upper arm's holds back from the
/// shoulder likewise.
fn twists(skeleton: &Skeleton, limb: &Limb) -> Vec<Twist> {
    let mut found = Vec::new();
    for (start, end, driver, offset) in
        [(limb.upper, limb.lower, limb.upper, -1.0), (limb.lower, limb.end, limb.end, 0.0)]
    {
        let bone = skeleton.position(end) - skeleton.position(start);
        let axis = |joint: JointId| direction_in(&skeleton.rest_model()[joint.index()], bone);
        found.extend(twist_joints(skeleton, start, end).map(|joint| {
            let along = (skeleton.position(joint) - skeleton.position(start)).dot(bone)
                / bone.length_squared().max(1e-9);
            Twist {
                joint,
                driver,
                driver_axis: axis(driver),
                share: axis(joint) * (along.clamp(0.3, 0.7) + offset),
            }
        }));
    }
    found
}

/// A rotation from its axis times the sine of half its angle.
#[inline]
pub(crate) fn from_half_sine(half_sine: Vec3A) -> Quat {
    Quat::from_vec4(half_sine.extend((1.0 - half_sine.length_squared()).max(0.0).sqrt()))
}

/// A model-space direction as a unit vector in a joint's frame.
pub(crate) fn direction_in(joint: &Affine3A, direction: Vec3) -> Vec3A {
    (joint.matrix3.transpose() * Vec3A::from(direction)).normalize_or_zero()
}

/// A model-space rotation as a rotation in a joint's own frame, which may be evenly scaled or mirrored.
#[inline]
pub(crate) fn rotation_in(joint: &Mat3A, rotation: Quat) -> Quat {
    let scale = joint.x_axis.length().copysign(joint.determinant());
    if scale.abs() < 1e-12 {
        return Quat::IDENTITY;
    }
    let axis = joint.transpose() * Vec3A::from_vec4(rotation.into());
    Quat::from_vec4((axis / scale).extend(rotation.w))
}
