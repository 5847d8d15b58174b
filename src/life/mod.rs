//! The simulation: motives, objects, lots, routes and society.
