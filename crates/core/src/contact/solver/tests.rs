//! The solver on problems that tailoring does not set it: a leg, and two puppets.

use glam::{Affine3A, Vec3A};

use super::*;
use crate::contact::hull::{Balls, BodyMeshes, Hull};
use crate::rig::Limb;
use crate::{Body, Character, Shape};

fn adult() -> Body {
    Body::new(&Character::built_in("adult").unwrap(), &Shape::default()).unwrap()
}

/// A ball at the root and a hinge in the middle. The cast rests with no rotations, so these are the model's axes.
const AXES: [Vec3A; 4] = [Vec3A::X, Vec3A::Y, Vec3A::Z, Vec3A::X];

fn chain(limb: &Limb) -> Chain {
    let freedom = |joint, axes| Freedom::turning(joint, axes, 10.0, 1.5, 1e3);
    Chain { freedoms: vec![freedom(limb.upper, 3), freedom(limb.lower, 1)], ..Chain::default() }
}

fn puppet(body: &Body, chains: Vec<Chain>, parts: Vec<Part>, placement: Affine3A) -> Puppet {
    let linkage = Linkage::new(chains, body.skeleton().links(), body.inverse_binds());
    Puppet { linkage, parts, pairs: Vec::new(), outline: None, placement }
}

fn at_rest(body: &Body, Puppet { linkage, .. }: &Puppet) -> FrameState {
    let locals = linkage.joints().map(|joint| body.skeleton().joint(joint).rest.to_affine());
    FrameState::new(linkage, locals.collect(), AXES.repeat(linkage.chains.len()), vec![0.0; linkage.len()])
}

#[test]
fn a_leg_steps_where_it_is_asked_and_is_not_solved_where_it_has_nothing_to_do() {
    let body = adult();
    let (skeleton, legs) = (body.skeleton(), &body.humanoid().unwrap().legs);
    let own = puppet(&body, legs.iter().map(chain).collect(), Vec::new(), Affine3A::IDENTITY);
    let ankle = Vec3A::from(skeleton.position(legs[0].end));
    let (foot, step) = (Anchor::Joint(legs[0].end, ankle), ankle + Vec3A::new(0.05, 0.2, 0.25));
    // Past the end of the first window.
    let frames = Solver::new(&[&own], Obstacles::default()).solve(
        500,
        |solver, frame| {
            let mut state = at_rest(&body, &own);
            let goal = Goal::Place { points: [foot, Anchor::World(step)], offset: Vec3A::ZERO, weight: 1e6 };
            state.goals.extend((200..300).contains(&frame).then_some(goal));
            solver.join([state])
        },
        |linkage, state| {
            linkage.pose(&state);
            (foot.position(linkage), state.angles)
        },
    );
    assert!(frames[200..300].iter().all(|(foot, _)| foot.distance(step) < 0.002));
    assert!(frames.windows(2).all(|pair| pair[0].0.distance(pair[1].0) < 0.1));
    assert!(frames.iter().all(|(_, angles)| angles[4..] == [0.0; 4]));
    assert!(frames[..100].iter().chain(&frames[460..]).all(|(_, angles)| *angles == [0.0; 8]));
}

#[test]
fn a_foot_is_kept_out_of_a_second_puppet() {
    let body = adult();
    let (skeleton, rig) = (body.skeleton(), body.humanoid().unwrap());
    let (radius, ankle) = (0.04, Vec3A::from(skeleton.position(rig.legs[0].end)));
    let foot = Part {
        joint: rig.legs[0].end,
        chain: 0,
        flesh: Flesh { stiffness: 2e5, at_first: 0.6, is_firm: true, bulge: 0.0 },
        from_hull: Vec::new(),
        from_parts: Vec::new(),
        from_others: vec![radius],
        skinned: Vec::new(),
    };
    // The second stands so that the foot is just inside the front of its belly.
    let belly = Vec3A::from(crate::Frame::new(body.character()).slot(&body, "belly.front").unwrap());
    let stands = Affine3A::from_translation((ankle - belly + Vec3A::Z * 0.02).into());
    let first = puppet(&body, vec![chain(&rig.legs[0])], vec![foot], Affine3A::IDENTITY);
    let second = puppet(&body, Vec::new(), Vec::new(), stands);
    let hull = || Hull::new(&body, rig, BodyMeshes::of(&body, rig));
    let obstacles = Obstacles::default().with(hull(), 0).with(hull(), skeleton.len() as u16);
    let feet = Solver::new(&[&first, &second], obstacles).solve(
        1,
        |solver, _| {
            let mut state = at_rest(&body, &first);
            state.parts.push(PartState::new(Balls::new([(ankle, radius)].into_iter())));
            solver.join([state, at_rest(&body, &second)])
        },
        |linkage, state| {
            linkage.pose(&state);
            linkage.position(rig.legs[0].end)
        },
    );
    assert!((feet[0].z - ankle.z - 0.02 - radius).abs() < 0.008, "{}", feet[0] - ankle);
}

/// Solved each by itself, two that are bound so firmly could not move as one.
#[test]
fn a_foot_that_is_tied_to_another_puppets_goes_along_with_it() {
    let body = adult();
    let leg = &body.humanoid().unwrap().legs[0];
    let ankle = Vec3A::from(body.skeleton().position(leg.end));
    let [first, second] = [0.0, 1.0]
        .map(|x| puppet(&body, vec![chain(leg)], Vec::new(), Affine3A::from_translation(glam::Vec3::X * x)));
    let (foot, step) = (Anchor::Joint(leg.end, ankle), ankle + Vec3A::new(0.0, 0.15, 0.2));
    let feet = Solver::new(&[&first, &second], Obstacles::default()).solve(
        5,
        |solver, _| {
            let mut state = solver.join([at_rest(&body, &first), at_rest(&body, &second)]);
            state.goals.extend([
                Goal::Place { points: [foot, Anchor::World(step)], offset: Vec3A::ZERO, weight: 1e5 },
                Goal::Place { points: [solver.share(1).anchor(foot), foot], offset: Vec3A::X, weight: 1e7 },
            ]);
            state
        },
        |linkage, state| {
            linkage.pose(&state);
            linkage.shares[1].anchor(foot).position(linkage)
        },
    );
    assert!(feet.iter().all(|foot| foot.distance(step + Vec3A::X) < 0.003), "{feet:?}");
}
