//! The node that users add.

use std::collections::BTreeMap;

use akimbo::{Corrector, HostBody, Slider, Transform};
use godot::classes::notify::Node3DNotification;
use godot::classes::{ISkeletonModifier3D, SkeletonModifier3D};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};

use crate::drawn::Drawn;
use crate::read;
use crate::shaping::{Setup, Shaping, Wish};

/// Sliders are properties of this prefix, so that the inspector shows them and an animation can key them.
const SLIDERS: &str = "sliders/";

/// How much is done to make a pose fit the body.
#[derive(GodotConvert, Var, Export, Debug, Default, Clone, Copy)]
#[godot(via = i64)]
pub enum Correction {
    Off,
    Slots,
    #[default]
    Live,
}

/// Gives the skeleton's character body sliders, and corrects whatever poses it for that shape.
#[derive(GodotClass)]
#[class(tool, init, base = SkeletonModifier3D)]
pub struct AkimboModifier {
    /// The named shape that the sliders start from.
    #[export]
    #[var(hint = ENUM_SUGGESTION, hint_string = "neutral,wispy,sumo,athlete,pear,big-head", usage_flags = [DEFAULT, UPDATE_ALL_IF_MODIFIED])]
    #[init(val = "neutral".into())]
    preset: GString,
    /// Even `Off` gives the skeleton the body's own bones.
    #[export]
    correction: Correction,
    /// Turn it off for one who swims, climbs or falls.
    #[export]
    #[init(val = true)]
    has_floor: bool,
    /// Metres over the soles at rest.
    #[export]
    floor_height: f32,
    /// Bones' names by VRM role, such as `leftHand`, where the guess is wrong.
    #[export]
    roles: Dictionary<GString, GString>,
    /// Bones that swing with all below them, as hair does; each with a stiffness and a damping from 0 to 1.
    #[export]
    springs: Dictionary<GString, Vector2>,
    /// Whether `live` corrects the neutral body too, as captures, trackers and physics need.
    #[export]
    clean: bool,

    /// Those that differ from the preset.
    sliders: BTreeMap<String, f32>,
    shaping: Option<Shaping>,
    shown: Option<Shown>,
    error: Option<String>,
    base: Base<SkeletonModifier3D>,
}

/// The body that is drawn and corrected for.
struct Shown {
    body: HostBody,
    corrector: Corrector,
    _parts: Vec<Drawn>,
    bones: i32,
    pose: Vec<Transform>,
}

#[godot_api]
impl AkimboModifier {
    /// The same as `correction`'s values.
    #[constant]
    const CORRECTION_OFF: i64 = Correction::Off as i64;
    #[constant]
    const CORRECTION_SLOTS: i64 = Correction::Slots as i64;
    #[constant]
    const CORRECTION_LIVE: i64 = Correction::Live as i64;

    /// A new body is shown. It is made on another thread, so this comes some frames after a change.
    #[signal]
    fn body_changed();

    /// An unknown name, or a value out of range, is reported and leaves the body as it is shown.
    #[func]
    fn set_slider(&mut self, name: GString, value: f32) {
        self.sliders.insert(name.to_string(), value);
    }

    /// The value that was set, or else the preset's.
    #[func]
    fn get_slider(&self, name: GString) -> f32 {
        let name = name.to_string();
        self.sliders.get(&name).copied().or_else(|| self.in_preset(&name)).unwrap_or(0.0)
    }

    /// Empty until the first body is shown.
    #[func]
    fn get_slider_names(&self) -> PackedStringArray {
        self.all_sliders().map(|slider| slider.name.into()).collect()
    }

    /// The bone of a VRM role, such as `leftHand`; -1 if there is none, or no body is shown yet.
    #[func]
    fn find_bone(&self, role: GString) -> i32 {
        let bone = |shown: &Shown| {
            Some(shown.body.rig().node(&role.to_string())? as i32).filter(|&bone| bone < shown.bones)
        };
        self.shown.as_ref().and_then(bone).unwrap_or(-1)
    }

    /// Blocks until the body is as it is set, as behind a loading screen.
    #[func]
    fn wait_for_body(&mut self) {
        self.update(true);
    }

    /// Forgets earlier frames, as after a cut.
    #[func]
    fn reset(&mut self) {
        self.shown.iter_mut().for_each(|shown| shown.corrector.reset());
    }
}

