//! Colliders, fitted to the shaped and dressed body.

use glam::{Vec2, Vec3, Vec3A};

use super::outfit::Dressed;
use crate::rig::{JointId, Limb, Part, Segment, Side};

/// In model space at rest, and carried by one joint. Its radius runs evenly from one end to the other.
#[derive(Debug, Clone, Copy)]
pub(super) struct Capsule {
    pub joint: JointId,
    pub ends: [Vec3A; 2],
    pub radii: [f32; 2],
}

/// How far along a segment its nearest point is.
pub(super) fn along([start, end]: [Vec3A; 2], point: Vec3A) -> f32 {
    ((point - start).dot(end - start) / (start.distance_squared(end) + 1e-12)).clamp(0.0, 1.0)
}

impl Capsule {
    pub fn radius(&self, along: f32) -> f32 {
        self.radii[0] + (self.radii[1] - self.radii[0]) * along
    }

    /// Metres from its surface; below 0 inside.
    pub fn gap(&self, point: Vec3A) -> f32 {
        let along = along(self.ends, point);
        point.distance(self.ends[0].lerp(self.ends[1], along)) - self.radius(along)
    }

    /// Round those `points` that stand beside a bone, from a `share` of the way down it to its end.
    fn around(joint: JointId, [start, end]: [Vec3; 2], share: f32, points: &[Vec3]) -> Option<Self> {
        const BANDS: usize = 4;
        let (axis, length) = (end - start).normalize_and_length();
        let (x, y) = axis.any_orthonormal_pair();
        let mut bands: [Vec<Vec2>; BANDS] = Default::default();
        for offset in points.iter().map(|point| point - start) {
            let band = (offset.dot(axis) / length - share) / (1.0 - share) * BANDS as f32;
            bands.get_mut(band as usize).filter(|_| band >= 0.0).into_iter().for_each(|band| {
                band.push(Vec2::new(offset.dot(x), offset.dot(y)));
            });
        }
        let station = |band: usize| share + (1.0 - share) * (band as f32 + 0.5) / BANDS as f32;
        let bands: Vec<_> = (0..).map(station).zip(&bands).filter(|(_, band)| band.len() > 2).collect();
        let middle = |band: &[Vec2]| {
            let [low, high] = [Vec2::min, Vec2::max].map(|pick| band.iter().copied().fold(band[0], pick));
            low.midpoint(high)
        };
        let centres = [0, 1].map(|part| line(bands.iter().map(|(at, band)| (*at, middle(band)[part]))));
        let centre = |at: f32| Vec2::from(centres.map(|[start, end]| start + (end - start) * at));
        let widest = |&(at, band): &(f32, &Vec<Vec2>)| {
            (at, band.iter().map(|point| point.distance(centre(at))).fold(0.0, f32::max))
        };
        let ends = [(start, centre(0.0)), (end, centre(1.0))].map(|(at, off)| at + x * off.x + y * off.y);
        let radii = line(bands.iter().map(widest)).map(|radius| radius.max(0.0));
        (!bands.is_empty()).then_some(Self { joint, ends: ends.map(Vec3A::from), radii })
    }
}

/// The values at 0 and 1 of the straight line that fits these best.
fn line(points: impl Iterator<Item = (f32, f32)> + Clone) -> [f32; 2] {
    let points = points.map(Vec2::from);
    let mean = points.clone().sum::<Vec2>() / points.clone().count().max(1) as f32;
    let moments: Vec2 = points.map(|point| (point - mean) * (point.x - mean.x)).sum();
    let slope = moments.y / (moments.x + 1e-6);
    [mean.y - slope * mean.x, mean.y + slope * (1.0 - mean.x)]
}

impl Dressed<'_> {
    fn limb(&self, limb: &Limb, segment: Segment, part: Part) -> Option<Capsule> {
        let (joint, next) =
            if segment == Segment::Upper { (limb.upper, limb.lower) } else { (limb.lower, limb.end) };
        // A limb's first stretch is as much the trunk's.
        let share = if segment == Segment::Upper { 0.25 } else { 0.0 };
        let bone = [joint, next].map(|joint| self.skeleton.position(joint));
        Capsule::around(joint, bone, share, &self.solid_points(|own| own == part))
    }

    /// The left thigh and the right, or the shins.
    pub fn legs(&self, segment: Segment) -> Option<[Capsule; 2]> {
        let leg = |side: Side| self.limb(&self.rig.legs[side.index()], segment, Part::Leg(side, segment));
        Some([leg(Side::Left)?, leg(Side::Right)?])
    }

    pub fn upper_arms(&self) -> impl Iterator<Item = Capsule> {
        let arm = |side| self.limb(&self.rig.arm(side).limb, Segment::Upper, Part::Arm(side, Segment::Upper));
        Side::BOTH.into_iter().filter_map(arm)
    }

    /// The largest ball in the head's box.
    pub fn head(&self) -> Option<Capsule> {
        let points = self.solid_points(|part| part == Part::Head);
        let [low, high] = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick));
        let (centre, radius) = (low?.midpoint(high?), (high? - low?).min_element() / 2.0);
        Some(Capsule { joint: self.rig.head, ends: [centre.into(); 2], radii: [radius; 2] })
    }

    /// The trunk as level capsules from side to side, one above the other, and each as deep as it is there.
    pub fn trunk(&self) -> Vec<Capsule> {
        const SLICES: usize = 5;
        let (skeleton, rig) = (self.skeleton, self.rig);
        let [low, high] = [rig.legs[0].upper, rig.arms[0].limb.upper].map(|joint| skeleton.position(joint).y);
        let (points, height) =
            (self.solid_points(|part| part == Part::Trunk), (high - low) / (SLICES - 1) as f32);
        let slice = |level: usize| {
            let y = low + height * level as f32;
            let ring = points.iter().copied().filter(|point| (point.y - y).abs() < height / 2.0);
            let (low, high) = (ring.clone().reduce(Vec3::min)?, ring.reduce(Vec3::max)?);
            let (centre, half) = (low.midpoint(high).with_y(y), (high - low) / 2.0);
            let radius = half.x.min(half.z);
            let joint = skeleton.lineage(rig.head).find(|&joint| skeleton.position(joint).y <= y);
            let ends = [-1.0, 1.0].map(|side| Vec3A::from(centre + Vec3::X * side * (half.x - radius)));
            // The shoulders' slope is the top of the last, whatever its depth.
            let sunk = Vec3A::Y * (y + radius - skeleton.position(rig.neck.unwrap_or(rig.head)).y).max(0.0);
            Some(Capsule {
                joint: joint.unwrap_or(rig.hips),
                ends: ends.map(|end| end - sunk),
                radii: [radius; 2],
            })
        };
        (0..SLICES).filter_map(slice).collect()
    }
}
