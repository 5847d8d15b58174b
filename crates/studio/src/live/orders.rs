//! Telling Sims what to do: the menu on whatever is clicked, the queue of orders, and posted jobs.

use akimbo_life::catalogue::Form;
use akimbo_life::{Command, Target};
use egui::accesskit::Role;
use egui::{Align2, Area, FontId, Key, Rect, Sense, Ui, WidgetInfo, vec2};
use glam::Vec3Swizzles;

use super::Play;
use super::game::Game;
use super::menu::Popup;
use crate::widgets::{self, Icon};
use crate::{Pane, Studio, theme};

impl Play {
    /// Opens and shows the menu, and returns what to highlight.
    pub(super) fn point(&mut self, ui: &Ui, pane: &Pane, studio: &mut Studio) -> Option<Target> {
        let at = pane.response.hover_pos().filter(|_| !pane.response.dragged());
        let hovered = at.and_then(|at| self.game.pick(pane, at));
        if let Some(at) = at.filter(|_| pane.response.clicked()) {
            let world = &self.game.world;
            let is_flat = |id| {
                world.lot.object(id).is_some_and(|object| world.catalogue[object.kind].form == Form::Flat)
            };
            let floor = pane.floor(at).filter(|_| hovered.and_then(Target::object).is_some_and(is_flat));
            let floor = floor.map(|point| Target::Spot(point.xz()));
            // A click on the floor first only closes a menu.
            let target = hovered.filter(|target| self.popup.is_none() || !matches!(target, Target::Spot(_)));
            self.popup = target.map(|target| Popup::new(target, floor, at, &self.game));
        }
        if pane.response.dragged() || ui.input(|input| input.key_pressed(Key::Escape)) {
            self.popup = None;
        }
        let Some(popup) = &mut self.popup else { return hovered };
        let area = Area::new(ui.scope_id().with("menu"))
            .order(egui::Order::Foreground)
            .fixed_pos(popup.at + vec2(14.0, -14.0));
        let shown = area.constrain_to(pane.rect).show(ui.ctx(), |ui| {
            egui::Frame::menu(ui.style()).show(ui, |ui| popup.show(ui, &mut self.game, studio)).inner
        });
        let target = popup.target;
        self.popup.take_if(|_| shown.inner);
        Some(target)
    }

    /// The chosen Sim's act and the orders behind it, down the view's left side. A click cancels one.
    pub(super) fn queue(&mut self, ui: &Ui, pane: &Pane, studio: &mut Studio) {
        let Some(sim) = self.game.sim().filter(|sim| sim.is_here()) else { return };
        let sentence = self.game.world.sentence(sim);
        let waiting = sim.queue.iter().enumerate().map(|(index, &choice)| (Some(index), choice));
        let (id, entries): (_, Vec<_>) =
            (sim.id, sim.act.iter().map(|act| (None, act.choice)).chain(waiting).collect());
        for (row, (queued, choice)) in entries.into_iter().enumerate() {
            let label = self.game.world.catalogue[choice.interaction].label.clone();
            let words = queued
                .map_or_else(|| sentence.clone(), |_| format!("Then {}", self.game.world.phrase(choice)));
            let text = pane.painter.layout_no_wrap(words, FontId::proportional(14.0), theme::TEXT);
            let corner = pane.rect.min + vec2(10.0, 10.0 + 44.0 * row as f32);
            let rect = Rect::from_min_size(corner, vec2(text.size().x + 78.0, 40.0));
            let response = ui.interact(rect, ui.scope_id().with(("queue", row)), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Cancel {label}")));
            pane.painter.rect_filled(rect, 8, if queued.is_none() { theme::CHOSEN } else { theme::PLATE });
            let picture = self.game.picture_of(choice.target).unwrap_or(akimbo_life::sim::Picture::Sim(id));
            let thumbnail = Rect::from_min_size(rect.min + vec2(4.0, 4.0), vec2(32.0, 32.0));
            self.thumbnails.paint(ui, thumbnail, picture, &mut self.game);
            let words = Align2::LEFT_CENTER.anchor_size(rect.left_center() + vec2(44.0, 0.0), text.size());
            pane.painter.galley(words.min, text, theme::TEXT);
            let colour = if response.hovered() { theme::FAULT } else { theme::WEAK };
            Icon::Close.paint(&pane.painter, rect.right_center() - vec2(16.0, 0.0), colour);
            if response.on_hover_text("Cancel").clicked() {
                self.game.apply(Command::Cancel { sim: id, queued }, studio);
            }
        }
    }
}

pub(super) fn jobs(ui: &mut Ui, game: &mut Game, studio: &mut Studio) {
    if game.world.jobs.is_empty() {
        ui.weak("No job is posted. Click an object, and then Job beside what should be done.");
    }
    for job in game.world.jobs.clone() {
        ui.horizontal_wrapped(|ui| {
            if widgets::icon_button(ui, Icon::Close, "Withdraw the job", false).clicked() {
                game.apply(Command::Withdraw(job.id), studio);
            }
            ui.label(game.describe(job.choice));
            ui.weak(game.world.worker(job.id).map_or("waiting", |id| game.world[id].name()));
        });
    }
}
