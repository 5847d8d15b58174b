//! Has the GPU morph each member's outfit into its own shape, and keeps the result while it stays in view at one
//! level of detail. Sliders do not move in a crowd, so no frame pays for them twice.

use std::ops::Range;

use akimbo_core::{Body, Character, Error, Result};
use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::Visible;
use super::lod::ERRORS;
use super::outfit::{MOST_MATERIALS, Outfits, encoded};
use crate::gpu::{BINDING_BYTES, Gpu};
use crate::lod::coarsest_within;
use crate::pipelines::shader;
use crate::pool::Gaps;

/// See `Job` in shaping.wgsl.
const MOST_TARGETS: usize = 128;
/// Of a shaped vertex: its position, normal and colour.
pub(super) const SHAPE_BYTES: u64 = 12;
/// There is room for everyone at the last level but one, and for this many at the first besides.
const NEAR: u64 = 300;
/// A level is kept until this many times its error would be allowed, so that one at the boundary does not flicker.
const HYSTERESIS: f32 = 1.2;

/// See `Job` in shaping.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Job {
    first_vertex: u32,
    count: u32,
    first_shape: u32,
    rise: f32,
    colors: [[u8; 4]; MOST_MATERIALS],
    weights: [f32; MOST_TARGETS],
}

/// A member's vertices among the shapes.
#[derive(Clone)]
struct Allocation {
    /// The one that was asked for, and the one that there was room for.
    wanted: usize,
    level: usize,
    vertices: Range<u64>,
}

pub(super) struct Shaper {
    pub shapes: wgpu::Buffer,
    gaps: Gaps,
    /// For each member.
    held: Vec<Option<Allocation>>,
    jobs: Vec<Job>,
    pipeline: wgpu::ComputePipeline,
}

impl Shaper {
    pub fn new(gpu: &Gpu, outfits: &Outfits, character: &Character) -> Result<Self> {
        let targets = character.data().targets.len();
        if targets > MOST_TARGETS {
            let cause = format!("the character's sliders have {targets} targets");
            return Err(Error::over_limit(cause, format!("a crowd can morph {MOST_TARGETS}")));
        }
        let most =
            |level: usize| outfits.all.iter().map(|outfit| u64::from(outfit.levels[level].vertices)).max();
        let count = outfits.worn.len() as u64;
        let room = most(0).unwrap_or(1) * count.min(NEAR) + most(ERRORS.len() - 2).unwrap_or(1) * count;
        let room = room.clamp(1, BINDING_BYTES as u64 / SHAPE_BYTES);
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let shapes = gpu.blank("shapes of the crowd", usage, (room * SHAPE_BYTES) as usize)?;
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("shaping"),
            layout: None,
            module: &shader(&gpu.device, akimbo_shaders::SHAPING),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let mut gaps = Gaps::default();
        gaps.give(0..room);
        Ok(Self { shapes, gaps, held: vec![None; outfits.worn.len()], jobs: Vec::new(), pipeline })
    }

    /// Frees the shapes of those out of view.
    pub fn keep_only(&mut self, visible: &[Visible]) {
        let mut seen = visible.iter().peekable();
        for (member, held) in self.held.iter_mut().enumerate() {
            if seen.next_if(|seen| seen.member == member).is_none()
                && let Some(held) = held.take()
            {
                self.gaps.give(held.vertices);
            }
        }
    }

    /// The coarsest level within `allowed` metres, or a coarser one if that finds no room, and where the member's
    /// vertices will start once its job has run.
    pub fn shape(
        &mut self,
        member: usize,
        body: &Body,
        outfits: &Outfits,
        allowed: f32,
    ) -> Option<(usize, u32)> {
        let level_for = |allowed: f32| coarsest_within(&ERRORS, allowed);
        let (wanted, slot) = (level_for(allowed), &mut self.held[member]);
        if let Some(held) =
            slot.take_if(|held| !(level_for(allowed / HYSTERESIS)..=wanted).contains(&held.wanted))
        {
            self.gaps.give(held.vertices);
        }
        if slot.is_none() {
            let outfit = &outfits.all[outfits.worn[member]];
            let held = slot.insert((wanted..ERRORS.len()).find_map(|level| {
                Some(Allocation {
                    wanted,
                    level,
                    vertices: self.gaps.take(outfit.levels[level].vertices.into())?,
                })
            })?);
            let (weights, rise) = body.mixture();
            let mut job = Job {
                first_vertex: outfit.first_vertex,
                count: outfit.levels[held.level].vertices,
                first_shape: held.vertices.start as u32,
                rise,
                ..Job::zeroed()
            };
            job.weights.iter_mut().zip(weights).for_each(|(own, weight)| *own = weight);
            for (color, material) in job.colors.iter_mut().zip(&outfit.materials) {
                color[..3].copy_from_slice(&encoded(body.color(material)));
            }
            self.jobs.push(job);
        }
        slot.as_ref().map(|held| (held.level, held.vertices.start as u32))
    }

    /// The work that [`Self::shape`] has planned since the last call, if any.
    pub fn take_jobs(&mut self, gpu: &Gpu, outfits: &Outfits) -> Result<Option<Shaping>> {
        if self.jobs.is_empty() {
            return Ok(None);
        }
        let jobs = gpu.buffer("figures of the crowd", BufferUsages::STORAGE, &self.jobs)?;
        let buffers = [&jobs, &outfits.vertices, &outfits.shifts, &self.shapes];
        let binding =
            gpu.bind(&self.pipeline.get_bind_group_layout(0), buffers.map(wgpu::Buffer::as_entire_binding));
        Ok(Some(Shaping { pipeline: self.pipeline.clone(), binding, jobs: self.jobs.drain(..).len() as u32 }))
    }
}

pub(super) struct Shaping {
    pipeline: wgpu::ComputePipeline,
    binding: wgpu::BindGroup,
    jobs: u32,
}

impl Shaping {
    pub fn run(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.binding, &[]);
        pass.dispatch_workgroups(self.jobs, 1, 1);
    }
}
