//! The Markup workspace: a lane of spans for each hand, each leg and the root, under the line-up on which every edit shows at once.

mod commands;
mod contacts;
mod curves;
mod distances;
mod drag;
mod edit_panel;
mod gizmos;
mod inspector;
mod lanes;
mod paint;
mod pick;
mod posing;
mod proposal;
mod review;
mod spans;
mod sweep;
#[cfg(test)]
mod tests;

use akimbo_core::Markup;
use akimbo_core::contact::{Anchor, Lane, Span};
use akimbo_core::formats::source::Source;
use egui::{Key, Panel, Ui};

use self::distances::SlotDistances;
use self::drag::Drag;
use self::posing::Posing;
use self::review::SourcePanel;
use self::spans::SpanId;
pub(super) use self::spans::mirrored;
use self::sweep::Sweep;
use super::document::Document;
use super::lineup::{Gallery, Timeline};
use super::menus::{key, shift};
use super::widgets::chip;
use super::{Menu, Menus, Studio, Workspace, theme};

#[derive(Default)]
pub(super) struct MarkupWorkspace {
    gallery: Gallery,
    timeline: Timeline,
    editor: Option<Editor>,
    shows_before: bool,
    /// The document's count of steps in the last frame.
    steps: u64,
    shows_source: bool,
    source: Option<SourcePanel>,
    is_sweeping: bool,
    sweep: Option<Sweep>,
}

pub(super) const TITLE: &str = "Markup";

/// What is chosen and under way in one take.
struct Editor {
    source: Source,
    distances: SlotDistances,
    /// The last is the one that the inspector shows.
    chosen: Vec<SpanId>,
    /// How many spans each lane had when they were chosen. An undo that adds or removes one ends the choice.
    counts: [usize; Lane::ALL.len()],
    drag: Option<Drag>,
    posing: Option<Posing>,
    /// What has a ring to turn it by.
    gripped: Option<Lane>,
    shows_gizmos: bool,
    /// Whether a dragged hand keeps to the skin, and a foot to the floor.
    is_sticking: bool,
    proposal: Option<Markup>,
    /// The text of a markup file. It outlasts the take, and stands in where there is no system clipboard.
    clipboard: String,
    is_snapping: bool,
    /// As in Blender, some keys go to the editor that the pointer is over.
    is_hovered: bool,
    search: String,
    /// Times to zoom the timeline to.
    wanted_view: Option<(f32, f32)>,
}

impl Editor {
    /// The editor of the open take, brought up to date with what has changed elsewhere.
    fn of<'a>(editor: &'a mut Option<Self>, document: &Document) -> &'a mut Self {
        let distances = || SlotDistances::new(document.animation());
        let counts = spans::counts(document.markup());
        let other = editor.take_if(|editor| editor.source != *document.source());
        let editor = editor.get_or_insert_with(|| Self {
            source: document.source().clone(),
            distances: distances(),
            chosen: Vec::new(),
            counts,
            drag: None,
            posing: None,
            gripped: None,
            shows_gizmos: other.as_ref().is_none_or(|other| other.shows_gizmos),
            is_sticking: other.as_ref().is_none_or(|other| other.is_sticking),
            proposal: None,
            is_snapping: other.as_ref().is_none_or(|other| other.is_snapping),
            clipboard: other.map(|other| other.clipboard).unwrap_or_default(),
            is_hovered: false,
            search: String::new(),
            wanted_view: None,
        });
        if !editor.distances.suits(document.animation()) {
            (editor.distances, editor.proposal) = (distances(), None);
        }
        if editor.counts != counts {
            (editor.drag, editor.posing) = (None, None);
            editor.choose(document, Vec::new());
        }
        editor
    }

    fn choose(&mut self, document: &Document, chosen: Vec<SpanId>) {
        (self.chosen, self.counts) = (chosen, spans::counts(document.markup()));
    }

    /// Makes an edit that adds or removes spans, and chooses those that it returns.
    fn reshape(
        &mut self,
        document: &mut Document,
        label: &str,
        edit: impl FnOnce(&mut Markup) -> Vec<SpanId>,
    ) {
        let mut chosen = Vec::new();
        document.edit_markup(label, |markup| chosen = edit(markup));
        self.choose(document, chosen);
    }

    fn edit_chosen(&self, document: &mut Document, label: &str, edit: impl FnMut(&mut Span)) {
        document.edit_markup(label, |markup| spans::edit(markup, &self.chosen, edit));
    }

    /// Those of a leg or the root, and edits, stay as they are.
    fn anchor_chosen(&self, document: &mut Document, label: &str, anchor: &Anchor) {
        let hands = self.steering(document);
        document
            .edit_markup(label, |markup| spans::edit(markup, &hands, |span| span.anchor = anchor.clone()));
    }

    /// The chosen spans of the hands that are no edits.
    fn steering(&self, document: &Document) -> Vec<SpanId> {
        let is_plain =
            |id: SpanId| spans::get(document.markup(), id).is_some_and(|span| span.edit().is_none());
        self.chosen.iter().copied().filter(|&id| id.0.hand().is_some() && is_plain(id)).collect()
    }

    /// The span that was chosen last.
    fn active<'a>(&self, document: &'a Document) -> Option<(SpanId, &'a Span)> {
        self.chosen.last().and_then(|&id| Some((id, spans::get(document.markup(), id)?)))
    }
}

