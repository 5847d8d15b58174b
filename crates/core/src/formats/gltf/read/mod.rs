//! Reads clips, characters and garments' meshes from a glTF file.

mod accessor;
mod armatures;
mod bind;
mod clip;
mod constraints;
mod floor;
mod json;
mod material;
mod mesh;
mod meshopt;
mod morphs;
mod origin;
mod reference;
mod roles;

mod skeleton;
mod tree;
mod upright;
mod uri;
mod vertices;
mod vrm;

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use gltf::json::{Animation, Buffer, Root};

use self::json::{damaged, item, parse_extras, size};
pub(crate) use self::mesh::Meshes;
use self::meshopt::MeshoptView;
use self::skeleton::Rig;
use self::tree::NodeTree;
use super::container;
use crate::Result;
use crate::body::{CharacterData, ClipMesh};
use crate::formats::{fbx, file, limits};
use crate::motion::{Clip, MadeOn};
use crate::rig::{Role, Skeleton};

/// Reads a file that a glTF file names, given its path from that file's folder.
/// It is for this function to refuse a path that leads out of reach, as `files_beside` does.
pub type Beside<'a> = &'a dyn Fn(&Path) -> Result<Vec<u8>>;

/// What a user says of a model, in place of what would be guessed.
#[derive(Debug, Clone, Default)]
pub struct Hints {
    pub roles: Vec<(Role, Option<String>)>,
    /// The name of one of its several people, or of a joint that only that one has.
    pub person: Option<String>,
    /// Metres.
    pub height: Option<f32>,
    /// Along the file's own axes.
    pub up: Option<Vec3>,
    pub forward: Option<Vec3>,
}

/// A parsed `.gltf`, `.glb`, `.vrm` or `.vrma` file, or an `.fbx` file as glTF.
pub struct Document<'a> {
    path: &'a Path,
    text: String,
    json: Root,
    tree: NodeTree,
    /// By mesh and morph target.
    given_names: Vec<Vec<Option<String>>>,
    buffers: Vec<Cow<'a, [u8]>>,
    /// For each compressed buffer view, where it lies, and its bytes once they have been asked for.
    packed: Vec<Option<(MeshoptView, OnceCell<Vec<u8>>)>>,
    beside: Beside<'a>,
    hints: Hints,
    /// How many numbers have been made for the clip, character or meshes being read.
    numbers: Cell<usize>,
    made_on: OnceCell<MadeOn>,
}

impl<'a> Document<'a> {
    /// `path` only names the file, in errors. For a file on disk, `beside` is `files_beside`.
    pub fn parse(path: &'a Path, bytes: &'a [u8], beside: Beside<'a>) -> Result<Self> {
        let parse = || {
            if fbx::is_fbx(path, bytes) {
                let glb = fbx::to_glb(path, bytes, beside)?;
                let (text, binary) = container::split(&glb)?;
                return Self::new(path, &text, binary.map(|binary| binary.into_owned().into()), beside);
            }
            let (text, binary) = container::split(bytes)?;
            Self::new(path, &text, binary, beside)
        };
        parse().map_err(|error| error.in_file(path))
    }

    fn new(path: &'a Path, text: &[u8], binary: Option<Cow<'a, [u8]>>, beside: Beside<'a>) -> Result<Self> {
        let text = file::text(text)?.into_owned();
        let json = json::parse(&text)?;
        let packed = json.buffer_views.iter().map(MeshoptView::of).collect::<Result<Vec<_>>>()?;
        let unpacked =
            packed.iter().flatten().map(MeshoptView::unpacked_bytes).fold(0, usize::saturating_add);
        limits::at_most(unpacked, limits::UNPACKED_BYTES, "unpacked bytes")?;
        let packed = packed.into_iter().map(|view| Some((view?, OnceCell::new()))).collect();
        let buffers = load_buffers(&json, binary, beside)?;
        Ok(Self {
            path,
            tree: NodeTree::new(&json)?,
            given_names: json.meshes.iter().map(morphs::given_names).collect(),
            text,
            json,
            buffers,
            packed,
            beside,
            hints: Hints::default(),
            numbers: Cell::new(0),
            made_on: OnceCell::new(),
        })
    }

