//! The bytes of PNG and JPEG files.

use akimbo_core::{Error, Result};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageEncoder, RgbaImage};

const JPEG_QUALITY: u8 = 88;

pub fn png(image: RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    encode(image, PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive))?;
    Ok(bytes)
}

pub fn jpeg(image: RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    encode(image, JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?;
    Ok(bytes)
}

/// Without the alpha channel.
fn encode(image: RgbaImage, encoder: impl ImageEncoder) -> Result<()> {
    let failed = |error| Error::new(format!("the picture cannot be encoded: {error}"), "try a smaller one");
    DynamicImage::from(image).into_rgb8().write_with_encoder(encoder).map_err(failed)
}
