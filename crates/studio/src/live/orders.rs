//! Telling Sims what to do: the menu on whatever is clicked, the queue of orders, and posted jobs.

use akimbo_life::catalogue::Form;
use akimbo_life::{Choice, Command, Target};
use egui::accesskit::Role;
use egui::{Align2, Area, Button, FontId, Key, Pos2, Rect, RichText, Sense, Ui, WidgetInfo, vec2};
use glam::Vec3Swizzles;

use super::Play;
use super::game::Game;
use crate::widgets::{self, Icon};
use crate::{Pane, Studio, theme};

const MENU_WIDTH: f32 = 226.0;

/// An open menu.
#[derive(Clone, Copy)]
pub(super) struct Popup {
    pub target: Target,
    /// The floor that was clicked, if it is clear.
    floor: Option<Target>,
    at: Pos2,
}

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
            self.popup = target.map(|target| Popup { target, floor, at });
        }
        if pane.response.dragged() || ui.input(|input| input.key_pressed(Key::Escape)) {
            self.popup = None;
        }
        let Some(popup) = self.popup else { return hovered };
        let area = Area::new(ui.scope_id().with("menu"))
            .order(egui::Order::Foreground)
            .fixed_pos(popup.at + vec2(14.0, -14.0));
        let shown = area.constrain_to(pane.rect).show(ui.ctx(), |ui| {
            egui::Frame::menu(ui.style()).show(ui, |ui| menu(ui, popup, &mut self.game, studio)).inner
        });
        self.popup.take_if(|_| shown.inner);
        Some(popup.target)
    }

    /// The chosen Sim's act and the orders behind it, down the view's left side. A click cancels one.
    pub(super) fn queue(&mut self, ui: &Ui, pane: &Pane, studio: &mut Studio) {
        let Some(sim) = self.game.sim().filter(|sim| sim.is_here()) else { return };
        let waiting = sim.queue.iter().enumerate().map(|(index, &choice)| (Some(index), choice));
        let (id, entries): (_, Vec<_>) =
            (sim.id, sim.act.iter().map(|act| (None, act.choice)).chain(waiting).collect());
        for (row, (queued, choice)) in entries.into_iter().enumerate() {
            let label = self.game.world.catalogue[choice.interaction].label.clone();
            let text = pane.painter.layout_no_wrap(label.clone(), FontId::proportional(14.0), theme::TEXT);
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

/// Whether it has done its work.
fn menu(ui: &mut Ui, popup: Popup, game: &mut Game, studio: &mut Studio) -> bool {
    ui.set_width(MENU_WIDTH);
    ui.spacing_mut().item_spacing.y = 2.0;
    if let Some(name) = game.name_of(popup.target) {
        ui.label(RichText::new(widgets::capitalised(name)).size(15.0).color(theme::GOLD));
    }
    let Some(sim) = game.sim() else { return true };
    let targets = [popup.target].into_iter().chain(popup.floor);
    let (id, choices): (_, Vec<_>) =
        (sim.id, targets.flat_map(|target| game.world.menu(sim, target)).collect());
    let housemate =
        game.world.residents().find(|other| other.id != id && popup.target == Target::Sim(other.id));
    if let Some(other) = housemate.filter(|other| ui.button(format!("Switch to {}", other.name())).clicked())
    {
        game.chosen = Some(other.id);
        return true;
    }
    if choices.is_empty() {
        ui.weak(format!("{} can do nothing with this now.", sim.name()));
    }
    let list = egui::ScrollArea::vertical().max_height(360.0).min_scrolled_height(360.0);
    let shown = list.show(ui, |ui| choices.into_iter().filter_map(|one| entry(ui, id, one, game)).last());
    shown.inner.is_some_and(|command| game.apply(command, studio))
}

fn entry(ui: &mut Ui, sim: akimbo_life::sim::SimId, choice: Choice, game: &Game) -> Option<Command> {
    let catalogue = &game.world.catalogue;
    let label = &catalogue[choice.interaction].label;
    let felt = game.world.advertised(choice).filter(|&(motive, _)| game.world[sim].level(motive).is_some());
    let gains: Vec<_> =
        felt.map(|(motive, amount)| format!("{} {amount:+.0}", catalogue[motive].label)).collect();
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let can_post = choice.target.object().is_some();
        let width = ui.available_width() - if can_post { 44.0 } else { 0.0 };
        let mut order = ui
            .add(Button::new(label).right_text("").min_size(vec2(width, 24.0)).truncate())
            .accessible_name(label);
        if !gains.is_empty() {
            order = order.on_hover_text(gains.join(", "));
        }
        let post = can_post.then(|| {
            let button = ui.add(Button::new(RichText::new("Job").small().weak()).min_size(vec2(42.0, 24.0)));
            button
                .accessible_name(format!("Post {label}"))
                .on_hover_text("Post it as a job, for whoever has nothing more pressing")
        });
        let post = post.filter(egui::Response::clicked).map(|_| Command::Post { choice, importance: None });
        order.clicked().then_some(Command::Order { sim, choice }).or(post)
    });
    row.inner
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
