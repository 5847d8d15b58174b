//! Characters, clips and markup, in and out, with every limit and file error.

mod arrays;
pub mod body;
pub mod builtin;
pub mod bvh;
pub(crate) mod bytes;
pub mod character;
pub mod clip;
pub(crate) mod fbx;
pub mod file;
pub(crate) mod garment;
pub mod gltf;
pub mod html;
mod ktx2;
pub(crate) mod limits;
pub mod makehuman;
pub mod markup;
#[cfg(feature = "models")]
pub mod model;
pub mod picture;
mod portable;
pub mod project;

mod recipe;
mod reference;
mod rewrite;
pub mod scene;
pub mod sidecar;
pub mod slots;
pub mod source;
pub mod store;
pub mod toml;

pub use arrays::CharacterBuilder;
pub use bytes::takes_in;
