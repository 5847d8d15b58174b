//! Takes out the meshes of the character's file that the body lacks, such as a garment that it does not wear.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::draft::Draft;
use super::mesh;
use crate::formats::gltf::references::{self as refs, field, index, list, take};

const NODES: [&str; 4] = ["nodes/*/children/*", "scenes/*/nodes/*", "skins/*/joints/*", "skins/*/skeleton"];
const MESHES: [&str; 1] = ["nodes/*/mesh"];
const MATERIALS: [&str; 2] =
    ["meshes/*/primitives/*/material", "meshes/*/primitives/*/extensions/*/mappings/*/material"];

/// Those of the `absent` nodes, with the nodes and the materials that served nothing else. Returns each node's new index.
pub(super) fn meshes(draft: &mut Draft, absent: &[usize]) -> Vec<usize> {
    if draft.is_pinned() {
        absent.iter().for_each(|&node| hide(draft, node));
        return (0..list(&draft.json["nodes"]).len()).collect();
    }
    let json = &mut draft.json;
    let (meshes, materials, bones) =
        (named(json, &MESHES), named(json, &MATERIALS), named(json, &NODES[2..]));
    let mut idle = BTreeSet::new();
    for &number in absent {
        let node = &mut json["nodes"][number];
        refs::visit(node, "*", &mut |key, _| !["mesh", "skin", "weights"].contains(&key));
        let has_a_use = ["children", "camera", "extensions"].iter().any(|key| node.get(key).is_some());
        if !has_a_use && !bones.contains(&number) && draft.origin.nodes[number].joint.is_none() {
            idle.insert(number);
        }
    }
    let unused = &meshes - &named(json, &MESHES);
    remove(json, "meshes", &unused, &MESHES);
    let unused = &materials - &named(json, &MATERIALS);
    remove(json, "materials", &unused, &MATERIALS);
    let numbers = remove(json, "nodes", &idle, &NODES);
    for path in ["nodes/*/children", "scenes/*/nodes"] {
        refs::visit(json, path, &mut |_, nodes| !list(nodes).is_empty());
    }
    numbers
}

/// Leaves a node's mesh one triangle with no area.
fn hide(draft: &mut Draft, node: usize) {
    let Some(own) = index(&draft.json["nodes"][node]["mesh"]) else { return };
    let mut mesh = draft.json["meshes"][own].clone();
    let mut primitive = mesh["primitives"][0].clone();
    take(&mut primitive, "mode");
    *field(&mut primitive, "indices") = draft.indices(&[[0; 3]]);
    *field(&mut mesh, "primitives") = json!([primitive]);
    mesh::set(draft, node, mesh);
}

/// The indices that lie at these paths.
fn named(json: &mut Value, paths: &[&str]) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    for path in paths {
        refs::visit(json, path, &mut |_, value| {
            found.extend(index(value));
            true
        });
    }
    found
}

/// Takes items out of a list, and out of the `paths` that name them. Returns each other item's new index.
fn remove(json: &mut Value, name: &str, doomed: &BTreeSet<usize>, paths: &[&str]) -> Vec<usize> {
    let (mut numbers, mut left) = (Vec::new(), 0);
    refs::visit(json, &format!("{name}/*"), &mut |_, _| {
        let stays = !doomed.contains(&numbers.len());
        numbers.push(left);
        left += usize::from(stays);
        stays
    });
    for path in paths {
        refs::visit(json, path, &mut |_, value| {
            let Some(old) = index(value).filter(|&old| old < numbers.len()) else { return true };
            *value = json!(numbers[old]);
            !doomed.contains(&old)
        });
    }
    numbers
}
