//! Characters, from files or from arrays.

use std::path::Path;

use ref_cast::{RefCastCustom, ref_cast_custom};

use crate::{Access, Error, Result, Shape, Transform};

/// A rigged mesh with its sliders, wardrobe and slots. Cloning is cheap, and shares them.
#[derive(Debug, Clone, RefCastCustom)]
#[repr(transparent)]
pub struct Character(pub(crate) akimbo_core::Character);

/// One of a [`Character`]'s sliders, as an interface would show it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Slider<'a> {
    /// For [`Shape::with_slider`].
    pub name: &'a str,
    /// Such as `torso` or `nose`; `morphs` for one that is a morph target of the character's file.
    pub group: &'a str,
    /// The least that it takes.
    pub min: f32,
    /// The most.
    pub max: f32,
    /// Its value on the neutral body.
    pub default: f32,
}

impl Character {
    /// The names that [`Character::built_in`] knows.
    pub fn built_in_names() -> Vec<String> {
        akimbo_core::formats::builtin::character_names()
    }

    /// One of the built-in cast: `adult` or `child`.
    ///
    /// # Errors
    /// If there is none of this name, as is always so without the `cast` feature.
    pub fn built_in(name: &str) -> Result<Self> {
        akimbo_core::Character::built_in(name).map(Self).map_err(Error)
    }

    /// Reads a GLB, VRM or FBX file from memory, or a glTF file with its data embedded. `name`, such as
    /// `hero.glb`, is for messages. A texture in another file counts as missing.
    ///
    /// # Errors
    /// If the file is damaged or of another kind, or keeps its buffers in other files.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        akimbo_core::Character::from_bytes(name, bytes).map(Self).map_err(Error)
    }

    /// Reads a glTF, GLB, VRM or FBX file, or MakeHuman's data folder, zip or wheel, and places the slots.
    /// A `NAME.character.toml` beside the file gives it sliders, presets and a wardrobe, and a
    /// `NAME.slots.toml` moves and adds slots.
    ///
    /// # Errors
    /// If the file is missing, damaged or of another kind.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        akimbo_core::Character::load(path).map(Self).map_err(Error)
    }

    /// As [`Character::load`], for a file that names others outside its own folder. `access` also holds for the
    /// garments that it is given.
    ///
    /// # Errors
    /// As for [`Character::load`].
    pub fn load_with(path: impl AsRef<Path>, access: &Access) -> Result<Self> {
        akimbo_core::Character::load_with(path.as_ref(), &access.0).map(Self).map_err(Error)
    }

    /// The same character with the slots of a slots file, in place of any that it had from another.
    /// [`Character::load`] does this by itself for a `NAME.slots.toml` beside the model.
    ///
    /// # Errors
    /// If the file is missing or is not a slots file, or a position in it is far from this character's skin.
    pub fn with_slots(&self, path: impl AsRef<Path>) -> Result<Self> {
        self.0.with_slots(path).map(Self).map_err(Error)
    }

    /// The names of its joints, parents first. Poses and frames list joints in this order.
    pub fn joint_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.joint_names()
    }

    /// The names of its sliders.
    pub fn slider_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.slider_names()
    }

    /// Its sliders, in the same order.
    pub fn sliders(&self) -> impl ExactSizeIterator<Item = Slider<'_>> {
        self.0.data().sliders.iter().map(|slider| {
            let akimbo_core::body::Slider { name, group, min, max, default } = slider;
            Slider { name, group, min: *min, max: *max, default: *default }
        })
    }

    /// The names that [`Character::preset`] knows, `neutral` first.
    pub fn preset_names(&self) -> impl Iterator<Item = &str> {
        self.0.preset_names()
    }

    /// The names of its wardrobe's garments, for [`Shape::wearing`].
    pub fn garment_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.data().wardrobe.iter().map(String::as_str)
    }

    /// The names of its slots, for [`Frame::slot`](crate::Frame::slot) and for markup.
    pub fn slot_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.slots().iter().map(|slot| slot.name.as_str())
    }

    /// The place among [`Character::joint_names`] of the joint of this name, or of this VRM role such as `leftHand`.
    pub fn joint(&self, name: &str) -> Option<usize> {
        self.0.joint(name).ok().map(|joint| joint.index())
    }

    /// The names of the morph targets that clips can play, in the order of a frame's weights.
    pub fn morph_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.morph_names()
    }

    /// What was amiss in its files, but not enough to refuse them.
    pub fn warnings(&self) -> &[String] {
        self.0.warnings()
    }

    /// A named shape: `neutral`, and where the character has sliders for them `wispy`, `sumo`, `athlete`,
    /// `pear` and `big-head`.
    ///
    /// # Errors
    /// If it has none of this name.
    pub fn preset(&self, name: &str) -> Result<Shape> {
        self.0.preset(name).map(Shape).map_err(Error)
    }

    /// Each joint's parent, by its place among [`Character::joint_names`].
    pub fn joint_parents(&self) -> impl ExactSizeIterator<Item = Option<usize>> {
        self.0.skeleton().joints().iter().map(|joint| Some(joint.parent?.index()))
    }

    /// A random person: sliders, and where the character has them, clothes, hair and colours. A seed gives
    /// the same shape on every machine, for as long as the character's files stay the same.
    pub fn random_shape(&self, seed: u64) -> Shape {
        Shape(self.0.random_shape(seed))
    }

    #[ref_cast_custom]
    pub(crate) fn wrap(inner: &akimbo_core::Character) -> &Self;
}

