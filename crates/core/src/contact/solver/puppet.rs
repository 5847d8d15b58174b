//! One figure as the solver is given it, in its own numbers and its own space, and how several are joined into one problem.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3A};

use super::{Anchor, FrameState, Goal, Linkage, Pair, PairState, Part, Solver};
use crate::contact::hull::Outline;
use crate::rig::JointId;

pub(in crate::contact) struct Puppet {
    pub linkage: Linkage,
    pub parts: Vec<Part>,
    /// Only these of its parts are kept out of each other.
    pub pairs: Vec<Pair>,
    /// What a frame's [`Floor`](super::Floor) meets.
    pub outline: Option<Arc<Outline>>,
    /// From its space to the world. It keeps up as up, and does not scale.
    pub placement: Affine3A,
}

/// Where a puppet lies among all of them.
#[derive(Debug, Clone)]
pub(in crate::contact) struct Share {
    pub joints: Range<usize>,
    pub chains: Range<usize>,
    pub unknowns: Range<usize>,
    pub parts: Range<usize>,
    pub(super) pairs: Range<usize>,
    pub(super) links: Range<usize>,
    pub placement: Affine3A,
}

impl Share {
    /// That of the puppet which follows the one `before` it.
    pub(super) fn after(before: Option<&Self>, puppet: &Puppet) -> Self {
        let next = |of: fn(&Self) -> &Range<usize>, count: usize| {
            let start = before.map_or(0, |before| of(before).end);
            start..start + count
        };
        Self {
            joints: next(|it| &it.joints, puppet.linkage.palette.len()),
            chains: next(|it| &it.chains, puppet.linkage.chains.len()),
            unknowns: next(|it| &it.unknowns, puppet.linkage.len()),
            parts: next(|it| &it.parts, puppet.parts.len()),
            pairs: next(|it| &it.pairs, puppet.pairs.len()),
            links: next(|it| &it.links, puppet.linkage.joints().count()),
            placement: puppet.placement,
        }
    }

    pub fn joint(&self, own: JointId) -> JointId {
        JointId(own.0 + self.joints.start as u16)
    }

    pub fn anchor(&self, own: Anchor) -> Anchor {
        match own {
            Anchor::World(point) => Anchor::World(self.placement.transform_point3a(point)),
            Anchor::Joint(joint, point) => Anchor::Joint(self.joint(joint), point),
            Anchor::Skin(influence, point) => Anchor::Skin(influence.after(self.joints.start as u16), point),
        }
    }

    pub(super) fn part(&self, own: &Part) -> Part {
        let mut part =
            Part { joint: self.joint(own.joint), chain: own.chain + self.chains.start, ..own.clone() };
        part.skinned
            .iter_mut()
            .for_each(|probe| probe.influence = probe.influence.after(self.joints.start as u16));
        part
    }

    fn goal(&self, goal: &mut Goal) {
        let (turn, first_chain) = (self.placement.matrix3, self.chains.start);
        match goal {
            Goal::Place { points, offset, .. } => {
                (*points, *offset) = (points.map(|it| self.anchor(it)), turn * *offset)
            }
            Goal::Within { points, .. } => *points = points.map(|it| self.anchor(it)),
            Goal::Aim { joint, rotation, .. } => (*joint, *rotation) = (self.joint(*joint), turn * *rotation),
            Goal::Cone { directions, chain, .. } => {
                directions.iter_mut().for_each(|(joint, _)| *joint = self.joint(*joint));
                chain.iter_mut().for_each(|chain| *chain += first_chain);
            }
            Goal::Ceiling { point, up, most, chain, .. } => {
                (*point, *up, *chain) = (self.anchor(*point), turn * *up, *chain + first_chain);
                *most += up.dot(self.placement.translation);
            }
            Goal::Level { joint, .. } => *joint = self.joint(*joint),
            Goal::Between { unknown, .. } => *unknown += self.unknowns.start,
        }
    }

    /// Takes a frame of its puppet into the world, and into the numbers of all.
    fn adopt(&self, state: &mut FrameState) {
        state.goals.iter_mut().for_each(|goal| self.goal(goal));
        for touch in state.parts.iter_mut().flat_map(|part| &mut part.touches) {
            touch.spot = self.anchor(touch.spot);
        }
        state.parts.iter_mut().for_each(|part| part.retreat = self.placement.matrix3 * part.retreat);
        for track in &mut state.tracks {
            track.keyed = self.placement.transform_point3a(track.keyed);
            track.step = self.placement.matrix3 * track.step;
        }
        state.pairs.resize(self.pairs.len(), PairState::default());
        for PairState { aside, lean, .. } in &mut state.pairs {
            [*aside, *lean] = [*aside, *lean].map(|way: Vec3A| self.placement.matrix3 * way);
        }
        state.floor.raise(self.placement.translation.y, self.chains.start);
    }
}

impl Solver {
    pub fn share(&self, puppet: usize) -> &Share {
        &self.linkage.shares[puppet]
    }

    /// Keeps a part of one puppet out of a part of another. Each is given by its puppet and its number there. In a frame,
    /// the states of these pairs follow those of the puppets' own.
    pub fn keep_apart(&mut self, parts: [(usize, usize); 2], weight: f32, is_thin: bool) {
        let parts = parts.map(|(puppet, part)| self.share(puppet).parts.start + part);
        self.pairs.push(Pair { parts, weight, is_thin });
    }

    /// One frame of all, from that of each puppet.
    pub fn join(&self, states: impl IntoIterator<Item = FrameState>) -> FrameState {
        let mut all = FrameState::default();
        for (mut own, share) in states.into_iter().zip(&self.linkage.shares) {
            share.adopt(&mut own);
            all.append(own);
        }
        all
    }
}
