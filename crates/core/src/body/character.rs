//! A rigged mesh with its sliders and wardrobe: everything that its bodies share.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3;

use super::derived::Derived;
use super::{
    Chains, Fingerprint, Garment, Gaze, Level, Mesh, Origin, PlacedSlot, Ramp, Recipe, Shape, Slider, Slot,
    SlotEdits, SlotId, TargetRule, Worn,
};
use crate::motion::Expressions;
use crate::rig::{Constraints, Humanoid, JointId, Skeleton};
use crate::{Access, Error, Result};

/// Reads a garment, given one of the wardrobe's names or a file's path, and ties it to the character.
pub type GarmentSource = Box<dyn Fn(&str, &CharacterData) -> Result<Garment> + Send + Sync>;

/// Which of `names` a file means by `given`, in any letter case: itself, or else those that end in it after a dot, as
/// `eye.blink` does in `blink`. Stored files name an FBX file's shape keys so.
pub(crate) fn answering<'a>(names: impl Iterator<Item = &'a str> + Clone, given: &str) -> Vec<usize> {
    let is_given = |name: &str| name.eq_ignore_ascii_case(given);
    let whole = names.clone().position(is_given);
    let by_end = names.enumerate().filter(|(_, name)| name.rsplit('.').next().is_some_and(is_given));
    whole.map_or_else(|| by_end.map(|(index, _)| index).collect(), |index| vec![index])
}

/// A character as an importer describes it, in its neutral shape.
pub struct CharacterData {
    pub name: String,
    /// The rest pose is the pose in which the meshes are bound.
    pub skeleton: Arc<Skeleton>,
    /// The skeleton of its file, where it has been [rebased](Self::rebase) to another shape.
    pub modelled: Option<Arc<Skeleton>>,
    /// How far it was raised to stand on the floor, in metres. Files give slots' positions from before that.
    pub lift: f32,
    /// Helper joints that follow others, once a frame has been solved.
    pub constraints: Constraints,
    /// Its own joints that swing.
    pub chains: Chains,
    /// Whether its bodies have added joints that keep the volume of their limbs, and sway a heavy belly.
    pub has_soft_flesh: bool,
    pub gaze: Gaze,
    /// What targets move: the meshes' welded vertices, and helpers that joints and garments refer to.
    pub points: Vec<Vec3>,
    /// For each joint, the points whose mean movement it follows. With none, it moves with its parent.
    pub joint_points: Vec<Vec<u32>>,
    pub meshes: Vec<Arc<Mesh>>,
    /// Finest first.
    pub levels: Vec<Level>,
    pub sliders: Vec<Slider>,
    /// Each adds to `points`. With every slider at its default, the sum is the neutral shape.
    pub targets: Vec<TargetRule>,
    /// What sliders add to the strength of a morph that clips play, so that larger eyes still close.
    pub gains: Vec<(String, Ramp)>,
    /// Faces that clips may play by name.
    pub expressions: Expressions,
    /// Named shapes, besides `neutral`.
    pub presets: BTreeMap<String, Shape>,
    pub random: Option<Recipe>,
    /// The names that `garments` knows.
    pub wardrobe: Vec<String>,
    /// Those of them that every body wears, whatever its shape says.
    pub always_worn: Vec<String>,
    /// Those of them that are meshes of its own model.
    pub own_garments: Vec<String>,
    /// Sets of them, such as hair styles, of which a body wears only the last that its shape names.
    pub alternatives: Vec<Vec<String>>,
    pub garments: GarmentSource,
    /// What its garments, and the body files that are read for it, may name.
    pub access: Access,
    /// Whose work the character is, for pictures and baked files.
    pub credit: Option<String>,
    /// What its file held besides, which a bake gives back.
    pub origin: Origin,
    pub warnings: Vec<String>,
}

impl CharacterData {
    /// With no sliders, wardrobe or presets.
    pub fn plain(name: String, skeleton: Arc<Skeleton>, points: Vec<Vec3>, meshes: Vec<Arc<Mesh>>) -> Self {
        Self {
            name,
            joint_points: vec![Vec::new(); skeleton.len()],
            skeleton,
            modelled: None,
            lift: 0.0,
            constraints: Constraints::default(),
            chains: Chains::default(),
            has_soft_flesh: false,
            gaze: Gaze::default(),
            points,
            meshes,
            levels: Vec::new(),
            alternatives: Vec::new(),
            gains: Vec::new(),
            expressions: Expressions::new(),
            always_worn: Vec::new(),
            own_garments: Vec::new(),
            sliders: Vec::new(),
            targets: Vec::new(),
            presets: BTreeMap::new(),
            random: None,
            wardrobe: Vec::new(),
            garments: Box::new(|name, _| Err(Error::unknown("garment", name, []))),
            access: Access::default(),
            credit: None,
            origin: Default::default(),
            warnings: Vec::new(),
        }
    }

