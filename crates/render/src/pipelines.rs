//! Shaders and pipelines. Each is compiled when first needed, which on a software driver is most of the
//! time that one picture takes.

use std::collections::HashMap;

use akimbo_shaders::{
    DETAILED_FIGURE, DETAILED_SCENERY, DOTS, FIGURE, FLOOR, LABEL, OCCLUSION, PATCH, SCENERY,
};
use wgpu::{BindGroupLayout, BlendComponent, BlendFactor, BlendState, ColorWrites, TextureFormat};

use crate::canvas::{PATCH_BUFFER, RIGID_BUFFERS};
use crate::crowd::CROWD_BUFFERS;
use crate::floor::DOT_BUFFER;
use crate::layouts::Layouts;
use crate::paint::Details;
use crate::targets::{COLOR_FORMAT, DEPTH_FORMAT, OCCLUSION_FORMAT, SAMPLES};
use crate::upload::{DETAILED_BUFFERS, FIGURE_BUFFERS};

/// The side of a mesh's triangles that is drawn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sides {
    pub both: bool,
    /// A mirroring placement turns the triangles' winding round.
    pub mirrored: bool,
}

/// One way to colour a figure's triangles.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Coat {
    pub sides: Sides,
    pub blended: bool,
    /// `None` for a plain material.
    pub details: Option<Details>,
}

/// What a pipeline draws.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Pipeline {
    // On the plain floor. `Floor` lays the shaded figures over it.
    FigureDepth { sides: Sides, cut_out: bool },
    Occlusion,
    FigureOnFloor(Coat),
    Floor(TextureFormat),
    Dots(TextureFormat),
    // Amid scenery. What moves has its shadow flattened on the ground.
    ShadowMap,
    Rigid { moving: bool, blended: bool },
    Figure(Coat),
    Crowd { is_fine: bool },
    RigidShadow,
    FigureShadow,
    CrowdShadow,
    // Between textures. A canvas copies its backdrop, blends a new sample into it by the blend constant, restores it
    // under the movers, and resolves their samples or shades those that the driver has resolved.
    Copy,
    Blend,
    Restore,
    Resolve,
    Shade,
    Image(TextureFormat),
}

