//! A window that plays pictures: dragging orbits, the wheel zooms, Space pauses and Escape closes.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Instant;

use glam::{UVec2, Vec2};
use wgpu::CurrentSurfaceTexture;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use super::gpu::{Gpu, driver_failed, no_driver};
use super::{Camera, Renderer, Target};
use crate::{Error, Result};

const RADIANS_PER_PIXEL: f32 = 0.008;
const ZOOM_PER_NOTCH: f32 = 1.12;
/// Of a touchpad's scrolling.
const PIXELS_PER_NOTCH: f32 = 40.0;

/// What the viewer has done so far.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Controls {
    /// Seconds played, without the pauses.
    pub time: f64,
    pub paused: bool,
    /// Radians of yaw and pitch.
    orbit: Vec2,
    zoom: f32,
}

impl Default for Controls {
    fn default() -> Self {
        Self { time: 0.0, paused: false, orbit: Vec2::ZERO, zoom: 1.0 }
    }
}

impl Controls {
    /// The camera as the viewer has moved it.
    pub fn steer(&self, camera: Camera) -> Camera {
        camera.orbited(self.orbit.x, self.orbit.y, self.zoom)
    }

    fn drag(&mut self, pixels: Vec2) {
        self.orbit.x -= pixels.x * RADIANS_PER_PIXEL;
        self.orbit.y = (self.orbit.y + pixels.y * RADIANS_PER_PIXEL).clamp(-0.6, 1.3);
    }

    fn scroll(&mut self, delta: MouseScrollDelta) {
        let notches = match delta {
            MouseScrollDelta::LineDelta(_, lines) => lines,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
        };
        self.zoom = (self.zoom * ZOOM_PER_NOTCH.powf(notches)).clamp(0.2, 8.0);
    }
}

/// Opens a window and returns when it is closed. `start` uploads what it needs, and gives the function that
/// draws each frame.
pub(crate) fn play_in_window<Start, Paint>(title: &str, size: UVec2, start: Start) -> Result<()>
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
    let mut app = App { title, size, start: Some(start), player: None, outcome: Ok(()) };
    events.run_app(&mut app).map_err(window_failed)?;
    app.outcome
}

struct App<'a, Start, Paint> {
    title: &'a str,
    size: UVec2,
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
        let opened = Player::open(events, self.title, self.size)
            .and_then(|mut player| start(&mut player.renderer).map(|paint| (player, paint)));
        match opened {
            Ok(player) => self.player = Some(player),
            Err(error) => self.close(events, Err(error)),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((player, paint)) = &mut self.player else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.close(events, Ok(())),
            _ if is_press(&event, NamedKey::Escape) => self.close(events, Ok(())),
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
    cursor: Option<Vec2>,
    dragging: bool,
}

impl Player {
    fn open(events: &ActiveEventLoop, title: &str, size: UVec2) -> Result<Self> {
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
            controls: Controls::default(),
            last_frame: None,
            cursor: None,
            dragging: false,
        })
    }

    fn handle(&mut self, event: &WindowEvent) {
        let before = self.controls;
        match *event {
            WindowEvent::Resized(_) | WindowEvent::Occluded(false) => self.window.request_redraw(),
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                self.dragging = state.is_pressed()
            }
            WindowEvent::MouseWheel { delta, .. } => self.controls.scroll(delta),
            WindowEvent::CursorMoved { position, .. } => {
                let position = position.to_logical(self.window.scale_factor());
                let position = Vec2::new(position.x, position.y);
                if let Some(last) = self.cursor.replace(position).filter(|_| self.dragging) {
                    self.controls.drag(position - last);
                }
            }
            _ if is_press(event, NamedKey::Space) => {
                self.controls.paused = !self.controls.paused;
                self.last_frame = None;
            }
            _ => {}
        }
        if self.controls != before {
            self.window.request_redraw();
        }
    }

    fn redraw(
        &mut self,
        paint: &mut impl FnMut(&mut Renderer, Target, Controls) -> Result<()>,
    ) -> Result<()> {
        let size = self.window.inner_size();
        let size = UVec2::new(size.width, size.height).min(UVec2::splat(self.renderer.gpu.longest_side()));
        if size.min_element() == 0 {
            return Ok(());
        }
        let Some(frame) = self.next_frame(size)? else { return Ok(()) };
        if !self.controls.paused {
            let now = Instant::now();
            self.controls.time += self.last_frame.replace(now).map_or(0.0, |last| (now - last).as_secs_f64());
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

fn is_press(event: &WindowEvent, key: NamedKey) -> bool {
    matches!(
        event,
        WindowEvent::KeyboardInput {
            event: KeyEvent { logical_key: Key::Named(pressed), state: ElementState::Pressed, repeat: false, .. },
            is_synthetic: false,
            ..
        } if *pressed == key
    )
}

fn window_failed(cause: impl Display) -> Error {
    Error::new(format!("the window failed: {cause}"), "write a file with `--out` instead")
}
