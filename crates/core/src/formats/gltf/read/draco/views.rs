//! Points a primitive's accessors at what its Draco stream holds.

use std::collections::BTreeMap;

use gltf::json::mesh::{Mode, Primitive};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use serde::Deserialize;

use super::super::Parsed;
use super::super::json::{damaged, item, size};
use super::extension;
use super::stream::Stream;
use crate::Result;
use crate::formats::gltf::{Usage, describe};
use crate::formats::limits;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compression {
    buffer_view: usize,
    /// Each one's number in the stream. An attribute that is not listed is stored plainly.
    attributes: BTreeMap<String, u32>,
}

#[derive(Default)]
pub(super) struct Unpacker {
    /// Read and made so far, since a small file can name one stream any number of times.
    bytes: usize,
}

impl Unpacker {
    pub fn unpack(&mut self, file: &mut Parsed, primitive: &mut Primitive) -> Result<()> {
        let compression = Compression::deserialize(extension(primitive).unwrap_or_default())
            .map_err(|error| damaged(format!("its Draco compression is not valid: {error}")))?;
        for accessor in primitive.attributes.values() {
            let count = item(&file.json.accessors, accessor.value(), "accessor")?.count;
            limits::at_most(size(count), limits::VERTICES, "vertices")?;
        }
        let (packed, _) = file.view(compression.buffer_view)?;
        // The decoder's copy and ours are held together.
        let stream = Stream::decode(packed, (limits::UNPACKED_BYTES - self.bytes) / 2)?;
        self.charge(packed.len() + stream.bytes())?;
        for (semantic, index) in &mut primitive.attributes {
            let Valid(semantic) = semantic else { continue };
            let name = semantic.to_string();
            let Some(&id) = compression.attributes.get(&name) else { continue };
            // Encoders split and merge vertices, and not all of them mend the count.
            let accessor =
                Accessor { count: stream.vertices().into(), ..file.json.accessors[index.value()].clone() };
            let rows = stream.rows(id, &accessor).map_err(|error| error.at(name))?;
            *index = self.store(file, Some(*index), accessor, rows)?;
        }
        let indices = stream.indices();
        let (accessor, rows) =
            (describe(indices.as_chunks::<1>().0, Usage::Indices), bytemuck::cast_slice(&indices));
        primitive.indices = Some(self.store(file, primitive.indices, accessor, rows.to_vec())?);
        // A strip comes out as a list too.
        primitive.mode = Valid(Mode::Triangles);
        Ok(())
    }

    /// Puts `accessor` in the file's `own` place for it, unless that has data: some exporters give one accessor to several
    /// primitives of the same size.
    fn store(
        &mut self,
        file: &mut Parsed,
        own: Option<Index<Accessor>>,
        accessor: Accessor,
        rows: Vec<u8>,
    ) -> Result<Index<Accessor>> {
        self.charge(rows.len())?;
        let accessor = Accessor { buffer_view: Some(file.add_view(rows)), byte_offset: None, ..accessor };
        let is_free =
            |own: &Index<Accessor>| file.json.get(*own).is_some_and(|own| own.buffer_view.is_none());
        let index = own.filter(is_free).unwrap_or_else(|| file.json.push(accessor.clone()));
        file.json.accessors[index.value()] = accessor;
        Ok(index)
    }

    fn charge(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        limits::at_most(self.bytes, limits::UNPACKED_BYTES, "unpacked bytes")
    }
}
