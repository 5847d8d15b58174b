//! Reads clips, characters and garments' meshes from a glTF file.

mod accessor;
mod armatures;
mod bind;
mod clip;
mod constraints;
mod draco;
mod early_vrm;
mod floor;
mod json;
mod material;
mod mesh;
mod meshopt;
mod morphs;
mod origin;
mod parsed;
mod reference;
mod roles;

mod skeleton;
mod springs;
mod tree;
mod upright;
mod uri;
mod vertices;
mod vrm;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

use self::json::parse_extras;
pub(crate) use self::mesh::Meshes;
use self::parsed::Parsed;
use self::skeleton::Rig;
use crate::body::{CharacterData, ClipMesh};
use crate::formats::file;
use crate::motion::{Clip, MadeOn};
use crate::rig::{Role, Skeleton};
use crate::{Markup, Result};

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
    /// Nodes that are joints, whether or not a skin or a take names them.
    pub joints: Vec<usize>,
}

/// A parsed `.gltf`, `.glb`, `.vrm` or `.vrma` file, or an `.fbx` file as glTF.
pub struct Document<'a> {
    path: &'a Path,
    parsed: Arc<Parsed<'a>>,
    beside: Beside<'a>,
    hints: Hints,
    /// How many numbers have been made for the clip, character or meshes being read.
    numbers: Cell<usize>,
}

impl<'a> Deref for Document<'a> {
    type Target = Parsed<'a>;

    fn deref(&self) -> &Parsed<'a> {
        &self.parsed
    }
}

/// A file that is parsed once, for any number of threads to read its takes.
pub(crate) struct SharedDocument {
    parsed: Arc<Parsed<'static>>,
    hints: Hints,
}

impl SharedDocument {
    pub fn parse(path: &Path, bytes: Vec<u8>, beside: Beside, hints: Hints) -> Result<Self> {
        Ok(Self { parsed: Arc::new(Parsed::new(path, bytes.into(), beside)?), hints })
    }

    /// Given what it was parsed with.
    pub fn open<'a>(&self, path: &'a Path, beside: Beside<'a>) -> Document<'a> {
        let (parsed, hints) = (Arc::clone(&self.parsed), self.hints.clone());
        Document { path, parsed, beside, hints, numbers: Cell::new(0) }
    }
}

impl<'a> Document<'a> {
    /// `path` only names the file, in errors. For a file on disk, `beside` is `files_beside`.
    pub fn parse(path: &'a Path, bytes: &'a [u8], beside: Beside<'a>) -> Result<Self> {
        let parsed = Arc::new(Parsed::new(path, bytes.into(), beside)?);
        Ok(Self { path, parsed, beside, hints: Hints::default(), numbers: Cell::new(0) })
    }

    pub fn with_hints(self, hints: Hints) -> Self {
        Self { hints, ..self }
    }

    /// Whether `bake` wrote it.
    pub fn is_baked(&self) -> bool {
        self.json.asset.generator.as_ref().is_some_and(|name| name.starts_with(super::GENERATOR))
    }

    /// The animations' names, made distinct.
    pub fn takes(&self) -> &[String] {
        &self.parsed.takes
    }

    /// One take, on a skeleton equal to that of the file's [`character`](Self::character).
    pub fn clip(&self, take: Option<&str>) -> Result<Clip> {
        let clip = self.read(|| clip::read(self, take))?;
        Ok(Clip {
            made_on: self.made_on.get_or_init(|| self.mesh().map_or(MadeOn::Skeleton, MadeOn::Mesh)).clone(),
            ..clip
        })
    }

    /// Every take is on this.
    fn rig(&self) -> Result<&Rig> {
        self.rig.get_or_init(|| Rig::read(self)).as_ref().map_err(Clone::clone)
    }

    /// A mesh that cannot be read leaves the motion as good as a bare skeleton's.
    fn mesh(&self) -> Option<Arc<ClipMesh>> {
        self.json.meshes.first()?;
        let read = || {
            let (rig, _) = Rig::read(self)?.settled();
            let Meshes { meshes, points, .. } = rig.own(mesh::read_shapes(self, &rig.placements(self))?)?;
            Ok(ClipMesh::new(file::stem(self.path), self.credit(), Arc::new(rig.skeleton), meshes, points))
        };
        self.read(read).ok().map(Arc::new)
    }

    fn credit(&self) -> Option<String> {
        self.json.asset.copyright.clone().or_else(|| vrm::credit(&self.json))
    }

    /// The markup that each take carries in its `extras`, by the take's name.
    pub fn markup(&self) -> Result<BTreeMap<String, Markup>> {
        let carried = |(index, name): (usize, &String)| {
            Some(self.carried_markup(index).transpose()?.map(|markup| (name.clone(), markup)))
        };
        self.takes.iter().enumerate().filter_map(carried).collect()
    }

    /// That of the take with this number.
    pub(crate) fn carried_markup(&self, take: usize) -> Result<Option<Markup>> {
        let extras = parse_extras(&self.json.animations[take].extras);
        super::extras::read_markup(&extras, &self.takes[take]).map_err(|error| error.in_file(self.path))
    }

    /// The character, with no sliders or wardrobe. Each of its meshes has points of its own.
    pub fn character(&self) -> Result<CharacterData> {
        self.on_rig(Rig::read)
    }

    /// The same for a thing that is nobody, whatever its shape. It keeps the file's own origin, axes and size.
    pub(crate) fn object(&self) -> Result<CharacterData> {
        self.on_rig(Rig::plain)
    }

    fn on_rig(&self, rig: fn(&Document) -> Result<Rig>) -> Result<CharacterData> {
        self.read(|| {
            let (rig, rehung) = rig(self)?.settled();
            let meshes = rig.own(mesh::read(self, &rig.placements(self))?)?;
            let origin = origin::read(self, &rig, &meshes)?;
            let Meshes { meshes, points, mut warnings, .. } = meshes;
            warnings.extend(rehung);
            let meshes = meshes.into_iter().map(Arc::new).collect();
            let vrm = springs::Reader::new(self, &rig);
            Ok(CharacterData {
                chains: vrm.chains()?,
                gaze: vrm.gaze().unwrap_or_default(),
                credit: self.credit(),
                expressions: vrm::expressions(self),
                lift: rig.lift,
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
}
