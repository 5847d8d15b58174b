//! Scene files, read, written and loaded.
