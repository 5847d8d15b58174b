//! A window that plays pictures until it is closed, or Escape or Cmd+Q is pressed.

use std::time::Instant;

use akimbo_core::Result;
use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use super::controls::Input;
use super::screen::{Screen, open_display, window_failed};
use super::{Controls, Renderer, Target};

/// Opens a window and returns when it is closed. `start` uploads what it needs, and gives the function that
/// draws each frame.
pub fn play_in_window<Start, Paint>(title: &str, size: UVec2, controls: Controls, start: Start) -> Result<()>
where
    Start: FnOnce(&mut Renderer) -> Result<Paint>,
    Paint: FnMut(&mut Renderer, Target, Controls) -> Result<()>,
{
    let events = open_display()?;
    let mut app = App { title, size, controls, start: Some(start), player: None, outcome: Ok(()) };
    events.run_app(&mut app).map_err(window_failed)?;
    app.outcome
}

struct App<'a, Start, Paint> {
    title: &'a str,
    size: UVec2,
    controls: Controls,
    start: Option<Start>,
    player: Option<(Player, Paint)>,
    outcome: Result<()>,
}

impl<Start, Paint> App<'_, Start, Paint> {
    fn close(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        // The surface must go while its display is still open.
        self.player = None;
        self.outcome = outcome;
        events.exit();
    }
}

impl<Start, Paint> ApplicationHandler for App<'_, Start, Paint>
where
    Start: FnOnce(&mut Renderer) -> Result<Paint>,
    Paint: FnMut(&mut Renderer, Target, Controls) -> Result<()>,
{
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(start) = self.start.take() else { return };
        let opened = Player::open(events, self.title, self.size, self.controls)
            .and_then(|mut player| start(&mut player.renderer).map(|paint| (player, paint)));
        match opened {
            Ok(player) => self.player = Some(player),
            Err(error) => self.close(events, Err(error)),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((player, paint)) = &mut self.player else { return };
        match event {
            WindowEvent::CloseRequested
            | WindowEvent::Destroyed
            | WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key: Key::Named(NamedKey::Escape), .. },
                is_synthetic: false,
                ..
            } => self.close(events, Ok(())),
            WindowEvent::ModifiersChanged(modifiers) => {
                player.is_command_held = modifiers.state().super_key();
                player.handle(&event);
            }
            WindowEvent::KeyboardInput { event: key, .. }
                if player.is_command_held && key.logical_key.as_ref() == Key::Character("q") =>
            {
                self.close(events, Ok(()));
            }
            WindowEvent::RedrawRequested => {
                if let Err(error) = player.redraw(paint) {
                    self.close(events, Err(error));
                }
            }
            _ => player.handle(&event),
        }
    }
}

/// An open window.
struct Player {
    screen: Screen,
    renderer: Renderer,
    controls: Controls,
    last_frame: Option<Instant>,
    input: Input,
    is_command_held: bool,
}

impl Player {
    fn open(events: &ActiveEventLoop, title: &str, size: UVec2, controls: Controls) -> Result<Self> {
        let attributes =
            Window::default_attributes().with_title(title).with_inner_size(LogicalSize::new(size.x, size.y));
        let screen = Screen::open(events, attributes)?;
        let renderer = Renderer::new(screen.gpu.clone())?;
        Ok(Self {
            screen,
            renderer,
            controls,
            last_frame: None,
            input: Input::default(),
            is_command_held: false,
        })
    }

    fn handle(&mut self, event: &WindowEvent) {
        let (before, size) = (self.controls, self.screen.size());
        self.input.handle(event, size, self.screen.window.scale_factor() as f32, &mut self.controls);
        if self.controls.paused {
            self.last_frame = None;
        }
        if self.controls != before || matches!(event, WindowEvent::Resized(_) | WindowEvent::Occluded(false))
        {
            self.screen.window.request_redraw();
        }
    }

    fn redraw(
        &mut self,
        paint: &mut impl FnMut(&mut Renderer, Target, Controls) -> Result<()>,
    ) -> Result<()> {
        let Some(frame) = self.screen.next_frame()? else { return Ok(()) };
        let size = UVec2::new(frame.texture.width(), frame.texture.height());
        if !self.controls.paused {
            let now = Instant::now();
            self.controls.play(self.last_frame.replace(now).map_or(0.0, |last| (now - last).as_secs_f32()));
            self.screen.window.request_redraw();
        }
        let view = frame.texture.create_view(&Default::default());
        paint(
            &mut self.renderer,
            Target { view: &view, format: frame.texture.format(), size },
            self.controls,
        )?;
        self.screen.present(frame);
        Ok(())
    }
}
