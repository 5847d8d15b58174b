//! The Live workspace: a house of Sims to watch, order about and build in.
//!
//! It changes the world only by commands, so a run is the same as it would be with no window.

mod about;
mod album;
mod autosave;
mod build;
mod clock;
mod game;
mod household;
mod lot_view;
mod menu;
mod move_in;
mod orders;
mod pick;
mod play;
#[cfg(test)]
mod tests;
mod thumbnails;
mod toolbar;
mod town;
#[cfg(feature = "audio")]
mod voices;
mod why;

use std::path::{Path, PathBuf};

use akimbo_core::formats::file;
use akimbo_core::{Access, Result};
use akimbo_life::Command;
use akimbo_life::content::save::{Loaded, SaveFile};
use akimbo_life::content::{self, Content};
use egui::{Key, Ui};

use self::autosave::{GameAutosave, GameRecord};
use self::game::Game;
pub(super) use self::lot_view::{LotView, upright};
use self::play::{Mode, Play};
use super::dialogs::questions::{self, Answer};
use super::document::name_of;
use super::menus::{command, command_shift};
use super::{Job, Menu, Menus, Studio, Workspace, theme};

/// Where a window starts: Sims left alone survive, and leave the player something to do.
pub const AUTONOMY: f32 = 0.5;
pub(super) const TITLE: &str = "Live";
const SAVE: &str = "Save the game";
const SAVE_LOT: &str = "Save the lot";
const LOAD: &str = "Load a game";
const LOAD_LOT: &str = "Start a game on a lot";

/// What a game starts from.
#[derive(Clone)]
enum GameSource {
    Given(Box<Loaded>, Option<PathBuf>),
    /// A built-in lot or a file, with the usual household.
    Lot(String),
    Saved(PathBuf),
    Recovered(Box<GameRecord>),
}

enum Opened {
    /// With any warning.
    Game(Box<Game>, Option<String>),
    /// A save, and what it names that is not read without the player's leave.
    Outside(PathBuf, Vec<PathBuf>),
}

impl GameSource {
    fn open(self, folders: &[PathBuf], seed: u64, access: &Access) -> Result<Opened> {
        let (loaded, path, recovered) = match self {
            Self::Given(loaded, path) => (*loaded, path, None),
            Self::Lot(lot) => {
                let catalogue = Content::catalogue(folders, access)?;
                let mut world =
                    content::new_world(catalogue, &lot, content::DEFAULT_HOUSEHOLD, seed, access)?;
                world.apply(Command::Autonomy(AUTONOMY))?;
                (world.into(), None, None)
            }
            Self::Saved(path) => {
                let (catalogue, save) = (Content::catalogue(folders, access)?, SaveFile::read(&path)?);
                let places = save.outside(&path, catalogue.clone(), access)?;
                if !places.is_empty() {
                    return Ok(Opened::Outside(path, places));
                }
                (save.open(&path, catalogue, access)?, Some(path), None)
            }
            Self::Recovered(record) => (record.open(access)?, record.path, Some(record.stamp)),
        };
        let warning = loaded.warning.clone();
        let mut game = Game::new(loaded, folders, path, access)?;
        if let Some(stamp) = recovered {
            (game.saved, game.stamp, game.clock.is_paused) = (None, stamp, true);
        }
        Ok(Opened::Game(game.into(), warning))
    }
}

pub struct Live {
    /// Of added content.
    folders: Vec<PathBuf>,
    /// It waits here while the player is asked about the game that it would replace.
    wanted: Option<GameSource>,
    loading: Option<Job<Result<Opened>>>,
    /// What [`Opened::Outside`] gave, while the player is asked.
    outside: Option<(PathBuf, Vec<PathBuf>)>,
    play: Option<Play>,
    /// Opened on the first frame.
    autosave: Option<GameAutosave>,
    /// How many games have been started, which seeds the next.
    games: u64,
}

impl Default for Live {
    fn default() -> Self {
        let wanted = Some(GameSource::Lot(content::DEFAULT_LOT.into()));
        Self {
            folders: Vec::new(),
            wanted,
            loading: None,
            outside: None,
            play: None,
            autosave: None,
            games: 0,
        }
    }
}

