//! The costs that keep joints near where they start and within their limits, and the goals of one frame.

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use super::equations::{NormalEquations, Row, one_sided};
use super::state::{FrameState, length};
use super::{Linkage, Solver};
use crate::body::WideInfluence;
use crate::rig::{JointId, Transform, rotation_in};

/// The weight of a radian beyond a freedom's limit.
const LIMIT: f32 = 1e5;
/// The weight of a radian from an aim.
const AIM: f32 = 2e6;
/// The weight of a radian of a chain that is left free.
const FREE: f32 = 1e7;
/// Metres beyond which the pull of [`Goal::Within`] stops growing.
const STRETCH: f32 = 0.02;

/// A point, and what carries it.
#[derive(Debug, Clone, Copy)]
pub(in crate::contact) enum Anchor {
    World(Vec3A),
    Joint(JointId, Vec3A),
    Skin(WideInfluence, Vec3A),
}

#[derive(Debug, Clone, Copy)]
pub(in crate::contact) enum Goal {
    /// The first point lies `offset` from the second, in model space. `weight` is of a metre.
    Place { points: [Anchor; 2], offset: Vec3A, weight: f32 },
    /// Two points are drawn to within `most` metres of each other, with a pull that soon stops growing.
    Within { points: [Anchor; 2], most: f32, weight: f32 },
    /// A joint's skinning matrix turns as `rotation` does. `share` runs from 0 to 1, at which it outranks flesh.
    Aim { joint: JointId, rotation: Mat3A, share: f32 },
    /// Two directions, each riding on a joint, part by no more than `most` radians, of one of which `weight` is. If a `chain` is named, this
    /// gives way when that is wedged into something.
    Cone { directions: [(JointId, Vec3A); 2], most: f32, weight: f32, chain: Option<usize> },
    /// A point stays no further along `up` than `most` metres, of one of which `weight` is. This gives way when its `chain` is wedged.
    Ceiling { point: Anchor, up: Vec3A, most: f32, weight: f32, chain: usize },
    /// A direction that rides on a joint points up. `weight` is of a radian.
    Level { joint: JointId, up: Vec3A, weight: f32 },
    /// One angle stays between two.
    Between { unknown: usize, range: [f32; 2], weight: f32 },
}

impl Anchor {
    #[inline]
    pub(super) fn position(&self, linkage: &Linkage) -> Vec3A {
        match *self {
            Self::World(point) => point,
            Self::Joint(joint, point) => linkage.skin(joint).transform_point3a(point),
            Self::Skin(influence, point) => influence.blend(&linkage.palette).transform_point3a(point),
        }
    }

    /// Adds to `row` how fast it moves from `position` along `direction`.
    #[inline]
    pub(super) fn add_motion(&self, linkage: &Linkage, position: Vec3A, direction: Vec3A, row: &mut Row) {
        match self {
            Self::Joint(joint, _) => linkage.add_motion(*joint, position, direction, row),
            Self::Skin(influence, _) if linkage.moves_obstacles() => {
                linkage.add_skin_motion(&influence.strongest, position, direction, row);
            }
            _ => {}
        }
    }
}

impl Linkage {
    /// The turn of a joint, in its own frame, that makes good whatever its chain has left of a whole aim.
    pub fn aim(&mut self, joint: JointId, state: &FrameState) -> Quat {
        let wanted = state.goals.iter().find_map(|goal| match *goal {
            Goal::Aim { joint: own, rotation, share } if own == joint => Some((rotation, share)),
            _ => None,
        });
        let Some((wanted, share)) = wanted else { return Quat::IDENTITY };
        self.pose(state);
        let turn =
            Transform::from_affine(Affine3A::from_mat3((wanted * self.skin(joint).matrix3.inverse()).into()))
                .rotation;
        // What is left is nearly always too small to see, and would only key a joint that has nothing to do.
        let is_needed = turn.is_finite() && turn.xyz().length() > 0.005;
        if is_needed {
            rotation_in(&self.model[joint.index()].matrix3, Quat::IDENTITY.slerp(turn, share))
        } else {
            Quat::IDENTITY
        }
    }
}

