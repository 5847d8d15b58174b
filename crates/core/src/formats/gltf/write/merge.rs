//! Several baked GLBs as one file, with one animation that plays them all.

use std::collections::BTreeMap;

use glam::Affine3A;
use serde_json::{Value, json};

use super::{Baked, builder, takes};
use crate::Result;
use crate::formats::gltf::container::{self, unwritable};
use crate::formats::gltf::references::{self as refs, field, index, list, numbers, push, push_once, take};
use crate::formats::limits;

/// The lists that every copy of a file shares, each with the places that name its items.
const SHARED: [(&str, &[&str]); 8] = [
    ("accessors", &[]),
    ("bufferViews", &[]),
    ("cameras", &["nodes/*/camera"]),
    ("images", &["textures/*/source", "textures/*/extensions/*/source"]),
    ("materials", &["meshes/*/primitives/*/material"]),
    ("meshes", &["nodes/*/mesh"]),
    ("samplers", &["textures/*/sampler"]),
    ("textures", &[]),
];
const NODES: [&str; 5] = [
    "nodes/*/children/*",
    "scenes/*/nodes/*",
    "skins/*/joints/*",
    "skins/*/skeleton",
    "animations/*/channels/*/target/node",
];
const LIGHTS: &str = "KHR_lights_punctual";

/// A copy of a file in the whole: the name of the node that holds it, and where that stands.
pub(super) type Instance<'a> = (&'a str, Affine3A);

#[derive(Default)]
pub(super) struct Merged {
    json: Value,
    binary: Vec<u8>,
    roots: Vec<Value>,
    animation: Value,
    credits: Vec<String>,
    warnings: Vec<String>,
}

impl Merged {
    /// The instances share its meshes and materials. Only a lone one may be animated.
    pub fn add(&mut self, baked: Baked, instances: &[Instance]) -> Result<()> {
        let (text, binary) = container::split(&baked.bytes)?;
        let mut part: Value = serde_json::from_slice(&text).map_err(unwritable)?;
        self.warnings.extend(baked.warnings);
        self.take_notes(&mut part, instances.first().map_or("", |(name, _)| name));
        self.take_shared(&mut part, &binary.unwrap_or_default());
        instances.iter().for_each(|instance| self.add_nodes(part.clone(), instance));
        limits::at_most(self.binary.len(), limits::FILE_BYTES, "bytes")
    }

    /// Its credit and its extensions. One that may hold indices which Akimbo does not know cannot stay.
    fn take_notes(&mut self, part: &mut Value, name: &str) {
        let credit = part["asset"]["copyright"].as_str().map(str::to_owned);
        let credit = credit.filter(|credit| !self.credits.contains(credit));
        self.credits.extend(credit);
        *field(&mut self.json, "asset") =
            json!({ "version": "2.0", "generator": part["asset"]["generator"] });
        let is_known = |extension: &str| {
            let starts =
                ["KHR_materials_", "KHR_texture_", "EXT_texture_", "EXT_mesh_gpu_instancing", LIGHTS];
            extension != "KHR_materials_variants" && starts.iter().any(|start| extension.starts_with(start))
        };
        refs::visit_extensions(part, &mut |extension, _| is_known(extension));
        refs::visit(part, "animations/*/channels/*", &mut |_, channel| {
            channel["target"].get("node").is_some()
        });
        let mut lost = Vec::new();
        for key in ["extensionsUsed", "extensionsRequired"] {
            for extension in list(&part[key]).iter().filter_map(Value::as_str) {
                if is_known(extension) {
                    push_once(&mut self.json, key, json!(extension));
                } else if !lost.contains(&extension) {
                    lost.push(extension);
                }
            }
        }
        if !lost.is_empty() {
            self.warnings
                .push(format!("in a file with all of a scene, `{name}` is without {}", lost.join(", ")));
        }
    }

