//! One shape of a rig.

use std::ffi::c_char;

use akimbo::HostBody;

use crate::AkimboRig;
use crate::pointers::{array, free, give, put, shared, text};
use crate::status::{AkimboStatus, bad, guarded};

/// One shape of a rig, ready to be drawn and corrected.
pub struct AkimboBody(pub(crate) HostBody);

/// A value for one slider.
#[derive(Debug)]
#[repr(C)]
pub struct AkimboSetting {
    /// Such as "weight".
    pub slider: *const c_char,
    /// Within its range.
    pub value: f32,
}

/// What replaces the arrays of an `AkimboMesh` on one body. They last as long as that body's handle.
#[derive(Debug)]
#[repr(C)]
pub struct AkimboGeometry {
    /// As the mesh has.
    pub vertex_count: usize,
    /// Three numbers for each vertex, in the mesh's own space and order.
    pub positions: *const f32,
    /// The same; null if the mesh came without them.
    pub normals: *const f32,
    /// As the mesh has.
    pub skin_count: usize,
    /// Sixteen numbers for each node of its skin. A body's joints stand elsewhere, so these change with it.
    pub inverse_binds: *const f32,
}

/// Makes the body of a preset, or of "neutral" for null, with `settings` over it. It blocks for longer than a frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_body_new(
    rig: *const AkimboRig,
    preset: *const c_char,
    settings: *const AkimboSetting,
    setting_count: usize,
    out: *mut *mut AkimboBody,
) -> AkimboStatus {
    // SAFETY: the caller keeps the header's rules.
    guarded(|| unsafe {
        give(out, || {
            let rig = &shared(rig, "rig")?.rig;
            let mut shape =
                rig.character().preset(if preset.is_null() { "neutral" } else { text(preset, "preset")? })?;
            for setting in array(settings, setting_count, "settings")? {
                shape = shape.with_slider(text(setting.slider, "slider")?, setting.value);
            }
            Ok(AkimboBody(HostBody::new(rig, &shape)?))
        })
    })
}

/// Gives the arrays of one of the rig's meshes, by its place among them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_body_geometry(
    body: *const AkimboBody,
    mesh: usize,
    out: *mut AkimboGeometry,
) -> AkimboStatus {
    fn first<T>(rows: &[T]) -> *const f32 {
        if rows.is_empty() { std::ptr::null() } else { rows.as_ptr().cast() }
    }
    // SAFETY: the caller keeps the header's rules.
    guarded(|| unsafe {
        let all = shared(body, "body")?.0.geometry();
        let own =
            all.get(mesh).ok_or_else(|| bad(format!("`mesh` is {mesh}, and the rig has {}", all.len())))?;
        let geometry = AkimboGeometry {
            vertex_count: own.positions.len(),
            positions: first(&own.positions),
            normals: first(&own.normals),
            skin_count: own.inverse_binds.len(),
            inverse_binds: first(&own.inverse_binds),
        };
        put(out, geometry)
    })
}

/// Correctors that have it go on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_body_free(body: *mut AkimboBody) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { free(body) }
}
