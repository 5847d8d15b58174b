//! Draws a crowd in which every body is different, with a few hundred draws.
//!
//! ```text
//! pattern + the visitor's sliders and colours ─► its shape      a compute pass, when its level of detail changes
//! shape + its joints and face                 ─► triangles      one instanced draw for each pattern and level
//! ```

mod ladder;
mod pattern;
mod shaping;
#[cfg(test)]
mod tests;

use std::ops::Range;

use akimbo_core::Result;
use akimbo_stage::park::{Park, Sight};
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, Vec4};
use wgpu::BufferUsages;

use self::ladder::ERRORS;
use self::pattern::{Patterns, Vertex};
use self::shaping::Shaper;
use super::Quality;
use super::canvas::Painter;
use super::passes::Pass;
use crate::{Camera, Gpu, Renderer};

/// Metres: a grown person's height, and the radius round its middle that holds it; and that holds its shadow too.
const HEIGHT: f32 = 1.75;
const REACH: [f32; 2] = [0.6, 2.2];
/// A crowd's meshes may stray this many times as far as a Sim's in the house, as no one is looked at for long.
const LENIENCE: f32 = 2.0;
/// Pixels. Beyond this, limbs turn to sticks and colours run.
const MOST_ERROR: f32 = 0.9;
/// The finest level that casts shadows.
const SHADOW_LEVEL: usize = 3;

/// See `Member` in throng.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    mark: [Vec2; 2],
    /// What turns a vertex's number into its place among the shapes; where its joints start; and its morph weights.
    starts: [u32; 3],
}

pub(super) const THRONG_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Uint8x4, 1 => Uint8x4, 2 => Unorm8x4, 3 => Uint32],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Float32x4, 5 => Uint32x3],
    }),
];

/// What one draw has in common. Fine visitors come first, as they are nearest and hide most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    is_coarse: bool,
    level: u8,
    pattern: u16,
}

/// What the last frame drew.
#[derive(Debug, Clone, Copy, Default)]
pub struct Drawn {
    pub draws: usize,
    pub triangles: usize,
}

/// One park's visitors on the GPU. It belongs to the renderer that it was made with.
pub struct Throng {
    patterns: Patterns,
    shaper: Shaper,
    /// In the order of the visitors.
    sights: Vec<Sight>,
    /// The error of a mesh, in pixels, that this frame allows.
    error: f32,
    /// The skinnings of those in view. It grows when they no longer fit.
    rows: wgpu::Buffer,
    pub drawn: Drawn,
}

impl Throng {
    pub fn new(renderer: &Renderer, park: &Park) -> Result<Self> {
        let patterns = Patterns::new(&renderer.gpu, park)?;
        let shaper = Shaper::new(&renderer.gpu, &patterns, park)?;
        let ((sights, drawn), rows) = (Default::default(), rows(&renderer.gpu, 1)?);
        renderer.gpu.check().map(|()| Self { patterns, shaper, sights, error: 0.0, rows, drawn })
    }

    /// Finds who is in view, for the park to pose and then for a canvas to draw.
    pub fn cull(&mut self, park: &Park, camera: Camera, size: UVec2, quality: Quality) -> &[Sight] {
        let (to_camera, eye) = (glam::Mat3::from_quat(camera.rotation().inverse()), camera.eye());
        let slopes = Camera::half_height(1.0) * Vec2::new(size.x as f32 / size.y as f32, 1.0);
        let across = (slopes * slopes + 1.0).map(f32::sqrt).recip();
        let sight = |(visitor, [at, _]): (usize, [Vec2; 2])| {
            let seen = to_camera * (Vec3::new(at.x, HEIGHT / 2.0, at.y) - eye);
            let outside = ((seen.truncate().abs() + slopes * seen.z) * across).max_element().max(seen.z);
            let pixels = HEIGHT * size.y as f32 / (2.0 * Camera::half_height((-seen.z).max(HEIGHT)));
            (outside < REACH[1]).then_some(Sight { visitor, pixels, is_framed: outside < REACH[0] })
        };
        self.sights.clear();
        self.sights.extend(park.marks().enumerate().filter_map(sight));
        self.error = (LENIENCE * quality.error).min(MOST_ERROR);
        &self.sights
    }

