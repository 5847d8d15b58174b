//! A scene as it is being edited, and its file.

use std::path::{Path, PathBuf};

use akimbo_core::formats::scene::{ActorEntry, SUFFIX, SceneFile};
use akimbo_core::formats::{file, store};
use akimbo_core::{Access, Error, Result};

#[derive(Debug, Clone)]
pub(super) struct Draft {
    pub file: SceneFile,
    /// `None` for one that is built in or new.
    pub path: Option<PathBuf>,
    /// What it holds when there is nothing to save. A new pair has no actors here.
    pub saved: SceneFile,
    undone: Vec<Vec<ActorEntry>>,
    done: Vec<Vec<ActorEntry>>,
}

impl Draft {
    pub fn new(file: SceneFile, path: Option<PathBuf>, saved: SceneFile) -> Self {
        Self { file, path, saved, undone: Vec::new(), done: Vec::new() }
    }

    /// A file, or a built-in scene by its name.
    pub fn open(given: &Path, access: &Access) -> Result<Self> {
        let path = given.is_file().then(|| file::whole(given));
        let file = SceneFile::find(path.as_deref().unwrap_or(given), access)?;
        Ok(Self::new(file.clone(), path, file))
    }

    pub fn is_modified(&self) -> bool {
        self.file.actors != self.saved.actors
    }

    pub fn name(&self) -> String {
        format!("the scene {}", self.file.name())
    }

    /// One step of the history. The user has chosen the files that it brings in, so the scene may name them.
    pub fn recast(&mut self, actor: usize, body: &str, access: &Access) -> Result<()> {
        let before = self.file.actors.clone();
        self.file.recast(&before[actor].name, body)?;
        access.allow(self.file.files().filter(|path| *path == Path::new(body)));
        if self.file.actors != before {
            self.done.push(before);
            self.undone.clear();
        }
        Ok(())
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        self.undone.extend(self.done.pop().map(|actors| std::mem::replace(&mut self.file.actors, actors)));
    }

    pub fn redo(&mut self) {
        self.done.extend(self.undone.pop().map(|actors| std::mem::replace(&mut self.file.actors, actors)));
    }

    /// Forgets the steps that were taken since it was `good`, if it ever was.
    pub fn go_back_to(&mut self, good: &SceneFile) {
        if let Some(step) = self.done.iter().rposition(|actors| *actors == good.actors) {
            self.file.actors = self.done.split_off(step).swap_remove(0);
        }
    }

    /// Takes in its file as it now is. One that has gone leaves it as it was.
    pub fn refresh(&mut self, access: &Access) -> Result<()> {
        let Some(path) = self.path.clone() else { return Ok(()) };
        file::read_if_present(&path)?.map_or(Ok(()), |bytes| self.rebase(&bytes, &path, access))
    }

    /// Only the cast is edited here, so an edit outside never clashes: whoever was recast stays so, on top of it.
    fn rebase(&mut self, bytes: &[u8], path: &Path, access: &Access) -> Result<()> {
        let theirs =
            SceneFile::parse(&file::text(bytes).map_err(|error| error.in_file(path))?, path, access)?;
        let base = std::mem::replace(&mut self.saved, theirs.clone()).actors;
        for own in self.done.iter_mut().chain(&mut self.undone).chain([&mut self.file.actors]) {
            *own = theirs.actors.iter().map(|actor| with_edits(actor, own, &base)).collect();
        }
        (self.file.label, self.file.objects) = (theirs.label, theirs.objects);
        Ok(())
    }

    /// Writes its own file, whose comments stay, with whatever has changed there meanwhile.
    pub fn save(&mut self, path: &Path, access: &Access) -> Result<()> {
        store::update(path, |old| {
            old.map_or(Ok(()), |bytes| self.rebase(bytes, path, access))?;
            self.file.rewrite(old, path).map(Some)
        })?;
        self.saved = self.file.clone();
        Ok(())
    }

    /// The user has agreed to replace a file at `chosen`, but not at the name with the suffix that a scene needs.
    pub fn save_as(&mut self, chosen: &Path, access: &Access) -> Result<()> {
        let path = match SceneFile::is_scene(chosen) {
            true => file::whole(chosen),
            false => file::whole(&chosen.with_file_name(file::stem(chosen) + SUFFIX)),
        };
        if path != file::whole(chosen) && path.exists() {
            let remedy = "choose another name, or choose that file to replace it";
            return Err(Error::would_overwrite("a scene of this name is there already", remedy).in_file(path));
        }
        let layout = self.path.as_deref().and_then(|own| file::read(own).ok());
        let text = self.file.rewrite(layout.as_deref(), &path).or_else(|_| self.file.rewrite(None, &path))?;
        store::write_back(&path, text.as_bytes())?;
        access.allow(self.file.files());
        self.file.label = path.display().to_string();
        (self.saved, self.path) = (self.file.clone(), Some(path));
        Ok(())
    }

    /// Beside what it names, which it may then read without asking.
    pub fn suggested_path(&self) -> PathBuf {
        let name = format!("{}{SUFFIX}", self.file.name());
        let beside =
            || self.file.files().next().map_or(name.clone().into(), |path| path.with_file_name(&name));
        self.path.clone().unwrap_or_else(beside)
    }
}

/// An actor, with the body and character that it has among `own` where they are not those among `base`.
fn with_edits(actor: &ActorEntry, own: &[ActorEntry], base: &[ActorEntry]) -> ActorEntry {
    let [own, base] = [own, base].map(|all| all.iter().find(|other| other.name == actor.name));
    let mut merged = actor.clone();
    if let Some((own, base)) = own.zip(base) {
        if own.character != base.character {
            (merged.character, merged.wear) = (own.character.clone(), own.wear.clone());
        }
        if (&own.character, &own.body) != (&base.character, &base.body) {
            merged.body = own.body.clone();
        }
    }
    merged
}

/// What the scene file at `path` names that is not read without the user's leave.
pub(super) fn outside(path: &Path, access: &Access) -> Vec<PathBuf> {
    let (path, anywhere) = (file::whole(path), Access::default());
    anywhere.allow(path.ancestors().last());
    let named = SceneFile::find(&path, &anywhere).unwrap_or_default();
    let mut places: Vec<PathBuf> =
        named.files().filter(|named| !access.permits(&path, named)).map(file::whole).collect();
    places.sort();
    places.dedup();
    places
}
