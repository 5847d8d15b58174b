//! The commands on spans. One list serves the menu bar, the keys, the toolbar and the lanes' own menu.

use akimbo_core::contact::{Anchor, Hold, Lane, Span, tidy};
use akimbo_core::formats::markup;
use akimbo_core::rig::Side;
use akimbo_core::{Error, Markup};
use egui::{Button, Context, Event, Key, Ui};

use super::spans::{self, CLOSE, Grip, SpanId};
use super::{Drag, Editor};
use crate::menus::{Shortcut, command, key, shift};
use crate::widgets::chip;
use crate::{Menu, Menus, Studio};

/// Of a span that is added, in seconds.
const NEW_LENGTH: f32 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Command {
    Add,
    Split,
    TrimStart,
    TrimEnd,
    Duplicate,
    Mirror,
    Cut,
    Copy,
    Paste,
    Delete,
    ChooseAll,
    Propose,
    Zoom,
    PreviousEdge,
    NextEdge,
}

use Command::*;

const COMMANDS: [(Command, Menu, &str, Shortcut); 15] = [
    (Add, Menu::Edit, "Add span", shift(Key::A)),
    (Split, Menu::Edit, "Split at the playhead", key(Key::S)),
    (TrimStart, Menu::Edit, "Begin at the playhead", key(Key::B)),
    (TrimEnd, Menu::Edit, "End at the playhead", key(Key::E)),
    (Duplicate, Menu::Edit, "Duplicate", shift(Key::D)),
    (Mirror, Menu::Edit, "Mirror to the other side", key(Key::M)),
    (Cut, Menu::Edit, "Cut", command(Key::X)),
    (Copy, Menu::Edit, "Copy", command(Key::C)),
    (Paste, Menu::Edit, "Paste at the playhead", command(Key::V)),
    (Delete, Menu::Edit, "Delete", key(Key::X)),
    (ChooseAll, Menu::Edit, "Select all spans", command(Key::A)),
    (Propose, Menu::Edit, "Propose markup", shift(Key::P)),
    (Zoom, Menu::View, "Zoom to the selected spans", key(Key::Period)),
    (PreviousEdge, Menu::Play, "Previous edge of a span", key(Key::ArrowDown)),
    (NextEdge, Menu::Play, "Next edge of a span", key(Key::ArrowUp)),
];

