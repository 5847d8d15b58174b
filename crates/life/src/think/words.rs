//! A tick's trace in words: in full for a panel, and in short for a thought bubble.

use akimbo_mind::tree::{Status, Tree};

use super::fsm::{Cue, State};
use super::tree::{Leaf, Test};
use super::{Board, Design, Kind, Memory, Settings, utility};

impl Settings {
    pub fn state_name(&self, state: State) -> &str {
        if state == State::Dead { "Dead" } else { self.action(state.task()) }
    }

    /// What an arrow's label says.
    pub fn cue_name(&self, cue: Cue) -> String {
        match cue {
            Cue::Died => "died".to_owned(),
            Cue::Urgent(need) => self.test_name(Test::Urgent, need),
            Cue::Pressing(need) => self.test_name(Test::Pressing, need),
            Cue::Over(need) => format!("{} < {:.0}", self.needs[need].name, self.stop(need)),
        }
    }

    /// What a condition in the tree says.
    pub fn test_name(&self, test: Test, need: usize) -> String {
        let drive = &self.needs[need];
        match test {
            Test::Urgent => format!("{} ≥ {:.0}", drive.name, drive.urgent),
            Test::Unfinished => format!("my task, {} ≥ {:.0}", drive.name, drive.stop),
            Test::Pressing => format!("{} ≥ {:.0}", drive.name, drive.start),
        }
    }
}

impl<D: Clone> Memory<D> {
    /// A few words.
    pub fn bubble(&self, design: &Design) -> String {
        let settings = &design.settings;
        let Some(need) = self.task else {
            return if self.board.dead { "Dead" } else { "Nothing presses" }.to_owned();
        };
        let (drive, level) = (&settings.needs[need], self.board.levels[need].floor());
        let step = self.course.as_ref().and_then(|course| course.step());
        let action = step.map_or(&drive.action, |step| &step.label);
        format!("{} {level}{} → {action}", drive.name, if self.alarm { "!" } else { "" })
    }

    /// Why the last tick chose what it did, in a sentence or two.
    pub fn explain(&self, design: &Design) -> String {
        let (settings, board) = (&design.settings, &self.board);
        if board.dead {
            return "Dead. That is a terminal state: nothing leaves it.".to_owned();
        }
        if board.levels.len() != settings.needs.len() {
            return "It has not thought yet.".to_owned();
        }
        let why = match settings.kind {
            Kind::Fsm => self.explain_machine(design),
            Kind::Tree => self.explain_tree(design),
            Kind::Utility => self.explain_scores(design),
            Kind::Goap => self.explain_plan(settings),
        };
        let blocked = settings.needs.iter().zip(&board.able).filter(|(_, able)| !**able);
        blocked.fold(why, |why, (need, _)| format!("{why} There is no way to serve {} just now.", need.name))
    }

    fn explain_machine(&self, design: &Design) -> String {
        let settings = &design.settings;
        let (state, ticks) = (settings.state_name(self.cursor.state), self.cursor.ticks);
        let came = self.fired.and_then(|(arrow, from)| {
            let cause = design.machine.transitions.get(arrow)?.when;
            let cause = cause.map_or("timeout".to_owned(), |cue| settings.cue_name(cue));
            let when = if ticks == 0 {
                "has just led".to_owned()
            } else {
                format!("led, {ticks} tick{} ago,", if ticks == 1 { "" } else { "s" })
            };
            Some(format!("The arrow “{cause}” {when} from {} to {state}.", settings.state_name(from)))
        });
        let stays = match self.task {
            Some(need) => format!(
                "It stays until {} falls under {:.0}.",
                level(settings, &self.board, need),
                settings.stop(need)
            ),
            None => "It stays until a need reaches its start level.".to_owned(),
        };
        format!("{} {stays}", came.unwrap_or_else(|| format!("It is in {state}.")))
    }

    fn explain_tree(&self, design: &Design) -> String {
        let (settings, nodes) = (&design.settings, design.tree.nodes());
        let visits = super::tree::trace(&design.tree, settings, &self.board);
        let tests = visits.iter().filter_map(|visit| match nodes[visit.node] {
            Tree::Leaf(Leaf::If(test, need)) => Some((*test, *need, visit.status)),
            _ => None,
        });
        let failed = tests.clone().filter(|(.., status)| *status == Status::Failure).count();
        let Some((test, need, _)) = tests.clone().find(|(.., status)| *status == Status::Success) else {
            return format!("From the top, all {failed} conditions failed, so the last branch runs: Wander.");
        };
        let level = level(settings, &self.board, need);
        let reason = match test {
            Test::Urgent => format!("{level} is urgent"),
            Test::Unfinished => {
                format!("it remembers its task, and {level} is not yet under {:.0}", settings.stop(need))
            }
            Test::Pressing => format!("{level} has reached {:.0}", settings.needs[need].start),
        };
        let action = settings.action(Some(need));
        format!(
            "From the top, condition {} is the first that holds, under “{}”: {reason}. So {action} runs.",
            failed + 1,
            test.name()
        )
    }

    fn explain_scores(&self, design: &Design) -> String {
        let settings = &design.settings;
        if let Some(need) = self.task.filter(|_| self.alarm) {
            let level = level(settings, &self.board, need);
            return format!(
                "{} overrules the scores, because {level} is urgent.",
                settings.action(self.task)
            );
        }
        let scores = utility::scores(design, &self.board);
        let words = scores.iter().take(2).map(|score| {
            let inertia =
                if score.inertia > 0.0 { format!(" + {:.0} inertia", score.inertia) } else { String::new() };
            format!("{} scores {:.0}{inertia}", settings.action(score.task), score.curve)
        });
        words.collect::<Vec<_>>().join(", and wins. Next best, ") + "."
    }

    fn explain_plan(&self, settings: &Settings) -> String {
        let (Some(need), Some(course)) = (self.task, &self.course) else {
            return "No need has reached its start level, so there is no goal to plan for.".to_owned();
        };
        format!(
            "The goal is to bring {} under {:.0}. It planned because {}: {}, at a cost of {}.",
            level(settings, &self.board, need),
            settings.stop(need),
            course.reason.words(),
            course.words(),
            course.cost()
        )
    }
}

/// "hunger (57)"
fn level(settings: &Settings, board: &Board, need: usize) -> String {
    format!("{} ({})", settings.needs[need].name, board.levels[need].floor())
}
