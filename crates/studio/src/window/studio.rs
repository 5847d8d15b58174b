//! The studio's window. It sleeps until there is input, or egui asks for a frame.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use akimbo_core::{Error, Result};
use akimbo_render::device_lost;
use egui::{Event, ViewportEvent, ViewportId};
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::Window;

use super::screen::{Screen, SurfaceFrame};
use super::{Application, WindowHandler};
use crate::app::App;
use crate::{Dialogs, Graphics, Launch, Studio, theme};

/// Shows the studio until it is closed. `display` comes from [`open_display`](super::open_display).
pub fn run(display: EventLoop<()>, launch: Launch) -> Result<()> {
    let mut application = Application::new(|events| StudioWindow::new(events, launch));
    let failed = |error| Error::graphics(format!("the window failed: {error}"), "start the studio again");
    display.run_app(&mut application).map_err(failed)?;
    application.outcome
}

struct StudioWindow {
    app: App,
    input: egui_winit::State,
    /// Input that waits for a frame of its own.
    backlog: VecDeque<Event>,
    title: String,
    /// What the window shows.
    painted: Vec<egui::epaint::ClippedShape>,
    /// When the device was last lost.
    losses: Vec<Instant>,
    screen: Screen,
}

impl WindowHandler for StudioWindow {
    fn handle(&mut self, events: &ActiveEventLoop, event: &WindowEvent) -> Result<bool> {
        match event {
            WindowEvent::RedrawRequested => return self.update(events, true),
            WindowEvent::CloseRequested => {
                let viewport = self.input.egui_input_mut().viewports.entry(ViewportId::ROOT).or_default();
                viewport.events.push(ViewportEvent::Close);
            }
            _ => {}
        }
        if self.input.on_window_event(&self.screen.window, event).repaint {
            self.screen.window.request_redraw();
        }
        Ok(true)
    }

    fn wake(&mut self, events: &ActiveEventLoop) -> Result<bool> {
        self.update(events, false)
    }

    fn close(mut self, outcome: Result<()>) -> Result<()> {
        let is_kept = self.app.keep_work();
        let kept = "start the studio again, and it will offer the work that was not saved";
        outcome.map_err(|error| if is_kept { error.with_remedy(kept) } else { error })
    }
}

