//! Paints labels and pills as small textures.

use std::collections::HashMap;

use ab_glyph::{Font as _, FontRef, OutlinedGlyph, ScaleFont, point};
use akimbo_core::{Error, Result};
use glam::{IVec2, UVec2, Vec2};
use image::{GrayImage, Rgba, RgbaImage};

use super::fonts::system_font;
use super::gpu::Gpu;
use super::layouts::Layouts;
use super::targets::{COLOR_FORMAT, Layer};
use super::{Label, Overlay, Pill};

/// The font has one light weight. Strokes grow on every side by this share of the line's height.
const BOLD: f32 = 0.028;
const REGULAR: f32 = 0.008;
/// Lines are set this many times too large, so that strokes can grow by a part of a pixel.
const FINE: u32 = 4;
/// Of a plate, in heights of its line: what it adds to the line's width and height.
const PADDING: Vec2 = Vec2::new(1.3, 0.5);

/// Keeps the overlays of the last picture, as the next is likely to repeat them.
pub(crate) struct Typesetter {
    font: Font,
    /// Each with the pixel at its top left.
    set: HashMap<Overlay, (Layer, IVec2)>,
}

impl Typesetter {
    pub fn new() -> Result<Self> {
        Ok(Self { font: Font::new()?, set: HashMap::new() })
    }

    pub fn set(&mut self, gpu: &Gpu, layouts: &Layouts, overlays: &[Overlay]) -> Vec<(&Layer, IVec2)> {
        self.set.retain(|overlay, _| overlays.contains(overlay));
        for overlay in overlays {
            self.set.entry(overlay.clone()).or_insert_with(|| {
                let (image, center) = match overlay {
                    Overlay::Label(label) => (self.font.paint(label, gpu.longest_side() / 2), label.center),
                    &Overlay::Pill(Pill { center, size, color }) => (pill(size, color), center),
                };
                let size = UVec2::from(image.dimensions());
                let view = gpu.image(size, COLOR_FORMAT, 1, &image);
                (Layer::of(gpu, layouts, view), center - size.as_ivec2() / 2)
            });
        }
        overlays.iter().map(|overlay| &self.set[overlay]).map(|(layer, corner)| (layer, *corner)).collect()
    }
}

fn pill(size: UVec2, [red, green, blue]: [u8; 3]) -> RgbaImage {
    let size = size.max(UVec2::ONE);
    let half = size.as_vec2() / 2.0;
    let radius = half.min_element();
    RgbaImage::from_fn(size.x, size.y, |x, y| {
        let from_middle = (UVec2::new(x, y).as_vec2() + 0.5 - half).abs();
        let inside = radius - (from_middle - half + radius).max(Vec2::ZERO).length();
        Rgba([red, green, blue, ((inside + 0.5) * 255.0) as u8])
    })
}

