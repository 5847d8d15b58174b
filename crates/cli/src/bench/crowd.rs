//! Frames of `live --crowd` at 1280x720, a sixtieth of a second apart.

use akimbo_core::Result;
use akimbo_render::{AutoQuality, Camera, Renderer};
use akimbo_stage::TailoringMode;
use glam::UVec2;

use super::Bench;
use crate::live::crowd::{Costs, ParkView, Stopwatch};
use crate::output;

const SIZE: UVec2 = UVec2::new(1280, 720);
const STEP: f32 = 1.0 / 60.0;
/// A whole number of the slowest beats of posing and of walking, which are six frames long.
const FRAMES: usize = 18;
/// Seconds of each frame that is not counted. These compile shaders and finish the backdrop.
const WARM_UP: [f32; 3] = [0.25, 0.25, STEP];

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let unmeasured =
        |error: &akimbo_core::Error| output::warn(format!("the crowd is not measured: {}", error.cause()));
    let Ok(mut renderer) = Renderer::headless().inspect_err(unmeasured) else { return Ok(()) };
    let count = bench.scaled(1000);
    bench.record("sims", "Sims", "", vec![count as f64]);
    let mut clock = Stopwatch::start();
    let mut view = ParkView::new(&renderer, count, 1, TailoringMode::Blocking)?;
    bench.record("opening", "making their bodies and meshes", "ms", vec![clock.lap()]);

    let usual = view.camera();
    let frames = run(bench, &mut renderer, &mut view, ParkView::camera)?;
    let each = |figure: fn(&Costs) -> f64| frames.iter().map(figure).collect::<Vec<_>>();
    bench.record("cpu", "a frame's CPU time, but for the driver's", "ms", each(Costs::cpu));
    bench.record("walking", "  walking", "ms", each(|costs| costs.walking));
    bench.record("culling", "  culling", "ms", each(|costs| costs.culling));
    bench.record("posing", "  posing", "ms", each(|costs| costs.posing));
    bench.record("commands", "  uploads and commands", "ms", each(|costs| costs.commands));
    bench.record("in_view", "Sims in view", "", each(|costs| costs.in_view as f64));
    bench.record("frame", "a frame with the driver's time", "ms", each(|costs| costs.whole));

    // Tailoring comes in lumps, so it takes a longer stretch to find its mean.
    let seconds = bench.scaled(30);
    let spent: f64 = (0..10 * seconds).map(|_| view.rehearse(0.1, (usual, SIZE))).sum();
    let mean = spent * f64::from(STEP) / seconds as f64;
    bench.record("tailoring", "tailoring for the nearest, mean for a frame", "ms", vec![mean]);

    record(bench, &run(bench, &mut renderer, &mut view, overview)?, ("all", "with all in view"));
    if bench.is_long {
        drop(view);
        let mut view = ParkView::new(&renderer, 10 * count, 1, TailoringMode::Blocking)?;
        let frames = run(bench, &mut renderer, &mut view, ParkView::camera)?;
        record(bench, &frames, ("large", "among ten times as many"));
        let frames = run(bench, &mut renderer, &mut view, overview)?;
        record(bench, &frames, ("large_all", "with all of those in view"));
    }
    Ok(())
}

/// From above, and far enough back to see everyone.
fn overview(view: &ParkView) -> Camera {
    let everyone = view.park.places().map(|[at, _]| glam::Vec3::new(at.x, 1.0, at.y));
    Camera { pitch: 0.6, ..view.camera() }.backed_to_show(everyone, SIZE.x as f32 / SIZE.y as f32)
}

fn record(bench: &mut Bench, frames: &[Costs], (key, label): (&str, &str)) {
    let (cpu, whole) = frames.iter().map(|costs| (costs.cpu(), costs.whole)).unzip();
    bench.record(&format!("{key}_cpu"), &format!("CPU time {label}"), "ms", cpu);
    bench.record(&format!("{key}_frame"), "  with the driver's time", "ms", whole);
}

/// Each frame's costs. Its whole time lasts until the driver has finished.
fn run(
    bench: &Bench,
    renderer: &mut Renderer,
    view: &mut ParkView,
    aim: fn(&ParkView) -> Camera,
) -> Result<Vec<Costs>> {
    let camera = aim(view);
    let quality = AutoQuality::new(renderer.gpu.is_software()).quality();
    let mut frame = |seconds: f32, quality| {
        let mut clock = Stopwatch::start();
        let costs = view.frame(renderer, seconds, (camera, SIZE), quality)?;
        renderer.gpu.wait().map(|()| Costs { whole: clock.lap() - costs.tailoring, ..costs })
    };
    WARM_UP.iter().try_for_each(|&seconds| frame(seconds, quality.finished()).map(drop))?;
    (0..bench.scaled(FRAMES)).map(|_| frame(STEP, quality)).collect()
}
