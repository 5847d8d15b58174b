//! glTF 2.0, as `.gltf` and `.glb`: characters and clips in, baked GLBs out.

mod container;
mod extras;
mod read;
#[cfg(test)]
mod tests;
mod write;

use gltf::json::accessor::Type;
pub use read::Document;
pub(crate) use read::{Beside, Hints, Meshes, SharedDocument};
pub use write::Bake;
#[cfg(feature = "fbx")]
pub(crate) use write::builder::node;
pub use write::builder::{Builder, Channel, Usage, describe, to_extras};
pub use write::material::untextured;
pub use write::mesh_builder::MeshBuilder;

/// A baked file's `asset.generator` is this and the version.
const GENERATOR: &str = "Akimbo ";

/// Whether a file claims to be glTF, by its name or by its first bytes.
pub(crate) fn is_gltf(path: &std::path::Path, bytes: &[u8]) -> bool {
    bytes.starts_with(b"glTF")
        || ["glb", "gltf", "vrm", "vrma"].contains(&super::file::extension(path).as_str())
}

/// Whether [`Document::parse`] is the reader for a file: it claims to be glTF or FBX.
pub(crate) fn is_model(path: &std::path::Path, bytes: &[u8]) -> bool {
    is_gltf(path, bytes) || super::fbx::is_fbx(path, bytes)
}

/// The type of an accessor whose rows have so many numbers.
const fn shape(width: usize) -> Type {
    match width {
        1 => Type::Scalar,
        2 => Type::Vec2,
        3 => Type::Vec3,
        4 => Type::Vec4,
        16 => Type::Mat4,
        _ => panic!("no rows of this width are read or written"),
    }
}

/// Calls `keep` with the key and the value of each texture that a material uses, in its extensions too, and
/// removes those for which it answers `false`.
fn visit_textures(
    material: &mut serde_json::Value,
    keep: &mut dyn FnMut(&str, &mut serde_json::Value) -> bool,
) {
    let Some(entries) = material.as_object_mut() else { return };
    entries.retain(|key, value| match key.ends_with("Texture") && value.is_object() {
        true => keep(key, value),
        false => {
            if key != "extras" {
                visit_textures(value, keep);
            }
            true
        }
    });
}
