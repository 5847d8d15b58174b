//! VRM's spring bones and look-at, of 0.x and of 1.0. Whatever names no node of the file is left out.

use glam::Vec3;
use serde_json::Value;

use super::Document;
use super::json::{extension, index_in};
use super::skeleton::{Placement, Rig};
use super::vrm::list;
use crate::Result;
use crate::body::{Chains, Collider, Gaze, GazeRange, JointPoint, Response, SpringJoint};
use crate::formats::limits;
use crate::rig::{JointId, Role};

/// VRM's numbers are for each frame, at this many a second.
const RATE: f32 = 60.0;
/// Metres by which VRM 0.x lets a chain's last bone go on.
const LAST_BONE: f32 = 0.07;
/// Its vectors are Unity's.
const MIRROR: Vec3 = Vec3::new(1.0, 1.0, -1.0);

pub(super) struct Reader<'a> {
    document: &'a Document<'a>,
    rig: &'a Rig,
    placements: Vec<Placement>,
}

/// Each is kept within what a person's size makes sense of.
fn number(value: &Value, usual: f32) -> f32 {
    value.as_f64().map_or(usual, |number| number.clamp(-1e3, 1e3) as f32)
}

fn vector(value: &Value, usual: Vec3) -> Vec3 {
    let parts = [(0, "x"), (1, "y"), (2, "z")];
    parts.map(|(axis, name)| number(value.get(axis).unwrap_or(&value[name]), usual[axis])).into()
}

impl<'a> Reader<'a> {
    /// For a rig that has been settled.
    pub fn new(document: &'a Document<'a>, rig: &'a Rig) -> Self {
        Self { document, rig, placements: rig.placements(document) }
    }

    fn node(&self, index: &Value) -> Option<usize> {
        index_in(index).filter(|&node| node < self.placements.len())
    }

    fn point(&self, node: usize, at: Vec3) -> JointPoint {
        let Placement { joint, model } = self.placements[node];
        JointPoint::new(&self.rig.skeleton, joint, model.transform_point3(at))
    }

    /// Metres to each of a node's units.
    fn scale(&self, node: usize) -> f32 {
        self.placements[node].model.matrix3.x_axis.length()
    }

    fn collider(&self, node: usize, ends: [Vec3; 2], shape: &Value) -> Collider {
        let radius = number(&shape["radius"], 0.0).max(0.0) * self.scale(node);
        Collider { ends: ends.map(|end| self.point(node, end)), radius }
    }

    /// `settings` are a joint's or a group's, and `spring` is what names its center.
    fn joint(&self, node: usize, tail: JointPoint, settings: &Value, spring: &Value) -> Option<SpringJoint> {
        let (drag, scale) = (number(&settings["dragForce"], 0.5).clamp(0.01, 0.99), self.scale(node));
        let rate = -RATE * (1.0 - drag).ln();
        let stiffness = settings.get("stiffiness").unwrap_or(&settings["stiffness"]);
        let response = Response {
            stiffness: number(stiffness, 1.0).max(0.0) * scale * rate / drag,
            weight: 0.0,
            gravity: vector(&settings["gravityDir"], Vec3::NEG_Y)
                * number(&settings["gravityPower"], 0.0)
                * scale
                * rate
                / drag,
            drag: rate,
            damping: 0.0,
            radius: number(&settings["hitRadius"], 0.0).max(0.0) * scale,
        };
        let center = self.node(&spring["center"]).map(|center| self.placements[center].joint);
        Some(SpringJoint { joint: self.rig.joints[node]?, tail, response, center, colliders: Vec::new() })
    }

    pub fn chains(&self) -> Result<Chains> {
        let json = &self.document.json;
        let (old, new) = (&extension(json, "VRM")["secondaryAnimation"], extension(json, "VRMC_springBone"));
        let mut chains = Chains::default();
        let (groups, springs) = match new.is_null() {
            true => (self.old_colliders(old, &mut chains.colliders), &old["boneGroups"]),
            false => (self.colliders(new, &mut chains.colliders), &new["springs"]),
        };
        limits::at_most(chains.colliders.len(), limits::COLLIDERS, "spring colliders")?;
        limits::at_most(groups.len(), limits::COLLIDERS, "groups of spring colliders")?;
        limits::at_most(list(springs).count(), limits::SPRING_JOINTS, "springs")?;
        let mut all = Vec::new();
        for spring in list(springs) {
            let mut is_met = vec![false; chains.colliders.len()];
            let mut named: Vec<usize> = list(&spring["colliderGroups"]).filter_map(index_in).collect();
            named.sort_unstable();
            named.dedup();
            named
                .into_iter()
                .filter_map(|group| groups.get(group))
                .flatten()
                .for_each(|&it| is_met[it] = true);
            let colliders: Vec<usize> = (0..is_met.len()).filter(|&it| is_met[it]).collect();
            let joints = if new.is_null() { self.old_joints(spring) } else { self.joints(spring) };
            limits::at_most(all.len() + joints.len(), limits::SPRING_JOINTS, "spring joints")?;
            all.extend(joints.into_iter().map(|joint| SpringJoint { colliders: colliders.clone(), ..joint }));
        }
        chains.add(&self.rig.skeleton, all);
        Ok(chains)
    }

