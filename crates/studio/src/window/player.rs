//! A window that plays pictures until it is closed, or Escape or Cmd+Q is pressed.

use std::time::Instant;

use akimbo_core::Result;
use akimbo_render::{Renderer, Target};
use glam::UVec2;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{Key, NamedKey};
use winit::window::Window;

use super::controls::{Controls, Input};
use super::screen::{Screen, window_failed};
use super::{Application, WindowHandler, open_display};

/// Opens a window in which `paint` draws each frame, and returns when it is closed.
pub fn play_in_window(
    title: &str,
    size: UVec2,
    controls: Controls,
    paint: impl FnMut(&mut Renderer, Target, Controls) -> Result<()>,
) -> Result<()> {
    let attributes =
        Window::default_attributes().with_title(title).with_inner_size(LogicalSize::new(size.x, size.y));
    let mut application = Application::new(|events| {
        let screen = Screen::open(events, attributes)?;
        let (renderer, input) = (Renderer::new(screen.gpu.clone())?, Input::default());
        Ok(Player { screen, renderer, controls, last_frame: None, input, is_command_held: false, paint })
    });
    open_display()?.run_app(&mut application).map_err(window_failed)?;
    application.outcome
}

struct Player<Paint> {
    screen: Screen,
    renderer: Renderer,
    controls: Controls,
    last_frame: Option<Instant>,
    input: Input,
    is_command_held: bool,
    paint: Paint,
}

impl<Paint: FnMut(&mut Renderer, Target, Controls) -> Result<()>> WindowHandler for Player<Paint> {
    fn handle(&mut self, _: &ActiveEventLoop, event: &WindowEvent) -> Result<bool> {
        match event {
            WindowEvent::RedrawRequested => return self.redraw().map(|()| true),
            WindowEvent::CloseRequested => return Ok(false),
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => match event.logical_key.as_ref() {
                Key::Named(NamedKey::Escape) if !is_synthetic => return Ok(false),
                Key::Character("q") if self.is_command_held => return Ok(false),
                _ => {}
            },
            WindowEvent::ModifiersChanged(modifiers) => self.is_command_held = modifiers.state().super_key(),
            _ => {}
        }
        let (before, size) = (self.controls, self.screen.size());
        self.input.handle(event, size, self.screen.window.scale_factor() as f32, &mut self.controls);
        if self.controls.paused {
            self.last_frame = None;
        }
        if self.controls != before || matches!(event, WindowEvent::Resized(_) | WindowEvent::Occluded(false))
        {
            self.screen.window.request_redraw();
        }
        Ok(true)
    }
}

impl<Paint: FnMut(&mut Renderer, Target, Controls) -> Result<()>> Player<Paint> {
    fn redraw(&mut self) -> Result<()> {
        let Some(frame) = self.screen.next_frame()? else { return Ok(()) };
        if !self.controls.paused {
            let now = Instant::now();
            self.controls.play(self.last_frame.replace(now).map_or(0.0, |last| (now - last).as_secs_f32()));
            self.screen.window.request_redraw();
        }
        (self.paint)(&mut self.renderer, frame.target(), self.controls)?;
        self.screen.present(frame);
        Ok(())
    }
}
