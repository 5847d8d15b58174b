//! The `akimbo` program.

fn main() {}
