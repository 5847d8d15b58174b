//! What is doubtful in the roles that were guessed, for a user to check.

use glam::Vec3;

use super::name::Name;
use crate::rig::{Role, Side, Skeleton};

/// The length of a limb over that of the trunk, from a toy's to a stilt walker's.
const BELIEVED_LIMB: std::ops::Range<f32> = 0.5..3.0;
/// Toes or knees that stand out by less than this share of the leg do not tell front from back.
const SLIGHT: f32 = 0.01;

/// Warnings. The front is not in question where a user has said which way it faces.
pub(crate) fn doubts(skeleton: &Skeleton, is_front_in_question: bool) -> Vec<String> {
    let Some(body) = Measures::of(skeleton) else { return Vec::new() };
    let is_nameless = |role: fn(Side) -> Role| {
        let joint = skeleton.role(role(Side::Left));
        joint.is_some_and(|joint| Name::parse(&skeleton.joint(joint).name).side.is_none())
    };
    let mut doubts = Vec::new();
    for (limbs, upper, length) in
        [("arms", Role::UpperArm as fn(Side) -> Role, body.arm), ("legs", Role::UpperLeg, body.leg)]
    {
        if is_nameless(upper) && !BELIEVED_LIMB.contains(&(length / body.trunk)) {
            doubts.push(format!(
                "the {limbs} were guessed from the skeleton's shape, and are {:.1} times as long as the trunk; \
                 if they are the wrong joints, give `[roles]` in a character file",
                length / body.trunk
            ));
        }
    }
    let is_sideless = is_nameless(Role::UpperArm) && is_nameless(Role::UpperLeg);
    let cause = match body.toes {
        Some(toes) if toes < -5.0 * SLIGHT => {
            Some("the toes point backward, so left and right may be swapped")
        }
        toes if is_sideless && toes.unwrap_or(0.0).abs() < SLIGHT && body.knees.abs() < SLIGHT => {
            Some("no name, toe or knee tells front from back")
        }
        _ => None,
    };
    let remedy = "if it faces the wrong way, give `forward` in a character file";
    doubts.extend(cause.filter(|_| is_front_in_question).map(|cause| format!("{cause}; {remedy}")));
    doubts
}

struct Measures {
    trunk: f32,
    arm: f32,
    leg: f32,
    /// How far they stand out to the front, as shares of the leg.
    toes: Option<f32>,
    knees: f32,
}

impl Measures {
    /// `None` without four whole limbs.
    fn of(skeleton: &Skeleton) -> Option<Self> {
        let middle =
            |role| skeleton.pair_positions(role).map(|[left, right]: [Vec3; 2]| left.midpoint(right));
        let length = |roles| {
            let [upper, lower, end] = skeleton.limb(roles)?.map(|joint| skeleton.position(joint));
            Some(upper.distance(lower) + lower.distance(end))
        };
        let (seat, ankles) = (middle(Role::UpperLeg)?, middle(Role::Foot)?);
        let (trunk, leg) = (middle(Role::UpperArm)? - seat, length(Role::leg(Side::Left))?);
        let [left, right] = skeleton.pair_positions(Role::UpperLeg)?;
        let forward = (left - right).cross(seat - ankles).try_normalize()? / leg;
        Some(Self {
            trunk: trunk.length(),
            arm: length(Role::arm(Side::Left))?,
            leg,
            toes: middle(Role::Toes).map(|toes| (toes - ankles).dot(forward)),
            knees: (middle(Role::LowerLeg)? - seat).dot(forward),
        })
    }
}
