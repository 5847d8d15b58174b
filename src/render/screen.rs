//! A window and the surface that is drawn on it.

use std::fmt::Display;
use std::sync::Arc;

use glam::UVec2;
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowAttributes};

use super::gpu::{Gpu, driver_failed, no_driver};
use crate::{Error, Result};

/// Connects to the desktop, which a process can do only once.
pub(crate) fn open_display() -> Result<EventLoop<()>> {
    EventLoop::new().map_err(|_| {
        Error::new(
            "there is no display to open a window on",
            "write a file with `--out`, or run on a desktop; on Debian or Ubuntu a window needs \
             `apt-get install libxkbcommon-x11-0 libxcursor1 libxi6`, and `xvfb` gives a virtual display",
        )
    })
}

/// It must be dropped while its display is still open.
pub(crate) struct Screen {
    surface: wgpu::Surface<'static>,
    /// `None` when the surface needs configuring.
    configured: Option<UVec2>,
    /// Holds sRGB values as they are, where the driver allows it.
    pub format: wgpu::TextureFormat,
    pub gpu: Gpu,
    pub window: Arc<Window>,
}

impl Screen {
    /// Opens a window with a device that can draw on it, and asks for its first frame.
    pub fn open(events: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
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
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let format = formats.iter().find(|format| plain.contains(format)).or(formats.first());
        let format = *format.ok_or_else(undrawable)?;
        window.request_redraw();
        Ok(Self { surface, configured: None, format, gpu, window })
    }

    /// Pixels.
    pub fn size(&self) -> UVec2 {
        let size = self.window.inner_size();
        UVec2::new(size.width, size.height).min(UVec2::splat(self.gpu.longest_side()))
    }

    /// `None` if there is nothing to draw on just now.
    pub fn next_frame(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let (gpu, size) = (&self.gpu, self.size());
        if size.min_element() == 0 {
            return Ok(None);
        }
        if self.configured != Some(size) {
            let usual =
                self.surface.get_default_config(&gpu.adapter, size.x, size.y).ok_or_else(undrawable)?;
            let (format, present_mode) = (self.format, wgpu::PresentMode::AutoVsync);
            self.surface
                .configure(&gpu.device, &wgpu::SurfaceConfiguration { format, present_mode, ..usual });
            self.configured = Some(size);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                Ok(Some(frame))
            }
            CurrentSurfaceTexture::Occluded => Ok(None),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Outdated => {
                self.configured = None;
                self.window.request_redraw();
                Ok(None)
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                gpu.check().and(Err(driver_failed("the window's surface was lost")))
            }
        }
    }

    pub fn present(&self, frame: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
    }
}

fn undrawable() -> Error {
    window_failed("the graphics driver cannot draw on it")
}

pub(super) fn window_failed(cause: impl Display) -> Error {
    Error::new(format!("the window failed: {cause}"), "write a file with `--out` instead")
}
