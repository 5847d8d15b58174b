//! The costs of a part that is inside an obstacle or another part.

use glam::Vec3A;

use super::equations::{NormalEquations, one_sided};
use super::rounds::Phase;
use super::state::{FrameState, PartState};
use super::{Solver, Whose};
use crate::body::Influence;
use crate::contact::hull::Probe;
use crate::rig::JointId;

/// Surfaces within this many metres of a ball's limit are kept in mind.
const RANGE: f32 = 0.012;
/// Within this many they damp its next step.
pub(super) const NEARLY: f32 = 0.004;
/// A ball looks at a near surface again once it has moved this many, or a little more at first.
const TRUST: f32 = 0.009;
/// It also does once the chains that carry the obstacles have turned by this many radians.
const SAME_OBSTACLES: f32 = 0.01;
/// Metres: a ball that is deeper than this in an object may be stuck.
const STUCK: f32 = 0.012;

/// The greatest cosine between the normals of the two walls of a crease.
const CREASE: f32 = 0.6;

/// Balls that ride on one joint, such as those that fill a hand.
#[derive(Clone)]
pub(in crate::contact) struct Part {
    pub joint: JointId,
    pub chain: usize,
    pub flesh: Flesh,
    /// The signed distance that each ball's centre keeps from its puppet's hull. Later balls may be left out.
    pub from_hull: Vec<f32>,
    /// The same from that puppet's other parts; and from other puppets and the objects.
    pub from_parts: Vec<f32>,
    pub from_others: Vec<f32>,
    /// If there are any, its balls are skinned anew from these in every pose, as a belly's must be.
    pub skinned: Vec<Probe>,
}

#[derive(Debug, Clone, Copy)]
pub(in crate::contact) struct Flesh {
    /// The weight of a metre too deep.
    pub stiffness: f32,
    /// The share of that while parts slide to their spots.
    pub at_first: f32,
    /// Whether its depth says that a pose has gone wrong. Otherwise it never hardens, and strains nothing.
    pub is_firm: bool,
    /// The metres by which it bulges between its balls.
    pub bulge: f32,
}

/// A surface near a ball, taken as flat until the ball has moved too far for that.
#[derive(Debug, Clone, Copy)]
struct Plane {
    normal: [f32; 3],
    /// The signed distance from where the ball's centre was sensed.
    distance: f32,
    influence: Influence,
}

/// What a ball last found around it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sensed {
    at: [f32; 3],
    /// The square of how far it may move before it must look again; 0 at first.
    trust: f32,
    planes: [Option<Plane>; 2],
}

impl Plane {
    /// This plane for a ball that has since `moved` and found another, if the two are the walls of a crease. Each
    /// look finds only one of them, and the ball would be pushed from each into the other.
    fn across_crease(&self, new: &Self, moved: Vec3A, keeps: f32) -> Option<Self> {
        let (normal, new_normal) = (Vec3A::from(self.normal), Vec3A::from(new.normal));
        let distance = self.distance + normal.dot(moved);
        let is_crease =
            self.distance < keeps + NEARLY && normal.dot(new_normal) < CREASE && new.distance < keeps;
        (is_crease && moved.length() < 3.0 * TRUST).then_some(Self { distance, ..*self })
    }
}

impl Flesh {
    /// The residual and the weight of a ball that has this `gap` left.
    #[inline]
    pub(super) fn pressure(&self, phase: Phase, gap: f32) -> (f32, f32) {
        let firmness = match phase {
            Phase::Loose => self.at_first,
            _ if !self.is_firm => 1.0,
            Phase::Firm => 1.0,
            Phase::Hard | Phase::Still => 3.0,
        };
        // Past 1 cm, depth pushes no harder: what is that deep needs several rounds anyway.
        let (residual, share) = one_sided(gap, 0.001);
        (residual, self.stiffness * firmness * share / (-gap / 0.01).max(1.0))
    }
}

