//! The solver on problems that tailoring does not set it: a leg, and two figures.

use glam::{Affine3A, Vec3A};

use super::*;
use crate::contact::hull::{Balls, BodyMeshes, Hull};
use crate::rig::{JointId, Limb};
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

#[test]
fn a_leg_steps_where_it_is_asked_and_is_not_solved_where_it_has_nothing_to_do() {
    let body = adult();
    let (skeleton, legs) = (body.skeleton(), &body.humanoid().unwrap().legs);
    let linkage = Linkage::new(legs.iter().map(chain).collect(), skeleton.links(), body.inverse_binds());
    let ankle = Vec3A::from(skeleton.position(legs[0].end));
    let (foot, step) = (Anchor::Joint(legs[0].end, ankle), ankle + Vec3A::new(0.05, 0.2, 0.25));
    // Past the end of the first window.
    let frames = Solver::new(linkage, Vec::new(), Vec::new(), Obstacles::default()).solve(
        500,
        |solver, frame| {
            let local = |joint| skeleton.joint(joint).rest.to_affine();
            let mut state = FrameState::new(
                &solver.linkage,
                solver.linkage.joints().map(local).collect(),
                AXES.repeat(2),
                vec![0.0; 8],
            );
            let goal = Goal::Place { points: [foot, Anchor::World(step)], offset: Vec3A::ZERO, weight: 1e6 };
            state.goals.extend((200..300).contains(&frame).then_some(goal));
            state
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
fn a_foot_is_kept_out_of_a_second_figure() {
    let body = adult();
    let (skeleton, rig, count) = (body.skeleton(), body.humanoid().unwrap(), body.skeleton().len() as u16);
    let second = |joint: JointId| JointId(joint.0 + count);
    let theirs = skeleton.links().iter().map(|&(joint, parent)| (second(joint), parent.map(second)));
    let links: Vec<_> = skeleton.links().iter().copied().chain(theirs).collect();
    let linkage = Linkage::new(vec![chain(&rig.legs[0])], &links, &body.inverse_binds().repeat(2));
    let (radius, ankle) = (0.04, Vec3A::from(skeleton.position(rig.legs[0].end)));
    let flesh = Flesh { stiffness: 2e5, at_first: 0.6, is_firm: true, bulge: 0.0 };
    let foot = Part {
        joint: rig.legs[0].end,
        chain: 0,
        flesh,
        from_obstacles: vec![radius],
        from_parts: Vec::new(),
        skinned: Vec::new(),
    };
    // The second stands so that the foot is just inside the front of its belly.
    let belly = Vec3A::from(crate::Frame::new(body.character()).slot(&body, "belly.front").unwrap());
    let stands = Affine3A::from_translation((ankle - belly + Vec3A::Z * 0.02).into());
    let obstacles = Obstacles::default().with(Hull::new(&body, rig, BodyMeshes::new(&body, rig)), count);
    let feet = Solver::new(linkage, vec![foot], Vec::new(), obstacles).solve(
        1,
        |solver, _| {
            let local = |joint: JointId| {
                let own = skeleton.joint(JointId(joint.0 % count));
                if joint.0 >= count && own.parent.is_none() {
                    stands * own.rest.to_affine()
                } else {
                    own.rest.to_affine()
                }
            };
            let mut state = FrameState::new(
                &solver.linkage,
                solver.linkage.joints().map(local).collect(),
                AXES.to_vec(),
                vec![0.0; 4],
            );
            state.parts.push(PartState::new(Balls::new([(ankle, radius)].into_iter())));
            state
        },
        |linkage, state| {
            linkage.pose(&state);
            linkage.position(rig.legs[0].end)
        },
    );
    assert!((feet[0].z - ankle.z - 0.02 - radius).abs() < 0.008, "{}", feet[0] - ankle);
}
