//! The simulation: motives, objects, lots, routes and society. docs/player/life.md describes it.
//!
//! A [`World`] is stepped a tick at a time. Objects and Sims make offers, a brain takes one, and the interaction's
//! behaviour tree carries it out as a series of [`Phase`]s, which is all that the stage reads. `world/step.rs` lists
//! the systems in the order in which they run.

mod act;
mod brain;
pub mod catalogue;
pub mod content;
mod furnish;
pub mod lab;
pub mod lot;
mod offer;
mod route;
pub mod sim;
mod society;
mod talk;
pub mod think;
pub mod town;
pub mod world;

pub use act::{Cause, Choice, Target};
pub use catalogue::Catalogue;
pub use lot::build::Build;
pub use lot::{Lot, ObjectId, layout, place};
pub use offer::why;
pub use sim::person::{self, Age, Look, Person};
pub use sim::{Phase, PhaseKind, Presence, Sim, SimId};
pub use society::outing::Venue;
pub use time::Tick;
pub use world::{Command, State, World, album, time};
