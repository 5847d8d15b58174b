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

use super::script::Script;

mod words {
    pub use crate::clips::library::words::*;
    pub use crate::clips::library::{ON_LAP, round, seated, walking};

    /// On the way between the side and the face.
    pub const RISING: HandPose =
        air([160, 1210, 250]).palm([-6, 2, -7]).elbow([4, -10, 0]).grip(SOFT).slot("chest.front.same");

    /// A hand that stays where it is in the room, with the way that it points and the way that its palm faces.
    pub const fn at_work(at: [i32; 3], fingers: [i32; 3], palm: [i32; 3]) -> HandPose {
        room(at).fingers(fingers).palm(palm).elbow([7, -8, -3]).mark(Hold("world"))
    }

    /// Takes a hand round a level circle `turns` times in the whole clip.
    pub fn circle(s: &mut Script, side: Side, reach: HandPose, turns: i32, radius: f32) {
        let sixth = s.timing.length / (6 * turns) as f32;
        for step in 0..6 * turns {
            s.hand(side).via(step as f32 * sixth, reach.moved(round(step, radius)));
        }
    }

    /// Takes a hand to and fro, in `strokes` of `each` seconds.
    pub fn strokes(s: &mut Script, side: Side, ends: [HandPose; 2], from: f32, each: f32, strokes: usize) {
        for stroke in 0..strokes {
            s.hand(side).at(from + each * stroke as f32, ends[stroke % 2]);
        }
    }
}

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
