//! glTF 2.0, as `.gltf` and `.glb`: characters and clips in, baked GLBs out.

mod container;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use read::{Beside, Document, Meshes, files_beside};
pub(crate) use write::write;

/// Whether a file claims to be glTF, by its name or by its first bytes.
pub(crate) fn is_gltf(path: &std::path::Path, bytes: &[u8]) -> bool {
    bytes.starts_with(b"glTF")
        || ["glb", "gltf", "vrm", "vrma"].contains(&super::file::extension(path).as_str())
}
