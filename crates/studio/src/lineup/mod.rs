//! The open clip on a row of bodies: what Create, Preview, Markup and Slots all show.
//!
//! The [`Lineup`] keeps what is worked out for each body. It never waits: a body plays at `slots` until a worker
//! has tailored it. A [`Gallery`] draws bodies as [`Tile`]s, and a [`Timeline`] the time and the findings.

mod axis;
mod cameras;
mod commands;
mod comparison;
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
use akimbo_core::contact::ContactRun;
use akimbo_core::{Body, Correction};
use akimbo_render::framing::ShapedBody;

pub(super) use self::axis::Axis;
pub(super) use self::cameras::Framing;
pub(super) use self::commands::{level_menus, side_menus};
use self::comparison::Before;
pub(super) use self::comparison::Change;
pub(super) use self::findings::findings_list;
pub(super) use self::gallery::{Gallery, grid};
pub(super) use self::member::FADE;
use self::member::Member;
pub(super) use self::overlays::Overlays;
pub(super) use self::tile::Tile;
pub(super) use self::timeline::{Timeline, mark};
pub(super) use self::workers::MeasuredBody;
use self::workers::{ClipReference, Task, WorkItem, Workers};
use super::document::{BodyId, Document, TestBody};
use super::{Jobs, Messages, Studio};

