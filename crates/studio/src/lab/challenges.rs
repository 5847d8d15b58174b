//! Challenges: predict, check the prediction against real runs, then watch them.

use std::collections::BTreeSet;

use akimbo_core::Result;
use akimbo_life::lab::Recipe;
use akimbo_life::lab::challenge::{Challenge, Finding};
use egui::{Button, RichText, Ui, vec2};

use super::diagram::tint;
use super::session::Session;
use crate::widgets::{note, primary_button, section};
use crate::{Job, Studio, theme};

#[derive(Default)]
pub(super) struct Challenges {
    /// The run that the first challenge took the place of.
    put_aside: Option<Session>,
    attempt: Option<Attempt>,
    solved: BTreeSet<usize>,
}

struct Attempt {
    challenge: usize,
    answer: Option<usize>,
    judging: Option<Job<Result<Vec<Finding>>>>,
    findings: Vec<Finding>,
}

impl Challenges {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, studio: &mut Studio) {
        let kit = session.kit.clone();
        let Some(attempt) = &mut self.attempt else { return self.list(ui, session, studio) };
        let (number, challenge) = (attempt.challenge, &kit.challenges[attempt.challenge]);
        let is_left = ui.button("All challenges").clicked();
        ui.heading(&challenge.title);
        ui.label(&challenge.question);
        if session.setting() != challenge.run.scene && ui.button("Set it up again").clicked() {
            set_up(challenge, session, studio);
        }
        ui.add_space(4.0);
        if let Some(findings) = Job::finish(&mut attempt.judging) {
            attempt.findings = studio.messages.report(findings).unwrap_or_default();
            attempt.watch(challenge, attempt.answer.unwrap_or(0), session, studio);
        }
        attempt.choices(ui, challenge, session, studio);
        match attempt.answer.and_then(|answer| attempt.findings.get(answer)) {
            None => {
                let can_check = attempt.answer.is_some() && attempt.judging.is_none();
                if ui.add_enabled_ui(can_check, |ui| primary_button(ui, "Check my answer")).inner.clicked() {
                    let kit = kit.clone();
                    let job = studio
                        .jobs
                        .start("Playing the challenge", move |_| kit.challenges[number].judge(&kit));
                    attempt.judging = Some(job);
                }
            }
            Some(finding) => {
                let (verdict, colour) =
                    if finding.is_right { ("Right!", theme::GOOD) } else { ("Not this time.", theme::FAULT) };
                ui.label(RichText::new(verdict).size(17.0).color(colour));
                ui.label(&challenge.lesson);
                note(ui, "Click an answer to watch its run.");
                self.solved.extend(finding.is_right.then_some(number));
                if number + 1 < kit.challenges.len() && primary_button(ui, "Next challenge").clicked() {
                    self.open(number + 1, session, studio);
                }
            }
        }
        self.attempt.take_if(|_| is_left);
    }

    fn list(&mut self, ui: &mut Ui, session: &mut Session, studio: &mut Studio) {
        let kit = session.kit.clone();
        section(ui, &format!("{} of {} solved", self.solved.len(), kit.challenges.len()));
        if self.put_aside.is_some() && ui.button("Back to my run").clicked() {
            self.put_aside.take().into_iter().for_each(|own| *session = own);
        }
        ui.weak("Each sets up a run and asks what will happen. The run itself marks your answer.");
        for (number, challenge) in kit.challenges.iter().enumerate() {
            let fill = if self.solved.contains(&number) { tint(theme::GOOD, 0.35) } else { theme::RAISED };
            let button = Button::new(&challenge.title).fill(fill).min_size(vec2(ui.available_width(), 28.0));
            if ui.add(button).clicked() {
                self.open(number, session, studio);
            }
        }
    }

    fn open(&mut self, number: usize, session: &mut Session, studio: &mut Studio) {
        let challenge = session.kit.challenges[number].clone();
        self.put_aside.get_or_insert_with(|| session.clone());
        self.attempt = Some(Attempt { challenge: number, answer: None, judging: None, findings: Vec::new() });
        set_up(&challenge, session, studio);
    }
}

fn set_up(challenge: &Challenge, session: &mut Session, studio: &mut Studio) {
    let recipe = Recipe { tick: 0, ..challenge.run.clone() };
    session.start(&recipe, challenge.compares_brains(), &mut studio.messages);
    session.is_playing = false;
}

impl Attempt {
    fn choices(&mut self, ui: &mut Ui, challenge: &Challenge, session: &mut Session, studio: &mut Studio) {
        for (choice, label) in challenge.labels().iter().enumerate() {
            let (finding, is_chosen) = (self.findings.get(choice), self.answer == Some(choice));
            let fill = match finding {
                Some(finding) if finding.is_right => tint(theme::GOOD, 0.4),
                Some(_) if is_chosen => tint(theme::FAULT, 0.4),
                None if is_chosen => theme::CHOSEN,
                _ => theme::RAISED,
            };
            let figure = RichText::new(finding.map_or("", |finding| &finding.figure)).small();
            let button =
                Button::new(label).right_text(figure).fill(fill).min_size(vec2(ui.available_width(), 28.0));
            let button = ui.add_enabled(self.judging.is_none(), button);
            if button.accessible_name(format!("Answer: {label}")).clicked() {
                match finding {
                    Some(_) => self.watch(challenge, choice, session, studio),
                    None => self.answer = Some(choice),
                }
            }
        }
    }

    /// Shows the run as it stood when it was measured, with all its past on the timeline.
    fn watch(&self, challenge: &Challenge, choice: usize, session: &mut Session, studio: &mut Studio) {
        if let Some(finding) = self.findings.get(choice) {
            session.start(&finding.recipe, challenge.compares_brains(), &mut studio.messages);
            session.is_playing = false;
        }
    }
}