    pub fn with_hints(self, hints: Hints) -> Self {
        Self { hints, ..self }
    }

    /// Whether `bake` wrote it.
    pub fn is_baked(&self) -> bool {
        self.json.asset.generator.as_ref().is_some_and(|name| name.starts_with(super::GENERATOR))
    }

    /// The animations' names, made distinct.
    pub fn takes(&self) -> Vec<String> {
        let mut uses: BTreeMap<String, usize> = BTreeMap::new();
        let names = self.json.animations.iter().map(|animation| {
            let given = animation.name.clone().filter(|name| !name.is_empty());
            let name = given.unwrap_or_else(|| file::stem(self.path));
            match *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
                1 => name,
                count => format!("{name}.{count}"),
            }
        });
        names.collect()
    }

    /// One take, on a skeleton equal to that of the file's [`character`](Self::character).
    pub fn clip(&self, take: Option<&str>) -> Result<Clip> {
        let clip = self.read(|| clip::read(self, take))?;
        Ok(Clip {
            made_on: self.made_on.get_or_init(|| self.mesh().map_or(MadeOn::Skeleton, MadeOn::Mesh)).clone(),
            ..clip
        })
    }

    /// A mesh that cannot be read leaves the motion as good as a bare skeleton's.
    fn mesh(&self) -> Option<Arc<ClipMesh>> {
        self.json.meshes.first()?;
        let read = || {
            let (rig, _) = Rig::read(self)?.settled();
            let Meshes { meshes, points, .. } = rig.meshes(self)?;
            Ok(ClipMesh::new(file::stem(self.path), self.credit(), Arc::new(rig.skeleton), meshes, points))
        };
        self.read(read).ok().map(Arc::new)
    }

    fn credit(&self) -> Option<String> {
        self.json.asset.copyright.clone().or_else(|| vrm::credit(&self.json))
    }

    /// The markup that each take carries in its `extras`, by the take's name.
    pub fn markup(&self) -> Result<BTreeMap<String, crate::Markup>> {
        let carried = |(name, animation): (String, &Animation)| {
            let markup = super::extras::read_markup(&parse_extras(&animation.extras), &name).transpose()?;
            Some(markup.map(|markup| (name, markup)).map_err(|error| error.in_file(self.path)))
        };
        self.takes().into_iter().zip(&self.json.animations).filter_map(carried).collect()
    }

    /// The character, with no sliders or wardrobe. Each of its meshes has points of its own.
    pub fn character(&self) -> Result<CharacterData> {
        self.read(|| {
            let (rig, rehung) = Rig::read(self)?.settled();
            let meshes = rig.meshes(self)?;
            let origin = origin::read(self, &rig, &meshes)?;
            let Meshes { meshes, points, mut warnings, .. } = meshes;
            warnings.extend(rehung);
            let meshes = meshes.into_iter().map(Arc::new).collect();
            Ok(CharacterData {
                credit: self.credit(),
                expressions: vrm::expressions(self),
                constraints: rig.constraints(self),
                origin,
                warnings,
                ..CharacterData::plain(file::stem(self.path), Arc::new(rig.skeleton), points, meshes)
            })
        })
    }

    /// The meshes alone, bound to another file's skeleton by the names of its joints.
    pub fn meshes(&self, skeleton: &Skeleton) -> Result<Meshes> {
        self.read(|| mesh::read(self, &skeleton::placements_by_name(self, skeleton)?))
    }

    fn read<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        self.numbers.set(0);
        read().map_err(|error| error.in_file(self.path))
    }

    /// A buffer view's bytes, and its stride if it gives one.
    fn view(&self, index: usize) -> Result<(&[u8], Option<usize>)> {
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
