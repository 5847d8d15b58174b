//! Acts are played in small worlds, and measured on the skinned mesh.

mod contact;
mod day;
mod flesh;
mod house;
mod lighting;
mod model_points;
mod trial;
