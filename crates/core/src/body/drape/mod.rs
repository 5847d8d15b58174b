//! Makes a mesh that was modelled on the neutral body follow any shape, at the same thickness.
//!
//! The skin is cut into small patches. A point of cloth keeps its height over each patch near it:
//!
//! ```text
//! point = rest + Σ weight · (centre + height · normal) + sag
//! ```
//!
//! `centre` and `normal` are a patch's on the shaped body, `sag` gives back what a mean loses on a curve,
//! and `rest` is whatever makes the sum right on the neutral body. The further off a point stands, the more
//! patches share it, so a skirt spans both legs and a thick jacket ignores a navel. Weights depend on a
//! point's place and not on its garment, so buttons stay on their cloth and layers keep their order.

mod anchor;
mod cover;
mod skin;

use std::sync::Arc;

use glam::{Vec3, Vec3A};

use self::anchor::{Anchoring, Anchors, ClothPoint, PatchFrame};
use self::cover::Cover;
use self::skin::{Limbs, Skin, frame};
use super::{CharacterData, Fit, Garment, Mesh, Places};
use crate::Result;
use crate::rig::{JointId, Role, Side, smoothstep};

/// A lower layer stays this many metres under its ceiling, or two fifths of it if that is less.
const LINING: f32 = 0.007;

#[derive(Debug)]
pub struct Drape {
    anchors: Anchors,
    points: Vec<ClothPoint>,
    hangers: Vec<Hanger>,
    ceilings: Vec<f32>,
    is_headwear: bool,
}

/// Makes a point of a skirt fall from wide hips, where it would follow the thighs back in.
#[derive(Debug)]
struct Hanger {
    point: usize,
    /// Straight above it on the neutral body, level with the hip joints.
    above: ClothPoint,
    /// Level, and away from the body's axis. Its squared length is the share of the gap that is closed.
    outward: Vec3A,
}

impl Drape {
    /// Ties a mesh, whose `points` number its distinct positions from 0, to the character's neutral body.
    /// Skin whose strongest joint `is_revealed` is drawn even where it is covered, and cloth hangs free of
    /// revealed thighs.
    pub fn garment(
        mesh: Mesh,
        layer: i32,
        character: &CharacterData,
        is_revealed: impl Fn(JointId) -> bool,
    ) -> Result<Garment> {
        let (skin, skeleton) = (Skin::new(character)?, &character.skeleton);
        let mut places =
            vec![(Vec3A::ZERO, Vec3A::ZERO); mesh.points.iter().max().map_or(0, |&last| last as usize + 1)];
        for ((&point, &at), influence) in mesh.points.iter().zip(&mesh.positions).zip(&mesh.influences) {
            places[point as usize] = (at.into(), skin.limbs.of(influence));
        }
        let mut anchoring = Anchoring::new(&skin);
        let points =
            places.iter().map(|&(at, limb)| anchoring.anchor(at, limb)).collect::<Result<Vec<_>>>()?;
        let is_free = |side| skeleton.role(Role::UpperLeg(side)).is_some_and(&is_revealed);
        let hangers = match skeleton.pair_positions(Role::UpperLeg) {
            Some([left, right]) if Side::BOTH.into_iter().all(is_free) => {
                hangers(&mut anchoring, &places, left.midpoint(right).into())?
            }
            _ => Vec::new(),
        };
        let Cover { ceilings, hides } = Cover::new(&skin, &mesh, &points, is_revealed);
        let is_headwear = places.iter().all(|(_, limb)| limb.y > Limbs::HEAD / 2.0);
        let fit = Fit::Surface(Self { anchors: anchoring.anchors, points, hangers, ceilings, is_headwear });
        Ok(Garment { mesh: Arc::new(mesh), fit, hides, layer, places: Places::new(), warnings: Vec::new() })
    }

    /// Where its points stand on a body with these points, pressed under the `ceiling` over each of those.
    pub fn points(&self, body: &[Vec3], ceiling: impl Fn(usize) -> f32) -> Vec<Vec3> {
        let frames = self.anchors.patches.iter().map(|triangles| frame(triangles, body));
        let frames: Vec<PatchFrame> =
            frames.map(|(centre, normal)| (centre, normal.normalize_or_zero())).collect();
        let mut placed: Vec<Vec3A> =
            self.points.iter().map(|point| self.anchors.place(point, &frames)).collect();
        for Hanger { point, above, outward } in &self.hangers {
            let gap = (self.anchors.place(above, &frames) - placed[*point]).dot(*outward);
            placed[*point] += outward * gap.max(0.0);
        }
        let pressed = |(point, at): (&ClothPoint, Vec3A)| {
            let ceiling = ceiling(point.foot as usize);
            let excess = point.height - (ceiling - LINING).max(ceiling * 0.6);
            Vec3::from(if excess > 0.0 { at - self.anchors.up(point, &frames) * excess } else { at })
        };
        self.points.iter().zip(placed).map(pressed).collect()
    }

    /// Whether it presses a lower layer. A hat presses hair, but hair does not dent a collar.
    pub fn presses(&self, inner: &Self) -> bool {
        inner.is_headwear || !self.is_headwear
    }

    /// How high a lower layer may stand over one of the character's points.
    pub fn ceiling(&self, point: usize) -> f32 {
        self.ceilings[point]
    }

    /// Those of its points that hang below the hips, free of the thighs.
    pub fn hanging(&self) -> impl Iterator<Item = usize> {
        self.hangers.iter().map(|hanger| hanger.point)
    }

    /// The character's point under one of its own.
    pub fn foot(&self, point: u32) -> usize {
        self.points[point as usize].foot as usize
    }
}

/// For each of these positions and limbs that lies below the `hips` and is no part of a sleeve.
fn hangers(anchoring: &mut Anchoring, places: &[(Vec3A, Vec3A)], hips: Vec3A) -> Result<Vec<Hanger>> {
    let is_skirt =
        |(_, (at, limb)): &(usize, &(Vec3A, Vec3A))| at.y < hips.y && limb.x.abs() < Limbs::ARM / 2.0;
    let hanger = |(point, &(at, _)): (usize, &(Vec3A, Vec3A))| {
        let outward =
            (at - hips).with_y(0.0).normalize_or_zero() * smoothstep(0.0, 0.12, hips.y - at.y).sqrt();
        Ok(Hanger { point, above: anchoring.anchor(at.with_y(hips.y), Vec3A::ZERO)?, outward })
    };
    places.iter().enumerate().filter(is_skirt).map(hanger).collect()
}