impl Live {
    /// Plays a game that was made with these folders of content, and perhaps loaded from `path`.
    pub fn with(game: Loaded, folders: &[PathBuf], path: Option<PathBuf>) -> Self {
        Self {
            folders: folders.to_vec(),
            wanted: Some(GameSource::Given(game.into(), path)),
            ..Self::default()
        }
    }

    fn begin(&mut self, start: GameSource, studio: &mut Studio) {
        self.games += 1;
        let folders =
            if let GameSource::Recovered(record) = &start { &record.folders } else { &self.folders };
        let (folders, seed, access) = (folders.clone(), self.games, studio.document.access().clone());
        let open = move |_: &_| start.open(&folders, seed, &access);
        self.loading = Some(studio.jobs.start("Opening the house", open));
    }

    fn take_up(&mut self, game: Game, warning: Option<String>, studio: &mut Studio) {
        for warning in warning.iter().chain(&game.world.catalogue.warnings) {
            studio.messages.warn(warning);
        }
        if let Some(autosave) = &mut self.autosave {
            autosave.clear();
            if game.saved.is_none() {
                autosave.keep(&game, true);
                autosave.journal.finish_adoption();
            }
        }
        self.play = Some(Play::new(game));
    }

    /// Starts the game that is wanted, once the present one is safe; and takes it up once it is ready.
    fn update(&mut self, ctx: &egui::Context, studio: &mut Studio) {
        let is_offering = self.autosave.as_ref().is_some_and(|autosave| autosave.journal.offer().is_some());
        if self.wanted.is_some() && !studio.dialogs.is_busy() && !is_offering {
            match if self.unsaved().is_some() { self.ask(ctx) } else { Some(Answer::Discard) } {
                Some(Answer::Save) => self.save(studio),
                Some(Answer::Discard) => {
                    self.wanted.take().into_iter().for_each(|start| self.begin(start, studio))
                }
                Some(Answer::Cancel) => self.wanted = None,
                None => {}
            }
        }
        match Job::finish(&mut self.loading).and_then(|loaded| studio.messages.report(loaded)) {
            Some(Opened::Game(game, warning)) => self.take_up(*game, warning, studio),
            Some(Opened::Outside(path, places)) => self.outside = Some((path, places)),
            None => {}
        }
        if let Some((path, places)) = self.outside.take() {
            match questions::may_read(ctx, "game", &name_of(&path), &places) {
                Some(true) => {
                    studio.document.access().allow(places);
                    self.begin(GameSource::Saved(path), studio);
                }
                Some(false) => {}
                None => self.outside = Some((path, places)),
            }
        }
    }

    /// The game stands still until the player has said what becomes of it.
    fn ask(&mut self, ctx: &egui::Context) -> Option<Answer> {
        self.play.iter_mut().for_each(|play| play.game.clock.is_paused = true);
        let words = "The house has changes that are not saved.";
        questions::save_first(ctx, "Save this game first?", |ui| drop(ui.label(words)))
    }

    fn take_answers(&mut self, studio: &mut Studio) -> Result<()> {
        let lot =
            studio.dialogs.answer(LOAD_LOT).map(|path| GameSource::Lot(path.to_string_lossy().into_owned()));
        self.wanted = studio.dialogs.answer(LOAD).map(GameSource::Saved).or(lot).or(self.wanted.take());
        let Some(Play { game, .. }) = &mut self.play else { return Ok(()) };
        if let Some(path) = studio.dialogs.answer(SAVE) {
            game.save(path, studio);
        }
        if let Some(path) = studio.dialogs.answer(SAVE_LOT) {
            content::lot::save(&game.world.lot, &game.world.catalogue, &path)?;
            studio.messages.tell(format!("Saved {}", path.display()));
        }
        Ok(())
    }
}

