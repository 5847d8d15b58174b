//! Helper joints that take their rotation from another joint, by the rules of VRM 1.0.

use glam::{Affine3A, Quat, Vec3};

use super::{JointId, Skeleton, Transform};

/// Axes are unit vectors in the helper's own frame.
#[derive(Debug, Clone, Copy)]
pub enum Rule {
    /// It takes the part of the source's turn that is about this axis.
    Roll(Vec3),
    /// It points this axis at the source.
    Aim(Vec3),
    /// It turns about its own axes as the source does about its own.
    Rotation,
}

/// A joint, and the one that its rotation is measured from: its parent in the file, wherever it is played.
#[derive(Debug, Clone, Copy)]
pub struct Link {
    pub joint: JointId,
    pub parent: Option<JointId>,
}

#[derive(Debug, Clone, Copy)]
pub struct Constraint {
    pub helper: Link,
    pub source: Link,
    pub rule: Rule,
    /// From 0, for the rest pose, to 1.
    pub weight: f32,
}

/// A skeleton's constraints, each after those that it depends on.
#[derive(Debug, Clone, Default)]
pub struct Constraints(Vec<Prepared>);

#[derive(Debug, Clone)]
struct Prepared {
    constraint: Constraint,
    helper_rest: Quat,
    source_rest: Quat,
    /// The helper and all that hang from it.
    carried: Vec<JointId>,
}

impl Link {
    fn above(self, model: &[Affine3A]) -> Affine3A {
        self.parent.map_or(Affine3A::IDENTITY, |parent| model[parent.index()])
    }

    fn local(self, model: &[Affine3A]) -> Transform {
        Transform::from_affine(self.above(model).inverse() * model[self.joint.index()])
    }
}

impl Constraint {
    /// The joint whose bone the helper swings with, if that is not above it. Hung from that one, it counts as a
    /// part of the same limb.
    pub fn bone(&self, skeleton: &Skeleton) -> Option<JointId> {
        /// How near their pivots must be, as a share of the bone's length.
        const SAME_PIVOT: f32 = 0.1;
        let (helper, source) = (self.helper.joint, self.source.joint);
        let gap = |a, b| skeleton.position(a).distance(skeleton.position(b));
        let bone = match self.rule {
            _ if self.weight < 0.5 || skeleton.carries_the_body(helper) => None,
            Rule::Roll(_) => None,
            Rule::Aim(_) => {
                skeleton.lineage(source).find(|&joint| gap(joint, helper) < SAME_PIVOT * gap(source, helper))
            }
            Rule::Rotation => {
                let length = skeleton.children(source).map(|child| gap(source, child)).fold(0.0, f32::max);
                let is_parallel =
                    skeleton.orientation(helper).angle_between(skeleton.orientation(source)) < 0.3;
                Some(source).filter(|_| is_parallel && gap(source, helper) < SAME_PIVOT * length)
            }
        };
        bone.filter(|&bone| !skeleton.is_under(helper, bone) && !skeleton.is_under(bone, helper))
    }
}

impl Constraints {
    pub fn new(skeleton: &Skeleton, all: impl IntoIterator<Item = Constraint>) -> Self {
        /// Longer chains of constraints, and loops, which VRM forbids, are taken in the order of the file.
        const LONGEST_CHAIN: usize = 16;
        let mut all: Vec<Constraint> =
            all.into_iter().filter(|one| !skeleton.carries_the_body(one.helper.joint)).collect();
        let mut levels = vec![0; skeleton.len()];
        for Constraint { helper, source, .. } in std::iter::repeat_n(&all, LONGEST_CHAIN).flatten() {
            let inputs =
                helper.parent.into_iter().chain([source.joint]).flat_map(|top| skeleton.lineage(top));
            levels[helper.joint.index()] = 1 + inputs.map(|joint| levels[joint.index()]).max().unwrap_or(0);
        }
        all.sort_by_key(|one| levels[one.helper.joint.index()]);
        let prepare = |constraint: Constraint| Prepared {
            helper_rest: constraint.helper.local(skeleton.rest_model()).rotation,
            source_rest: constraint.source.local(skeleton.rest_model()).rotation,
            carried: skeleton.subtree(constraint.helper.joint),
            constraint,
        };
        Self(all.into_iter().map(prepare).collect())
    }

    /// Turns the helpers of a pose in model space, and passes on each turn, in the helper's own frame.
    #[inline]
    pub fn apply(&self, model: &mut [Affine3A], mut turned: impl FnMut(JointId, Quat)) {
        for one in &self.0 {
            if let Some(by) = one.apply(model) {
                turned(one.constraint.helper.joint, by);
            }
        }
    }
}

impl Prepared {
    /// `None` where a joint is scaled to nothing, or the helper stands on what it aims at.
    fn apply(&self, model: &mut [Affine3A]) -> Option<Quat> {
        let Constraint { helper, source, rule, weight } = self.constraint;
        let (rest, now) = (self.helper_rest, helper.local(model));
        let full = match rule {
            Rule::Rotation => rest * self.source_rest.inverse() * source.local(model).rotation,
            Rule::Roll(axis) => {
                let turn = rest.inverse() * source.local(model).rotation * self.source_rest.inverse() * rest;
                rest * Quat::from_rotation_arc(axis, (turn * axis).try_normalize()?).inverse() * turn
            }
            Rule::Aim(axis) => {
                let target = model[source.joint.index()].translation.into();
                let aim = helper.above(model).inverse().transform_point3(target) - now.translation;
                Quat::from_rotation_arc((rest * axis).try_normalize()?, aim.try_normalize()?) * rest
            }
        };
        let wanted = rest.slerp(full, weight).normalize();
        let after = helper.above(model) * Transform { rotation: wanted, ..now }.to_affine();
        let change = Some(after * model[helper.joint.index()].inverse()).filter(Affine3A::is_finite)?;
        self.carried.iter().for_each(|joint| model[joint.index()] = change * model[joint.index()]);
        Some(now.rotation.inverse() * wanted)
    }
}