    /// Shapes those who need it, and uploads the poses. Returns the draws, for [`Self::draw`].
    pub(super) fn prepare(&mut self, painter: &mut Painter, park: &Park) -> Result<Prepared> {
        self.shaper.keep_only(&self.sights);
        let mut members: Vec<(Kind, Instance)> = Vec::with_capacity(self.sights.len());
        let count: usize =
            self.sights.iter().map(|sight| park.visitors[sight.visitor].skinning.rows.len()).sum();
        let bytes = (count * size_of::<Vec4>()) as u64;
        if bytes > self.rows.size() {
            self.rows = rows(painter.gpu, count + count / 4)?;
        }
        let mut upload = wgpu::BufferSize::new(bytes)
            .and_then(|size| painter.gpu.queue.write_buffer_with(&self.rows, 0, size));
        let mut end = 0;
        for sight in &self.sights {
            let (visitor, pattern) = (&park.visitors[sight.visitor], self.patterns.worn[sight.visitor]);
            let allowed = self.error * HEIGHT / sight.pixels;
            let Some((level, first_shape)) =
                self.shaper.shape(sight.visitor, &visitor.body, &self.patterns, allowed)
            else {
                continue;
            };
            let (first_vertex, first_row) = (self.patterns.all[pattern].first_vertex, end);
            let starts = [
                first_shape.wrapping_sub(first_vertex),
                first_row as u32,
                (first_row + park.order.first_morph_row()) as u32,
            ];
            end += visitor.skinning.rows.len();
            if let Some(upload) = &mut upload {
                let place = first_row * size_of::<Vec4>()..end * size_of::<Vec4>();
                upload.slice(place).copy_from_slice(bytemuck::cast_slice(&visitor.skinning.rows));
            }
            let kind = Kind { is_coarse: !sight.is_fine(), level: level as u8, pattern: pattern as u16 };
            members.push((kind, Instance { mark: park.mark(sight.visitor), starts }));
        }
        self.shaper.run(painter.gpu, &mut painter.encoder, &self.patterns)?;

        members.sort_unstable_by_key(|member| member.0);
        let (mut runs, mut start) = (Vec::new(), 0);
        for run in members.chunk_by(|a, b| a.0 == b.0) {
            runs.push((run[0].0, start..start + run.len() as u32));
            start += run.len() as u32;
        }
        let instances: Vec<Instance> = members.into_iter().map(|member| member.1).collect();
        let (gpu, passes) = (painter.gpu, &painter.workshop.passes);
        let buffers = [&self.shaper.shapes, &self.rows, &self.patterns.shifts];
        Ok(Prepared {
            binding: passes.bind(&passes.throng, buffers.map(wgpu::Buffer::as_entire_binding)),
            instances: gpu.buffer("members of the crowd", BufferUsages::VERTEX, &instances)?,
            runs,
        })
    }

    /// Draws the shadows and then the visitors. Group 3 must hold the light.
    pub(super) fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        prepared: &Prepared,
        mut set_pipeline: impl FnMut(&mut wgpu::RenderPass, Pass),
    ) {
        pass.set_bind_group(1, &prepared.binding, &[]);
        pass.set_vertex_buffer(0, self.patterns.vertices.slice(..));
        pass.set_vertex_buffer(1, prepared.instances.slice(..));
        pass.set_index_buffer(self.patterns.indices.slice(..), wgpu::IndexFormat::Uint16);
        let shadows = prepared.runs.iter().map(|(kind, instances)| {
            let level = (usize::from(kind.level) + 1).clamp(SHADOW_LEVEL, ERRORS.len() - 1);
            (Pass::ThrongShadow, kind.pattern, level, instances)
        });
        let bodies = prepared.runs.iter().map(|(kind, instances)| {
            (Pass::Throng { is_fine: !kind.is_coarse }, kind.pattern, usize::from(kind.level), instances)
        });
        let (mut last, mut triangles) = (None, 0);
        for (kind, pattern, level, instances) in shadows.chain(bodies) {
            if last.replace(kind) != Some(kind) {
                set_pipeline(pass, kind);
            }
            let pattern = &self.patterns.all[usize::from(pattern)];
            let indices = pattern.levels[level].indices.clone();
            triangles += indices.len() / 3 * instances.len();
            pass.draw_indexed(indices, pattern.first_vertex as i32, instances.clone());
        }
        self.drawn = Drawn { draws: 2 * prepared.runs.len(), triangles };
    }
}

fn rows(gpu: &Gpu, count: usize) -> Result<wgpu::Buffer> {
    gpu.blank("poses of the crowd", BufferUsages::STORAGE | BufferUsages::COPY_DST, count * size_of::<Vec4>())
}

/// One frame of a throng, ready to draw.
pub(super) struct Prepared {
    binding: wgpu::BindGroup,
    instances: wgpu::Buffer,
    runs: Vec<(Kind, Range<u32>)>,
}
