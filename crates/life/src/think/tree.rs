//! The behaviour tree, walked from the top: urgent needs, then the remembered task, then pressing needs.

use akimbo_mind::tree::{Actor, Progress, Status, Tree, Visit};

use super::{Board, Settings, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaf {
    If(Test, usize),
    Do(Task),
}

/// What a tier of the tree asks of each need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Urgent,
    Unfinished,
    Pressing,
}

impl Test {
    pub fn name(self) -> &'static str {
        ["urgent", "carry on", "start"][self as usize]
    }

    /// The test that a tier, or a branch of one, begins with.
    pub fn under(node: &Tree<Leaf>) -> Option<Self> {
        match node {
            Tree::Leaf(Leaf::If(test, _)) => Some(*test),
            _ => Self::under(node.children().next()?),
        }
    }
}

/// The brake is a whole tier, so taking it off makes a smaller tree.
pub(super) fn build(settings: &Settings) -> Tree<Leaf> {
    let tier = |test: Test| {
        let branch = |need| [Leaf::If(test, need), Leaf::Do(Some(need))].map(Tree::Leaf).into();
        Tree::ReactiveSelector((0..settings.needs.len()).map(branch).map(Tree::ReactiveSequence).collect())
    };
    let tests = [Some(Test::Urgent), settings.brake.then_some(Test::Unfinished), Some(Test::Pressing)];
    let tiers = tests.into_iter().flatten().filter(|_| !settings.needs.is_empty()).map(tier);
    Tree::ReactiveSelector(tiers.chain([Tree::Leaf(Leaf::Do(None))]).collect())
}

pub(super) fn decide(tree: &Tree<Leaf>, settings: &Settings, board: &Board) -> Task {
    let mut actor = TreeActor { settings, board, task: None };
    tree.tick(&mut Progress::default(), &mut actor);
    actor.task
}

/// The nodes that [`decide`] reaches.
pub fn trace(tree: &Tree<Leaf>, settings: &Settings, board: &Board) -> Vec<Visit> {
    tree.trace(&mut Progress::default(), &mut TreeActor { settings, board, task: None })
}

struct TreeActor<'a> {
    settings: &'a Settings,
    board: &'a Board,
    task: Task,
}

impl Actor<Leaf> for TreeActor<'_> {
    fn tick(&mut self, leaf: &Leaf, _: u32) -> Status {
        match *leaf {
            Leaf::If(Test::Urgent, need) => self.board.is_urgent(self.settings, need).into(),
            Leaf::If(Test::Unfinished, need) => self.board.is_unfinished(self.settings, need).into(),
            Leaf::If(Test::Pressing, need) => self.board.is_pressing(self.settings, need).into(),
            Leaf::Do(task) => {
                self.task = task;
                Status::Running
            }
        }
    }
}
