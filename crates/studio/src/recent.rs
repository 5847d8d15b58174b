//! The files that were opened last, kept between runs as one path a line.

use std::path::{Path, PathBuf};

use akimbo_core::formats::{file, store};

use super::{Menu, Menus};

const MOST: usize = 12;

pub(super) struct Recent {
    file: PathBuf,
    /// The latest first.
    paths: Vec<PathBuf>,
}

impl Recent {
    pub fn read(home: &Path) -> Self {
        let file = home.join("recent.txt");
        let text = file::read_text(&file).unwrap_or_default();
        let paths = text.lines().map(PathBuf::from).filter(|path| path.is_absolute()).take(MOST).collect();
        Self { file, paths }
    }

    /// The list is a convenience, so one that cannot be kept raises no error.
    pub fn add(&mut self, path: &Path) {
        let Ok(path) = path.canonicalize() else { return };
        let home = self.file.with_file_name("");
        // Another studio may have added to it.
        self.paths = Self::read(&home).paths;
        self.paths.retain(|other| *other != path && other.exists());
        self.paths.insert(0, path);
        self.paths.truncate(MOST);
        let lines: String = self.paths.iter().map(|path| format!("{}\n", path.display())).collect();
        drop(std::fs::create_dir_all(home));
        drop(store::write_back(&self.file, lines.as_bytes()));
    }

    /// Returns the one that has just been chosen.
    pub fn menus(&self, menus: &mut Menus) -> Option<PathBuf> {
        if self.paths.is_empty() {
            menus.item(Menu::Recent, "Nothing yet", None, false);
        }
        // Every item has to be declared, and only one can have been clicked.
        let chosen = self.paths.iter().filter(|path| menus.item(Menu::Recent, &self.label(path), None, true));
        chosen.last().cloned()
    }

    /// Its name, with as many of its folders as tell it from the others.
    fn label(&self, path: &Path) -> String {
        let tail =
            |count: usize| path.iter().skip(path.iter().count().saturating_sub(count)).collect::<PathBuf>();
        let is_clear =
            |tail: &PathBuf| self.paths.iter().all(|other| other == path || !other.ends_with(tail));
        (1..path.iter().count()).map(tail).find(is_clear).unwrap_or_else(|| path.into()).display().to_string()
    }
}
