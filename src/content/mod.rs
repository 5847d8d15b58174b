//! The catalogue of objects and rules, lots and saves, in and out of files.

mod library;

pub(crate) use library::library;
