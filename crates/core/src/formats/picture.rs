//! Image files that a model names, checked before anything decodes them.

use std::io::Cursor;

use image::{ImageError, ImageFormat, ImageReader};

use super::limits;
use crate::{Error, Result};

/// The kind of a PNG, JPEG or WebP file that is within the limits. Only its header is read.
pub fn check(bytes: &[u8]) -> Result<ImageFormat> {
    let format = image::guess_format(bytes).map_err(unknown)?;
    check_size(bytes, format).map(|()| format)
}

/// The media type and bytes of the image as core glTF takes it: a PNG or JPEG as it is, and any other as a PNG.
/// TGA, which has no signature, is told by its `name`.
#[cfg(feature = "fbx")]
pub(crate) fn portable(name: &str, bytes: Vec<u8>) -> Result<(&'static str, Vec<u8>)> {
    let format = image::guess_format(&bytes).or_else(|_| ImageFormat::from_path(name)).map_err(unknown)?;
    check_size(&bytes, format)?;
    if matches!(format, ImageFormat::Png | ImageFormat::Jpeg) {
        return Ok((format.to_mime_type(), bytes));
    }
    let mut png = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut png);
    let pixels = image::load_from_memory_with_format(&bytes, format);
    pixels.and_then(|pixels| pixels.write_with_encoder(encoder)).map_err(unknown)?;
    Ok((ImageFormat::Png.to_mime_type(), png))
}

fn check_size(bytes: &[u8], format: ImageFormat) -> Result<()> {
    let (width, height) =
        ImageReader::with_format(Cursor::new(bytes), format).into_dimensions().map_err(unknown)?;
    limits::at_most(width.max(height) as usize, limits::TEXTURE_SIDE, "pixels along a side")
}

fn unknown(error: ImageError) -> Error {
    Error::unsupported("it is not a PNG, JPEG or WebP file", "save it as one").with_source(error)
}