impl Solver {
    pub(super) fn keep_posture(&mut self, state: &FrameState, equations: &mut NormalEquations) {
        let mut freedoms = self.linkage.freedoms.iter().zip(&state.limits);
        for ((chain, all), own) in self.linkage.chains.iter().zip(&state.chains) {
            // A cost by the angle, and not its square, leaves a chain quite still under a slight pull.
            let holding =
                chain.reluctance / length(&state.angles[all.clone()]).max(0.003) + FREE * own.free.powi(8);
            for ((freedom, unknowns), most) in freedoms.by_ref().take(chain.freedoms.len()) {
                for index in unknowns.clone() {
                    equations.add_angle(
                        index,
                        state.angles[index] - state.start[index],
                        freedom.stiffness + holding,
                    );
                }
                let angles = &state.angles[unknowns.clone()];
                let size = length(angles);
                if size > 0.7 * most {
                    let entries = self.row.entries(unknowns.clone());
                    entries.iter_mut().zip(angles).for_each(|(entry, angle)| *entry = -angle / size);
                    let (residual, share) = one_sided(most - size, 0.01);
                    equations.add(&mut self.row, residual, LIMIT * share);
                }
            }
        }
        state.goals.iter().for_each(|goal| self.pursue(goal, state, equations));
    }

    fn pursue(&mut self, goal: &Goal, state: &FrameState, equations: &mut NormalEquations) {
        let Self { linkage, row, .. } = self;
        match *goal {
            Goal::Place { points: [own, other], offset, weight } => {
                let (here, there) = (own.position(linkage), other.position(linkage));
                for axis in Vec3A::AXES {
                    own.add_motion(linkage, here, axis, row);
                    other.add_motion(linkage, there, -axis, row);
                    equations.add(row, (here - there - offset).dot(axis), weight);
                }
            }
            Goal::Within { points: [own, other], most, weight } => {
                let (here, there) = (own.position(linkage), other.position(linkage));
                let (toward, distance) = (there - here).normalize_and_length();
                own.add_motion(linkage, here, toward, row);
                other.add_motion(linkage, there, -toward, row);
                let (residual, share) = one_sided(most - distance, 0.003);
                equations.add(row, residual, weight * share / (-residual / STRETCH).max(1.0));
            }
            Goal::Aim { joint, rotation, share } => {
                let [now, wanted] =
                    [linkage.skin(joint).matrix3, rotation].map(|it| [it.x_axis, it.y_axis, it.z_axis]);
                // The axis of the turn from one to the other, times the sine of its angle.
                let error: Vec3A = (0..3)
                    .map(|axis| wanted[axis].normalize_or_zero().cross(now[axis].normalize_or_zero()) / 2.0)
                    .sum();
                for axis in Vec3A::AXES {
                    linkage.add_turn(joint, axis, row);
                    equations.add(row, error.dot(axis), AIM * share);
                }
            }
            Goal::Cone { directions, most, weight, chain } => {
                let [first, second] =
                    directions.map(|(joint, direction)| linkage.skin(joint).matrix3 * direction);
                let gap = most - first.angle_between(second);
                if gap < 0.1 {
                    let closing = first.cross(second).normalize_or_zero();
                    linkage.add_turn(directions[0].0, closing, row);
                    linkage.add_turn(directions[1].0, -closing, row);
                    let (residual, share) = one_sided(gap, 0.01);
                    equations.add(
                        row,
                        residual,
                        weight * share * (1.0 - chain.map_or(0.0, |it| state.chains[it].yielded)),
                    );
                }
            }
            Goal::Ceiling { point, up, most, weight, chain } => {
                let here = point.position(linkage);
                let gap = most - here.dot(up);
                if gap < 0.03 {
                    point.add_motion(linkage, here, -up, row);
                    let (residual, share) = one_sided(gap, 0.003);
                    equations.add(row, residual, weight * share * (1.0 - state.chains[chain].yielded));
                }
            }
            Goal::Level { joint, up, weight } => {
                let tilt = Vec3A::Y.cross((linkage.skin(joint).matrix3 * up).normalize_or_zero());
                for axis in [Vec3A::X, Vec3A::Z] {
                    linkage.add_turn(joint, axis, row);
                    equations.add(row, tilt.dot(axis), weight);
                }
            }
            Goal::Between { unknown, range: [low, high], weight } => {
                for (gap, sign) in [(state.angles[unknown] - low, 1.0), (high - state.angles[unknown], -1.0)]
                {
                    let (residual, share) = one_sided(gap, 0.005);
                    equations.add_angle(unknown, sign * residual, weight * share);
                }
            }
        }
    }
}
