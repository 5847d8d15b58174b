//! The simulation: motives, objects, lots, routes and society. docs/life.md describes it.
//!
//! A [`World`] is stepped a tick at a time. Objects and Sims make [`Offer`]s, a [`brain`] takes one, and the
//! interaction's behaviour tree carries it out as a series of [`Phase`]s, which is all that the stage reads.

mod act;
pub(crate) mod album;
pub(crate) mod brain;
mod build;
pub(crate) mod catalogue;
mod command;
mod condition;
mod effect;
mod feelings;
mod furnish;
mod items;
mod job;
pub(crate) mod lab;
pub(crate) mod layout;
pub(crate) mod lot;
mod needs;
mod offer;
mod outing;
pub(crate) mod person;
pub(crate) mod place;
pub(crate) mod route;
pub(crate) mod sim;
mod steps;
mod story;
mod summons;
pub(crate) mod talk;
pub(crate) mod think;
pub(crate) mod time;
pub(crate) mod town;
mod travel;
mod visits;
mod walk;
pub(crate) mod why;
mod work;
pub(crate) mod world;

pub(crate) use act::{Cause, Choice, Target};
pub(crate) use build::Build;
pub(crate) use catalogue::Catalogue;
pub(crate) use command::Command;
pub(crate) use lot::{Lot, ObjectId};
pub(crate) use outing::Venue;
pub(crate) use person::{Age, Look, Person};
pub(crate) use sim::{Phase, PhaseKind, Presence, Sim, SimId};
pub(crate) use time::Tick;
pub(crate) use world::World;
#[cfg(test)]
pub(crate) use {job::JobId, lot::Object, offer::Bar, person::Gender};