impl StudioWindow {
    fn new(events: &ActiveEventLoop, launch: Launch) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("Akimbo")
            .with_theme(Some(winit::window::Theme::Dark))
            .with_inner_size(LogicalSize::new(1280, 720))
            .with_min_inner_size(LogicalSize::new(900, 540));
        let mut opened = None;
        let graphics = || {
            let screen = opened.insert(Screen::open(events, attributes)?);
            Graphics::opening(screen.gpu.clone(), screen.format)
        };
        let mut studio = Studio::start(graphics, Dialogs::on_desktop(), home())?;
        studio.cache = akimbo_core::audit::Cache::usual_folder();
        let screen =
            opened.ok_or_else(|| Error::graphics("the window did not open", "start the studio again"))?;
        let ctx = egui::Context::default();
        theme::apply(&ctx);
        let (density, longest) = (screen.window.scale_factor() as f32, screen.gpu.longest_side() as usize);
        let input =
            egui_winit::State::new(ctx, ViewportId::ROOT, &screen.window, Some(density), None, Some(longest));
        Ok(Self {
            app: App::new(studio, launch),
            input,
            backlog: VecDeque::new(),
            title: String::new(),
            painted: Vec::new(),
            losses: Vec::new(),
            screen,
        })
    }

    /// Takes a new device if the old one is lost, and says whether it has.
    fn reconnect(&mut self, events: &ActiveEventLoop) -> Result<bool> {
        /// A device that is lost more often than this within that time is not worth another try.
        const MOST_LOSSES: (usize, Duration) = (3, Duration::from_secs(30));
        if !self.screen.gpu.is_lost() {
            return Ok(false);
        }
        // Opening a device on a driver in trouble may be the end of the process.
        self.app.keep_work();
        self.losses.retain(|loss| loss.elapsed() < MOST_LOSSES.1);
        self.losses.push(Instant::now());
        if self.losses.len() > MOST_LOSSES.0 {
            return Err(device_lost());
        }
        self.screen.reconnect(events)?;
        self.app.studio.replace_device(self.screen.gpu.clone(), self.screen.format).map(|()| true)
    }

    /// Runs a frame, and plans the next. Returns whether the window stays open.
    fn update(&mut self, events: &ActiveEventLoop, must_paint: bool) -> Result<bool> {
        events.set_control_flow(ControlFlow::Wait);
        let is_new = self.reconnect(events)?;
        match self.frame(must_paint || is_new)? {
            _ if self.app.studio.document.is_closed() => return Ok(false),
            Duration::ZERO => self.screen.window.request_redraw(),
            delay => events.set_control_flow(ControlFlow::wait_duration(delay)),
        }
        Ok(true)
    }

    /// Returns how long the window may sleep. It also wakes to look at files and jobs, and then paints only if
    /// that has changed something.
    fn frame(&mut self, must_paint: bool) -> Result<Duration> {
        let (started, ctx, window) =
            (Instant::now(), self.input.egui_ctx().clone(), self.screen.window.clone());
        let mut input = self.input.take_egui_input(&window);
        self.backlog.extend(input.events);
        input.events = next_batch(&mut self.backlog, ctx.text_edit_focused());
        let mut output = ctx.run_ui(input, |ui| self.app.show(ui));
        self.input.handle_platform_output(&window, std::mem::take(&mut output.platform_output));
        // Outside a text field, Ctrl+C and its kin are keys like any other.
        self.input.set_clipboard_shortcuts(ctx.text_edit_focused());
        let title = self.app.title();
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }

        let delay =
            output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        let delay = if self.backlog.is_empty() { delay } else { Duration::ZERO };
        let is_same = output.shapes == self.painted && output.textures_delta.is_empty();
        if is_same && !must_paint && !self.app.studio.graphics.has_drawn() {
            return Ok(delay);
        }
        self.painted.clone_from(&output.shapes);

        let shapes =
            crate::graphics::tessellate(&ctx, std::mem::take(&mut output.shapes), output.pixels_per_point);
        let (worked, frame) = (started.elapsed(), self.screen.next_frame());
        let (resumed, graphics) = (Instant::now(), &mut self.app.studio.graphics);
        let target = frame.as_ref().ok().and_then(Option::as_ref).map(SurfaceFrame::target);
        let painted =
            graphics.interface.paint(&mut output.textures_delta, &shapes, output.pixels_per_point, target);
        let Some(frame) = frame? else { return Ok(Duration::from_millis(250)) };
        // Waiting here keeps the picture from falling behind the mouse, and shows what the frame cost.
        self.app.studio.messages.report(painted.and_then(|()| self.screen.gpu.wait()));
        graphics.pace((worked + resumed.elapsed()).as_secs_f32());
        let is_first = !std::mem::replace(&mut graphics.draws_views, true);
        self.screen.present(frame);
        Ok(if is_first { Duration::ZERO } else { delay })
    }
}

/// The events for one frame. When frames are slow, a whole drag or several shortcuts can arrive between two,
/// and egui would see only how they ended. So a button or a shortcut ends its batch.
fn next_batch(backlog: &mut VecDeque<Event>, is_typing: bool) -> Vec<Event> {
    let mut batch = Vec::new();
    while let Some(event) = backlog.front() {
        let is_typed = is_typing && matches!(backlog.get(1), Some(Event::Text(_)));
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

#[cfg(test)]
mod tests {
    use egui::{Key, Modifiers, PointerButton, pos2};

    use super::*;

    #[test]
    fn a_drag_and_shortcuts_that_arrive_together_get_frames_of_their_own_but_typing_does_not() {
        let (modifiers, moved) = (Modifiers::NONE, |x| Event::PointerMoved(pos2(x, 0.0)));
        let button = |pressed| Event::PointerButton {
            pos: pos2(0.0, 0.0),
            button: PointerButton::Primary,
            pressed,
            modifiers,
        };
        let key = |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        let text = |text: &str| Event::Text(text.into());
        let drag = [moved(0.0), button(true), moved(1.0), moved(2.0), button(false)];
        let keys = [key(Key::Home), key(Key::End), key(Key::A), text("a"), key(Key::B), text("b")];
        let mut backlog: VecDeque<Event> = drag.into_iter().chain(keys).collect();
        let sizes =
            std::iter::from_fn(|| Some(next_batch(&mut backlog, true).len()).filter(|&size| size > 0));
        assert_eq!(sizes.collect::<Vec<_>>(), [1, 1, 2, 1, 1, 1, 4]);
    }
}
