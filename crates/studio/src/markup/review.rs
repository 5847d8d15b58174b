//! Seeing what an edit did: the faults that it mended and made, the clip before it, and the source body.

use std::sync::Arc;

use akimbo_core::{Animation, Correction};
use akimbo_render::framing::{Focus, Playback, ShapedBody, Shot};
use akimbo_render::{Camera, Scene};
use egui::{Align2, Rect, Ui};

use crate::lineup::{Change, Tile};
use crate::{Pane, Studio, theme};

fn colour(change: &Change) -> egui::Color32 {
    if change.new.is_empty() { theme::GOOD } else { theme::FAULT }
}

/// One line over the findings, whose tooltip names each fault. It keeps its place while there is nothing to say.
pub(super) fn changes(ui: &mut Ui, studio: &Studio) {
    let bodies = studio.document.bodies().iter();
    let changes: Option<Vec<_>> =
        bodies.map(|test| Some((&test.name, studio.lineup.change(test.id)?))).collect();
    let Some(mut changes) = changes else {
        ui.weak(if studio.lineup.has_before() {
            "Last edit: comparing…"
        } else {
            "No edit to compare yet"
        });
        return;
    };
    // New faults come first, as the line may be cut short.
    changes.sort_by_key(|(_, change)| change.new.is_empty());
    let words: Vec<String> =
        changes.iter().filter_map(|(name, change)| Some(format!("{name} {}", change.describe()?))).collect();
    let Some((_, worst)) = changes.first().filter(|_| !words.is_empty()) else {
        ui.weak("Last edit: no fault mended or made");
        return;
    };
    let line = egui::RichText::new(format!("Last edit: {}", words.join("; "))).color(colour(worst));
    ui.add(egui::Label::new(line).truncate().show_tooltip_when_elided(false)).on_hover_ui(|ui| {
        for (name, Change { mended, new }) in &changes {
            for (faults, word, colour) in [(new, "New", theme::FAULT), (mended, "Mended", theme::GOOD)] {
                for fault in faults {
                    ui.colored_label(
                        colour,
                        format!("{word} on {name}, {:.2} s: {}", fault.time, fault.describe()),
                    );
                }
            }
        }
    });
}

/// The same on a body's tile.
pub(super) fn tag(tile: &Tile, studio: &Studio) {
    let change = tile.id.and_then(|id| studio.lineup.change(id));
    if studio.lineup.shows_before {
        tile.pane.tag(Align2::RIGHT_BOTTOM, [6.0, 32.0], "before", theme::GOLD);
    } else if let Some((words, change)) =
        change.as_ref().and_then(|change| Some((change.describe()?, change)))
    {
        tile.pane.tag(Align2::RIGHT_BOTTOM, [6.0, 32.0], &words, colour(change));
    }
}

/// The clip on the body that it was made for.
pub(super) struct SourcePanel {
    /// What it was made for.
    animation: Animation,
    playback: Arc<Playback>,
    shot: Shot,
}

impl SourcePanel {
    /// Brings a panel up to date with the open clip.
    pub fn of<'a>(panel: &'a mut Option<Self>, studio: &mut Studio) -> &'a Self {
        let animation = studio.document.animation();
        panel.take_if(|panel| !panel.animation.has_motion_of(animation));
        panel.get_or_insert_with(|| {
            let own = || (studio.document.neutral().clone(), animation.clone());
            let (body, played) = studio.messages.report(animation.on_source()).flatten().unwrap_or_else(own);
            let playback = Playback::new(&ShapedBody::new(body), &played, Correction::Off);
            let times: Vec<f32> =
                (0..=16_u8).map(|step| played.duration() * f32::from(step) / 16.0).collect();
            let shot = Shot::new(&playback, &times, played.duration(), Focus::Body, 0.0);
            Self { animation: animation.clone(), playback, shot }
        })
    }

    /// From the same side as `beside` is seen.
    pub fn show(&self, ui: &Ui, rect: Rect, beside: &Tile, studio: &mut Studio) {
        let time = studio.transport.time();
        let camera = self.shot.camera(std::slice::from_ref(&*self.playback), time, rect.aspect_ratio());
        let camera = Camera { yaw: beside.pane.camera.yaw, pitch: beside.pane.camera.pitch, ..camera };
        let (pane, pose) = (Pane::new(ui, rect, "View of the source body", camera), self.playback.pose(time));
        let mut scene = Scene::new(camera);
        scene.figures.push(pose.figure());
        pane.draw(ui, &mut studio.graphics, scene);
        pane.tag(Align2::CENTER_BOTTOM, [6.0, 6.0], "source", theme::TEXT);
    }
}
