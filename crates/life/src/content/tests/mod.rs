//! The simulation, played with the built-in content: one scene for each rule, and long runs for the tuning.

mod acting;
mod belonging;
mod building;
mod character;
mod consequences;
mod days;
mod deciding;
mod files;
mod manners;

mod orders;
mod seasons;
mod talk;
mod together;
mod town;
mod traits;

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::{Content, DEFAULT_HOUSEHOLD, DEFAULT_LOT, new_world};
use crate::catalogue::{Catalogue, KindId, MotiveId};
use crate::lot::Wall;
use crate::sim::{FULL, feelings};
use crate::society::{story, visits};
use crate::time::{self, TICKS_PER_MINUTE};
use crate::town::Citizen;
use crate::{Build, Cause, Choice, Command, Lot, ObjectId, Person, SimId, Target, World};

fn plain() -> Arc<Catalogue> {
    Content::plain().unwrap()
}

/// The built-in content, with the entries in `text` added or replaced.
fn modded(text: &str) -> Arc<Catalogue> {
    Content::built_in().with_text("test.toml", &format!("format = 1\n{text}")).load().unwrap()
}

/// The built-in content with some change, such as the removal of a rule.
fn changed(change: impl FnOnce(&mut Catalogue)) -> Arc<Catalogue> {
    let mut catalogue = (*plain()).clone();
    change(&mut catalogue);
    catalogue.link().unwrap();
    Arc::new(catalogue)
}

fn cottage(seed: u64) -> World {
    new_world(plain(), DEFAULT_LOT, DEFAULT_HOUSEHOLD, seed, &Default::default()).unwrap()
}

/// An open yard of 30 by 12 metres at noon on a Monday, to set a scene in.
fn yard_of(catalogue: Arc<Catalogue>, seed: u64) -> World {
    let mut lot = Lot::new("Yard", IVec2::new(30, 12)).unwrap();
    lot.tags.push(catalogue.id("home").unwrap());
    let mut world = World::new(catalogue, lot, 100_000, seed);
    world.state.tick = time::hours(12.0);
    world
}

fn yard(seed: u64) -> World {
    yard_of(plain(), seed)
}

/// A yard in which Sims do only what they are told.
fn obedient_yard() -> World {
    let mut world = yard(0);
    world.state.autonomy = 0.0;
    world
}

/// Stage directions.
impl World {
    fn buy(&mut self, name: &str, at: [i32; 2], turn: u8) -> ObjectId {
        let kind = self.catalogue.id(name).unwrap();
        self.apply(Command::Build(Build::Buy { kind, at: at.into(), turn })).unwrap();
        self.lot.objects().last().unwrap().id
    }

    fn litter(&mut self, name: &str, at: [f32; 2]) -> ObjectId {
        let kind = self.catalogue.id(name).unwrap();
        self.state.lot.add(kind, at.into(), 0).id
    }

    fn raise(&mut self, [x0, z0, x1, z1]: [i32; 4], wall: Wall) {
        let corners = [IVec2::new(x0, z0), IVec2::new(x1, z1)];
        self.apply(Command::Build(Build::Wall { corners, wall: Some(wall) })).unwrap();
    }

    fn enclose(&mut self, [x0, z0, x1, z1]: [i32; 4]) {
        for side in [[x0, z0, x1, z0], [x0, z1, x1, z1], [x0, z0, x0, z1], [x1, z0, x1, z1]] {
            self.raise(side, Wall::Plain);
        }
    }

    /// `text` is the Sim's entry in a household file, without its name.
    fn person(&self, text: &str) -> Person {
        let text = format!("name = \"Sim {}\"\n{text}", self.sims.len());
        self.catalogue.naming(|| toml_edit::de::from_str(&text)).unwrap()
    }

    fn move_in(&mut self, person: Person) -> SimId {
        visits::move_in(&mut self.state, person).unwrap()
    }

    fn add_neighbour(&mut self, text: &str) -> SimId {
        let (person, state) = (self.person(text), &mut self.state);
        visits::add_neighbour(&mut state.sims, &mut state.town, person, &state.catalogue).unwrap()
    }

    /// A resident whose eight motives are full.
    fn cast(&mut self, text: &str, at: [f32; 2]) -> SimId {
        let id = self.move_in(self.person(text));
        self.pose(id, at)
    }

    fn cast_guest(&mut self, text: &str, at: [f32; 2]) -> SimId {
        let id = self.add_neighbour(text);
        visits::arrive(&mut self.state, id);
        self.pose(id, at)
    }

