//! Bodies side by side, each in a tile of its own, under cameras that move together.

use std::f32::consts::{FRAC_PI_2, PI};

use egui::{Align2, Key, Rect, Stroke, StrokeKind, Ui, vec2};
use glam::Affine3A;

use super::lens::{Lens, Subject};
use super::overlays::sunk_dots;
use super::{Entry, LEVELS, Overlays, Tile, export, findings};
use crate::Correction;
use crate::render::Figure;
use crate::render::framing::{Act, Pose};
use crate::rig::Side;
use crate::studio::menus::{key, shift};
use crate::studio::{Menu, Menus, Pane, Studio, Viewport, theme, widgets};

const GAP: f32 = 5.0;

/// One workspace's view of the line-up.
pub(in crate::studio) struct Gallery {
    pub overlays: Overlays,
    /// Whether the left button orbits. Clear it while a tool drags.
    pub left_orbits: bool,
    /// Whether only the selected body is shown.
    pub is_solo: bool,
    pub(super) lens: Lens,
}

impl Default for Gallery {
    fn default() -> Self {
        Self::with(Overlays::default())
    }
}

impl Gallery {
    pub fn with(overlays: Overlays) -> Self {
        Self { overlays, left_orbits: true, is_solo: false, lens: Lens::default() }
    }

    pub fn subject(&self) -> Subject {
        self.lens.subject
    }

    /// Moves the cameras to a part of the bodies.
    pub fn frame(&mut self, subject: Subject, studio: &mut Studio) {
        studio.lineup.follow(&studio.document);
        let level = studio.lineup.level;
        let act = studio.lineup.member(&studio.document.selected().body).act(level);
        self.lens.frame(subject, &act, studio.transport.time());
    }

