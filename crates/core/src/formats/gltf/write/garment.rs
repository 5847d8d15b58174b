//! What comes over from a garment's own file into the character's.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::draft::Draft;
use super::material;
use super::mesh::SourceMesh;
use crate::body::origin::Contents;
use crate::formats::gltf::references::{self as refs, field, index, list, push_once};

impl SourceMesh<'_> {
    /// One mesh of all that a garment's file has. It and its node get the `extras` of those.
    pub fn imported(&self, draft: &mut Draft, node: usize, primitives: Vec<Option<Value>>) -> Value {
        let file = &self.contents.json;
        let primitives: Vec<Value> = primitives.into_iter().flatten().collect();
        let mut mesh = json!({ "name": self.shaped.mesh.name, "primitives": primitives });
        let mut primitives = 0;
        for source in self.notes.nodes.iter().map(|&source| &file["nodes"][source]) {
            let own = &file["meshes"][index(&source["mesh"]).unwrap_or(0)];
            primitives += list(&own["primitives"]).len();
            for (from, to) in [(source, draft.item("nodes", node)), (own, &mut mesh)] {
                for (key, value) in from["extras"].as_object().into_iter().flatten() {
                    *field(field(to, "extras"), key) = value.clone();
                }
            }
        }
        for path in ["extras/targetNames", "primitives/*/extras/targetNames"] {
            refs::visit(&mut mesh, path, &mut |_, _| false);
        }
        refs::visit(&mut mesh, "primitives/*/extensions", &mut |_, _| false);
        for name in list(&file["extensionsRequired"])
            .iter()
            .filter(|name| name.as_str().is_some_and(|name| name.contains("_texture_")))
        {
            push_once(&mut draft.json, "extensionsRequired", name.clone());
            push_once(&mut draft.json, "extensionsUsed", name.clone());
        }
        if let Some(credit) = file["asset"]["copyright"].as_str() {
            let all = field(field(&mut draft.json, "asset"), "copyright");
            let known = all.as_str().unwrap_or_default();
            if !known.contains(credit) {
                *all =
                    json!(format!("{known}; {}: {credit}", self.shaped.mesh.name).trim_start_matches("; "));
            }
        }
        let parts = [
            ("points and lines", primitives > self.layout.surfaces.len()),
            ("takes", !self.contents.takes.is_empty()),
            ("cameras", file.get("cameras").is_some()),
            ("extensions of the whole file", file.get("extensions").is_some()),
        ];
        for (part, _) in parts.into_iter().filter(|&(_, is_there)| is_there) {
            draft.warn(self.origin, format!("the garment's {part} are left out"));
        }
        self.contents.warnings.iter().for_each(|warning| draft.warn(self.origin, warning));
        mesh
    }
}

/// Brings over materials, with their textures, samplers and images.
pub(super) struct Import<'a> {
    contents: &'a Contents,
    /// The index that each material has been given.
    materials: BTreeMap<usize, usize>,
}

impl<'a> Import<'a> {
    pub fn new(contents: &'a Contents) -> Self {
        Self { contents, materials: BTreeMap::new() }
    }

    /// That of a primitive, which is told its new index.
    pub fn material(&mut self, draft: &mut Draft, primitive: &mut Value) {
        let contents = self.contents;
        refs::visit(primitive, "material", &mut |_, value| {
            let Some(number) = index(value) else { return false };
            *value = json!(*self.materials.entry(number).or_insert_with(|| {
                let mut entry = contents.json["materials"][number].clone();
                refs::visit_textures(&mut entry, &mut |_, used| {
                    texture(draft, contents, &used["index"])
                        .map(|new| *field(used, "index") = json!(new))
                        .is_some()
                });
                material::add(draft, entry)
            }));
            true
        });
    }
}

fn texture(draft: &mut Draft, contents: &Contents, number: &Value) -> Option<usize> {
    let file = &contents.json;
    let mut entry = file["textures"].get(index(number)?)?.clone();
    refs::visit(&mut entry, "sampler", &mut |_, value| {
        let sampler = index(value).and_then(|sampler| file["samplers"].get(sampler));
        sampler
            .map(|sampler| *value = json!(push_once(&mut draft.json, "samplers", sampler.clone())))
            .is_some()
    });
    refs::visit_images(&mut entry, &mut |_, value| {
        let Some(number) = index(value).filter(|&number| number < contents.images.len()) else {
            return false;
        };
        *value = json!(draft.image(file["images"][number].clone(), Arc::clone(&contents.images[number])));
        true
    });
    Some(push_once(&mut draft.json, "textures", entry))
}
