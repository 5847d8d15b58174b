//! The GLB container: a header, a chunk of JSON and a chunk of binary data.

use crate::Result;
use crate::formats::limits;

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
