use std::io::Write;
use std::process::{Command, Stdio};

use akimbo_mind::plan::{Action, Facts};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use super::goap::{Problem, Reason, Step};
use super::*;

const EAT: Task = Some(0);
const SLEEP: Task = Some(1);

fn design(kind: Kind, brake: bool) -> Design {
    let drive = |(name, action): (&str, &str)| Drive {
        name: name.into(),
        action: action.into(),
        motive: None,
        stop: 10.0,
        start: 55.0,
        urgent: 85.0,
        exponent: 2.0,
        height: 100.0,
        timeout: 1000,
    };
    let needs = [("hunger", "Eat"), ("sleep", "Sleep"), ("hygiene", "Wash")].map(drive).into();
    Settings { kind, brake, inertia: 29.0, wander: 30.0, needs }.try_into().unwrap()
}

/// Each need can be served in a cheap way, 0, or a dear one, 1.
#[derive(Default)]
struct Desk {
    levels: [f32; 3],
    broken: Vec<(usize, u32)>,
    dead: bool,
}

impl Situation for Desk {
    type Action = (usize, u32);

    fn level(&self, need: usize) -> f32 {
        self.levels[need]
    }
    fn is_alive(&self) -> bool {
        !self.dead
    }
    fn can_serve(&self, need: usize) -> bool {
        !self.problem(need).steps.is_empty()
    }
    fn problem(&self, need: usize) -> Problem<Self::Action> {
        let action = |way: u32| Action::new(Facts::ANY, Facts::on(1), 1 + way);
        let step = |way| Step { label: format!("Way {way}"), action: action(way), deed: (need, way) };
        let steps = [0, 1].map(step).into_iter().filter(|step| !self.broken.contains(&step.deed)).collect();
        Problem { start: 0, goal: Facts::on(1), steps }
    }
    fn progress(&self, deed: &Self::Action) -> Status {
        if self.broken.contains(deed) { Status::Failure } else { Status::Running }
    }
}

/// The task after each set of levels has lasted two ticks, and the back-and-forths.
fn tasks(design: &Design, levels: &[[f32; 3]]) -> (Vec<Task>, u32) {
    let mut memory = Memory::default();
    let think = |(now, &levels): (u32, &[f32; 3])| {
        for tick in [2 * now, 2 * now + 1] {
            memory.think(design, &Desk { levels, ..Desk::default() }, tick);
            assert!(!memory.explain(design).is_empty() && !memory.bubble(design).is_empty());
        }
        memory.task
    };
    ((0..).zip(levels).map(think).collect(), memory.back_and_forths)
}

#[test]
fn with_its_brake_every_brain_finishes_a_meal_and_without_it_dithers() {
    let hunger = [50.0, 56.0, 50.0, 56.0, 20.0, 5.0].map(|level| [level, 0.0, 0.0]);
    for kind in Kind::ALL {
        assert_eq!(tasks(&design(kind, true), &hunger), (vec![None, EAT, EAT, EAT, EAT, None], 0), "{kind}");
        assert_eq!(
            tasks(&design(kind, false), &hunger),
            (vec![None, EAT, None, EAT, None, None], 1),
            "{kind}"
        );
    }
}

#[test]
fn an_urgent_need_interrupts_and_is_seen_through() {
    let levels =
        [[0.0, 84.0, 0.0], [84.0, 84.0, 0.0], [85.0, 84.0, 0.0], [70.0, 90.0, 0.0], [50.0, 90.0, 0.0]];
    for kind in Kind::ALL {
        assert_eq!(tasks(&design(kind, true), &levels).0, [SLEEP, SLEEP, EAT, EAT, SLEEP], "{kind}");
    }
}

#[test]
fn a_need_that_cannot_be_served_gives_way_and_is_tried_again() {
    for kind in Kind::ALL {
        let (design, mut memory) = (design(kind, true), Memory::default());
        let mut desk = Desk { levels: [90.0, 60.0, 0.0], broken: vec![(0, 0), (0, 1)], dead: false };
        memory.think(&design, &desk, 0);
        assert_eq!(memory.task, SLEEP, "{kind}");
        desk.broken.clear();
        memory.think(&design, &desk, 100);
        assert_eq!(memory.task, EAT, "{kind}");
    }
}

#[test]
fn goap_plans_again_when_a_step_fails() {
    let (design, mut memory) = (design(Kind::Goap, true), Memory::default());
    let mut desk = Desk { levels: [60.0, 0.0, 0.0], ..Desk::default() };
    memory.think(&design, &desk, 0);
    assert_eq!(memory.deed(), Some(&(0, 0)));
    desk.broken.push((0, 0));
    memory.think(&design, &desk, 1);
    assert_eq!((memory.deed(), memory.course.as_ref().unwrap().reason), (Some(&(0, 1)), Reason::StepFailed));
}

