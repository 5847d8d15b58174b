//! The studio as a user meets it, through its widgets.

mod frame;
mod job;
mod mends;
mod posing;
mod probes;
