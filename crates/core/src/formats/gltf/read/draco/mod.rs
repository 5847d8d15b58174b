//! Primitives that are compressed with Draco. They are unpacked into buffer views as the file is parsed, so
//! that everything after reads their accessors like any others.

#[cfg(feature = "draco")]
mod stream;
#[cfg(test)]
#[cfg(feature = "draco")]
mod tests;
#[cfg(feature = "draco")]
mod views;

use gltf::json::mesh::Primitive;
use gltf::json::{Accessor, Index};
use serde_json::Value;

#[cfg(feature = "draco")]
use self::views::Unpacker;
use super::Parsed;
use super::mesh::surface_positions;
use crate::Result;

const EXTENSION: &str = "KHR_draco_mesh_compression";

fn extension(primitive: &Primitive) -> Option<&Value> {
    primitive.extensions.as_ref()?.others.get(EXTENSION)
}

/// Takes the extension off each primitive, and stops at the first that cannot be unpacked.
pub(super) fn unpack(file: &mut Parsed) -> Result<()> {
    let is_required = file.json.extensions_required.iter().any(|name| name == EXTENSION);
    let mut unpacker = Unpacker::default();
    for mesh in 0..file.json.meshes.len() {
        for index in 0..file.json.meshes[mesh].primitives.len() {
            let primitive = &file.json.meshes[mesh].primitives[index];
            if extension(primitive).is_none() || surface_positions(primitive).is_none() {
                continue;
            }
            // A file may hold the plain data too, for readers without the extension.
            let is_stored =
                |index: &Index<Accessor>| file.json.get(*index).is_some_and(|one| one.buffer_view.is_some());
            let is_plain =
                !is_required && primitive.attributes.values().chain(&primitive.indices).all(is_stored);
            let mut primitive = primitive.clone();
            if !is_plain {
                unpacker.unpack(file, &mut primitive)?;
            }
            primitive.extensions.iter_mut().for_each(|all| drop(all.others.remove(EXTENSION)));
            file.json.meshes[mesh].primitives[index] = primitive;
        }
    }
    Ok(())
}

/// Refuses a primitive that [`unpack`] has left compressed.
pub(super) fn check(file: &Parsed, primitive: &Primitive) -> Result<()> {
    file.draco_fault
        .as_ref()
        .filter(|_| extension(primitive).is_some())
        .map_or(Ok(()), |fault| Err(fault.clone()))
}

#[cfg(not(feature = "draco"))]
#[derive(Default)]
struct Unpacker {}

#[cfg(not(feature = "draco"))]
impl Unpacker {
    fn unpack(&mut self, _: &mut Parsed, _: &mut Primitive) -> Result<()> {
        Err(crate::Error::unsupported(
            "it is compressed with Draco, which this build of Akimbo does not read",
            "build it with the feature `draco`, or export the file with compression off",
        ))
    }
}
