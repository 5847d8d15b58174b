//! One take, read and ready to be measured on any body, with the cache in between.

use std::sync::OnceLock;

use akimbo_core::audit::{Audit, Cache, Reference, fingerprint};
use akimbo_core::formats::source::Source;
use akimbo_core::{Animation, Clip, Markup, Result};
use blake3::Hash;

use super::Args;
use super::checked_body::CheckedBody;
use crate::options;

/// What every take of one run shares.
pub(super) struct RunContext<'a> {
    pub args: &'a Args,
    pub is_batch: bool,
    /// Undressed, whatever the others wear.
    pub neutral: CheckedBody,
    pub cache: Option<Cache>,
}

pub(super) struct CheckedTake<'a> {
    context: &'a RunContext<'a>,
    /// How messages name its file.
    label: String,
    clip: Clip,
    markup: Option<Markup>,
    pub is_stale: bool,
    /// Of all that decides a result but the body. Only with a cache.
    key: Option<Hash>,
    /// Never worked out if every result is cached.
    whole: OnceLock<Result<Animation>>,
    reference: OnceLock<Result<Reference>>,
}

pub(super) struct Measured {
    pub audit: Audit,
    pub is_cached: bool,
}

impl<'a> CheckedTake<'a> {
    /// Prints its warnings, whether or not its results are cached.
    pub fn read(context: &'a RunContext<'a>, source: &Source) -> Result<Self> {
        let file = source.open(context.neutral.body.character().access())?;
        let clip = file.clip(source.take.as_deref())?;
        let markup = options::markup(context.neutral.body.character(), &file, &clip)?;
        let key = context.cache.as_ref().map(|_| {
            let how = context.args.method(context.args.clip.end(clip.duration(), context.is_batch));
            fingerprint::of_take(&clip, markup.as_ref(), context.neutral.fingerprint(), &how)
        });
        let is_stale = markup.as_ref().is_some_and(|markup| markup.is_stale(&clip));
        let (whole, reference) = Default::default();
        let label = file.label();
        // It is as large as the clip, and retargeting needs the room.
        drop(file);
        let take = Self { context, label, clip, markup, is_stale, key, whole, reference };
        take.warn().map(|()| take)
    }

    /// Retargeting takes a while, so the warnings that it gives are cached too.
    fn warn(&self) -> Result<()> {
        let cache = self.context.cache.as_ref().zip(self.key);
        match cache.and_then(|(cache, key)| cache.get::<Vec<String>>(key)) {
            Some(warnings) => options::warn_of(&self.label, &warnings),
            None => {
                let warnings = self.whole()?.warnings();
                cache.inspect(|(cache, key)| cache.put(*key, &warnings));
            }
        }
        Ok(())
    }

    fn whole(&self) -> Result<&Animation> {
        let character = self.context.neutral.body.character();
        let prepare = || options::prepare(character, &self.label, &self.clip, self.markup.as_ref());
        self.whole.get_or_init(prepare).as_ref().map_err(Clone::clone)
    }

    /// The part that is checked.
    pub fn animation(&self) -> Result<Animation> {
        self.context.args.clip.apply(self.whole()?, self.context.is_batch)
    }

    pub fn measure(&self, checked: &CheckedBody) -> Result<Measured> {
        let key = self.key.map(|key| fingerprint::of((key, checked.fingerprint())));
        let cache = self.context.cache.as_ref().zip(key);
        if let Some(audit) = cache.and_then(|(cache, key)| cache.get(key)) {
            return Ok(Measured { audit, is_cached: true });
        }
        let audit = self.audit(checked).map_err(|error| error.in_file(&self.label))?;
        cache.inspect(|(cache, key)| cache.put(*key, &audit));
        Ok(Measured { audit, is_cached: false })
    }

    fn audit(&self, checked: &CheckedBody) -> Result<Audit> {
        let (args, surface) = (self.context.args, checked.surface()?);
        let prepare = || Reference::new(self.context.neutral.surface()?, self.animation()?, args.settings());
        let reference = self.reference.get_or_init(prepare).as_ref().map_err(Clone::clone)?;
        reference.audit(surface, args.correction.level())
    }
}
