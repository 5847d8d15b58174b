//! Acts are played in small worlds, and measured on the skinned mesh.

mod contact;
mod flesh;
pub(crate) mod trial;
