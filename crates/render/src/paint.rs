//! A material on the GPU. A *plain* one is lit, and has at most a colour's map; any other is *detailed*.

use std::sync::Arc;

use akimbo_core::body::{Map, MapKind, Material, Sampler, Shading, Texture, Toon};
use akimbo_core::{QuickMap, Result};
use bytemuck::{Pod, Zeroable};
use glam::Affine2;
use wgpu::{BindGroup, BindingResource, BufferUsages};

use crate::Gpu;
use crate::layouts::Layouts;
use crate::pool::WeakCache;
use crate::texture::{self, Encoding, GpuImage};

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// The maps in the order of material.wgsl, each with what its image holds and the texel that stands in for a damaged one.
pub(crate) const SLOTS: [(MapKind, Encoding, [u8; 4]); 12] = [
    (MapKind::Color, Encoding::Covering, WHITE),
    (MapKind::Normal, Encoding::Numbers, [128, 128, 255, 255]),
    (MapKind::Emissive, Encoding::Color, BLACK),
    (MapKind::MetallicRoughness, Encoding::Numbers, [255, 204, 0, 255]),
    (MapKind::Occlusion, Encoding::Numbers, WHITE),
    (MapKind::Specular, Encoding::Color, [56, 56, 56, 51]),
    (MapKind::Glossiness, Encoding::Color, [56, 56, 56, 51]),
    (MapKind::Shade, Encoding::Covering, WHITE),
    (MapKind::ShadingShift, Encoding::Numbers, BLACK),
    (MapKind::Matcap, Encoding::Color, BLACK),
    (MapKind::Rim, Encoding::Color, WHITE),
    (MapKind::OutlineWidth, Encoding::Numbers, WHITE),
];

/// What a detailed material's pipeline is made for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Details {
    /// A bit for each slot but the colour's that holds a map.
    pub maps: u16,
    pub is_unlit: bool,
    pub is_toon: bool,
    pub is_outline: bool,
}

impl Details {
    /// `None` if it is plain. Amid scenery a plain material mirrors nothing, so a metal is not one.
    fn of(material: &Material) -> Option<Self> {
        let used = SLOTS.iter().enumerate().skip(1).filter(|(_, slot)| material.map(slot.0).is_some());
        let maps = used.map(|(slot, _)| 1 << slot).sum();
        let is_plain = (maps, material.shading, material.metallic, material.specular)
            == (0, Shading::Lit, 0.0, Material::SPECULAR);
        let (is_unlit, is_toon) =
            (material.shading == Shading::Unlit, matches!(material.shading, Shading::Toon(_)));
        (!is_plain).then_some(Self { maps, is_unlit, is_toon, is_outline: false })
    }

    /// The overrides of material.wgsl.
    pub fn constants(self) -> [(&'static str, f64); 4] {
        let Self { maps, is_unlit, is_toon, is_outline } = self;
        [
            ("MAPS", maps.into()),
            ("IS_UNLIT", is_unlit.into()),
            ("IS_TOON", is_toon.into()),
            ("IS_OUTLINE", is_outline.into()),
        ]
    }
}

/// See `Material` in material.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MaterialUniform {
    placements: [[f32; 8]; SLOTS.len()],
    /// Each is a colour and a number.
    tones: [[f32; 4]; 5],
    rim_lift: f32,
    rim_lighting: f32,
    outline_width: f32,
    outline_on_screen: f32,
}

impl MaterialUniform {
    fn of(material: &Material) -> Self {
        let toon = if let Shading::Toon(toon) = material.shading { toon } else { Toon::default() };
        let outline = toon.outline.unwrap_or_default();
        let placement = |map: &Map| {
            let Affine2 { matrix2, translation } = map.transform;
            let (across, down, second) = (matrix2.row(0), matrix2.row(1), f32::from(map.uses_second_uvs));
            [across.x, across.y, translation.x, second, down.x, down.y, translation.y, map.strength]
        };
        let tones = [
            (material.specular, toon.even_ambient),
            (toon.shade, toon.shift),
            (toon.matcap, toon.toony),
            (toon.rim, toon.rim_power),
            (outline.color, outline.lighting),
        ];
        Self {
            placements: SLOTS.map(|(kind, ..)| material.map(kind).map(placement).unwrap_or_default()),
            tones: tones.map(|([red, green, blue], number)| [red, green, blue, number]),
            rim_lift: toon.rim_lift,
            rim_lighting: toon.rim_lighting,
            outline_width: outline.width,
            outline_on_screen: outline.is_on_screen.into(),
        }
    }
}

