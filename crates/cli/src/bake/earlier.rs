//! What earlier bakes have left inside a folder of clips. It is no clip for this one, and is baked anew.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use akimbo_core::Access;
use akimbo_core::formats::source::Source;
use akimbo_core::formats::{file, markup, store};

pub(super) struct EarlierBakes {
    /// Each one's takes, by its whole path.
    found: BTreeMap<PathBuf, Vec<String>>,
    /// Whether the output folder is not one of its own, so that a baked file may have been put there as a clip.
    holds_clips: bool,
}

impl EarlierBakes {
    /// Takes them out of `sources`: the files that Akimbo baked, and that lie where this run writes. One that is
    /// `given` by name, or that someone has marked up, is a clip like any other.
    pub fn set_aside(
        sources: &mut Vec<Source>,
        given: &[PathBuf],
        out: &Path,
        bodies: &[PathBuf],
        access: &Access,
    ) -> Self {
        let out = file::whole(out);
        let holds_clips = given.iter().any(|given| file::whole(given).starts_with(&out));
        let written: Vec<PathBuf> =
            if holds_clips { bodies.iter().map(|folder| file::whole(folder)).collect() } else { vec![out] };
        let take = |source: &Source| {
            let path = source.file().filter(|_| !given.contains(&source.clip)).map(file::whole)?;
            let is_there = written.iter().any(|folder| path.starts_with(folder));
            let file = (is_there && !markup::beside(&path).exists()).then(|| source.open(access).ok())??;
            file.is_baked().then(|| (path, file.takes()))
        };
        let mut found = BTreeMap::new();
        sources.retain(|source| take(source).map(|(path, take)| found.insert(path, take)).is_none());
        Self { found, holds_clips }
    }

    /// Lets `source` be baked over those of `targets` that are earlier results: among clips, only of the same take.
    pub fn release(&self, source: &Source, targets: &[PathBuf], access: &Access) {
        let name = || Some(source.open(access).ok()?.clip(source.take.as_deref()).ok()?.name().to_owned());
        let known: Vec<_> =
            targets.iter().filter_map(|path| self.found.get_key_value(&file::whole(path))).collect();
        // A clip that cannot be read writes nothing, and must not stop the others.
        let name = if known.is_empty() || !self.holds_clips { None } else { name() };
        for (path, takes) in known {
            if name.as_ref().is_none_or(|name| takes == std::slice::from_ref(name)) {
                store::release(path);
            }
        }
    }
}
