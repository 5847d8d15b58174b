//! One world being played, and the words for what is in it.

use std::path::PathBuf;

use akimbo_core::{Access, Result};
use akimbo_life::album::Album;
use akimbo_life::content::save::{self, Loaded};
use akimbo_life::sim::{FULL, Picture, Sim, SimId};
use akimbo_life::time::Tick;
use akimbo_life::world::World;
use akimbo_life::{Choice, Command, Target};
use akimbo_stage::{Stage, TailoringMode};
use egui::Color32;
use glam::Vec3;

use super::clock::Clock;
use crate::document::{Stamp, stamp};
use crate::{Studio, theme, widgets};

pub(super) struct Game {
    pub world: World,
    pub album: Album,
    pub stage: Stage,
    pub clock: Clock,
    /// The Sim who takes orders.
    pub chosen: Option<SimId>,
    pub path: Option<PathBuf>,
    /// Of that file, when the game was read from it or written to it.
    pub stamp: Stamp,
    /// Of added content.
    pub folders: Vec<PathBuf>,
    /// How it stood when it was opened or last saved; `None` for one that has been recovered since.
    pub saved: Option<Checkpoint>,
}

/// Enough of a world to tell whether it has changed since.
pub(super) struct Checkpoint {
    pub tick: Tick,
    commands: usize,
    album: Album,
}

impl Checkpoint {
    pub fn of(game: &Game) -> Self {
        Self { tick: game.world.tick, commands: game.world.history.len(), album: game.album.clone() }
    }

    /// Whether the player has done anything to the game, besides watch it.
    pub fn is_edited(&self, game: &Game) -> bool {
        game.world.history.len() != self.commands || game.album != self.album
    }
}

impl Game {
    pub fn new(
        Loaded { world, album, .. }: Loaded,
        folders: &[PathBuf],
        path: Option<PathBuf>,
        access: &Access,
    ) -> Result<Self> {
        let stage = Stage::new(TailoringMode::Background, folders, access)?;
        // A saved game waits for the player to get their bearings.
        let clock = Clock { is_paused: path.is_some(), ..Clock::default() };
        let stamp = path.as_deref().and_then(stamp);
        let folders = folders.to_vec();
        let game = Self { world, album, stage, clock, chosen: None, path, stamp, folders, saved: None };
        Ok(Self { saved: Some(Checkpoint::of(&game)), ..game })
    }

    pub fn save(&mut self, path: PathBuf, studio: &mut Studio) {
        if studio.messages.report(save::write(&self.world, &self.album, &path)).is_some() {
            studio.messages.tell(format!("Saved {}", path.display()));
            studio.recent.add(&path);
            (self.stamp, self.path, self.saved) = (stamp(&path), Some(path), Some(Checkpoint::of(self)));
        }
    }

    /// Whether another run or another program has written to its file since.
    pub fn is_overtaken(&self) -> bool {
        self.path.as_deref().and_then(stamp).is_some_and(|now| Some(now) != self.stamp)
    }

    pub fn is_as_saved(&self) -> bool {
        self.saved.as_ref().is_some_and(|saved| saved.tick == self.world.tick && !saved.is_edited(self))
    }

    /// Whether the player should be asked before it is left. A new house that has only been glanced at is no loss.
    pub fn is_unsaved(&self) -> bool {
        /// A minute of play.
        const BRIEF: Tick = 600;
        let is_brief = |saved: &Checkpoint| {
            self.path.is_none() && self.world.tick - saved.tick < BRIEF && !saved.is_edited(self)
        };
        !self.is_as_saved() && !self.saved.as_ref().is_some_and(is_brief)
    }

    /// Whether it was carried out. If not, the player is told why.
    pub fn apply(&mut self, command: Command, studio: &mut Studio) -> bool {
        studio.messages.report(self.world.apply(command)).is_some()
    }

    pub fn sim(&self) -> Option<&Sim> {
        self.world.residents().find(|sim| Some(sim.id) == self.chosen)
    }

    /// Chooses the next of the household.
    pub fn choose_next(&mut self) {
        let ids = || self.world.residents().map(|sim| sim.id);
        self.chosen = ids().find(|&id| Some(id) > self.chosen).or(ids().next());
    }

    /// Just above a Sim's head, if it is on the lot.
    pub fn head(&self, id: SimId) -> Option<Vec3> {
        self.stage.animator.sims().find(|sim| sim.id == id).map(|sim| sim.head)
    }

    pub fn name_of(&self, target: Target) -> Option<&str> {
        match target {
            Target::Object(id) => Some(&self.world.catalogue[self.world.lot.object(id)?.kind].label),
            Target::Sim(id) => Some(self.world.sim(id)?.name()),
            Target::Own | Target::Spot(_) => None,
        }
    }

    /// Such as "Hug Mina".
    pub fn describe(&self, choice: Choice) -> String {
        widgets::capitalised(&self.world.phrase(choice))
    }

    pub fn picture_of(&self, target: Target) -> Option<Picture> {
        match target {
            Target::Object(id) => Some(Picture::Object(self.world.lot.object(id)?.kind)),
            Target::Sim(id) => Some(Picture::Sim(id)),
            Target::Own | Target::Spot(_) => None,
        }
    }
}

/// From red at the bottom of a motive or mood, through gold, to green.
pub(super) fn level_colour(level: f32) -> Color32 {
    let share = (1.6 * level / FULL + 0.25).clamp(-1.0, 1.0);
    theme::GOLD.lerp_to_gamma(if share < 0.0 { theme::FAULT } else { theme::GOOD }, share.abs())
}
