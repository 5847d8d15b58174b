//! Akimbo as a C library. `include/akimbo.h` is generated from this crate, and its rules are in `cbindgen.toml`.
#![allow(clippy::missing_safety_doc, reason = "the header states one set of rules for every function")]

mod body;
mod builder;
mod corrector;
mod pointers;
mod rig;
mod status;

pub use body::*;
pub use builder::*;
pub use corrector::*;
pub use rig::*;
pub use status::*;

/// A node's place relative to its parent: scale, then rotation, then translation.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct AkimboTransform {
    /// In the parent's frame.
    pub translation: [f32; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// Along its own axes.
    pub scale: [f32; 3],
}

// Arrays of one are read as arrays of the other.
const _: () = {
    use std::mem::offset_of;
    assert!(size_of::<AkimboTransform>() == size_of::<akimbo::Transform>());
    assert!(offset_of!(AkimboTransform, rotation) == offset_of!(akimbo::Transform, rotation));
    assert!(offset_of!(AkimboTransform, scale) == offset_of!(akimbo::Transform, scale));
};

/// The library's version, such as "0.1.0". It lasts as long as the program.
#[unsafe(no_mangle)]
pub extern "C" fn akimbo_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
