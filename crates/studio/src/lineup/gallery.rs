//! Bodies side by side, each in a tile of its own, under cameras that move together.

use akimbo_render::framing::Playback;
use akimbo_render::{Figure, Scene};
use egui::{Align2, Rect, Stroke, StrokeKind, Ui, vec2};

use super::cameras::{Cameras, Framing};
use super::overlays::{kept_small, sunk_dots};
use super::{Entry, Overlays, Tile, export, findings};
use crate::{Pane, Studio, Viewport, theme};

const GAP: f32 = 5.0;

/// One workspace's view of the line-up.
pub(crate) struct Gallery {
    pub overlays: Overlays,
    /// Whether the left button orbits. Clear it while a tool drags.
    pub left_orbits: bool,
    /// Whether only the selected body is shown.
    pub is_solo: bool,
    /// Whether the cameras stay where they are though what they follow moves, as they must while a limb is dragged.
    pub is_locked: bool,
    pub(super) cameras: Cameras,
}

impl Default for Gallery {
    fn default() -> Self {
        Self::with(Overlays::default())
    }
}

impl Gallery {
    pub fn with(overlays: Overlays) -> Self {
        Self { overlays, left_orbits: true, is_solo: false, is_locked: false, cameras: Cameras::default() }
    }

    /// Moves the cameras to a part of the bodies.
    pub fn frame(&mut self, framing: Framing, studio: &mut Studio) {
        studio.lineup.follow(&studio.document);
        let level = studio.lineup.level;
        let playback = studio.lineup.member(&studio.document.selected().body).playback(level);
        self.cameras.frame(framing, &playback, studio.transport.time());
    }

    /// The toolbar, over all of the document's bodies.
    pub fn show_all(&mut self, ui: &mut Ui, studio: &mut Studio) -> Vec<Tile> {
        self.toolbar(ui, studio);
        self.show_tested(ui, studio)
    }

    /// The same without the toolbar.
    pub fn show_tested(&mut self, ui: &mut Ui, studio: &mut Studio) -> Vec<Tile> {
        let entries = studio.document.bodies().iter().map(|test| Entry::of(test, studio.lineup.level));
        let entries: Vec<Entry> = entries.collect();
        self.show(ui, studio, &entries)
    }

    /// Fills the room that is left, and lets the clip play on.
    pub fn show(&mut self, ui: &mut Ui, studio: &mut Studio, entries: &[Entry]) -> Vec<Tile> {
        let Studio { document, lineup, transport, .. } = studio;
        lineup.follow(document);
        transport.fit(document.animation().duration(), document.animation().clip().rate);
        transport.play_on(ui.ctx());
        if let Some(finding) = lineup.visited.take() {
            self.is_solo = true;
            self.overlays.penetration |= findings::is_marked(&finding);
            self.frame(findings::framing(&finding), studio);
        }
        let selected = studio.document.selected().id;
        let is_narrowed = self.is_solo && entries.iter().any(|entry| entry.id == Some(selected));
        let shown: Vec<Entry> =
            entries.iter().filter(|entry| !is_narrowed || entry.id == Some(selected)).cloned().collect();
        let room = ui.available_rect_before_wrap();
        ui.advance_cursor_after_rect(room);
        self.cameras.fit(&mut studio.lineup, &shown, ui.input(|input| input.pointer.any_down()));
        let tiles = self.draw(ui, studio, &shown, room, true);
        #[cfg(test)]
        {
            let drawn = tiles.iter().map(|tile| (tile.pane.clone(), tile.pose.clone()));
            studio.lineup.on_screen = shown.iter().map(|entry| entry.name.clone()).zip(drawn).collect();
        }
        for tile in &tiles {
            self.react(tile, studio, entries.len() > 1);
            if tiles.len() > 1 && tile.id == Some(selected) {
                let outline = Stroke::new(2.0, theme::ACCENT);
                ui.painter().rect_stroke(tile.pane.rect, theme::ROUNDING, outline, StrokeKind::Outside);
            }
        }
        if is_narrowed && entries.len() > 1 {
            let corner = Rect::from_min_size(room.min + vec2(8.0, 8.0), vec2(130.0, 24.0));
            self.is_solo &=
                !ui.place(corner, egui::Button::new("Show all bodies").fill(theme::PLATE)).clicked();
        }
        if self.cameras.is_gliding() {
            ui.ctx().request_repaint();
        }
        if let Some(path) = export::update(studio) {
            let picture = self.photograph(studio, &shown, room.size());
            export::write_picture(studio, path, picture);
        }
        tiles
    }

