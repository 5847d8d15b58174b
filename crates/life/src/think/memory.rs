//! What one character's brain keeps from tick to tick, and the tick itself.

use akimbo_mind::machine::Cursor;
use akimbo_mind::tree::Status;
use serde::{Deserialize, Serialize};

use super::fsm::{self, State};
use super::goap::{self, Course, Reason};
use super::{Board, Design, Kind, Settings, Situation, Task, tree, utility};
use crate::time::Tick;

/// Taking up an action within so many ticks of dropping it is a back-and-forth.
pub const BACK_AND_FORTH: Tick = 300;
/// How long a need is left alone after no way was found to serve it.
const RETRY: Tick = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory<D> {
    pub task: Task,
    /// Whether the task is urgent.
    pub alarm: bool,
    /// What the last tick read, from which its trace can be drawn again.
    pub board: Board,
    pub cursor: Cursor<State>,
    /// The state machine's last arrow, and the state that it left.
    pub fired: Option<(usize, State)>,
    pub course: Option<Course<D>>,
    pub back_and_forths: u32,
    needs: Vec<NeedHistory>,
    /// When it last thought.
    thought: Option<Tick>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct NeedHistory {
    blocked_until: Tick,
    dropped: Option<Tick>,
}

impl<D> Default for Memory<D> {
    fn default() -> Self {
        Self {
            task: None,
            alarm: false,
            board: Board::default(),
            cursor: Cursor::at(State::Wander),
            fired: None,
            course: None,
            back_and_forths: 0,
            needs: Vec::new(),
            thought: None,
        }
    }
}

impl<D: Clone> Memory<D> {
    /// Carries the task over to other settings, so that tuning or a change of brain does not interrupt it.
    pub fn retune(&mut self, old: Option<&Settings>, new: &Settings) {
        let before = |name: &str| old?.find(name);
        let task =
            new.needs.iter().position(|need| before(&need.name).is_some_and(|at| self.task == Some(at)));
        let recall = |name: &str| self.needs.get(before(name)?).copied();
        let level = |name: &str| self.board.levels.get(before(name)?).copied();
        let (alarm, is_same) = (self.alarm && task.is_some(), old.is_some_and(|old| old.kind == new.kind));
        *self = Self {
            task,
            alarm,
            board: Board {
                levels: new.needs.iter().map(|need| level(&need.name).unwrap_or(0.0)).collect(),
                able: vec![true; new.needs.len()],
                task,
                alarm,
                dead: self.board.dead,
            },
            cursor: if is_same && task == self.task { self.cursor } else { Cursor::at(State::of(task)) },
            fired: None,
            course: self.course.take().filter(|_| is_same && task.is_some()),
            back_and_forths: self.back_and_forths,
            needs: new.needs.iter().map(|need| recall(&need.name).unwrap_or_default()).collect(),
            thought: None,
        };
    }

    /// Whether it has thought since its brain or its settings last changed. Until then its trace is not its own.
    pub fn has_thought(&self) -> bool {
        self.thought.is_some()
    }

    /// The world could not go on with the task.
    pub fn thwart(&mut self, now: Tick) {
        if let Some(recall) = self.task.and_then(|need| self.needs.get_mut(need)) {
            recall.blocked_until = now + RETRY;
        }
    }

    /// What the plan says to do now. Only GOAP has one.
    pub fn deed(&self) -> Option<&D> {
        Some(&self.course.as_ref()?.step()?.deed)
    }

    /// One tick. Afterwards `task`, and for GOAP [`deed`](Self::deed), say what to do.
    pub fn think(&mut self, design: &Design, situation: &impl Situation<Action = D>, now: Tick) {
        let settings = &design.settings;
        let is_news = self.read(settings, situation, now) || self.thought.is_none();
        // A house does not ask on the ticks when nothing can have changed, but the machine's clock counts them.
        let skipped = self.thought.replace(now).map_or(0, |then| now.saturating_sub(then).saturating_sub(1));
        self.cursor.ticks = self.cursor.ticks.saturating_add(skipped);
        // These two read nothing but the board, so the same board would give the same answer.
        if !is_news && matches!(settings.kind, Kind::Tree | Kind::Utility) {
            return;
        }
        // Each round that finds no way to serve a need rules that need out, so this ends.
        let task = loop {
            let mut cursor = self.cursor;
            let (task, fired) = match settings.kind {
                Kind::Fsm => fsm::decide(&design.machine, settings, &self.board, &mut cursor),
                Kind::Tree => (tree::decide(&design.tree, settings, &self.board), None),
                Kind::Utility => (utility::decide(design, &self.board), None),
                Kind::Goap => (goap::goal(settings, &self.board), None),
            };
            let task = task.filter(|_| !self.board.dead);
            match task.filter(|&need| !self.has_way(settings.kind, need, situation, now)) {
                Some(need) => {
                    self.needs[need].blocked_until = now + RETRY;
                    self.board.able[need] = false;
                }
                None => {
                    self.fired = fired.map(|arrow| (arrow, self.cursor.state)).or(self.fired);
                    self.cursor = cursor;
                    break task;
                }
            }
        };
        self.alarm = task.is_some_and(|need| self.board.is_urgent(settings, need));
        self.take_up(task, now);
    }

    /// Fills the board, and says whether it differs from the last.
    fn read(&mut self, settings: &Settings, situation: &impl Situation, now: Tick) -> bool {
        let count = settings.needs.len();
        let fits = [self.needs.len(), self.board.levels.len(), self.board.able.len()] == [count; 3]
            && [self.task, self.cursor.state.task()].iter().flatten().all(|&need| need < count);
        if !fits {
            self.retune(None, settings);
        }
        let (board, dead) = (&mut self.board, !situation.is_alive());
        let mut is_news = !fits || (board.task, board.alarm, board.dead) != (self.task, self.alarm, dead);
        (board.task, board.alarm, board.dead) = (self.task, self.alarm, dead);
        for (need, recall) in self.needs.iter().enumerate() {
            let seen = (situation.level(need), now >= recall.blocked_until);
            is_news |= seen != (board.levels[need], board.able[need]);
            (board.levels[need], board.able[need]) = seen;
        }
        is_news
    }

    /// For GOAP, this follows the plan, and makes one when there is none.
    fn has_way(
        &mut self,
        kind: Kind,
        need: usize,
        situation: &impl Situation<Action = D>,
        now: Tick,
    ) -> bool {
        let is_new = self.task != Some(need);
        if kind != Kind::Goap {
            return !is_new || situation.can_serve(need);
        }
        let mut reason = Reason::NewGoal;
        if let Some(course) = self.course.as_mut().filter(|_| !is_new) {
            let status = course.step().map(|step| situation.progress(&step.deed));
            course.done += usize::from(status == Some(Status::Success));
            reason = match status {
                Some(Status::Failure) => Reason::StepFailed,
                _ if course.step().is_some() => return true,
                _ => Reason::NotEnough,
            };
        }
        let course = situation.problem(need).solve(now, reason);
        course.map(|course| self.course = Some(course)).is_some()
    }

    fn take_up(&mut self, task: Task, now: Tick) {
        if task == self.task {
            return;
        }
        if let Some(dropped) = self.task {
            self.needs[dropped].dropped = Some(now);
        }
        match task {
            Some(need) => {
                let is_back =
                    self.needs[need].dropped.is_some_and(|then| now.saturating_sub(then) <= BACK_AND_FORTH);
                self.back_and_forths += u32::from(is_back);
            }
            None => self.course = None,
        }
        self.task = task;
    }
}
