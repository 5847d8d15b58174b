//! What a user does, end to end. One binary, because each takes long to link.
#![allow(clippy::unwrap_used, reason = "a helper's panic is a test's failure")]

mod api;
mod bad_input;
mod bake;
mod bench;
mod cast;
mod check;
mod clips;
mod glb;
mod info;
mod layers;
mod makehuman;
mod markup;
mod preview;
mod project;
mod report;
mod support;
#[cfg(target_os = "linux")]
mod window;
