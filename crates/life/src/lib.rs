//! The simulation: motives, objects, lots, routes and society. docs/life.md describes it.
//!
//! A [`World`] is stepped a tick at a time. Objects and Sims make [`Offer`]s, a [`brain`] takes one, and the
//! interaction's behaviour tree carries it out as a series of [`Phase`]s, which is all that the stage reads.

mod act;
pub mod album;
pub(crate) mod brain;
mod build;
pub mod catalogue;
mod command;
mod condition;
pub mod content;
mod effect;
mod feelings;
mod furnish;
mod items;
mod job;
pub mod lab;
pub mod layout;
pub mod lot;
mod needs;
mod offer;
mod outing;
pub mod person;
pub mod place;
pub(crate) mod route;
pub mod sim;
mod steps;
mod story;
mod summons;
pub(crate) mod talk;
pub mod think;
pub mod time;
pub mod town;
mod travel;
mod visits;
mod walk;
pub mod why;
mod work;
pub mod world;

pub use act::{Cause, Choice, Target};
pub use build::Build;
pub use catalogue::Catalogue;
pub use command::Command;
pub use lot::{Lot, ObjectId};
pub use outing::Venue;
pub use person::{Age, Look, Person};
pub use sim::{Phase, PhaseKind, Presence, Sim, SimId};
pub use time::Tick;
pub use world::World;
#[cfg(test)]
pub(crate) use {job::JobId, offer::Bar, person::Gender};
