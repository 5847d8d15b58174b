//! The file dialog within the window: a path to type, over the folder that it leads to.

use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};
use std::task::Poll;

use akimbo_core::formats::file;
use egui::text::{CCursor, CCursorRange};
use egui::{Button, Key, RichText, TextEdit, Ui};

use super::{Purpose, Question};
use crate::{theme, widgets};

pub(super) struct Browser {
    pub question: Question,
    text: String,
    /// A folder, and its entries: whether each is a file, and its name.
    listed: (PathBuf, Vec<(bool, String)>),
    /// Why the path will not do.
    objection: Option<&'static str>,
    /// A file that the user has been told would be replaced.
    warned: Option<PathBuf>,
    /// The character from which the text is to be selected, once it has the keyboard.
    select_from: Option<usize>,
}

impl Browser {
    pub fn new(question: Question) -> Self {
        let text = inside(&question.folder) + &question.name;
        Self {
            question,
            text,
            listed: Default::default(),
            objection: None,
            warned: None,
            select_from: Some(0),
        }
    }

    /// Ready with the path, or with `None` if the user cancels.
    pub fn show(&mut self, ctx: &egui::Context) -> Poll<Option<PathBuf>> {
        let title = self.question.title.clone();
        let (outcome, is_dismissed) = widgets::dialog(ctx, &title, 560.0, |ui| {
            let mut is_confirmed = self.path_field(ui);
            is_confirmed |= theme::card().show(ui, |ui| self.entries(ui)).inner;
            let verb = match self.question.purpose {
                Purpose::Open => "Open",
                Purpose::Save if self.warned.is_some() => "Replace",
                Purpose::Save => "Save",
                Purpose::Folder => "Choose",
            };
            let is_cancelled = widgets::answers(ui, |ui| {
                is_confirmed |= widgets::primary_button(ui, verb).clicked();
                let is_cancelled = ui.button("Cancel").clicked();
                ui.colored_label(theme::GOLD, self.objection.unwrap_or_default());
                is_cancelled
            });
            match (is_cancelled, is_confirmed) {
                (true, _) => Poll::Ready(None),
                (_, true) => self.confirm(),
                _ => Poll::Pending,
            }
        });
        if is_dismissed { Poll::Ready(None) } else { outcome }
    }

    /// Returns whether Enter was pressed in it.
    fn path_field(&mut self, ui: &mut Ui) -> bool {
        let id = egui::Id::unique("path field");
        // A click, such as the one that opened the dialog, would take the keyboard away again.
        if !ui.is_sizing_pass()
            && !ui.input(|input| input.pointer.any_click() || input.pointer.any_pressed())
            && let Some(from) = self.select_from.take()
        {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            let [from, end] = [from, usize::MAX].map(|at| CCursor::new(at.min(self.text.chars().count())));
            state.cursor.set_char_range(Some(CCursorRange::two(from, end)));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = TextEdit::singleline(&mut self.text).id(id).desired_width(f32::INFINITY).margin(6.0);
        let response = ui.add(field).accessible_name("Path");
        if response.changed() {
            (self.objection, self.warned) = (None, None);
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// Returns whether a file was double-clicked.
    fn entries(&mut self, ui: &mut Ui) -> bool {
        let (folder, name) = self.text.split_at(self.text.rfind(is_separator).map_or(0, |at| at + 1));
        let (folder, name) = (self.resolved(folder), name.to_owned());
        if self.listed.0 != folder {
            self.listed = (folder.clone(), self.list(&folder));
        }
        // Part of a name narrows the list, unless it is the name of a file to be made.
        let all = &self.listed.1;
        let is_whole = self.question.purpose == Purpose::Save || all.iter().any(|(_, known)| *known == name);
        let fits =
            |known: &str| is_whole || known == ".." || known.to_lowercase().contains(&name.to_lowercase());
        let shown: Vec<_> = all.iter().filter(|(_, known)| fits(known)).cloned().collect();
        let (mut is_confirmed, row) = (false, ui.spacing().interact_size.y);
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical().id_salt(&folder).auto_shrink(false);
        area.max_height(260.0).min_scrolled_height(260.0).show_rows(ui, row, shown.len(), |ui, rows| {
            for (is_file, entry) in &shown[rows] {
                let text = match is_file {
                    true => RichText::new(entry),
                    false => RichText::new(format!("{entry}{MAIN_SEPARATOR}")).color(theme::ACCENT),
                };
                let button = Button::selectable(*entry == name, (text, egui::Atom::grow())).truncate();
                let response = ui.add_sized([ui.available_width(), row], button);
                if response.clicked() {
                    self.pick(&folder, entry, *is_file, &name);
                }
                is_confirmed |= *is_file && response.double_clicked();
            }
        });
        is_confirmed
    }

    fn pick(&mut self, folder: &Path, entry: &str, is_file: bool, name: &str) {
        let kept = if self.question.purpose == Purpose::Save { name } else { "" };
        self.text = match entry {
            _ if is_file => inside(folder) + entry,
            ".." => inside(folder.parent().unwrap_or(folder)) + kept,
            _ => inside(&folder.join(entry)) + kept,
        };
        (self.objection, self.warned, self.select_from) = (None, None, Some(usize::MAX));
    }

    /// Folders first.
    fn list(&self, folder: &Path) -> Vec<(bool, String)> {
        let Question { purpose, extensions, .. } = &self.question;
        let is_wanted = |path: &Path| {
            *purpose != Purpose::Folder
                && (extensions.is_empty() || extensions.contains(&file::extension(path)))
        };
        let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let entry = |path: PathBuf| {
            let (name, is_file) = (path.file_name()?.to_str()?.to_owned(), !path.is_dir());
            (!name.starts_with('.') && (!is_file || is_wanted(&path))).then_some((is_file, name))
        };
        let mut entries: Vec<_> = paths.filter_map(entry).collect();
        entries.extend(folder.parent().map(|_| (false, "..".to_owned())));
        entries.sort_by_key(|(is_file, name)| (*is_file, name != "..", name.to_lowercase()));
        entries
    }

    fn confirm(&mut self) -> Poll<Option<PathBuf>> {
        let path = self.question.completed(self.resolved(&self.text));
        self.select_from = Some(usize::MAX);
        self.objection = Some(match self.question.purpose {
            Purpose::Folder if path.is_dir() => return Poll::Ready(Some(path)),
            Purpose::Folder => "There is no such folder",
            _ if path.is_dir() => {
                self.text = inside(&path) + &self.question.name;
                return Poll::Pending;
            }
            Purpose::Open if !path.exists() => "There is no such file",
            Purpose::Save if !path.parent().is_some_and(Path::is_dir) => "There is no such folder",
            Purpose::Save if path.exists() && self.warned.as_ref() != Some(&path) => {
                self.warned = Some(path);
                "A file of this name exists"
            }
            _ => return Poll::Ready(Some(path)),
        });
        Poll::Pending
    }

    /// A path as people type or paste it: in quotes, from `~`, or from the folder that the dialog began in.
    fn resolved(&self, text: &str) -> PathBuf {
        let path = Path::new(text.trim().trim_matches(['"', '\'']));
        match (path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.question.folder.join(path),
        }
    }
}

/// A folder's path, ready for a name to be added.
fn inside(folder: &Path) -> String {
    format!("{}{MAIN_SEPARATOR}", folder.to_string_lossy().trim_end_matches(is_separator))
}