/// The built-in font, with the system's for the letters that it lacks.
pub struct Font(FontRef<'static>);

impl Font {
    pub fn new() -> Result<Self> {
        FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT)
            .map(Self)
            .map_err(|_| Error::new("the built-in font is damaged", "install the program again"))
    }

    /// Of a bold line, in pixels.
    pub fn width(&self, text: &str, height: u32) -> u32 {
        lay_out(&self.0, text, height as f32, BOLD, Vec2::ZERO).width as u32
    }

    /// A label in an image of its own, which is no larger than `widest` pixels.
    pub fn paint(&self, label: &Label, widest: u32) -> RgbaImage {
        let growth = if label.bold { BOLD } else { REGULAR };
        let padding = if label.plate.is_some() { PADDING } else { Vec2::splat(0.2) };
        let extent = Vec2::new(lay_out(&self.0, &label.text, 1.0, growth, Vec2::ZERO).width, 1.0) + padding;
        let height = (label.height as f32).min(label.room.min(widest) as f32 / extent.x).max(1.0);
        let size = (extent * height).ceil().as_uvec2().min(UVec2::splat(widest));

        let fine_height = height * FINE as f32;
        let mut thin = GrayImage::new(size.x * FINE, size.y * FINE);
        let line = lay_out(&self.0, &label.text, fine_height, growth, padding / 2.0 * fine_height);
        stamp(&mut thin, &line.own);
        // Copies round a small circle thicken every stroke alike, and round its ends. The padding keeps them in their rows.
        let mut ink = thin.clone();
        for step in 0..8 {
            let nudge =
                (Vec2::from_angle(step as f32 * std::f32::consts::FRAC_PI_4) * growth * fine_height).round();
            let shift = nudge.y as isize * thin.width() as isize + nudge.x as isize;
            let [to, from] = [shift, -shift].map(|start| (start.max(0) as usize).min(thin.len()));
            (*ink)[to..].iter_mut().zip(&(*thin)[from..]).for_each(|(to, from)| *to = (*to).max(*from));
        }
        // These have a regular weight already, and strokes so close that thicker ones would merge.
        stamp(&mut ink, &line.borrowed);

        let mut image = pill(size, label.plate.unwrap_or(label.color));
        for (x, y, pixel) in image.enumerate_pixels_mut() {
            let fine =
                (0..FINE * FINE).map(|at| ink.get_pixel(x * FINE + at % FINE, y * FINE + at / FINE)[0]);
            let cover = fine.map(u32::from).sum::<u32>() / (FINE * FINE);
            if label.plate.is_none() {
                pixel[3] = cover as u8;
            }
            for (channel, color) in pixel.0.iter_mut().zip(label.color) {
                *channel = ((u32::from(*channel) * (255 - cover) + u32::from(color) * cover) / 255) as u8;
            }
        }
        image
    }
}

fn stamp(image: &mut GrayImage, glyphs: &[OutlinedGlyph]) {
    for glyph in glyphs {
        let corner = glyph.px_bounds().min;
        glyph.draw(|x, y, coverage| {
            let (x, y) = ((corner.x + x as f32) as u32, (corner.y + y as f32) as u32);
            if let Some(pixel) = image.get_pixel_mut_checked(x, y) {
                pixel[0] = pixel[0].max((coverage * 255.0) as u8);
            }
        });
    }
}

#[derive(Default)]
struct Line {
    /// The glyphs of the built-in font, and those of the system's.
    own: Vec<OutlinedGlyph>,
    borrowed: Vec<OutlinedGlyph>,
    width: f32,
}

/// A line whose top left is at `corner`. All in pixels.
fn lay_out(font: &FontRef<'static>, text: &str, height: f32, growth: f32, corner: Vec2) -> Line {
    let scaled = font.as_scaled(height);
    let ems_high = |face: &FontRef| face.height_unscaled() / face.units_per_em().unwrap_or(1000.0);
    let (mut line, mut previous) = (Line::default(), None);
    for letter in text.chars() {
        let id = font.glyph_id(letter);
        let other = if id.0 == 0 { system_font(letter) } else { None };
        let (face, glyphs) = other.map_or((font, &mut line.own), |other| (&other.face, &mut line.borrowed));
        line.width += previous.replace(id).map_or(0.0, |previous| scaled.kern(previous, id));
        let place = point(corner.x + line.width, corner.y + scaled.ascent() - 0.03 * height);
        // Every face gets the same em.
        let (id, scale) = (face.glyph_id(letter), height * (ems_high(face) / ems_high(font)));
        glyphs.extend(face.outline_glyph(id.with_scale_and_position(scale, place)));
        line.width += face.as_scaled(scale).h_advance(id) + growth * height;
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It needs a font with these letters, which `tools/test` installs.
    #[test]
    fn japanese_chinese_and_korean_letters_each_have_a_shape_of_their_own() {
        let font = Font::new().unwrap();
        let paint = |letter: char| font.paint(&Label::new(letter, IVec2::ZERO, 24, 100), 100);
        // The first is in no font, and gets the box that all of them would without one.
        let images = Vec::from_iter("\u{10FFFD}さクラ桜张伟陳민준".chars().map(paint));
        for (index, image) in images.iter().enumerate().skip(1) {
            assert!(images[..index].iter().all(|other| other != image), "letter {index}");
            assert!(image.pixels().filter(|pixel| pixel[3] > 128).count() > 30, "letter {index}");
        }
        assert!((40..48).contains(&font.width("桜子", 24)));
    }
}
