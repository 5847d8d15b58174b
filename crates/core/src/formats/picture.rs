//! Image files that a model names, checked before anything decodes them.

use std::io::Cursor;

use image::{ImageError, ImageFormat, ImageReader};

use super::limits;
use crate::body::Texture;
use crate::{Error, Result};

/// The kind of a PNG, JPEG or WebP file that is within the limits. Only its header is read.
pub fn check(bytes: &[u8]) -> Result<ImageFormat> {
    let format = image::guess_format(bytes).map_err(unknown)?;
    check_size(bytes, format).map(|()| format)
}

/// The media type of an image within the limits that an FBX file names. TGA has no signature, and is told by its `name`.
#[cfg(feature = "fbx")]
pub(crate) fn media_type(name: &str, bytes: &[u8]) -> Result<&'static str> {
    let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(name)).map_err(unknown)?;
    check_size(bytes, format).map(|()| format.to_mime_type())
}

/// A checked image that is not yet decoded. The media type that is `stated` counts only for TGA.
pub(crate) fn texture(bytes: Vec<u8>, stated: Option<&str>) -> Result<Texture> {
    if cfg!(feature = "fbx") && stated == Some(ImageFormat::Tga.to_mime_type()) {
        check_size(&bytes, ImageFormat::Tga)?;
        let decode = |bytes: &[u8]| {
            Some(image::load_from_memory_with_format(bytes, ImageFormat::Tga).ok()?.into_rgba8())
        };
        return Ok(Texture::with_decoder(bytes, decode));
    }
    check(&bytes).map(|_| Texture::from_file(bytes))
}

fn check_size(bytes: &[u8], format: ImageFormat) -> Result<()> {
    let (width, height) =
        ImageReader::with_format(Cursor::new(bytes), format).into_dimensions().map_err(unknown)?;
    limits::at_most(width.max(height) as usize, limits::TEXTURE_SIDE, "pixels along a side")
}

fn unknown(error: ImageError) -> Error {
    Error::unsupported("it is not a PNG, JPEG or WebP file", "save it as one").with_source(error)
}
