//! A baked file in the making: JSON, and the data that it names. Only what it still names at the end is stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use gltf::json::accessor::ComponentType;
use serde_json::{Value, json};

use super::builder::{self, Builder, Usage};
use super::{Baked, takes};
use crate::Result;
use crate::body::Origin;
use crate::body::origin::{Contents, Image, Rows};
use crate::formats::gltf::references::{self as refs, field, index, list, push, push_once, take};

pub(super) struct Draft<'a> {
    pub json: Value,
    /// The character's.
    pub origin: &'a Origin,
    pub contents: &'a Contents,
    pub has_meshes: bool,
    /// By the indices that `json` gives.
    accessors: BTreeMap<usize, Arc<Rows>>,
    images: Vec<Arc<Image>>,
    warnings: Vec<String>,
}

impl<'a> Draft<'a> {
    /// A copy of the character's file, or only of its nodes.
    pub fn new(origin: &'a Origin, has_meshes: bool) -> Result<Self> {
        let contents = origin.contents()?;
        let (accessors, images) = (contents.accessors.clone(), Vec::new());
        let mut draft =
            Self { json: json!({}), origin, contents, has_meshes, accessors, images, warnings: Vec::new() };
        for (key, value) in contents.json.as_object().into_iter().flatten() {
            if has_meshes || ["asset", "extras", "nodes", "scene", "scenes"].contains(&key.as_str()) {
                draft.json[key] = value.clone();
            }
        }
        if has_meshes {
            draft.images.clone_from(&contents.images);
            contents.warnings.iter().for_each(|warning| draft.warn(origin, warning));
        } else {
            let needs_more = ["mesh", "skin", "weights", "camera"];
            refs::visit(&mut draft.json, "nodes/*/*", &mut |key, _| !needs_more.contains(&key));
            refs::visit(&mut draft.json, "scenes/*/extras/akimbo_slots", &mut |_, _| false);
            refs::visit_extensions(&mut draft.json, &mut |_, _| false);
        }
        Ok(draft)
    }

    /// Whether an extension may name nodes, meshes or morph targets by their indices, so that none can be taken out.
    pub fn is_pinned(&self) -> bool {
        let harmless = ["KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_"];
        let own =
            self.json["extensions"].as_object().into_iter().flat_map(|all| all.keys().map(String::as_str));
        let mut used = list(&self.json["extensionsUsed"]).iter().filter_map(Value::as_str).chain(own);
        used.any(|name| !refs::is_storage(name) && !harmless.iter().any(|start| name.starts_with(start)))
    }

    /// Of something that the file of `origin` held. A file without meshes was asked to hold little.
    pub fn warn(&mut self, origin: &Origin, what: impl std::fmt::Display) {
        let warning = format!("in a bake of {}, {what}", origin.name);
        if self.has_meshes && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// An item of one of the file's lists, which has it.
    pub fn item(&mut self, list: &str, number: usize) -> &mut Value {
        &mut self.json[list][number]
    }

    /// The one that the file opens on.
    pub fn scene(&mut self) -> &mut Value {
        let number = index(&self.json["scene"]).unwrap_or(0);
        self.item("scenes", number)
    }

    /// The index of a new accessor.
    pub fn rows(&mut self, rows: impl Into<Arc<Rows>>) -> Value {
        let number = self.accessors.last_key_value().map_or(0, |(last, _)| last + 1);
        self.accessors.insert(number, rows.into());
        json!(number)
    }

    pub fn floats<const N: usize>(&mut self, rows: impl IntoIterator<Item = [f32; N]>) -> Value {
        self.rows(Rows::new(N, ComponentType::F32, rows.into_iter().flatten().collect()))
    }

    pub fn indices(&mut self, triangles: &[[u32; 3]]) -> Value {
        // The greatest value of a type is kept for restarting strips.
        let is_short = triangles.as_flattened().iter().all(|&vertex| vertex < u16::MAX.into());
        let component = if is_short { ComponentType::U16 } else { ComponentType::U32 };
        self.rows(Rows::new(
            1,
            component,
            triangles.as_flattened().iter().map(|&vertex| vertex as f32).collect(),
        ))
    }

    /// Each is stored once. `entry` is its JSON, but for where its data is.
    pub fn image(&mut self, entry: Value, image: Arc<Image>) -> usize {
        self.images.iter().position(|known| *known == image).unwrap_or_else(|| {
            self.images.push(image);
            push(&mut self.json, "images", entry)
        })
    }

    /// `glb` holds the channels that were keyed for each animation.
    pub fn finish(mut self, mut glb: Builder) -> Result<Baked> {
        self.store(&mut glb)?;
        let (mut stored, binary) = glb.into_parts()?;
        for key in ["accessors", "bufferViews", "buffers"] {
            self.json[key] = take(&mut stored, key);
        }
        let mut own = list(&take(&mut self.json, "animations")).to_vec().into_iter();
        self.json["animations"] = take(&mut stored, "animations");
        refs::visit(&mut self.json, "animations/*", &mut |_, keyed| {
            takes::merge(keyed, own.next().unwrap_or_default());
            true
        });
        self.declare_extensions();
        // glTF has no empty lists.
        refs::visit(&mut self.json, "*", &mut |key, value| {
            key == "extras" || !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty())
        });
        Ok(Baked { bytes: builder::join(self.json, binary)?, warnings: self.warnings })
    }

    /// Puts the data in the binary chunk, and gives the JSON the indices that it has there.
    fn store(&mut self, glb: &mut Builder) -> Result<()> {
        let (mut stored, mut fault) = (BTreeMap::new(), Ok(()));
        refs::visit_accessors(&mut self.json, &mut |key, usage, value| {
            let Some(rows) = index(value).and_then(|number| self.accessors.get(&number)) else {
                return false;
            };
            let usage = if key == "POSITION" { Usage::Positions } else { usage };
            let added =
                stored.entry((Arc::as_ptr(rows), usage as u8)).or_insert_with(|| glb.stored(rows, usage));
            match added {
                Ok(accessor) => *value = json!(accessor),
                Err(error) => fault = Err(error.clone().at(format!("`{key}`"))),
            }
            true
        });
        let mut views = BTreeMap::new();
        refs::visit_views(&mut self.json, &mut |_, value| {
            if let Some((number, bytes)) =
                index(value).and_then(|view| self.contents.views.get_key_value(&view))
            {
                *value = json!(*views.entry(number).or_insert_with(|| glb.view(bytes, None)));
            }
            true
        });
        for (number, image) in self.images.iter().enumerate() {
            let entry = &mut self.json["images"][number];
            *field(entry, "mimeType") = json!(image.media_type);
            *field(entry, "bufferView") = json!(glb.view(&image.bytes, None));
        }
        fault
    }

    fn declare_extensions(&mut self) {
        let mut found: Vec<Value> = Vec::new();
        refs::visit_extensions(&mut self.json, &mut |name, _| {
            if found.iter().all(|known| known != name) {
                found.push(json!(name));
            }
            true
        });
        for path in ["extensionsUsed/*", "extensionsRequired/*"] {
            refs::visit(&mut self.json, path, &mut |_, name| {
                found.contains(name)
                    || name
                        .as_str()
                        .is_some_and(|name| !refs::is_storage(name) && name != "KHR_animation_pointer")
            });
        }
        for name in found {
            push_once(&mut self.json, "extensionsUsed", name);
        }
    }
}
