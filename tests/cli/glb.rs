//! Reads a baked GLB with none of Akimbo's own code.

use glam::{Affine3A, Quat, Vec3};
use serde_json::Value;

pub struct Glb {
    pub json: Value,
    binary: Vec<u8>,
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn index(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

impl Glb {
    pub fn new(bytes: &[u8]) -> Self {
        let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self { json: serde_json::from_slice(&bytes[20..end]).unwrap(), binary: bytes[end + 8..].to_vec() }
    }

    /// The file, with its JSON as it now is.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let head = [*b"glTF", word(2), word(28 + json.len() + self.binary.len()), word(json.len()), *b"JSON"];
        [head.as_flattened(), &json, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }

    /// The `name` of each item of a top-level list, such as `meshes`.
    pub fn names(&self, kind: &str) -> Vec<&str> {
        list(&self.json[kind]).iter().map(|item| item["name"].as_str().unwrap_or("")).collect()
    }

    /// An accessor's bytes, which must be tightly packed.
    pub fn bytes(&self, accessor: &Value) -> &[u8] {
        let accessor = &self.json["accessors"][index(accessor)];
        let view = &self.json["bufferViews"][index(&accessor["bufferView"])];
        let width = match accessor["type"].as_str().unwrap() {
            "SCALAR" => 1,
            vector => vector[3..].parse().unwrap(),
        };
        let size = match index(&accessor["componentType"]) {
            5120 | 5121 => 1,
            5122 | 5123 => 2,
            _ => 4,
        };
        &self.binary[index(&view["byteOffset"]) + index(&accessor["byteOffset"])..]
            [..index(&accessor["count"]) * width * size]
    }

    pub fn floats(&self, accessor: &Value) -> Vec<f32> {
        self.bytes(accessor).chunks(4).map(|bytes| f32::from_le_bytes(bytes.try_into().unwrap())).collect()
    }

    /// The accessor of one attribute of a mesh's vertices.
    pub fn attribute(&self, mesh: usize, name: &str) -> &Value {
        &self.json["meshes"][mesh]["primitives"][0]["attributes"][name]
    }

    /// The node that has a role.
    pub fn role(&self, role: &str) -> usize {
        list(&self.json["nodes"]).iter().position(|node| node["extras"]["role"] == role).unwrap()
    }

    /// The key times and values of a node's `translation`, `rotation` or `scale` in one animation.
    pub fn track(&self, animation: usize, node: usize, path: &str) -> Option<(Vec<f32>, Vec<f32>)> {
        let animation = &self.json["animations"][animation];
        let mut channels = list(&animation["channels"]).iter();
        let channel = channels
            .find(|channel| channel["target"]["node"] == node && channel["target"]["path"] == path)?;
        let sampler = &animation["samplers"][index(&channel["sampler"])];
        Some((self.floats(&sampler["input"]), self.floats(&sampler["output"])))
    }

    /// Where the joint of a role stands, on the last keys at or before a time.
    pub fn place(&self, role: &str, time: f32) -> Vec3 {
        let nodes = list(&self.json["nodes"]);
        let parent =
            |&child: &usize| nodes.iter().position(|node| list(&node["children"]).contains(&child.into()));
        let lineage = std::iter::successors(Some(self.role(role)), parent);
        lineage.fold(Vec3::ZERO, |place, node| self.local(node, time).transform_point3(place))
    }

    fn local(&self, node: usize, time: f32) -> Affine3A {
        let part = |path: &str, rest: &[f32]| match (
            self.track(0, node, path),
            list(&self.json["nodes"][node][path]),
        ) {
            (Some((times, values)), _) => {
                values[times.partition_point(|&key| key <= time).saturating_sub(1) * rest.len()..].to_vec()
            }
            (None, []) => rest.to_vec(),
            (None, given) => given.iter().map(|number| number.as_f64().unwrap() as f32).collect(),
        };
        Affine3A::from_scale_rotation_translation(
            Vec3::from_slice(&part("scale", &[1.0; 3])),
            Quat::from_slice(&part("rotation", &[0.0, 0.0, 0.0, 1.0])),
            Vec3::from_slice(&part("translation", &[0.0; 3])),
        )
    }
}

impl crate::support::Desk {
    /// Runs `akimbo bake` with these arguments, into the file `name`.
    #[track_caller]
    pub fn bake(&self, name: &str, args: &[&str]) -> Glb {
        assert_eq!(self.ok(&[&["bake", "--out", name], args].concat()).out.trim_end(), name);
        Glb::new(&self.read(name))
    }
}
