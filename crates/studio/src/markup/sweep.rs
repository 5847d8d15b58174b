//! One frame, played to and fro across the range of a slider.

use akimbo_core::body::Slider;
use akimbo_core::contact::Scope;
use akimbo_core::{Body, Result};
use egui::{Align2, Ui};

use crate::lineup::{Entry, Gallery, Tile};
use crate::{Studio, theme};

/// The bodies that stand for the range, and the seconds from its one end to the other.
const STEPS: usize = 16;
const SECONDS: f64 = 2.0;

pub(super) struct Sweep {
    slider: Slider,
    /// The selected body, with the slider at each of its steps.
    bodies: Vec<Body>,
    /// In egui's seconds.
    started: f64,
}

impl Sweep {
    /// From the slider's default to the selected body's value, or else to the end of its range. The slider is the `scope`'s,
    /// or else the one that an edit on that body would be for. `None` if the character has none.
    pub fn new(studio: &Studio, scope: Option<Scope>, now: f64) -> Result<Option<Self>> {
        let body = &studio.document.selected().body;
        let scopes = scope.into_iter().chain([Scope::proposed(body, &[])]);
        let named = scopes.filter_map(|it| {
            if let Scope::Slider { name, range } = it { Some((name, Some(range[1]))) } else { None }
        });
        let sliders = &body.character().data().sliders;
        let find = |(name, end): (String, _)| {
            Some((sliders.iter().find(|it| it.name.eq_ignore_ascii_case(&name))?, end))
        };
        let mut found = named
            .chain([("weight".to_owned(), None)])
            .filter_map(find)
            .chain(sliders.first().map(|it| (it, None)));
        let Some((slider, end)) = found.next() else { return Ok(None) };
        let end = end.or(body.moved_slider(&slider.name)).unwrap_or(slider.max).clamp(slider.min, slider.max);
        let at_step = |step: usize| {
            let value = slider.default + (end - slider.default) * step as f32 / (STEPS - 1) as f32;
            Body::new(
                body.character(),
                &body.shape().clone().with_slider(&slider.name, value.clamp(slider.min, slider.max)),
            )
        };
        Ok(Some(Self {
            slider: slider.clone(),
            bodies: (0..STEPS).map(at_step).collect::<Result<_>>()?,
            started: now,
        }))
    }

    pub fn suits(&self, studio: &Studio) -> bool {
        self.bodies[0].character().is(studio.document.character())
    }

    /// It plays only the bodies that have been tailored, so that what it shows is what a game would.
    pub fn show(&self, ui: &mut Ui, studio: &mut Studio, gallery: &mut Gallery) -> Vec<Tile> {
        let ready: Vec<&Body> = self.bodies.iter().filter(|body| studio.lineup.prepare(body)).collect();
        let way = 1.0 - ((ui.ctx().time() - self.started) / SECONDS % 2.0 - 1.0).abs();
        let body = ready
            .get(((way * ready.len() as f64) as usize).min(ready.len().saturating_sub(1)))
            .map_or(&self.bodies[0], |it| it);
        let entry = Entry { name: "sweep".into(), body: body.clone(), level: studio.lineup.level, id: None };
        let tiles = gallery.show(ui, studio, &[entry]);
        let value = body.slider(&self.slider.name).unwrap_or_default();
        let waiting = if ready.len() < STEPS {
            format!("  ·  {} of {STEPS} tailored", ready.len())
        } else {
            String::new()
        };
        for tile in &tiles {
            tile.pane.tag(
                Align2::LEFT_TOP,
                [8.0, 8.0],
                &format!("{} {value:.2}{waiting}", self.slider.name),
                theme::GOLD,
            );
        }
        ui.ctx().request_repaint();
        tiles
    }
}
