//! One view, laid out for the shaders: its uniforms, joints, instances and the order of its draws.

use std::iter::repeat;

use akimbo_core::Result;
use akimbo_core::body::Alpha;
use bytemuck::{Pod, Zeroable};
use glam::camera::rh::view::look_to_mat4;
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use wgpu::BufferUsages;

use super::gpu::Gpu;
use super::model::{Part, Patch};
use super::pipelines::{Layouts, Sides};
use super::targets::shadow_map_side;
use super::{Bounds, Camera, Figure, View};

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

/// See `Instance` in figure.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    color: [f32; 4],
    emissive: [f32; 3],
    cutoff: f32,
    origin: Vec3,
    metallic: f32,
    extent: Vec3,
    roughness: f32,
    first_joint: u32,
    first_weight: u32,
    morphing: u32,
    least_alpha: f32,
}

/// One section of one figure.
pub(super) struct Draw<'a> {
    pub part: &'a Part,
    pub patch: &'a Patch,
    pub instance: u32,
    pub sides: Sides,
    /// How far its middle is from the eye if it is blended, for those are drawn last and farthest first.
    pub blended_at: Option<f32>,
}

pub(super) struct Frame<'a> {
    pub draws: Vec<Draw<'a>>,
    pub from_camera: wgpu::BindGroup,
    pub from_sun: wgpu::BindGroup,
}

impl<'a> Frame<'a> {
    pub fn new(gpu: &Gpu, layouts: &Layouts, view: &View<'a>) -> Result<Self> {
        let mut cast = Cast::default();
        let eye = view.camera.eye();
        let bounds =
            view.figures.iter().map(|figure| cast.add(figure, eye)).fold(Bounds::EMPTY, Bounds::union);
        let order = |draw: &Draw| draw.blended_at.unwrap_or(f32::INFINITY);
        cast.draws.sort_by(|a, b| order(b).total_cmp(&order(a)));

        let instances = gpu.buffer("sections of the figures", BufferUsages::STORAGE, &cast.instances)?;
        let joints = gpu.buffer("joints of the figures", BufferUsages::STORAGE, &cast.joints)?;
        let weights = gpu.buffer("morph weights", BufferUsages::STORAGE, &cast.weights)?;
        let bind = |uniform: ViewUniform| -> Result<_> {
            let uniform = gpu.buffer("view", BufferUsages::UNIFORM, &[uniform])?;
            Ok(gpu.bind(
                &layouts.view,
                [&uniform, &instances, &joints, &weights].map(|b| b.as_entire_binding()),
            ))
        };
        let bounds = if bounds.is_empty() { Bounds::around([view.camera.target]).grown(1.0) } else { bounds };
        let sun = SunLens::new(view, bounds);
        let uniform = describe(view, bounds, &sun);
        Ok(Self {
            draws: cast.draws,
            from_camera: bind(uniform)?,
            from_sun: bind(ViewUniform { to_clip: sun.to_clip, ..uniform })?,
        })
    }
}

/// The figures of a view, in flat arrays.
#[derive(Default)]
struct Cast<'a> {
    draws: Vec<Draw<'a>>,
    instances: Vec<Instance>,
    /// The top three rows of each matrix.
    joints: Vec<[Vec4; 3]>,
    weights: Vec<f32>,
}

impl<'a> Cast<'a> {
    /// Returns the figure's bounds in the world.
    fn add(&mut self, figure: &Figure<'a>, eye: Vec3) -> Bounds {
        let model = figure.model;
        let (first_joint, first_weight) = (self.joints.len(), self.weights.len());
        let palette = figure.palette.iter().copied().chain(repeat(Affine3A::IDENTITY));
        let placed = palette.take(model.reaches.len()).map(|joint| figure.placement * joint);
        self.joints.extend(placed.clone().map(|joint| [0, 1, 2].map(|row| Mat4::from(joint).row(row))));
        self.weights.extend(figure.morphs.iter().copied().chain(repeat(0.0)).take(model.morph_count));
        let bounds = model.bounds(placed);
        let mirrored = figure.placement.matrix3.determinant() < 0.0;
        for part in &model.parts {
            let first_weight = first_weight + part.first_morph;
            let weights = &self.weights[first_weight..][..part.shared.source.morphs.len()];
            let morphing = weights.iter().any(|&weight| weight != 0.0);
            for patch in &part.patches {
                let material = &patch.material;
                let blended = material.alpha == Alpha::Blend;
                self.draws.push(Draw {
                    part,
                    patch,
                    instance: self.instances.len() as u32,
                    sides: Sides { both: material.double_sided, mirrored },
                    blended_at: blended.then(|| bounds.center().distance(eye)),
                });
                self.instances.push(Instance {
                    color: material.color,
                    emissive: material.emissive,
                    cutoff: if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { -1.0 },
                    origin: part.packing.min,
                    metallic: material.metallic,
                    extent: part.packing.size(),
                    roughness: material.roughness,
                    first_joint: first_joint as u32,
                    first_weight: first_weight as u32,
                    morphing: morphing.into(),
                    least_alpha: (!blended).into(),
                });
            }
        }
        bounds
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
    fn new(view: &View, bounds: Bounds) -> Self {
        let to_sun = look_to_mat4(Vec3::ZERO, -view.sun, view.sun.any_orthonormal_vector());
        let casters = bounds.grown(SHADOW_MARGIN).transformed(Affine3A::from_mat4(to_sun));
        let in_sight = 5.0 * Camera::half_height(view.camera.distance) * view.viewport.aspect().max(1.0);
        let size = casters.size();
        // The width goes in steps and the middle by whole texels, so that the edge of a still shadow does
        // not crawl while something else moves.
        let width = WIDTH_STEP.powf(size.truncate().max_element().min(in_sight).log(WIDTH_STEP).ceil());
        let texel = width / shadow_map_side(view.viewport.size) as f32;
        let slack = (size.truncate() - width).max(Vec2::ZERO) / 2.0;
        let aim = (to_sun.transform_point3(view.camera.target) - casters.center()).truncate();
        let middle = ((casters.center().truncate() + aim.max(-slack).min(slack)) / texel).round() * texel;
        let to_clip = Mat4::from_scale(Vec3::new(2.0 / width, 2.0 / width, 1.0 / size.z))
            * Mat4::from_translation(-middle.extend(casters.min.z))
            * to_sun;
        Self { to_clip, width, depth: size.z }
    }
}

fn describe(view: &View, bounds: Bounds, sun: &SunLens) -> ViewUniform {
    let camera = &view.camera;
    let (rotation, aspect, size) = (camera.rotation(), view.viewport.aspect(), view.viewport.size.as_vec2());
    let half_height = Camera::half_height(1.0);
    let half_side = shadow_map_side(view.viewport.size) as f32 / 2.0;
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
        sun: view.sun,
        shadow_depth: sun.depth,
        pool: camera.target,
        pool_radius: POOL_RADIUS + spread,
        size,
        rounding: view.rounding,
        padding: 0.0,
    }
}
