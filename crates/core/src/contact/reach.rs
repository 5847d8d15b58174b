//! A limb sent to a game's own target, after all correction.

use glam::{Affine3A, Quat, Vec3A};

use super::Frame;
use super::limbs::LimbTurns;
use crate::body::Body;
use crate::rig::{Ease, JointId, Limb, Side, Transform, rotation_in};

/// A target is met exactly by any limb that is bent by over 6°.
const EXACT: Ease = Ease { exact_from: 0.05, most_change: None };

/// Where a wrist or an ankle is to be. Model space, metres.
#[derive(Debug, Clone, Copy)]
pub struct IkTarget {
    pub position: Vec3A,
    /// Of the hand's or the foot's joint. With none, it stays turned as it is.
    pub rotation: Option<Quat>,
    /// A place that the elbow or the knee points to. With none, the limb bends in the plane that it is in.
    pub pole: Option<Vec3A>,
    /// From 0 to 1.
    pub weight: f32,
}

impl Frame {
    /// A target that is not finite does nothing, and neither does any on a character that is no humanoid.
    pub fn reach_with_arm(&mut self, body: &Body, side: Side, target: IkTarget) {
        self.character.expect(body.character().fingerprint());
        if let Some(arm) = body.character().humanoid().map(|rig| rig.arm(side))
            && let Some(turns) = target.turns(&arm.limb, &self.model)
        {
            arm.turn(turns, |joint, by| self.local.turn(joint, by));
            self.repose(body);
        }
    }

    /// Likewise.
    pub fn reach_with_leg(&mut self, body: &Body, side: Side, target: IkTarget) {
        self.character.expect(body.character().fingerprint());
        if let Some(leg) = body.character().humanoid().map(|rig| &rig.legs[side.index()])
            && let Some(turns) = target.turns(leg, &self.model)
        {
            leg.turn(turns, |joint, by| self.local.turn(joint, by));
            self.repose(body);
        }
    }
}

impl IkTarget {
    fn turns(self, limb: &Limb, model: &[Affine3A]) -> Option<LimbTurns> {
        let (chain, weight) = (limb.chain(model), Some(self.weight).filter(|&weight| weight > 0.0)?.min(1.0));
        let goal = chain.end.lerp(self.position, weight);
        let reach = chain.reach(goal, EXACT);

        let axis = (goal - chain.root).normalize_or_zero();
        // A straight limb has a side all the same: that to which its hinge would bend it.
        let middle = axis.cross(reach.aim * chain.bend_axis());
        let swing = self.pole.map_or(0.0, |pole| {
            let pole = (pole - chain.root).reject_from_normalized(axis);
            middle.cross(pole).dot(axis).atan2(middle.dot(pole))
        });
        let aim = Quat::from_scaled_axis((axis * swing * weight).into()) * reach.aim;

        let turned = Transform::from_affine(model[limb.end.index()]).rotation;
        let wanted = self.rotation.map_or(turned, |rotation| turned.slerp(rotation.normalize(), weight));
        let back = (aim * reach.bend).conjugate() * wanted * turned.conjugate();
        let inside = |joint: JointId, turn: Quat| rotation_in(&model[joint.index()].matrix3, turn);
        let turns = [inside(limb.upper, aim), inside(limb.lower, reach.bend), inside(limb.end, back)];
        (goal.is_finite() && turns.iter().all(|turn| turn.is_finite())).then_some(turns)
    }
}
