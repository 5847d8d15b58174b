//! glTF 2.0, as `.gltf` and `.glb`: characters and clips in, baked GLBs out.

mod container;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use read::{Beside, Document, Meshes};
#[cfg(feature = "fbx")]
pub(crate) use write::builder::{Builder, Usage};
pub(crate) use write::write;

pub(crate) use super::reach::files_beside;

/// Whether a file claims to be glTF, by its name or by its first bytes.
pub(crate) fn is_gltf(path: &std::path::Path, bytes: &[u8]) -> bool {
    bytes.starts_with(b"glTF")
        || ["glb", "gltf", "vrm", "vrma"].contains(&super::file::extension(path).as_str())
}

/// Whether [`Document::parse`] is the reader for a file: it claims to be glTF or FBX.
pub(crate) fn is_model(path: &std::path::Path, bytes: &[u8]) -> bool {
    is_gltf(path, bytes) || super::fbx::is_fbx(path, bytes)
}
