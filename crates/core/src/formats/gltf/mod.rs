//! glTF 2.0, as `.gltf` and `.glb`: characters and clips in, baked GLBs and VRMs out.

mod container;
mod extras;
mod read;
mod references;
#[cfg(test)]
mod tests;
mod write;

use glam::{Mat3A, Vec3};
use gltf::json::accessor::Type;
pub use read::Document;
pub(crate) use read::{Beside, Hints, Meshes, SharedDocument};
pub(crate) use write::builder::node;
pub use write::builder::{Builder, Channel, Usage, describe, to_extras};
pub use write::material::untextured;
pub use write::mesh_builder::MeshBuilder;
pub use write::{Bake, Baked, BakedTake, Container};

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

/// By the inverse transpose, which keeps a normal square to a stretched surface.
pub(crate) fn turn_normal(matrix: Mat3A, normal: Vec3) -> Vec3 {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix;
    let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
    (cofactors * normal * matrix.determinant().signum()).normalize_or(Vec3::Y)
}
