//! What a user does, end to end. One binary, because each takes long to link.
#![allow(clippy::unwrap_used, reason = "a helper's panic is a test's failure")]

mod api;
mod as_keyed;
#[cfg(target_os = "linux")]
mod autosave;
#[cfg(target_os = "linux")]
mod backends;
mod bad_input;
mod bake;
mod bench;
mod blender;
mod cast;
mod check;
mod check_cache;
mod clips;
#[cfg(target_os = "linux")]
mod crowd;
#[cfg(target_os = "linux")]
mod display;
mod engine;
mod glb;
mod house;
mod info;
mod lab;
mod library;
mod life;
mod makehuman;
mod manual;
mod markup;
mod overwrite;
mod preview;
mod project;
#[cfg(target_os = "linux")]
mod recovery;
mod report;
mod saved;
mod saved_files;
mod scenes;
mod shape_keys;
mod shapes;
mod studio;
mod support;
mod text;
#[cfg(target_os = "linux")]
mod window;
