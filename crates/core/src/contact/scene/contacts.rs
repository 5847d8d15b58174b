//! What a scene means: who holds whom, and what rests on which object.

use super::Scene;
use crate::contact::source::RATE;
use crate::rig::{Part, Segment, Side};

/// A hand, or the trunk of one who sits or lies, that stays on something from one time to another. Seconds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SceneContact {
    pub actor: usize,
    pub by: Part,
    pub on: Touched,
    pub from: f32,
    pub to: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Touched {
    /// The part is a hand, an arm as its upper segment, or the trunk for all the rest.
    Actor(usize, Part),
    Object(usize),
}

impl SceneContact {
    /// The part that stands in a contact for any `part` of a body.
    pub fn piece(part: Part) -> Part {
        match part {
            Part::Arm(side, Segment::Lower) => Part::Arm(side, Segment::Upper),
            Part::Arm(..) => part,
            _ => Part::Trunk,
        }
    }

    /// Such as "left arm".
    pub fn name_of(piece: Part) -> String {
        match piece {
            Part::Arm(side, Segment::End) => format!("{} hand", side.name()),
            Part::Arm(side, _) => format!("{} arm", side.name()),
            _ => "trunk".to_owned(),
        }
    }
}

impl Scene {
    /// By actor, and then by time. They are read from the source bodies when first asked for, and tailoring keeps them.
    pub fn contacts(&self) -> Vec<SceneContact> {
        let (actors, mut all) = (&self.meaning().actors, Vec::new());
        let last = (self.duration() * RATE).round().max(1.0);
        for acting in actors {
            let hands = Side::BOTH.into_iter().flat_map(|side| {
                let grasps = acting.grasps[side.index()].iter();
                grasps.flat_map(move |grasp| {
                    grasp.touches().map(move |frames| (Part::Arm(side, Segment::End), grasp.on, frames))
                })
            });
            let seats =
                acting.sittings.iter().map(|it| (Part::Trunk, Touched::Object(it.object), it.frames.clone()));
            all.extend(hands.chain(seats).map(|(by, on, frames)| {
                let [from, to] =
                    [frames.start, frames.end - 1].map(|frame| frame as f32 / last * self.duration());
                let on = if let Touched::Actor(other, part) = on {
                    Touched::Actor(actors[other].actor, part)
                } else {
                    on
                };
                SceneContact { actor: acting.actor, by, on, from, to }
            }));
        }
        all.sort_by(|a, b| a.actor.cmp(&b.actor).then(a.from.total_cmp(&b.from)));
        all
    }
}
