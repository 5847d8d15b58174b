//! Characters, clips and markup, in and out, with every limit and file error.

mod arrays;
pub(crate) mod body;
pub(crate) mod builtin;
pub(crate) mod bvh;
mod bytes;
pub(crate) mod character;
pub(crate) mod clip;
pub(crate) mod fbx;
pub(crate) mod file;
pub(crate) mod garment;
pub(crate) mod gltf;
pub(crate) mod limits;
pub(crate) mod makehuman;
pub(crate) mod markup;
pub(crate) mod model;
pub(crate) mod picture;
mod portable;
pub(crate) mod project;
pub(crate) mod reach;
mod recipe;
mod rewrite;
pub(crate) mod sidecar;
pub(crate) mod slots;
pub(crate) mod source;
pub(crate) mod store;
pub(crate) mod toml;

pub use arrays::CharacterBuilder;
