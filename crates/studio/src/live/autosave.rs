//! Keeps the game that is being played in a journal, so that a kill costs only its last moments.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use akimbo_core::formats::file;
use akimbo_core::{Access, Result};
use akimbo_life::content::Content;
use akimbo_life::content::save::{Loaded, SaveFile};
use akimbo_life::time::{self, Tick};
use serde::{Deserialize, Serialize};

use super::game::{Checkpoint, Game};
use crate::document::Stamp;
use crate::journal::{Journal, Recoverable};

/// The game is kept after every command, and otherwise once this much has passed in it or on the wall clock.
const MOST_TICKS: Tick = 300;
const MOST_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct GameRecord {
    /// The lot and the time, in the player's words.
    title: String,
    /// Of added content.
    pub folders: Vec<PathBuf>,
    /// Where the player saves it.
    pub path: Option<PathBuf>,
    pub stamp: Stamp,
    /// Where `save` counts as standing.
    place: PathBuf,
    save: SaveFile,
}

impl Recoverable for GameRecord {
    fn describe(&self) -> (String, &[String]) {
        ("played".into(), std::slice::from_ref(&self.title))
    }
}

impl GameRecord {
    pub fn open(&self, access: &Access) -> Result<Loaded> {
        self.save.open(&self.place, Content::catalogue(&self.folders, access)?, access)
    }
}

pub(super) struct GameAutosave {
    pub journal: Journal<GameRecord>,
    place: PathBuf,
    /// How the game stood when the journal was last given it, and when that was.
    kept: Option<(Checkpoint, Instant)>,
}

impl GameAutosave {
    pub fn open(home: &Path, access: &Access) -> Self {
        let folder = home.join("recovery").join("house");
        let place = file::whole(&folder.join("game.json"));
        Self { place, journal: Journal::open(folder, access), kept: None }
    }

    /// Keeps the game if that is due, or `is_urgent`. One that is as it was saved needs no keeping.
    pub fn keep(&mut self, game: &Game, is_urgent: bool) {
        if game.is_as_saved() {
            return self.clear();
        }
        let is_due = |(mark, time): &(Checkpoint, Instant)| {
            let ticks = game.world.tick.abs_diff(mark.tick);
            mark.is_edited(game)
                || ticks >= MOST_TICKS
                || ticks > 0 && (is_urgent || time.elapsed() >= MOST_TIME)
        };
        if !self.kept.as_ref().is_none_or(is_due) || self.journal.is_writing() && !is_urgent {
            return;
        }
        self.kept = Some((Checkpoint::of(game), Instant::now()));
        let (world, album, place) = (game.world.clone(), game.album.clone(), self.place.clone());
        let (folders, path, stamp) = (game.folders.clone(), game.path.clone(), game.stamp);
        self.journal.write(move || {
            let (day, clock) = (time::day(world.tick) + 1, time::clock(world.tick));
            Ok(GameRecord {
                title: format!("{}, day {day}, {clock}", world.lot.name),
                folders: folders.iter().map(|folder| file::whole(folder)).collect(),
                path: path.as_deref().map(file::whole),
                stamp,
                save: SaveFile::new(&world, &album, &place)?,
                place,
            })
        });
    }

    pub fn clear(&mut self) {
        self.kept = None;
        self.journal.clear();
    }
}
