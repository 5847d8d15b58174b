//! The Lab workspace: swap how a character decides, and see exactly why it acted.

mod bar;
mod challenges;
mod diagram;
mod dog;
mod heist;
mod home;
mod needs;
mod overlay;
mod pet;
mod session;
mod survivor;
#[cfg(test)]
mod tests;
mod timeline;
mod trace;
mod view;

use std::collections::HashMap;

use akimbo_core::Result;
use akimbo_life::content::lab::kit;
use akimbo_life::lab::{Kit, Order, Recipe, Run, Scene, Setting};
use egui::{CentralPanel, Color32, Key, Panel, Rect, ScrollArea, Ui, vec2};

use self::challenges::Challenges;
use self::session::Session;
use self::view::SceneView;
use super::menus::key;
use super::widgets::segmented;
use super::{Menu, Menus, Studio, Workspace, theme};

#[derive(Default)]
pub struct Lab {
    /// What the command line asked for, until the lab is first shown.
    first: Option<Run>,
    open: Option<Result<OpenLab>>,
}

/// The lab once it is loaded.
struct OpenLab {
    session: Session,
    context: LabContext,
    /// One for each lane that has been shown.
    views: Vec<SceneView>,
    bar: bar::Bar,
    shows_challenges: bool,
    challenges: Challenges,
    home: home::HomePanels,
    heist: heist::HeistPanels,
    survivor: survivor::SurvivorPanels,
    dog: dog::Dog,
}

/// What every scene's panels and view are given.
struct LabContext {
    palette: Palette,
    /// Whether the run is played under all four brains.
    is_four: bool,
    /// What the user has asked for in this frame.
    orders: Vec<Order>,
}

/// The colour of each action, state and mood.
struct Palette(HashMap<String, Color32>);

impl Palette {
    fn new(kit: &Kit) -> Self {
        let colours =
            kit.colors.iter().map(|(name, hex)| Some((name.to_lowercase(), Color32::from_hex(hex).ok()?)));
        Self(colours.flatten().collect())
    }

    fn of(&self, name: &str) -> Color32 {
        self.0.get(&name.to_lowercase()).copied().unwrap_or(theme::ACCENT)
    }
}

impl Lab {
    pub fn at(run: Run) -> Self {
        Self { first: Some(run), open: None }
    }
}

impl Workspace for Lab {
    fn title(&self) -> &'static str {
        "Lab"
    }

    fn heading(&self) -> Option<(String, bool)> {
        Some(("Brain lab".to_owned(), false))
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        match self.open.get_or_insert_with(|| OpenLab::new(self.first.take())) {
            Ok(open) => open.show(ui, studio),
            Err(error) => {
                _ = CentralPanel::default().show(ui, |ui| ui.colored_label(theme::FAULT, error.to_string()))
            }
        }
    }

    fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        let Some(Ok(OpenLab { session, bar, .. })) = &mut self.open else { return };
        bar.menus(menus, session, studio);
        session.is_playing ^=
            menus.item(Menu::Play, if session.is_playing { "Pause" } else { "Play" }, key(Key::Space), true);
        for (label, shortcut, ticks) in [
            ("One tick back", Key::ArrowLeft, -1),
            ("One tick on", Key::ArrowRight, 1),
            ("To the start", Key::Home, i32::MIN),
        ] {
            if menus.item(Menu::Play, label, key(shortcut), true) {
                session.step(ticks);
            }
        }
    }
}

