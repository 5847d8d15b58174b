use crate::tree::Status::{Failure, Running, Success};
use crate::tree::{Actor, Progress, Status, Tree};

/// `name?` is a fact, `name!` fails, and `name3` succeeds after running for three ticks.
#[derive(Default)]
struct Diary {
    facts: Vec<&'static str>,
    calls: Vec<String>,
}

impl Actor<String> for Diary {
    fn tick(&mut self, leaf: &String, ticks: u32) -> Status {
        if let Some(fact) = leaf.strip_suffix('?') {
            return self.facts.contains(&fact).into();
        }
        if ticks == 0 {
            self.calls.push(leaf.clone());
        }
        let length = leaf.chars().last().unwrap().to_digit(10).unwrap_or(0);
        if ticks < length { Running } else { (!leaf.ends_with('!')).into() }
    }

    fn abort(&mut self, leaf: &String) {
        self.calls.push(format!("abort {leaf}"));
    }
}

fn parse(text: &str) -> Tree<String> {
    toml_edit::de::from_str(text).unwrap()
}

/// The result, the ticks taken and the calls made.
fn run(text: &str) -> (Status, usize, String) {
    let (tree, mut progress, mut diary) = (parse(text), Progress::default(), Diary::default());
    let mut ticks = (1..99).map(|tick| (tree.tick(&mut progress, &mut diary), tick));
    let (status, ticks) = ticks.find(|(status, _)| *status != Running).unwrap();
    assert_eq!(progress, Progress::default());
    (status, ticks, diary.calls.join(", "))
}

#[test]
fn every_node_does_what_it_says() {
    let cases = [
        ("sequence = [{do='a'}, {do='b2'}, {do='c!'}, {do='d'}]", Failure, 3, "a, b2, c!"),
        ("selector = [{do='a!'}, {do='b1'}, {do='c'}]", Success, 2, "a!, b1"),
        ("sequence = []", Success, 1, ""),
        ("reactive_selector = []", Failure, 1, ""),
        ("reactive_sequence = [{do='a'}, {do='b1'}]", Success, 2, "a, b1, a"),
        ("invert = {do='a1'}", Failure, 2, "a1"),
        ("optional = {do='a!'}", Success, 1, "a!"),
        ("repeat = {times=3, child={do='a1'}}", Success, 6, "a1, a1, a1"),
        ("retry = {times=2, child={do='a!'}}", Failure, 2, "a!, a!"),
        ("timeout = {ticks=2, child={do='a5'}}", Failure, 3, "a5, abort a5"),
        ("on_failure = {child={do='walk!'}, cancel={do='shrug2'}}", Failure, 3, "walk!, shrug2"),
        ("on_failure = {child={do='walk1'}, cancel={do='shrug'}}", Success, 2, "walk1"),
        ("finally = {child={do='a!'}, release='drop'}", Failure, 1, "a!, drop"),
    ];
    for (text, status, ticks, calls) in cases {
        assert_eq!(run(text), (status, ticks, calls.to_owned()), "{text}");
    }
}

const DAY: &str = "reactive_selector = [
    { reactive_sequence = [{do='fire?'}, {do='flee9'}] },
    { finally = { release='unreserve', child = { finally = { release='drop', child = {do='cook9'} } } } },
]";

#[test]
fn a_higher_priority_interrupts_and_the_lower_lets_go() {
    let (tree, mut progress, mut diary) = (parse(DAY), Progress::default(), Diary::default());
    for facts in [vec![], vec![], vec!["fire"], vec!["fire"], vec![]] {
        diary.facts = facts;
        assert_eq!(tree.tick(&mut progress, &mut diary), Running);
    }
    assert_eq!(diary.calls.join(", "), "cook9, flee9, abort cook9, drop, unreserve, abort flee9, cook9");
}

#[test]
fn saved_progress_resumes_and_aborts() {
    let (tree, mut progress, mut diary) = (parse(DAY), Progress::default(), Diary::default());
    tree.tick(&mut progress, &mut diary);
    let mut loaded: Progress = serde_json::from_str(&serde_json::to_string(&progress).unwrap()).unwrap();
    tree.tick(&mut loaded, &mut diary);
    assert_eq!(tree.running(&loaded).unwrap(), "cook9");
    tree.abort(&mut loaded, &mut diary);
    tree.abort(&mut loaded, &mut diary);
    assert_eq!(diary.calls.join(", "), "cook9, abort cook9, drop, unreserve");
}

#[test]
fn a_trace_numbers_nodes_as_they_are_listed() {
    let tree = parse(DAY);
    let visits = tree.trace(&mut Progress::default(), &mut Diary::default());
    let seen: Vec<_> = visits.iter().map(|visit| (visit.node, visit.status)).collect();
    assert_eq!(seen, [(0, Running), (1, Failure), (2, Failure), (4, Running), (5, Running), (6, Running)]);
    assert_eq!(tree.nodes()[6], &Tree::Leaf("cook9".to_owned()));
    assert_eq!(tree.try_map(&mut |leaf| Ok::<_, ()>(leaf.clone())), Ok(tree));
}

#[test]
fn progress_from_another_tree_ends_cleanly() {
    for path in ["[[7,1],[9,9],[3,3]]", "[[1,0],[5,4294967295],[0,0],[0,0],[2,2]]"] {
        let (tree, mut progress) = (parse(DAY), serde_json::from_str(path).unwrap());
        assert!((0..30).any(|_| tree.tick(&mut progress, &mut Diary::default()) != Running));
        assert_eq!(progress, Progress::default());
    }
}
