//! What VRM 0.x, VRM 1.0 and VRMA add to glTF besides roles: expressions, and who made the model.

use gltf::json::Root;
use serde_json::Value;

use super::Document;
use super::json::{extension, index_in};
use crate::motion::Expressions;

/// VRM 0.x's names for the preset expressions that VRM 1.0 renamed.
const RENAMED: [(&str, &str); 14] = [
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];

/// By their VRM 1.0 names. What an expression does to materials is left out.
pub(super) fn expressions(document: &Document) -> Expressions {
    let json = &document.json;
    let bind = |node: Option<usize>, bind: &Value, full: f64| {
        let name = document.target_name(node?, index_in(&bind["index"])?)?;
        Some((name, (bind["weight"].as_f64()? / full).clamp(0.0, 1.0) as f32))
    };
    let old = list(&extension(json, "VRM")["blendShapeMaster"]["blendShapeGroups"]).filter_map(|group| {
        let preset = group["presetName"].as_str().filter(|&preset| preset != "unknown" && !preset.is_empty());
        let name = preset.or(group["name"].as_str())?;
        let name = RENAMED.iter().find(|(old, _)| *old == name).map_or(name, |(_, new)| new);
        let node = |one: &Value| {
            let mesh = index_in(&one["mesh"])?;
            json.nodes.iter().position(|node| node.mesh.is_some_and(|own| own.value() == mesh))
        };
        Some((name.to_owned(), list(&group["binds"]).filter_map(|one| bind(node(one), one, 100.0)).collect()))
    });
    let new = named(extension(json, "VRMC_vrm")).map(|(name, expression)| {
        let binds =
            list(&expression["morphTargetBinds"]).filter_map(|one| bind(index_in(&one["node"]), one, 1.0));
        (name.clone(), binds.collect::<Vec<_>>())
    });
    old.chain(new).filter(|(_, binds)| !binds.is_empty()).collect()
}

/// In a VRMA clip, the expression whose weight a node's X stands for.
pub(super) fn expression_of(json: &Root, node: usize) -> Option<&String> {
    let mut all = named(extension(json, "VRMC_vrm_animation"));
    Some(all.find(|(_, expression)| index_in(&expression["node"]) == Some(node))?.0)
}

/// In a VRMA clip, the node whose turn from +Z is where the eyes look.
pub(super) fn look_node(json: &Root) -> Option<usize> {
    index_in(&extension(json, "VRMC_vrm_animation")["lookAt"]["node"])
}

pub(super) fn credit(json: &Root) -> Option<String> {
    let [old, new] = ["VRM", "VRMC_vrm"].map(|name| &extension(json, name)["meta"]);
    let authors: Vec<&str> =
        list(&new["authors"]).chain([&old["author"]]).filter_map(Value::as_str).collect();
    let authors = Some(authors.join(", ")).filter(|authors| !authors.is_empty())?;
    let title = new["name"].as_str().or(old["title"].as_str()).filter(|title| !title.is_empty());
    Some(title.map_or_else(|| authors.clone(), |title| format!("{title} by {authors}")))
}

fn named(extension: &Value) -> impl Iterator<Item = (&String, &Value)> {
    ["preset", "custom"].into_iter().filter_map(|kind| extension["expressions"][kind].as_object()).flatten()
}

pub(super) fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
