//! The studio as a user meets it, through its widgets.

mod frame;
mod pictures;
