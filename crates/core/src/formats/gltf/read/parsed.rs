//! What is worked out once for a file, however many of its takes are read.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use gltf::json::{Buffer, Root};

use super::json::{self, damaged, item, size};
use super::meshopt::MeshoptView;
use super::skeleton::Rig;
use super::tree::NodeTree;
use super::{Beside, draco, early_vrm, morphs, uri};
use crate::formats::gltf::container;
use crate::formats::{fbx, file, limits};
use crate::motion::MadeOn;
use crate::{Error, Result};

pub struct Parsed<'a> {
    pub(super) text: String,
    pub(super) json: Root,
    pub(super) tree: NodeTree,
    /// By mesh and morph target.
    pub(super) given_names: Vec<Vec<Option<String>>>,
    /// By animation.
    pub(super) takes: Vec<String>,
    pub(super) buffers: Vec<Cow<'a, [u8]>>,
    /// For each compressed buffer view, where it lies, and its bytes once they have been asked for.
    packed: Vec<Option<(MeshoptView, OnceLock<Vec<u8>>)>>,
    /// Why some primitives are still compressed with Draco. The file's takes can be read all the same.
    pub(super) draco_fault: Option<Error>,
    /// Read with the first take.
    pub(super) rig: OnceLock<Result<Rig>>,
    pub(super) made_on: OnceLock<MadeOn>,
}

impl<'a> Parsed<'a> {
    pub(super) fn new(path: &Path, bytes: Cow<'a, [u8]>, beside: Beside) -> Result<Self> {
        Self::read(path, bytes, beside).map_err(|error| error.in_file(path))
    }

    fn read(path: &Path, mut bytes: Cow<'a, [u8]>, beside: Beside) -> Result<Self> {
        if fbx::is_fbx(path, &bytes) {
            bytes = fbx::to_glb(path, &bytes, beside)?.into();
        }
        let (text, binary) = split(bytes)?;
        limits::check_json(&text)?;
        let text = early_vrm::mended(text);
        let json = json::parse(&text)?;
        let packed = json.buffer_views.iter().map(MeshoptView::of).collect::<Result<Vec<_>>>()?;
        let unpacked =
            packed.iter().flatten().map(MeshoptView::unpacked_bytes).fold(0, usize::saturating_add);
        limits::at_most(unpacked, limits::UNPACKED_BYTES, "unpacked bytes")?;
        let mut parsed = Self {
            buffers: load_buffers(&json, binary, beside)?,
            packed: packed.into_iter().map(|view| Some((view?, OnceLock::new()))).collect(),
            tree: NodeTree::new(&json)?,
            given_names: json.meshes.iter().map(morphs::given_names).collect(),
            takes: take_names(&json, path),
            text,
            json,
            draco_fault: None,
            rig: OnceLock::new(),
            made_on: OnceLock::new(),
        };
        parsed.draco_fault = draco::unpack(&mut parsed).err();
        Ok(parsed)
    }

    /// Adds a buffer view of bytes that have been unpacked.
    #[cfg(feature = "draco")]
    pub(super) fn add_view(&mut self, bytes: Vec<u8>) -> gltf::json::Index<gltf::json::buffer::View> {
        let byte_length = bytes.len().into();
        self.buffers.push(bytes.into());
        self.packed.push(None);
        let buffer =
            self.json.push(Buffer { byte_length, uri: None, name: None, extensions: None, extras: None });
        self.json.push(gltf::json::buffer::View {
            buffer,
            byte_length,
            byte_offset: None,
            byte_stride: None,
            target: None,
            name: None,
            extensions: None,
            extras: None,
        })
    }

    /// A buffer view's bytes, and its stride if it gives one.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.json.buffer_views, index, "buffer view")?;
        let stored = |buffer: usize, offset: usize, length: usize| {
            let bytes =
                item(&self.buffers, buffer, "buffer")?.get(offset..).and_then(|rest| rest.get(..length));
            bytes.ok_or_else(|| damaged(format!("buffer view {index} runs past the end of its buffer")))
        };
        let plain = stored(view.buffer.value(), size(view.byte_offset), size(view.byte_length));
        let bytes = match &self.packed[index] {
            // A file may hold the plain bytes too, for readers without the extension.
            Some((packed, unpacked)) if plain.is_err() => match unpacked.get() {
                Some(bytes) => bytes,
                None => {
                    let bytes =
                        packed.unpack(stored(packed.buffer, packed.byte_offset, packed.byte_length)?)?;
                    unpacked.get_or_init(|| bytes)
                }
            },
            _ => plain?,
        };
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }
}

/// A file's JSON and its binary chunk. That is most of a long clip, so it stays in the memory that held the file.
fn split(file: Cow<[u8]>) -> Result<(String, Option<Cow<[u8]>>)> {
    let (text, binary) = container::split(&file)?;
    let text = file::text(&text)?.into_owned();
    let Some(binary) = binary else { return Ok((text, None)) };
    let start = binary.as_ptr().addr() - file.as_ptr().addr();
    let end = start + binary.len();
    let binary = match file {
        Cow::Borrowed(file) => Cow::Borrowed(&file[start..end]),
        Cow::Owned(mut file) => {
            file.truncate(end);
            file.drain(..start);
            Cow::Owned(file)
        }
    };
    Ok((text, Some(binary)))
}

fn take_names(json: &Root, path: &Path) -> Vec<String> {
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    let names = json.animations.iter().map(|animation| {
        let given = animation.name.clone().filter(|name| !name.is_empty());
        let name = given.unwrap_or_else(|| file::stem(path));
        match *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name}.{count}"),
        }
    });
    names.collect()
}

fn load_buffers<'a>(
    json: &Root,
    mut binary: Option<Cow<'a, [u8]>>,
    beside: Beside,
) -> Result<Vec<Cow<'a, [u8]>>> {
    let mut total = 0;
    let mut load = |buffer: &Buffer| {
        let mut extensions = buffer.extensions.iter().flat_map(|all| all.others.values());
        let is_fallback = extensions.any(|extension| extension["fallback"] == true);
        let bytes = match &buffer.uri {
            _ if is_fallback => {
                buffer.uri.iter().find_map(|uri| uri::read(uri, beside).ok()).unwrap_or_default().into()
            }
            Some(uri) => Cow::Owned(uri::read(uri, beside)?),
            None => binary.take().unwrap_or_default(),
        };
        total += bytes.len();
        limits::at_most(total, limits::FILE_BYTES, "bytes of buffers").map(|()| bytes)
    };
    let buffers = json.buffers.iter().enumerate();
    buffers.map(|(index, buffer)| load(buffer).map_err(|error| error.at(format!("buffer {index}")))).collect()
}
