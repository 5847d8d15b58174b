//! Ties one point of cloth to the patches of skin near it.

use std::cell::Cell;
use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::skin::Skin;
use crate::body::{Bounds, BoxTree};
use crate::{Error, Result};

/// Of one point.
const MOST_ANCHORS: usize = 40;
/// Cloth that is further than this many metres from the skin was made for another character or unit.
const FURTHEST: f32 = 1.0;

/// A patch's centre and unit normal on one body.
pub(super) type PatchFrame = (Vec3A, Vec3A);

#[derive(Debug, Default)]
pub(super) struct Anchors {
    /// The triangles of the patches that anchors name.
    pub patches: Vec<Vec<[u32; 3]>>,
    anchors: Vec<Anchor>,
}

#[derive(Debug, Clone, Copy)]
struct Anchor {
    patch: u32,
    weight: f32,
    /// The height over the patch, times the weight.
    lift: f32,
}

#[derive(Debug)]
pub(super) struct ClothPoint {
    rest: Vec3A,
    anchors: Range<usize>,
    /// The character's point under it, and its height over that.
    pub foot: u32,
    pub height: f32,
}

impl Anchors {
    pub fn place(&self, point: &ClothPoint, frames: &[PatchFrame]) -> Vec3A {
        let anchors = self.anchors[point.anchors.clone()].iter();
        point.rest + blend(anchors.map(|anchor| (anchor, frames[anchor.patch as usize])))
    }

    /// The mean normal of the skin under a point.
    pub fn up(&self, point: &ClothPoint, frames: &[PatchFrame]) -> Vec3A {
        let normal = |anchor: &Anchor| frames[anchor.patch as usize].1 * anchor.weight;
        self.anchors[point.anchors.clone()].iter().map(normal).sum::<Vec3A>().normalize_or_zero()
    }
}

/// The mean of the points that stand over each patch.
fn blend<'a>(anchors: impl Iterator<Item = (&'a Anchor, PatchFrame)>) -> Vec3A {
    let ([mut middle, mut up, mut lift], mut planes) = ([Vec3A::ZERO; 3], 0.0);
    for (anchor, (centre, normal)) in anchors {
        middle += centre * anchor.weight;
        up += normal * anchor.weight;
        lift += normal * anchor.lift;
        planes += centre.dot(normal) * anchor.weight;
    }
    // On a curve the mean centre lies under the skin, by half its mean depth under the patches' planes.
    middle + lift + up * (planes - middle.dot(up)) / 2.0
}

pub(super) struct Anchoring<'a> {
    pub anchors: Anchors,
    skin: &'a Skin,
    /// The centres of the skin's patches and their indices, in the tree's order.
    centres: Vec<(Vec3A, usize)>,
    tree: BoxTree<4>,
    /// For each of the skin's patches, its place among those of `anchors`.
    numbers: Vec<Option<u32>>,
    /// The distances and patches that held the last point, nearest first. They speed the next search.
    near: Vec<(f32, usize)>,
}

impl<'a> Anchoring<'a> {
    pub fn new(skin: &'a Skin) -> Self {
        let mut centres: Vec<_> = skin.patches.iter().map(|patch| patch.centre).zip(0..).collect();
        let tree = BoxTree::new(&mut centres, |&(centre, _)| Bounds::at(centre));
        Self {
            anchors: Anchors::default(),
            skin,
            centres,
            tree,
            numbers: vec![None; skin.patches.len()],
            near: Vec::new(),
        }
    }

    /// `limb` is the point's place among the skin's limbs.
    pub fn anchor(&mut self, at: Vec3A, limb: Vec3A) -> Result<ClothPoint> {
        let reach = self.gather(at, limb);
        let (foot, height) = self.foot(at.into()).ok_or_else(|| {
            Error::new(
                format!("a vertex of it lies more than {FURTHEST} m from the character's skin"),
                "model it on this character's neutral body, in metres",
            )
        })?;
        let Anchors { patches, anchors } = &mut self.anchors;
        let weight_of =
            |&(distance, patch): &(f32, usize)| (reach - distance).powi(2) * self.skin.patches[patch].area;
        let (total, first) =
            (self.near.iter().map(weight_of).sum::<f32>().max(f32::MIN_POSITIVE), anchors.len());
        for entry in &self.near {
            let (patch, weight) = (&self.skin.patches[entry.1], weight_of(entry) / total);
            let lift = weight * (at - patch.centre).dot(patch.normal);
            let patch = *self.numbers[entry.1].get_or_insert_with(|| {
                patches.push(patch.triangles.clone());
                patches.len() as u32 - 1
            });
            anchors.push(Anchor { patch, weight, lift });
        }
        let frames = self
            .near
            .iter()
            .map(|&(_, patch)| &self.skin.patches[patch])
            .map(|patch| (patch.centre, patch.normal));
        let rest = at - blend(anchors[first..].iter().zip(frames));
        Ok(ClothPoint { rest, anchors: first..anchors.len(), foot, height })
    }

    /// Finds the patches that hold a point, and returns the distance at which one would have no weight.
    fn gather(&mut self, at: Vec3A, limb: Vec3A) -> f32 {
        let reach_from = |nearest: f32| 1.5 * nearest + 0.018;
        let distance = |patch: usize| {
            let patch = &self.skin.patches[patch];
            (patch.centre.distance_squared(at) + patch.limb.distance_squared(limb)).sqrt()
        };
        let near = &mut self.near;
        let reach =
            Cell::new(near.drain(..).map(|(_, patch)| reach_from(distance(patch))).fold(FURTHEST, f32::min));
        let is_near = |bounds: &Bounds| bounds.distance_squared(at) < reach.get().powi(2);
        for (centre, patch) in self.tree.search(is_near).map(|index| self.centres[index]) {
            if is_near(&Bounds::at(centre)) {
                let distance = distance(patch);
                reach.set(reach.get().min(reach_from(distance)));
                near.push((distance, patch));
            }
        }
        near.retain(|&(distance, _)| distance < reach.get());
        near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let reach = near.get(MOST_ANCHORS).map_or(reach.get(), |&(distance, _)| distance + 1e-5);
        near.truncate(MOST_ANCHORS);
        reach
    }

    /// The nearest point of the nearest few patches, and how far over it `at` stands.
    fn foot(&self, at: Vec3) -> Option<(u32, f32)> {
        let skin = self.skin;
        let corners =
            self.near.iter().take(3).flat_map(|&(_, patch)| skin.patches[patch].triangles.as_flattened());
        let distances = corners.map(|&point| (point, skin.points[point as usize].distance_squared(at)));
        let (point, _) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((point, (at - skin.points[point as usize]).dot(skin.normals[point as usize])))
    }
}
