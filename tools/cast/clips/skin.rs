//! The neutral body's skin, as something to find places on and to measure distances from.

use std::collections::BTreeMap;

use akimbo_core::rig::Side;
use glam::Vec3;

use super::arm::mix;
use super::pose::{Pose, Sided};
use super::rotation::Rotation;
use crate::model::Model;
use crate::skeleton::is_under;

/// The skin is searched in patches about this many metres wide.
const PATCH: f32 = 0.06;
/// Skin further than this from a point is not seen.
const SIGHT: f32 = 0.08;
/// How many points stand for a hand, and for a forearm.
const PROBES: [usize; 2] = [110, 36];

/// A point of the skin in the rest pose, and the joints that carry it.
#[derive(Debug, Clone, Copy)]
pub struct SkinPoint {
    pub at: Vec3,
    pub normal: Vec3,
    weights: [(usize, f32); 4],
}

impl SkinPoint {
    pub fn posed(&self, pose: &Pose) -> Vec3 {
        self.carriers().map(|(joint, share)| pose.carry(joint, self.at) * share).sum()
    }

    fn facing(&self, pose: &Pose) -> Vec3 {
        self.carriers().map(|(joint, share)| pose.model[joint] * self.normal * share).sum()
    }

    /// How the skin here has turned.
    pub fn turn(&self, pose: &Pose) -> Rotation {
        let first = pose.model[self.weights[0].0];
        let relative =
            |(joint, share): (usize, f32)| ((first.inverse() * pose.model[joint]).to_array(), share);
        first * Rotation::from_array(mix(self.carriers().map(relative)))
    }

    fn carriers(&self) -> impl Iterator<Item = (usize, f32)> {
        self.weights.into_iter().take_while(|&(_, share)| share > 0.0)
    }

    fn is_under(&self, joint: usize) -> bool {
        is_under(joint, self.weights[0].0)
    }

    fn arm(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.is_under(side.limbs().arm[0]))
    }
}

struct Patch {
    arm: Option<Side>,
    spots: Vec<SkinPoint>,
}

pub struct Skin {
    patches: Vec<Patch>,
    /// Without the arms.
    triangles: Vec<[SkinPoint; 3]>,
    pub hands: [Vec<SkinPoint>; 2],
    pub forearms: [Vec<SkinPoint>; 2],
}

impl Skin {
    /// The first `closed` vertices are the skin itself, as against eyes, brows and teeth.
    pub fn new(model: &Model, closed: usize) -> Self {
        let spot = |((&at, normal), weights): ((&Vec3, Vec3), &crate::model::Weights)| {
            let (joints, shares) = weights.packed();
            let weights = std::array::from_fn(|rank| (joints[rank].into(), f32::from(shares[rank]) / 255.0));
            SkinPoint { at, normal, weights }
        };
        let all: Vec<SkinPoint> =
            model.positions.iter().zip(model.normals()).zip(&model.weights).map(spot).collect();
        let spots = &all[..closed];

        let mut cells: BTreeMap<_, Vec<SkinPoint>> = BTreeMap::new();
        for spot in spots {
            let cell = (spot.at / PATCH).floor().as_ivec3().to_array();
            cells.entry((spot.weights[0].0, cell)).or_default().push(*spot);
        }
        let triangles = model.triangles().filter(|corners| (corners[0] as usize) < closed);
        let triangles = triangles.map(|corners| corners.map(|corner| all[corner as usize]));
        let part = |side: Side, is_hand: bool| {
            let [_, elbow, wrist] = side.limbs().arm;
            let owned = spots.iter().filter(|spot| spot.is_under(elbow) && spot.is_under(wrist) == is_hand);
            spread(&owned.copied().collect::<Vec<_>>(), PROBES[usize::from(!is_hand)])
        };
        Self {
            patches: cells.into_values().map(|spots| Patch { arm: spots[0].arm(), spots }).collect(),
            triangles: triangles.filter(|corners| corners.iter().all(|spot| spot.arm().is_none())).collect(),
            hands: Side::BOTH.map(|side| part(side, true)),
            forearms: Side::BOTH.map(|side| part(side, false)),
        }
    }

