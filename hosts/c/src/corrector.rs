//! The call a frame.

use akimbo::{Correction, Corrector};

use crate::pointers::{array_mut, free, give, shared, unique};
use crate::status::{AkimboStatus, bad, guarded};
use crate::{AkimboBody, AkimboTransform};

/// Rotations are copied onto the body's own bones.
pub const AKIMBO_CORRECTION_OFF: u32 = 0;
/// Hands follow their slots, and feet stay planted. It keeps nothing from frame to frame.
pub const AKIMBO_CORRECTION_SLOTS: u32 = 1;
/// Limbs also keep out of the body and the floor, and touches stay in place.
pub const AKIMBO_CORRECTION_LIVE: u32 = 2;

/// What one instance of a character keeps from frame to frame.
pub struct AkimboCorrector(Corrector);

/// It starts at `AKIMBO_CORRECTION_LIVE`, with a floor under its soles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_corrector_new(
    body: *const AkimboBody,
    out: *mut *mut AkimboCorrector,
) -> AkimboStatus {
    // SAFETY: the caller keeps the header's rules.
    guarded(|| unsafe { give(out, || Ok(AkimboCorrector(Corrector::new(&shared(body, "body")?.0)))) })
}

/// Goes on with another shape of the same rig, at once. Swap the meshes in the same frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_corrector_set_body(
    corrector: *mut AkimboCorrector,
    body: *const AkimboBody,
) -> AkimboStatus {
    // SAFETY: the caller keeps the header's rules.
    guarded(|| unsafe { Ok(unique(corrector, "corrector")?.0.set_body(&shared(body, "body")?.0)?) })
}

/// Takes one of `AKIMBO_CORRECTION_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_corrector_set_correction(
    corrector: *mut AkimboCorrector,
    correction: u32,
) -> AkimboStatus {
    guarded(|| {
        let correction = match correction {
            AKIMBO_CORRECTION_OFF => Correction::Off,
            AKIMBO_CORRECTION_SLOTS => Correction::Slots,
            AKIMBO_CORRECTION_LIVE => Correction::Live,
            other => return Err(bad(format!("`correction` is {other}, and none of AKIMBO_CORRECTION_*"))),
        };
        // SAFETY: the caller keeps the header's rules.
        unsafe { unique(corrector, "corrector") }.map(|corrector| corrector.0.set_correction(correction))
    })
}

/// `height` is in metres over the soles of the rig at rest. One who swims, climbs or falls has no floor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_corrector_set_floor(
    corrector: *mut AkimboCorrector,
    has_floor: bool,
    height: f32,
) -> AkimboStatus {
    // SAFETY: the caller keeps the header's rules.
    guarded(|| unsafe {
        unique(corrector, "corrector").map(|own| own.0.set_floor(has_floor.then_some(height)))
    })
}

/// Whether `live` corrects the neutral body too, as captures, trackers and physics need. At first it does not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_corrector_set_clean(
    corrector: *mut AkimboCorrector,
    cleans: bool,
) -> AkimboStatus {
    // SAFETY: the caller keeps the header's rules.
    guarded(|| unsafe { unique(corrector, "corrector") }.map(|corrector| corrector.0.set_clean(cleans)))
}

/// `matrix` has 16 numbers, column by column: from the space of the topmost nodes to a world whose Y is up. By it, nodes that
/// swing feel the engine move and turn the character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_corrector_set_placement(
    corrector: *mut AkimboCorrector,
    matrix: *const f32,
) -> AkimboStatus {
    // SAFETY: the caller keeps the header's rules.
    guarded(|| unsafe {
        let columns = *shared(matrix.cast::<[[f32; 4]; 4]>(), "matrix")?;
        unique(corrector, "corrector").map(|corrector| corrector.0.set_placement(columns))
    })
}

/// Forgets earlier frames, as after a cut.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_corrector_reset(corrector: *mut AkimboCorrector) -> AkimboStatus {
    // SAFETY: the caller keeps the header's rules.
    guarded(|| unsafe { unique(corrector, "corrector") }.map(|corrector| corrector.0.reset()))
}

/// Corrects each node's local transform in place, `seconds` after the last call. It does not allocate.
///
/// A translation, rotation or scale that still holds what the last call wrote stands for what that call was given. So
/// nodes that no clip animates need not be put back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_corrector_correct(
    corrector: *mut AkimboCorrector,
    pose: *mut AkimboTransform,
    node_count: usize,
    seconds: f32,
) -> AkimboStatus {
    // SAFETY: the caller keeps the header's rules, and the two kinds of transform have one layout.
    guarded(|| unsafe {
        Ok(unique(corrector, "corrector")?.0.correct(array_mut(pose.cast(), node_count, "pose")?, seconds)?)
    })
}

/// Takes the last correction off a pose, for a character that goes on without Akimbo.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_corrector_restore(
    corrector: *mut AkimboCorrector,
    pose: *mut AkimboTransform,
    node_count: usize,
) -> AkimboStatus {
    // SAFETY: the caller keeps the header's rules, and the two kinds of transform have one layout.
    guarded(|| unsafe {
        Ok(unique(corrector, "corrector")?.0.restore(array_mut(pose.cast(), node_count, "pose")?)?)
    })
}

/// The pose stays as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_corrector_free(corrector: *mut AkimboCorrector) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { free(corrector) }
}
