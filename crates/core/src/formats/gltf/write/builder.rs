//! A GLB in the making: its JSON, and the binary data that the JSON points into.

use std::sync::Arc;

use serde_json::{Value, json};

use super::super::container;
use crate::body::Texture;
use crate::{Error, Result};

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// What data is for, which a buffer view passes on to the graphics driver.
#[derive(Clone, Copy)]
pub enum Usage {
    Vertices,
    Indices,
    Other,
}

pub struct Builder {
    json: Value,
    binary: Vec<u8>,
    /// The images met so far, each with its index unless it is damaged.
    pub images: Vec<(Arc<Texture>, Option<usize>)>,
}

impl Builder {
    pub fn new(credit: Option<&str>) -> Self {
        let generator = format!("{}{}", crate::formats::gltf::GENERATOR, env!("CARGO_PKG_VERSION"));
        let mut asset = json!({ "version": "2.0", "generator": generator });
        if let Some(credit) = credit {
            asset["copyright"] = json!(credit);
        }
        Self { json: json!({ "asset": asset }), binary: Vec::new(), images: Vec::new() }
    }

    /// Names another generator than Akimbo, for a scene that is only converted and may be of any size.
    #[cfg(feature = "fbx")]
    pub fn made_by(mut self, generator: &str) -> Self {
        self.json["asset"]["generator"] = json!(generator);
        self
    }

    /// Adds to a list such as `nodes`, and returns the new item's index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        if let Value::Array(items) = &mut self.json[list] {
            items.push(item);
            return items.len() - 1;
        }
        self.json[list] = json!([item]);
        0
    }

    /// Like `push`, unless the list has an equal item already.
    pub fn push_once(&mut self, list: &str, item: Value) -> usize {
        let known =
            self.json.get(list).and_then(|items| items.as_array()?.iter().position(|other| *other == item));
        known.unwrap_or_else(|| self.push(list, item))
    }

    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>, usage: Usage) -> usize {
        let start = self.binary.len();
        self.binary.extend(bytes);
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start });
        match usage {
            Usage::Vertices => view["target"] = json!(34962),
            Usage::Indices => view["target"] = json!(34963),
            Usage::Other => {}
        }
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn floats<const N: usize>(&mut self, rows: &[[f32; N]], usage: Usage) -> Result<usize> {
        let accessor = self.float_accessor(rows, usage)?;
        Ok(self.push("accessors", accessor))
    }

    /// With the least and greatest of each column, which glTF asks of positions and key times.
    pub fn bounded_floats<const N: usize>(&mut self, rows: &[[f32; N]], usage: Usage) -> Result<usize> {
        let mut accessor = self.float_accessor(rows, usage)?;
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            accessor[key] =
                (0..N).filter_map(|column| rows.iter().map(|row| row[column]).reduce(pick)).collect();
        }
        Ok(self.push("accessors", accessor))
    }

    pub fn joints(&mut self, rows: &[[u16; 4]]) -> usize {
        let view = self.view(rows.iter().flatten().flat_map(|joint| joint.to_le_bytes()), Usage::Vertices);
        self.push("accessors", accessor(view, UNSIGNED_SHORT, 4, rows.len()))
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        // The greatest value of a type is kept for restarting strips.
        let short = indices.iter().all(|&index| index < u32::from(u16::MAX));
        let (component, bytes) = if short { (UNSIGNED_SHORT, 2) } else { (UNSIGNED_INT, 4) };
        let data = indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(bytes));
        let view = self.view(data, Usage::Indices);
        self.push("accessors", accessor(view, component, 1, indices.len()))
    }

    pub fn finish(mut self, roots: &[usize], extras: Option<Value>) -> Result<Vec<u8>> {
        let mut scene = json!({ "nodes": roots });
        if let Some(extras) = extras {
            scene["extras"] = extras;
        }
        self.json["scene"] = json!(self.push("scenes", scene));
        self.push("buffers", json!({ "byteLength": self.binary.len() }));
        container::join(self.json.to_string().as_bytes(), &self.binary)
    }

    fn float_accessor<const N: usize>(&mut self, rows: &[[f32; N]], usage: Usage) -> Result<Value> {
        if !rows.iter().flatten().all(|value| value.is_finite()) {
            let remedy = "check the character and the clip for scales of 0 and for huge numbers";
            return Err(Error::new("the result holds a NaN or an infinity", remedy));
        }
        let view = self.view(rows.iter().flatten().flat_map(|value| value.to_le_bytes()), usage);
        Ok(accessor(view, FLOAT, N, rows.len()))
    }
}

fn accessor(view: usize, component: u32, width: usize, count: usize) -> Value {
    let shape = match width {
        1 => "SCALAR".to_owned(),
        16 => "MAT4".to_owned(),
        _ => format!("VEC{width}"),
    };
    json!({ "bufferView": view, "componentType": component, "type": shape, "count": count })
}
