//! The light on scenery: the sun's shadow map, the light map, and the uniform that names them.

use std::sync::Arc;

use akimbo_core::Result;
use bytemuck::{Pod, Zeroable};
use glam::camera::rh::view::look_to_mat4;
use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec4};
use wgpu::{BindingResource, BufferUsages};

use super::solids::PieceBatch;
use crate::pipelines::Pipeline;
use crate::targets::{DEPTH_FORMAT, DRAWN_AND_READ, begin_pass, shadow_map_side};
use crate::{Bounds, Camera, Daylight, OVER_FLOOR, Renderer, Scenery};

/// See `Lighting` in scenery.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LightingUniform {
    to_clip: Mat4,
    to_shadow: Mat4,
    to_light_map: Vec4,
    toward: Vec4,
    sun: Vec4,
    sky: Vec4,
    back: Vec4,
}

/// One state of the scenery, ready to draw.
pub(super) struct Lighting {
    pub scenery: Arc<Scenery>,
    pub batch: PieceBatch,
    light_map: wgpu::TextureView,
    shadow_map: wgpu::TextureView,
    /// Of the shadow map, in texels.
    side: u32,
    /// The direction from which the shadow map was drawn, the way into it, and a texel's width in metres.
    drawn: Option<(Vec3, Mat4, f32)>,
}

impl Lighting {
    pub fn new(
        Renderer { gpu, solids, .. }: &mut Renderer,
        scenery: &Arc<Scenery>,
        size: UVec2,
    ) -> Result<Self> {
        let (map, side) = (&scenery.light_map, shadow_map_side(size));
        let batch = solids.batch(gpu, &scenery.pieces)?;
        let light_map =
            gpu.image(map.size.as_uvec2(), wgpu::TextureFormat::Rg8Unorm, 1, map.texels.as_flattened());
        let shadow_map = gpu.texture(UVec2::splat(side), DEPTH_FORMAT, DRAWN_AND_READ);
        Ok(Self { scenery: Arc::clone(scenery), batch, light_map, shadow_map, side, drawn: None })
    }

    /// Draws the shadow map, unless it already shows this sun.
    pub fn cast_shadows(
        &mut self,
        renderer: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        camera: Camera,
        daylight: Daylight,
    ) -> Result<()> {
        if self.drawn.is_some_and(|(toward, ..)| toward == daylight.toward) {
            return Ok(());
        }
        let to_sun = look_to_mat4(Vec3::ZERO, -daylight.toward, Vec3::Y);
        let casters = self.batch.entries.iter().filter(|entry| entry.casts_shadow);
        let seen = casters.map(|entry| entry.bounds.transformed(Affine3A::from_mat4(to_sun)));
        let mut seen = seen.reduce(Bounds::union).unwrap_or(Bounds::around([Vec3::ZERO])).grown(0.2);
        // Shadows fall on ground that lies beyond their casters.
        seen.min.z -= 12.0;
        let to_shadow = Mat4::from_translation(Vec3::Y)
            * Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0) / seen.size())
            * Mat4::from_translation(-seen.min)
            * to_sun;
        self.drawn =
            Some((daylight.toward, to_shadow, seen.size().truncate().max_element() / self.side as f32));

        // A texture cannot be read while it is drawn.
        let blank = renderer.gpu.texture(UVec2::ONE, DEPTH_FORMAT, DRAWN_AND_READ);
        let shadow_map = std::mem::replace(&mut self.shadow_map, blank);
        let binding = self.bind(renderer, (camera, Mat4::IDENTITY), daylight, Vec2::ZERO)?;
        self.shadow_map = shadow_map;
        let mut pass = begin_pass(encoder, None, Some(&self.shadow_map));
        pass.set_bind_group(3, &binding, &[]);
        self.batch.draw(&mut pass, &mut renderer.pipelines, Pipeline::ShadowMap, |entry| entry.casts_shadow);
        Ok(())
    }

    /// Group 3 of scenery.wgsl, for a camera and its way to clip space. Shadows are shifted by `blur` texels.
    pub fn bind(
        &self,
        Renderer { gpu, layouts, .. }: &Renderer,
        (camera, to_clip): (Camera, Mat4),
        daylight: Daylight,
        blur: Vec2,
    ) -> Result<wgpu::BindGroup> {
        let (_, to_shadow, texel) = self.drawn.unwrap_or_default();
        let light_map = &self.scenery.light_map;
        let scale = (light_map.max - light_map.min).recip();
        let uniform = LightingUniform {
            to_clip,
            to_shadow: Mat4::from_translation(blur.extend(0.0) / self.side as f32) * to_shadow,
            to_light_map: (scale, -light_map.min * scale).into(),
            toward: daylight.toward.extend(texel * (1.6 + blur.length())),
            sun: daylight.sun.extend(daylight.lamps),
            sky: daylight.sky.extend(OVER_FLOOR),
            back: (camera.rotation() * Vec3::Z).extend(0.0),
        };
        let uniform = gpu.buffer("light", BufferUsages::UNIFORM, &[uniform])?;
        let resources = [
            uniform.as_entire_binding(),
            BindingResource::TextureView(&self.shadow_map),
            BindingResource::Sampler(&layouts.shadow_sampler),
            BindingResource::TextureView(&self.light_map),
            BindingResource::Sampler(&layouts.light_map_sampler),
        ];
        Ok(gpu.bind(&layouts.light, resources))
    }
}
