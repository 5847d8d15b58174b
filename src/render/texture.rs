//! A material's image on the GPU, with its mip levels.

use glam::{UVec2, Vec3, Vec4};
use image::{Rgba, RgbaImage};
use wgpu::util::DeviceExt;

use super::gpu::{Gpu, texture_descriptor};

/// Uploads an sRGB image. One that is too large for the driver loses its finest levels.
pub(super) fn upload(gpu: &Gpu, image: &RgbaImage) -> wgpu::TextureView {
    let smaller = |level: &RgbaImage| (level.width().max(level.height()) > 1).then(|| halved(level));
    let mips: Vec<RgbaImage> = std::iter::successors(smaller(image), smaller).collect();
    let fits = |level: &&RgbaImage| level.width().max(level.height()) <= gpu.longest_side();
    let levels: Vec<&RgbaImage> = std::iter::once(image).chain(&mips).filter(fits).collect();
    let size = UVec2::from(levels[0].dimensions());
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: levels.len() as u32,
        ..texture_descriptor(size, wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureUsages::TEXTURE_BINDING)
    };
    let bytes = levels.iter().map(|level| level.as_raw().as_slice()).collect::<Vec<_>>().concat();
    gpu.device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &bytes)
        .create_view(&Default::default())
}

/// Averages light rather than sRGB values, with a square for the gamma curve. Clear texels hardly count,
/// so that their colour does not bleed into the edge of a cut-out.
fn halved(image: &RgbaImage) -> RgbaImage {
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let mut sum = Vec4::ZERO;
        for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let texel = image.get_pixel((2 * x + right).min(width - 1), (2 * y + down).min(height - 1));
            let [red, green, blue, alpha] = texel.0.map(f32::from);
            let color = Vec3::new(red, green, blue);
            sum += (color * color).extend(1.0) * (alpha + 0.01);
        }
        let color = (sum.truncate() / sum.w).map(f32::sqrt);
        Rgba(color.extend(sum.w / 4.0).to_array().map(|channel| (channel + 0.5) as u8))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mip_averages_light_and_ignores_the_colour_of_holes() {
        let mixed = |left, right| halved(&RgbaImage::from_fn(2, 1, |x, _| Rgba([left, right][x as usize])));
        assert_eq!(mixed([0, 0, 0, 255], [255; 4]).as_raw(), &[180, 180, 180, 255]);
        assert_eq!(mixed([0; 4], [200, 0, 0, 255]).as_raw(), &[200, 0, 0, 128]);
    }
}
