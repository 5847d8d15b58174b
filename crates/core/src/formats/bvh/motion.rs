//! A BVH file's motion as local transforms, in the file's own space.

use glam::{Quat, Vec3};

use super::hierarchy::{Channel, Hierarchy, Node};
use super::rows::Rows;
use crate::Result;
use crate::motion::continuous;
use crate::rig::{Joint, Skeleton, Transform};

/// One joint's keys: either none, or one for each frame.
pub(super) struct Keys {
    pub translations: Vec<Vec3>,
    pub rotations: Vec<Quat>,
}

pub(super) struct Motion {
    pub joints: Vec<Joint>,
    pub keys: Vec<Keys>,
    pub frames: usize,
    /// Frames a second.
    pub rate: f32,
}

impl Motion {
    pub fn new(hierarchy: Hierarchy, rows: &Rows) -> Self {
        let adds = rows.iter().next().is_some_and(|row| positions_add_to_offsets(&hierarchy.nodes, row));
        let keys = |node: &Node| {
            let has = |kind: fn(usize) -> Channel| {
                node.channels.iter().any(|&(channel, _)| (0..3).any(|axis| channel == kind(axis)))
            };
            let base = if adds && node.parent.is_some() { node.offset } else { Vec3::ZERO };
            let translations =
                rows.iter().take_while(|_| has(Channel::Position)).map(|row| place(node, base, row));
            let rotations = rows.iter().take_while(|_| has(Channel::Rotation)).map(|row| rotation(node, row));
            Keys { translations: translations.collect(), rotations: continuous(rotations) }
        };
        let keys = hierarchy.nodes.iter().map(keys).collect();
        let joint = |node: Node| Joint {
            name: node.name,
            parent: node.parent,
            rest: Transform::from_translation(node.offset),
        };
        Self {
            joints: hierarchy.nodes.into_iter().map(joint).collect(),
            keys,
            frames: rows.iter().count(),
            rate: rows.rate,
        }
    }

    pub fn skeleton(&self) -> Result<Skeleton> {
        Skeleton::new(self.joints.clone())
    }

    pub fn pose(&self, frame: usize) -> Vec<Transform> {
        let local = |(joint, keys): (&Joint, &Keys)| Transform {
            translation: keys.translations.get(frame).copied().unwrap_or(joint.rest.translation),
            rotation: keys.rotations.get(frame).copied().unwrap_or(joint.rest.rotation),
            scale: Vec3::ONE,
        };
        self.joints.iter().zip(&self.keys).map(local).collect()
    }

    /// Drops a T-pose that a converter put before the motion, and the frames that its filter smeared it into.
    /// Returns how many frames went.
    pub fn drop_lead_in(&mut self) -> usize {
        // No actor's limb starts this fast, in radians a second, nor this many times faster than it goes on.
        const JUMP_SPEED: f32 = 12.0;
        const JUMP_RATIO: f32 = 6.0;
        const LEAST_JUMP: f32 = 0.35;
        const SMEAR_RATIO: f32 = 3.0;
        const SMEAR_SECONDS: f32 = 0.08;
        let smear = (SMEAR_SECONDS * self.rate) as usize;
        let steps: Vec<f32> =
            (1..self.frames).take(4 * smear + 8).map(|frame| self.largest_turn(frame)).collect();
        let Some((&jump, later)) = steps.split_first() else { return 0 };
        let mut sorted = later.to_vec();
        sorted.sort_by(f32::total_cmp);
        let Some(&usual) = sorted.get(sorted.len() / 2) else { return 0 };
        if jump < LEAST_JUMP.max(JUMP_SPEED / self.rate).max(JUMP_RATIO * usual) {
            return 0;
        }
        let is_smeared = |&step: &f32| step > (SMEAR_RATIO * usual).max(0.01 * jump);
        let count =
            1 + later[..smear.min(later.len())].iter().rposition(is_smeared).map_or(0, |last| last + 1);
        for keys in &mut self.keys {
            keys.translations.drain(..count.min(keys.translations.len()));
            keys.rotations.drain(..count.min(keys.rotations.len()));
        }
        self.frames -= count;
        count
    }

    /// The most that any joint turns on its way to `frame`, in radians.
    fn largest_turn(&self, frame: usize) -> f32 {
        let turn = |keys: &Keys| Some(keys.rotations.get(frame)?.angle_between(keys.rotations[frame - 1]));
        self.keys.iter().filter_map(turn).fold(0.0, f32::max)
    }
}

/// Below the root, some tools write a joint's whole place and others only its change from the offset.
fn positions_add_to_offsets(nodes: &[Node], row: &[f32]) -> bool {
    let evidence = |node: &Node| {
        let as_written = place(node, Vec3::ZERO, row).distance(node.offset);
        as_written - place(node, node.offset, row).distance(node.offset)
    };
    nodes.iter().filter(|node| node.parent.is_some()).map(evidence).sum::<f32>() > 0.0
}

/// Position channels count from `base`; an axis without one keeps the offset.
fn place(node: &Node, base: Vec3, row: &[f32]) -> Vec3 {
    let mut place = node.offset;
    for &(channel, column) in &node.channels {
        if let Channel::Position(axis) = channel {
            place[axis] = base[axis] + row[column];
        }
    }
    place
}

/// The first channel listed is the outermost rotation.
fn rotation(node: &Node, row: &[f32]) -> Quat {
    node.channels.iter().fold(Quat::IDENTITY, |rotation, &(channel, column)| match channel {
        Channel::Rotation(axis) => {
            rotation * Quat::from_axis_angle(Vec3::AXES[axis], row[column].to_radians())
        }
        _ => rotation,
    })
}
