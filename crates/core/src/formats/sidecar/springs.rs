//! A character file's `[[springs]]`: chains of the model's own joints that swing.

use glam::Vec4;
use serde::Deserialize;

use crate::body::{CharacterData, JointPoint, Response, SpringJoint};
use crate::formats::limits;
use crate::rig::JointId;
use crate::{Error, Result};

/// Stiffness and damping.
const USUAL: f32 = 0.5;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SpringTable {
    /// Each chain's first. All that hang from it swing too.
    pub joints: Vec<String>,
    pub stiffness: Option<f32>,
    pub damping: Option<f32>,
}

pub(crate) fn add_springs(data: &mut CharacterData, tables: Vec<SpringTable>) -> Result<()> {
    let middles = if tables.is_empty() { Vec::new() } else { middles(data) };
    let (skeleton, mut responses) = (&*data.skeleton, vec![None; data.skeleton.len()]);
    for SpringTable { joints, stiffness, damping } in tables {
        let share = |name: &str, given: Option<f32>| match given.unwrap_or(USUAL) {
            share @ 0.0..=1.0 => Ok(share),
            other => Err(Error::new(format!("`{name}` is {other}"), "give a number from 0 to 1")),
        };
        let response = Response::hanging(share("stiffness", stiffness)?, share("damping", damping)?);
        for name in joints {
            let top = skeleton.named(&name)?;
            if skeleton.carries_the_body(top) {
                let cause = format!("`{name}` carries a part of the body, and so cannot swing");
                return Err(Error::new(cause, "name the first joint of hair, a tail or cloth"));
            }
            responses[top.index()] = Some(response);
        }
    }
    let spring = |joint: JointId| {
        let response = skeleton.lineage(joint).find_map(|above| responses[above.index()])?;
        // A last bone runs through the middle of what it carries.
        let last = || {
            let middle = middles[joint.index()].project();
            JointPoint::new(skeleton, joint, 2.0 * middle - skeleton.position(joint))
        };
        let tail = skeleton
            .children(joint)
            .next()
            .map_or_else(last, |joint| JointPoint { joint, at: glam::Vec3::ZERO });
        Some(SpringJoint { joint, tail, response, center: None, colliders: Vec::new() })
    };
    let springs: Vec<SpringJoint> = skeleton.ids().filter_map(spring).collect();
    limits::at_most(springs.len(), limits::SPRING_JOINTS, "spring joints")?;
    data.chains.add(skeleton, springs);
    Ok(())
}

/// By joint: the sum of the vertices that it carries, and of their weights.
fn middles(data: &CharacterData) -> Vec<Vec4> {
    let mut sums = vec![Vec4::ZERO; data.skeleton.len()];
    for (at, influence) in data.meshes.iter().flat_map(|mesh| mesh.positions.iter().zip(&mesh.influences)) {
        influence.iter().for_each(|(joint, weight)| sums[joint.index()] += at.extend(1.0) * weight);
    }
    sums
}
