//! Materials, with each image read once. An image that cannot be had costs a warning, not the character.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Affine2;
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Image, Index, texture};

use super::json::{damaged, index_in, item};
use super::{Document, uri};
use crate::Result;
use crate::body::{Alpha, Material, Texture};
use crate::formats::{ktx2, limits, picture};

/// Which texture coordinates a material's colour uses, and how it moves them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct UvMapping {
    pub set: u32,
    pub transform: Affine2,
}

pub(super) struct Materials<'a> {
    document: &'a Document<'a>,
    /// By image; `None` if it could not be read.
    images: BTreeMap<usize, Option<Arc<Texture>>>,
    image_bytes: usize,
    /// By image, the KTX2 files that have not been tried, each with the size that its header gives.
    untried: BTreeMap<usize, Result<[usize; 2]>>,
    tried_pixels: usize,
    pub warnings: Vec<String>,
}

impl<'a> Materials<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        let (images, untried) = Default::default();
        Self { document, images, image_bytes: 0, untried, tried_pixels: 0, warnings: Vec::new() }
    }

    pub fn read(&mut self, index: Option<Index<gltf::json::Material>>) -> Result<(Material, UvMapping)> {
        let plain = Material::plain("default", Material::GREY);
        let Some(index) = index else { return Ok((plain, UvMapping::default())) };
        let source = item(&self.document.json.materials, index.value(), "material")?;
        let surface = &source.pbr_metallic_roughness;
        let color_map = surface.base_color_texture.as_ref();
        // Only the colour's texture is kept, and a factor that scales another texture means nothing alone.
        let (metallic, roughness) = match surface.metallic_roughness_texture {
            Some(_) => (plain.metallic, plain.roughness),
            None => (surface.metallic_factor.0, surface.roughness_factor.0),
        };
        let earlier = self.warnings.len();
        let material = Material {
            name: source.name.clone().unwrap_or_else(|| format!("material {index}")),
            color: surface.base_color_factor.0,
            texture: color_map.map(|used| self.drawn_texture(used.index.value())).transpose()?.flatten(),
            metallic,
            roughness,
            emissive: if source.emissive_texture.is_some() {
                plain.emissive
            } else {
                source.emissive_factor.0
            },
            alpha: match source.alpha_mode {
                Valid(AlphaMode::Mask) => Alpha::Mask(source.alpha_cutoff.unwrap_or_default().0),
                Valid(AlphaMode::Blend) => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            double_sided: source.double_sided,
        };
        let named = |warning| format!("material `{}`, {warning}", material.name);
        let new = self.warnings.split_off(earlier).into_iter().map(named);
        self.warnings.extend(new.filter(|warning| !self.warnings.contains(warning)).collect::<Vec<_>>());
        Ok((material, color_map.map(mapping).unwrap_or_default()))
    }

    pub fn texture(&mut self, index: usize) -> Result<Option<Arc<Texture>>> {
        let json = &self.document.json;
        let Some(source) = image_of(item(&json.textures, index, "texture")?) else {
            self.warn(&format!("texture {index} has no PNG, JPEG, WebP or KTX2 image"));
            return Ok(None);
        };
        if let Some(known) = self.images.get(&source) {
            return Ok(known.clone());
        }
        let read = self.image(source, item(&json.images, source, "image")?);
        let read = read.inspect_err(|error| self.warn(&format!("image {source}: {}", error.cause()))).ok();
        self.images.insert(source, read.clone());
        Ok(read)
    }

    /// Warns of a KTX2 image that cannot be drawn. It is kept even so, as an engine may read more kinds than Akimbo.
    fn drawn_texture(&mut self, index: usize) -> Result<Option<Arc<Texture>>> {
        let Some(texture) = self.texture(index)? else { return Ok(None) };
        let source = image_of(&self.document.json.textures[index]);
        if let Some((source, size)) = source.and_then(|source| self.untried.remove_entry(&source))
            && let Err(error) = size.and_then(|size| self.try_decoding(&texture, size))
        {
            self.warn(&format!("image {source}: {}", error.cause()));
        }
        Ok(Some(texture))
    }

    /// Past the limit on unpacked bytes, images wait to be drawn.
    fn try_decoding(&mut self, texture: &Texture, [width, height]: [usize; 2]) -> Result<()> {
        self.tried_pixels = self.tried_pixels.saturating_add(width * height);
        let is_tried = cfg!(feature = "ktx2") && self.tried_pixels <= limits::UNPACKED_BYTES / 4;
        if is_tried && texture.pixels().is_none() { Err(ktx2::damaged()) } else { Ok(()) }
    }

    fn image(&mut self, index: usize, image: &Image) -> Result<Arc<Texture>> {
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => uri::read(uri, self.document.beside)?,
            (None, Some(view)) => self.document.view(view.value())?.0.to_vec(),
            (None, None) => return Err(damaged("it has no data")),
        };
        self.image_bytes += bytes.len();
        limits::at_most(self.image_bytes, limits::FILE_BYTES, "bytes of images")?;
        if ktx2::is_ktx2(&bytes) {
            self.untried.insert(index, ktx2::check(&bytes));
            return Ok(Arc::new(ktx2::texture(bytes)));
        }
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

pub(super) fn image_of(texture: &texture::Texture) -> Option<usize> {
    let extended = |name: &str| index_in(&texture.extensions.as_ref()?.others.get(name)?["source"]);
    // This is how the crate says that there is no source.
    let plain = Some(texture.source.value()).filter(|&source| source != u32::MAX as usize);
    plain.or_else(|| extended("EXT_texture_webp")).or_else(|| extended("KHR_texture_basisu"))
}

fn mapping(used: &texture::Info) -> UvMapping {
    let moved = used.extensions.as_ref().and_then(|all| all.texture_transform.clone()).unwrap_or_default();
    let (scale, offset) = (moved.scale.0.into(), moved.offset.0.into());
    let transform = Affine2::from_scale_angle_translation(scale, -moved.rotation.0, offset);
    UvMapping { set: moved.tex_coord.unwrap_or(used.tex_coord), transform }
}