impl Workspace for Live {
    fn title(&self) -> &'static str {
        TITLE
    }

    fn heading(&self) -> Option<(String, bool)> {
        self.play.as_ref().map(|play| (play.game.world.lot.name.clone(), play.game.is_unsaved()))
    }

    fn is_for_players(&self) -> bool {
        true
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let answered = self.take_answers(studio);
        studio.messages.report(answered);
        self.update(ui.ctx(), studio);
        if let Some(play) = &mut self.play {
            let shown = play.show(ui, studio);
            studio.messages.report(shown);
        } else {
            let words = if self.loading.is_some() {
                "Opening the house…"
            } else {
                "Start a new game, or load one, from the File menu."
            };
            theme::stage().show(ui, |ui| ui.centered_and_justified(|ui| ui.weak(words)));
        }
    }

    fn claims(&mut self, menus: &mut Menus, studio: &mut Studio) {
        if menus.item(Menu::File, "Save game", command(Key::S), self.play.is_some()) {
            self.save(studio);
        }
        let Some(Play { game, .. }) = &mut self.play else { return };
        if menus.item(Menu::Edit, "Undo building", command(Key::Z), game.world.edits.can_undo()) {
            game.apply(Command::Undo, studio);
        }
        if menus.item(Menu::Edit, "Redo building", command_shift(Key::Z), game.world.edits.can_redo()) {
            game.apply(Command::Redo, studio);
        }
    }

    fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        menus.gap(Menu::File);
        for lot in content::lot::built_in_names() {
            if menus.item(Menu::File, &format!("New game in {lot}"), None, true) {
                self.wanted = Some(GameSource::Lot(lot));
            }
        }
        if menus.item(Menu::File, "New game on a lot file…", None, true) {
            studio.dialogs.open(LOAD_LOT, &["toml"]);
        }
        if menus.item(Menu::File, "Load game…", command_shift(Key::L), true) {
            studio.dialogs.open(LOAD, &["json"]);
        }
        for (label, title, name) in
            [("Save game as…", SAVE, "game.json"), ("Save lot as…", SAVE_LOT, "lot.toml")]
        {
            if menus.item(Menu::File, label, None, self.play.is_some()) {
                studio.dialogs.save(title, name);
            }
        }
        self.play.iter_mut().for_each(|play| play.menus(menus));
    }

    fn open(&mut self, path: &Path, _: &mut Studio) -> Option<Result<()>> {
        let is_save = |bytes: Vec<u8>| content::save::is_save(&bytes);
        (file::extension(path) == "json" && file::read(path).is_ok_and(is_save)).then(|| {
            self.wanted = Some(GameSource::Saved(path.to_owned()));
            Ok(())
        })
    }

    fn unsaved(&self) -> Option<String> {
        self.play.as_ref().filter(|play| play.game.is_unsaved()).map(|_| "the house".to_owned())
    }

    fn save(&mut self, studio: &mut Studio) {
        let Some(Play { game, .. }) = &mut self.play else { return };
        match game.path.clone() {
            Some(path) if game.is_overtaken() => {
                studio
                    .messages
                    .warn(format!("{} has been saved from elsewhere since this game was", path.display()));
                studio.dialogs.save(SAVE, path);
            }
            Some(path) => game.save(path, studio),
            None => studio.dialogs.save(SAVE, "game.json"),
        }
    }

    fn keep_journal(&mut self, studio: &mut Studio) {
        let autosave =
            self.autosave.get_or_insert_with(|| GameAutosave::open(&studio.home, studio.document.access()));
        self.play.iter().for_each(|play| autosave.keep(&play.game, false));
        autosave.journal.take_warning().into_iter().for_each(|warning| studio.messages.warn(warning));
    }

    fn write_journal_now(&mut self) -> bool {
        let Some((autosave, play)) = self.autosave.as_mut().zip(self.play.as_ref()) else { return false };
        autosave.keep(&play.game, true);
        autosave.journal.wait()
    }

    fn clear_journal(&mut self) {
        self.autosave.iter_mut().for_each(GameAutosave::clear);
    }

    fn offer(&mut self, ctx: &egui::Context, studio: &mut Studio) -> bool {
        let Some(GameAutosave { journal, .. }) = &mut self.autosave else { return false };
        let is_asking = journal.offer().is_some();
        if let Some(record) = questions::recover(ctx, journal) {
            self.wanted = Some(GameSource::Recovered(record.into()));
            studio.go_to(self.title());
        }
        is_asking
    }
}
