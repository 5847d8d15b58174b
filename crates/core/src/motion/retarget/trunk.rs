//! Hips, spine, neck and head.
//!
//! Every rest pose stands straight and looks ahead, however its joints zigzag inside the body. So these
//! joints copy turns from rest, not directions, and the target keeps its own posture .

use super::biped::{Biped, Pose, Turns};
use crate::rig::{JointId, Role, Side};

pub(super) struct Trunk(Vec<Link>);

/// A joint of the target that takes a mix of two source joints' turns.
struct Link {
    joint: JointId,
    sources: [JointId; 2],
    share: f32,
}

impl Link {
    fn copy(source: JointId, joint: JointId) -> Self {
        Self { joint, sources: [source; 2], share: 0.0 }
    }
}

/// A chain of joints, each with the place of its bone's middle along the chain, from 0 to 1.
type Column = Vec<(JointId, f32)>;

impl Trunk {
    pub fn new(source: &Biped, target: &Biped) -> Self {
        let mut links = Vec::new();
        for (from, to) in columns(source).iter().zip(&columns(target)) {
            links.extend(to.iter().map(|&(joint, along)| link_at(from, along, joint)));
        }
        links.push(Link::copy(source.hips, target.hips));
        let face = [Role::Jaw, Role::Eye(Side::Left), Role::Eye(Side::Right)];
        let copy = |role| Some(Link::copy(source.skeleton.role(role)?, target.skeleton.role(role)?));
        links.extend(face.into_iter().filter_map(copy));
        Self(links)
    }

    pub fn pose(&self, source: &Pose, turns: &mut Turns) {
        for link in &self.0 {
            let [below, above] = link.sources.map(|joint| source.turn(joint));
            turns.set(link.joint, below.slerp(above, link.share));
        }
    }
}

/// The highest joint of the back.
pub(super) fn chest(biped: &Biped) -> JointId {
    let skeleton = biped.skeleton;
    let is_back = |&joint: &JointId| {
        skeleton.is_under(biped.arms[0][0], joint)
            && skeleton.role(Role::Neck).is_none_or(|neck| joint < neck)
    };
    let by_role =
        [Role::UpperChest, Role::Chest, Role::Spine].into_iter().find_map(|role| skeleton.role(role));
    biped.between(biped.hips, biped.head).into_iter().rfind(is_back).max(by_role).unwrap_or(biped.hips)
}

/// The back from the hips to the chest, and the neck from the chest to the head.
fn columns(biped: &Biped) -> [Column; 2] {
    let chest = chest(biped);
    let height = |joint| biped.place(joint).y;
    let column = |bottom, top, from: f32, to: f32| {
        let inner = biped.between(bottom, top);
        let ends = inner.iter().skip(1).chain([&top]);
        let middles = inner.iter().zip(ends).map(|(&joint, &end)| {
            let along = (height(joint).midpoint(height(end)) - from) / (to - from).max(f32::EPSILON);
            (joint, along.clamp(0.01, 0.99))
        });
        [(bottom, 0.0)].into_iter().chain(middles).chain([(top, 1.0)]).collect()
    };
    let shoulders = height(biped.arms[0][0]).midpoint(height(biped.arms[1][0]));
    let neck = biped.between(chest, biped.head).first().map_or(shoulders, |&neck| height(neck));
    [
        column(biped.hips, chest, biped.seat(&biped.rest).y, height(chest).midpoint(shoulders)),
        column(chest, biped.head, neck, height(biped.head)),
    ]
}

fn link_at(column: &Column, along: f32, joint: JointId) -> Link {
    let above = column.iter().position(|&(_, place)| place > along).unwrap_or(column.len() - 1).max(1);
    let [(below, from), (above, to)] = [column[above - 1], column[above]];
    Link { joint, sources: [below, above], share: (along - from) / (to - from) }
}
