//! Pictures of one moment of a scene, before and after correction, for reports.

use akimbo_core::Result;
use akimbo_core::contact::{Correction, Performance};
use akimbo_core::formats::scene::LoadedScene;
use akimbo_render::framing::{Ensemble, Focus, Shot};
use akimbo_render::{Dot, Renderer};
use glam::Vec3;
use image::RgbaImage;

use super::evidence::{AT_FAULT, SIZE};
use super::scene_plan::{names, telling_moment};
use super::sheet::{Panel, Sheet, Tone};

/// Metres round a fault that its close-up shows.
const CLOSE: f32 = 0.35;

/// Draws the whole scene and then a close-up, each without and with `correction`. A `fault` that was found at the level
/// `checked` has a time, and perhaps a point of the world, which is marked there. Without one, it shows the hands where
/// the correction matters most. Also returns the time shown.
pub(crate) fn scene_evidence(
    renderer: &mut Renderer,
    loaded: &LoadedScene,
    [correction, checked]: [Correction; 2],
    fault: Option<(f32, Option<Vec3>)>,
) -> Result<(RgbaImage, f32)> {
    let scene = &loaded.scene;
    let before = Ensemble::new(loaded, Performance::of_scene(scene, Correction::Off));
    let after = before.performing(Performance::of_scene(scene, correction));
    let (time, point) = fault.unwrap_or_else(|| (telling_moment(scene, [&before, &after]), None));
    let shot = |focus| {
        Shot::of_ensemble(&after, &[time], scene.duration(), focus, after.usual_angle())
            .widened(&before, &[time])
    };
    let whole = shot(Focus::Body);
    let close =
        point.map_or_else(|| shot(Focus::Hands), |point| whole.close_on(point, CLOSE, &after.poses(time)));
    let mark = point.map(|center| Dot { center, radius: 0.014, color: AT_FAULT, hidden_opacity: 0.75 });
    let sides =
        [(&before, Correction::Off, "before", Tone::Fault), (&after, correction, "after", Tone::Corrected)];
    let panels = |(shot, names): (Shot, Vec<String>)| {
        sides.map(|(ensemble, level, caption, tone)| Panel {
            marks: mark.filter(|_| level == checked).into_iter().collect(),
            names: names.clone(),
            ..Panel::new(ensemble.clone(), Some(time), shot, caption.to_owned(), tone)
        })
    };
    let panels = [(whole, names(scene)), (close, Vec::new())].into_iter().flat_map(panels).collect();
    let footnote = Some(after.credits().join("; ")).filter(|credits| !credits.is_empty());
    let sheet = Sheet { panels, columns: 4, duration: 0.0, footnote, slots: false };
    Ok((sheet.image(renderer, SIZE, time)?, time))
}
