//! A behaviour tree: sequences, selectors and decorators over leaves of your own type.
//!
//! ```
//! use akimbo_mind::tree::{Actor, Progress, Status, Tree};
//!
//! struct Cook {
//!     has_food: bool,
//! }
//! impl Actor<&str> for Cook {
//!     fn tick(&mut self, leaf: &&str, ticks: u32) -> Status {
//!         match *leaf {
//!             "has food?" => self.has_food.into(),
//!             _ if ticks < 2 => Status::Running,
//!             _ => Status::Success,
//!         }
//!     }
//! }
//!
//! let find_food = Tree::Selector(vec![Tree::Leaf("has food?"), Tree::Leaf("fetch")]);
//! let meal = Tree::Sequence(vec![find_food, Tree::Leaf("eat")]);
//! let (mut cook, mut progress) = (Cook { has_food: false }, Progress::default());
//!
//! assert_eq!(meal.tick(&mut progress, &mut cook), Status::Running);
//! assert_eq!(meal.running(&progress), Some(&"fetch"));
//! while meal.tick(&mut progress, &mut cook) == Status::Running {}
//! assert_eq!(meal.running(&progress), None);
//! ```

mod walk;

use serde::{Deserialize, Serialize};
use walk::Walk;

/// A tree, or any branch of one. It never changes as it runs, so any number of characters can share it.
///
/// In TOML a node is a table of one key: `{ sequence = [{ do = "fetch" }, { invert = { do = "full?" } }] }`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Tree<L> {
    /// A condition or an action, which the [`Actor`] carries out.
    #[serde(rename = "do")]
    Leaf(L),
    /// Runs its children in turn until one fails. It resumes at the running child.
    Sequence(Vec<Tree<L>>),
    /// Tries its children in turn until one succeeds. It resumes at the running child.
    Selector(Vec<Tree<L>>),
    /// A sequence that starts from its first child on every tick, so a condition guards what follows it.
    /// When an earlier child fails or runs, the one that was running is then aborted.
    ReactiveSequence(Vec<Tree<L>>),
    /// A selector that starts from its first child on every tick, so a higher priority interrupts a lower.
    /// When an earlier child succeeds or runs, the one that was running is then aborted.
    ReactiveSelector(Vec<Tree<L>>),
    /// Swaps success and failure.
    Invert(Box<Tree<L>>),
    /// Turns failure into success.
    Optional(Box<Tree<L>>),
    /// Runs its child until it has succeeded so many times, or fails. Each round starts on a new tick.
    Repeat {
        /// Rounds in all; at least one is run.
        times: u32,
        /// What is repeated.
        child: Box<Tree<L>>,
    },
    /// Runs its child until it succeeds, or has failed so many times. Each try starts on a new tick.
    Retry {
        /// Tries in all; at least one is made.
        times: u32,
        /// What is tried.
        child: Box<Tree<L>>,
    },
    /// Aborts its child and fails, once the child has run for so many ticks.
    Timeout {
        /// The ticks allowed.
        ticks: u32,
        /// What is timed.
        child: Box<Tree<L>>,
    },
    /// When its child fails, runs `cancel` to its end and then reports the failure.
    OnFailure {
        /// What is tried.
        child: Box<Tree<L>>,
        /// What undoes it.
        cancel: Box<Tree<L>>,
    },
    /// Ticks `release` once when its child ends, whether by success, failure or an abort.
    Finally {
        /// What holds something.
        child: Box<Tree<L>>,
        /// A leaf that lets go within one tick. Its status is ignored.
        release: L,
    },
}

/// How a node's tick ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It is done, or true.
    Success,
    /// It cannot be done, or is false.
    Failure,
    /// It needs another tick.
    Running,
}

impl From<bool> for Status {
    fn from(holds: bool) -> Self {
        if holds { Self::Success } else { Self::Failure }
    }
}

/// The character that a tree drives.
pub trait Actor<L> {
    /// Tests a condition or advances an action. `ticks` counts its earlier ticks in this run: 0 starts it.
    fn tick(&mut self, leaf: &L, ticks: u32) -> Status;
    /// Called when a running leaf is interrupted.
    fn abort(&mut self, _leaf: &L) {}
}

