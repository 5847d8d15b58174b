//! glTF 2.0, as `.gltf` and `.glb`: characters and clips in, baked GLBs out.

mod container;
mod write;

pub(crate) use write::write;
