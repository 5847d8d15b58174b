//! The simulation: motives, objects, lots, routes and society.

pub(crate) mod route;