pub(super) const LEVELS: [(Correction, &str); 4] = [
    (Correction::Off, "off"),
    (Correction::Slots, "slots"),
    (Correction::Live, "live"),
    (Correction::Full, "full"),
];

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
    before: Option<Before>,
    /// The document's count of steps when `before` was taken.
    steps: u64,
    /// Whether bodies are shown as they were before the last edit of the markup, for this frame.
    pub shows_before: bool,
    /// The identities of the document's bodies.
    tested: Vec<(BodyId, usize)>,
    pub workers: Workers,
    /// Whether anything on screen in this frame shows findings.
    wants_findings: Cell<bool>,
    /// The same for what the last edit has changed, and for the clip's contacts.
    wants_changes: Cell<bool>,
    wants_contacts: Cell<bool>,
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
            before: None,
            steps: document.steps(),
            shows_before: false,
            tested: Vec::new(),
            workers: Workers::default(),
            wants_findings: Cell::new(false),
            wants_changes: Cell::new(false),
            wants_contacts: Cell::new(false),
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
        self.findings_among(&self.members, id)
    }

    fn tested<'a>(&self, members: &'a HashMap<usize, Member>, id: BodyId) -> Option<&'a Member> {
        members.get(&self.tested.iter().find(|(own, _)| *own == id)?.1)
    }

    fn findings_among<'a>(&self, members: &'a HashMap<usize, Member>, id: BodyId) -> Option<&'a [Finding]> {
        let audit = self.tested(members, id)?.results.audit(self.level)?;
        Some(audit.as_ref().map_or(&[], |audit| &audit.findings))
    }

    /// Its findings, or while those are awaited, the last that were measured.
    pub fn latest_findings(&self, id: BodyId) -> &[Finding] {
        self.findings(id)
            .or(self.tested(&self.members, id).map(|it| &it.latest_findings[..]))
            .unwrap_or_default()
    }

    pub fn has_before(&self) -> bool {
        self.before.is_some()
    }

    /// What the last edit of the markup did to a body's faults; `None` until both sides of it have been measured.
    pub fn change(&self, id: BodyId) -> Option<Change> {
        self.wants_changes.set(true);
        Some(Change::between(self.findings_among(&self.before.as_ref()?.members, id)?, self.findings(id)?))
    }

    /// Empty until a worker has studied the clip.
    pub fn contact_runs(&self) -> &[ContactRun] {
        self.wants_contacts.set(true);
        self.clip.contacts.get().map_or(&[], Vec::as_slice)
    }

    /// Keeps a body that is not on screen, and has it tailored. Says whether it can play at the chosen level.
    pub fn prepare(&mut self, body: &Body) -> bool {
        let (level, member) = (self.level, self.member(body));
        member.shown.get_or_insert_default().ask_for(level);
        member.ready(level) == level
    }

    /// Has a body made ready for drags, and says whether it is.
    pub fn prepare_posing(&mut self, body: &Body) -> bool {
        let member = self.member(body);
        member.shown.get_or_insert_default().poser = true;
        let results = &member.results;
        results.poser.get().is_some_and(Option::is_some)
            && (results.tailored.get().is_some() || results.earlier.is_some())
    }

    /// The finding that the user went to last, for as long as it is still found.
    pub fn current(&self) -> Option<&Finding> {
        let (id, finding) = self.current.as_ref()?;
        self.findings(*id)?.contains(finding).then_some(finding)
    }

    /// Forgets what the document's latest edits have outdated.
    pub fn follow(&mut self, document: &Document) {
        if !self.clip.is_of(document, self.cleans) {
            let clip = ClipReference::new(document, self.cleans, Some(&self.clip));
            if !clip.animation.has_motion_of(&self.clip.animation) {
                self.before = None;
            } else if self.steps != document.steps() || self.before.is_none() {
                let members =
                    self.members.iter().map(|(&identity, member)| (identity, member.kept())).collect();
                self.before = Some(Before { clip: Arc::clone(&self.clip), members });
            }
            (self.clip, self.steps) = (clip, document.steps());
        }
        self.tested = document.bodies().iter().map(|test| (test.id, test.body.identity())).collect();
        let clip = &self.clip;
        self.members.retain(|_, member| member.body().character().is(clip.animation.character()));
        self.members.values_mut().for_each(|member| member.follow(clip));
        for test in document.bodies() {
            self.members.entry(test.body.identity()).or_insert_with(|| Member::new(&test.body, clip));
        }
    }

    /// A body with its vertices.
    pub fn shaped(&mut self, body: &Body) -> Arc<ShapedBody> {
        self.member(body).shaped()
    }

    fn member(&mut self, body: &Body) -> &mut Member {
        let (members, clip) = match self.before.as_mut().filter(|_| self.shows_before) {
            Some(Before { members, clip }) => (members, &*clip),
            None => (&mut self.members, &self.clip),
        };
        members.entry(body.identity()).or_insert_with(|| Member::new(body, clip))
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
        self.shows_before = false;
        let (wants_findings, selected) = (self.wants_findings.take(), document.selected().body.identity());
        let (wants_changes, mut items) = (self.wants_changes.take(), Vec::new());
        if let Some(Before { members, clip }) = self.before.as_mut().filter(|_| wants_changes) {
            for test in document.bodies() {
                members.entry(test.body.identity()).or_insert_with(|| Member::new(&test.body, clip));
            }
        }
        let before = self.before.iter_mut().map(|before| (&mut before.members, wants_changes));
        for (age, (members, is_checked)) in
            [(&mut self.members, wants_findings)].into_iter().chain(before).enumerate()
        {
            let place = |identity: &usize| self.tested.iter().position(|(_, own)| own == identity);
            members.retain(|identity, member| member.shown.is_some() || place(identity).is_some());
            for (identity, member) in members {
                let place = place(identity).filter(|_| is_checked);
                let wanted = member.take_work(place.map(|_| self.level));
                items.extend(
                    wanted.into_iter().map(|item| ((age, *identity != selected, place, *identity), item)),
                );
                if let Some(error) = member.take_failure().filter(|_| age == 0) {
                    messages.fail(&error);
                }
            }
        }
        let study = self
            .members
            .get(&selected)
            .map(|it| WorkItem { task: Task::Contacts, results: Arc::clone(&it.results) });
        items.extend(
            study
                .filter(|item| self.wants_contacts.take() && !item.is_done())
                .map(|item| (Default::default(), item)),
        );
        items.sort_by_key(|(rank, item)| (item.task, *rank));
        self.workers.update(ctx, jobs, items.into_iter().map(|(_, item)| item).collect());
    }
}
