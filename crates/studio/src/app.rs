//! The frame round the workspaces: menus, tabs, the status bar and dialogs.

use std::path::Path;

use egui::accesskit::Role;
use egui::{Align, Frame, Key, Layout, Margin, Panel, Sense, Ui, WidgetInfo, vec2};

use super::dialogs::questions::{self, Answer};
use super::menus::{command, command_shift, key};
use super::{Launch, Menu, Menus, Studio, Workspace, document, help, theme, widgets, workspace};

const OPEN: &str = "Open";
const OPEN_CHARACTER: &str = "Open a character";
const OPEN_FOLDER: &str = "Open a folder of clips";
const EXTENSIONS: [&str; 10] = ["bvh", "fbx", "glb", "gltf", "vrm", "vrma", "toml", "json", "zip", "whl"];
const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

pub(super) struct App {
    pub studio: Studio,
    workspaces: Vec<Box<dyn Workspace>>,
    open: usize,
    /// The last one that was open with the tabs showing.
    back: usize,
    /// The menu item that was clicked on the frame before.
    clicked: Option<(Menu, String)>,
    /// While the studio is closing, the first workspace that has yet to be asked about its own work.
    closing: Option<usize>,
    shows_help: bool,
}

impl App {
    pub fn new(studio: Studio, launch: Launch) -> Self {
        let mut app = Self {
            studio,
            workspaces: workspace::all(),
            open: 0,
            back: 0,
            clicked: None,
            closing: None,
            shows_help: false,
        };
        app.studio.document.access().allow(launch.access.places());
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
        if ctx.cumulative_pass_nr() == 0 {
            ctx.request_discard("panels learn their sizes in the first pass");
        }
        self.studio.graphics.begin_frame();
        self.studio.lineup.follow(&self.studio.document);
        let wanted = self.studio.wanted.take();
        self.open = self.workspaces.iter().position(|one| Some(one.title()) == wanted).unwrap_or(self.open);
        self.back = if self.is_playing() { self.back } else { self.open };
        self.take_files(&ctx);
        let menus = self.commands(&ctx);
        self.studio.is_closing = self.closing.is_some();
        self.update_journals(&ctx);

        let bar = Frame::new().inner_margin(Margin::symmetric(8, 0));
        Panel::top("menus").frame(bar).exact_size(34.0).resizable(false).show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                ui.set_height(34.0);
                ui.spacing_mut().button_padding.x = 6.0;
                self.clicked = menus.show(ui);
                ui.add_space(18.0);
                if self.is_playing() {
                    self.way_back(ui);
                } else {
                    self.tabs(ui);
                    self.heading(ui);
                }
            });
        });
        Panel::bottom("status").frame(bar).exact_size(26.0).resizable(false).show(ui, |ui| {
            widgets::from_right(ui, |ui| {
                document::progress(ui, &mut self.studio.document);
                self.studio.jobs.show(ui);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.studio.messages.status(ui));
            });
        });
        if let Some(workspace) = self.workspaces.get_mut(self.open) {
            ui.push_id(workspace.title(), |ui| workspace.show(ui, &mut self.studio));
        }

        document::update(ui, &mut self.studio);
        self.close(&ctx);
        if self.studio.document.is_closed() {
            self.workspaces.iter_mut().for_each(|workspace| workspace.clear_journal());
        }
        self.shows_help = self.shows_help && help::gestures(&ctx);
        help::drop_target(&ctx);
        let Studio { document, lineup, graphics, jobs, messages, dialogs, wanted, .. } = &mut self.studio;
        lineup.update(&ctx, document, jobs, messages);
        messages.report(graphics.end_frame());
        jobs.update(&ctx, messages);
        dialogs.show(&ctx);
        messages.show(&ctx);
        if wanted.is_some() {
            ctx.request_repaint();
        }
    }

    /// One question is asked at a time, and the document's come first.
    fn update_journals(&mut self, ctx: &egui::Context) {
        let mut is_asking =
            self.studio.document.is_asking() || self.studio.dialogs.is_busy() || self.closing.is_some();
        for workspace in &mut self.workspaces {
            workspace.keep_journal(&mut self.studio);
            is_asking = is_asking || workspace.offer(ctx, &mut self.studio);
        }
    }

    /// Puts all unsaved work on the disk, unless the user has closed the studio. Says whether there is any.
    pub fn keep_work(&mut self) -> bool {
        if self.studio.document.is_closed() {
            return false;
        }
        let is_kept = self.studio.document.write_journal_now();
        self.workspaces.iter_mut().fold(is_kept, |is_kept, workspace| workspace.write_journal_now() | is_kept)
    }

    fn commands(&mut self, ctx: &egui::Context) -> Menus {
        let mut menus = Menus::new(ctx, self.clicked.take());
        if menus.item(Menu::File, "Open…", command(Key::O), true) {
            ask_to_open(&mut self.studio);
        }
        let (is_playing, dialogs) = (self.is_playing(), &mut self.studio.dialogs);
        if !is_playing && menus.item(Menu::File, "Open character…", command_shift(Key::O), true) {
            dialogs.open(OPEN_CHARACTER, &EXTENSIONS);
        }
        if !is_playing && menus.item(Menu::File, "Open folder…", None, true) {
            dialogs.folder(OPEN_FOLDER);
        }
        if let Some(path) = self.studio.recent.menus(&mut menus) {
            self.open_file(&path);
        }
        menus.gap(Menu::File);
        if let Some(workspace) = self.workspaces.get_mut(self.open) {
            workspace.claims(&mut menus, &mut self.studio);
        }
        if !is_playing {
            document::menus(&mut menus, &mut self.studio);
        }
        if let Some(workspace) = self.workspaces.get_mut(self.open) {
            workspace.menus(&mut menus, &mut self.studio);
        }
        menus.gap(Menu::File);
        let is_asked = ctx.input(|input| input.viewport().close_requested());
        if menus.item(Menu::File, "Quit", command(Key::Q), true) || is_asked {
            self.closing = Some(0);
        }
        self.shows_help |= menus.item(Menu::Help, "Mouse and keys", key(Key::F1), true);
        menus.switch(Menu::Help, "Messages", None, &mut self.studio.messages.is_log_open);
        for (index, workspace) in self.workspaces.iter().enumerate() {
            if menus.pressed(DIGITS.get(index).and_then(|&digit| command(digit))) {
                self.studio.go_to(workspace.title());
            }
        }
        menus
    }

    /// Opens what has been dropped on the window or chosen in a dialog.
    fn take_files(&mut self, ctx: &egui::Context) {
        let Studio { dialogs, document, recent, .. } = &mut self.studio;
        document.take_opened().iter().for_each(|path| recent.add(path));
        if let Some(path) = dialogs.answer(OPEN_CHARACTER) {
            document.open_character(path);
        }
        let mut paths: Vec<_> =
            [OPEN, OPEN_FOLDER].into_iter().filter_map(|title| dialogs.answer(title)).collect();
        paths.extend(document.take_scene());
        ctx.input(|input| paths.extend(input.raw.dropped_files.iter().map(|file| file.path().to_owned())));
        paths.iter().for_each(|path| self.open_file(path));
    }

    /// Asks about each workspace's own unsaved work in turn, and then leaves the closing to the document.
    fn close(&mut self, ctx: &egui::Context) {
        let Some(first) = self.closing.filter(|_| !self.studio.dialogs.is_busy()) else { return };
        let mut rest = self.workspaces.iter_mut().enumerate().skip(first);
        let Some((index, name, workspace)) = rest.find_map(|(index, one)| Some((index, one.unsaved()?, one)))
        else {
            self.closing = None;
            self.studio.document.request_close();
            return ctx.request_repaint();
        };
        let words = format!("{} has changes that are not saved.", widgets::capitalised(&name));
        match questions::save_first(ctx, "Save before closing?", |ui| drop(ui.label(words))) {
            Some(Answer::Save) => {
                // Only the open workspace hears the answer of a file dialog.
                self.studio.go_to(workspace.title());
                workspace.save(&mut self.studio);
            }
            Some(Answer::Discard) => self.closing = Some(index + 1),
            Some(Answer::Cancel) => self.closing = None,
            None => {}
        }
    }

    fn open_file(&mut self, path: &Path) {
        for workspace in &mut self.workspaces {
            if let Some(outcome) = workspace.open(path, &mut self.studio) {
                if self.studio.messages.report(outcome).is_some() {
                    self.studio.go_to(workspace.title());
                    self.studio.recent.add(path);
                }
                return;
            }
        }
        self.studio.document.open(path);
        if [super::start::TITLE, super::scene::TITLE].contains(&self.workspaces[self.open].title()) {
            self.studio.go_to(super::preview::TITLE);
        }
    }

    fn is_playing(&self) -> bool {
        self.workspaces.get(self.open).is_some_and(|workspace| workspace.is_for_players())
    }

    fn way_back(&mut self, ui: &mut Ui) {
        let title = self.workspaces[self.back].title();
        if widgets::from_right(ui, |ui| {
            ui.button("Studio").on_hover_text(format!("Back to {title}")).clicked()
        }) {
            self.studio.go_to(title);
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

    /// What is open, at the end of the bar if there is room.
    fn heading(&self, ui: &mut Ui) {
        let (title, is_modified) = self.what_is_open();
        if ui.available_width() > 130.0 {
            ui.add_space(12.0);
            widgets::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 8.0;
                if is_modified {
                    ui.colored_label(theme::GOLD, "unsaved");
                }
                ui.add(egui::Label::new(egui::RichText::new(title).weak()).truncate());
            });
        }
    }

    /// For the window's title bar.
    pub fn title(&self) -> String {
        let (title, is_modified) = self.what_is_open();
        format!("{}{title} - Akimbo", if is_modified { "* " } else { "" })
    }

    /// Its name, and whether there is anything to save.
    fn what_is_open(&self) -> (String, bool) {
        let document = &self.studio.document;
        let own = self.workspaces.get(self.open).and_then(|workspace| workspace.heading());
        let (title, is_modified) = own.unwrap_or_else(|| (document.title(), false));
        (title, is_modified || document.is_modified())
    }
}

/// Asks for a file of any kind, and opens it.
pub(super) fn ask_to_open(studio: &mut Studio) {
    studio.dialogs.open(OPEN, &EXTENSIONS);
}
