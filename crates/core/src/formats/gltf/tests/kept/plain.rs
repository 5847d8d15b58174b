//! Reads a glTF file with none of Akimbo's own code, and tells what another lacks of it.

use std::path::{Path, PathBuf};

use base64::Engine;
use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn index(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

#[derive(Clone)]
pub struct Plain {
    pub json: Value,
    buffers: Vec<Vec<u8>>,
    folder: PathBuf,
}

impl Plain {
    pub fn open(path: &Path) -> Self {
        Self::new(&std::fs::read(path).unwrap(), path.parent().unwrap())
    }

    pub fn new(bytes: &[u8], folder: &Path) -> Self {
        let (text, binary) = match bytes.starts_with(b"glTF") {
            true => bytes[20..].split_at(u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize),
            false => (bytes, &[][..]),
        };
        let mut file =
            Self { json: serde_json::from_slice(text).unwrap(), buffers: Vec::new(), folder: folder.into() };
        let buffer = |buffer: &Value| {
            file.named(buffer).unwrap_or_else(|| binary.get(8..).unwrap_or_default().to_vec())
        };
        file.buffers = list(&file.json["buffers"]).iter().map(buffer).collect();
        file
    }

    /// As a `.gltf` that holds its buffers, with its JSON as it now is.
    pub fn save(&self, path: &Path) {
        let mut json = self.json.clone();
        for (number, bytes) in self.buffers.iter().enumerate() {
            let uri = format!("data:;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes));
            json["buffers"][number]["uri"] = json!(uri);
        }
        std::fs::write(path, json.to_string()).unwrap();
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        if self.json[list].is_null() {
            self.json[list] = json!([]);
        }
        let items = self.json[list].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn add_view(&mut self, bytes: &[u8]) -> usize {
        self.buffers.push(bytes.to_vec());
        let buffer = self.push("buffers", json!({ "byteLength": bytes.len() }));
        self.push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }))
    }

    pub fn add_floats(&mut self, kind: &str, count: usize, numbers: &[f32]) -> usize {
        let view = self.add_view(bytemuck::cast_slice(numbers));
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": 5126, "type": kind, "count": count }),
        )
    }

    fn named(&self, holder: &Value) -> Option<Vec<u8>> {
        let uri = holder["uri"].as_str()?;
        Some(match uri.split_once(";base64,") {
            Some((_, data)) => base64::engine::general_purpose::STANDARD.decode(data).unwrap(),
            None => std::fs::read(self.folder.join(uri.replace("%20", " "))).unwrap(),
        })
    }

    /// `None` if it is compressed.
    pub fn view(&self, view: &Value) -> Option<&[u8]> {
        let view = Some(&self.json["bufferViews"][view.as_u64()? as usize])
            .filter(|view| view["extensions"].is_null())?;
        Some(
            &self.buffers[index(&view["buffer"])][index(&view["byteOffset"])..][..index(&view["byteLength"])],
        )
    }

    pub fn image(&self, number: usize) -> Vec<u8> {
        let image = &self.json["images"][number];
        self.named(image).unwrap_or_else(|| self.view(&image["bufferView"]).unwrap().to_vec())
    }

    /// What an accessor's rows stand for. `None` if they are compressed.
    pub fn rows(&self, accessor: &Value) -> Option<Vec<Vec<f32>>> {
        let accessor = &self.json["accessors"][accessor.as_u64()? as usize];
        let width = match accessor["type"].as_str().unwrap() {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector[3..].parse().unwrap(),
        };
        let read = |place: &Value, kind: &Value, width: usize, count: usize, is_fraction: bool| {
            let (size, one) =
                [(1, 127.0), (1, 255.0), (2, 32767.0), (2, 65535.0), (0, 0.0), (4, 1.0), (4, 1.0)]
                    [index(kind) - 5120];
            let bytes = &self.view(&place["bufferView"])?[index(&place["byteOffset"])..];
            let stride =
                index(&self.json["bufferViews"][index(&place["bufferView"])]["byteStride"]).max(width * size);
            let number = |at: &[u8]| match index(kind) {
                5120 => f32::from(at[0] as i8),
                5121 => f32::from(at[0]),
                5122 => f32::from(i16::from_le_bytes([at[0], at[1]])),
                5123 => f32::from(u16::from_le_bytes([at[0], at[1]])),
                5125 => u32::from_le_bytes(at[..4].try_into().unwrap()) as f32,
                _ => f32::from_le_bytes(at[..4].try_into().unwrap()),
            } / if is_fraction { one } else { 1.0 };
            let row = |row: usize| (0..width).map(|n| number(&bytes[row * stride + n * size..])).collect();
            Some((0..count).map(row).collect::<Vec<Vec<f32>>>())
        };
        let (kind, count, is_fraction) =
            (&accessor["componentType"], index(&accessor["count"]), accessor["normalized"] == true);
        let Some(sparse) = accessor.get("sparse") else {
            return read(accessor, kind, width, count, is_fraction);
        };
        let mut rows =
            read(accessor, kind, width, count, is_fraction).unwrap_or_else(|| vec![vec![0.0; width]; count]);
        let places =
            read(&sparse["indices"], &sparse["indices"]["componentType"], 1, index(&sparse["count"]), false)?;
        for (place, row) in
            places.iter().zip(read(&sparse["values"], kind, width, places.len(), is_fraction)?)
        {
            rows[place[0] as usize] = row;
        }
        Some(rows)
    }

    pub fn vectors(&self, accessor: &Value) -> Vec<Vec3> {
        self.rows(accessor).unwrap().iter().map(|row| Vec3::from_slice(row)).collect()
    }

    /// Where a node stands in the scene, as it was saved.
    pub fn world(&self, number: usize) -> Mat4 {
        let nodes = list(&self.json["nodes"]);
        let parent = nodes.iter().position(|node| list(&node["children"]).contains(&json!(number)));
        parent.map_or(Mat4::IDENTITY, |parent| self.world(parent)) * local(&nodes[number])
    }

    /// Where the vertices of a node's first primitive stand in the scene, as any viewer shows it at rest.
    pub fn skinned(&self, node: usize) -> Vec<Vec3> {
        let node = &self.json["nodes"][node];
        let (skin, attributes) = (
            &self.json["skins"][index(&node["skin"])],
            &self.json["meshes"][index(&node["mesh"])]["primitives"][0]["attributes"],
        );
        let binds = list(&skin["joints"]).iter().zip(self.rows(&skin["inverseBindMatrices"]).unwrap());
        let palette: Vec<Mat4> =
            binds.map(|(joint, bind)| self.world(index(joint)) * Mat4::from_cols_slice(&bind)).collect();
        let stored = self.vectors(&attributes["POSITION"]);
        let mut placed = vec![Vec3::ZERO; stored.len()];
        let set = |set| {
            self.rows(&attributes[format!("JOINTS_{set}")])
                .zip(self.rows(&attributes[format!("WEIGHTS_{set}")]))
        };
        for (joints, weights) in (0..).map_while(set) {
            for (vertex, at) in placed.iter_mut().enumerate() {
                let shares = joints[vertex].iter().zip(&weights[vertex]);
                *at += shares
                    .map(|(&joint, &weight)| {
                        palette[joint as usize].transform_point3(stored[vertex]) * weight
                    })
                    .sum::<Vec3>();
            }
        }
        placed
    }

    /// The path of each part of this file that `other` lacks, or has otherwise. Where the data is stored does not count.
    pub fn missing_from(&self, other: &Self) -> Vec<String> {
        let mut missing = Vec::new();
        self.compare(other, "", &self.json, &other.json, &mut missing);
        missing
    }

    fn compare(&self, other: &Self, path: &str, was: &Value, is: &Value, missing: &mut Vec<String>) {
        let is_storage = |name: &str| name.ends_with("_compression") || name == "KHR_mesh_quantization";
        let steps: Vec<&str> = path.split('/').skip(1).collect();
        let is_same = match steps[..] {
            ["accessors" | "bufferViews" | "buffers"] | ["images", _, "uri" | "bufferView"] => true,
            [.., "extensions", name] if is_storage(name) => is.is_null(),
            ["extensionsUsed" | "extensionsRequired"] => {
                list(was).iter().all(|name| list(is).contains(name) != is_storage(name.as_str().unwrap()))
            }
            // Weights that did not add up to 1 keep their proportions.
            ["meshes", _, "primitives", _, "attributes", "WEIGHTS_0"]
                if !self.has_same_rows(other, was, is, "") =>
            {
                let mut pairs =
                    self.rows(was).into_iter().flatten().zip(other.rows(is).unwrap_or_default()).peekable();
                pairs.peek().is_some()
                    && pairs.all(|(was, is)| {
                        was.iter().zip(is).all(|(one, is)| (one / was.iter().sum::<f32>() - is).abs() < 1e-6)
                    })
            }
            ["meshes", _, "primitives", _, "attributes", name]
            | ["meshes", _, "primitives", _, "targets", _, name] => self.has_same_rows(other, was, is, name),
            [_, .., name @ ("indices" | "inverseBindMatrices")] => self.has_same_rows(other, was, is, name),
            [.., "bufferView"] => self.view(was) == other.view(is),
            ["nodes", _, "translation" | "rotation" | "scale" | "matrix"] => {
                let [was, is] = [self, other].map(|file| {
                    let node = &file.json["nodes"][steps[1].parse::<usize>().unwrap()];
                    let part = node.get(steps[2]).map_or(json!({}), |part| json!({ steps[2]: part }));
                    local(if steps[2] == "matrix" { node } else { &part })
                });
                was.abs_diff_eq(
                    is,
                    2e-4 * was.to_cols_array().into_iter().fold(1.0, |most, one| one.abs().max(most)),
                )
            }
            // A root may have been put under a new node.
            ["scenes", _, "nodes"] => list(was).iter().all(|root| {
                let below = |top: &Value| list(&other.json["nodes"][index(top)]["children"]).contains(root);
                list(is).iter().any(|top| top == root || below(top))
            }),
            _ => {
                if let ["images", number] = steps[..] {
                    let number = number.parse().unwrap();
                    missing.extend(
                        (is.is_null() || self.image(number) != other.image(number)).then(|| path.to_owned()),
                    );
                }
                match was {
                    Value::Object(fields) => fields.iter().for_each(|(key, was)| {
                        self.compare(other, &format!("{path}/{key}"), was, &is[key], missing)
                    }),
                    Value::Array(items) => items.iter().enumerate().for_each(|(n, was)| {
                        self.compare(other, &format!("{path}/{n}"), was, &is[n], missing)
                    }),
                    _ => missing.extend((was != is).then(|| path.to_owned())),
                }
                true
            }
        };
        missing.extend((!is_same).then(|| path.to_owned()));
    }

    /// Compressed ones are held to their type and their count.
    fn has_same_rows(&self, other: &Self, was: &Value, is: &Value, name: &str) -> bool {
        let Some(rows) = other.rows(is) else { return false };
        let [own, others] =
            [(self, was), (other, is)].map(|(file, accessor)| &file.json["accessors"][index(accessor)]);
        let is_rounded = own["componentType"] != 5126 && ["NORMAL", "TANGENT"].contains(&name);
        let is_near = |(was, is): (&f32, &f32)| (was - is).abs() <= if is_rounded { 0.02 } else { 1e-7 };
        ["type", "count", "name", "extras"].iter().all(|key| own[key] == others[key])
            && self.rows(was).is_none_or(|own| own.iter().flatten().zip(rows.iter().flatten()).all(is_near))
    }
}

fn local(node: &Value) -> Mat4 {
    let part = |key: &str, usual: &[f32]| -> Vec<f32> {
        node.get(key).map_or(usual.to_vec(), |given| serde_json::from_value(given.clone()).unwrap())
    };
    Mat4::from_cols_slice(&part("matrix", &Mat4::IDENTITY.to_cols_array()))
        * Mat4::from_scale_rotation_translation(
            Vec3::from_slice(&part("scale", &[1.0; 3])),
            Quat::from_slice(&part("rotation", &[0.0, 0.0, 0.0, 1.0])).normalize(),
            Vec3::from_slice(&part("translation", &[0.0; 3])),
        )
}
