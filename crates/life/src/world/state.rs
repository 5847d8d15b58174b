//! All that a world holds: one value that can be cloned, saved and hashed, running trees and the generator included.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::time::{START, Tick};
use super::{Dice, News, Stamped};
use crate::act::summons::{self, Summons};
use crate::layout::Layout;
use crate::lot::LotView;
use crate::lot::edit::Edits;
use crate::offer::job::{Job, JobId};
use crate::place::{PlaceId, Spot};
use crate::sim::Sims;
use crate::society::bills::Accounts;
use crate::town::Town;
use crate::{Catalogue, Lot, ObjectId, Sim, SimId, Venue, brain};

/// Raised by any change to the code that alters a run.
const RULES: u32 = 2;

/// Plain data, whose methods only read. A copy can be changed, but cannot be played or made a world again.
///
/// A save holds no catalogue, so it is read as a `State<()>`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State<C = Arc<Catalogue>> {
    #[serde(skip)]
    pub catalogue: C,
    /// It follows from the lot.
    #[serde(skip)]
    pub layout: Arc<Layout>,
    pub tick: Tick,
    pub seed: u64,
    /// The one that the household is on.
    pub lot: Lot,
    pub venue: Venue,
    /// Its own, while it is on another.
    pub(crate) home: Option<Lot>,
    /// It goes home at the next minute.
    pub(crate) is_homeward: bool,
    pub town: Town,
    pub sims: Sims,
    pub funds: i64,
    #[serde(default)]
    pub accounts: Accounts,
    /// The changes to the lot that can be undone.
    #[serde(default)]
    pub edits: Edits,
    /// From 0, where Sims do only what they are told, to 1.
    pub autonomy: f32,
    pub brain: brain::Settings,
    pub jobs: Vec<Job>,
    pub(crate) summons: Vec<Summons>,
    /// When the party ends, if one is on.
    pub party: Option<Tick>,
    /// The latest, oldest first.
    pub news: VecDeque<News>,
    /// How much there has been of each kind, since the start.
    #[serde(default)]
    pub news_by_kind: BTreeMap<String, u32>,
    /// How often a Sim who wanted a room to itself has had company.
    #[serde(default)]
    pub intrusions: u32,
    /// Every command that was carried out.
    pub history: Vec<Stamped>,
    pub(crate) next_job: u32,
    pub(crate) random: Dice,
}

impl State<()> {
    pub(super) fn new(lot: Lot, funds: i64, seed: u64) -> Self {
        Self {
            catalogue: (),
            layout: Arc::default(),
            tick: START,
            seed,
            lot,
            venue: Venue::Home,
            home: None,
            is_homeward: false,
            town: Town::new(seed),
            sims: Sims::default(),
            funds,
            accounts: Accounts::default(),
            edits: Edits::default(),
            news_by_kind: BTreeMap::new(),
            intrusions: 0,
            autonomy: 1.0,
            brain: brain::Settings::default(),
            jobs: Vec::new(),
            summons: Vec::new(),
            party: None,
            news: VecDeque::new(),
            history: Vec::new(),
            next_job: 0,
            random: Dice::new(seed),
        }
    }

    /// Adds all that is not saved.
    pub(super) fn with(mut self, catalogue: Arc<Catalogue>) -> State {
        self.sims.refresh();
        let layout = Arc::new(Layout::new(&self.lot, &catalogue));
        let Self { tick, seed, lot, venue, home, is_homeward, town, sims, funds, .. } = self;
        let Self { autonomy, brain, jobs, summons, party, news, history, next_job, random, .. } = self;
        let Self { accounts, edits, news_by_kind, intrusions, .. } = self;
        State {
            catalogue,
            layout,
            tick,
            seed,
            lot,
            venue,
            home,
            is_homeward,
            town,
            sims,
            funds,
            accounts,
            edits,
            news_by_kind,
            intrusions,
            autonomy,
            brain,
            jobs,
            summons,
            party,
            news,
            history,
            next_job,
            random,
        }
    }
}

impl std::ops::Index<SimId> for State {
    type Output = Sim;

    fn index(&self, id: SimId) -> &Sim {
        &self.sims[id]
    }
}

impl State {
    pub(crate) fn view(&self) -> LotView<'_> {
        LotView { catalogue: &self.catalogue, lot: &self.lot, layout: &self.layout }
    }

    /// What the systems that move bodies take: the lot to read, and the Sims and the generator to write.
    pub(crate) fn split(&mut self) -> (LotView<'_>, &mut Sims, &mut Dice) {
        let Self { catalogue, lot, layout, sims, random, .. } = self;
        (LotView { catalogue, lot, layout }, sims, random)
    }

    /// Equal for equal worlds, on every machine.
    pub fn state_hash(&self) -> String {
        let bytes = self.catalogue.naming(|| serde_json::to_vec(self));
        let bytes = bytes.expect("a state has no key that is not a string, and no id without a name");
        blake3::hash(&bytes).to_hex()[..16].to_owned()
    }

    /// Worlds of one version play alike.
    pub(crate) fn version(&self) -> String {
        format!("{RULES}-{}", self.catalogue.version)
    }

    pub fn sim(&self, id: SimId) -> Option<&Sim> {
        self.sims.get(id.0 as usize)
    }

    /// Those who are on the lot, guests included.
    pub fn present(&self) -> impl Iterator<Item = &Sim> {
        self.sims.present()
    }

    /// The living members of the household, wherever they are.
    pub fn residents(&self) -> impl Iterator<Item = &Sim> {
        self.sims.about().filter(|sim| sim.resident)
    }

    /// Who is doing a job.
    pub fn worker(&self, job: JobId) -> Option<SimId> {
        self.present().find(|sim| sim.cause() == Some(crate::Cause::Job(job))).map(|sim| sim.id)
    }

    /// The Sim who runs the act that this one is in: itself, unless it attends another.
    pub(crate) fn leader<'a>(&'a self, sim: &'a Sim) -> &'a Sim {
        sim.partner().filter(|&other| sim.is_attending(other)).map_or(sim, |other| &self[other])
    }

    /// Whether a TV is on or a tap runs.
    pub fn is_switched_on(&self, object: ObjectId) -> bool {
        let runs =
            |sim: &Sim| sim.choice().is_some_and(|choice| self.catalogue[choice.interaction].switches_on);
        self.present().any(|sim| sim.is_using(object) && runs(sim))
    }

    /// Whether some Sim is in one of its places or attends to it.
    pub(crate) fn is_in_use(&self, object: ObjectId) -> bool {
        self.present().any(|sim| sim.is_using(object))
    }

    /// Whether a phone is ringing, or a vehicle waiting.
    pub fn is_calling(&self, object: ObjectId) -> bool {
        summons::is_calling(&self.summons, object)
    }

    /// None for a loose thing, or an object that is gone.
    pub fn spot(&self, id: PlaceId) -> Option<Spot> {
        self.view().spot(id)
    }

    /// Whether a place has a door that its user opens.
    pub fn opens(&self, id: PlaceId) -> bool {
        self.view().opens(id)
    }

    /// Whether its user gets in before it moves that door, and out after.
    pub fn encloses(&self, id: PlaceId) -> bool {
        self.view().encloses(id)
    }

    /// X and Z of a Sim's body: its seat if it has one, and otherwise its position.
    pub fn whereabouts(&self, sim: &Sim) -> Vec2 {
        self.view().whereabouts(sim)
    }
}
