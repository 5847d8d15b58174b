//! The images of a file's textures, each read once.

use std::collections::BTreeMap;
use std::sync::Arc;

use gltf::json::Image;
use gltf::json::texture::{self, MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;

use crate::Result;
use crate::body::{Filter, Sampler, Texture, Wrap};
use crate::formats::gltf::read::json::{damaged, index_in, item};
use crate::formats::gltf::read::{Document, uri};
use crate::formats::{ktx2, limits, picture};

pub(super) struct Images<'a> {
    document: &'a Document<'a>,
    /// By image; `None` if it could not be read.
    read: BTreeMap<usize, Option<Arc<Texture>>>,
    bytes: usize,
    /// By image, the KTX2 files that have not been tried, each with the size that its header gives.
    untried: BTreeMap<usize, Result<[usize; 2]>>,
    tried_pixels: usize,
    /// Why images cannot be drawn. Each is told of once.
    pub faults: Vec<String>,
}

impl<'a> Images<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        let (read, untried, faults) = Default::default();
        Self { document, read, bytes: 0, untried, tried_pixels: 0, faults }
    }

    /// A KTX2 image that cannot be drawn is kept even so, as an engine may read more kinds than Akimbo. Only that of a
    /// colour is decoded to find out.
    pub fn texture(&mut self, index: usize, is_color: bool) -> Result<Option<(Arc<Texture>, Sampler)>> {
        let json = &self.document.json;
        let entry = item(&json.textures, index, "texture")?;
        let Some(source) = image_of(entry) else {
            self.faults.push(format!("texture {index} has no PNG, JPEG, WebP or KTX2 image"));
            return Ok(None);
        };
        let mut fault = None;
        if !self.read.contains_key(&source) {
            let read = self.image(source, item(&json.images, source, "image")?);
            self.read.insert(source, read.map_err(|error| fault = Some(error)).ok());
        }
        let texture = self.read[&source].clone();
        if let (Some(texture), Some(size)) = (&texture, self.untried.remove(&source)) {
            fault =
                size.and_then(|size| if is_color { self.try_decoding(texture, size) } else { Ok(()) }).err();
        }
        self.faults.extend(fault.map(|error| format!("image {source}: {}", error.cause())));
        let own = entry.sampler.and_then(|sampler| json.samplers.get(sampler.value()));
        Ok(texture.map(|texture| (texture, own.map(sampler).unwrap_or_default())))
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
        self.bytes += bytes.len();
        limits::at_most(self.bytes, limits::FILE_BYTES, "bytes of images")?;
        if ktx2::is_ktx2(&bytes) {
            self.untried.insert(index, ktx2::check(&bytes));
            return Ok(Arc::new(ktx2::texture(bytes)));
        }
        picture::texture(bytes, image.mime_type.as_ref().map(|stated| &*stated.0)).map(Arc::new)
    }
}

fn image_of(texture: &texture::Texture) -> Option<usize> {
    let extended = |name: &str| index_in(&texture.extensions.as_ref()?.others.get(name)?["source"]);
    // This is how the crate says that there is no source.
    let plain = Some(texture.source.value()).filter(|&source| source != u32::MAX as usize);
    plain.or_else(|| extended("EXT_texture_webp")).or_else(|| extended("KHR_texture_basisu"))
}

fn sampler(source: &texture::Sampler) -> Sampler {
    use Filter::{Linear, Nearest};
    let wrap = [source.wrap_s, source.wrap_t].map(|wrap| match wrap {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let (minify, mipmap) = match source.min_filter {
        Some(Valid(MinFilter::Nearest)) => (Nearest, None),
        Some(Valid(MinFilter::Linear)) => (Linear, None),
        Some(Valid(MinFilter::NearestMipmapNearest)) => (Nearest, Some(Nearest)),
        Some(Valid(MinFilter::LinearMipmapNearest)) => (Linear, Some(Nearest)),
        Some(Valid(MinFilter::NearestMipmapLinear)) => (Nearest, Some(Linear)),
        _ => (Linear, Some(Linear)),
    };
    let magnify = if source.mag_filter == Some(Valid(MagFilter::Nearest)) { Nearest } else { Linear };
    Sampler { wrap, magnify, minify, mipmap }
}
