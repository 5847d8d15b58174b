//! The Home scene: which needs the lab's Sim has, and what a new one costs each brain.

use akimbo_core::Result;
use akimbo_life::lab::Order;
use akimbo_life::lab::home::{Home, Size};
use egui::{Grid, RichText, Ui};

use super::view::SceneFrame;
use super::{LabContext, needs, overlay};
use crate::theme;
use crate::widgets::{capitalised, card, chip, note, section};

#[derive(Default)]
pub(super) struct HomePanels {
    /// The need that was last switched, and the brains' sizes without it and with it.
    cost: Option<(String, [Size; 2])>,
}

fn levels(home: &Home) -> Vec<f32> {
    (0..home.design.curves.len()).map(|need| home.level(need)).collect()
}

impl HomePanels {
    pub fn controls(&mut self, ui: &mut Ui, home: &Home, lab: &mut LabContext) {
        let settings = &home.design.settings;
        needs::bars(ui, settings, &levels(home), true, lab);
        section(ui, "The cost of a new need");
        ui.horizontal_wrapped(|ui| {
            for need in
                home.rules.brain.needs.iter().rev().filter(|need| !home.rules.needs.contains(&need.name))
            {
                let is_on = settings.find(&need.name).is_some();
                if chip(ui, &capitalised(&need.name), is_on).clicked() {
                    lab.orders.push(Order::Need(need.name.clone(), !is_on));
                    self.cost = (!is_on).then(|| (need.name.clone(), home.cost_of(&need.name)));
                }
            }
        });
        match self.cost.as_ref().filter(|(need, _)| settings.find(need).is_some()) {
            Some((need, sizes)) => cost(ui, need, *sizes),
            None => note(ui, "Switch one on, and count what each brain gains."),
        }
        needs::tuning(ui, settings, lab);
    }
}

fn cost(ui: &mut Ui, need: &str, [before, after]: [Size; 2]) {
    card(ui, |ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        Grid::new("cost").min_col_width(24.0).spacing([12.0, 1.0]).show(ui, |ui| {
            for title in [&format!("With {need}"), "Was", "Is", "New"] {
                note(ui, title);
            }
            ui.end_row();
            for ((part, before), after) in Size::PARTS.into_iter().zip(before.parts()).zip(after.parts()) {
                ui.label(RichText::new(part).size(13.0));
                [before, after].into_iter().for_each(|count| _ = ui.monospace(format!("{count:>3}")));
                let gain = format!("+{}", after.saturating_sub(before));
                ui.label(RichText::new(gain).monospace().color(theme::GOLD));
                ui.end_row();
            }
        });
    });
}

pub(super) fn view(frame: &mut SceneFrame, home: &Home) -> Result<()> {
    frame.world(&home.world)?;
    overlay::scoreboard(frame, &home.design.settings, &levels(home), home.counts, false);
    overlay::thought(frame, home.sim().id.0, &home.design, home.memory());
    frame.hint("Drag a need's bar to change it, or a mark to tune it  ·  Click the timeline to rewind");
    Ok(())
}
