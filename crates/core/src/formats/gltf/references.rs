//! A file's JSON as plain values, and the places where one part of it names another by its index.
//!
//! The `gltf` crate's types would add defaults to what a file gave, and drop what they do not know. Nothing here
//! trusts a value to have the type that it should.

use serde_json::{Value, json};

use super::Usage;

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn index(value: &Value) -> Option<usize> {
    usize::try_from(value.as_u64()?).ok()
}

/// An object's field, to be written. What is no object becomes one.
pub(super) fn field<'a>(object: &'a mut Value, key: &str) -> &'a mut Value {
    if !object.is_object() {
        *object = json!({});
    }
    &mut object[key]
}

pub(super) fn take(object: &mut Value, key: &str) -> Value {
    object.as_object_mut().and_then(|fields| fields.remove(key)).unwrap_or_default()
}

/// Adds an item to the list that is an object's field, and returns its index.
pub(super) fn push(object: &mut Value, key: &str, item: Value) -> usize {
    match field(object, key) {
        Value::Array(items) => {
            items.push(item);
            items.len() - 1
        }
        other => {
            *other = json!([item]);
            0
        }
    }
}

/// The same, unless the list has an equal item already.
pub(super) fn push_once(object: &mut Value, key: &str, item: Value) -> usize {
    let known = list(&object[key]).iter().position(|other| *other == item);
    known.unwrap_or_else(|| push(object, key, item))
}

/// Each with the fewest digits that tell it from another `f32`.
pub(super) fn numbers(values: &[f32]) -> Value {
    values.iter().map(|value| value.to_string().parse::<f64>().unwrap_or_default()).collect()
}

/// Is given a key and its value, which goes if the answer is `false`.
pub(super) type Keep<'a> = &'a mut dyn FnMut(&str, &mut Value) -> bool;

/// Visits what lies at a `path` such as `nodes/*/mesh`, where `*` is every item or field.
pub(super) fn visit(json: &mut Value, path: &str, keep: Keep) {
    let (step, rest) = path.split_once('/').map_or((path, None), |(step, rest)| (step, Some(rest)));
    let mut descend = |key: &str, value: &mut Value| match rest {
        Some(rest) => {
            visit(value, rest, keep);
            true
        }
        None => keep(key, value),
    };
    match json {
        Value::Array(items) if step == "*" => items.retain_mut(|item| descend("", item)),
        Value::Object(fields) => {
            fields.retain(|key, value| step != "*" && step != key || descend(key, value))
        }
        _ => {}
    }
}

/// Visits every field at any depth, except inside `extras`, which are the user's own.
fn visit_all(json: &mut Value, keep: Keep) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| visit_all(item, keep)),
        Value::Object(fields) => fields.retain(|key, value| {
            if key != "extras" {
                visit_all(value, keep);
            }
            keep(key, value)
        }),
        _ => {}
    }
}

/// Visits each extension, by its name.
pub(super) fn visit_extensions(json: &mut Value, keep: Keep) {
    visit_all(json, &mut |key, value| {
        if key == "extensions" {
            visit(value, "*", keep);
        }
        key != "extensions" || value.as_object().is_none_or(|left| !left.is_empty())
    });
}

/// Visits each use of a texture by a material, in its extensions too.
pub(super) fn visit_textures(material: &mut Value, keep: Keep) {
    visit_all(material, &mut |key, value| {
        !(key.ends_with("Texture") && value.is_object()) || keep(key, value)
    });
}

/// Visits the index of each of a texture's images: one for each format that it comes in.
pub(super) fn visit_images(texture: &mut Value, keep: Keep) {
    ["source", "extensions/*/source"].into_iter().for_each(|path| visit(texture, path, keep));
}

/// Visits the index of each buffer view that an extension names.
pub(super) fn visit_views(json: &mut Value, keep: Keep) {
    visit_all(json, &mut |key, value| key != "bufferView" || keep(key, value));
}

/// Visits the index of each accessor, with what it is used for.
pub(super) fn visit_accessors(json: &mut Value, keep: &mut dyn FnMut(&str, Usage, &mut Value) -> bool) {
    for (path, usage) in [
        ("meshes/*/primitives/*/attributes/*", Usage::Vertices),
        ("meshes/*/primitives/*/targets/*/*", Usage::Vertices),
        ("meshes/*/primitives/*/indices", Usage::Indices),
        ("meshes/*/primitives/*/extensions/*/indices", Usage::Indices),
        ("nodes/*/extensions/*/attributes/*", Usage::Other),
        ("skins/*/inverseBindMatrices", Usage::Other),
        ("animations/*/samplers/*/input", Usage::Times),
        ("animations/*/samplers/*/output", Usage::Other),
    ] {
        visit(json, path, &mut |key, value| keep(key, usage, value));
    }
}

/// Whether an extension only says how data is stored, which a bake does in the plainest way.
pub(super) fn is_storage(extension: &str) -> bool {
    extension.ends_with("_compression") || extension == "KHR_mesh_quantization"
}
