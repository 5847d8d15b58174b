//! The pipelines that draw a lot, each compiled when first needed.

use std::collections::HashMap;

use akimbo_shaders::{PATCH, SET};
use wgpu::{
    BindGroupLayout, BindingType, BlendComponent, BlendFactor, BlendOperation, BlendState, CompareFunction,
};

use super::solids::RIGID_BUFFERS;
use super::throng::THRONG_BUFFERS;
use crate::gpu::Gpu;
use crate::model::VERTEX_BUFFERS;
use crate::pipelines::{Layouts, Sides};
use crate::targets::{COLOR_FORMAT, DEPTH_FORMAT, SAMPLES};

const PATCH_BUFFER: [Option<wgpu::VertexBufferLayout>; 1] = [Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<[f32; 5]>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32],
})];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    /// The scenery's depth from the sun.
    Sun,
    Rigid {
        moving: bool,
        blended: bool,
    },
    Figure {
        sides: Sides,
        blended: bool,
    },
    Throng {
        is_fine: bool,
    },
    RigidShadow,
    FigureShadow,
    ThrongShadow,
    /// From the backdrop to the picture.
    Copy,
    /// A new sample into the backdrop, by the blend constant.
    Blend,
    /// From the backdrop to the movers' samples.
    Restore,
    /// From those to the picture.
    Resolve,
    /// The same, from samples that the driver has averaged.
    Shade,
}

pub(super) struct Passes {
    gpu: Gpu,
    /// See group 3 of set.wgsl.
    pub light: BindGroupLayout,
    pub samples: BindGroupLayout,
    /// See group 1 of throng.wgsl.
    pub throng: BindGroupLayout,
    pub sun_sampler: wgpu::Sampler,
    pub plan_sampler: wgpu::Sampler,
    modules: [wgpu::ShaderModule; 2],
    compiled: HashMap<Pass, wgpu::RenderPipeline>,
}

