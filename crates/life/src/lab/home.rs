//! The lab's own Sim, alone in a small house, with only those needs that are switched on.

use std::sync::Arc;

use akimbo_core::Result;

use super::{Counts, Order};
use crate::Command;
use crate::act::Cause;
use crate::brain::{self, House, HouseAction};
use crate::catalogue::Catalogue;
use crate::lot::Lot;
use crate::person::Person;
use crate::sim::{Need, Presence, Sim, SimId};
use crate::society::visits;
use crate::think::{Design, Drive, Memory, Settings, Situation};
use crate::world::World;

/// Food costs money, and the lab is not about that.
const FUNDS: i64 = 1_000_000;

#[derive(Debug)]
pub struct Rules {
    pub catalogue: Arc<Catalogue>,
    pub lot: Lot,
    pub person: Person,
    /// With every need that can be switched on.
    pub brain: Settings,
    /// Those that are on at first.
    pub needs: Vec<String>,
    /// How many times as fast as in the house they grow.
    pub haste: f32,
}

#[derive(Clone, Debug)]
pub struct Home {
    pub rules: Arc<Rules>,
    pub world: World,
    pub design: Arc<Design>,
    pub counts: Counts,
    id: SimId,
    /// Each need of the rules as it was last tuned, and as it stood when it was last off.
    shelf: Vec<(Drive, Option<Need>)>,
}

/// How much there is of each brain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub states: usize,
    pub arrows: usize,
    pub nodes: usize,
    pub curves: usize,
    pub actions: usize,
    pub goals: usize,
}

impl Size {
    pub const PARTS: [&str; 6] = ["States", "Arrows", "Tree nodes", "Curves", "GOAP actions", "GOAP goals"];

    pub fn parts(self) -> [usize; 6] {
        [self.states, self.arrows, self.nodes, self.curves, self.actions, self.goals]
    }
}

impl Home {
    pub(crate) fn new(rules: Arc<Rules>, seed: u64) -> Result<Self> {
        let mut world = World::new(rules.catalogue.clone(), rules.lot.clone(), FUNDS, seed);
        let id = visits::move_in(&mut world.state, rules.person.clone())?;
        let mut shelf = Vec::new();
        for drive in &rules.brain.needs {
            let motive = brain::motive(drive, &rules.catalogue)?;
            let need = world[id].needs.iter().find(|need| need.motive == motive);
            shelf.push((drive.clone(), need.map(|need| Need { decay: need.decay * rules.haste, ..*need })));
        }
        world.state.sims[id].needs.clear();
        let design = Arc::new(Settings { needs: Vec::new(), ..rules.brain.clone() }.design()?);
        let mut home = Self { rules: rules.clone(), world, design, counts: Counts::default(), id, shelf };
        rules.needs.iter().for_each(|need| home.switch(need, true));
        Ok(home)
    }

    pub fn sim(&self) -> &Sim {
        &self.world[self.id]
    }

    pub fn memory(&self) -> &Memory<HouseAction> {
        &self.sim().brain.needs
    }

    /// The need's level now, which its brain may not have read yet.
    pub fn level(&self, need: usize) -> f32 {
        House::new(&self.world, self.sim()).map_or(0.0, |house| house.level(need))
    }

    pub(crate) fn tick(&mut self) {
        self.world.step();
        let (sim, catalogue) = (&self.world[self.id], &self.world.catalogue);
        let is_dead = sim.presence == Presence::Dead;
        let is_dire = |need: &Need| catalogue[need.motive].bodily && need.level < catalogue.tuning.distress.0;
        let has_failed =
            sim.act.as_ref().is_some_and(|act| act.cause == Cause::Neglect && act.since == self.world.tick);
        self.counts.distress += u32::from(!is_dead && sim.needs.iter().any(is_dire));
        self.counts.accidents += u32::from(has_failed);
        self.counts.back_and_forths = sim.brain.needs.back_and_forths;
        self.counts.deaths = u32::from(is_dead);
    }

    /// An order that means nothing here is ignored.
    pub(crate) fn apply(&mut self, order: &Order) {
        match order {
            Order::Need(name, is_on) => self.switch(name, *is_on),
            Order::Level(name, level) => {
                let state = &mut self.world.state;
                let motive = self.design.settings.find(name).and_then(|need| state.brain.motives.get(need));
                if let Some(need) =
                    state.sims[self.id].needs.iter_mut().find(|need| Some(&need.motive) == motive)
                {
                    need.level = brain::to_motive(*level);
                }
            }
            _ => order.tune(&self.design.settings).into_iter().for_each(|design| self.install(design)),
        }
    }

    /// Counted from the structures that the brains run on.
    pub fn size(&self) -> Size {
        let Design { machine, tree, curves, .. } = &*self.design;
        let house = House::new(&self.world, self.sim());
        let problems = house.iter().flat_map(|house| (0..curves.len()).map(|need| house.whole_problem(need)));
        let problems: Vec<_> = problems.collect();
        Size {
            states: machine.states().len(),
            arrows: machine.states().into_iter().map(|state| machine.exits(state).count()).sum(),
            nodes: tree.nodes().len(),
            curves: curves.len(),
            actions: problems.iter().map(|problem| problem.steps.len()).sum(),
            goals: problems.len(),
        }
    }

    /// The brains' sizes without a need, and with it.
    pub fn cost_of(&self, need: &str) -> [Size; 2] {
        [false, true].map(|is_on| {
            let mut home = self.clone();
            home.switch(need, is_on);
            home.size()
        })
    }

    fn switch(&mut self, name: &str, is_on: bool) {
        let (old, needs) = (&self.design.settings, &mut self.world.state.sims[self.id].needs);
        let mut settings = Settings { needs: Vec::new(), ..old.clone() };
        let living = std::mem::take(needs);
        for (drive, need) in &mut self.shelf {
            let place = old.find(&drive.name);
            if let Some(place) = place {
                *drive = old.needs[place].clone();
                *need = need
                    .and_then(|need| living.iter().find(|live| live.motive == need.motive).copied())
                    .or(*need);
            }
            if if drive.name == name { is_on } else { place.is_some() } {
                settings.needs.push(drive.clone());
                needs.extend(*need);
            }
        }
        settings.design().into_iter().for_each(|design| self.install(design));
    }

    fn install(&mut self, design: Design) {
        let design = Arc::new(design);
        let settings = brain::Settings::new(design.clone(), &self.world.catalogue);
        if settings.and_then(|settings| self.world.apply(Command::Brain(settings))).is_ok() {
            self.design = design;
        }
        // The run keeps the orders, and a second list would be copied with every kept scene.
        self.world.state.history.clear();
    }
}
