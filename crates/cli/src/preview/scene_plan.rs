//! Decides which panels the preview of a scene has.

use akimbo_core::contact::{Correction, Performance, Scene};
use akimbo_core::formats::scene::LoadedScene;
use akimbo_render::framing::{Ensemble, Focus, Shot};

use super::plan::{Timing, columns, strip_times};
use super::sheet::{Panel, Tone};
use super::values::Angle;
use super::viewpoint::{Pair, moments, telling_moment_among};

/// The share of a contact, at each end, in which it is still being made or left.
const FRINGE: f32 = 0.2;

pub(super) struct ScenePlan<'a> {
    pub loaded: &'a LoadedScene,
    /// Empty to have one chosen.
    pub angles: &'a [Angle],
    /// Seconds that were cut off before what is shown.
    pub start: f32,
    pub timing: Timing,
    pub focus: Focus,
    pub correction: Correction,
}

impl ScenePlan<'_> {
    /// The panels, and how many make a row. One view of one moment is shown without and with correction, and more
    /// only with it.
    pub fn panels(&self) -> (Vec<Panel>, u32) {
        let scene = &self.loaded.scene;
        let before = Ensemble::new(self.loaded, Performance::of_scene(scene, Correction::Off));
        let after = before.performing(Performance::of_scene(scene, self.correction));
        let times = match self.timing {
            Timing::Playing => vec![None],
            Timing::Telling | Timing::Strip(1) => vec![Some(telling_moment(scene, [&before, &after]))],
            Timing::At(time) => vec![Some(time)],
            Timing::Strip(count) => strip_times(count, scene.duration()),
        };
        let chosen = [Angle { name: self.loaded.name.clone(), radians: after.usual_angle() }];
        let angles = if self.angles.is_empty() { &chosen } else { self.angles };
        match (self.timing, angles) {
            (Timing::Playing | Timing::Telling | Timing::At(_), [angle]) => {
                (self.comparison([&before, &after], times[0], angle), 2)
            }
            _ => (self.gallery(&after, &times, angles), columns(&[times.len(), angles.len()])),
        }
    }

    fn comparison(&self, [before, after]: [&Ensemble; 2], time: Option<f32>, angle: &Angle) -> Vec<Panel> {
        // Correction moves partners, so it is the corrected ones who are seen side-on, and one camera serves both.
        let framed = self.framed(&[time]);
        let shot = self.shot(after, &framed, angle).widened(before, &framed);
        let last = match self.correction {
            Correction::Off => ("correction off", Tone::Plain),
            _ => ("corrected", Tone::Corrected),
        };
        let panel = |(ensemble, (state, tone))| {
            self.panel(ensemble, time, shot, format!("{}, {state}", self.loaded.name), tone)
        };
        [(before, ("uncorrected", Tone::Fault)), (after, last)].map(panel).into()
    }

    /// A panel for each angle and time, in that order of nesting.
    fn gallery(&self, ensemble: &Ensemble, times: &[Option<f32>], angles: &[Angle]) -> Vec<Panel> {
        let scene = &self.loaded.scene;
        // Dancers turn round each other, so with nothing else to go by, each moment is seen from its own side.
        let turns = scene.actors().len() > 1 && scene.objects().is_empty();
        let mut panels = Vec::new();
        for angle in angles {
            let shared = (!turns).then(|| self.shot(ensemble, &self.framed(times), angle));
            for (index, &time) in times.iter().enumerate() {
                let shot = shared.unwrap_or_else(|| self.shot(ensemble, &self.framed(&[time]), angle));
                let moment =
                    time.filter(|_| times.len() > 1).map(|time| format!("{:.2} s", self.start + time));
                let side = (moment.is_none() || index == 0 && angles.len() > 1).then(|| angle.name.clone());
                let caption = side.into_iter().chain(moment).collect::<Vec<_>>().join(", ");
                let tone = if index == 0 { Tone::Plain } else { Tone::Minor };
                panels.push(self.panel(ensemble, time, shot, caption, tone));
            }
        }
        Shot::match_up(panels.iter_mut().map(|panel| &mut panel.shot));
        panels
    }

    /// The moments that panels of these times show.
    fn framed(&self, times: &[Option<f32>]) -> Vec<f32> {
        let stills: Option<Vec<f32>> = times.iter().copied().collect();
        stills.unwrap_or_else(|| moments(self.loaded.scene.duration()))
    }

    fn shot(&self, ensemble: &Ensemble, framed: &[f32], angle: &Angle) -> Shot {
        Shot::of_ensemble(ensemble, framed, self.loaded.scene.duration(), self.focus, angle.radians)
    }

    fn panel(&self, shown: &Ensemble, time: Option<f32>, shot: Shot, caption: String, tone: Tone) -> Panel {
        let names = if self.focus == Focus::Body { names(&self.loaded.scene) } else { Vec::new() };
        Panel { names, ..Panel::new(shown.clone(), time, shot, caption, tone) }
    }
}

/// What stands over the actors' heads, if there is anyone to mistake them for.
pub(super) fn names(scene: &Scene) -> Vec<String> {
    scene.actors().iter().filter(|_| scene.actors().len() > 1).map(|actor| actor.name.clone()).collect()
}

/// Of the moments with the most contacts, the one at which the correction does most.
pub(super) fn telling_moment(scene: &Scene, [before, after]: [&Ensemble; 2]) -> f32 {
    let contacts = scene.contacts();
    let held = |time: f32| {
        let shares = contacts.iter().map(|contact| (time - contact.from) / (contact.to - contact.from));
        shares.filter(|share| (FRINGE..=1.0 - FRINGE).contains(share)).count()
    };
    let mut times = moments(scene.duration());
    let most = times.iter().map(|&time| held(time)).max();
    times.retain(|&time| Some(held(time)) == most);
    let pairs: Vec<Pair> = before.actors.iter().zip(&after.actors).map(Into::into).collect();
    telling_moment_among(&pairs, &times, scene.duration())
}