    /// How much of a morph target the neutral shape holds, if any.
    pub fn saved_weight(&self, morph: &str) -> Option<f32> {
        let all = self.meshes.iter().flat_map(|mesh| &mesh.morphs);
        all.filter(|own| own.saved != 0.0).find(|own| own.name == morph).map(|own| own.saved)
    }

    /// Where the points stand at these slider values, before the body is set on the floor.
    pub fn shaped_points(&self, values: &[f32]) -> Result<Vec<Vec3>> {
        let mut points = self.points.clone();
        self.targets.iter().try_for_each(|target| target.apply(values, &mut points))?;
        Ok(points)
    }

    /// Where the points stand with every slider at its default.
    pub fn neutral_points(&self) -> Result<Vec<Vec3>> {
        self.shaped_points(&self.sliders.iter().map(|slider| slider.default).collect::<Vec<_>>())
    }
}

/// A rigged mesh with its sliders, wardrobe and slots. Cloning is cheap, and shares them.
#[derive(Clone)]
pub struct Character(Arc<LoadedCharacter>);

#[derive(Clone)]
struct LoadedCharacter {
    data: Arc<CharacterData>,
    humanoid: Option<Humanoid>,
    fingerprint: Fingerprint,
    neutral_points: Vec<Vec3>,
    slots: Vec<Slot>,
    neutral_slots: Vec<PlacedSlot>,
    /// The slots as they were before `slot_edits`.
    standard_slots: Arc<[Slot]>,
    slot_edits: SlotEdits,
    morphs: Vec<String>,
    /// Garments by name or path, read when first worn. They outlast a change of slots.
    garments: Arc<Mutex<BTreeMap<String, Arc<Garment>>>>,
    worn: Arc<Mutex<BTreeMap<String, Arc<Worn>>>>,
    /// Nothing in it depends on the slots.
    derived: Arc<Derived>,
}

impl Character {
    pub fn new(mut data: CharacterData, slots: Vec<Slot>) -> Result<Self> {
        let neutral_points = data.neutral_points()?;
        let neutral_slots = placed(&slots, &neutral_points, &data.skeleton);
        let mut morphs: Vec<String> =
            data.meshes.iter().flat_map(|mesh| &mesh.morphs).map(|morph| morph.name.clone()).collect();
        morphs.sort();
        morphs.dedup();
        let humanoid = Humanoid::new(&data.skeleton);
        if humanoid.is_none() {
            let missing = data.skeleton.roles().missing_names();
            data.warnings.push(format!("{} plays uncorrected: no joint has the roles {missing}", data.name));
        }
        Ok(Self(Arc::new(LoadedCharacter {
            fingerprint: Fingerprint::new(&data.skeleton, &neutral_points, morphs.len()),
            data: Arc::new(data),
            humanoid,
            neutral_points,
            standard_slots: slots.as_slice().into(),
            slot_edits: SlotEdits::default(),
            garments: Arc::default(),
            slots,
            neutral_slots,
            morphs,
            worn: Arc::default(),
            derived: Arc::default(),
        })))
    }

    /// Another character with the same files, and the `slots` that these edits make of its standard ones.
    pub(crate) fn reslotted(&self, slots: Vec<Slot>, slot_edits: SlotEdits) -> Self {
        let neutral_slots = placed(&slots, self.neutral_points(), self.skeleton());
        Self(Arc::new(LoadedCharacter {
            slots,
            neutral_slots,
            slot_edits,
            worn: Arc::default(),
            ..LoadedCharacter::clone(&self.0)
        }))
    }

