//! How a surface looks: the metallic-roughness model of glTF.

use std::fmt;
use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use image::codecs::png::PngEncoder;
use image::{ImageFormat, ImageReader, RgbaImage};

/// What the alpha channel of a material's colour means.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Drawn where alpha reaches this value.
    Mask(f32),
    Blend,
}

#[derive(Debug, Clone)]
pub struct Material {
    /// A body's colour of this name, such as `skin`, replaces `color`.
    pub name: String,
    /// Linear RGBA, multiplied by the texture and by the vertex colours.
    pub color: [f32; 4],
    /// sRGB.
    pub texture: Option<Arc<Texture>>,
    pub metallic: f32,
    pub roughness: f32,
    /// Linear RGB.
    pub emissive: [f32; 3],
    pub alpha: Alpha,
    pub double_sided: bool,
}

impl Material {
    /// For a surface whose colour is not given.
    pub const GREY: [f32; 3] = [0.6; 3];

    /// For a figure of which only the shape is known.
    pub(crate) fn clay() -> Self {
        Self::plain("clay", [0.5, 0.52, 0.58])
    }

    /// Matt, opaque and of one linear colour.
    pub fn plain(name: &str, [red, green, blue]: [f32; 3]) -> Self {
        Self {
            name: name.to_owned(),
            color: [red, green, blue, 1.0],
            texture: None,
            metallic: 0.0,
            roughness: 0.8,
            emissive: [0.0; 3],
            alpha: Alpha::Opaque,
            double_sided: false,
        }
    }
}

/// An image that is decoded, or painted, only when someone looks at it.
pub struct Texture {
    source: TextureSource,
    /// For a file.
    decoder: Decoder,
    pixels: OnceLock<Option<RgbaImage>>,
}

type Decoder = fn(&[u8]) -> Option<RgbaImage>;

enum TextureSource {
    File(Vec<u8>),
    Painter(Box<dyn Fn() -> RgbaImage + Send + Sync>),
}

impl Texture {
    /// From the bytes of a PNG, JPEG or WebP file.
    pub fn from_file(bytes: Vec<u8>) -> Self {
        Self::with_decoder(bytes, decode)
    }

    /// From the bytes of another kind of file.
    pub(crate) fn with_decoder(bytes: Vec<u8>, decoder: Decoder) -> Self {
        Self { source: TextureSource::File(bytes), decoder, pixels: OnceLock::new() }
    }

    pub fn painted(painter: impl Fn() -> RgbaImage + Send + Sync + 'static) -> Self {
        Self { source: TextureSource::Painter(Box::new(painter)), decoder: decode, pixels: OnceLock::new() }
    }

    /// `None` if the file is damaged.
    pub fn pixels(&self) -> Option<&RgbaImage> {
        let decode = || match &self.source {
            TextureSource::File(bytes) => (self.decoder)(bytes),
            TextureSource::Painter(painter) => Some(painter()),
        };
        self.pixels.get_or_init(decode).as_ref()
    }

    /// Whether both are one image, even if its file was read twice.
    pub fn is_same(&self, other: &Self) -> bool {
        match (&self.source, &other.source) {
            (TextureSource::File(own), TextureSource::File(other)) => own == other,
            _ => std::ptr::eq(self, other),
        }
    }

    /// A media type and a file that core glTF accepts: the original PNG or JPEG, or else a new PNG.
    pub fn encoded(&self) -> Option<(&'static str, Vec<u8>)> {
        if let TextureSource::File(bytes) = &self.source
            && let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) = image::guess_format(bytes)
        {
            return Some((format.to_mime_type(), bytes.clone()));
        }
        let mut png = Vec::new();
        // `write_to` would compile the encoder of every format into this crate.
        self.pixels()?.write_with_encoder(PngEncoder::new(&mut png)).ok()?;
        Some(("image/png", png))
    }
}

fn decode(bytes: &[u8]) -> Option<RgbaImage> {
    // A reader is generic, so its decoders are optimised with this crate, and not lightly with `image`.
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
    Some(reader.decode().ok()?.into_rgba8())
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Texture")
    }
}

/// The linear value of an 8-bit sRGB colour.
pub fn linear(srgb: [u8; 3]) -> [f32; 3] {
    srgb.map(|channel| linear_channel(f32::from(channel) / 255.0))
}

/// The same for one channel, from 0 to 1.
pub fn linear_channel(srgb: f32) -> f32 {
    match srgb {
        low @ ..=0.04045 => low / 12.92,
        high => ((high + 0.055) / 1.055).powf(2.4),
    }
}
