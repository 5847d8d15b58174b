//! The GLB container: a header, a chunk of JSON and a chunk of binary data.

use crate::formats::limits;
use crate::{Error, Result};

const MAGIC: &[u8; 4] = b"glTF";
const VERSION: u32 = 2;
const JSON_CHUNK: &[u8; 4] = b"JSON";
const BINARY_CHUNK: &[u8; 4] = b"BIN\0";
const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// Refuses to make a file that is too large to read back.
pub(super) fn join(json: &[u8], binary: &[u8]) -> Result<Vec<u8>> {
    let chunks = [(JSON_CHUNK, json, b' '), (BINARY_CHUNK, binary, 0)];
    let sizes = chunks.iter().map(|(_, data, _)| CHUNK_HEADER_BYTES + data.len().next_multiple_of(4));
    let length = HEADER_BYTES + sizes.sum::<usize>();
    limits::at_most(length, limits::FILE_BYTES, "bytes")?;
    let mut glb = Vec::with_capacity(length);
    glb.extend([*MAGIC, VERSION.to_le_bytes(), (length as u32).to_le_bytes()].as_flattened());
    for (kind, data, padding) in chunks {
        glb.extend([(data.len().next_multiple_of(4) as u32).to_le_bytes(), *kind].as_flattened());
        glb.extend(data);
        glb.resize(glb.len().next_multiple_of(4), padding);
    }
    Ok(glb)
}

/// A file's JSON and its binary chunk. A file that is not a GLB is all JSON.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(MAGIC) {
        return Ok((bytes, None));
    }
    let version = number_at(bytes, 4)?;
    if version != VERSION as usize {
        return Err(Error::new(format!("this GLB has version {version}"), "export it as glTF 2.0"));
    }
    let mut rest = bytes.get(HEADER_BYTES..number_at(bytes, 8)?).ok_or_else(cut_short)?;
    let (mut json, mut binary) = (None, None);
    while !rest.is_empty() {
        let (header, tail) = rest.split_at_checked(CHUNK_HEADER_BYTES).ok_or_else(cut_short)?;
        let (data, tail) = tail.split_at_checked(number_at(header, 0)?).ok_or_else(cut_short)?;
        if header.ends_with(JSON_CHUNK) {
            json.get_or_insert(data);
        } else if header.ends_with(BINARY_CHUNK) {
            binary.get_or_insert(data);
        }
        rest = tail;
    }
    Ok((json.ok_or_else(cut_short)?, binary))
}

fn number_at(bytes: &[u8], offset: usize) -> Result<usize> {
    let word = bytes.get(offset..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)?;
    Ok(u32::from_le_bytes(*word) as usize)
}

fn cut_short() -> Error {
    Error::new("this GLB is cut short or damaged", "copy or export it again")
}