impl MarkupWorkspace {
    /// Each with its name on the toolbar and in the menu, its key, and what it shows.
    fn views(&mut self) -> [(&mut bool, [&'static str; 2], super::menus::Shortcut, &'static str); 3] {
        [
            (
                &mut self.shows_before,
                ["Before", "Before the last edit"],
                key(Key::Backslash),
                "The bodies as they were before the last edit",
            ),
            (
                &mut self.is_sweeping,
                ["Sweep", "Sweep a slider"],
                key(Key::W),
                "This frame across the range of a slider",
            ),
            (
                &mut self.shows_source,
                ["Source", "Source body"],
                shift(Key::S),
                "The clip on the body that it was made for",
            ),
        ]
    }

    fn stage(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let editor = Editor::of(&mut self.editor, &studio.document);
        self.sweep.take_if(|sweep| !self.is_sweeping || !sweep.suits(studio));
        if self.is_sweeping && self.sweep.is_none() {
            let scope =
                editor.active(&studio.document).and_then(|(_, span)| Some(span.edit()?.scope.clone()));
            let sweep = Sweep::new(studio, scope, ui.ctx().time());
            self.sweep = studio.messages.report(sweep).flatten();
            (self.is_sweeping, studio.transport.is_playing) = (self.sweep.is_some(), false);
        }
        let mut source = None;
        self.gallery.toolbar(ui, studio);
        let mut room = ui.available_rect_before_wrap();
        if self.shows_source {
            let (left, right) = room.split_left_right_at_fraction(0.24);
            (source, room) = (Some(left.with_max_x(left.right() - 5.0)), right);
        }
        self.gallery.is_locked = editor.posing.is_some();
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(room));
        let tiles = match &self.sweep {
            Some(sweep) => sweep.show(ui, studio, &mut self.gallery),
            None => self.gallery.show_tested(ui, studio),
        };
        for tile in &tiles {
            editor.pick_slot(tile, studio);
            editor.gizmos(ui, tile, studio);
            review::tag(tile, studio);
        }
        editor.posing.take_if(|posing| tiles.iter().all(|tile| tile.id != Some(posing.body)));
        if let Some((rect, beside)) = source.zip(tiles.first()) {
            SourcePanel::of(&mut self.source, studio).show(ui, rect, beside, studio);
        }
    }
}

impl Workspace for MarkupWorkspace {
    fn title(&self) -> &'static str {
        TITLE
    }

    fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        Editor::of(&mut self.editor, &studio.document).menus(menus, studio);
        for (is_on, [_, name], shortcut, _) in self.views() {
            menus.switch(Menu::View, name, shortcut, is_on);
        }
        menus.gap(Menu::View);
        self.gallery.menus(menus, studio);
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        // An edit is seen at once, whatever was being shown.
        self.shows_before &= studio.lineup.has_before() && self.steps == studio.document.steps();
        (studio.lineup.shows_before, self.steps) = (self.shows_before, studio.document.steps());
        let editor = Editor::of(&mut self.editor, &studio.document);
        editor.use_clipboard(ui.ctx(), studio);
        let side = theme::resizable(Panel::right("inspector"), 286.0, 270.0..=420.0);
        side.show(ui, |ui| editor.inspector(ui, studio));

        if let Some((from, to)) = editor.wanted_view.take() {
            self.timeline.zoom_to(from, to);
        }
        let room = ui.available_height();
        let lanes = Panel::bottom("lanes")
            .frame(theme::panel())
            .resizable(true)
            .default_size(0.4 * room + lanes::SLIM_LANES);
        let least =
            (if editor.proposal.is_some() { 330.0 } else { 270.0 } + lanes::SLIM_LANES).min(0.7 * room);
        lanes.size_range(least..=(room - 140.0).max(least)).show(ui, |ui| {
            let panel = ui.max_rect();
            ui.horizontal(|ui| {
                Editor::of(&mut self.editor, &studio.document).toolbar(ui, studio);
                ui.separator();
                for (is_on, [name, _], shortcut, meaning) in self.views() {
                    let keys = shortcut.map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
                    *is_on ^= chip(ui, name, *is_on).on_hover_text(format!("{meaning}  ({keys})")).clicked();
                }
            });
            let editor = Editor::of(&mut self.editor, &studio.document);
            self.timeline.show(ui, studio, |ui, studio, axis| editor.lanes(ui, studio, axis));
            // A panel shrinks to what it holds, and the lanes take what the panel gives.
            ui.expand_to_include_rect(panel);
        });
        theme::stage().show(ui, |ui| self.stage(ui, studio));
    }
}
