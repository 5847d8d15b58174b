//! A file's JSON, in the `gltf` crate's types.
//!
//! The crate's validation is not used. It panics on some wrong indices, and refuses good files: those with meshopt or
//! quantization (`Black_M_1_Casual.glb`), and accessors of zeros (the built-in clips). So every index goes through
//! [`item`], when it is followed.

use gltf::json::animation::Channel;
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Extras, Root};
use serde_json::{Value, json};

use crate::{Error, Result};

/// Stands for a channel's node where there is none, which the crate has no way to say.
const NO_NODE: u32 = u32::MAX;
const EXPORT_AGAIN: &str = "export it again as glTF 2.0";

/// The caller has held `text` to the limits.
pub(super) fn parse(text: &str) -> Result<Root> {
    let json = Root::from_str(text).or_else(|strict| parse_leniently(text, strict))?;
    match json.asset.version.as_str() {
        "" => Err(not_gltf("this JSON is not glTF: it has no `asset.version`".to_owned())),
        version if !version.starts_with("2.") => {
            Err(Error::unsupported(format!("this is glTF {version}"), EXPORT_AGAIN))
        }
        _ => Ok(json),
    }
}

/// The crate needs fields that glTF does not: a channel's node, which Khronos's `Animation_NodeMisc_08.gltf` leaves
/// out, and an empty scene's nodes. Nor should a file fail for a part that nothing here reads, such as a camera.
fn parse_leniently(text: &str, strict: serde_json::Error) -> Result<Root> {
    let invalid = |cause: String| not_gltf(format!("this is not valid glTF: {cause}"));
    let mut json: Value = text.parse().map_err(|error| invalid(format!("{error}")).with_source(error))?;
    let defaults = json!({
        "asset": { "version": "" },
        "scenes": [{ "nodes": [] }],
        "animations": [{ "channels": [{ "target": { "node": NO_NODE } }], "samplers": [] }],
        "meshes": [{ "primitives": [{ "attributes": {} }] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 0, "target": null }],
        "nodes": [{ "camera": null }],
        "skins": [{ "skeleton": null }],
        "cameras": null,
    });
    conform(&mut json, &defaults);
    // By way of text, or a number too large for an `f32` would become an infinity.
    if let Ok(root) = Root::from_str(&json.to_string()) {
        return Ok(root);
    }
    // A character can be drawn without these, so they go if they are what is wrong.
    let spared = json!({
        "materials": [{ "normalTexture": null, "occlusionTexture": null }],
        "textures": [{ "sampler": null }],
        "samplers": null,
    });
    conform(&mut json, &spared);
    Root::from_str(&json.to_string()).map_err(|lenient| {
        // Only the first attempt's line is the file's, and it may have stopped at a fault that is now forgiven.
        match unplaced(&lenient) == unplaced(&strict) {
            true => invalid(strict.to_string()).with_source(strict),
            false => invalid(unplaced(&lenient)).with_source(lenient),
        }
    })
}

fn unplaced(error: &serde_json::Error) -> String {
    error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "")
}

/// Adds the fields of `defaults` that are missing, and removes those that are null there. A list of one default
/// stands for each item.
fn conform(json: &mut Value, defaults: &Value) {
    match (json, defaults) {
        (Value::Array(items), _) => items.iter_mut().for_each(|item| conform(item, &defaults[0])),
        (Value::Object(fields), Value::Object(defaults)) => {
            for (key, default) in defaults {
                match default {
                    Value::Null => drop(fields.remove(key)),
                    Value::Array(_) => conform(fields.entry(key).or_insert(json!([])), default),
                    _ => conform(fields.entry(key).or_insert_with(|| default.clone()), default),
                }
            }
        }
        _ => {}
    }
}

fn not_gltf(cause: String) -> Error {
    Error::new(cause, EXPORT_AGAIN)
}

/// Something that the specification forbids.
pub(super) fn damaged(cause: impl Into<String>) -> Error {
    Error::new(cause, "export the file again; the Khronos glTF validator lists all that is wrong with it")
}

/// Follows an index into a list of `kind`, such as "node".
pub(super) fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| damaged(format!("there is no {kind} {index}; the file has {}", list.len())))
}

/// The value of a `field` that has only a few to choose from.
pub(super) fn valid<T>(value: Checked<T>, field: &str) -> Result<T> {
    let Checked::Valid(value) = value else {
        return Err(damaged(format!("its `{field}` is none that glTF has")));
    };
    Ok(value)
}

/// A count, length or offset, which is 0 if it is left out.
pub(super) fn size(stated: impl Into<Option<USize64>>) -> usize {
    usize::try_from(stated.into().unwrap_or_default().0).unwrap_or(usize::MAX)
}

/// Null if there are none. The crate keeps them as text, which each call parses anew.
pub(super) fn parse_extras(extras: &Extras) -> Value {
    extras.as_ref().and_then(|text| serde_json::from_str(text.get()).ok()).unwrap_or_default()
}

/// One of the whole file's extensions, or null.
pub(super) fn extension<'a>(json: &'a Root, name: &str) -> &'a Value {
    json.extensions.as_ref().and_then(|all| all.others.get(name)).unwrap_or(&Value::Null)
}

/// An index that an extension holds.
pub(super) fn index_in(value: &Value) -> Option<usize> {
    usize::try_from(value.as_u64()?).ok()
}

pub(super) fn node_name(json: &Root, node: usize) -> String {
    let name = json.nodes.get(node).and_then(|node| node.name.clone());
    name.filter(|name| !name.is_empty()).unwrap_or_else(|| format!("node {node}"))
}

pub(super) fn animated_node(channel: &Channel) -> Option<usize> {
    Some(channel.target.node.value()).filter(|&node| node != NO_NODE as usize)
}
