//! Akimbo for Godot 4: `AkimboModifier`, a `SkeletonModifier3D` with body sliders.

mod drawn;
mod modifier;
mod read;
mod shaping;

use godot::prelude::*;

struct Akimbo;

// SAFETY: this only declares the entry point that `akimbo.gdextension` names.
#[gdextension(entry_symbol = akimbo_init)]
unsafe impl ExtensionLibrary for Akimbo {}
