//! Draws a crowd in which every body is different, with a few hundred draws.
//!
//! ```text
//! outfit + the member's sliders and colours ─► its shape      a compute pass, when its level of detail changes
//! shape + its joints and face               ─► triangles      one instanced draw for each outfit and level
//! ```

mod lod;
mod outfit;
mod shaping;
mod skinning;
#[cfg(test)]
mod tests;

use std::ops::Range;

use akimbo_core::{Body, Character, Result};
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, Vec4};
use wgpu::{BufferUsages, vertex_attr_array};

use self::lod::ERRORS;
use self::outfit::{Outfits, Vertex};
use self::shaping::{Shaper, Shaping};
pub use self::skinning::{JointOrder, Skinning};
use crate::pipelines::{Pipeline, Pipelines, VertexBuffers, per_instance, per_vertex};
use crate::{Camera, Gpu, Quality, Renderer};

/// Pixels of height from which fingers and faces move.
pub const FINE_PIXELS: f32 = 120.0;
/// Metres: a grown person's height, and the radius round its middle that holds it; and that holds its shadow too.
const HEIGHT: f32 = 1.75;
const REACH: [f32; 2] = [0.6, 2.2];
/// A crowd's meshes may stray this many times as far as a lone figure's, as no one is looked at for long.
const LENIENCE: f32 = 2.0;
/// Pixels. Beyond this, limbs turn to sticks and colours run.
const MOST_ERROR: f32 = 0.9;
/// The finest level that casts shadows.
const SHADOW_LEVEL: usize = 3;

/// See `Member` in crowd.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    place: [Vec2; 2],
    /// What turns a vertex's number into its place among the shapes; where its joints start; and its morph weights.
    starts: [u32; 3],
}

pub(crate) const CROWD_BUFFERS: VertexBuffers = &[
    per_vertex::<Vertex>(&vertex_attr_array![0 => Uint8x4, 1 => Uint8x4, 2 => Unorm8x4, 3 => Uint32]),
    per_instance::<Instance>(&vertex_attr_array![4 => Float32x4, 5 => Uint32x3]),
];

/// A member who is in view.
#[derive(Debug, Clone, Copy)]
pub struct Visible {
    pub member: usize,
    /// How tall a grown person would be drawn there.
    pub pixels: f32,
    /// Whether it is in the picture itself, and not only its shadow.
    pub is_framed: bool,
}

impl Visible {
    pub fn is_fine(self) -> bool {
        self.pixels >= FINE_PIXELS
    }
}

/// Finds who is in a picture of this size, given the X and Z of every member.
pub fn cull(positions: impl Iterator<Item = Vec2>, camera: Camera, size: UVec2) -> Vec<Visible> {
    let (to_camera, eye) = (glam::Mat3::from_quat(camera.rotation().inverse()), camera.eye());
    let slopes = Camera::half_height(1.0) * Vec2::new(size.x as f32 / size.y as f32, 1.0);
    let across = (slopes * slopes + 1.0).map(f32::sqrt).recip();
    let visible = |(member, at): (usize, Vec2)| {
        let seen = to_camera * (Vec3::new(at.x, HEIGHT / 2.0, at.y) - eye);
        let outside = ((seen.truncate().abs() + slopes * seen.z) * across).max_element().max(seen.z);
        let pixels = HEIGHT * size.y as f32 / (2.0 * Camera::half_height((-seen.z).max(HEIGHT)));
        (outside < REACH[1]).then_some(Visible { member, pixels, is_framed: outside < REACH[0] })
    };
    positions.enumerate().filter_map(visible).collect()
}

/// What one draw has in common. Fine members come first, as they are nearest and hide most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DrawKey {
    is_coarse: bool,
    level: u8,
    outfit: u16,
}

/// The bodies of a crowd on the GPU. It belongs to the renderer that it was made with.
pub struct CrowdModel {
    bodies: Vec<Body>,
    outfits: Outfits,
    shaper: Shaper,
    first_morph_row: usize,
    /// The skinnings of those in view. It grows when they no longer fit.
    rows: wgpu::Buffer,
}

impl CrowdModel {
    /// One body of the character for each member.
    pub fn new(gpu: &Gpu, character: &Character, bodies: Vec<Body>, order: &JointOrder) -> Result<Self> {
        let outfits = Outfits::new(gpu, character, &bodies, order)?;
        let (shaper, rows) = (Shaper::new(gpu, &outfits, character)?, rows(gpu, 1)?);
        gpu.check().map(|()| Self { bodies, outfits, shaper, first_morph_row: order.first_morph_row(), rows })
    }

