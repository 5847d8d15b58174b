//! The open clip on a row of bodies: what Create, Preview, Markup and Slots all show.
//!
//! The [`Lineup`] keeps what is worked out for each body. It never waits: a body plays at `slots` until a worker
//! has tailored it. A [`Gallery`] draws bodies as [`Tile`]s, and a [`Timeline`] the time and the findings.

mod axis;
mod cameras;
mod commands;
pub(super) mod export;
pub(super) mod findings;
mod gallery;
mod ghost;
mod member;
mod overlays;
#[cfg(test)]
mod tests;
mod tile;
mod timeline;
mod workers;

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::Arc;

use akimbo_core::audit::Finding;
use akimbo_core::{Body, Correction};
use akimbo_render::framing::ShapedBody;

pub(super) use self::axis::Axis;
pub(super) use self::cameras::Framing;
pub(super) use self::commands::level_menus;
pub(super) use self::findings::findings_list;
pub(super) use self::gallery::{Gallery, grid};
pub(super) use self::member::FADE;
use self::member::Member;
pub(super) use self::overlays::Overlays;
pub(super) use self::tile::Tile;
pub(super) use self::timeline::{Timeline, mark};
pub(super) use self::workers::MeasuredBody;
use self::workers::{ClipReference, Workers};
use super::document::{BodyId, Document, TestBody};
use super::{Jobs, Messages, Studio};

pub(super) const LEVELS: [(Correction, &str); 3] =
    [(Correction::Off, "off"), (Correction::Slots, "slots"), (Correction::Full, "full")];

/// One body to show.
#[derive(Clone)]
pub(super) struct Entry {
    /// Its caption, and its tile's accessible name.
    pub name: String,
    pub body: Body,
    pub level: Correction,
    /// For one of the document's, which a click selects.
    pub id: Option<BodyId>,
}

impl Entry {
    fn of(test: &TestBody, level: Correction) -> Self {
        Self { name: test.name.clone(), body: test.body.clone(), level, id: Some(test.id) }
    }
}

pub(super) fn selected_entry(studio: &Studio) -> Entry {
    Entry::of(studio.document.selected(), studio.lineup.level)
}

pub(super) struct Lineup {
    /// How the document's bodies are shown, measured and exported.
    pub level: Correction,
    /// Whether a clip is corrected even on the body that it was keyed for.
    pub cleans: bool,
    clip: Arc<ClipReference>,
    /// By the identity of the body, which each holds.
    members: HashMap<usize, Member>,
    /// The identities of the document's bodies.
    tested: Vec<(BodyId, usize)>,
    pub workers: Workers,
    /// Whether anything on screen in this frame shows findings.
    wants_findings: Cell<bool>,
    /// The finding that the user has just gone to, for the gallery to frame.
    visited: Option<Finding>,
    /// The one that they went to last.
    current: Option<(BodyId, Finding)>,
    pub writing: Vec<export::Writing>,
    /// Each tile of the latest gallery, by its caption.
    #[cfg(test)]
    pub on_screen: HashMap<String, (super::Pane, akimbo_render::framing::Pose)>,
}

impl Lineup {
    pub fn new(document: &Document) -> Self {
        Self {
            level: Correction::Full,
            cleans: false,
            clip: ClipReference::new(document, false, None),
            members: HashMap::new(),
            tested: Vec::new(),
            workers: Workers::default(),
            wants_findings: Cell::new(false),
            visited: None,
            current: None,
            writing: Vec::new(),
            #[cfg(test)]
            on_screen: HashMap::new(),
        }
    }

    /// What `check` finds of the open clip on a body at the chosen level; `None` until it has been measured.
    pub fn findings(&self, id: BodyId) -> Option<&[Finding]> {
        self.wants_findings.set(true);
        let (_, identity) = self.tested.iter().find(|(own, _)| *own == id)?;
        let audit = self.members.get(identity)?.results.audit(self.level)?;
        Some(audit.as_ref().map_or(&[], |audit| &audit.findings))
    }

    /// The finding that the user went to last, for as long as it is still found.
    pub fn current(&self) -> Option<&Finding> {
        let (id, finding) = self.current.as_ref()?;
        self.findings(*id)?.contains(finding).then_some(finding)
    }

    /// Forgets what the document's latest edits have outdated.
    pub fn follow(&mut self, document: &Document) {
        if !self.clip.is_of(document, self.cleans) {
            self.clip = ClipReference::new(document, self.cleans, Some(&self.clip));
        }
        self.tested = document.bodies().iter().map(|test| (test.id, test.body.identity())).collect();
        let clip = &self.clip;
        self.members.retain(|_, member| member.body().character().is(clip.animation.character()));
        self.members.values_mut().for_each(|member| member.follow(clip));
        for test in document.bodies() {
            self.member(&test.body);
        }
    }

    /// A body with its vertices.
    pub fn shaped(&mut self, body: &Body) -> Arc<ShapedBody> {
        self.member(body).shaped()
    }

    fn member(&mut self, body: &Body) -> &mut Member {
        self.members.entry(body.identity()).or_insert_with(|| Member::new(body, &self.clip))
    }

    /// At the end of a frame: drops the bodies that are gone, and sets workers to what was missed in it.
    pub fn update(
        &mut self,
        ctx: &egui::Context,
        document: &Document,
        jobs: &mut Jobs,
        messages: &mut Messages,
    ) {
        self.writing.retain(|job| {
            let told = job.take().map(|outcome| messages.report(outcome).map(|news| messages.tell(news)));
            told.is_none() && !job.is_cancelled()
        });
        self.follow(document);
        let is_tested = |identity: &usize| self.tested.iter().any(|(_, own)| own == identity);
        self.members.retain(|identity, member| member.shown.is_some() || is_tested(identity));
        let (wants_findings, selected) = (self.wants_findings.take(), document.selected().body.identity());
        let mut items = Vec::new();
        for (identity, member) in &mut self.members {
            let place = self.tested.iter().position(|(_, own)| own == identity).filter(|_| wants_findings);
            let wanted = member.take_work(place.map(|_| self.level));
            items.extend(wanted.into_iter().map(|item| ((*identity != selected, place, *identity), item)));
            if let Some(error) = member.take_failure() {
                messages.fail(&error);
            }
        }
        items.sort_by_key(|(rank, item)| (item.task, *rank));
        self.workers.update(ctx, jobs, items.into_iter().map(|(_, item)| item).collect());
    }
}