impl Solver {
    /// Raises each chain's entry of `depths` to the metres by which its parts are too deep.
    pub(super) fn push_out(
        &mut self,
        state: &mut FrameState,
        equations: &mut NormalEquations,
        depths: &mut [f32],
    ) {
        let has_turned =
            |unknown: usize| (state.angles[unknown] - state.sensed_at[unknown]).abs() > SAME_OBSTACLES;
        if self.linkage.reluctant.iter().copied().any(has_turned) {
            state.sensed_at.copy_from_slice(&state.angles);
            let sensed = state.parts.iter_mut().flat_map(|part| &mut part.sensed).flatten();
            sensed.for_each(|sensed| sensed.trust = 0.0);
        }
        for (index, own) in state.parts.iter_mut().enumerate() {
            let Part { chain, flesh, .. } = self.parts[index];
            let (held, puppet) = (1.0 - state.chains[chain].free, self.linkage.puppet_of(chain));
            let all =
                [Some(Whose::Own(puppet)), self.obstacles.has_others().then_some(Whose::Others(puppet))];
            for whose in all.into_iter().flatten().filter(|_| held > 0.0) {
                let depth = self.push_part((index, own), whose, held, equations);
                depths[chain] = depths[chain].max(depth * f32::from(flesh.is_firm));
            }
        }
    }

    fn push_part(
        &mut self,
        (index, own): (usize, &mut PartState),
        whose: Whose,
        held: f32,
        equations: &mut NormalEquations,
    ) -> f32 {
        let Self { linkage, obstacles, row, phase, .. } = self;
        let (part, mut is_focused, mut depth) = (&self.parts[index], false, 0.0_f32);
        let (skin, [from_hull, from_others]) = (linkage.skin(part.joint), &mut own.sensed);
        let (sensed, keeps, leeway) = match whose {
            Whose::Own(_) => (from_hull, &part.from_hull, &own.leeway[..]),
            _ => (from_others, &part.from_others, &[][..]),
        };
        sensed.resize(keeps.len(), Sensed::default());
        for (ball, (sensed, keeps)) in sensed.iter_mut().zip(keeps).enumerate() {
            let centre = skin.transform_point3a(own.balls.centre_of(ball));
            let keeps = keeps - leeway.get(ball).unwrap_or(&0.0);
            if centre.distance_squared(sensed.at.into()) >= sensed.trust {
                if !std::mem::replace(&mut is_focused, true) {
                    let middle = skin.transform_point3a(own.balls.centre);
                    obstacles.focus(whose, &linkage.palette, middle, own.balls.radius, 3.0 * RANGE);
                }
                let around = obstacles.around(&linkage.palette, centre, (keeps + 2.0 * RANGE).max(0.0));
                let least = if *phase == Phase::Loose { 1.6 * TRUST } else { TRUST };
                let mut planes = around.surfaces.map(|found| {
                    found.map(|it| Plane {
                        normal: it.normal.into(),
                        distance: it.distance,
                        influence: it.influence,
                    })
                });
                if let ([Some(new), None], Some(old)) = (planes, sensed.planes[0]) {
                    planes[1] = old.across_crease(&new, centre - Vec3A::from(sensed.at), keeps);
                }
                let trust = (around.clearance - keeps - NEARLY).max(least);
                *sensed = Sensed { at: centre.into(), trust: trust * trust, planes };
            }
            for plane in sensed.planes.iter().flatten() {
                let way_out = Vec3A::from(plane.normal);
                let distance = plane.distance + way_out.dot(centre - Vec3A::from(sensed.at));
                let (room, firmness) = own.seated.against(centre.y - way_out.y * distance, way_out);
                let gap = distance - keeps + room;
                if gap <= NEARLY {
                    // The nearest ways out of a forearm that a table's top cuts through lead both up and down.
                    let is_stuck = gap < -STUCK && plane.influence.iter().next().is_none();
                    let way_out =
                        if is_stuck { (way_out + own.retreat).normalize_or_zero() } else { way_out };
                    linkage.add_motion(part.joint, centre, way_out, row);
                    if linkage.moves_obstacles() {
                        linkage.add_skin_motion(&plane.influence, centre, -way_out, row);
                    }
                    let (residual, weight) = part.flesh.pressure(*phase, gap);
                    equations.add(row, residual, weight * held * firmness);
                    depth = depth.max(-gap);
                }
            }
        }
        depth
    }
}
