//! The studio's window. It sleeps until there is input, or egui asks for a frame.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Event, ViewportEvent, ViewportId};
use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::app::App;
use super::{Dialogs, Graphics, Launch, Studio, theme};
use crate::render::{Screen, Target};
use crate::{Error, Result};

/// Shows the studio until it is closed. `display` comes from [`crate::render::open_display`].
pub(crate) fn run(display: EventLoop<()>, launch: Launch) -> Result<()> {
    let mut host = Host { launch: Some(launch), open: None, outcome: Ok(()) };
    let failed = |error| Error::new(format!("the window failed: {error}"), "start the studio again");
    display.run_app(&mut host).map_err(failed)?;
    host.outcome
}

struct Host {
    launch: Option<Launch>,
    open: Option<Open>,
    outcome: Result<()>,
}

impl Host {
    fn close(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        (self.open, self.outcome) = (None, outcome);
        events.exit();
    }
}

impl ApplicationHandler for Host {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.launch.take().map(|launch| Open::new(events, launch)) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => self.close(events, Err(error)),
            None => {}
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some(open)) = (cause, &self.open) {
            events.set_control_flow(ControlFlow::Wait);
            open.screen.window.request_redraw();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::Destroyed => self.close(events, Ok(())),
            WindowEvent::RedrawRequested => match open.redraw() {
                Ok(_) if open.app.studio.document.is_closed() => self.close(events, Ok(())),
                Ok(Duration::ZERO) => open.screen.window.request_redraw(),
                Ok(delay) => events.set_control_flow(
                    Instant::now().checked_add(delay).map_or(ControlFlow::Wait, ControlFlow::WaitUntil),
                ),
                Err(error) => self.close(events, Err(error)),
            },
            _ => open.handle(&event),
        }
    }
}

struct Open {
    app: App,
    input: egui_winit::State,
    /// Input that waits for a frame of its own.
    backlog: VecDeque<Event>,
    title: String,
    screen: Screen,
}

impl Open {
    fn new(events: &ActiveEventLoop, launch: Launch) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("Akimbo")
            .with_theme(Some(winit::window::Theme::Dark))
            .with_inner_size(LogicalSize::new(1280, 720))
            .with_min_inner_size(LogicalSize::new(900, 540));
        let screen = Screen::open(events, attributes)?;
        let ctx = egui::Context::default();
        theme::apply(&ctx);
        let (density, longest) = (screen.window.scale_factor() as f32, screen.gpu.longest_side() as usize);
        let input =
            egui_winit::State::new(ctx, ViewportId::ROOT, &screen.window, Some(density), None, Some(longest));
        let studio =
            Studio::new(Graphics::new(screen.gpu.clone(), screen.format)?, Dialogs::on_desktop(), home())?;
        Ok(Self {
            app: App::new(studio, launch),
            input,
            backlog: VecDeque::new(),
            title: String::new(),
            screen,
        })
    }

    fn handle(&mut self, event: &WindowEvent) {
        if matches!(event, WindowEvent::CloseRequested) {
            self.input
                .egui_input_mut()
                .viewports
                .entry(ViewportId::ROOT)
                .or_default()
                .events
                .push(ViewportEvent::Close);
        }
        if self.input.on_window_event(&self.screen.window, event).repaint {
            self.screen.window.request_redraw();
        }
    }

    /// Returns how long the window may sleep.
    fn redraw(&mut self) -> Result<Duration> {
        let (started, ctx, window) =
            (Instant::now(), self.input.egui_ctx().clone(), self.screen.window.clone());
        let mut input = self.input.take_egui_input(&window);
        self.backlog.extend(input.events);
        input.events = next_batch(&mut self.backlog);
        let mut output = ctx.run_ui(input, |ui| self.app.show(ui));
        self.input.handle_platform_output(&window, std::mem::take(&mut output.platform_output));
        // Outside a text field, Ctrl+C and its kin are keys like any other.
        self.input.set_clipboard_shortcuts(ctx.text_edit_focused());
        let title = self.app.title();
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }

        let shapes = ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        let (worked, frame) = (started.elapsed(), self.screen.next_frame());
        let (resumed, graphics) = (Instant::now(), &mut self.app.studio.graphics);
        let texture = frame.as_ref().ok().and_then(Option::as_ref).map(|frame| &frame.texture);
        let view = texture.map(|texture| {
            (texture.create_view(&Default::default()), UVec2::new(texture.width(), texture.height()))
        });
        let target =
            view.as_ref().map(|(view, size)| Target { view, format: self.screen.format, size: *size });
        graphics.paint(&mut output.textures_delta, &shapes, output.pixels_per_point, target);
        let Some(frame) = frame? else { return Ok(Duration::from_millis(250)) };
        // Waiting here keeps the picture from falling behind the mouse, and shows what the frame cost.
        drop(self.screen.gpu.device.poll(wgpu::PollType::wait_indefinitely()));
        graphics.pace((worked + resumed.elapsed()).as_secs_f32());
        self.screen.present(frame);
        let delay =
            output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        Ok(if self.backlog.is_empty() { delay } else { Duration::ZERO })
    }
}

/// The events for one frame. When frames are slow, a whole drag or several shortcuts can arrive between two,
/// and egui would see only how they ended. So a button or a shortcut ends its batch.
fn next_batch(backlog: &mut VecDeque<Event>) -> Vec<Event> {
    let mut batch = Vec::new();
    while let Some(event) = backlog.front() {
        let is_typed = matches!(backlog.get(1), Some(Event::Text(_)));
        let (starts, ends) = match event {
            Event::PointerButton { .. } => (true, true),
            Event::Key { pressed: true, .. } => (false, !is_typed),
            _ => (false, false),
        };
        if starts && batch.iter().any(|earlier| matches!(earlier, Event::PointerMoved(_))) {
            break;
        }
        batch.extend(backlog.pop_front());
        if ends {
            break;
        }
    }
    batch
}

/// `AKIMBO_HOME`, or else the user's usual folder for a program's state.
fn home() -> PathBuf {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let below = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/state" };
    let usual =
        || set("XDG_STATE_HOME").or_else(|| set("LOCALAPPDATA")).or_else(|| Some(set("HOME")?.join(below)));
    set("AKIMBO_HOME").unwrap_or_else(|| usual().unwrap_or_else(std::env::temp_dir).join("akimbo"))
}