    fn take_shared(&mut self, part: &mut Value, binary: &[u8]) {
        let firsts = BTreeMap::from(SHARED.map(|(name, _)| (name, list(&self.json[name]).len())));
        SHARED.iter().for_each(|(name, paths)| shift_all(part, paths, firsts[name]));
        refs::visit_accessors(part, &mut |_, _, value| shift(value, firsts["accessors"]));
        refs::visit_views(part, &mut |_, value| shift(value, firsts["bufferViews"]));
        refs::visit(part, "materials/*", &mut |_, material| {
            refs::visit_textures(material, &mut |_, used| shift(field(used, "index"), firsts["textures"]));
            true
        });
        refs::visit(part, "bufferViews/*", &mut |_, view| {
            *field(view, "byteOffset") = json!(self.binary.len() + index(&view["byteOffset"]).unwrap_or(0));
            true
        });
        self.binary.extend(binary);
        let first_light = list(&self.json["extensions"][LIGHTS]["lights"]).len();
        shift_all(part, &["nodes/*/extensions/KHR_lights_punctual/light"], first_light);
        for light in list(&part["extensions"][LIGHTS]["lights"]) {
            push(field(field(&mut self.json, "extensions"), LIGHTS), "lights", light.clone());
        }
        SHARED.iter().for_each(|(name, _)| self.take_list(part, name));
    }

    fn add_nodes(&mut self, mut part: Value, &(name, placement): &Instance) {
        let first = list(&self.json["nodes"]).len();
        shift_all(&mut part, &NODES, first);
        shift_all(&mut part, &["nodes/*/skin"], list(&self.json["skins"]).len());
        ["nodes", "skins"].iter().for_each(|name| self.take_list(&mut part, name));
        // A skinned mesh goes where its joints do, and glTF wants it to have no parent.
        let is_skinned = |root: &Value| {
            let node = &self.json["nodes"][index(root).unwrap_or(first)];
            node.get("skin").is_some() && node.get("children").is_none()
        };
        let roots = list(&part["scenes"][index(&part["scene"]).unwrap_or(0)]["nodes"]);
        let (skinned, children): (Vec<Value>, Vec<Value>) = roots.iter().cloned().partition(is_skinned);
        let mut holder = json!({ "name": name, "children": children });
        if placement != Affine3A::IDENTITY {
            let (scale, rotation, translation) = placement.to_scale_rotation_translation();
            holder["translation"] = numbers(&translation.to_array());
            holder["rotation"] = numbers(&rotation.normalize().to_array());
            holder["scale"] = numbers(&scale.to_array());
        }
        self.roots.push(json!(push(&mut self.json, "nodes", holder)));
        self.roots.extend(skinned);
        for animation in list(&take(&mut part, "animations")) {
            let rate = |animation: &Value| animation["extras"]["rate"].as_f64().unwrap_or(0.0);
            let rate = rate(animation).max(rate(&self.animation));
            takes::merge(&mut self.animation, animation.clone());
            *field(&mut self.animation, "extras") = json!({ "rate": rate });
        }
    }

    fn take_list(&mut self, part: &mut Value, name: &str) {
        for item in list(&take(part, name)) {
            push(&mut self.json, name, item.clone());
        }
    }

    /// `name` is its scene's and its animation's.
    pub fn finish(mut self, name: &str) -> Result<Baked> {
        if !self.animation.is_null() {
            *field(&mut self.animation, "name") = json!(name);
            push(&mut self.json, "animations", self.animation);
        }
        if !self.credits.is_empty() {
            *field(field(&mut self.json, "asset"), "copyright") = json!(self.credits.join("; "));
        }
        let scene = push(&mut self.json, "scenes", json!({ "name": name, "nodes": self.roots }));
        *field(&mut self.json, "scene") = json!(scene);
        push(&mut self.json, "buffers", json!({ "byteLength": self.binary.len() }));
        Ok(Baked { bytes: builder::join(self.json, self.binary)?, warnings: self.warnings })
    }
}

fn shift(value: &mut Value, by: usize) -> bool {
    if let Some(old) = index(value) {
        *value = json!(old.saturating_add(by));
    }
    true
}

fn shift_all(json: &mut Value, paths: &[&str], by: usize) {
    paths.iter().for_each(|path| refs::visit(json, path, &mut |_, value| shift(value, by)));
}