impl Editor {
    pub fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        for (command, menu, label, shortcut) in COMMANDS {
            let other_key = match command {
                Delete => key(Key::Delete),
                Split if self.is_hovered => key(Key::K),
                ChooseAll if self.is_hovered => key(Key::A),
                _ => None,
            };
            let can = self.can(command, studio);
            if menus.item(menu, label, shortcut, can) || can && menus.pressed(other_key) {
                self.run(command, studio, menus.ctx());
            }
        }
        if self.is_hovered && self.can(Delete, studio) && menus.pressed(key(Key::G)) {
            self.drag = Drag::grab(self, studio.document.markup(), "Move span");
        }
        menus.switch(Menu::Edit, "Snap", None, &mut self.is_snapping);
        menus.switch(Menu::Edit, "Keep to the surface", None, &mut self.is_sticking);
        menus.switch(Menu::View, "Gizmos", shift(Key::G), &mut self.shows_gizmos);
        [Menu::Edit, Menu::View, Menu::Play].into_iter().for_each(|menu| menus.gap(menu));
    }

    pub fn toolbar(&mut self, ui: &mut Ui, studio: &mut Studio) {
        ui.horizontal(|ui| {
            let buttons = [
                (Add, "Add"),
                (Split, "Split"),
                (Duplicate, "Duplicate"),
                (Mirror, "Mirror"),
                (Delete, "Delete"),
                (Propose, "Propose"),
            ];
            for (command, short) in buttons {
                let Some(&(.., label, shortcut)) = COMMANDS.iter().find(|entry| entry.0 == command) else {
                    continue;
                };
                let keys = shortcut.map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
                let is_on = command == Propose && self.proposal.is_some();
                let button = ui.add_enabled(self.can(command, studio), Button::new(short).selected(is_on));
                let tip = format!("{label}  ({keys})");
                if button.on_hover_text(&tip).on_disabled_hover_text(&tip).clicked() {
                    self.run(command, studio, ui.ctx());
                }
            }
            ui.separator();
            let tip = "To frames, the playhead and other spans. Hold Ctrl for the opposite";
            self.is_snapping ^= chip(ui, "Snap", self.is_snapping).on_hover_text(tip).clicked();
            let tip = "A dragged hand keeps to the skin, and a foot to the floor. Hold Ctrl for the opposite";
            self.is_sticking ^= chip(ui, "Surface", self.is_sticking).on_hover_text(tip).clicked();
            let mut is_looped = studio.document.markup().looped;
            let looped = ui.checkbox(&mut is_looped, "Clip loops");
            if looped.on_hover_text("Its end runs on into its start").changed() {
                studio.document.edit_markup("Change loop", |markup| markup.looped = is_looped);
            }
        });
    }

    pub fn context_menu(&mut self, ui: &mut Ui, studio: &mut Studio) {
        for (command, _, label, shortcut) in COMMANDS.into_iter().filter(|entry| entry.1 != Menu::Play) {
            let keys = shortcut.map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
            if ui.add_enabled(self.can(command, studio), Button::new(label).shortcut_text(keys)).clicked() {
                self.run(command, studio, ui.ctx());
            }
        }
    }

    /// A window turns the clipboard's keys into events of their own.
    pub fn use_clipboard(&mut self, ctx: &Context, studio: &mut Studio) {
        if ctx.text_edit_focused() || ctx.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        for event in ctx.input(|input| input.events.clone()) {
            let command = match event {
                Event::Copy => Copy,
                Event::Cut => Cut,
                Event::Paste(text) => {
                    self.clipboard = text;
                    Paste
                }
                _ => continue,
            };
            if self.can(command, studio) {
                self.run(command, studio, ctx);
            }
        }
    }

    fn can(&self, command: Command, studio: &Studio) -> bool {
        self.drag.is_none()
            && self.posing.is_none()
            && match command {
                Add | ChooseAll | PreviousEdge | NextEdge | Zoom => true,
                Propose => studio.document.character().humanoid().is_some(),
                Split => !self.to_split(studio).is_empty(),
                Mirror => self.chosen.iter().any(|id| id.0 != Lane::Root),
                Paste => !self.clipboard.is_empty(),
                _ => !self.chosen.is_empty(),
            }
    }

    /// The chosen spans under the playhead, or with none chosen, all that are.
    fn to_split(&self, studio: &Studio) -> Vec<SpanId> {
        let is_wanted = |(id, span): &(SpanId, &Span)| {
            spans::can_split(span, studio.transport.time())
                && (self.chosen.is_empty() || self.chosen.contains(id))
        };
        spans::all(studio.document.markup()).filter(is_wanted).map(|(id, _)| id).collect()
    }

    fn run(&mut self, command: Command, studio: &mut Studio, ctx: &Context) {
        let (now, length) =
            (tidy(studio.transport.snapped(studio.transport.time())), studio.transport.duration());
        let (chosen, to_split) = (self.chosen.clone(), self.to_split(studio));
        let (document, copies) = (&mut studio.document, |markup: &Markup| spans::copies(markup, &chosen));
        match command {
            Add => {
                let gap =
                    |side| self.distances.nearest(side, now, now).first().map_or(0.0, |nearest| nearest.1);
                let nearer = if gap(Side::Right) < gap(Side::Left) { Side::Right } else { Side::Left };
                let (from, to) = studio.transport.range.unwrap_or((now, now + NEW_LENGTH));
                self.add(studio, chosen.last().map_or(Lane::Hand(nearer), |id| id.0), from, Some(to));
            }
            Split => self.reshape(document, "Split span", |markup| spans::split(markup, &to_split, now)),
            TrimStart => {
                self.edit_chosen(document, "Trim span", |span| (span.from, span.to) = (now, span.to.max(now)))
            }
            TrimEnd => self
                .edit_chosen(document, "Trim span", |span| (span.from, span.to) = (span.from.min(now), now)),
            Duplicate => {
                self.reshape(document, "Duplicate span", |markup| spans::insert(markup, copies(markup)));
                if self.is_hovered {
                    document.keep_dragging();
                    self.drag = Drag::grab(self, document.markup(), "Duplicate span");
                }
            }
            Mirror => {
                let character = document.character().clone();
                let twin = |(lane, mut span): (Lane, Span)| {
                    span.anchor = span.anchor.mirrored(|slot| {
                        let twin = spans::mirrored(slot);
                        let has_twin =
                            character.find_slot(&twin).is_some() || character.find_slot(slot).is_none();
                        if has_twin { twin } else { slot.to_owned() }
                    });
                    match lane {
                        Lane::Hand(side) => Some((Lane::Hand(side.other()), span)),
                        Lane::Leg(side) => Some((Lane::Leg(side.other()), span)),
                        Lane::Root => None,
                    }
                };
                self.reshape(document, "Mirror span", |markup| {
                    spans::insert(markup, copies(markup).into_iter().filter_map(twin))
                });
            }
            Copy | Cut => {
                let mut copied = Markup { length: tidy(length), ..Markup::default() };
                spans::insert(&mut copied, copies(document.markup()));
                self.clipboard =
                    markup::write(&[(document.animation().clip().name().to_owned(), copied)].into());
                ctx.copy_text(self.clipboard.clone());
                if command == Cut {
                    self.run(Delete, studio, ctx);
                }
            }
            Paste => self.paste(studio, now),
            Delete => self.reshape(document, "Delete span", |markup| {
                spans::remove(markup, &chosen);
                Vec::new()
            }),
            ChooseAll => self.choose(document, spans::all(document.markup()).map(|(id, _)| id).collect()),
            Propose => self.proposal = self.proposal.is_none().then(|| document.animation().proposal()),
            Zoom => {
                let ends = copies(document.markup()).into_iter().map(|(_, span)| (span.start(), span.end()));
                self.wanted_view = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).or(Some((0.0, length)));
            }
            PreviousEdge | NextEdge => {
                let (time, way) = (studio.transport.time(), if command == NextEdge { 1.0 } else { -1.0 });
                let edges = spans::all(document.markup()).flat_map(|(_, span)| [span.from, span.to]);
                let ahead = edges.map(|edge| (edge - time) * way).filter(|&gap| gap > CLOSE).reduce(f32::min);
                studio.transport.seek(time + way * ahead.unwrap_or(length));
            }
        }
    }

    /// Adds a span on the slot that a hand is nearest to then, or one that leaves a leg or the root free.
    pub fn add(&mut self, studio: &mut Studio, lane: Lane, from: f32, to: Option<f32>) {
        let from = tidy(studio.transport.snapped(from));
        let to = tidy(studio.transport.snapped(to.unwrap_or(from + NEW_LENGTH))).max(from);
        let slot = lane.hand().and_then(|side| self.distances.nearest_name(side, from, to));
        self.add_span(studio, lane, slot.map_or(Anchor::Hold(Hold::Free), Anchor::Slot), [from, to]);
    }

    pub fn add_span(&mut self, studio: &mut Studio, lane: Lane, anchor: Anchor, [from, to]: [f32; 2]) {
        let span = Span::new(anchor, from, to);
        self.reshape(&mut studio.document, "Add span", |markup| spans::insert(markup, [(lane, span)]));
    }

    fn paste(&mut self, studio: &mut Studio, now: f32) {
        let copied = markup::parse(&self.clipboard).ok().and_then(|takes| takes.into_values().next());
        let Some(mut copied) = copied else {
            let remedy = "select some and copy them, or copy a whole markup file";
            return studio.messages.fail(&Error::new("the clipboard holds no spans", remedy));
        };
        let first = spans::all(&copied).map(|(_, span)| span.from).reduce(f32::min).unwrap_or(0.0);
        let length = studio.transport.duration();
        let ids: Vec<SpanId> = spans::all(&copied).map(|(id, _)| id).collect();
        spans::shift(&mut copied, &ids, Grip::Whole, now - first, length);
        self.reshape(&mut studio.document, "Paste spans", |markup| {
            spans::insert(markup, spans::copies(&copied, &ids))
        });
    }
}
