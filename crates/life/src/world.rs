//! The world: one value that can be cloned, saved and hashed, running trees and the generator included.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::act::Ending;
use super::album::Album;
use super::brain;
use super::catalogue::Catalogue;
use super::command::Stamped;
use super::job::Job;
use super::layout::Layout;
use super::lot::Lot;
use super::outing::Venue;
use super::sim::{PhaseKind, Presence, Sim, SimId};
use super::summons::Summons;
use super::time::{TICKS_PER_DAY, TICKS_PER_HOUR, TICKS_PER_MINUTE, Tick};
use super::town::Town;

/// Raised by any change to the code that alters a run.
const RULES: u32 = 1;
/// A world starts at seven on a Monday morning.
pub const START: Tick = 7 * TICKS_PER_HOUR;
const NEWS_KEPT: usize = 200;

/// It derefs to its [`State`]. Read that freely, but change it only through [`World::apply`], or a replay will differ.
#[derive(Clone, Debug)]
pub struct World {
    pub catalogue: Arc<Catalogue>,
    pub layout: Arc<Layout>,
    /// The Sims who are on the lot or at work. A town may have put thousands of others on screen before.
    roll_call: Arc<[SimId]>,
    pub album: Album,
    state: State,
}

/// All of a world that is saved. The rest follows from this and the content.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub tick: Tick,
    pub seed: u64,
    /// The one that the household is on.
    pub lot: Lot,
    pub venue: Venue,
    /// Its own, while it is on another.
    pub(super) home: Option<Lot>,
    /// It goes home at the next minute.
    pub(super) is_homeward: bool,
    pub town: Town,
    /// In order of id, with neighbours and the dead.
    pub sims: Vec<Sim>,
    pub funds: i64,
    /// From 0, where Sims do only what they are told, to 1.
    pub autonomy: f32,
    pub brain: brain::Settings,
    pub jobs: Vec<Job>,
    pub summons: Vec<Summons>,
    /// When the party ends, if one is on.
    pub party: Option<Tick>,
    /// The latest, oldest first.
    pub news: VecDeque<News>,
    /// Every command that was carried out.
    pub history: Vec<Stamped>,
    pub(super) next_job: u32,
    random: Pcg32,
}

/// Something worth telling the player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct News {
    pub tick: Tick,
    pub sim: Option<SimId>,
    pub text: String,
}

impl std::ops::Deref for World {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl std::ops::DerefMut for World {
    fn deref_mut(&mut self) -> &mut State {
        &mut self.state
    }
}

impl Index<SimId> for World {
    type Output = Sim;

    fn index(&self, id: SimId) -> &Sim {
        &self.sims[id.0 as usize]
    }
}

impl IndexMut<SimId> for World {
    fn index_mut(&mut self, id: SimId) -> &mut Sim {
        &mut self.sims[id.0 as usize]
    }
}

impl World {
    /// A lot with nobody on it, no money, and full autonomy.
    pub fn new(catalogue: Arc<Catalogue>, lot: Lot, seed: u64) -> Self {
        let state = State {
            tick: START,
            seed,
            lot,
            venue: Venue::Home,
            home: None,
            is_homeward: false,
            town: Town::new(seed),
            sims: Vec::new(),
            funds: 0,
            autonomy: 1.0,
            brain: brain::Settings::default(),
            jobs: Vec::new(),
            summons: Vec::new(),
            party: None,
            news: VecDeque::new(),
            history: Vec::new(),
            next_job: 0,
            random: Pcg32::seed_from_u64(seed),
        };
        Self::resume(catalogue, state)
    }

    pub fn resume(catalogue: Arc<Catalogue>, state: State) -> Self {
        let layout = Arc::new(Layout::new(&state.lot, &catalogue));
        let mut world = Self { layout, roll_call: Arc::default(), catalogue, album: Album::default(), state };
        world.call_roll();
        world
    }

