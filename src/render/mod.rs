//! The renderer: scenes in, pixels out.