impl Passes {
    pub fn new(gpu: &Gpu) -> Self {
        use wgpu::{SamplerBindingType, TextureSampleType};
        let layout = |types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (1..).zip(types).map(entry).collect();
            gpu.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let texture = |sample_type, multisampled| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled,
        };
        let sampler = |compare| {
            let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                compare,
                ..Default::default()
            })
        };
        let module = |source: &'static str| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        };
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        Self {
            gpu: gpu.clone(),
            light: layout(&[
                buffer(wgpu::BufferBindingType::Uniform),
                texture(TextureSampleType::Depth, false),
                BindingType::Sampler(SamplerBindingType::Comparison),
                texture(TextureSampleType::Float { filterable: true }, false),
                BindingType::Sampler(SamplerBindingType::Filtering),
            ]),
            samples: layout(&[texture(TextureSampleType::Float { filterable: false }, true)]),
            throng: layout(&[buffer(wgpu::BufferBindingType::Storage { read_only: true }); 3]),
            sun_sampler: sampler(Some(CompareFunction::GreaterEqual)),
            plan_sampler: sampler(None),
            modules: [SET, PATCH].map(module),
            compiled: HashMap::new(),
        }
    }

    /// Binds the resources in order from binding 1, as its layouts do to leave 0 to the shaders' other users.
    pub fn bind<const N: usize>(
        &self,
        layout: &BindGroupLayout,
        resources: [wgpu::BindingResource; N],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (1..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    pub fn get(&mut self, pass: Pass, layouts: &Layouts) -> &wgpu::RenderPipeline {
        if !self.compiled.contains_key(&pass) {
            self.compiled.insert(pass, self.compile(pass, layouts));
        }
        &self.compiled[&pass]
    }

    fn compile(&self, pass: Pass, layouts: &Layouts) -> wgpu::RenderPipeline {
        let Layouts { view, shifts, paint, image, .. } = layouts;
        let rigid = (&self.modules[0], vec![None, None, None, Some(&self.light)], &RIGID_BUFFERS[..]);
        let figure =
            (&self.modules[0], [view, shifts, paint, &self.light].map(Some).into(), &VERTEX_BUFFERS[..]);
        let throng =
            (&self.modules[0], vec![None, Some(&self.throng), None, Some(&self.light)], &THRONG_BUFFERS[..]);
        let patch = |groups| (&self.modules[1], groups, &PATCH_BUFFER[..]);
        let ((module, groups, buffers), vertex, fragment) = match pass {
            Pass::Sun => (rigid, "stand_in_sun", None),
            Pass::Rigid { .. } => (rigid, "stand", Some("paint_rigid")),
            Pass::Figure { .. } => (figure, "dress", Some("paint_figure")),
            Pass::Throng { is_fine: true } => (throng, "pass_near", Some("paint_passer")),
            Pass::Throng { is_fine: false } => (throng, "pass_far", Some("paint_passer")),
            Pass::ThrongShadow => (throng, "flatten_passer", Some("darken")),
            Pass::RigidShadow => (rigid, "flatten_rigid", Some("darken")),
            Pass::FigureShadow => (figure, "flatten_figure", Some("darken")),
            Pass::Copy | Pass::Blend => (patch(vec![Some(image)]), "spread", Some("copy")),
            Pass::Restore => (patch(vec![Some(image), Some(image)]), "spread", Some("restore")),
            Pass::Resolve => (patch(vec![Some(&self.samples)]), "spread", Some("resolve")),
            Pass::Shade => (patch(vec![Some(image)]), "spread", Some("shade")),
        };
        let device = &self.gpu.device;
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups, ..Default::default() };
        let (compilation_options, targets) = (Default::default, [Some(pass.color())]);
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("{pass:?}")),
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: compilation_options(),
                buffers,
            },
            fragment: fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: compilation_options(),
                targets: &targets,
            }),
            primitive: pass.primitive(),
            depth_stencil: pass.depth(),
            multisample: wgpu::MultisampleState { count: pass.sample_count(), ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

impl Pass {
    fn sample_count(self) -> u32 {
        match self {
            Self::Sun
            | Self::Rigid { moving: false, .. }
            | Self::Copy
            | Self::Blend
            | Self::Resolve
            | Self::Shade => 1,
            _ => SAMPLES,
        }
    }

    fn primitive(self) -> wgpu::PrimitiveState {
        let sides = match self {
            Self::Figure { sides, .. } => sides,
            Self::Throng { is_fine } => Sides { both: is_fine, mirrored: false },
            Self::Sun | Self::Rigid { .. } | Self::RigidShadow | Self::FigureShadow | Self::ThrongShadow => {
                Sides { both: false, mirrored: false }
            }
            _ => {
                return wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                };
            }
        };
        wgpu::PrimitiveState {
            front_face: if sides.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!sides.both).then_some(wgpu::Face::Back),
            ..Default::default()
        }
    }

    fn depth(self) -> Option<wgpu::DepthStencilState> {
        let writes = match self {
            Self::Copy | Self::Blend | Self::Resolve | Self::Shade => return None,
            Self::Rigid { blended, .. } | Self::Figure { blended, .. } => !blended,
            Self::RigidShadow | Self::FigureShadow | Self::ThrongShadow => false,
            Self::Sun | Self::Throng { .. } | Self::Restore => true,
        };
        Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(writes),
            depth_compare: Some(if self == Self::Restore {
                CompareFunction::Always
            } else {
                CompareFunction::GreaterEqual
            }),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }

    fn color(self) -> wgpu::ColorTargetState {
        let (src_factor, dst_factor) = (BlendFactor::Constant, BlendFactor::OneMinusConstant);
        let mix = BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
        let blend = match self {
            Self::Rigid { blended: true, .. } | Self::Figure { blended: true, .. } => {
                Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING)
            }
            Self::Blend => Some(BlendState { color: mix, alpha: mix }),
            _ => None,
        };
        let is_shadow = matches!(self, Self::RigidShadow | Self::FigureShadow | Self::ThrongShadow);
        let write_mask = if is_shadow { wgpu::ColorWrites::ALPHA } else { wgpu::ColorWrites::ALL };
        wgpu::ColorTargetState { format: COLOR_FORMAT, blend, write_mask }
    }
}
