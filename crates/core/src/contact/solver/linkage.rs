//! The solver's unknowns, the pose that they give, and how fast each moves a point.

use std::ops::Range;

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use super::equations::Row;
use super::puppet::Share;
use super::{Chain, FrameState, Freedom, Puppet};
use crate::body::Influence;
use crate::rig::JointId;

/// Chains on a tree of joints. One frame's unknowns are the angles of each chain's freedoms, in their order.
pub(in crate::contact) struct Linkage {
    /// Each with its unknowns.
    pub chains: Vec<(Chain, Range<usize>)>,
    pub freedoms: Vec<(Freedom, Range<usize>)>,
    /// Each watched joint, and the unknowns of willing chains that move it.
    pub(super) watched: Vec<(JointId, Vec<Mover>)>,
    links: Vec<Link>,
    /// For each joint, the unknowns that move it: of the willing chains, and of all.
    movers: [Vec<Vec<Range<usize>>>; 2],
    inverse_binds: Vec<Affine3A>,
    /// The unknowns of the reluctant chains.
    pub(super) reluctant: Vec<usize>,
    /// Empty until puppets are joined.
    pub shares: Vec<Share>,
    // The rest is of the frame that was last posed.
    pub(super) model: Vec<Affine3A>,
    pub(super) palette: Vec<Affine3A>,
    /// For each unknown, the axis that it turns about and how fast it moves a point at the origin, in model space.
    screws: Vec<(Vec3A, Vec3A)>,
    /// Whether costs may use the reluctant chains.
    is_strained: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Mover {
    pub unknown: usize,
    /// Its chain, and its place there.
    pub chain: usize,
    pub place: usize,
}

struct Link {
    joint: JointId,
    parent: Option<JointId>,
    freedoms: Vec<usize>,
}

impl Linkage {
    /// `links` are the joints that may be posed, each with its parent, parents first. `inverse_binds` are of all joints.
    pub fn new(chains: Vec<Chain>, links: &[(JointId, Option<JointId>)], inverse_binds: &[Affine3A]) -> Self {
        let (mut freedoms, mut count): (Vec<(Freedom, Range<usize>)>, _) = (Vec::new(), 0);
        let number = |chain: Chain| {
            let first = count;
            for &freedom in &chain.freedoms {
                freedoms.push((freedom, count..count + freedom.axes));
                count += freedom.axes;
            }
            (chain, first..count)
        };
        let chains: Vec<(Chain, Range<usize>)> = chains.into_iter().map(number).collect();
        let link = |&(joint, parent): &(JointId, Option<JointId>)| {
            let own = (0..freedoms.len()).filter(|&index| freedoms[index].0.joint == joint);
            Link { joint, parent, freedoms: own.collect() }
        };
        let links: Vec<Link> = links.iter().map(link).collect();
        let reluctant = chains.iter().filter(|(chain, _)| chain.reluctance > 0.0);
        let reluctant: Vec<usize> = reluctant.flat_map(|(_, unknowns)| unknowns.clone()).collect();
        let movers = [false, true].map(|is_strained| {
            let mut movers: Vec<Vec<Range<usize>>> = vec![Vec::new(); inverse_binds.len()];
            for Link { joint, parent, freedoms: own } in &links {
                let mut all = parent.map_or(Vec::new(), |parent| movers[parent.index()].clone());
                let own = own.iter().map(|&index| freedoms[index].1.clone());
                for unknowns in own.filter(|it| is_strained || !reluctant.contains(&it.start)) {
                    match all.last_mut().filter(|last| last.end == unknowns.start) {
                        Some(last) => last.end = unknowns.end,
                        None => all.push(unknowns),
                    }
                }
                movers[joint.index()] = all;
            }
            movers
        });
        let watch = |&joint: &JointId| {
            let turns_it = |unknown: &usize| {
                freedoms.iter().any(|(it, own)| it.joint == joint && !it.slides && own.contains(unknown))
            };
            let mover = |unknown: usize| {
                let chain = chains.partition_point(|(_, unknowns)| unknowns.end <= unknown);
                Mover { unknown, chain, place: unknown - chains[chain].1.start }
            };
            let mut all: Vec<usize> = movers[0][joint.index()].iter().cloned().flatten().collect();
            all.sort_unstable();
            (joint, all.into_iter().filter(|it| !turns_it(it)).map(mover).collect())
        };
        let watched = chains.iter().flat_map(|(chain, _)| &chain.watched).map(watch).collect();
        Self {
            reluctant,
            shares: Vec::new(),
            model: vec![Affine3A::IDENTITY; inverse_binds.len()],
            palette: vec![Affine3A::IDENTITY; inverse_binds.len()],
            screws: vec![Default::default(); count],
            inverse_binds: inverse_binds.to_vec(),
            is_strained: false,
            chains,
            freedoms,
            watched,
            links,
            movers,
        }
    }

