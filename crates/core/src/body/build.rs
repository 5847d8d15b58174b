//! One shape of a character, in one outfit.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::{Affine3A, Vec3, Vec3A};

use super::derived::Derived;
use super::masking::hidden;
use super::outfit::Outfit;
use super::{
    Character, CharacterData, Material, Mesh, PlacedSlot, Proportions, Ray, Section, Shape, ShapedMesh,
    Slider, Slot, SlotId, Worn, linear,
};
use crate::Result;
use crate::rig::shuffle::prefetch;
use crate::rig::{Humanoid, Joint, JointId, Side, Skeleton, smoothstep};

/// Metres by which a body departs from the one that a clip was keyed on before it is corrected in full. Up to there
/// some of the animator's overlaps stay, so that a slider leads smoothly away from the keyed pose.
const DEPARTURE: f32 = 0.02;

/// One shape of a [`Character`] in one outfit: slider values, a skeleton and slots. It holds no vertices,
/// so a crowd can have thousands. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct Body(Arc<BodyData>);

#[derive(Debug)]
struct BodyData {
    hot: HotData,
    shape: Shape,
    values: Vec<f32>,
    /// Metres by which its points were raised to stand on the floor.
    rise: f32,
    worn: Vec<Arc<Worn>>,
    skeleton: Arc<Skeleton>,
    inverse_binds: Vec<Affine3A>,
    humanoid: Option<Humanoid>,
    derived: Derived,
}

/// All that a frame reads, kept together because a crowd fetches it from memory for every body.
#[derive(Debug)]
struct HotData {
    character: Character,
    proportions: Proportions,
    slots: Vec<PlacedSlot>,
    morph_gains: Vec<f32>,
    palms: [Vec3A; 2],
}

impl Body {
    /// Shapes and dresses a character. Sliders and garments are read from their files when first used.
    pub fn new(character: &Character, shape: &Shape) -> Result<Self> {
        let values = character.slider_values(shape)?;
        let mut worn =
            worn_names(character, shape).map(|name| character.garment(name)).collect::<Result<Vec<_>>>()?;
        worn.sort_by_key(|worn| worn.garment.layer);
        check_colors(character, &worn, shape)?;

        let points = character.data().shaped_points(&values)?;
        let rise = rise(character.data(), character.neutral_points(), &points);
        let points = raised(points, rise);
        let skeleton = shaped_skeleton(character.data(), character.neutral_points(), &points)?;
        let outfit = Outfit::new(&worn, &points);
        let place = |(index, (slot, neutral)): (usize, (&Slot, &PlacedSlot))| {
            let (origin, direction) = slot.on_skin(&points);
            let position = outfit.place(index, Ray { origin, direction });
            PlacedSlot::new(slot, position, direction, neutral.normal, &skeleton)
        };
        let slots = character.slots().iter().zip(character.neutral_slots()).enumerate().map(place).collect();
        let humanoid = Humanoid::new(&skeleton);
        let hot = HotData {
            character: character.clone(),
            proportions: Proportions::new(character, &skeleton),
            slots,
            morph_gains: morph_gains(character, &values),
            palms: humanoid.as_ref().map_or([Vec3A::ZERO; 2], |rig| rig.arms.each_ref().map(|arm| arm.palm)),
        };
        Ok(Self(Arc::new(BodyData {
            hot,
            shape: shape.clone(),
            values,
            rise,
            inverse_binds: skeleton.rest_model().iter().map(Affine3A::inverse).collect(),
            humanoid,
            worn,
            skeleton,
            derived: Derived::default(),
        })))
    }

    /// The character that it is a shape of.
    #[inline]
    pub fn character(&self) -> &Character {
        &self.0.hot.character
    }

