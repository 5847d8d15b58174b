//! The shapes of the bind groups, and the samplers that go in them.

use wgpu::{
    BindGroupLayout, BindingType, FilterMode, SamplerBindingType, SamplerDescriptor, TextureSampleType,
};

use crate::Gpu;
use crate::paint::SLOTS;

#[derive(Clone)]
pub(crate) struct Layouts {
    /// The view's uniform, instances, joints and morph weights.
    pub view: BindGroupLayout,
    pub deltas: BindGroupLayout,
    /// A colour's texture and its sampler; and those of every slot, with the rest of a detailed material.
    pub paint: BindGroupLayout,
    pub material: BindGroupLayout,
    /// A texture that is read texel by texel, and one that is read sample by sample.
    pub image: BindGroupLayout,
    pub samples: BindGroupLayout,
    /// See group 3 of scenery.wgsl, and group 1 of crowd.wgsl.
    pub light: BindGroupLayout,
    pub crowd: BindGroupLayout,
    pub shadow_sampler: wgpu::Sampler,
    pub light_map_sampler: wgpu::Sampler,
}

impl Layouts {
    pub fn new(Gpu { device, .. }: &Gpu) -> Self {
        let layout = |types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let uniform = buffer(wgpu::BufferBindingType::Uniform);
        let storage = buffer(wgpu::BufferBindingType::Storage { read_only: true });
        let view_dimension = wgpu::TextureViewDimension::D2;
        let texture =
            |sample_type, multisampled| BindingType::Texture { sample_type, view_dimension, multisampled };
        let [exact, filtered] = [false, true].map(|filterable| TextureSampleType::Float { filterable });
        let [filtering, comparing] =
            [SamplerBindingType::Filtering, SamplerBindingType::Comparison].map(BindingType::Sampler);
        let (filtered, depth) = (texture(filtered, false), texture(TextureSampleType::Depth, false));
        let (mag_filter, min_filter) = (FilterMode::Linear, FilterMode::Linear);
        let linear = SamplerDescriptor { mag_filter, min_filter, ..Default::default() };
        let compare = Some(wgpu::CompareFunction::GreaterEqual);
        Self {
            view: layout(&[uniform, storage, storage, storage]),
            deltas: layout(&[storage]),
            paint: layout(&[filtered, filtering]),
            material: layout(&[[filtered, filtering].repeat(SLOTS.len()), vec![uniform]].concat()),
            image: layout(&[texture(exact, false)]),
            samples: layout(&[texture(exact, true)]),
            light: layout(&[uniform, depth, comparing, filtered, filtering]),
            crowd: layout(&[storage; 3]),
            shadow_sampler: device.create_sampler(&SamplerDescriptor { compare, ..linear }),
            light_map_sampler: device.create_sampler(&linear),
        }
    }
}
