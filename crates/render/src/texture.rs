//! A material's image on the GPU, with its mip levels.

use akimbo_core::body::linear;
use glam::{UVec2, Vec4};
use image::{Rgba, RgbaImage};

use super::gpu::Gpu;

/// Uploads an sRGB image. One that is too large for the driver loses its finest levels.
pub(super) fn upload(gpu: &Gpu, image: &RgbaImage) -> wgpu::TextureView {
    let smaller = |level: &RgbaImage| (level.width().max(level.height()) > 1).then(|| halved(level));
    let mips: Vec<RgbaImage> = std::iter::successors(smaller(image), smaller).collect();
    let fits = |level: &&RgbaImage| level.width().max(level.height()) <= gpu.longest_side();
    let levels: Vec<&RgbaImage> = std::iter::once(image).chain(&mips).filter(fits).collect();
    let size = UVec2::from(levels[0].dimensions());
    let bytes = levels.iter().map(|level| level.as_raw().as_slice()).collect::<Vec<_>>().concat();
    gpu.image(size, wgpu::TextureFormat::Rgba8UnormSrgb, levels.len() as u32, &bytes)
}

/// Averages light rather than sRGB values. Clear texels hardly count, so that their colour does not bleed
/// into the edge of a cut-out.
fn halved(image: &RgbaImage) -> RgbaImage {
    let light: [f32; 256] = std::array::from_fn(|level| linear([level as u8; 3])[0]);
    let halfway: [f32; 255] = std::array::from_fn(|level| light[level].midpoint(light[level + 1]));
    let level = |value: f32| halfway.partition_point(|&bound| bound < value) as u8;
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let mut sum = Vec4::ZERO;
        for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let texel = image.get_pixel((2 * x + right).min(width - 1), (2 * y + down).min(height - 1));
            let color = Vec4::from_array(texel.0.map(|level| light[usize::from(level)]));
            sum += color.with_w(1.0) * (f32::from(texel[3]) + 0.01);
        }
        let [red, green, blue] = (sum.truncate() / sum.w).to_array().map(level);
        Rgba([red, green, blue, (sum.w / 4.0 + 0.5) as u8])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mip_averages_light_and_ignores_the_colour_of_holes() {
        let mixed = |left, right| halved(&RgbaImage::from_fn(2, 1, |x, _| Rgba([left, right][x as usize])));
        assert_eq!(mixed([0, 0, 0, 255], [255; 4]).as_raw(), &[188, 188, 188, 255]);
        assert_eq!(mixed([0; 4], [200, 0, 0, 255]).as_raw(), &[200, 0, 0, 128]);
    }
}
