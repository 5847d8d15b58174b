//! Every image of a file, as its bytes.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use crate::Result;
use crate::body::Texture;
use crate::body::origin::{Contents, Image};
use crate::formats::gltf::read::json::damaged;
use crate::formats::gltf::read::{Document, uri};
use crate::formats::gltf::references::{self as refs, index};
use crate::formats::{ktx2, limits, picture};

/// One that cannot be had becomes a white pixel, so that the others keep their indices, and no material uses it.
pub(super) fn read(document: &Document, json: &mut Value, contents: &mut Contents) {
    let (mut missing, mut total) = (BTreeSet::new(), 0);
    for (number, source) in document.json.images.iter().enumerate() {
        let read = limits::at_most(total, limits::FILE_BYTES, "bytes of images")
            .and_then(|()| image(document, source))
            .and_then(|image| if contents.is_converted { portable(image) } else { Ok(image) });
        let image = read.unwrap_or_else(|error| {
            let name = source.name.as_ref().map_or(number.to_string(), |name| format!("`{name}`"));
            // An FBX file only names such an image, and its reader has warned of that.
            if !contents.is_converted {
                contents.warnings.push(format!("image {name} is left out: {}", error.cause()));
            }
            missing.insert(number);
            let white = Texture::painted(|| image::RgbaImage::from_pixel(1, 1, [255; 4].into())).encoded();
            let (media_type, bytes) = white.unwrap_or_default();
            Image { media_type: media_type.to_owned(), bytes }
        });
        total += image.bytes.len();
        contents.images.push(Arc::new(image));
    }
    for key in ["images/*/uri", "images/*/bufferView"] {
        refs::visit(json, key, &mut |_, _| false);
    }
    let mut is_lost = Vec::new();
    refs::visit(json, "textures/*", &mut |_, texture| {
        let mut lost = false;
        refs::visit_images(texture, &mut |_, image| {
            lost |= index(image).is_some_and(|image| missing.contains(&image));
            true
        });
        is_lost.push(lost);
        true
    });
    refs::visit(json, "materials/*", &mut |_, material| {
        refs::visit_textures(material, &mut |_, used| {
            index(&used["index"]).and_then(|texture| is_lost.get(texture)) != Some(&true)
        });
        true
    });
}

/// An FBX file's image as core glTF takes it: a PNG or JPEG as it is, and any other as a PNG.
fn portable(image: Image) -> Result<Image> {
    let encoded = picture::texture(image.bytes, Some(&image.media_type))?.encoded();
    let (media_type, bytes) = encoded.ok_or_else(|| damaged("it cannot be decoded"))?;
    Ok(Image { media_type: media_type.to_owned(), bytes })
}

/// Its bytes are passed on whether or not Akimbo can decode them.
fn image(document: &Document, source: &gltf::json::Image) -> Result<Image> {
    let bytes = match (&source.uri, source.buffer_view) {
        (Some(uri), _) => uri::read(uri, document.beside)?,
        (None, Some(view)) => document.view(view.value())?.0.to_vec(),
        (None, None) => Vec::new(),
    };
    let found = match image::guess_format(&bytes) {
        Ok(format) => Some(format.to_mime_type()),
        Err(_) if ktx2::is_ktx2(&bytes) => Some("image/ktx2"),
        Err(_) => source.mime_type.as_ref().map(|stated| stated.0.as_str()).filter(|_| !bytes.is_empty()),
    };
    let media_type = found.ok_or_else(|| damaged("it is no image file"))?.to_owned();
    Ok(Image { media_type, bytes })
}
