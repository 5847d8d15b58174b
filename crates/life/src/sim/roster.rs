//! Every Sim of a world.

use std::ops::{Deref, Index, IndexMut};
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Person, Sim, SimId};
use crate::Catalogue;
use crate::town::CitizenId;

/// In order of id, with neighbours and the dead.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Sims {
    all: Vec<Sim>,
    /// Those who are on the lot or at work. A town may have put thousands of others on screen before.
    #[serde(skip)]
    about: Arc<[SimId]>,
}

impl Deref for Sims {
    type Target = [Sim];

    fn deref(&self) -> &[Sim] {
        &self.all
    }
}

impl Index<SimId> for Sims {
    type Output = Sim;

    fn index(&self, id: SimId) -> &Sim {
        &self.all[id.0 as usize]
    }
}

impl IndexMut<SimId> for Sims {
    fn index_mut(&mut self, id: SimId) -> &mut Sim {
        &mut self.all[id.0 as usize]
    }
}

impl Sims {
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Sim> {
        self.all.iter_mut()
    }

    /// One who is elsewhere.
    pub(crate) fn add(&mut self, citizen: CitizenId, person: Person, catalogue: &Catalogue) -> SimId {
        let id = SimId(self.all.len() as u32);
        self.all.push_mut(Sim::new(id, citizen, person, catalogue)).id
    }

    /// After someone has come or gone.
    pub(crate) fn refresh(&mut self) {
        self.about = self.iter().filter(|sim| sim.is_about()).map(|sim| sim.id).collect();
    }

    /// Those who are on the lot or at work.
    pub(crate) fn about(&self) -> impl Iterator<Item = &Sim> {
        self.about.iter().map(|&id| &self[id])
    }

    /// Of the same, for a loop that changes them.
    pub(crate) fn ids(&self) -> impl Iterator<Item = SimId> + use<> {
        let ids = self.about.clone();
        (0..ids.len()).map(move |index| ids[index])
    }

    pub(crate) fn present(&self) -> impl Iterator<Item = &Sim> {
        self.about().filter(|sim| sim.is_here())
    }

    /// The ids of those on the lot who pass a test.
    pub(crate) fn select(&self, passes: impl Fn(&Sim) -> bool) -> Vec<SimId> {
        self.present().filter(|sim| passes(sim)).map(|sim| sim.id).collect()
    }

    /// Whether one could stand at a point without crowding anyone.
    pub(crate) fn leave_room_at(&self, point: Vec2) -> bool {
        self.present().all(|other| other.position.distance(point) > 0.9)
    }
}
