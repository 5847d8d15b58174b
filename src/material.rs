//! How a surface looks.

use akimbo_core::body;
use ref_cast::{RefCastCustom, ref_cast_custom};

/// glTF's metallic-roughness model, in a body's own colours.
#[derive(Debug, RefCastCustom)]
#[repr(transparent)]
pub struct Material(body::Material);

/// What the alpha of a [`Material`]'s colour means.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// The surface is drawn where alpha reaches this value.
    Mask(f32),
    /// It is blended over what lies behind.
    Blend,
}

/// An sRGB image, which is decoded when it is first looked at. Bodies share it, so its address tells it from others.
#[derive(Debug, RefCastCustom)]
#[repr(transparent)]
pub struct Texture(body::Texture);

impl Material {
    /// That by which [`Shape::with_color`](crate::Shape::with_color) knows it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Linear RGBA, multiplied by the texture and by the vertex colours.
    pub fn color(&self) -> [f32; 4] {
        self.0.color
    }

    /// That of its colour, which [`Geometry::uvs`](crate::Geometry::uvs) map.
    pub fn texture(&self) -> Option<&Texture> {
        self.0.texture.as_deref().map(Texture::wrap)
    }

    /// From 0 to 1.
    pub fn metallic(&self) -> f32 {
        self.0.metallic
    }

    /// From 0 to 1.
    pub fn roughness(&self) -> f32 {
        self.0.roughness
    }

    /// Linear RGB.
    pub fn emissive(&self) -> [f32; 3] {
        self.0.emissive
    }

    /// How it lets through what lies behind.
    pub fn alpha(&self) -> Alpha {
        match self.0.alpha {
            body::Alpha::Opaque => Alpha::Opaque,
            body::Alpha::Mask(cutoff) => Alpha::Mask(cutoff),
            body::Alpha::Blend => Alpha::Blend,
        }
    }

    /// Whether its triangles are drawn from behind too.
    pub fn is_double_sided(&self) -> bool {
        self.0.double_sided
    }

    #[ref_cast_custom]
    pub(crate) fn wrap(inner: &body::Material) -> &Self;
}

impl Texture {
    /// Its width and height, and its rows of RGBA from the top. `None` if its file is damaged, or is a KTX2 file.
    pub fn pixels(&self) -> Option<([u32; 2], &[u8])> {
        self.0.pixels().map(|image| ([image.width(), image.height()], &image.as_raw()[..]))
    }

    /// A media type and a file: the original PNG or JPEG, or else a new PNG. `None` if it has no pixels to make one of.
    pub fn encoded(&self) -> Option<(&'static str, Vec<u8>)> {
        self.0.encoded()
    }

    #[ref_cast_custom]
    fn wrap(inner: &body::Texture) -> &Self;
}
