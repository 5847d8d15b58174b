//! How a surface looks: glTF's metallic-roughness model, no shading at all, or VRM's MToon.

use std::sync::Arc;

use super::{Map, MapKind, Texture};

/// What the alpha channel of a material's colour means.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Drawn where alpha reaches this value.
    Mask(f32),
    Blend,
}

/// How a surface answers light.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Shading {
    /// By its metallic, roughness and specular colour.
    Lit,
    /// Not at all: it shows its colour.
    Unlit,
    /// In two tones.
    Toon(Toon),
}

/// MToon, in the terms of `VRMC_materials_mtoon` 1.0. Colours are linear RGB. Vertex colours do not count.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Toon {
    /// Takes the place of the colour on the side away from the light.
    pub shade: [f32; 3],
    /// Is added to the cosine of the light's angle, so that more of the surface is lit.
    pub shift: f32,
    /// From 0, where the two tones blend all the way round, to 1, where they meet in a line.
    pub toony: f32,
    /// From 0 to 1: how far ambient light is the same from every side.
    pub even_ambient: f32,
    /// Multiplies the matcap.
    pub matcap: [f32; 3],
    /// Is added where the surface turns away from the eye.
    pub rim: [f32; 3],
    /// The higher, the narrower the rim.
    pub rim_power: f32,
    /// Brings the rim toward the middle.
    pub rim_lift: f32,
    /// From 0, where rim and matcap glow by themselves, to 1, where the light multiplies them.
    pub rim_lighting: f32,
    /// A line round the surface.
    pub outline: Option<Outline>,
}

/// The back faces of a copy of a surface that is pushed out along its normals.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// Metres, or a share of the view's height.
    pub width: f32,
    /// Whether it is the latter.
    pub is_on_screen: bool,
    /// Linear RGB.
    pub color: [f32; 3],
    /// From 0 to 1: how far the shaded surface multiplies that.
    pub lighting: f32,
}

#[derive(Debug, Clone)]
pub struct Material {
    /// A body's colour of this name, such as `skin`, replaces `color`.
    pub name: String,
    /// Linear RGBA, multiplied by its map and by the vertex colours.
    pub color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    /// Linear RGB: the share of light that what is no metal mirrors, seen head on. Its colour gets the rest.
    pub specular: [f32; 3],
    /// Linear RGB, which may be above 1.
    pub emissive: [f32; 3],
    /// At most one of each kind.
    pub maps: Vec<Map>,
    pub shading: Shading,
    pub alpha: Alpha,
    /// Of blended surfaces, one with a higher number is drawn over one with a lower, however far each is.
    pub draw_order: i32,
    pub double_sided: bool,
}

impl Material {
    /// For a surface whose colour is not given.
    pub const GREY: [f32; 3] = [0.6; 3];
    /// That of skin, cloth and plastic.
    pub const SPECULAR: [f32; 3] = [0.04; 3];

    /// For a figure of which only the shape is known.
    pub(crate) fn clay() -> Self {
        Self::plain("clay", [0.5, 0.52, 0.58])
    }

    /// Matt, opaque and of one linear colour.
    pub fn plain(name: &str, [red, green, blue]: [f32; 3]) -> Self {
        Self {
            name: name.to_owned(),
            color: [red, green, blue, 1.0],
            metallic: 0.0,
            roughness: 0.8,
            specular: Self::SPECULAR,
            emissive: [0.0; 3],
            maps: Vec::new(),
            shading: Shading::Lit,
            alpha: Alpha::Opaque,
            draw_order: 0,
            double_sided: false,
        }
    }

    pub fn map(&self, kind: MapKind) -> Option<&Map> {
        self.maps.iter().find(|map| map.kind == kind)
    }

    /// The image of its colour.
    pub fn texture(&self) -> Option<&Arc<Texture>> {
        self.map(MapKind::Color).map(|map| &map.texture)
    }

    /// Gives its colour another image, which is read as the old one was.
    pub fn paint(&mut self, texture: Arc<Texture>) {
        match self.maps.iter_mut().find(|map| map.kind == MapKind::Color) {
            Some(map) => map.texture = texture,
            None => self.maps.push(Map::new(MapKind::Color, texture)),
        }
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