/// How far one character has come in a tree: the path to its running leaf. The default has not started.
///
/// With a tree other than its own it gives a meaningless result, but never a panic.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Progress {
    /// For each node on the path: its running child, and its count of ticks, rounds or tries.
    path: Vec<(u32, u32)>,
}

/// A node that a tick reached: the trace of [`Tree::trace`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visit {
    /// Its number: the root is 0, and each node comes before its children, as in [`Tree::nodes`].
    pub node: usize,
    /// What it reported.
    pub status: Status,
}

impl<L> Tree<L> {
    /// Advances by one tick. After success or failure, the next tick starts afresh.
    pub fn tick(&self, progress: &mut Progress, actor: &mut impl Actor<L>) -> Status {
        Walk { path: &mut progress.path, actor, visits: None }.tick(self, 0, 0)
    }

    /// [`tick`](Self::tick), returning every node reached, in order. The first is the root, with the result.
    pub fn trace(&self, progress: &mut Progress, actor: &mut impl Actor<L>) -> Vec<Visit> {
        let mut visits = Vec::new();
        Walk { path: &mut progress.path, actor, visits: Some(&mut visits) }.tick(self, 0, 0);
        visits
    }

    /// Interrupts the running leaf, then runs the `release` of each [`Finally`](Self::Finally) above it, the
    /// innermost first.
    pub fn abort(&self, progress: &mut Progress, actor: &mut impl Actor<L>) {
        walk::abort(self, &progress.path, actor);
        progress.path.clear();
    }

    /// The leaf that is in the middle of a run.
    pub fn running(&self, progress: &Progress) -> Option<&L> {
        let (_, above) = progress.path.split_last()?;
        match above.iter().try_fold(self, |node, &(child, _)| node.children().nth(child as usize))? {
            Self::Leaf(leaf) => Some(leaf),
            _ => None,
        }
    }

    /// The branches directly under this node.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (first, second) = match self {
            Self::Leaf(_) => (&[][..], None),
            Self::Sequence(all)
            | Self::Selector(all)
            | Self::ReactiveSequence(all)
            | Self::ReactiveSelector(all) => (all.as_slice(), None),
            Self::Invert(child)
            | Self::Optional(child)
            | Self::Repeat { child, .. }
            | Self::Retry { child, .. }
            | Self::Timeout { child, .. }
            | Self::Finally { child, .. } => (std::slice::from_ref(&**child), None),
            Self::OnFailure { child, cancel } => (std::slice::from_ref(&**child), Some(&**cancel)),
        };
        first.iter().chain(second)
    }

    /// This node and all under it, each before its children.
    pub fn nodes(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children().flat_map(Self::nodes)).collect()
    }

    /// The same tree with other leaves: for instance, names as loaded turned into what they name.
    pub fn try_map<M, E>(&self, convert: &mut impl FnMut(&L) -> Result<M, E>) -> Result<Tree<M>, E> {
        let mut all = |children: &[Self]| -> Result<Vec<_>, E> {
            children.iter().map(|child| child.try_map(convert)).collect()
        };
        Ok(match self {
            Self::Sequence(children) => Tree::Sequence(all(children)?),
            Self::Selector(children) => Tree::Selector(all(children)?),
            Self::ReactiveSequence(children) => Tree::ReactiveSequence(all(children)?),
            Self::ReactiveSelector(children) => Tree::ReactiveSelector(all(children)?),
            Self::Leaf(leaf) => Tree::Leaf(convert(leaf)?),
            Self::Invert(child) => Tree::Invert(child.try_map(convert)?.into()),
            Self::Optional(child) => Tree::Optional(child.try_map(convert)?.into()),
            Self::Repeat { times, child } => {
                Tree::Repeat { times: *times, child: child.try_map(convert)?.into() }
            }
            Self::Retry { times, child } => {
                Tree::Retry { times: *times, child: child.try_map(convert)?.into() }
            }
            Self::Timeout { ticks, child } => {
                Tree::Timeout { ticks: *ticks, child: child.try_map(convert)?.into() }
            }
            Self::OnFailure { child, cancel } => Tree::OnFailure {
                child: child.try_map(convert)?.into(),
                cancel: cancel.try_map(convert)?.into(),
            },
            Self::Finally { child, release } => {
                Tree::Finally { child: child.try_map(convert)?.into(), release: convert(release)? }
            }
        })
    }
}
