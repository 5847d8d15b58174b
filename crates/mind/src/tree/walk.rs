//! One tick's walk down a tree.
//!
//! On entering a node at some depth, the path is longer than that depth exactly when the node is being resumed.
//! On leaving it, the path is cut back to that depth unless the node is still running.

use super::Status::{Failure, Running, Success};
use super::{Actor, Status, Tree, Visit};

pub(super) struct Walk<'a, A> {
    pub path: &'a mut Vec<(u32, u32)>,
    pub actor: &'a mut A,
    pub visits: Option<&'a mut Vec<Visit>>,
}

impl<A> Walk<'_, A> {
    /// `number` is the node's place in [`Tree::nodes`], and is kept only when tracing.
    pub fn tick<L>(&mut self, node: &Tree<L>, depth: usize, number: usize) -> Status
    where
        A: Actor<L>,
    {
        if self.path.len() <= depth {
            self.path.push((0, 0));
        }
        let visit = self.visits.as_mut().map(|visits| {
            visits.push(Visit { node: number, status: Running });
            visits.len() - 1
        });
        let status = self.run(node, depth, number);
        if status != Running {
            self.path.truncate(depth);
        }
        if let (Some(visits), Some(visit)) = (&mut self.visits, visit) {
            visits[visit].status = status;
        }
        status
    }

    fn run<L>(&mut self, node: &Tree<L>, depth: usize, number: usize) -> Status
    where
        A: Actor<L>,
    {
        let (resumed, count) = (self.path[depth].0 as usize, self.path[depth].1);
        let child = |walk: &mut Self, index: usize| {
            let Some(child) = node.children().nth(index) else { return Failure };
            walk.path[depth].0 = index as u32;
            let skipped = if walk.visits.is_some() { index } else { 0 };
            let before: usize = node.children().take(skipped).map(size).sum();
            walk.tick(child, depth + 1, number + 1 + before)
        };
        let count_one = |walk: &mut Self| {
            walk.path[depth].1 = count.saturating_add(1);
            walk.path[depth].1
        };
        // What lets a composite, a repeat or a retry go on.
        let onward = match node {
            Tree::Selector(_) | Tree::ReactiveSelector(_) | Tree::Retry { .. } => Failure,
            _ => Success,
        };
        match node {
            Tree::Leaf(leaf) => {
                count_one(self);
                self.actor.tick(leaf, count)
            }
            Tree::Sequence(children) | Tree::Selector(children) => (resumed..children.len())
                .map(|index| child(self, index))
                .find(|&status| status != onward)
                .unwrap_or(onward),
            Tree::ReactiveSequence(children) | Tree::ReactiveSelector(children) => {
                let mut held = self.path.split_off(depth + 1);
                let statuses = (0..children.len()).map(|index| {
                    if index == resumed {
                        self.path.append(&mut held);
                    }
                    child(self, index)
                });
                let status = { statuses }.find(|&status| status != onward).unwrap_or(onward);
                if let Some(overtaken) = children.get(resumed) {
                    abort(overtaken, &held, self.actor);
                }
                status
            }
            Tree::Invert(_) => match child(self, 0) {
                Running => Running,
                status => (status == Failure).into(),
            },
            Tree::Optional(_) => match child(self, 0) {
                Running => Running,
                _ => Success,
            },
            Tree::Repeat { times, .. } | Tree::Retry { times, .. } => match child(self, 0) {
                status if status == onward && count_one(self) < *times => Running,
                status => status,
            },
            Tree::Timeout { ticks, child: timed } if count >= *ticks => {
                abort(timed, &self.path[depth + 1..], self.actor);
                Failure
            }
            Tree::Timeout { .. } => {
                count_one(self);
                child(self, 0)
            }
            Tree::OnFailure { .. } => match if resumed == 0 { child(self, 0) } else { Failure } {
                Failure if child(self, 1) == Running => Running,
                status => status,
            },
            Tree::Finally { release, .. } => {
                let status = child(self, 0);
                if status != Running {
                    self.actor.tick(release, 0);
                }
                status
            }
        }
    }
}

fn size<L>(node: &Tree<L>) -> usize {
    1 + node.children().map(size).sum::<usize>()
}

/// `path` starts at `node`, and is empty if that is not running.
pub(super) fn abort<L>(node: &Tree<L>, path: &[(u32, u32)], actor: &mut impl Actor<L>) {
    let Some((&(running, _), below)) = path.split_first() else { return };
    if let Some(child) = node.children().nth(running as usize) {
        abort(child, below, actor);
    }
    match node {
        Tree::Leaf(leaf) => actor.abort(leaf),
        Tree::Finally { release, .. } => {
            actor.tick(release, 0);
        }
        _ => {}
    }
}
