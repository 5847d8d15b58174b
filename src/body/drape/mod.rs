//! Makes a mesh that was modelled on the neutral body follow any shape, at the same thickness.
//!
//! The skin is cut into small patches. A point of cloth keeps its height over each patch near it:
//!
//! ```text
//! point = rest + Σ weight · (centre + height · normal)
//! ```
//!
//! `centre` and `normal` are a patch's on the shaped body, and `rest` is whatever makes the sum right on
//! the neutral one. The further off a point stands, the more patches share it, so a skirt spans both legs
//! and a thick jacket ignores a navel. Weights depend on a point's place and not on its garment, so buttons
//! stay on their cloth and layers keep their order.

mod cover;
mod skin;
mod tree;

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec3A};

use self::cover::Cover;
use self::skin::{Skin, frame};
use self::tree::{Bounds, Tree};
use super::{CharacterData, Fit, Garment, Mesh};
use crate::rig::JointId;
use crate::{Error, Result};

/// Of one point.
const MOST_ANCHORS: usize = 40;
/// Cloth that is further than this many metres from the skin was made for another character or unit.
const FURTHEST: f32 = 1.0;
/// A lower layer stays this many metres under its ceiling, or a third of it if that is less.
const LINING: f32 = 0.005;

#[derive(Debug)]
pub(crate) struct Drape {
    /// The triangles of the patches that anchors name.
    patches: Vec<Vec<[u32; 3]>>,
    anchors: Vec<Anchor>,
    points: Vec<Point>,
    ceilings: Vec<f32>,
}

#[derive(Debug, Clone, Copy)]
struct Anchor {
    patch: u32,
    weight: f32,
    /// The height over the patch, times the weight.
    lift: f32,
}

#[derive(Debug)]
struct Point {
    rest: Vec3A,
    anchors: Range<usize>,
    /// The character's point under it, and its height over that.
    foot: u32,
    height: f32,
}

impl Drape {
    /// Ties a mesh, whose `points` number its distinct positions from 0, to the character's neutral body.
    /// Skin whose strongest joint `is_revealed` is drawn even where it is covered.
    pub fn garment(
        mesh: Mesh,
        layer: i32,
        character: &CharacterData,
        is_revealed: impl Fn(JointId) -> bool,
    ) -> Result<Garment> {
        let skin = Skin::new(character)?;
        let mut drape = Self::anchored(&mesh, &skin)?;
        let Cover { ceilings, hides } = Cover::new(&skin, &mesh, is_revealed);
        drape.ceilings = ceilings;
        let (name, fit) = (mesh.name.clone(), Fit::Surface(drape));
        Ok(Garment { name, mesh: Arc::new(mesh), fit, hides, layer, warnings: Vec::new() })
    }

    /// Where its points stand on a body with these points, pressed under the `ceiling` over each of those.
    pub fn points(&self, body: &[Vec3], ceiling: impl Fn(usize) -> f32) -> Vec<Vec3> {
        let frames = self.patches.iter().map(|triangles| frame(triangles, body));
        let frames: Vec<_> = frames.map(|(centre, normal)| (centre, normal.normalize_or_zero())).collect();
        let place = |point: &Point| {
            let anchors = &self.anchors[point.anchors.clone()];
            let mut at = point.rest;
            for anchor in anchors {
                let (centre, normal) = frames[anchor.patch as usize];
                at += centre * anchor.weight + normal * anchor.lift;
            }
            let ceiling = ceiling(point.foot as usize);
            let excess = point.height - (ceiling - LINING).max(ceiling * 2.0 / 3.0);
            if excess > 0.0 {
                let up: Vec3A =
                    anchors.iter().map(|anchor| frames[anchor.patch as usize].1 * anchor.weight).sum();
                at -= up.normalize_or_zero() * excess;
            }
            Vec3::from(at)
        };
        self.points.iter().map(place).collect()
    }

    /// How high a lower layer may stand over one of the character's points.
    pub fn ceiling(&self, point: usize) -> f32 {
        self.ceilings[point]
    }

