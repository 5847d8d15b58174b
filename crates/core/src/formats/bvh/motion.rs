//! A BVH file's motion as local transforms, in the file's own space.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::hierarchy::{Channel, Hierarchy, Node};
use super::rows::Rows;
use crate::Result;
use crate::motion::{SAMPLES, continuous};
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

    /// Evenly spread over the motion, from its first frame.
    pub fn samples(&self) -> Vec<Vec<Transform>> {
        (0..self.frames).step_by(self.frames.div_ceil(SAMPLES)).map(|frame| self.pose(frame)).collect()
    }

    pub fn times(&self) -> Arc<[f32]> {
        (0..self.frames).map(|frame| frame as f32 / self.rate).collect()
    }

    /// Takes another rest pose, and leaves the motion as it is.
    pub fn rest_in(&mut self, other: &Skeleton) {
        for ((joint, keys), other) in self.joints.iter_mut().zip(&mut self.keys).zip(other.joints()) {
            if joint.rest.translation != other.rest.translation {
                keys.translations.resize(self.frames, joint.rest.translation);
            }
            if joint.rest.rotation != other.rest.rotation {
                keys.rotations.resize(self.frames, joint.rest.rotation);
            }
            joint.rest = other.rest;
        }
    }

    pub fn drop_first(&mut self, frames: usize) {
        for keys in &mut self.keys {
            keys.translations.drain(..frames.min(keys.translations.len()));
            keys.rotations.drain(..frames.min(keys.rotations.len()));
        }
        self.frames -= frames;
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
