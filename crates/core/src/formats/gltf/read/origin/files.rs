//! All that a document was read from, so that it can be read again whatever becomes of the disk.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::formats::gltf::container;
use crate::formats::gltf::read::json::damaged;
use crate::formats::gltf::read::{Document, uri};
use crate::formats::limits;

pub(super) struct Files {
    path: PathBuf,
    /// An FBX file as it was converted.
    glb: Vec<u8>,
    beside: BTreeMap<PathBuf, Result<Vec<u8>>>,
}

impl Files {
    pub fn of(document: &Document) -> Result<Self> {
        let (json, beside, total) = (&document.json, RefCell::new(BTreeMap::new()), Cell::new(0));
        let read = |name: &Path| {
            limits::at_most(total.get(), limits::FILE_BYTES, "bytes of buffers and images")?;
            (document.beside)(name).inspect(|bytes| total.set(total.get() + bytes.len()))
        };
        let record = |name: &Path| {
            beside.borrow_mut().entry(name.to_owned()).or_insert_with(|| read(name));
            Ok(Vec::new())
        };
        let buffers = json.buffers.iter().map(|buffer| &buffer.uri);
        let uris = buffers.chain(json.images.iter().map(|image| &image.uri)).flatten();
        uris.filter(|uri| !uri.starts_with("data:")).for_each(|uri| drop(uri::read(uri, &record)));
        let mut buffers = json.buffers.iter().zip(&document.buffers);
        let binary = buffers.find(|(buffer, bytes)| buffer.uri.is_none() && !bytes.is_empty());
        let glb = container::join(
            document.text.as_bytes(),
            binary.map_or(Vec::new(), |(_, bytes)| bytes.to_vec()),
        )?;
        Ok(Self { path: document.path.to_owned(), glb, beside: beside.into_inner() })
    }

    pub fn open<T>(self, read: impl FnOnce(&Document) -> Result<T>) -> Result<T> {
        let beside =
            |name: &Path| self.beside.get(name).cloned().unwrap_or_else(|| Err(damaged("it has no data")));
        let document = Document::parse(&self.path, &self.glb, &beside)?;
        document.read(|| read(&document))
    }
}
