//! Which part of the figure each piece of skin belongs to.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use super::column::SkinSample;
use crate::QuickMap;
use crate::body::{Influence, Mesh};
use crate::rig::{JointId, Role, Side, Skeleton};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Region {
    Trunk,
    Head,
    Arm(Side),
    Leg(Side),
}

impl Region {
    /// It asks for no role, so a figure without elbows, or with four legs, has regions too.
    pub fn of_joints(skeleton: &Skeleton) -> Vec<Self> {
        let mut regions: Vec<Self> = Vec::with_capacity(skeleton.len());
        for joint in skeleton.ids() {
            regions.push(match skeleton.roles().of(joint) {
                Some(Role::Head) => Self::Head,
                Some(Role::UpperArm(side) | Role::LowerArm(side) | Role::Hand(side)) => Self::Arm(side),
                Some(Role::UpperLeg(side) | Role::LowerLeg(side) | Role::Foot(side)) => Self::Leg(side),
                _ => skeleton.parent(joint).map_or(Self::Trunk, |parent| regions[parent.index()]),
            });
        }
        regions
    }

    pub fn index(self) -> usize {
        match self {
            Self::Trunk => 0,
            Self::Head => 1,
            Self::Arm(side) => 2 + side.index(),
            Self::Leg(side) => 4 + side.index(),
        }
    }
}

/// How much of a point each region carries.
pub(super) type Shares = [f32; 6];

/// Each point's shares, and whether a joint follows it. Points at one place get the same, whatever their meshes.
pub(super) fn shares(
    meshes: &[Arc<Mesh>],
    points: &[Vec3],
    joint_points: &[Vec<u32>],
    regions: &[Region],
) -> (Vec<Shares>, Vec<bool>) {
    let cell = |point: u32| (points[point as usize] * 1e4).round().as_ivec3();
    let add = |sum: &mut Shares, influence: &Influence| {
        influence.iter().for_each(|(joint, weight)| sum[regions[joint.index()].index()] += weight);
    };
    let vertices = || meshes.iter().flat_map(|mesh| mesh.points.iter().copied().zip(&mesh.influences));
    let mut sums: QuickMap<IVec3, Shares> = QuickMap::default();
    vertices().for_each(|(point, influence)| add(sums.entry(cell(point)).or_default(), influence));
    let mut known: Vec<Option<Shares>> = vec![None; points.len()];
    for (point, _) in vertices() {
        let sum = sums[&cell(point)];
        known[point as usize] = Some(sum.map(|share| share / sum.iter().sum::<f32>()));
    }
    let drawn: Vec<(Vec3, Shares)> =
        points.iter().zip(&known).filter_map(|(&at, &own)| Some((at, own?))).collect();

    let mut is_bone = vec![false; points.len()];
    for (joint, followed) in (0..).map(JointId).zip(joint_points) {
        for point in followed.iter().map(|&point| point as usize) {
            if known[point].is_none() {
                add(known[point].get_or_insert_default(), &Influence::rigid(joint));
                is_bone[point] = true;
            }
        }
    }
    // A helper that garments are tied to moves like the skin nearest to it.
    let nearest = |to: Vec3| {
        let some = drawn.iter().step_by(drawn.len() / 4000 + 1);
        some.min_by(|a, b| a.0.distance_squared(to).total_cmp(&b.0.distance_squared(to))).map(|near| near.1)
    };
    let shares = known.iter().zip(points).map(|(own, &at)| own.or_else(|| nearest(at)).unwrap_or_default());
    (shares.collect(), is_bone)
}

/// Each region's skin, about evenly by area, however coarse its triangles are.
pub(super) fn samples(triangles: &[[u32; 3]], points: &[Vec3], shares: &[Shares]) -> [Vec<SkinSample>; 6] {
    /// About as many samples as are worth having.
    const ENOUGH: f32 = 12_000.0;
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|point| points[point as usize]);
        (b - a).cross(c - a).length()
    };
    let each = (triangles.iter().map(area).sum::<f32>() / ENOUGH).max(f32::MIN_POSITIVE);
    let mut skins: [Vec<SkinSample>; 6] = Default::default();
    for triangle in triangles {
        let cuts = (area(triangle) / each).sqrt().ceil().min(ENOUGH.sqrt()) as usize;
        let piece = area(triangle) / (cuts * (cuts + 1) / 2) as f32;
        for (row, column) in (0..cuts).flat_map(|row| (0..cuts - row).map(move |column| (row, column))) {
            let [u, v] = [row, column].map(|step| (step as f32 + 1.0 / 3.0) / cuts as f32);
            let corners = || triangle.iter().map(|&point| point as usize).zip([1.0 - u - v, u, v]);
            let place = corners().map(|(point, weight)| points[point] * weight).sum();
            for (region, skin) in skins.iter_mut().enumerate() {
                let share: f32 = corners().map(|(point, weight)| shares[point][region] * weight).sum();
                skin.extend((share > 0.3).then_some((place, piece * share)));
            }
        }
    }
    skins
}

pub(super) fn centroid(skin: &[SkinSample]) -> Option<Vec3> {
    let total: f32 = skin.iter().map(|(_, area)| area).sum();
    (total > 0.0).then(|| skin.iter().map(|&(place, area)| place * area).sum::<Vec3>() / total)
}

/// A spine for a figure whose roles give none.
pub(super) fn longest_axis(points: &[Vec3]) -> [Vec3; 2] {
    let (low, high) =
        points.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
    let size = high - low;
    let half = if size.z > size.y { Vec3::Z * size.z } else { Vec3::Y * size.y } * 0.2;
    [low.midpoint(high) - half, low.midpoint(high) + half]
}
