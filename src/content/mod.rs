//! The catalogue of objects and rules, lots and saves, in and out of files.
