//! The document without its interface.