    /// Where a ray from inside the resting body last leaves it.
    pub fn cast(&self, from: Vec3, toward: Vec3) -> SkinPoint {
        let hit = |corners: &[SkinPoint; 3]| {
            let [a, b, c] = corners.map(|corner| corner.at - from);
            let shares = Vec3::new(b.cross(c).dot(toward), c.cross(a).dot(toward), a.cross(b).dot(toward));
            (shares.min_element() >= -1e-9 && shares.element_sum() > 0.0).then(|| {
                let shares = shares / shares.element_sum();
                let blend = |[a, b, c]: [Vec3; 3]| a * shares.x + b * shares.y + c * shares.z;
                let normal = blend(corners.map(|corner| corner.normal)).normalize();
                SkinPoint { at: from + blend([a, b, c]), normal, ..corners[shares.max_position()] }
            })
        };
        let hits = self.triangles.iter().filter_map(hit);
        hits.max_by(|a, b| a.at.dot(toward).total_cmp(&b.at.dot(toward))).expect("the ray starts in the body")
    }

    /// All that one arm could hit near these points: the body, the other arm, and a partner in the same pose.
    pub fn around(&self, pose: &Pose, side: Side, points: &[Vec3]) -> PosedSkin {
        let margin = SIGHT + PATCH;
        let low = points.iter().fold(Vec3::INFINITY, |low, &at| low.min(at)) - margin;
        let high = points.iter().fold(Vec3::NEG_INFINITY, |high, &at| high.max(at)) + margin;
        let partner = pose.partner.map(|ahead| (None, Vec3::new(-1.0, 1.0, -1.0), Vec3::Z * ahead));
        let mut clusters = Vec::new();
        for (without, facing, origin) in [(Some(side), Vec3::ONE, Vec3::ZERO)].into_iter().chain(partner) {
            let place = |spot: &SkinPoint| origin + facing * spot.posed(pose);
            for patch in self.patches.iter().filter(|patch| without.is_none() || patch.arm != without) {
                let first = place(&patch.spots[0]);
                if first.clamp(low, high) == first {
                    let points = patch.spots.iter().map(|spot| [place(spot), facing * spot.facing(pose)]);
                    clusters.push(Cluster::new(points.collect()));
                }
            }
        }
        PosedSkin(clusters)
    }
}

/// A posed patch: points with their normals, and a ball round them.
struct Cluster {
    centre: Vec3,
    radius: f32,
    points: Vec<[Vec3; 2]>,
}

impl Cluster {
    fn new(points: Vec<[Vec3; 2]>) -> Self {
        let centre = points.iter().map(|[at, _]| at).sum::<Vec3>() / points.len() as f32;
        let radius = points.iter().map(|[at, _]| at.distance(centre)).fold(0.0, f32::max);
        Self { centre, radius, points }
    }
}

pub struct PosedSkin(Vec<Cluster>);

impl PosedSkin {
    /// How far a point is outside the skin, negative inside, and the way out. It blends the tangent planes
    /// of the nearest vertices, so it is smooth.
    pub fn gap(&self, point: Vec3) -> (f32, Vec3) {
        let within = |cluster: &Cluster, range: f32| {
            cluster.centre.distance_squared(point) < (range + cluster.radius) * (range + cluster.radius)
        };
        let firsts = self.0.iter().map(|cluster| cluster.points[0][0].distance_squared(point));
        let range = firsts.fold(SIGHT * SIGHT, f32::min).sqrt() * 1.1;
        let (mut total, mut height, mut out, mut nearest) = (0.0, 0.0, Vec3::ZERO, f32::INFINITY);
        for &[at, normal] in
            self.0.iter().filter(|cluster| within(cluster, range)).flat_map(|near| &near.points)
        {
            let squared = at.distance_squared(point);
            let closeness = 1e-4 / (squared + 4e-6);
            let weight = (closeness * closeness) * (closeness * closeness);
            (total, height) = (total + weight, height + weight * (point - at).dot(normal));
            (out, nearest) = (out + normal * weight, nearest.min(squared));
        }
        let (height, nearest) = (height / total, nearest.sqrt());
        // Beyond the edge of the skin, at the shoulder, a tangent plane says nothing.
        if nearest > SIGHT || nearest > 0.025 + 1.5 * height.abs() {
            return (nearest.min(SIGHT), Vec3::ZERO);
        }
        (height, out.normalize_or_zero())
    }
}

/// `count` of the spots, each as far as possible from those before it.
fn spread(spots: &[SkinPoint], count: usize) -> Vec<SkinPoint> {
    let (mut chosen, mut gaps) = (vec![spots[0]], vec![f32::INFINITY; spots.len()]);
    while chosen.len() < count {
        let last = chosen[chosen.len() - 1].at;
        gaps.iter_mut().zip(spots).for_each(|(gap, spot)| *gap = gap.min(spot.at.distance(last)));
        chosen
            .extend((0..spots.len()).max_by(|&a, &b| gaps[a].total_cmp(&gaps[b])).map(|index| spots[index]));
    }
    chosen
}