    /// The commands of the View and Play menus, and export.
    pub fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        export::menus(menus, studio);
        for ((level, name), digit) in LEVELS.into_iter().zip([Key::Num1, Key::Num2, Key::Num3]) {
            if menus.choice(
                Menu::View,
                &format!("Correction: {name}"),
                key(digit),
                studio.lineup.level == level,
            ) {
                studio.lineup.level = level;
            }
        }
        menus.gap(Menu::View);
        for (is_on, name, letter, _) in self.overlays.switches() {
            menus.switch(Menu::View, name, key(letter), is_on);
        }
        menus.gap(Menu::View);
        for (subject, _, name, shortcut) in subjects() {
            if menus.choice(Menu::View, name, shortcut, self.lens.subject == subject) {
                self.frame(subject, studio);
            }
        }
        menus.gap(Menu::View);
        let sides = [
            ("From the front", Key::Num4, 0.0),
            ("From the side", Key::Num5, FRAC_PI_2),
            ("From behind", Key::Num6, PI),
        ];
        for (name, digit, yaw) in sides {
            if menus.item(Menu::View, name, key(digit), true) {
                self.lens.look_from(yaw);
            }
        }
        menus.switch(Menu::View, "Only the selected body", key(Key::Q), &mut self.is_solo);
        menus.gap(Menu::View);
        studio.transport.menus(menus);
        findings::menus(menus, studio);
    }

    /// The level of correction, the overlays and the framing, in a row that wraps.
    pub fn toolbar(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let is_roomy = ui.available_width() > 930.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            widgets::segmented(ui, &mut studio.lineup.level, &LEVELS);
            ui.add_space(10.0);
            if is_roomy {
                for (is_on, name, letter, meaning) in self.overlays.switches() {
                    *is_on ^= widgets::chip(ui, name, *is_on)
                        .on_hover_text(format!("{meaning} ({})", letter.name()))
                        .clicked();
                }
            } else {
                widgets::switches(ui, "Overlays", |ui| {
                    for (is_on, name, _, meaning) in self.overlays.switches() {
                        ui.checkbox(is_on, name).on_hover_text(meaning);
                    }
                });
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let (mut chosen, options) =
                    (None, subjects().map(|(subject, name, ..)| (Some(subject), name)));
                let lit = Some(self.lens.subject);
                widgets::segmented_as(ui, lit, &options, |subject| chosen = subject);
                chosen.into_iter().for_each(|subject| self.frame(subject, studio));
            });
        });
    }

    /// Fills the room that is left, and lets the clip play on.
    pub fn show(&mut self, ui: &mut Ui, studio: &mut Studio, entries: &[Entry]) -> Vec<Tile> {
        let Studio { document, lineup, transport, .. } = studio;
        lineup.follow(document);
        transport.fit(document.animation().duration(), document.animation().clip().rate);
        if entries.iter().any(|entry| !entry.at_rest) {
            transport.play_on(ui.ctx());
        }
        if let Some(finding) = lineup.visited.take() {
            self.is_solo = true;
            self.overlays.penetration |= findings::is_sunk(&finding);
            self.frame(findings::subject(&finding), studio);
        }
        let selected = studio.document.selected().id;
        let is_narrowed = self.is_solo && entries.iter().any(|entry| entry.id == Some(selected));
        let shown: Vec<Entry> =
            entries.iter().filter(|entry| !is_narrowed || entry.id == Some(selected)).cloned().collect();
        let room = ui.available_rect_before_wrap();
        ui.advance_cursor_after_rect(room);
        self.lens.fit(&mut studio.lineup, &shown, ui.input(|input| input.pointer.any_down()));
        let tiles = self.draw(ui, studio, &shown, room, true);
        #[cfg(test)]
        {
            let drawn = shown
                .iter()
                .zip(&tiles)
                .map(|(entry, tile)| (entry.name.clone(), (tile.pane.clone(), tile.pose.clone())));
            studio.lineup.on_screen = drawn.collect();
        }
        for tile in &tiles {
            self.react(tile, studio, entries.len() > 1);
            if tiles.len() > 1 && tile.id == Some(selected) {
                ui.painter().rect_stroke(
                    tile.pane.rect,
                    theme::ROUNDING,
                    Stroke::new(2.0, theme::ACCENT),
                    StrokeKind::Outside,
                );
            }
        }
        if is_narrowed && entries.len() > 1 {
            let corner = Rect::from_min_size(room.min + vec2(8.0, 8.0), vec2(130.0, 24.0));
            self.is_solo &=
                !ui.place(corner, egui::Button::new("Show all bodies").fill(theme::PLATE)).clicked();
        }
        if self.lens.is_gliding() {
            ui.ctx().request_repaint();
        }
        if let Some(path) = export::attend(studio) {
            let picture = self.photograph(studio, &shown, room.size());
            export::write_picture(studio, path, picture);
        }
        tiles
    }

    fn react(&mut self, tile: &Tile, studio: &mut Studio, has_others: bool) {
        let response = &tile.pane.response;
        self.lens.steer(&tile.pane, self.left_orbits);
        if let Some(id) = tile.id.filter(|_| response.clicked()) {
            studio.document.select(id);
            self.is_solo ^= response.double_clicked() && has_others;
        }
        if response.hovered() {
            let more =
                if has_others && tile.id.is_some() { "  ·  Double-click for one body or all" } else { "" };
            studio.messages.hint(format!("{}{more}", Viewport::HINT));
        }
    }

    /// `is_live` is false for a picture that is to be exported.
    pub(super) fn draw(
        &mut self,
        ui: &Ui,
        studio: &mut Studio,
        entries: &[Entry],
        room: Rect,
        is_live: bool,
    ) -> Vec<Tile> {
        let Studio { lineup, transport, graphics, messages, .. } = studio;
        let (time, rects) = (transport.time(), grid(room, entries.len(), self.lens.aspect()));
        let acts: Vec<Act> =
            entries.iter().map(|entry| lineup.member(&entry.body).act(entry.level)).collect();
        let aspect = rects.first().map_or(1.0, Rect::aspect_ratio);
        let cameras = self.lens.cameras(&acts, time, aspect, is_live.then(|| ui.ctx().time()));
        let is_moving =
            is_live && (transport.is_playing || ui.input(|input| input.pointer.is_decidedly_dragging()));
        let mut tiles = Vec::new();
        for (((entry, act), rect), camera) in entries.iter().zip(&acts).zip(rects).zip(cameras) {
            let (pane, member) =
                (Pane::new(ui, rect, &format!("View of {}", entry.name), camera), lineup.member(&entry.body));
            let pose = if entry.at_rest {
                Pose::at_rest(&act.actor)
            } else if is_live {
                member.pose(ui.ctx(), entry.level, time)
            } else {
                act.pose(time)
            };
            let sunk =
                if self.overlays.penetration && !entry.at_rest { member.sunk(&pose) } else { Vec::new() };
            let mut view = pane.view();
            if self.overlays.slots {
                let idle = if entry.at_rest { entry.body.slots().len() } else { usize::MAX };
                view.dots.extend(act.slots_in(&pose, time).into_iter().take(idle));
            }
            view.dots.extend(sunk_dots(&sunk));
            let detail = if is_moving { detail(graphics.haste(), &pane) } else { 0 };
            if let Some(model) = messages.report(member.model(&mut graphics.renderer, detail)) {
                view.figures.push(Figure {
                    model,
                    palette: &pose.palette,
                    morphs: &pose.morphs,
                    placement: Affine3A::IDENTITY,
                });
            }
            pane.draw(ui, graphics, view);
            let tile = Tile { id: entry.id, pane, pose };
            self.overlays.paint(&tile, entry, member, time, &sunk);
            if !entry.at_rest && entry.level == Correction::Full && member.ready(entry.level) != entry.level {
                widgets::tag(
                    &tile.pane.painter,
                    rect.right_top() + vec2(-6.0, 6.0),
                    Align2::RIGHT_TOP,
                    "tailoring…",
                    theme::WEAK,
                );
            }
            widgets::tag(
                &tile.pane.painter,
                rect.center_bottom() - vec2(0.0, 6.0),
                Align2::CENTER_BOTTOM,
                &entry.name,
                theme::TEXT,
            );
            tiles.push(tile);
        }
        tiles
    }
}

