//! The Live workspace: a house of Sims to watch, order about and build in.
//!
//! It changes the world only by commands, so a run is the same as it would be with no window.

mod album;
mod build;
mod clock;
mod game;
mod household;
mod lot_view;
mod newcomer;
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

use egui::{CentralPanel, Key, Ui};

use self::game::Game;
pub(super) use self::lot_view::LotView;
use self::play::{Mode, Play};
use super::menus::{command, command_shift};
use super::{Job, Menu, Menus, Studio, Workspace, theme, widgets};
use crate::Result;
use crate::content::{self, Content};
use crate::formats::file;
use crate::life::{Command, World};

/// Where a window starts: Sims left alone survive, and leave the player something to do.
pub(crate) const AUTONOMY: f32 = 0.5;
const SAVE: &str = "Save the game";
const SAVE_LOT: &str = "Save the lot";
const LOAD: &str = "Load a game";
const LOAD_LOT: &str = "Start a game on a lot";

/// What a game starts from.
#[derive(Clone)]
enum Start {
    Given(Box<World>, Option<PathBuf>),
    /// A built-in lot or a file, with the usual household.
    Lot(String),
    Saved(PathBuf),
}

/// A game, and any warning.
type Opened = (Game, Option<String>);

pub(crate) struct Live {
    /// Of added content.
    folders: Vec<PathBuf>,
    /// It waits here while the player is asked about the game that it would replace.
    wanted: Option<Start>,
    loading: Option<Job<Result<Opened>>>,
    play: Option<Play>,
    /// How many games have been started, which seeds the next.
    games: u64,
}

impl Default for Live {
    fn default() -> Self {
        let wanted = Some(Start::Lot(content::DEFAULT_LOT.into()));
        Self { folders: Vec::new(), wanted, loading: None, play: None, games: 0 }
    }
}

impl Live {
    /// Plays a world that was made with these folders of content, and perhaps loaded from `path`.
    pub fn with(world: World, folders: &[PathBuf], path: Option<PathBuf>) -> Self {
        Self { folders: folders.to_vec(), wanted: Some(Start::Given(world.into(), path)), ..Self::default() }
    }

    fn begin(&mut self, start: Start, studio: &mut Studio) {
        self.games += 1;
        let (folders, seed) = (self.folders.clone(), self.games);
        self.loading = Some(studio.jobs.start("Opening the house", move |_| {
            let (world, path, warning) = match start {
                Start::Given(world, path) => (*world, path, None),
                Start::Lot(lot) => {
                    let mut world = content::new_world(
                        Content::catalogue(&folders)?,
                        &lot,
                        content::DEFAULT_HOUSEHOLD,
                        seed,
                    )?;
                    world.apply(Command::Autonomy(AUTONOMY))?;
                    (world, None, None)
                }
                Start::Saved(path) => {
                    let (world, warning) = content::save::read(&path, Content::catalogue(&folders)?)?;
                    (world, Some(path), warning)
                }
            };
            Ok((Game::new(world, &folders, path)?, warning))
        }));
    }

    /// Starts the game that is wanted, once the present one is safe; and takes it up once it is ready.
    fn attend(&mut self, ctx: &egui::Context, studio: &mut Studio) {
        if self.wanted.is_some() && !studio.dialogs.is_busy() {
            let goes_on = if self.unsaved().is_some() { self.ask(ctx, studio) } else { Some(true) };
            if let Some(start) = self.wanted.take_if(|_| goes_on.is_some()).filter(|_| goes_on == Some(true))
            {
                self.begin(start, studio);
            }
        }
        if let Some(loaded) = self.loading.as_ref().and_then(Job::take) {
            self.loading = None;
            if let Some((game, warning)) = studio.messages.report(loaded) {
                warning.into_iter().for_each(|warning| studio.messages.warn(warning));
                game.world
                    .catalogue
                    .warnings
                    .iter()
                    .for_each(|warning| studio.messages.warn(warning.clone()));
                self.play = Some(Play::new(game));
            }
        }
        self.loading.take_if(|job| job.is_cancelled());
    }

    /// Whether to go on without saving, once the player has said. The game stands still meanwhile.
    fn ask(&mut self, ctx: &egui::Context, studio: &mut Studio) -> Option<bool> {
        self.play.iter_mut().for_each(|play| play.game.clock.is_paused = true);
        let (answer, is_dismissed) = widgets::dialog(ctx, "Save this game first?", 420.0, |ui| {
            ui.label("The house has changes that are not saved.");
            widgets::answers(ui, |ui| {
                if widgets::primary_button(ui, "Save").clicked() {
                    let saved = self.save(studio);
                    studio.messages.report(saved);
                }
                ui.button("Cancel")
                    .clicked()
                    .then_some(false)
                    .or(ui.button("Don't save").clicked().then_some(true))
            })
        });
        answer.or(is_dismissed.then_some(false))
    }

    fn take_answers(&mut self, studio: &mut Studio) -> Result<()> {
        let lot = studio.dialogs.answer(LOAD_LOT).map(|path| Start::Lot(path.to_string_lossy().into_owned()));
        self.wanted = studio.dialogs.answer(LOAD).map(Start::Saved).or(lot).or(self.wanted.take());
        let Some(Play { game, .. }) = &mut self.play else { return Ok(()) };
        if let Some(path) = studio.dialogs.answer(SAVE) {
            game.save(path, studio)?;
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
        "Live"
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let answered = self.take_answers(studio);
        studio.messages.report(answered);
        self.attend(ui.ctx(), studio);
        if let Some(play) = &mut self.play {
            let shown = play.show(ui, studio);
            studio.messages.report(shown);
        } else {
            let words = if self.loading.is_some() {
                "Opening the house…"
            } else {
                "Start a new game, or load one, from the File menu."
            };
            CentralPanel::default()
                .frame(theme::stage())
                .show(ui, |ui| ui.centered_and_justified(|ui| ui.weak(words)));
        }
    }

    fn claims(&mut self, menus: &mut Menus, studio: &mut Studio) {
        if menus.item(Menu::File, "Save game", command(Key::S), self.play.is_some()) {
            let saved = self.save(studio);
            studio.messages.report(saved);
        }
    }

    fn menus(&mut self, menus: &mut Menus, studio: &mut Studio) {
        menus.gap(Menu::File);
        for lot in content::lot::built_in_names() {
            if menus.item(Menu::File, &format!("New game in {lot}"), None, true) {
                self.wanted = Some(Start::Lot(lot));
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
            self.wanted = Some(Start::Saved(path.to_owned()));
            Ok(())
        })
    }

    fn unsaved(&self) -> Option<String> {
        self.play.as_ref().filter(|play| play.game.is_unsaved()).map(|_| "the house".to_owned())
    }

    fn save(&mut self, studio: &mut Studio) -> Result<()> {
        let Some(Play { game, .. }) = &mut self.play else { return Ok(()) };
        match game.path.clone() {
            Some(path) => game.save(path, studio)?,
            None => studio.dialogs.save(SAVE, "game.json"),
        }
        Ok(())
    }
}
