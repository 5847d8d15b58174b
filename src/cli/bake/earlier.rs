//! What earlier bakes have left inside a folder of clips. It is no clip for this one, and is baked anew.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::formats::source::Source;
use crate::formats::{file, markup, store};

/// The name of each one's animation, by its whole path.
pub(super) struct Earlier(BTreeMap<PathBuf, String>);

impl Earlier {
    /// Takes them out of `sources`: the files that Akimbo baked, and that lie where this run writes. One that is
    /// `given` by name, or that someone has marked up, is a clip like any other.
    pub fn set_aside(sources: &mut Vec<Source>, given: &[PathBuf], out: &Path, bodies: &[PathBuf]) -> Self {
        let out = file::whole(out);
        let holds_clips = given.iter().any(|given| file::whole(given).starts_with(&out));
        let written: Vec<PathBuf> =
            if holds_clips { bodies.iter().map(|folder| file::whole(folder)).collect() } else { vec![out] };
        let take = |source: &Source| {
            let path = source.file().filter(|_| !given.contains(&source.clip)).map(file::whole)?;
            let is_there = written.iter().any(|folder| path.starts_with(folder));
            let file = (is_there && !markup::beside(&path).exists()).then(|| source.open().ok())??;
            let [take] = file.takes().ok()?.try_into().ok()?;
            file.is_baked().then_some((path, take))
        };
        let mut found = BTreeMap::new();
        sources.retain(|source| take(source).map(|(path, take)| found.insert(path, take)).is_none());
        Self(found)
    }

    /// Lets `source` be baked over those of `targets` that hold the same take.
    pub fn release(&self, source: &Source, targets: &[PathBuf]) {
        let name = || Some(source.open().ok()?.clip(source.take.as_deref()).ok()?.name().to_owned());
        let known: Vec<_> =
            targets.iter().filter_map(|path| self.0.get_key_value(&file::whole(path))).collect();
        // A clip that cannot be read writes nothing, and must not stop the others.
        let name = if known.is_empty() { None } else { name() };
        for (path, take) in known {
            store::release_if(path, |_| name.as_ref().is_none_or(|name| name == take));
        }
    }
}
