//! What the studio has to say: a line in the status bar, cards for what went wrong, and a log of both.

use std::time::{Duration, Instant};

use akimbo_core::{Error, Result};
use egui::{Align2, Color32, Label, RichText, Stroke, Ui, vec2};

use super::theme;
use super::widgets::{Icon, icon_button};

/// How long news stands in the status bar, and a warning on its card.
const LINGER: Duration = Duration::from_secs(6);
const MOST_CARDS: usize = 3;
const MOST_KEPT: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Severity {
    News,
    Warning,
    Failure,
}

struct Message {
    severity: Severity,
    text: String,
    remedy: Option<String>,
    since: Instant,
    is_dismissed: bool,
}

impl Message {
    fn colour(&self) -> Color32 {
        match self.severity {
            Severity::News => theme::TEXT,
            Severity::Warning => theme::GOLD,
            Severity::Failure => theme::FAULT,
        }
    }

    /// A failure stays until it is dismissed.
    fn is_fresh(&self) -> bool {
        !self.is_dismissed && (self.severity == Severity::Failure || self.since.elapsed() < LINGER)
    }

    fn show(&self, ui: &mut Ui, most_rows: usize) {
        let font = egui::TextStyle::Body.resolve(ui.style());
        let mut text =
            egui::text::LayoutJob::simple(self.text.clone(), font, self.colour(), ui.available_width());
        text.wrap.max_rows = most_rows;
        ui.add(Label::new(ui.painter().layout_job(text)).selectable(true));
        if let Some(remedy) = &self.remedy {
            ui.add(Label::new(remedy).wrap());
        }
    }
}

#[derive(Default)]
pub(super) struct Messages {
    /// Oldest first.
    log: Vec<Message>,
    hint: String,
    pub is_log_open: bool,
}

impl Messages {
    /// News for the status bar, such as "Saved wave.markup.toml".
    pub fn tell(&mut self, text: impl Into<String>) {
        self.add(Severity::News, text.into(), None);
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.add(Severity::Warning, text.into(), None);
    }

    pub fn fail(&mut self, error: &Error) {
        self.add(Severity::Failure, error.summary(), Some(super::widgets::capitalised(error.remedy())));
    }

    /// Takes back a failure that has been mended since.
    pub fn retract(&mut self, error: &Error) {
        self.log.retain(|message| message.text != error.summary());
    }

    /// The value, or else `None` with the error shown.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| self.fail(error)).ok()
    }

    /// What the mouse and keys do just now. It lasts one frame, and the last one given wins.
    pub fn hint(&mut self, text: impl Into<String>) {
        self.hint = text.into();
    }

    #[cfg(test)]
    pub fn failures(&self) -> Vec<&str> {
        let failures = self.log.iter().filter(|message| message.severity == Severity::Failure);
        failures.map(|message| &*message.text).collect()
    }

    fn add(&mut self, severity: Severity, text: String, remedy: Option<String>) {
        // A message that repeats on every frame could otherwise never be dismissed.
        let is_echo = |old: &&mut Message| old.text == text && old.since.elapsed() < Duration::from_secs(1);
        if let Some(old) = self.log.last_mut().filter(is_echo) {
            old.since = Instant::now();
            return;
        }
        self.log.retain(|old| old.text != text);
        self.log.drain(..self.log.len().saturating_sub(MOST_KEPT));
        self.log.push(Message { severity, text, remedy, since: Instant::now(), is_dismissed: false });
    }

    /// The latest news, or else the hint.
    pub fn status(&mut self, ui: &mut Ui) {
        let hint = std::mem::take(&mut self.hint);
        let news = self.log.last().filter(|message| message.severity == Severity::News && message.is_fresh());
        let text =
            news.map_or(RichText::new(hint).weak(), |news| RichText::new(&news.text).color(news.colour()));
        ui.add(Label::new(text).truncate());
    }

    /// The cards and the log, over everything else.
    pub fn show(&mut self, ctx: &egui::Context) {
        let fading = self.log.iter().filter_map(|message| LINGER.checked_sub(message.since.elapsed()));
        if let Some(soonest) = fading.min() {
            ctx.request_repaint_after(soonest);
        }
        let cards =
            self.log.iter_mut().filter(|message| message.severity != Severity::News && message.is_fresh());
        let cards: Vec<_> = cards.rev().take(MOST_CARDS).collect();
        if !cards.is_empty() {
            let area = egui::Area::new(egui::Id::unique("cards")).anchor(Align2::CENTER_TOP, vec2(0.0, 84.0));
            area.order(egui::Order::Foreground)
                .show(ctx, |ui| cards.into_iter().for_each(|one| card(ui, one)));
        }
        let window = egui::Window::new("Messages").collapsible(false).default_size([520.0, 300.0]);
        window.open(&mut self.is_log_open).vscroll(true).show(ctx, |ui| {
            if self.log.is_empty() {
                ui.weak("Nothing yet");
            }
            self.log.iter().rev().for_each(|message| message.show(ui, usize::MAX));
        });
    }
}

fn card(ui: &mut Ui, message: &mut Message) {
    let frame = egui::Frame::popup(ui.style()).inner_margin(10).stroke(Stroke::new(1.0, message.colour()));
    frame.show(ui, |ui| {
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(440.0);
                // A long warning would hide the view. Its tooltip and the log have all of it.
                message.show(ui, if message.severity == Severity::Warning { 3 } else { usize::MAX });
            });
            message.is_dismissed |= icon_button(ui, Icon::Close, "Dismiss", false).clicked();
        });
    });
}
