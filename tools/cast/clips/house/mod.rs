//! The clips of the house. `assets/life/acts.toml` says what each holds, and at which point it works.

mod bath;
mod feelings;
mod fighting;
mod handling;
mod hobbies;
mod housework;
mod mishaps;
mod seated;
mod social;

use super::words::*;

/// On the way between the side and the face.
const RISING: HandPose =
    air([160, 1210, 250]).palm([-6, 2, -7]).elbow([4, -10, 0]).grip(SOFT).slot("chest.front.same");

pub fn scripts() -> Vec<Script> {
    let shelves = [
        handling::ALL,
        housework::ALL,
        bath::ALL,
        hobbies::ALL,
        seated::ALL,
        feelings::ALL,
        fighting::ALL,
        mishaps::ALL,
        social::ALL,
    ];
    shelves.concat().into_iter().map(|script| script()).collect()
}
