//! The humanoid roles that a file states: in a VRM extension, or in each node's `extras.role`.

use gltf::json::Root;

use super::json::{extension, index_in, parse_extras};
use crate::rig::Role;

/// Each role with its node. Empty if the file states none.
pub(super) fn stated(json: &Root) -> Vec<(Role, usize)> {
    let bones = |name: &str| &extension(json, name)["humanoid"]["humanBones"];
    let vrm_1 = ["VRMC_vrm", "VRMC_vrm_animation"].into_iter().filter_map(|name| bones(name).as_object());
    let vrm_1 = vrm_1.flatten().filter_map(|(name, bone)| Some((name.clone(), index_in(&bone["node"])?)));
    let vrm_0 = bones("VRM").as_array().into_iter().flatten();
    let vrm_0 = vrm_0.filter_map(|bone| Some((from_vrm_0(bone["bone"].as_str()?), index_in(&bone["node"])?)));
    let nodes = json.nodes.iter().enumerate();
    let extras = nodes
        .filter_map(|(index, node)| Some((parse_extras(&node.extras)["role"].as_str()?.to_owned(), index)));
    let named = vrm_0.chain(vrm_1).chain(extras).filter(|&(_, node)| node < json.nodes.len());
    named.filter_map(|(name, node)| Some((Role::from_name(&name)?, node))).collect()
}

/// VRM 1.0 renamed the thumb's first two bones.
fn from_vrm_0(name: &str) -> String {
    name.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal")
}
