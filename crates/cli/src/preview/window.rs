//! A sheet in a window, over a timeline.

use akimbo_core::Result;
use akimbo_render::{Label, Overlay, Picture, Pill};
use akimbo_studio::{Controls, play_in_window};
use glam::{IVec2, UVec2, Vec2};

use super::sheet::{INK, Tone};
use super::{Args, Inputs};

/// Logical pixels that fit on a small laptop.
const ROOM: Vec2 = Vec2::new(1280.0, 660.0);
/// sRGB.
const TRACK: [u8; 3] = [219, 216, 210];

pub(super) fn play(args: &Args, inputs: &Inputs) -> Result<()> {
    let sheet = args.sheet(inputs, None)?;
    let title = match inputs {
        Inputs::Clips { clips, bodies, .. } => format!("{} on {} - Akimbo", clips[0].0, bodies[0].0),
        Inputs::Scene(loaded) => format!("{} - Akimbo", loaded.name),
    };
    let natural_size = || sheet.natural_size(660.0, ROOM).max(UVec2::new(640, 400)) + UVec2::Y * 50;
    let controls = Controls::new(sheet.duration, args.moment(inputs)?);
    play_in_window(&title, args.size.unwrap_or_else(natural_size), controls, |renderer, target, controls| {
        let above = target.size.with_y(Controls::timeline(target.size).corner.y);
        let draw = |mut picture: Picture| {
            picture.overlays.extend(timeline(controls, args.start(), target.size));
            renderer.draw(&picture, target)
        };
        sheet.compose(above, controls.time, |camera| controls.steer(camera), draw)
    })
}

/// `start` is the time in the whole clip at which the sheet's own begins.
fn timeline(controls: Controls, start: f32, window: UVec2) -> [Overlay; 5] {
    let band = Controls::timeline(window);
    let (margin, thickness) = (band.corner.x, (band.size.y / 8).max(1));
    let played = (band.size.x as f32 * controls.time / controls.duration.max(f32::EPSILON)) as u32;
    let at = |x: u32| IVec2::new(x as i32, (band.corner.y + band.size.y / 2) as i32);
    let pill = |x, width, height, color| {
        Overlay::Pill(Pill { center: at(x), size: UVec2::new(width, height), color })
    };
    let label = |text: String, x| {
        Overlay::Label(Label { color: INK, ..Label::new(text, at(x), band.size.y / 3, margin * 3 / 4) })
    };
    [
        pill(margin + band.size.x / 2, band.size.x, thickness, TRACK),
        pill(margin + played / 2, played, thickness, Tone::Corrected.color()),
        pill(margin + played, 3 * thickness, 3 * thickness, INK),
        label(if controls.paused { "paused" } else { "playing" }.into(), margin / 2),
        label(format!("{:.2} s", start + controls.time), window.x - margin / 2),
    ]
}
