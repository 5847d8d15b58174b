//! Characters, clips and markup, in and out, with every limit and file error.

pub(crate) mod body;
pub(crate) mod bvh;
pub(crate) mod file;
pub(crate) mod gltf;
pub(crate) mod limits;
pub(crate) mod markup;
pub(crate) mod makehuman;
pub(crate) mod toml;