    fn pose(&mut self, id: SimId, at: [f32; 2]) -> SimId {
        self.state.sims[id].position = Vec2::from(at);
        self.content(id);
        id
    }

    fn content(&mut self, id: SimId) {
        self.state.sims[id].needs.iter_mut().take(8).for_each(|need| need.level = FULL);
    }

    fn motive(&self, name: &str) -> MotiveId {
        self.catalogue.id(name).unwrap()
    }

    fn set(&mut self, id: SimId, motive: &str, level: f32) {
        let (motive, change) = (self.motive(motive), level - self.level(id, motive));
        self.state.sims[id].gain(motive, change);
    }

    fn level(&self, id: SimId, motive: &str) -> f32 {
        self[id].level(self.motive(motive)).unwrap()
    }

    fn choice(&self, interaction: &str, target: Target) -> Choice {
        Choice { interaction: self.catalogue.id(interaction).unwrap(), target }
    }

    fn bid(&mut self, sim: SimId, interaction: &str, target: Target) {
        self.apply(Command::Order { sim, choice: self.choice(interaction, target) }).unwrap();
    }

    /// The name of the Sim's interaction, or "".
    fn doing(&self, id: SimId) -> &str {
        self[id].act.as_ref().map_or("", |act| self.catalogue.name(act.choice.interaction))
    }

    fn citizen(&self, sim: &crate::Sim) -> &Citizen {
        &self.town[sim.citizen]
    }

    fn are_couple(&self, a: SimId, b: SimId) -> bool {
        story::are_couple(&self[a], &self[b], &self.town)
    }

    fn cause(&self, id: SimId) -> Option<Cause> {
        self[id].cause()
    }

    fn label(&self, target: Target) -> &str {
        target.on(&self.lot).map_or("", |object| &self.catalogue[object.kind].label)
    }

    fn clip(&self, id: SimId) -> &str {
        self[id].phase.clip.as_deref().unwrap_or("")
    }

    fn holding(&self, id: SimId) -> &str {
        self[id].held.map_or("", |kind| self.catalogue.name(kind))
    }

    fn done(&self, id: SimId, interaction: &str) -> u32 {
        self[id].tally.acts.get(&self.catalogue.id(interaction).unwrap()).map_or(0, |record| record.done)
    }

    fn count(&self, name: &str) -> usize {
        let kind: KindId = self.catalogue.id(name).unwrap();
        self.lot.objects().iter().filter(|object| object.kind == kind).count()
    }

    fn has_news(&self, words: &str) -> bool {
        self.news.iter().any(|news| news.text.contains(words))
    }

    fn score(&self, id: SimId, interaction: &str) -> f32 {
        let interaction = self.catalogue.id(interaction).unwrap();
        self.why(&self[id])
            .iter()
            .find(|reason| reason.offer.choice.interaction == interaction)
            .unwrap()
            .offer
            .score()
    }

    fn pass(&mut self, minutes: u32) {
        self.run(minutes * TICKS_PER_MINUTE);
    }

    /// Plays until something is so, and says whether that came within the time.
    fn within(&mut self, minutes: u32, mut is_so: impl FnMut(&Self) -> bool) -> bool {
        (0..minutes * TICKS_PER_MINUTE).any(|_| {
            self.step();
            is_so(self)
        })
    }

    /// Plays until something is so, which must be within the time.
    #[track_caller]
    fn until(&mut self, minutes: u32, is_so: impl FnMut(&Self) -> bool) {
        let came = self.within(minutes, is_so);
        assert!(
            came,
            "{:?}",
            self.present().map(|sim| (self.doing(sim.id), &sim.phase, sim.position)).collect::<Vec<_>>()
        );
    }

    /// What the Sim does first.
    #[track_caller]
    fn first(&mut self, id: SimId) -> String {
        self.until(30, |world| world[id].act.is_some());
        self.doing(id).to_owned()
    }
}

/// Runs independent cases on every core, and returns their results in order.
fn in_parallel<T: Send>(count: usize, case: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let share = count.div_ceil(std::thread::available_parallelism().map_or(1, usize::from));
    let case = &case;
    std::thread::scope(|scope| {
        let spawn = |first: usize| {
            scope.spawn(move || (first..count.min(first + share)).map(case).collect::<Vec<_>>())
        };
        let workers: Vec<_> = (0..count).step_by(share).map(spawn).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    })
}
