//! glTF 2.0, as `.gltf` and `.glb`: characters and clips in, baked GLBs out.

mod container;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use read::{Document, Meshes, files_beside};
pub(crate) use write::write;
