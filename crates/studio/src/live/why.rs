//! The *why* page: the offers that a Sim chose its act among, and those that it has now, each broken into factors.

use akimbo_life::content::lab::household_brain;
use akimbo_life::sim::{Sim, SimId};
use akimbo_life::think::Kind;
use akimbo_life::time::{self, Tick};
use akimbo_life::why::Reason;
use akimbo_life::{Cause, Choice, Command};
use egui::{Align2, RichText, Ui, vec2};

use super::game::Game;
use crate::widgets::{self, note, text};
use crate::{Studio, theme};

/// Real seconds for which the list holds still, so that it can be read.
const HOLD: f64 = 1.0;

#[derive(Default)]
pub(super) struct Why {
    reasons: Vec<Reason>,
    /// Whose they are, of which tick and after how many commands; and when they were asked for.
    asked: Option<((SimId, Tick, usize), f64)>,
    /// In each of the two lists, the offer whose factors show.
    open: [Option<Choice>; 2],
    shows_offers: bool,
}

impl Why {
    pub fn show(&mut self, ui: &mut Ui, sim: &Sim, game: &mut Game, studio: &mut Studio) {
        brain(ui, game, studio);
        if !sim.is_here() {
            ui.weak(format!("{} is away, and gets no offers.", sim.name()));
            return;
        }
        ui.label(cause(sim, game));
        ui.spacing_mut().item_spacing.y = 2.0;
        if let Some(act) = &sim.act {
            // A whim is drawn from too many to list, so it stands beside the best of them alone.
            let is_shown = |&(index, reason): &(usize, &Reason)| {
                index == 0 || reason.offer.choice == act.choice || !act.is_whim()
            };
            let reasons: Vec<Reason> =
                act.reasons.iter().enumerate().filter(is_shown).map(|(_, reason)| reason.clone()).collect();
            list(ui, &reasons, Some(act.choice), &mut self.open[0], game);
        }
        ui.add_space(6.0);
        ui.checkbox(&mut self.shows_offers, "What it would choose now");
        if !self.shows_offers {
            return;
        }
        let (moment, now) =
            ((sim.id, game.world.tick, game.world.history.len()), ui.input(|input| input.time));
        if self.asked.is_none_or(|(old, then)| {
            old != moment && (old.0 != sim.id || game.clock.is_paused || now - then > HOLD)
        }) {
            (self.reasons, self.asked) = (game.world.why(sim), Some((moment, now)));
        }
        ui.push_id("offers", |ui| list(ui, &self.reasons, None, &mut self.open[1], game));
    }
}

/// Chooses among the house's own brain and the lab's four.
fn brain(ui: &mut Ui, game: &mut Game, studio: &mut Studio) {
    let before = game.world.brain.design.as_ref().map(|design| design.settings.kind);
    let (mut kind, kinds) = (before, [None].into_iter().chain(Kind::ALL.map(Some)));
    let label = |kind: &Option<Kind>| {
        format!("Brain: {}", kind.map_or("the house's own".to_owned(), |kind| kind.to_string()))
    };
    widgets::picker(ui, "Brain", ui.available_width(), &mut kind, kinds, label);
    if kind != before {
        let settings =
            kind.map_or(Ok(Default::default()), |kind| household_brain(kind, true, &game.world.catalogue));
        studio
            .messages
            .report(settings)
            .into_iter()
            .for_each(|settings| _ = game.apply(Command::Brain(settings), studio));
    }
}

/// How the Sim came to be doing what it is.
fn cause(sim: &Sim, game: &Game) -> String {
    let Some(act) = &sim.act else {
        return if sim.queue.is_empty() { "It has yet to choose." } else { "Your order comes next." }
            .to_owned();
    };
    let name = |id: Option<SimId>| id.and_then(|id| game.world.sim(id)).map_or("Another Sim", Sim::name);
    let design =
        game.world.brain.design.as_ref().filter(|_| act.reasons.is_empty() && sim.brain.needs.task.is_some());
    match (act.cause, design) {
        (Cause::Own, _) if act.asked_by.is_some() => format!("{} asked it along.", name(act.asked_by)),
        (Cause::Own, Some(design)) => sim.brain.needs.explain(design),
        (Cause::Own, None) if act.reasons.is_empty() => "It needed no choosing.".to_owned(),
        (Cause::Own, None) if act.is_whim() => format!(
            "It took this on a whim, from {} pastimes. With more autonomy it would go by their scores.",
            act.reasons.len()
        ),
        (Cause::Own, None) => {
            format!("It chose this on {}, when these were its best offers.", time::clock(act.since))
        }
        (Cause::Order, _) => "You ordered this.".to_owned(),
        (Cause::Job(_), _) => "This is a posted job.".to_owned(),
        (Cause::Partner, _) => format!("{} began this.", name(act.choice.target.sim())),
        (Cause::Summons, _) => "A call overrides all scores.".to_owned(),
        (Cause::Neglect, _) => "A motive has run out.".to_owned(),
    }
}

/// The factors show of the offer that is `open`; or else of the one that was `taken`, or of the best.
fn list(ui: &mut Ui, reasons: &[Reason], taken: Option<Choice>, open: &mut Option<Choice>, game: &Game) {
    let best = reasons.first().map_or(1.0, |reason| reason.offer.score().max(1e-6));
    let place =
        |choice: Option<Choice>| reasons.iter().position(|reason| Some(reason.offer.choice) == choice);
    let shown = place(*open).or(place(taken)).unwrap_or(0);
    for (index, reason) in reasons.iter().enumerate() {
        let is_lit = taken.map_or(reason.chance > 0.0, |taken| reason.offer.choice == taken);
        if row(ui, reason, best, [index == shown, is_lit], game) {
            *open = Some(reason.offer.choice).filter(|_| index != shown);
        }
        if index == shown {
            theme::card().show(ui, |ui| factors(ui, reason, game));
        }
    }
}

/// Whether it was clicked.
fn row(ui: &mut Ui, reason: &Reason, best: f32, [is_open, is_lit]: [bool; 2], game: &Game) -> bool {
    let (name, score) = (game.describe(reason.offer.choice), reason.offer.score());
    let size = vec2(ui.available_width(), 21.0);
    let (rect, response) = widgets::button_area(ui, size, format_args!("Why {name}"), is_open);
    if ui.is_rect_visible(rect) {
        let colour = if reason.refusal.is_some() { theme::WEAK } else { theme::TEXT };
        let share = if reason.refusal.is_some() { 0.0 } else { (score / best).clamp(0.0, 1.0) };
        ui.painter().rect_filled(rect, 4, if response.hovered() { theme::RAISED } else { theme::DEEP });
        let fill = if is_lit { theme::CHOSEN } else { theme::HOVERED };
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
    if offer.choice.target.sim().is_some() {
        line("Regard", "for the other".into(), format!("× {:.2}", offer.regard));
    }
    line("Nearness", metres, format!("× {:.2}", offer.nearness));
    let verdict = reason.refusal.map_or_else(
        || format!("drawn {:.0}% of the time", 100.0 * reason.chance),
        |refusal| format!("but {}", refusal.words()),
    );
    line("Score", verdict, format!("= {:.1}", offer.score()));
}