#[test]
fn the_machine_times_out_and_never_leaves_death() {
    let (design, mut memory) = (design(Kind::Fsm, true), Memory::default());
    let mut desk = Desk { levels: [60.0, 0.0, 0.0], ..Desk::default() };
    let mut think = |desk: &Desk, now| {
        memory.think(&design, desk, now);
        memory.cursor.state
    };
    assert_eq!((0..2000).find(|&now| think(&desk, now) == fsm::State::Wander), Some(1000));
    for dead in [true, false] {
        desk.dead = dead;
        assert_eq!(think(&desk, 1001), fsm::State::Dead);
    }
}

#[test]
fn a_change_of_brain_keeps_the_task() {
    let (mut old, mut memory) = (design(Kind::Fsm, true), Memory::default());
    memory.think(&old, &Desk { levels: [0.0, 60.0, 0.0], ..Desk::default() }, 0);
    for kind in [Kind::Goap, Kind::Tree, Kind::Utility, Kind::Fsm] {
        let new = design(kind, true);
        memory.retune(Some(&old.settings), &new.settings);
        memory.think(&new, &Desk { levels: [0.0, 30.0, 0.0], ..Desk::default() }, 1);
        assert_eq!(memory.task, SLEEP, "{kind}");
        old = new;
    }
}

#[test]
fn nonsense_settings_are_refused() {
    let spoilers: [fn(&mut Settings); 4] = [
        |settings| settings.needs[0].stop = 70.0,
        |settings| settings.needs[0].start = f32::NAN,
        |settings| settings.needs[1].name = "hunger".into(),
        |settings| settings.needs[1].action = "a\"/><b".into(),
    ];
    for spoil in spoilers {
        let mut settings = design(Kind::Fsm, true).settings;
        spoil(&mut settings);
        assert!(Design::try_from(settings).is_err());
    }
}

/// Ticks each tree once in BehaviorTree.CPP for each blackboard, and prints the action that ran, and the alarm.
const REFEREE: &str = r#"
import json, sys
import behaviortreepy as bt
job, answers = json.load(sys.stdin), []
for values in job["boards"]:
    ran, factory, board = [], bt.BehaviorTreeFactory(), bt.Blackboard.create()
    for name in job["actions"]:
        factory.register_simple_action("Do" + name, lambda *_, name=name: ran.append(name) or bt.NodeStatus.SUCCESS)
    for key, value in values.items():
        {bool: board.set_bool, float: board.set_double, str: board.set_string}[type(value)](key, value)
    factory.create_tree_from_text(job["xml"], board).tick_exactly_once()
    answers.append([ran, board.get_string("task"), board.get_bool("alarm")])
print(json.dumps(answers))
"#;

#[test]
fn behavior_tree_cpp_picks_the_same_action_from_the_export() {
    // tools/test installs it here.
    let python = akimbo_testing::root("target/behaviortree/bin/python");
    if !python.exists() {
        assert!(std::env::var_os("CI").is_none(), "{} is missing", python.display());
        return writeln!(std::io::stderr(), "skipped: run tools/test to install BehaviorTree.CPP").unwrap();
    }
    let mut rng = Pcg32::seed_from_u64(4);
    for brake in [true, false] {
        let design = design(Kind::Tree, brake);
        let settings = &design.settings;
        let (mut boards, mut ours) = (Vec::new(), Vec::new());
        for _ in 0..100 {
            let board = Board {
                // In fives, so that many fall exactly on a threshold.
                levels: (0..3).map(|_| 5.0 * rng.random_range(0..20) as f32).collect(),
                able: (0..3).map(|_| rng.random_bool(0.85)).collect(),
                task: Some(rng.random_range(0..4)).filter(|&need| need < 3),
                alarm: rng.random_bool(0.3),
                dead: false,
            };
            let mut values = json!({ "task": settings.action(board.task), "alarm": board.alarm });
            for (need, drive) in settings.needs.iter().enumerate() {
                values[&drive.name] = json!(board.levels[need]);
                values[format!("can_{}", drive.name)] = json!(board.able[need]);
            }
            let task = tree::decide(&design.tree, settings, &board);
            let (action, alarm) =
                (settings.action(task), task.is_some_and(|need| board.is_urgent(settings, need)));
            boards.push(values);
            ours.push(json!([[action], action, alarm]));
        }
        let actions = ["Eat", "Sleep", "Wash", "Wander"];
        assert!(actions.iter().all(|action| ours.iter().any(|answer| answer[1] == *action)));
        let job = json!({ "xml": design.to_xml(), "actions": actions, "boards": boards });
        let mut referee = Command::new(&python)
            .args(["-c", REFEREE])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        referee.stdin.take().unwrap().write_all(job.to_string().as_bytes()).unwrap();
        let theirs: Vec<Value> = serde_json::from_slice(&referee.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!(theirs, ours);
    }
}
