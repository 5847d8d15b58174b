//! What the stances of a scene ask of each other: room for both bodies, and no more than their arms can span.

use glam::Vec3A;

use super::anatomy::{BULK, LEG_PARTS};
use super::frames::Frames;
use crate::contact::Touched;
use crate::contact::hull::BulkProbes;
use crate::contact::solver::{Anchor, FrameState, Goal, PairState, Solver};
use crate::contact::source::{Grasp, Held, Target};
use crate::contact::tailor::{Ensemble, Fitting};
use crate::rig::{Part, Segment};

/// Two trunks keep this share of the gap that their sources have, up to so many metres, for the arms between them.
const ROOM: (f32, f32) = (0.5, 0.06);
/// Metres that two feet keep between them, since a few balls do not fill a foot.
const FEET: f32 = 0.015;
/// How much two trunks, or two feet, would rather part over the floor than by the nearest way.
const PARTING: f32 = 0.8;
/// How hard chests that touch are drawn together, and the weight of a metre between faces that do.
const EMBRACE: f32 = 2.0;
const FACES: f32 = 3e3;
/// An arm may be this many times as stretched as on the source, and always to the first length; beyond the second only if it is there.
const STRETCH: (f32, [f32; 2]) = (1.05, [0.8, 1.0]);
/// The weight of a metre more, for a hand that holds a hand, and for one that may slide to where it can reach.
const CLASPED: f32 = 1.5e4;
const LYING: f32 = 4e3;
/// The same for one at its work.
const WORKING: f32 = 1.5e4;

/// The parts of the first actor and of the second that are kept apart, in order.
fn parts() -> impl Iterator<Item = [usize; 2]> {
    let all = || (0..LEG_PARTS).chain(BULK);
    all().flat_map(move |own| all().map(move |other| [own, other]))
}

pub(super) fn keep_apart(ensemble: Ensemble, solver: &mut Solver) {
    for pair in &ensemble.meaning.pairs {
        parts().for_each(|[own, other]| {
            solver.keep_apart([(pair.actors[0], own), (pair.actors[1], other)], 2.0, true)
        });
    }
}

/// Adds to a joined `state`, which all the `frames` have just described.
pub(super) fn add(
    ensemble: Ensemble,
    solver: &Solver,
    frames: &[Frames],
    state: &mut FrameState,
    frame: usize,
) {
    let Ensemble { fittings, meaning, .. } = ensemble;
    for pair in &meaning.pairs {
        let apart = pair.frames[frame];
        let [own, other] = pair.actors.map(|it| fittings[it].placement.transform_point3a(frames[it].hips()));
        let away = (own - other).with_y(0.0).normalize_or(Vec3A::X);
        let is_foot = |part: usize| part < LEG_PARTS && part % 3 == Segment::End as usize;
        let is_trunk = |part: usize| BULK.contains(&part) && part != BULK.start + BulkProbes::HEAD;
        state.pairs.extend(parts().map(|parts| PairState {
            leeway: if parts.into_iter().all(is_trunk) {
                -(ROOM.0 * apart.gap).clamp(0.0, ROOM.1) * (1.0 - apart.chests)
            } else if parts.into_iter().all(is_foot) {
                -FEET
            } else {
                0.0
            },
            lean: if parts.iter().any(|part| BULK.contains(part)) || parts.into_iter().all(is_foot) {
                away * PARTING
            } else {
                Vec3A::ZERO
            },
            resting: if parts == [BULK.start + BulkProbes::CHEST; 2] { EMBRACE * apart.chests } else { 0.0 },
            aside: Vec3A::ZERO,
        }));
        if let Some((slots, offset)) = pair.faces.filter(|_| apart.heads > 0.0) {
            let points = [0, 1].map(|one| {
                let (Fitting { body, rig, .. }, id) = (fittings[pair.actors[one]], slots[one].index());
                let at = body.slots()[id]
                    .posed(&body.character().slots()[id], |it| body.skeleton().rest_model()[it]);
                solver.share(pair.actors[one]).anchor(Anchor::Joint(rig.head, at))
            });
            state.goals.push(Goal::Place { points, offset, weight: FACES * apart.heads.powi(2) });
        }
    }
    for (own, acting) in meaning.actors.iter().enumerate() {
        for (side, &(at, weight)) in acting.work.get(frame).into_iter().flatten().enumerate() {
            let (shoulder, length) = arm(fittings, solver, own, side);
            let points = [shoulder, Anchor::World(at)];
            state.goals.push(Goal::Within {
                points,
                most: STRETCH.1[1] * length,
                weight: WORKING * weight.powi(4),
            });
        }
        for (side, grasps) in acting.grasps.iter().enumerate() {
            let held = grasps.iter().filter(|grasp| grasp.frames.contains(&frame));
            state.goals.extend(held.filter_map(|grasp| span(fittings, solver, (own, side), grasp, frame)));
        }
    }
}

/// An arm's shoulder, and its length.
fn arm(fittings: &[Fitting], solver: &Solver, actor: usize, side: usize) -> (Anchor, f32) {
    let (limb, skeleton) = (&fittings[actor].rig.arms[side].limb, fittings[actor].body.skeleton());
    let shoulder = Anchor::Joint(limb.upper, skeleton.position(limb.upper).into());
    (solver.share(actor).anchor(shoulder), limb.length(skeleton))
}

/// Keeps what a hand holds within its reach.
fn span(
    fittings: &[Fitting],
    solver: &Solver,
    (own, side): (usize, usize),
    grasp: &Grasp,
    frame: usize,
) -> Option<Goal> {
    let arm = |actor: usize, side: usize| arm(fittings, solver, actor, side);
    let (Held { target, stretch, .. }, (shoulder, length)) =
        (grasp.held[grasp.nearest(frame)], arm(own, side));
    let (place, length, weight) = match (grasp.on, target) {
        (Touched::Actor(other, Part::Arm(side, segment)), _) => {
            let (shoulder, theirs) = arm(other, side.index());
            (shoulder, length + Held::share_of_arm(segment) * theirs, CLASPED * Held::share_of_arm(segment))
        }
        (Touched::Actor(other, _), _) => {
            let (influence, at) = fittings[other].skin(target)?;
            (solver.share(other).anchor(Anchor::Joint(influence.owner(), at)), length, LYING)
        }
        (_, Target::Top(at, _)) => (Anchor::World(at), length, LYING),
        _ => return None,
    };
    let most = length * (STRETCH.0 * stretch).clamp(STRETCH.1[0], STRETCH.1[1].max(stretch));
    Some(Goal::Within { points: [shoulder, place], most, weight: weight * grasp.weight(frame) })
}
