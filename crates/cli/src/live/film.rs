//! The house as a still or a GIF.

use akimbo_core::{Access, Result};
use akimbo_life::time::{self, SECONDS_PER_TICK};
use akimbo_life::{Tick, World};
use akimbo_render::{Canvas, Daylight, Label, Overlay, Renderer, Scene, looping_gif};
use akimbo_stage::{Stage, TailoringMode};
use glam::{IVec2, UVec2};
use image::RgbaImage;

use super::Args;
use super::director::{self, Shot};
use crate::output;
use crate::preview::film::{Format, bar};

/// 12.5 frames a second.
pub(super) const CENTISECONDS: u16 = 8;
/// About how many seconds a shot lasts.
const SHOT: f32 = 3.2;
const GIF_SIZE: UVec2 = UVec2::new(800, 450);
const STILL_SIZE: UVec2 = UVec2::new(1600, 900);

struct HouseFilm {
    renderer: Renderer,
    canvas: Canvas,
    stage: Stage,
    size: UVec2,
}

/// The bytes of the file.
pub(super) fn draw(world: &World, args: &Args, format: Format, access: &Access) -> Result<Vec<u8>> {
    let (size, seconds) = (picture_size(args, format), args.seconds);
    let (aspect, stage) =
        (size.x as f32 / size.y as f32, Stage::new(TailoringMode::Blocking, &args.content, access)?);
    let mut filming = HouseFilm { renderer: Renderer::headless()?, canvas: Canvas::default(), stage, size };
    let bytes = match format {
        Format::Still(encode) => encode(filming.frame(&director::wide(world, aspect), world, 0.0)?),
        Format::Gif => {
            let count = (seconds / SHOT).round().max(1.0);
            let ticks = (seconds / count / SECONDS_PER_TICK) as Tick;
            let shots = director::plan(world, count as u32, ticks, aspect, &mut filming.stage.scenery.models);
            filming.gif(&shots, (100.0 * seconds / count / f32::from(CENTISECONDS)).round().max(1.0) as u32)
        }
    };
    filming.stage.take_faults().iter().for_each(|fault| output::warn(fault.summary()));
    bytes
}

impl HouseFilm {
    fn gif(&mut self, shots: &[Shot], frames: u32) -> Result<Vec<u8>> {
        let progress = bar("drawing", shots.len() * (frames as usize + 1));
        let samples = progress.wrap_iter(shots.iter()).map(|shot| self.frame(shot, &shot.world, 0.0));
        let samples = samples.collect::<Result<Vec<_>>>()?;
        let mut world = shots[0].world.clone();
        let film =
            shots.iter().flat_map(|shot| (0..frames).map(move |frame| (shot, frame))).map(|(shot, frame)| {
                if frame == 0 {
                    world = shot.world.clone();
                }
                let ticks = frame as f32 * f32::from(CENTISECONDS) / 100.0 / SECONDS_PER_TICK;
                world.run(shot.world.tick + ticks as Tick - world.tick);
                progress.inc(1);
                self.frame(shot, &world, ticks.fract())
            });
        looping_gif(&samples, film, CENTISECONDS)
    }

    fn frame(&mut self, shot: &Shot, world: &World, between: f32) -> Result<RgbaImage> {
        self.stage.animator.update(world, between);
        self.stage.scenery.cutaway = shot.cutaway;
        // A change of light within a shot would redraw every pixel.
        let daylight = Daylight::at(time::hour(shot.world.tick));
        let scene = Scene { daylight, ..self.stage.scene(world, between, shot.camera)? };
        self.canvas.image(&mut self.renderer, &scene, self.size, &[caption(&shot.caption, self.size)])
    }
}

pub(super) fn picture_size(args: &Args, format: Format) -> UVec2 {
    args.size.unwrap_or(if matches!(format, Format::Gif) { GIF_SIZE } else { STILL_SIZE })
}

/// At the foot of a picture of this size.
pub(super) fn caption(text: &str, size: UVec2) -> Overlay {
    let height = (size.y / 26).max(10);
    let center = IVec2::new(size.x as i32 / 2, size.y as i32 - height as i32 * 3 / 2);
    Overlay::Label(Label { plate: Some(super::PLATE), ..Label::new(text, center, height, size.x * 9 / 10) })
}
