//! The front door for clips: which reader a file needs, and the markup that lies beside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{body, builtin, bvh, fbx, file, gltf, markup, sidecar};
use crate::body::Character;
use crate::contact::{Anchor, Markup};
use crate::motion::{Clip, MadeOn};
use crate::{Access, Error, Result};

/// A file of one or more takes, on disk or built in.
pub struct ClipFile {
    path: PathBuf,
    bytes: Vec<u8>,
    is_built_in: bool,
    /// From the character file beside it.
    hints: gltf::Hints,
    access: Access,
}

impl ClipFile {
    /// What a user means by `CLIP`: a file if there is one, or else a built-in clip.
    pub fn find(clip: &Path, access: &Access) -> Result<Self> {
        match clip.to_str() {
            Some(name) if !body::is_path(name) && !clip.is_file() => {
                // A folder that happens to share a built-in clip's name does not hide it.
                Self::built_in(name)
                    .or_else(|error| if clip.exists() { Self::open(clip, access) } else { Err(error) })
            }
            _ => Self::open(clip, access),
        }
    }

    pub fn open(path: &Path, access: &Access) -> Result<Self> {
        let mut bytes = file::read(path)?;
        if fbx::is_fbx(path, &bytes) {
            // Once, rather than for each take.
            bytes = fbx::to_glb(path, &bytes, &access.files_beside(path))?;
        }
        let (hints, access) = (sidecar::hints(path, access)?, access.clone());
        let file = Self { path: path.to_owned(), bytes, is_built_in: false, hints, access };
        let is_bvh = |text: &str| {
            text.trim_start().get(..9).is_some_and(|word| word.eq_ignore_ascii_case("HIERARCHY"))
        };
        if file.is_gltf()
            || file::extension(path) == "bvh"
            || file::text(&file.bytes).is_ok_and(|text| is_bvh(&text))
        {
            return Ok(file);
        }
        Err(Error::unsupported("this is not a clip", "name a BVH, glTF, GLB, VRMA or FBX file").in_file(path))
    }

    pub fn built_in(name: &str) -> Result<Self> {
        let path = builtin::find("clips", "clip", name)?;
        let (hints, access) = Default::default();
        Ok(Self { bytes: builtin::read(&path)?, path, is_built_in: true, hints, access })
    }

    /// How messages name it: its path, or a built-in clip's name.
    pub fn label(&self) -> String {
        if self.is_built_in { file::stem(&self.path) } else { self.path.display().to_string() }
    }

    pub fn is_built_in(&self) -> bool {
        self.is_built_in
    }

    pub fn is_gltf(&self) -> bool {
        gltf::is_gltf(&self.path, &self.bytes)
    }

    /// Whether Akimbo's `bake` wrote it, and no other program has saved it since.
    pub fn is_baked(&self) -> bool {
        self.is_gltf() && self.with_gltf(|document| Ok(document.is_baked())).unwrap_or(false)
    }

    pub fn takes(&self) -> Result<Vec<String>> {
        if self.is_gltf() {
            self.with_gltf(|document| Ok(document.takes()))
        } else {
            Ok(vec![file::stem(&self.path)])
        }
    }

    /// Without a name, the first take.
    pub fn clip(&self, take: Option<&str>) -> Result<Clip> {
        if self.is_gltf() {
            return self.with_gltf(|document| self.take_of(document, take));
        }
        let name = file::stem(&self.path);
        let clip =
            match take.filter(|take| !take.eq_ignore_ascii_case(&name)) {
                Some(other) => Err(Error::unknown("take", other, [])
                    .with_remedy("leave it out, as a BVH file holds one take")),
                None => file::text(&self.bytes).and_then(|text| bvh::read(&text, &name, &self.hints.roles)),
            };
        clip.map_err(|error| error.in_file(&self.path))
    }

    /// Every take, for the price of parsing the file once.
    pub fn clips(&self) -> Result<Vec<Clip>> {
        if !self.is_gltf() {
            return Ok(vec![self.clip(None)?]);
        }
        self.with_gltf(|document| {
            document.takes().iter().map(|take| self.take_of(document, Some(take))).collect()
        })
    }

