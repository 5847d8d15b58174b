//! The front door for clips: which reader a file needs, and the markup that lies beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{body, builtin, bvh, file, gltf, markup, sidecar};
use crate::body::Character;
use crate::contact::Markup;
use crate::motion::{Clip, MadeOn};
use crate::{Access, Error, Result};

/// How the warning starts that a clip carries if no take was named, and its file holds several.
pub const FIRST_TAKE: &str = "playing the first take";

/// A file of one or more takes, on disk or built in. Clones share all that has been read of it, its markup too.
#[derive(Clone)]
pub struct ClipFile {
    path: PathBuf,
    is_built_in: bool,
    access: Access,
    contents: Arc<Contents>,
    markup: Arc<OnceLock<Result<MarkupFile>>>,
}

enum Contents {
    /// With the hints of the character file beside it.
    Bvh(Vec<u8>, gltf::Hints),
    Gltf(gltf::SharedDocument),
}

struct MarkupFile {
    entries: BTreeMap<String, Markup>,
    /// The names of those that are for none of the takes.
    strays: Vec<String>,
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
        Self::new(path, file::read(path)?, sidecar::hints(path, access)?, access)
    }

    pub fn built_in(name: &str) -> Result<Self> {
        let path = builtin::find("clips", "clip", name)?;
        let file = Self::new(&path, builtin::read(&path)?, Default::default(), &Access::default())?;
        Ok(Self { is_built_in: true, ..file })
    }

    fn new(path: &Path, bytes: Vec<u8>, hints: gltf::Hints, access: &Access) -> Result<Self> {
        let is_bvh = |text: &str| {
            text.trim_start().get(..9).is_some_and(|word| word.eq_ignore_ascii_case("HIERARCHY"))
        };
        let contents = if gltf::is_model(path, &bytes) {
            Contents::Gltf(gltf::SharedDocument::parse(path, bytes, &access.files_beside(path), hints)?)
        } else if file::extension(path) == "bvh" || file::text(&bytes).is_ok_and(|text| is_bvh(&text)) {
            Contents::Bvh(bytes, hints)
        } else {
            let remedy = "name a BVH, glTF, GLB, VRMA or FBX file";
            return Err(Error::unsupported("this is not a clip", remedy).in_file(path));
        };
        let (path, access, contents) = (path.to_owned(), access.clone(), Arc::new(contents));
        Ok(Self { path, is_built_in: false, access, contents, markup: Arc::default() })
    }

    /// How messages name it: its path, or a built-in clip's name.
    pub fn label(&self) -> String {
        if self.is_built_in { file::stem(&self.path) } else { self.path.display().to_string() }
    }

    pub fn is_built_in(&self) -> bool {
        self.is_built_in
    }

    pub fn is_gltf(&self) -> bool {
        matches!(*self.contents, Contents::Gltf(_))
    }

    /// Whether Akimbo's `bake` wrote it, and no other program has saved it since.
    pub fn is_baked(&self) -> bool {
        self.with_gltf(|document| document.is_baked()).unwrap_or(false)
    }

    pub fn takes(&self) -> Vec<String> {
        self.with_gltf(|document| document.takes().to_vec()).unwrap_or_else(|| vec![file::stem(&self.path)])
    }

    /// Without a name, the first take.
    pub fn clip(&self, take: Option<&str>) -> Result<Clip> {
        let clip = match &*self.contents {
            Contents::Gltf(shared) => {
                shared.open(&self.path, &self.access.files_beside(&self.path)).clip(take)?
            }
            Contents::Bvh(bytes, hints) => {
                self.bvh(bytes, hints, take).map_err(|error| error.in_file(&self.path))?
            }
        };
        Ok(if self.is_built_in { Clip { made_on: MadeOn::Cast, ..clip } } else { clip })
    }

    fn bvh(&self, bytes: &[u8], hints: &gltf::Hints, take: Option<&str>) -> Result<Clip> {
        let name = file::stem(&self.path);
        match take.filter(|take| !take.eq_ignore_ascii_case(&name)) {
            Some(other) => {
                Err(Error::unknown("take", other, [])
                    .with_remedy("leave it out, as a BVH file holds one take"))
            }
            None => bvh::read(&file::text(bytes)?, &name, &hints.roles),
        }
    }

    /// Every take.
    pub fn clips(&self) -> Result<Vec<Clip>> {
        self.takes().iter().map(|take| self.clip(Some(take))).collect()
    }

    /// Where its markup is kept, whether or not there is any.
    pub fn markup_path(&self) -> PathBuf {
        markup::beside(&self.path)
    }

    /// The markup beside the file for one of its takes, or else in the take's `extras`, stale or not.
    pub fn markup(&self, clip: &Clip) -> Result<Option<Markup>> {
        let entries = &self.markup_file()?.entries;
        let is_lone = self.with_gltf(|document| document.takes().len() == 1).unwrap_or(true);
        let entry = entries.get(markup::entry_name(entries, clip.name(), is_lone));
        entry.map_or_else(|| self.carried_markup(clip.name()), |markup| Ok(Some(markup.clone())))
    }

    /// The same, refused if it names a slot that `character` lacks. Where there is none, it comes with a warning for each
    /// entry that may have been meant.
    pub fn checked_markup(
        &self,
        clip: &Clip,
        character: &Character,
    ) -> Result<(Option<Markup>, Vec<String>)> {
        let Some(markup) = self.markup(clip)? else {
            let path = self.markup_path();
            let unused = |name| {
                format!("{}: the entry `{name}` is not used: the clip has no such take", path.display())
            };
            return Ok((None, self.stray_takes()?.iter().map(unused).collect()));
        };
        self.check_slots(&markup, character)?;
        Ok((Some(markup), Vec::new()))
    }

    /// The markup in a take's `extras`.
    pub fn carried_markup(&self, take: &str) -> Result<Option<Markup>> {
        let carried = |document: &gltf::Document| {
            Some(document.carried_markup(document.takes().iter().position(|name| name == take)?))
        };
        self.with_gltf(carried).flatten().unwrap_or(Ok(None))
    }

    /// A take's `extras`, or null.
    pub fn extras(&self, take: &str) -> serde_json::Value {
        self.with_gltf(|document| document.take_extras(take)).unwrap_or_default()
    }

    /// The entries of the markup beside the file that are for none of its takes, as after a slip of the pen.
    pub fn stray_takes(&self) -> Result<&[String]> {
        Ok(&self.markup_file()?.strays)
    }

    /// Refuses markup that names a slot which a humanoid lacks, at the line that first does.
    pub fn check_slots(&self, markup: &Markup, character: &Character) -> Result<()> {
        for span in markup.hands.iter().flatten().filter(|_| character.humanoid().is_some()) {
            if let Some(name) = span.anchor.own_slot()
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

    fn markup_file(&self) -> Result<&MarkupFile> {
        let read = || {
            let entries = self.markup_bytes()?.map(|bytes| parse_markup(&bytes, &self.markup_path()));
            let (entries, takes) =
                (entries.transpose()?.unwrap_or_default(), BTreeSet::from_iter(self.takes()));
            let strays = entries.keys().filter(|&name| !takes.contains(name)).cloned().collect();
            Ok(MarkupFile { entries, strays })
        };
        self.markup.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    fn markup_bytes(&self) -> Result<Option<Vec<u8>>> {
        let path = self.markup_path();
        if self.is_built_in { Ok(builtin::read(&path).ok()) } else { file::read_if_present(&path) }
    }

    /// `None` for a BVH file.
    fn with_gltf<T>(&self, read: impl FnOnce(&gltf::Document) -> T) -> Option<T> {
        let Contents::Gltf(shared) = &*self.contents else { return None };
        Some(read(&shared.open(&self.path, &self.access.files_beside(&self.path))))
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
