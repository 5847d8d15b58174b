//! Slots: named points pinned to the skin, and where one body puts them.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::{Influence, point_on};
use crate::rig::{Part, Skeleton, arc, rotation_in, smoothstep};

/// A slot's place among its character's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SlotId(pub u16);

impl SlotId {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// What a character's slots file says. Names are in lower case, and positions are on the neutral body at rest.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SlotEdits {
    /// A name that is not a standard slot's adds one.
    pub slots: BTreeMap<String, SlotEdit>,
    /// By the garment's name. They outrank those of the garment's own file.
    pub garments: BTreeMap<String, Places>,
}

impl SlotEdits {
    /// With every position so many metres higher.
    #[must_use]
    pub fn raised(&self, metres: f32) -> Self {
        let mut edits = self.clone();
        let own = edits.slots.values_mut().filter_map(|edit| edit.position.as_mut());
        own.chain(edits.garments.values_mut().flat_map(Places::values_mut)).for_each(|at| at.y += metres);
        edits
    }
}

/// What is left out stays as the standard has it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct SlotEdit {
    pub position: Option<Vec3>,
    pub zone: Option<f32>,
}

/// Where on a garment slots belong, by their names, when the neutral body wears it.
pub type Places = BTreeMap<String, Vec3>;

/// A slot as all of a character's bodies share it. Triangles here are of the character's points.
#[derive(Debug, Clone)]
pub struct Slot {
    pub name: String,
    pub triangle: [u32; 3],
    pub barycentric: Vec3,
    /// The skin around the pin. Its mean normal is steadier than one triangle's.
    pub patch: Vec<[u32; 3]>,
    pub influence: Influence,
    pub part: Part,
    /// Metres from the slot, on the neutral body, beyond which it leaves a hand alone.
    pub zone: f32,
}

impl Slot {
    /// Within this share of its zone's radius, a slot has its full weight.
    pub const CORE: f32 = 0.36;

    /// How much the slot steers a hand that is this far away: 1 in the zone's core, easing to 0 at its edge.
    #[inline]
    pub fn weight_at(&self, distance: f32) -> f32 {
        smoothstep(self.zone, Self::CORE * self.zone, distance)
    }

    /// Its position and unit normal on skin with these points.
    pub fn on_skin(&self, points: &[Vec3]) -> (Vec3, Vec3) {
        let corners = |triangle: [u32; 3]| triangle.map(|point| points[point as usize]);
        let area = |&triangle| {
            let [a, b, c] = corners(triangle);
            (b - a).cross(c - a)
        };
        let position = point_on(corners(self.triangle), self.barycentric);
        (position, self.patch.iter().map(area).sum::<Vec3>().normalize_or(Vec3::Z))
    }
}

/// A slot on one body: moved by its sliders and lifted by its garments.
#[derive(Debug, Clone, Copy)]
pub struct PlacedSlot {
    /// In model space, at rest.
    pub normal: Vec3,
    /// The position in the frame of each joint of the slot's influence.
    local: [Vec3A; 4],
    /// From the neutral body's normal to this one's, in the frame of the joint that weighs most.
    tilt: Quat,
}

impl PlacedSlot {
    pub(super) fn new(
        slot: &Slot,
        position: Vec3,
        normal: Vec3,
        neutral_normal: Vec3,
        skeleton: &Skeleton,
    ) -> Self {
        let rest = |joint: u16| &skeleton.rest_model()[usize::from(joint)];
        let local =
            slot.influence.joints.map(|joint| rest(joint).inverse().transform_point3a(position.into()));
        let tilt =
            rotation_in(&rest(slot.influence.joints[0]).matrix3, arc(neutral_normal.into(), normal.into()));
        Self { normal, local, tilt }
    }

    /// Where it is in a pose, given each joint there in model space.
    #[inline(always)]
    pub fn posed(&self, slot: &Slot, joint: impl Fn(usize) -> Affine3A) -> Vec3A {
        // Unused places weigh 0, and adding them is quicker than a branch.
        let mut sum = Vec3A::ZERO;
        for place in 0..4 {
            let carrier = joint(usize::from(slot.influence.joints[place]));
            sum += carrier.transform_point3a(self.local[place]) * slot.influence.weights[place];
        }
        sum
    }

    /// How the surface has turned from the neutral body's, as a model-space rotation in a pose.
    #[inline(always)]
    pub fn tilt(&self, slot: &Slot, model: &[Affine3A]) -> Quat {
        // Out of a joint's frame is into its transpose's.
        rotation_in(&model[slot.influence.owner().index()].matrix3.transpose(), self.tilt)
    }
}