/// All of a material but what differs from body to body.
pub(crate) struct GpuPaint {
    /// The colour's map, or plain white.
    pub color: BindGroup,
    detailed: Option<(Details, BindGroup)>,
    /// Whether the colour's map has no texel that anything shows through.
    pub is_opaque: bool,
    pub has_outline: bool,
    /// Keeps them in the cache.
    _images: Vec<Arc<GpuImage>>,
}

impl GpuPaint {
    pub fn details(&self) -> Option<Details> {
        self.detailed.as_ref().map(|(details, _)| *details)
    }

    /// What the pipeline for its details takes.
    pub fn binding(&self) -> &BindGroup {
        self.detailed.as_ref().map_or(&self.color, |(_, binding)| binding)
    }
}

/// For each map, its image's address and its sampler; and the details with the bytes of their uniform.
type PaintKey = (Vec<(MapKind, usize, Sampler)>, Option<(Details, Vec<u8>)>);

/// Makes paints, and remembers what they can share.
#[derive(Default)]
pub(crate) struct Paints {
    paints: WeakCache<PaintKey, GpuPaint>,
    images: WeakCache<(Option<usize>, Encoding), GpuImage>,
    samplers: QuickMap<Sampler, wgpu::Sampler>,
}

impl Paints {
    pub fn get(&mut self, gpu: &Gpu, layouts: &Layouts, material: &Material) -> Result<Arc<GpuPaint>> {
        let Self { paints, images, samplers } = self;
        let address = |texture: &Arc<Texture>| Arc::as_ptr(texture).addr();
        let detailed = Details::of(material).map(|details| (details, MaterialUniform::of(material)));
        let maps = material.maps.iter().map(|map| (map.kind, address(&map.texture), map.sampler)).collect();
        let key = (maps, detailed.map(|(details, uniform)| (details, bytemuck::bytes_of(&uniform).to_vec())));
        paints.get_or_make(&key, || {
            let (mut used, mut readers) = (Vec::new(), Vec::new());
            for &(kind, encoding, stand_in) in &SLOTS[..if detailed.is_some() { SLOTS.len() } else { 1 }] {
                let source = material.map(kind).map(|map| &map.texture);
                // Slots with no map share one white texel.
                let (encoding, stand_in) =
                    source.map_or((Encoding::Covering, WHITE), |_| (encoding, stand_in));
                let upload = || Ok(GpuImage::new(gpu, source, encoding, stand_in));
                used.push(images.get_or_make(&(source.map(address), encoding), upload)?);
                let sampler = material.map(kind).map(|map| map.sampler).unwrap_or_default();
                readers
                    .push(samplers.entry(sampler).or_insert_with(|| texture::sampler(gpu, sampler)).clone());
            }
            let slots = used.iter().zip(&readers).flat_map(|(image, reader)| {
                [BindingResource::TextureView(&image.view), BindingResource::Sampler(reader)]
            });
            let bind = |(details, uniform)| -> Result<_> {
                let uniform = gpu.buffer("material", BufferUsages::UNIFORM, &[uniform])?;
                let resources: Vec<_> = slots.clone().collect();
                Ok((
                    details,
                    gpu.bind(&layouts.material, resources.into_iter().chain([uniform.as_entire_binding()])),
                ))
            };
            Ok(GpuPaint {
                color: gpu.bind(&layouts.paint, slots.clone().take(2)),
                detailed: detailed.map(bind).transpose()?,
                is_opaque: used[0].is_opaque,
                has_outline: matches!(material.shading, Shading::Toon(Toon { outline: Some(_), .. })),
                _images: used.clone(),
            })
        })
    }
}
