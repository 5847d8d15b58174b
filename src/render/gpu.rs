//! The graphics device, and the few things that every pass asks of it.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use glam::UVec2;
use wgpu::util::DeviceExt;

use crate::{Error, Result};

/// The most that a software driver binds at once. Held on every driver, so that all behave alike.
pub(super) const BINDING_BYTES: usize = 128 << 20;

const INSTALL_A_DRIVER: &str = "install a graphics driver; without a GPU, on Debian or Ubuntu, run \
                                `apt-get install mesa-vulkan-drivers libvulkan1`";

#[derive(Clone)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing that the driver refused, which wgpu would otherwise panic over.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens a device with no window. OpenGL is slow to start, so it is tried only when all else fails.
    pub fn headless() -> Result<Self> {
        let open = |backends| {
            Self::open(
                &Self::instance(wgpu::InstanceDescriptor::new_without_display_handle(), backends),
                None,
            )
        };
        open(wgpu::Backends::PRIMARY).or_else(|_| open(wgpu::Backends::SECONDARY))
    }

    /// `WGPU_BACKEND` overrides `backends`.
    pub fn instance(descriptor: wgpu::InstanceDescriptor, backends: wgpu::Backends) -> wgpu::Instance {
        // The default flags compile shaders that check indirect draws, of which there are none.
        let flags = wgpu::InstanceFlags::empty();
        wgpu::Instance::new(wgpu::InstanceDescriptor { backends, flags, ..descriptor }.with_env())
    }

    pub fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions { compatible_surface: surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| no_driver())?;
        let required_limits = wgpu::Limits::downlevel_defaults().using_resolution(adapter.limits());
        let request =
            adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
        let (device, queue) = pollster::block_on(request).map_err(|error| {
            Error::new(format!("the graphics driver is too limited ({error})"), INSTALL_A_DRIVER)
        })?;
        let fault = Arc::new(OnceLock::new());
        let record = Arc::clone(&fault);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            record.get_or_init(|| error.to_string());
        }));
        Ok(Self { adapter, device, queue, fault })
    }

    /// Fails if the driver has refused anything so far.
    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(driver_failed(fault.trim_end())))
    }

    /// Waits until all that was submitted has been done.
    pub fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(driver_failed)?;
        self.check()
    }

    /// Refuses a picture of a size that no texture can have.
    pub fn check_size(&self, size: UVec2) -> Result<()> {
        let longest = self.longest_side();
        if size.min_element() == 0 || size.max_element() > longest {
            let cause = format!("a picture of {}x{} pixels cannot be drawn", size.x, size.y);
            return Err(Error::new(cause, format!("keep each side from 1 to {longest}")));
        }
        Ok(())
    }

    /// The longest side of a texture, in pixels.
    pub fn longest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// A buffer that holds `items`, or one zeroed item if there are none, as a binding cannot be empty.
    pub fn buffer<T: Pod>(
        &self,
        label: &str,
        usage: wgpu::BufferUsages,
        items: &[T],
    ) -> Result<wgpu::Buffer> {
        let blank = [T::zeroed()];
        let contents = bytemuck::cast_slice(if items.is_empty() { &blank } else { items });
        fits_a_binding(label, contents.len())?;
        Ok(self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some(label),
            contents,
            usage,
        }))
    }

    /// A buffer to be filled later.
    pub fn blank(&self, label: &str, usage: wgpu::BufferUsages, bytes: usize) -> Result<wgpu::Buffer> {
        fits_a_binding(label, bytes)?;
        let (label, size) = (Some(label), bytes.max(16) as u64);
        Ok(self.device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size,
            usage,
            mapped_at_creation: false,
        }))
    }

    /// Binds the resources in order, from binding 0.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}

/// A plain 2D texture with one level and one sample.
pub(crate) fn texture_descriptor(
    size: UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

pub(super) fn fits_a_binding(what: &str, bytes: usize) -> Result<()> {
    if bytes > BINDING_BYTES {
        let cause = format!("the {what} take {} MiB, and {} can be drawn", bytes >> 20, BINDING_BYTES >> 20);
        return Err(Error::new(cause, "draw fewer figures at once, or split the largest mesh"));
    }
    Ok(())
}

pub(super) fn driver_failed(fault: impl Display) -> Error {
    Error::new(format!("the graphics driver failed: {fault}"), "try a smaller picture, or update the driver")
}

pub(super) fn no_driver() -> Error {
    Error::new("no graphics driver was found to draw with", INSTALL_A_DRIVER)
}
