//! The root, the back, the neck and the limbs as the solver takes them.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3A};

use crate::contact::give;
use crate::contact::hull::{BELLY, LEG_PAIRS, Probe};
use crate::contact::solver::{Chain, Flesh, Freedom, Linkage, Pair, Part, Puppet};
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
/// The parts are the legs', the belly's, and in a scene the bulk's.
pub(super) const LEG_PARTS: usize = BELLY[0];
pub(super) const BULK: Range<usize> = BELLY[1] + 1..BELLY[1] + 4;

/// The weight of a metre by which the root moves over the floor, and the most metres: alone, and in a scene.
const STAYING: (f32, f32) = (4e3, 0.2);
const ROAMING: (f32, f32) = (200.0, 1.0);
/// The weight of a metre by which a leg is too deep in the other, or in the belly.
const FIRMNESS: f32 = 5e4;

pub(in crate::contact::tailor) fn puppet(
    Fitting { body, rig, meshes, outline, bulk, placement, .. }: Fitting,
) -> Puppet {
    let toes = |side| body.skeleton().role(Role::Toes(side));
    let chains =
        [root_chain(rig, if bulk.is_some() { ROAMING } else { STAYING }), back_chain(rig), neck_chain(rig)]
            .into_iter()
            .chain(Side::BOTH.map(|side| leg_chain(&rig.legs[side.index()], toes(side))))
            .chain(rig.arms.iter().map(|arm| arm_chain(&arm.limb)));
    let part = |joint: JointId, chain: usize, balls: Vec<Probe>| Part {
        flesh: Flesh { stiffness: FIRMNESS, at_first: 0.6, is_firm: true, bulge: 0.0 },
        from_hull: Vec::new(),
        from_parts: Vec::new(),
        from_others: balls.iter().map(|ball| ball.radius - give::OTHERS).collect(),
        skinned: balls,
        joint,
        chain,
    };
    let legs = meshes.legs(body, rig).parts.into_iter().enumerate().map(|(index, probes)| {
        let mut part =
            part(probes.joint, if BELLY.contains(&index) { ROOT } else { LEGS[index / 3] }, probes.balls);
        part.from_others.retain(|_| index < LEG_PARTS);
        Part { flesh: Flesh { bulge: probes.bulge, ..part.flesh }, from_parts: probes.keeps, ..part }
    });
    let bulk = bulk.into_iter().flat_map(|bulk| bulk.0.iter().zip([NECK, BACK, ROOT]));
    Puppet {
        linkage: Linkage::new(chains.collect(), &limb::links(body, rig), body.inverse_binds()),
        parts: legs.chain(bulk.map(|((joint, balls), chain)| part(*joint, chain, balls.clone()))).collect(),
        pairs: LEG_PAIRS.map(|parts| Pair { parts, weight: 1.0, is_thin: false }).into(),
        outline: Some(Arc::clone(outline)),
        placement,
    }
}

/// It rises, moves over the floor and tilts, but keeps its heading.
fn root_chain(rig: &Humanoid, (stiffness, most): (f32, f32)) -> Chain {
    let freedoms = rig.root.into_iter().flat_map(|joint| {
        let sliding = |axes, stiffness, most| Freedom {
            slides: true,
            ..Freedom::turning(joint, axes, stiffness, most, 4e5)
        };
        [sliding(1, 300.0, 2.0), sliding(2, stiffness, most), Freedom::turning(joint, 2, 600.0, 0.5, 1e6)]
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
