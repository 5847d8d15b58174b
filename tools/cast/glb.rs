//! A small GLB writer: nodes for the skeleton, skinned meshes, and accessors for anything else.

use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use crate::math::linear;
use crate::model::{LEAST_SHIFT_M, Model, Morph, Section};
use crate::skeleton::Skeleton;

const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

/// A glTF document and its one buffer.
pub struct Glb {
    pub document: Value,
    /// Without normals a file is a fifth smaller, and Akimbo shades it smooth.
    pub has_normals: bool,
    buffer: Vec<u8>,
}

impl Glb {
    /// Starts with the skeleton: joint `n` is node `n`.
    pub fn new(skeleton: &Skeleton) -> Self {
        let asset = json!({ "version": "2.0", "generator": "Akimbo's tools/cast" });
        let document = json!({ "asset": asset, "scene": 0, "scenes": [{ "nodes": [0] }] });
        let mut glb = Self { document, has_normals: true, buffer: Vec::new() };
        for (index, joint) in skeleton.joints.iter().enumerate() {
            let origin = joint.parent.map_or(Vec3::ZERO, |parent| skeleton.joints[parent].at);
            let mut node = json!({ "name": joint.name, "translation": rounded(joint.at - origin) });
            if joint.is_humanoid {
                node["extras"] = json!({ "role": joint.name });
            }
            glb.push("nodes", node);
            if let Some(parent) = joint.parent {
                append(&mut glb.document["nodes"][parent]["children"], json!(index));
            }
        }
        glb
    }

    /// Appends to one of the document's top-level arrays, and returns the index.
    pub fn push(&mut self, array: &str, item: Value) -> usize {
        append(&mut self.document[array], item)
    }

    /// An accessor of floats, `width` to an element, with its bounds.
    pub fn floats(&mut self, values: &[f32], width: usize) -> usize {
        self.floats_for(values, width, None)
    }

    /// Adds the model to the scene, bound to the skeleton that the file was started with.
    pub fn add_model(&mut self, model: &Model, skeleton: &Skeleton) {
        let attributes = self.attributes(model);
        let targets: Vec<Value> = model.morphs.iter().map(|morph| self.target(morph)).collect();
        let mut mesh = json!({ "name": model.name });
        for section in &model.sections {
            let mut primitive = json!({
                "attributes": attributes,
                "indices": self.indices(&section.triangles),
                "material": self.material(section),
            });
            if !targets.is_empty() {
                primitive["targets"] = json!(targets);
            }
            append(&mut mesh["primitives"], primitive);
        }
        for morph in &model.morphs {
            append(&mut mesh["extras"]["targetNames"], json!(morph.name));
        }
        if self.document.get("skins").is_none() {
            self.add_skin(skeleton);
        }
        let mesh = self.push("meshes", mesh);
        let node = self.push("nodes", json!({ "name": model.name, "mesh": mesh, "skin": 0 }));
        append(&mut self.document["scenes"][0]["nodes"], json!(node));
    }

