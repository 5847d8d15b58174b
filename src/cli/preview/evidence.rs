//! Pictures of one frame before and after correction, for reports.

use akimbo_core::Result;
use akimbo_core::body::Body;
use akimbo_core::contact::{Animation, Correction};
use akimbo_core::rig::Side;
use akimbo_render::Renderer;
use akimbo_render::framing::{Focus, Playback, ShapedBody, Shot, angle_on_hand};
use glam::UVec2;
use image::RgbaImage;

use super::sheet::{Panel, Sheet, Tone};
use super::viewpoint::{telling_angle, telling_moment};

const SIZE: UVec2 = UVec2::new(1080, 440);

/// Draws the whole body, then an arm from close by without and with `correction`. Without a time and a
/// side, it shows both hands where the correction matters most. Also returns the time shown.
pub(crate) fn evidence(
    renderer: &mut Renderer,
    (body, animation): (Body, Animation),
    correction: Correction,
    place: Option<(f32, Side)>,
) -> Result<(RgbaImage, f32)> {
    let (footnote, shaped, duration) =
        (body.character().data().credit.clone(), ShapedBody::new(body), animation.duration());
    let [before, after] =
        [Correction::Off, correction].map(|level| Playback::new(&shaped, &animation, level));
    let pair = [&*before, &*after];
    let time = place.map_or_else(|| telling_moment(&[pair], duration), |(time, _)| time);
    let (focus, angle) = match place {
        Some((_, side)) => (Focus::Arm(side), angle_on_hand(&after, time, side)),
        None => (Focus::Hands, telling_angle(pair, time)),
    };
    let shot = |playback, focus| Shot::new(playback, &[time], duration, focus, angle);
    let (whole, close) = (shot(&after, Focus::Body), shot(&after, focus).with(&shot(&before, focus)));
    let panel = |playback, shot, caption, tone| Panel { playback, time: Some(time), shot, caption, tone };
    let panels = vec![
        panel(after.clone(), whole, "the corrected pose".into(), Tone::Plain),
        panel(before, close, "before".into(), Tone::Fault),
        panel(after, close, "after".into(), Tone::Corrected),
    ];
    let sheet = Sheet { panels, columns: 3, duration: 0.0, footnote, slots: false };
    Ok((sheet.image(renderer, SIZE, time)?, time))
}
