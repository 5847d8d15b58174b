//! Reads clips, characters and garments' meshes from a glTF file.

mod accessor;
mod bind;
mod clip;
mod material;
mod mesh;
mod roles;
mod schema;
mod skeleton;
mod tree;
mod upright;
mod uri;
mod vertices;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use self::accessor::Accessors;
pub(crate) use self::mesh::Meshes;
use self::schema::{Root, damaged, item};
use self::skeleton::Rig;
use self::tree::Tree;
pub(crate) use self::uri::files_beside;
use super::container;
use crate::body::CharacterData;
use crate::formats::{file, limits};
use crate::motion::Clip;
use crate::rig::Skeleton;
use crate::{Error, Result};

/// Reads a file that a glTF file names, given its path from that file's folder. The path never leaves it.
pub(crate) type Beside<'a> = &'a dyn Fn(&Path) -> Result<Vec<u8>>;

/// A parsed `.gltf`, `.glb` or `.vrm` file.
pub(crate) struct Document<'a> {
    path: &'a Path,
    json: Root,
    tree: Tree,
    buffers: Vec<Cow<'a, [u8]>>,
    beside: Beside<'a>,
}

impl<'a> Document<'a> {
    /// `path` only names the file, in errors. For a file on disk, `beside` is [`files_beside`].
    pub fn parse(path: &'a Path, bytes: &'a [u8], beside: Beside<'a>) -> Result<Self> {
        let parse = || {
            let (text, binary) = container::split(bytes)?;
            let json = parse_json(&file::text(text))?;
            let buffers = load_buffers(&json, binary, beside)?;
            Ok(Self { path, tree: Tree::new(&json)?, json, buffers, beside })
        };
        parse().map_err(|error: Error| error.in_file(path))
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
        self.read(|accessors| clip::read(self, accessors, take))
    }

    /// The character, with no sliders or wardrobe. Each of its meshes has points of its own.
    pub fn character(&self) -> Result<CharacterData> {
        self.read(|accessors| {
            let rig = Rig::read(self, accessors)?;
            let Meshes { meshes, points, warnings } = mesh::read(self, accessors, &rig.placements(self))?;
            Ok(CharacterData {
                name: file::stem(self.path),
                joint_points: vec![Vec::new(); rig.skeleton.len()],
                skeleton: Arc::new(rig.skeleton),
                points,
                meshes: meshes.into_iter().map(Arc::new).collect(),
                levels: Vec::new(),
                alternatives: Vec::new(),
                gains: Vec::new(),
                always_worn: Vec::new(),
                sliders: Vec::new(),
                targets: Vec::new(),
                presets: BTreeMap::new(),
                random: None,
                wardrobe: Vec::new(),
                garments: Box::new(|name, _| Err(Error::unknown("garment", name, []))),
                credit: self.json.asset.copyright.clone(),
                origin: Default::default(),
                warnings,
            })
        })
    }

    /// The meshes alone, bound to another file's skeleton by the names of its joints.
    pub fn meshes(&self, skeleton: &Skeleton) -> Result<Meshes> {
        self.read(|accessors| mesh::read(self, accessors, &skeleton::placements_by_name(self, skeleton)?))
    }

    fn read<T>(&self, read: impl FnOnce(&Accessors) -> Result<T>) -> Result<T> {
        read(&Accessors::new(self)).map_err(|error| error.in_file(self.path))
    }

    /// A buffer view's bytes, and its stride if it gives one.
    fn view(&self, index: usize) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.json.buffer_views, index, "buffer view")?;
        let buffer = item(&self.buffers, view.buffer, "buffer")?;
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        match (bytes, view.extensions.keys().find(|name| name.ends_with("_meshopt_compression"))) {
            (Some(bytes), _) => Ok((bytes, view.byte_stride)),
            (None, Some(extension)) => Err(Error::new(
                format!("the data is compressed with meshopt ({extension}), which Akimbo does not read"),
                "export it without compression, or unpack it with `gltf-transform copy in.glb out.glb`",
            )),
            (None, None) => Err(damaged(format!("buffer view {index} runs past the end of its buffer"))),
        }
    }
}

fn parse_json(text: &str) -> Result<Root> {
    let not_gltf = |cause| Error::new(cause, "export it again as glTF 2.0");
    let json: Root =
        serde_json::from_str(text).map_err(|error| not_gltf(format!("this is not valid glTF: {error}")))?;
    match json.asset.version.as_str() {
        "" => Err(not_gltf("this JSON is not glTF: it has no `asset.version`".to_owned())),
        version if !version.starts_with("2.") => Err(not_gltf(format!("this is glTF {version}"))),
        _ => Ok(json),
    }
}

fn load_buffers<'a>(json: &Root, mut binary: Option<&'a [u8]>, beside: Beside) -> Result<Vec<Cow<'a, [u8]>>> {
    let mut total = 0;
    let mut load = |buffer: &schema::Buffer| {
        let bytes = match &buffer.uri {
            Some(uri) => Cow::Owned(uri::read(uri, beside)?),
            None => Cow::Borrowed(binary.take().unwrap_or_default()),
        };
        total += bytes.len();
        limits::at_most(total, limits::FILE_BYTES, "bytes of buffers").map(|()| bytes)
    };
    let buffers = json.buffers.iter().enumerate();
    buffers.map(|(index, buffer)| load(buffer).map_err(|error| error.at(format!("buffer {index}")))).collect()
}
