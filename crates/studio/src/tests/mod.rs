//! The studio as a user meets it, through its widgets.

mod editing_pictures;
mod frame;
mod job;
mod pictures;