    fn take_of(&self, document: &gltf::Document, take: Option<&str>) -> Result<Clip> {
        let clip = document.clip(take)?;
        Ok(if self.is_built_in { Clip { made_on: MadeOn::Cast, ..clip } } else { clip })
    }

    /// Where its markup is kept, whether or not there is any.
    pub fn markup_path(&self) -> PathBuf {
        markup::beside(&self.path)
    }

    /// The markup beside the file for one of its takes, or else in the take's `extras`, stale or not.
    pub fn markup(&self, clip: &Clip) -> Result<Option<Markup>> {
        let mut takes = self.all_markup()?;
        // Counting the takes parses the file again, so that waits until it matters.
        let is_lone = takes.len() == 1 && !takes.contains_key(clip.name()) && self.takes()?.len() == 1;
        let name = markup::entry_name(&takes, clip.name(), is_lone).to_owned();
        takes.remove(&name).map_or_else(|| self.carried_markup(clip.name()), |markup| Ok(Some(markup)))
    }

    /// The markup in a take's `extras`.
    pub fn carried_markup(&self, take: &str) -> Result<Option<Markup>> {
        if !gltf::may_carry_markup(&self.bytes) {
            return Ok(None);
        }
        Ok(self.with_gltf(|document| document.markup())?.remove(take))
    }

    /// The entries of the markup beside the file that are for none of its takes, as after a slip of the pen.
    pub fn stray_takes(&self) -> Result<Vec<String>> {
        let entries = self.all_markup()?;
        let takes = if entries.is_empty() { Vec::new() } else { self.takes()? };
        Ok(entries.into_keys().filter(|name| !takes.contains(name)).collect())
    }

    /// Refuses markup that names a slot which a humanoid lacks, at the line that first does.
    pub fn check_slots(&self, markup: &Markup, character: &Character) -> Result<()> {
        for span in markup.hands.iter().flatten().filter(|_| character.humanoid().is_some()) {
            if let Anchor::Slot(name) = &span.anchor
                && let Err(error) = character.slot(name)
            {
                let Some(bytes) = self.markup_bytes()? else { return Err(error.in_file(&self.path)) };
                let quotes = |line: &str| line.split(['"', '\'']).any(|quoted| quoted == name);
                let line = file::text(&bytes)?.lines().position(quotes).unwrap_or(0) + 1;
                return Err(error.at_line(line).in_file(self.markup_path()));
            }
        }
        Ok(())
    }

    fn all_markup(&self) -> Result<BTreeMap<String, Markup>> {
        self.markup_bytes()?.map_or(Ok(BTreeMap::new()), |bytes| parse_markup(&bytes, &self.markup_path()))
    }

    fn markup_bytes(&self) -> Result<Option<Vec<u8>>> {
        let path = self.markup_path();
        if self.is_built_in { Ok(builtin::read(&path).ok()) } else { file::read_if_present(&path) }
    }

    fn with_gltf<T>(&self, read: impl FnOnce(&gltf::Document) -> Result<T>) -> Result<T> {
        let beside = self.access.files_beside(&self.path);
        read(&gltf::Document::parse(&self.path, &self.bytes, &beside)?.with_hints(self.hints.clone()))
    }
}

/// Each take's markup in the file at `path`.
pub fn parse_markup(bytes: &[u8], path: &Path) -> Result<BTreeMap<String, Markup>> {
    file::text(bytes).and_then(|text| markup::parse(&text)).map_err(|error| error.in_file(path))
}

impl Clip {
    /// Reads one take of a BVH, glTF, GLB, VRMA or FBX file; without a name, the first.
    pub fn load(path: impl AsRef<Path>, take: Option<&str>) -> Result<Self> {
        ClipFile::open(path.as_ref(), &Access::default())?.clip(take)
    }
}

impl Markup {
    /// Reads a markup file's entry for one take, which [`Clip::name`] names, or the markup in a GLB's `extras`.
    pub fn load(path: impl AsRef<Path>, take: &str) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(&path.to_string_lossy(), &file::read(path)?, take)
    }
}
