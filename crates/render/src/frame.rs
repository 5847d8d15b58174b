//! Figures before a camera, laid out for the shaders: the view's uniform, and the buffers of its draws.

use akimbo_core::Result;
use bytemuck::{Pod, Zeroable};
use glam::camera::rh::view::look_to_mat4;
use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3};
use wgpu::BufferUsages;

use crate::draws::Draws;
use crate::targets::shadow_map_side;
use crate::{Bounds, Camera, Figure, Renderer, Scene};

/// Metres round the figures that the shadow map also covers, for what morphs add.
const SHADOW_MARGIN: f32 = 0.05;
/// The ratio between one width of the shadow map and the next.
const WIDTH_STEP: f32 = 1.2;
/// Metres of floor that are lit round a lone figure.
const POOL_RADIUS: f32 = 2.4;

/// See `View` in common.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ViewUniform {
    to_clip: Mat4,
    to_shadow: Mat4,
    eye: Vec3,
    near: f32,
    right: Vec3,
    focus: f32,
    up: Vec3,
    pixel: f32,
    forward: Vec3,
    shadow_texel: f32,
    sun: Vec3,
    shadow_depth: f32,
    pool: Vec3,
    pool_radius: f32,
    size: Vec2,
    rounding: f32,
    padding: f32,
}

pub(super) struct FigureBatch {
    pub draws: Draws,
    pub from_camera: wgpu::BindGroup,
    pub from_sun: wgpu::BindGroup,
}

impl FigureBatch {
    /// Some of a scene's figures, to within `error` metres, in a view of this size with corners of this radius.
    pub fn new(
        renderer: &mut Renderer,
        scene: &Scene,
        figures: &[Figure],
        error: f32,
        (size, rounding): (UVec2, f32),
    ) -> Result<Self> {
        let (mut draws, mut bounds) = (Draws::new(scene.camera.eye()), Bounds::EMPTY);
        for figure in figures {
            bounds = bounds.union(draws.add(figure, &figure.model.upload(renderer, error)?));
        }
        let Renderer { gpu, layouts, .. } = renderer;
        let instances = gpu.buffer("sections of the figures", BufferUsages::STORAGE, &draws.instances)?;
        let joints = gpu.buffer("joints of the figures", BufferUsages::STORAGE, &draws.joints)?;
        let weights = gpu.buffer("morph weights", BufferUsages::STORAGE, &draws.weights)?;
        let bind = |uniform: ViewUniform| -> Result<_> {
            let uniform = gpu.buffer("view", BufferUsages::UNIFORM, &[uniform])?;
            let buffers = [&uniform, &instances, &joints, &weights];
            Ok(gpu.bind(&layouts.view, buffers.map(wgpu::Buffer::as_entire_binding)))
        };
        let bounds =
            if bounds.is_empty() { Bounds::around([scene.camera.target]).grown(1.0) } else { bounds };
        let sun = SunLens::new(scene, size, bounds);
        let uniform = ViewUniform { rounding, ..view_uniform(scene, size, bounds, &sun) };
        Ok(Self {
            draws,
            from_camera: bind(uniform)?,
            from_sun: bind(ViewUniform { to_clip: sun.to_clip, ..uniform })?,
        })
    }
}

/// The sun's parallel view of the figures. Like the camera's, its depth is 1 at the near end.
struct SunLens {
    to_clip: Mat4,
    /// Metres.
    width: f32,
    depth: f32,
}

impl SunLens {
    /// Covers the figures, or in a close-up only the part near what the camera looks at.
    fn new(Scene { camera, daylight, .. }: &Scene, pixels: UVec2, bounds: Bounds) -> Self {
        let to_sun = look_to_mat4(Vec3::ZERO, -daylight.toward, daylight.toward.any_orthonormal_vector());
        let casters = bounds.grown(SHADOW_MARGIN).transformed(Affine3A::from_mat4(to_sun));
        let in_sight =
            5.0 * Camera::half_height(camera.distance) * (pixels.x as f32 / pixels.y as f32).max(1.0);
        let size = casters.size();
        // The width goes in steps and the middle by whole texels, so that the edge of a still shadow does
        // not crawl while something else moves.
        let width = WIDTH_STEP.powf(size.truncate().max_element().min(in_sight).log(WIDTH_STEP).ceil());
        let texel = width / shadow_map_side(pixels) as f32;
        let slack = (size.truncate() - width).max(Vec2::ZERO) / 2.0;
        let aim = (to_sun.transform_point3(camera.target) - casters.center()).truncate();
        let middle = ((casters.center().truncate() + aim.max(-slack).min(slack)) / texel).round() * texel;
        let to_clip = Mat4::from_scale(Vec3::new(2.0 / width, 2.0 / width, 1.0 / size.z))
            * Mat4::from_translation(-middle.extend(casters.min.z))
            * to_sun;
        Self { to_clip, width, depth: size.z }
    }
}

fn view_uniform(
    Scene { camera, daylight, .. }: &Scene,
    pixels: UVec2,
    bounds: Bounds,
    sun: &SunLens,
) -> ViewUniform {
    let (rotation, size) = (camera.rotation(), pixels.as_vec2());
    let aspect = size.x / size.y;
    let half_height = Camera::half_height(1.0);
    let half_side = shadow_map_side(pixels) as f32 / 2.0;
    let clip_to_texels = Mat4::from_translation(Vec3::new(half_side, half_side, 0.0))
        * Mat4::from_scale(Vec3::new(half_side, -half_side, 1.0));
    // In steps, so that the light on the floor does not pulse with every gesture.
    let spread = (bounds.size().with_y(0.0).length() / 4.0).floor() * 2.0;
    ViewUniform {
        to_clip: camera.world_to_clip(aspect),
        to_shadow: clip_to_texels * sun.to_clip,
        eye: camera.eye(),
        near: camera.near(),
        right: rotation * Vec3::X * half_height * aspect,
        focus: camera.distance,
        up: rotation * Vec3::Y * half_height,
        pixel: 2.0 * half_height / size.y,
        forward: rotation * Vec3::NEG_Z,
        shadow_texel: sun.width / (2.0 * half_side),
        sun: daylight.toward,
        shadow_depth: sun.depth,
        pool: camera.target,
        pool_radius: POOL_RADIUS + spread,
        size,
        ..ViewUniform::zeroed()
    }
}
