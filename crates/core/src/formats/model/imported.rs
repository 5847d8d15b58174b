//! A model from a glTF file. Textures become the colours of vertices, so all furniture is drawn one way.

use std::path::Path;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::{Model, Paint, Surface, Vertex};
use crate::body::{Alpha, MapKind, Material, Mesh, Wrap, linear};
use crate::formats::gltf::Document;
use crate::formats::limits;
use crate::{Access, Result};

/// Textured triangles are split until a model has about this many, to keep more of its picture.
const TEXTURED_TRIANGLES: usize = 20_000;
const FINEST_SPLIT: usize = 16;

pub(super) fn read(path: &Path, bytes: &[u8], access: &Access) -> Result<Model> {
    let meshes = Document::parse(path, bytes, &access.files_beside(path))?.character()?.meshes;
    let count: usize = meshes.iter().map(|mesh| mesh.triangles().count()).sum();
    limits::at_most(count, super::MOST_TRIANGLES, "triangles")?;
    let split = (TEXTURED_TRIANGLES / count.max(1)).isqrt().clamp(1, FINEST_SPLIT);
    let mut still = Surface::default();
    for mesh in &meshes {
        for section in &mesh.sections {
            let split = if section.material.texture().is_some() { split } else { 1 };
            for &triangle in &section.triangles {
                add_triangle(&mut still, mesh, &section.material, triangle, split as u32);
            }
        }
    }
    let [least, most] = still.extent();
    let base = least.midpoint(most).with_y(least.y);
    Ok(Model {
        still: still.transformed(Affine3A::from_translation(-base)).into(),
        imported: true,
        ..Model::default()
    })
}

/// Adds it as `split` times `split` smaller ones.
fn add_triangle(surface: &mut Surface, mesh: &Mesh, material: &Material, triangle: [u32; 3], split: u32) {
    let corners = triangle.map(|vertex| vertex as usize);
    let [a, b, c] = corners.map(|vertex| mesh.positions[vertex]);
    let flat = (b - a).cross(c - a).normalize_or(Vec3::Y);
    let start = surface.vertices.len() as u32;
    for (row, column) in (0..=split).flat_map(|row| (0..=row).map(move |column| (row, column))) {
        let shares = [split - row, row - column, column].map(|share| share as f32 / split as f32);
        let mix = || corners.into_iter().zip(shares);
        let normal: Vec3 = mix().map(|(v, share)| mesh.normals.get(v).unwrap_or(&flat) * share).sum();
        let uvs = [&mesh.uvs, &mesh.second_uvs]
            .map(|uvs| mix().map(|(v, share)| uvs.get(v).unwrap_or(&Vec2::ZERO) * share).sum());
        let tint = mix().map(|(v, share)| Vec4::from(*mesh.colors.get(v).unwrap_or(&[1.0; 4])) * share).sum();
        surface.vertices.push(Vertex {
            position: mix().map(|(v, share)| mesh.positions[v] * share).sum(),
            normal: normal.normalize_or(flat),
            paint: paint(material, uvs, tint),
        });
    }
    for (row, column) in (0..split).flat_map(|row| (0..=row).map(move |column| (row, column))) {
        let above = start + row * (row + 1) / 2 + column;
        let below = above + row + 1;
        let inverted = (column < row).then_some([above, below + 1, above + 1]);
        for [a, b, c] in inverted.into_iter().chain([[above, below, below + 1]]) {
            surface.join([a, b, c]);
            if material.double_sided {
                surface.join([a, c, b]);
            }
        }
    }
}

/// What a map holds at a place with these two sets of coordinates.
fn texel(material: &Material, kind: MapKind, uvs: [Vec2; 2]) -> Option<[u8; 4]> {
    let map = material.map(kind)?;
    let (image, uv) =
        (map.texture.pixels()?, map.transform.transform_point2(uvs[usize::from(map.uses_second_uvs)]));
    let [x, y] = [(0, image.width()), (1, image.height())].map(|(axis, side)| {
        let within = match map.sampler.wrap[axis] {
            // A coordinate of exactly 1 is the image's far edge, not the start of its next repeat.
            Wrap::Repeat if uv[axis] != 1.0 => uv[axis].rem_euclid(1.0),
            Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            _ => uv[axis],
        };
        (within.clamp(0.0, 1.0 - 1e-6) * side as f32) as u32
    });
    Some(image.get_pixel_checked(x, y)?.0)
}

fn paint(material: &Material, uvs: [Vec2; 2], tint: Vec4) -> Paint {
    let factor = |kind| {
        let [red, green, blue, alpha] = texel(material, kind, uvs).unwrap_or([u8::MAX; 4]);
        Vec3::from(linear([red, green, blue])).extend(f32::from(alpha) / 255.0)
    };
    let color = Vec4::from(material.color) * tint * factor(MapKind::Color);
    let emissive = Vec3::from(material.emissive) * factor(MapKind::Emissive).truncate();
    let rough =
        texel(material, MapKind::MetallicRoughness, uvs).map_or(1.0, |texel| f32::from(texel[1]) / 255.0);
    let level = |share: f32| (255.0 * share).round() as u8;
    Paint {
        opacity: if material.alpha == Alpha::Opaque { u8::MAX } else { level(color.w) },
        glow: level(emissive.max_element()),
        gloss: level(1.0 - material.roughness * rough),
        ..Paint::matt(color.truncate().to_array().map(|light| level(light.powf(1.0 / 2.2))))
    }
}