/// Makes a [`Character`] of a rig and meshes that another engine holds. It stands in metres on the floor, with
/// Y up, facing +Z. Nothing is checked until [`CharacterBuilder::build`]. For a rig in any other state, there is
/// [`HostRigBuilder`](crate::HostRigBuilder).
#[derive(Debug, Clone)]
#[must_use]
pub struct CharacterBuilder(pub(crate) akimbo_core::CharacterBuilder);

impl CharacterBuilder {
    /// `name` is for messages.
    pub fn new(name: &str) -> Self {
        Self(akimbo_core::CharacterBuilder::new(name))
    }

    /// Adds a joint, which is known by its place among them, from 0. Its `parent` must come before it. `rest` is
    /// relative to that, in the pose in which the skin is bound.
    pub fn joint(self, name: &str, parent: Option<usize>, rest: impl Into<Transform>) -> Self {
        Self(self.0.joint(name, parent, rest.into().into()))
    }

    /// Gives a role, by its VRM name such as `leftUpperArm`, to the joint of this name. The others are guessed.
    pub fn role(self, role: &str, joint: &str) -> Self {
        Self(self.0.role(role, joint))
    }

    /// Adds a skinned mesh, after the joints. `positions` are in model space at rest, and triangles run
    /// counter-clockwise seen from outside. `joints` and `weights` have a row for each vertex.
    pub fn mesh(
        self,
        name: &str,
        positions: &[[f32; 3]],
        triangles: &[[u32; 3]],
        joints: &[[u16; 4]],
        weights: &[[f32; 4]],
    ) -> Self {
        Self(self.0.mesh(name, positions, triangles, joints, weights))
    }

    /// Adds a morph target to the last mesh: how far each vertex moves. It becomes a slider too.
    pub fn morph(self, name: &str, shifts: &[[f32; 3]]) -> Self {
        Self(self.0.morph(name, shifts))
    }

    /// Finds the roles, makes the body sliders and places the slots, as for a file. Joints and vertices keep
    /// their order.
    ///
    /// # Errors
    /// If an index is out of range, a list has the wrong length, a number is not finite, a vertex has no weight,
    /// a name is unknown, or there is no triangle.
    pub fn build(self) -> Result<Character> {
        self.0.build().map(Character).map_err(Error)
    }
}
