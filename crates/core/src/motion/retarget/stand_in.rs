//! Lets a rig that is nearly a humanoid take part in retargeting. Its loose feet are hung from its legs, and it is
//! lent the elbows, knees, hands, feet and head that it lacks.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::keys::{continuous, into_parent, seen_from};
use super::math::swing;
use crate::motion::{Clip, Curve};
use crate::rig::{Joint, JointId, Role, Roles, Side, Skeleton, Transform, mended};

pub(super) struct StandIn {
    /// Has every required role.
    pub skeleton: Arc<Skeleton>,
    /// For each of its joints, the rig's own; `None` for one that is lent.
    originals: Vec<Option<JointId>>,
}

impl StandIn {
    /// `None` unless the rig has hips, and the upper joint of both arms and of both legs or neither.
    pub fn new(own: &Skeleton) -> Option<Self> {
        let rehung = mended(own);
        let base = rehung.as_ref().map_or(own, |rehung| &rehung.skeleton);
        let mut builder = StandInBuilder::new(base)?;
        for side in Side::BOTH {
            builder.complete(Role::arm(side))?;
            match base.pair_positions(Role::UpperLeg) {
                Some(_) => builder.complete(Role::leg(side))?,
                None => builder.lend_leg(side)?,
            }
        }
        if base.role(Role::Head).is_none() {
            let (_, neck) = base.roles().above(Role::Head)?;
            builder.add_joint(Role::Head, neck, builder.shoulders + 0.3 * (builder.shoulders - builder.seat));
        }
        let kept = rehung.as_ref().map_or_else(|| own.ids().collect(), |rehung| rehung.originals.clone());
        let mut originals: Vec<Option<JointId>> = kept.into_iter().map(Some).collect();
        originals.resize(builder.joints.len(), None);
        Some(Self {
            skeleton: Arc::new(Skeleton::new(builder.joints).ok()?.with_roles(builder.roles)),
            originals,
        })
    }

    /// The rig's own clip on the stand-in, whose lent joints stay straight.
    pub fn clip_from_rig(&self, clip: &Clip) -> Clip {
        clip.transferred(Arc::clone(&self.skeleton), &self.originals)
    }

    /// The stand-in's clip on the rig itself.
    pub fn clip_onto_rig(&self, mut clip: Clip, own: &Arc<Skeleton>) -> Clip {
        let limbs = |roles: fn(Side) -> [Role; 3]| {
            let joints = Side::BOTH.into_iter().filter_map(|side| self.skeleton.limb(roles(side)));
            let is_lent = |joint: JointId| self.originals[joint.index()].is_none();
            joints.filter(|limb| is_lent(limb[1]) && !is_lent(limb[0])).collect::<Vec<_>>()
        };
        let legs = limbs(Role::leg);
        limbs(Role::arm).iter().chain(&legs).for_each(|&limb| straighten(&mut clip, limb));
        keep_above_floor(&mut clip, &legs);
        let mut sources = vec![None; own.len()];
        for (joint, original) in self.skeleton.ids().zip(&self.originals) {
            if let Some(original) = original {
                sources[original.index()] = Some(joint);
            }
        }
        clip.transferred(Arc::clone(own), &sources)
    }
}

struct StandInBuilder<'a> {
    base: &'a Skeleton,
    joints: Vec<Joint>,
    models: Vec<Affine3A>,
    roles: Roles,
    /// Between the hip joints, and between the shoulders.
    seat: Vec3,
    shoulders: Vec3,
}

impl<'a> StandInBuilder<'a> {
    fn new(base: &'a Skeleton) -> Option<Self> {
        let between =
            |role: fn(Side) -> Role| base.pair_positions(role).map(|[left, right]| left.midpoint(right));
        let hips = base.role_position(Role::Hips)?;
        Some(Self {
            joints: base.joints().to_vec(),
            models: base.rest_model().to_vec(),
            roles: base.roles().clone(),
            seat: between(Role::UpperLeg).unwrap_or(hips),
            shoulders: between(Role::UpperArm)?,
            base,
        })
    }

    fn add_joint(&mut self, role: Role, parent: JointId, place: Vec3) -> JointId {
        let (above, joint) = (self.models[parent.index()], JointId(self.joints.len() as u16));
        let rest = Transform::from_translation(above.inverse().transform_point3(place));
        self.joints.push(Joint { name: role.name(), parent: Some(parent), rest });
        self.models.push(above * rest.to_affine());
        self.roles.set(role, joint);
        joint
    }

