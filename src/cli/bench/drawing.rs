//! A frame of the house at 1280x720, from posing its Sims to pixels in memory.

use std::time::Instant;

use glam::UVec2;

use super::Bench;
use crate::Result;
use crate::content::{self, Content};
use crate::life::World;
use crate::render::{Camera, Canvas, Diorama, Governor, Renderer};
use crate::stage::Patience;

const SIZE: UVec2 = UVec2::new(1280, 720);
const FRAMES: usize = 30;
/// Frames that are not counted: they compile shaders, finish the backdrop and let the governor choose.
const WARM_UP: usize = 10;
/// Metres from a Sim, in the close view.
const CLOSE: f32 = 12.0;

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let mut renderer = match Renderer::headless() {
        Ok(renderer) => renderer,
        Err(error) => {
            crate::cli::output::warn(format!("drawing is not measured: {}", error.cause()));
            return Ok(());
        }
    };
    let morning: World =
        content::new_world(Content::catalogue(&[])?, content::DEFAULT_LOT, content::DEFAULT_HOUSEHOLD, 1)?;
    let (mut diorama, mut canvas) = (Diorama::new(Patience::Waits, &[])?, Canvas::default());
    let whole = Camera::over_lot(&morning.lot, SIZE.x as f32 / SIZE.y as f32);
    let sim = morning
        .present()
        .next()
        .map_or(whole.target, |sim| glam::Vec3::new(sim.position.x, 0.9, sim.position.y));
    let cases = [
        ("house", "the whole house, from a still camera", whole, 0.0),
        ("house_orbiting", "the same while the camera orbits", whole, 0.01),
        ("close", "one room, from a still camera", Camera::over(sim, CLOSE), 0.0),
    ];
    for (key, label, camera, turn) in cases {
        let (mut world, mut governor, mut samples) =
            (morning.clone(), Governor::new(renderer.is_software()), Vec::new());
        let warm_up = bench.scaled(WARM_UP);
        for frame in 0..warm_up + bench.scaled(FRAMES) {
            let start = Instant::now();
            world.step();
            diorama.stage.update(&world, 0.0);
            let scene = diorama.scene(&world, 0.0, camera.orbited(turn * frame as f32, 0.0, 1.0))?;
            canvas.image(&mut renderer, &scene, SIZE, governor.quality())?;
            if turn > 0.0 {
                governor.observe(start.elapsed().as_secs_f32());
            }
            samples.extend((frame >= warm_up).then(|| start.elapsed().as_secs_f64() * 1e3));
        }
        bench.record(key, label, "ms", samples);
    }
    Ok(())
}
