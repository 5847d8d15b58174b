//! Images, and how a material lays them on a surface.

use std::fmt;
use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use glam::Affine2;
use image::codecs::png::PngEncoder;
use image::{ImageFormat, ImageReader, RgbaImage};

/// What a [`Map`] does. Those of colours are sRGB, and the others hold plain numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MapKind {
    /// Multiplies the colour and its alpha.
    Color,
    /// A normal in tangent space, with green toward the image's top. The map's strength scales red and green.
    Normal,
    /// Multiplies the emissive colour.
    Emissive,
    /// Green multiplies roughness, and blue metallic.
    MetallicRoughness,
    /// Red is the share of ambient light that arrives. At a strength of 0, all of it does.
    Occlusion,
    /// Multiplies the specular colour.
    Specular,
    /// Alpha multiplies glossiness, which is 1 less roughness.
    Glossiness,
    /// Multiplies a toon's shade colour.
    Shade,
    /// Red, times the map's strength, is added to a toon's shift.
    ShadingShift,
    /// A lit ball that is added to a toon. It is looked up by the normal as the camera sees it.
    Matcap,
    /// Multiplies a toon's rim light and matcap.
    Rim,
    /// Green multiplies the width of a toon's outline.
    OutlineWidth,
}

/// What lies beyond an image's edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The image again, mirrored.
    Mirror,
    /// The texel at the edge.
    Clamp,
}

/// How texels, or mip levels, are read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The nearest are mixed.
    #[default]
    Linear,
    /// Only the nearest counts.
    Nearest,
}

/// How an image is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Across, and down.
    pub wrap: [Wrap; 2],
    /// Where a texel is larger than a pixel.
    pub magnify: Filter,
    /// Where it is smaller.
    pub minify: Filter,
    /// Between mip levels. `None` if only the full image is read.
    pub mipmap: Option<Filter>,
}

impl Default for Sampler {
    fn default() -> Self {
        let linear = Filter::Linear;
        Self { wrap: [Wrap::Repeat; 2], magnify: linear, minify: linear, mipmap: Some(linear) }
    }
}

/// One use of an image by a material.
#[derive(Debug, Clone)]
pub struct Map {
    pub kind: MapKind,
    pub texture: Arc<Texture>,
    /// Whether it lies by the mesh's `second_uvs`, and not by its `uvs`.
    pub uses_second_uvs: bool,
    /// From those to the image. The colour's is the identity, as its transform is in the `uvs` already.
    pub transform: Affine2,
    pub sampler: Sampler,
    pub strength: f32,
}

impl Map {
    /// At full strength, by the mesh's `uvs` as they are.
    pub fn new(kind: MapKind, texture: impl Into<Arc<Texture>>) -> Self {
        let (texture, transform, sampler) = (texture.into(), Affine2::IDENTITY, Sampler::default());
        Self { kind, texture, uses_second_uvs: false, transform, sampler, strength: 1.0 }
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