    /// The character's point under one of its own.
    pub fn foot(&self, point: u32) -> usize {
        self.points[point as usize].foot as usize
    }

    fn anchored(mesh: &Mesh, skin: &Skin) -> Result<Self> {
        let mut places =
            vec![(Vec3A::ZERO, Vec3A::ZERO); mesh.points.iter().max().map_or(0, |&last| last as usize + 1)];
        for ((&point, &at), influence) in mesh.points.iter().zip(&mesh.positions).zip(&mesh.influences) {
            places[point as usize] = (at.into(), skin.limbs.of(influence));
        }
        let tree = Tree::new(skin.patches.iter().map(|patch| [patch.centre; 2]));
        let mut drape =
            Self { patches: Vec::new(), anchors: Vec::new(), points: Vec::new(), ceilings: Vec::new() };
        let mut numbers = vec![None; skin.patches.len()];
        let mut near = Vec::new();
        for (at, limb) in places {
            let reach = gather(skin, &tree, at, limb, &mut near).ok_or_else(|| {
                Error::new(
                    format!("a vertex of it lies more than {FURTHEST} m from the character's skin"),
                    "model it on this character's neutral body, in metres",
                )
            })?;
            let say =
                |&(distance, patch): &(f32, usize)| (reach - distance).powi(2) * skin.patches[patch].area;
            let (total, first) = (near.iter().map(say).sum::<f32>(), drape.anchors.len());
            let mut rest = at;
            for entry in &near {
                let (patch, weight) = (&skin.patches[entry.1], say(entry) / total);
                let lift = weight * (at - patch.centre).dot(patch.normal);
                rest -= patch.centre * weight + patch.normal * lift;
                let patch = *numbers[entry.1].get_or_insert_with(|| {
                    drape.patches.push(patch.triangles.clone());
                    drape.patches.len() as u32 - 1
                });
                drape.anchors.push(Anchor { patch, weight, lift });
            }
            let (foot, height) = foot(skin, at.into(), &near);
            drape.points.push(Point { rest, anchors: first..drape.anchors.len(), foot, height });
        }
        Ok(drape)
    }
}

/// Replaces `near` with the patches that hold a point, nearest first, and returns the distance at which a
/// patch would have no say. What `near` held for the point before speeds the search.
fn gather(skin: &Skin, tree: &Tree, at: Vec3A, limb: Vec3A, near: &mut Vec<(f32, usize)>) -> Option<f32> {
    let reach_from = |nearest: f32| 1.5 * nearest + 0.018;
    let distance = |patch: usize| {
        let patch = &skin.patches[patch];
        (patch.centre.distance_squared(at) + patch.limb.distance_squared(limb)).sqrt()
    };
    let reach =
        Cell::new(near.iter().map(|&(_, patch)| reach_from(distance(patch))).fold(FURTHEST, f32::min));
    near.clear();
    let meets = |[low, high]: Bounds| at.clamp(low, high).distance_squared(at) < reach.get().powi(2);
    tree.search(&meets, &mut |patch| {
        let distance = distance(patch);
        reach.set(reach.get().min(reach_from(distance)));
        near.push((distance, patch));
    });
    near.retain(|&(distance, _)| distance < reach.get());
    near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let reach = near.get(MOST_ANCHORS).map_or(reach.get(), |&(distance, _)| distance + 1e-5);
    near.truncate(MOST_ANCHORS);
    (!near.is_empty()).then_some(reach)
}

/// The nearest point of the nearest few patches, and how far over it `at` stands.
fn foot(skin: &Skin, at: Vec3, near: &[(f32, usize)]) -> (u32, f32) {
    let corners = near.iter().take(3).flat_map(|&(_, patch)| skin.patches[patch].triangles.as_flattened());
    let distances = corners.map(|&point| (point, skin.points[point as usize].distance_squared(at)));
    let point = distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(point, _)| point);
    (point, (at - skin.points[point as usize]).dot(skin.normals[point as usize]))
}
