//! Helper joints, each of which turns half as far as a hip, a knee, a shoulder or an elbow. There is one to a SIMD lane.

use bytemuck::cast;
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Affine3A, Vec3A};

use crate::rig::lanes::LANES;
use crate::rig::shuffle::{gather, scatter};
use crate::rig::wide::{Affines, Rotations, Vectors};
use crate::rig::{JointId, Part};

#[derive(Debug)]
pub(super) struct Helper {
    /// The joints whose skin it shares, and what they move.
    pub joints: [JointId; 2],
    pub parts: [Part; 2],
    pub pivot: Vec3A,
}

/// Writes the skinning matrices of up to eight, given those of the character's joints.
#[inline(always)]
pub(super) fn pose<S: Simd>(
    simd: S,
    helpers: &[Helper],
    skin: &impl Fn(JointId) -> Affine3A,
    added: &mut [Affine3A],
) {
    // For the joint above and the one below: their axes, and then the pivot at rest and where the lower has it.
    let mut rows = [[[Vec3A::ZERO; LANES]; 4]; 2];
    for (lane, helper) in helpers.iter().enumerate() {
        let (above, below) = (skin(helper.joints[0]), skin(helper.joints[1]));
        let pivots = [helper.pivot, below.transform_point3a(helper.pivot)];
        for (([x, y, z, place], axes), &pivot) in
            rows.iter_mut().zip(&[above.matrix3, below.matrix3]).zip(&pivots)
        {
            (x[lane], y[lane], z[lane], place[lane]) = (axes.x_axis, axes.y_axis, axes.z_axis, pivot);
        }
    }
    let (above, below) = (affines(simd, &rows[0]), affines(simd, &rows[1]));
    // The turn of one bone on the other, at rest. A half turn and more are beyond any limb.
    let ([x, y, z], [u, v, w]) = (above.axes, below.axes);
    let vector = Vectors([z.dot(v) - y.dot(w), x.dot(w) - z.dot(u), y.dot(u) - x.dot(v)]);
    let (real, squared) = (x.dot(u) + y.dot(v) + z.dot(w) + 1.0, vector.dot(vector));
    let real = real + real.mul_add(real, squared).sqrt() + 1e-6;
    let unit = real.mul_add(real, squared).sqrt().recip();
    let [x, y, z] = Rotations(vector * unit, real * unit).axes();
    let half = Affines { axes: [above.out_of(x), above.out_of(y), above.out_of(z)], ..above };
    let columns = [half.axes[0], half.axes[1], half.axes[2], below.place - half.out_of(above.place)];
    for (column, &Vectors([x, y, z])) in columns.iter().enumerate() {
        let lanes = scatter(simd, [x, y, z, f32x8::splat(simd, 0.0)]);
        for (added, &own) in added[..helpers.len()].iter_mut().zip(&lanes) {
            bytemuck::cast_mut::<_, [[f32; 4]; 4]>(added)[column] = own;
        }
    }
}

#[inline(always)]
fn affines<S: Simd>(simd: S, [x, y, z, place]: &[[Vec3A; LANES]; 4]) -> Affines<S> {
    Affines { axes: [vectors(simd, x), vectors(simd, y), vectors(simd, z)], place: vectors(simd, place) }
}

#[inline(always)]
fn vectors<S: Simd>(simd: S, all: &[Vec3A; LANES]) -> Vectors<S> {
    let [x, y, z, _] = gather(simd, cast(*all));
    Vectors([x, y, z])
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use glam::{Quat, Vec3};

    use super::*;

    #[test]
    fn every_instruction_set_turns_each_half_way_about_its_pivot() {
        let turn = |joint: JointId| {
            Quat::from_scaled_axis(Vec3::new(0.3, -0.1, 0.05 * f32::from(joint.0)) * f32::from(joint.0))
        };
        let skin =
            |joint: JointId| Affine3A::from_rotation_translation(turn(joint), Vec3::X * f32::from(joint.0));
        let helper = |it: u16| Helper {
            joints: [JointId(it / 2), JointId(it)],
            parts: [Part::Trunk; 2],
            pivot: Vec3A::new(0.2, f32::from(it), -0.1),
        };
        let helpers: Vec<Helper> = (0..7).map(helper).collect();
        for level in [Level::new(), Level::baseline()] {
            let mut added = [Affine3A::ZERO; LANES];
            dispatch!(level, simd => pose(simd, &helpers, &skin, &mut added));
            for (&Helper { joints: [above, below], pivot, .. }, own) in helpers.iter().zip(added) {
                let half = glam::Mat3A::from_quat(turn(above).slerp(turn(below), 0.5));
                assert!(own.matrix3.abs_diff_eq(half, 1e-4));
                assert!(own.transform_point3a(pivot).distance(skin(below).transform_point3a(pivot)) < 1e-4);
            }
            assert_eq!(added[7], Affine3A::ZERO);
        }
    }
}
