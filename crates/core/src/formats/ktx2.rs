//! KTX2 textures in the two forms of Basis Universal that glTF allows: ETC1S and UASTC.
//!
//! The decoder believes the sizes in a file's header, so that is checked here first.

use image::RgbaImage;

use super::limits;
use crate::body::Texture;
use crate::{Error, Result};

const SIGNATURE: &[u8] = b"\xABKTX 20\xBB\r\n\x1A\n";
/// Colour models.
const ETC1S: u8 = 163;
const UASTC: u8 = 166;
/// Supercompression schemes.
const NONE: u32 = 0;
const BASIS_LZ: u32 = 1;
const ZSTANDARD: u32 = 2;
/// Of 4 by 4 pixels of UASTC.
const BLOCK_BYTES: usize = 16;

pub(super) fn is_ktx2(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

/// It keeps the file, whether or not that can be decoded.
pub(super) fn texture(bytes: Vec<u8>) -> Texture {
    Texture::with_decoder(bytes, decode)
}

/// The width and height of a file whose header is sound and within the limits.
pub(super) fn check(bytes: &[u8]) -> Result<[usize; 2]> {
    let header = Header::read(bytes).ok_or_else(damaged)?;
    let [width, height] = header.size;
    limits::at_most(width.max(height), limits::TEXTURE_SIDE, "pixels along a side")?;
    let blocks = width.div_ceil(4) * height.div_ceil(4) * BLOCK_BYTES;
    let is_whole = match (header.model, header.scheme) {
        (ETC1S, BASIS_LZ) if header.is_flat => true,
        (UASTC, NONE) if header.is_flat => header.stored_bytes == blocks,
        (UASTC, ZSTANDARD) if header.is_flat => header.unpacked_bytes == blocks,
        _ => {
            let cause = "it is a KTX2 file, but not one flat image in ETC1S or UASTC";
            return Err(Error::unsupported(cause, "encode it as one"));
        }
    };
    if is_whole { Ok(header.size) } else { Err(damaged()) }
}

pub(super) fn damaged() -> Error {
    Error::new("it is a damaged KTX2 file", "encode it again")
}

#[cfg(feature = "ktx2")]
fn decode(bytes: &[u8]) -> Option<RgbaImage> {
    use basisu::{DecodeFlags, TargetFormat, Transcoder};
    const KEY_VALUE_LENGTH: usize = 60;
    let [width, height] = check(bytes).ok()?;
    // The decoder runs off the end of key-value data that is not padded. Nothing there bears on the pixels.
    let mut bytes = bytes.to_vec();
    bytes[KEY_VALUE_LENGTH..][..4].fill(0);
    let transcode = || Transcoder::new(&bytes)?.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE);
    // It also indexes by an ETC1S file's Huffman tables, which cannot be checked short of decoding them.
    let pixels = std::panic::catch_unwind(transcode).ok()?.ok()?;
    RgbaImage::from_raw(width as u32, height as u32, pixels)
}

#[cfg(not(feature = "ktx2"))]
fn decode(_: &[u8]) -> Option<RgbaImage> {
    None
}

struct Header {
    size: [usize; 2],
    /// Whether it is no volume, array or cube map.
    is_flat: bool,
    model: u8,
    scheme: u32,
    /// Of the largest mip level.
    stored_bytes: usize,
    unpacked_bytes: usize,
}

impl Header {
    /// `None` if the image is empty, or a part of it lies outside the file.
    fn read(bytes: &[u8]) -> Option<Self> {
        let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let long = |at: usize| usize::try_from(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?)).ok();
        let part = |offset: usize, length: usize| bytes.get(offset..)?.get(..length);
        let [width, height, depth, layers, faces, _levels, scheme, format_at, format_length] =
            std::array::from_fn(|field| word(20 + 4 * field));
        let (_codebooks, level) = (part(long(64)?, long(72)?)?, part(long(80)?, long(88)?)?);
        Some(Self {
            size: [width.filter(|&side| side > 0)? as usize, height.filter(|&side| side > 0)? as usize],
            is_flat: depth? == 0 && layers? <= 1 && faces? == 1,
            model: *part(format_at? as usize, format_length? as usize)?.get(12)?,
            scheme: scheme?,
            stored_bytes: level.len(),
            unpacked_bytes: long(96)?,
        })
    }
}