impl OpenLab {
    fn new(first: Option<Run>) -> Result<Self> {
        let kit = kit()?;
        let run = first.map_or_else(|| Run::new(&kit, &Recipe::new(Setting::Home, 1)), Ok)?;
        Ok(Self {
            context: LabContext { palette: Palette::new(&kit), is_four: false, orders: Vec::new() },
            session: Session::new(kit, run),
            views: Vec::new(),
            bar: Default::default(),
            shows_challenges: false,
            challenges: Default::default(),
            home: Default::default(),
            heist: Default::default(),
            survivor: Default::default(),
            dog: Default::default(),
        })
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        self.session.advance(ui.input(|input| input.stable_dt));
        let strip = theme::panel().inner_margin(egui::Margin::symmetric(12, 6));
        Panel::top("lab-bar").frame(strip).show(ui, |ui| self.bar.show(ui, &mut self.session, studio));
        Panel::bottom("lab-timeline")
            .frame(strip)
            .show(ui, |ui| timeline::show(ui, &mut self.session, &self.context.palette));
        theme::fixed(Panel::left("lab-controls"), 264.0).show(ui, |ui| {
            ui.horizontal(|ui| {
                segmented(ui, &mut self.shows_challenges, &[(false, "Controls"), (true, "Challenges")])
            });
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.controls(ui, studio));
        });
        if !self.session.is_four() {
            let panel = theme::resizable(Panel::right("lab-trace"), 410.0, 390.0..=640.0);
            panel.show(ui, |ui| ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.trace(ui)));
        }
        theme::stage().show(ui, |ui| {
            if let Err(error) = self.lanes(ui, studio) {
                ui.colored_label(theme::FAULT, error.to_string());
            }
        });
        let orders = std::mem::take(&mut self.context.orders);
        for order in &orders {
            self.session.order(order, &mut studio.messages);
        }
        if self.session.is_playing || !orders.is_empty() {
            ui.ctx().request_repaint();
        }
    }

    fn controls(&mut self, ui: &mut Ui, studio: &mut Studio) {
        if self.shows_challenges {
            return self.challenges.show(ui, &mut self.session, studio);
        }
        let lab = &mut self.context;
        lab.is_four = self.session.is_four();
        match self.session.scene() {
            Scene::Home(home) => self.home.controls(ui, home, lab),
            Scene::Heist(heist) => self.heist.controls(ui, heist, &mut lab.orders),
            Scene::Survivor(scene) => self.survivor.controls(ui, scene, lab),
            Scene::Pet(pet) => pet::controls(ui, pet, lab),
        }
    }

    fn trace(&mut self, ui: &mut Ui) {
        let (palette, ahead) = (&self.context.palette, self.session.at_next_thought());
        if ahead.is_some() {
            ui.colored_label(
                theme::GOLD,
                "It has yet to think with these settings. This is its next thought.",
            );
        }
        match ahead.as_ref().map_or(self.session.scene(), Run::scene) {
            Scene::Home(home) => trace::show(ui, &home.design, home.memory(), palette),
            Scene::Heist(heist) => self.heist.trace(ui, heist, palette),
            Scene::Survivor(scene) => trace::show(ui, &scene.design, &scene.memory, palette),
            Scene::Pet(pet) => pet::trace(ui, pet, palette),
        }
    }

    /// One view, or four that share a camera.
    fn lanes(&mut self, ui: &mut Ui, studio: &mut Studio) -> Result<()> {
        const GAP: f32 = 4.0;
        let (room, count) = (ui.available_rect_before_wrap(), self.session.lanes().len());
        let size = if count > 1 { (room.size() - vec2(GAP, GAP)) / 2.0 } else { room.size() };
        while self.views.len() < count {
            self.views.push(SceneView::new(studio.tailoring)?);
        }
        self.context.is_four = count > 1;
        let (mut camera, mut kept) = (self.views[0].fit_camera(self.session.scene(), size), None);
        for (lane, (run, view)) in self.session.lanes().iter().zip(&mut self.views).enumerate() {
            let corner = room.min + (size + vec2(GAP, GAP)) * vec2((lane % 2) as f32, (lane / 2) as f32);
            let name = if count > 1 { format!("View of {}", run.recipe().brain) } else { "View".to_owned() };
            let rect = Rect::from_min_size(corner, size);
            view.lot.camera = camera;
            let mut frame =
                view.begin_frame(ui, rect, &name, self.session.between, studio, &mut self.context);
            camera = frame.pane.camera;
            match run.scene() {
                Scene::Home(home) => home::view(&mut frame, home)?,
                Scene::Heist(heist) => self.heist.view(&mut frame, heist)?,
                Scene::Survivor(scene) => self.survivor.view(&mut frame, scene)?,
                Scene::Pet(pet) => pet::view(&mut frame, pet, &mut self.dog)?,
            }
            if count > 1 {
                let at = Rect::from_min_size(corner + vec2(size.x - 62.0, 8.0), vec2(54.0, 22.0));
                let button = ui.place(at, egui::Button::new("Why?"));
                if button.accessible_name(format!("Why: {}", run.recipe().brain)).clicked() {
                    kept = kept.or(Some(lane));
                }
            }
        }
        self.views[0].lot.camera = camera;
        kept.into_iter().for_each(|lane| self.session.keep(lane));
        Ok(())
    }
}
