//! How a surface looks.

use akimbo_core::body::{self, MapKind, Sampler, Shading};
use ref_cast::{RefCastCustom, ref_cast_custom};

/// A surface as its maker meant it, in a body's own colours.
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

/// One use of an image by a [`Material`].
#[derive(Debug, RefCastCustom)]
#[repr(transparent)]
pub struct Map(body::Map);

/// An image, which is decoded when it is first looked at. Bodies share it, so its address tells it from others.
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
        self.map(MapKind::Color).map(Map::texture)
    }

    /// All its maps, that of its colour too. There is at most one of each kind.
    pub fn maps(&self) -> impl ExactSizeIterator<Item = &Map> {
        self.0.maps.iter().map(Map::wrap)
    }

    /// Its map of one kind.
    pub fn map(&self, kind: MapKind) -> Option<&Map> {
        self.0.map(kind).map(Map::wrap)
    }

    /// How it answers light. Specular-glossiness is `Lit`, with no metal and a specular colour of its own.
    pub fn shading(&self) -> Shading {
        self.0.shading
    }

    /// From 0 to 1. A [`MapKind::MetallicRoughness`] multiplies it.
    pub fn metallic(&self) -> f32 {
        self.0.metallic
    }

    /// From 0 to 1. A [`MapKind::MetallicRoughness`] or a [`MapKind::Glossiness`] changes it.
    pub fn roughness(&self) -> f32 {
        self.0.roughness
    }

    /// Linear RGB: the share of light that what is no metal mirrors, seen head on. It is 0.04 on most surfaces.
    pub fn specular(&self) -> [f32; 3] {
        self.0.specular
    }

    /// Linear RGB, which may be above 1. A [`MapKind::Emissive`] multiplies it.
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

    /// Of blended surfaces, one with a higher number is drawn over one with a lower, however far each is.
    pub fn draw_order(&self) -> i32 {
        self.0.draw_order
    }

    /// Whether its triangles are drawn from behind too.
    pub fn is_double_sided(&self) -> bool {
        self.0.double_sided
    }

    #[ref_cast_custom]
    pub(crate) fn wrap(inner: &body::Material) -> &Self;
}

impl Map {
    /// What it does.
    pub fn kind(&self) -> MapKind {
        self.0.kind
    }

    /// Its image.
    pub fn texture(&self) -> &Texture {
        Texture::wrap(&self.0.texture)
    }

    /// Whether it lies by [`Geometry::second_uvs`](crate::Geometry::second_uvs), and not by
    /// [`Geometry::uvs`](crate::Geometry::uvs).
    pub fn uses_second_uvs(&self) -> bool {
        self.0.uses_second_uvs
    }

    /// From those coordinates to the image's: where U points, where V points, and the offset. That of a colour does nothing.
    pub fn transform(&self) -> [[f32; 2]; 3] {
        self.0.transform.to_cols_array_2d()
    }

    /// How its image is read.
    pub fn sampler(&self) -> Sampler {
        self.0.sampler
    }

    /// It is 1 unless its [`MapKind`] says what it does.
    pub fn strength(&self) -> f32 {
        self.0.strength
    }

    #[ref_cast_custom]
    fn wrap(inner: &body::Map) -> &Self;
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
