//! One take, read and ready to be measured on any body, with the cache in between.

use std::sync::OnceLock;

use blake3::Hash;

use super::Args;
use super::subject::Subject;
use crate::audit::{Audit, Cache, Reference, fingerprint};
use crate::cli::options;
use crate::formats::clip::ClipFile;
use crate::formats::source::Source;
use crate::{Animation, Clip, Result};

/// What every take of one run shares.
pub(super) struct Bench<'a> {
    pub args: &'a Args,
    /// Undressed, whatever the others wear.
    pub neutral: Subject,
    pub cache: Option<Cache>,
}

pub(super) struct Take<'a> {
    bench: &'a Bench<'a>,
    file: ClipFile,
    clip: Clip,
    pub is_stale: bool,
    /// Of all that decides a result but the body. Only with a cache.
    key: Option<Hash>,
    /// Never worked out if every result is cached.
    reference: OnceLock<Result<Reference>>,
}

pub(super) struct Measured {
    pub audit: Audit,
    pub is_cached: bool,
}

impl<'a> Take<'a> {
    pub fn read(bench: &'a Bench<'a>, source: &Source) -> Result<Self> {
        let file = source.open()?;
        let clip = file.clip(source.take.as_deref())?;
        let markup = file.markup(&clip)?;
        let key = bench.cache.as_ref().map(|_| {
            let args = bench.args;
            let options = (args.clip.from, args.clip.to, args.correction.level(), args.settings());
            fingerprint::of_take(&clip, markup.as_ref(), bench.neutral.fingerprint(), options)
        });
        let is_stale = markup.is_some_and(|markup| markup.is_stale(&clip));
        Ok(Self { bench, file, clip, is_stale, key, reference: OnceLock::new() })
    }

    /// The part that is checked.
    pub fn animation(&self) -> Result<Animation> {
        let whole = options::animation(self.bench.neutral.body.character(), &self.file, &self.clip)?;
        self.bench.args.clip.excerpt(&whole)
    }

    pub fn measure(&self, subject: &Subject) -> Result<Measured> {
        let key = self.key.map(|key| fingerprint::of((key, subject.fingerprint())));
        let cache = self.bench.cache.as_ref().zip(key);
        if let Some(audit) = cache.and_then(|(cache, key)| cache.get(key)) {
            return Ok(Measured { audit, is_cached: true });
        }
        let audit = self.audit(subject).map_err(|error| error.in_file(self.file.label()))?;
        cache.inspect(|(cache, key)| cache.put(*key, &audit));
        Ok(Measured { audit, is_cached: false })
    }

    fn audit(&self, subject: &Subject) -> Result<Audit> {
        let (args, surface) = (self.bench.args, subject.surface()?);
        let prepare = || Reference::new(self.bench.neutral.surface()?, self.animation()?, args.settings());
        let reference = self.reference.get_or_init(prepare).as_ref().map_err(Clone::clone)?;
        reference.audit(surface, args.correction.level())
    }
}