    fn complete(&mut self, [upper, lower, end]: [Role; 3]) -> Option<()> {
        let base = self.base;
        let top = base.role(upper)?;
        let start = base.position(top);
        match (base.role(lower), base.role(end)) {
            (Some(_), Some(_)) => {}
            (Some(middle), None) => {
                let bend = base.position(middle);
                let far = base.children(middle).map(|child| base.position(child));
                let far: Vec<Vec3> =
                    far.filter(|far| far.distance(bend) > 0.4 * start.distance(bend)).collect();
                let mean = far.iter().sum::<Vec3>() / far.len() as f32;
                self.add_joint(end, middle, if far.is_empty() { 2.0 * bend - start } else { mean });
            }
            // The rig's own hand then rides on the straight limb.
            (None, own_end) => {
                let tip =
                    own_end.map_or_else(|| self.bare_tip(upper, top), |end| Some(base.position(end)))?;
                let middle = self.add_joint(lower, top, start.midpoint(tip));
                self.add_joint(end, middle, tip);
            }
        }
        Some(())
    }

    /// For a body that hovers or rolls.
    fn lend_leg(&mut self, side: Side) -> Option<()> {
        let ([upper, lower, end], hips) = (Role::leg(side), self.base.role(Role::Hips)?);
        let outward = (self.base.role_position(Role::UpperArm(side))? - self.shoulders) / 2.0;
        let (start, tip) = (self.seat + outward, self.bare_tip(upper, hips)? + outward);
        self.base.role(upper).is_none().then(|| {
            let top = self.add_joint(upper, hips, start);
            let middle = self.add_joint(lower, top, start.midpoint(tip));
            self.add_joint(end, middle, tip);
        })
    }

    /// Where a limb of one joint ends. A leg reaches the floor; an arm lies along one of its joint's own axes.
    fn bare_tip(&self, role: Role, joint: JointId) -> Option<Vec3> {
        const ANKLE: f32 = 0.92;
        let (start, trunk) = (self.base.position(joint), self.shoulders - self.seat);
        let nearest = |axes: [Vec3; 3], aim: Vec3| {
            axes.into_iter().flat_map(|axis| [axis, -axis]).max_by(|a, b| a.dot(aim).total_cmp(&b.dot(aim)))
        };
        let up = nearest(Vec3::AXES, trunk)?;
        let height = Some(self.seat.dot(up)).filter(|&height| height > 0.2 * trunk.length());
        let leg = height.unwrap_or(1.6 * trunk.length());
        if matches!(role, Role::UpperLeg(_)) {
            return Some(start - up * ANKLE * leg);
        }
        let outward = (start - self.shoulders).try_normalize()?;
        let axes = Vec3::AXES.map(|axis| self.base.orientation(joint) * axis);
        Some(start + nearest(axes, outward - 0.6 * up)? * (0.7 * leg).max(trunk.length()))
    }
}

/// Swings a limb whose middle joint is lent, so that, held straight, it points at where its end was.
fn straighten(clip: &mut Clip, [upper, lower, end]: [JointId; 3]) {
    let (skeleton, times) = (&clip.skeleton, clip.frame_times());
    let [first, second] = [lower, end].map(|joint| skeleton.joint(joint).rest.translation);
    let key = |&time: &f32| {
        let turn =
            |joint: JointId| clip.joints[joint.index()].rotation.as_ref().map(|curve| curve.sample(time));
        let aim = swing(first + second, first + turn(lower).unwrap_or_default() * second);
        turn(upper).unwrap_or(skeleton.joint(upper).rest.rotation)
            * seen_from(Affine3A::from_scale(skeleton.joint(upper).rest.scale), aim)
    };
    clip.joints[upper.index()].rotation = Some(Curve::linear(&times, continuous(times.iter().map(key))));
    clip.joints[lower.index()].rotation = None;
}

/// Straight legs are longer than bent ones, so the hips rise as far as keeps them out of the floor.
fn keep_above_floor(clip: &mut Clip, legs: &[[JointId; 3]]) {
    let Some(hips) = clip.skeleton.role(Role::Hips).filter(|_| !legs.is_empty()) else { return };
    let (skeleton, times) = (&clip.skeleton, clip.frame_times());
    let key = |&time: &f32| {
        let pose = clip.pose_at(time);
        let model = skeleton.to_model(&pose);
        let depths =
            legs.iter().map(|&[.., foot]| skeleton.position(foot).y - model[foot.index()].translation.y);
        let rise = Vec3::Y * depths.fold(0.0, f32::max);
        pose[hips.index()].translation + into_parent(skeleton, hips).transform_vector3(rise)
    };
    clip.joints[hips.index()].translation = Some(Curve::linear(&times, times.iter().map(key).collect()));
}
