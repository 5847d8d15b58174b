//! The frame round the workspaces: menus, tabs, the status bar and dialogs.

use std::path::Path;

use egui::accesskit::Role;
use egui::{Align, Frame, Key, Layout, Margin, Panel, Sense, Ui, WidgetInfo, vec2};

use super::menus::command;
use super::{Launch, Menu, Menus, Studio, Workspace, theme, workspace};

const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

pub(super) struct App {
    pub studio: Studio,
    workspaces: Vec<Box<dyn Workspace>>,
    open: usize,
    /// The menu item that was clicked on the frame before.
    clicked: Option<(Menu, String)>,
    /// Whether the window is to close.
    pub is_done: bool,
}

impl App {
    pub fn new(studio: Studio, launch: Launch) -> Self {
        let mut app = Self { studio, workspaces: workspace::all(), open: 0, clicked: None, is_done: false };
        launch.files.iter().for_each(|path| app.open_file(path));
        if let Some(given) = launch.workspace {
            app.studio.go_to(given.title());
            match app.workspaces.iter_mut().find(|usual| usual.title() == given.title()) {
                Some(usual) => *usual = given,
                None => app.workspaces.push(given),
            }
        }
        app
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        self.studio.graphics.begin_frame();
        let mut menus = Menus::new(&ctx, self.clicked.take());
        let wanted = self.studio.wanted.take();
        self.open = self.workspaces.iter().position(|one| Some(one.title()) == wanted).unwrap_or(self.open);
        if let Some(workspace) = self.workspaces.get_mut(self.open) {
            workspace.menus(&mut menus, &mut self.studio);
        }
        for (index, workspace) in self.workspaces.iter().enumerate() {
            if menus.pressed(DIGITS.get(index).and_then(|&digit| command(digit))) {
                self.studio.go_to(workspace.title());
            }
        }
        self.is_done |= ctx.input(|input| input.viewport().close_requested());

        let bar = Frame::new().fill(theme::DEEP).inner_margin(Margin::symmetric(8, 0));
        Panel::top("menus").frame(bar).exact_size(34.0).resizable(false).show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                ui.set_height(34.0);
                ui.spacing_mut().button_padding.x = 6.0;
                self.clicked = menus.show(ui);
                ui.add_space(18.0);
                self.tabs(ui);
            });
        });
        Panel::bottom("status").frame(bar).exact_size(26.0).resizable(false).show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.studio.jobs.show(ui);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.studio.messages.status(ui));
            });
        });
        if let Some(workspace) = self.workspaces.get_mut(self.open) {
            ui.push_id(workspace.title(), |ui| workspace.show(ui, &mut self.studio));
        }

        let Studio { graphics, jobs, messages, dialogs, wanted, .. } = &mut self.studio;
        messages.report(graphics.end_frame());
        jobs.attend(&ctx, messages);
        dialogs.show(&ctx);
        messages.show(&ctx);
        if wanted.is_some() {
            ctx.request_repaint();
        }
    }

    fn open_file(&mut self, path: &Path) {
        for workspace in &mut self.workspaces {
            if let Some(outcome) = workspace.open(path, &mut self.studio) {
                if self.studio.messages.report(outcome).is_some() {
                    self.studio.go_to(workspace.title());
                }
                return;
            }
        }
    }

    fn tabs(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 0.0;
        for (index, workspace) in self.workspaces.iter().enumerate() {
            let (title, is_open) = (workspace.title(), index == self.open);
            let text =
                ui.painter().layout_no_wrap(title.into(), egui::FontId::proportional(14.5), theme::WEAK);
            let (rect, response) = ui.allocate_exact_size(vec2(text.size().x + 24.0, 34.0), Sense::click());
            response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_open, title));
            if is_open {
                ui.painter().rect_filled(rect, 0, theme::PANEL);
                ui.painter().rect_filled(rect.with_min_y(rect.bottom() - 3.0), 0, theme::ACCENT);
            }
            let is_lit = is_open || response.hovered() || response.has_focus();
            let colour = if is_lit { egui::Color32::WHITE } else { theme::WEAK };
            ui.painter().galley_with_override_text_color(rect.center() - text.size() / 2.0, text, colour);
            let keys = DIGITS.get(index).and_then(|&digit| command(digit));
            let keys = keys.map_or(title.into(), |keys| ui.ctx().format_shortcut(&keys));
            if response.on_hover_text(keys).clicked() {
                self.studio.go_to(title);
            }
        }
    }

    /// For the window's title bar.
    pub fn title(&self) -> String {
        "Akimbo".into()
    }
}
