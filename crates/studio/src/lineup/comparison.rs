//! The clip as it was before the last edit of its markup, and the faults that each body has gained and lost since.

use std::collections::HashMap;
use std::sync::Arc;

use akimbo_core::audit::Finding;

use super::member::Member;
use super::workers::ClipReference;

pub(super) struct Before {
    pub clip: Arc<ClipReference>,
    /// As the line-up's own.
    pub members: HashMap<usize, Member>,
}

/// The faults of one body.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Change {
    pub mended: Vec<Finding>,
    pub new: Vec<Finding>,
}

impl Change {
    /// A fault that only grows or shrinks is neither.
    pub(super) fn between(before: &[Finding], after: &[Finding]) -> Self {
        let is_same = |a: &Finding, b: &Finding| {
            (a.kind, a.side, a.part) == (b.kind, b.side, b.part) && a.from <= b.to && b.from <= a.to
        };
        let only_in = |own: &[Finding], other: &[Finding]| {
            let faults = own.iter().filter(|it| it.kind.is_fault());
            faults.filter(|it| !other.iter().any(|other| is_same(it, other))).cloned().collect()
        };
        Self { mended: only_in(before, after), new: only_in(after, before) }
    }

    /// Such as "2 mended, 1 new". `None` if there is no change.
    pub fn describe(&self) -> Option<String> {
        let counts =
            [(self.mended.len(), "mended"), (self.new.len(), "new")].into_iter().filter(|it| it.0 > 0);
        let words: Vec<String> = counts.map(|(count, word)| format!("{count} {word}")).collect();
        (!words.is_empty()).then(|| words.join(", "))
    }
}