    /// Makes a world that was saved with other content fit this one: acts start afresh, and new motives are added.
    pub fn adapt(&mut self) {
        let catalogue = &self.catalogue.clone();
        for id in self.ids() {
            if self[id].presence == Presence::Working {
                self.step_onto_lot(id, self[id].position);
            }
            if self[id].is_here() {
                self.end(id, Ending::Interrupted);
                self.vacate(id);
                let levels = self[id].needs.clone();
                self.awaken(id, catalogue);
                for need in &mut self[id].needs {
                    need.level = levels.iter().find(|old| old.motive == need.motive).unwrap_or(need).level;
                }
                let mesh = self.layout.mesh(self[id].person.physique.radius);
                self[id].position = mesh.nearest(self[id].position).unwrap_or(self[id].position);
                self.begin(id, PhaseKind::Idle, 0, None);
            }
        }
    }

    /// Advances by one tick.
    pub fn step(&mut self) {
        self.tick += 1;
        if self.tick.is_multiple_of(TICKS_PER_MINUTE) {
            self.minute();
        }
        for id in self.ids() {
            if self[id].phase.kind == PhaseKind::Walk {
                self.walk(id);
            }
            if self[id].wake <= self.tick {
                self.advance(id);
            }
        }
    }

    pub fn run(&mut self, ticks: Tick) {
        for _ in 0..ticks {
            self.step();
        }
    }

    /// Plays on to the tick `until`, giving each of `commands` at its own tick, that one included. Pass the part of
    /// another world's history that this one has not yet had.
    #[cfg(test)]
    pub fn replay(&mut self, commands: &[Stamped], until: Tick) -> akimbo_core::Result<()> {
        for Stamped { tick, command } in commands.iter().take_while(|stamped| stamped.tick <= until) {
            self.run(tick.saturating_sub(self.tick));
            self.apply(command.clone())?;
        }
        self.run(until.saturating_sub(self.tick));
        Ok(())
    }

    fn minute(&mut self) {
        let catalogue = &self.catalogue.clone();
        for id in self.ids() {
            if matches!(self[id].presence, Presence::Here | Presence::Working) {
                self.live(id, catalogue);
                self.feel(id, catalogue);
            }
        }
        if self.tick.is_multiple_of(TICKS_PER_DAY) {
            self.town.pass_day(catalogue);
        }
        self.expire(catalogue);
        self.attract(catalogue);
        self.send_rides(catalogue);
        self.ring(catalogue);
        self.keep_company(catalogue);
        self.summon();
        for id in self.ids() {
            self.reconsider(id);
        }
    }

    /// Equal for equal worlds, on every machine.
    pub fn state_hash(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        let bytes = self.catalogue.naming(|| serde_json::to_vec(&self.state));
        hasher.update(&bytes.expect("a state has no key that is not a string, and no id without a name"));
        hasher.finalize().to_hex()[..16].to_owned()
    }

    /// Worlds of one version play alike.
    pub fn version(&self) -> String {
        format!("{RULES}-{}", self.catalogue.version)
    }

    pub fn sim(&self, id: SimId) -> Option<&Sim> {
        self.sims.get(id.0 as usize)
    }

    /// Those who are on the lot, guests included.
    pub fn present(&self) -> impl Iterator<Item = &Sim> {
        self.roll_call.iter().map(|&id| &self[id]).filter(|sim| sim.is_here())
    }

    /// The living members of the household, wherever they are.
    pub fn residents(&self) -> impl Iterator<Item = &Sim> {
        self.roll_call.iter().map(|&id| &self[id]).filter(|sim| sim.resident)
    }

    /// Of those who are on the lot or at work.
    pub(super) fn ids(&self) -> impl Iterator<Item = SimId> + use<> {
        let ids = self.roll_call.clone();
        (0..ids.len()).map(move |index| ids[index])
    }

    /// After someone has come or gone.
    pub(super) fn call_roll(&mut self) {
        let is_about = |sim: &&Sim| matches!(sim.presence, Presence::Here | Presence::Working);
        self.roll_call = self.sims.iter().filter(is_about).map(|sim| sim.id).collect();
    }

    /// From 0 up to 1.
    pub(super) fn roll(&mut self) -> f32 {
        self.random.random()
    }

    /// One of `choices`, if there is any.
    pub(super) fn draw<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        choices.get((self.roll() * choices.len() as f32) as usize).cloned()
    }

    pub(super) fn report(&mut self, sim: Option<SimId>, text: String) {
        if self.news.len() == NEWS_KEPT {
            self.news.pop_front();
        }
        let tick = self.tick;
        self.news.push_back(News { tick, sim, text });
    }
}
