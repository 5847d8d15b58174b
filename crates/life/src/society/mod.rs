//! The household among others: guests, outings, work, and the turns of a Sim's story.

pub(crate) mod outing;
pub(crate) mod story;
pub(crate) mod visits;
pub(crate) mod work;
