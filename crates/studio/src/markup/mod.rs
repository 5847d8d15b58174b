//! The Markup workspace: a lane of spans for each hand, each leg and the root, under the line-up on which every edit shows at once.

mod commands;
mod curves;
mod distances;
mod drag;
mod inspector;
mod lanes;
mod paint;
mod pick;
mod proposal;
mod spans;
#[cfg(test)]
mod tests;

use akimbo_core::Markup;
use akimbo_core::contact::{Anchor, Lane, Span};
use akimbo_core::formats::source::Source;
use egui::{Panel, Ui};

use self::distances::SlotDistances;
use self::drag::Drag;
use self::spans::SpanId;
pub(super) use self::spans::mirrored;
use super::document::Document;
use super::lineup::{Gallery, Timeline};
use super::{Menus, Studio, Workspace, theme};

#[derive(Default)]
pub(super) struct MarkupWorkspace {
    gallery: Gallery,
    timeline: Timeline,
    editor: Option<Editor>,
}

/// What is chosen and under way in one take.
struct Editor {
    source: Source,
    distances: SlotDistances,
    /// The last is the one that the inspector shows.
    chosen: Vec<SpanId>,
    /// How many spans each lane had when they were chosen. An undo that adds or removes one ends the choice.
    counts: [usize; Lane::ALL.len()],
    drag: Option<Drag>,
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
            editor.drag = None;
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

    /// Those of a leg or the root can only be free, and stay so.
    fn anchor_chosen(&self, document: &mut Document, label: &str, anchor: &Anchor) {
        let hands: Vec<SpanId> = self.chosen.iter().copied().filter(|id| id.0.hand().is_some()).collect();
        document
            .edit_markup(label, |markup| spans::edit(markup, &hands, |span| span.anchor = anchor.clone()));
    }

    /// The span that was chosen last.
    fn active<'a>(&self, document: &'a Document) -> Option<(SpanId, &'a Span)> {
        self.chosen.last().and_then(|&id| Some((id, spans::get(document.markup(), id)?)))
    }
}

impl Workspace for MarkupWorkspace {
    fn title(&self) -> &'static str {
        "Markup"
    }

    fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        Editor::of(&mut self.editor, &studio.document).menus(menus, studio);
        self.gallery.menus(menus, studio);
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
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
            .default_size(0.5 * room + lanes::SLIM_LANES);
        let least =
            (if editor.proposal.is_some() { 340.0 } else { 280.0 } + lanes::SLIM_LANES).min(0.7 * room);
        lanes.size_range(least..=(room - 140.0).max(least)).show(ui, |ui| {
            let panel = ui.max_rect();
            editor.toolbar(ui, studio);
            self.timeline.show(ui, studio, |ui, studio, axis| editor.lanes(ui, studio, axis));
            // A panel shrinks to what it holds, and the lanes take what the panel gives.
            ui.expand_to_include_rect(panel);
        });
        theme::stage().show(ui, |ui| {
            self.gallery.show_all(ui, studio).iter().for_each(|tile| editor.pick_slot(tile, studio));
        });
    }
}
