//! Paints a mesh's texture from a function of the place on its surface. Colours are sRGB, from 0 to 1.

use std::collections::VecDeque;

use glam::{Mat2, Vec2, Vec3};
use image::{Rgba, RgbaImage};

use crate::body::{Mesh, linear};

/// A square texture in which every texel has the `color` of the place that shows it.
pub(super) fn surface(mesh: &Mesh, size: u32, color: impl Fn(Vec3) -> Vec3) -> RgbaImage {
    let mut image = RgbaImage::new(size, size);
    for triangle in mesh.triangles() {
        let [a, b, c] = triangle.map(|vertex| mesh.uvs[vertex as usize] * size as f32 - 0.5);
        let [first, second, third] = triangle.map(|vertex| mesh.positions[vertex as usize]);
        let edges = Mat2::from_cols(b - a, c - a);
        if edges.determinant().abs() < 1e-6 {
            continue;
        }
        let to_shares = edges.inverse();
        let (low, high) = (a.min(b).min(c).ceil().as_uvec2(), a.max(b).max(c).as_uvec2());
        for y in low.y..=high.y.min(size - 1) {
            for x in low.x..=high.x.min(size - 1) {
                let shares = to_shares * (Vec2::new(x as f32, y as f32) - a);
                if shares.min_element() > -1e-4 && shares.element_sum() < 1.0001 {
                    let place = first + (second - first) * shares.x + (third - first) * shares.y;
                    image.put_pixel(x, y, pixel(color(place)));
                }
            }
        }
    }
    flood(&mut image);
    image
}

/// Gives each unpainted texel the nearest painted one's colour, so that no seam shows at any distance.
fn flood(image: &mut RgbaImage) {
    let width = image.width() as usize;
    let texels: &mut [[u8; 4]] = bytemuck::cast_slice_mut(image);
    let mut front: VecDeque<usize> = (0..texels.len()).filter(|&index| texels[index][3] > 0).collect();
    while let Some(index) = front.pop_front() {
        for next in [index.wrapping_sub(1), index + 1, index.wrapping_sub(width), index + width] {
            if texels.get(next).is_some_and(|texel| texel[3] == 0) {
                texels[next] = texels[index];
                front.push_back(next);
            }
        }
    }
}

pub(super) fn pixel(color: Vec3) -> Rgba<u8> {
    Rgba(color.extend(1.0).to_array().map(|channel| (channel * 255.0 + 0.5) as u8))
}

/// The texel that shows as `wanted` on a material whose colour is `under`.
pub(super) fn tint(wanted: [u8; 3], under: [u8; 3]) -> Vec3 {
    let share = (Vec3::from(linear(wanted)) / Vec3::from(linear(under))).min(Vec3::ONE);
    share.powf(1.0 / 2.4) * 1.055 - 0.055
}
