//! The bar along the top: the scene, the brain and the seed; sharing and export.

use akimbo_core::formats::store;
use akimbo_life::content::lab::code;
use akimbo_life::lab::tracked::words;
use akimbo_life::lab::{Order, Recipe, Run, Setting};
use akimbo_life::think::Kind;
use egui::{DragValue, TextEdit, Ui};

use super::session::Session;
use crate::widgets::{self, answers, chip, dialog, primary_button, segmented};
use crate::{Menu, Menus, Studio, theme};

const EXPORT: &str = "Export the behaviour tree";

#[derive(Default)]
pub(super) struct Bar {
    dialog: Option<Dialog>,
    /// What was being played in each scene that has been left.
    left: Vec<Session>,
}

enum Dialog {
    Share { code: String, hash: String },
    Open { code: String, fault: Option<String> },
}

impl Bar {
    pub fn menus(&mut self, menus: &mut Menus, session: &Session, studio: &mut Studio) {
        menus.gap(Menu::File);
        if menus.item(Menu::File, "Share this run…", None, true) {
            self.share(session);
        }
        if menus.item(Menu::File, "Open a share code…", None, true) {
            self.dialog = Some(Dialog::Open { code: String::new(), fault: None });
        }
        let has_tree = session.scene().design().is_some();
        if menus.item(Menu::File, "Export the tree for BehaviorTree.CPP…", None, has_tree) {
            studio.dialogs.save(EXPORT, "brain.xml");
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, studio: &mut Studio) {
        ui.horizontal(|ui| {
            let mut setting = session.setting();
            if segmented(ui, &mut setting, &Setting::ALL.map(|setting| (setting, words(&setting)))) {
                self.change_scene(setting, session, studio);
            }
            ui.add_space(14.0);
            brains(ui, session, studio);
            widgets::from_right(ui, |ui| self.tools(ui, session, studio));
        });
        if let Some((path, design)) = studio.dialogs.answer(EXPORT).zip(session.scene().design())
            && studio.messages.report(store::write(&path, design.to_xml().as_bytes())).is_some()
        {
            studio.messages.tell(format!("Wrote {}", path.display()));
        }
        self.dialog.take_if(|dialog| dialog.show(ui, session, studio));
    }

    /// Goes back to where a scene was left, or else starts it.
    fn change_scene(&mut self, setting: Setting, session: &mut Session, studio: &mut Studio) {
        let kept = self.left.iter().position(|left| left.setting() == setting).map(|at| self.left.remove(at));
        let fresh = || {
            let run = Run::new(&session.kit, &Recipe::new(setting, session.run().recipe().seed));
            Some(Session::new(session.kit.clone(), studio.messages.report(run)?))
        };
        if let Some(next) = kept.or_else(fresh) {
            self.left.retain(|left| left.setting() != session.setting());
            self.left.push(std::mem::replace(session, next));
        }
    }

    fn share(&mut self, session: &Session) {
        let (code, hash) = (code::share(&session.kit, session.run().recipe()), session.scene().state_hash());
        self.dialog = Some(Dialog::Share { code, hash });
    }

    fn tools(&mut self, ui: &mut Ui, session: &mut Session, studio: &mut Studio) {
        if ui.button("Open a code…").clicked() {
            self.dialog = Some(Dialog::Open { code: String::new(), fault: None });
        }
        if ui.button("Share…").clicked() {
            session.is_playing = false;
            self.share(session);
        }
        if session.scene().design().is_some()
            && ui.button("Export tree…").on_hover_text("As BehaviorTree.CPP v4 XML").clicked()
        {
            studio.dialogs.save(EXPORT, "brain.xml");
        }
        ui.add_space(14.0);
        let mut recipe = session.run().recipe().afresh();
        let restart =
            ui.button("Restart").on_hover_text("From the beginning, with the settings as they are now");
        let seed =
            ui.add(DragValue::new(&mut recipe.seed).speed(0.05).prefix("Seed ")).accessible_name("Seed");
        if seed.changed() || restart.clicked() {
            session.start(&recipe, session.is_four(), &mut studio.messages);
        }
    }
}

fn brains(ui: &mut Ui, session: &mut Session, studio: &mut Studio) {
    let Some(kind) = session.scene().design().map(|design| design.settings.kind) else { return };
    let mut chosen = Some(kind).filter(|_| !session.is_four());
    if segmented(ui, &mut chosen, &Kind::ALL.map(|kind| (Some(kind), kind.to_string())))
        && let Some(kind) = chosen
    {
        if session.is_four() {
            session.keep(kind as usize);
        } else {
            session.order(&Order::Brain(kind), &mut studio.messages);
        }
    }
    let all = chip(ui, "All four", session.is_four());
    if all.on_hover_text("The same day and seed under each brain").clicked() {
        let recipe = session.run().recipe().with_brain(kind);
        session.start(&recipe, !session.is_four(), &mut studio.messages);
    }
}

impl Dialog {
    /// Returns whether it has closed.
    fn show(&mut self, ui: &Ui, session: &mut Session, studio: &mut Studio) -> bool {
        let field = |ui: &mut Ui, text: &mut dyn egui::TextBuffer| {
            let field =
                TextEdit::multiline(text).font(egui::TextStyle::Monospace).desired_width(f32::INFINITY);
            let area = egui::ScrollArea::vertical().max_height(140.0);
            area.show(ui, |ui| ui.add(field).accessible_name("Share code")).inner
        };
        let (is_done, is_dismissed) = match self {
            Self::Share { code, hash } => {
                dialog(ui.ctx(), "Share this run", 520.0, |ui| {
                    ui.label("The code holds the scene, the brain, the seed, every setting and command, and the tick.");
                    field(ui, &mut code.as_str());
                    ui.weak(format!("Whoever opens it gets this very state, whose hash is {hash}."));
                    answers(ui, |ui| {
                        let is_copied = primary_button(ui, "Copy").clicked();
                        if is_copied {
                            ui.ctx().copy_text(code.clone());
                            studio.messages.tell("Copied the share code");
                        }
                        ui.button("Close").clicked() || is_copied
                    })
                })
            }
            Self::Open { code, fault } => dialog(ui.ctx(), "Open a share code", 520.0, |ui| {
                let is_entered =
                    ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
                let response = field(ui, code);
                if code.is_empty() {
                    response.request_focus();
                }
                fault.take_if(|_| response.changed());
                fault.iter().for_each(|fault| _ = ui.colored_label(theme::FAULT, fault));
                answers(ui, |ui| {
                    let is_asked = primary_button(ui, "Open").clicked() || is_entered;
                    match is_asked.then(|| code::open(&session.kit, code)) {
                        Some(Ok(opened)) => {
                            opened.warning.into_iter().for_each(|warning| studio.messages.warn(warning));
                            *session = Session::new(session.kit.clone(), opened.run);
                            return true;
                        }
                        Some(Err(error)) => {
                            *fault = Some(format!("Sorry, {}: {}.", error.cause(), error.remedy()))
                        }
                        None => {}
                    }
                    ui.button("Cancel").clicked()
                })
            }),
        };
        is_done || is_dismissed
    }
}
