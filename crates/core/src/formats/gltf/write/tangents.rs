//! Directions on a surface that changes its shape.

use glam::{Mat3, Mat3A, Quat, Vec3};

use crate::body::Mesh;

/// The `tangents` of the vertices from `first` on, after the triangles round each have carried it from one of these
/// `shapes` to the other. It stays the direction in which a texture runs, whichever coordinates it was made for.
pub(super) fn carried(mesh: &Mesh, shapes: [&[Vec3]; 2], first: usize, tangents: Vec<Vec3>) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; tangents.len()];
    let is_its_own = |corners: &[u32; 3]| (first..first + tangents.len()).contains(&(corners[0] as usize));
    for corners in mesh.triangles().filter(|_| !tangents.is_empty()).filter(is_its_own) {
        // Two edges, and a normal whose length is of their order.
        let [was, is] = shapes.map(|positions| {
            let [a, b, c] = corners.map(|vertex| positions[vertex as usize]);
            let normal = (b - a).cross(c - a);
            Mat3::from_cols(b - a, c - a, normal / normal.length().sqrt())
        });
        let (carry, area) = (is * was.inverse(), was.z_axis.length_squared());
        if carry.is_finite() {
            for vertex in corners.map(|vertex| vertex as usize - first) {
                sums[vertex] += carry * tangents[vertex] * area;
            }
        }
    }
    sums.into_iter().zip(tangents).map(|(sum, unmoved)| sum.normalize_or(unmoved)).collect()
}

/// What takes the direction `stored` to the unit vector `new`: a `change` of space, less its scale, and then the
/// least rotation.
pub(super) fn turn(change: Mat3A, stored: Vec3, new: Vec3) -> Mat3A {
    let unscaled =
        Some(change / change.determinant().abs().cbrt()).filter(Mat3A::is_finite).unwrap_or_default();
    Mat3A::from_quat(Quat::from_rotation_arc((unscaled * stored).normalize_or(new), new)) * unscaled
}
