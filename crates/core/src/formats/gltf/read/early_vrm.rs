//! What the first exporters of VRM 0.x wrote against glTF's rules, put as later ones write it.

use serde_json::{Value, json};

/// Bytes of JSON, and far more than any avatar needs. A small file could otherwise ask for any amount.
const MOST_COPIED: usize = 1 << 20;

/// The JSON of such a file, mended. Any other text is given back as it is.
pub(super) fn mended(text: String) -> String {
    let is_suspect = ["\"VRM\"", "\"extra\""].iter().any(|key| text.contains(key));
    let Some(original) = is_suspect.then(|| text.parse::<Value>().ok()).flatten() else { return text };
    let (mut json, mut room) = (original.clone(), MOST_COPIED);
    drop_absent_indices(&mut json);
    for mesh in items(json.get_mut("meshes")) {
        items(mesh.get_mut("primitives")).iter_mut().for_each(move_target_names);
        share_targets(items(mesh.get_mut("primitives")), &mut room);
    }
    if json == original { text } else { json.to_string() }
}

fn items(list: Option<&mut Value>) -> &mut [Value] {
    list.and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
}

/// They write -1 for an index that is not there, as in a morph target's `"TANGENT": -1`. VRM's own data may do so.
fn drop_absent_indices(json: &mut Value) {
    let Some(fields) = json.as_object_mut() else {
        return items(Some(json)).iter_mut().for_each(drop_absent_indices);
    };
    fields.retain(|key, value| {
        // A normal map's scale is the one lone number in glTF that may be negative.
        if ["extensions", "extras", "scale"].contains(&key.as_str()) {
            return true;
        }
        let is_absent = *value == -1 || value["index"] == -1;
        drop_absent_indices(value);
        !is_absent
    });
}

/// They name each morph target in an `extra` object, which stands among its attributes.
fn move_target_names(primitive: &mut Value) {
    let take_name = |target: &mut Value| {
        let extra = target.as_object_mut().and_then(|fields| fields.remove("extra")).unwrap_or_default();
        json!(extra["targetName"].as_str().or(extra["name"].as_str()).filter(|name| !name.is_empty()))
    };
    let names: Vec<Value> = items(primitive.get_mut("targets")).iter_mut().map(take_name).collect();
    let extras = &primitive["extras"];
    let has_room = extras.is_null() || extras.is_object() && extras["targetNames"][0].is_null();
    if has_room && names.iter().any(Value::is_string) {
        primitive["extras"]["targetNames"] = names.into();
    }
}

/// They list a mesh's morph targets on its first primitive only, though the others have the same vertices.
/// `room` is how many more bytes of JSON may be copied.
fn share_targets(primitives: &mut [Value], room: &mut usize) {
    let Some((first, others)) = primitives.split_first_mut() else { return };
    let (positions, targets) = (&first["attributes"]["POSITION"], &first["targets"]);
    if !positions.is_u64() || targets[0].is_null() {
        return;
    }
    let lacks =
        |other: &&mut Value| other["attributes"]["POSITION"] == *positions && other["targets"][0].is_null();
    let bytes = targets.to_string().len();
    for other in others.iter_mut().filter(lacks).take(*room / bytes) {
        other["targets"] = targets.clone();
        *room -= bytes;
    }
}
