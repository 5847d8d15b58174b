//! The scripts. `script.rs` explains the body's controls, and `reach.rs` the hands' keys.

mod body;
mod chores;
mod head;
mod lively;
mod pair;
mod rest;
mod stand;
mod table;
mod travel;

pub use self::rest::{ON_LAP, seated};
pub use self::travel::walking;
use super::script::Script;

pub fn scripts() -> Vec<Script> {
    let shelves = [
        body::ALL,
        head::ALL,
        stand::ALL,
        travel::ALL,
        rest::ALL,
        table::ALL,
        chores::ALL,
        lively::ALL,
        pair::ALL,
    ];
    shelves.concat().into_iter().map(|script| script()).collect()
}