    /// See [`Derived::get`].
    pub(crate) fn derived<T: Send + Sync + 'static>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        self.0.derived.get(make)
    }

    /// The same character, for which a slots file now starts from the slots that it has.
    pub(crate) fn with_slots_as_standard(mut self) -> Self {
        if let Some(own) = Arc::get_mut(&mut self.0) {
            (own.standard_slots, own.slot_edits) = (own.slots.as_slice().into(), SlotEdits::default());
        }
        self
    }

    /// The names of its joints, parents first. Poses and frames list joints in this order.
    pub fn joint_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.skeleton().joints().iter().map(|joint| joint.name.as_str())
    }

    /// The names of its sliders.
    pub fn slider_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.data().sliders.iter().map(|slider| slider.name.as_str())
    }

    /// The names of the morph targets that clips can play, in the order of a frame's weights.
    pub fn morph_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.morphs.iter().map(String::as_str)
    }

    /// What was amiss in its files, but not enough to refuse them.
    pub fn warnings(&self) -> &[String] {
        &self.data().warnings
    }

    /// A named shape: `neutral`, and where the character has sliders for them `wispy`, `sumo`, `athlete`,
    /// `pear` and `big-head`.
    pub fn preset(&self, name: &str) -> Result<Shape> {
        let neutral = || (name == "neutral").then(Shape::default);
        self.data()
            .presets
            .get(name)
            .cloned()
            .or_else(neutral)
            .ok_or_else(|| Error::unknown("body", name, self.preset_names()))
    }

    /// `neutral` first.
    pub fn preset_names(&self) -> impl Iterator<Item = &str> {
        let others = self.data().presets.keys().map(String::as_str).filter(|&name| name != "neutral");
        std::iter::once("neutral").chain(others)
    }

    pub fn data(&self) -> &CharacterData {
        &self.0.data
    }

    /// As it was given when the character was loaded.
    pub fn access(&self) -> &Access {
        &self.data().access
    }

    /// The neutral body's.
    #[inline]
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.0.data.skeleton
    }

    /// `None` for a character that lacks a required role, and so plays uncorrected.
    #[inline]
    pub fn humanoid(&self) -> Option<&Humanoid> {
        self.0.humanoid.as_ref()
    }

    pub fn neutral_points(&self) -> &[Vec3] {
        &self.0.neutral_points
    }

    #[inline]
    pub fn slots(&self) -> &[Slot] {
        &self.0.slots
    }

    /// Its first slots, as they are without a slots file.
    pub fn standard_slots(&self) -> &[Slot] {
        &self.0.standard_slots
    }

    pub fn slot_edits(&self) -> &SlotEdits {
        &self.0.slot_edits
    }

    /// On the neutral, undressed body.
    #[inline]
    pub(crate) fn neutral_slots(&self) -> &[PlacedSlot] {
        &self.0.neutral_slots
    }

    pub fn slot(&self, name: &str) -> Result<SlotId> {
        let names = self.slots().iter().map(|slot| slot.name.as_str());
        self.find_slot(name).ok_or_else(|| Error::unknown("slot", name, names))
    }

    pub fn find_slot(&self, name: &str) -> Option<SlotId> {
        self.slots()
            .iter()
            .position(|slot| slot.name.eq_ignore_ascii_case(name))
            .map(|index| SlotId(index as u16))
    }

    pub fn joint(&self, name: &str) -> Result<JointId> {
        let by_role = || self.skeleton().role(crate::rig::Role::from_name(name)?);
        let found = self.skeleton().find(name).or_else(by_role);
        found.ok_or_else(|| Error::unknown("joint", name, self.joint_names()))
    }

    /// Whether both are the same load of the same files.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    #[inline]
    pub fn fingerprint(&self) -> Fingerprint {
        self.0.fingerprint
    }

    /// Every slider's value in a shape.
    pub(crate) fn slider_values(&self, shape: &Shape) -> Result<Vec<f32>> {
        let sliders = &self.data().sliders;
        let mut values: Vec<f32> = sliders.iter().map(|slider| slider.default).collect();
        for (name, &value) in &shape.sliders {
            let named = answering(sliders.iter().map(|slider| slider.name.as_str()), name);
            if named.is_empty() {
                return Err(Error::unknown("slider", name, self.slider_names()));
            }
            for index in named {
                sliders[index].check(name, value)?;
                values[index] = value;
            }
        }
        Ok(values)
    }

    pub(super) fn garment(&self, name: &str) -> Result<Arc<Worn>> {
        let mut worn = self.0.worn.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = worn.get(name) {
            return Ok(Arc::clone(known));
        }
        let mut garments = self.0.garments.lock().unwrap_or_else(PoisonError::into_inner);
        if !garments.contains_key(name) {
            garments.insert(name.to_owned(), Arc::new((self.data().garments)(name, self.data())?));
        }
        let short = Path::new(name).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let new = Arc::new(Worn::new(Arc::clone(&garments[name]), short, self));
        worn.insert(name.to_owned(), Arc::clone(&new));
        Ok(new)
    }
}

fn placed(slots: &[Slot], points: &[Vec3], skeleton: &Skeleton) -> Vec<PlacedSlot> {
    let place = |slot: &Slot| {
        let (position, normal) = slot.on_skin(points);
        PlacedSlot::new(slot, position, normal, normal, skeleton)
    };
    slots.iter().map(place).collect()
}

impl fmt::Debug for Character {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Character").field(&self.data().name).finish()
    }
}
