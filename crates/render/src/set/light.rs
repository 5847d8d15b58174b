//! The light on a lot: the sun's shadow map, the plan of its soft light, and the uniform that names them.

use std::sync::Arc;

use akimbo_core::Result;
use akimbo_stage::scenery::{Daylight, OVER_FLOOR, Scenery};
use bytemuck::{Pod, Zeroable};
use glam::camera::rh::view::look_to_mat4;
use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec4};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, TextureUsages};

use super::canvas::Painter;
use super::passes::Pass;
use super::solids::Batch;
use crate::gpu::{Gpu, texture_descriptor};
use crate::targets::{DEPTH_FORMAT, begin_pass};
use crate::{Bounds, Camera};

/// See `Set` in set.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SetUniform {
    to_clip: Mat4,
    to_shadow: Mat4,
    to_plan: Vec4,
    toward: Vec4,
    sun: Vec4,
    sky: Vec4,
    back: Vec4,
}

/// One state of the scenery, ready to draw.
pub(super) struct Lighting {
    pub scenery: Arc<Scenery>,
    pub batch: Batch,
    plan: wgpu::TextureView,
    shadow_map: wgpu::TextureView,
    /// Of the shadow map, in texels.
    side: u32,
    /// The direction from which the shadow map was drawn, the way into it, and a texel's width in metres.
    drawn: Option<(Vec3, Mat4, f32)>,
}

impl Lighting {
    pub fn new(painter: &mut Painter, scenery: &Arc<Scenery>, size: UVec2) -> Result<Self> {
        let (gpu, side) = (painter.gpu, (size.max_element() * 3 / 2).clamp(256, 2048));
        let (format, usage) = (wgpu::TextureFormat::Rg8Unorm, TextureUsages::TEXTURE_BINDING);
        let plan = texture_descriptor(scenery.plan.size.as_uvec2(), format, usage);
        let plan = gpu.device.create_texture_with_data(
            &gpu.queue,
            &plan,
            Default::default(),
            scenery.plan.texels.as_flattened(),
        );
        Ok(Self {
            scenery: Arc::clone(scenery),
            batch: painter.workshop.solids.batch(gpu, &scenery.pieces)?,
            plan: plan.create_view(&Default::default()),
            shadow_map: depth_map(gpu, side),
            side,
            drawn: None,
        })
    }

    /// Draws the shadow map, unless it already shows this sun.
    pub fn cast_shadows(&mut self, painter: &mut Painter, camera: Camera, daylight: Daylight) -> Result<()> {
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
        let binding = self.bind_with(
            painter,
            (camera, Mat4::IDENTITY),
            daylight,
            Vec2::ZERO,
            &depth_map(painter.gpu, 1),
        )?;
        let mut pass = begin_pass(&mut painter.encoder, None, Some(&self.shadow_map));
        pass.set_bind_group(3, &binding, &[]);
        let (passes, kind) = (&mut painter.workshop.passes, Pass::Sun);
        self.batch.draw(&mut pass, || passes.get(kind, painter.layouts), false, |entry| entry.casts_shadow);
        Ok(())
    }

    /// Group 3 of set.wgsl, for a camera and its way to clip space. Shadows are shifted by `blur` texels.
    pub fn bind(
        &self,
        painter: &Painter,
        lens: (Camera, Mat4),
        daylight: Daylight,
        blur: Vec2,
    ) -> Result<wgpu::BindGroup> {
        self.bind_with(painter, lens, daylight, blur, &self.shadow_map)
    }

    fn bind_with(
        &self,
        painter: &Painter,
        (camera, to_clip): (Camera, Mat4),
        daylight: Daylight,
        blur: Vec2,
        shadow_map: &wgpu::TextureView,
    ) -> Result<wgpu::BindGroup> {
        let (_, to_shadow, texel) = self.drawn.unwrap_or_default();
        let plan = &self.scenery.plan;
        let scale = (plan.max - plan.min).recip();
        let uniform = SetUniform {
            to_clip,
            to_shadow: Mat4::from_translation(blur.extend(0.0) / self.side as f32) * to_shadow,
            to_plan: (scale, -plan.min * scale).into(),
            toward: daylight.toward.extend(texel * (1.6 + blur.length())),
            sun: daylight.sun.extend(daylight.lamps),
            sky: daylight.sky.extend(OVER_FLOOR),
            back: (camera.rotation() * Vec3::Z).extend(0.0),
        };
        let (uniform, passes) =
            (painter.gpu.buffer("light", BufferUsages::UNIFORM, &[uniform])?, &painter.workshop.passes);
        let resources = [
            uniform.as_entire_binding(),
            BindingResource::TextureView(shadow_map),
            BindingResource::Sampler(&passes.sun_sampler),
            BindingResource::TextureView(&self.plan),
            BindingResource::Sampler(&passes.plan_sampler),
        ];
        Ok(passes.bind(&passes.light, resources))
    }
}

fn depth_map(gpu: &Gpu, side: u32) -> wgpu::TextureView {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    gpu.device
        .create_texture(&texture_descriptor(UVec2::splat(side), DEPTH_FORMAT, usage))
        .create_view(&Default::default())
}
