//! The extension `VRMC_node_constraint`.

use glam::Vec3;
use gltf::json::Root;

use super::Document;
use super::json::index_in;
use crate::rig::{Constraint, JointId, Link, Rule};

/// Between nodes.
pub(super) struct NodeConstraint {
    pub helper: usize,
    pub source: usize,
    rule: Rule,
    weight: f32,
}

/// One that names no other node or no axis is left out, and its helper rests.
pub(super) fn stated(json: &Root) -> impl Iterator<Item = NodeConstraint> {
    json.nodes.iter().enumerate().filter_map(|(helper, node)| {
        let kinds =
            node.extensions.as_ref()?.others.get("VRMC_node_constraint")?["constraint"].as_object()?;
        let (rule, own) = kinds.iter().find_map(|(kind, own)| match kind.as_str() {
            "roll" => Some((Rule::Roll(axis(own["rollAxis"].as_str()?)?), own)),
            "aim" => Some((Rule::Aim(axis(own["aimAxis"].as_str()?)?), own)),
            "rotation" => Some((Rule::Rotation, own)),
            _ => None,
        })?;
        let source =
            index_in(&own["source"]).filter(|&source| source != helper && source < json.nodes.len())?;
        let weight = own["weight"].as_f64().unwrap_or(1.0).clamp(0.0, 1.0) as f32;
        Some(NodeConstraint { helper, source, rule, weight })
    })
}

/// Each with its helper's node. `joints` has the joint that each node became.
pub(super) fn between_joints(document: &Document, joints: &[Option<JointId>]) -> Vec<(usize, Constraint)> {
    let link = |node: usize| {
        Some(Link {
            joint: joints[node]?,
            parent: document.tree.parents[node].and_then(|parent| joints[parent]),
        })
    };
    let between = |NodeConstraint { helper, source, rule, weight }| {
        Some((helper, Constraint { helper: link(helper)?, source: link(source)?, rule, weight }))
    };
    stated(&document.json).filter_map(between).collect()
}

/// Such as `X`, `PositiveX` or `NegativeX`.
fn axis(name: &str) -> Option<Vec3> {
    let (sign, letter) = match name.strip_prefix("Negative") {
        Some(letter) => (-1.0, letter),
        None => (1.0, name.trim_start_matches("Positive")),
    };
    Some(Vec3::AXES[["X", "Y", "Z"].iter().position(|&known| known == letter)?] * sign)
}
