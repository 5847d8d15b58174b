//! The state machine: a state for each action, and arrows between them.

use akimbo_mind::machine::{Agent, Cursor, Machine, Transition};
use serde::{Deserialize, Serialize};

use super::{Board, Settings, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Wander,
    Serve(usize),
    Dead,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Died,
    Urgent(usize),
    Pressing(usize),
    /// It is met, or cannot be served.
    Over(usize),
}

impl State {
    pub fn of(task: Task) -> Self {
        task.map_or(Self::Wander, Self::Serve)
    }

    pub fn task(self) -> Task {
        if let Self::Serve(need) = self { Some(need) } else { None }
    }
}

pub(super) fn build(settings: &Settings) -> Machine<State, Cue> {
    let needs = || (0..settings.needs.len()).map(|need| (need, State::Serve(need)));
    let mut arrows = vec![Transition::new([], State::Dead).when(Cue::Died)];
    arrows.extend(needs().map(|(need, state)| Transition::new([], state).when(Cue::Urgent(need))));
    for (need, state) in needs() {
        arrows.push(Transition::new([State::Wander], state).when(Cue::Pressing(need)));
        arrows.push(Transition::new([state], State::Wander).when(Cue::Over(need)));
        arrows.push(Transition::new([state], State::Wander).after(settings.needs[need].timeout));
    }
    Machine::new(State::Wander, arrows).with_terminal([State::Dead])
}

/// The task after one tick, and the arrow that fired.
pub(super) fn decide(
    machine: &Machine<State, Cue>,
    settings: &Settings,
    board: &Board,
    cursor: &mut Cursor<State>,
) -> (Task, Option<usize>) {
    let mut agent = MachineAgent { settings, board, task: board.task };
    let fired = machine.tick(cursor, &mut agent);
    (agent.task, fired)
}

struct MachineAgent<'a> {
    settings: &'a Settings,
    board: &'a Board,
    task: Task,
}

impl Agent<State, Cue> for MachineAgent<'_> {
    fn holds(&self, cue: &Cue) -> bool {
        let Self { settings, board, .. } = self;
        match *cue {
            Cue::Died => board.dead,
            Cue::Urgent(need) => board.is_urgent(settings, need) && board.urgent(settings) == Some(need),
            Cue::Pressing(need) => board.is_pressing(settings, need),
            Cue::Over(need) => !board.is_unfinished(settings, need),
        }
    }

    fn enter(&mut self, state: &State) {
        self.task = state.task();
    }

    fn exit(&mut self, _: &State) {
        self.task = None;
    }
}
