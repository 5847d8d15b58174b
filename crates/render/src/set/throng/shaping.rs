//! Has the GPU morph each visitor's pattern into its own shape, and keeps the result while it stays in view at one
//! level of detail. Sliders do not move in a park, so no frame pays for them twice.

use std::ops::Range;

use akimbo_core::{Body, Error, Result};
use akimbo_stage::park::{Park, Sight};
use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::ladder::ERRORS;
use super::pattern::{MOST_MATERIALS, Patterns, encoded};
use crate::gpu::{BINDING_BYTES, Gpu};
use crate::pool::Gaps;
use crate::set::detail::coarsest_within;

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

/// A visitor's vertices among the shapes.
#[derive(Clone)]
struct Held {
    /// The one that was asked for, and the one that there was room for.
    wanted: usize,
    level: usize,
    vertices: Range<u64>,
}

pub(super) struct Shaper {
    pub shapes: wgpu::Buffer,
    gaps: Gaps,
    /// For each visitor.
    held: Vec<Option<Held>>,
    jobs: Vec<Job>,
    pipeline: wgpu::ComputePipeline,
}

impl Shaper {
    pub fn new(gpu: &Gpu, patterns: &Patterns, park: &Park) -> Result<Self> {
        let targets = park.character.data().targets.len();
        if targets > MOST_TARGETS {
            let cause = format!("the character's sliders have {targets} targets");
            return Err(Error::new(cause, format!("a crowd can morph {MOST_TARGETS}")));
        }
        let most =
            |level: usize| patterns.all.iter().map(|pattern| u64::from(pattern.levels[level].vertices)).max();
        let count = park.visitors.len() as u64;
        let room = most(0).unwrap_or(1) * count.min(NEAR) + most(ERRORS.len() - 2).unwrap_or(1) * count;
        let room = room.clamp(1, BINDING_BYTES as u64 / SHAPE_BYTES);
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let shapes = gpu.blank("shapes of the crowd", usage, (room * SHAPE_BYTES) as usize)?;
        let source = wgpu::ShaderSource::Wgsl(akimbo_shaders::SHAPING.into());
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("shaping"),
            layout: None,
            module: &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let mut gaps = Gaps::default();
        gaps.give(0..room);
        Ok(Self { shapes, gaps, held: vec![None; park.visitors.len()], jobs: Vec::new(), pipeline })
    }

    /// Frees the shapes of those out of view.
    pub fn keep_only(&mut self, sights: &[Sight]) {
        let mut seen = sights.iter().peekable();
        for (visitor, held) in self.held.iter_mut().enumerate() {
            if let Some(held) =
                seen.next_if(|sight| sight.visitor == visitor).map_or_else(|| held.take(), |_| None)
            {
                self.gaps.give(held.vertices);
            }
        }
    }

    /// The coarsest level within `allowed` metres, or a coarser one if that finds no room, and where the visitor's
    /// vertices will start once [`Self::run`] has.
    pub fn shape(
        &mut self,
        visitor: usize,
        body: &Body,
        patterns: &Patterns,
        allowed: f32,
    ) -> Option<(usize, u32)> {
        let level_for = |allowed: f32| coarsest_within(&ERRORS, allowed);
        let (wanted, slot) = (level_for(allowed), &mut self.held[visitor]);
        if let Some(held) =
            slot.take_if(|held| !(level_for(allowed / HYSTERESIS)..=wanted).contains(&held.wanted))
        {
            self.gaps.give(held.vertices);
        }
        if slot.is_none() {
            let pattern = &patterns.all[patterns.worn[visitor]];
            let held = slot.insert((wanted..ERRORS.len()).find_map(|level| {
                Some(Held { wanted, level, vertices: self.gaps.take(pattern.levels[level].vertices.into())? })
            })?);
            let (weights, rise) = body.mixture();
            let mut job = Job {
                first_vertex: pattern.first_vertex,
                count: pattern.levels[held.level].vertices,
                first_shape: held.vertices.start as u32,
                rise,
                ..Job::zeroed()
            };
            job.weights.iter_mut().zip(weights).for_each(|(own, weight)| *own = weight);
            for (color, material) in job.colors.iter_mut().zip(&pattern.materials) {
                color[..3].copy_from_slice(&encoded(body.color(material)));
            }
            self.jobs.push(job);
        }
        slot.as_ref().map(|held| (held.level, held.vertices.start as u32))
    }

    pub fn run(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, patterns: &Patterns) -> Result<()> {
        if self.jobs.is_empty() {
            return Ok(());
        }
        let jobs = gpu.buffer("figures of the crowd", BufferUsages::STORAGE, &self.jobs)?;
        let buffers = [&jobs, &patterns.vertices, &patterns.shifts, &self.shapes];
        let binding =
            gpu.bind(&self.pipeline.get_bind_group_layout(0), buffers.map(wgpu::Buffer::as_entire_binding));
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &binding, &[]);
        pass.dispatch_workgroups(self.jobs.len() as u32, 1, 1);
        self.jobs.clear();
        Ok(())
    }
}