    /// That of all the puppets.
    pub(super) fn joined(puppets: &[&Puppet]) -> Self {
        let (mut shares, mut chains, mut links, mut binds) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for puppet in puppets {
            let (share, own) = (Share::after(shares.last(), puppet), &puppet.linkage);
            for (chain, _) in &own.chains {
                let freedoms =
                    chain.freedoms.iter().map(|it| Freedom { joint: share.joint(it.joint), ..*it });
                let watched = chain.watched.iter().map(|&joint| share.joint(joint));
                chains.push(Chain { freedoms: freedoms.collect(), watched: watched.collect(), ..*chain });
            }
            links.extend(
                own.links.iter().map(|it| (share.joint(it.joint), it.parent.map(|it| share.joint(it)))),
            );
            binds.extend(&own.inverse_binds);
            shares.push(share);
        }
        Self { shares, ..Self::new(chains, &links, &binds) }
    }

    #[inline]
    pub(super) fn puppet_of(&self, chain: usize) -> usize {
        self.shares.iter().take_while(|share| share.chains.end <= chain).count()
    }

    /// The unknowns of one frame.
    pub fn len(&self) -> usize {
        self.screws.len()
    }

    /// In the order of a frame's tracks.
    pub fn watched(&self) -> impl Iterator<Item = JointId> {
        self.watched.iter().map(|watched| watched.0)
    }

    /// The joints that it may pose, in order.
    pub fn joints(&self) -> impl Iterator<Item = JointId> {
        self.links.iter().map(|link| link.joint)
    }

    /// All that a frame's angles add to a joint's rotation, in its own frame.
    pub fn turn_of(&self, joint: JointId, state: &FrameState) -> Quat {
        let own = self.freedoms.iter().filter(|(freedom, _)| freedom.joint == joint && !freedom.slides);
        own.map(|(_, unknowns)| turn(state.vector(unknowns))).product()
    }

    /// The same for its translation, in its parent's frame.
    pub fn shift_of(&self, joint: JointId, state: &FrameState) -> Vec3A {
        let own = self.freedoms.iter().filter(|(freedom, _)| freedom.joint == joint && freedom.slides);
        let shift: Vec3A = own.map(|(_, unknowns)| state.vector(unknowns)).sum();
        let puppets = self.shares.iter().zip(&state.locals);
        let mut links =
            puppets.flat_map(|(share, locals)| self.links[share.links.clone()].iter().zip(locals));
        links.find(|(link, _)| link.joint == joint).map_or(Vec3A::ZERO, |(_, local)| local.matrix3 * shift)
    }

    pub(super) fn pose(&mut self, state: &FrameState) {
        self.is_strained = state.is_strained;
        (0..self.shares.len()).for_each(|puppet| self.pose_puppet(puppet, state));
    }

