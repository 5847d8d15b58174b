//! The *why* page: every offer made to a Sim, with its score broken into factors.

use akimbo_life::sim::{Sim, SimId};
use akimbo_life::time::Tick;
use akimbo_life::why::Reason;
use akimbo_life::{Cause, Choice};
use egui::{Align2, RichText, Ui, vec2};

use super::game::Game;
use crate::theme;
use crate::widgets::{self, note, text};

/// Real seconds for which the list holds still, so that it can be read.
const HOLD: f64 = 1.0;

#[derive(Default)]
pub(super) struct Why {
    reasons: Vec<Reason>,
    /// Whose they are, of which tick and after how many commands; and when they were asked for.
    asked: Option<((SimId, Tick, usize), f64)>,
    /// The offer whose factors show. Without one, the best's do.
    open: Option<Choice>,
}

impl Why {
    pub fn show(&mut self, ui: &mut Ui, sim: &Sim, game: &Game) {
        if !sim.is_here() {
            ui.weak(format!("{} is away, and gets no offers.", sim.name()));
            return;
        }
        let (moment, now) =
            ((sim.id, game.world.tick, game.world.history.len()), ui.input(|input| input.time));
        if self.asked.is_none_or(|(old, then)| {
            old != moment && (old.0 != sim.id || game.clock.is_paused || now - then > HOLD)
        }) {
            (self.reasons, self.asked) = (game.world.why(sim), Some((moment, now)));
        }
        ui.weak(match sim.act.as_ref().map(|act| act.cause) {
            None if !sim.queue.is_empty() => "Your order comes next.",
            None => "It has yet to choose.",
            Some(Cause::Own) => "It chose this itself.",
            Some(Cause::Order) => "You ordered this.",
            Some(Cause::Job(_)) => "This is a posted job.",
            Some(Cause::Partner) => "The other Sim began this.",
            Some(Cause::Summons) => "A call overrides all scores.",
            Some(Cause::Neglect) => "A motive has run out.",
        });
        let best = self.reasons.first().map_or(1.0, |reason| reason.offer.score().max(1e-6));
        let open = self.reasons.iter().position(|reason| Some(reason.offer.choice) == self.open).unwrap_or(0);
        ui.spacing_mut().item_spacing.y = 2.0;
        for (index, reason) in self.reasons.iter().enumerate() {
            if row(ui, reason, best, index == open, game) {
                self.open = Some(reason.offer.choice).filter(|_| index != open);
            }
            if index == open {
                theme::card().show(ui, |ui| factors(ui, reason, game));
            }
        }
    }
}

/// Whether it was clicked.
fn row(ui: &mut Ui, reason: &Reason, best: f32, is_open: bool, game: &Game) -> bool {
    let (name, score) = (game.describe(reason.offer.choice), reason.offer.score());
    let size = vec2(ui.available_width(), 21.0);
    let (rect, response) = widgets::button_area(ui, size, format_args!("Why {name}"), is_open);
    if ui.is_rect_visible(rect) {
        let colour = if reason.refusal.is_some() { theme::WEAK } else { theme::TEXT };
        let share = if reason.refusal.is_some() { 0.0 } else { (score / best).clamp(0.0, 1.0) };
        ui.painter().rect_filled(rect, 4, if response.hovered() { theme::RAISED } else { theme::DEEP });
        let fill = if reason.chance > 0.0 { theme::CHOSEN } else { theme::HOVERED };
        ui.painter().rect_filled(rect.with_max_x(rect.left() + share * rect.width()), 4, fill);
        let inner = rect.shrink2(vec2(6.0, 0.0));
        let (right, score) = (inner.right_center(), format!("{score:.1}"));
        let figure = text(ui.painter(), right, Align2::RIGHT_CENTER, score, 13.0, colour);
        let painter = ui.painter_at(rect.with_max_x(figure.left() - 6.0));
        text(&painter, inner.left_center(), Align2::LEFT_CENTER, &name, 13.0, colour);
    }
    response.clicked()
}

fn factors(ui: &mut Ui, reason: &Reason, game: &Game) {
    let mut line = |name: &str, sum: String, value: String| {
        ui.horizontal(|ui| {
            ui.spacing_mut().interact_size.y = 14.0;
            ui.label(RichText::new(name).small());
            note(ui, &sum);
            widgets::from_right(ui, |ui| ui.label(RichText::new(value).small()));
        });
    };
    let offer = reason.offer;
    for gain in &reason.gains {
        let sum = format!("{:+.0} × urgency {:.2}", gain.amount, gain.urgency);
        line(&game.world.catalogue[gain.motive].label, sum, format!("{:+.1}", gain.amount * gain.urgency));
    }
    if offer.job.is_some() {
        line("Importance", "of the job".into(), format!("{:+.1}", offer.need));
    }
    let metres =
        offer.approach.map_or_else(String::new, |approach| format!("{:.1} m by the route", approach.metres));
    line("Personality", String::new(), format!("× {:.2}", offer.personality));
    line("Novelty", String::new(), format!("× {:.2}", offer.novelty));
    line("Nearness", metres, format!("× {:.2}", offer.nearness));
    let verdict = reason.refusal.map_or_else(
        || format!("drawn {:.0}% of the time", 100.0 * reason.chance),
        |refusal| format!("but {}", refusal.words()),
    );
    line("Score", verdict, format!("= {:.1}", offer.score()));
}
