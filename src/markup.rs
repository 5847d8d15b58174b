//! Markup: read, built and saved.

use std::path::Path;

use akimbo_core::contact::tidy;
use ref_cast::{RefCastCustom, ref_cast_custom};

use crate::{Clip, Error, Result, Span};

/// What an animator says about one take: when a hand follows a slot, how a limb is posed, and what is left alone.
#[derive(Debug, Clone, Default, PartialEq, RefCastCustom)]
#[repr(transparent)]
pub struct Markup(pub(crate) akimbo_core::Markup);

impl Markup {
    /// Markup for this clip that says nothing yet.
    pub fn new(clip: &Clip) -> Self {
        Self(akimbo_core::Markup { length: tidy(clip.duration()), ..Default::default() })
    }

    /// The markup of a built-in clip.
    ///
    /// # Errors
    /// If there is no clip of this name, as is always so without the `cast` feature.
    pub fn built_in(name: &str) -> Result<Self> {
        akimbo_core::Markup::built_in(name).map(Self).map_err(Error)
    }

    /// Reads one take's entry from a markup file in memory, or from the `extras` of a GLB. `name` is for messages.
    ///
    /// # Errors
    /// If the file is damaged or of another kind, or has no markup for the take.
    pub fn from_bytes(name: &str, bytes: &[u8], take: &str) -> Result<Self> {
        akimbo_core::Markup::from_bytes(name, bytes, take).map(Self).map_err(Error)
    }

    /// That which a take of a clip's file in memory carries in its `extras`, if it does.
    ///
    /// # Errors
    /// If the file or its markup is damaged.
    pub fn carried(name: &str, bytes: &[u8], take: &str) -> Result<Option<Self>> {
        akimbo_core::Markup::carried(name, bytes, take).map(|markup| markup.map(Self)).map_err(Error)
    }

    /// Reads a markup file's entry for one take, which [`Clip::name`] names, or the markup in a GLB's `extras`.
    ///
    /// # Errors
    /// If the file is missing or is not markup, or has no entry for the take.
    pub fn load(path: impl AsRef<Path>, take: &str) -> Result<Self> {
        akimbo_core::Markup::load(path, take).map(Self).map_err(Error)
    }

    /// Whether the clip has been retimed since this was written for it.
    pub fn is_stale(&self, clip: &Clip) -> bool {
        self.0.is_stale(&clip.0)
    }

    /// Adds a named moment, such as a footfall, at `time` seconds.
    /// [`Animation::events`](crate::Animation::events) reports it.
    #[must_use]
    pub fn with_event(self, name: &str, time: f32) -> Self {
        Self(self.0.with_event(name, time))
    }

    /// Its named moments with their times, earliest first.
    pub fn events(&self) -> impl ExactSizeIterator<Item = (&str, f32)> {
        self.0.events.iter().map(|event| (event.name.as_str(), event.time))
    }

    /// Keeps only the events that `keeps` accepts, by their names and times.
    pub fn retain_events(&mut self, mut keeps: impl FnMut(&str, f32) -> bool) {
        self.0.events.retain(|event| keeps(&event.name, event.time));
    }

    /// The take's length in seconds when this was written.
    pub fn length(&self) -> f32 {
        self.0.length
    }

    /// Whether the take's end runs on into its start.
    pub fn is_looped(&self) -> bool {
        self.0.looped
    }

    /// Says whether it does.
    #[must_use]
    pub fn with_loop(self, is_looped: bool) -> Self {
        Self(akimbo_core::Markup { looped: is_looped, ..self.0 })
    }

    /// Its spans and edits, lane by lane.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        Span::all_of(&self.0)
    }

    /// Adds a span or an edit at the end of its lane. Slots are looked up when an animation is made.
    ///
    /// # Errors
    /// If a markup file could not have it, as when it runs backwards or gives a leg a slot.
    pub fn with_span(mut self, span: Span) -> Result<Self> {
        let (lane, span) = span.into_inner();
        span.check(lane).map_err(Error)?;
        self.0.lane_mut(lane).push(span);
        Ok(self)
    }

    /// Keeps only the spans that `keeps` accepts.
    pub fn retain_spans(&mut self, keeps: impl FnMut(Span) -> bool) {
        let mut kept = self.spans().map(keeps).collect::<Vec<bool>>().into_iter();
        for lane in akimbo_core::contact::Lane::ALL {
            self.0.lane_mut(lane).retain(|_| kept.next().unwrap_or(true));
        }
    }

    /// The text of a markup file that has this as its one take. [`Markup::from_bytes`] reads it.
    pub fn to_toml(&self, take: &str) -> String {
        akimbo_core::formats::markup::write(&[(take.to_owned(), self.0.clone().for_a_file())].into())
    }

    /// Makes this one take's entry in a markup file, which it replaces whole or not at all. The file's other takes,
    /// its comments and its layout stay.
    ///
    /// # Errors
    /// If the file cannot be written, or is there and is not valid markup; or if an event's time is negative.
    pub fn save(&self, path: impl AsRef<Path>, take: &str) -> Result<()> {
        self.0.save(path.as_ref(), take).map_err(Error)
    }

    #[ref_cast_custom]
    pub(crate) fn wrap(inner: &akimbo_core::Markup) -> &Self;
}