    /// Returns each group's places in `all`.
    fn colliders(&self, extension: &Value, all: &mut Vec<Collider>) -> Vec<Vec<usize>> {
        let place = |collider: &Value| {
            let (node, shape) = (self.node(&collider["node"])?, &collider["shape"]);
            let shape = shape.get("sphere").or(shape.get("capsule"))?;
            let start = vector(&shape["offset"], Vec3::ZERO);
            all.push(self.collider(node, [start, vector(&shape["tail"], start)], shape));
            Some(all.len() - 1)
        };
        let places: Vec<Option<usize>> = list(&extension["colliders"]).map(place).collect();
        let group = |group: &Value| {
            let own = list(&group["colliders"]).filter_map(|it| *places.get(index_in(it)?)?);
            own.take(limits::COLLIDERS).collect()
        };
        list(&extension["colliderGroups"]).map(group).collect()
    }

    fn old_colliders(&self, extension: &Value, all: &mut Vec<Collider>) -> Vec<Vec<usize>> {
        let group = |group: &Value| {
            let (first, node) = (all.len(), self.node(&group["node"]));
            let ball = |ball: &Value| {
                Some(self.collider(node?, [vector(&ball["offset"], Vec3::ZERO) * MIRROR; 2], ball))
            };
            all.extend(list(&group["colliders"]).filter_map(ball));
            (first..all.len()).collect()
        };
        list(&extension["colliderGroups"]).map(group).collect()
    }

    /// Each but the last has the next for its tail.
    fn joints(&self, spring: &Value) -> Vec<SpringJoint> {
        let joint = |(own, next): (&Value, &Value)| {
            self.joint(
                self.node(&own["node"])?,
                self.point(self.node(&next["node"])?, Vec3::ZERO),
                own,
                spring,
            )
        };
        list(&spring["joints"]).zip(list(&spring["joints"]).skip(1)).filter_map(joint).collect()
    }

    /// Every node from those that it names down has its first child for its tail.
    fn old_joints(&self, group: &Value) -> Vec<SpringJoint> {
        let (json, tree) = (&self.document.json, &self.document.tree);
        let mut swings = vec![false; json.nodes.len()];
        list(&group["bones"]).filter_map(|bone| self.node(bone)).for_each(|node| swings[node] = true);
        let at = |node: usize| Vec3::from(self.placements[node].model.translation);
        let joint = |&node: &usize| {
            swings[node] |= tree.parents[node].is_some_and(|parent| swings[parent]);
            let joint: JointId = self.rig.joints[node].filter(|_| swings[node])?;
            let tail = match json.nodes[node].children.iter().flatten().next() {
                Some(child) => self.point(child.value(), Vec3::ZERO),
                None => {
                    let way = (at(node) - at(tree.parents[node]?)).normalize_or_zero();
                    JointPoint::new(&self.rig.skeleton, joint, at(node) + way * LAST_BONE * self.scale(node))
                }
            };
            let mut spring = self.joint(node, tail, group, group)?;
            // Unity's Z is the file's, mirrored, and the model is then turned round to face +Z.
            spring.response.gravity.x *= -1.0;
            Some(spring)
        };
        tree.order.iter().filter_map(joint).collect()
    }

    pub fn gaze(&self) -> Option<Gaze> {
        let json = &self.document.json;
        let (old, new) = (&extension(json, "VRM")["firstPerson"], &extension(json, "VRMC_vrm")["lookAt"]);
        let is_by_expressions = new["type"] == "expression" || old["lookAtTypeName"] == "BlendShape";
        let range = |name: &str| {
            let (old, new) = (&old[format!("lookAt{name}")], &new[format!("rangeMap{name}")]);
            let input = number(&new["inputMaxValue"], number(&old["xRange"], 90.0)).to_radians();
            let usual = if is_by_expressions { 1.0 } else { 10.0 };
            let output = number(&new["outputScale"], number(&old["yRange"], usual)).max(0.0);
            GazeRange { input, output: if is_by_expressions { output } else { output.to_radians() } }
        };
        let head = self.rig.joints.iter().position(|&joint| joint == self.rig.skeleton.role(Role::Head))?;
        let offset =
            vector(&new["offsetFromHeadBone"], vector(&old["firstPersonBoneOffset"], Vec3::ZERO) * MIRROR);
        (new.is_object() || old["lookAtTypeName"].is_string()).then(|| Gaze {
            origin: Some(self.point(head, offset)),
            is_by_expressions,
            ranges: ["HorizontalInner", "HorizontalOuter", "VerticalUp", "VerticalDown"].map(range),
        })
    }
}
