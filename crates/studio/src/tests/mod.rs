//! The studio as a user meets it, through its widgets.

mod frame;
mod job;
mod posing;
mod probes;
