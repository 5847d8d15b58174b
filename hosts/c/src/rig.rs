//! What a rig offers.

use std::ffi::{CString, c_char};

use akimbo::HostRig;

use crate::pointers::{free, put, shared, text};
use crate::status::{AkimboStatus, Failure, c_text, guarded};

/// An engine's nodes and meshes, and the character that they make. One serves every instance.
pub struct AkimboRig {
    pub(crate) rig: HostRig,
    sliders: Vec<AkimboSlider>,
    presets: Vec<*const c_char>,
    warnings: Vec<*const c_char>,
    /// What those point to.
    _texts: Vec<CString>,
}

/// One of a rig's sliders.
#[derive(Debug)]
#[repr(C)]
pub struct AkimboSlider {
    /// Such as "weight".
    pub name: *const c_char,
    /// Such as "torso"; "morphs" for one of the meshes' own morph targets.
    pub group: *const c_char,
    /// The least that it takes.
    pub min: f32,
    /// The most.
    pub max: f32,
    /// Its value on the neutral body.
    pub neutral: f32,
}

/// A rig's lists. They last as long as its handle.
#[derive(Debug)]
#[repr(C)]
pub struct AkimboRigLists {
    /// The length of `sliders`.
    pub slider_count: usize,
    /// For `akimbo_body_new`.
    pub sliders: *const AkimboSlider,
    /// The length of `presets`.
    pub preset_count: usize,
    /// Named shapes, such as "sumo". The first is "neutral".
    pub presets: *const *const c_char,
    /// The length of `warnings`.
    pub warning_count: usize,
    /// What was amiss, but not enough to refuse it. Show these: a rig that is no humanoid plays uncorrected.
    pub warnings: *const *const c_char,
}

impl AkimboRig {
    pub(crate) fn new(rig: HostRig) -> Self {
        let (character, mut texts) = (rig.character(), Vec::new());
        let mut keep = |text: &str| {
            texts.push(c_text(text));
            texts[texts.len() - 1].as_ptr()
        };
        let slider = |slider: akimbo::Slider| AkimboSlider {
            name: keep(slider.name),
            group: keep(slider.group),
            min: slider.min,
            max: slider.max,
            neutral: slider.default,
        };
        let sliders = character.sliders().map(slider).collect();
        let presets = character.preset_names().map(&mut keep).collect();
        let warnings = character.warnings().iter().map(|warning| keep(warning)).collect();
        Self { rig, sliders, presets, warnings, _texts: texts }
    }
}

/// Gives its sliders, presets and warnings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_rig_lists(rig: *const AkimboRig, out: *mut AkimboRigLists) -> AkimboStatus {
    // SAFETY: the caller keeps the header's rules.
    guarded(|| unsafe {
        let AkimboRig { sliders, presets, warnings, .. } = shared(rig, "rig")?;
        let lists = AkimboRigLists {
            slider_count: sliders.len(),
            sliders: sliders.as_ptr(),
            preset_count: presets.len(),
            presets: presets.as_ptr(),
            warning_count: warnings.len(),
            warnings: warnings.as_ptr(),
        };
        put(out, lists)
    })
}

/// Finds the node that is the joint of this name, or of this VRM role such as "leftHand".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_rig_find_node(
    rig: *const AkimboRig,
    joint: *const c_char,
    out: *mut usize,
) -> AkimboStatus {
    // SAFETY: the caller keeps the header's rules.
    guarded(|| unsafe {
        let (rig, joint) = (shared(rig, "rig")?, text(joint, "joint")?);
        let unknown =
            || Failure(AkimboStatus::UnknownName, format!("no joint has the name or the role `{joint}`"));
        put(out, rig.rig.node(joint).ok_or_else(unknown)?)
    })
}

/// Its bodies and their correctors go on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn akimbo_rig_free(rig: *mut AkimboRig) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { free(rig) }
}
