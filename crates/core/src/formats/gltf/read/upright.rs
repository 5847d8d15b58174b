//! Takes a humanoid from its file's axes and units to model space.

use glam::{Mat3A, Quat, Vec3};

use super::Hints;
use crate::rig::{Role, Side, Skeleton, Transform};

/// Heights that are taken to be in metres already, from a doll's to a giant's.
const BELIEVED_M: std::ops::Range<f32> = 0.5..3.0;
/// A unit is recognised when it gives a height in this range.
const HUMAN_M: std::ops::Range<f32> = 1.0..2.3;
/// What a file's unit may be: centimetres, millimetres, decimetres, inches, or metres scaled by 0.01.
const UNITS_M: [f32; 5] = [0.01, 0.001, 0.1, 0.0254, 100.0];
/// The height of a humanoid in a unit that is not recognised.
const USUAL_M: f32 = 1.75;
/// A rig whose lowest point is further than this share of its height from Y = 0 has its origin elsewhere.
const FLOOR_SHARE: f32 = 0.15;

/// The transform that stands a humanoid on the floor at human size, facing +Z. `None` if it already does,
/// or is no humanoid and has no `hints`. `bounds` holds points that bound its meshes, and `soles` is their height, if it is known.
pub(super) fn frame(
    skeleton: &Skeleton,
    bounds: &[Vec3],
    soles: Option<f32>,
    hints: &Hints,
) -> Option<Transform> {
    let axes = axes(skeleton, hints.up, hints.forward).or(hints.height.and(Some(Mat3A::IDENTITY)))?;
    let turn = axes.transpose();
    let joints = skeleton.roles().iter().map(|(_, joint)| skeleton.position(joint));
    let heights: Vec<f32> = joints.chain(bounds.iter().copied()).map(|point| (turn * point).y).collect();
    let (low, high) = (heights.iter().copied().reduce(f32::min)?, heights.into_iter().reduce(f32::max)?);
    // A body without legs hovers where the artist put it, and its height says little of its unit.
    let hovers = skeleton.pair_positions(Role::UpperLeg).is_none() && hints.height.is_none();
    let low = if hovers { low.min(0.0) } else { low };
    let height = Some(high - low).filter(|height| height.is_normal() && height.recip().is_normal())?;
    let guess = || metres_per_unit(height).unwrap_or(if hovers { 1.0 } else { USUAL_M / height });
    let scale = hints.height.map_or_else(guess, |metres| metres / height);
    let lift = match soles {
        Some(soles) => -soles * scale,
        None if low.abs() > FLOOR_SHARE * height && !hovers => -low * scale,
        None => 0.0,
    };
    let frame = Transform {
        translation: Vec3::Y * lift,
        rotation: Quat::from_mat3a(&turn),
        scale: Vec3::splat(scale),
    };
    (frame != Transform::IDENTITY).then_some(frame)
}

/// The file's axes that point to the body's left, up and forward.
pub(super) fn axes(skeleton: &Skeleton, up: Option<Vec3>, forward: Option<Vec3>) -> Option<Mat3A> {
    let at = |role| skeleton.role_position(role);
    let shown = || {
        let [left, right] = skeleton.pair_positions(Role::UpperLeg)?;
        let top = at(Role::Head).or(at(Role::UpperArm(Side::Left)))?;
        let axes = nearest_axes(left - right, top - left.midpoint(right));
        // An animal's spine lies level.
        (axes.y_axis.y == 1.0 || skeleton.role(Role::UpperArm(Side::Left)).is_some()).then_some(axes)
    };
    let legless = || {
        let [left, right] = skeleton.pair_positions(Role::UpperArm).or(skeleton.pair_positions(Role::Hand))?;
        let axes = nearest_axes(left - right, at(Role::Head)? - at(Role::Hips)?);
        // So does a fish's.
        (axes.y_axis.y == 1.0).then_some(axes)
    };
    let axes = shown().or_else(legless).or(up.or(forward).and(Some(Mat3A::IDENTITY)))?;
    let up = up.unwrap_or(axes.y_axis.into());
    Some(nearest_axes(forward.map_or(axes.x_axis.into(), |forward| up.cross(forward)), up))
}

/// The rotation by quarter turns whose Y axis is nearest to `y`, and whose X axis is then nearest to `x`.
pub(super) fn nearest_axes(x: Vec3, y: Vec3) -> Mat3A {
    let nearest = |direction: Vec3, across: Vec3| {
        let axes = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
        let free = axes.into_iter().filter(|axis| axis.dot(across) == 0.0);
        free.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or(Vec3::Y)
    };
    let y = nearest(y, Vec3::ZERO);
    let x = nearest(x, y);
    Mat3A::from_cols(x.into(), y.into(), x.cross(y).into())
}

fn metres_per_unit(height: f32) -> Option<f32> {
    if BELIEVED_M.contains(&height) {
        return Some(1.0);
    }
    UNITS_M.into_iter().find(|unit| HUMAN_M.contains(&(height * unit)))
}
