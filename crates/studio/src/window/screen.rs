//! A window and the surface that is drawn on it.

use std::fmt::Display;
use std::sync::Arc;

use akimbo_core::{Error, Result, Topic};
use akimbo_render::{Gpu, Target, driver_failed, no_driver};
use glam::UVec2;
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

/// A surface that is lost this many times with no frame between will not come back.
const MOST_LOSSES: usize = 5;

/// It must be dropped while its display is still open.
pub(super) struct Screen {
    instance: wgpu::Instance,
    /// `None` once it has been lost, until the next frame makes another.
    surface: Option<wgpu::Surface<'static>>,
    /// How many frames in a row have found it lost.
    losses: usize,
    /// `None` when the surface needs configuring.
    configured: Option<UVec2>,
    /// Holds sRGB values as they are, where the driver allows it.
    pub format: wgpu::TextureFormat,
    pub gpu: Gpu,
    pub window: Arc<Window>,
}

/// A frame to draw on, and then to present.
pub(super) struct SurfaceFrame(wgpu::SurfaceTexture, wgpu::TextureView);

impl SurfaceFrame {
    pub fn target(&self) -> Target<'_> {
        let (texture, view) = (&self.0.texture, &self.1);
        Target { view, format: texture.format(), size: UVec2::new(texture.width(), texture.height()) }
    }
}

impl Screen {
    /// Opens a window with a device that can draw on it, and asks for its first frame.
    pub fn open(events: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        Self::on(events, Arc::new(events.create_window(attributes).map_err(window_failed)?))
    }

    /// Takes a new device for the same window, in place of one that is lost.
    pub fn reconnect(&mut self, events: &ActiveEventLoop) -> Result<()> {
        // A window can have only one.
        self.surface = None;
        Self::on(events, Arc::clone(&self.window)).map(|new| *self = new)
    }

    fn on(events: &ActiveEventLoop, window: Arc<Window>) -> Result<Self> {
        let connect = |backends| -> Result<_> {
            let display = Box::new(events.owned_display_handle());
            let instance =
                Gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle(display), backends);
            let surface = instance.create_surface(Arc::clone(&window)).map_err(|_| no_driver())?;
            Ok((Gpu::open(&instance, Some(&surface))?, surface, instance))
        };
        let (gpu, surface, instance) =
            connect(wgpu::Backends::PRIMARY).or_else(|_| connect(wgpu::Backends::SECONDARY))?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let format = formats.iter().find(|format| plain.contains(format)).or(formats.first());
        let format = *format.ok_or_else(undrawable)?;
        window.request_redraw();
        Ok(Self { instance, surface: Some(surface), losses: 0, configured: None, format, gpu, window })
    }

    /// Pixels.
    pub fn size(&self) -> UVec2 {
        let size = self.window.inner_size();
        UVec2::new(size.width, size.height).min(UVec2::splat(self.gpu.longest_side()))
    }

    /// `None` if there is nothing to draw on just now.
    pub fn next_frame(&mut self) -> Result<Option<SurfaceFrame>> {
        let (gpu, size) = (&self.gpu, self.size());
        if size.min_element() == 0 {
            return Ok(None);
        }
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => self.instance.create_surface(Arc::clone(&self.window)).map_err(window_failed)?,
        };
        if self.configured.replace(size) != Some(size) {
            let usual = surface.get_default_config(&gpu.adapter, size.x, size.y).ok_or_else(undrawable)?;
            let (format, present_mode) = (self.format, wgpu::PresentMode::AutoVsync);
            surface.configure(&gpu.device, &wgpu::SurfaceConfiguration { format, present_mode, ..usual });
            if let Err(error) = gpu.check() {
                return self.start_over(error);
            }
        }
        let frame = match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                let view = frame.texture.create_view(&Default::default());
                Some(SurfaceFrame(frame, view))
            }
            CurrentSurfaceTexture::Occluded => None,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Outdated => {
                self.configured = None;
                self.window.request_redraw();
                None
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                let error =
                    gpu.check().err().unwrap_or_else(|| driver_failed("the window's surface was lost"));
                return self.start_over(error);
            }
        };
        (self.surface, self.losses) = (Some(surface), 0);
        Ok(frame)
    }

    /// Has the next frame make a new surface, unless that has been tried in vain.
    fn start_over(&mut self, error: Error) -> Result<Option<SurfaceFrame>> {
        (self.configured, self.losses) = (None, self.losses + 1);
        self.window.request_redraw();
        if self.losses < MOST_LOSSES { Ok(None) } else { Err(error) }
    }

    pub fn present(&self, frame: SurfaceFrame) {
        self.window.pre_present_notify();
        self.gpu.queue.present(frame.0);
    }
}

fn undrawable() -> Error {
    window_failed("the graphics driver cannot draw on it")
}

pub(super) fn window_failed(cause: impl Display) -> Error {
    Error::graphics(format!("the window failed: {cause}"), "update the graphics driver").about(Topic::Window)
}