    /// Uploads the poses of the `visible`, who are in the order of the members. `pose` gives a member's skinning, and the
    /// X and Z of where it stands and of the way that it faces. Each frame must be drawn before the next is made.
    pub fn frame<'a>(
        &mut self,
        Renderer { gpu, layouts, .. }: &Renderer,
        visible: &[Visible],
        quality: Quality,
        pose: impl Fn(usize) -> (&'a Skinning, [Vec2; 2]),
    ) -> Result<CrowdFrame> {
        self.shaper.keep_only(visible);
        let count: usize = visible.iter().map(|seen| pose(seen.member).0.rows.len()).sum();
        let bytes = (count * size_of::<Vec4>()) as u64;
        if bytes > self.rows.size() {
            self.rows = rows(gpu, count + count / 4)?;
        }
        let mut upload =
            wgpu::BufferSize::new(bytes).and_then(|size| gpu.queue.write_buffer_with(&self.rows, 0, size));
        let error = (LENIENCE * quality.error).min(MOST_ERROR);
        let (mut members, mut end) = (Vec::with_capacity(visible.len()), 0);
        for seen @ &Visible { member, pixels, .. } in visible {
            let shaped =
                self.shaper.shape(member, &self.bodies[member], &self.outfits, error * HEIGHT / pixels);
            let Some((level, first_shape)) = shaped else { continue };
            let ((skinning, place), outfit, first_row) = (pose(member), self.outfits.worn[member], end);
            let to_shape = first_shape.wrapping_sub(self.outfits.all[outfit].first_vertex);
            let starts = [to_shape, first_row as u32, (first_row + self.first_morph_row) as u32];
            end += skinning.rows.len();
            if let Some(upload) = &mut upload {
                let bytes = first_row * size_of::<Vec4>()..end * size_of::<Vec4>();
                upload.slice(bytes).copy_from_slice(bytemuck::cast_slice(&skinning.rows));
            }
            let kind = DrawKey { is_coarse: !seen.is_fine(), level: level as u8, outfit: outfit as u16 };
            members.push((kind, Instance { place, starts }));
        }
        members.sort_unstable_by_key(|member| member.0);
        let instances: Vec<Instance> = members.iter().map(|member| member.1).collect();
        let buffers = [&self.shaper.shapes, &self.rows, &self.outfits.shifts];
        Ok(CrowdFrame {
            binding: gpu.bind(&layouts.crowd, buffers.map(wgpu::Buffer::as_entire_binding)),
            shaping: self.shaper.take_jobs(gpu, &self.outfits)?,
            vertices: self.outfits.vertices.clone(),
            instances: gpu.buffer("members of the crowd", BufferUsages::VERTEX, &instances)?,
            indices: self.outfits.indices.clone(),
            draws: self.draws(&members),
        })
    }

    /// The shadows and then the bodies of sorted members.
    fn draws(&self, members: &[(DrawKey, Instance)]) -> Vec<Draw> {
        let (mut shadows, mut bodies, mut end) = (Vec::new(), Vec::new(), 0);
        for run in members.chunk_by(|a, b| a.0 == b.0) {
            let DrawKey { is_coarse, level, outfit } = run[0].0;
            let (level, outfit, start) = (usize::from(level), &self.outfits.all[usize::from(outfit)], end);
            end += run.len() as u32;
            let draw = |kind, level: usize| {
                let indices = outfit.levels[level].indices.clone();
                Draw { kind, indices, first_vertex: outfit.first_vertex, instances: start..end }
            };
            shadows.push(draw(Pipeline::CrowdShadow, (level + 1).clamp(SHADOW_LEVEL, ERRORS.len() - 1)));
            bodies.push(draw(Pipeline::Crowd { is_fine: !is_coarse }, level));
        }
        shadows.into_iter().chain(bodies).collect()
    }
}

fn rows(gpu: &Gpu, count: usize) -> Result<wgpu::Buffer> {
    gpu.blank("poses of the crowd", BufferUsages::STORAGE | BufferUsages::COPY_DST, count * size_of::<Vec4>())
}

struct Draw {
    kind: Pipeline,
    indices: Range<u32>,
    first_vertex: u32,
    instances: Range<u32>,
}

/// A crowd at one moment, for a [`Scene`](crate::Scene).
pub struct CrowdFrame {
    shaping: Option<Shaping>,
    binding: wgpu::BindGroup,
    vertices: wgpu::Buffer,
    instances: wgpu::Buffer,
    indices: wgpu::Buffer,
    draws: Vec<Draw>,
}

impl CrowdFrame {
    pub fn draw_count(&self) -> usize {
        self.draws.len()
    }

    pub fn triangle_count(&self) -> usize {
        self.draws.iter().map(|draw| draw.indices.len() / 3 * draw.instances.len()).sum()
    }

    /// Shapes those who are new to their level of detail.
    pub(crate) fn shape(&self, encoder: &mut wgpu::CommandEncoder) {
        self.shaping.iter().for_each(|shaping| shaping.run(encoder));
    }

    pub(crate) fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &mut Pipelines,
        light: &wgpu::BindGroup,
    ) {
        pass.set_bind_group(3, light, &[]);
        pass.set_bind_group(1, &self.binding, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_vertex_buffer(1, self.instances.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        for alike in self.draws.chunk_by(|a, b| a.kind == b.kind) {
            pass.set_pipeline(pipelines.get(alike[0].kind));
            for draw in alike {
                pass.draw_indexed(draw.indices.clone(), draw.first_vertex as i32, draw.instances.clone());
            }
        }
    }
}
