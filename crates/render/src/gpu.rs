//! The graphics device, and the few things that every pass asks of it.

use std::fmt::Display;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use akimbo_core::{Error, Result};
use bytemuck::Pod;
use glam::UVec2;
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, TextureUsages};

/// The most that a software driver binds at once. Held on every driver, so that all behave alike.
pub(super) const BINDING_BYTES: usize = 128 << 20;

const INSTALL_A_DRIVER: &str = "install a graphics driver; without a GPU, on Debian or Ubuntu, run \
                                `apt-get install mesa-vulkan-drivers libvulkan1`";

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// No other device has had this number. What is made on one device is no use on the next.
    pub(super) serial: u64,
    health: Arc<Health>,
}

#[derive(Default)]
struct Health {
    /// The first thing that the driver has refused since the last check, which wgpu would otherwise panic over.
    refusal: Mutex<Option<String>>,
    is_lost: AtomicBool,
}

impl Gpu {
    /// Opens a device with no window. OpenGL is slow to start, so it is tried only when all else fails.
    pub fn headless() -> Result<Self> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle;
        let open = |backends| Self::open(&Self::instance(descriptor(), backends), None);
        open(wgpu::Backends::PRIMARY).or_else(|_| open(wgpu::Backends::SECONDARY))
    }

    /// `WGPU_BACKEND` overrides `backends`.
    pub fn instance(descriptor: wgpu::InstanceDescriptor, backends: wgpu::Backends) -> wgpu::Instance {
        // The default flags compile shaders that check indirect draws, of which there are none.
        let flags = wgpu::InstanceFlags::empty();
        wgpu::Instance::new(wgpu::InstanceDescriptor { backends, flags, ..descriptor }.with_env())
    }

    /// On the fastest adapter, unless `WGPU_POWER_PREF` says otherwise.
    pub fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: surface,
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| no_driver())?;
        let required_limits = wgpu::Limits::downlevel_defaults().using_resolution(adapter.limits());
        let request =
            adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() });
        let (device, queue) = pollster::block_on(request).map_err(|error| {
            Error::graphics(format!("the graphics driver is too limited ({error})"), INSTALL_A_DRIVER)
        })?;
        let health = Arc::new(Health::default());
        let (on_error, on_loss) = (Arc::clone(&health), Arc::clone(&health));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            let mut refusal = on_error.refusal.lock().unwrap_or_else(PoisonError::into_inner);
            refusal.get_or_insert_with(|| error.to_string());
        }));
        device.set_device_lost_callback(move |_, _| on_loss.is_lost.store(true, Ordering::Relaxed));
        Ok(Self { adapter, device, queue, serial: OPENED.fetch_add(1, Ordering::Relaxed), health })
    }

    /// Whether it is gone for good, as when the driver is reset or the card unplugged. Only a new one can draw.
    pub fn is_lost(&self) -> bool {
        self.health.is_lost.load(Ordering::Relaxed)
    }

    /// Whether it draws on the CPU with Vulkan. Such a driver skins and sorts triangles on one thread, so several
    /// renderers at once finish a film sooner than one.
    pub fn is_software(&self) -> bool {
        let info = self.adapter.get_info();
        (info.device_type, info.backend) == (wgpu::DeviceType::Cpu, wgpu::Backend::Vulkan)
    }

    /// Fails if it is lost, or the driver has refused anything since the last check.
    pub fn check(&self) -> Result<()> {
        let refusal = self.health.refusal.lock().unwrap_or_else(PoisonError::into_inner).take();
        if self.is_lost() {
            return Err(device_lost());
        }
        refusal.map_or(Ok(()), |refusal| {
            Err(driver_failed(refusal.split_whitespace().collect::<Vec<_>>().join(" ")))
        })
    }

    /// Waits until all that was submitted has been done.
    pub fn wait(&self) -> Result<()> {
        self.check()?;
        // wgpu has no error for a device that is lost during the wait, and panics.
        match std::panic::catch_unwind(AssertUnwindSafe(|| {
            self.device.poll(wgpu::PollType::wait_indefinitely())
        })) {
            Ok(waited) => _ = waited.map_err(driver_failed)?,
            Err(_) => self.health.is_lost.store(true, Ordering::Relaxed),
        }
        self.check()
    }

    /// Refuses a picture of a size that no texture can have.
    pub fn check_size(&self, size: UVec2) -> Result<()> {
        let longest = self.longest_side();
        if size.min_element() == 0 || size.max_element() > longest {
            let cause = format!("a picture of {}x{} pixels cannot be drawn", size.x, size.y);
            return Err(Error::over_limit(cause, format!("keep each side from 1 to {longest}")));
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
        let contents: &[u8] = bytemuck::cast_slice(if items.is_empty() { &blank } else { items });
        fits_a_binding(label, contents.len())?;
        let size = (contents.len() as u64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: true };
        let buffer = self.device.create_buffer(&descriptor);
        // wgpu's own `create_buffer_init` panics here if the device is lost or full.
        let refused = |error| self.wait().err().unwrap_or_else(|| driver_failed(error));
        buffer.get_mapped_range_mut(..).map_err(refused)?.slice(..contents.len()).copy_from_slice(contents);
        buffer.unmap();
        Ok(buffer)
    }

    /// A buffer to be filled later.
    pub fn blank(&self, label: &str, usage: wgpu::BufferUsages, bytes: usize) -> Result<wgpu::Buffer> {
        fits_a_binding(label, bytes)?;
        let size = bytes.max(16) as u64;
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        Ok(self.device.create_buffer(&descriptor))
    }

    pub fn texture(&self, size: UVec2, format: TextureFormat, usage: TextureUsages) -> wgpu::TextureView {
        self.device.create_texture(&texture_descriptor(size, format, usage)).create_view(&Default::default())
    }

    /// A texture for shaders to read. `bytes` hold each of its mip `levels` in turn.
    pub(crate) fn image(
        &self,
        size: UVec2,
        format: TextureFormat,
        levels: u32,
        bytes: &[u8],
    ) -> wgpu::TextureView {
        let mut descriptor = texture_descriptor(size, format, TextureUsages::TEXTURE_BINDING);
        descriptor.mip_level_count = levels;
        let texture =
            self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), bytes);
        texture.create_view(&Default::default())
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
pub fn texture_descriptor(
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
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

fn fits_a_binding(what: &str, bytes: usize) -> Result<()> {
    if bytes > BINDING_BYTES {
        let cause = format!("the {what} take {} MiB, and {} can be drawn", bytes >> 20, BINDING_BYTES >> 20);
        return Err(Error::over_limit(cause, "draw fewer figures at once, or split the largest mesh"));
    }
    Ok(())
}

pub fn driver_failed(fault: impl Display) -> Error {
    Error::graphics(
        format!("the graphics driver failed: {fault}"),
        "try a smaller picture, or update the driver",
    )
}

pub fn device_lost() -> Error {
    Error::graphics("the graphics device was lost", "try again; if it keeps happening, update the driver")
}

pub fn no_driver() -> Error {
    Error::graphics("no graphics driver was found to draw with", INSTALL_A_DRIVER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_fails_one_check_and_a_lost_device_every_one_without_a_panic() {
        let gpu = Gpu::headless().unwrap();
        gpu.texture(UVec2::ZERO, TextureFormat::R8Unorm, TextureUsages::COPY_DST);
        assert!(gpu.check().is_err());
        gpu.check().unwrap();

        gpu.device.destroy();
        assert_eq!(gpu.buffer("numbers", wgpu::BufferUsages::VERTEX, &[1_u8]).unwrap_err(), device_lost());
        assert!(gpu.is_lost() && gpu.wait().is_err() && gpu.wait().is_err());
    }
}
