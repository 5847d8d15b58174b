//! A window that plays pictures until it is closed, or Escape is pressed.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Instant;

use glam::UVec2;
use wgpu::CurrentSurfaceTexture;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use super::controls::Input;
use super::gpu::{Gpu, driver_failed, no_driver};
use super::{Controls, Renderer, Target};
use crate::{Error, Result};

/// Opens a window and returns when it is closed. `start` uploads what it needs, and gives the function that
/// draws each frame.
pub(crate) fn play_in_window<Start, Paint>(
    title: &str,
    size: UVec2,
    controls: Controls,
    start: Start,
) -> Result<()>
where
    Start: FnOnce(&mut Renderer) -> Result<Paint>,
    Paint: FnMut(&mut Renderer, Target, Controls) -> Result<()>,
{
    let events = EventLoop::new().map_err(|_| {
        Error::new(
            "there is no display to open a window on",
            "write a file with `--out`, or run on a desktop; on Debian or Ubuntu a window needs \
             `apt-get install libxkbcommon-x11-0 libxcursor1 libxi6`, and `xvfb` gives a virtual display",
        )
    })?;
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
    surface: wgpu::Surface<'static>,
    /// `None` when the surface needs configuring.
    configuration: Option<wgpu::SurfaceConfiguration>,
    renderer: Renderer,
    window: Arc<Window>,
    controls: Controls,
    last_frame: Option<Instant>,
    input: Input,
}

impl Player {
    fn open(events: &ActiveEventLoop, title: &str, size: UVec2, controls: Controls) -> Result<Self> {
        let attributes =
            Window::default_attributes().with_title(title).with_inner_size(LogicalSize::new(size.x, size.y));
        let window = Arc::new(events.create_window(attributes).map_err(window_failed)?);
        let connect = |backends| -> Result<_> {
            let display = Box::new(events.owned_display_handle());
            let instance =
                Gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle(display), backends);
            let surface = instance.create_surface(Arc::clone(&window)).map_err(|_| no_driver())?;
            Ok((Gpu::open(&instance, Some(&surface))?, surface))
        };
        let (gpu, surface) =
            connect(wgpu::Backends::PRIMARY).or_else(|_| connect(wgpu::Backends::SECONDARY))?;
        window.request_redraw();
        Ok(Self {
            surface,
            configuration: None,
            renderer: Renderer::new(gpu)?,
            window,
            controls,
            last_frame: None,
            input: Input::default(),
        })
    }

    fn handle(&mut self, event: &WindowEvent) {
        let (before, size) = (self.controls, self.size());
        self.input.handle(event, size, self.window.scale_factor() as f32, &mut self.controls);
        if self.controls.paused {
            self.last_frame = None;
        }
        if self.controls != before || matches!(event, WindowEvent::Resized(_) | WindowEvent::Occluded(false))
        {
            self.window.request_redraw();
        }
    }

    fn size(&self) -> UVec2 {
        let size = self.window.inner_size();
        UVec2::new(size.width, size.height).min(UVec2::splat(self.renderer.gpu.longest_side()))
    }

    fn redraw(
        &mut self,
        paint: &mut impl FnMut(&mut Renderer, Target, Controls) -> Result<()>,
    ) -> Result<()> {
        let size = self.size();
        if size.min_element() == 0 {
            return Ok(());
        }
        let Some(frame) = self.next_frame(size)? else { return Ok(()) };
        if !self.controls.paused {
            let now = Instant::now();
            self.controls.play(self.last_frame.replace(now).map_or(0.0, |last| (now - last).as_secs_f32()));
            self.window.request_redraw();
        }
        let view = frame.texture.create_view(&Default::default());
        paint(
            &mut self.renderer,
            Target { view: &view, format: frame.texture.format(), size },
            self.controls,
        )?;
        self.window.pre_present_notify();
        self.renderer.gpu.queue.present(frame);
        Ok(())
    }

    /// `None` if there is nothing to draw on just now.
    fn next_frame(&mut self, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>> {
        let gpu = &self.renderer.gpu;
        if self.configuration.as_ref().is_none_or(|old| UVec2::new(old.width, old.height) != size) {
            let mut configuration = self
                .surface
                .get_default_config(&gpu.adapter, size.x, size.y)
                .ok_or_else(|| window_failed("the graphics driver cannot draw on it"))?;
            configuration.present_mode = wgpu::PresentMode::AutoVsync;
            self.surface.configure(&gpu.device, &configuration);
            self.configuration = Some(configuration);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                Ok(Some(frame))
            }
            CurrentSurfaceTexture::Occluded => Ok(None),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Outdated => {
                self.configuration = None;
                self.window.request_redraw();
                Ok(None)
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                gpu.check().and(Err(driver_failed("the window's surface was lost")))
            }
        }
    }
}

fn window_failed(cause: impl Display) -> Error {
    Error::new(format!("the window failed: {cause}"), "write a file with `--out` instead")
}
