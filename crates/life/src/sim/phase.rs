//! Phases: what a Sim's body is doing, which is all that the stage reads of an act.

use serde::{Deserialize, Serialize};

use super::Sim;
use crate::Tick;
use crate::catalogue::ClipName;

/// What the body is doing over a stretch of ticks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    pub kind: PhaseKind,
    pub start: Tick,
    /// The most that it lasts; a full motive or an interruption may end `Play` sooner. 0 if it is not known.
    pub length: Tick,
    /// Always given for `Play`. For `Idle` it is the idle, and for `Walk` a gait, if not the plain one.
    pub clip: Option<ClipName>,
    pub asleep: bool,
    /// It talks with any others nearby who do.
    #[serde(default)]
    pub chats: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PhaseKind {
    /// Standing or sitting still, with nothing to do or while waiting.
    #[default]
    Idle,
    Walk,
    /// Coming to rest, and round to the new facing.
    Turn,
    /// Sitting down, lying down or stepping in. It is never cut short.
    Enter,
    Play,
    /// The reverse of `Enter`, and never cut short.
    Exit,
    /// Opening the door or the lid of a place, shutting it, and changing into the outfit that the Sim now has. None
    /// of them is cut short.
    Open,
    Shut,
    Change,
}

impl PhaseKind {
    fn is_whole(self) -> bool {
        matches!(self, Self::Enter | Self::Exit | Self::Open | Self::Shut | Self::Change)
    }
}

impl Phase {
    pub fn end(&self) -> Tick {
        self.start + self.length
    }
}

impl Sim {
    /// Starts a phase, and sleeps to its end.
    pub(crate) fn begin(&mut self, start: Tick, kind: PhaseKind, length: Tick, clip: Option<ClipName>) {
        self.phase = Phase { kind, start, length, clip, asleep: false, chats: false };
        self.wake = start + length;
        self.walk.path.clear();
    }

    /// Stops what the body is doing.
    pub(crate) fn stop(&mut self, now: Tick) {
        self.begin(now, PhaseKind::Idle, 0, None);
    }

    /// The same, unless it is half-way through something that is never cut short.
    pub(crate) fn interrupt(&mut self, now: Tick) {
        match self.phase.kind {
            kind if kind.is_whole() && self.phase.end() > now => self.wake = self.phase.end(),
            PhaseKind::Exit | PhaseKind::Shut => self.wake = now,
            _ => self.stop(now),
        }
    }
}
