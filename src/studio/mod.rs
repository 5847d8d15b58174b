//! The egui application: one folder a workspace.

mod document;