    fn pose_puppet(&mut self, puppet: usize, state: &FrameState) {
        let Share { links, placement, .. } = &self.shares[puppet];
        for (link, local) in self.links[links.clone()].iter().zip(&state.locals[puppet]) {
            let mut model = *link.parent.map_or(placement, |parent| &self.model[parent.index()]) * *local;
            for (freedom, unknowns) in link.freedoms.iter().map(|&index| &self.freedoms[index]) {
                let vector = state.vector(unknowns);
                if freedom.slides {
                    model.translation += model.matrix3 * vector;
                    unknowns
                        .clone()
                        .for_each(|it| self.screws[it] = (Vec3A::ZERO, model.matrix3 * state.axes[it]));
                    continue;
                }
                model.matrix3 *= Mat3A::from_quat(turn(vector));
                let unit =
                    model.matrix3.x_axis.length().max(1e-9).recip().copysign(model.matrix3.determinant());
                for (screw, &axis) in
                    self.screws[unknowns.clone()].iter_mut().zip(&state.axes[unknowns.clone()])
                {
                    // The right Jacobian of the exponential map, to second order.
                    let across = vector.cross(axis);
                    let axis = axis - across * 0.5 + vector.cross(across) / 6.0;
                    let axis = model.matrix3 * axis * unit;
                    *screw = (axis, model.translation.cross(axis));
                }
            }
            self.model[link.joint.index()] = model;
            self.palette[link.joint.index()] = model * self.inverse_binds[link.joint.index()];
        }
    }

    #[inline]
    pub(super) fn skin(&self, joint: JointId) -> &Affine3A {
        &self.palette[joint.index()]
    }

    pub(super) fn position(&self, joint: JointId) -> Vec3A {
        self.model[joint.index()].translation
    }

    /// How fast a point moves as an unknown grows, if that moves it at all.
    #[inline]
    pub(super) fn velocity(&self, unknown: usize, point: Vec3A) -> Vec3A {
        let (axis, at_origin) = self.screws[unknown];
        axis.cross(point) + at_origin
    }

    /// Adds to `row` how fast a point that rides on `joint` moves along `direction` as each angle grows.
    #[inline]
    pub(super) fn add_motion(&self, joint: JointId, point: Vec3A, direction: Vec3A, row: &mut Row) {
        let moment = point.cross(direction);
        self.add(joint, row, |axis, at_origin| (axis * moment + at_origin * direction).element_sum());
    }

    /// Whether obstacles' motion counts in this frame. Only reluctant chains are taken to carry any.
    #[inline]
    pub(super) fn moves_obstacles(&self) -> bool {
        self.is_strained
    }

    /// As [`Linkage::add_motion`], for a point of an obstacle.
    pub(super) fn add_skin_motion(
        &self,
        influence: &Influence,
        point: Vec3A,
        direction: Vec3A,
        row: &mut Row,
    ) {
        influence.iter().for_each(|(joint, weight)| self.add_motion(joint, point, direction * weight, row));
    }

    /// The same for how fast the joint turns about `direction`.
    #[inline]
    pub(super) fn add_turn(&self, joint: JointId, direction: Vec3A, row: &mut Row) {
        self.add(joint, row, |axis, _| axis.dot(direction));
    }

    #[inline]
    fn add(&self, joint: JointId, row: &mut Row, rate: impl Fn(Vec3A, Vec3A) -> f32) {
        for unknowns in self.movers[usize::from(self.is_strained)][joint.index()].iter().cloned() {
            for (entry, &(axis, at_origin)) in
                row.entries(unknowns.clone()).iter_mut().zip(&self.screws[unknowns])
            {
                *entry += rate(axis, at_origin);
            }
        }
    }
}

/// A rotation vector as a quaternion, by series that are exact to a hundredth of a degree up to 120°.
#[inline]
pub(in crate::contact) fn turn(vector: Vec3A) -> Quat {
    let squared = vector.length_squared().min(6.0);
    let sine = 0.5 - squared * (1.0 / 48.0 - squared * (1.0 / 3840.0 - squared / 645_120.0));
    let cosine = 1.0 - squared * (1.0 / 8.0 - squared * (1.0 / 384.0 - squared / 46_080.0));
    Quat::from_vec4((vector * sine).extend(cosine).normalize())
}
