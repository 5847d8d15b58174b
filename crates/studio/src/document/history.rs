//! Undo and redo: two stacks of the changes that lead back and forth.

use akimbo_core::Result;
use akimbo_core::formats::source::Source;

use super::work::{Change, Work};

/// Steps that are kept. The oldest make way.
const DEPTH: usize = 1000;

#[derive(Debug)]
pub(super) struct Step {
    pub label: String,
    /// To be applied last to first.
    pub changes: Vec<Change>,
    /// The take that was open.
    pub source: Source,
}

#[derive(Debug, Default)]
pub(super) struct History {
    pub done: Vec<Step>,
    pub undone: Vec<Step>,
    /// Whether the last step is a drag that still goes on.
    is_open: bool,
    /// Grows with each step that is made or undone, but not as a drag goes on.
    pub count: u64,
}

impl History {
    /// A step like the last, in the same drag, adds nothing: the last already leads back to before both.
    pub fn record(&mut self, step: Step) {
        let continues = |last: &Step| {
            let changes = last.changes.iter().zip(&step.changes);
            last.label == step.label
                && last.changes.len() == step.changes.len()
                && changes.into_iter().all(|(a, b)| is_about_the_same(a, b))
        };
        if !(self.is_open && self.done.last().is_some_and(continues)) {
            self.done.push(step);
            self.count += 1;
            self.done.drain(..self.done.len().saturating_sub(DEPTH));
        }
        self.undone.clear();
        self.is_open = true;
    }

    pub fn close(&mut self) {
        self.is_open = false;
    }

    /// The step of the drag that goes on, which is forgotten.
    pub fn take_open(&mut self) -> Option<Step> {
        std::mem::take(&mut self.is_open).then(|| self.done.pop()).flatten()
    }

    pub fn keep_only_markup(&mut self) {
        for steps in [&mut self.done, &mut self.undone] {
            steps.retain(|step| step.changes.iter().all(|change| matches!(change, Change::Markup(..))));
        }
    }
}

fn is_about_the_same(a: &Change, b: &Change) -> bool {
    match (a, b) {
        (Change::Markup(a, _), Change::Markup(b, _)) => a == b,
        (Change::Shape(a, _), Change::Shape(b, _)) | (Change::Name(a, _), Change::Name(b, _)) => a == b,
        _ => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}

impl Work {
    /// Makes all the changes, last to first, or none. Returns those that undo them.
    pub(super) fn apply_all(&mut self, changes: &[Change]) -> Result<Vec<Change>> {
        let mut opposites = Vec::new();
        for change in changes.iter().rev() {
            match self.apply(change.clone()) {
                Ok(opposite) => opposites.push(opposite),
                Err(error) => return self.apply_all(&opposites).and(Err(error)),
            }
        }
        Ok(opposites)
    }
}
