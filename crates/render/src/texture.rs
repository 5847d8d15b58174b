//! A material's image on the GPU, with its mip levels and its sampler.

use std::sync::Arc;

use akimbo_core::body::{Filter, Sampler, Texture, Wrap, linear};
use glam::{UVec2, Vec4};
use image::{Rgba, RgbaImage};
use wgpu::{AddressMode, FilterMode, MipmapFilterMode, TextureFormat};

use super::gpu::Gpu;

/// What an image's texels are, which decides how they are averaged.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Encoding {
    /// sRGB, whose alpha tells how much of the surface is there.
    Covering,
    /// sRGB, with any number for its alpha.
    Color,
    Numbers,
}

pub(crate) struct GpuImage {
    pub view: wgpu::TextureView,
    pub is_opaque: bool,
    /// Keeps its address, by which it is known, from being used again.
    _source: Option<Arc<Texture>>,
}

impl GpuImage {
    /// With no image or a damaged one, it is the one texel `stand_in`.
    pub fn new(gpu: &Gpu, source: Option<&Arc<Texture>>, encoding: Encoding, stand_in: [u8; 4]) -> Self {
        let stand_in = RgbaImage::from_pixel(1, 1, Rgba(stand_in));
        let image = source.and_then(|texture| texture.pixels()).filter(|image| !image.is_empty());
        let image = image.unwrap_or(&stand_in);
        let is_opaque = image.pixels().all(|texel| texel[3] == u8::MAX);
        Self { view: upload(gpu, image, encoding), is_opaque, _source: source.cloned() }
    }
}

pub(crate) fn sampler(gpu: &Gpu, Sampler { wrap, magnify, minify, mipmap }: Sampler) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
    });
    let [mag_filter, min_filter] = [magnify, minify]
        .map(|filter| if filter == Filter::Linear { FilterMode::Linear } else { FilterMode::Nearest });
    let mixes_levels = mipmap == Some(Filter::Linear);
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        min_filter,
        mipmap_filter: if mixes_levels { MipmapFilterMode::Linear } else { MipmapFilterMode::Nearest },
        // A quarter rounds to the full image, and still tells a shrunken texel from an enlarged one.
        lod_max_clamp: if mipmap.is_some() { 32.0 } else { 0.25 },
        ..Default::default()
    })
}

/// One that is too large for the driver loses its finest levels.
fn upload(gpu: &Gpu, image: &RgbaImage, encoding: Encoding) -> wgpu::TextureView {
    let smaller =
        |level: &RgbaImage| (level.width().max(level.height()) > 1).then(|| halved(level, encoding));
    let mips: Vec<RgbaImage> = std::iter::successors(smaller(image), smaller).collect();
    let fits = |level: &&RgbaImage| level.width().max(level.height()) <= gpu.longest_side();
    let levels: Vec<&RgbaImage> = std::iter::once(image).chain(&mips).filter(fits).collect();
    let size = UVec2::from(levels[0].dimensions());
    let bytes = levels.iter().map(|level| level.as_raw().as_slice()).collect::<Vec<_>>().concat();
    let format =
        if encoding == Encoding::Numbers { TextureFormat::Rgba8Unorm } else { TextureFormat::Rgba8UnormSrgb };
    gpu.image(size, format, levels.len() as u32, &bytes)
}

/// Averages light rather than sRGB values. Clear texels hardly count, so that their colour does not bleed
/// into the edge of a cut-out.
fn halved(image: &RgbaImage, encoding: Encoding) -> RgbaImage {
    let light: [f32; 256] = std::array::from_fn(|level| linear([level as u8; 3])[0]);
    let halfway: [f32; 255] = std::array::from_fn(|level| light[level].midpoint(light[level + 1]));
    let level = |value: f32| halfway.partition_point(|&bound| bound < value) as u8;
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let texels = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
            image.get_pixel((2 * x + right).min(width - 1), (2 * y + down).min(height - 1))
        });
        let mean = |channel: usize| {
            ((texels.iter().map(|texel| u16::from(texel[channel])).sum::<u16>() + 2) / 4) as u8
        };
        if encoding == Encoding::Numbers {
            return Rgba([0, 1, 2, 3].map(mean));
        }
        let mut sum = Vec4::ZERO;
        for texel in texels {
            let color = Vec4::from_array(texel.0.map(|level| light[usize::from(level)]));
            sum += color.with_w(1.0)
                * if encoding == Encoding::Covering { f32::from(texel[3]) + 0.01 } else { 1.0 };
        }
        let [red, green, blue] = (sum.truncate() / sum.w).to_array().map(level);
        Rgba([red, green, blue, mean(3)])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(left: [u8; 4], right: [u8; 4]) -> RgbaImage {
        RgbaImage::from_fn(2, 1, |x, _| Rgba([left, right][x as usize]))
    }

    #[test]
    fn an_alpha_that_is_no_cover_weighs_nothing_and_numbers_are_averaged_as_they_are() {
        assert_eq!(halved(&pair([0; 4], [255; 4]), Encoding::Color).as_raw(), &[188, 188, 188, 128]);
        assert_eq!(halved(&pair([0; 4], [255; 4]), Encoding::Numbers).as_raw(), &[128; 4]);
    }

    #[test]
    fn a_mip_averages_light_and_ignores_the_colour_of_holes() {
        let mixed = |left, right| halved(&pair(left, right), Encoding::Covering);
        assert_eq!(mixed([0, 0, 0, 255], [255; 4]).as_raw(), &[188, 188, 188, 255]);
        assert_eq!(mixed([0; 4], [200, 0, 0, 255]).as_raw(), &[200, 0, 0, 128]);
    }
}
