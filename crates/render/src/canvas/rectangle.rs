//! The parts of a view that things cover, and the passes that move their pixels from one texture to another.

use akimbo_core::Result;
use glam::{Mat4, UVec2, Vec2, Vec3};
use wgpu::vertex_attr_array;

use crate::pipelines::{Pipeline, VertexBuffers, per_instance};
use crate::targets::{begin_pass, onto};
use crate::{Bounds, Gpu, Renderer};

/// The instances of `spread` in patch.wgsl.
pub(crate) const PATCH_BUFFER: VertexBuffers =
    &[per_instance::<[f32; 5]>(&vertex_attr_array![0 => Float32x4, 1 => Float32])];

/// In clip space, within the view.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Rectangle {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rectangle {
    pub const WHOLE: Self = Self { min: Vec2::NEG_ONE, max: Vec2::ONE };

    /// None if the box is out of sight.
    pub fn around(bounds: Bounds, to_clip: Mat4) -> Option<Self> {
        Self::around_points(bounds.corners(), to_clip)
    }

    pub fn around_points(points: [Vec3; 8], to_clip: Mat4) -> Option<Self> {
        let (mut min, mut max, mut behind) = (Vec2::MAX, Vec2::MIN, 0);
        for point in points {
            let clip = to_clip * point.extend(1.0);
            let place = Vec2::new(clip.x, clip.y) / clip.w;
            (min, max, behind) = (min.min(place), max.max(place), behind + usize::from(clip.w <= 0.0));
        }
        let seen = Self { min: min.max(Vec2::NEG_ONE), max: max.min(Vec2::ONE) };
        match behind {
            0 => seen.min.cmplt(seen.max).all().then_some(seen),
            _ => (behind < points.len()).then_some(Self::WHOLE),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn area(self) -> f32 {
        (self.max - self.min).element_product()
    }

    /// Grown to whole pixels of a view of this size, and joined wherever that means fewer pixels.
    pub fn merged(rectangles: Vec<Self>, size: UVec2) -> Vec<Self> {
        let half = size.as_vec2() / 2.0;
        let mut merged: Vec<Self> = Vec::new();
        for Self { min, max } in rectangles {
            let [min, max] = [((min + 1.0) * half).floor() - 1.0, ((max + 1.0) * half).ceil() + 1.0];
            let mut new = Self { min: min / half - 1.0, max: max / half - 1.0 };
            while let Some(index) =
                merged.iter().position(|old| old.union(new).area() < old.area() + new.area())
            {
                new = new.union(merged.swap_remove(index));
            }
            merged.push(new);
        }
        merged
    }
}

/// Runs one of patch.wgsl's pipelines over parts of a texture. `scale` is the source's pixels to one of that, and `share`
/// is the blend constant.
pub(super) fn patch(
    renderer: &mut Renderer,
    encoder: &mut wgpu::CommandEncoder,
    (kind, from, to): (Pipeline, &wgpu::BindGroup, &wgpu::TextureView),
    parts: &[Rectangle],
    scale: f32,
    share: f64,
) -> Result<()> {
    if parts.is_empty() {
        return Ok(());
    }
    let mut pass = begin_pass(encoder, Some(onto(to, None)), None);
    renderer.pipelines.set(&mut pass, kind, &[from]);
    pass.set_blend_constant(wgpu::Color { r: share, g: share, b: share, a: share });
    draw_patches(&renderer.gpu, &mut pass, parts, scale)
}

pub(super) fn draw_patches(
    gpu: &Gpu,
    pass: &mut wgpu::RenderPass,
    parts: &[Rectangle],
    scale: f32,
) -> Result<()> {
    let numbers: Vec<_> =
        parts.iter().map(|Rectangle { min, max }| [min.x, min.y, max.x, max.y, scale]).collect();
    pass.set_vertex_buffer(0, gpu.buffer("rectangles", wgpu::BufferUsages::VERTEX, &numbers)?.slice(..));
    pass.draw(0..4, 0..parts.len() as u32);
    Ok(())
}