impl AkimboModifier {
    fn all_sliders(&self) -> impl Iterator<Item = Slider<'_>> {
        self.shaping.iter().filter_map(Shaping::rig).flat_map(|rig| rig.character().sliders())
    }

    fn in_preset(&self, name: &str) -> Option<f32> {
        let preset =
            self.shaping.as_ref()?.rig()?.character().preset(&self.preset.to_string()).unwrap_or_default();
        let default = self.all_sliders().find(|slider| slider.name == name)?.default;
        Some(preset.slider(name).unwrap_or(default))
    }

    /// Follows the skeleton's meshes and the settings, and shows any body that is ready.
    fn update(&mut self, waits: bool) {
        let Some(skeleton) = self.base().get_skeleton().filter(|_| self.base().is_active()) else {
            (self.shown, self.shaping) = (None, None);
            return;
        };
        let parts = read::parts(&skeleton);
        let roles =
            self.roles.iter_shared().map(|(role, bone)| (role.to_string(), bone.to_string())).collect();
        let springs = self
            .springs
            .iter_shared()
            .map(|(bone, own)| (bone.to_string(), own.to_array().map(f32::to_bits)));
        let setup = Setup { roles, springs: springs.collect() };
        let is_current = |it: &Shaping| {
            (&it.skeleton, &it.parts, it.bones, &it.setup)
                == (&skeleton, &parts, skeleton.get_bone_count(), &setup)
        };
        let is_new = !self.shaping.as_ref().is_some_and(is_current);
        if is_new {
            self.shaping = (!parts.is_empty()).then(|| Shaping::new(skeleton, parts, setup));
        }
        let wish = Wish { preset: self.preset.to_string(), sliders: self.sliders.clone() };
        let Some(result) = self.shaping.as_mut().and_then(|shaping| shaping.poll(&wish, waits)) else {
            return;
        };
        self.error = result.as_ref().err().cloned();
        match result {
            Ok(body) => self.show(body),
            Err(error) => godot_error!("{}: {error}", self.base().get_path()),
        }
        self.base_mut().update_configuration_warnings();
    }

    fn show(&mut self, body: HostBody) {
        let Some(shaping) = &mut self.shaping else { return };
        let earlier =
            self.shown.take().and_then(|mut it| it.corrector.set_body(&body).is_ok().then_some(it.corrector));
        let mut rest = body.geometry();
        let drawn = |part: &read::Part| {
            let surfaces = rest.split_off(..part.mesh.get_surface_count() as usize).unwrap_or_default();
            Drawn::new(part, &mut shaping.skeleton, surfaces)
        };
        let parts: Vec<Drawn> = shaping.parts.iter().map(drawn).collect();
        let is_new_rig = earlier.is_none();
        if is_new_rig {
            body.rig().character().warnings().iter().for_each(|warning| godot_warn!("{warning}"));
        }
        let corrector = earlier.unwrap_or_else(|| Corrector::new(&body));
        self.shown =
            Some(Shown { body, corrector, _parts: parts, bones: shaping.bones, pose: shaping.nodes.clone() });
        if is_new_rig {
            self.base_mut().notify_property_list_changed();
        }
        self.signals().body_changed().emit();
    }
}

#[godot_api]
impl ISkeletonModifier3D for AkimboModifier {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.base_mut().set_process_internal(true),
            Node3DNotification::INTERNAL_PROCESS => self.update(false),
            Node3DNotification::EXIT_TREE => (self.shown, self.shaping) = (None, None),
            _ => {}
        }
    }

    fn process_modification_with_delta(&mut self, delta: f64) {
        let (Some(mut skeleton), Some(shown)) = (self.base().get_skeleton(), &mut self.shown) else { return };
        if skeleton.get_bone_count() != shown.bones {
            return;
        }
        for (bone, node) in (0..shown.bones).zip(&mut shown.pose) {
            let Quaternion { x, y, z, w } = skeleton.get_bone_pose_rotation(bone);
            let (translation, scale) =
                (skeleton.get_bone_pose_position(bone), skeleton.get_bone_pose_scale(bone));
            *node = Transform {
                translation: translation.to_array(),
                rotation: [x, y, z, w],
                scale: scale.to_array(),
            };
        }
        shown.corrector.set_clean(self.clean);
        let placement = Projection::from(skeleton.get_global_transform());
        shown.corrector.set_placement(placement.cols.map(|column| column.to_array()));
        shown.corrector.set_floor(self.has_floor.then_some(self.floor_height));
        shown.corrector.set_correction(match self.correction {
            Correction::Off => akimbo::Correction::Off,
            Correction::Slots => akimbo::Correction::Slots,
            Correction::Live => akimbo::Correction::Live,
        });
        if let Err(error) = shown.corrector.correct(&mut shown.pose, delta as f32) {
            return godot_error!("{error}");
        }
        for (bone, &Transform { translation, rotation: [x, y, z, w], scale }) in
            (0..shown.bones).zip(&shown.pose)
        {
            skeleton.set_bone_pose_position(bone, Vector3::from_array(translation));
            skeleton.set_bone_pose_rotation(bone, Quaternion::new(x, y, z, w));
            skeleton.set_bone_pose_scale(bone, Vector3::from_array(scale));
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warnings =
            self.shaping.iter().filter_map(Shaping::rig).flat_map(|rig| rig.character().warnings());
        self.error.iter().chain(warnings).map(GString::from).collect()
    }

    /// Those that are set are listed even with no rig to tell their range, so that saving never loses one.
    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        let mut ranges: Vec<_> =
            self.all_sliders().map(|it| (it.name, format!("{},{},0.01", it.min, it.max))).collect();
        let unlisted =
            self.sliders.keys().filter(|name| !self.all_sliders().any(|slider| slider.name == *name));
        ranges.extend(unlisted.map(|name| (name.as_str(), "-1,1,0.01,or_less,or_greater".to_owned())));
        let property = |(name, range): (&str, String)| {
            let hint = PropertyHintInfo { hint: PropertyHint::RANGE, hint_string: range.as_str().into() };
            let mut property =
                PropertyInfo::new_export::<f32>(&format!("{SLIDERS}{name}")).with_hint_info(hint);
            if !self.sliders.contains_key(name) {
                // One that follows the preset is not saved.
                property.usage = godot::register::info::PropertyUsageFlags::EDITOR;
            }
            property
        };
        ranges.into_iter().map(property).collect()
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        Some(self.get_slider(property.to_string().strip_prefix(SLIDERS)?.into()).to_variant())
    }

    /// The inspector's revert sets the preset's value, which the slider then follows again.
    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let (property, Ok(value)) = (property.to_string(), value.try_to_relaxed::<f32>()) else {
            return false;
        };
        let Some(name) = property.strip_prefix(SLIDERS) else { return false };
        match self.in_preset(name) == Some(value) {
            true => self.sliders.remove(name),
            false => self.sliders.insert(name.to_owned(), value),
        };
        true
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        Some(self.in_preset(property.to_string().strip_prefix(SLIDERS)?)?.to_variant())
    }
}
