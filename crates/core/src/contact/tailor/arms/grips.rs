//! What the arms of a scene ask of each other: room, and that a hand stays on the partner or the object that it holds.

use glam::Vec3A;

use super::frames::Frames;
use super::reach::Placed;
use crate::contact::Touched;
use crate::contact::solver::{Anchor, FrameState, Goal, PairState, Solver, Touch, Whose};
use crate::contact::source::{Grasp, Held, Target};
use crate::contact::tailor::Ensemble;
use crate::rig::{JointId, Segment};

/// Metres by which a hand may miss its place, and within which it looks for a partner's skin.
const SLACK: f32 = 0.009;
const RANGE: f32 = 0.25;
/// The share of its pull that a hand keeps, however hard that is to follow.
const LEAST_GRASP: f32 = 0.2;
/// How hard a hand is drawn to an arm or a hand that it holds, wherever on that it lies.
const HOLDING: f32 = 8.0;
/// The weight of a metre between two palms that are clasped.
const CLASP: f32 = 1.5e3;
/// The radians by which a palm may face away from what it lies on, and the weight of one more.
const FACING: (f32, f32) = (0.35, 120.0);

/// The segments of the first actor's arms and of the second's that are kept apart, in order.
fn parts() -> impl Iterator<Item = [usize; 2]> {
    (0..36).map(|pair| [pair / 6, pair % 6])
}

pub(super) fn keep_apart(ensemble: Ensemble, solver: &mut Solver) {
    for pair in &ensemble.meaning.pairs {
        for [own, other] in parts() {
            let mut parts = [(pair.actors[0], own), (pair.actors[1], other)];
            // The finer part's balls are tested.
            parts.sort_by_key(|(_, part)| 2 - part % 3);
            solver.keep_apart(parts, 3.0, parts[1].1 % 3 == Segment::End as usize);
        }
    }
}

/// The grasp that a hand is most in.
pub(super) fn strongest(grasps: &[Grasp], frame: usize) -> Option<(&Grasp, Held, f32)> {
    let grasp = grasps.iter().max_by(|a, b| a.weight(frame).total_cmp(&b.weight(frame)))?;
    let held = grasp.held[grasp.nearest(frame)];
    // It touches only once it has all but arrived.
    let weight = grasp.weight(frame).powi(8)
        * crate::rig::smoothstep(Held::HOVERING, 0.5 * Held::HOVERING, held.hover());
    (weight > 0.01).then_some((grasp, held, weight))
}

/// Adds to a joined `state`, which all the `frames` have just described.
pub(super) fn add(
    ensemble: Ensemble,
    solver: &mut Solver,
    frames: &[Frames],
    state: &mut FrameState,
    frame: usize,
) {
    let (meaning, first_pair) = (ensemble.meaning, state.pairs.len());
    state.pairs.resize(first_pair + meaning.pairs.len() * parts().count(), PairState::default());
    let hands = (0..2 * frames.len()).map(|hand| (hand / 2, hand % 2));
    let grips: Vec<_> = hands
        .filter_map(|(own, side)| Some(((own, side), strongest(&meaning.actors[own].grasps[side], frame)?)))
        .collect();
    let all: Vec<Placed> = frames.iter().filter(|_| !grips.is_empty()).map(Placed::new).collect();
    for ((own, side), (grasp, held, weight)) in grips {
        let (share, arm, palm) =
            (solver.share(own).clone(), &frames[own].fitting.rig.arms[side], all[own].palm(side));
        let mut rest_on = |other: usize, part: usize| {
            let (actors, parts) = if own < other {
                ([own, other], [3 * side + 2, part])
            } else {
                ([other, own], [part, 3 * side + 2])
            };
            let pair = meaning.pairs.iter().position(|pair| pair.actors == actors).unwrap_or_default();
            state.pairs[first_pair + 36 * pair + 6 * parts[0] + parts[1]].resting = HOLDING * weight;
        };
        // The place, and the way in there as some joint carries it.
        let (spot, inward): (Option<Anchor>, Option<(JointId, Vec3A)>) = match (grasp.on, held.target) {
            (Touched::Actor(other, _), Target::Palm(theirs)) => {
                let (points, arm) =
                    ([(own, side), (other, theirs.index())], frames[other].fitting.rig.arm(theirs));
                let points = points.map(|(it, side)| solver.share(it).anchor(frames[it].palm(side)));
                rest_on(other, 3 * theirs.index() + 2);
                state.goals.push(Goal::Place { points, offset: held.offset, weight: CLASP * weight });
                (None, Some((solver.share(other).joint(arm.limb.end), -Vec3A::from(arm.palm_facing))))
            }
            (Touched::Actor(other, _), target)
                if let Some((theirs, segment, point, way_out)) = all[other].on_arm(target) =>
            {
                let joint =
                    solver.share(other).joint(frames[other].fitting.rig.arm(theirs).limb.joint(segment));
                rest_on(other, 3 * theirs.index() + segment as usize);
                (Some(Anchor::Joint(joint, point)), Some((joint, -way_out)))
            }
            // A place that is out of reach has given way to the nearest that is not.
            (Touched::Actor(other, _), _) => {
                let (hull, meshes) = (solver.obstacles.hull(other), &frames[other].fitting.meshes.all);
                let Some(surface) = hull.probe(&all[other].palette, palm, RANGE).surfaces[0] else {
                    continue;
                };
                let (pin, owner) = (hull.pin(&surface), surface.influence.owner());
                let spot = Anchor::Skin(pin.influence(meshes), pin.position(meshes) + surface.beside);
                let inward = all[other].palette[owner.index()].matrix3.transpose() * -surface.normal;
                (Some(solver.share(other).anchor(spot)), Some((solver.share(other).joint(owner), inward)))
            }
            (_, Target::Top(at, _)) => {
                let (joint, up) = (share.joint(arm.limb.end), -Vec3A::from(arm.palm_facing));
                state.goals.push(Goal::Level {
                    joint,
                    up,
                    weight: FACING.1 * weight * held.flat * f32::from(!frames[own].has_fingers()),
                });
                (Some(Anchor::World(palm.with_y(at.y))), None)
            }
            _ => continue,
        };
        let touch = spot.map(|spot| Touch { spot, gap: 0.0, slack: SLACK, hover: 0.0, weight });
        let hand = &mut state.parts[share.parts.start + 3 * side + 2];
        hand.touches.splice(0..0, touch);
        hand.holds = (weight > 0.5).then_some((Whose::Others(own), LEAST_GRASP));
        state.goals.extend(inward.filter(|_| held.flat > 0.0).map(|inward| Goal::Cone {
            directions: [(share.joint(arm.limb.end), arm.palm_facing.into()), inward],
            most: FACING.0,
            weight: FACING.1 * weight * held.flat,
            chain: Some(share.chains.start + side),
        }));
    }
}