/// Each with its name on the toolbar, and its command.
fn subjects() -> [(Subject, &'static str, &'static str, crate::studio::menus::Shortcut); 5] {
    [
        (Subject::Body, "Body", "Frame the body", key(Key::A)),
        (Subject::Torso, "Torso", "Frame the torso", key(Key::U)),
        (Subject::Face, "Face", "Frame the face", key(Key::H)),
        (Subject::Hand(Side::Left), "Left hand", "Frame the left hand", key(Key::F)),
        (Subject::Hand(Side::Right), "Right hand", "Frame the right hand", shift(Key::F)),
    ]
}

/// A slow driver pays for every triangle, so it gets fewer for as long as the figure is too small to show it.
fn detail(haste: usize, pane: &Pane) -> usize {
    let is_close = pane.points_per_metre(pane.camera.target) > 500.0;
    haste.div_ceil(3).saturating_sub(is_close.into())
}

/// Tiles in as many columns as show a subject of this aspect largest.
fn grid(room: Rect, count: usize, aspect: f32) -> Vec<Rect> {
    let size = |columns: usize| {
        let cells = vec2(columns as f32, count.div_ceil(columns) as f32);
        ((room.size() + vec2(GAP, GAP)) / cells - vec2(GAP, GAP)).floor().max(vec2(1.0, 1.0))
    };
    // One row is easier to compare along, and so is worth a little size.
    let scale = |columns: usize| {
        size(columns).y.min(size(columns).x / aspect) * if columns == count { 1.15 } else { 1.0 }
    };
    let columns = (1..=count).max_by(|&a, &b| scale(a).total_cmp(&scale(b)).then(b.cmp(&a))).unwrap_or(1);
    let corner = |index: usize| {
        room.min + (size(columns) + vec2(GAP, GAP)) * vec2((index % columns) as f32, (index / columns) as f32)
    };
    (0..count).map(|index| Rect::from_min_size(corner(index), size(columns))).collect()
}
