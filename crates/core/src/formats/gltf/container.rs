//! The GLB container: a header, a chunk of JSON and a chunk of binary data.

use std::borrow::Cow;

use gltf::binary::{self, Glb};

use crate::formats::limits;
use crate::{Error, Result};

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

/// The file grows out of `binary`, which is most of a long clip's, where the crate would copy that.
/// Refuses to make one that is too large to read back.
pub(super) fn join(json: &[u8], mut binary: Vec<u8>) -> Result<Vec<u8>> {
    let json_length = json.len().next_multiple_of(4);
    binary.resize(binary.len().next_multiple_of(4), 0);
    let length = 28 + json_length + binary.len();
    limits::at_most(length, limits::FILE_BYTES, "bytes")?;
    let number = |value: usize| (value as u32).to_le_bytes();
    let header = [*b"glTF", number(2), number(length), number(json_length), *b"JSON"];
    let padding = &b"   "[..json_length - json.len()];
    let start = [header.as_flattened(), json, padding, &number(binary.len()), b"BIN\0"].concat();
    binary.reserve_exact(start.len());
    binary.splice(..0, start);
    Ok(binary)
}

pub(super) fn unwritable(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the GLB cannot be written: {cause}"), "export the character again")
}

/// A file's JSON and its binary chunk. A file that is not a GLB is all JSON.
pub(super) fn split(bytes: &[u8]) -> Result<Chunks<'_>> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    let damaged = || Error::new("this GLB is cut short or damaged", "copy or export it again");
    let number_at = |offset: usize| Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize);
    // The crate would read on past the length in the header, and overflows on one that is less than the header's.
    match Glb::from_slice(number_at(8).and_then(|length| bytes.get(..length)).unwrap_or(bytes)) {
        Ok(glb) => Ok((glb.json, glb.bin)),
        Err(gltf::Error::Binary(binary::Error::Version(version))) => {
            Err(Error::unsupported(format!("this GLB has version {version}"), "export it as glTF 2.0"))
        }
        // An extension's chunk may follow the JSON, and must be passed over.
        Err(gltf::Error::Binary(binary::Error::UnknownChunkType(_))) if bytes[16..].starts_with(b"JSON") => {
            Ok((number_at(12).and_then(|length| bytes[20..].get(..length)).ok_or_else(damaged)?.into(), None))
        }
        Err(_) => Err(damaged()),
    }
}