    /// See [`Derived::get`].
    pub(crate) fn derived<T: Send + Sync + 'static>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        self.0.derived.get(make)
    }

    /// The recipe that it was built from.
    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    /// What was amiss in its garments' files, but not enough to refuse them.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.worn.iter().flat_map(|worn| &worn.garment.warnings).map(String::as_str)
    }

    /// Whether it has the character's own shape, and wears only what it came with. Colours do not count.
    pub(crate) fn is_neutral(&self) -> bool {
        let sliders = &self.character().data().sliders;
        self.wears_only_its_own()
            && sliders.iter().zip(&self.0.values).all(|(slider, &value)| value == slider.default)
    }

    /// The most metres by which one of its slots is away from the neutral body's. Another garment is a change of any size.
    fn departure(&self) -> f32 {
        let character = self.character();
        let at_rest = |placed: &PlacedSlot, slot, skeleton: &Skeleton| {
            placed.posed(slot, |joint| skeleton.rest_model()[joint])
        };
        let slots = character.slots().iter().zip(self.slots().iter().zip(character.neutral_slots()));
        let shifts = slots.map(|(slot, (own, neutral))| {
            at_rest(own, slot, self.skeleton()).distance(at_rest(neutral, slot, character.skeleton()))
        });
        if self.wears_only_its_own() { shifts.fold(0.0, f32::max) } else { f32::MAX }
    }

    /// From 0, for the neutral body, to 1 for one that is far enough from it to be corrected in full.
    pub fn departed(&self) -> f32 {
        smoothstep(0.0, DEPARTURE, self.departure())
    }

    fn wears_only_its_own(&self) -> bool {
        let data = self.character().data();
        let own = || data.always_worn.iter().chain(&data.own_garments);
        self.shape().wear.iter().all(|worn| own().any(|own| own.eq_ignore_ascii_case(worn)))
    }

    /// The value of the slider of this name.
    pub fn slider(&self, name: &str) -> Option<f32> {
        self.find_slider(name).map(|(_, value)| value)
    }

    /// The same, if it is not at its default.
    pub fn moved_slider(&self, name: &str) -> Option<f32> {
        self.find_slider(name).filter(|(slider, value)| *value != slider.default).map(|(_, value)| value)
    }

    fn find_slider(&self, name: &str) -> Option<(&Slider, f32)> {
        let mut sliders = self.character().data().sliders.iter().zip(self.0.values.iter().copied());
        sliders.find(|(slider, _)| slider.name.eq_ignore_ascii_case(name))
    }

    /// What it wears, innermost first, as the garments' meshes follow the character's in [`Body::meshes`].
    pub fn worn(&self) -> &[Arc<Worn>] {
        &self.0.worn
    }

    /// Starts to fetch from memory what leads to its bones and slots. In a crowd they are seldom in the cache.
    pub(crate) fn prefetch(&self) {
        dispatch!(Level::new(), simd => prefetch(simd, &self.0.hot));
    }

    pub(crate) fn prefetch_bones(&self) {
        dispatch!(Level::new(), simd => {
            self.0.hot.proportions.prefetch(simd);
            prefetch(simd, &self.0.hot.morph_gains[..]);
        });
    }

    pub(crate) fn prefetch_slots(&self, slots: impl Iterator<Item = SlotId>) {
        dispatch!(Level::new(), simd => for slot in slots.filter_map(|slot| self.0.hot.slots.get(slot.index())) {
            prefetch(simd, slot);
        });
    }

    /// The middle of a hand, in the hand's frame.
    #[inline]
    pub fn palm(&self, side: Side) -> Vec3A {
        self.0.hot.palms[side.index()]
    }

    /// The same for clones, and different for all others while this one lives.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// The character's joints and rest rotations, at this body's positions.
    #[inline]
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.0.skeleton
    }

    #[inline]
    pub fn inverse_binds(&self) -> &[Affine3A] {
        &self.0.inverse_binds
    }

    /// What a clip's morph weights are multiplied by, in the order of the character's morphs.
    pub fn morph_gains(&self) -> &[f32] {
        &self.0.hot.morph_gains
    }

    #[inline]
    pub fn humanoid(&self) -> Option<&Humanoid> {
        self.0.humanoid.as_ref()
    }

    #[inline]
    pub(crate) fn proportions(&self) -> &Proportions {
        &self.0.hot.proportions
    }

    #[inline]
    pub fn slots(&self) -> &[PlacedSlot] {
        &self.0.hot.slots
    }

    /// How much more of each of the character's targets it holds than the neutral body does, and the metres by
    /// which it was then raised. See [`basis`](super::basis).
    pub fn mixture(&self) -> (impl Iterator<Item = f32>, f32) {
        let data = self.character().data();
        let defaults: Vec<f32> = data.sliders.iter().map(|slider| slider.default).collect();
        (
            data.targets.iter().map(move |rule| rule.weight(&self.0.values) - rule.weight(&defaults)),
            self.0.rise,
        )
    }

    /// A material's linear colour on this body.
    pub fn color(&self, material: &Material) -> [f32; 3] {
        let [red, green, blue, _] = material.color;
        self.shape().colors.get(&material.name).map_or([red, green, blue], |&srgb| linear(srgb))
    }

    /// Works out the vertices: the character's meshes in their order, then one for each garment.
    pub fn meshes(&self) -> Vec<ShapedMesh> {
        let character = self.character();
        let neutral = character.neutral_points();
        // Building the body has read every target that these values need, so this cannot fail.
        let points = character.data().shaped_points(&self.0.values).unwrap_or_else(|_| neutral.to_vec());
        let points = raised(points, self.0.rise);
        let outfit = Outfit::new(&self.0.worn, &points);
        let hidden = hidden(&self.0.worn, points.len());

        let level = character.data().levels.iter().take(self.shape().detail).next_back();

        let own = character.data().meshes.iter().enumerate().map(|(index, mesh)| {
            let moved = |(position, &point): (&Vec3, &u32)| {
                position + (points[point as usize] - neutral[point as usize])
            };
            let positions = mesh.positions.iter().zip(&mesh.points).map(moved).collect();
            let sections = level.map_or(&mesh.sections, |level| &level[index]);
            let mut shaped = self.shaped(mesh, sections, positions);
            let is_hidden = |vertex: u32| hidden[mesh.points[vertex as usize] as usize];
            for section in &mut shaped.sections {
                outfit.trim_skin(&mut section.triangles, level.is_some(), is_hidden);
            }
            shaped
        });
        let garments = outfit.worn.iter().enumerate().map(|(index, worn)| {
            let (mesh, fitted) = (&worn.garment.mesh, outfit.tucked(index, points.len()));
            let positions = mesh.points.iter().map(|&point| fitted[point as usize]).collect();
            let mut shaped = ShapedMesh { is_garment: true, ..self.shaped(mesh, &mesh.sections, positions) };
            outfit.trim(index, points.len(), &mut shaped.sections);
            shaped
        });
        own.chain(garments).collect()
    }

    fn shaped(&self, mesh: &Arc<Mesh>, sections: &[Section], positions: Vec<Vec3>) -> ShapedMesh {
        let normals = mesh.normals_at(&positions);
        let coloured = |section: &Section| {
            let mut section = section.clone();
            let color = self.color(&section.material);
            section.material.color[..3].copy_from_slice(&color);
            section
        };
        let sections = sections.iter().map(coloured).collect();
        ShapedMesh { mesh: Arc::clone(mesh), positions, normals, sections, is_garment: false }
    }
}

