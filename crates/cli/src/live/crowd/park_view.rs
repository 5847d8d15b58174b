//! A frame of the park, step by step, with the time that each takes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use akimbo_core::{Error, Result, TailoringCache};
use akimbo_render::crowd::{CrowdModel, cull};
use akimbo_render::{Camera, Canvas, Quality, Renderer, Scene};
use akimbo_stage::TailoringMode;
use akimbo_stage::park::Park;
use glam::{UVec2, Vec3};

use crate::preview::film::bar;

/// The bytes of tailoring that are kept: a few thousand gestures.
const TAILORING_BYTES: usize = 96 << 20;
/// Seconds. In a slower window far visitors still take turns, so that slow frames do not grow dearer.
const LONGEST_BEAT: f32 = 1.0 / 30.0;
const HOUR: f32 = 16.0;

/// The milliseconds of one frame, and how much it did.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Costs {
    pub walking: f64,
    pub culling: f64,
    pub posing: f64,
    /// Choosing levels, uploading, and recording and submitting the commands.
    pub commands: f64,
    /// Of the tailorings that ended in this frame. In a window they run on another thread.
    pub tailoring: f64,
    /// Of drawing the window's overlay, and of the whole frame with the driver's time. The caller measures these.
    pub overlay: f64,
    pub whole: f64,
    pub in_view: usize,
    pub posed: usize,
    pub tailored: usize,
    pub draws: usize,
    pub triangles: usize,
}

impl Costs {
    /// What the frame's own thread spent.
    pub fn cpu(&self) -> f64 {
        self.walking + self.culling + self.posing + self.commands
    }
}

pub(crate) struct ParkView {
    pub canvas: Canvas,
    pub park: Park,
    crowd: CrowdModel,
    mode: TailoringMode,
    /// Nanoseconds that are not yet in any frame's costs.
    tailoring: Arc<AtomicU64>,
}

impl ParkView {
    pub fn new(renderer: &Renderer, count: usize, seed: u64, mode: TailoringMode) -> Result<Self> {
        let no_thread =
            |error| Error::new(format!("no thread can be started: {error}"), "close other programs");
        let worker = (mode == TailoringMode::Background)
            .then(|| rayon::ThreadPoolBuilder::new().num_threads(1).build());
        let (worker, tailoring) = (worker.transpose().map_err(no_thread)?, Arc::new(AtomicU64::new(0)));
        let spent = Arc::clone(&tailoring);
        let tailorings = TailoringCache::with_spawner(TAILORING_BYTES, move |task| {
            let spent = Arc::clone(&spent);
            let timed = move || {
                let start = Instant::now();
                task();
                spent.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
            };
            match &worker {
                Some(worker) => worker.spawn(timed),
                None => timed(),
            }
        });
        let progress = bar("making Sims", count);
        let mut park = Park::new(count, seed, tailorings, || progress.inc(1))?;
        if mode == TailoringMode::Background {
            park.longest_beat = LONGEST_BEAT;
        }
        let bodies = park.visitors.iter().map(|visitor| visitor.body.clone()).collect();
        Ok(Self {
            crowd: CrowdModel::new(&renderer.gpu, &park.character, bodies, &park.order)?,
            canvas: Canvas::default(),
            park,
            mode,
            tailoring,
        })
    }

    /// From just above the heads, so that the nearest are large and the rest reach far.
    pub fn camera(&self) -> Camera {
        Camera { target: self.park.vantage() + Vec3::Y, yaw: 0.5, pitch: 0.3, distance: 24.0 }
    }

    /// Lets time pass, and draws on the canvas. Returns once the work is queued.
    pub fn frame(
        &mut self,
        renderer: &mut Renderer,
        seconds: f32,
        (camera, size): (Camera, UVec2),
        quality: Quality,
    ) -> Result<Costs> {
        let Self { canvas, park, crowd, .. } = self;
        let mut clock = Stopwatch::start();
        park.advance(seconds);
        let walking = clock.lap();
        let visible = cull(park.places().map(|[at, _]| at), camera, size);
        let (culling, in_view) = (clock.lap(), visible.len());
        let posed = park.pose(&visible);
        let posing = clock.lap();
        let frame = crowd.frame(renderer, &visible, quality, |index| {
            (&park.visitors[index].skinning, park.place(index))
        })?;
        let scene = Scene { crowd: Some(&frame), ..Scene::amid(park.scenery.clone(), HOUR, camera) };
        canvas.draw(renderer, &scene, size, quality)?;
        let commands = clock.lap();
        let tailoring = self.take_tailoring();
        Ok(Costs {
            walking,
            culling,
            posing: posing - if self.mode == TailoringMode::Blocking { tailoring } else { 0.0 },
            commands,
            tailoring,
            in_view,
            posed: posed.all,
            tailored: posed.tailored,
            draws: frame.draw_count(),
            triangles: frame.triangle_count(),
            ..Costs::default()
        })
    }

    /// The same with nothing drawn. Returns the milliseconds of tailoring.
    pub fn rehearse(&mut self, seconds: f32, (camera, size): (Camera, UVec2)) -> f64 {
        self.park.advance(seconds);
        let visible = cull(self.park.places().map(|[at, _]| at), camera, size);
        self.park.pose(&visible);
        self.take_tailoring()
    }

    fn take_tailoring(&self) -> f64 {
        self.tailoring.swap(0, Ordering::Relaxed) as f64 / 1e6
    }
}

pub(crate) struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    /// Milliseconds since the last lap.
    pub fn lap(&mut self) -> f64 {
        let last = std::mem::replace(&mut self.0, Instant::now());
        (self.0 - last).as_secs_f64() * 1e3
    }
}
