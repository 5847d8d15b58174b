//! The household among others: beds and bathrooms, friends and guests, outings, work, bills, and the turns of a story.

pub(crate) mod beds;
pub(crate) mod bills;
pub(crate) mod careers;
pub(crate) mod outing;
pub(crate) mod privacy;
pub(crate) mod story;
pub(crate) mod ties;
pub(crate) mod visits;
pub(crate) mod work;
