//! Sets labels as small textures.

use std::collections::HashMap;

use ab_glyph::{Font, FontRef, OutlinedGlyph, ScaleFont, point};
use glam::{IVec2, UVec2};
use image::{Rgba, RgbaImage};
use wgpu::util::DeviceExt;

use super::Label;
use super::gpu::{Gpu, texture_descriptor};
use super::pipelines::Layouts;
use super::targets::COLOR_FORMAT;
use crate::{Error, Result};

/// The font has one light weight. Bold strokes are thickened by this share of the line's height.
const BOLD: f32 = 0.04;
const REGULAR: f32 = 0.015;
/// Pixels left clear round a line.
const MARGIN: f32 = 2.0;

/// A label on the GPU.
pub(super) struct Lettering {
    pub corner: IVec2,
    pub size: UVec2,
    pub binding: wgpu::BindGroup,
}

/// Keeps the labels of the last picture, as the next is likely to repeat them.
pub(super) struct Typesetter {
    font: FontRef<'static>,
    set: HashMap<Label, Lettering>,
}

impl Typesetter {
    pub fn new() -> Result<Self> {
        let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT)
            .map_err(|_| Error::new("the built-in font is damaged", "install the program again"))?;
        Ok(Self { font, set: HashMap::new() })
    }

    pub fn set(&mut self, gpu: &Gpu, layouts: &Layouts, labels: &[Label]) -> Vec<&Lettering> {
        self.set.retain(|label, _| labels.contains(label));
        for label in labels {
            if !self.set.contains_key(label) {
                let image = rasterize(&self.font, label, label.room.min(gpu.longest_side() / 2));
                let size = UVec2::from(image.dimensions());
                let descriptor = texture_descriptor(size, COLOR_FORMAT, wgpu::TextureUsages::TEXTURE_BINDING);
                let view = gpu
                    .device
                    .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &image)
                    .create_view(&Default::default());
                let binding = gpu.bind(&layouts.image, [wgpu::BindingResource::TextureView(&view)]);
                let corner = label.center - size.as_ivec2() / 2;
                self.set.insert(label.clone(), Lettering { corner, size, binding });
            }
        }
        labels.iter().map(|label| &self.set[label]).collect()
    }
}

fn rasterize(font: &FontRef, label: &Label, room: u32) -> RgbaImage {
    let weight = if label.bold { BOLD } else { REGULAR };
    let (_, full_width) = lay_out(font, &label.text, label.height as f32, weight, (0.0, 0.0));
    let height = label.height as f32 * (room as f32 / full_width).min(1.0);
    let [red, green, blue] = label.color;
    let size = [full_width.min(room as f32), height].map(|side| (side + 2.0 * MARGIN).ceil() as u32);
    let mut image = RgbaImage::from_pixel(size[0], size[1], Rgba([red, green, blue, 0]));
    let half = weight * height / 2.0;
    for nudge in [(-half, 0.0), (half, 0.0), (0.0, -half), (0.0, half)] {
        for glyph in lay_out(font, &label.text, height, weight, nudge).0 {
            let corner = glyph.px_bounds().min;
            glyph.draw(|x, y, coverage| {
                let (x, y) = ((corner.x + x as f32) as u32, (corner.y + y as f32) as u32);
                if let Some(Rgba([.., alpha])) = image.get_pixel_mut_checked(x, y) {
                    *alpha = alpha.saturating_add((coverage * 0.45 * 255.0) as u8);
                }
            });
        }
    }
    image
}

/// The glyphs of a line, moved by `nudge`, and its width. All in pixels.
fn lay_out(
    font: &FontRef,
    text: &str,
    height: f32,
    weight: f32,
    nudge: (f32, f32),
) -> (Vec<OutlinedGlyph>, f32) {
    let scaled = font.as_scaled(height);
    let baseline = MARGIN + scaled.ascent().round() + nudge.1;
    let (mut glyphs, mut width, mut previous) = (Vec::new(), 0.0, None);
    for id in text.chars().map(|letter| font.glyph_id(letter)) {
        width += previous.replace(id).map_or(0.0, |previous| scaled.kern(previous, id));
        let place = point(MARGIN + width + nudge.0, baseline);
        glyphs.extend(font.outline_glyph(id.with_scale_and_position(height, place)));
        width += scaled.h_advance(id) + weight * height / 2.0;
    }
    (glyphs, width)
}
