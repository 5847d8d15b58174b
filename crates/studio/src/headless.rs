//! The studio without a window: what it would have opened, and its frames for `akimbo bench`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use akimbo_core::{Access, Animation, Body, Result, Shape};
use akimbo_render::Gpu;
use egui::{Event, PointerButton, Pos2, RawInput, Rect, vec2};

use super::app::App;
use super::document::Notice;
use super::graphics::FORMAT;
use super::{Dialogs, Document, Graphics, Launch, Studio, create, markup, preview, theme};

/// Opens files as the studio does. Gives the clip, and a body with its name: that of the last body file, or
/// else sumo if there is one.
pub fn open_for_preview(
    files: &[PathBuf],
    access: &Access,
    warn: impl Fn(String),
) -> Result<(String, Body, Animation)> {
    let mut document = Document::new(None)?;
    document.access().allow(access.places());
    files.iter().for_each(|path| document.open(path));
    document.wait();
    for notice in document.take_notices() {
        match notice {
            Notice::Error(error) => return Err(error),
            Notice::Warning(text) => warn(text),
            Notice::Info(_) => {}
        }
    }
    let given = Some(document.selected()).filter(|test| document.body_path(test.id).is_some());
    let test =
        given.or(document.bodies().iter().find(|test| test.name == "sumo")).unwrap_or(document.selected());
    Ok((test.name.clone(), test.body.clone(), document.animation().clone()))
}

/// The whole application at 1280x720, a frame at a time.
pub struct Headless {
    app: App,
    ctx: egui::Context,
    events: Vec<Event>,
    pointer: Pos2,
    opened: Instant,
    /// For recovery files, whose writing is part of an edit.
    _home: Option<tempfile::TempDir>,
}

impl Headless {
    const SIZE: egui::Vec2 = vec2(1280.0, 720.0);

    /// Opens it and paints the first frame, as the window does.
    pub fn new(launch: Launch) -> Result<Self> {
        let temporary = tempfile::tempdir().ok();
        let home = temporary.as_ref().map_or_else(std::env::temp_dir, |folder| folder.path().into());
        let graphics = || Graphics::opening(Gpu::headless()?, FORMAT);
        let (studio, ctx) =
            (Studio::start(graphics, Dialogs::in_window(home.clone()), home)?, egui::Context::default());
        theme::apply(&ctx);
        let app = App::new(studio, launch);
        let mut headless = Self {
            app,
            ctx,
            events: Vec::new(),
            pointer: egui::pos2(640.0, 718.0),
            opened: Instant::now(),
            _home: temporary,
        };
        headless.run(true).map(|_| headless)
    }

    /// All that the CPU does for a frame, uploads included. With `is_drawn`, also waits for its pixels.
    pub fn frame(&mut self, is_drawn: bool) -> Result<()> {
        self.app.studio.graphics.draws_views = is_drawn;
        self.run(is_drawn).map(drop)
    }

    fn run(&mut self, is_painted: bool) -> Result<egui::PlatformOutput> {
        let started = Instant::now();
        let screen_rect = Some(Rect::from_min_size(egui::Pos2::ZERO, Self::SIZE));
        let (events, time) = (std::mem::take(&mut self.events), Some(self.opened.elapsed().as_secs_f64()));
        let input = RawInput { screen_rect, events, time, ..RawInput::default() };
        let mut output = self.ctx.run_ui(input, |ui| self.app.show(ui));

        let (shapes, graphics) =
            (crate::graphics::tessellate(&self.ctx, output.shapes, 1.0), &mut self.app.studio.graphics);
        if is_painted {
            graphics.picture(&mut output.textures_delta, &shapes, Self::SIZE, 1.0)?;
            graphics.pace(started.elapsed().as_secs_f32());
        } else {
            graphics.interface.paint(&mut output.textures_delta, &shapes, 1.0, None)?;
            graphics.renderer.gpu.queue.submit([]);
        }
        Ok(output.platform_output)
    }

    /// Whether background work goes on.
    pub fn is_working(&self) -> bool {
        !self.app.studio.jobs.is_idle()
    }

    pub fn go_to_create(&mut self) {
        self.app.studio.go_to(create::TITLE);
    }

    pub fn go_to_preview(&mut self) {
        self.app.studio.go_to(preview::TITLE);
    }

    /// Opens a file in Markup, paused at a time.
    pub fn go_to_markup(&mut self, path: &Path, time: f32) {
        let studio = &mut self.app.studio;
        studio.document.open(path);
        studio.document.wait();
        studio.transport.fit(studio.document.animation().duration(), studio.document.animation().clip().rate);
        studio.transport.seek(time);
        studio.go_to(markup::TITLE);
    }

    /// Runs a frame, and gives the middle of the widget of this name there.
    pub fn find(&mut self, name: &str) -> Result<Option<[f32; 2]>> {
        self.ctx.enable_accesskit();
        let output = self.run(false)?;
        self.ctx.disable_accesskit();
        let nodes = output.accesskit_update.into_iter().flat_map(|update| update.nodes);
        let bounds = nodes
            .into_iter()
            .find(|(_, node)| node.label() == Some(name))
            .and_then(|(_, node)| node.bounds());
        Ok(bounds.map(|it| [it.x0.midpoint(it.x1) as f32, it.y0.midpoint(it.y1) as f32]))
    }

    /// Moves the pointer.
    pub fn point_at(&mut self, at: [f32; 2]) {
        self.pointer = at.into();
        self.events.push(Event::PointerMoved(self.pointer));
    }

    /// Presses or releases the mouse button, as in a drag. At first the pointer is over nothing.
    pub fn hold(&mut self, pressed: bool) {
        let (pos, button, modifiers) = (self.pointer, PointerButton::Primary, egui::Modifiers::NONE);
        self.events.push(Event::PointerButton { pos, button, pressed, modifiers });
    }

    /// The name of the last edit.
    pub fn last_edit(&self) -> Option<&str> {
        self.app.studio.document.undo_label()
    }

    /// Drags with the right button, from the middle of the window to so many points beside it; or lets go.
    pub fn orbit(&mut self, points: Option<f32>) {
        let (pos, modifiers) =
            ((Self::SIZE / 2.0).to_pos2() + vec2(points.unwrap_or(0.0), 0.0), egui::Modifiers::NONE);
        let (button, pressed) = (PointerButton::Secondary, points.is_some());
        self.events.extend(points.map(|_| Event::PointerMoved(pos)));
        if self.ctx.input(|input| input.pointer.secondary_down()) != pressed {
            self.events.push(Event::PointerButton { pos, button, pressed, modifiers });
        }
    }

    /// Zooms in on what is under the pointer.
    pub fn zoom(&mut self, factor: f32) {
        self.events.push(Event::Zoom(factor));
    }

    /// Edits the selected body, as a slider does.
    pub fn reshape(&mut self, shape: Shape) {
        let document = &mut self.app.studio.document;
        document.edit_body(document.selected().id, "Reshape", |own| *own = shape);
    }
}
