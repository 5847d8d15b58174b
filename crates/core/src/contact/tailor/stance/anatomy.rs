//! The root, the back, the neck and the limbs as the solver takes them.

use std::sync::Arc;

use glam::{Affine3A, Vec3A};

use crate::contact::hull::{BELLY, LEG_PAIRS, LegProbes};
use crate::contact::solver::{Chain, Flesh, Freedom, Linkage, Obstacles, Pair, Part, Solver};
use crate::contact::tailor::{Fitting, limb};
use crate::rig::{Humanoid, JointId, Limb, LocalPose, Role, Side, direction_in};

/// The numbers of the chains. One whose joint the rig lacks has no freedoms.
pub(super) const ROOT: usize = 0;
pub(super) const BACK: usize = 1;
pub(super) const NECK: usize = 2;
pub(super) const LEGS: [usize; 2] = [3, 4];
pub(super) const ARMS: [usize; 2] = [5, 6];
/// Of a limb's unknowns, the one that bends its middle joint. The root's first is its rise.
pub(super) const BEND: usize = 3;

/// The weight of a metre by which a leg is too deep in the other, or in the belly.
const FIRMNESS: f32 = 5e4;

pub(super) fn solver(Fitting { body, rig, meshes, outline, .. }: Fitting) -> Solver {
    let toes = |side| body.skeleton().role(Role::Toes(side));
    let chains = [root_chain(rig), back_chain(rig), neck_chain(rig)]
        .into_iter()
        .chain(Side::BOTH.map(|side| leg_chain(&rig.legs[side.index()], toes(side))))
        .chain(rig.arms.iter().map(|arm| arm_chain(&arm.limb)));
    let parts =
        LegProbes::new(body, rig, &meshes.all).parts.into_iter().enumerate().map(|(index, part)| Part {
            joint: part.joint,
            chain: if BELLY.contains(&index) { ROOT } else { LEGS[index / 3] },
            flesh: Flesh { stiffness: FIRMNESS, at_first: 0.6, is_firm: true, bulge: part.bulge },
            from_obstacles: Vec::new(),
            from_parts: part.keeps,
            skinned: part.balls,
        });
    let pairs = LEG_PAIRS.map(|parts| Pair { parts, weight: 1.0, is_thin: false });
    let linkage = Linkage::new(chains.collect(), &limb::links(body, rig), body.inverse_binds());
    let mut solver = Solver::new(linkage, parts.collect(), pairs.into(), Obstacles::default());
    (solver.outline, solver.stride) = (Some(Arc::clone(outline)), 2);
    solver
}

/// It rises, moves over the floor and tilts, but keeps its heading.
fn root_chain(rig: &Humanoid) -> Chain {
    let freedoms = rig.root.into_iter().flat_map(|joint| {
        let sliding = |axes, stiffness, most| Freedom {
            slides: true,
            ..Freedom::turning(joint, axes, stiffness, most, 4e5)
        };
        [sliding(1, 300.0, 2.0), sliding(2, 4e3, 0.2), Freedom::turning(joint, 2, 600.0, 0.5, 1e6)]
    });
    Chain { freedoms: freedoms.collect(), watched: vec![rig.hips], is_base: true, ..Chain::default() }
}

fn back_chain(rig: &Humanoid) -> Chain {
    let freedom = rig.spine.map(|joint| Freedom::turning(joint, 3, 400.0, 0.35, 5e5));
    Chain { freedoms: freedom.into_iter().collect(), ..Chain::default() }
}

fn neck_chain(rig: &Humanoid) -> Chain {
    let freedom = rig.neck.map(|joint| Freedom::turning(joint, 3, 60.0, 0.4, 1e5));
    Chain { freedoms: freedom.into_iter().collect(), watched: vec![rig.head], ..Chain::default() }
}

fn leg_chain(leg: &Limb, toes: Option<JointId>) -> Chain {
    Chain {
        freedoms: vec![
            Freedom::turning(leg.upper, 3, 60.0, 0.7, 1.5e5),
            Freedom::turning(leg.lower, 1, 40.0, 0.9, 4e4),
            Freedom::turning(leg.end, 3, 60.0, 0.6, 1e4),
        ],
        watched: [leg.lower, leg.end].into_iter().chain(toes).collect(),
        is_base: true,
        ..Chain::default()
    }
}

fn arm_chain(arm: &Limb) -> Chain {
    Chain {
        freedoms: vec![
            Freedom::turning(arm.upper, 3, 15.0, 1.2, 3e4),
            Freedom::turning(arm.lower, 1, 10.0, 1.6, 1e4),
        ],
        watched: vec![arm.end],
        ..Chain::default()
    }
}

/// Each unknown's axis in the clip's own pose. The root's are the world's, so that they stay put as the body turns.
pub(super) fn axes(rig: &Humanoid, local: &LocalPose, model: &[Affine3A]) -> Vec<Vec3A> {
    let mut axes = Vec::new();
    if let Some(root) = rig.root.map(|root| &model[root.index()]) {
        let per_metre = root.matrix3.x_axis.length().max(1e-9).recip();
        let inside = |axis: Vec3A| direction_in(root, axis.into());
        axes.extend([Vec3A::Y, Vec3A::X, Vec3A::Z].map(|axis| inside(axis) * per_metre));
        axes.extend([Vec3A::X, Vec3A::Z].map(inside));
    }
    axes.extend([rig.spine, rig.neck].into_iter().flatten().flat_map(|_| Vec3A::AXES));
    axes.extend(rig.legs.iter().flat_map(|leg| limb::axes(leg, local, model).into_iter().chain(Vec3A::AXES)));
    axes.extend(rig.arms.iter().flat_map(|arm| limb::axes(&arm.limb, local, model)));
    axes
}
