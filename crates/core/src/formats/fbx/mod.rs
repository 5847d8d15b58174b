//! FBX, read by ufbx and handed on as a GLB, so that bind poses, roles, units and limits have one reader.

#[cfg(feature = "fbx")]
mod material;
#[cfg(feature = "fbx")]
mod mesh;
#[cfg(feature = "fbx")]
mod scene;
#[cfg(feature = "fbx")]
mod takes;
#[cfg(test)]
#[cfg(feature = "fbx")]
mod tests;

use std::path::Path;

use super::file;
use super::gltf::Beside;
use crate::Result;

/// Whether a file claims to be FBX, by its name or by its first bytes.
pub(crate) fn is_fbx(path: &Path, bytes: &[u8]) -> bool {
    let starts = [&b"Kaydara FBX Binary"[..], b"; FBX"];
    starts.iter().any(|start| bytes.starts_with(start))
        || (file::extension(path) == "fbx" && !bytes.starts_with(b"glTF"))
}

/// The same scene as a GLB in metres with Y up. It embeds the textures that the file holds or that `beside` finds.
#[cfg(feature = "fbx")]
pub(crate) fn to_glb(path: &Path, bytes: &[u8], beside: Beside) -> Result<Vec<u8>> {
    scene::convert(path, bytes, beside).map_err(|error| error.in_file(path))
}

#[cfg(not(feature = "fbx"))]
pub(crate) fn to_glb(path: &Path, _: &[u8], _: Beside) -> Result<Vec<u8>> {
    let remedy = "build it with the feature `fbx`, or export the file as a GLB";
    Err(crate::Error::unsupported("this build of Akimbo does not read FBX", remedy).in_file(path))
}
