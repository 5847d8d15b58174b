//! One finger in one frame: the curl of its knuckles at which it lies on what is under it.

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use crate::contact::give;

/// Radians between which each knuckle of a finger is curled, and of a thumb, unless the clip has it further.
const RANGE: [[[f32; 2]; 3]; 2] = [[[-0.4, 1.5], [-0.05, 1.8], [-0.15, 1.3]], [[-0.3, 1.0], [-0.4, 0.7], [-0.4, 0.9]]];
/// The weights of a metre too deep; of a radian from the clip's curl; and of a radian by which the last knuckle does not
/// follow the middle one, as a tendon makes it.
const FLESH: f32 = 1e5;
const STIFFNESS: f32 = 1.0;
const TENDON: f32 = 3.0;
const FOLLOWS: f32 = 0.6;
/// The surfaces are looked for again in every other round.
const ROUNDS: usize = 8;
/// The weight of a radian of step, and the most radians of one.
const DAMPING: f32 = 3.0;
const MOST_STEP: f32 = 0.45;

/// One knuckle and the bone beyond it, as posed, in model space.
#[derive(Clone, Copy)]
pub(super) struct Bone {
    pub pivot: Vec3A,
    pub axis: Vec3A,
    /// Radians by which it is curled.
    pub bend: f32,
    /// Its ball.
    pub centre: Vec3A,
    pub radius: f32,
    /// The weight of a metre between that and the surface.
    pub pull: f32,
}

/// The radians by which to curl each of a digit's `bones`, starting from `start`. `under` gives the signed distance of a
/// point from the nearest surface and the way out there. No surface further than `reach` draws a bone.
pub(super) fn curl(bones: &[Bone], is_thumb: bool, start: Vec3A, reach: f32, mut under: impl FnMut(Vec3A) -> Option<(f32, Vec3A)>) -> Vec3A {
    let [mut least, mut most] = [Vec3A::ZERO; 2];
    for (at, (bone, [low, high])) in bones.iter().zip(RANGE[usize::from(is_thumb)]).enumerate() {
        (least[at], most[at]) = ((low - bone.bend).min(0.0), (high - bone.bend).max(0.0));
    }
    let (mut angles, mut planes) = (start.clamp(least, most), [None; 3]);
    for round in 0..ROUNDS {
        let (mut hessian, mut slope) = (Mat3A::IDENTITY * (STIFFNESS + DAMPING), angles * STIFFNESS);
        let mut add = |rates: Vec3A, residual: f32, weight: f32| {
            hessian += Mat3A::from_cols(rates * rates.x, rates * rates.y, rates * rates.z) * weight;
            slope += rates * residual * weight;
        };
        let tendon = Vec3A::new(0.0, -FOLLOWS, 1.0);
        add(tendon, tendon.dot(angles), if bones.len() == 3 { TENDON } else { 0.0 });
        let (mut moved, mut screws) = (Affine3A::IDENTITY, [(Vec3A::ZERO, Vec3A::ZERO); 3]);
        for (at, bone) in bones.iter().enumerate() {
            screws[at] = (moved.matrix3 * bone.axis, moved.transform_point3a(bone.pivot));
            let matrix3 = Mat3A::from_quat(Quat::from_axis_angle(bone.axis.into(), angles[at]));
            moved *= Affine3A { matrix3, translation: bone.pivot - matrix3 * bone.pivot };
            let centre = moved.transform_point3a(bone.centre);
            if round % 2 == 0 {
                planes[at] = under(centre).map(|(distance, way_out)| (way_out, distance - way_out.dot(centre)));
            }
            let Some((way_out, offset)) = planes[at] else { continue };
            let gap = way_out.dot(centre) + offset - bone.radius;
            let rates = Vec3A::from_array(screws.map(|(axis, pivot)| axis.cross(centre - pivot).dot(way_out)));
            add(rates, gap, bone.pull * crate::rig::smoothstep(reach, 0.5 * reach, gap));
            // A gap that is nearly closed only damps the step.
            let clear = gap + give::FINGER;
            add(rates, clear.min(0.0), FLESH / (1.0 + (clear.max(0.0) / 0.001).powi(3)) / (-clear / 0.005).max(1.0));
        }
        // A knuckle that is pressed against its limit leaves the work to the others.
        let is_stopped = angles.cmple(least) & slope.cmpgt(Vec3A::ZERO) | angles.cmpge(most) & slope.cmplt(Vec3A::ZERO);
        hessian += Mat3A::from_diagonal(Vec3A::select(is_stopped, Vec3A::splat(1e4), Vec3A::ZERO).into());
        let step = (hessian.inverse() * slope).clamp_length_max(MOST_STEP / (1.0 + 0.25 * round as f32));
        if step.is_finite() {
            angles = (angles - step).clamp(least, most);
        }
    }
    angles
}