    fn react(&mut self, tile: &Tile, studio: &mut Studio, has_others: bool) {
        let response = &tile.pane.response;
        self.cameras.steering.steer(&tile.pane, self.left_orbits);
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
        let (time, rects) = (transport.time(), grid(room, entries.len(), self.cameras.aspect()));
        let playbacks: Vec<Playback> =
            entries.iter().map(|entry| lineup.member(&entry.body).playback(entry.level)).collect();
        let aspect = rects.first().map_or(1.0, Rect::aspect_ratio);
        let held = (self.is_locked && is_live).then(|| self.cameras.held(entries.len())).flatten();
        let cameras = held.unwrap_or_else(|| {
            self.cameras.place(&playbacks, time, aspect, is_live.then(|| ui.ctx().time()))
        });
        let is_moving =
            is_live && (transport.is_playing || ui.input(|input| input.pointer.is_decidedly_dragging()));
        let mut tiles = Vec::new();
        for (((entry, playback), rect), camera) in entries.iter().zip(&playbacks).zip(rects).zip(cameras) {
            let (pane, member) =
                (Pane::new(ui, rect, &format!("View of {}", entry.name), camera), lineup.member(&entry.body));
            let pose = if is_live { member.pose(ui.ctx(), entry.level, time) } else { playback.pose(time) };
            let sunk = if self.overlays.penetration { member.sunk(&pose) } else { Vec::new() };
            let mut scene = Scene::new(pane.camera);
            if self.overlays.slots {
                scene.dots.extend(playback.slots(&pose, time));
            }
            scene.dots.extend(sunk_dots(&sunk));
            scene.dots.iter_mut().for_each(|dot| *dot = kept_small(*dot, &pane));
            let detail = if is_moving { detail(graphics.coarseness(), &pane) } else { 0 };
            let model = messages.report(member.coarser_model(detail)).flatten().unwrap_or(&pose.shaped.model);
            scene.figures.push(Figure { model, ..pose.figure() });
            pane.draw(ui, graphics, scene);
            let tile = Tile { id: entry.id, pane, pose };
            self.overlays.paint(&tile, entry, member, time, &sunk);
            if member.ready(entry.level) != entry.level && member.results.earlier.is_none() {
                tile.pane.tag(Align2::RIGHT_TOP, [6.0, 6.0], "tailoring…", theme::WEAK);
            }
            // In a close-up the body fills the middle.
            let is_close = self.cameras.framing != Framing::Body;
            let corner = if is_close { Align2::LEFT_BOTTOM } else { Align2::CENTER_BOTTOM };
            tile.pane.tag(corner, [6.0, 6.0], &entry.name, theme::TEXT);
            tiles.push(tile);
        }
        tiles
    }
}

/// A slow driver pays for every triangle, so it gets fewer for as long as the figure is too small to show it.
fn detail(coarseness: usize, pane: &Pane) -> usize {
    let is_close = pane.points_per_metre(pane.camera.target) > 500.0;
    coarseness.div_ceil(3).saturating_sub(is_close.into())
}

/// Tiles in as many columns as show a subject of this aspect largest.
pub(crate) fn grid(room: Rect, count: usize, aspect: f32) -> Vec<Rect> {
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
