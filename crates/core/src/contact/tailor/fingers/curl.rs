//! One finger in one frame: the curl of its knuckles at which it lies on what is under it.

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use crate::rig::smoothstep;

/// Radians between which each knuckle of a finger is curled, and of a thumb, unless the clip has it further.
const RANGE: [[[f32; 2]; 3]; 2] =
    [[[-0.4, 1.5], [-0.05, 1.8], [-0.15, 1.3]], [[-0.3, 1.0], [-0.4, 0.7], [-0.4, 0.9]]];
/// The weights of a metre too deep, and of a radian from the clip's curl.
const FLESH: f32 = 1e5;
const STIFFNESS: f32 = 1.0;
/// A tendon bends the last knuckle with the middle one, and that a little with the first: the rates of each misfit, and the
/// weight of a radian of it.
const TENDONS: [(Vec3A, f32); 2] = [(Vec3A::new(0.0, -0.6, 1.0), 3.0), (Vec3A::new(-0.8, 1.0, 0.0), 0.7)];
const ROUNDS: usize = 10;
/// Radians: the longest step, and one so short that the search ends.
const STEP: [f32; 2] = [0.35, 0.01];

/// One knuckle and the bone beyond it, as the clip poses them, in model space.
pub(super) struct Bone {
    pub pivot: Vec3A,
    pub axis: Vec3A,
    /// Radians by which it is curled.
    pub bend: f32,
    /// The centre and the radius of each.
    pub balls: Vec<(Vec3A, f32)>,
    /// The weight of a metre between the nearest of them and the surface.
    pub pull: f32,
}

/// How far a finger goes to meet a surface.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// Metres from where the clip has a bone, beyond which no surface draws it.
    pub reach: f32,
    /// The most radians by which a knuckle curls further than the clip has it.
    pub further: f32,
    /// Metres over the surface to which a bone is drawn. Cloth has seams and buttons that a hull does not, and a grip
    /// presses in.
    pub hover: f32,
}

/// A sum of squares, with its slope and its curvature by the three angles.
#[derive(Clone, Copy)]
struct Cost {
    value: f32,
    slope: Vec3A,
    curvature: Mat3A,
}

impl Cost {
    fn add(&mut self, rates: Vec3A, residual: f32, weight: f32) {
        self.value += weight * residual * residual;
        self.slope += rates * residual * weight;
        self.curvature += Mat3A::from_cols(rates * rates.x, rates * rates.y, rates * rates.z) * weight;
    }
}

/// The radians by which to curl each of a digit's `bones`. No step from `start` makes things worse, so a finger that starts
/// clear stays so. `under` gives the signed distance of a point from the nearest surface, and the way out there.
pub(super) fn curl(
    bones: &[Bone],
    is_thumb: bool,
    start: Vec3A,
    effort: Effort,
    mut under: impl FnMut(Vec3A) -> Option<(f32, Vec3A)>,
) -> Vec3A {
    let [mut least, mut most, mut pulls] = [Vec3A::ZERO; 3];
    for (at, (bone, [low, high])) in bones.iter().zip(RANGE[usize::from(is_thumb)]).enumerate() {
        (least[at], most[at]) = ((low - bone.bend).min(0.0), (high - bone.bend).clamp(0.0, effort.further));
        let balls = bone.balls.iter().filter(|_| bone.pull > 0.0);
        let gap = balls
            .filter_map(|&(centre, radius)| Some(under(centre)?.0 - radius))
            .fold(effort.reach, f32::min);
        pulls[at] = bone.pull * smoothstep(effort.reach, 0.5 * effort.reach, gap);
    }
    let mut cost_of = |angles: Vec3A| {
        let mut cost = Cost { value: 0.0, slope: Vec3A::ZERO, curvature: Mat3A::ZERO };
        Vec3A::AXES.into_iter().for_each(|axis| cost.add(axis, axis.dot(angles), STIFFNESS));
        for (rates, weight) in TENDONS.into_iter().filter(|_| bones.len() == 3 && !is_thumb) {
            cost.add(rates, rates.dot(angles), weight);
        }
        let (mut moved, mut screws) = (Affine3A::IDENTITY, [(Vec3A::ZERO, Vec3A::ZERO); 3]);
        for (at, bone) in bones.iter().enumerate() {
            screws[at] = (moved.matrix3 * bone.axis, moved.transform_point3a(bone.pivot));
            let matrix3 = Mat3A::from_quat(Quat::from_axis_angle(bone.axis.into(), angles[at]));
            moved *= Affine3A { matrix3, translation: bone.pivot - matrix3 * bone.pivot };
            let mut nearest = (effort.reach, Vec3A::ZERO);
            for &(centre, radius) in &bone.balls {
                let centre = moved.transform_point3a(centre);
                let Some((distance, way_out)) = under(centre) else { continue };
                let rates =
                    Vec3A::from_array(screws.map(|(axis, pivot)| axis.cross(centre - pivot).dot(way_out)));
                let gap = distance - radius - effort.hover.min(0.0);
                // A gap that is nearly closed only damps the step.
                cost.add(rates, gap.min(0.0), FLESH / (1.0 + (gap.max(0.0) / 0.001).powi(3)));
                nearest = if gap < nearest.0 { (gap, rates) } else { nearest };
            }
            cost.add(nearest.1, nearest.0 - effort.hover.max(0.0), pulls[at]);
        }
        cost
    };
    let (mut angles, mut longest) = (start.clamp(least, most), STEP[0]);
    let mut cost = cost_of(angles);
    for _ in 0..ROUNDS {
        // A knuckle that is pressed against its limit leaves the work to the others.
        let is_stopped = angles.cmple(least) & cost.slope.cmpgt(Vec3A::ZERO)
            | angles.cmpge(most) & cost.slope.cmplt(Vec3A::ZERO);
        let stops = Mat3A::from_diagonal(Vec3A::select(is_stopped, Vec3A::splat(1e4), Vec3A::ZERO).into());
        let step = ((cost.curvature + stops).inverse() * cost.slope).clamp_length_max(longest);
        if !step.is_finite() || step.length() < STEP[1] {
            break;
        }
        let next = (angles - step).clamp(least, most);
        match cost_of(next) {
            better if better.value < cost.value => (angles, cost) = (next, better),
            _ => longest = 0.4 * step.length(),
        }
    }
    angles
}
