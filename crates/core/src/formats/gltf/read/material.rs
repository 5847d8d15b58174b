//! Materials, with each image read once. An image that cannot be had costs a warning, not the character.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use serde_json::Value;

use super::schema::{self, TextureUse, damaged, index_in, item};
use super::{Document, uri};
use crate::Result;
use crate::body::{Alpha, Material, Texture};
use crate::formats::{limits, picture};

/// For a primitive without a material.
const GREY: [f32; 3] = [0.6; 3];

/// Which texture coordinates a material's colour uses, and how it moves them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mapping {
    pub set: u64,
    pub transform: Affine2,
}

pub(super) struct Materials<'a> {
    document: &'a Document<'a>,
    /// By image; `None` if it could not be read.
    images: BTreeMap<usize, Option<Arc<Texture>>>,
    image_bytes: usize,
    pub warnings: Vec<String>,
}

impl<'a> Materials<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, images: BTreeMap::new(), image_bytes: 0, warnings: Vec::new() }
    }

    pub fn read(&mut self, index: Option<usize>) -> Result<(Material, Mapping)> {
        let plain = Material::plain("default", GREY);
        let Some(index) = index else { return Ok((plain, Mapping::default())) };
        let source = item(&self.document.json.materials, index, "material")?;
        let surface = &source.pbr_metallic_roughness;
        let color_map = surface.base_color_texture.as_ref();
        // Only the colour's texture is kept, and a factor that scales another texture means nothing alone.
        let (metallic, roughness) = match surface.metallic_roughness_texture {
            Some(_) => (plain.metallic, plain.roughness),
            None => (surface.metallic_factor.unwrap_or(1.0), surface.roughness_factor.unwrap_or(1.0)),
        };
        let material = Material {
            name: source.name.clone().unwrap_or_else(|| format!("material {index}")),
            color: surface.base_color_factor.unwrap_or([1.0; 4]),
            texture: color_map.map(|used| self.texture(used.index)).transpose()?.flatten(),
            metallic,
            roughness,
            emissive: if source.emissive_texture.is_some() { plain.emissive } else { source.emissive_factor },
            alpha: match source.alpha_mode.as_str() {
                "MASK" => Alpha::Mask(source.alpha_cutoff.unwrap_or(0.5)),
                "BLEND" => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            double_sided: source.double_sided,
        };
        Ok((material, color_map.map(mapping).unwrap_or_default()))
    }

    pub fn texture(&mut self, index: usize) -> Result<Option<Arc<Texture>>> {
        let json = &self.document.json;
        let texture = item(&json.textures, index, "texture")?;
        let Some(source) =
            texture.source.or_else(|| index_in(&texture.extensions["EXT_texture_webp"]["source"]))
        else {
            self.warn(&format!("texture {index} has no PNG, JPEG or WebP image"));
            return Ok(None);
        };
        if let Some(known) = self.images.get(&source) {
            return Ok(known.clone());
        }
        let read = self.image(item(&json.images, source, "image")?);
        let read = read.inspect_err(|error| self.warn(&format!("image {source}: {}", error.cause()))).ok();
        self.images.insert(source, read.clone());
        Ok(read)
    }

    fn image(&mut self, image: &schema::Image) -> Result<Arc<Texture>> {
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => uri::read(uri, self.document.beside)?,
            (None, Some(view)) => self.document.view(view)?.0.to_vec(),
            (None, None) => return Err(damaged("it has no data")),
        };
        self.image_bytes += bytes.len();
        limits::at_most(self.image_bytes, limits::FILE_BYTES, "bytes of images")?;
        picture::check(&bytes)?;
        Ok(Arc::new(Texture::from_file(bytes)))
    }

    fn warn(&mut self, cause: &str) {
        let warning = format!("{cause}; a plain colour is drawn instead");
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

fn mapping(used: &TextureUse) -> Mapping {
    let moved = &used.extensions["KHR_texture_transform"];
    let number = |value: &Value, default: f32| value.as_f64().map_or(default, |value| value as f32);
    let pair =
        |key: &str, default| Vec2::new(number(&moved[key][0], default), number(&moved[key][1], default));
    Mapping {
        set: moved["texCoord"].as_u64().unwrap_or(used.tex_coord),
        transform: Affine2::from_scale_angle_translation(
            pair("scale", 1.0),
            -number(&moved["rotation"], 0.0),
            pair("offset", 0.0),
        ),
    }
}