    /// Makes the materials of this name give off white light.
    pub fn light_up(&mut self, material: &str, brightness: f64) {
        let materials = self.document["materials"].as_array_mut().into_iter().flatten();
        for material in materials.filter(|other| other["name"] == material) {
            material["emissiveFactor"] = json!([brightness, brightness, brightness]);
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        pad(&mut self.buffer, 0);
        self.document["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        // Sorted, so that the bytes do not depend on whether serde_json keeps the order of keys.
        self.document.sort_all_objects();
        let mut text = self.document.to_string().into_bytes();
        pad(&mut text, b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let total = 28 + text.len() + self.buffer.len();
        let header = [*b"glTF", word(2), word(total), word(text.len()), *b"JSON"].concat();
        [&header, &text, &word(self.buffer.len())[..], b"BIN\0", &self.buffer].concat()
    }

    fn attributes(&mut self, model: &Model) -> Value {
        let flat = |vectors: &[Vec3]| vectors.iter().flat_map(Vec3::to_array).collect::<Vec<_>>();
        let color = |tint: &Vec3| tint.extend(1.0).to_array().map(|channel| (channel * 255.0).round() as u8);
        let (joints, weights): (Vec<_>, Vec<_>) =
            model.weights.iter().map(|weights| weights.packed()).unzip();
        let positions = self.floats_for(&flat(&model.positions), 3, Some(VERTICES));
        let normals = self.has_normals.then(|| self.floats_for(&flat(&model.normals()), 3, Some(VERTICES)));
        let mut attributes = json!({
            "POSITION": positions,
            "COLOR_0": self.bytes(&model.tints.iter().map(color).collect::<Vec<_>>(), true),
            "JOINTS_0": self.bytes(&joints, false),
            "WEIGHTS_0": self.bytes(&weights, true),
        });
        if let Some(normals) = normals {
            attributes["NORMAL"] = json!(normals);
        }
        attributes
    }

    /// Sparse, and in 16 bits, which resolve 0.03 mm.
    fn target(&mut self, morph: &Morph) -> Value {
        let (mut indices, mut values) = (Vec::new(), Vec::new());
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        for (vertex, shift) in morph.shifts.iter().enumerate().filter(|(_, s)| s.length() > LEAST_SHIFT_M) {
            let steps = (shift * f32::from(i16::MAX)).map(f32::round);
            (low, high) = (low.min(steps), high.max(steps));
            indices.extend((vertex as u16).to_le_bytes());
            values.extend(steps.to_array().into_iter().flat_map(|step| (step as i16).to_le_bytes()));
        }
        if indices.len() / 2 < morph.shifts.len() {
            (low, high) = (low.min(Vec3::ZERO), high.max(Vec3::ZERO));
        }
        let sparse = json!({
            "count": indices.len() / 2,
            "indices": { "bufferView": self.view(&indices, None), "componentType": UNSIGNED_SHORT },
            "values": { "bufferView": self.view(&values, None) },
        });
        for list in ["extensionsUsed", "extensionsRequired"] {
            self.document[list] = json!(["KHR_mesh_quantization"]);
        }
        let accessor = json!({
            "componentType": SHORT, "normalized": true, "type": "VEC3", "count": morph.shifts.len(),
            "min": low.to_array().map(|step| step as i16), "max": high.to_array().map(|step| step as i16),
            "sparse": sparse,
        });
        json!({ "POSITION": self.push("accessors", accessor) })
    }

    fn material(&mut self, section: &Section) -> usize {
        let [red, green, blue] = rounded(linear(section.color));
        let surface = json!({
            "baseColorFactor": [red, green, blue, 1.0],
            "metallicFactor": 0.0,
            "roughnessFactor": rounded(Vec3::splat(section.roughness))[0],
        });
        self.push("materials", json!({ "name": section.material, "pbrMetallicRoughness": surface }))
    }

    fn add_skin(&mut self, skeleton: &Skeleton) {
        let binds =
            skeleton.joints.iter().flat_map(|joint| Mat4::from_translation(-joint.at).to_cols_array());
        let binds = self.floats(&binds.collect::<Vec<_>>(), 16);
        let joints: Vec<usize> = (0..skeleton.joints.len()).collect();
        self.push("skins", json!({ "joints": joints, "inverseBindMatrices": binds, "skeleton": 0 }));
    }

    fn indices(&mut self, triangles: &[[u32; 3]]) -> usize {
        let short = |&vertex: &u32| u16::try_from(vertex).expect("a model has under 65,536 vertices");
        let bytes: Vec<u8> = triangles.as_flattened().iter().map(short).flat_map(u16::to_le_bytes).collect();
        let (view, count) = (self.view(&bytes, Some(INDICES)), 3 * triangles.len());
        let accessor =
            json!({ "bufferView": view, "componentType": UNSIGNED_SHORT, "type": "SCALAR", "count": count });
        self.push("accessors", accessor)
    }

    fn bytes(&mut self, values: &[[u8; 4]], normalized: bool) -> usize {
        let accessor = json!({
            "bufferView": self.view(values.as_flattened(), Some(VERTICES)),
            "componentType": UNSIGNED_BYTE, "normalized": normalized, "type": "VEC4", "count": values.len(),
        });
        self.push("accessors", accessor)
    }

    fn floats_for(&mut self, values: &[f32], width: usize, target: Option<u32>) -> usize {
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let bound = |pick: fn(f32, f32) -> f32| -> Vec<f32> {
            (0..width)
                .filter_map(|column| values[column..].iter().step_by(width).copied().reduce(pick))
                .collect()
        };
        let kind = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        let accessor = json!({
            "bufferView": self.view(&bytes, target),
            "componentType": FLOAT, "type": kind, "count": values.len() / width,
            "min": bound(f32::min), "max": bound(f32::max),
        });
        self.push("accessors", accessor)
    }

    /// Appends bytes to the buffer, and returns their buffer view.
    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        pad(&mut self.buffer, 0);
        let mut view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = json!(target);
        }
        self.buffer.extend(bytes);
        self.push("bufferViews", view)
    }
}

/// To six decimals, which keeps the JSON short.
fn rounded(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(|value| (f64::from(value) * 1e6).round() / 1e6 + 0.0)
}

/// Appends to an array, which is created if it is missing, and returns the index.
fn append(array: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = array.take() { items } else { Vec::new() };
    items.push(item);
    let index = items.len() - 1;
    *array = Value::Array(items);
    index
}

fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}
