use crate::machine::{Agent, Machine, Transition};

#[derive(Default)]
struct Diary {
    facts: Vec<&'static str>,
    calls: Vec<String>,
}

impl<S: AsRef<str>> Agent<S, S> for Diary {
    fn holds(&self, fact: &S) -> bool {
        self.facts.contains(&fact.as_ref())
    }
    fn enter(&mut self, state: &S) {
        self.calls.push(format!("enter {}", state.as_ref()));
    }
    fn update(&mut self, state: &S) {
        self.calls.push(format!("update {}", state.as_ref()));
    }
    fn exit(&mut self, state: &S) {
        self.calls.push(format!("exit {}", state.as_ref()));
    }
}

fn moods() -> Machine<String, String> {
    let text = r#"
        start = "calm"
        terminal = ["dead"]
        transitions = [
            { to = "dead", when = "slain" },
            { from = ["calm", "afraid"], to = "afraid", when = "threat" },
            { to = "angry", when = "insult" },
            { from = ["afraid", "angry"], to = "calm", after = 3 },
        ]"#;
    toml_edit::de::from_str(text).unwrap()
}

#[test]
fn the_first_transition_that_holds_wins_and_exit_comes_before_enter() {
    let (machine, mut diary) = (moods(), Diary { facts: vec!["insult", "threat"], ..Diary::default() });
    let mut cursor = machine.begin(&mut diary);
    assert_eq!([(); 2].map(|()| machine.tick(&mut cursor, &mut diary)), [Some(1); 2]);
    assert_eq!(diary.calls, ["enter calm", "exit calm", "enter afraid", "update afraid", "update afraid"]);
}

#[test]
fn nothing_leaves_a_terminal_state() {
    let (machine, mut diary) = (moods(), Diary { facts: vec!["slain", "insult"], ..Diary::default() });
    let mut cursor = machine.begin(&mut diary);
    assert_eq!([(); 2].map(|()| machine.tick(&mut cursor, &mut diary)), [Some(0), None]);
    assert_eq!(machine.states(), ["calm", "dead", "afraid", "angry"]);
}

#[test]
fn a_timeout_stops_flicker() {
    let changes = |timeout: u32| {
        let arrows = vec![
            Transition::new(["idle", "alert"], "alert").when("near"),
            Transition::new(["alert"], "idle").after(timeout),
        ];
        let (machine, mut diary) = (Machine::new("idle", arrows), Diary::default());
        let mut cursor = machine.begin(&mut diary);
        for tick in 0..40 {
            diary.facts = if tick % 2 == 0 { vec!["near"] } else { vec![] };
            machine.tick(&mut cursor, &mut diary);
        }
        diary.calls.iter().filter(|call| call.starts_with("exit")).count()
    };
    assert_eq!((changes(0), changes(2)), (40, 1));
}
