//! Shaders and pipelines. Each is compiled when first needed, which on a software driver is most of the
//! time that one picture takes.

use std::collections::HashMap;

use akimbo_shaders::{BACKDROP, DOTS, FIGURE, LABEL, OCCLUSION};
use wgpu::{BindGroupLayout, BindingType, ShaderStages, TextureFormat};

use super::Dot;
use super::gpu::Gpu;
use super::model::VERTEX_BUFFERS;
use super::targets::{COLOR_FORMAT, DEPTH_FORMAT, OCCLUSION_FORMAT, SAMPLES};

const DOT_BUFFER: [Option<wgpu::VertexBufferLayout>; 1] = [Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Dot>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Unorm8x4, 3 => Float32],
})];

/// The shapes of the bind groups.
pub(super) struct Layouts {
    /// The view's uniform, instances, joints and morph weights.
    pub view: BindGroupLayout,
    pub shifts: BindGroupLayout,
    /// A texture and `sampler`.
    pub paint: BindGroupLayout,
    /// A texture that is read texel by texel.
    pub image: BindGroupLayout,
    pub sampler: wgpu::Sampler,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = |types: &[BindingType]| {
            let visibility = ShaderStages::VERTEX_FRAGMENT;
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            gpu.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let storage = buffer(wgpu::BufferBindingType::Storage { read_only: true });
        let texture = |filterable| BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        Self {
            view: layout(&[buffer(wgpu::BufferBindingType::Uniform), storage, storage, storage]),
            shifts: layout(&[storage]),
            paint: layout(&[texture(true), BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]),
            image: layout(&[texture(false)]),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
        }
    }
}

/// The side of a figure's triangles that is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Sides {
    pub both: bool,
    /// A mirroring placement turns the triangles' winding round.
    pub mirrored: bool,
}

/// What a pipeline draws.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    Depth { sides: Sides, cut_out: bool },
    Occlusion,
    Surface { sides: Sides, blended: bool },
    Backdrop(TextureFormat),
    Dots(TextureFormat),
    Label(TextureFormat),
}

impl Stage {
    /// The source, and the vertex and fragment entry points.
    fn program(self) -> (&'static str, &'static str, Option<&'static str>) {
        match self {
            Self::Depth { cut_out: false, .. } => (FIGURE, "place", None),
            Self::Depth { cut_out: true, .. } => (FIGURE, "dress", Some("cut_out")),
            Self::Occlusion => (OCCLUSION, "cover", Some("occlude")),
            Self::Surface { .. } => (FIGURE, "dress", Some("shade")),
            Self::Backdrop(_) => (BACKDROP, "cover", Some("compose")),
            Self::Dots(_) => (DOTS, "spread", Some("fill")),
            Self::Label(_) => (LABEL, "cover", Some("print")),
        }
    }

    fn groups(self, layouts: &Layouts) -> Vec<Option<&BindGroupLayout>> {
        let Layouts { view, shifts, paint, image, .. } = layouts;
        match self {
            Self::Depth { .. } => vec![Some(view), Some(shifts), Some(paint)],
            Self::Surface { .. } => vec![Some(view), Some(shifts), Some(paint), Some(image)],
            Self::Occlusion | Self::Backdrop(_) => vec![Some(view), Some(image), Some(image)],
            Self::Dots(_) => vec![Some(view), Some(image)],
            Self::Label(_) => vec![None, Some(image)],
        }
    }

    fn buffers(self) -> &'static [Option<wgpu::VertexBufferLayout<'static>>] {
        match self {
            Self::Depth { .. } | Self::Surface { .. } => &VERTEX_BUFFERS,
            Self::Dots(_) => &DOT_BUFFER,
            Self::Occlusion | Self::Backdrop(_) | Self::Label(_) => &[],
        }
    }

    fn primitive(self) -> wgpu::PrimitiveState {
        match self {
            Self::Depth { sides, .. } | Self::Surface { sides, .. } => wgpu::PrimitiveState {
                front_face: if sides.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                cull_mode: (!sides.both).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            _ => wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
        }
    }

    fn depth(self) -> Option<wgpu::DepthStencilState> {
        matches!(self, Self::Depth { .. } | Self::Surface { .. }).then(|| wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(!matches!(self, Self::Surface { blended: true, .. })),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }

    fn color(self) -> Option<wgpu::ColorTargetState> {
        let (format, blended) = match self {
            Self::Depth { .. } => return None,
            Self::Occlusion => (OCCLUSION_FORMAT, false),
            Self::Surface { blended, .. } => (COLOR_FORMAT, blended),
            Self::Backdrop(format) | Self::Dots(format) | Self::Label(format) => (format, true),
        };
        let blend = blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })
    }
}

pub(super) struct Pipelines {
    gpu: Gpu,
    pub layouts: Layouts,
    modules: HashMap<&'static str, wgpu::ShaderModule>,
    compiled: HashMap<Stage, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            layouts: Layouts::new(gpu),
            modules: HashMap::new(),
            compiled: HashMap::new(),
        }
    }

    pub fn get(&mut self, stage: Stage) -> &wgpu::RenderPipeline {
        if !self.compiled.contains_key(&stage) {
            let pipeline = self.compile(stage);
            self.compiled.insert(stage, pipeline);
        }
        &self.compiled[&stage]
    }

    fn compile(&mut self, stage: Stage) -> wgpu::RenderPipeline {
        let device = &self.gpu.device;
        let (source, vertex, fragment) = stage.program();
        let module = &*self.modules.entry(source).or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &stage.groups(&self.layouts),
            ..Default::default()
        });
        let color = stage.color();
        let is_srgb = color.as_ref().is_some_and(|color| color.format.is_srgb());
        let constants = [("TARGET_IS_SRGB", f64::from(is_srgb))];
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let targets: Vec<_> = color.into_iter().map(Some).collect();
        let count = if matches!(stage, Stage::Surface { .. }) { SAMPLES } else { 1 };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("{stage:?}")),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers: stage.buffers(),
            },
            fragment: fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: options,
                targets: &targets,
            }),
            primitive: stage.primitive(),
            depth_stencil: stage.depth(),
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