/// The source, and the vertex and fragment entry points.
type Program = (&'static str, &'static str, Option<&'static str>);
type BufferLayout = Option<wgpu::VertexBufferLayout<'static>>;
pub(crate) type VertexBuffers = &'static [BufferLayout];

/// The layout of a buffer with one `T` for each vertex.
pub(crate) const fn per_vertex<T>(attributes: &'static [wgpu::VertexAttribute]) -> BufferLayout {
    let (array_stride, step_mode) = (size_of::<T>() as u64, wgpu::VertexStepMode::Vertex);
    Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
}

pub(crate) const fn per_instance<T>(attributes: &'static [wgpu::VertexAttribute]) -> BufferLayout {
    let (array_stride, step_mode) = (size_of::<T>() as u64, wgpu::VertexStepMode::Instance);
    Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
}

impl Pipeline {
    fn program(self) -> Program {
        match self {
            Self::FigureDepth { cut_out: false, .. } => (FIGURE, "figure_position", None),
            Self::FigureDepth { cut_out: true, .. } => (FIGURE, "figure_vertex", Some("cut_out")),
            Self::Occlusion => (OCCLUSION, "cover", Some("occlude")),
            Self::FigureOnFloor(Coat { details: None, .. }) => (FIGURE, "figure_vertex", Some("shade")),
            Self::FigureOnFloor(_) => (DETAILED_FIGURE, "detailed_vertex", Some("shade_detailed")),
            Self::Floor(_) => (FLOOR, "cover", Some("compose")),
            Self::Dots(_) => (DOTS, "spread", Some("fill")),
            Self::ShadowMap => (SCENERY, "rigid_from_sun", None),
            Self::Rigid { .. } => (SCENERY, "rigid_vertex", Some("paint_rigid")),
            Self::Figure(Coat { details: None, .. }) => (SCENERY, "figure_vertex", Some("paint_figure")),
            Self::Figure(_) => (DETAILED_SCENERY, "detailed_vertex", Some("paint_detailed")),
            Self::Crowd { is_fine: true } => (SCENERY, "near_member", Some("paint_member")),
            Self::Crowd { is_fine: false } => (SCENERY, "far_member", Some("paint_member")),
            Self::RigidShadow => (SCENERY, "flatten_rigid", Some("darken")),
            Self::FigureShadow => (SCENERY, "flatten_figure", Some("darken")),
            Self::CrowdShadow => (SCENERY, "flatten_member", Some("darken")),
            Self::Copy | Self::Blend => (PATCH, "spread", Some("copy")),
            Self::Restore => (PATCH, "spread", Some("restore")),
            Self::Resolve => (PATCH, "spread", Some("resolve")),
            Self::Shade => (PATCH, "spread", Some("shade")),
            Self::Image(_) => (LABEL, "cover", Some("print")),
        }
    }

    fn inputs(self, layouts: &Layouts) -> (Vec<Option<&BindGroupLayout>>, VertexBuffers) {
        let Layouts { view, deltas, image, samples, light, crowd, .. } = layouts;
        let (paint, figure) = match self.details() {
            Some(_) => (&layouts.material, DETAILED_BUFFERS),
            None => (&layouts.paint, FIGURE_BUFFERS),
        };
        let [view, deltas, paint, image, samples, light, crowd] =
            [view, deltas, paint, image, samples, light, crowd].map(Some);
        match self {
            Self::FigureDepth { .. } => (vec![view, deltas, paint], figure),
            Self::FigureOnFloor(_) => (vec![view, deltas, paint, image], figure),
            Self::Figure(_) | Self::FigureShadow => (vec![view, deltas, paint, light], figure),
            Self::Occlusion | Self::Floor(_) => (vec![view, image, image], &[]),
            Self::Dots(_) => (vec![view, image], DOT_BUFFER),
            Self::ShadowMap | Self::Rigid { .. } | Self::RigidShadow => {
                (vec![None, None, None, light], RIGID_BUFFERS)
            }
            Self::Crowd { .. } | Self::CrowdShadow => (vec![None, crowd, None, light], CROWD_BUFFERS),
            Self::Copy | Self::Blend | Self::Shade => (vec![image], PATCH_BUFFER),
            Self::Restore => (vec![image, image], PATCH_BUFFER),
            Self::Resolve => (vec![samples], PATCH_BUFFER),
            Self::Image(_) => (vec![None, image], &[]),
        }
    }

    /// Of one that draws meshes: the sides that show, and the samples of a pixel. The others draw flat rectangles.
    fn mesh(self) -> Option<(Sides, u32)> {
        Some(match self {
            Self::FigureDepth { sides, .. } => (sides, 1),
            Self::FigureOnFloor(coat) | Self::Figure(coat) => (coat.sides, SAMPLES),
            Self::Crowd { is_fine } => (Sides { both: is_fine, mirrored: false }, SAMPLES),
            Self::ShadowMap | Self::Rigid { moving: false, .. } => (Sides::default(), 1),
            _ if self.is_shadow() || matches!(self, Self::Rigid { .. }) => (Sides::default(), SAMPLES),
            _ => return None,
        })
    }

    fn details(self) -> Option<Details> {
        match self {
            Self::FigureOnFloor(coat) | Self::Figure(coat) => coat.details,
            _ => None,
        }
    }

    fn is_shadow(self) -> bool {
        matches!(self, Self::RigidShadow | Self::FigureShadow | Self::CrowdShadow)
    }

    /// Whether what is behind shows through.
    pub fn is_blended(self) -> bool {
        match self {
            Self::FigureOnFloor(coat) | Self::Figure(coat) => coat.blended,
            Self::Rigid { blended, .. } => blended,
            _ => matches!(self, Self::Floor(_) | Self::Dots(_) | Self::Image(_)),
        }
    }

    fn color(self) -> Option<wgpu::ColorTargetState> {
        let format = match self {
            Self::FigureDepth { .. } | Self::ShadowMap => return None,
            Self::Occlusion => OCCLUSION_FORMAT,
            Self::Floor(format) | Self::Dots(format) | Self::Image(format) => format,
            _ => COLOR_FORMAT,
        };
        let (src_factor, dst_factor) = (BlendFactor::Constant, BlendFactor::OneMinusConstant);
        let mix = BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
        let blend = match self {
            Self::Blend => Some(BlendState { color: mix, alpha: mix }),
            _ => self.is_blended().then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        };
        let write_mask = if self.is_shadow() { ColorWrites::ALPHA } else { ColorWrites::ALL };
        Some(wgpu::ColorTargetState { format, blend, write_mask })
    }

    fn compile(
        self,
        device: &wgpu::Device,
        layouts: &Layouts,
        module: &wgpu::ShaderModule,
    ) -> wgpu::RenderPipeline {
        let ((_, vertex, fragment), (groups, buffers)) = (self.program(), self.inputs(layouts));
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups, ..Default::default() };
        let color = self.color();
        let is_srgb = color.as_ref().is_some_and(|color| color.format.is_srgb());
        let details = self.details().into_iter().flat_map(Details::constants);
        let constants = &Vec::from_iter(details.chain(is_srgb.then_some(("TARGET_IS_SRGB", 1.0))));
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let targets: Vec<_> = color.into_iter().map(Some).collect();
        let mut primitive = wgpu::PrimitiveState::default();
        let (count, depth_compare) = match self.mesh() {
            Some((sides, count)) => {
                primitive.front_face =
                    if sides.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw };
                primitive.cull_mode = (!sides.both).then_some(wgpu::Face::Back);
                (count, Some(wgpu::CompareFunction::GreaterEqual))
            }
            None => {
                primitive.topology = wgpu::PrimitiveTopology::TriangleStrip;
                if self == Self::Restore { (SAMPLES, Some(wgpu::CompareFunction::Always)) } else { (1, None) }
            }
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("{self:?}")),
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers,
            },
            fragment: fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: options,
                targets: &targets,
            }),
            primitive,
            depth_stencil: depth_compare.is_some().then(|| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(!self.is_blended() && !self.is_shadow()),
                depth_compare,
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

pub(crate) struct Pipelines {
    device: wgpu::Device,
    layouts: Layouts,
    modules: HashMap<&'static str, wgpu::ShaderModule>,
    compiled: HashMap<Pipeline, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: wgpu::Device, layouts: Layouts) -> Self {
        Self { device, layouts, modules: HashMap::new(), compiled: HashMap::new() }
    }

    pub fn get(&mut self, kind: Pipeline) -> &wgpu::RenderPipeline {
        self.compiled.entry(kind).or_insert_with(|| {
            let source = kind.program().0;
            let module = self.modules.entry(source).or_insert_with(|| shader(&self.device, source));
            kind.compile(&self.device, &self.layouts, module)
        })
    }

    /// Sets a pipeline, and its first groups.
    pub fn set(&mut self, pass: &mut wgpu::RenderPass, kind: Pipeline, groups: &[&wgpu::BindGroup]) {
        pass.set_pipeline(self.get(kind));
        (0..).zip(groups).for_each(|(index, &group)| pass.set_bind_group(index, group, &[]));
    }
}

pub(crate) fn shader(device: &wgpu::Device, source: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}