fn worn_names<'a>(character: &'a Character, shape: &'a Shape) -> impl Iterator<Item = &'a String> {
    let data = character.data();
    let is_replaced = |index: usize| {
        let mut sets = data.alternatives.iter().filter(|set| set.contains(&shape.wear[index]));
        sets.any(|set| shape.wear[index + 1..].iter().any(|later| set.contains(later)))
    };
    let chosen =
        (0..shape.wear.len()).filter(move |&index| !is_replaced(index)).map(|index| &shape.wear[index]);
    data.always_worn.iter().chain(chosen.filter(|name| !data.always_worn.contains(name)))
}

fn morph_gains(character: &Character, values: &[f32]) -> Vec<f32> {
    let gain = |name: &str| {
        let ramps = character.data().gains.iter().filter(|(morph, _)| morph == name);
        1.0 + ramps.map(|(_, ramp)| ramp.share(values)).sum::<f32>()
    };
    character.morph_names().map(gain).collect()
}

/// A colour may be for a garment of the wardrobe that is not worn just now.
fn check_colors(character: &Character, worn: &[Arc<Worn>], shape: &Shape) -> Result<()> {
    let meshes = character.data().meshes.iter().chain(worn.iter().map(|worn| &worn.garment.mesh));
    let materials = meshes.flat_map(|mesh| &mesh.sections).map(|section| section.material.name.as_str());
    let known: Vec<&str> =
        materials.chain(character.data().wardrobe.iter().map(String::as_str)).chain(["hair"]).collect();
    match shape.colors.keys().find(|name| !known.contains(&name.as_str())) {
        Some(name) => Err(crate::Error::unknown("colour", name, known)),
        None => Ok(()),
    }
}

/// How far to raise shaped points so that the soles are where the neutral body's are.
pub(super) fn rise(data: &CharacterData, neutral: &[Vec3], points: &[Vec3]) -> f32 {
    let lowest = |points: &[Vec3]| {
        let drawn = data.meshes.iter().flat_map(|mesh| &mesh.points);
        drawn.map(|&point| points[point as usize].y).reduce(f32::min).unwrap_or(0.0)
    };
    lowest(neutral) - lowest(points)
}

pub(super) fn raised(mut points: Vec<Vec3>, rise: f32) -> Vec<Vec3> {
    points.iter_mut().for_each(|point| point.y += rise);
    points
}

/// Joints move with their points and keep their rest rotations, so a clip's rotations suit every body.
pub(super) fn shaped_skeleton(
    data: &CharacterData,
    before: &[Vec3],
    points: &[Vec3],
) -> Result<Arc<Skeleton>> {
    let neutral = &data.skeleton;
    let mut shifts: Vec<Vec3> = Vec::with_capacity(neutral.len());
    let mut joints: Vec<Joint> = neutral.joints().to_vec();
    for (index, joint) in joints.iter_mut().enumerate() {
        let inherited = joint.parent.map_or(Vec3::ZERO, |parent| shifts[parent.index()]);
        let followed = data.joint_points.get(index).map_or(&[][..], Vec::as_slice);
        let sum: Vec3 = followed.iter().map(|&point| points[point as usize] - before[point as usize]).sum();
        let shift = if followed.is_empty() { inherited } else { sum / followed.len() as f32 };
        if shift != inherited {
            let parent = neutral.parent_rest(JointId(index as u16));
            joint.rest.translation += parent.inverse().transform_vector3(shift - inherited);
        }
        shifts.push(shift);
    }
    if joints == neutral.joints() {
        return Ok(Arc::clone(neutral));
    }
    Ok(Arc::new(Skeleton::new(joints)?.with_roles(neutral.roles().clone())))
}
