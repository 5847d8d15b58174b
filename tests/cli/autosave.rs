//! The house is killed in its real window, and comes back.

use std::process::Command;

use crate::display::{Display, Running, eventually};
use crate::support::{Desk, files_under};

/// Each autosave's name, seed and tick.
fn autosaves(desk: &Desk) -> Vec<(std::path::PathBuf, u64, u64)> {
    let folder = desk.path("home/recovery/house");
    let read = |path: std::path::PathBuf| {
        let journal: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).ok()?).ok()?;
        let world = &journal["save"]["world"];
        (path.extension()? == "json").then_some((path, world["seed"].as_u64()?, world["tick"].as_u64()?))
    };
    folder.exists().then(|| files_under(folder)).into_iter().flatten().filter_map(read).collect()
}

fn kill(mut program: Running) {
    assert!(Command::new("kill").args(["-KILL", &program.id().to_string()]).status().unwrap().success());
    assert!(program.status().is_none());
}

#[test]
fn a_killed_house_is_offered_at_the_next_start_and_goes_on_where_it_was() {
    let desk = Desk::new();
    let display = Display::start(&desk, [1280, 720]);
    let program = display.run(&["live", "--seed", "77"]);
    let first = eventually("an autosave", || autosaves(&desk).pop());
    eventually("a later one", || autosaves(&desk).pop().filter(|later| later.2 > first.2));
    kill(program);
    let (killed, seed, tick) = autosaves(&desk).pop().unwrap();

    let _program = display.run(&[]);
    let recovered = eventually("the recovery", || {
        display.ask("mousemove 20 700 search --name Akimbo windowfocus --sync key Return");
        autosaves(&desk).pop().filter(|_| !killed.exists())
    });
    assert_eq!((seed, recovered.1, recovered.2), (77, 77, tick));
}
