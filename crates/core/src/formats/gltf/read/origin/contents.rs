//! Unpacks all that a file holds. A part that cannot be read costs a warning, not the bake.

use std::sync::Arc;

use glam::Vec3;
use gltf::json::Index;
use gltf::json::accessor::{ComponentType, Type};
use serde_json::{Value, json};

use super::layout::{self, Outline};
use super::{images, weights};
use crate::body::origin::{Contents, Rows, Take};
use crate::formats::gltf::read::Document;
use crate::formats::gltf::read::json::{damaged, item, parse_extras, valid};
use crate::formats::gltf::read::skeleton::Placement;
use crate::formats::gltf::references::{self as refs, index, list, take};
use crate::{Error, Result};

pub(super) fn read(
    document: &Document,
    placements: &[Placement],
    meshes: &[Vec<Outline>],
) -> Result<Contents> {
    let mut json: Value = document.text.parse().map_err(|error| damaged(format!("{error}")))?;
    // The crate takes a list for an object, and then the two would not agree on what the file holds.
    let mut is_plain = json.is_object();
    for path in ["nodes/*", "meshes/*", "meshes/*/primitives/*", "skins/*", "scenes/*", "images/*"] {
        refs::visit(&mut json, path, &mut |_, item| {
            is_plain &= item.is_object();
            true
        });
    }
    if !is_plain {
        return Err(damaged("its JSON has a list where glTF has an object"));
    }
    let layouts = meshes.iter().map(|outlines| layout::read(document, placements, outlines));
    let mut contents = Contents {
        is_converted: document.json.asset.generator.as_deref() == Some("ufbx"),
        layouts: layouts.collect::<Result<_>>()?,
        ..Contents::default()
    };
    for storage in ["accessors", "bufferViews", "buffers"] {
        take(&mut json, storage);
    }
    refs::visit(&mut json, "animations/*", &mut |_, animation| {
        keep_unplayed(animation);
        true
    });
    follow_unpacked(document, &mut json);
    refs::visit_extensions(&mut json, &mut |name, _| !refs::is_storage(name));
    images::read(document, &mut json, &mut contents);
    read_data(document, &mut json, &mut contents);
    weights::balance(&json, &mut contents.accessors);
    let animations = take(&mut json, "animations");
    let takes = document.takes().iter().cloned().zip(list(&animations)).zip(&document.json.animations);
    let describe = |((name, json), whole): ((String, &Value), &gltf::json::Animation)| {
        let ends = whole.samplers.iter().filter_map(|one| document.rows::<1>(one.input).ok()?.pop());
        let duration = json.get("channels").map(|_| ends.fold(0.0, |end, [time]| time.max(end)));
        Take { name, json: json.clone(), duration }
    };
    Ok(Contents { takes: takes.map(describe).collect(), json, ..contents })
}

/// Takes away the channels of nodes and morph targets, which a bake keys anew.
fn keep_unplayed(animation: &mut Value) {
    let (channels, samplers) = (take(animation, "channels"), take(animation, "samplers"));
    let played = ["translation", "rotation", "scale", "weights"];
    for channel in
        list(&channels).iter().filter(|one| played.iter().all(|path| one["target"]["path"] != *path))
    {
        let Some(sampler) = index(&channel["sampler"]).and_then(|sampler| samplers.get(sampler)) else {
            continue;
        };
        let mut channel = channel.clone();
        channel["sampler"] = json!(refs::push(animation, "samplers", sampler.clone()));
        refs::push(animation, "channels", channel);
    }
}

fn read_data(document: &Document, json: &mut Value, contents: &mut Contents) {
    let Contents { accessors, views, warnings, .. } = contents;
    let mut lost = |what: String, error: Error| {
        warnings.push(format!("{what} is left out, as it cannot be read: {}", error.cause()));
        false
    };
    refs::visit_accessors(json, &mut |key, _, value| {
        // Early VRM files have -1 for an attribute that is absent, and an object for a target's name.
        let Some(accessor) = index(value) else { return false };
        accessors.contains_key(&accessor)
            || match rows(document, accessor, key) {
                Ok(rows) => accessors.insert(accessor, Arc::new(rows)).is_none(),
                Err(error) => lost(format!("`{key}`"), error),
            }
    });
    refs::visit_views(json, &mut |_, value| {
        let Some(view) = index(value).filter(|view| !views.contains_key(view)) else { return true };
        let read = document.view(view).and_then(|(bytes, _)| document.charge(bytes.len()).map(|()| bytes));
        match read {
            Ok(bytes) => views.insert(view, bytes.to_vec()).is_none(),
            Err(error) => lost(format!("buffer view {view}"), error),
        }
    });
}

/// What only an extension lets an attribute of this `name` be stored as, becomes floats.
fn rows(document: &Document, accessor: usize, name: &str) -> Result<Rows> {
    let source = item(&document.json.accessors, accessor, "accessor")?;
    let (accessor, kind) = (Index::new(accessor as u32), valid(source.type_, "type")?);
    let mut numbers = match kind {
        Type::Scalar => document.rows::<1>(accessor)?.into_flattened(),
        Type::Vec2 => document.rows::<2>(accessor)?.into_flattened(),
        Type::Vec3 => document.rows::<3>(accessor)?.into_flattened(),
        Type::Mat4 => document.rows::<16>(accessor)?.into_flattened(),
        _ => document.rows::<4>(accessor)?.into_flattened(),
    };
    let (width, stored) = (kind.multiplicity(), valid(source.component_type, "componentType")?.0);
    let is_fraction = source.normalized && matches!(stored, ComponentType::U8 | ComponentType::U16);
    let is_direction = matches!(name, "NORMAL" | "TANGENT") && width >= 3;
    let is_float = is_direction || name == "POSITION" || name.starts_with("TEXCOORD") && !is_fraction;
    if is_direction && stored != ComponentType::F32 {
        // Rounding has left a unit vector a little off. A morph target's are of any length.
        for row in numbers.chunks_mut(width) {
            let direction = Vec3::from_slice(row);
            if (direction.length() - 1.0).abs() < 0.02 {
                direction.normalize().write_to_slice(row);
            }
        }
    }
    Ok(Rows {
        normalized: source.normalized && !is_float,
        name: source.name.clone(),
        extras: parse_extras(&source.extras),
        ..Rows::new(width, if is_float { ComponentType::F32 } else { stored }, numbers)
    })
}

/// Points each primitive that was compressed with Draco at the accessors that it has been unpacked into.
fn follow_unpacked(document: &Document, json: &mut Value) {
    let mut unpacked = document.json.meshes.iter().flat_map(|mesh| &mesh.primitives);
    refs::visit(json, "meshes/*/primitives/*", &mut |_, json| {
        let is_packed = json["extensions"].get("KHR_draco_mesh_compression").is_some();
        if let Some(primitive) = unpacked.next().filter(|_| is_packed) {
            let mut own = serde_json::to_value(primitive).unwrap_or_default();
            // The crate leaves out the mode of triangles.
            json["mode"] = own.get("mode").cloned().unwrap_or(json!(gltf::json::mesh::TRIANGLES));
            for key in ["attributes", "indices"] {
                json[key] = take(&mut own, key);
            }
        }
        true
    });
}
