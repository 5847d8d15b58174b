//! Acts are played in small worlds, and measured on the skinned mesh.

mod contact;
mod flesh;
mod house;
mod lighting;
mod trial;
